//! The Range workspace.

mod recording;

pub use recording::{ChosenRecording, Outline, RecordingPicker};

use eframe::egui::Ui;

use crate::editor::shell::{Context, Layout, Workspace};

pub fn workspace(_cx: &mut Context) -> Box<dyn Workspace> {
    Box::new(Range)
}

struct Range;

impl Workspace for Range {
    fn layout(&self) -> Layout {
        Layout::pane("Range")
    }

    fn pane(&mut self, _title: &str, _ui: &mut Ui, _cx: &mut Context) {}
}
