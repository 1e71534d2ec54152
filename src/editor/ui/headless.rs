//! Paints egui's output to a texture, for pictures that no window shows.

use eframe::egui::{ClippedPrimitive, FullOutput};
use eframe::egui_wgpu::{RenderState, ScreenDescriptor};
use eframe::wgpu;
use hitlab_render::ReadError;

/// Call it after every frame, painted or not: later frames build on its textures.
pub fn upload_textures(gpu: &RenderState, output: &mut FullOutput) {
    let mut renderer = gpu.renderer.write();
    #[expect(clippy::iter_over_hash_type, reason = "textures do not depend on each other")]
    for (id, deltas) in std::mem::take(&mut output.textures_delta.set) {
        deltas.iter().for_each(|delta| renderer.update_texture(&gpu.device, &gpu.queue, id, delta));
    }
    output.textures_delta.free.clear();
}

/// As [`draw`], and returns RGBA rows, top first.
pub fn paint(
    gpu: &RenderState,
    primitives: &[ClippedPrimitive],
    image: &wgpu::TextureView,
) -> Result<Vec<u8>, ReadError> {
    draw(gpu, primitives, image);
    hitlab_render::read_texture(&gpu.device, &gpu.queue, image.texture())
}

/// Paints at one pixel to a point.
pub fn draw(gpu: &RenderState, primitives: &[ClippedPrimitive], image: &wgpu::TextureView) {
    let texture = image.texture();
    let screen = ScreenDescriptor { size_in_pixels: [texture.width(), texture.height()], pixels_per_point: 1.0 };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut renderer = gpu.renderer.write();
    let uploads = renderer.update_buffers(&gpu.device, &gpu.queue, &mut encoder, primitives, &screen);

    let target = wgpu::RenderPassColorAttachment {
        view: image,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let pass = encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() });
    renderer.render(&mut pass.forget_lifetime(), primitives, &screen);
    gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
}
