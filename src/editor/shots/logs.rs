//! The open logs: reading them off the frame loop, and the pane that lists them.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_import::shot_log::ShotLog;
use hitlab_lab::harness::Metric;
use hitlab_lab::harness::grouped;
use hitlab_lab::shots::Diagnosis;
use hitlab_lab::shots::{Retrial, RetrialOutcome, Review, simulated_log};
use hitlab_sim::assets::setup::Setup;

use crate::editor::documents::LibraryAction;
use crate::editor::ui;
use crate::editor::ui::{Button, Icon, ListRow, NumberField, Property, Tone, color, space};
use crate::editor::workspace::{Command, Context, Job, Progress};
use crate::platform::shot_logs::load_shot_logs;

const USUAL_CAP_MS: f64 = 200.0;

#[derive(Clone, PartialEq)]
pub enum LogSource {
    /// One log, or a client's and a server's whose halves are joined.
    Files(Vec<PathBuf>),
    Simulated(Arc<Setup>),
}

#[derive(Default)]
pub struct Logs {
    items: Vec<OpenLog>,
    selected: usize,
}

struct OpenLog {
    source: LogSource,
    /// The user's, in place of the log's.
    cap_ms: Option<f64>,
    /// The cap that the last job was given.
    read_with: Option<f64>,
    job: Option<Job<Result<Review, String>>>,
    read: Option<Result<Log, String>>,
}

/// A review, and what the user is looking at in it.
pub struct Log {
    pub review: Arc<Review>,
    pub row: Option<usize>,
    pub shot: Option<usize>,
}

impl Log {
    /// Starts on a lost hit that shows the main fault by itself, with the usual error.
    fn show_row(&mut self, row: Option<usize>) {
        let (review, shots) = (&self.review, self.review.shots_of(row));
        let main = review.diagnosis_of(row).fault.map(RetrialOutcome::Lost);
        let is_telling = |retrial: &Retrial| Some(retrial.outcome()) == main && !retrial.fault_is_assumed;
        let mut lost: Vec<usize> = shots.iter().copied().filter(|at| is_telling(&review.retrials[*at])).collect();
        lost.sort_by(|a, b| {
            review.retrials[*a].error_m.unwrap_or(0.0).total_cmp(&review.retrials[*b].error_m.unwrap_or(0.0))
        });
        (self.row, self.shot) = (row, lost.get(lost.len() / 2).or(shots.first()).copied());
    }
}

impl LogSource {
    fn name(&self) -> String {
        match self {
            Self::Files(paths) => paths
                .iter()
                .map(|path| path.file_name().unwrap_or_default().to_string_lossy())
                .collect::<Vec<_>>()
                .join(" + "),
            Self::Simulated(setup) => format!("Hitlab: {}", setup.scenario.name),
        }
    }

    fn review(&self, cap_ms: Option<f64>, progress: &Progress) -> Result<Review, String> {
        let log = match self {
            Self::Files(paths) => load_shot_logs(paths).map_err(|error| error.to_string()),
            Self::Simulated(setup) => {
                let text = simulated_log(setup, |share| {
                    progress.set(share);
                    !progress.is_cancelled()
                });
                ShotLog::read(&[(&self.name(), &text)]).map_err(|error| error.to_string())
            }
        };
        if progress.is_cancelled() {
            return Err("Reading was cancelled.".to_owned());
        }
        let mut log = log?;
        log.shots.iter_mut().for_each(|shot| shot.max_rewind_ms = cap_ms.or(shot.max_rewind_ms));
        Ok(Review::of(log))
    }
}

impl OpenLog {
    fn start(&mut self, cx: &mut Context) {
        let (source, cap_ms) = (self.source.clone(), self.cap_ms);
        self.read_with = cap_ms;
        self.job =
            Some(cx.spawn(format!("Judging {}", source.name()), move |progress| source.review(cap_ms, progress)));
    }

    fn log(&self) -> Option<&Log> {
        self.read.as_ref()?.as_ref().ok()
    }

    /// Whether it was read, and holds nothing but halves that have no partner.
    fn is_all_halves(&self) -> bool {
        self.job.is_none() && self.log().is_some_and(|log| log.review.log.shots.is_empty())
    }

    fn take(&mut self, review: Review) -> Log {
        let row = self.log().and_then(|log| log.row).filter(|row| *row < review.rows.len());
        let mut log = Log { review: Arc::new(review), row: None, shot: None };
        log.show_row(row);
        log
    }

    fn details(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(Ok(log)) = &mut self.read else { return };
        let review = Arc::clone(&log.review);
        let mut rereads = false;
        let reread = |ui: &mut Ui| rereads = ui::icon_button(ui, Icon::RefreshCw, "Read the log again").clicked();
        ui::section_with(ui, "This log", true, reread, |ui| {
            if let Some(title) = &review.log.title {
                ui.label(title);
            }
            ui::hint(
                ui,
                format!("{} shots. Units and axes: {}.", grouped(review.whole.shots as f64), review.log.space),
            );
            cap_row(ui, &mut self.cap_ms, review.whole.stated_cap_ms.or(review.whole.observed_cap_ms));
            for note in &review.log.notes {
                ui::banner(ui, Tone::Warning, note, &[]);
            }
        });
        if !review.rows.is_empty() {
            ui::section(ui, "Rows", |ui| rows(ui, log));
        }
        if rereads {
            self.start(cx);
        }
    }
}

impl Logs {
    pub fn has_any(&self) -> bool {
        !self.items.is_empty()
    }

    pub fn shown(&self) -> Option<&Log> {
        self.items.get(self.selected)?.log()
    }

    pub fn shown_mut(&mut self) -> Option<&mut Log> {
        self.items.get_mut(self.selected)?.read.as_mut()?.as_mut().ok()
    }

    /// One that is already open is read again.
    pub fn add(&mut self, source: LogSource, cx: &mut Context) {
        self.selected = self.items.iter().position(|item| item.source == source).unwrap_or(self.items.len());
        if self.selected == self.items.len() {
            self.items.push(OpenLog { source, cap_ms: None, read_with: None, job: None, read: None });
        }
        self.items[self.selected].start(cx);
    }

    pub fn close_selected(&mut self) {
        if self.selected < self.items.len() {
            self.items.remove(self.selected);
            self.selected = self.selected.saturating_sub(1);
        }
    }

    pub fn update(&mut self, cx: &mut Context) {
        for item in &mut self.items {
            if let Some(result) = Job::finish(&mut item.job) {
                let review = result.map_err(|panic| panic.to_string()).flatten();
                item.read = Some(review.map(|review| item.take(review)));
            }
            if item.job.is_none() && item.read_with != item.cap_ms {
                item.start(cx);
            }
        }
        // A client's log and a server's show nothing apart.
        let halves: Vec<usize> = (0..self.items.len()).filter(|&index| self.items[index].is_all_halves()).collect();
        if let [first, second, ..] = halves[..] {
            self.join(first, second, cx);
        }
    }

    /// Makes two logs of files one.
    fn join(&mut self, one: usize, other: usize, cx: &mut Context) {
        let (kept, gone) = (one.min(other), one.max(other));
        let (LogSource::Files(first), LogSource::Files(second)) = (&self.items[kept].source, &self.items[gone].source)
        else {
            return;
        };
        let paths = first.iter().chain(second.iter().filter(|path| !first.contains(path))).cloned().collect();
        self.items.remove(gone);
        (self.items[kept].source, self.selected) = (LogSource::Files(paths), kept);
        self.items[kept].start(cx);
    }

    pub fn show(&mut self, ui: &mut Ui, setup: &Setup, cx: &mut Context) {
        if self.items.is_empty() {
            let purpose = "Hitlab can log its own engine too, with the scenario's flaws, to hold beside yours.";
            if ui::empty_state(ui, Icon::ScrollText, "No logs", purpose, Some("Log the live scenario")) {
                self.add(LogSource::Simulated(setup.clone().into()), cx);
            }
            return;
        }
        let (mut closes, mut joins) = (false, None);
        let is_file = |item: &OpenLog| matches!(item.source, LogSource::Files(_));
        ui::scrolled(ui, |ui| {
            for (index, item) in self.items.iter().enumerate() {
                let (icon, ink, state) = match &item.read {
                    None => (Icon::Hourglass, color::TEXT_WEAK, "Reading…".to_owned()),
                    Some(Err(_)) => (Icon::CircleAlert, color::BAD, "It could not be read".to_owned()),
                    Some(Ok(log)) => (Icon::ScrollText, color::TEXT_WEAK, log.review.whole.title()),
                };
                let name = item.source.name();
                let row = ListRow::new(&name).subtitle(&state).icon(icon, ink).selected(index == self.selected);
                let response = ui.push_id(index, |ui| ui.add(row)).inner;
                if response.clicked() || response.secondary_clicked() {
                    self.selected = index;
                }
                response.context_menu(|ui| {
                    let others = self.items.iter().enumerate().filter(|(at, other)| *at != index && is_file(other));
                    for (at, other) in others.filter(|_| is_file(item)) {
                        let label = format!("Join with {}", other.source.name());
                        joins =
                            ui::menu_item(ui, Some(Icon::Plus), &label, "").clicked().then_some((index, at)).or(joins);
                    }
                    closes |= ui::menu_item(ui, Some(Icon::X), "Close", "").clicked();
                });
            }
            ui.add_space(space::TIGHT);
            if let Some(item) = self.items.get_mut(self.selected) {
                item.details(ui, cx);
            }
        });
        if closes {
            self.close_selected();
        } else if let Some((one, other)) = joins {
            self.join(one, other, cx);
        }
    }

    /// Fills the main pane while there is no review to show.
    pub fn show_absence(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(item) = self.items.get_mut(self.selected) else {
            let purpose = "Open or drop a log that your engine wrote. Hitlab judges each shot again, and says whether the \
                           error looks like an offset in time or space, a pose mismatch or the rewind cap.";
            if ui::empty_state(ui, Icon::ScanSearch, "Why do your game's shots miss?", purpose, Some("Open a shot log"))
            {
                cx.emit(Command::File(LibraryAction::Open));
            }
            return;
        };
        ui::padded(ui, |ui| match (&item.job, &item.read) {
            (Some(job), _) => drop(ui::progress(ui, "Judging the shots", job.share()).then(|| job.cancel())),
            (None, Some(Err(error))) => {
                ui::inline_error(ui, error);
                if ui.add(Button::new("Read it again").icon(Icon::RefreshCw)).clicked() {
                    item.start(cx);
                }
            }
            _ => {}
        });
    }
}

fn cap_row(ui: &mut Ui, chosen_ms: &mut Option<f64>, logged_ms: Option<f64>) {
    let help = "The server's cap. Shots of one age cannot tell a cap from a time offset without it.";
    let shown = Property::new("Rewind cap").help(help).changed(chosen_ms.is_some()).show(ui, |ui| {
        match chosen_ms.or(logged_ms) {
            Some(mut cap_ms) => {
                let number = NumberField::new("Rewind cap", &mut cap_ms, 0.0..=2000.0).unit("ms").whole(true);
                ui.add(number).changed().then_some(cap_ms)
            }
            None => ui.add(Button::new("State it").wide()).clicked().then_some(USUAL_CAP_MS),
        }
    });
    *chosen_ms = shown.inner.or(*chosen_ms).filter(|_| !shown.reset);
}

fn rows(ui: &mut Ui, log: &mut Log) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let review = Arc::clone(&log.review);
    for row in [None].into_iter().chain((0..review.rows.len()).map(Some)) {
        let name = row.map_or("All rows".to_owned(), |row| format!("Row {}", review.rows[row].label));
        let diagnosis = review.diagnosis_of(row);
        let (title, rate) = (diagnosis.title(), rate_text(diagnosis) + "%");
        if ui.add(ListRow::new(&name).subtitle(&title).trailing(&rate).selected(log.row == row)).clicked() {
            log.show_row(row);
        }
    }
}

pub fn rate_text(diagnosis: &Diagnosis) -> String {
    diagnosis.rate().map_or("–".to_owned(), |rate| Metric::rate("", "").figure(rate))
}
