//! Every workspace, and what a menu entry can ask of one.

use crate::editor::aim::{AimAction, AimWorkspace};
use crate::editor::bench::{BenchWorkspace, PaneRequest};
use crate::editor::character::{CharacterAction, CharacterWorkspace};
use crate::editor::level::{LevelAction, LevelWorkspace};
use crate::editor::loadouts::{PlayerPane, PlayerWorkspace};
use crate::editor::range::{RangeAction, RangeWorkspace};
use crate::editor::replay::{PlaybackControl, ReplayWorkspace};
use crate::editor::session::Session;
use crate::editor::shots::{ShotsAction, ShotsWorkspace};
use crate::editor::start::StartWorkspace;
use crate::editor::weapons::{WeaponsAction, WeaponsWorkspace};
use crate::editor::workspace::{Command, Context, DockLayout, GuidedJob, MenuEntry, Tab, Workspace};

pub struct Workspaces {
    pub range: RangeWorkspace,
    pub weapons: WeaponsWorkspace,
    pub character: CharacterWorkspace,
    pub aim: AimWorkspace,
    pub replay: ReplayWorkspace,
    pub bench: BenchWorkspace,
    pub shots: ShotsWorkspace,
    pub player: PlayerWorkspace,
    pub level: LevelWorkspace,
    pub start: StartWorkspace,
}

/// Evaluates `body` with the workspace of a tab, borrowed as `all` is.
macro_rules! on_workspace {
    ($all:expr, $tab:expr, |$workspace:ident| $body:expr) => {{
        use $crate::editor::workspace::Tab;
        let $crate::editor::shell::workspaces::Workspaces {
            range,
            weapons,
            character,
            aim,
            replay,
            bench,
            shots,
            player,
            level,
            start,
        } = $all;
        match $tab {
            Tab::Range => {
                let $workspace = range;
                $body
            }
            Tab::Weapons => {
                let $workspace = weapons;
                $body
            }
            Tab::Character => {
                let $workspace = character;
                $body
            }
            Tab::Aim => {
                let $workspace = aim;
                $body
            }
            Tab::Replay => {
                let $workspace = replay;
                $body
            }
            Tab::Bench => {
                let $workspace = bench;
                $body
            }
            Tab::Shots => {
                let $workspace = shots;
                $body
            }
            Tab::Level => {
                let $workspace = level;
                $body
            }
            Tab::Start => {
                let $workspace = start;
                $body
            }
            Tab::Player => {
                let $workspace = player;
                $body
            }
        }
    }};
}

pub(super) use on_workspace;

/// One workspace's own action.
pub enum WorkspaceAction {
    Range(RangeAction),
    Weapons(WeaponsAction),
    Character(CharacterAction),
    Aim(AimAction),
    Replay(PlaybackControl),
    Bench(PaneRequest),
    Shots(ShotsAction),
    Player(PlayerPane),
    Level(LevelAction),
    Start(GuidedJob),
}

impl WorkspaceAction {
    pub fn tab(&self) -> Tab {
        match self {
            Self::Range(_) => Tab::Range,
            Self::Weapons(_) => Tab::Weapons,
            Self::Character(_) => Tab::Character,
            Self::Aim(_) => Tab::Aim,
            Self::Replay(_) => Tab::Replay,
            Self::Bench(_) => Tab::Bench,
            Self::Shots(_) => Tab::Shots,
            Self::Player(_) => Tab::Player,
            Self::Level(_) => Tab::Level,
            Self::Start(_) => Tab::Start,
        }
    }
}

/// What a menu entry, a key or the palette runs.
pub enum MenuCommand {
    Editor(Command),
    Workspace(WorkspaceAction),
}

pub struct Menu {
    pub title: &'static str,
    pub entries: Vec<MenuEntry<MenuCommand>>,
}

impl Menu {
    pub fn of_editor(title: &'static str, entries: Vec<MenuEntry<Command>>) -> Self {
        Self { title, entries: entries.into_iter().map(|entry| entry.map(MenuCommand::Editor)).collect() }
    }
}

impl Workspaces {
    pub fn new(session: &Session, cx: &mut Context) -> Self {
        Self {
            range: RangeWorkspace::new(),
            weapons: WeaponsWorkspace::new(),
            character: CharacterWorkspace::default(),
            aim: AimWorkspace::new(session),
            replay: ReplayWorkspace::new(cx),
            bench: BenchWorkspace::default(),
            shots: ShotsWorkspace::default(),
            player: PlayerWorkspace::new(session),
            level: LevelWorkspace::default(),
            start: StartWorkspace::default(),
        }
    }

    pub fn layout(&self, tab: Tab) -> DockLayout {
        on_workspace!(self, tab, |workspace| workspace.layout())
    }

    pub fn entries(&self, tab: Tab, session: &Session) -> Vec<MenuEntry<MenuCommand>> {
        fn listed<A>(entries: Vec<MenuEntry<A>>, own: fn(A) -> WorkspaceAction) -> Vec<MenuEntry<MenuCommand>> {
            entries.into_iter().map(|entry| entry.map(own).map(MenuCommand::Workspace)).collect()
        }
        match tab {
            Tab::Range => listed(self.range.entries(session), WorkspaceAction::Range),
            Tab::Weapons => listed(self.weapons.entries(session), WorkspaceAction::Weapons),
            Tab::Character => listed(self.character.entries(session), WorkspaceAction::Character),
            Tab::Aim => listed(self.aim.entries(session), WorkspaceAction::Aim),
            Tab::Replay => listed(self.replay.entries(session), WorkspaceAction::Replay),
            Tab::Bench => listed(self.bench.entries(session), WorkspaceAction::Bench),
            Tab::Shots => listed(self.shots.entries(session), WorkspaceAction::Shots),
            Tab::Player => listed(self.player.entries(session), WorkspaceAction::Player),
            Tab::Level => listed(self.level.entries(session), WorkspaceAction::Level),
            Tab::Start => listed(self.start.entries(session), WorkspaceAction::Start),
        }
    }

    pub fn act(&mut self, action: WorkspaceAction, session: &mut Session, cx: &mut Context) {
        match action {
            WorkspaceAction::Range(action) => self.range.act(action, session, cx),
            WorkspaceAction::Weapons(action) => self.weapons.act(action, session, cx),
            WorkspaceAction::Character(action) => self.character.act(action, session, cx),
            WorkspaceAction::Aim(action) => self.aim.act(action, session, cx),
            WorkspaceAction::Replay(action) => self.replay.act(action, session, cx),
            WorkspaceAction::Bench(action) => self.bench.act(action, session, cx),
            WorkspaceAction::Shots(action) => self.shots.act(action, session, cx),
            WorkspaceAction::Player(action) => self.player.act(action, session, cx),
            WorkspaceAction::Level(action) => self.level.act(action, session, cx),
            WorkspaceAction::Start(action) => self.start.act(action, session, cx),
        }
    }
}
