//! The services that any pane may call on. It holds no document and no game.

use std::path::{Path, PathBuf};

use eframe::egui;
use eframe::egui_wgpu::RenderState;

use super::command::Command;
use super::jobs::{Job, Jobs, Progress};
use super::pane::Pane;
use crate::editor::ui::Tone;

/// What the shell keeps, and lends as a [`Context`].
pub struct Services {
    pub gpu: Option<RenderState>,
    pub data_folder: Option<PathBuf>,
    pub jobs: Jobs,
    /// Those that wait for the end of the frame.
    pub commands: Vec<Command>,
}

impl Services {
    pub fn context<'a>(&'a mut self, egui: &'a egui::Context, shown: bool) -> Context<'a> {
        let Self { gpu, data_folder, jobs, commands } = self;
        Context { egui, gpu: gpu.as_ref(), data_folder: data_folder.as_deref(), shown, jobs, commands }
    }
}

pub struct Context<'a> {
    pub egui: &'a egui::Context,
    /// `None` in tests that run without a graphics adapter.
    pub gpu: Option<&'a RenderState>,
    /// For files that outlive a restart. It may not exist yet. `None` in screenshots, which leave no trace.
    pub data_folder: Option<&'a Path>,
    /// Whether this workspace is the one shown.
    pub shown: bool,
    jobs: &'a mut Jobs,
    commands: &'a mut Vec<Command>,
}

impl Context<'_> {
    /// The command runs at the end of this frame.
    pub fn emit(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// Brings a pane of the shown workspace to the front of its tabs.
    pub fn show_pane(&mut self, pane: impl Pane) {
        self.emit(Command::ShowPane(pane.title()));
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
