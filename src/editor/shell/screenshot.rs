//! Draws the editor to an image, with no window or display.

use std::time::{Duration, Instant};

use eframe::egui::{self, RawInput, Rect, vec2};
use eframe::egui_wgpu::{RenderState, RendererOptions, WgpuConfiguration};
use eframe::wgpu;

use super::window::WindowError;
use super::{Editor, Folders};
use crate::editor::ui::headless;
use crate::editor::workspace::Tab;

/// Frames in a row with no job running, for layouts and fades to settle.
const SETTLING_FRAMES: u32 = 4;
/// After this long, what there is gets drawn, unfinished jobs and all.
const PATIENCE: Duration = Duration::from_secs(180);

#[derive(Debug, thiserror::Error)]
pub enum ScreenshotError {
    #[error(transparent)]
    Window(#[from] WindowError),
    #[error("this graphics adapter draws at most {0} pixels each way")]
    TooLarge(u32),
    #[error(transparent)]
    ReadBack(#[from] hitlab_render::ReadError),
    #[error(transparent)]
    Encoding(#[from] image::ImageError),
}

/// Returns a PNG file of one workspace, staged with real content.
pub fn png(tab: Tab, size: [u32; 2]) -> Result<Vec<u8>, ScreenshotError> {
    let gpu = headless_gpu()?;
    let limit = gpu.device.limits().max_texture_dimension_2d;
    if size.iter().any(|side| *side > limit) {
        return Err(ScreenshotError::TooLarge(limit));
    }
    let context = egui::Context::default();
    let mut editor = Editor::new(&context, Some(gpu.clone()), Folders::default());
    let (started, mut settled, mut frames) = (Instant::now(), 0, 0);
    let shapes = loop {
        let screen = Rect::from_min_size(egui::Pos2::ZERO, vec2(size[0] as f32, size[1] as f32));
        // Any event keeps every pane awake.
        let (time, events) = (Some(f64::from(frames) / 20.0), vec![egui::Event::WindowFocused(true)]);
        let input = RawInput { screen_rect: Some(screen), time, events, ..RawInput::default() };
        let mut output = context.run_ui(input, |ui| {
            if frames == 0 && ui.ctx().current_pass_index() == 0 {
                editor.stage(tab, ui.ctx());
            }
            editor.frame(ui);
        });
        headless::upload_textures(&gpu, &mut output);
        (frames, settled) = (frames + 1, if editor.is_idle() { settled + 1 } else { 0 });
        if settled >= SETTLING_FRAMES || started.elapsed() > PATIENCE {
            break output.shapes;
        }
        editor.services.jobs.wait(PATIENCE.saturating_sub(started.elapsed()));
    };
    let image = hitlab_render::attachment(&gpu.device, size, gpu.target_format, 1, wgpu::TextureUsages::COPY_SRC);
    let rgba = headless::paint(&gpu, &context.tessellate(shapes, 1.0), &image)?;
    let pixels: Vec<u8> = rgba.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
    let mut file = std::io::Cursor::new(Vec::new());
    image::write_buffer_with_format(
        &mut file,
        &pixels,
        size[0],
        size[1],
        image::ColorType::Rgb8,
        image::ImageFormat::Png,
    )?;
    Ok(file.into_inner())
}

pub fn headless_gpu() -> Result<RenderState, WindowError> {
    let open = |only| {
        let mut configuration = WgpuConfiguration::default();
        super::window::restrict(&mut configuration.wgpu_setup, only);
        let instance = pollster::block_on(configuration.wgpu_setup.new_instance());
        pollster::block_on(RenderState::create(&configuration, &instance, None, RendererOptions::default()))
    };
    open(None)
        .or_else(|error| super::window::FALLBACKS.into_iter().find_map(|only| open(Some(only)).ok()).ok_or(error))
        .map_err(|error| WindowError::NoAdapter(error.to_string()))
}
