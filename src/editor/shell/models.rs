//! Models that were opened. Each is read off the frame loop, since only its content tells what it is for.

use std::path::PathBuf;

use hitlab_sim::assets::rig::Joint;

use crate::editor::ui::Tone;
use crate::editor::workspace::{Context, Job, ModelKind, Opened, OpenedKind};
use crate::platform::disk::DiskError;
use crate::platform::models::load_model;

#[derive(Default)]
pub struct OpenedModels {
    pub unread: Vec<PathBuf>,
    job: Option<Job<Vec<Result<Opened, DiskError>>>>,
}

impl OpenedModels {
    /// Files that were dropped together are returned together, so that a character gets its clips.
    pub fn take_read(&mut self, cx: &mut Context) -> Vec<Result<Opened, DiskError>> {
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

fn sorted(path: PathBuf) -> Result<Opened, DiskError> {
    let model = load_model(&path)?.model;
    let kind = match (model.triangle_count(), model.joints().count()) {
        (0, _) => ModelKind::Clips,
        (_, 0) => ModelKind::Rigid,
        (_, joints) if joints < Joint::ALL.iter().filter(|role| !role.is_optional()).count() => ModelKind::Jointed,
        _ => ModelKind::Skinned,
    };
    Ok(Opened { path, kind: OpenedKind::Model(kind) })
}
