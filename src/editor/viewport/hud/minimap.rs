//! The map from above. It shows teammates, and an enemy only where they gave themselves away.

use std::sync::Arc;

use eframe::egui::emath::Rot2;
use eframe::egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};
use glam::Vec3;
use hitlab_rewind::geometry::Bounds;
use hitlab_sim::assets::level::LevelMesh;
use hitlab_sim::assets::map::Surface;
use hitlab_sim::game::body::BodyState;
use hitlab_sim::game::matches::{MatchView, PING_LASTS};

use super::frame::{HudFrame, MARGIN, fade};
use super::level_cut::LevelCut;
use super::objectives::Objective;
use crate::editor::ui::{color, font, space};
use crate::editor::viewport::labels::{self, BACKING, shadowed};

const CONE_M: f32 = 11.0;
/// An imported level is drawn as two cuts: the walls around the player, and the rim of the floor with the walls below it.
const WAIST_M: f32 = 1.1;
const BELOW_THE_FLOOR_M: f32 = 0.7;
const FLOOR: Color32 = Color32::from_rgba_premultiplied(30, 33, 39, 190);

/// From the world to the minimap.
struct MinimapProjection {
    painter: Painter,
    rect: Rect,
    middle: Vec3,
    turn: Rot2,
    px_per_m: f32,
}

impl MinimapProjection {
    fn at(&self, point: Vec3) -> Pos2 {
        self.rect.center() + self.turn * vec2(point.x - self.middle.x, point.z - self.middle.z) * self.px_per_m
    }

    /// What is off the map is held at its edge, on the line toward it.
    fn held(&self, point: Vec3, margin: f32) -> Pos2 {
        let away = self.at(point) - self.rect.center();
        self.rect.center() + away * ((self.rect.width() / 2.0 - margin) / away.abs().max_elem()).min(1.0)
    }

    fn heading(&self, yaw_deg: f32) -> Vec2 {
        self.turn * Vec2::angled((yaw_deg - 90.0).to_radians())
    }

    fn block(&self, center: [f32; 3], size: [f32; 3], fill: Color32) {
        // A thin wall stays a line wide.
        let half = (Vec3::from(size) / 2.0).max(Vec3::splat(0.6 / self.px_per_m));
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, z)| self.at(Vec3::from(center) + half * Vec3::new(x, 0.0, z)));
        if Rect::from_points(&corners).intersects(self.rect) {
            self.painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::NONE));
        }
    }

    fn section(&self, level: &Arc<LevelMesh>, height_m: f32, stroke: Stroke) {
        let (middle, px_per_m) = (self.middle.with_y(height_m), self.px_per_m);
        let cut = LevelCut { level, middle, reach_m: self.rect.size().length() / 2.0 / px_per_m, px_per_m, stroke };
        let mut mesh = Mesh::clone(&cut.mesh(self.painter.ctx()));
        mesh.rotate(self.turn, Pos2::ZERO);
        mesh.translate(self.at(Vec3::ZERO).to_vec2());
        self.painter.add(mesh);
    }

    fn cone(&self, from: Pos2, yaw_deg: f32, fov_deg: f32, ink: Color32) {
        const STEPS: u32 = 8;
        let mut fan = Mesh::default();
        fan.colored_vertex(from, ink.gamma_multiply(0.55));
        for step in 0..=STEPS {
            let toward = self.heading(yaw_deg + fov_deg * (step as f32 / STEPS as f32 - 0.5));
            fan.colored_vertex(from + toward * CONE_M * self.px_per_m, ink.gamma_multiply(0.06));
        }
        (1..=STEPS).for_each(|step| fan.add_triangle(0, step, step + 1));
        self.painter.add(fan);
    }
}

impl HudFrame<'_> {
    pub(super) fn minimap_rect(&self) -> Rect {
        let side = self.settings.minimap.size_px * self.scale;
        Rect::from_min_size(self.pane.min + Vec2::splat(MARGIN * self.scale), Vec2::splat(side))
    }

    pub(super) fn minimap(&self, match_view: &MatchView, objectives: &[Objective]) {
        let (style, camera, rect) = (&self.settings.minimap, &self.view.camera, self.minimap_rect());
        self.painter.rect(rect, space::RADIUS, BACKING, (1.0, Color32::from_white_alpha(40)), StrokeKind::Inside);
        let chart = MinimapProjection {
            painter: self.painter.with_clip_rect(rect.shrink(1.5)),
            rect,
            middle: camera.eye,
            turn: Rot2::from_angle(if style.rotates { -camera.aim.yaw.to_radians() } else { 0.0 }),
            px_per_m: rect.width() / 2.0 / style.reach_m,
        };
        self.terrain(&chart);
        let mates = self.view.bodies.iter().map(|body| &body.state).filter(|state| self.view.is_ally(state.key.player));
        for state in mates.filter(|state| state.alive) {
            self.player(&chart, state, labels::ink(self.view, state.key.player));
        }
        if let Some(me) = self.view.me.as_ref().filter(|me| me.body.alive) {
            self.player(&chart, &me.body, Color32::WHITE);
        }
        let radius = (7.0 * self.scale).max(6.0);
        objectives.iter().for_each(|it| it.paint(&chart.painter, chart.held(it.position, radius + 2.0), radius));
        for ping in &match_view.pings {
            let Some(age) = self.age(ping.at, PING_LASTS.ms() as f32) else { continue };
            let (at, ink) = (
                chart.held(ping.position, 5.0),
                if ping.sensed { color::WARN } else { labels::ink(self.view, ping.player) },
            );
            let spread = (age * 4.0).min(1.0);
            chart.painter.circle_filled(at, 3.0, ink.gamma_multiply(fade(age)));
            chart.painter.circle_stroke(at, 3.0 + 7.0 * spread, (1.0, ink.gamma_multiply(1.0 - spread)));
        }
        let north = chart.held(camera.eye + Vec3::NEG_Z * style.reach_m * 2.0, 7.0);
        shadowed(self.painter, north, Align2::CENTER_CENTER, "N", font::semibold(9.5), color::TEXT);
    }

    /// What is higher is lighter, and drawn later.
    fn terrain(&self, chart: &MinimapProjection) {
        let map = &self.view.rules.map;
        let blocks = map.blocks.iter().map(|block| (block.center, block.size, block.surface));
        let mut solids: Vec<_> =
            blocks.chain(map.ramps.iter().map(|ramp| (ramp.center, ramp.size, ramp.surface))).collect();
        solids.sort_by(|one, other| (one.0[1] + one.1[1] / 2.0).total_cmp(&(other.0[1] + other.1[1] / 2.0)));
        for (center, size, surface) in solids {
            let fill = match surface {
                Surface::Floor => FLOOR,
                Surface::Deck => Color32::from_gray(70),
                Surface::Cover | Surface::Panel => Color32::from_gray(100),
                Surface::Wall => Color32::from_gray(135),
            };
            chart.block(center, size, fill);
        }
        if let Some(level) = map.level() {
            let eye_m = self.view.camera.eye.y;
            let feet_m = self.me.map_or(eye_m, |me| eye_m - self.view.rules.character(me.body.key.player).eye_m);
            chart.section(level, feet_m - BELOW_THE_FLOOR_M, Stroke::new(1.0, Color32::from_gray(75)));
            chart.section(level, feet_m + WAIST_M, Stroke::new(1.5, Color32::from_gray(170)));
        }
        for door in self.view.doors.iter().map(|door| Bounds::around([*door])) {
            let (min, max) = (Vec3::from(door.min), Vec3::from(door.max));
            chart.block(min.midpoint(max).into(), (max - min).into(), Color32::from_gray(170));
        }
    }

    /// The cone is a 90° view, narrowed by the weapon's ADS zoom.
    fn player(&self, chart: &MinimapProjection, state: &BodyState, ink: Color32) {
        let (motion, zoom) = (&state.motion, self.view.rules.held_by(state).ads.zoom);
        let (at, ahead) = (chart.held(motion.position, 5.0), chart.heading(motion.look.yaw) * 4.0);
        if self.settings.minimap.view_cones && at.distance(chart.at(motion.position)) < 0.5 {
            let fov_deg = 2.0 * (1.0 + (zoom - 1.0) * motion.ads).recip().atan().to_degrees();
            chart.cone(at, motion.look.yaw, fov_deg, ink);
        }
        let arrow =
            vec![at + ahead * 1.2, at - ahead * 0.8 - ahead.rot90() * 0.8, at - ahead * 0.8 + ahead.rot90() * 0.8];
        chart.painter.add(Shape::convex_polygon(arrow, ink, Stroke::new(0.7, Color32::from_black_alpha(170))));
    }
}
