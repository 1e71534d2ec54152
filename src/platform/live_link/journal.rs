//! The one log of a live link. Games with different units share it, so a game's header is written again whenever
//! another's stands above its lines.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use hitlab_import::shot_log::{LogEntry, LogLineReader, RecentShots};
use hitlab_online::live_link::{JsonObject, LinkRefusal, loggable};

use crate::platform::disk::{self, DiskError, GrowingFile, LIVE_LOG_START, OutputClaim};
use crate::platform::shot_logs::LONGEST_LOG;

pub struct LinkJournal {
    path: PathBuf,
    file: GrowingFile,
    /// The last that was written.
    header: Option<Arc<str>>,
    /// The newest shots, if someone watches them, and how many lines the file has.
    recent: Option<(Arc<Mutex<RecentShots>>, usize)>,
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
        Ok(Self { path: claim.path().to_owned(), file: claim.grow()?, header: None, recent: None })
    }

    /// Holds the newest `most` shots in memory from now on, starting with those that the file has.
    #[cfg(feature = "editor")]
    pub fn keep_recent(&mut self, most: usize) -> Result<Arc<Mutex<RecentShots>>, DiskError> {
        let (text, mut reader) = (disk::read_text(&self.path)?, LogLineReader::default());
        let mut recent = RecentShots::new(self.path.display().to_string(), most);
        for (line, number) in text.lines().zip(1..) {
            // Each was good when it was logged. One that was spoiled since is named when the whole log is read.
            if let Some(Ok(Some(entry))) = serde_json::from_str(line).ok().map(|object| reader.read(&object)) {
                recent.add(entry, number);
            }
        }
        recent.describe(&reader);
        Ok(Arc::clone(&self.recent.insert((Arc::new(Mutex::new(recent)), text.lines().count())).0))
    }

    /// `entries` are what `reader` made of these lines.
    pub(super) fn add(
        &mut self,
        header: &Arc<str>,
        lines: &[u8],
        entries: Vec<LogEntry>,
        reader: &LogLineReader,
    ) -> Result<(), LinkRefusal> {
        let lead = if self.header.as_ref() == Some(header) { "" } else { header };
        let failed = |cause: String| LinkRefusal::Log(format!("{}: cannot write: {cause}", self.path.display()));
        if self.file.length() + (lead.len() + lines.len()) as u64 > LONGEST_LOG {
            return Err(failed(format!("the log has reached its limit of {} GiB", LONGEST_LOG >> 30)));
        }
        self.file.add(&[lead.as_bytes(), lines].concat()).map_err(|cause| failed(disk::plainly(&cause)))?;
        if let Some((recent, count)) = &mut self.recent {
            let mut recent = recent.lock().unwrap_or_else(PoisonError::into_inner);
            recent.describe(reader);
            *count += usize::from(!lead.is_empty());
            for entry in entries {
                *count += 1;
                recent.add(entry, *count);
            }
        }
        self.header = Some(Arc::clone(header));
        Ok(())
    }
}
