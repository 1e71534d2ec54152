//! The Character workspace.

use eframe::egui::Ui;

use super::shell::{Context, Layout, Workspace};

pub fn workspace(_: &mut Context) -> Box<dyn Workspace> {
    Box::new(Characters)
}

struct Characters;

impl Workspace for Characters {
    fn layout(&self) -> Layout {
        Layout::pane("Figure")
    }

    fn pane(&mut self, _: &str, _: &mut Ui, _: &mut Context) {}
}
