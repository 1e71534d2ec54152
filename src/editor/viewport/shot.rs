//! One shot, laid over the scene: three poses of its target, its path, and a legend.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Align2, Color32, Painter, Rect, Shape, Stroke, StrokeKind, TextFormat, Vec2, vec2};
use glam::Vec3;
use hitlab_render::Mark;
use hitlab_rewind::geometry::Bounds;
use hitlab_sim::game::shot::{End, Outcome};
use hitlab_sim::game::view::Posed;
use hitlab_sim::judge::record::ShotRecord;

use super::labels::{BACKING, PADDING};
use crate::editor::ui::{centimeters, color, font, space};

/// A miss is drawn this far past its target, and no further.
const OVERSHOOT_M: f32 = 6.0;

/// What to draw for a shot, seen from `eye`. A ghost that the camera stands in is left out.
pub fn marks(record: &ShotRecord, eye: Vec3) -> Vec<Mark> {
    use hitlab_render::color::{SAW, TESTED, TRUTH};
    let ghosts = [(record.live(), TRUTH, 2), (record.drawn(), SAW, 1), (record.tested(), TESTED, 0)];
    let ghosts = ghosts.into_iter().filter_map(|(posed, color, ring)| {
        let shapes = posed?.shapes.to_vec();
        shapes.iter().all(|shape| shape.distance_to(eye.into()) > 0.6).then_some(Mark::Ghost { shapes, color, ring })
    });
    let target = extent(record).map(|(center, _)| center);
    // The wider line goes under the narrower, so both show when client and server agree.
    let seen = record.seen.iter().flat_map(|seen| paths(&seen.outcome, target, SAW, 4.2));
    let judged = record.judged.iter().flat_map(|judged| paths(&judged.outcome, target, TESTED, 1.8));
    ghosts.chain(seen).chain(judged).collect()
}

fn paths(
    outcome: &Outcome,
    target: Option<Vec3>,
    color: hitlab_render::Color,
    width_px: f32,
) -> impl Iterator<Item = Mark> {
    let width_px = if outcome.paths.len() > 1 { width_px * 0.6 } else { width_px };
    outcome.paths.iter().flat_map(move |path| {
        let reach_m = target.map_or(f32::MAX, |target| path.from.distance(target) + OVERSHOOT_M);
        let to = path.from + (path.to - path.from).clamp_length_max(reach_m);
        let landed = path.end != End::Air && path.from.distance(path.to) <= reach_m;
        let dot = landed.then_some(Mark::Dot { at: to, color, radius_px: 1.2 + width_px * 0.7 });
        [Mark::Line { from: path.from, to, color, width_px }].into_iter().chain(dot)
    })
}

/// A sphere around the three poses, or around where the shot ended if it had no target.
pub fn extent(record: &ShotRecord) -> Option<(Vec3, f32)> {
    let poses = [record.drawn(), record.tested(), record.live()].into_iter().flatten();
    let bounds = Bounds::around(poses.flat_map(|posed| posed.shapes.iter().copied()));
    if bounds.is_empty() {
        let outcome =
            record.seen.as_ref().map(|seen| &seen.outcome).or(record.judged.as_ref().map(|judged| &judged.outcome));
        return Some((outcome?.paths.first()?.to, 2.0));
    }
    let (min, max) = (Vec3::from(bounds.min), Vec3::from(bounds.max));
    Some((min.midpoint(max), (max - min).max_element() / 2.0 + 0.15))
}

/// What the three colors mean, laid out in a pane's top left corner and yet to be painted.
pub struct ShotLegend {
    pub rect: Rect,
    pub shapes: Vec<Shape>,
}

impl ShotLegend {
    pub fn new(painter: &Painter, pane: Rect, record: &ShotRecord) -> Self {
        if pane.height() < 200.0 && pane.width() >= 170.0 { strip(painter, pane) } else { card(painter, pane, record) }
    }
}

fn card(painter: &Painter, pane: Rect, record: &ShotRecord) -> ShotLegend {
    let roomy = pane.width() >= 460.0 && pane.height() >= 240.0;
    let apart = |posed: Option<&Posed>| match (posed, record.drawn()) {
        (None, _) => "no record".to_owned(),
        (Some(posed), Some(drawn)) => format!("{} cm off", centimeters(drawn.farthest_shift(posed).unwrap_or(0.0))),
        (Some(_), None) => String::new(),
    };
    let seen = record.seen.as_ref().map_or("no record", |seen| seen.outcome.zone().map_or("miss", |zone| zone.name()));
    let rows = [
        (color::SAW, ["Shooter saw", "What the shooter saw"], seen.to_owned()),
        (color::TESTED, ["Server tested", "What the server tested"], apart(record.tested())),
        (color::TRUTH, ["Really was", "Where the target really was"], apart(record.live())),
    ];
    let rows = rows.map(|(swatch, labels, figure)| {
        let label = painter.layout_no_wrap(labels[usize::from(roomy)].to_owned(), font::small(), color::TEXT_STRONG);
        (
            swatch,
            label,
            painter.layout_no_wrap(if roomy { figure } else { String::new() }, font::small_figure(), color::TEXT),
        )
    });
    let (row_height, pad) = if roomy { (17.0, space::GAP) } else { (13.0, 5.0) };
    let labels = rows.iter().map(|row| row.1.size().x).fold(0.0, f32::max);
    // Room for the longest figure keeps the legend still from shot to shot.
    let width = 15.0 + labels + if roomy { 80.0 } else { 0.0 };
    let card = Rect::from_min_size(pane.min + Vec2::splat(pad), vec2(width + 2.0 * pad, 3.0 * row_height + pad));
    let mut shapes = vec![Shape::rect_filled(card, space::RADIUS, BACKING)];
    for (index, (swatch, label, figure)) in rows.into_iter().enumerate() {
        let left = card.min + vec2(pad, pad / 2.0 + row_height * (index as f32 + 0.5));
        let square = Rect::from_center_size(left + vec2(4.5, 0.0), Vec2::splat(9.0));
        let [label_at, figure_at] = [
            Align2::LEFT_CENTER.anchor_size(left + vec2(15.0, 0.0), label.size()).min,
            Align2::RIGHT_CENTER.anchor_size(left + vec2(width, 0.0), figure.size()).min,
        ];
        shapes.extend([
            Shape::rect_filled(square, 2.0, swatch.gamma_multiply(0.4)),
            Shape::rect_stroke(square, 2.0, Stroke::new(1.5, swatch), StrokeKind::Inside),
            Shape::galley(label_at, label, Color32::WHITE),
            Shape::galley(figure_at, figure, Color32::WHITE),
        ]);
    }
    ShotLegend { rect: card, shapes }
}

/// The legend in one line, for a low pane.
fn strip(painter: &Painter, pane: Rect) -> ShotLegend {
    let mut job = LayoutJob::default();
    for (gap, word, ink) in
        [(0.0, "Saw", color::SAW), (8.0, "Tested", color::TESTED), (8.0, "Really was", color::TRUTH)]
    {
        job.append(word, gap, TextFormat::simple(font::semibold(11.0), ink));
    }
    let galley = painter.layout_job(job);
    let rect = Rect::from_min_size(pane.min + Vec2::splat(space::TIGHT), galley.size() + 2.0 * PADDING);
    let backing = Shape::rect_filled(rect, space::RADIUS, BACKING);
    ShotLegend { rect, shapes: vec![backing, Shape::galley(rect.min + PADDING, galley, Color32::WHITE)] }
}
