//! Small things that only show a value: chips, key caps, facts and stat tiles.

use eframe::egui::{Align, Color32, FontId, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use super::text::width_of;
use super::{color, font, paint_text, space};

fn labeled(ui: &mut Ui, width: f32, height: f32, name: impl Fn() -> String) -> (Rect, Response) {
    let (rect, response) = ui.allocate_exact_size(vec2(width, height), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, name()));
    (rect, response)
}

fn pill(ui: &mut Ui, text: &str, font: FontId, ink: Color32, fill: Color32) -> Response {
    let (rect, response) = labeled(ui, width_of(ui, text, font.clone()) + space::PAD, 18.0, || text.to_owned());
    ui.painter().rect_filled(rect, space::RADIUS, fill);
    paint_text(ui.painter(), rect, Align::Center, text, font, ink);
    response
}

/// A short status in its color, on a wash of that color.
pub fn chip(ui: &mut Ui, text: &str, color: Color32) -> Response {
    pill(ui, text, font::small(), color, color::tint(color))
}

pub fn key_cap(ui: &mut Ui, keys: &str) -> Response {
    pill(ui, keys, font::small(), color::TEXT, color::HOVER)
}

/// A dot of color and what it stands for.
pub fn swatch(ui: &mut Ui, color: Color32, text: &str) -> Response {
    let (rect, response) = labeled(ui, width_of(ui, text, font::small()) + 14.0, 18.0, || text.to_owned());
    ui.painter().circle_filled(pos2(rect.left() + 4.0, rect.center().y), 4.0, color);
    paint_text(ui.painter(), rect, Align::Max, text, font::small(), color::TEXT);
    response
}

/// A read-only row: a label on the left, a figure on the right.
pub fn fact(ui: &mut Ui, label: &str, value: &str) -> Response {
    let (rect, response) = labeled(ui, ui.available_width(), 18.0, || format!("{label}: {value}"));
    let (figure, _) = paint_text(ui.painter(), rect, Align::Max, value, font::figure(), color::TEXT_STRONG);
    let rest = rect.with_max_x(figure.left() - space::GAP);
    paint_text(ui.painter(), rest, Align::Min, label, font::body(), color::TEXT_WEAK);
    response
}

/// A headline figure. Show several with [`Stat::row`].
#[derive(Clone)]
#[must_use]
pub struct Stat {
    label: String,
    value: String,
    unit: String,
    color: Color32,
    note: Option<(String, Color32)>,
    help: String,
}

impl Stat {
    const MIN_WIDTH: f32 = 64.0;

    pub fn new(label: impl Into<String>, value: impl Into<String>, unit: impl Into<String>) -> Self {
        let (label, value, unit) = (label.into(), value.into(), unit.into());
        Self { label, value, unit, color: color::TEXT_STRONG, note: None, help: String::new() }
    }

    pub fn color(self, color: Color32) -> Self {
        Self { color, ..self }
    }

    /// A line under the figure: an interval, or a difference and whether it is real.
    pub fn note(self, text: impl Into<String>, color: Color32) -> Self {
        Self { note: Some((text.into(), color)), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// Tiles of equal width across the pane, on as many lines as they need.
    pub fn row(ui: &mut Ui, stats: &[Self]) {
        let gap = 6.0;
        let needed = stats.iter().map(|stat| stat.natural_width(ui)).fold(Self::MIN_WIDTH, f32::max);
        let fit = (((ui.available_width() + gap) / (needed + gap)) as usize).max(1);
        let across = stats.len().div_ceil(stats.len().div_ceil(fit).max(1)).max(1);
        let width = ((ui.available_width() + gap) / across as f32 - gap).floor();
        let height = if stats.iter().any(|stat| stat.note.is_some()) { 66.0 } else { 50.0 };
        for line in stats.chunks(across) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = gap;
                line.iter().for_each(|stat| stat.show(ui, width, height));
            });
            ui.add_space(gap - ui.spacing().item_spacing.y);
        }
    }

    /// Wide enough for the label and the figure. A note may be cut.
    fn natural_width(&self, ui: &Ui) -> f32 {
        let figure = width_of(ui, &self.value, font::large_figure()) + 3.0 + width_of(ui, &self.unit, font::small());
        figure.max(width_of(ui, &self.label, font::small())) + 2.0 * space::GAP
    }

    fn show(&self, ui: &mut Ui, width: f32, height: f32) {
        let (rect, response) = labeled(ui, width, height, || format!("{}: {} {}", self.label, self.value, self.unit));
        let painter = ui.painter();
        painter.rect_filled(rect, space::CARD_RADIUS, color::RAISED);
        let line = |top: f32, height: f32| {
            Rect::from_min_size(rect.min + vec2(space::GAP, top), vec2(width - 2.0 * space::GAP, height))
        };
        paint_text(painter, line(6.0, 14.0), Align::Min, &self.label, font::small(), color::TEXT_WEAK);
        let (figure, _) =
            paint_text(painter, line(21.0, 24.0), Align::Min, &self.value, font::large_figure(), self.color);
        let unit = line(28.0, 15.0).with_min_x(figure.right() + 3.0);
        paint_text(painter, unit, Align::Min, &self.unit, font::small(), color::TEXT_WEAK);
        if let Some((note, color)) = &self.note {
            paint_text(painter, line(46.0, 14.0), Align::Min, note, font::small(), *color);
        }
        if !self.help.is_empty() {
            response.on_hover_text(&self.help);
        }
    }
}
