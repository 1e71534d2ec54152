//! Kinds of text, and how a figure is written.

use std::fmt::Display;
use std::sync::Arc;

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Align, Align2, Color32, FontId, Galley, Id, Label, LayerId, Order, Painter, Pos2, Rect, Response, RichText, Role,
    StrokeKind, TextFormat, Ui, Vec2, WidgetInfo, vec2,
};
use hitlab_lab::harness::report::capitalized;

use super::{Galleys, Icon, color, font, space};

/// A number, in the monospace font.
pub fn figure(text: impl Into<String>) -> RichText {
    RichText::new(text).font(font::figure())
}

pub fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(font::strong()).color(color::TEXT_STRONG)
}

/// An icon as text, for a label or one of egui's own buttons.
pub fn icon(icon: Icon) -> RichText {
    RichText::new(icon.unicode()).font(font::icon(space::ICON))
}

/// A quiet, wrapped line of explanation.
pub fn hint(ui: &mut Ui, text: impl Into<String>) -> Response {
    prose(ui, &text.into(), FontId::proportional(11.5), color::TEXT_WEAK)
}

/// A wrapped message. What it quotes in backticks, as messages made for a terminal do, is set in the monospace font.
pub fn prose(ui: &mut Ui, text: &str, font: FontId, ink: Color32) -> Response {
    let (mut job, mut rest) = (LayoutJob::default(), text);
    let format = |font: FontId| TextFormat { valign: Align::Center, ..TextFormat::simple(font, ink) };
    while let Some((before, after)) = rest.split_once('`')
        && let Some((quoted, after)) = after.split_once('`')
    {
        job.append(before, 0.0, format(font.clone()));
        job.append(quoted, 0.0, TextFormat { background: color::RAISED, ..format(FontId::monospace(font.size - 0.5)) });
        rest = after;
    }
    job.append(rest, 0.0, format(font));
    let response = ui.add(Label::new(job).wrap());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, ui.is_enabled(), text));
    response
}

/// `value` to about `digits` significant digits, with no trailing zeros. Whole digits are never dropped.
pub fn number_text(value: f64, digits: i32) -> String {
    if !value.is_finite() {
        return if value.is_nan() { "–" } else { if value > 0.0 { "∞" } else { "-∞" } }.to_owned();
    }
    let magnitude = if value == 0.0 { 0 } else { value.abs().log10().floor() as i32 };
    let decimals = (digits - 1 - magnitude).clamp(0, 6) as usize;
    let text = format!("{value:.decimals$}");
    let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0" } else { text }.to_owned()
}

/// A figure with its unit, to three significant digits: `12.5 ms`, `40%`, `1.5°`.
pub fn quantity(value: f64, unit: &str) -> String {
    with_unit(&number_text(value, 3), unit)
}

/// A distance in cm, without the unit. Only none at all reads as zero.
pub fn centimeters(meters: f32) -> String {
    match meters * 100.0 {
        0.0 => "0".to_owned(),
        ..0.05 => "<0.1".to_owned(),
        cm @ ..10.0 => format!("{cm:.1}"),
        cm => format!("{cm:.0}"),
    }
}

pub(super) fn with_unit(number: &str, unit: &str) -> String {
    let joined = matches!(unit, "" | "%" | "×") || unit.starts_with(['°', '/']);
    format!("{number}{}{}", if joined { "" } else { " " }, unit_of(number, unit))
}

/// A unit that is a word, such as `snapshots`, is singular after 1. Symbols such as `ms` and `fps` are not words.
pub(super) fn unit_of<'a>(number: &str, unit: &'a str) -> &'a str {
    let is_word = unit.len() > 3 && unit.bytes().all(|letter| letter.is_ascii_lowercase());
    unit.strip_suffix('s').filter(|_| is_word && number == "1").unwrap_or(unit)
}

pub fn paint_icon(painter: &Painter, center: Pos2, icon: Icon, size: f32, color: Color32) {
    let galley = one_line(painter, icon.unicode().encode_utf8(&mut [0; 4]), font::icon(size), color, f32::INFINITY);
    painter.galley(Align2::CENTER_CENTER.anchor_size(center, galley.size()).min, galley, color);
}

/// Paints one line within `rect`, ending in `…` if it does not fit; all of it then shows under the pointer. Returns
/// where it went and whether it was cut.
pub fn paint_text(
    painter: &Painter,
    rect: Rect,
    align: Align,
    text: &str,
    font: FontId,
    color: Color32,
) -> (Rect, bool) {
    let galley = one_line(painter, text, font.clone(), color, rect.width());
    let place = Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect);
    let cut = galley.elided;
    painter.galley(place.min, galley, color);
    if cut && painter.ctx().rect_contains_pointer(painter.layer_id(), rect.intersect(painter.clip_rect())) {
        reveal(painter, place.min, text, font);
    }
    (place, cut)
}

/// Paints a text that was cut over its own place, where it cannot meet the tooltip of its control.
fn reveal(painter: &Painter, at: Pos2, text: &str, font: FontId) {
    const MARGIN: Vec2 = vec2(5.0, 3.0);
    let over = painter.ctx().layer_painter(LayerId::new(Order::Tooltip, Id::unique("whole text")));
    let window = over.clip_rect().shrink(space::GAP);
    let galley = over.layout(text.to_owned(), font, color::TEXT_STRONG, window.width());
    let place = Rect::from_min_size(at.min(window.max - galley.size()), galley.size());
    over.rect(place.expand2(MARGIN), space::RADIUS, color::HOVER, (1.0, color::PRESSED), StrokeKind::Outside);
    over.galley(place.min, galley, color::TEXT_STRONG);
}

fn one_line(painter: &Painter, text: &str, font: FontId, color: Color32, width: f32) -> Arc<Galley> {
    // Layout rounds to pixels, so text given exactly its own width could be cut without the slack.
    let width = (width.max(0.0) + 1.0).round();
    Galleys::get(painter.ctx(), (text, &font, color, width.to_bits()), || LayoutJob {
        wrap: TextWrapping::truncate_at_width(width),
        ..LayoutJob::simple_singleline(text.to_owned(), font.clone(), color)
    })
}

pub fn width_of(ui: &Ui, text: &str, font: FontId) -> f32 {
    one_line(ui.painter(), text, font, Color32::PLACEHOLDER, f32::INFINITY).size().x.ceil()
}

/// With a capital and a full stop.
pub fn sentence(text: impl Display) -> String {
    capitalized(&format!("{text}."))
}
