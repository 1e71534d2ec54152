//! The Shots workspace: shot logs from any engine, judged again, diagnosed, and inspected one shot at a time.

mod findings;
mod inspector;
mod list;
mod logs;

use eframe::egui::{Key, Modifiers, Ui};
use hitlab_sim::assets::setup::Setup;

use self::findings::FindingsPane;
use self::inspector::LoggedShotInspector;
use self::list::LoggedShotList;
use self::logs::{LogSource, Logs};
use crate::editor::documents::LibraryAction;
use crate::editor::shell::{Command, Context, DockLayout, MenuEntry, Opened, OpenedKind, Session, Workspace};
use crate::editor::ui::{self, Icon};

const LOGS: &str = "Logs";
const FINDINGS: &str = "Diagnosis";
const SHOTS: &str = "Shots";
const INSPECTOR: &str = "Shot inspector";
const SIMULATE: &str = "Log the live scenario's shots";

pub fn workspace(_cx: &mut Context) -> Box<dyn Workspace> {
    Box::<ShotsWorkspace>::default()
}

#[derive(Default)]
struct ShotsWorkspace {
    logs: Logs,
    findings: FindingsPane,
    list: LoggedShotList,
    inspector: LoggedShotInspector,
}

impl Workspace for ShotsWorkspace {
    fn layout(&self) -> DockLayout {
        let middle = DockLayout::column([(0.66, DockLayout::pane(FINDINGS)), (0.34, DockLayout::pane(SHOTS))]);
        DockLayout::row([(0.175, DockLayout::pane(LOGS)), (0.575, middle), (0.25, DockLayout::pane(INSPECTOR))])
    }

    fn pane(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        match (title, self.logs.shown_mut()) {
            (LOGS, _) => self.logs.show(ui, cx),
            (FINDINGS, Some(log)) => self.findings.show(ui, log),
            (FINDINGS, None) => self.logs.show_absence(ui, cx),
            (SHOTS, log) => self.list.show(ui, log),
            (_, log) => self.inspector.show(ui, cx, log.as_deref()),
        }
    }

    fn pane_controls(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        if title == LOGS {
            if ui::icon_button(ui, Icon::FolderOpen, "Open a shot log…").clicked() {
                cx.emit(Command::File(LibraryAction::Open));
            }
            if ui::icon_button(ui, Icon::Plus, SIMULATE).clicked() {
                self.act("simulate", cx);
            }
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.logs.update(cx);
    }

    fn entries(&self, _session: &Session) -> Vec<MenuEntry> {
        let step =
            |label, id, key| MenuEntry::own(label, id).keys(Modifiers::NONE, key).enabled(self.logs.shown().is_some());
        vec![
            MenuEntry::own(SIMULATE, "simulate").icon(Icon::Plus),
            step("Previous logged shot", "previous", Key::B).starts_group(),
            step("Next logged shot", "next", Key::N),
        ]
    }

    fn act(&mut self, id: &str, cx: &mut Context) {
        match (id, self.logs.shown_mut()) {
            ("simulate", _) => self.logs.add(LogSource::Simulated(cx.session.setup().clone().into()), cx),
            (_, Some(log)) => self.list.step(log, id == "next"),
            (_, None) => {}
        }
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[("Click a point or bar", "Inspect a shot that it stands for")]
    }

    fn can(&self, action: LibraryAction, _session: &Session) -> bool {
        action == LibraryAction::Close && self.logs.has_any()
    }

    fn run(&mut self, _action: LibraryAction, _cx: &mut Context) {
        self.logs.close_selected();
    }

    fn open(&mut self, file: &Opened, cx: &mut Context) -> Option<Result<(), String>> {
        (file.kind == OpenedKind::ShotLog).then(|| self.logs.add(LogSource::File(file.path.clone()), cx)).map(Ok)
    }

    fn stage(&mut self, cx: &mut Context) {
        let mut setup = Setup::standard();
        setup.scenario.netcode.flaws.clock_bias_ms = 40.0;
        setup.each_link(|link| link.each_way(|leg| leg.jitter_ms = 8.0));
        self.logs.add(LogSource::Simulated(setup.into()), cx);
    }
}
