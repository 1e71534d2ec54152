//! What a workspace gives the editor, and what it is given.

mod command;
mod context;
mod entry;
mod exporting;
mod following;
mod guide;
mod jobs;
mod layout;
mod memory;
mod opened;
mod pane;

use eframe::egui::Ui;

pub use self::command::{Command, PostedStudyUse, SweptAsset, Tab};
pub use self::context::{Context, Services};
pub use self::entry::MenuEntry;
pub use self::exporting::{Exporting, file_stem};
pub use self::following::Following;
pub use self::guide::{EditStage, EditWatch, GuidedJob, JobStep, StepControl};
pub use self::jobs::{Job, Jobs, Progress};
pub use self::layout::{DockLayout, DropSide};
pub use self::memory::WorkspaceMemory;
pub use self::opened::{ModelKind, Opened, OpenedKind};
pub use self::pane::Pane;
pub(crate) use self::pane::panes;
use crate::editor::documents::LibraryAction;
use crate::editor::session::Session;

/// One tab of the editor. It owns its view state, and nothing that another workspace needs. It hands each
/// pane the parts of the session that the pane reads.
pub trait Workspace {
    type Pane: Pane;
    /// What its menu, its keys and the palette can ask of it.
    type Action;

    /// The panes as they stand before the user moves them.
    fn layout(&self) -> DockLayout;

    /// Draws a pane. `ui` has no padding: see `ui::padded`, `ui::scrolled` and `ui::toolbar`.
    fn pane(&mut self, pane: Self::Pane, ui: &mut Ui, session: &mut Session, cx: &mut Context);

    /// Whether ten updates a second will do for this pane while the game runs and the user is elsewhere.
    fn may_rest(&self, _pane: Self::Pane) -> bool {
        false
    }

    /// What a pane's tab reads, where that is not its title.
    fn caption(&self, _pane: Self::Pane, _session: &Session) -> Option<String> {
        None
    }

    /// A pane that fills the dock for as long as it is named.
    fn spotlight(&self, _session: &Session) -> Option<Self::Pane> {
        None
    }

    /// Draws small controls in the pane's title bar, from the right.
    fn pane_controls(&mut self, _pane: Self::Pane, _ui: &mut Ui, _session: &mut Session, _cx: &mut Context) {}

    /// Called once a frame before any pane, also while hidden: the place to poll jobs and show dialogs.
    fn update(&mut self, _session: &mut Session, _cx: &mut Context) {}

    /// Its entries for its menu, the palette and the key list. Their keys win over the editor's while it is shown.
    fn entries(&self, session: &Session) -> Vec<MenuEntry<Self::Action>>;

    fn act(&mut self, action: Self::Action, session: &mut Session, cx: &mut Context);

    /// Gestures and keys that are not entries, for the key list, as `(keys, what they do)`.
    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Whether one of its panes takes typed letters now, so that they are no shortcuts. Space still is one.
    fn takes_letters(&self) -> bool {
        false
    }

    /// Puts down what it is to start with the next time that this user opens this project.
    fn remember(&self, _memory: &mut WorkspaceMemory, _session: &Session) {}

    /// Called when a project opens, with its documents selected as they were left.
    fn recall(&mut self, _memory: &WorkspaceMemory, _session: &mut Session, _cx: &mut Context) {}

    /// Whether Save, Undo and the rest of the File and Edit menus apply now.
    fn can(&self, _action: LibraryAction, _session: &Session) -> bool {
        false
    }

    fn run(&mut self, _action: LibraryAction, _session: &mut Session, _cx: &mut Context) {}

    /// Is offered a file that was opened or dropped, the shown workspace first. `None` passes it on.
    /// The editor itself takes what is left of weapons, aim profiles, scenarios and folders.
    fn open(&mut self, _file: &Opened, _session: &mut Session, _cx: &mut Context) -> Option<Result<(), String>> {
        None
    }

    /// The names of its work that closing the editor would lose. The session's documents are already counted.
    fn unsaved(&self) -> Vec<String> {
        Vec::new()
    }

    /// Saves that work. Returns false if it opened a dialog or failed, and the editor then stays open.
    fn save_all(&mut self, _cx: &mut Context) -> bool {
        true
    }

    /// Sets up real content for `hitlab screenshot`. Frames are then run until no job is left.
    fn stage(&mut self, _session: &mut Session, _cx: &mut Context) {}
}
