//! The jobs that the start page offers, and the step of one that the user is at.

use std::path::Path;
use std::sync::Arc;

use hitlab_schema::Asset;

use super::pane::Pane;
use crate::editor::documents::{DocumentId, Library};
use crate::editor::ui::Icon;
use crate::platform::disk;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuidedJob {
    TuneAim,
    BalanceWeapons,
    WatchKill,
    CompareRuns,
    ChooseNetcode,
    BringGame,
}

impl GuidedJob {
    pub const ALL: [Self; 6] =
        [Self::TuneAim, Self::BalanceWeapons, Self::WatchKill, Self::CompareRuns, Self::ChooseNetcode, Self::BringGame];

    fn face(self) -> (&'static str, Icon, &'static str) {
        match self {
            Self::TuneAim => ("Tune aim assist", Icon::Gamepad2, "Change an assist, and see what it does to tracking"),
            Self::BalanceWeapons => ("Balance weapons", Icon::Swords, "Edit a gun, and see its time to kill move"),
            Self::WatchKill => ("Watch a kill", Icon::Clapperboard, "See one kill from three sides, and share it"),
            Self::CompareRuns => ("Compare runs", Icon::GitCompareArrows, "Learn whether a change is real or chance"),
            Self::ChooseNetcode => {
                ("Choose netcode settings", Icon::Network, "Find the tick rate and rewind cap to ship")
            }
            Self::BringGame => ("Bring your game", Icon::PackageOpen, "Your character, level, weapons and engine"),
        }
    }

    pub fn title(self) -> &'static str {
        self.face().0
    }

    pub fn icon(self) -> Icon {
        self.face().1
    }

    pub fn promise(self) -> &'static str {
        self.face().2
    }
}

/// What the user is asked to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepControl {
    /// A result is on its way.
    Wait,
    /// A control of a pane, as a [`Beacon`](crate::editor::ui::Beacon) finds it.
    InPane(&'static str, &'static [&'static str]),
    /// A button in the strip, with this label, that saves what the job has changed.
    Save(&'static str),
    /// A button in the strip that leads back to the checklist.
    Checklist,
    Finished,
}

pub struct JobStep {
    /// How many are behind the user, and how many there are.
    pub done: [usize; 2],
    pub text: String,
    pub control: StepControl,
}

impl JobStep {
    pub fn new(done: [usize; 2], control: StepControl, text: impl Into<String>) -> Self {
        Self { done, text: text.into(), control }
    }

    pub fn at(done: [usize; 2], pane: impl Pane, path: &'static [&'static str], text: impl Into<String>) -> Self {
        Self::new(done, StepControl::InPane(pane.title(), path), text)
    }

    /// `next` says what else the file, or the workspace, is good for.
    pub fn finished(steps: usize, file: &Path, next: &str) -> Self {
        Self::new([steps; 2], StepControl::Finished, format!("Saved {}. {next}", disk::short_path(file)))
    }
}

pub enum EditStage<'a> {
    Untouched,
    Edited,
    Saved(&'a Path),
}

/// Follows the selected document from an edit to its file.
pub struct EditWatch<A> {
    id: DocumentId,
    before: Arc<A>,
    saved_before: Option<A>,
}

impl<A: Asset> EditWatch<A> {
    pub fn of(library: &Library<A>) -> Self {
        let document = library.selected();
        Self { id: document.id(), before: Arc::clone(library.value()), saved_before: document.saved_value().cloned() }
    }

    /// It starts over when another document is selected, or an earlier edit is given up.
    pub fn stage<'a>(&mut self, library: &'a Library<A>) -> EditStage<'a> {
        let document = library.selected();
        let is_as_it_was = !document.is_unsaved() && document.saved_value() == self.saved_before.as_ref();
        if document.id() != self.id || is_as_it_was && *library.value() != self.before {
            *self = Self::of(library);
        }
        match document.path() {
            _ if *library.value() == self.before => EditStage::Untouched,
            Some(path) if !document.is_unsaved() => EditStage::Saved(path),
            _ => EditStage::Edited,
        }
    }
}
