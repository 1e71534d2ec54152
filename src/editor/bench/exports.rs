//! Saving the shown runs as a run file, CSV, JSON, SVG or an HTML report.

use std::path::{Path, PathBuf};

use eframe::egui::{Popup, Ui};
use hitlab_lab::harness::{Multiples, NamedRun, Run, report};

use super::library::RunLibrary;
use crate::editor::ui::{self, Button, Icon};
use crate::editor::workspace::{Context, Exporting, file_stem};
use crate::platform::disk;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RunFormat {
    Html,
    Svg,
    Csv,
    Json,
    Run,
}

impl RunFormat {
    pub const ALL: [Self; 5] = [Self::Html, Self::Svg, Self::Csv, Self::Json, Self::Run];

    pub fn label(self) -> &'static str {
        ["Export an HTML report…", "Export the plot as SVG…", "Export CSV…", "Export JSON…", "Save the run as…"]
            [self as usize]
    }

    fn extension(self) -> &'static str {
        ["html", "svg", "csv", "json", "ron"][self as usize]
    }
}

pub fn menu(ui: &mut Ui, enabled: bool) -> Option<RunFormat> {
    let button = ui.add_enabled(enabled, Button::new("Export").icon(Icon::Download).quiet());
    let items = |ui: &mut Ui| {
        RunFormat::ALL.map(|format| ui::menu_item(ui, None, format.label(), "").clicked().then_some(format))
    };
    Popup::menu(&button).accessible_name("Export").show(items)?.inner.into_iter().flatten().next()
}

/// What was on show when the user asked.
#[derive(Clone)]
struct ExportOrder {
    format: RunFormat,
    /// The selected run is the last.
    runs: Vec<(Run, String)>,
    chart: Option<Multiples>,
}

#[derive(Default)]
pub struct RunExporter {
    exporting: Exporting<ExportOrder>,
    /// The last file written.
    pub exported: Option<PathBuf>,
}

impl RunExporter {
    /// Of several `charts`, SVG takes the first.
    pub fn ask(&mut self, format: RunFormat, library: &RunLibrary, charts: &[Multiples]) {
        let Some(current) = library.current() else { return };
        let runs = library.shown().into_iter().map(|kept| kept.run.clone()).zip(library.legend()).collect();
        let file = format!("{}.{}", file_stem(&current.run.name, current.run.about().name), format.extension());
        let order = ExportOrder { format, runs, chart: charts.first().cloned() };
        self.exporting.ask(format.label().trim_end_matches('…'), &file, order);
    }

    pub fn update(&mut self, cx: &mut Context) {
        let Some((path, order)) = self.exporting.update(cx, "Exporting", ExportOrder::save) else { return };
        if order.format == RunFormat::Run {
            cx.remember(&path);
        }
        self.exported = Some(path);
    }
}

impl ExportOrder {
    fn save(self, path: &Path) -> Result<(), String> {
        let text = self.text().ok_or("This run has nothing to plot yet.")?;
        disk::export(path, &[], text).map_err(|error| error.to_string())
    }

    fn text(&self) -> Option<String> {
        let shown: Vec<NamedRun> = self.runs.iter().map(|(run, name)| NamedRun { run, name }).collect();
        let NamedRun { run, .. } = shown.last()?;
        Some(match self.format {
            RunFormat::Html => report::html(&shown),
            RunFormat::Svg => {
                let chart = self.chart.clone().or_else(|| Multiples::headlines(&shown, "").into_iter().next());
                report::svg_of_multiples(&chart?, &run.sweep.conditions())
            }
            RunFormat::Csv => report::csv(run),
            RunFormat::Json => format!("{:#}\n", report::json(run)),
            RunFormat::Run => run.to_text(),
        })
    }
}
