//! The Shots workspace: shot logs from any engine, judged again, diagnosed, and inspected one shot at a time.

mod findings;
mod inspector;
mod list;
mod logs;

use eframe::egui::{Key, Modifiers, Ui};

use self::findings::Findings;
use self::inspector::Inspector;
use self::list::ShotList;
use self::logs::{Logs, Source};
use crate::assets::setup::Setup;
use crate::editor::documents::Action;
use crate::editor::shell::{Command, Context, Entry, FileKind, Layout, Opened, Session, Workspace};
use crate::editor::ui::{self, Icon};

const LOGS: &str = "Logs";
const FINDINGS: &str = "Diagnosis";
const SHOTS: &str = "Shots";
const INSPECTOR: &str = "Shot inspector";
const SIMULATE: &str = "Log the live scenario's shots";

pub fn workspace(_cx: &mut Context) -> Box<dyn Workspace> {
    Box::<Shots>::default()
}

#[derive(Default)]
struct Shots {
    logs: Logs,
    findings: Findings,
    list: ShotList,
    inspector: Inspector,
}

impl Workspace for Shots {
    fn layout(&self) -> Layout {
        let middle = Layout::column([(0.66, Layout::pane(FINDINGS)), (0.34, Layout::pane(SHOTS))]);
        Layout::row([(0.175, Layout::pane(LOGS)), (0.575, middle), (0.25, Layout::pane(INSPECTOR))])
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
                cx.emit(Command::File(Action::Open));
            }
            if ui::icon_button(ui, Icon::Plus, SIMULATE).clicked() {
                self.act("simulate", cx);
            }
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.logs.update(cx);
    }

    fn entries(&self, _session: &Session) -> Vec<Entry> {
        let step =
            |label, id, key| Entry::own(label, id).keys(Modifiers::NONE, key).enabled(self.logs.shown().is_some());
        vec![
            Entry::own(SIMULATE, "simulate").icon(Icon::Plus),
            step("Previous logged shot", "previous", Key::B).starts_group(),
            step("Next logged shot", "next", Key::N),
        ]
    }

    fn act(&mut self, id: &str, cx: &mut Context) {
        match (id, self.logs.shown_mut()) {
            ("simulate", _) => self.logs.add(Source::Simulated(cx.session.setup().clone().into()), cx),
            (_, Some(log)) => self.list.step(log, id == "next"),
            (_, None) => {}
        }
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[("Click a point or bar", "Inspect a shot that it stands for")]
    }

    fn can(&self, action: Action, _session: &Session) -> bool {
        action == Action::Close && self.logs.has_any()
    }

    fn run(&mut self, _action: Action, _cx: &mut Context) {
        self.logs.close_selected();
    }

    fn open(&mut self, file: &Opened, cx: &mut Context) -> Option<Result<(), String>> {
        (file.kind == FileKind::ShotLog).then(|| self.logs.add(Source::File(file.path.clone()), cx)).map(Ok)
    }

    fn stage(&mut self, cx: &mut Context) {
        let mut setup = Setup::standard();
        setup.scenario.netcode.flaws.clock_bias_ms = 40.0;
        setup.each_link(|link| link.each_way(|leg| leg.jitter_ms = 8.0));
        self.logs.add(Source::Simulated(setup.into()), cx);
    }
}
