//! The Aim workspace.

use eframe::egui::Ui;

use crate::editor::shell::{Context, Layout, Workspace};

pub fn workspace(_cx: &mut Context) -> Box<dyn Workspace> {
    Box::new(Aim)
}

struct Aim;

impl Workspace for Aim {
    fn layout(&self) -> Layout {
        Layout::pane("Aim")
    }

    fn pane(&mut self, _title: &str, _ui: &mut Ui, _cx: &mut Context) {}
}
