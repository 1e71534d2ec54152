//! The editor as a whole, one frame at a time. It knows nothing of the window that shows it.

use std::path::PathBuf;

use eframe::egui::{self, CentralPanel, Frame, Panel, Ui};
use eframe::egui_wgpu::RenderState;

use super::dock::Dock;
use super::entries::Menu;
use super::jobs::Jobs;
use super::notices::Notices;
use super::palette::{Palette, PaletteOutcome};
use super::rest::RestingPanes;
use super::{Command, Context, Session, Settings, Tab, Workspace, key_list, preferences};
use crate::editor::documents::{LibraryFolders, PathPrompt};
use crate::editor::ui::{Tone, color, theme};
use crate::editor::{aim, bench, character, loadouts, range, replay, shots, weapons};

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
        let system = directories::ProjectDirs::from("", "", "hitlab");
        Self {
            project: std::env::current_dir().ok(),
            settings: system.as_ref().map(|system| system.config_dir().to_owned()),
            data: system.as_ref().map(|system| system.data_local_dir().to_owned()),
        }
    }
}

/// What a [`Context`] lends to workspaces.
pub(super) struct EditorServices {
    pub session: Session,
    pub folders: Folders,
    pub jobs: Jobs,
    pub commands: Vec<Command>,
    gpu: Option<RenderState>,
}

impl EditorServices {
    fn context<'a>(&'a mut self, egui: &'a egui::Context, shown: bool) -> Context<'a> {
        let Self { session, folders, jobs, commands, gpu } = self;
        Context { session, egui, gpu: gpu.as_ref(), data_folder: folders.data.as_deref(), shown, jobs, commands }
    }
}

#[derive(Default)]
pub(super) enum Overlay {
    #[default]
    None,
    Palette(Palette),
    Keys,
    Preferences,
    AskingToQuit,
}

pub struct Editor {
    pub(super) shared: EditorServices,
    /// In the order of [`Tab::ALL`], as are the docks.
    pub(super) workspaces: [Box<dyn Workspace>; Tab::ALL.len()],
    pub(super) docks: [Dock; Tab::ALL.len()],
    resting: RestingPanes,
    pub(super) tab: Tab,
    pub(super) settings: Settings,
    saved_settings: Settings,
    pub(super) notices: Notices,
    pub(super) overlay: Overlay,
    pub(super) open_prompt: Option<PathPrompt>,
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
        let mut shared = EditorServices {
            session: Session::new(&places),
            folders,
            jobs: Jobs::default(),
            commands: Vec::new(),
            gpu,
        };
        shared.session.preferences = settings.preferences;
        for (_, library) in shared.session.libraries_mut() {
            library.add_folders(settings.folders.get(library.kind()).map_or(&[], Vec::as_slice));
        }
        let makers = [
            range::workspace,
            weapons::workspace,
            character::workspace,
            aim::workspace,
            replay::workspace,
            bench::workspace,
            shots::workspace,
            loadouts::workspace,
        ];
        let workspaces = makers.map(|make| make(&mut shared.context(context, false)));
        let saved_settings = settings.clone();
        let docks = Tab::ALL.map(|tab| {
            let default = workspaces[tab as usize].layout();
            if settings.layouts.get(tab.name()).is_some_and(|saved| !saved.can_replace(&default)) {
                settings.layouts.remove(tab.name());
                let cause = "the saved one is damaged, or has other panes than this release";
                notices.push(Tone::Warning, format!("{} has its default layout: {cause}.", tab.name()));
            }
            Dock::new(tab.name(), settings.layouts.get(tab.name()).cloned().unwrap_or(default))
        });
        Self {
            shared,
            workspaces,
            docks,
            resting: RestingPanes::default(),
            tab: Tab::Range,
            saved_settings,
            settings,
            notices,
            overlay: Overlay::None,
            open_prompt: None,
            full_screen_pane: None,
            may_close: false,
            frame_ms: None,
        }
    }

    /// The command runs in the next frame.
    pub fn emit(&mut self, command: Command) {
        self.shared.commands.push(command);
    }

    pub fn session(&mut self) -> &mut Session {
        &mut self.shared.session
    }

    pub fn tab(&self) -> Tab {
        self.tab
    }

    /// Whether every job has ended, and its owner has seen that.
    pub fn is_idle(&self) -> bool {
        self.shared.jobs.is_idle() && self.shared.commands.is_empty()
    }

    /// Shows a workspace with real content in it, as `hitlab screenshot` does.
    pub fn stage(&mut self, tab: Tab, context: &egui::Context) {
        self.go_to(tab);
        self.with(tab, context, |workspace, cx| workspace.stage(cx));
    }

    /// Calls on a workspace with its context.
    pub fn with<R>(
        &mut self,
        tab: Tab,
        context: &egui::Context,
        call: impl FnOnce(&mut dyn Workspace, &mut Context) -> R,
    ) -> R {
        call(self.workspaces[tab as usize].as_mut(), &mut self.shared.context(context, tab == self.tab))
    }

    pub fn frame(&mut self, ui: &mut Ui) {
        let context = &ui.ctx().clone();
        let files_before = self.shared.session.selected_files();
        self.shared.jobs.forget_finished();
        self.guard_closing(context);
        self.shared.session.poll_input(context);
        self.take_shortcuts(context);
        self.take_dropped_files(context);
        for (tone, message) in self.shared.session.update(context) {
            self.notices.push(tone, message);
        }
        for tab in Tab::ALL {
            self.with(tab, context, |workspace, cx| workspace.update(cx));
        }
        self.shared.session.advance(context, self.tab.shows_game());
        self.show_panels(ui);
        self.show_overlay(context);
        self.show_open_prompt(context);
        self.notices.show(context);
        self.run_commands(context);
        // The same document at another path was saved under a new name.
        for (before, (id, path)) in files_before.into_iter().zip(self.shared.session.selected_files()) {
            if let Some(path) = path.filter(|path| before.0 == id && before.1.as_ref() != Some(path)) {
                self.settings.remember(&path);
            }
        }
        if !context.input(|input| input.pointer.any_down()) {
            self.save_settings();
        }
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        let mut resting = std::mem::take(&mut self.resting);
        resting.begin_frame(ui, self.shared.session.is_running());
        if self.full_screen_pane.is_none() {
            let bar = |margin| Frame::NONE.fill(color::PANEL).inner_margin(egui::Margin::symmetric(margin, 0));
            Panel::top("top bar")
                .exact_size(38.0)
                .resizable(false)
                .frame(bar(8))
                .show(ui, |ui| resting.show(ui, |ui| self.top_bar(ui)));
            Panel::bottom("status bar")
                .exact_size(26.0)
                .resizable(false)
                .frame(bar(12))
                .show(ui, |ui| self.status_bar(ui));
        }
        let context = ui.ctx().clone();
        CentralPanel::no_frame().frame(Frame::NONE.fill(color::PANEL)).show(ui, |ui| {
            let (dock, workspace) = (&mut self.docks[self.tab as usize], self.workspaces[self.tab as usize].as_mut());
            let cx = &mut self.shared.context(&context, true);
            match self.full_screen_pane {
                Some(title) => dock.show_bare(ui, title, workspace, cx),
                None => dock.show(ui, &mut resting, workspace, cx),
            }
        });
        self.resting = resting;
    }

    fn show_overlay(&mut self, context: &egui::Context) {
        self.overlay = match std::mem::take(&mut self.overlay) {
            Overlay::Palette(mut palette) => match palette.show(context, self.palette_menus()) {
                PaletteOutcome::Open => Overlay::Palette(palette),
                PaletteOutcome::Closed => Overlay::None,
                PaletteOutcome::Run(command) => {
                    self.emit(command);
                    Overlay::None
                }
            },
            Overlay::Keys
                if key_list::show(
                    context,
                    &self.menus(),
                    self.tab.name(),
                    self.workspaces[self.tab as usize].gestures(),
                ) =>
            {
                Overlay::Keys
            }
            Overlay::Preferences if preferences::dialog(context, &mut self.shared.session, &mut self.settings.zoom) => {
                Overlay::Preferences
            }
            Overlay::AskingToQuit if self.ask_to_quit(context) => Overlay::AskingToQuit,
            _ => Overlay::None,
        };
    }

    fn palette_menus(&self) -> Vec<Menu> {
        let mut menus = self.menus();
        menus.retain(|menu| menu.title != "Tools");
        menus.insert(0, Menu { title: self.tab.name(), entries: self.own_entries(self.tab) });
        for tab in Tab::ALL.into_iter().filter(|tab| *tab != self.tab) {
            // Their keys work only in their own workspace.
            let entries = self.own_entries(tab).into_iter().map(|entry| super::MenuEntry { shortcut: None, ..entry });
            menus.push(Menu { title: tab.name(), entries: entries.collect() });
        }
        menus.push(Menu { title: "Recent", entries: self.recent_entries() });
        menus.extend(self.document_menus());
        menus
    }

    fn save_settings(&mut self) {
        let (name, layout) = (self.tab.name(), &self.docks[self.tab as usize].layout);
        if self.settings.layouts.get(name) != Some(layout) && *layout != self.workspaces[self.tab as usize].layout() {
            self.settings.layouts.insert(name.to_owned(), layout.clone());
        } else if self.settings.layouts.get(name).is_some_and(|saved| saved != layout) {
            self.settings.layouts.remove(name);
        }
        self.settings.preferences = self.shared.session.preferences;
        for (_, library) in self.shared.session.libraries() {
            self.settings.remember_folders(library.kind(), library.added_folders());
        }
        if self.settings != self.saved_settings {
            self.saved_settings = self.settings.clone();
            if let Some(Err(error)) = self.shared.folders.settings.as_deref().map(|folder| self.settings.save(folder)) {
                self.notices.push(Tone::Warning, format!("The layout and recent files were not saved. {error}"));
            }
        }
    }
}
