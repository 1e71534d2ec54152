//! A viewport with its HUD, drawn to pixels with no window. It shares only the device, so any thread may use it.

use std::sync::Arc;

use eframe::egui::mutex::RwLock;
use eframe::egui::{self, Pos2, RawInput, Rect, vec2};
use eframe::egui_wgpu::{self, RenderState, RendererOptions};
use eframe::wgpu;
use hitlab_render::ReadError;

use super::{SceneView, Viewport};
use crate::editor::ui::{headless, theme};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct Offscreen {
    /// To frame something with its orbiting camera.
    pub viewport: Viewport,
    gpu: RenderState,
    context: egui::Context,
    image: wgpu::TextureView,
}

impl Offscreen {
    /// Each side is held to what the adapter allows.
    pub fn new(gpu: &RenderState, size: [u32; 2]) -> Self {
        let renderer = egui_wgpu::Renderer::new(&gpu.device, FORMAT, RendererOptions::default());
        let context = egui::Context::default();
        theme::install(&context);
        Self {
            viewport: Viewport::default(),
            gpu: RenderState { target_format: FORMAT, renderer: Arc::new(RwLock::new(renderer)), ..gpu.clone() },
            context,
            image: hitlab_render::attachment(&gpu.device, size, FORMAT, 1, wgpu::TextureUsages::COPY_SRC),
        }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.image.texture().width(), self.image.texture().height()]
    }

    /// RGBA rows, top first.
    pub fn rgba(&mut self, scene: SceneView) -> Result<Vec<u8>, ReadError> {
        let mut viewport = std::mem::take(&mut self.viewport);
        let rgba = self.draw(|ui, gpu| _ = viewport.show(ui, Some(gpu), scene.clone()));
        self.viewport = viewport;
        rgba
    }

    /// As [`Self::rgba`], for anything. Viewports in it are to use the device that it is given.
    pub fn draw(&mut self, mut contents: impl FnMut(&mut egui::Ui, &RenderState)) -> Result<Vec<u8>, ReadError> {
        let (gpu, size) = (&self.gpu, self.size());
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(size[0] as f32, size[1] as f32)));
        let mut output = self.context.run_ui(RawInput { screen_rect, ..RawInput::default() }, |ui| {
            // A picture has no use for buttons.
            ui.visuals_mut().disabled_alpha = 1.0;
            ui.disable();
            contents(ui, gpu);
        });
        headless::upload_textures(gpu, &mut output);
        headless::paint(gpu, &self.context.tessellate(output.shapes, 1.0), &self.image)
    }
}
