//! The bottom corners: health, shield, stance and ammunition.

use eframe::egui::{Align, Align2, Color32, FontId, Rect, Vec2, pos2, vec2};
use hitlab_sim::game::body::Stance;
use hitlab_sim::game::view::Me;

use super::frame::{HudFrame, MARGIN};
use crate::editor::ui::{Icon, color, font, paint_text, space};
use crate::editor::viewport::labels::{BACKING, iconed, shadowed, tag};

pub const CARD: Vec2 = vec2(164.0, 46.0);
/// Health or ammunition below this share is shown in red.
const LOW: f32 = 0.3;

impl HudFrame<'_> {
    pub(super) fn vitals(&self, me: &Me) {
        let (inside, character) = (self.card(Align2::LEFT_BOTTOM), self.view.character());
        let low = me.vitals.health < character.health * LOW;
        let rows = [
            (me.vitals.shield, character.shield, color::ACCENT_LIGHT),
            (me.vitals.health, character.health, if low { color::BAD } else { color::TEXT_STRONG }),
        ];
        let rows: Vec<_> = rows.into_iter().filter(|(_, full, _)| *full > 0.0).collect();
        for (index, (left, full, ink)) in rows.iter().enumerate() {
            let y = inside.top() + inside.height() * (index as f32 + 0.5) / rows.len() as f32;
            let figure = FontId::monospace(self.text_size(14.0));
            let number = self.painter.text(
                pos2(inside.left(), y),
                Align2::LEFT_CENTER,
                format!("{:>3}", left.max(0.0).ceil()),
                figure,
                *ink,
            );
            let half = 3.0 * self.scale;
            self.bar(
                Rect::from_x_y_ranges(number.right() + 7.0 * self.scale..=inside.right(), y - half..=y + half),
                left / full,
                *ink,
            );
        }
    }

    pub(super) fn ammunition(&self, me: &Me) {
        let (inside, weapon) = (self.card(Align2::RIGHT_BOTTOM), self.view.weapon());
        let (top, bottom) = inside.split_top_bottom_at_fraction(0.72);
        let held = me.ammo.magazine.zip(weapon.ammo.magazine).map_or(1.0, |(left, full)| left as f32 / full as f32);
        let ink = if held < LOW { color::BAD } else { color::TEXT_STRONG };
        let count = |rounds: Option<u32>| rounds.map_or("∞".to_owned(), |rounds| rounds.to_string());
        let mut right = top.right_center();
        if me.ammo.magazine.is_some() && me.ammo.reserve.is_some() {
            let (text, small) = (format!("/{}", count(me.ammo.reserve)), FontId::monospace(self.text_size(11.0)));
            right.x = self.painter.text(right, Align2::RIGHT_CENTER, text, small, color::TEXT).left();
        }
        let large = FontId::monospace(self.text_size(20.0));
        let rounds = self.painter.text(right, Align2::RIGHT_CENTER, count(me.ammo.magazine), large, ink);
        let (name, share, fill) = match me.ammo.reloading {
            Some(done) => ("Reloading", done, color::WARN),
            None => (weapon.name.as_str(), held, ink),
        };
        let place = top.with_max_x(rounds.left() - space::TIGHT);
        paint_text(self.painter, place, Align::Min, name, FontId::proportional(self.text_size(12.0)), color::TEXT);
        self.bar(Rect::from_center_size(bottom.center(), vec2(bottom.width(), 3.0 * self.scale)), share, fill);
    }

    /// Over the health. Standing goes without saying.
    pub(super) fn stance(&self, me: &Me) {
        let stance = me.body.motion.stance();
        let icon = match stance {
            Stance::Standing => return,
            Stance::Crouched => Icon::ChevronDown,
            Stance::Sprinting => Icon::ChevronsRight,
            Stance::Sliding => Icon::ChevronsDown,
            Stance::Airborne => Icon::ChevronUp,
            Stance::Mantling => Icon::ChevronsUp,
        };
        let at = self.pane.left_bottom() + vec2(MARGIN, -MARGIN - CARD.y - space::TIGHT) * self.scale;
        tag(self.painter, at, Align2::LEFT_BOTTOM, iconed(icon, stance.name(), self.text_size(12.0), color::TEXT));
    }

    /// A match has more to say, among its prompts.
    pub(super) fn death(&self) {
        let at = self.pane.center() + vec2(0.0, self.pane.height() * 0.2);
        shadowed(
            self.painter,
            at,
            Align2::CENTER_CENTER,
            "Eliminated",
            font::semibold(self.text_size(22.0)),
            Color32::WHITE,
        );
    }

    /// Returns the space inside it.
    fn card(&self, corner: Align2) -> Rect {
        let card = corner.align_size_within_rect(CARD * self.scale, self.pane.shrink(MARGIN * self.scale));
        self.painter.rect_filled(card, space::RADIUS, BACKING);
        card.shrink2(vec2(9.0, 5.0) * self.scale)
    }

    pub(super) fn bar(&self, track: Rect, share: f32, ink: Color32) {
        self.painter.rect_filled(track, 1.5, Color32::from_white_alpha(36));
        if share > 0.0 {
            self.painter.rect_filled(track.with_max_x(track.left() + track.width() * share.min(1.0)), 1.5, ink);
        }
    }
}
