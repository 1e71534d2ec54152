//! Models that were opened. Each is read off the frame loop, since only its content tells what it is for.

use std::path::PathBuf;

use hitlab_sim::assets::rig::Joint;
use hitlab_sim::model::{Model, bounds_of};

use super::sorting::UnsortedFile;
use crate::editor::ui::Tone;
use crate::editor::workspace::{Context, Job, ModelKind, OpenedKind};
use crate::platform::disk::DiskError;
use crate::platform::models::load_model;

#[derive(Default)]
pub struct OpenedModels {
    pub unread: Vec<PathBuf>,
    job: Option<Job<Vec<Result<UnsortedFile, DiskError>>>>,
}

impl OpenedModels {
    /// Files that were dropped together are returned together, so that a character gets its clips.
    pub fn take_read(&mut self, cx: &mut Context) -> Vec<Result<UnsortedFile, DiskError>> {
        let read = Job::finish(&mut self.job).transpose().unwrap_or_else(|panic| {
            cx.notify(Tone::Error, panic);
            None
        });
        if self.job.is_none() && !self.unread.is_empty() {
            let paths = std::mem::take(&mut self.unread);
            self.job = Some(cx.spawn("Reading the model", move |progress| {
                let read = paths.into_iter().map(sorted).collect();
                if progress.is_cancelled() { Vec::new() } else { read }
            }));
        }
        read.into_iter().flatten().collect()
    }
}

fn sorted(path: PathBuf) -> Result<UnsortedFile, DiskError> {
    let model = load_model(&path)?.model;
    let kind = match (model.triangle_count(), model.joints().count()) {
        (0, _) => ModelKind::Clips,
        (_, 0) => ModelKind::Rigid,
        (_, joints) if joints < Joint::ALL.iter().filter(|role| !role.is_optional()).count() => ModelKind::Jointed,
        _ => ModelKind::Skinned,
    };
    let could_be_a_gun = kind == ModelKind::Jointed || kind == ModelKind::Rigid && has_a_guns_shape(&model);
    let kinds = could_be_a_gun.then_some(OpenedKind::GunModel).into_iter().chain([OpenedKind::Model(kind)]).collect();
    Ok(UnsortedFile { path, kinds })
}

/// Too small to walk in or, since its units may not be meters, long and thin.
fn has_a_guns_shape(model: &Model) -> bool {
    bounds_of(model.posed(&model.rest_frames())).is_some_and(|[low, high]| {
        let mut sides = (high - low).to_array();
        sides.sort_by(f32::total_cmp);
        let [width, height, length] = sides;
        length < 3.0 || width < 0.3 * length && height < 0.85 * length
    })
}
