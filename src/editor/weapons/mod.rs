//! The Weapons workspace.

use eframe::egui::Ui;

use crate::editor::shell::{Context, Layout, Workspace};

pub fn workspace(_cx: &mut Context) -> Box<dyn Workspace> {
    Box::new(Weapons)
}

struct Weapons;

impl Workspace for Weapons {
    fn layout(&self) -> Layout {
        Layout::pane("Weapons")
    }

    fn pane(&mut self, _title: &str, _ui: &mut Ui, _cx: &mut Context) {}
}
