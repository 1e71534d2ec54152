//! Studies and results through a hub. Each call blocks until the hub has answered.

use std::path::Path;

use hitlab_import::text::decode;
use hitlab_lab::study::{Sitting, StudyFile, StudyResult};
use hitlab_online::hub::{HubCaption, HubClient, HubRefusal, HubReply, PostedStudy, PostedStudyId, StudyRequest};
use hitlab_schema::Asset;

use crate::platform::disk::{self, DiskDoor, DiskError, OutputKind};

#[derive(Debug, thiserror::Error)]
pub enum MailboxError {
    #[error(transparent)]
    Refused(#[from] HubRefusal),
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error("study {} on the hub cannot be read: {cause}", id.0)]
    Unreadable { id: PostedStudyId, cause: String },
    #[error("this study is not on the hub; give the result to its maker as a file")]
    NotPosted,
    #[error("the result is unfinished: open the study again, and play its last rounds")]
    Unfinished,
}

/// What [`collect`] did.
#[derive(Debug, Default)]
pub struct CollectedResults {
    /// With those that were in the folder already.
    pub results: usize,
    pub new: usize,
    /// Each result that was not kept, and why.
    pub left_out: Vec<String>,
}

fn read<A: Asset>(bytes: &[u8]) -> Result<A, String> {
    A::from_text(&decode(bytes).map_err(|error| error.to_string())?.text).map_err(|error| error.to_string())
}

pub fn post(hub: &HubClient, study: &StudyFile) -> Result<PostedStudyId, MailboxError> {
    match hub.call(StudyRequest::Post { title: HubCaption::new(&study.title), bytes: study.to_text().into_bytes() })? {
        HubReply::Posted(id) => Ok(id),
        _ => Err(HubRefusal::Garbled.into()),
    }
}

pub fn list(hub: &HubClient) -> Result<Vec<PostedStudy>, MailboxError> {
    let HubReply::Studies(studies) = hub.call(StudyRequest::List)? else { return Err(HubRefusal::Garbled.into()) };
    Ok(studies)
}

pub fn fetch(hub: &HubClient, id: PostedStudyId) -> Result<StudyFile, MailboxError> {
    let HubReply::Study { bytes, .. } = hub.call(StudyRequest::Fetch(id))? else {
        return Err(HubRefusal::Garbled.into());
    };
    read(&bytes).map_err(|cause| MailboxError::Unreadable { id, cause })
}

/// Finds the study by its content, so that it may have come as a file. Of two copies the one that was posted first gets
/// the result, since anyone who has fetched a study could post it again.
pub fn send(hub: &HubClient, result: &StudyResult) -> Result<PostedStudy, MailboxError> {
    if !result.is_finished() {
        return Err(MailboxError::Unfinished);
    }
    let mut namesakes = list(hub)?;
    namesakes.retain(|posted| posted.title == HubCaption::new(&result.title));
    namesakes.sort_by_key(|posted| posted.id);
    for posted in namesakes {
        match fetch(hub, posted.id) {
            Ok(study) if study.id() == result.study => {
                hub.call(StudyRequest::Submit(posted.id, result.to_text().into_bytes()))?;
                return Ok(posted);
            }
            Ok(_) | Err(MailboxError::Unreadable { .. }) => {}
            Err(error) => return Err(error),
        }
    }
    Err(MailboxError::NotPosted)
}

/// Saves each result that `folder` does not have yet. It replaces none, and one tester's bad result costs no other.
pub fn collect(
    hub: &HubClient,
    (id, study): (PostedStudyId, StudyFile),
    folder: &Path,
    mut door: DiskDoor,
) -> Result<CollectedResults, MailboxError> {
    let HubReply::Testers(testers) = hub.call(StudyRequest::Testers(id))? else {
        return Err(HubRefusal::Garbled.into());
    };
    disk::make_folder(folder)?;
    let (mut sitting, mut collected) = (Sitting::new(study, 0), CollectedResults::default());
    for tester in testers {
        let HubReply::StudyResult(bytes) = hub.call(StudyRequest::ResultOf(id, tester))? else {
            return Err(HubRefusal::Garbled.into());
        };
        let mut leave_out =
            |why: &str| collected.left_out.push(format!("Result {tester} on the hub is left out: {why}"));
        let Ok(result) = read::<StudyResult>(&bytes).inspect_err(|cause| leave_out(cause)) else { continue };
        let path = folder.join(result.file_name());
        if !sitting.resume(result.clone()) {
            leave_out("it is of another study, or was not played in its tester's order");
        } else if !path.exists() {
            door.claim(&path, OutputKind::Work)?.save(result.to_text())?;
            (collected.results, collected.new) = (collected.results + 1, collected.new + 1);
        } else if disk::load_file::<StudyResult>(&path).is_ok_and(|kept| kept == result) {
            collected.results += 1;
        } else {
            leave_out(&format!("{} is from the same tester", path.display()));
        }
    }
    Ok(collected)
}
