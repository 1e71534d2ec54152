//! Choosing a latency recording: the file, whatever it leaves open, and a plot of it before it is used.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{Align, Layout, Ui};
use hitlab_import::pings::{self, RecordingAnswers, RecordingQuestion};
use hitlab_sim::assets::recording::{Recording, Summary};

use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::ui;
use crate::editor::ui::{Button, Guide, Plot, PlotAxis, Series, Stat, Tone, color, space};
use crate::editor::workspace::{Context, Job};
use crate::platform::disk;

/// A plot keeps the lowest and highest sample of this many stretches, so that no spike is thinned away.
const STRETCHES: usize = 600;
/// Choices that take more room than this go in a list.
const MOST_SEGMENT_LETTERS: usize = 80;

#[derive(Clone)]
pub struct ChosenRecording {
    pub path: PathBuf,
    pub answers: RecordingAnswers,
    pub recording: Arc<Recording>,
}

/// A dialog. Keep it in an `Option` and call [`RecordingPicker::finish`] on that each frame.
pub struct RecordingPicker {
    prompt: Option<PathPrompt>,
    path: PathBuf,
    answers: RecordingAnswers,
    /// What the file has proved to leave open, each with the answers to offer.
    questions: Vec<(RecordingQuestion, Vec<String>)>,
    reading: Option<Job<Result<Read, RecordingRefusal>>>,
    read: Option<Result<Read, RecordingRefusal>>,
}

struct Read {
    recording: Arc<Recording>,
    notes: Vec<String>,
    outline: Outline,
}

struct RecordingRefusal {
    message: String,
    question: Option<(RecordingQuestion, Vec<String>)>,
}

enum RecordingChoice {
    Use,
    AnotherFile,
    Cancel,
}

impl RecordingPicker {
    /// Starts by asking for a file.
    pub fn browse(folder: &Path) -> Self {
        let prompt = Some(PathPrompt::open("Open a latency recording", folder, &[]));
        Self { prompt, ..Self::preview(Path::new(""), RecordingAnswers::default()) }
    }

    /// Starts at the preview of this file.
    pub fn preview(path: &Path, answers: RecordingAnswers) -> Self {
        Self { prompt: None, path: path.to_owned(), answers, questions: Vec::new(), reading: None, read: None }
    }

    /// Shows the dialog in `slot`, if there is one, and empties the slot once it is answered or cancelled.
    pub fn finish(slot: &mut Option<Self>, cx: &mut Context) -> Option<ChosenRecording> {
        let mut picker = slot.take()?;
        if let Some(prompt) = &mut picker.prompt {
            *slot = match prompt.show(cx.egui) {
                Some(Picked::Path(path)) => Some(Self::preview(&path, RecordingAnswers::default())),
                Some(Picked::Cancelled) => None,
                None => Some(picker),
            };
            return None;
        }
        picker.read_file(cx);
        let (choice, dismissed) = ui::dialog(cx.egui, "Latency recording", 720.0, |ui| picker.contents(ui));
        match choice.or(dismissed.then_some(RecordingChoice::Cancel)) {
            None => *slot = Some(picker),
            Some(RecordingChoice::AnotherFile) => {
                *slot = Some(Self::browse(picker.path.parent().unwrap_or(Path::new("."))))
            }
            Some(RecordingChoice::Cancel) => {}
            Some(RecordingChoice::Use) => {
                let recording = picker.read?.ok()?.recording;
                cx.remember(&picker.path);
                return Some(ChosenRecording { path: picker.path, answers: picker.answers, recording });
            }
        }
        None
    }

    fn read_file(&mut self, cx: &mut Context) {
        if let Some(outcome) = Job::finish(&mut self.reading) {
            let read =
                outcome.unwrap_or_else(|panic| Err(RecordingRefusal { message: panic.to_string(), question: None }));
            if let Some(asked) = read.as_ref().err().and_then(|refusal| refusal.question.clone()) {
                self.questions.retain(|(question, _)| *question != asked.0);
                self.questions.push(asked);
            }
            self.read = Some(read);
        }
        if self.read.is_none() && self.reading.is_none() {
            let (path, answers) = (self.path.clone(), self.answers.clone());
            self.reading = Some(cx.spawn("Reading a recording", move |_| read(&path, &answers)));
        }
    }

    fn contents(&mut self, ui: &mut Ui) -> Option<RecordingChoice> {
        ui::hint(ui, self.path.display().to_string());
        for (question, choices) in &self.questions {
            let options: Vec<_> = choices.iter().map(|choice| (Some(choice.as_str()), choice.as_str())).collect();
            let mut answer =
                choices.iter().map(String::as_str).find(|choice| self.answers.get(*question) == Some(choice));
            let row = ui.horizontal(|ui| {
                ui.label(question.label());
                if choices.iter().map(|choice| choice.len() + 4).sum::<usize>() <= MOST_SEGMENT_LETTERS {
                    ui::segmented(ui, question.label(), &mut answer, &options).changed()
                } else {
                    ui::select(ui, question.label(), &mut answer, &options).changed()
                }
            });
            if let Some(answer) = answer.filter(|_| row.inner) {
                self.answers = std::mem::take(&mut self.answers).with(*question, answer);
                (self.read, self.reading) = (None, None);
            }
        }
        ui.add_space(space::TIGHT);
        let mut choice = None;
        match &self.read {
            None => choice = ui::progress(ui, "Reading", None).then_some(RecordingChoice::Cancel),
            Some(Ok(read)) => read.show(ui),
            Some(Err(refusal)) if refusal.question.is_none() => ui::inline_error(ui, &refusal.message),
            Some(Err(refusal)) => {
                _ = ui::banner(ui, Tone::Info, &format!("{}. Pick one to see it.", refusal.message), &[])
            }
        }
        ui.add_space(space::GAP);
        ui.horizontal(|ui| {
            let another = ui::button(ui, "Another file…").clicked().then_some(RecordingChoice::AnotherFile);
            let answer = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let readable = matches!(self.read, Some(Ok(_)));
                let used = ui.add_enabled(readable, Button::new("Use this recording").primary()).clicked();
                let cancelled = ui.add(Button::new("Cancel").quiet()).clicked();
                used.then_some(RecordingChoice::Use).or(cancelled.then_some(RecordingChoice::Cancel))
            });
            answer.inner.or(another).or(choice)
        })
        .inner
    }
}

fn read(path: &Path, answers: &RecordingAnswers) -> Result<Read, RecordingRefusal> {
    let text =
        disk::read_text(path).map_err(|error| RecordingRefusal { message: error.to_string(), question: None })?;
    let reading = pings::read(&text, answers).map_err(|error| RecordingRefusal {
        question: error.question(),
        message: error.in_file(path.file_name().unwrap_or_default().display()).to_string(),
    })?;
    Ok(Read { outline: Outline::of(&reading.recording), recording: Arc::new(reading.recording), notes: reading.notes })
}

impl Read {
    fn show(&self, ui: &mut Ui) {
        let summary = &self.outline.summary;
        let stat = |label, value, unit| Stat::new(label, ui::number_text(value, 3), unit);
        let pings = summary.replies + summary.lost;
        Stat::row(
            ui,
            &[
                stat("Median", summary.median_ms, "ms"),
                stat("95th percentile", summary.p95_ms, "ms"),
                stat("Worst", summary.max_ms, "ms"),
                stat("Lost", 100.0 * summary.lost as f64 / pings.max(1) as f64, "%"),
                stat("Pings", pings as f64, ""),
                stat("Length", summary.duration_s, "s"),
            ],
        );
        self.outline.plot().guide(Guide::at_y(summary.median_ms, "median")).height(260.0).show(ui);
        for note in &self.notes {
            ui::hint(ui, note);
        }
        ui::hint(ui, "Each direction gets half of the ping. The recording starts again when it ends.");
    }
}

/// A recording, thinned for plotting.
pub struct Outline {
    summary: Summary,
    round_trip: Vec<[f64; 2]>,
    lost: Vec<[f64; 2]>,
}

impl Outline {
    pub fn of(recording: &Recording) -> Self {
        let (samples, summary) = (recording.samples(), recording.summary());
        let (mut round_trip, mut lost) = (Vec::new(), Vec::new());
        for stretch in samples.chunks(samples.len().div_ceil(STRETCHES).max(1)) {
            let replies = || stretch.iter().filter_map(|sample| Some((sample.round_trip?, sample.at)));
            let mut extremes: Vec<_> = replies().min().into_iter().chain(replies().max()).collect();
            extremes.sort_by_key(|(_, at)| *at);
            extremes.dedup();
            round_trip.extend(extremes.into_iter().map(|(took, at)| [at.secs(), took.ms()]));
            lost.extend(
                stretch
                    .iter()
                    .find(|sample| sample.round_trip.is_none())
                    .map(|sample| [sample.at.secs(), summary.max_ms]),
            );
        }
        Self { summary, round_trip, lost }
    }

    pub fn plot(&self) -> Plot {
        // One long outage would flatten everything else against the axis.
        let spiky = self.summary.min_ms > 0.0 && self.summary.max_ms > 20.0 * self.summary.median_ms;
        let y = PlotAxis::new("Ping", "ms");
        let plot = Plot::new("Recorded ping", PlotAxis::new("Time", "s"), if spiky { y.log() } else { y.include(0.0) })
            .series(Series::line("Ping", self.round_trip.iter().copied()).size(1.0));
        if self.lost.is_empty() {
            return plot;
        }
        let style = ui::SeriesStyle { color: color::BAD, marker: ui::Marker::Cross };
        plot.series(Series::scatter("Lost", self.lost.iter().copied()).style(style).size(2.5))
    }
}
