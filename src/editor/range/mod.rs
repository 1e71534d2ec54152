//! The Range workspace: the duel from three sides, the settings that it runs under, and what became of each shot.

mod link;
mod recording;

use std::path::Path;

use eframe::egui::Ui;

use self::link::LinkPane;
pub use self::recording::{ChosenRecording, Outline, RecordingPicker};
use crate::assets::character::Character;
use crate::assets::link::Link;
use crate::assets::map::Map;
use crate::assets::scenario::Scenario;
use crate::assets::schema::Asset;
use crate::editor::documents::{self, Action, Properties};
use crate::editor::shell::{Command, Context, Entry, FileKind, Layout, Opened, Session, Workspace};
use crate::editor::ui::{self, Icon};
use crate::platform::disk;

const SCENARIO: &str = "Scenario";
const LINK: &str = "Link";
const SHOOTER_SCREEN: &str = "Shooter";
const VICTIM_SCREEN: &str = "Victim";
const SERVER: &str = "Server";
const NETWORK: &str = "Network";
const INSPECTOR: &str = "Shot inspector";
const SHOTS: &str = "Shots";
const TIMELINE: &str = "Timeline";

pub fn workspace(_cx: &mut Context) -> Box<dyn Workspace> {
    Box::<Range>::default()
}

#[derive(Default)]
struct Range {
    link: LinkPane,
}

impl Workspace for Range {
    fn layout(&self) -> Layout {
        let settings = Layout::column([(0.62, Layout::pane(SCENARIO)), (0.38, Layout::pane(LINK))]);
        let others = Layout::column([(0.5, Layout::pane(VICTIM_SCREEN)), (0.5, Layout::pane(SERVER))]);
        let screens = Layout::row([(0.62, Layout::pane(SHOOTER_SCREEN)), (0.38, others)]);
        let game = Layout::column([(0.72, screens), (0.28, Layout::pane(NETWORK))]);
        let shots = Layout::column([(0.64, Layout::pane(INSPECTOR)), (0.36, Layout::pane(SHOTS))]);
        let lab = Layout::column([(0.82, Layout::row([(0.73, game), (0.27, shots)])), (0.18, Layout::pane(TIMELINE))]);
        Layout::row([(0.195, settings), (0.805, lab)])
    }

    fn pane(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        match title {
            SCENARIO => scenario_pane(ui, cx),
            LINK => self.link.show(ui, cx),
            _ => {}
        }
    }

    fn pane_controls(&mut self, title: &str, ui: &mut Ui, _cx: &mut Context) {
        if title == LINK {
            self.link.controls(ui);
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.link.show_dialogs(cx);
    }

    fn entries(&self, _session: &Session) -> Vec<Entry> {
        vec![Entry::own("Replay a latency recording…", "recording").icon(Icon::Activity)]
    }

    fn act(&mut self, _id: &str, cx: &mut Context) {
        self.link.choose_recording(cx);
    }

    fn can(&self, action: Action, session: &Session) -> bool {
        session.scenarios.can(action)
    }

    fn run(&mut self, action: Action, cx: &mut Context) {
        cx.session.scenarios.run(action);
    }

    fn open(&mut self, file: &Opened, cx: &mut Context) -> Option<Result<(), String>> {
        if file.kind == FileKind::Other {
            self.link.preview_recording(&file.path);
            Some(Ok(()))
        } else if file.names(Link::KIND) {
            Some(self.link.load(&file.path, cx))
        } else if file.names(Map::KIND) {
            Some(play_on::<Map>(&file.path, cx, |scenario| &mut scenario.map))
        } else {
            file.names(Character::KIND)
                .then(|| play_on::<Character>(&file.path, cx, |scenario| &mut scenario.character))
        }
    }
}

fn scenario_pane(ui: &mut Ui, cx: &mut Context) {
    // In a scope of its own, so that a field being typed in keeps its id as these come and go.
    ui.scope(|ui| {
        for problem in cx.session.problems() {
            ui::padded(ui, |ui| ui::inline_error(ui, problem));
        }
    });
    let properties = Properties::except(&["shooter.link", "victim.link"]);
    if let Some(sweep) = documents::inspector(ui, &mut cx.session.scenarios, properties) {
        cx.emit(Command::Sweep(Scenario::KIND, sweep));
    }
}

/// Has the scenario name this file in the field given, if it reads.
fn play_on<A: Asset>(path: &Path, cx: &mut Context, field: fn(&mut Scenario) -> &mut String) -> Result<(), String> {
    disk::load_file::<A>(path).map_err(|error| error.to_string())?;
    let name = named_from_scenario(path, cx);
    cx.session.scenarios.edit(|scenario| *field(scenario) = name);
    Ok(())
}

/// A path as the scenario should hold it: relative if it is in the scenario's folder, so that the two can move together.
fn named_from_scenario(path: &Path, cx: &Context) -> String {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    whole.strip_prefix(cx.session.scenario_folder()).unwrap_or(&whole).display().to_string()
}
