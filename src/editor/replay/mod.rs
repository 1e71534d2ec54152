//! The Replay workspace.

mod caption;
mod inspector;
mod kill_cam;
mod timeline;
mod transport;
mod verdict;

pub use inspector::ShotInspector;
pub use kill_cam::KillCam;
pub use timeline::{Playhead, Timeline, TimelineOutput};
pub use verdict::Verdict;

use eframe::egui::Ui;

use crate::editor::shell::{Context, Layout, Workspace};

pub fn workspace(_cx: &mut Context) -> Box<dyn Workspace> {
    Box::new(Replay)
}

struct Replay;

impl Workspace for Replay {
    fn layout(&self) -> Layout {
        Layout::pane("Replay")
    }

    fn pane(&mut self, _title: &str, _ui: &mut Ui, _cx: &mut Context) {}
}
