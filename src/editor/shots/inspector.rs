//! The shot inspector for a logged shot: its poses in 3D, one sentence, and its figures.

use std::sync::Arc;

use eframe::egui::{Ui, vec2};
use glam::Vec3;
use hitlab_import::shot_log::{LoggedHitbox, LoggedShot, ShotLog, StatedHit};
use hitlab_lab::harness::report::capitalized;
use hitlab_lab::shots::{Retrial, Review};
use hitlab_rewind::geometry::{Bounds, Ray};
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::body::BodyKey;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::shot::{Claim, End, Outcome, Path, PelletHit, ShotId};
use hitlab_sim::game::view::Posed;
use hitlab_sim::judge::record::{Compensation, Judged, Seen, ShotRecord};
use hitlab_sim::replay::Evidence;
use hitlab_sim::time::{Instant, Span};

use super::list::ink;
use super::logs::Log;
use crate::editor::replay::{Poses, shot_summary};
use crate::editor::ui::{self, Icon, Stat, Tone, centimeters, color, space};
use crate::editor::workspace::Context;

const LONGEST_RAY_M: f32 = 5000.0;

#[derive(Default)]
pub struct LoggedShotInspector {
    poses: Poses,
    shown: Option<(Arc<Review>, usize, Evidence)>,
}

impl LoggedShotInspector {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, log: Option<&Log>) {
        let Some((review, index)) = log.and_then(|log| Some((&log.review, log.shot?))) else {
            let purpose = "Click a shot to see what the shooter saw, what the server tested, and why they differ.";
            ui::empty_state(ui, Icon::Crosshair, "No shot selected", purpose, None);
            return;
        };
        let (shot, retrial) = (&review.log.shots[index], &review.retrials[index]);
        self.shown.take_if(|(known, at, _)| !Arc::ptr_eq(known, review) || *at != index);
        let (.., evidence) = self.shown.get_or_insert_with(|| (Arc::clone(review), index, staged(shot)));
        let height = (ui.available_height() - 380.0).clamp(170.0, 520.0);
        ui::scrolled(ui, |ui| {
            shot_summary(ui, &format!("Line {}", shot.line), (&retrial.label(), ink(retrial)), &retrial.sentence(shot));
            if let Some(dispute) = retrial.dispute(shot) {
                ui::banner(ui, Tone::Warning, &dispute, &[]);
            }
            ui.allocate_ui(vec2(ui.available_width(), height), |ui| self.poses.show(ui, cx, evidence, None));
            ui.add_space(space::TIGHT);
            Stat::row(ui, &figures(shot, retrial));
            ui::section(ui, "Error by zone", |ui| {
                for (zone, error_m) in
                    Zone::ALL.into_iter().filter_map(|zone| Some((zone, hitlab_lab::shots::error_in(shot, zone)?)))
                {
                    ui::fact(ui, &capitalized(zone.name()), &format!("{} cm", centimeters(error_m)));
                }
            });
            ui::section(ui, "As logged", |ui| logged(ui, &review.log, shot, retrial));
        });
    }
}

fn figures(shot: &LoggedShot, retrial: &Retrial) -> [Stat; 3] {
    let tile = |label: &str, value: Option<String>, unit: &str| {
        value.map_or_else(|| Stat::new(label, "–", ""), |value| Stat::new(label, value, unit))
    };
    [
        tile("Missed by", shot.miss_m(&shot.tested).map(centimeters), "cm")
            .help("From the ray to the nearest tested hitbox."),
        tile("Saw to tested", retrial.error_m.map(centimeters), "cm max")
            .color(color::TESTED)
            .help("From the pose seen to the pose tested, at the furthest point."),
        tile("Offset", retrial.offset_ms.map(|ms| format!("{:+}", ms.round() + 0.0)), "ms")
            .help("How much later on its path the target was tested. It takes steady motion."),
    ]
}

fn logged(ui: &mut Ui, log: &ShotLog, shot: &LoggedShot, retrial: &Retrial) {
    let stated = |hit: Option<StatedHit>| hit.map(|hit| hit.name().to_owned());
    let time = |ms: Option<f64>| ms.map(|ms| format!("{ms:.1} ms"));
    let facts = [
        ("Log", (log.files.len() > 1).then(|| log.files[shot.file].clone())),
        ("Age", time(retrial.age_ms)),
        ("Rewind cap", time(shot.max_rewind_ms)),
        ("On screen", stated(shot.seen)),
        ("On the server", stated(shot.verdict)),
        ("Cause", shot.cause.clone()),
        ("Time drawn", time(shot.view_ms)),
        ("Target", shot.target.clone()),
    ];
    for (label, value) in facts.into_iter().filter_map(|(label, value)| Some((label, value?))) {
        ui::fact(ui, label, &value);
    }
}

/// The shot as a record to draw. The log has no map, so its target is moved to stand on a bare floor.
fn staged(shot: &LoggedShot) -> Evidence {
    let all = [&shot.drawn, &shot.tested, &shot.live].into_iter().flatten();
    let bounds = all.fold(Bounds::EMPTY, |bounds, part| bounds.union(&part.shape.resting_bounds()));
    let feet = Vec3::from(bounds.min).midpoint(bounds.max.into()).with_y(bounds.min[1]);
    let shift = -if bounds.is_empty() { Vec3::from(shot.rays[0].origin()) - Vec3::Y * 1.6 } else { feet };
    let (id, key) = (ShotId::default(), BodyKey::default());
    let posed = |parts: &[LoggedHitbox]| -> Vec<Posed> {
        let shapes = parts.iter().map(|part| part.shape.transformed([0.0, 0.0, 0.0, 1.0], shift.into())).collect();
        (!parts.is_empty()).then_some(Posed { key, shapes }).into_iter().collect()
    };
    let outcome = |parts: &[LoggedHitbox]| {
        let path = |ray: &Ray| {
            let far = (Vec3::from(ray.point_at(ray.max_distance().min(LONGEST_RAY_M))), End::Air);
            let (to, end) = shot.first_touch(ray, parts).map_or(far, |(_, point)| (point, End::Body));
            Path { from: Vec3::from(ray.origin()) + shift, to: to + shift, end, normal: Vec3::ZERO }
        };
        let hits = shot.rays.iter().filter_map(|ray| shot.first_touch(ray, parts));
        Outcome {
            paths: shot.rays.iter().map(path).collect(),
            hits: hits.map(|(zone, _)| PelletHit { body: key, zone, damage: 0.0 }).collect(),
            bodies: posed(parts),
            ..Outcome::default()
        }
    };
    let rules = Rules::new(&Setup { map: Map::default(), ..Setup::standard() }, Seed::default());
    let claim = Claim { origin: Vec3::from(shot.rays[0].origin()) + shift, ..Claim::default() };
    let opened = Judged::opened(id, claim, Instant::ZERO, Instant::ZERO, Compensation::of(&rules.netcode));
    let record = ShotRecord {
        seen: Some(Seen { id, claim, outcome: outcome(&shot.drawn), downlink: Span::ZERO }),
        judged: (!shot.tested.is_empty()).then(|| Judged {
            outcome: outcome(&shot.tested),
            live: posed(&shot.live),
            ..opened
        }),
        ..ShotRecord::new(id)
    };
    Evidence::new(Arc::new(record), Arc::new(rules), [])
}
