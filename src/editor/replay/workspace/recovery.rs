//! Keeps edited clips on disk, so that they come back after a crash.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use hitlab_sim::replay::{Clip, file};
use serde::{Deserialize, Serialize};

use crate::editor::documents::Journal;
use crate::editor::replay::library::ClipLibrary;
use crate::editor::ui::Tone;
use crate::editor::workspace::Context;
use crate::platform::log::OrLog;

/// Typing a note is not written out letter by letter.
const DELAY_S: f64 = 2.0;

pub struct Recovery {
    journal: Journal,
    written: Vec<Arc<Clip>>,
    due_s: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct Edited {
    pub path: Option<PathBuf>,
    pub file: Vec<u8>,
}

impl Recovery {
    pub fn new(journal: Journal) -> Self {
        Self { journal, written: Vec::new(), due_s: None }
    }

    pub fn update(&mut self, library: &ClipLibrary, cx: &mut Context) {
        let edited = || library.items().iter().filter(|item| item.is_edited());
        if edited().map(|item| Arc::as_ptr(&item.clip)).eq(self.written.iter().map(Arc::as_ptr)) {
            self.due_s = None;
            return;
        }
        let now_s = cx.egui.input(|input| input.time);
        let wait_s = *self.due_s.get_or_insert(now_s + DELAY_S) - now_s;
        if wait_s > 0.0 {
            return cx.egui.request_repaint_after(Duration::from_secs_f64(wait_s));
        }
        self.written = edited().map(|item| Arc::clone(&item.clip)).collect();
        let entries: Vec<_> =
            edited().map(|item| Edited { path: item.path.clone(), file: file::write(&item.clip) }).collect();
        if let Err(error) = self.journal.write(&entries) {
            cx.notify(Tone::Warning, error);
        }
    }
}

impl Drop for Recovery {
    /// An editor that closes in order has asked about its unsaved clips.
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.journal.write::<Edited>(&[]).or_log();
        }
    }
}
