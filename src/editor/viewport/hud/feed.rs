//! The kill feed.

use eframe::egui::{Align2, Color32, FontId, TextFormat, text::LayoutJob, vec2};

use super::Hud;
use crate::assets::zone::Zone;
use crate::editor::ui::color;
use crate::editor::viewport::{labels, player_color};
use crate::game::body::PlayerId;
use crate::game::effect::{EffectKind, Effects};

impl Hud<'_> {
    pub(super) fn kill_feed(&self) {
        let kills = self.view.effects.iter().rev().filter_map(|effect| match effect.kind {
            EffectKind::Kill(kill) => self.age(effect, Effects::LIFETIME.secs_f32()).map(|_| kill),
            _ => None,
        });
        let named = |player: PlayerId| (player.name(), player_color(player).lerp_to_gamma(Color32::WHITE, 0.35));
        let mut at = self.pane.right_top() + vec2(-8.0, 8.0) * self.scale;
        for kill in kills.take(if self.scale < 0.8 { 2 } else { 4 }) {
            let weapon = if self.pane.width() < 560.0 { "→" } else { &self.view.rules.weapon(kill.slot).name };
            let head = (kill.zone == Zone::Head).then(|| ("head".to_owned(), color::WARN));
            let words = [named(kill.killer), (weapon.chars().take(24).collect(), color::TEXT), named(kill.victim)];
            let mut job = LayoutJob::default();
            for (index, (text, ink)) in words.into_iter().chain(head).enumerate() {
                let gap = if index == 0 { 0.0 } else { 7.0 * self.scale };
                job.append(&text, gap, TextFormat::simple(FontId::proportional(self.text_size(12.0)), ink));
            }
            at.y = labels::tag(self.painter, at, Align2::RIGHT_TOP, job).bottom() + 3.0;
        }
    }
}
