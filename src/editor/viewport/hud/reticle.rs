//! The middle of the screen: crosshair, hit markers, damage numbers and where damage came from.

use std::f32::consts::FRAC_PI_2;

use eframe::egui::{Align2, Color32, Pos2, Shape, Stroke, Vec2, vec2};
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::effect::{EffectKind, MarkerState};
use hitlab_sim::game::view::Me;
use hitlab_sim::time::Instant;

use super::frame::{HudFrame, fade};
use crate::editor::ui::{color, font};
use crate::editor::viewport::labels::shadowed;

const DIAGONALS: [Vec2; 4] = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)];
/// Of the glass, as a share of the pane's height.
const SCOPE_RADIUS: f32 = 0.38;

/// The latest word on one of the player's shots.
#[derive(Clone, Copy)]
struct ShownHit {
    at: Instant,
    zone: Zone,
    state: MarkerState,
    damage: f32,
}

impl ShownHit {
    fn ink(self, age: f32) -> Color32 {
        let ink = match (self.state, self.zone) {
            (MarkerState::Retracted | MarkerState::Killed, _) => color::BAD,
            (_, Zone::Head) => color::WARN,
            _ => Color32::WHITE,
        };
        ink.gamma_multiply(fade(age))
    }
}

impl HudFrame<'_> {
    /// The ticks begin at the edge of the cone that the next shot falls in.
    pub(super) fn crosshair(&self, me: &Me) {
        let (center, gap, style) = (self.pane.center(), self.shown.spread_px(me.spread_deg), &self.settings.crosshair);
        let [red, green, blue] = style.color.map(|share| (share * 255.0) as u8);
        let ink = Color32::from_rgb(red, green, blue).gamma_multiply(if me.ready { 1.0 } else { 0.4 });
        let length = style.length_px * self.scale * (1.0 - 0.5 * me.body.motion.ads);
        for direction in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].into_iter().filter(|_| length > 0.0) {
            self.edged_line([gap, gap + length].map(|reach| center + direction * reach), style.width_px, ink);
        }
        if hitlab_render::HeldWeapon::of(self.view, 1.0, 1.0).is_some_and(|held| held.is_scoped()) {
            for direction in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
                let ends =
                    [gap + length + 4.0, self.pane.height() * SCOPE_RADIUS].map(|reach| center + direction * reach);
                self.painter.line_segment(ends, (1.0, Color32::from_black_alpha(200)));
            }
        }
        if style.dot {
            self.painter.circle(center, style.width_px * 0.75, ink, Stroke::new(0.8, Color32::from_black_alpha(150)));
        }
    }

    /// Newest first. A verdict replaces its shot's prediction, and what was never shown is not taken back.
    fn hits(&self) -> impl Iterator<Item = ShownHit> {
        let (mut shots, at_once) = (Vec::new(), self.settings.feedback.markers.is_at_once());
        let hits = self.view.effects.iter().rev().filter_map(move |effect| match effect.kind {
            EffectKind::Marker { shot, zone, state, damage }
                if effect.at <= self.view.time && !shots.contains(&shot) =>
            {
                shots.push(shot);
                Some(ShownHit { at: effect.at, zone, state, damage })
            }
            _ => None,
        });
        hits.filter(move |hit| at_once || matches!(hit.state, MarkerState::Confirmed | MarkerState::Killed))
    }

    /// Thin while predicted, bold once confirmed, doubled on a head, long on a kill, and a barred ring if retracted.
    pub(super) fn marker(&self) {
        let shown = || self.hits().map_while(|hit| Some((hit, self.age(hit.at, self.settings.markers.show_ms)?)));
        // The shots that were already on their way must not hide a kill.
        let kill = shown().find(|(hit, _)| hit.state == MarkerState::Killed);
        let Some((hit @ ShownHit { state, zone, .. }, age)) = kill.or_else(|| shown().next()) else { return };
        let ink = hit.ink(age);
        let (center, scale) = (self.pane.center(), self.scale * (1.0 + 0.25 * (1.0 - age).powi(4)));
        let (width, end) = match state {
            MarkerState::Predicted => (1.2, 11.0),
            MarkerState::Confirmed => (2.4, 13.0),
            MarkerState::Killed => (3.0, 17.0),
            MarkerState::Retracted => {
                self.painter.circle_stroke(center, 15.0 * scale, Stroke::new(2.0, ink));
                return self.edged_line([-1.0, 1.0].map(|side| center + vec2(10.6, -10.6) * side * scale), 2.0, ink);
            }
        };
        let sides: &[f32] = if zone == Zone::Head { &[-1.8, 1.8] } else { &[0.0] };
        for (diagonal, side) in
            DIAGONALS.into_iter().flat_map(|diagonal| sides.iter().map(move |side| (diagonal, side)))
        {
            let ends = [7.0, end].map(|reach| center + (diagonal * reach + diagonal.rot90() * *side) * scale);
            self.edged_line(ends, width * self.scale.min(1.0) / (sides.len() as f32).sqrt(), ink);
        }
    }

    /// The newest is lowest and largest, and pushes the others up.
    pub(super) fn damage_numbers(&self) {
        let style = &self.settings.damage_numbers;
        let answered = self.hits().filter(|hit| hit.state != MarkerState::Predicted);
        let shown = answered.map_while(|hit| Some((hit, self.age(hit.at, style.show_ms)?)));
        for (row, (hit, age)) in
            shown.take((style.lines as usize).min(1 + self.pane.height() as usize / 70)).enumerate()
        {
            let font = font::semibold(self.text_size(if row == 0 { 17.0 } else { 13.0 }));
            let rise = Vec2::Y * self.text_size(13.0) * 1.25 * row as f32;
            let text =
                if hit.state == MarkerState::Retracted { "retracted".to_owned() } else { format!("{:.0}", hit.damage) };
            let at = self.pane.center() + vec2(44.0, -22.0) * self.scale - rise;
            shadowed(self.painter, at, Align2::LEFT_CENTER, &text, font, hit.ink(age));
        }
    }

    /// An arc toward each recent attacker: up is ahead.
    pub(super) fn damage_directions(&self) {
        let (camera, radius) = (&self.view.camera, self.pane.size().min_elem() * 0.3);
        let hurts = self.view.effects.iter().rev().filter_map(|effect| match effect.kind {
            EffectKind::Hurt { from } => Some((from, self.age(effect.at, self.settings.damage_direction.show_ms)?)),
            _ => None,
        });
        let mut shown: Vec<f32> = Vec::new();
        for (from, age) in hurts {
            let toward = camera.aim.turn_to(Angles::of(from - camera.eye)).yaw.to_radians() - FRAC_PI_2;
            if shown.iter().any(|newer| (newer - toward).cos() > 0.85) {
                continue;
            }
            shown.push(toward);
            let at =
                |turn: f32, out: f32| self.pane.center() + Vec2::angled(toward + turn) * (radius + out * self.scale);
            let ink = color::BAD.gamma_multiply(0.75 * fade(age));
            let arc = (-6..=6_i8).map(|step| at(f32::from(step) * 0.05, 0.0)).collect();
            self.painter.add(Shape::line(arc, Stroke::new(3.5 * self.scale, ink)));
            let half = 7.0 * self.scale / radius;
            self.painter.add(Shape::convex_polygon(
                vec![at(-half, 1.5), at(0.0, 10.0), at(half, 1.5)],
                ink,
                Stroke::NONE,
            ));
        }
    }

    fn edged_line(&self, ends: [Pos2; 2], width: f32, ink: Color32) {
        self.painter.line_segment(ends, Stroke::new(width + 1.6, Color32::from_black_alpha(ink.a() / 2)));
        self.painter.line_segment(ends, Stroke::new(width, ink));
    }
}
