//! What a workspace gives the editor, and what it is given.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Ui};
use eframe::egui_wgpu::RenderState;

use super::jobs::Jobs;
use super::{Command, DockLayout, Job, MenuEntry, Opened, Progress, Session};
use crate::editor::documents::LibraryAction;
use crate::editor::ui::Tone;

/// One tab of the editor. It owns its view state, and nothing that another workspace needs.
pub trait Workspace {
    /// The panes, by title, as they stand before the user moves them.
    fn layout(&self) -> DockLayout;

    /// Draws the pane with this title. `ui` has no padding: see `ui::padded`, `ui::scrolled` and `ui::toolbar`.
    fn pane(&mut self, title: &str, ui: &mut Ui, cx: &mut Context);

    /// Whether ten updates a second will do for this pane while the game runs and the user is elsewhere.
    fn may_rest(&self, _title: &str) -> bool {
        false
    }

    /// What a pane's tab reads, where that is not its title.
    fn caption(&self, _title: &str, _session: &Session) -> Option<String> {
        None
    }

    /// A pane that fills the dock for as long as it is named.
    fn spotlight(&self, _session: &Session) -> Option<&'static str> {
        None
    }

    /// Draws small controls in the pane's title bar, from the right.
    fn pane_controls(&mut self, _title: &str, _ui: &mut Ui, _cx: &mut Context) {}

    /// Called once a frame before any pane, also while hidden: the place to poll jobs and show dialogs.
    fn update(&mut self, _cx: &mut Context) {}

    /// Its entries for its menu, the palette and the key list. Their keys win over the editor's while it is shown.
    fn entries(&self, _session: &Session) -> Vec<MenuEntry> {
        Vec::new()
    }

    /// Runs the [`MenuEntry::own`] with this id.
    fn act(&mut self, _id: &str, _cx: &mut Context) {}

    /// Gestures and keys that are not entries, for the key list, as `(keys, what they do)`.
    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Whether Save, Undo and the rest of the File and Edit menus apply now.
    fn can(&self, _action: LibraryAction, _session: &Session) -> bool {
        false
    }

    fn run(&mut self, _action: LibraryAction, _cx: &mut Context) {}

    /// Is offered a file that was opened or dropped, the shown workspace first. `None` passes it on.
    /// The editor itself takes what is left of weapons, aim profiles, scenarios and folders.
    fn open(&mut self, _file: &Opened, _cx: &mut Context) -> Option<Result<(), String>> {
        None
    }

    /// Takes a command that is addressed to it (see [`Command::addressee`]), just after it is shown.
    fn receive(&mut self, _command: Command, _cx: &mut Context) {}

    /// The names of its work that closing the editor would lose. The session's documents are already counted.
    fn unsaved(&self) -> Vec<String> {
        Vec::new()
    }

    /// Saves that work. Returns false if it opened a dialog or failed, and the editor then stays open.
    fn save_all(&mut self, _cx: &mut Context) -> bool {
        true
    }

    /// Sets up real content for `hitlab screenshot`. Frames are then run until no job is left.
    fn stage(&mut self, _cx: &mut Context) {}
}

pub struct Context<'a> {
    pub session: &'a mut Session,
    pub egui: &'a egui::Context,
    /// `None` in tests that run without a graphics adapter.
    pub gpu: Option<&'a RenderState>,
    /// For files that outlive a restart. It may not exist yet. `None` in screenshots, which leave no trace.
    pub data_folder: Option<&'a Path>,
    /// Whether this workspace is the one shown.
    pub shown: bool,
    pub(super) jobs: &'a mut Jobs,
    pub(super) commands: &'a mut Vec<Command>,
}

impl Context<'_> {
    /// The command runs at the end of this frame.
    pub fn emit(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// A short message in the corner, for what has no place of its own next to its cause.
    pub fn notify(&mut self, tone: Tone, message: impl ToString) {
        self.emit(Command::Notify(tone, message.to_string()));
    }

    /// Puts a file that was just saved on the recent list.
    pub fn remember(&mut self, path: impl Into<PathBuf>) {
        self.emit(Command::Remember(path.into()));
    }

    /// Runs `work` on a thread of its own. If it takes more than a moment, the status bar shows it with Cancel.
    pub fn spawn<T: Send + 'static>(
        &mut self,
        label: impl Into<String>,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
    ) -> Job<T> {
        self.jobs.spawn(label.into(), self.egui, work)
    }
}
