//! The aim assist's zones, outlined around each target that it could act on.

use std::f32::consts::PI;

use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2};
use glam::Vec3;
use hitlab_aim::Target;
use hitlab_aim::settings::AimProfile;
use hitlab_aim::targets::margin_deg;
use hitlab_sim::client::aiming;
use hitlab_sim::game::view::View;

use super::ShownViewport;
use crate::editor::ui::color;

pub fn paint(painter: &Painter, shown: &ShownViewport, view: &View, profile: &AimProfile) {
    for target in aiming::targets(view) {
        let distance_m = shown.lens.eye.distance(Vec3::from(target.hips).midpoint(target.head.into()));
        let inner_deg = margin_deg(profile.targeting.inner, distance_m);
        let outer_deg = margin_deg(profile.targeting.outer, distance_m).max(inner_deg);
        let in_reach = distance_m <= view.weapon().assist.range_m && profile.targeting.at_distance(distance_m) > 0.0;
        let ink = match (view.aim.target == Some(target.id), in_reach) {
            (true, _) => color::GOOD,
            (false, true) => Color32::WHITE,
            (false, false) => Color32::WHITE.gamma_multiply(0.35),
        };
        if let Some(outer) = outline(shown, &target, distance_m, outer_deg) {
            painter.add(Shape::convex_polygon(outer.clone(), ink.gamma_multiply(0.06), Stroke::NONE));
            painter.extend(Shape::dashed_line(&[&outer[..], &outer[..1]].concat(), Stroke::new(1.2, ink), 5.0, 4.0));
        }
        if let Some(inner) = outline(shown, &target, distance_m, inner_deg) {
            painter.add(Shape::convex_polygon(inner, ink.gamma_multiply(0.1), Stroke::new(1.5, ink)));
        }
    }
}

/// The target's capsule on screen, grown by an angle. `None` when it is far off the screen.
fn outline(shown: &ShownViewport, target: &Target, distance_m: f32, margin_deg: f32) -> Option<Vec<Pos2>> {
    const STEPS: u8 = 18;
    let (hips, head) = (shown.project(target.hips.into())?, shown.project(target.head.into())?);
    let radius = shown.spread_px((target.radius_m / distance_m).atan().to_degrees() + margin_deg);
    let near = shown.response.rect.expand(shown.response.rect.size().max_elem());
    let up = if hips == head { -PI / 2.0 } else { (head - hips).angle() };
    let cap = |center: Pos2, toward: f32| {
        (0..=STEPS)
            .map(move |step| center + Vec2::angled(toward + PI * (f32::from(step) / f32::from(STEPS) - 0.5)) * radius)
    };
    (near.contains(hips) && near.contains(head)).then(|| cap(head, up).chain(cap(hips, up + PI)).collect())
}
