//! The Bench workspace: set up a sweep, watch its results fill in, compare runs, and look into any point.

mod draft;
mod drawing;
mod exports;
mod failures;
mod fields;
mod form;
mod library;
mod measuring;
mod plots;
mod questions;
mod run_list;
mod tables;
mod watch;

use draft::SweepDraft;
use eframe::egui::{Key, Modifiers, Ui};
use exports::{RunExporter, RunFormat};
use failures::Failures;
use form::SweepForm;
use hitlab_lab::harness::RunFile;
use hitlab_schema::Asset;
use library::{RunId, RunLibrary};
use measuring::Measuring;
use plots::Plots;
pub use plots::chart_grid;
use questions::{BenchQuestion, QUESTIONS};
use run_list::RunList;
use tables::{Differences, Results};
use watch::WatchPane;

use crate::editor::documents::LibraryAction;
use crate::editor::range::RecordingPicker;
use crate::editor::shell::{Command, Context, DockLayout, MenuEntry, Opened, OpenedKind, Session, Workspace};
use crate::editor::ui::Icon;

const BENCHMARK: &str = "Benchmark";
const PLOTS: &str = "Plots";
const RESULTS: &str = "Results";
const COMPARE: &str = "Compare";
const RUNS: &str = "Runs";
const TRIAL: &str = "Trial";
const FAILED_SHOTS: &str = "Failed shots";

pub fn workspace(_cx: &mut Context) -> Box<dyn Workspace> {
    Box::<BenchWorkspace>::default()
}

#[derive(Default)]
struct BenchWorkspace {
    draft: SweepDraft,
    library: RunLibrary,
    measuring: Measuring,
    exporter: RunExporter,
    /// With the question to ask once a recording is chosen.
    picker: (Option<RecordingPicker>, Option<&'static BenchQuestion>),
    form: SweepForm,
    plots: Plots,
    results: Results,
    differences: Differences,
    run_list: RunList,
    watch: WatchPane,
    failures: Failures,
    /// For a screenshot, the worst row is picked as it comes in.
    staged: bool,
}

/// What a pane asks of the rest of the workspace.
enum PaneRequest {
    Run,
    Cancel,
    Ask(&'static BenchQuestion),
    AddRecording,
    /// Look into a row of a run.
    Pick(RunId, usize),
    Rerun(RunId),
    /// Put a run's settings in the form.
    Reuse(RunId),
    Export(RunFormat),
    Compared,
}

impl BenchWorkspace {
    fn serve(&mut self, request: PaneRequest, cx: &mut Context) {
        match request {
            PaneRequest::Run => self.measuring.start(self.draft.plan(cx.session), None, cx),
            PaneRequest::Cancel => self.measuring.cancel(),
            PaneRequest::Ask(question) if question.needs_recording => {
                self.picker = (Some(RecordingPicker::browse(cx.session.scenario_folder())), Some(question));
            }
            PaneRequest::Ask(question) => {
                self.draft.ask(question);
                self.answer(question, cx);
            }
            PaneRequest::AddRecording => {
                self.picker = (Some(RecordingPicker::browse(cx.session.scenario_folder())), None)
            }
            PaneRequest::Pick(id, row) => self.library.picked = Some((id, row)),
            PaneRequest::Rerun(id) => {
                if let Some(run) = self.library.get(id) {
                    self.measuring.start(Ok(run.sweep.plan().clone()), Some(run.name.clone()), cx);
                }
            }
            PaneRequest::Reuse(id) => self.draft = self.library.get(id).map_or(self.draft.clone(), SweepDraft::of),
            PaneRequest::Export(format) => self.exporter.ask(format, &self.library, self.plots.charts()),
            PaneRequest::Compared => cx.emit(Command::ShowPane(COMPARE)),
        }
    }

    fn answer(&mut self, question: &BenchQuestion, cx: &mut Context) {
        // A pinned answer to the same question is worth overlaying; a sweep of other axes would bury this one.
        let keys = || question.axes.iter().map(|(key, _)| *key);
        self.library.unpin(|run| {
            run.about().name == question.bench && !run.sweep.axes().iter().map(|axis| &axis.key).eq(keys())
        });
        self.plots.lead_with(question.along);
        cx.emit(Command::ShowPane(RESULTS));
        self.measuring.start(self.draft.plan(cx.session), Some(question.text.to_owned()), cx);
    }
}

impl Workspace for BenchWorkspace {
    fn layout(&self) -> DockLayout {
        DockLayout::row([
            (0.22, DockLayout::pane(BENCHMARK)),
            (
                0.555,
                DockLayout::column([(0.62, DockLayout::pane(PLOTS)), (0.38, DockLayout::tabs(&[RESULTS, COMPARE]))]),
            ),
            (
                0.225,
                DockLayout::column([(0.45, DockLayout::pane(RUNS)), (0.55, DockLayout::tabs(&[TRIAL, FAILED_SHOTS]))]),
            ),
        ])
    }

    fn pane(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        let request = match title {
            BENCHMARK => self.form.show(ui, &mut self.draft, &self.measuring, cx.session),
            PLOTS => self.plots.show(ui, &self.library),
            RESULTS => self.results.show(ui, &self.library),
            COMPARE => self.differences.show(ui, &mut self.library, cx),
            RUNS => self.run_list.show(ui, &mut self.library, self.measuring.run()),
            TRIAL => self.watch.show(ui, &self.library, cx),
            _ => self.failures.show(ui, &self.library, cx),
        };
        if let Some(request) = request {
            self.serve(request, cx);
            cx.egui.request_repaint();
        }
    }

    fn pane_controls(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        if title == PLOTS
            && let Some(format) = exports::menu(ui, self.library.current().is_some())
        {
            self.serve(PaneRequest::Export(format), cx);
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.measuring.update(&mut self.library);
        self.library.update(cx);
        if self.staged {
            self.library.picked = self.library.current().and_then(|kept| Some((kept.id, watch::worst_row(&kept.run)?)));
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

    fn entries(&self, _session: &Session) -> Vec<MenuEntry> {
        let (busy, shown) = (self.measuring.is_busy(), self.library.current().is_some());
        let run = MenuEntry::own("Run the benchmark", "run").icon(Icon::Play).keys(Modifiers::COMMAND, Key::Enter);
        let basics = [
            run.enabled(!busy),
            MenuEntry::own("Cancel the benchmark", "cancel").icon(Icon::X).enabled(busy),
            MenuEntry::own("Add a latency recording as an axis…", "recording").icon(Icon::Activity),
        ];
        let grouped = |(index, entry): (usize, MenuEntry)| if index == 0 { entry.starts_group() } else { entry };
        let questions = QUESTIONS.iter().map(|question| MenuEntry::own(question.text, question.text).enabled(!busy));
        let exports = RunFormat::ALL.map(|format| MenuEntry::own(format.label(), format.label()).enabled(shown));
        let questions = questions.enumerate().map(grouped);
        basics.into_iter().chain(questions).chain(exports.into_iter().enumerate().map(grouped)).collect()
    }

    fn act(&mut self, id: &str, cx: &mut Context) {
        let asked = QUESTIONS.iter().find(|question| question.text == id).map(PaneRequest::Ask);
        let request = match id {
            "run" => Some(PaneRequest::Run),
            "cancel" => Some(PaneRequest::Cancel),
            "recording" => Some(PaneRequest::AddRecording),
            _ => asked.or(RunFormat::ALL.into_iter().find(|format| format.label() == id).map(PaneRequest::Export)),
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

    fn can(&self, action: LibraryAction, _session: &Session) -> bool {
        matches!(action, LibraryAction::Save | LibraryAction::SaveAs) && self.library.current().is_some()
    }

    fn run(&mut self, _action: LibraryAction, cx: &mut Context) {
        self.serve(PaneRequest::Export(RunFormat::Run), cx);
    }

    fn open(&mut self, file: &Opened, cx: &mut Context) -> Option<Result<(), String>> {
        if file.kind == OpenedKind::Other && cx.shown {
            self.picker = (Some(RecordingPicker::preview(&file.path, None)), None);
            return Some(Ok(()));
        }
        file.names(RunFile::KIND).then(|| self.library.import(&file.path).map_err(|error| error.to_string()))
    }

    fn receive(&mut self, command: Command, cx: &mut Context) {
        if let Command::Sweep(kind, sweep) = command {
            self.draft.sweep(kind, &sweep, cx.session.setup());
            cx.emit(Command::ShowPane(BENCHMARK));
        }
    }

    fn unsaved(&self) -> Vec<String> {
        self.library.unsaved()
    }

    fn save_all(&mut self, _cx: &mut Context) -> bool {
        self.measuring.cancel();
        self.library.save_now()
    }

    fn stage(&mut self, cx: &mut Context) {
        self.staged = true;
        self.serve(PaneRequest::Run, cx);
    }
}
