//! The export dialog, and the job that it starts.

mod film;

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

/// A GIF is built in memory.
const MAX_GIF_PIXELS: usize = 1 << 30;
const MAX_FRAMES: usize = 9999;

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
    job: Option<Job<Result<String, ExportError>>>,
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
            Some(Ok(Ok(message))) => cx.notify(Tone::Success, message),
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
            picture_options(ui, &mut draft.film);
            self.obstacle(&draft.film, has_gpu)
        };
        obstacle.inspect(|obstacle| ui::inline_error(ui, obstacle));
        ui.add_space(space::PAD);
        let buttons = |ui: &mut Ui| {
            if ui.add_enabled(obstacle.is_none(), Button::new("Choose file…").icon(Icon::Download).primary()).clicked()
            {
                let extension = ["gif", "png", "json"][self.format as usize];
                draft.prompt = Some(PathPrompt::save("Export to", &draft.place.with_extension(extension)));
            }
            !ui.add(Button::new("Cancel").quiet()).clicked()
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner
    }

    fn obstacle(&self, film: &ClipRender, has_gpu: bool) -> Option<&'static str> {
        let screens = film.framing.roles(&film.clip).len();
        let pixels = film.frames() * screens * (film.size[0] * film.size[1]) as usize;
        if !has_gpu {
            Some("Pictures need a graphics adapter.")
        } else if screens == 0 {
            Some("This clip has no recording of the screen that is shown.")
        } else if film.frames() > MAX_FRAMES || (self.format == ClipFormat::Gif && pixels > MAX_GIF_PIXELS) {
            Some("That is too much to export. Mark a shorter range, or raise the speed.")
        } else {
            None
        }
    }

    fn start(&mut self, film: &ClipRender, clip_file: &Path, path: PathBuf, cx: &mut Context) -> Result<(), String> {
        let mut frames =
            (0..film.frames()).filter(|_| self.format == ClipFormat::Frames).map(|index| frame_path(&path, index));
        if let Some(taken) = frames.find(|frame| frame.exists()) {
            return Err(format!("{} is already there; choose another name", file_name(&taken)));
        }
        let file =
            DiskDoor::of_editor([clip_file]).claim(&path, OutputKind::Work).map_err(|error| error.to_string())?;
        let (format, film, gpu) = (self.format, film.clone(), cx.gpu.cloned());
        self.job = Some(cx.spawn(format!("Exporting {}", file_name(&path)), move |progress| {
            match (format, gpu) {
                (ClipFormat::Gif, Some(gpu)) => film.save_gif(&gpu, file, progress)?,
                (ClipFormat::Frames, Some(gpu)) => {
                    film.save_frames(&gpu, &path, progress)?;
                    return Ok(format!(
                        "Exported {} frames, from {} on",
                        film.frames(),
                        file_name(&frame_path(&path, 0))
                    ));
                }
                _ => file.save(json::document(&film.clip).to_string())?,
            }
            Ok(format!("Exported {}", file_name(&path)))
        }));
        Ok(())
    }
}

fn picture_options(ui: &mut Ui, film: &mut ClipRender) {
    let sizes =
        [([480, 270], "480 × 270"), ([640, 360], "640 × 360"), ([960, 540], "960 × 540"), ([1280, 720], "1280 × 720")];
    Property::new("Size of a screen").show(ui, |ui| ui::select(ui, "Size of a screen", &mut film.size, &sizes));
    // A GIF counts time in hundredths of a second, which these rates divide.
    let rates = [(10, "10 fps"), (25, "25 fps"), (50, "50 fps")];
    Property::new("Frame rate").show(ui, |ui| ui::segmented(ui, "Frame rate", &mut film.fps, &rates));
    Property::new("Speed").show(ui, |ui| ui::select(ui, "Export speed", &mut film.speed, &SPEEDS));
    let (start, end) = (film.range.0 - film.clip.start, film.range.1 - film.clip.start);
    ui::hint(
        ui,
        format!("{} frames of the screens shown, from {:.2} s to {:.2} s.", film.frames(), start.secs(), end.secs()),
    );
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
