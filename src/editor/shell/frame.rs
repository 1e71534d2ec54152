//! One frame of the editor: input, the game, the panes, then the commands that they left.

use eframe::egui::{self, CentralPanel, Frame, Panel, Ui};

use super::app::{Editor, Overlay};
use super::key_order::KeyOrder;
use super::palette::PaletteOutcome;
use super::workspaces::{Menu, on_workspace};
use super::{field_search, key_list};
use crate::editor::preferences;
use crate::editor::session::Session;
use crate::editor::start::{Recent, StartPane};
use crate::editor::ui::{Tone, color};
use crate::editor::workspace::{MenuEntry, Pane, Tab, Workspace};

impl Editor {
    /// Shows a workspace with real content in it, as `hitlab screenshot` does.
    pub fn stage(&mut self, tab: Tab, context: &egui::Context) {
        self.go_to(tab);
        let cx = &mut self.services.context(context, true);
        on_workspace!(&mut self.workspaces, tab, |workspace| workspace.stage(&mut self.session, cx));
    }

    pub fn frame(&mut self, ui: &mut Ui) {
        let context = &ui.ctx().clone();
        let files_before = self.session.libraries.selected_files();
        self.services.jobs.forget_finished();
        self.guard_closing(context);
        self.session.game.poll_input(context, &self.session.preferences);
        // Added after the game's own hook, so that the keys of play never wait.
        context.plugin_or_default::<KeyOrder>();
        // A tester sees the study alone, and no workspace hears their keys.
        let shows_workspace = !self.studies.is_being_taken();
        if shows_workspace {
            self.take_shortcuts(context);
        }
        self.take_dropped_files(context);
        self.open_read_models(context);
        for (tone, message) in self.session.update(context) {
            self.notices.push(tone, message);
        }
        for tab in Tab::ALL {
            let cx = &mut self.services.context(context, shows_workspace && tab == self.tab);
            on_workspace!(&mut self.workspaces, tab, |workspace| workspace.update(&mut self.session, cx));
        }
        self.follow_job(context);
        self.tell_the_start_page();
        if !shows_workspace {
            self.session.game.divert_input();
        }
        self.session.game.advance(context, shows_workspace && self.tab.shows_game(), &mut self.session.libraries);
        if shows_workspace {
            self.show_panels(ui)
        } else {
            self.show_study(ui)
        }
        self.studies.hub = self.session.hub.client().filter(|_| self.session.hub.is_signed_in()).cloned();
        self.studies.update(&mut self.services.context(context, true));
        self.show_overlay(context);
        self.show_open_prompt(context);
        self.show_project_prompt(context);
        self.ask_about_unsorted(context);
        self.plot_exporter.update(&mut self.services.context(context, true));
        self.notices.show(context);
        self.run_commands(context);
        // The same document at another path was saved under a new name.
        for (before, (id, path)) in files_before.into_iter().zip(self.session.libraries.selected_files()) {
            if let Some(path) = path.filter(|path| before.0 == id && before.1.as_ref() != Some(path)) {
                self.settings.remember(&path);
            }
        }
        if !context.input(|input| input.pointer.any_down()) {
            self.save_settings();
            self.remember_project_soon(context);
        }
    }

    fn show_study(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        CentralPanel::no_frame().frame(Frame::NONE.fill(color::PANEL)).show(ui, |ui| {
            self.studies.show_to_tester(ui, &mut self.session.play_parts(), &mut self.services.context(&context, true));
        });
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        let mut resting = std::mem::take(&mut self.resting);
        let beacon = self.guide.as_ref().and_then(|guide| guide.beacon(self.tab));
        // A pane that rests would not say whether it has the marked control.
        resting.begin_frame(ui, self.session.game.is_running() && beacon.is_none());
        if self.full_screen_pane.is_none() {
            let bar = |margin| Frame::NONE.fill(color::PANEL).inner_margin(egui::Margin::symmetric(margin, 0));
            Panel::top("top bar")
                .exact_size(38.0)
                .resizable(false)
                .frame(bar(8))
                .show(ui, |ui| resting.show(ui, |ui| self.top_bar(ui)));
            if self.guide.is_some() {
                let strip = Panel::top("job strip").exact_size(36.0).resizable(false);
                strip.frame(bar(12).fill(color::SELECTED)).show(ui, |ui| self.job_strip(ui));
            }
            Panel::bottom("status bar")
                .exact_size(26.0)
                .resizable(false)
                .frame(bar(12))
                .show(ui, |ui| self.status_bar(ui));
        }
        let context = ui.ctx().clone();
        let bare = self.full_screen_pane.or((self.tab == Tab::Start).then(|| StartPane::Page.title()));
        let is_marked = beacon.unwrap_or_default().over(&context, || {
            CentralPanel::no_frame().frame(Frame::NONE.fill(color::PANEL)).show(ui, |ui| {
                let (dock, session) = (&mut self.docks[self.tab as usize], &mut self.session);
                let cx = &mut self.services.context(&context, true);
                on_workspace!(&mut self.workspaces, self.tab, |workspace| match bare {
                    Some(title) => dock.show_bare(ui, title, workspace, session, cx),
                    None => dock.show(ui, &mut resting, workspace, session, cx),
                });
            });
        });
        if self.guide.as_mut().is_some_and(|guide| std::mem::replace(&mut guide.is_lost, !is_marked) == is_marked) {
            context.request_repaint();
        }
        self.resting = resting;
    }

    fn tell_the_start_page(&mut self) {
        if self.tab == Tab::Start || self.guide.is_some() {
            let (start, settings) = (&mut self.workspaces.start, &self.settings);
            start.recent = Recent { projects: settings.recent_projects.clone(), files: settings.recent.clone() };
            start.open_logs = self.workspaces.shots.engine_logs();
        }
    }

    fn show_overlay(&mut self, context: &egui::Context) {
        self.overlay = match std::mem::take(&mut self.overlay) {
            Overlay::Palette(mut palette) => match palette.show(context, self.palette_menus()) {
                PaletteOutcome::Open => Overlay::Palette(palette),
                PaletteOutcome::Closed => Overlay::None,
                PaletteOutcome::Run(command) => {
                    self.choose(command);
                    Overlay::None
                }
            },
            Overlay::Keys if self.show_keys(context) => Overlay::Keys,
            Overlay::Log(log) if log.show(context) => Overlay::Log(log),
            Overlay::Preferences if self.show_preferences(context) => Overlay::Preferences,
            Overlay::AskingToQuit if self.ask_to_quit(context) => Overlay::AskingToQuit,
            Overlay::None | Overlay::Keys | Overlay::Log(_) | Overlay::Preferences | Overlay::AskingToQuit => {
                Overlay::None
            }
        };
    }

    /// Returns whether the list is still open.
    fn show_keys(&self, context: &egui::Context) -> bool {
        let gestures = on_workspace!(&self.workspaces, self.tab, |workspace| workspace.gestures());
        key_list::show(context, &self.menus(), self.tab.name(), gestures)
    }

    /// Returns whether the dialog is still open.
    fn show_preferences(&mut self, context: &egui::Context) -> bool {
        let Session { preferences, game, speaker, .. } = &mut self.session;
        preferences::dialog(context, preferences, &mut game.controller.rebinding, speaker, &mut self.settings.zoom)
    }

    fn palette_menus(&self) -> Vec<Menu> {
        let mut menus = self.menus();
        menus.retain(|menu| menu.title != "Tools");
        menus.insert(0, Menu { title: self.tab.name(), entries: self.own_entries(self.tab) });
        for tab in Tab::ALL.into_iter().filter(|tab| *tab != self.tab) {
            // Their keys work only in their own workspace.
            let entries = self.own_entries(tab).into_iter().map(|entry| MenuEntry { shortcut: None, ..entry });
            menus.push(Menu { title: tab.name(), entries: entries.collect() });
        }
        menus.push(Menu::of_editor("Recent", self.recent_entries()));
        menus.extend(self.document_menus());
        menus.extend(field_search::menus());
        let docked = Tab::ALL.into_iter().filter(|tab| *tab != Tab::Start);
        menus.extend(docked.map(|tab| on_workspace!(&self.workspaces, tab, |it| field_search::panes(tab, it))));
        menus
    }

    fn save_settings(&mut self) {
        let (name, layout) = (self.tab.name(), &self.docks[self.tab as usize].layout);
        if self.settings.layouts.get(name) != Some(layout) && *layout != self.workspaces.layout(self.tab) {
            self.settings.layouts.insert(name.to_owned(), layout.clone());
        } else if self.settings.layouts.get(name).is_some_and(|saved| saved != layout) {
            self.settings.layouts.remove(name);
        }
        self.settings.preferences = self.session.preferences;
        self.settings.voice = self.session.game.voice.chat().choices();
        for (_, library) in self.session.libraries.all() {
            self.settings.remember_folders(library.kind(), library.added_folders());
        }
        if self.settings != self.saved_settings {
            self.saved_settings = self.settings.clone();
            if let Some(Err(error)) = self.folders.settings.as_deref().map(|folder| self.settings.save(folder)) {
                self.notices.push(Tone::Warning, format!("The layout and recent files were not saved. {error}"));
            }
        }
    }
}
