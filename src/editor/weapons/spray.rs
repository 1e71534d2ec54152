//! The spray wall: many magazines fired without correction, over the outline of the body aimed at.

use std::f32::consts::TAU;

use eframe::egui::{self, Color32, Mesh, Rect, Ui};
use glam::{Quat, Vec2, Vec3};
use hitlab_lab::weapon::{Dummy, Spray};
use hitlab_rewind::geometry::Shape;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::random::Seed;

use super::memo::Memo;
use super::study::{Study, StudyKey};
use crate::editor::ui;
use crate::editor::ui::{NumberField, Plot, PlotAxis, PlotOutput, Series, color, quantity};

/// More marks than this would slow a drag, and add nothing to the picture.
const MOST_MARKS: u32 = 6000;
const FIRST_BULLET: Color32 = color::TEXT_STRONG;

pub struct SprayWall {
    magazines: u32,
    wall: Memo<(StudyKey, u32), Wall>,
}

impl Default for SprayWall {
    fn default() -> Self {
        Self { magazines: 20, wall: Memo::default() }
    }
}

/// Places are in meters from the point aimed at.
struct Wall {
    magazines: u32,
    /// For each bullet of the magazine, its marks.
    marks: Vec<Vec<[f64; 2]>>,
    path: Vec<[f64; 2]>,
    outlines: Vec<Vec<[f64; 2]>>,
    /// The share of the marks that are on the body.
    hits: f64,
}

impl Wall {
    fn of(study: &Study, magazines: u32) -> Self {
        let (weapon, dummy) = (&study.weapon, study.dummy());
        let range_m = (study.conditions.target.range_m as f32).min(weapon.reach_m());
        let magazines = magazines.min(MOST_MARKS / (Spray::length(weapon) as u32 * weapon.damage.pellets)).max(1);
        let spray = Spray::of(weapon, study.posture(weapon), magazines, Seed(1));
        let on_wall = |angles: &Angles| {
            let direction = angles.direction();
            // A shot that climbs past the wall is shown far out on it.
            (direction.truncate() * range_m / (-direction.z).max(0.2)).as_dvec2().into()
        };
        let all = spray.marks.concat();
        let hits = all.iter().filter(|mark| dummy.zone_hit(weapon, range_m, mark.direction()).is_some()).count();
        Self {
            magazines,
            marks: spray.marks.iter().map(|marks| marks.iter().map(on_wall).collect()).collect(),
            path: spray.path.iter().map(on_wall).collect(),
            outlines: dummy.shapes.iter().map(|(shape, _)| outline(shape, &dummy)).collect(),
            hits: hits as f64 / all.len().max(1) as f64,
        }
    }

    fn axis(&self, name: &str, index: usize) -> PlotAxis {
        let places = self.marks.iter().chain(&self.outlines).flatten().map(|place| place[index]);
        let (low, high) = places.fold((0.0, 0.0), |(low, high): (f64, f64), place| (low.min(place), high.max(place)));
        PlotAxis::new(name, "m").include(low - 0.1).include(high + 0.1)
    }

    fn paint(&self, plot: &PlotOutput) {
        for outline in &self.outlines {
            let points = outline.iter().map(|&place| plot.to_screen(place)).collect();
            plot.painter.add(egui::Shape::convex_polygon(points, color::PRESSED, (1.0, color::TEXT_FAINT)));
        }
        let mut mesh = Mesh::default();
        let size = egui::Vec2::splat(if plot.response.rect.height() > 280.0 { 3.0 } else { 2.0 });
        for (bullet, marks) in self.marks.iter().enumerate().rev() {
            let lateness = bullet as f32 / self.marks.len() as f32;
            let ink = if bullet == 0 {
                FIRST_BULLET
            } else {
                ui::series(0).color.lerp_to_gamma(ui::series(1).color, lateness)
            };
            for &mark in marks {
                let dot = Rect::from_center_size(plot.to_screen(mark).round(), size);
                mesh.add_colored_rect(dot, ink.gamma_multiply(0.8));
            }
        }
        plot.painter.add(mesh);
    }
}

/// The shape's outline seen from the shooter, as its farthest point in each of many directions.
fn outline(shape: &Shape, dummy: &Dummy) -> Vec<[f64; 2]> {
    let farthest = |toward: Vec3| match *shape {
        Shape::Sphere { center, radius } => Vec3::from(center) + toward * radius,
        Shape::Capsule { a, b, radius } => {
            let (a, b) = (Vec3::from(a), Vec3::from(b));
            toward * radius + if a.dot(toward) > b.dot(toward) { a } else { b }
        }
        Shape::Box { center, half, rotation } => {
            let rotation = Quat::from_array(rotation);
            Vec3::from(center) + rotation * Vec3::from(half).copysign(rotation.inverse() * toward)
        }
    };
    let directions = (0..20u8).map(|step| Vec2::from_angle(-TAU * (f32::from(step) + 0.5) / 20.0).extend(0.0));
    let mut outline: Vec<[f64; 2]> =
        directions.map(|toward| (farthest(toward) - dummy.aim_point).truncate().as_dvec2().into()).collect();
    outline.dedup();
    if outline.first() == outline.last() {
        outline.pop();
    }
    outline
}

impl SprayWall {
    pub fn magazines_control(&mut self, ui: &mut Ui) {
        ui.add(NumberField::new("Magazines", &mut self.magazines, 1.0..=200.0).unit("mags").width(70.0))
            .on_hover_text("How many magazines are fired at the wall");
    }

    pub fn show(&mut self, ui: &mut Ui, study: &mut Study) {
        ui::toolbar(ui, |ui| {
            study.conditions.ads_control(ui);
            study.conditions.stance_control(ui);
            study.conditions.range_control(ui);
        });
        let wall = self.wall.get((study.key(), self.magazines), || Wall::of(study, self.magazines));
        let range = quantity(study.conditions.target.range_m.min(study.weapon.reach_m().into()), "m");
        let plot = Plot::new(
            format!("{} at {range}", quantity(wall.magazines as f64, "magazines")),
            wall.axis("Right", 0),
            wall.axis("Up", 1),
        )
        .id("spray")
        .headline(format!("{:.0}% hit", wall.hits * 100.0))
        .equal_scales()
        .series(Series::scatter("first", []).color(FIRST_BULLET))
        .series(Series::scatter("early", []).color(ui::series(0).color))
        .series(Series::scatter("late", []).color(ui::series(1).color))
        .series(Series::line("mean", wall.path.iter().copied()).color(color::TEXT_FAINT).size(1.0));
        ui::padded(ui, |ui| wall.paint(&plot.show(ui)));
    }
}
