//! Saving the shown runs as a run file, CSV, JSON, SVG or an HTML report.

use std::path::PathBuf;

use eframe::egui::{Popup, Ui};

use super::shelf::Shelf;
use crate::bench::lab::{Chart, Run, Shown, report};
use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::shell::{Context, Job};
use crate::editor::ui::{self, Button, Icon, Tone};
use crate::platform::disk::{self, DiskError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Html,
    Svg,
    Csv,
    Json,
    Run,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Html, Self::Svg, Self::Csv, Self::Json, Self::Run];

    pub fn label(self) -> &'static str {
        ["Export an HTML report…", "Export the plot as SVG…", "Export CSV…", "Export JSON…", "Save the run as…"]
            [self as usize]
    }

    fn extension(self) -> &'static str {
        ["html", "svg", "csv", "json", "ron"][self as usize]
    }
}

pub fn menu(ui: &mut Ui, enabled: bool) -> Option<Format> {
    let button = ui.add_enabled(enabled, Button::new("Export").icon(Icon::Download).quiet());
    let items =
        |ui: &mut Ui| Format::ALL.map(|format| ui::menu_item(ui, None, format.label(), "").clicked().then_some(format));
    Popup::menu(&button).accessible_name("Export").show(items)?.inner.into_iter().flatten().next()
}

/// What was on show when the user asked.
#[derive(Clone)]
struct Order {
    format: Format,
    /// The selected run is the last.
    runs: Vec<(Run, String)>,
    chart: Option<Chart>,
}

#[derive(Default)]
pub struct Exporter {
    asking: Option<(PathPrompt, Order)>,
    writing: Option<Job<Result<PathBuf, DiskError>>>,
    folder: Option<PathBuf>,
}

impl Exporter {
    /// Of several `charts`, SVG takes the first.
    pub fn ask(&mut self, format: Format, shelf: &Shelf, charts: &[Chart]) {
        let Some(current) = shelf.current() else { return };
        let runs = shelf.shown().into_iter().map(|kept| kept.run.clone()).zip(shelf.legend()).collect();
        let words = current.run.name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem = words.take(8).collect::<Vec<_>>().join("-").to_lowercase();
        let file = format!("{}.{}", if stem.is_empty() { current.run.about().name } else { &stem }, format.extension());
        let folder = self.folder.clone().or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let prompt = PathPrompt::save(format.label().trim_end_matches('…'), &folder.join(file));
        self.asking = Some((prompt, Order { format, runs, chart: charts.first().cloned() }));
    }

    pub fn update(&mut self, cx: &mut Context) {
        let Some((prompt, order)) = &mut self.asking else { return };
        match Job::finish(&mut self.writing) {
            Some(Ok(Ok(path))) => {
                cx.notify(Tone::Success, format!("Saved {}", path.display()));
                self.folder = path.parent().map(PathBuf::from);
                if order.format == Format::Run {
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
                self.writing = Some(cx.spawn("Exporting", move |_| disk::save(&path, order.text()).map(|()| path)));
            }
            Some(Picked::Cancelled) => self.asking = None,
            None => {}
        }
    }
}

impl Order {
    fn text(&self) -> String {
        let shown: Vec<Shown> = self.runs.iter().map(|(run, name)| Shown { run, name }).collect();
        let Some(Shown { run, .. }) = shown.last() else { return String::new() };
        match self.format {
            Format::Html => report::html(&shown),
            Format::Svg => {
                let chart = self.chart.clone().or_else(|| Chart::headlines(&shown, "").into_iter().next());
                chart.map(|chart| report::svg(&chart, &run.sweep.conditions())).unwrap_or_default()
            }
            Format::Csv => report::csv(run),
            Format::Json => format!("{:#}\n", report::json(run)),
            Format::Run => run.to_text(),
        }
    }
}
