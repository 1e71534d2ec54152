//! The export dialog, and the job that it starts.

mod card;
mod film;
mod gif_reel;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use eframe::egui::{Align, Layout, Ui};
pub use film::ClipRender;
use film::{ExportError, frame_path};
use hitlab_sim::replay::json;

use super::transport::SPEEDS;
use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::ui::{self, Button, Icon, Property, Tone, space};
use crate::editor::workspace::{Context, Job};
use crate::platform::disk::{DiskDoor, OutputKind};

#[derive(Clone, Copy, Default, PartialEq)]
enum ClipFormat {
    #[default]
    Gif,
    Frames,
    Json,
}

#[derive(Default)]
pub struct ClipExporter {
    format: ClipFormat,
    draft: Option<ExportDraft>,
    job: Option<Job<Result<(PathBuf, String), ExportError>>>,
    /// The last file written.
    pub exported: Option<PathBuf>,
}

struct ExportDraft {
    film: ClipRender,
    /// Where to suggest, but for the extension.
    place: PathBuf,
    prompt: Option<PathPrompt>,
}

impl ClipExporter {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn ask(&mut self, film: ClipRender, place: PathBuf) {
        self.draft = Some(ExportDraft { film, place, prompt: None });
    }

    pub fn update(&mut self, cx: &mut Context) {
        match Job::finish(&mut self.job) {
            Some(Ok(Ok((path, outcome)))) => {
                cx.notify(Tone::Success, format!("Exported {}{outcome}", file_name(&path)));
                self.exported = Some(path);
            }
            Some(Ok(Err(ExportError::Cancelled))) => cx.notify(Tone::Info, "The export was cancelled"),
            Some(Ok(Err(error))) => cx.notify(Tone::Error, error),
            Some(Err(error)) => cx.notify(Tone::Error, error),
            None => {}
        }
        let Some(mut draft) = self.draft.take() else { return };
        let stays = match &mut draft.prompt {
            None => {
                let has_gpu = cx.gpu.is_some();
                let (stays, dismissed) =
                    ui::dialog(cx.egui, "Export clip", 400.0, |ui| self.options(ui, &mut draft, has_gpu));
                stays && !dismissed
            }
            Some(prompt) => match prompt.show(cx.egui) {
                Some(Picked::Path(path)) => {
                    self.start(&draft.film, &draft.place, path, cx).map_err(|error| prompt.refuse(error)).is_err()
                }
                picked => picked.is_none(),
            },
        };
        self.draft = stays.then_some(draft);
    }

    /// Returns false on Cancel.
    fn options(&mut self, ui: &mut Ui, draft: &mut ExportDraft, has_gpu: bool) -> bool {
        let formats = [(ClipFormat::Gif, "GIF"), (ClipFormat::Frames, "PNG frames"), (ClipFormat::Json, "JSON")];
        Property::new("Format").show(ui, |ui| ui::segmented(ui, "Format", &mut self.format, &formats));
        let obstacle = if self.format == ClipFormat::Json {
            ui::hint(ui, "Every recorded frame, shot, kill and note of the whole clip.");
            None
        } else {
            picture_options(ui, &mut draft.film, self.format == ClipFormat::Gif);
            let fault = draft.film.check(self.format == ClipFormat::Gif).err().map(|error| error.to_string());
            fault.or((!has_gpu).then(|| "Pictures need a graphics adapter.".to_owned()))
        };
        obstacle.as_ref().inspect(|obstacle| ui::inline_error(ui, obstacle));
        ui.add_space(space::PAD);
        let buttons = |ui: &mut Ui| {
            let choose = ui.add_enabled(obstacle.is_none(), Button::new("Choose file…").icon(Icon::Download).primary());
            if choose.clicked() || obstacle.is_none() && ui::entered(ui) {
                let extension = ["gif", "png", "json"][self.format as usize];
                draft.prompt = Some(PathPrompt::save("Export to", &draft.place.with_extension(extension)));
            }
            !ui.add(Button::new("Cancel").quiet()).clicked()
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner
    }

    fn start(&mut self, film: &ClipRender, clip_file: &Path, path: PathBuf, cx: &mut Context) -> Result<(), String> {
        let mut frames =
            (0..film.times().len()).filter(|_| self.format == ClipFormat::Frames).map(|index| frame_path(&path, index));
        if let Some(taken) = frames.find(|frame| frame.exists()) {
            return Err(format!("{} is already there; choose another name", file_name(&taken)));
        }
        let file =
            DiskDoor::of_editor([clip_file]).claim(&path, OutputKind::Work).map_err(|error| error.to_string())?;
        let (format, film, gpu) = (self.format, film.clone(), cx.gpu.cloned());
        self.job = Some(cx.spawn(format!("Exporting {}", file_name(&path)), move |progress| {
            let report = |share| {
                progress.set(share);
                if progress.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            match (format, gpu) {
                (ClipFormat::Gif, Some(gpu)) => {
                    let (gif, outcome) = film.gif(&gpu, &report)?;
                    file.save(gif)?;
                    Ok((path, format!(": {outcome}")))
                }
                (ClipFormat::Frames, Some(gpu)) => {
                    film.save_frames(&gpu, &path, &report)?;
                    Ok((frame_path(&path, 0), format!(" and on: {} frames", film.times().len())))
                }
                _ => {
                    file.save(json::document(&film.clip).to_string())?;
                    Ok((path, String::new()))
                }
            }
        }));
        Ok(())
    }
}

fn picture_options(ui: &mut Ui, film: &mut ClipRender, is_gif: bool) {
    let widths = [(720, "720 pixels"), (1080, "1080 pixels"), (1440, "1440 pixels"), (1920, "1920 pixels")];
    Property::new("Width").show(ui, |ui| ui::select(ui, "Width", &mut film.width, &widths));
    // A GIF counts time in hundredths of a second, which these rates divide.
    let rates = [(10, "10 fps"), (20, "20 fps"), (25, "25 fps"), (50, "50 fps")];
    Property::new("Frame rate").show(ui, |ui| ui::select(ui, "Frame rate", &mut film.fps, &rates));
    Property::new("Speed").show(ui, |ui| ui::select(ui, "Export speed", &mut film.speed, &SPEEDS));
    Property::new("Slow down at the shot")
        .show(ui, |ui| ui::toggle(ui, "Slow down at the shot", &mut film.slows_at_the_shot));
    if is_gif {
        Property::new("Keep under 8 MB")
            .help("Chats and issue trackers take that much. A GIF that would be larger has frames left out.")
            .show(ui, |ui| ui::toggle(ui, "Keep under 8 MB", &mut film.fits_a_chat));
    }
    let ([start, end], [width, height]) =
        ([film.range.0, film.range.1].map(|at| (at - film.clip.start).secs()), film.size());
    let frames = film.times().len();
    ui::hint(
        ui,
        format!(
            "{frames} frames of {width} × {height}, from {start:.2} s to {end:.2} s, with the screens shown and the selected \
             shot's verdict. Mark a range on the timeline for another stretch."
        ),
    );
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
