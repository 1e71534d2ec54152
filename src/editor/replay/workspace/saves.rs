//! Saves that wait for an answer, or for the disk.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use hitlab_sim::replay::Clip;

use crate::editor::documents::PathPrompt;
use crate::editor::replay::library::ItemId;
use crate::editor::workspace::Job;

pub enum ClipDialog {
    SaveAs(ItemId, Then, Box<PathPrompt>),
    Close(ItemId),
}

/// Clips that wait to be written, off the frame loop and one at a time, so that the last save of a file wins.
#[derive(Default)]
pub struct Saves {
    pub queue: VecDeque<Save>,
    /// Of the first in the queue.
    pub job: Option<Job<Result<(), String>>>,
}

pub struct Save {
    pub id: ItemId,
    pub path: PathBuf,
    pub clip: Arc<Clip>,
    pub then: Then,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Then {
    Stay,
    Close,
}

impl Saves {
    pub fn holds(&self, id: ItemId) -> bool {
        self.queue.iter().any(|save| save.id == id)
    }
}
