//! Fits the scenario in play to a table of a real build's measurements, and applies what was found.

use std::path::{Path, PathBuf};

use eframe::egui::Ui;
use hitlab_lab::calibration::{Calibration, CalibrationError, Calibrator};
use hitlab_lab::harness::Plan;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::setup::Setup;

use crate::editor::documents::{Library, PathPrompt, Picked};
use crate::editor::ui::{self, Button, Icon, ListColumn, Stat, Table, TableCell, Tone, color, space};
use crate::editor::workspace::{Context, Job, Progress};
use crate::platform::runs;

const OPEN: &str = "Open measurements…";

#[derive(Default)]
pub struct CalibratePane {
    prompt: Option<PathPrompt>,
    /// The table, and the name of the scenario that was fitted to it.
    source: Option<(PathBuf, String)>,
    job: Option<Job<CalibrationResult>>,
    outcome: Option<CalibrationResult>,
}

type CalibrationResult = Result<Calibration, String>;

impl CalibratePane {
    pub fn ask_for_a_table(&mut self, folder: &Path) {
        self.prompt = Some(PathPrompt::open("Open measurements of your build", folder, &["csv", "tsv", "txt"]));
    }

    /// Whether a file that was dropped is meant for this pane.
    pub fn takes(path: &Path, setup: &Setup) -> bool {
        runs::read_measurements(path, setup).is_ok()
    }

    pub fn start(&mut self, path: &Path, setup: &Setup, cx: &mut Context) {
        (self.source, self.outcome) = (Some((path.to_owned(), setup.scenario.name.clone())), None);
        let (path, setup) = (path.to_owned(), setup.clone());
        self.job = Some(cx.spawn("Calibrating", move |progress| calibrate(&path, &setup, progress)));
    }

    pub fn update(&mut self, setup: &Setup, cx: &mut Context) {
        if let Some(picked) = self.prompt.as_mut().and_then(|prompt| prompt.show(cx.egui)) {
            self.prompt = None;
            if let Picked::Path(path) = picked {
                self.start(&path, setup, cx);
            }
        }
        if let Some(ended) = Job::finish(&mut self.job) {
            self.outcome = Some(ended.unwrap_or_else(|panic| Err(panic.to_string())));
        }
    }

    /// Returns whether it changed the selected scenario.
    pub fn show(&mut self, ui: &mut Ui, setup: &Setup, scenarios: &mut Library<Scenario>, cx: &mut Context) -> bool {
        let Some((path, fitted_from)) = self.source.clone() else {
            let purpose = "Fits the engine stages of the scenario in play to a few measurements of your own build. \
                           They go in a table with headings such as rtt_ms, tick_hz, advantage_ms.";
            if ui::empty_state(ui, Icon::Ruler, "Make the lab match your engine", purpose, Some(OPEN)) {
                self.ask_for_a_table(scenarios.base_folder());
            }
            return false;
        };
        let mut is_applied = false;
        ui::toolbar(ui, |ui| {
            if let Some(Ok(calibration)) = &self.outcome {
                let (now, name) = (scenarios.value(), scenarios.selected().name().to_owned());
                let (is_new, label) = (calibration.applied_to(now) != **now, format!("Apply to {name}"));
                if ui.add_enabled(is_new, Button::new(&label).icon(Icon::Check).primary()).clicked() {
                    is_applied = true;
                    scenarios.end_step();
                    scenarios.edit(|scenario| *scenario = calibration.applied_to(scenario));
                    cx.notify(Tone::Success, format!("Changed {name}. Ctrl+S saves it."));
                }
            }
            if ui::button(ui, OPEN).clicked() {
                self.ask_for_a_table(path.parent().unwrap_or(&path));
            }
            if ui::icon_button(ui, Icon::RefreshCw, "Read the table again, and fit the scenario in play").clicked() {
                self.start(&path, setup, cx);
            }
            ui::hint(ui, format!("“{fitted_from}” against {}", path.file_name().unwrap_or_default().display()));
        });
        ui::scrolled(ui, |ui| match (&self.job, &self.outcome) {
            (Some(job), _) if ui::progress(ui, "Trying each stage", job.share()) => job.cancel(),
            (None, Some(Ok(calibration))) => findings(ui, calibration),
            (None, Some(Err(error))) => ui::inline_error(ui, error),
            _ => {}
        });
        is_applied
    }
}

fn findings(ui: &mut Ui, calibration: &Calibration) {
    let (metric, [before, after, held_out]) = (calibration.measurements.metric, calibration.errors());
    let stat = |label: &str, error: Option<f64>| {
        Stat::new(label, error.map_or("–".to_owned(), |error| metric.figure(error)), metric.unit)
    };
    let blind =
        "Each row is predicted by a fit to the other rows. Expect about this between the settings that you measured.";
    Stat::row(
        ui,
        &[
            stat("Error before", before).help("The mean absolute error of the scenario as it was."),
            stat("Error after", after).help("The mean absolute error on the rows that were fitted."),
            stat("Error on rows left out", held_out).color(color::ACCENT_LIGHT).help(blind),
        ],
    );
    for caution in calibration.cautions() {
        ui::hint(ui, caution);
    }
    table(ui, "Fitted stages", calibration.stage_table(), 1);
    table(ui, metric.label, calibration.row_table(), 0);
}

/// Its first `words` columns hold text, and the rest figures.
fn table(ui: &mut Ui, title: &str, (header, rows): (Vec<String>, Vec<Vec<String>>), words: usize) {
    let column = |(index, title)| if index < words { ListColumn::text(title) } else { ListColumn::number(title) };
    let columns: Vec<ListColumn> = header.into_iter().enumerate().map(column).collect();
    ui::heading(ui, title);
    let cell = |row: usize, column: usize| {
        let text = &rows[row][column];
        text.parse().map_or_else(|_| TableCell::text(text), |value| TableCell::number(value, text))
    };
    // Tall enough for every row, so that only the pane scrolls.
    let height = space::ROW * (rows.len() + 1) as f32 + space::GAP;
    ui.push_id(title, |ui| {
        ui.set_height(height);
        Table::new(title, &columns).max_height(height).show(ui, rows.len(), cell)
    });
}

fn calibrate(path: &Path, setup: &Setup, progress: &Progress) -> CalibrationResult {
    let (about, measurements) = &runs::read_measurements(path, setup)?;
    let plan = &mut Plan::new(about, setup);
    runs::embed_measured_files(about, plan, measurements).map_err(|error| error.to_string())?;
    let (cancel, progress) = (progress.cancel_flag(), &|share| progress.set(share));
    Calibrator { plan, measurements, kept: &[], threads: None, cancel, progress }.run().map_err(|error| match error {
        CalibrationError::Cancelled => "The calibration was cancelled.".to_owned(),
        _ => format!("{}: {error}", path.display()),
    })
}
