//! What any pane, menu or key can ask of the editor.

use std::path::PathBuf;
use std::sync::Arc;

use hitlab_lab::study::StudySubject;
use hitlab_online::hub::PostedStudyId;
use hitlab_sim::replay::{Clip, Evidence};
use hitlab_sim::sim::Sim;
use hitlab_sim::time::Span;
use serde::{Deserialize, Serialize};

use super::guide::GuidedJob;
use super::opened::Opened;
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
    Level,
    Start,
}

impl Tab {
    pub const ALL: [Self; 10] = [
        Self::Range,
        Self::Weapons,
        Self::Character,
        Self::Aim,
        Self::Replay,
        Self::Bench,
        Self::Shots,
        Self::Player,
        Self::Level,
        Self::Start,
    ];

    fn face(self) -> (&'static str, Icon, &'static str) {
        match self {
            Self::Start => ("Start", Icon::House, "Pick a job, or open a project"),
            Self::Range => ("Range", Icon::Target, "Watch and play a duel or a match under any netcode and connection"),
            Self::Weapons => ("Weapons", Icon::Swords, "Edit a weapon and plot what it does"),
            Self::Character => ("Character", Icon::PersonStanding, "Shape a character's hitboxes and movement"),
            Self::Aim => ("Aim", Icon::Gamepad2, "Tune gamepad aim and measure the result"),
            Self::Replay => ("Replay", Icon::Clapperboard, "Scrub a kill cam and follow a shot from screen to server"),
            Self::Bench => ("Bench", Icon::ChartLine, "Sweep settings, keep runs and compare them"),
            Self::Shots => {
                ("Shots", Icon::ScanSearch, "Judge your own engine's shot log again, and find why shots are lost")
            }
            Self::Player => ("Player", Icon::UserCog, "Build a loadout, and style the crosshair and the HUD"),
            Self::Level => {
                ("Level", Icon::Map, "Import a level, and find the angles where the netcode decides the fight")
            }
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
        !matches!(self, Self::Replay | Self::Bench | Self::Shots)
    }
}

/// Which file of the live game a swept field is in.
#[derive(Clone, Copy)]
pub enum SweptAsset {
    Scenario,
    Weapon,
    Character,
    AimProfile,
}

/// What to do with a study on the hub. The last two are for its owner.
#[derive(Clone, Copy, PartialEq)]
pub enum PostedStudyUse {
    Play,
    Report,
    Withdraw,
}

pub enum Command {
    GoTo(Tab),
    /// Brings a pane of the shown workspace to the front of its tabs.
    ShowPane(&'static str),
    FindPane(Tab, &'static str),
    /// Gives one pane of the shown workspace the whole screen, with no bars. `None` comes back, as F11 does.
    FullScreen(Option<&'static str>),
    ToggleFullScreen,
    ResetLayout,
    /// Scales the interface by this factor, or back to its natural size.
    Zoom(Option<f32>),
    ShowPalette,
    ShowKeys,
    ShowLog,
    ShowPreferences,
    Notify(Tone, String),
    Quit,
    BeginJob(GuidedJob),
    PlayOnline,

    /// Opens any file or folder in the workspace that it belongs to.
    Open(PathBuf),
    /// Opens a file as the kind that the user says it is.
    OpenAs(Opened),
    NewProject,
    OpenProject,
    Remember(PathBuf),
    /// Selects an open scenario, weapon or aim profile, by the workspace that edits it.
    Select(Tab, DocumentId),
    /// Shows the properties of a workspace's document, searched for a field's label.
    FindField {
        tab: Tab,
        pane: &'static str,
        kind: &'static str,
        label: &'static str,
    },
    /// Starts a document of the kind that this workspace edits.
    New(Tab),
    /// Goes to the shown workspace.
    File(LibraryAction),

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

    /// Asks which two to make a study of.
    NewStudy(StudySubject),
    ShowStudyReport,
    PostedStudy(PostedStudyId, PostedStudyUse),

    /// To Replay.
    OpenClip(Arc<Clip>),
    /// To Replay.
    InspectShot(Evidence),
    /// To Bench: put a field on an axis.
    Sweep(SweptAsset, SweepRequest),
    /// To Bench: set up a benchmark that plays at the scenario's spot.
    BenchmarkAtTheSpot,
}
