//! Asks where a logged shot's bug report goes, and writes it off the frame loop.

use std::error::Error;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui_wgpu::RenderState;
use hitlab_lab::shots::{REPORT_FILES, Review};
use hitlab_sim::assets::map::Map;
use hitlab_sim::game::view::View;
use hitlab_sim::replay::Evidence;

use super::source::Log;
use super::stage::LogLevel;
use crate::editor::documents::{Library, PathPrompt, Picked};
use crate::editor::ui::Tone;
use crate::editor::viewport::{Offscreen, SceneView};
use crate::editor::workspace::{Context, Job};
use crate::platform::disk::{DiskDoor, OutputKind};

const PHOTO: &str = "shot.png";
const PHOTO_SIZE: [u32; 2] = [1280, 720];

#[derive(Default)]
pub struct BugReporter {
    asking: Option<(PathPrompt, Arc<Review>, usize)>,
    /// It waits for the level.
    picked: Option<(PathBuf, Arc<Review>, usize)>,
    job: Option<Job<Result<PathBuf, String>>>,
}

impl BugReporter {
    pub fn begin(&mut self, log: &Log, project: Option<&Path>) {
        let Some(index) = log.shot else { return };
        let suggestion = project.unwrap_or(Path::new("")).join(format!("shot-{}", log.review.log.shots[index].line));
        self.asking = Some((
            PathPrompt::save("Export a bug report to a new folder", &suggestion),
            Arc::clone(&log.review),
            index,
        ));
    }

    pub fn update(&mut self, level: &mut LogLevel, maps: &Library<Map>, cx: &mut Context) {
        if let Some((mut prompt, review, index)) = self.asking.take() {
            match prompt.show(cx.egui) {
                Some(Picked::Cancelled) => {}
                Some(Picked::Path(folder)) if !folder.exists() => self.picked = Some((folder, review, index)),
                picked => {
                    picked
                        .iter()
                        .for_each(|_| prompt.refuse("That name is taken. A report gets a new folder of its own."));
                    self.asking = Some((prompt, review, index));
                }
            }
        }
        self.picked.iter().for_each(|(_, review, _)| level.follow(&review.log, maps, cx));
        if let Some((folder, review, index)) = self.picked.take_if(|_| !level.is_reading()) {
            let (shot, gpu) = (&review.log.shots[index], cx.gpu.cloned());
            let evidence = level.stage(shot).evidence(shot);
            self.job = Some(cx.spawn("Writing the bug report", move |_| {
                let written = write(&folder, &review, index, gpu.as_ref().map(|gpu| (gpu, &evidence)));
                written.map(|()| folder).map_err(|error| error.to_string())
            }));
        }
        match Job::finish(&mut self.job).map(|done| done.map_err(|panic| panic.to_string()).flatten()) {
            Some(Ok(folder)) => cx.notify(Tone::Success, format!("Wrote the bug report to {}", folder.display())),
            Some(Err(error)) => cx.notify(Tone::Error, error),
            None => {}
        }
    }
}

fn write(
    folder: &Path,
    review: &Review,
    index: usize,
    scene: Option<(&RenderState, &Evidence)>,
) -> Result<(), Box<dyn Error>> {
    let photo = scene.map(|(gpu, evidence)| photo(gpu, evidence)).transpose()?;
    let texts = review.bug_report(index, photo.as_ref().map(|_| PHOTO)).map(String::into_bytes);
    let mut door = DiskDoor::of_editor(&review.log.files);
    for (name, bytes) in REPORT_FILES.into_iter().zip(texts).chain(photo.map(|png| (PHOTO, png))) {
        door.claim(&folder.join(name), OutputKind::Work)?.save(bytes)?;
    }
    Ok(())
}

fn photo(gpu: &RenderState, evidence: &Evidence) -> Result<Vec<u8>, Box<dyn Error>> {
    let (mut screen, view, mut png) =
        (Offscreen::new(gpu, PHOTO_SIZE), View::empty(Arc::clone(&evidence.rules)), Vec::new());
    screen.viewport.frame_shot(&evidence.shot);
    let (rgba, [width, height]) = (screen.rgba(SceneView::new(&view).shot(Some(&evidence.shot)))?, screen.size());
    let rgb: Vec<u8> = rgba.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
    image::write_buffer_with_format(
        &mut Cursor::new(&mut png),
        &rgb,
        width,
        height,
        image::ColorType::Rgb8,
        image::ImageFormat::Png,
    )?;
    Ok(png)
}
