//! A zoomable timeline of shots, verdicts, kills, ping and lost packets, for live play and for clips.

mod lanes;
mod scale;

use std::sync::Arc;

use eframe::egui::{
    Align, Align2, Color32, CursorIcon, Painter, PointerButton, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui,
    WidgetInfo, pos2, vec2,
};
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::replay::{Clip, Events, LONGEST_WINDOW};
use hitlab_sim::time::{Instant, Span, ms};
use lanes::Lanes;
use scale::TimeScale;

use super::verdict::{Names, VerdictStyle, shot_name};
use crate::editor::ui::{self, Icon, color, font};

const GUTTER: f32 = 104.0;
const RULER: f32 = 20.0;
const SHORTEST_SPAN: Span = ms(20);
const LIVE_SPAN: Span = ms(10_000);

#[derive(Clone, Copy)]
pub enum Playhead<'a> {
    /// The present, which the timeline follows until it is dragged.
    Live(Instant),
    Clip {
        clip: &'a Clip,
        at: Instant,
        range: Option<(Instant, Instant)>,
    },
}

#[derive(Default)]
pub struct TimelineOutput {
    pub picked: Option<Arc<ShotRecord>>,
    pub seek: Option<Instant>,
    /// The two ends of a range that is being dragged out, in either order.
    pub range: Option<(Instant, Instant)>,
}

#[derive(Default)]
pub struct Timeline {
    pub names: Names,
    /// How much time is shown, once zoomed.
    span: Option<Span>,
    /// The time at the right edge, once moved.
    end: Option<Instant>,
    range_anchor: Option<Instant>,
}

impl Playhead<'_> {
    fn extent(self) -> (Instant, Instant) {
        match self {
            Self::Live(now) => (now - LONGEST_WINDOW, now),
            Self::Clip { clip, .. } => (clip.start, clip.end),
        }
    }
}

impl Timeline {
    pub const GESTURES: &[(&str, &str)] = &[
        ("Wheel", "Zoom the timeline"),
        ("Right drag", "Move the timeline"),
        ("Shift+drag", "Mark a range on a clip's timeline"),
        ("Double click", "Show the whole timeline"),
    ];

    /// Fills the rest of the pane.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        events: &Events,
        playhead: Playhead,
        selected: Option<&ShotRecord>,
    ) -> TimelineOutput {
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(vec2(GUTTER + 40.0, 60.0)), Sense::click_and_drag());
        let name = if matches!(playhead, Playhead::Live(_)) { "Live timeline" } else { "Clip timeline" };
        response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, name));
        let plot = Rect::from_min_max(rect.min + vec2(GUTTER, 0.0), rect.max - vec2(ui::space::PAD, 2.0));
        self.navigate(ui, &response, plot, playhead);
        let scale = self.scale(plot, playhead);
        let painter = ui.painter_at(rect);
        let names = self.names.clone();
        let lanes = Lanes::new(rect.with_min_y(rect.top() + RULER).with_max_y(plot.bottom()), scale, events, &names);
        lanes.paint_backs(&painter);
        let inside = painter.with_clip_rect(plot.expand2(vec2(5.0, 0.0)));
        let origin = if let Playhead::Clip { clip, .. } = playhead { clip.start } else { Instant::ZERO };
        scale.paint_ruler(&inside, plot, RULER, origin);
        let pointer = response.hover_pos().filter(|_| !response.dragged());
        let hovered = pointer.and_then(|pointer| lanes.shot_near(pointer));
        lanes.paint(&inside, selected, hovered.map(|shot| &**shot));

        let mut output =
            TimelineOutput { picked: hovered.filter(|_| response.clicked()).cloned(), ..Default::default() };
        let readout = pointer.and_then(|pointer| note_near(playhead, scale, plot, pointer).or(lanes.readout(pointer)));
        if let Playhead::Clip { clip, at, range } = playhead {
            paint_clip_marks(&inside, plot, scale, clip, at, range);
            self.scrub(ui, &response, scale, &mut output);
        } else {
            let text = if self.end.is_some() { "Double-click: live" } else { "Live" };
            let corner = Rect::from_min_size(rect.min + vec2(ui::space::PAD, 0.0), vec2(GUTTER - 14.0, RULER));
            ui::paint_text(&painter, corner, Align::Min, text, font::small(), color::TEXT_FAINT);
        }
        if let Some(shot) = hovered {
            response.on_hover_cursor(CursorIcon::PointingHand).on_hover_ui_at_pointer(|ui| describe(ui, &names, shot));
        } else if let Some(text) = readout {
            response.on_hover_text_at_pointer(text);
        }
        output
    }

    /// Shows all of a clip, or goes back to following the present.
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    /// Moves a zoomed timeline so that `at` is in view.
    pub fn reveal(&mut self, at: Instant) {
        if let Some((span, end)) = self.span.zip(self.end)
            && !(end - span..=end).contains(&at)
        {
            self.end = Some(at + span / 2);
        }
    }

    fn scale(&self, plot: Rect, playhead: Playhead) -> TimeScale {
        let (first, last) = playhead.extent();
        let usual = if matches!(playhead, Playhead::Live(_)) { LIVE_SPAN } else { last - first };
        let span = self.span.unwrap_or(usual).max(SHORTEST_SPAN).min(last - first);
        let end = self.end.unwrap_or(last).clamp(first + span, last);
        // Live play fills the timeline from the left until it is full.
        let start = if matches!(playhead, Playhead::Live(_)) { (end - span).max(Instant::ZERO) } else { end - span };
        TimeScale { start, span, across: plot.x_range() }
    }

    fn navigate(&mut self, ui: &Ui, response: &Response, plot: Rect, playhead: Playhead) {
        if response.double_clicked() {
            return self.reset();
        }
        let (scale, live) = (self.scale(plot, playhead), matches!(playhead, Playhead::Live(_)));
        let (wheel, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
        let pans = response.dragged() && (live || !response.dragged_by(PointerButton::Primary));
        let shift = if pans { response.drag_delta().x } else { 0.0 } + if response.hovered() { wheel.x } else { 0.0 };
        if shift != 0.0 {
            let end = scale.time(plot.right() - shift);
            self.end = Some(end).filter(|end| !live || *end < playhead.extent().1);
        }
        let zoom = pinch * (wheel.y * 0.005).exp();
        if let Some(pointer) = response.hover_pos().filter(|_| zoom != 1.0) {
            let span = scale.span.scaled(1.0 / zoom).max(SHORTEST_SPAN);
            let held = scale.time(pointer.x);
            self.span = Some(span);
            if !live || self.end.is_some() {
                self.end = Some(held + span.scaled((scale.start + scale.span - held).ratio(scale.span)));
            }
        }
    }

    fn scrub(&mut self, ui: &Ui, response: &Response, scale: TimeScale, output: &mut TimelineOutput) {
        let acts = response.clicked() || response.dragged_by(PointerButton::Primary);
        let Some(at) = response.interact_pointer_pos().filter(|_| acts).map(|pointer| scale.time(pointer.x)) else {
            self.range_anchor = None;
            return;
        };
        if response.drag_started() {
            let pressed = ui.input(|input| input.pointer.press_origin().filter(|_| input.modifiers.shift));
            self.range_anchor = pressed.map(|origin| scale.time(origin.x));
        }
        match self.range_anchor {
            Some(anchor) => output.range = Some((anchor, at)),
            None => output.seek = Some(at).filter(|_| output.picked.is_none()),
        }
    }
}

fn describe(ui: &mut Ui, names: &Names, shot: &ShotRecord) {
    let verdict = VerdictStyle::of(shot);
    ui.set_max_width(320.0);
    ui.horizontal(|ui| {
        ui.label(ui::strong(shot_name(names, shot)));
        ui::chip(ui, &verdict.label, verdict.color);
    });
    ui.label(shot.sentence());
}

fn note_near(playhead: Playhead, scale: TimeScale, plot: Rect, pointer: Pos2) -> Option<String> {
    let Playhead::Clip { clip, .. } = playhead else { return None };
    let is_near = |at| pointer.y < plot.top() + RULER && (scale.x(at) - pointer.x).abs() < 8.0;
    clip.notes.iter().find(|note| is_near(note.at)).map(|note| note.text.clone())
}

fn paint_clip_marks(
    painter: &Painter,
    plot: Rect,
    scale: TimeScale,
    clip: &Clip,
    at: Instant,
    range: Option<(Instant, Instant)>,
) {
    if let Some((start, end)) = range {
        let (left, right) = (scale.x(start), scale.x(end));
        for outside in [plot.with_max_x(left), plot.with_min_x(right)] {
            painter.rect_filled(outside, 0.0, Color32::from_black_alpha(130));
        }
        painter.rect_filled(
            Rect::from_x_y_ranges(left..=right, plot.top()..=plot.top() + RULER),
            0.0,
            color::tint(color::ACCENT_LIGHT),
        );
        for edge in [left, right] {
            painter.vline(edge, plot.y_range(), (1.0, color::ACCENT_LIGHT));
        }
    }
    for note in &clip.notes {
        let place = pos2(scale.x(note.at), plot.top() + RULER / 2.0);
        painter.rect_filled(Align2::CENTER_CENTER.anchor_size(place, vec2(14.0, 14.0)), 2.0, color::PANEL);
        ui::paint_icon(painter, place, Icon::StickyNote, 12.0, color::WARN);
    }
    let (x, top) = (scale.x(at), plot.top());
    painter.vline(x, plot.y_range(), (1.5, color::TEXT_STRONG));
    let head = vec![pos2(x - 5.0, top), pos2(x + 5.0, top), pos2(x, top + 7.0)];
    painter.add(Shape::convex_polygon(head, color::TEXT_STRONG, Stroke::NONE));
}
