//! The editor with no window, a frame at a time.

use std::path::Path;
use std::time::Duration;

use eframe::egui::{self, ClippedPrimitive, FullOutput, Pos2, RawInput, Rect, Role, pos2, vec2};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu;
use hitlab_sim::time::Span;

use super::app::{Editor, Folders};
use crate::editor::ui::headless;
use crate::editor::workspace::{Command, Tab};

/// The editor with no window and no folders, for timing its frames.
pub struct HeadlessEditor {
    editor: Editor,
    context: egui::Context,
    gpu: RenderState,
    window: wgpu::TextureView,
}

impl HeadlessEditor {
    /// The names of the workspaces that show the live game.
    pub fn live_workspaces() -> impl Iterator<Item = &'static str> {
        Tab::ALL.into_iter().filter(|tab| tab.shows_game()).map(Tab::name)
    }

    /// Shows the named workspace. `None` if there is no such workspace.
    pub fn new(workspace: &str, gpu: &RenderState, size: [u32; 2]) -> Option<Self> {
        let tab = Tab::ALL.into_iter().find(|tab| tab.name() == workspace)?;
        let context = egui::Context::default();
        let mut editor = Editor::new(&context, Some(gpu.clone()), Folders::default());
        editor.go_to(tab);
        let window = hitlab_render::attachment(&gpu.device, size, gpu.target_format, 1, wgpu::TextureUsages::empty());
        Some(Self { editor, context, gpu: gpu.clone(), window })
    }

    /// Opens a file as a drop does, and stays in the workspace.
    pub fn open(&mut self, file: &Path) {
        let tab = self.editor.tab;
        self.editor.emit(Command::Open(file.to_owned()));
        self.settle();
        self.editor.go_to(tab);
    }

    /// Runs the game on at once.
    pub fn play(&mut self, length: Duration) {
        self.editor.session.run_for(Span::from_secs(length.as_secs_f64()));
        self.settle();
    }

    /// The middle of the topmost number field, in the left quarter of the window if that has any.
    pub fn first_number(&mut self) -> Option<Pos2> {
        self.context.enable_accesskit();
        let nodes = self.idle_frame().accesskit_update?.nodes;
        self.context.disable_accesskit();
        let fields = nodes.iter().filter(|(_, node)| node.role() == Role::SpinButton && !node.is_disabled());
        let middles =
            fields.filter_map(|(_, node)| node.bounds()).map(|at| ((at.x0 + at.x1) / 2.0, (at.y0 + at.y1) / 2.0));
        let quarter = self.window.texture().width() as f32 / 4.0;
        middles.map(|(x, y)| pos2(x as f32, y as f32)).min_by_key(|at| (at.x > quarter, at.y as i32))
    }

    /// Grows with each edit that reaches the game.
    pub fn edits(&self) -> u64 {
        self.editor.session.game.setup_revision()
    }

    /// All of a frame's own work: the game, the panes, the viewports' GPU commands, and tessellation.
    pub fn frame(&mut self, input: RawInput) -> (FullOutput, Vec<ClippedPrimitive>) {
        let mut output = self.context.run_ui(input, |ui| self.editor.frame(ui));
        let primitives = self.context.tessellate(std::mem::take(&mut output.shapes), 1.0);
        (output, primitives)
    }

    /// Has the device draw a frame, as a window does.
    pub fn present(&self, mut output: FullOutput, primitives: &[ClippedPrimitive]) {
        headless::upload_textures(&self.gpu, &mut output);
        headless::draw(&self.gpu, primitives, &self.window);
        output.drop_without_applying_deltas();
    }

    /// Until no job has run for a few frames.
    fn settle(&mut self) {
        let mut calm_frames = 0;
        for _ in 0..100 {
            if calm_frames == 4 {
                return;
            }
            self.idle_frame();
            calm_frames = if self.editor.is_idle() { calm_frames + 1 } else { 0 };
            self.editor.services.jobs.wait(Duration::from_secs(60));
        }
    }

    fn idle_frame(&mut self) -> egui::PlatformOutput {
        let size = vec2(self.window.texture().width() as f32, self.window.texture().height() as f32);
        let input = RawInput { screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size)), ..RawInput::default() };
        let (mut output, primitives) = self.frame(input);
        let platform = std::mem::take(&mut output.platform_output);
        self.present(output, &primitives);
        platform
    }
}
