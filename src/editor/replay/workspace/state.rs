//! What the Replay workspace holds, and which clip and shot are selected.

use std::sync::Arc;

use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::replay::{Clip, Evidence};

use super::recovery::Recovery;
use super::saves::{ClipDialog, Saves};
use super::shelf::ClipShelf;
use crate::editor::replay::export::ClipExporter;
use crate::editor::replay::inspector::{Poses, ShotInspector};
use crate::editor::replay::library::{ClipLibrary, ItemId};
use crate::editor::replay::screens::Screens;
use crate::editor::replay::timeline::Timeline;
use crate::editor::replay::transport::Transport;
use crate::editor::replay::verdict::Names;
use crate::editor::workspace::{Context, panes};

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
    pub(super) library: ClipLibrary,
    pub(super) transport: Transport,
    pub(super) screens: Screens,
    pub(super) timeline: Timeline,
    pub(super) inspector: ShotInspector,
    /// The selected shot. One sent from a benchmark may have no clip.
    pub(super) evidence: Option<Evidence>,
    /// Stands in for the screens when there is a shot and no clip.
    pub(super) lone_shot: Poses,
    pub(super) dialog: Option<ClipDialog>,
    pub(super) saves: Saves,
    pub(super) shelf: ClipShelf,
    pub(super) export: ClipExporter,
    pub(super) recovery: Option<Recovery>,
    /// The user has not chosen the selected clip, so it makes way for a kill that happens while they are elsewhere.
    pub(super) shows_newest: bool,
    /// The note that was just added, and wants the keyboard.
    pub(super) new_note: Option<usize>,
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

    pub(super) fn clip(&self) -> Option<Arc<Clip>> {
        self.library.selected().map(|item| Arc::clone(&item.clip))
    }

    /// Stops on the clip's shot, which is what it was opened for.
    pub(super) fn select(&mut self, id: Option<ItemId>) {
        self.library.select(id);
        self.shows_newest = false;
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

    pub(super) fn pick(&mut self, clip: &Clip, shot: &Arc<ShotRecord>) {
        (self.evidence, self.shows_newest) = (clip.evidence(shot), false);
        self.screens.framing.shot = Some(Arc::clone(shot));
        self.transport.seek(clip, clip.fired_at(shot));
        self.timeline.reveal(self.transport.at);
    }

    /// After a trim or an undo, nothing may point outside the clip.
    pub(super) fn fit_to_clip(&mut self) {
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
}
