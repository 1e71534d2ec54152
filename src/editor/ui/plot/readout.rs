//! The hover readout: the values of every series at the pointer.

use eframe::egui::{Grid, PopupAnchor, Pos2, Response, RichText, Sense, Tooltip, Ui, vec2};

use super::mapping::Mapping;
use super::series::{Series, SeriesForm};
use crate::editor::ui::{color, figure, number_text};

/// How near, in points, the pointer must be to pick a point.
const REACH: f32 = 14.0;
const MOST_LINES: usize = 12;

/// The point under the pointer, as the indices of its series and of itself.
pub(super) fn pick(series: &[(usize, &Series)], mapping: &Mapping, pointer: Pos2) -> Option<(usize, usize)> {
    let distances = series.iter().flat_map(|&(which, series)| {
        (0..series.points.len()).map(move |index| {
            let distance = match series.form {
                SeriesForm::Bars(width) => series.bar(index, width, mapping).distance_to_pos(pointer),
                _ => mapping.to_screen(series.top(index)).distance(pointer),
            };
            (distance, (which, index))
        })
    });
    distances.filter(|(distance, _)| *distance <= REACH).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, found)| found)
}

pub(super) fn show(ui: &Ui, plot: &Response, series: &[(usize, &Series)], mapping: &Mapping, pointer: Pos2) {
    let picked = pick(series, mapping, pointer);
    let across = |series: &Series, index: usize| (mapping.to_screen(series.top(index)).x - pointer.x).abs();
    let named = series.iter().filter(|(_, series)| !series.name.is_empty());
    let mut nearest: Vec<(&Series, usize)> = named
        .filter_map(|&(which, series)| {
            let index = match series.form {
                SeriesForm::Scatter => picked.filter(|picked| picked.0 == which)?.1,
                _ => (0..series.points.len())
                    .filter(|&index| mapping.to_screen(series.top(index)).is_finite())
                    .min_by(|&a, &b| across(series, a).total_cmp(&across(series, b)))?,
            };
            Some((series, index))
        })
        .collect();
    nearest.retain(|&(series, index)| {
        mapping.frame().expand(1.0).x_range().contains(mapping.to_screen(series.top(index)).x)
    });
    let Some(&(lead, index)) = nearest.iter().min_by(|a, b| across(a.0, a.1).total_cmp(&across(b.0, b.1))) else {
        return;
    };
    let (x, gap) = (lead.points[index][0], across(lead, index));
    nearest.retain(|&(series, index)| across(series, index) <= gap + REACH);
    nearest.truncate(MOST_LINES);

    let painter = ui.painter_at(mapping.frame().expand(5.0));
    painter.vline(mapping.to_screen(lead.top(index)).x, mapping.frame().y_range(), (1.0, color::TEXT_FAINT));
    for &(series, index) in &nearest {
        painter.circle(mapping.to_screen(series.top(index)), 3.5, series.ink(), (1.0, color::TEXT_STRONG));
    }
    tooltip(plot, |ui| {
        ui.label(RichText::new(format!("{} {}", mapping.x.name, mapping.x.reading(x)).trim()).color(color::TEXT_WEAK));
        Grid::new("readout").min_col_width(0.0).min_row_height(16.0).show(ui, |ui| {
            nearest.iter().for_each(|&(series, index)| line(ui, series, index, mapping));
        });
    });
}

fn line(ui: &mut Ui, series: &Series, index: usize, mapping: &Mapping) {
    let [x, y] = series.points[index];
    let (key, _) = ui.allocate_exact_size(vec2(14.0, 14.0), Sense::hover());
    series.paint_key(ui.painter(), key.center(), series.ink());
    ui.label(&series.name);
    ui.label(figure(mapping.y.reading(y)).color(color::TEXT_STRONG));
    if let Some([_, low, high]) = series.band.iter().find(|interval| interval[0] == x) {
        ui.label(figure(format!("{} to {}", number_text(*low, 4), number_text(*high, 4))).color(color::TEXT_WEAK));
    }
    ui.end_row();
}

pub(super) fn show_point(plot: &Response, mapping: &Mapping, [x, y]: [f64; 2]) {
    tooltip(plot, |ui| drop(ui.label(figure(format!("{}, {}", mapping.x.reading(x), mapping.y.reading(y))))));
}

fn tooltip(plot: &Response, contents: impl FnOnce(&mut Ui)) {
    Tooltip::always_open(plot.ctx.clone(), plot.layer_id, plot.id, PopupAnchor::Pointer).gap(14.0).show(|ui| {
        ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
        contents(ui);
    });
}
