//! The Shots workspace: shot logs from any engine, judged again, diagnosed, and inspected one shot at a time.

mod findings;
mod inspector;
mod list;
mod logs;
mod sdk;

use eframe::egui::{Key, Modifiers, Ui};
use hitlab_sdk::LoggerKit;
use hitlab_sim::assets::setup::Setup;

use self::findings::FindingsPane;
use self::inspector::LoggedShotInspector;
use self::list::LoggedShotList;
use self::logs::{LogSource, Logs};
use self::sdk::LoggerWriter;
use crate::editor::documents::LibraryAction;
use crate::editor::session::Session;
use crate::editor::ui::{self, Icon};
use crate::editor::workspace::{Command, Context, DockLayout, MenuEntry, Opened, OpenedKind, Workspace, panes};

panes! {
    pub enum ShotsPane {
        Logs = "Logs",
        Findings = "Diagnosis",
        Shots = "Shots",
        Inspector = "Shot inspector",
    }
}
const SIMULATE: &str = "Log the live scenario's shots";

#[derive(Clone, Copy)]
pub enum ShotsAction {
    Simulate,
    Previous,
    Next,
    WriteLogger(&'static LoggerKit),
}

#[derive(Default)]
pub struct ShotsWorkspace {
    logs: Logs,
    findings: FindingsPane,
    list: LoggedShotList,
    inspector: LoggedShotInspector,
    logger_writer: LoggerWriter,
}

impl Workspace for ShotsWorkspace {
    type Pane = ShotsPane;
    type Action = ShotsAction;

    fn layout(&self) -> DockLayout {
        let middle = DockLayout::column([
            (0.66, DockLayout::pane(ShotsPane::Findings)),
            (0.34, DockLayout::pane(ShotsPane::Shots)),
        ]);
        DockLayout::row([
            (0.175, DockLayout::pane(ShotsPane::Logs)),
            (0.575, middle),
            (0.25, DockLayout::pane(ShotsPane::Inspector)),
        ])
    }

    fn pane(&mut self, pane: ShotsPane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        match (pane, self.logs.shown_mut()) {
            (ShotsPane::Logs, _) => self.logs.show(ui, session.game.setup(), cx),
            (ShotsPane::Findings, Some(log)) => self.findings.show(ui, log),
            (ShotsPane::Findings, None) => self.logs.show_absence(ui, cx),
            (ShotsPane::Shots, log) => self.list.show(ui, log),
            (ShotsPane::Inspector, log) => self.inspector.show(ui, cx, log.as_deref()),
        }
    }

    fn pane_controls(&mut self, pane: ShotsPane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        if pane == ShotsPane::Logs {
            if ui::icon_button(ui, Icon::FolderOpen, "Open a shot log…").clicked() {
                cx.emit(Command::File(LibraryAction::Open));
            }
            if ui::icon_button(ui, Icon::Plus, SIMULATE).clicked() {
                self.act(ShotsAction::Simulate, session, cx);
            }
        }
    }

    fn update(&mut self, _session: &mut Session, cx: &mut Context) {
        self.logs.update(cx);
        self.logger_writer.update(cx);
    }

    fn entries(&self, _session: &Session) -> Vec<MenuEntry<ShotsAction>> {
        let step = |label, action, key| {
            MenuEntry::new(label, action).keys(Modifiers::NONE, key).enabled(self.logs.shown().is_some())
        };
        let mut entries = vec![
            MenuEntry::new(SIMULATE, ShotsAction::Simulate).icon(Icon::Plus),
            step("Previous logged shot", ShotsAction::Previous, Key::B).starts_group(),
            step("Next logged shot", ShotsAction::Next, Key::N),
        ];
        entries.extend(LoggerWriter::entries().map(|entry| entry.map(ShotsAction::WriteLogger)));
        entries
    }

    fn act(&mut self, action: ShotsAction, session: &mut Session, cx: &mut Context) {
        match (action, self.logs.shown_mut()) {
            (ShotsAction::Simulate, _) => self.logs.add(LogSource::Simulated(session.game.setup().clone().into()), cx),
            (ShotsAction::Previous, Some(log)) => self.list.step(log, false),
            (ShotsAction::Next, Some(log)) => self.list.step(log, true),
            (ShotsAction::Previous | ShotsAction::Next, None) => {}
            (ShotsAction::WriteLogger(kit), _) => self.logger_writer.begin(kit),
        }
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[("Click a point or bar", "Inspect a shot that it stands for")]
    }

    fn can(&self, action: LibraryAction, _session: &Session) -> bool {
        action == LibraryAction::Close && self.logs.has_any()
    }

    fn run(&mut self, _action: LibraryAction, _session: &mut Session, _cx: &mut Context) {
        self.logs.close_selected();
    }

    fn open(&mut self, file: &Opened, _session: &mut Session, cx: &mut Context) -> Option<Result<(), String>> {
        (file.kind == OpenedKind::ShotLog).then(|| self.logs.add(LogSource::Files(vec![file.path.clone()]), cx)).map(Ok)
    }

    fn stage(&mut self, _session: &mut Session, cx: &mut Context) {
        let mut setup = Setup::standard();
        setup.scenario.netcode.flaws.clock_bias_ms = 40.0;
        setup.each_link(|link| link.each_direction(|leg| leg.jitter_ms = 8.0));
        self.logs.add(LogSource::Simulated(setup.into()), cx);
    }
}
