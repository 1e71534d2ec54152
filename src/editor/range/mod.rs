//! The Range workspace: the duel from three sides, the settings that it runs under, and what became of each shot.

mod link;
mod network;
mod recording;
mod refusals;
mod screens;
mod shots;
mod waterfall;

use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_schema::Asset;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::judge::{Cause, Finding};
use hitlab_sim::time::ms;

use self::link::LinkPane;
pub use self::recording::{ChosenRecording, RecordingPicker};
use self::screens::{PlayerScreen, ServerScreen};
use self::shots::{LiveShotList, open_inspected_in_replay};
use self::waterfall::WaterfallPane;
use crate::editor::documents;
use crate::editor::documents::{Document, Library, LibraryAction, Properties, short_name};
use crate::editor::live_game::{LiveGame, NetHistory, Online};
use crate::editor::online::{self, ConnectAs, OnlineDialog};
use crate::editor::replay::{Names, Playhead, ShotInspector, Timeline};
use crate::editor::session::Session;
use crate::editor::ui::{self, Icon, Tone};
use crate::editor::workspace::{
    Command, Context, DockLayout, MenuEntry, Opened, OpenedKind, SweptAsset, Tab, Workspace, panes,
};

panes! {
    pub enum RangePane {
        Netcode = "Netcode",
        Scenario = "Scenario",
        Link = "Link",
        FirstScreen = "Blue",
        SecondScreen = "Red",
        Server = "Server",
        Network = "Network",
        Inspector = "Shot inspector",
        Shots = "Shots",
        Timeline = "Timeline",
        Waterfall = "Waterfall",
    }
}

#[derive(Clone, Copy)]
pub enum RangeAction {
    PlayFirst,
    PlaySecond,
    StopWatching,
    Hub,
    Host,
    Join,
    Lobby,
    Leave,
    ChooseRecording,
    OpenInReplay,
    ShowWaterfall,
}

pub struct RangeWorkspace {
    link: LinkPane,
    shooter: PlayerScreen,
    victim: PlayerScreen,
    server: ServerScreen,
    inspector: ShotInspector,
    shots: LiveShotList,
    timeline: Timeline,
    waterfall: WaterfallPane,
    online: OnlineDialog,
    /// The pane that was played in the last frame.
    played: Option<RangePane>,
}

impl RangeWorkspace {
    pub fn new() -> Self {
        Self {
            link: LinkPane::default(),
            shooter: PlayerScreen::new(SHOOTER),
            victim: PlayerScreen::new(VICTIM),
            server: ServerScreen::default(),
            inspector: ShotInspector::default(),
            shots: LiveShotList::default(),
            timeline: Timeline::default(),
            waterfall: WaterfallPane::default(),
            online: OnlineDialog::default(),
            played: None,
        }
    }

    fn played_pane(&self, game: &LiveGame) -> Option<RangePane> {
        let is_first = game.controlled()? == self.shooter.player(game);
        Some(if is_first { RangePane::FirstScreen } else { RangePane::SecondScreen })
    }
}

impl Workspace for RangeWorkspace {
    type Pane = RangePane;
    type Action = RangeAction;

    fn layout(&self) -> DockLayout {
        use RangePane as P;
        let settings = DockLayout::column([
            (0.58, DockLayout::tabs(&[P::Link, P::Netcode, P::Scenario])),
            (0.42, DockLayout::pane(P::Shots)),
        ]);
        let game = DockLayout::column([
            (0.72, DockLayout::tabs(&[P::FirstScreen, P::SecondScreen, P::Server, P::Waterfall])),
            (0.28, DockLayout::tabs(&[P::Timeline, P::Network])),
        ]);
        DockLayout::row([(0.23, settings), (0.53, game), (0.24, DockLayout::pane(P::Inspector))])
    }

    fn pane(&mut self, pane: RangePane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        let (game, scenarios) = (&mut session.game, &mut session.libraries.scenarios);
        match pane {
            RangePane::Netcode | RangePane::Scenario if online::edits_are_the_hosts(game) => {
                online::host_rules(ui, game)
            }
            RangePane::Netcode => scenario_pane(ui, game, scenarios, cx, Properties::only(&["netcode"])),
            RangePane::Scenario => {
                ui.scope(|ui| stand_ins(ui, game, scenarios.value()));
                scenario_pane(ui, game, scenarios, cx, Properties::except(&["netcode", "shooter.link", "victim.link"]))
            }
            RangePane::Link => {
                problems(ui, game);
                self.link.show(ui, game, scenarios, cx);
            }
            RangePane::FirstScreen => {
                watching_bar(ui, game);
                if !online::show_absence(ui, game, cx) {
                    self.shooter.show(ui, &mut session.play_parts(), cx);
                }
            }
            RangePane::SecondScreen if game.is_online() => self.online.pane(ui, game),
            RangePane::SecondScreen => {
                watching_bar(ui, game);
                self.victim.show(ui, &mut session.play_parts(), cx);
            }
            RangePane::Server => self.server.show(ui, game, cx),
            RangePane::Network => network::show(ui, game),
            RangePane::Waterfall => self.waterfall.show(ui, game.setup(), cx),
            RangePane::Inspector => {
                let evidence = game.inspected().cloned();
                // Whoever works in the inspector wants its shot to stay.
                if ui.rect_contains_pointer(ui.max_rect())
                    && ui.input(|input| input.pointer.any_pressed())
                    && !game.is_shot_pinned()
                {
                    game.pin_shot(evidence.as_ref().map(|evidence| &evidence.shot));
                }
                self.inspector.show(ui, cx, evidence.as_ref());
            }
            RangePane::Shots => self.shots.show(ui, game, cx),
            RangePane::Timeline => {
                let (now, inspected) = (game.now(), game.inspected().map(|evidence| &*evidence.shot));
                if let Some(shot) = self.timeline.show(ui, game.events(), Playhead::Live(now), inspected).picked {
                    game.pin_shot(Some(&shot));
                }
            }
        }
    }

    fn may_rest(&self, pane: RangePane) -> bool {
        matches!(
            pane,
            RangePane::Netcode
                | RangePane::Scenario
                | RangePane::Link
                | RangePane::Network
                | RangePane::Inspector
                | RangePane::Shots
        )
    }

    fn caption(&self, pane: RangePane, session: &Session) -> Option<String> {
        let game = &session.game;
        match pane {
            RangePane::FirstScreen => Some(game.player_name(self.shooter.player(game))),
            RangePane::SecondScreen if game.is_online() => Some("Lobby".to_owned()),
            RangePane::SecondScreen => Some(game.player_name(self.victim.player(game))),
            RangePane::Server if online::edits_are_the_hosts(game) => Some("As drawn here".to_owned()),
            _ => None,
        }
    }

    /// A match needs room for its HUD, and a peek for its sliver of a player. Esc gives the other panes back.
    fn spotlight(&self, session: &Session) -> Option<RangePane> {
        let game = &session.game;
        self.played_pane(game).filter(|_| game.rules().match_rules.is_some() || game.watched().is_some())
    }

    fn pane_controls(&mut self, pane: RangePane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        let (game, scenarios) = (&mut session.game, &mut session.libraries.scenarios);
        match pane {
            RangePane::Link => self.link.controls(ui, game),
            RangePane::FirstScreen => {
                self.shooter.controls(ui, cx, RangePane::FirstScreen);
                let name = if game.online().is_some() { "Lobby" } else { "Play online: host or join" };
                if ui::icon_button(ui, Icon::Globe, name).clicked() {
                    self.online.open_usual(game, &session.hub);
                }
                weapon_picker(ui, game, &session.libraries.weapons, cx);
            }
            RangePane::SecondScreen if !game.is_online() => {
                self.victim.controls(ui, cx, RangePane::SecondScreen);
                self.victim.player_picker(ui, game);
            }
            RangePane::Server => self.server.controls(ui, game),
            RangePane::Network => network::controls(ui, game, scenarios),
            RangePane::Inspector => inspector_controls(ui, game, cx),
            RangePane::Shots => self.shots.controls(ui),
            RangePane::Waterfall => self.waterfall.controls(ui),
            _ => {}
        }
    }

    fn update(&mut self, session: &mut Session, cx: &mut Context) {
        self.online.update_saves(&session.hub, &mut session.libraries, &mut session.preferences, cx);
        let (game, scenarios) = (&mut session.game, &mut session.libraries.scenarios);
        self.link.show_dialogs(game, scenarios, cx);
        self.shooter.update(game, cx);
        self.victim.update(game, cx);
        self.online.show(game, &mut session.hub, scenarios, cx);
        let played = self.played_pane(game).filter(|_| cx.shown);
        if std::mem::replace(&mut self.played, played) != played {
            played.into_iter().for_each(|pane| cx.show_pane(pane));
        }
        self.timeline.names = Names(game.names());
        self.inspector.names = Names(game.names());
    }

    fn entries(&self, session: &Session) -> Vec<MenuEntry<RangeAction>> {
        let game = &session.game;
        let (live, is_local) = (game.watched().is_none(), game.online().is_none());
        let is_host = game.online().is_some_and(Online::is_host);
        let leave = if is_host { "Close the server and leave the online game" } else { "Leave the online game" };
        vec![
            MenuEntry::new("Play as Blue", RangeAction::PlayFirst).icon(Icon::MousePointerClick).enabled(live),
            MenuEntry::new("Play as Red", RangeAction::PlaySecond).enabled(live && is_local),
            MenuEntry::new("Back to the live duel", RangeAction::StopWatching).icon(Icon::ArrowLeft).enabled(!live),
            MenuEntry::new("Hub: friends, party and quick match…", RangeAction::Hub).icon(Icon::Globe).starts_group(),
            MenuEntry::new("Host a game…", RangeAction::Host).icon(Icon::RadioTower).enabled(is_local),
            MenuEntry::new("Join a game…", RangeAction::Join).icon(Icon::LogIn).enabled(is_local),
            MenuEntry::new("Lobby…", RangeAction::Lobby).icon(Icon::Users).enabled(!is_local),
            MenuEntry::new(leave, RangeAction::Leave).icon(Icon::LogOut).enabled(!is_local),
            MenuEntry::new("Replay a latency recording…", RangeAction::ChooseRecording)
                .icon(Icon::Activity)
                .starts_group(),
            MenuEntry::new("Open the inspected shot in Replay", RangeAction::OpenInReplay)
                .icon(Icon::Clapperboard)
                .enabled(game.inspected().is_some()),
            MenuEntry::new("Where does the delay go? Show the waterfall", RangeAction::ShowWaterfall)
                .icon(Icon::ChartGantt),
        ]
    }

    fn act(&mut self, action: RangeAction, session: &mut Session, cx: &mut Context) {
        let (game, scenarios) = (&mut session.game, &mut session.libraries.scenarios);
        match action {
            RangeAction::PlayFirst => game.take_control(SHOOTER, cx.egui),
            RangeAction::PlaySecond => game.take_control(self.victim.player(game), cx.egui),
            RangeAction::Host => self.online.open(Some(ConnectAs::Host)),
            RangeAction::Join => self.online.open(Some(ConnectAs::Join)),
            RangeAction::Lobby => self.online.open_usual(game, &session.hub),
            RangeAction::Hub => self.online.open_hub(),
            RangeAction::Leave => game.set_online(None),
            RangeAction::StopWatching => game.stop_watching(),
            RangeAction::ChooseRecording => self.link.choose_recording(scenarios),
            RangeAction::ShowWaterfall => cx.show_pane(RangePane::Waterfall),
            RangeAction::OpenInReplay => open_inspected_in_replay(game, cx),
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
    fn stage(&mut self, session: &mut Session, _cx: &mut Context) {
        session.libraries.scenarios.select_named("past-the-cap");
        session.game.restart(&mut session.libraries);
        session.run_for(NetHistory::LENGTH);
        for _ in 0..1200 {
            session.run_for(ms(50));
            let fighting = session.game.sim().world().bodies.iter().all(|body| body.alive);
            let newest =
                session.game.events().shots.iter().rfind(|shot| shot.id.player == SHOOTER && shot.judged.is_some());
            if let Some(shot) =
                newest.filter(|shot| fighting && matches!(shot.finding(), Finding::Lost(Cause::RewindCapped))).cloned()
            {
                session.game.pin_shot(Some(&shot));
                break;
            }
        }
        // Frames would otherwise move it on, and the tracers would fade.
        session.game.hold();
    }

    fn can(&self, action: LibraryAction, session: &Session) -> bool {
        session.libraries.scenarios.can(action)
    }

    fn run(&mut self, action: LibraryAction, session: &mut Session, _cx: &mut Context) {
        session.libraries.scenarios.run(action);
    }

    fn open(&mut self, file: &Opened, session: &mut Session, _cx: &mut Context) -> Option<Result<(), String>> {
        if file.kind == OpenedKind::PingRecording {
            self.link.preview_recording(&file.path);
            Some(Ok(()))
        } else {
            file.names(Link::KIND).then(|| self.link.load(&file.path, &mut session.libraries.scenarios))
        }
    }
}

fn scenario_pane(
    ui: &mut Ui,
    game: &LiveGame,
    scenarios: &mut Library<Scenario>,
    cx: &mut Context,
    properties: Properties,
) {
    problems(ui, game);
    if let Some(sweep) = documents::inspector(ui, scenarios, properties) {
        cx.emit(Command::Sweep(SweptAsset::Scenario, sweep));
    }
}

/// In a scope of its own, so that a field being typed in keeps its id as these come and go.
fn problems(ui: &mut Ui, game: &LiveGame) {
    ui.scope(|ui| {
        for problem in game.problems() {
            ui::padded(ui, |ui| ui::inline_error(ui, problem));
        }
    });
}

/// Says so where the game is played with another selection than the scenario's pickers show.
fn stand_ins(ui: &mut Ui, game: &mut LiveGame, named: &Scenario) {
    let playing = &game.setup().scenario;
    let pairs = [
        (&playing.map, &named.map),
        (&playing.weapon, &named.weapon),
        (&playing.character, &named.character),
        (&playing.profile, &named.profile),
    ];
    let differing = pairs.into_iter().filter(|(playing, named)| playing != named);
    let words: Vec<String> = differing
        .map(|(playing, named)| match [playing, named].map(|name| short_name(name)) {
            [own, other] if own == other => format!("{playing} is in play, not {named}."),
            [own, other] => format!("{own} is in play, not {other}."),
        })
        .collect();
    if !words.is_empty() {
        ui::padded(ui, |ui| {
            if ui::banner(ui, Tone::Info, &words.join(" "), &["Play what the scenario names"]).is_some() {
                game.play_as_named();
            }
        });
    }
}

fn watching_bar(ui: &mut Ui, game: &mut LiveGame) {
    let Some(title) = game.watched().map(str::to_owned) else { return };
    ui::toolbar(ui, |ui| {
        if ui::primary_button(ui, Icon::ArrowLeft, "Back to the live duel").clicked() {
            game.stop_watching();
        }
        ui.label(format!("{} {title}", if game.is_playable() { "Playing" } else { "Watching" }));
    });
}

fn weapon_picker(ui: &mut Ui, game: &LiveGame, weapons: &Library<Weapon>, cx: &mut Context) {
    // In a match, players buy their own. A seat's own weapon is picked in the Scenario pane.
    if game.rules().match_rules.is_some() || game.setup().seats[0].weapon.is_some() {
        return;
    }
    let picked = ui.add_enabled_ui(game.watched().is_none() && !online::edits_are_the_hosts(game), |ui| {
        ui::dropdown(ui, "Weapon in play", &game.rules().primaries[0].name, |ui| {
            let clicked = weapons.documents().iter().filter(|document| {
                let tick = (document.id() == weapons.selected().id()).then_some(Icon::Check);
                let title = document.value().map_or(document.name(), |weapon| &weapon.name);
                ui::menu_item(ui, tick, title, document.name()).clicked()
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
fn inspector_controls(ui: &mut Ui, game: &mut LiveGame, cx: &mut Context) {
    let Some(shot) = game.inspected().map(|evidence| Arc::clone(&evidence.shot)) else { return };
    if ui::icon_button(ui, Icon::Clapperboard, "Open this shot in Replay").clicked() {
        open_inspected_in_replay(game, cx);
    }
    let mut pinned = game.is_shot_pinned();
    if ui::segmented(ui, "Inspected shot", &mut pinned, &[(false, "Follow"), (true, "Keep")]).changed() {
        game.pin_shot(pinned.then_some(&shot));
    }
}
