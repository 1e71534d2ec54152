//! Renders a stretch of a clip to an animated GIF or to PNG frames. It runs off the frame loop.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::Color32;
use eframe::egui_wgpu::RenderState;
use hitlab_render::ReadError;
use hitlab_sim::replay::{Clip, Role};
use hitlab_sim::time::{Instant, Span, ms};
use image::{ColorType, ImageFormat};

use super::card::{ClipCard, player_ink};
use super::gif_reel::{EncodedGif, GifReel};
use crate::editor::replay::caption::caption;
use crate::editor::replay::kill_cam::slowed_near_the_shot;
use crate::editor::replay::screens::{Framing, provenance, role_name};
use crate::editor::ui::color;
use crate::editor::viewport::{Offscreen, Orbit, Viewport, player_color};
use crate::platform::disk::{self, DiskError};

/// What chats and issue trackers take without a paid plan.
const CHAT_BYTES: usize = 8_000_000;
/// Without a marked range, this much is shown before the shot is fired and after it is judged. The last frame, which
/// stays for a while, then still has the shot's three poses.
const AROUND_THE_SHOT: [Span; 2] = [ms(1400), ms(280)];
/// This many frames, spread over the clip, give a GIF its palette.
const PALETTE_FRAMES: usize = 4;
/// A GIF is built in memory.
const MAX_GIF_PIXELS: usize = 1 << 30;
const MAX_FRAMES: usize = 9999;

/// Is told the share that is done, and may break the export off.
pub type OnProgress<'a> = &'a dyn Fn(f32) -> ControlFlow<()>;

#[derive(Clone)]
pub struct ClipRender {
    pub clip: Arc<Clip>,
    pub framing: Framing,
    pub cameras: [Orbit; 3],
    pub range: (Instant, Instant),
    pub speed: f32,
    pub slows_at_the_shot: bool,
    pub fps: u32,
    /// Of the whole picture, in pixels.
    pub width: u32,
    /// Whether a GIF is held to the size that a chat takes.
    pub fits_a_chat: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error(transparent)]
    Render(#[from] ReadError),
    #[error("the picture could not be encoded: {0}")]
    Encode(#[from] image::ImageError),
    #[error("the GIF could not be encoded: {0}")]
    Gif(#[from] gif::EncodingError),
    #[error("This clip has no recording of the screen that is shown.")]
    NotRecorded,
    #[error("That is too much to export. Mark a shorter range, or raise the speed.")]
    TooLong,
    #[error("the export was cancelled")]
    Cancelled,
}

impl ClipRender {
    /// Every screen that the clip has, about its own shot.
    pub fn of(clip: Arc<Clip>) -> Self {
        Self::framed(Framing { shot: clip.focused_shot().cloned(), ..Framing::default() }, clip)
    }

    /// Around the framing's shot, or the whole clip if there is none.
    pub fn framed(framing: Framing, clip: Arc<Clip>) -> Self {
        let mut film = Self {
            range: (clip.start, clip.end),
            clip,
            framing,
            cameras: Default::default(),
            speed: 1.0,
            slows_at_the_shot: true,
            fps: 20,
            width: 1080,
            fits_a_chat: true,
        };
        if let Some(at) = film.shot_time() {
            let [before, after] = AROUND_THE_SHOT;
            let judged = film.framing.shot.as_ref().map_or(at, |shot| film.clip.moment_of(shot, Role::Server).max(at));
            film.range = ((at - before).max(film.clip.start), (judged + after).min(film.clip.end));
        }
        film
    }

    fn shot_time(&self) -> Option<Instant> {
        let fired = self.framing.shot.as_ref().map(|shot| self.clip.fired_at(shot));
        fired.or_else(|| self.clip.climax()).map(|at| at.clamp(self.clip.start, self.clip.end))
    }

    /// The clip's time in each frame.
    pub fn times(&self) -> Vec<Instant> {
        let (step, slow_at) =
            (Span::from_hz(self.fps).scaled(self.speed), self.shot_time().filter(|_| self.slows_at_the_shot));
        let next =
            |at: &Instant| Some(slow_at.map_or(*at + step, |shot| shot + slowed_near_the_shot(*at - shot, step)));
        std::iter::successors(Some(self.range.0), next)
            .take_while(|at| *at <= self.range.1)
            .take(MAX_FRAMES + 1)
            .collect()
    }

    pub fn size(&self) -> [u32; 2] {
        [self.width, ClipCard::height(self.width, self.framing.roles(&self.clip).len())]
    }

    pub fn check(&self, is_gif: bool) -> Result<(), ExportError> {
        let (frames, [width, height]) = (self.times().len(), self.size());
        if self.framing.roles(&self.clip).is_empty() {
            Err(ExportError::NotRecorded)
        } else if frames > MAX_FRAMES || is_gif && frames * (width * height) as usize > MAX_GIF_PIXELS {
            Err(ExportError::TooLong)
        } else {
            Ok(())
        }
    }

    /// The file, and a few words on how it came out.
    pub fn gif(&self, gpu: &RenderState, progress: OnProgress) -> Result<(Vec<u8>, String), ExportError> {
        self.check(true)?;
        let (times, mut sample) = (self.times(), Vec::new());
        let sampled: Vec<Instant> = times.iter().copied().step_by(times.len().div_ceil(PALETTE_FRAMES)).collect();
        self.render(gpu, &sampled, &|_| progress(0.0), |_, rgba| {
            sample.extend(rgba);
            Ok(())
        })?;
        let mut reel = GifReel::new(self.size().map(|side| side as u16), self.inks(), &sample);
        self.render(gpu, &times, progress, |_, rgba| {
            reel.push(&rgba);
            Ok(())
        })?;
        let EncodedGif { bytes, stride } =
            reel.encode((100 / self.fps) as u16, self.fits_a_chat.then_some(CHAT_BYTES))?;
        let thinned = if stride > 1 { format!(", with 1 frame in {stride} to stay under 8 MB") } else { String::new() };
        let outcome = format!("{:.1} MB{thinned}", bytes.len() as f64 / 1e6);
        Ok((bytes, outcome))
    }

    pub fn save_frames(&self, gpu: &RenderState, path: &Path, progress: OnProgress) -> Result<(), ExportError> {
        let [width, height] = self.size();
        self.render(gpu, &self.times(), progress, |index, rgba| {
            let mut bytes = std::io::Cursor::new(Vec::new());
            image::write_buffer_with_format(&mut bytes, &rgba, width, height, ColorType::Rgba8, ImageFormat::Png)?;
            Ok(disk::export(&frame_path(path, index), &[], bytes.into_inner())?)
        })
    }

    /// The colors of words and marks, each also as it blends into the dark behind it.
    fn inks(&self) -> Vec<[u8; 3]> {
        let [killer, victim] = [self.clip.killer, self.clip.victim].map(player_ink);
        let meanings = [color::GOOD, color::BAD, color::WARN, color::SAW, color::TESTED, color::TRUTH];
        let inks = [color::TEXT_STRONG, color::ACCENT, color::ACCENT_LIGHT, killer, victim].into_iter().chain(meanings);
        let blended = inks.flat_map(|ink| [0.14, 0.55, 1.0].map(|share| color::PANEL.lerp_to_gamma(ink, share)));
        let greys = [color::PANEL, color::HEADER, color::HOVER, color::TEXT_WEAK, color::TEXT];
        blended.chain(greys).map(|ink: Color32| [ink.r(), ink.g(), ink.b()]).collect()
    }

    fn render(
        &self,
        gpu: &RenderState,
        times: &[Instant],
        progress: OnProgress,
        mut write: impl FnMut(usize, Vec<u8>) -> Result<(), ExportError>,
    ) -> Result<(), ExportError> {
        let (clip, roles) = (&*self.clip, self.framing.roles(&self.clip));
        let (card, mut canvas) = (ClipCard::of(clip, self.framing.shot.as_deref()), Offscreen::new(gpu, self.size()));
        let mut viewports: [Viewport; 3] = Default::default();
        viewports.iter_mut().zip(&self.cameras).for_each(|(viewport, camera)| viewport.orbit = camera.clone());
        let (start, end) = self.range;
        let share = |at: Instant| (at - start).ratio((end - start).max(ms(1))) as f32;
        let shot = self.shot_time();
        for (index, &at) in times.iter().enumerate() {
            if progress(index as f32 / times.len() as f32).is_break() {
                return Err(ExportError::Cancelled);
            }
            let clock = format!("{:+.2} s", (at - shot.unwrap_or(clip.start)).secs());
            let time = (clock.as_str(), share(at), shot.filter(|shot| (start..=end).contains(shot)).map(share));
            let rgba = canvas.draw(|ui, gpu| {
                card.show(ui, time, roles.len(), |ui, column| {
                    let role: Role = roles[column];
                    let lead = self.framing.lead(clip, role);
                    let shift = if lead == Span::ZERO { String::new() } else { format!("{:+.0} ms", lead.ms()) };
                    let ink = clip.viewer(role).map_or(color::TRUTH, player_color);
                    caption(ui, ink, role_name(clip, role), &provenance(clip, role), &shift);
                    if let Some(take) = self.framing.take(clip, role, at) {
                        viewports[role as usize].show(ui, Some(gpu), take.scene());
                    }
                });
            })?;
            write(index, rgba)?;
        }
        Ok(())
    }
}

/// `kill.png` gives `kill-0001.png` and so on.
pub fn frame_path(path: &Path, index: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{:04}.png", index + 1));
    path.with_file_name(name)
}
