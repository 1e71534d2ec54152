//! The Range workspace: the duel from three sides, the settings that it runs under, and what became of each shot.

mod link;
mod network;
mod recording;
mod refusals;
mod screens;
mod shots;

use std::path::Path;
use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_schema::Asset;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::judge::{Cause, Finding};
use hitlab_sim::time::ms;

use self::link::LinkPane;
pub use self::recording::{ChosenRecording, Outline, RecordingPicker};
use self::screens::{PlayerScreen, ServerScreen};
use self::shots::LiveShotList;
use crate::editor::documents;
use crate::editor::documents::{Document, LibraryAction, Properties};
use crate::editor::online::{self, ConnectAs, OnlineDialog};
use crate::editor::replay::{Names, Playhead, ShotInspector, Timeline};
use crate::editor::shell::{
    Command, Context, DockLayout, MenuEntry, NetHistory, Opened, OpenedKind, Session, Tab, Workspace,
};
use crate::editor::ui::{self, Icon};
use crate::platform::disk;

const NETCODE: &str = "Netcode";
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
    Box::new(RangeWorkspace {
        link: LinkPane::default(),
        shooter: PlayerScreen::new(SHOOTER),
        victim: PlayerScreen::new(VICTIM),
        server: ServerScreen::default(),
        inspector: ShotInspector::default(),
        shots: LiveShotList::default(),
        timeline: Timeline::default(),
        online: OnlineDialog::default(),
    })
}

struct RangeWorkspace {
    link: LinkPane,
    shooter: PlayerScreen,
    victim: PlayerScreen,
    server: ServerScreen,
    inspector: ShotInspector,
    shots: LiveShotList,
    timeline: Timeline,
    online: OnlineDialog,
}

impl Workspace for RangeWorkspace {
    fn layout(&self) -> DockLayout {
        let settings =
            DockLayout::column([(0.56, DockLayout::tabs(&[NETCODE, SCENARIO])), (0.44, DockLayout::pane(LINK))]);
        let others = DockLayout::column([(0.5, DockLayout::pane(VICTIM_SCREEN)), (0.5, DockLayout::pane(SERVER))]);
        let screens = DockLayout::row([(0.62, DockLayout::pane(SHOOTER_SCREEN)), (0.38, others)]);
        let game = DockLayout::column([(0.72, screens), (0.28, DockLayout::pane(NETWORK))]);
        let shots = DockLayout::column([(0.64, DockLayout::pane(INSPECTOR)), (0.36, DockLayout::pane(SHOTS))]);
        let lab = DockLayout::column([
            (0.795, DockLayout::row([(0.72, game), (0.28, shots)])),
            (0.205, DockLayout::pane(TIMELINE)),
        ]);
        DockLayout::row([(0.2, settings), (0.8, lab)])
    }

    fn pane(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        match title {
            NETCODE | SCENARIO if online::edits_are_the_hosts(cx.session) => online::host_rules(ui, cx.session),
            NETCODE => scenario_pane(ui, cx, Properties::only(&["netcode"])),
            SCENARIO => scenario_pane(ui, cx, Properties::except(&["netcode", "shooter.link", "victim.link"])),
            LINK => self.link.show(ui, cx),
            SHOOTER_SCREEN => {
                watching_bar(ui, cx);
                if !online::show_absence(ui, cx) {
                    self.shooter.show(ui, cx);
                }
            }
            VICTIM_SCREEN if cx.session.is_online() => self.online.pane(ui, cx),
            VICTIM_SCREEN => self.victim.show(ui, cx),
            SERVER => self.server.show(ui, cx),
            NETWORK => network::show(ui, cx.session),
            INSPECTOR => {
                let evidence = cx.session.inspected().cloned();
                // Whoever works in the inspector wants its shot to stay.
                if ui.rect_contains_pointer(ui.max_rect())
                    && ui.input(|input| input.pointer.any_pressed())
                    && !cx.session.is_shot_pinned()
                {
                    cx.session.pin_shot(evidence.as_ref().map(|evidence| &evidence.shot));
                }
                self.inspector.show(ui, cx, evidence.as_ref());
            }
            SHOTS => self.shots.show(ui, cx),
            TIMELINE => {
                let (now, inspected) = (cx.session.now(), cx.session.inspected().map(|evidence| &*evidence.shot));
                if let Some(shot) = self.timeline.show(ui, cx.session.events(), Playhead::Live(now), inspected).picked {
                    cx.session.pin_shot(Some(&shot));
                }
            }
            _ => {}
        }
    }

    fn may_rest(&self, title: &str) -> bool {
        matches!(title, NETCODE | SCENARIO | LINK | NETWORK | INSPECTOR | SHOTS)
    }

    fn caption(&self, title: &str, session: &Session) -> Option<String> {
        match title {
            SHOOTER_SCREEN => Some(session.player_name(self.shooter.player(session))),
            VICTIM_SCREEN if session.is_online() => Some("Lobby".to_owned()),
            VICTIM_SCREEN => Some(session.player_name(self.victim.player(session))),
            SERVER if online::edits_are_the_hosts(session) => Some("As drawn here".to_owned()),
            _ => None,
        }
    }

    /// A match needs room for its HUD. Esc gives the mouse back, and the other panes with it.
    fn spotlight(&self, session: &Session) -> Option<&'static str> {
        let player = session.controlled().filter(|_| session.rules().match_rules.is_some())?;
        Some(if player == self.shooter.player(session) { SHOOTER_SCREEN } else { VICTIM_SCREEN })
    }

    fn pane_controls(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        match title {
            LINK => self.link.controls(ui, cx),
            SHOOTER_SCREEN => {
                self.shooter.controls(ui, cx, SHOOTER_SCREEN);
                let name = if cx.session.online().is_some() { "Lobby" } else { "Play online: host or join" };
                if ui::icon_button(ui, Icon::Globe, name).clicked() {
                    self.online.open(None);
                }
                weapon_picker(ui, cx);
            }
            VICTIM_SCREEN if !cx.session.is_online() => {
                self.victim.controls(ui, cx, VICTIM_SCREEN);
                self.victim.player_picker(ui, cx.session);
            }
            SERVER => self.server.controls(ui, cx),
            NETWORK => network::controls(ui, cx),
            INSPECTOR => inspector_controls(ui, cx),
            SHOTS => self.shots.controls(ui),
            _ => {}
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.link.show_dialogs(cx);
        self.shooter.update(cx);
        self.victim.update(cx);
        self.online.show(cx);
        self.timeline.names = Names(cx.session.names());
        self.inspector.names = Names(cx.session.names());
    }

    fn entries(&self, session: &Session) -> Vec<MenuEntry> {
        let (live, is_local) = (session.watched().is_none(), session.online().is_none());
        vec![
            MenuEntry::own("Play as the shooter", "shooter").icon(Icon::MousePointerClick).enabled(live),
            MenuEntry::own("Play as the victim", "victim").enabled(live && is_local),
            MenuEntry::own("Back to the live duel", "live").icon(Icon::ArrowLeft).enabled(!live),
            MenuEntry::own("Host a game…", "host").icon(Icon::RadioTower).enabled(is_local).starts_group(),
            MenuEntry::own("Join a game…", "join").icon(Icon::LogIn).enabled(is_local),
            MenuEntry::own("Lobby…", "lobby").icon(Icon::Users).enabled(!is_local),
            MenuEntry::own("Leave the online game", "leave").icon(Icon::LogOut).enabled(!is_local),
            MenuEntry::own("Replay a latency recording…", "recording").icon(Icon::Activity).starts_group(),
            MenuEntry::own("Open the inspected shot in Replay", "replay")
                .icon(Icon::Clapperboard)
                .enabled(session.inspected().is_some()),
        ]
    }

    fn act(&mut self, id: &str, cx: &mut Context) {
        match id {
            "shooter" => cx.session.take_control(SHOOTER, cx.egui),
            "victim" => cx.session.take_control(self.victim.player(cx.session), cx.egui),
            "host" => self.online.open(Some(ConnectAs::Host)),
            "join" => self.online.open(Some(ConnectAs::Join)),
            "lobby" => self.online.open(None),
            "leave" => cx.session.set_online(None),
            "live" => cx.session.stop_watching(),
            "recording" => self.link.choose_recording(cx),
            _ => open_inspected_in_replay(cx),
        }
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Click a shot", "Keep it in the inspector"),
            ("Double-click a shot", "Open it in Replay"),
            ("Wheel", "Zoom the timeline"),
            ("Right-click a field", "Sweep it in Bench"),
        ]
    }

    /// Plays a scenario that loses shots until the charts are full, then on to just after one is lost.
    fn stage(&mut self, cx: &mut Context) {
        cx.session.scenarios.select_named("past-the-cap");
        cx.session.restart();
        cx.session.run_for(NetHistory::LENGTH);
        for _ in 0..1200 {
            cx.session.run_for(ms(50));
            let fighting = cx.session.sim().world().bodies.iter().all(|body| body.alive);
            let newest =
                cx.session.events().shots.iter().rfind(|shot| shot.id.player == SHOOTER && shot.judged.is_some());
            if let Some(shot) =
                newest.filter(|shot| fighting && matches!(shot.finding(), Finding::Lost(Cause::RewindCapped))).cloned()
            {
                cx.session.pin_shot(Some(&shot));
                break;
            }
        }
        // Frames would otherwise move it on, and the tracers would fade.
        cx.session.hold();
    }

    fn can(&self, action: LibraryAction, session: &Session) -> bool {
        session.scenarios.can(action)
    }

    fn run(&mut self, action: LibraryAction, cx: &mut Context) {
        cx.session.scenarios.run(action);
    }

    fn open(&mut self, file: &Opened, cx: &mut Context) -> Option<Result<(), String>> {
        if file.kind == OpenedKind::Other {
            self.link.preview_recording(&file.path);
            Some(Ok(()))
        } else if file.names(Link::KIND) {
            Some(self.link.load(&file.path, cx))
        } else {
            file.names(Map::KIND).then(|| play_on(&file.path, cx))
        }
    }
}

fn scenario_pane(ui: &mut Ui, cx: &mut Context, properties: Properties) {
    // In a scope of its own, so that a field being typed in keeps its id as these come and go.
    ui.scope(|ui| {
        for problem in cx.session.problems() {
            ui::padded(ui, |ui| ui::inline_error(ui, problem));
        }
    });

    if let Some(sweep) = documents::inspector(ui, &mut cx.session.scenarios, properties) {
        cx.emit(Command::Sweep(Scenario::KIND, sweep));
    }
}

fn watching_bar(ui: &mut Ui, cx: &mut Context) {
    let Some(title) = cx.session.watched().map(str::to_owned) else { return };
    ui::toolbar(ui, |ui| {
        if ui::primary_button(ui, Icon::ArrowLeft, "Back to the live duel").clicked() {
            cx.session.stop_watching();
        }
        ui.label(format!("Watching {title}"));
    });
}

fn weapon_picker(ui: &mut Ui, cx: &mut Context) {
    let weapons = &cx.session.weapons;
    // In a match, players buy their own.
    if cx.session.rules().match_rules.is_some() {
        return;
    }
    let picked = ui.add_enabled_ui(cx.session.watched().is_none() && !online::edits_are_the_hosts(cx.session), |ui| {
        ui::dropdown(ui, "Weapon in play", &cx.session.rules().primaries[0].name, |ui| {
            let clicked = weapons.documents().iter().filter(|document| {
                let tick = (document.id() == weapons.selected().id()).then_some(Icon::Check);
                ui::menu_item(ui, tick, document.name(), "").clicked()
            });
            clicked.last().map(Document::id)
        })
        .inner
        .flatten()
    });
    if let Some(id) = picked.inner {
        cx.emit(Command::Select(Tab::Weapons, id));
    }
}

/// Laid out from the right.
fn inspector_controls(ui: &mut Ui, cx: &mut Context) {
    let Some(shot) = cx.session.inspected().map(|evidence| Arc::clone(&evidence.shot)) else { return };
    if ui::icon_button(ui, Icon::Clapperboard, "Open this shot in Replay").clicked() {
        open_inspected_in_replay(cx);
    }
    let mut pinned = cx.session.is_shot_pinned();
    if ui::segmented(ui, "Inspected shot", &mut pinned, &[(false, "Follow"), (true, "Keep")]).changed() {
        cx.session.pin_shot(pinned.then_some(&shot));
    }
}

/// With all three screens around it while they are still recorded, and alone after that.
fn open_inspected_in_replay(cx: &mut Context) {
    let Some(evidence) = cx.session.inspected().cloned() else { return };
    let clip = cx.session.clip_recent().filter(|clip| clip.events.shot(evidence.shot.id).is_some());
    cx.emit(match clip {
        Some(clip) => Command::OpenClip(Arc::new(clip.focused_on(&evidence.shot))),
        None => Command::InspectShot(evidence),
    });
}

/// Has the scenario name this map, if it reads.
fn play_on(path: &Path, cx: &mut Context) -> Result<(), String> {
    disk::load_file::<Map>(path).map_err(|error| error.to_string())?;
    let name = named_from_scenario(path, cx);
    cx.session.scenarios.edit(|scenario| scenario.map = name);
    Ok(())
}

fn named_from_scenario(path: &Path, cx: &Context) -> String {
    disk::name_from(cx.session.scenario_folder(), path)
}
