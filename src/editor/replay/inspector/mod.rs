//! The shot inspector: why one shot hit or missed, and what it would have done under other settings.

mod age_bar;
mod on_mesh;
mod what_if;

use std::sync::Arc;

use eframe::egui::{Align, Color32, Label, Layout, RichText, Ui, vec2};
use hitlab_sim::game::view::View;
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::replay::Evidence;
use on_mesh::MeshNote;
use what_if::WhatIf;

use super::verdict::{Names, VerdictStyle, shot_name};
use crate::editor::ui::{self, Icon, Stat, centimeters, color, space};
use crate::editor::viewport::{SceneView, Viewport};
use crate::editor::workspace::Context;

/// From this width the picture stands beside the figures.
const TWO_COLUMNS: f32 = 640.0;
/// Below this width the distances are rows.
const THREE_TILES: f32 = 310.0;

#[derive(Default)]
pub struct ShotInspector {
    pub names: Names,
    poses: Poses,
    on_mesh: MeshNote,
    what_if: WhatIf,
}

/// A shot's three poses in 3D, framed anew for each shot.
#[derive(Default)]
pub struct Poses {
    viewport: Viewport,
    framed: Option<Arc<ShotRecord>>,
}

impl ShotInspector {
    /// Fills a pane, and scrolls.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, evidence: Option<&Evidence>) {
        let Some(evidence) = evidence else {
            let purpose = "Click a shot on the timeline to see what the shooter saw, what the server tested, and why.";
            ui::empty_state(ui, Icon::Crosshair, "No shot selected", purpose, None);
            return;
        };
        self.what_if.follow(evidence);
        let pane_height = ui.available_height();
        ui::scrolled(ui, |ui| {
            let (shot, verdict) = (&evidence.shot, VerdictStyle::of(&evidence.shot));
            shot_summary(ui, &shot_name(&self.names, shot), (&verdict.label, verdict.color), &shot.sentence());
            self.on_mesh.show(ui, cx, evidence);
            if ui.available_width() < TWO_COLUMNS {
                self.picture(ui, cx, evidence, (pane_height - 510.0).clamp(140.0, 460.0));
                self.figures(ui, evidence);
            } else {
                ui.columns(2, |columns| {
                    self.picture(&mut columns[0], cx, evidence, (pane_height - 80.0).clamp(150.0, 480.0));
                    self.figures(&mut columns[1], evidence);
                });
            }
        });
    }

    /// The shot as "what if" judged it, while its settings are not the real ones.
    pub fn supposed(&self) -> Option<&ShotRecord> {
        self.what_if.supposed()
    }

    fn picture(&mut self, ui: &mut Ui, cx: &mut Context, evidence: &Evidence, height: f32) {
        let supposed = self.what_if.supposed();
        ui.allocate_ui(vec2(ui.available_width(), height), |ui| self.poses.show(ui, cx, evidence, supposed));
        ui.add_space(space::TIGHT);
    }

    fn figures(&mut self, ui: &mut Ui, evidence: &Evidence) {
        // They describe the picture above them, which follows "what if".
        let shot = self.what_if.supposed().unwrap_or(&evidence.shot);
        distances(ui, shot);
        age_bar::show(ui, shot);
        self.what_if.show(ui, evidence);
        ui::section_with(ui, "Record", false, |_| (), |ui| record(ui, evidence));
    }
}

impl Poses {
    /// `supposed` is drawn in place of the shot as it was judged.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, evidence: &Evidence, supposed: Option<&ShotRecord>) {
        let shot = &evidence.shot;
        if self.framed.as_ref().is_none_or(|framed| !Arc::ptr_eq(framed, shot)) {
            self.viewport.frame_shot(shot);
            self.framed = Some(Arc::clone(shot));
        }
        let drawn = supposed.unwrap_or(shot);
        let outcome =
            drawn.judged.as_ref().map(|judged| &judged.outcome).or(drawn.seen.as_ref().map(|seen| &seen.outcome));
        let doors = outcome.into_iter().flat_map(|outcome| evidence.rules.world.doors(outcome.time));
        let view = View { doors: doors.map(|door| door.shape()).collect(), ..View::empty(Arc::clone(&evidence.rules)) };
        let scene = SceneView::new(&view).shot(Some(drawn));
        self.viewport.show(ui, cx.gpu, if supposed.is_some() { scene.hint("What if") } else { scene });
    }
}

pub fn shot_summary(ui: &mut Ui, name: &str, (verdict, ink): (&str, Color32), sentence: &str) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui::chip(ui, verdict, ink);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(ui::strong(name)).truncate()));
        });
    });
    ui.add(Label::new(RichText::new(sentence).color(color::TEXT_STRONG)).wrap());
    ui.add_space(space::TIGHT);
}

fn distances(ui: &mut Ui, shot: &ShotRecord) {
    let truth = shot.drawn().zip(shot.live()).and_then(|(drawn, live)| drawn.farthest_shift(live));
    let figures = [
        (
            "Missed by",
            shot.miss_m(),
            "cm",
            color::TEXT_STRONG,
            "From the ray to the nearest tested hitbox. Zero for a hit.",
        ),
        (
            "Saw to tested",
            shot.error_m(),
            "cm max",
            color::TESTED,
            "From the pose seen to the pose tested, at the furthest point.",
        ),
        (
            "Saw to real",
            truth,
            "cm max",
            color::TRUTH,
            "From the pose seen to where the target was, at the furthest point.",
        ),
    ];
    if ui.available_width() < THREE_TILES {
        for (label, meters, unit, _, help) in figures {
            let value = meters.map_or("–".to_owned(), |meters| format!("{} {unit}", centimeters(meters)));
            ui::fact(ui, label, &value).on_hover_text(help);
        }
        return;
    }
    let tile = |(label, meters, unit, ink, help): (&str, Option<f32>, _, _, &str)| {
        let (value, unit) = meters.map_or(("–".to_owned(), ""), |meters| (centimeters(meters), unit));
        Stat::new(label, value, unit).color(ink).help(help)
    };
    Stat::row(ui, &figures.map(tile));
}

fn record(ui: &mut Ui, evidence: &Evidence) {
    let shot = &evidence.shot;
    if let Some(claim) = shot.claim() {
        ui::fact(ui, "Weapon", &evidence.rules.weapon(shot.id.player, claim.slot).name);
        let blend = claim.blend;
        ui::fact(ui, "Ticks drawn", &format!("{}–{} at {:.2}", blend.from.0, blend.to.0, blend.alpha.get()));
    }
    if let Some(seen) = &shot.seen {
        ui::fact(ui, "On screen", shot.seen_zone().map_or("miss", |zone| zone.name()));
        ui::fact(ui, "Spread", &ui::quantity(seen.outcome.spread_deg.into(), "°"));
    }
    if let Some(judged) = &shot.judged {
        let blend = judged.blend;
        ui::fact(ui, "Ticks tested", &format!("{}–{} at {:.2}", blend.from.0, blend.to.0, blend.alpha.get()));
        ui::fact(ui, "Policy", judged.compensation.policy.name());
        ui::fact(ui, "Rewind needed", &ui::quantity(judged.needed.ms(), "ms"));
        ui::fact(ui, "Damage", &ui::quantity(judged.verdict().map_or(0.0, |_| judged.outcome.damage().into()), "HP"));
    }
    if let Some(answer) = shot.answer {
        ui::fact(ui, "Answered after", &ui::quantity(answer.waited.ms(), "ms"));
    }
}
