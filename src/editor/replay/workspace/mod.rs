//! The Replay workspace: the clip list, the screens, the inspector and the timeline, on one playhead.

mod controls;
mod files;
mod job;
mod lists;
mod recovery;
mod saves;
mod shelf;
mod state;

use std::sync::Arc;

pub use controls::PlaybackControl;
use eframe::egui::Ui;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::replay::file;
pub use job::KillJob;
use saves::Then;
use state::ReplayPane;
pub use state::ReplayWorkspace;

use super::library::{ItemId, OpenClip};
use super::timeline::{Playhead, Timeline};
use super::transport::frame_time;
use crate::editor::documents::LibraryAction;
use crate::editor::session::Session;
use crate::editor::ui::{self, Icon, Tone};
use crate::editor::workspace::{
    Command, Context, DockLayout, MenuEntry, Opened, OpenedKind, Workspace, WorkspaceMemory,
};

impl ReplayWorkspace {
    fn screens_pane(&mut self, ui: &mut Ui, cx: &mut Context) {
        if let Some(clip) = self.clip() {
            self.screens.toolbar(ui, &clip);
            self.screens.show(ui, cx, &clip, self.transport.at);
        } else if let Some(evidence) = &self.evidence {
            self.lone_shot.show(ui, cx, evidence, self.inspector.supposed());
        } else {
            let purpose =
                "A clip shows one moment three ways: on the killer's screen, on the victim's and on the server.";
            if ui::empty_state(ui, Icon::Clapperboard, "No clip yet", purpose, Some("Clip the last seconds")) {
                cx.emit(Command::ClipRecent);
            }
        }
    }

    fn timeline_pane(&mut self, ui: &mut Ui, cx: &mut Context) {
        if let Some(clip) = self.clip() {
            self.transport_bar(ui, cx, &clip);
        }
        // The bar may have trimmed it.
        let Some(clip) = self.clip() else {
            ui::empty_state(
                ui,
                Icon::ChartGantt,
                "No timeline",
                "A clip's shots, verdicts and packets appear here.",
                None,
            );
            return;
        };
        let playhead = Playhead::Clip { clip: &clip, at: self.transport.at, range: self.transport.range };
        let output = self.timeline.show(ui, &clip.events, playhead, self.screens.framing.shot.as_deref());
        if let Some(shot) = &output.picked {
            self.pick(&clip, shot);
        } else if let Some(at) = output.seek {
            self.transport.seek(&clip, at);
        } else if let Some((from, to)) = output.range {
            self.transport.set_range(&clip, from, to);
        } else {
            return;
        }
        ui.ctx().request_repaint();
    }
}

impl Workspace for ReplayWorkspace {
    type Pane = ReplayPane;
    type Action = PlaybackControl;

    fn layout(&self) -> DockLayout {
        let lists = DockLayout::column([
            (0.42, DockLayout::pane(ReplayPane::Clips)),
            (0.58, DockLayout::pane(ReplayPane::Details)),
        ]);
        let top = DockLayout::row([(0.23, lists), (0.77, DockLayout::pane(ReplayPane::Screens))]);
        let main = DockLayout::column([(0.71, top), (0.29, DockLayout::pane(ReplayPane::Timeline))]);
        DockLayout::row([(0.74, main), (0.26, DockLayout::pane(ReplayPane::Inspector))])
    }

    fn pane(&mut self, pane: ReplayPane, ui: &mut Ui, _session: &mut Session, cx: &mut Context) {
        match pane {
            ReplayPane::Clips => self.clips_pane(ui, cx),
            ReplayPane::Details => self.details_pane(ui, cx),
            ReplayPane::Screens => self.screens_pane(ui, cx),
            ReplayPane::Inspector => self.inspector.show(ui, cx, self.evidence.as_ref()),
            ReplayPane::Timeline => self.timeline_pane(ui, cx),
        }
    }

    fn pane_controls(&mut self, pane: ReplayPane, ui: &mut Ui, _session: &mut Session, cx: &mut Context) {
        match pane {
            ReplayPane::Clips => self.list_buttons(ui, cx),
            ReplayPane::Details => self.file_buttons(ui, cx),
            _ => {}
        }
    }

    fn update(&mut self, session: &mut Session, cx: &mut Context) {
        if let Some(id) = self.shelf.update(&mut self.library, cx)
            && self.library.selected().is_none()
            && self.evidence.is_none()
        {
            self.select(Some(id));
            self.shows_newest = self.library.selected().is_some_and(|item| item.path.is_none());
        }
        self.shows_newest &= self.transport.playing.is_none() && self.transport.range.is_none();
        for clip in session.game.take_clips() {
            cx.egui.request_repaint();
            let asked_for = clip.kill.is_none();
            let id = self.library.add(clip, None, asked_for);
            let is_free = match self.library.selected() {
                Some(item) => self.shows_newest && !cx.shown && !item.is_edited(),
                None => self.evidence.is_none(),
            };
            if asked_for || is_free {
                self.select(Some(id));
                self.shows_newest = !asked_for;
            }
        }
        if let Some(clip) = self.clip().filter(|_| cx.shown && self.transport.playing.is_some()) {
            self.transport.advance(&clip, frame_time(cx.egui));
            self.timeline.reveal(self.transport.at);
            cx.egui.request_repaint();
        }
        self.show_dialog(cx);
        self.advance_saves(cx);
        self.export.update(cx);
        if let Some(recovery) = &mut self.recovery {
            recovery.update(&self.library, cx);
        }
    }

    fn entries(&self, _session: &Session) -> Vec<MenuEntry<PlaybackControl>> {
        PlaybackControl::entries(self)
    }

    fn act(&mut self, action: PlaybackControl, _session: &mut Session, cx: &mut Context) {
        self.control(action, cx);
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        Timeline::GESTURES
    }

    fn remember(&self, memory: &mut WorkspaceMemory, _session: &Session) {
        self.shelf.remember(memory, &self.library);
    }

    fn recall(&mut self, memory: &WorkspaceMemory, session: &mut Session, cx: &mut Context) {
        self.shelf.recall(memory, session.libraries.scenarios.project(), &mut self.library, cx);
        if self.library.selected().is_none() {
            self.select(None);
        }
    }

    fn can(&self, action: LibraryAction, _session: &Session) -> bool {
        self.library.selected().is_some_and(|item| match action {
            LibraryAction::Save | LibraryAction::SaveAs | LibraryAction::Close => true,
            LibraryAction::Revert => item.is_edited(),
            LibraryAction::Undo => item.can_undo(),
            LibraryAction::Redo => item.can_redo(),
            _ => false,
        })
    }

    fn run(&mut self, action: LibraryAction, _session: &mut Session, cx: &mut Context) {
        let Some(item) = self.library.selected_mut() else { return };
        let id = item.id;
        match action {
            LibraryAction::Save => {
                self.save(id, Then::Stay);
                self.advance_saves(cx);
                return;
            }
            LibraryAction::SaveAs => return self.ask_where(id, Then::Stay),
            LibraryAction::Close => return self.close(id),
            LibraryAction::Revert => item.revert(),
            LibraryAction::Undo => item.undo(),
            LibraryAction::Redo => item.redo(),
            _ => return,
        }
        self.fit_to_clip();
    }

    fn open(&mut self, opened: &Opened, _session: &mut Session, _cx: &mut Context) -> Option<Result<(), String>> {
        let named_so = opened.path.extension().is_some_and(|extension| extension == file::EXTENSION);
        (opened.kind == OpenedKind::Clip || named_so).then(|| self.open_file(&opened.path))
    }

    fn unsaved(&self) -> Vec<String> {
        self.library
            .items()
            .iter()
            .filter(|item| item.is_edited() || self.saves.holds(item.id))
            .map(OpenClip::name)
            .collect()
    }

    fn save_all(&mut self, cx: &mut Context) -> bool {
        let edited: Vec<ItemId> =
            self.library.items().iter().filter(|item| item.is_edited()).map(|item| item.id).collect();
        edited.into_iter().all(|id| self.save(id, Then::Stay)) & self.wait_for_saves(cx)
    }

    fn stage(&mut self, _session: &mut Session, cx: &mut Context) {
        match job::staged_kill(Setup::standard()) {
            Some(clip) => self.open_clip(Arc::new(clip)),
            None => cx.notify(Tone::Warning, "Nobody died in the staged duel"),
        }
    }
}
