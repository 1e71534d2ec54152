//! The Bench workspace.

use eframe::egui::Ui;

use crate::editor::shell::{Context, Layout, Workspace};

pub fn workspace(_cx: &mut Context) -> Box<dyn Workspace> {
    Box::new(Bench)
}

struct Bench;

impl Workspace for Bench {
    fn layout(&self) -> Layout {
        Layout::pane("Bench")
    }

    fn pane(&mut self, _title: &str, _ui: &mut Ui, _cx: &mut Context) {}
}
