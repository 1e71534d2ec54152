//! The last seconds of the chain's readout, as a stick scope and as a strip chart.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use eframe::egui::{Color32, Painter, Pos2, Role, Sense, Shape, Ui, Vec2, WidgetInfo, vec2};
use hitlab_aim::settings::{AimProfile, DeadZone, DeadZoneShape};
use hitlab_aim::{Readout, stick};
use hitlab_sim::time::{Instant, Span, ms};

use super::colors::{EDITED, tint};
use crate::editor::ui as widgets;
use crate::editor::ui::{Plot, PlotAxis, Series, color, space};

const CHART: Span = ms(5000);
const TRAIL: Span = ms(900);
/// Five seconds at the highest frame rate.
const LIMIT: usize = 5000;
const RAW: Color32 = color::TEXT_STRONG;

#[derive(Default)]
pub struct Traces {
    now: Instant,
    frames: VecDeque<(Instant, Readout)>,
}

impl Traces {
    pub fn record(&mut self, dt: Span, readout: Readout) {
        self.now += dt;
        self.frames.push_back((self.now, readout));
        while self.frames.len() > LIMIT || self.frames.front().is_some_and(|(at, _)| self.now - *at > CHART) {
            self.frames.pop_front();
        }
    }

    pub fn latest(&self) -> Readout {
        self.frames.back().map(|(_, readout)| *readout).unwrap_or_default()
    }

    pub fn chart(&self, ui: &mut Ui, pitch: bool) {
        let axis = usize::from(pitch);
        let line = |name: &str, color: Color32, rate: fn(&Readout) -> [f32; 2]| {
            let points = self.frames.iter().map(|(at, readout)| [(*at - self.now).secs(), rate(readout)[axis].into()]);
            Series::line(name, points).color(color)
        };
        let title =
            if pitch { "Pitch rate from the stick and each assist" } else { "Yaw rate from the stick and each assist" };
        let (time, rate) = (PlotAxis::new("Time", "s").range(-CHART.secs(), 0.0), PlotAxis::new("Rate", "°/s"));
        let snapped = self.frames.iter().any(|(_, readout)| readout.snap_dps != [0.0; 2]);
        let has_gyro = self.frames.iter().any(|(_, readout)| readout.gyro_active);
        let plot = Plot::new(title, time, rate.include(-20.0).include(20.0))
            .series(line("Stick", color::TEXT, |readout| readout.stick_dps))
            .all_series(has_gyro.then(|| line("Gyro", tint::GYRO, |readout| readout.gyro_dps)))
            .series(line("Slowdown", tint::SLOWDOWN, |readout| readout.slowdown_dps))
            .series(line("Rotational", tint::ROTATIONAL, |readout| readout.pull_dps))
            .all_series(snapped.then(|| line("Snap", tint::SNAP, |readout| readout.snap_dps)));
        widgets::padded(ui, |ui| plot.show(ui));
    }

    pub fn scope_legend(&self, ui: &mut Ui) {
        let latest = self.latest();
        ui.horizontal_wrapped(|ui| {
            let length = |stick: [f32; 2]| Vec2::from(stick).length();
            widgets::swatch(ui, RAW, "Raw");
            ui.label(widgets::figure(format!("{:.2}", length(latest.raw))));
            widgets::swatch(ui, EDITED, "Shaped");
            ui.label(widgets::figure(format!("{:.2}", length(latest.shaped))));
            widgets::swatch(ui, color::BAD.gamma_multiply(0.5), "Dead zone");
        });
    }

    pub fn scope(&self, ui: &mut Ui, profile: &AimProfile) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Stick scope"));
        let scope = Scope { center: rect.center(), radius: (rect.size().min_elem() / 2.0 - space::TIGHT).max(1.0) };
        let painter = ui.painter();
        scope.dial(painter, &profile.dead_zone);
        self.trail(painter, &scope, RAW, |readout| readout.raw);
        self.trail(painter, &scope, EDITED, |readout| readout.shaped);
    }

    fn trail(&self, painter: &Painter, scope: &Scope, color: Color32, stick: fn(&Readout) -> [f32; 2]) {
        let recent = || self.frames.iter().rev().take_while(|(at, _)| self.now - *at < TRAIL);
        for ((at, newer), (_, older)) in recent().zip(recent().skip(1)) {
            let fade = 0.8 * (1.0 - (self.now - *at).ratio(TRAIL) as f32);
            painter.line_segment(
                [scope.place(stick(newer)), scope.place(stick(older))],
                (1.5, color.gamma_multiply(fade)),
            );
        }
        painter.circle(scope.place(stick(&self.latest())), 4.5, color, (1.5, color::WELL));
    }
}

struct Scope {
    center: Pos2,
    radius: f32,
}

impl Scope {
    fn place(&self, [x, y]: [f32; 2]) -> Pos2 {
        self.center + vec2(x, -y) * self.radius
    }

    fn dial(&self, painter: &Painter, zone: &DeadZone) {
        painter.circle(self.center, self.radius, color::HEADER, (1.0, color::PRESSED));
        painter.circle_stroke(self.center, self.radius / 2.0, (1.0, color::LINE));
        for end in [[1.0, 0.0], [0.0, 1.0]] {
            painter.line_segment([self.place(end), self.place(end.map(|part| -part))], (1.0, color::LINE));
        }
        if !zone.enabled {
            return;
        }
        let (wash, inner) = (color::BAD.gamma_multiply(0.12), zone.inner);
        let edge = (1.0 - inner * inner).sqrt();
        let width_at_center = match zone.shape {
            DeadZoneShape::Axial => Some(inner),
            DeadZoneShape::Sloped | DeadZoneShape::Hybrid => Some(0.0),
            DeadZoneShape::Radial | DeadZoneShape::ScaledRadial => None,
        };
        // The bands or wedges in which one axis is silent.
        for (near, [x, y]) in width_at_center
            .into_iter()
            .flat_map(|near| [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]].map(|axis| (near, axis)))
        {
            let corners = [(near, near), (edge, inner), (edge, -inner), (near, -near)];
            let outline = corners.map(|(along, across)| self.place([x * along - y * across, y * along + x * across]));
            painter.add(Shape::convex_polygon(outline.to_vec(), wash, (0.0, wash)));
        }
        let silent = (0..48).map(|step| self.place(silent_edge(zone, TAU * step as f32 / 48.0))).collect();
        painter.add(Shape::convex_polygon(silent, color::BAD.gamma_multiply(0.25), (0.0, wash)));
        painter.circle_stroke(self.center, self.radius * (1.0 - zone.outer / 2.0), (self.radius * zone.outer, wash));
    }
}

/// The furthest that the stick can go in one direction and turn nothing, by asking the dead zone itself.
fn silent_edge(zone: &DeadZone, angle: f32) -> [f32; 2] {
    let direction = glam::Vec2::from_angle(angle);
    let longer = |length: f32, halving: i32| {
        let tried = length + 0.5_f32.powi(halving);
        if stick::dead_zone(zone, direction * tried) == glam::Vec2::ZERO { tried } else { length }
    };
    (direction * (1..10).fold(0.0, longer)).into()
}
