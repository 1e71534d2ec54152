//! The editor's trips to a hub for a study, off the frame loop.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hitlab_lab::study::StudyFile;
use hitlab_online::hub::{HubClient, PostedStudyId, StudyRequest};

use crate::editor::ui::{self, Tone};
use crate::editor::workspace::{Context, Job, PostedStudyUse};
use crate::platform::disk::DiskDoor;
use crate::platform::studies::mailbox::{self, CollectedResults, MailboxError};

/// In the project. It has a folder for each study's results.
const FOLDER: &str = "studies";

pub enum Brought {
    Study(StudyFile),
    Results(PathBuf, CollectedResults),
}

/// One trip at a time.
pub struct HubErrand<T>(Option<Job<Result<T, MailboxError>>>);

impl<T> Default for HubErrand<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> HubErrand<T> {
    pub fn start(
        &mut self,
        label: &str,
        hub: &Arc<HubClient>,
        cx: &mut Context,
        trip: impl FnOnce(&HubClient) -> Result<T, MailboxError> + Send + 'static,
    ) {
        let hub = Arc::clone(hub);
        self.0 = Some(cx.spawn(label, move |_| trip(&hub)));
    }

    pub fn is_out(&self) -> bool {
        self.0.is_some()
    }

    /// A failure becomes a notice.
    pub fn finish(&mut self, cx: &mut Context) -> Option<T> {
        let outcome = Job::finish(&mut self.0)?.map_err(ui::sentence).and_then(|it| it.map_err(ui::sentence));
        outcome.map_err(|why| cx.notify(Tone::Error, why)).ok()
    }
}

/// Results are saved in `home` before a study is withdrawn, so that none is lost with it.
pub fn bring(
    hub: &HubClient,
    id: PostedStudyId,
    purpose: PostedStudyUse,
    home: &Path,
) -> Result<Brought, MailboxError> {
    let study = mailbox::fetch(hub, id)?;
    if purpose == PostedStudyUse::Play {
        return Ok(Brought::Study(study));
    }
    let folder = home.join(FOLDER).join(study.id());
    let collected = mailbox::collect(hub, (id, study), &folder, DiskDoor::of_editor([""; 0]))?;
    if purpose == PostedStudyUse::Withdraw {
        hub.call(StudyRequest::Withdraw(id))?;
    }
    Ok(Brought::Results(folder, collected))
}
