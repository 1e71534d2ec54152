//! The editor with no window, a frame at a time.

use std::time::Duration;

use eframe::egui::{self, ClippedPrimitive, FullOutput, RawInput};
use eframe::egui_wgpu::RenderState;
use hitlab_sim::time::Span;

use super::app::{Editor, Folders};
use crate::editor::ui::headless;
use crate::editor::workspace::Tab;

/// The editor with no window and no folders, for timing its frames.
pub struct HeadlessEditor {
    editor: Editor,
    context: egui::Context,
    gpu: RenderState,
}

impl HeadlessEditor {
    /// The names of the workspaces that show the live game.
    pub fn live_workspaces() -> impl Iterator<Item = &'static str> {
        Tab::ALL.into_iter().filter(|tab| tab.shows_game()).map(Tab::name)
    }

    /// Shows the named workspace, with the game `played` old. `None` if there is no such workspace.
    pub fn new(workspace: &str, played: Duration, gpu: &RenderState) -> Option<Self> {
        let tab = Tab::ALL.into_iter().find(|tab| tab.name() == workspace)?;
        let context = egui::Context::default();
        let mut editor = Editor::new(&context, Some(gpu.clone()), Folders::default());
        editor.go_to(tab);
        editor.session.run_for(Span::from_secs(played.as_secs_f64()));
        Some(Self { editor, context, gpu: gpu.clone() })
    }

    /// All of a frame's own work: the game, the panes, the viewports' GPU commands, and tessellation.
    pub fn frame(&mut self, input: RawInput) -> (FullOutput, Vec<ClippedPrimitive>) {
        let mut output = self.context.run_ui(input, |ui| self.editor.frame(ui));
        let primitives = self.context.tessellate(std::mem::take(&mut output.shapes), 1.0);
        (output, primitives)
    }

    /// Gives the device the textures that a frame changed, as a window does.
    pub fn finish(&self, mut output: FullOutput) {
        headless::upload_textures(&self.gpu, &mut output);
        output.drop_without_applying_deltas();
    }
}
