//! Sight lines from a point that was clicked.

use std::sync::Arc;

use eframe::egui::{Shape, Ui};
use glam::Vec3;
use hitlab_lab::level::SightLines;

use super::canvas::MapCanvas;
use super::floor_plan::FloorPlan;
use super::shading::PlanShading;
use crate::editor::ui::{self, Icon, Plot, PlotAxis, Series, Stat, color};

const BAND_M: f32 = 5.0;

#[derive(Default)]
pub struct SightLayer {
    eye: Option<Vec3>,
    lines: Option<(Arc<FloorPlan>, SightLines)>,
    /// Changes whenever the lines do.
    pub revision: u64,
    is_refused: bool,
}

impl SightLayer {
    pub fn follow(&mut self, plan: &Arc<FloorPlan>) {
        let Some(eye) = self.eye else { return };
        if self.lines.as_ref().is_none_or(|(known, lines)| !Arc::ptr_eq(known, plan) || lines.eye != eye) {
            self.lines = Some((Arc::clone(plan), SightLines::from(eye, &plan.world, &plan.terrain, &plan.character)));
            self.revision += 1;
        }
    }

    pub fn shading(&self, plan: &FloorPlan) -> Option<PlanShading> {
        let seen = self.lines.as_ref()?.1.seen.iter().map(|line| (line.feet, line.distance_m));
        PlanShading::new(plan, ["A player is seen at", "m", "Hidden"], seen)
    }

    pub fn overlay(&mut self, canvas: &MapCanvas) {
        if let Some(pointer) = canvas.clicked_at() {
            let eye = canvas.standing_under(pointer).map(|feet| feet + Vec3::Y * canvas.plan.character.eye_m);
            (self.eye, self.is_refused) = (eye.or(self.eye), eye.is_none());
            canvas.painter.ctx().request_repaint();
        }
        if let Some((_, lines)) = &self.lines {
            let outline = lines.outline.iter().map(|end| canvas.at(*end)).collect();
            canvas.painter.add(Shape::closed_line(outline, (1.0, color::TEXT_STRONG.gamma_multiply(0.4))));
            lines
                .seen
                .iter()
                .take(1)
                .for_each(|longest| canvas.paint_line([lines.eye, longest.feet], color::TEXT_STRONG));
            canvas.paint_pin(canvas.at(lines.eye), "", color::ACCENT, true);
        }
        if self.is_refused {
            canvas.paint_hint("A player cannot stand there");
        } else if self.eye.is_none() {
            canvas.paint_hint("Click a floor to look from it");
        }
    }

    pub fn show(&self, ui: &mut Ui) {
        let Some((_, lines)) = &self.lines else {
            let explanation = "Click a floor to see where a player standing there can see another, and how far.";
            ui::empty_state(ui, Icon::Eye, "What can be seen from here?", explanation, None);
            return;
        };
        let longest_m = lines.seen.first().map_or(0.0, |line| line.distance_m);
        let mut areas_m2 = vec![0.0; (longest_m / BAND_M) as usize + 1];
        lines.seen.iter().for_each(|line| areas_m2[(line.distance_m / BAND_M) as usize] += f64::from(line.area_m2));
        ui::scrolled(ui, |ui| {
            let share = lines.seen_share.map(|share| Stat::new("Floor in sight", format!("{:.0}", share * 100.0), "%"));
            let stats: Vec<Stat> =
                share.into_iter().chain([Stat::new("Longest line", format!("{longest_m:.1}"), "m")]).collect();
            Stat::row(ui, &stats);
            by_distance(ui, "Floor in sight, by distance", PlotAxis::new("Floor", "m²"), areas_m2, BAND_M);
        });
    }
}

/// A bar for each band of distance, from zero up.
pub fn by_distance(ui: &mut Ui, title: &str, amount: PlotAxis, amounts: impl IntoIterator<Item = f64>, band_m: f32) {
    let band_m = f64::from(band_m);
    let bars = amounts.into_iter().enumerate().map(|(band, amount)| [(band as f64 + 0.5) * band_m, amount]);
    let plot = Plot::new(title, PlotAxis::new("Distance", "m").include(0.0), amount.include(0.0));
    plot.series(Series::bars(title, bars, band_m * 0.9)).height(240.0).show(ui);
}
