//! Carries commands out, and stands between unsaved work and a closing window.

use std::sync::Arc;

use eframe::egui::{self, ViewportCommand};

use super::Editor;
use super::app::Overlay;
use super::log_view::LogView;
use super::workspaces::{WorkspaceAction, on_workspace};
use crate::editor::documents::{self, LibraryAction};
use crate::editor::preferences::ZOOM;
use crate::editor::range::RangeAction;
use crate::editor::session::Session;
use crate::editor::ui;
use crate::editor::ui::{DialogAnswer, Tone};
use crate::editor::workspace::{Command, Tab, Workspace};

impl Editor {
    pub(super) fn run_commands(&mut self, context: &egui::Context) {
        let commands = std::mem::take(&mut self.services.commands);
        for action in std::mem::take(&mut self.actions) {
            context.request_repaint();
            // The hub's dialog lies over whichever workspace is shown.
            if !matches!(action, WorkspaceAction::Range(RangeAction::Hub)) {
                self.go_to(action.tab());
            }
            self.workspaces.act(action, &mut self.session, &mut self.services.context(context, true));
        }
        for command in commands {
            context.request_repaint();
            self.run(command, context);
        }
    }

    fn run(&mut self, command: Command, context: &egui::Context) {
        let Session { libraries, game, .. } = &mut self.session;
        let dock = &mut self.docks[self.tab as usize];
        match command {
            Command::GoTo(tab) => {
                // The page's own tab leads to its jobs, also from its checklist.
                self.workspaces.start.show_home();
                self.go_to(tab);
            }
            Command::FindPane(tab, pane) => self.find_pane(tab, pane),
            Command::BeginJob(job) => self.begin_job(job, context),
            Command::PlayOnline => self.actions.push(WorkspaceAction::Range(RangeAction::Lobby)),
            Command::NewProject => self.ask_for_project(true),
            Command::OpenProject => self.ask_for_project(false),
            Command::OpenAs(file) => {
                if let Err(error) = self.open_known(&file, context) {
                    self.notices.push(Tone::Error, error);
                }
            }
            Command::ShowPane(title) => dock.layout.activate(title),
            Command::FullScreen(pane) => {
                self.full_screen_pane = pane;
                context.send_viewport_cmd(ViewportCommand::Fullscreen(pane.is_some()));
            }
            Command::ToggleFullScreen => {
                let full = self.full_screen_pane.take().is_some()
                    || context.input(|input| input.viewport().fullscreen == Some(true));
                context.send_viewport_cmd(ViewportCommand::Fullscreen(!full));
            }
            Command::ResetLayout => (dock.layout, dock.maximized) = (self.workspaces.layout(self.tab), None),
            Command::Zoom(factor) => {
                self.settings.zoom =
                    factor.map_or(1.0, |factor| (self.settings.zoom * factor).clamp(*ZOOM.start(), *ZOOM.end()));
                context.set_zoom_factor(self.settings.zoom);
            }
            Command::ShowPalette => self.overlay = Overlay::Palette(Default::default()),
            Command::ShowKeys => self.overlay = Overlay::Keys,
            Command::ShowLog => self.overlay = Overlay::Log(LogView::read(self.folders.data.as_deref())),
            Command::ShowPreferences => self.overlay = Overlay::Preferences,
            Command::Notify(tone, message) => self.notices.push(tone, message),
            Command::Quit => self.quit(context),
            Command::Open(path) => {
                if let Err(error) = self.open(&path, context) {
                    self.settings.recent.retain(|recent| *recent != path);
                    self.settings.recent_projects.retain(|recent| *recent != path);
                    self.notices.push(Tone::Error, error);
                }
            }
            Command::Remember(path) => self.settings.remember(&path),
            Command::Select(tab, id) => {
                libraries.edited_in_mut(tab).into_iter().for_each(|library| library.select(id));
            }
            Command::FindField { tab, pane, kind, label } => {
                self.find_pane(tab, pane);
                documents::search_for(context, kind, label);
            }
            Command::New(tab) => {
                self.go_to(tab);
                self.session.libraries.edited_in_mut(tab).into_iter().for_each(|library| library.create());
            }
            Command::File(LibraryAction::Open) => self.ask_what_to_open(),
            Command::File(action) => {
                let cx = &mut self.services.context(context, true);
                on_workspace!(&mut self.workspaces, self.tab, |workspace| if workspace.can(action, &self.session) {
                    workspace.run(action, &mut self.session, cx);
                });
            }
            Command::TogglePause => game.set_paused(!game.is_paused()),
            Command::Step(ticks) => game.step(ticks, libraries),
            Command::Speed(speed) => game.set_speed(speed),
            Command::Restart => game.restart(libraries),
            Command::ClipRecent => self.clip_recent(false),
            Command::LookBack => self.clip_recent(true),
            Command::Watch { title, sim, length } => {
                game.watch(title, *sim, length);
                self.go_to(Tab::Range);
            }
            Command::NewStudy(subject) => self.studies.ask_for_new(subject, libraries, game.setup()),
            Command::ShowStudyReport => self.studies.show_report(),
            Command::PostedStudy(id, purpose) => {
                let home = self.folders.project.clone().or(self.folders.data.clone()).unwrap_or_default();
                self.studies.bring(id, purpose, home, &mut self.services.context(context, true));
            }
            Command::OpenClip(clip) => {
                self.workspaces.replay.open_clip(clip);
                self.go_to(Tab::Replay);
            }
            Command::InspectShot(evidence) => {
                self.workspaces.replay.inspect(evidence);
                self.go_to(Tab::Replay);
            }
            Command::BenchmarkAtTheSpot => {
                self.workspaces.bench.use_the_spot(&mut self.services.context(context, true));
                self.go_to(Tab::Bench);
            }
            Command::Sweep(kind, sweep) => {
                self.workspaces.bench.sweep(kind, &sweep, game.setup(), &mut self.services.context(context, true));
                self.go_to(Tab::Bench);
            }
        }
    }

    fn find_pane(&mut self, tab: Tab, pane: &str) {
        self.go_to(tab);
        let dock = &mut self.docks[tab as usize];
        dock.layout.activate(pane);
        dock.maximized = None;
    }

    fn quit(&mut self, context: &egui::Context) {
        if self.unsaved().is_empty() {
            self.close(context);
        } else {
            self.overlay = Overlay::AskingToQuit;
        }
    }

    pub(super) fn go_to(&mut self, tab: Tab) {
        if tab != self.tab {
            (self.tab, self.full_screen_pane) = (tab, None);
        }
        // Edits would not show in a watched trial.
        if matches!(tab, Tab::Weapons | Tab::Character | Tab::Aim) {
            self.session.game.stop_watching();
        }
    }

    fn clip_recent(&mut self, open: bool) {
        match self.session.game.clip_recent().map(Arc::new) {
            None => self.notices.push(Tone::Info, "Nothing has been recorded yet.".into()),
            Some(clip) if open => self.emit(Command::OpenClip(clip)),
            Some(clip) => {
                self.notices.push(
                    Tone::Success,
                    format!("The last {:.0} seconds are in Replay's clip list.", clip.duration().secs()),
                );
                self.session.game.keep_clip(clip);
            }
        }
    }

    /// The names of the work that would be lost in this workspace.
    pub fn unsaved_in(&self, tab: Tab) -> Vec<String> {
        let libraries = self.session.libraries.all().filter(|(own, _)| *own == tab);
        let own = on_workspace!(&self.workspaces, tab, |workspace| workspace.unsaved());
        libraries.flat_map(|(_, library)| library.unsaved()).chain(own).collect()
    }

    fn unsaved(&self) -> Vec<String> {
        let named = |tab: Tab| self.unsaved_in(tab).into_iter().map(move |name| format!("{}: {name}", tab.name()));
        Tab::ALL.into_iter().flat_map(named).collect()
    }

    /// Holds a closing window open while there is unsaved work, and asks about it.
    pub(super) fn guard_closing(&mut self, context: &egui::Context) {
        if context.input(|input| input.viewport().close_requested()) && !self.may_close && !self.unsaved().is_empty() {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.overlay = Overlay::AskingToQuit;
        }
    }

    /// Returns whether the question is still open.
    pub(super) fn ask_to_quit(&mut self, context: &egui::Context) -> bool {
        const LISTED: usize = 10;
        let unsaved = self.unsaved();
        let mut lines: Vec<String> = unsaved.iter().take(LISTED).map(|name| format!("•  {name}")).collect();
        if unsaved.len() > LISTED {
            lines.push(format!("and {} more", unsaved.len() - LISTED));
        }
        let choices = ["Save all and quit", "Quit without saving"];
        match ui::question(context, "Save your work before quitting?", &lines.join("\n"), &choices) {
            None => return true,
            Some(DialogAnswer::Cancelled) => {}
            Some(DialogAnswer::Chose(0)) => {
                if self.save_all(context) {
                    self.close(context);
                }
            }
            Some(DialogAnswer::Chose(_)) => self.close(context),
        }
        false
    }

    fn save_all(&mut self, context: &egui::Context) -> bool {
        self.session.libraries.all_mut().all(|(_, library)| library.save_all())
            && Tab::ALL.into_iter().all(|tab| {
                let cx = &mut self.services.context(context, tab == self.tab);
                on_workspace!(&mut self.workspaces, tab, |workspace| workspace.save_all(cx))
            })
    }

    fn close(&mut self, context: &egui::Context) {
        self.remember_project();
        // Discarding may move a selection, which is none of the user's doing.
        self.memory.file = None;
        self.session.libraries.all_mut().for_each(|(_, library)| library.discard_unsaved());
        self.may_close = true;
        context.send_viewport_cmd(ViewportCommand::Close);
    }
}
