//! The editor's state as a whole. It knows nothing of the window that shows it.

use std::path::PathBuf;

use eframe::egui;
use eframe::egui_wgpu::RenderState;

use super::dock::Dock;
use super::guide::BegunJob;
use super::log_view::LogView;
use super::memory::ProjectMemory;
use super::models::OpenedModels;
use super::notices::Notices;
use super::palette::Palette;
use super::plot_export::PlotExporter;
use super::rest::RestingPanes;
use super::settings::Settings;
use super::sorting::UnsortedFile;
use super::workspaces::{MenuCommand, WorkspaceAction, Workspaces};
use crate::editor::documents::{LibraryFolders, PathPrompt};
use crate::editor::hub_login::HubLogin;
use crate::editor::session::Session;
use crate::editor::study::Studies;
use crate::editor::ui::{Tone, theme};
use crate::editor::workspace::{Command, Jobs, Services, Tab};
use crate::platform::log::OrLog;
use crate::platform::user_folders;

/// Where the editor reads and writes. The default is nowhere.
#[derive(Clone, Debug, Default)]
pub struct Folders {
    /// Its `weapons/` and `presets/` are listed.
    pub project: Option<PathBuf>,
    pub settings: Option<PathBuf>,
    /// Saved runs, and edits kept against a crash.
    pub data: Option<PathBuf>,
}

impl Folders {
    /// The working directory, and the folders that the system gives this user.
    pub fn user() -> Self {
        Self {
            project: std::env::current_dir().or_log(),
            settings: user_folders::settings(),
            data: user_folders::data(),
        }
    }
}

#[derive(Default)]
pub(super) enum Overlay {
    #[default]
    None,
    Palette(Palette),
    Keys,
    Log(LogView),
    Preferences,
    AskingToQuit,
}

pub(super) struct ProjectPrompt {
    pub prompt: PathPrompt,
    pub is_new: bool,
}

pub struct Editor {
    pub session: Session,
    pub services: Services,
    pub(super) folders: Folders,
    pub workspaces: Workspaces,
    /// Those that wait for the end of the frame.
    pub(super) actions: Vec<WorkspaceAction>,
    /// In the order of [`Tab::ALL`].
    pub(super) docks: [Dock; Tab::ALL.len()],
    pub(super) resting: RestingPanes,
    pub tab: Tab,
    pub(super) settings: Settings,
    pub(super) saved_settings: Settings,
    pub(super) memory: ProjectMemory,
    pub(super) notices: Notices,
    pub(super) overlay: Overlay,
    pub(super) models: OpenedModels,
    pub(super) plot_exporter: PlotExporter,
    pub(super) studies: Studies,
    pub(super) open_prompt: Option<PathPrompt>,
    pub(super) project_prompt: Option<ProjectPrompt>,
    /// The files that the user is to be asked about.
    pub(super) unsorted: Vec<UnsortedFile>,
    pub(super) guide: Option<BegunJob>,
    pub(super) full_screen_pane: Option<&'static str>,
    pub(super) may_close: bool,
    /// From one frame to the next, smoothed. Only a real window has one.
    pub(super) frame_ms: Option<f32>,
}

impl Editor {
    pub fn new(context: &egui::Context, gpu: Option<RenderState>, folders: Folders) -> Self {
        theme::install(context);
        context.options_mut(|options| options.zoom_with_keyboard = false);
        let mut notices = Notices::default();
        let mut settings =
            folders.settings.as_deref().map_or(Ok(Settings::default()), Settings::load).unwrap_or_else(|error| {
                notices.push(Tone::Warning, error);
                Settings::default()
            });
        context.set_zoom_factor(settings.zoom);
        let places = LibraryFolders {
            project: folders.project.clone(),
            recovery: folders.data.as_ref().map(|data| data.join("recovery")),
        };
        let mut session = Session::new(&places, settings.preferences);
        session.game.controller.pads.folder.clone_from(&folders.settings);
        session.game.voice.chat().set_choices(settings.voice.clone());
        session.hub = HubLogin::resume(folders.data.clone(), context);
        for (_, library) in session.libraries.all_mut() {
            library.add_folders(settings.folders.get(library.kind()).map_or(&[], Vec::as_slice));
        }
        let mut services =
            Services { gpu, data_folder: folders.data.clone(), jobs: Jobs::default(), commands: Vec::new() };
        let workspaces = Workspaces::new(&session, &mut services.context(context, false));
        let saved_settings = settings.clone();
        let docks = Tab::ALL.map(|tab| {
            let default = workspaces.layout(tab);
            if settings.layouts.get(tab.name()).is_some_and(|saved| !saved.can_replace(&default)) {
                settings.layouts.remove(tab.name());
                let cause = "the saved one is damaged, or has other panes than this release";
                notices.push(Tone::Warning, format!("{} has its default layout: {cause}.", tab.name()));
            }
            Dock::new(tab.name(), settings.layouts.get(tab.name()).cloned().unwrap_or(default))
        });
        let mut editor = Self {
            session,
            services,
            folders,
            actions: Vec::new(),
            workspaces,
            docks,
            resting: RestingPanes::default(),
            tab: Tab::Start,
            saved_settings,
            settings,
            notices,
            overlay: Overlay::None,
            plot_exporter: PlotExporter::default(),
            studies: Studies::default(),
            open_prompt: None,
            project_prompt: None,
            unsorted: Vec::new(),
            guide: None,
            models: OpenedModels::default(),
            full_screen_pane: None,
            may_close: false,
            frame_ms: None,
            memory: ProjectMemory::default(),
        };
        editor.recall_project(context);
        editor.note_project(context);
        editor
    }

    /// The command runs in the next frame.
    pub fn emit(&mut self, command: Command) {
        self.services.commands.push(command);
    }

    pub(super) fn choose(&mut self, command: MenuCommand) {
        match command {
            MenuCommand::Editor(command) => self.emit(command),
            MenuCommand::Workspace(action) => self.actions.push(action),
        }
    }

    /// Whether every job has ended, and its owner has seen that.
    pub fn is_idle(&self) -> bool {
        self.services.jobs.is_idle() && self.services.commands.is_empty() && self.actions.is_empty()
    }
}
