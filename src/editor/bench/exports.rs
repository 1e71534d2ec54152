//! Saving the shown runs as a run file, CSV, JSON, SVG or an HTML report.

use std::path::{Path, PathBuf};

use eframe::egui::{Popup, Ui};
use hitlab_lab::harness::{Multiples, NamedRun, Run, report};

use super::library::RunLibrary;
use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::ui::{self, Button, Icon, Tone};
use crate::editor::workspace::{Context, Job};
use crate::platform::disk;
use crate::platform::log::OrLog;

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
    asking: Option<(PathPrompt, ExportOrder)>,
    writing: Option<Job<Result<PathBuf, String>>>,
    folder: Option<PathBuf>,
}

impl RunExporter {
    /// Of several `charts`, SVG takes the first.
    pub fn ask(&mut self, format: RunFormat, library: &RunLibrary, charts: &[Multiples]) {
        let Some(current) = library.current() else { return };
        let runs = library.shown().into_iter().map(|kept| kept.run.clone()).zip(library.legend()).collect();
        let words = current.run.name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem = words.take(8).collect::<Vec<_>>().join("-").to_lowercase();
        let file = format!("{}.{}", if stem.is_empty() { current.run.about().name } else { &stem }, format.extension());
        let folder = self.folder.clone().or_else(|| std::env::current_dir().or_log()).unwrap_or_default();
        let prompt = PathPrompt::save(format.label().trim_end_matches('…'), &folder.join(file));
        self.asking = Some((prompt, ExportOrder { format, runs, chart: charts.first().cloned() }));
    }

    pub fn update(&mut self, cx: &mut Context) {
        let Some((prompt, order)) = &mut self.asking else { return };
        match Job::finish(&mut self.writing) {
            Some(Ok(Ok(path))) => {
                cx.notify(Tone::Success, format!("Saved {}", path.display()));
                self.folder = path.parent().map(PathBuf::from);
                if order.format == RunFormat::Run {
                    cx.remember(path);
                }
                return self.asking = None;
            }
            Some(Ok(Err(error))) => prompt.refuse(error),
            Some(Err(panic)) => prompt.refuse(panic),
            None if self.writing.is_some() => return,
            None => {}
        }
        match prompt.show(cx.egui) {
            Some(Picked::Path(path)) => {
                let order = order.clone();
                self.writing = Some(cx.spawn("Exporting", move |_| order.save(&path).map(|()| path)));
            }
            Some(Picked::Cancelled) => self.asking = None,
            None => {}
        }
    }
}

impl ExportOrder {
    fn save(&self, path: &Path) -> Result<(), String> {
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
