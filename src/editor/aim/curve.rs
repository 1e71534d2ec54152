//! The curve editor: the response, and the strength by distance and by angle, with the live value riding on each.

use eframe::egui::{Popup, Ui, Vec2};
use hitlab_aim::Readout;
use hitlab_aim::settings::curves::{CurveKind, MOST_POINTS};
use hitlab_aim::settings::{AimProfile, Curve, CurvePoint};

use super::colors::{EDITED, PINNED};
use super::pinned::Pinned;
use crate::editor::documents::{DocumentId, Library};
use crate::editor::ui as widgets;
use crate::editor::ui::{Button, HandleEdit, Handles, Icon, Plot, PlotAxis, PlotOutput, Series, color};

const SAMPLES: u32 = 160;
/// Points stay this share of the axis apart, so that each can still be picked.
const LEAST_GAP: f32 = 0.01;
/// A formula is grabbed at these inputs.
const FORMULA_GRIPS: [f32; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

pub(super) const KINDS: [(CurveKind, &str); 3] =
    [(CurveKind::Response, "Response"), (CurveKind::ByDistance, "Distance"), (CurveKind::ByAngle, "Angle")];

#[derive(Default)]
pub struct CurveEditor {
    pub kind: CurveKind,
    /// Open profiles that are drawn behind the edited one.
    ghosts: Vec<DocumentId>,
    /// Imported ones, each with the only curve that it has, if it is not a whole profile.
    imported: Vec<(Pinned, Option<CurveKind>)>,
    /// The end of the distance axis, which must not move under a drag.
    distance_end_m: f32,
}

impl CurveEditor {
    /// `live` comes from the profile that is `played`, and rides on its curve.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        library: &mut Library<AimProfile>,
        pinned: &Pinned,
        played: &AimProfile,
        live: &Readout,
    ) {
        widgets::toolbar(ui, |ui| {
            widgets::segmented(ui, "Curve", &mut self.kind, &KINDS);
            if self.kind == CurveKind::Response {
                shape_picker(ui, library);
            }
            self.choose_ghosts(ui, library);
        });
        let (kind, profile) = (self.kind, library.value().clone());
        let open = library
            .documents()
            .iter()
            .filter(|it| self.ghosts.contains(&it.id()) && it.id() != library.selected().id());
        let imported = self.imported.iter().filter(|(_, only)| only.is_none_or(|only| only == kind));
        let ghosts: Vec<(&str, &AimProfile)> = (open.filter_map(|it| Some((it.name(), &**it.value()?))))
            .chain(imported.map(|(ghost, _)| (ghost.name.as_str(), &*ghost.profile)))
            .collect();
        if !ui.input(|input| input.pointer.any_down()) {
            let drawn = ghosts.iter().map(|(_, ghost)| *ghost).chain([&*profile, &*pinned.profile]);
            let furthest_m = drawn.map(|profile| CurveKind::ByDistance.end(profile)).fold(0.0, f32::max);
            self.distance_end_m = ((furthest_m * 1.15 / 20.0).ceil() * 20.0).clamp(40.0, 1000.0);
        }
        let end = if kind == CurveKind::ByDistance { self.distance_end_m } else { 1.0 };
        let line = |name: &str, profile: &AimProfile| line(name, kind, profile, end);
        let ghosts = ghosts.iter().zip(1..).map(|((name, ghost), index)| {
            line(name, ghost).color(widgets::series(index).color.gamma_multiply(0.7)).size(1.3)
        });
        let (title, x, y) = axes(kind);
        let mut plot = Plot::new(title, x.range(-0.03 * f64::from(end), 1.03 * f64::from(end)), y.range(-0.04, 1.04))
            .all_series(ghosts)
            .series(line(&format!("Pinned: {}", pinned.name), &pinned.profile).color(PINNED).dashed())
            .series(line("Edited", &profile).color(EDITED).size(2.0).filled());
        let points = grips(kind, &profile);
        if kind != CurveKind::Response || profile.response.enabled {
            plot = plot.handles(Handles::new(points.iter().map(|point| point.map(f64::from))));
        } else {
            plot = plot.headline("switched off");
        }
        let shown = widgets::padded(ui, |ui| plot.show(ui));
        if let Some(x) = live_input(kind, live) {
            ride(&shown, [x, kind.at(played, x)]);
        }
        if let Some(edit) = shown.edit {
            library.edit(|profile| apply(kind, profile, edit, end));
        }
    }

    pub(super) fn add_ghost(&mut self, ghost: Pinned, only: Option<CurveKind>) {
        self.imported.retain(|(other, kind)| (&other.name, *kind) != (&ghost.name, only));
        self.imported.push((ghost, only));
    }

    fn choose_ghosts(&mut self, ui: &mut Ui, library: &Library<AimProfile>) {
        let any = !(self.ghosts.is_empty() && self.imported.is_empty());
        let button = ui.add(Button::icon_only(Icon::Ghost, "Draw other profiles behind this one").selected(any));
        Popup::menu(&button).show(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            self.imported
                .retain(|(ghost, _)| !widgets::menu_item(ui, Some(Icon::Check), &ghost.name, "imported").clicked());
            let others =
                library.documents().iter().filter(|it| it.id() != library.selected().id() && it.value().is_some());
            for document in others {
                let shown = self.ghosts.contains(&document.id());
                if widgets::menu_item(ui, shown.then_some(Icon::Check), document.name(), "").clicked() {
                    self.ghosts.retain(|id| *id != document.id());
                    self.ghosts.extend((!shown).then_some(document.id()));
                }
            }
        });
    }
}

pub(super) fn line(name: &str, kind: CurveKind, profile: &AimProfile, end: f32) -> Series {
    let inputs = (0..=SAMPLES).map(|step| end * step as f32 / SAMPLES as f32);
    Series::line(name, inputs.map(|x| [x, kind.at(profile, x)].map(f64::from)))
}

pub(super) fn axes(kind: CurveKind) -> (&'static str, PlotAxis, PlotAxis) {
    let strength = || PlotAxis::new("Strength", "");
    match kind {
        CurveKind::Response => (
            "Turn rate by deflection",
            PlotAxis::new("Deflection after the dead zone", ""),
            PlotAxis::new("Share of full rate", ""),
        ),
        CurveKind::ByDistance => ("Assist by distance", PlotAxis::new("Distance to the target", "m"), strength()),
        CurveKind::ByAngle => ("Assist by angle", PlotAxis::new("From the outline to the outer edge", ""), strength()),
    }
}

fn shape_picker(ui: &mut Ui, library: &mut Library<AimProfile>) {
    let profile = library.value().clone();
    let as_points =
        grips(CurveKind::Response, &profile).into_iter().map(|[input, output]| CurvePoint { input, output });
    let shapes = [
        ("Linear", Curve::Linear),
        ("Power", Curve::Power { exponent: 2.0 }),
        ("S", Curve::S { amount: 0.7 }),
        ("Reverse S", Curve::ReverseS { amount: 0.5 }),
        ("Points", Curve::Points(as_points.collect())),
    ];
    let is_current = |curve: &Curve| std::mem::discriminant(curve) == std::mem::discriminant(&profile.response.curve);
    let current = shapes.iter().position(|(_, curve)| is_current(curve)).unwrap_or(0);
    let options: Vec<(usize, &str)> = shapes.iter().map(|(name, _)| *name).enumerate().collect();
    let mut chosen = current;
    widgets::select(ui, "Curve shape", &mut chosen, &options);
    if chosen != current {
        library.edit(|profile| profile.response.curve = shapes[chosen].1.clone());
    }
}

fn live_input(kind: CurveKind, live: &Readout) -> Option<f32> {
    match kind {
        CurveKind::Response => Some(Vec2::from(live.dead_zoned).length()),
        CurveKind::ByDistance => live.target.map(|_| live.distance_m),
        CurveKind::ByAngle => live.target.map(|_| live.zone_position.min(1.0)),
    }
}

fn ride(plot: &PlotOutput, [x, y]: [f32; 2]) {
    let [at, below, beside] = [[x, y], [x, 0.0], [0.0, y]].map(|point| plot.to_screen(point.map(f64::from)));
    plot.painter.line(vec![below, at, beside], (1.0, color::TEXT_FAINT));
    plot.painter.circle(at, 4.5, color::TEXT_STRONG, (1.5, color::PANEL));
}

/// The points that can be dragged. A formula has them too, and follows a drag through its one parameter.
fn grips(kind: CurveKind, profile: &AimProfile) -> Vec<[f32; 2]> {
    match kind.points(profile) {
        none if none.is_empty() && kind == CurveKind::Response => {
            FORMULA_GRIPS.map(|x| [x, rounded(kind.at(profile, x), 1000.0)]).to_vec()
        }
        points => points,
    }
}

fn rounded(value: f32, per_unit: f32) -> f32 {
    (value * per_unit).round() / per_unit
}

/// Applies a gesture so that the curve stays valid: inputs rise, and a response never falls or loses an end.
pub fn apply(kind: CurveKind, profile: &mut AimProfile, edit: HandleEdit, end: f32) {
    let is_response = kind == CurveKind::Response;
    if let (true, HandleEdit::Move { index: 1..=3, to }) = (is_response, edit)
        && fit(&mut profile.response.curve, to.map(|value| (value as f32).clamp(0.02, 0.98)))
    {
        return;
    }
    let (mut points, gap) = (grips(kind, profile), LEAST_GAP * end);
    let between = |before: Option<&[f32; 2]>, after: Option<&[f32; 2]>, [x, y]: [f64; 2]| {
        let (left, right) = (before.map_or(0.0, |point| point[0] + gap), after.map_or(end, |point| point[0] - gap));
        let level = |point: Option<&[f32; 2]>, or: f32| point.filter(|_| is_response).map_or(or, |point| point[1]);
        let y = rounded(y as f32, 1000.0).clamp(level(before, 0.0), level(after, 1.0));
        (left <= right).then(|| [rounded((x as f32).clamp(left, right), 1000.0), y])
    };
    let is_end = |index: usize| is_response && (index == 0 || index + 1 == points.len());
    match edit {
        HandleEdit::Move { index, to } if index < points.len() => {
            let before = index.checked_sub(1).map(|before| &points[before]);
            let Some([x, y]) = between(before, points.get(index + 1), to) else { return };
            points[index] = [if is_end(index) { points[index][0] } else { x }, y];
        }
        HandleEdit::Add { at } if points.len() < MOST_POINTS => {
            let index = points.partition_point(|point| f64::from(point[0]) < at[0]);
            let Some(point) = between(points[..index].last(), points.get(index), at) else { return };
            points.insert(index, point);
        }
        HandleEdit::Remove { index } if index < points.len() && !is_end(index) => drop(points.remove(index)),
        _ => return,
    }
    kind.set(profile, &points);
}

/// Sets a formula's parameter so that it passes as near to a point as it can. False for a curve that has none.
fn fit(curve: &mut Curve, [x, y]: [f32; 2]) -> bool {
    let bulge = x * x * (3.0 - 2.0 * x) - x;
    // Every S passes through the middle, where a drag says nothing of its amount.
    let amount_for = |amount: f32, scale: f32| {
        if bulge.abs() < 0.02 { amount } else { rounded(((y - x) / (scale * bulge)).clamp(0.0, 1.0), 100.0) }
    };
    match curve {
        Curve::Power { exponent } => *exponent = rounded((y.ln() / x.ln()).clamp(0.5, 6.0), 100.0),
        Curve::S { amount } => *amount = amount_for(*amount, 1.0),
        Curve::ReverseS { amount } => *amount = amount_for(*amount, -2.0),
        Curve::Linear | Curve::Points(_) => return false,
    }
    true
}
