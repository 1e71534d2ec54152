//! The Plots pane: the benchmark's headline plots, or any result as lines, stacked bars or a heat map.

use std::fmt::Debug;
use std::hash::Hash;

use eframe::egui::{Id, Label, RichText, ScrollArea, Ui, UiBuilder, vec2};
use hitlab_lab::harness::{About, Chart, ChartForm, Combine, Metric, MetricRole, Multiples, NamedRun, Run, SweptAxis};

use super::PaneRequest;
use super::drawing::{draw, draw_legend};
use super::library::RunLibrary;
use crate::editor::ui::{self, Icon, color, space};

/// A plot of an overview is at least this large; more of them scroll.
const SMALLEST: [f32; 2] = [330.0, 230.0];
/// And a panel of small multiples.
const SMALLEST_PANEL: [f32; 2] = [215.0, 200.0];
const GAP: f32 = 2.0 * space::GAP;

#[derive(Clone, Copy, Default, PartialEq)]
enum PlotView {
    #[default]
    Overview,
    Lines,
    Stack,
    Heat,
}

/// Keys that the shown run lacks fall back to its own first.
#[derive(Clone, Default, PartialEq)]
struct PlotChoice {
    view: PlotView,
    metric: &'static str,
    along: String,
    up: String,
}

#[derive(Default)]
pub struct Plots {
    choice: PlotChoice,
    /// What `charts` was made from: the choice, and the library's revision.
    made_from: Option<(PlotChoice, u64)>,
    charts: Vec<Multiples>,
}

impl Plots {
    pub fn charts(&self) -> &[Multiples] {
        &self.charts
    }

    pub fn lead_with(&mut self, along: &str) {
        self.choice = PlotChoice { along: along.to_owned(), ..PlotChoice::default() };
    }

    pub fn show(&mut self, ui: &mut Ui, library: &RunLibrary) -> Option<PaneRequest> {
        let Some(current) = library.current() else {
            self.charts.clear();
            let explanation =
                "Ask one of the questions, or choose a benchmark and its axes. Results fill in as they finish.";
            return ui::empty_state(ui, Icon::ChartLine, "Nothing measured yet", explanation, Some("Run"))
                .then_some(PaneRequest::Run);
        };
        let choice = ui::toolbar(ui, |ui| self.choice.edit(ui, &current.run));
        let picked = library.picked_row();
        let source = Some((choice.clone(), library.revision()));
        if self.made_from != source {
            (self.charts, self.made_from) = (library.with_plotted(|runs| choice.charts(runs)), source);
            if library.shown().iter().any(|kept| kept.is_coarse()) {
                self.charts.iter_mut().for_each(call_coarse);
            }
        }
        if self.charts.is_empty() {
            let title = if current.run.rows.is_empty() { "Measuring" } else { "Nothing to stack" };
            ui::empty_state(ui, Icon::ChartColumnStacked, title, "No finished row has a value for this plot.", None);
            return None;
        }
        // A heat map is of the selected run alone.
        let shown = if choice.view == PlotView::Heat { vec![current] } else { library.shown() };
        let marked = picked.and_then(|(picked, row)| Some((shown.iter().position(|kept| kept.id == picked.id)?, row)));
        let clicked = ui::padded(ui, |ui| {
            let caption = RichText::new(current.run.sweep.conditions()).size(11.5).color(color::TEXT_WEAK);
            ui.add(Label::new(caption).truncate());
            match self.charts.iter().all(|plot| plot.panels.len() == 1) {
                true => grid(ui, &self.charts.iter().map(|plot| &plot.panels[0]).collect::<Vec<_>>(), marked),
                false => small_multiples(ui, &self.charts, marked),
            }
        });
        clicked.and_then(|(run, row)| Some(PaneRequest::Pick(shown.get(run)?.id, row)))
    }
}

/// In the title, so that an exported plot says it too.
fn call_coarse(plot: &mut Multiples) {
    const MARK: &str = " (coarse, refining)";
    plot.title += MARK;
    if let [only] = &mut plot.panels[..] {
        only.title += MARK;
    }
}

impl PlotChoice {
    /// Returns the choice as it applies to this run.
    fn edit(&mut self, ui: &mut Ui, run: &Run) -> Self {
        let varied: Vec<&SweptAxis> = run.sweep.varied().collect();
        let views = [
            (PlotView::Overview, "Overview", true),
            (PlotView::Lines, "One result", true),
            (PlotView::Stack, "Stacked", !metrics(run.about(), PlotView::Stack).is_empty()),
            (PlotView::Heat, "Heat map", varied.len() >= 2),
        ];
        let views: Vec<(PlotView, &str)> =
            views.into_iter().filter(|view| view.2).map(|view| (view.0, view.1)).collect();
        let view = pick(ui, "", &mut self.view, &views);
        let mut applied = Self { view, ..Self::default() };
        if view != PlotView::Overview {
            let offered = metrics(run.about(), view);
            let labels: Vec<String> = offered.iter().map(|metric| run.about().full_label(metric)).collect();
            let options: Vec<(&'static str, &str)> =
                offered.iter().zip(&labels).map(|(m, label)| (m.key, &**label)).collect();
            applied.metric = pick(ui, "Result", &mut self.metric, &options);
        }
        if varied.len() >= 2 {
            let mut axes: Vec<(String, &str)> =
                varied.iter().map(|axis| (axis.key.clone(), axis.label.as_str())).collect();
            if view != PlotView::Heat {
                axes.insert(0, (String::new(), "Automatic"));
            }
            applied.along = pick(ui, "Across", &mut self.along, &axes);
            axes.retain(|(key, _)| *key != applied.along);
            if view == PlotView::Heat {
                applied.up = pick(ui, "Up", &mut self.up, &axes);
            }
        }
        applied
    }

    fn charts(&self, runs: &[NamedRun]) -> Vec<Multiples> {
        let Some(current) = runs.last() else { return Vec::new() };
        let axis = |key: &str| current.run.sweep.varied().find(|axis| axis.key == key);
        let charts = match (self.view, current.run.about().metric(self.metric)) {
            (PlotView::Overview, _) | (_, None) => return Multiples::headlines(runs, &self.along),
            (PlotView::Lines, Some(metric)) => {
                [Multiples::lines(runs, metric, &self.along), Multiples::by_group(runs, metric, &self.along)]
            }
            (PlotView::Stack, Some(metric)) => [Multiples::stack(runs, metric, &self.along), None],
            (PlotView::Heat, Some(metric)) => {
                [axis(&self.along).zip(axis(&self.up)).map(|(x, y)| Multiples::heat(*current, metric, [x, y])), None]
            }
        };
        charts.into_iter().flatten().collect()
    }
}

/// A labeled menu, or segments without a label. `kept` changes only when the user picks.
fn pick<T: Clone + Default + PartialEq>(ui: &mut Ui, label: &str, kept: &mut T, options: &[(T, &str)]) -> T {
    let applies = options.iter().find(|(option, _)| option == kept).or(options.first());
    let mut value = applies.map(|(option, _)| option.clone()).unwrap_or_default();
    let before = value.clone();
    if label.is_empty() {
        ui::segmented(ui, "View", &mut value, options);
    } else {
        ui::dropdown(ui, label, &format!("{label}: {}", applies.map_or("", |(_, name)| name)), |ui| {
            for (option, name) in options {
                if ui::menu_item(ui, (*option == before).then_some(Icon::Check), name, "").clicked() {
                    value = option.clone();
                }
            }
        });
    }
    if value != before {
        *kept = value.clone();
    }
    value
}

/// The ones that a view can show, with the benchmark's lead metric first.
fn metrics(about: &About, view: PlotView) -> Vec<&'static Metric> {
    let fits = |metric: &&Metric| match view {
        PlotView::Stack => metric.combine == Combine::Counts || about.parts(metric).next().is_some(),
        _ => metric.combine != Combine::Counts && !matches!(metric.role, MetricRole::ReferenceFor(_)),
    };
    let mut metrics: Vec<&Metric> = about.metrics.iter().filter(fits).collect();
    metrics.sort_by_key(|metric| Some(*metric) != about.lead_metric());
    metrics
}

/// Returns the run and row of a clicked point.
pub fn chart_grid(ui: &mut Ui, charts: &[Chart], marked: Option<(usize, usize)>) -> Option<(usize, usize)> {
    grid(ui, &charts.iter().collect::<Vec<_>>(), marked)
}

fn grid(ui: &mut Ui, charts: &[&Chart], marked: Option<(usize, usize)>) -> Option<(usize, usize)> {
    let room = ui.available_size() + vec2(GAP, GAP - space::TIGHT);
    let columns =
        ((room.x / SMALLEST[0]) as usize).clamp(1, if charts.len() == 4 { 2 } else { charts.len().clamp(1, 3) });
    let rows = charts.len().div_ceil(columns).min((room.y / SMALLEST[1]) as usize).max(1);
    let mut clicked = None;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = GAP;
        for (line, charts) in charts.chunks(columns).enumerate() {
            let size = (charts.len(), room.y / rows as f32 - GAP);
            clicked = band(ui, line, charts.iter().copied(), size, None, marked).or(clicked);
        }
    });
    clicked
}

/// Each plot's panels under its title. The first plot fills the pane if it can, and the others follow.
fn small_multiples(ui: &mut Ui, plots: &[Multiples], marked: Option<(usize, usize)>) -> Option<(usize, usize)> {
    let (room, mut clicked) = (ui.available_size(), None);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (index, Multiples { title, panels, columns }) in plots.iter().enumerate() {
            let legend = (panels.len() > 1).then(|| ui.make_persistent_id(("legend", index)));
            if let Some(legend) = legend {
                ui::heading(ui, title);
                draw_legend(ui, panels, legend);
            }
            let narrowest = if let ChartForm::Bars = panels[0].form { SMALLEST[0] } else { SMALLEST_PANEL[0] };
            let fitting = (((room.x + GAP) / (narrowest + GAP)) as usize).max(1);
            let columns = if panels.len() <= fitting.min(4) { panels.len() } else { fitting.min(*columns) };
            // A little of the next plot shows, so that it is found.
            let height = (room.y - 3.5 * space::ROW) / panels.len().div_ceil(columns) as f32;
            let height = height.min(room.x / columns as f32).max(SMALLEST_PANEL[1]);
            for (line, charts) in panels.chunks(columns).enumerate() {
                clicked = band(ui, (index, line), charts, (columns, height), legend, marked).or(clicked);
                ui.add_space(space::GAP);
            }
        }
    });
    clicked
}

/// One row of a grid of `columns`.
fn band<'a>(
    ui: &mut Ui,
    id: impl Hash + Debug + Copy,
    charts: impl IntoIterator<Item = &'a Chart>,
    (columns, height): (usize, f32),
    legend: Option<Id>,
    marked: Option<(usize, usize)>,
) -> Option<(usize, usize)> {
    let (_, band) = ui.allocate_space(vec2(ui.available_width(), height));
    if !ui.is_rect_visible(band) {
        return None;
    }
    let (pitch, mut clicked) = ((band.width() + GAP) / columns as f32, None);
    for (column, chart) in charts.into_iter().enumerate() {
        let left = band.left() + column as f32 * pitch;
        let place =
            UiBuilder::new().id_salt((id, column)).max_rect(band.with_min_x(left).with_max_x(left + pitch - GAP));
        clicked = draw(&mut ui.new_child(place), chart, height, legend, marked).or(clicked);
    }
    clicked
}
