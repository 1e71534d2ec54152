//! A renderer's canvas, shown as an egui image.

use std::sync::Arc;

use eframe::egui::emath::GuiRounding;
use eframe::egui::{Color32, Painter, Plugin, Rect, TextureId, Ui, pos2};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::FilterMode;
use hitlab_render::{Canvas, Picture, Renderer};

/// Boxed, because the editor holds dozens and is built on the stack.
#[derive(Default)]
pub struct ViewportTexture(Option<Box<Registered>>);

struct Registered {
    canvas: Canvas,
    /// The size asked for, in pixels, and the pixels to a point.
    wanted: ([u32; 2], f32),
    texture: TextureId,
    gpu: RenderState,
}

/// Hands all of a frame's pictures to the GPU together, when the frame ends.
#[derive(Default)]
struct Submitter {
    /// A plugin hears nothing of the frame that adds it.
    hears_frames: bool,
    waiting: Option<RenderState>,
}

impl Plugin for Submitter {
    fn debug_name(&self) -> &'static str {
        "viewports"
    }

    fn on_begin_pass(&mut self, _: &mut Ui) {
        self.hears_frames = true;
    }

    fn on_end_pass(&mut self, _: &mut Ui) {
        if let Some(gpu) = self.waiting.take() {
            gpu.renderer.write().callback_resources.get_mut().into_iter().for_each(Renderer::submit);
        }
    }
}

impl ViewportTexture {
    pub fn paint(&mut self, painter: &Painter, gpu: &RenderState, rect: Rect, picture: &Picture) {
        let scale = painter.pixels_per_point();
        let rect = rect.round_to_pixels(scale);
        let wanted = ([rect.width(), rect.height()].map(|side| (side * scale).round() as u32), scale);
        // An image does not outlive its device.
        self.0.take_if(|registered| !Arc::ptr_eq(&registered.gpu.renderer, &gpu.renderer));
        let mut egui = gpu.renderer.write();
        // Every viewport of a window shares one renderer, with its pipelines and shadow maps.
        let kept = egui.callback_resources.remove::<Renderer>();
        let mut renderer = kept.unwrap_or_else(|| Renderer::new(&gpu.device, &gpu.queue));
        let registered = self.0.get_or_insert_with(|| {
            let canvas = renderer.canvas(wanted.0).scaled(scale);
            let texture = egui.register_native_texture(&gpu.device, canvas.image(), FilterMode::Nearest);
            Box::new(Registered { canvas, wanted, texture, gpu: gpu.clone() })
        });
        if registered.wanted != wanted {
            (registered.canvas, registered.wanted) = (renderer.canvas(wanted.0).scaled(scale), wanted);
            let image = registered.canvas.image();
            egui.update_egui_texture_from_wgpu_texture(&gpu.device, image, FilterMode::Nearest, registered.texture);
        }
        renderer.enqueue(&mut registered.canvas, picture);
        match &mut *painter.ctx().plugin_or_default::<Submitter>().lock() {
            Submitter { hears_frames: true, waiting } => _ = waiting.get_or_insert_with(|| gpu.clone()),
            Submitter { hears_frames: false, .. } => renderer.submit(),
        }
        egui.callback_resources.insert(renderer);
        painter.image(registered.texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    }
}

impl Drop for Registered {
    fn drop(&mut self) {
        self.gpu.renderer.write().free_texture(&self.texture);
    }
}
