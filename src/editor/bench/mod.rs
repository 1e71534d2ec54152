//! The Bench workspace: set up a sweep, watch its results fill in, compare runs, and look into any point.

mod draft;
mod drawing;
mod exports;
mod failures;
mod fields;
mod form;
mod measuring;
mod plots;
mod questions;
mod run_list;
mod shelf;
mod tables;
mod watch;

use eframe::egui::{Key, Modifiers, Ui};

use crate::assets::schema::Asset;
use crate::bench::lab::RunFile;
use crate::editor::documents::Action;
use crate::editor::range::RecordingPicker;
use crate::editor::shell::{Command, Context, Entry, FileKind, Layout, Opened, Session, Workspace};
use crate::editor::ui::Icon;
use draft::Draft;
use exports::{Exporter, Format};
use failures::Failures;
use form::Form;
use measuring::Measuring;
use plots::Plots;
pub use plots::chart_grid;
use questions::{QUESTIONS, Question};
use run_list::RunList;
use shelf::{RunId, Shelf};
use tables::{Differences, Results};
use watch::Watch;

const BENCHMARK: &str = "Benchmark";
const PLOTS: &str = "Plots";
const RESULTS: &str = "Results";
const COMPARE: &str = "Compare";
const RUNS: &str = "Runs";
const TRIAL: &str = "Trial";
const FAILED_SHOTS: &str = "Failed shots";

pub fn workspace(_cx: &mut Context) -> Box<dyn Workspace> {
    Box::<Bench>::default()
}

#[derive(Default)]
struct Bench {
    draft: Draft,
    shelf: Shelf,
    measuring: Measuring,
    exporter: Exporter,
    /// With the question to ask once a recording is chosen.
    picker: (Option<RecordingPicker>, Option<&'static Question>),
    form: Form,
    plots: Plots,
    results: Results,
    differences: Differences,
    run_list: RunList,
    watch: Watch,
    failures: Failures,
    /// For a screenshot, the worst row is picked as it comes in.
    staged: bool,
}

/// What a pane asks of the rest of the workspace.
enum Request {
    Run,
    Cancel,
    Ask(&'static Question),
    AddRecording,
    /// Look into a row of a run.
    Pick(RunId, usize),
    Rerun(RunId),
    /// Put a run's settings in the form.
    Reuse(RunId),
    Export(Format),
    Compared,
}

impl Bench {
    fn serve(&mut self, request: Request, cx: &mut Context) {
        match request {
            Request::Run => self.measuring.start(self.draft.plan(cx.session), None, cx),
            Request::Cancel => self.measuring.cancel(),
            Request::Ask(question) if question.needs_recording => {
                self.picker = (Some(RecordingPicker::browse(cx.session.scenario_folder())), Some(question));
            }
            Request::Ask(question) => {
                self.draft.ask(question);
                self.answer(question, cx);
            }
            Request::AddRecording => self.picker = (Some(RecordingPicker::browse(cx.session.scenario_folder())), None),
            Request::Pick(id, row) => self.shelf.picked = Some((id, row)),
            Request::Rerun(id) => {
                if let Some(run) = self.shelf.get(id) {
                    self.measuring.start(Ok(run.sweep.plan().clone()), Some(run.name.clone()), cx);
                }
            }
            Request::Reuse(id) => self.draft = self.shelf.get(id).map_or(self.draft.clone(), Draft::of),
            Request::Export(format) => self.exporter.ask(format, &self.shelf, self.plots.charts()),
            Request::Compared => cx.emit(Command::ShowPane(COMPARE)),
        }
    }

    fn answer(&mut self, question: &Question, cx: &mut Context) {
        // A pinned answer to the same question is worth overlaying; a sweep of other axes would bury this one.
        let keys = || question.axes.iter().map(|(key, _)| *key);
        self.shelf.unpin(|run| {
            run.about().name == question.bench && !run.sweep.axes().iter().map(|axis| &axis.key).eq(keys())
        });
        self.plots.lead_with(question.along);
        cx.emit(Command::ShowPane(RESULTS));
        self.measuring.start(self.draft.plan(cx.session), Some(question.text.to_owned()), cx);
    }
}

impl Workspace for Bench {
    fn layout(&self) -> Layout {
        Layout::row([
            (0.22, Layout::pane(BENCHMARK)),
            (0.555, Layout::column([(0.62, Layout::pane(PLOTS)), (0.38, Layout::tabs(&[RESULTS, COMPARE]))])),
            (0.225, Layout::column([(0.45, Layout::pane(RUNS)), (0.55, Layout::tabs(&[TRIAL, FAILED_SHOTS]))])),
        ])
    }

    fn pane(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        let request = match title {
            BENCHMARK => self.form.show(ui, &mut self.draft, &self.measuring, cx.session),
            PLOTS => self.plots.show(ui, &self.shelf),
            RESULTS => self.results.show(ui, &self.shelf),
            COMPARE => self.differences.show(ui, &mut self.shelf, cx),
            RUNS => self.run_list.show(ui, &mut self.shelf, self.measuring.run()),
            TRIAL => self.watch.show(ui, &self.shelf, cx),
            _ => self.failures.show(ui, &self.shelf, cx),
        };
        if let Some(request) = request {
            self.serve(request, cx);
            cx.egui.request_repaint();
        }
    }

    fn pane_controls(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        if title == PLOTS
            && let Some(format) = exports::menu(ui, self.shelf.current().is_some())
        {
            self.serve(Request::Export(format), cx);
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.measuring.update(&mut self.shelf);
        self.shelf.update(cx);
        if self.staged {
            self.shelf.picked = self.shelf.current().and_then(|kept| Some((kept.id, watch::worst_row(&kept.run)?)));
        }
        self.exporter.update(cx);
        self.failures.update(cx);
        if let Some(chosen) = RecordingPicker::finish(&mut self.picker.0, cx) {
            let question = self.picker.1.take();
            question.inspect(|question| self.draft.ask(question));
            self.draft.add_recording(&chosen);
            question.inspect(|question| self.answer(question, cx));
        }
    }

    fn entries(&self, _session: &Session) -> Vec<Entry> {
        let (busy, shown) = (self.measuring.is_busy(), self.shelf.current().is_some());
        let run = Entry::own("Run the benchmark", "run").icon(Icon::Play).keys(Modifiers::COMMAND, Key::Enter);
        let basics = [
            run.enabled(!busy),
            Entry::own("Cancel the benchmark", "cancel").icon(Icon::X).enabled(busy),
            Entry::own("Add a latency recording as an axis…", "recording").icon(Icon::Activity),
        ];
        let grouped = |(index, entry): (usize, Entry)| if index == 0 { entry.starts_group() } else { entry };
        let questions = QUESTIONS.iter().map(|question| Entry::own(question.text, question.text).enabled(!busy));
        let exports = Format::ALL.map(|format| Entry::own(format.label(), format.label()).enabled(shown));
        let questions = questions.enumerate().map(grouped);
        basics.into_iter().chain(questions).chain(exports.into_iter().enumerate().map(grouped)).collect()
    }

    fn act(&mut self, id: &str, cx: &mut Context) {
        let asked = QUESTIONS.iter().find(|question| question.text == id).map(Request::Ask);
        let request = match id {
            "run" => Some(Request::Run),
            "cancel" => Some(Request::Cancel),
            "recording" => Some(Request::AddRecording),
            _ => asked.or(Format::ALL.into_iter().find(|format| format.label() == id).map(Request::Export)),
        };
        if let Some(request) = request {
            self.serve(request, cx);
        }
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Click a point or row", "Watch one of its trials, and list its failed shots"),
            ("Right-click a run", "Run it again, reuse its settings or delete it"),
        ]
    }

    fn can(&self, action: Action, _session: &Session) -> bool {
        matches!(action, Action::Save | Action::SaveAs) && self.shelf.current().is_some()
    }

    fn run(&mut self, _action: Action, cx: &mut Context) {
        self.serve(Request::Export(Format::Run), cx);
    }

    fn open(&mut self, file: &Opened, cx: &mut Context) -> Option<Result<(), String>> {
        if file.kind == FileKind::Other && cx.shown {
            self.picker = (Some(RecordingPicker::preview(&file.path, None)), None);
            return Some(Ok(()));
        }
        file.names(RunFile::KIND).then(|| self.shelf.import(&file.path).map_err(|error| error.to_string()))
    }

    fn receive(&mut self, command: Command, cx: &mut Context) {
        if let Command::Sweep(kind, sweep) = command {
            self.draft.sweep(kind, &sweep, cx.session.setup());
            cx.emit(Command::ShowPane(BENCHMARK));
        }
    }

    fn unsaved(&self) -> Vec<String> {
        self.shelf.unsaved()
    }

    fn save_all(&mut self, _cx: &mut Context) -> bool {
        self.measuring.cancel();
        self.shelf.save_now()
    }

    fn stage(&mut self, cx: &mut Context) {
        self.staged = true;
        self.serve(Request::Run, cx);
    }
}
