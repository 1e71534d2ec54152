//! The open logs: reading them off the frame loop, and the pane that lists them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::Ui;
use hitlab_lab::harness::{Metric, counted, grouped};
use hitlab_lab::shots::{Diagnosis, Review};
use hitlab_sim::assets::setup::Setup;

use super::source::{LiveLog, Log, LogSource};
use crate::editor::documents::LibraryAction;
use crate::editor::ui;
use crate::editor::ui::{Button, Icon, ListRow, NumberField, Property, Tone, color, space};
use crate::editor::workspace::{Command, Context, Job};

const USUAL_CAP_MS: f64 = 200.0;
/// The live link's newest shots are judged, up to this many.
pub const LIVE_SHOTS: usize = 10_000;
/// A live log rests this long between two judgments, or three times as long as the last one took.
const LEAST_REST: Duration = Duration::from_millis(250);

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
    job: Option<Job<Result<Log, String>>>,
    read: Option<Result<Log, String>>,
    /// Lines have arrived since the last job began.
    is_behind: bool,
    follows: bool,
    /// When the running job began, or else when the next may.
    since: Instant,
}

impl OpenLog {
    fn start(&mut self, cx: &mut Context) {
        let (source, cap_ms, row) = (self.source.clone(), self.cap_ms, self.log().and_then(Log::row_label));
        (self.read_with, self.is_behind, self.since) = (cap_ms, false, Instant::now());
        self.job = Some(cx.spawn(format!("Judging {}", source.name()), move |progress| {
            Ok(Log::of(Arc::new(source.review(cap_ms, progress)?), row.as_deref()))
        }));
    }

    fn update(&mut self, cx: &mut Context) {
        if let Some(result) = Job::finish(&mut self.job) {
            let mut read = result.map_err(|panic| panic.to_string()).flatten();
            if let (Ok(log), Some(old)) = (&mut read, self.log()) {
                if log.row_label() != old.row_label() {
                    *log = Log::of(Arc::clone(&log.review), old.row_label().as_deref());
                }
                log.keep_shot_of(old);
            }
            (self.read, self.since) = (Some(read), Instant::now() + LEAST_REST.max(3 * self.since.elapsed()));
        }
        let (catches_up, rest) =
            (self.is_behind && self.follows && cx.shown, self.since.saturating_duration_since(Instant::now()));
        match self.job {
            None if self.read_with != self.cap_ms || catches_up && rest.is_zero() => self.start(cx),
            None if catches_up => cx.egui.request_repaint_after(rest),
            _ => {}
        }
    }

    fn log(&self) -> Option<&Log> {
        self.read.as_ref()?.as_ref().ok()
    }

    /// A live log that nothing has reached yet.
    fn is_waiting(&self) -> bool {
        let is_empty = |log: &Log| log.review.whole.shots + log.review.log.unmatched.total() == 0;
        matches!(self.source, LogSource::Live(_)) && self.log().is_some_and(is_empty)
    }

    /// Whether it was read, and holds nothing but halves that have no partner.
    fn is_all_halves(&self) -> bool {
        matches!(self.source, LogSource::Files(_))
            && self.job.is_none()
            && self.log().is_some_and(|log| log.review.log.shots.is_empty())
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
                format!("{}. Units and axes: {}.", counted(review.whole.shots as f64, "shots"), review.log.space),
            );
            if let LogSource::Live(live) = &self.source {
                let help = "Judges the log again as shots arrive. Switch it off to study one; they are still logged.";
                Property::new("Follow")
                    .help(help)
                    .show(ui, |ui| ui::toggle(ui, "Follow the live link", &mut self.follows));
                let help =
                    format!("This shows the newest {} shots of {}", grouped(LIVE_SHOTS as f64), live.path.display());
                if ui.add(Button::new("Open the whole log").wide()).on_hover_text(help).clicked() {
                    cx.emit(Command::Open(live.path.clone()));
                }
            }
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
        self.items.get_mut(self.selected).filter(|item| !item.is_waiting())?.read.as_mut()?.as_mut().ok()
    }

    /// One that is already open is read again.
    pub fn add(&mut self, source: LogSource, cx: &mut Context) {
        self.selected = self.items.iter().position(|item| item.source == source).unwrap_or(self.items.len());
        if self.selected == self.items.len() {
            let (source, since) = (source.clone(), Instant::now());
            self.items.push(OpenLog {
                source,
                cap_ms: None,
                read_with: None,
                job: None,
                read: None,
                is_behind: false,
                follows: true,
                since,
            });
        }
        self.items[self.selected].source = source;
        self.items[self.selected].start(cx);
    }

    pub fn add_live(&mut self, log: LiveLog, cx: &mut Context) {
        self.add(LogSource::Live(log), cx);
    }

    pub fn note_arrivals(&mut self) {
        self.items.iter_mut().for_each(|item| item.is_behind |= matches!(item.source, LogSource::Live(_)));
    }

    pub fn selected(&self) -> usize {
        self.selected
    }

    /// Those that have been read, each with its place and its name.
    pub fn reviews(&self) -> impl Iterator<Item = (usize, String, &Arc<Review>)> {
        self.items.iter().enumerate().filter_map(|(at, item)| Some((at, item.source.name(), &item.log()?.review)))
    }

    pub fn of_engines(&self) -> impl Iterator<Item = String> {
        let is_read = |item: &&OpenLog| item.log().is_some() && !matches!(item.source, LogSource::Simulated(_));
        self.items.iter().filter(is_read).map(|item| item.source.name())
    }

    pub fn close_selected(&mut self) {
        if self.selected < self.items.len() {
            self.items.remove(self.selected);
            self.selected = self.selected.saturating_sub(1);
        }
    }

    pub fn update(&mut self, cx: &mut Context) {
        self.items.iter_mut().for_each(|item| item.update(cx));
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
                    Some(Ok(_)) if item.is_waiting() => (Icon::Radio, color::TEXT_WEAK, "No shots yet".to_owned()),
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
        if item.is_waiting() {
            let purpose =
                "Start your game with its logger pointed at the live link. Each shot appears here as it is fired.";
            ui::empty_state(ui, Icon::Radio, "Waiting for the first shot", purpose, None);
            return;
        }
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
            *log = Log::of(Arc::clone(&review), row.map(|row| review.rows[row].label.as_str()));
        }
    }
}

pub fn rate_text(diagnosis: &Diagnosis) -> String {
    diagnosis.rate().map_or("–".to_owned(), |rate| Metric::rate("", "").figure(rate))
}
