//! Carries commands out, and stands between unsaved work and a closing window.

use std::sync::Arc;

use eframe::egui::{self, ViewportCommand};

use super::app::Overlay;
use super::settings::ZOOM;
use super::{Command, Editor, Tab};
use crate::editor::documents::LibraryAction;
use crate::editor::ui;
use crate::editor::ui::{DialogAnswer, Tone};

impl Editor {
    pub(super) fn run_commands(&mut self, context: &egui::Context) {
        for command in std::mem::take(&mut self.shared.commands) {
            context.request_repaint();
            match command.addressee() {
                Some(tab) => {
                    self.go_to(tab);
                    self.with(tab, context, |workspace, cx| workspace.receive(command, cx));
                }
                None => self.run(command, context),
            }
        }
    }

    fn run(&mut self, command: Command, context: &egui::Context) {
        let (session, dock) = (&mut self.shared.session, &mut self.docks[self.tab as usize]);
        match command {
            Command::GoTo(tab) => self.go_to(tab),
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
            Command::ResetLayout => (dock.layout, dock.maximized) = (self.workspaces[self.tab as usize].layout(), None),
            Command::Zoom(factor) => {
                self.settings.zoom =
                    factor.map_or(1.0, |factor| (self.settings.zoom * factor).clamp(*ZOOM.start(), *ZOOM.end()));
                context.set_zoom_factor(self.settings.zoom);
            }
            Command::ShowPalette => self.overlay = Overlay::Palette(Default::default()),
            Command::ShowKeys => self.overlay = Overlay::Keys,
            Command::ShowPreferences => self.overlay = Overlay::Preferences,
            Command::Notify(tone, message) => self.notices.push(tone, message),
            Command::Quit => self.quit(context),
            Command::Open(path) => {
                if let Err(error) = self.open(&path, context) {
                    self.settings.recent.retain(|recent| *recent != path);
                    self.notices.push(Tone::Error, error);
                }
            }
            Command::Remember(path) => self.settings.remember(&path),
            Command::Select(tab, id) => {
                session.library_mut(tab).into_iter().for_each(|library| library.select(id));
            }
            Command::New(tab) => {
                self.go_to(tab);
                self.shared.session.library_mut(tab).into_iter().for_each(|library| library.create());
            }
            Command::File(LibraryAction::Open) => self.ask_what_to_open(),
            Command::File(action) => self.with(self.tab, context, |workspace, cx| {
                if workspace.can(action, cx.session) {
                    workspace.run(action, cx);
                }
            }),
            Command::Own(tab, id) => {
                self.go_to(tab);
                self.with(tab, context, |workspace, cx| workspace.act(id, cx));
            }
            Command::TogglePause => session.set_paused(!session.is_paused()),
            Command::Step(ticks) => session.step(ticks),
            Command::Speed(speed) => session.set_speed(speed),
            Command::Restart => session.restart(),
            Command::ClipRecent => self.clip_recent(false),
            Command::LookBack => self.clip_recent(true),
            Command::Watch { title, sim, length } => {
                session.watch(title, *sim, length);
                self.go_to(Tab::Range);
            }
            // These have an addressee.
            Command::Sweep(..) | Command::OpenClip(_) | Command::InspectShot(_) => {}
        }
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
            self.shared.session.stop_watching();
        }
    }

    fn clip_recent(&mut self, open: bool) {
        match self.shared.session.clip_recent().map(Arc::new) {
            None => self.notices.push(Tone::Info, "Nothing has been recorded yet.".into()),
            Some(clip) if open => self.emit(Command::OpenClip(clip)),
            Some(clip) => {
                self.notices.push(
                    Tone::Success,
                    format!("The last {:.0} seconds are in Replay's clip list.", clip.duration().secs()),
                );
                self.shared.session.keep_clip(clip);
            }
        }
    }

    /// The names of the work that would be lost in this workspace.
    pub(super) fn unsaved_in(&self, tab: Tab) -> Vec<String> {
        let libraries = self.shared.session.libraries().filter(|(own, _)| *own == tab);
        libraries.flat_map(|(_, library)| library.unsaved()).chain(self.workspaces[tab as usize].unsaved()).collect()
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
        self.shared.session.libraries_mut().all(|(_, library)| library.save_all())
            && Tab::ALL.into_iter().all(|tab| self.with(tab, context, |workspace, cx| workspace.save_all(cx)))
    }

    fn close(&mut self, context: &egui::Context) {
        self.shared.session.libraries_mut().for_each(|(_, library)| library.discard_unsaved());
        self.may_close = true;
        context.send_viewport_cmd(ViewportCommand::Close);
    }
}
