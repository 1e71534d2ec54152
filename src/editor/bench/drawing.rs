//! A chart, drawn with the editor's plot.

use eframe::egui::{Align, Align2, Color32, CursorIcon, Id, Pos2, Rect, StrokeKind, Ui, pos2, vec2};
use hitlab_lab::harness::{Chart, ChartForm, ChartPoint, ChartScale, ChartSeries, Heat, ramp};

use crate::editor::ui;
use crate::editor::ui::{Plot, PlotAxis, PlotOutput, Series, color, font};

const BAR_WIDTH: f64 = 0.76;

/// The one legend of small multiples.
pub fn draw_legend(ui: &mut Ui, panels: &[Chart], id: Id) {
    let all = panels.iter().flat_map(|chart| chart.traces.iter().filter_map(move |trace| series(chart, trace)));
    Plot::new("", PlotAxis::default(), PlotAxis::default()).all_series(all).show_legend_alone(ui, id);
}

/// `legend` is that of small multiples. `marked` is the run and row to ring. Returns those of a clicked point.
pub fn draw(
    ui: &mut Ui,
    chart: &Chart,
    height: f32,
    legend: Option<Id>,
    marked: Option<(usize, usize)>,
) -> Option<(usize, usize)> {
    let mut y = axis(&chart.y);
    if !chart.groups.is_empty() {
        // Room for the groups' names.
        y = y.include(1.1 * chart.stacked().iter().flatten().map(|[_, top]| *top).fold(0.0, f64::max));
    }
    let mut x = axis(&thinned(&chart.x, ui.available_width()));
    for point in chart.points() {
        if let Some(([_, right], [_, top])) = point.interval_across.zip(point.interval) {
            (x, y) = (x.include(right), y.include(top));
        }
    }
    // A plot of one series has no legend, and a cause must still be named.
    let lone = if let (ChartForm::Bars, [only]) = (&chart.form, &chart.traces[..]) { only.name.as_str() } else { "" };
    let plotted = chart.traces.iter().filter_map(|trace| series(chart, trace));
    let plot = Plot::new(&chart.title, x, y).headline(lone).all_series(plotted).height(height).under_legend(legend);
    let plot = plot.show_with_table(ui, || figures(chart));
    let is_marked = |point: &&ChartPoint| Some((point.run, point.row)) == marked;
    let mut hovered = plot.hovered.and_then(|(trace, index)| chart.traces[trace].points.get(index));
    match &chart.form {
        ChartForm::Heat(heat) => {
            hovered = tiles(&plot, chart, heat);
            chart.points().filter(is_marked).for_each(|point| outline(&plot, tile(&plot, point)));
        }
        ChartForm::Bars => {
            groups(&plot, chart);
            if let Some(ChartPoint { at: [x, _], .. }) = chart.points().find(is_marked) {
                let [left, right] = [-0.5, 0.5].map(|side| plot.to_screen([x + side, 0.0]).x);
                let column = Rect::from_x_y_ranges(left..=right, plot.painter.clip_rect().y_range());
                plot.painter.rect_filled(column, 0.0, color::tint(color::ACCENT_LIGHT));
            }
        }
        ChartForm::Lines | ChartForm::Points => {
            crosses(&plot, chart);
            notes(&plot, chart);
            let measured = chart.traces.iter().filter(|trace| !trace.dashed).flat_map(|trace| &trace.points);
            for point in measured.filter(is_marked) {
                ui.painter_at(plot.painter.clip_rect().expand(9.0)).circle_stroke(
                    plot.to_screen(point.at),
                    8.0,
                    (1.5, color::TEXT_STRONG),
                );
            }
        }
    }
    hovered.inspect(|_| ui.ctx().set_cursor_icon(CursorIcon::PointingHand));
    hovered.filter(|_| plot.response.clicked()).map(|point| (point.run, point.row))
}

/// The plot's own series lack the tiles of a heat map, the groups of bars and the labels that were thinned out.
fn figures(chart: &Chart) -> Vec<Vec<String>> {
    let cell =
        |scale: &ChartScale, at: f64| scale.categories.get(at.round() as usize).cloned().unwrap_or(at.to_string());
    let headings =
        ["Series", "Group", &chart.x.heading(), &chart.y.heading(), "Low", "High", "Label"].map(str::to_owned);
    let rows = chart.traces.iter().flat_map(|trace| {
        trace.points.iter().map(|ChartPoint { at: [x, y], interval, note, .. }| {
            let group = chart.groups.iter().find(|(_, [left, right])| (left..=right).contains(&x));
            let group = group.map_or_else(String::new, |(name, _)| name.clone());
            let [low, high] = interval.map_or_else(Default::default, |ends| ends.map(|end| end.to_string()));
            vec![trace.name.clone(), group, cell(&chart.x, *x), cell(&chart.y, *y), low, high, note.clone()]
        })
    });
    std::iter::once(headings.to_vec()).chain(rows).collect()
}

/// Leaves out the numbers under bars that have no room for them all.
fn thinned(scale: &ChartScale, width: f32) -> ChartScale {
    const DIGIT: f32 = 6.5;
    const GUTTER: f32 = 56.0;
    let numbers = scale.categories.iter().filter(|name| name.parse::<f64>().is_ok());
    let needed =
        numbers.map(|name| name.len() as f32 * DIGIT + 4.0).fold(0.0, f32::max) * scale.categories.len() as f32;
    let every = ((needed / (width - GUTTER).max(1.0)).ceil() as usize).max(1);
    let mut thinned = scale.clone();
    for group in thinned.categories.split_mut(String::is_empty) {
        group.iter_mut().enumerate().filter(|(index, _)| index % every != 0).for_each(|(_, name)| name.clear());
    }
    thinned
}

fn axis(scale: &ChartScale) -> PlotAxis {
    if !scale.categories.is_empty() {
        return PlotAxis::categories(scale.heading(), scale.categories.clone());
    }
    let axis = scale.reaches.iter().fold(PlotAxis::new(&scale.label, scale.unit), |axis, value| axis.include(*value));
    if scale.log { axis.log() } else { axis }
}

fn series(chart: &Chart, trace: &ChartSeries) -> Option<Series> {
    let (name, points) = (&trace.name, trace.points.iter().map(|point| point.at));
    let band = trace.points.iter().filter_map(|point| point.interval.map(|[low, high]| [point.at[0], low, high]));
    let series = match chart.form {
        ChartForm::Lines if trace.dashed => Series::line(name, points).dashed().size(1.0),
        // A curve that may double back has no band to fill.
        ChartForm::Lines if trace.points.iter().any(|point| !point.note.is_empty()) => {
            Series::line(name, points).markers()
        }
        ChartForm::Lines => Series::line(name, points).markers().band(band),
        ChartForm::Points => Series::scatter(name, points).size(if trace.dashed { 2.5 } else { 4.5 }).band(band),
        // Bars stack only at exactly the same x, so the least shift hangs negative parts from zero.
        ChartForm::Bars => {
            Series::bars(name, points.map(|[x, y]| [if y < 0.0 { x.next_up() } else { x }, y]), BAR_WIDTH)
        }
        ChartForm::Heat(_) => return None,
    };
    Some(series.style(ui::series(trace.style)))
}

/// The intervals of points that are measured both ways.
fn crosses(plot: &PlotOutput, chart: &Chart) {
    for trace in &chart.traces {
        let stroke = (1.0, ui::series(trace.style).color.gamma_multiply(0.6));
        for ChartPoint { at: [x, y], interval, interval_across, .. } in &trace.points {
            let level = interval_across.map(|ends| ends.map(|end| [end, *y]));
            let upright = level.and(*interval).map(|ends| ends.map(|end| [*x, end]));
            for whisker in level.into_iter().chain(upright) {
                plot.painter.line_segment(whisker.map(|end| plot.to_screen(end)), stroke);
            }
        }
    }
}

fn notes(plot: &PlotOutput, chart: &Chart) {
    let mut taken: Vec<Rect> = Vec::new();
    for point in chart.points().filter(|point| !point.note.is_empty()) {
        let galley = plot.painter.layout_no_wrap(point.note.clone(), font::small_figure(), color::TEXT_WEAK);
        let beside =
            |(anchor, by): (Align2, [f32; 2])| anchor.anchor_size(plot.to_screen(point.at) + by.into(), galley.size());
        let places =
            [(Align2::LEFT_BOTTOM, [6.0, -4.0]), (Align2::RIGHT_BOTTOM, [-6.0, -4.0]), (Align2::LEFT_TOP, [8.0, 0.0])]
                .map(beside);
        let fits = places.into_iter().find(|place| plot.painter.clip_rect().contains_rect(*place));
        if let Some(place) = fits.filter(|place| taken.iter().all(|other| !other.intersects(*place))) {
            taken.push(place);
            plot.painter.galley(place.min, galley, color::TEXT_WEAK);
        }
    }
}

fn groups(plot: &PlotOutput, chart: &Chart) {
    let top = plot.painter.clip_rect().top();
    for (name, span) in &chart.groups {
        let [left, right] = span.map(|end| plot.to_screen([end, 0.0]).x);
        let place = Rect::from_min_max(pos2(left, top), pos2(right, top + 18.0));
        plot.painter.rect_filled(place.shrink(1.0), 2.0, color::FIELD);
        ui::paint_text(&plot.painter, place, Align::Center, name, font::small(), color::TEXT);
    }
}

/// Returns the tile under the pointer.
fn tiles<'a>(plot: &PlotOutput, chart: &'a Chart, heat: &Heat) -> Option<&'a ChartPoint> {
    for (point, level) in chart.points().zip(&heat.levels) {
        let (([red, green, blue], light), rect) = (ramp(*level), tile(plot, point));
        plot.painter.rect_filled(rect, 2.0, Color32::from_rgb(red, green, blue));
        if rect.height() >= 13.0 && rect.width() >= 8.0 * point.note.len() as f32 {
            let ink = if light { color::PANEL } else { color::TEXT_STRONG };
            plot.painter.text(rect.center(), Align2::CENTER_CENTER, &point.note, font::figure(), ink);
        }
    }
    let pointer: Pos2 = plot.response.hover_pos()?;
    let point = chart.points().find(|point| tile(plot, point).contains(pointer))?;
    let [across, up] = [(&chart.x, point.at[0]), (&chart.y, point.at[1])]
        .map(|(scale, at)| format!("{}: {}", scale.heading(), scale.categories[at as usize]));
    plot.response.clone().on_hover_text_at_pointer(format!("{across}\n{up}\n{}", point.note));
    Some(point)
}

fn tile(plot: &PlotOutput, ChartPoint { at: [x, y], .. }: &ChartPoint) -> Rect {
    Rect::from_two_pos(plot.to_screen([x - 0.5, y - 0.5]), plot.to_screen([x + 0.5, y + 0.5])).shrink2(vec2(0.5, 0.5))
}

fn outline(plot: &PlotOutput, rect: Rect) {
    plot.painter.rect_stroke(rect, 2.0, (2.0, color::TEXT_STRONG), StrokeKind::Inside);
    plot.painter.rect_stroke(rect.shrink(2.0), 0.0, (1.0, color::PANEL), StrokeKind::Inside);
}
