//! Who is speaking, over the game.

use eframe::egui::{Align, Color32, Rect, Ui, pos2, vec2};

use super::VoiceControls;
use crate::editor::ui::{self, Icon, color, font, space};

const MOST_SHOWN: usize = 5;
const WIDEST_NAME: f32 = 140.0;

/// Down the left edge from the middle, between the minimap and the health.
pub fn paint_speakers(ui: &Ui, pane: Rect, voice: &VoiceControls) {
    let own = voice.chat.is_talking().then_some((Icon::Mic, "You"));
    let others = voice.mates().into_iter().filter(|(key, _)| voice.chat.is_speaking(*key));
    let painter = ui.painter_at(pane);
    for (place, (icon, name)) in
        own.into_iter().chain(others.map(|(_, name)| (Icon::Volume2, name))).take(MOST_SHOWN).enumerate()
    {
        let width = ui::width_of(ui, name, font::strong()).min(WIDEST_NAME) + space::ICON + 3.0 * space::GAP;
        let corner = pos2(pane.left() + space::PAD, pane.center().y + place as f32 * (space::ROW + space::TIGHT));
        let tag = Rect::from_min_size(corner, vec2(width, space::ROW));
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
