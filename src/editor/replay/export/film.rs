//! Renders a stretch of a clip to an animated GIF or to PNG frames. It runs off the frame loop.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui_wgpu::RenderState;
use hitlab_render::ReadError;
use hitlab_sim::replay::{Clip, PictureSource, Role};
use hitlab_sim::time::{Instant, Span};
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, ImageFormat, Rgba, RgbaImage, imageops};

use crate::editor::replay::screens::{Framing, provenance, role_name};
use crate::editor::viewport::{Offscreen, Orbit};
use crate::editor::workspace::Progress;
use crate::platform::disk::{self, DiskError, OutputClaim};

/// Of every this many pixels, one is used to choose a GIF frame's palette.
const PALETTE_STRIDE: i32 = 20;
/// Pixels between two screens.
const SEAM: u32 = 4;

#[derive(Clone)]
pub struct ClipRender {
    pub clip: Arc<Clip>,
    pub framing: Framing,
    pub cameras: [Orbit; 3],
    pub range: (Instant, Instant),
    pub speed: f32,
    pub fps: u32,
    /// Of one screen. Several stand in a row.
    pub size: [u32; 2],
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error(transparent)]
    Render(#[from] ReadError),
    #[error("the picture could not be encoded: {0}")]
    Encode(#[from] image::ImageError),
    #[error("the export was cancelled")]
    Cancelled,
}

impl ClipRender {
    pub fn frames(&self) -> usize {
        (self.range.1 - self.range.0).ratio(self.step()) as usize + 1
    }

    fn step(&self) -> Span {
        Span::from_hz(self.fps).scaled(self.speed)
    }

    /// Nothing is written unless every frame was rendered.
    pub fn save_gif(&self, gpu: &RenderState, file: OutputClaim, progress: &Progress) -> Result<(), ExportError> {
        let mut bytes = Vec::new();
        let mut gif = GifEncoder::new_with_speed(&mut bytes, PALETTE_STRIDE);
        gif.set_repeat(Repeat::Infinite)?;
        let delay = Delay::from_numer_denom_ms(1000, self.fps);
        self.render(gpu, progress, |_, image| Ok(gif.encode_frame(Frame::from_parts(image, 0, 0, delay))?))?;
        drop(gif);
        Ok(file.save(bytes)?)
    }

    pub fn save_frames(&self, gpu: &RenderState, path: &Path, progress: &Progress) -> Result<(), ExportError> {
        self.render(gpu, progress, |index, image| {
            let mut bytes = std::io::Cursor::new(Vec::new());
            image.write_to(&mut bytes, ImageFormat::Png)?;
            Ok(disk::export(&frame_path(path, index), &[], bytes.into_inner())?)
        })
    }

    fn render(
        &self,
        gpu: &RenderState,
        progress: &Progress,
        mut write: impl FnMut(usize, RgbaImage) -> Result<(), ExportError>,
    ) -> Result<(), ExportError> {
        let screen = |role: Role| {
            let mut screen = Offscreen::new(gpu, self.size);
            screen.viewport.orbit = self.cameras[role as usize].clone();
            (role, screen)
        };
        let mut screens: Vec<_> = self.framing.roles(&self.clip).into_iter().map(screen).collect();
        let Some([width, height]) = screens.first().map(|(_, screen)| screen.size()) else { return Ok(()) };
        for index in 0..self.frames() {
            if progress.is_cancelled() {
                return Err(ExportError::Cancelled);
            }
            let at = self.range.0 + self.step() * index as i64;
            let mut image =
                RgbaImage::from_pixel((width + SEAM) * screens.len() as u32 - SEAM, height, Rgba([0, 0, 0, 255]));
            for (column, (role, screen)) in (0..).zip(&mut screens) {
                let Some(take) = self.framing.take(&self.clip, *role, at) else { continue };
                let pixels = screen.rgba(take.scene().hint(&self.label(*role, at)))?;
                let tile =
                    RgbaImage::from_raw(width, height, pixels).expect("a screen has the size that it was made with");
                imageops::replace(&mut image, &tile, column * i64::from(width + SEAM), 0);
            }
            write(index, image)?;
            progress.set((index + 1) as f32 / self.frames() as f32);
        }
        Ok(())
    }

    /// A picture in a bug report has to say for itself whose it is.
    fn label(&self, role: Role, at: Instant) -> String {
        if self.clip.source(role) != Some(PictureSource::Recorded) {
            return provenance(&self.clip, role);
        }
        let time = at + self.framing.lead(&self.clip, role) - self.clip.start;
        format!("{} · {:.2} s", role_name(&self.clip, role), time.secs())
    }
}

/// `kill.png` gives `kill-0001.png` and so on.
pub fn frame_path(path: &Path, index: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{:04}.png", index + 1));
    path.with_file_name(name)
}
