//! The Bench workspace: set up a sweep, watch its results fill in, compare runs, and look into any point.

mod advice;
mod calibrate;
mod draft;
mod drawing;
mod exports;
mod failures;
mod fields;
mod form;
mod job;
mod library;
mod measuring;
mod memory;
mod player_table;
mod players;
mod plots;
mod questions;
mod request;
mod run_list;
mod tables;
mod watch;

use std::path::Path;

use advice::Adviser;
pub use calibrate::CalibratePane;
use draft::SweepDraft;
use eframe::egui::{Key, Modifiers, Ui};
use exports::{RunExporter, RunFormat};
use failures::Failures;
use form::SweepForm;
use hitlab_import::pings::RecordingAnswers;
use hitlab_lab::RunFile;
use hitlab_schema::Asset;
use hitlab_sim::assets::population::Population;
use hitlab_sim::assets::setup::Setup;
pub use job::{CompareJob, NetcodeJob};
use library::RunLibrary;
use measuring::Measuring;
use player_table::PlayerTableImport;
use plots::Plots;
pub use plots::chart_grid;
use questions::{BenchQuestion, QUESTIONS};
pub use request::PaneRequest;
use run_list::RunList;
pub use tables::table as result_table;
use tables::{Differences, Results};
use watch::WatchPane;

use crate::editor::documents::{Library, LibraryAction, SweepRequest};
use crate::editor::range::RecordingPicker;
use crate::editor::session::Session;
use crate::editor::ui::{Button, Icon, Tone};
use crate::editor::workspace::{
    Context, DockLayout, MenuEntry, Opened, OpenedKind, SweptAsset, Workspace, WorkspaceMemory, panes,
};

panes! {
    pub enum BenchPane {
        Benchmark = "Benchmark",
        Plots = "Plots",
        Calibrate = "Calibrate",
        Results = "Results",
        Compare = "Compare",
        Runs = "Runs",
        Trial = "Trial",
        FailedShots = "Failed shots",
        Requirements = "Requirements",
        Players = "Players",
        Advice = "Advice",
        Alternatives = "Alternatives",
    }
}

/// What Save and Undo go to: whichever was touched last.
#[derive(Clone, Copy, Default, PartialEq)]
enum BenchFocus {
    #[default]
    Run,
    Population,
    /// Advice was applied to it.
    Scenario,
}

#[derive(Default)]
pub struct BenchWorkspace {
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
    adviser: Adviser,
    player_table: Option<PlayerTableImport>,
    /// For a group of the selected population.
    group_picker: Option<RecordingPicker>,
    focus: BenchFocus,
    /// The populations' revision when they were last looked at.
    population_revision: Option<u64>,
    calibrate: CalibratePane,
    /// For a screenshot, the worst row is picked as it comes in.
    staged: bool,
}

impl BenchWorkspace {
    /// Puts a field of the live game on an axis.
    pub fn sweep(&mut self, kind: SweptAsset, sweep: &SweepRequest, live: &Setup, cx: &mut Context) {
        self.draft.sweep(kind, sweep, live);
        cx.show_pane(BenchPane::Benchmark);
    }

    pub fn use_the_spot(&mut self, cx: &mut Context) {
        self.draft.use_the_spot();
        cx.show_pane(BenchPane::Benchmark);
    }

    fn serve(&mut self, request: PaneRequest, session: &mut Session, cx: &mut Context) {
        match request {
            PaneRequest::Run => {
                self.focus = BenchFocus::Run;
                cx.show_pane(BenchPane::Plots);
                self.measuring.start(self.draft.plan(session.game.setup(), &session.libraries), None, cx)
            }
            PaneRequest::Cancel => self.measuring.cancel(),
            PaneRequest::Ask(question) if question.needs_recording => {
                self.picker =
                    (Some(RecordingPicker::browse(session.libraries.scenarios.base_folder())), Some(question));
            }
            PaneRequest::Ask(question) => {
                self.draft.ask(question);
                self.answer(question, session, cx);
            }
            PaneRequest::AddRecording => {
                self.picker = (Some(RecordingPicker::browse(session.libraries.scenarios.base_folder())), None)
            }
            PaneRequest::Pick(id, row) => self.library.picked = Some((id, row)),
            PaneRequest::Rerun(id) => {
                if let Some(run) = self.library.get(id) {
                    self.measuring.start(Ok(run.sweep.plan().clone()), Some(run.name.clone()), cx);
                }
            }
            PaneRequest::Reuse(id) => self.draft = self.library.get(id).map_or(self.draft.clone(), SweepDraft::of),
            PaneRequest::Export(format) => self.exporter.ask(format, &self.library, self.plots.charts()),
            PaneRequest::Calibrate => {
                self.calibrate.ask_for_a_table(session.libraries.scenarios.base_folder());
                cx.show_pane(BenchPane::Calibrate);
            }
            PaneRequest::Compared => cx.show_pane(BenchPane::Compare),
            PaneRequest::ShowAdvice => show_advice(cx),
            PaneRequest::Advise => {
                self.adviser.start(session.game.setup(), &session.libraries.populations, cx);
                show_advice(cx);
            }
            PaneRequest::CancelAdvice => self.adviser.cancel(),
            PaneRequest::Apply(choice) => {
                let scenarios = &mut session.libraries.scenarios;
                scenarios.end_step();
                scenarios.edit(|scenario| choice.apply(&mut scenario.netcode));
                if scenarios.selected().is_unsaved() {
                    cx.notify(Tone::Success, format!("Changed {}. Ctrl+S saves it.", scenarios.selected().name()));
                }
                self.focus = BenchFocus::Scenario;
            }
            PaneRequest::ExportAdvice => self.adviser.export(project_folder(session)),
            PaneRequest::EditPopulation => self.edit_population(cx),
            PaneRequest::ImportPlayers => self.player_table = Some(PlayerTableImport::browse(project_folder(session))),
            PaneRequest::AddRecordedGroup => self.group_picker = Some(RecordingPicker::browse(project_folder(session))),
            PaneRequest::SweepPopulation => {
                self.draft.use_population(session.libraries.populations.selected().name());
                cx.show_pane(BenchPane::Benchmark);
            }
        }
    }

    fn edit_population(&mut self, cx: &mut Context) {
        self.focus = BenchFocus::Population;
        cx.show_pane(BenchPane::Players);
    }

    fn update_population(&mut self, library: &mut Library<Population>, cx: &mut Context) {
        if let Some(population) = PlayerTableImport::finish(&mut self.player_table, cx) {
            library.add(&population.name, &population);
            self.edit_population(cx);
        }
        if let Some(chosen) = RecordingPicker::finish(&mut self.group_picker, cx) {
            players::add_recording(library, chosen);
            self.edit_population(cx);
        }
        if self.population_revision.replace(library.revision()).is_some_and(|seen| seen != library.revision()) {
            self.focus = BenchFocus::Population;
        }
    }

    fn answer(&mut self, question: &BenchQuestion, session: &Session, cx: &mut Context) {
        // A pinned answer to the same question is worth overlaying; a sweep of other axes would bury this one.
        let keys = || question.axes.iter().map(|(key, _)| *key);
        self.library.unpin(|run| {
            run.about().name == question.bench && !run.sweep.axes().iter().map(|axis| &axis.key).eq(keys())
        });
        self.plots.lead_with(question.along);
        self.focus = BenchFocus::Run;
        cx.show_pane(BenchPane::Plots);
        cx.show_pane(BenchPane::Results);
        self.measuring.start(
            self.draft.plan(session.game.setup(), &session.libraries),
            Some(question.text.to_owned()),
            cx,
        );
    }
}

fn show_advice(cx: &mut Context) {
    [BenchPane::Requirements, BenchPane::Advice, BenchPane::Alternatives]
        .into_iter()
        .for_each(|pane| cx.show_pane(pane));
}

fn project_folder(session: &Session) -> &Path {
    session.libraries.populations.project().unwrap_or(Path::new(""))
}

impl Workspace for BenchWorkspace {
    type Pane = BenchPane;
    type Action = PaneRequest;

    fn layout(&self) -> DockLayout {
        DockLayout::row([
            (0.22, DockLayout::tabs(&[BenchPane::Benchmark, BenchPane::Requirements, BenchPane::Players])),
            (
                0.555,
                DockLayout::column([
                    (0.66, DockLayout::tabs(&[BenchPane::Plots, BenchPane::Advice, BenchPane::Calibrate])),
                    (0.34, DockLayout::tabs(&[BenchPane::Results, BenchPane::Compare, BenchPane::Alternatives])),
                ]),
            ),
            (
                0.225,
                DockLayout::column([
                    (0.4, DockLayout::pane(BenchPane::Runs)),
                    (0.6, DockLayout::tabs(&[BenchPane::Trial, BenchPane::FailedShots])),
                ]),
            ),
        ])
    }

    fn pane(&mut self, pane: BenchPane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        if ui.rect_contains_pointer(ui.max_rect()) && ui.input(|input| input.pointer.any_pressed()) {
            self.focus = match pane {
                BenchPane::Players => BenchFocus::Population,
                BenchPane::Requirements | BenchPane::Advice | BenchPane::Alternatives => self.focus,
                _ => BenchFocus::Run,
            };
        }
        let (live, populations) = (session.game.setup(), &mut session.libraries.populations);
        let request = match pane {
            BenchPane::Requirements => self.adviser.requirements(ui, live, populations),
            BenchPane::Players => players::show(ui, populations),
            BenchPane::Advice => self.adviser.page(ui, live, populations.value()),
            BenchPane::Alternatives => self.adviser.alternatives(ui, live),
            BenchPane::Benchmark => {
                self.form.show(ui, &mut self.draft, &self.measuring, &session.game, &session.libraries)
            }
            BenchPane::Plots => self.plots.show(ui, &self.library),
            BenchPane::Calibrate => {
                if self.calibrate.show(ui, session.game.setup(), &mut session.libraries.scenarios, cx) {
                    self.focus = BenchFocus::Scenario;
                }
                None
            }
            BenchPane::Results => self.results.show(ui, &self.library),
            BenchPane::Compare => self.differences.show(ui, &mut self.library, cx),
            BenchPane::Runs => self.run_list.show(ui, &mut self.library, self.measuring.run()),
            BenchPane::Trial => self.watch.show(ui, &self.library, cx),
            BenchPane::FailedShots => self.failures.show(ui, &self.library, cx),
        };
        if let Some(request) = request {
            self.serve(request, session, cx);
            cx.egui.request_repaint();
        }
    }

    fn pane_controls(&mut self, pane: BenchPane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        if pane == BenchPane::Plots
            && let Some(format) = exports::menu(ui, self.library.current().is_some())
        {
            self.serve(PaneRequest::Export(format), session, cx);
        }
        let export = Button::new("Export the page").icon(Icon::Download).quiet();
        if pane == BenchPane::Advice && ui.add_enabled(self.adviser.has_advice(), export).clicked() {
            self.serve(PaneRequest::ExportAdvice, session, cx);
        }
    }

    fn update(&mut self, session: &mut Session, cx: &mut Context) {
        self.measuring.update(&mut self.library);
        self.library.update(cx);
        if self.staged {
            self.library.picked = self.library.current().and_then(|kept| Some((kept.id, watch::worst_row(&kept.run)?)));
        }
        self.exporter.update(cx);
        self.failures.update(cx);
        self.adviser.update(session.game.setup(), &session.libraries.populations, cx);
        self.update_population(&mut session.libraries.populations, cx);
        self.calibrate.update(session.game.setup(), cx);
        if let Some(chosen) = RecordingPicker::finish(&mut self.picker.0, cx) {
            let question = self.picker.1.take();
            question.inspect(|question| self.draft.ask(question));
            self.draft.add_recording(&chosen);
            question.inspect(|question| self.answer(question, session, cx));
        }
    }

    fn entries(&self, _session: &Session) -> Vec<MenuEntry<PaneRequest>> {
        let (busy, shown) = (self.measuring.is_busy(), self.library.current().is_some());
        let run =
            MenuEntry::new("Run the benchmark", PaneRequest::Run).icon(Icon::Play).keys(Modifiers::COMMAND, Key::Enter);
        let basics = [
            run.enabled(!busy),
            MenuEntry::new("Cancel the benchmark", PaneRequest::Cancel).icon(Icon::X).enabled(busy),
            MenuEntry::new("Add a latency recording as an axis…", PaneRequest::AddRecording).icon(Icon::Activity),
            MenuEntry::new("Advise: what should we ship?", PaneRequest::Advise)
                .icon(Icon::Lightbulb)
                .enabled(!self.adviser.is_busy())
                .starts_group(),
            MenuEntry::new("Export the advice…", PaneRequest::ExportAdvice).enabled(self.adviser.has_advice()),
            MenuEntry::new("Import a table of players' pings…", PaneRequest::ImportPlayers).icon(Icon::Users),
            MenuEntry::new("Calibrate to measurements of your build…", PaneRequest::Calibrate).icon(Icon::Ruler),
        ];
        let apply =
            self.adviser.recommended().map(|choice| MenuEntry::new("Apply the advice", PaneRequest::Apply(choice)));
        let grouped =
            |(index, entry): (usize, MenuEntry<PaneRequest>)| if index == 0 { entry.starts_group() } else { entry };
        let questions =
            QUESTIONS.iter().map(|question| MenuEntry::new(question.text, PaneRequest::Ask(question)).enabled(!busy));
        let exports =
            RunFormat::ALL.map(|format| MenuEntry::new(format.label(), PaneRequest::Export(format)).enabled(shown));
        let questions = questions.enumerate().map(grouped);
        basics.into_iter().chain(apply).chain(questions).chain(exports.into_iter().enumerate().map(grouped)).collect()
    }

    fn act(&mut self, action: PaneRequest, session: &mut Session, cx: &mut Context) {
        self.serve(action, session, cx);
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Click a point or row", "Watch one of its trials, and list its failed shots"),
            ("Right-click a run", "Run it again, reuse its settings or delete it"),
        ]
    }

    fn remember(&self, kept: &mut WorkspaceMemory, _session: &Session) {
        memory::remember(kept, &self.draft, &self.library);
        kept.put("requirements", &self.adviser.form);
    }

    fn recall(&mut self, kept: &WorkspaceMemory, _session: &mut Session, _cx: &mut Context) {
        memory::recall(kept, &mut self.draft, &mut self.library);
        kept.fill("requirements", &mut self.adviser.form);
    }

    fn can(&self, action: LibraryAction, session: &Session) -> bool {
        match self.focus {
            BenchFocus::Population => session.libraries.populations.can(action),
            BenchFocus::Scenario => session.libraries.scenarios.can(action),
            BenchFocus::Run => {
                matches!(action, LibraryAction::Save | LibraryAction::SaveAs) && self.library.current().is_some()
            }
        }
    }

    fn run(&mut self, action: LibraryAction, session: &mut Session, cx: &mut Context) {
        match self.focus {
            BenchFocus::Population => session.libraries.populations.run(action),
            BenchFocus::Scenario => session.libraries.scenarios.run(action),
            BenchFocus::Run => self.serve(PaneRequest::Export(RunFormat::Run), session, cx),
        }
    }

    fn open(&mut self, file: &Opened, session: &mut Session, cx: &mut Context) -> Option<Result<(), String>> {
        if file.names(Population::KIND) {
            self.edit_population(cx);
            return Some(session.libraries.populations.open(&file.path).map_err(|error| error.to_string()));
        }
        if file.kind == OpenedKind::Measurements {
            self.calibrate.start(&file.path, session.game.setup(), cx);
            cx.show_pane(BenchPane::Calibrate);
            return Some(Ok(()));
        }
        if file.kind == OpenedKind::PlayerTable {
            self.player_table = Some(PlayerTableImport::preview(file.path.clone()));
            return Some(Ok(()));
        }
        if file.kind == OpenedKind::PingRecording && cx.shown {
            self.picker = (Some(RecordingPicker::preview(&file.path, RecordingAnswers::default())), None);
            return Some(Ok(()));
        }
        file.names(RunFile::KIND).then(|| self.library.import(&file.path).map_err(|error| error.to_string()))
    }

    fn unsaved(&self) -> Vec<String> {
        self.library.unsaved()
    }

    fn save_all(&mut self, _cx: &mut Context) -> bool {
        self.measuring.cancel();
        self.library.save_now()
    }

    fn stage(&mut self, session: &mut Session, cx: &mut Context) {
        self.staged = true;
        self.serve(PaneRequest::Run, session, cx);
    }
}
