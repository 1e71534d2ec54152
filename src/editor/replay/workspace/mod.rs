//! The Replay workspace: the clip list, the screens, the inspector and the timeline, on one playhead.

mod controls;
mod files;
mod lists;
mod recovery;

use std::sync::Arc;

pub use controls::PlaybackControl;
use eframe::egui::Ui;
use files::{ClipDialog, Saves, Then};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::replay::{Clip, DEFAULT_WINDOW, Evidence, file};
use hitlab_sim::sim::clips::first_kill;
use recovery::Recovery;

use super::export::ClipExporter;
use super::inspector::{Poses, ShotInspector};
use super::library::{ClipLibrary, ItemId, OpenClip};
use super::screens::Screens;
use super::timeline::{Playhead, Timeline};
use super::transport::{Transport, frame_time};
use super::verdict::Names;
use crate::editor::documents::LibraryAction;
use crate::editor::session::Session;
use crate::editor::ui::{self, Icon, Tone};
use crate::editor::workspace::{Command, Context, DockLayout, MenuEntry, Opened, OpenedKind, Workspace, panes};

panes! {
    pub enum ReplayPane {
        Clips = "Clips",
        Details = "Clip",
        Screens = "Screens",
        Inspector = "Shot inspector",
        Timeline = "Timeline",
    }
}

#[derive(Default)]
pub struct ReplayWorkspace {
    library: ClipLibrary,
    transport: Transport,
    screens: Screens,
    timeline: Timeline,
    inspector: ShotInspector,
    /// The selected shot. One sent from a benchmark may have no clip.
    evidence: Option<Evidence>,
    /// Stands in for the screens when there is a shot and no clip.
    lone_shot: Poses,
    dialog: Option<ClipDialog>,
    saves: Saves,
    export: ClipExporter,
    recovery: Option<Recovery>,
    /// The note that was just added, and wants the keyboard.
    new_note: Option<usize>,
}

impl ReplayWorkspace {
    pub fn new(cx: &mut Context) -> Self {
        let mut replay = Self::default();
        replay.recover(cx);
        replay
    }

    pub fn open_clip(&mut self, clip: Arc<Clip>) {
        let id = self.library.add(clip, None, true);
        self.select(Some(id));
    }

    fn clip(&self) -> Option<Arc<Clip>> {
        self.library.selected().map(|item| Arc::clone(&item.clip))
    }

    /// Stops on the clip's shot, which is what it was opened for.
    fn select(&mut self, id: Option<ItemId>) {
        self.library.select(id);
        self.transport =
            Transport { speed: self.transport.speed, looping: self.transport.looping, ..Transport::default() };
        self.timeline.reset();
        self.screens.reset_cameras();
        (self.evidence, self.screens.framing.shot) = (None, None);
        [self.inspector.names, self.timeline.names] =
            [(); 2].map(|()| self.clip().map(|clip| Names::in_clip(&clip)).unwrap_or_default());
        let Some(clip) = self.clip() else { return };
        self.transport.seek(&clip, clip.climax().unwrap_or(clip.start));
        if let Some(shot) = clip.focused_shot() {
            self.pick(&clip, shot);
        }
    }

    fn pick(&mut self, clip: &Clip, shot: &Arc<ShotRecord>) {
        self.evidence = clip.evidence(shot);
        self.screens.framing.shot = Some(Arc::clone(shot));
        self.transport.seek(clip, clip.fired_at(shot));
        self.timeline.reveal(self.transport.at);
    }

    /// After a trim or an undo, nothing may point outside the clip.
    fn fit_to_clip(&mut self) {
        let Some(clip) = self.clip() else { return };
        self.transport.seek(&clip, self.transport.at);
        self.transport.range = None;
        if self.evidence.as_ref().is_some_and(|evidence| clip.events.shot(evidence.shot.id).is_none()) {
            (self.evidence, self.screens.framing.shot) = (None, None);
        }
    }

    pub fn inspect(&mut self, evidence: Evidence) {
        let is_same =
            |shot: &&Arc<ShotRecord>| shot.claim() == evidence.shot.claim() && shot.judged == evidence.shot.judged;
        let holder = self.library.items().iter().rev().find_map(|item| {
            Some((
                item.id,
                Arc::clone(&item.clip),
                Arc::clone(item.clip.events.shot(evidence.shot.id).filter(is_same)?),
            ))
        });
        self.select(holder.as_ref().map(|(id, ..)| *id));
        match holder {
            Some((_, clip, shot)) => self.pick(&clip, &shot),
            None => self.evidence = Some(evidence),
        }
    }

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
        for clip in session.game.take_clips() {
            let asked_for = clip.kill.is_none();
            let id = self.library.add(clip, None, asked_for);
            if asked_for || (self.library.selected().is_none() && self.evidence.is_none()) {
                self.select(Some(id));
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
        let mut setup = Setup::standard();
        setup.each_link(|link| (link.up.latency_ms, link.down.latency_ms) = (75.0, 75.0));
        match first_kill(&setup, Seed(1), DEFAULT_WINDOW).and_then(|mut clips| clips.take_finished().pop()) {
            Some(clip) => self.open_clip(Arc::new(clip)),
            None => cx.notify(Tone::Warning, "Nobody died in the staged duel"),
        }
    }
}
