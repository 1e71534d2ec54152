//! The one command enum behind menus, shortcuts, the palette and requests between workspaces.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{Key, KeyboardShortcut, Modifiers};
use hitlab_sim::replay::{Clip, Evidence};
use hitlab_sim::sim::Sim;
use hitlab_sim::time::Span;
use serde::{Deserialize, Serialize};

use crate::editor::documents::{DocumentId, LibraryAction, SweepRequest};
use crate::editor::ui::{Icon, Tone};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tab {
    #[default]
    Range,
    Weapons,
    Character,
    Aim,
    Replay,
    Bench,
    Shots,
    Player,
}

impl Tab {
    pub const ALL: [Self; 8] =
        [Self::Range, Self::Weapons, Self::Character, Self::Aim, Self::Replay, Self::Bench, Self::Shots, Self::Player];

    fn face(self) -> (&'static str, Icon, &'static str) {
        match self {
            Self::Range => ("Range", Icon::Target, "Watch and play a duel or a match under any netcode and connection"),
            Self::Weapons => ("Weapons", Icon::Swords, "Edit a weapon and plot what it does"),
            Self::Character => ("Character", Icon::PersonStanding, "Shape a character's hit boxes and movement"),
            Self::Aim => ("Aim", Icon::Gamepad2, "Tune gamepad aim and measure the result"),
            Self::Replay => ("Replay", Icon::Clapperboard, "Scrub a kill cam and follow a shot from screen to server"),
            Self::Bench => ("Bench", Icon::ChartLine, "Sweep settings, keep runs and compare them"),
            Self::Shots => {
                ("Shots", Icon::ScanSearch, "Judge your own engine's shot log again, and find why shots are lost")
            }
            Self::Player => ("Player", Icon::UserCog, "Build a loadout, and style the crosshair and the HUD"),
        }
    }

    pub fn name(self) -> &'static str {
        self.face().0
    }

    pub fn icon(self) -> Icon {
        self.face().1
    }

    pub fn purpose(self) -> &'static str {
        self.face().2
    }

    /// The live game waits while a workspace that does not show it is in front.
    pub fn shows_game(self) -> bool {
        matches!(self, Self::Range | Self::Weapons | Self::Character | Self::Aim | Self::Player)
    }
}

pub enum Command {
    GoTo(Tab),
    /// Brings a pane of the shown workspace to the front of its tabs.
    ShowPane(&'static str),
    /// Gives one pane of the shown workspace the whole screen, with no bars. `None` comes back, as F11 does.
    FullScreen(Option<&'static str>),
    ToggleFullScreen,
    ResetLayout,
    /// Scales the interface by this factor, or back to its natural size.
    Zoom(Option<f32>),
    ShowPalette,
    ShowKeys,
    ShowPreferences,
    Notify(Tone, String),
    Quit,

    /// Opens any file or folder in the workspace that it belongs to.
    Open(PathBuf),
    Remember(PathBuf),
    /// Selects an open scenario, weapon or aim profile, by the workspace that edits it.
    Select(Tab, DocumentId),
    /// Starts a document of the kind that this workspace edits.
    New(Tab),
    /// Goes to the shown workspace.
    File(LibraryAction),
    /// An [`MenuEntry::own`] of a workspace.
    Own(Tab, &'static str),

    TogglePause,
    /// Pauses and runs this many server ticks.
    Step(u32),
    Speed(f32),
    Restart,
    /// Adds the last seconds to the clip list.
    ClipRecent,
    /// Opens the last seconds in Replay, where time can run backward.
    LookBack,
    /// Shows a benchmark's trial in the Range, in the live duel's place.
    Watch {
        title: String,
        sim: Box<Sim>,
        length: Span,
    },

    /// To Replay.
    OpenClip(Arc<Clip>),
    /// To Replay.
    InspectShot(Evidence),
    /// To Bench: sweep a field of the asset of this `Asset::KIND`.
    Sweep(&'static str, SweepRequest),
}

impl Command {
    /// The workspace that is shown and handed this command.
    pub fn addressee(&self) -> Option<Tab> {
        match self {
            Self::Sweep(..) => Some(Tab::Bench),
            Self::OpenClip(_) | Self::InspectShot(_) => Some(Tab::Replay),
            _ => None,
        }
    }
}

/// A command as the user meets it: in a menu, in the palette, and on a key.
#[must_use]
pub struct MenuEntry {
    pub(super) label: String,
    pub(super) icon: Option<Icon>,
    pub(super) shortcut: Option<KeyboardShortcut>,
    pub(super) enabled: bool,
    pub(super) starts_group: bool,
    pub(super) command: Command,
}

impl MenuEntry {
    pub fn new(label: impl Into<String>, command: Command) -> Self {
        Self { label: label.into(), icon: None, shortcut: None, enabled: true, starts_group: false, command }
    }

    /// An entry that comes back to the workspace that listed it, as `Workspace::act(id)`.
    pub fn own(label: impl Into<String>, id: &'static str) -> Self {
        // The editor fills in the tab as it collects the entries.
        Self::new(label, Command::Own(Tab::Range, id))
    }

    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// Keys without Ctrl are left alone while the user types or plays.
    pub fn keys(self, modifiers: Modifiers, key: Key) -> Self {
        Self { shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    /// Draws a rule above it in its menu.
    pub fn starts_group(self) -> Self {
        Self { starts_group: true, ..self }
    }

    pub(super) fn keys_text(&self, context: &eframe::egui::Context) -> String {
        let written = self.shortcut.map(|shortcut| context.format_shortcut(&shortcut)).unwrap_or_default();
        [("Comma", ","), ("Period", "."), ("OpenBracket", "["), ("CloseBracket", "]"), ("Equals", "="), ("Minus", "-")]
            .into_iter()
            .fold(written, |text, (name, sign)| text.replace(name, sign))
    }
}
