//! Who is speaking, over the game.

use eframe::egui::{Align, Color32, Rect, Ui, vec2};

use super::VoiceControls;
use crate::editor::ui::{self, Icon, color, font, space};

const MOST_SHOWN: usize = 3;
const WIDEST_NAME: f32 = 110.0;
/// Clear of the hint, the health and the ammunition.
const ABOVE_THE_BOTTOM: f32 = 80.0;

/// In a row, low in the middle: a magnified inset may be at either side.
pub fn paint_speakers(ui: &Ui, pane: Rect, voice: &VoiceControls) {
    let own = voice.chat.is_talking().then_some((Icon::Mic, "You"));
    let others = voice.mates().into_iter().filter(|(key, _)| voice.chat.is_speaking(*key));
    let shown: Vec<_> = own.into_iter().chain(others.map(|(_, name)| (Icon::Volume2, name))).take(MOST_SHOWN).collect();
    let width = |name: &str| ui::width_of(ui, name, font::strong()).min(WIDEST_NAME) + space::ICON + 3.0 * space::GAP;
    let whole: f32 = shown.iter().map(|(_, name)| width(name) + space::TIGHT).sum();
    let (painter, mut corner) = (ui.painter_at(pane), pane.center_bottom() - vec2(whole / 2.0, ABOVE_THE_BOTTOM));
    for (icon, name) in shown {
        let tag = Rect::from_min_size(corner, vec2(width(name), space::ROW));
        corner.x = tag.right() + space::TIGHT;
        painter.rect_filled(tag, space::RADIUS, Color32::from_black_alpha(170));
        ui::paint_icon(
            &painter,
            tag.left_center() + vec2(space::GAP + space::ICON / 2.0, 0.0),
            icon,
            space::ICON,
            color::GOOD,
        );
        let text = tag.with_min_x(tag.left() + space::ICON + space::GAP + space::TIGHT);
        ui::paint_text(&painter, text, Align::Min, name, font::strong(), color::TEXT_STRONG);
    }
}
