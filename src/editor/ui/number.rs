//! The number field: drag it sideways, or click and type. Its fill bar shows where the value sits in its range.

use std::ops::RangeInclusive;

use eframe::egui::emath::Numeric;
use eframe::egui::emath::smart_aim::best_in_range_f64;
use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{
    Align, Align2, CursorIcon, Id, Key, Margin, Modifiers, Rect, Response, Role, Sense, Stroke, StrokeKind, TextEdit,
    Ui, Widget, WidgetInfo, vec2,
};

use super::text::{unit_of, width_of, with_unit};
use super::{color, font, number_text, paint_text, space};

/// How far the pointer travels to cross a whole range.
const TRAVEL: f64 = 420.0;
/// In a wide range that would be too coarse: a point of travel changes the value by no more than this share.
const COARSEST: f64 = 0.01;
const DIGITS: i32 = 6;

/// The response is `changed` on every step of a drag, and once when typed text is accepted.
#[must_use]
pub struct NumberField<'a, N> {
    name: &'a str,
    value: &'a mut N,
    range: RangeInclusive<f64>,
    unit: &'a str,
    whole: bool,
    width: Option<f32>,
}

impl<'a, N: Numeric> NumberField<'a, N> {
    /// `name` is for screen readers; the row it sits in shows the label.
    pub fn new(name: &'a str, value: &'a mut N, range: RangeInclusive<f64>) -> Self {
        Self { name, value, range, unit: "", whole: N::INTEGRAL, width: None }
    }

    pub fn unit(self, unit: &'a str) -> Self {
        Self { unit, ..self }
    }

    /// Keeps a float to whole numbers.
    pub fn whole(self, whole: bool) -> Self {
        Self { whole: whole || N::INTEGRAL, ..self }
    }

    /// Without this it fills a property row, and is 88 points wide elsewhere.
    pub fn width(self, width: f32) -> Self {
        Self { width: Some(width), ..self }
    }

    fn set(&mut self, value: f64, response: &mut Response) {
        let value = if self.whole { value.round() } else { value };
        let value = N::from_f64(value.max(*self.range.start()).min(*self.range.end()));
        if value != *self.value {
            *self.value = value;
            response.mark_changed();
        }
    }

    fn text(&self) -> String {
        number_text(self.value.to_f64(), DIGITS)
    }

    fn drag(&mut self, ui: &mut Ui, rect: Rect, id: Id) -> Response {
        let mut response = ui.interact(rect, id, Sense::click_and_drag());
        let scale = SliderScale::of(&self.range);
        if response.clicked() {
            response.request_focus();
            ui.ctx().request_repaint();
        } else if let Some(pointer) =
            ui.ctx().pointer_latest_pos().filter(|_| response.dragged() || response.drag_stopped())
        {
            // The unrounded position is kept, or small movements would never add up to a step.
            let step = if ui.input(|input| input.modifiers.shift) { 0.1 } else { 1.0 } / scale.travel();
            let kept = ui.data(|data| data.get_temp::<NumberDrag>(id)).filter(|_| !response.drag_started());
            let start =
                || NumberDrag { share: scale.share(self.value.to_f64()), x: pointer.x - response.drag_delta().x };
            let last = kept.unwrap_or_else(start);
            let moved = f64::from(pointer.x - last.x) * step;
            let share = (last.share + moved).clamp(0.0, 1.0);
            ui.data_mut(|data| data.insert_temp(id, NumberDrag { share, x: pointer.x }));
            if response.drag_stopped() {
                ui.data_mut(|data| data.remove::<NumberDrag>(id));
            }
            if moved != 0.0 {
                self.set(best_in_range_f64(scale.value(share - step), scale.value(share + step)), &mut response);
            }
        }
        self.paint(ui, rect, &scale, response.hovered() || response.dragged());
        response.widget_info(|| WidgetInfo {
            value: Some(self.value.to_f64()),
            ..WidgetInfo::labeled(Role::SpinButton, ui.is_enabled(), self.name)
        });
        response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal)
    }

    fn paint(&self, ui: &Ui, rect: Rect, scale: &SliderScale, lit: bool) {
        let painter = ui.painter();
        painter.rect_filled(rect, space::RADIUS, if lit { color::HOVER } else { color::FIELD });
        let x = |value: f64| rect.left() + rect.width() * scale.share(value) as f32;
        let (origin, end) = (x(0.0), x(self.value.to_f64()));
        let bar = Rect::from_x_y_ranges(origin.min(end)..=origin.max(end), rect.y_range());
        let fill = color::ACCENT.gamma_multiply(if lit { 0.34 } else { 0.2 });
        painter.with_clip_rect(bar).rect_filled(rect, space::RADIUS, fill);
        let inner = rect.shrink2(vec2(if rect.width() < 64.0 { space::TIGHT } else { space::GAP }, 0.0));
        let text = self.text();
        let (figure, _) = paint_text(painter, inner, Align::Min, &text, font::figure(), color::TEXT_STRONG);
        let unit = unit_of(&text, self.unit);
        if figure.right() + 2.0 + width_of(ui, unit, font::small()) <= inner.right() {
            paint_text(painter, inner, Align::Max, unit, font::small(), color::TEXT_WEAK);
        }
    }

    fn type_in(&mut self, ui: &mut Ui, rect: Rect, id: Id) -> Response {
        let typed = ui.data(|data| data.get_temp::<String>(id));
        let fresh = typed.is_none();
        let mut text = typed.unwrap_or_else(|| self.text());
        if fresh {
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
            state.store(ui.ctx(), id);
        }
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as f64;
        let steps = pressed(Key::ArrowUp) - pressed(Key::ArrowDown);
        let edit = TextEdit::singleline(&mut text).id(id).font(font::figure()).align(Align2::LEFT_CENTER);
        let mut response = ui.place(rect, edit.margin(Margin::symmetric(8, 2))).accessible_name(self.name);
        // Keystrokes are not changes: the value moves only when the text is accepted.
        response.flags.remove(eframe::egui::response::Flags::CHANGED);
        if steps != 0.0 {
            let value = parse(&text, self.unit).unwrap_or(self.value.to_f64());
            let span = self.range.end() - self.range.start();
            self.set(value + steps * if self.whole || span > 20.0 { 1.0 } else { 0.01 }, &mut response);
            text = self.text();
        }
        if !parse(&text, self.unit).is_some_and(|value| self.range.contains(&value)) {
            ui.painter().rect_stroke(rect, space::RADIUS, Stroke::new(1.0, color::BAD), StrokeKind::Inside);
            let [low, high] = [self.range.start(), self.range.end()].map(|end| number_text(*end, DIGITS));
            response.show_tooltip_text(format!("Type a number from {low} to {}", with_unit(&high, self.unit)));
        }
        ui.data_mut(|data| data.insert_temp(id, text));
        response
    }
}

impl<N: Numeric> Widget for NumberField<'_, N> {
    fn ui(mut self, ui: &mut Ui) -> Response {
        let width = self.width.unwrap_or(if super::property::is_inside(ui) { ui.available_width() } else { 88.0 });
        let (id, rect) = ui.allocate_space(vec2(width.max(24.0), space::CONTROL));
        let id = id.with("number");
        let focused = |ui: &Ui| ui.is_enabled() && ui.memory(|memory| memory.has_focus(id));
        let typing = focused(ui);
        let mut response = if typing { self.type_in(ui, rect, id) } else { self.drag(ui, rect, id) };
        super::beacon::beacon(ui, self.name, rect);
        if !focused(ui) {
            let typed = ui.data_mut(|data| data.remove_temp::<String>(id));
            let accepted =
                typed.filter(|text| *text != self.text() && !ui.input(|input| input.key_pressed(Key::Escape)));
            if let Some(value) = accepted.and_then(|text| parse(&text, self.unit)) {
                self.set(value, &mut response);
            }
        }
        response
    }
}

/// Where a drag stood when its field was last shown, which need not be in the last frame.
#[derive(Clone, Copy)]
struct NumberDrag {
    share: f64,
    x: f32,
}

pub fn is_dragging_a_number(context: &eframe::egui::Context) -> bool {
    context.dragged_id().is_some_and(|id| context.data(|data| data.get_temp::<NumberDrag>(id).is_some()))
}

/// Ends typing in a number field, if there is any, so that the field takes its value in this frame.
pub fn accept_typed_number(context: &eframe::egui::Context) {
    let focused = context.memory(|memory| memory.focused());
    if let Some(id) = focused.filter(|id| context.data(|data| data.get_temp::<String>(*id).is_some())) {
        context.memory_mut(|memory| memory.surrender_focus(id));
    }
}

/// Reads a typed number, with or without its unit, and with a decimal point or comma.
fn parse(text: &str, unit: &str) -> Option<f64> {
    let text = text.trim();
    let text = text
        .strip_suffix(unit)
        .or(text.strip_suffix(unit_of("1", unit)))
        .unwrap_or(text)
        .replace(',', ".")
        .replace('−', "-")
        .replace(' ', "");
    text.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Maps a value to its share of the bar. A wide range is compressed away from zero, where values in use are rare.
struct SliderScale {
    low: f64,
    high: f64,
    knee: f64,
}

impl SliderScale {
    fn of(range: &RangeInclusive<f64>) -> Self {
        let (low, high) = (range.start().max(-1e12), range.end().min(1e12));
        let span = (high - low).max(1e-9);
        let knee = if span <= 5.0 { span * 100.0 } else { (span / 30.0).min(span.sqrt()).min(30.0) };
        Self { low, high, knee }
    }

    fn bend(&self, value: f64) -> f64 {
        (value / self.knee).asinh()
    }

    fn travel(&self) -> f64 {
        TRAVEL.max((self.bend(self.high) - self.bend(self.low)) / COARSEST)
    }

    fn share(&self, value: f64) -> f64 {
        let (low, high) = (self.bend(self.low), self.bend(self.high));
        ((self.bend(value) - low) / (high - low).max(1e-12)).clamp(0.0, 1.0)
    }

    fn value(&self, share: f64) -> f64 {
        let (low, high) = (self.bend(self.low), self.bend(self.high));
        (low + share * (high - low)).sinh() * self.knee
    }
}
