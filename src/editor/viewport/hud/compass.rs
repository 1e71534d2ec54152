//! A strip of bearings across the top. North is along −Z.

use eframe::egui::{Align2, Color32, Rect, pos2, vec2};
use hitlab_sim::game::angles::{Angles, wrap_deg};
use hitlab_sim::game::matches::MatchView;

use super::frame::{HudFrame, MARGIN};
use super::objectives::Objective;
use crate::editor::ui::{Marker, color, font, space};
use crate::editor::viewport::labels::{self, BACKING};

const DIRECTIONS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
const TICKS_TO_A_DIRECTION: usize = 3;

impl HudFrame<'_> {
    pub(super) fn compass_rect(&self) -> Rect {
        let size = vec2(300.0 * self.scale, self.text_size(12.0) + 7.0);
        Align2::CENTER_TOP.align_size_within_rect(size, self.pane.shrink(MARGIN * self.scale))
    }

    pub(super) fn compass(&self, match_view: &MatchView, objectives: &[Objective]) {
        let (strip, camera) = (self.compass_rect(), &self.view.camera);
        self.painter.rect_filled(strip, space::RADIUS, BACKING);
        // Where a bearing is on the strip, and a painter that fades toward its ends.
        let place = |bearing_deg: f32| {
            let side = wrap_deg(bearing_deg - camera.aim.yaw) / (self.settings.compass.span_deg / 2.0);
            let mut faded = self.painter.with_clip_rect(strip);
            faded.multiply_opacity(((1.0 - side.abs()) * 5.0).clamp(0.0, 1.0));
            (side.abs() < 1.0).then(|| (pos2(strip.center().x + side * strip.width() / 2.0, strip.center().y), faded))
        };
        let ticks = DIRECTIONS.len() * TICKS_TO_A_DIRECTION;
        for tick in 0..ticks {
            let Some((at, painter)) = place(360.0 * tick as f32 / ticks as f32) else { continue };
            if tick % TICKS_TO_A_DIRECTION == 0 {
                let name = DIRECTIONS[tick / TICKS_TO_A_DIRECTION];
                let ink = if name.len() == 1 { Color32::WHITE } else { color::TEXT_WEAK };
                painter.text(at, Align2::CENTER_CENTER, name, font::semibold(self.text_size(12.0)), ink);
            } else {
                painter.vline(at.x, at.y - 2.5..=at.y + 2.5, (1.0, color::TEXT_WEAK));
            }
        }
        for objective in objectives {
            if let Some((at, painter)) = place(Angles::of(objective.position - camera.eye).yaw) {
                objective.paint(&painter, at, strip.height() / 2.0 - 1.5);
            }
        }
        for ping in &match_view.pings {
            if let Some((at, painter)) = place(Angles::of(ping.position - camera.eye).yaw) {
                Marker::Diamond.paint(&painter, at, 2.8, labels::ink(self.view, ping.player));
            }
        }
        Marker::Down.paint(self.painter, strip.center_top(), 2.6, Color32::WHITE);
    }
}
