//! The Shots workspace: shot logs from any engine, judged again, diagnosed, and inspected one shot at a time.

mod compare;
mod findings;
mod inspector;
mod kill_cam;
mod link;
mod list;
mod logs;
mod report;
mod sdk;
mod source;
mod stage;

use eframe::egui::{Key, Modifiers, Ui};
use hitlab_sdk::LoggerKit;
use hitlab_sim::assets::setup::Setup;

use self::compare::LogDifferences;
use self::inspector::{InspectorWish, LoggedShotInspector};
use self::kill_cam::LoggedKillCam;
use self::link::LiveLinkPane;
use self::list::LoggedShotList;
use self::logs::Logs;
use self::report::BugReporter;
pub use self::sdk::LoggerWriter;
use self::source::LogSource;
use self::stage::LogLevel;
use crate::editor::documents::LibraryAction;
use crate::editor::session::Session;
use crate::editor::ui::{self, Icon};
use crate::editor::workspace::{Command, Context, DockLayout, MenuEntry, Opened, OpenedKind, Workspace, panes};
use crate::platform::disk;
use crate::platform::shot_logs::holds_logs;

panes! {
    pub enum ShotsPane {
        Logs = "Logs",
        Findings = "Diagnosis",
        KillCam = "Kill cam",
        Compare = "Compare",
        Link = "Live link",
        Shots = "Shots",
        Inspector = "Shot inspector",
    }
}
const SIMULATE: &str = "Log the live scenario's shots";

#[derive(Clone, Copy)]
pub enum ShotsAction {
    Simulate,
    SwitchLink,
    KillCam,
    BugReport,
    Previous,
    Next,
    WriteLogger(&'static LoggerKit),
}

#[derive(Default)]
pub struct ShotsWorkspace {
    logs: Logs,
    link: LiveLinkPane,
    level: LogLevel,
    kill_cam: LoggedKillCam,
    differences: LogDifferences,
    reporter: BugReporter,
    list: LoggedShotList,
    inspector: LoggedShotInspector,
    logger_writer: LoggerWriter,
}

impl ShotsWorkspace {
    /// The names of the logs that have been read and that came from an engine.
    pub fn engine_logs(&self) -> Vec<String> {
        self.logs.of_engines().collect()
    }
}

impl Workspace for ShotsWorkspace {
    type Pane = ShotsPane;
    type Action = ShotsAction;

    fn layout(&self) -> DockLayout {
        let middle = DockLayout::column([
            (0.66, DockLayout::tabs(&[ShotsPane::Findings, ShotsPane::KillCam, ShotsPane::Compare])),
            (0.34, DockLayout::pane(ShotsPane::Shots)),
        ]);
        DockLayout::row([
            (
                0.175,
                DockLayout::column([
                    (0.66, DockLayout::pane(ShotsPane::Logs)),
                    (0.34, DockLayout::pane(ShotsPane::Link)),
                ]),
            ),
            (0.575, middle),
            (0.25, DockLayout::pane(ShotsPane::Inspector)),
        ])
    }

    fn pane(&mut self, pane: ShotsPane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        match (pane, self.logs.shown_mut()) {
            (ShotsPane::Logs, _) => self.logs.show(ui, session.game.setup(), cx),
            (ShotsPane::Findings, Some(log)) => findings::show(ui, log),
            (ShotsPane::Findings, None) => self.logs.show_absence(ui, cx),
            (ShotsPane::Shots, log) => self.list.show(ui, log),
            (ShotsPane::KillCam, log) => {
                self.kill_cam.show(ui, cx, log.as_deref(), &mut self.level, &session.libraries.maps)
            }
            (ShotsPane::Compare, _) => self.differences.show(ui, &self.logs, cx),
            (ShotsPane::Link, _) => self.link.show(ui, &mut session.preferences.link, &mut self.logs, cx),
            (ShotsPane::Inspector, log) => match self.inspector.show(ui, cx, log.as_deref()) {
                Some(InspectorWish::KillCam) => self.act(ShotsAction::KillCam, session, cx),
                Some(InspectorWish::BugReport) => self.act(ShotsAction::BugReport, session, cx),
                None => {}
            },
        }
    }

    fn pane_controls(&mut self, pane: ShotsPane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        if pane == ShotsPane::Link {
            self.logger_writer.button(ui);
        }
        if pane == ShotsPane::Logs {
            if ui::icon_button(ui, Icon::FolderOpen, "Open a shot log…").clicked() {
                cx.emit(Command::File(LibraryAction::Open));
            }
            if ui::icon_button(ui, Icon::Plus, SIMULATE).clicked() {
                self.act(ShotsAction::Simulate, session, cx);
            }
        }
    }

    fn update(&mut self, session: &mut Session, cx: &mut Context) {
        let libraries = &session.libraries;
        self.link.update(session.preferences.link, (&libraries.weapons, &libraries.profiles), &mut self.logs, cx);
        self.reporter.update(&mut self.level, &libraries.maps, cx);
        self.logs.update(cx);
        self.logger_writer.update(cx);
    }

    fn entries(&self, session: &Session) -> Vec<MenuEntry<ShotsAction>> {
        let has_shot = self.logs.shown().is_some_and(|log| log.shot.is_some());
        let link = if session.preferences.link.listens { "Stop the live link" } else { "Listen on the live link" };
        let step = |label, action, key| {
            MenuEntry::new(label, action).keys(Modifiers::NONE, key).enabled(self.logs.shown().is_some())
        };
        let mut entries = vec![
            MenuEntry::new(SIMULATE, ShotsAction::Simulate).icon(Icon::Plus),
            MenuEntry::new(link, ShotsAction::SwitchLink).icon(Icon::Radio),
            MenuEntry::new("Play the logged shot's kill cam", ShotsAction::KillCam)
                .icon(Icon::Clapperboard)
                .enabled(has_shot)
                .starts_group(),
            MenuEntry::new("Export a bug report…", ShotsAction::BugReport).icon(Icon::Bug).enabled(has_shot),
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
            (ShotsAction::WriteLogger(kit), _) => self.logger_writer.begin(kit),
            (ShotsAction::SwitchLink, _) => session.preferences.link.listens ^= true,
            (ShotsAction::KillCam, _) => {
                self.kill_cam.play();
                cx.show_pane(ShotsPane::KillCam);
            }
            (ShotsAction::BugReport, Some(log)) => self.reporter.begin(log, session.libraries.maps.project()),
            (ShotsAction::Previous | ShotsAction::Next | ShotsAction::BugReport, None) => {}
        }
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[("Click a point or bar", "Inspect its shot")]
    }

    fn can(&self, action: LibraryAction, _session: &Session) -> bool {
        action == LibraryAction::Close && self.logs.has_any()
    }

    fn run(&mut self, _action: LibraryAction, _session: &mut Session, _cx: &mut Context) {
        self.logs.close_selected();
    }

    fn open(&mut self, file: &Opened, _session: &mut Session, cx: &mut Context) -> Option<Result<(), String>> {
        // One that also holds assets goes to the workspace that is shown.
        let is_folder_of_logs = file.kind == OpenedKind::Folder
            && holds_logs(&file.path)
            && (cx.shown || disk::files_if_any(&file.path).is_empty());
        (file.kind == OpenedKind::ShotLog || is_folder_of_logs)
            .then(|| self.logs.add(LogSource::Files(vec![file.path.clone()]), cx))
            .map(Ok)
    }

    fn stage(&mut self, _session: &mut Session, cx: &mut Context) {
        let mut setup = Setup::standard();
        setup.scenario.netcode.flaws.clock_bias_ms = 40.0;
        setup.each_link(|link| link.each_direction(|leg| leg.jitter_ms = 8.0));
        self.logs.add(LogSource::Simulated(setup.into()), cx);
    }
}
