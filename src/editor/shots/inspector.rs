//! The shot inspector for a logged shot: its poses in 3D, one sentence, and its figures.

use eframe::egui::{Ui, vec2};
use hitlab_import::shot_log::{LoggedShot, ShotLog, StatedHit};
use hitlab_lab::harness::report::capitalized;
use hitlab_lab::shots::Retrial;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::replay::Evidence;

use super::list::ink;
use super::source::Log;
use super::stage::ShotStage;
use crate::editor::replay::{Poses, shot_summary};
use crate::editor::ui::{self, Button, Icon, Stat, Tone, centimeters, color, space};
use crate::editor::workspace::Context;

/// What the inspector's buttons ask for.
pub enum InspectorWish {
    KillCam,
    BugReport,
}

#[derive(Default)]
pub struct LoggedShotInspector {
    poses: Poses,
    shown: Option<(LoggedShot, Evidence)>,
}

impl LoggedShotInspector {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, log: Option<&Log>) -> Option<InspectorWish> {
        let Some((review, index)) = log.and_then(|log| Some((&log.review, log.shot?))) else {
            let purpose = "Click a shot to see what the shooter saw, what the server tested, and why they differ.";
            ui::empty_state(ui, Icon::Crosshair, "No shot selected", purpose, None);
            return None;
        };
        let (shot, retrial) = (&review.log.shots[index], &review.retrials[index]);
        self.shown.take_if(|(known, _)| known != shot);
        let (_, evidence) = self.shown.get_or_insert_with(|| (shot.clone(), ShotStage::bare(shot).evidence(shot)));
        let mut wish = None;
        let height = (ui.available_height() - 410.0).clamp(170.0, 520.0);
        ui::scrolled(ui, |ui| {
            shot_summary(ui, &format!("Line {}", shot.line), (&retrial.label(), ink(retrial)), &retrial.sentence(shot));
            if let Some(dispute) = retrial.dispute(shot) {
                ui::banner(ui, Tone::Warning, &dispute, &[]);
            }
            ui.allocate_ui(vec2(ui.available_width(), height), |ui| self.poses.show(ui, cx, evidence, None));
            ui.add_space(space::TIGHT);
            ui.horizontal_wrapped(|ui| {
                if ui.add(Button::new("Play it").icon(Icon::Clapperboard)).on_hover_text("Watch its kill cam").clicked()
                {
                    wish = Some(InspectorWish::KillCam);
                }
                if ui.add(Button::new("Bug report…").icon(Icon::Bug)).clicked() {
                    wish = Some(InspectorWish::BugReport);
                }
            });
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
        wish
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
        ("Shooter", shot.shooter.clone()),
        ("Target", shot.target.clone()),
    ];
    for (label, value) in facts.into_iter().filter_map(|(label, value)| Some((label, value?))) {
        ui::fact(ui, label, &value);
    }
}
