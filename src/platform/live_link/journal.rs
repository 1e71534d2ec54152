//! The one log of a live link. Games with different units share it, so a game's header is written again whenever
//! another's stands above its lines.

use std::path::PathBuf;
use std::sync::Arc;

use hitlab_online::live_link::{JsonObject, LinkRefusal, loggable};

use crate::platform::disk::{self, DiskError, GrowingFile, LIVE_LOG_START, OutputClaim};
use crate::platform::shot_logs::LONGEST_LOG;

pub struct LinkJournal {
    path: PathBuf,
    file: GrowingFile,
    /// The last that was written.
    header: Option<Arc<str>>,
}

/// A header as its line in the log.
pub fn header_line(header: JsonObject) -> Arc<str> {
    let mut header = loggable(header);
    header.shift_remove("recorded_by");
    header.entry("format").or_insert(1.into());
    format!("{LIVE_LOG_START}{}\n", &serde_json::Value::Object(header).to_string()[1..]).into()
}

impl LinkJournal {
    pub fn open(claim: OutputClaim) -> Result<Self, DiskError> {
        Ok(Self { path: claim.path().to_owned(), file: claim.grow()?, header: None })
    }

    pub(super) fn add(&mut self, header: &Arc<str>, lines: &[u8]) -> Result<(), LinkRefusal> {
        let lead = if self.header.as_ref() == Some(header) { "" } else { header };
        let failed = |cause: String| LinkRefusal::Log(format!("{}: cannot write: {cause}", self.path.display()));
        if self.file.length() + (lead.len() + lines.len()) as u64 > LONGEST_LOG {
            return Err(failed(format!("the log has reached its limit of {} GiB", LONGEST_LOG >> 30)));
        }
        self.file.add(&[lead.as_bytes(), lines].concat()).map_err(|cause| failed(disk::plainly(&cause)))?;
        self.header = Some(Arc::clone(header));
        Ok(())
    }
}
