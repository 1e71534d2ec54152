//! A log that is still being written: its objects one at a time, and its newest shots.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use serde_json::{Map, Value};

use super::join::LogEntry;
use super::log::{LogHeader, LoggedPose, ShotLog};
use super::zone::KnownZones;
use super::{read, shot};

/// Reads the objects of one writer, under that writer's own header.
#[derive(Default)]
pub struct LogLineReader {
    /// It holds no shots.
    about: ShotLog,
    header: LogHeader,
    zones: KnownZones,
}

impl LogLineReader {
    /// `None` for a header. An error is a cause for users, and changes no header.
    pub fn read(&mut self, object: &Map<String, Value>) -> Result<Option<LogEntry>, String> {
        if read::is_header(object) {
            self.header = self.about.read_header(object)?;
            return Ok(None);
        }
        shot::read(object, (0, 0), self.header, &mut self.about, &mut self.zones).map(Some)
    }

    pub fn title(&self) -> Option<&str> {
        self.about.title.as_deref()
    }
}

/// The end of a log, which is cheap to copy.
#[derive(Clone)]
pub struct RecentShots {
    about: ShotLog,
    most: usize,
    entries: VecDeque<Arc<LogEntry>>,
    poses: VecDeque<Arc<LoggedPose>>,
    /// How many of `entries` open a shot.
    shots: usize,
    /// The ids of the halves that were let go last, whose partners may still be here.
    gone: VecDeque<String>,
}

impl RecentShots {
    /// Keeps the newest `most` shots of the log called `name`, and five times as many poses.
    pub fn new(name: String, most: usize) -> Self {
        let about = ShotLog { files: vec![name], ..ShotLog::default() };
        Self { about, most, entries: VecDeque::new(), poses: VecDeque::new(), shots: 0, gone: VecDeque::new() }
    }

    /// Takes over what a writer's header states, and what was assumed in reading its lines.
    pub fn describe(&mut self, LogLineReader { about, .. }: &LogLineReader) {
        self.about.title = about.title.clone().or(self.about.title.take());
        self.about.level = about.level.clone().or(self.about.level.take());
        self.about.space = about.space;
        about.notes.iter().for_each(|note| self.about.note(note.clone()));
    }

    pub fn add(&mut self, mut entry: LogEntry, line: usize) {
        match &mut entry {
            LogEntry::Whole(shot) | LogEntry::Client { shot, .. } => shot.line = line,
            LogEntry::Server { .. } | LogEntry::Pose(_) => {}
        }
        self.shots += usize::from(entry.opens_a_shot());
        match entry {
            LogEntry::Pose(pose) => self.poses.push_back(Arc::new(LoggedPose { line, ..pose })),
            entry => self.entries.push_back(Arc::new(entry)),
        }
        while (self.shots > self.most || self.entries.len() > 3 * self.most)
            && let Some(oldest) = self.entries.pop_front()
        {
            self.shots -= usize::from(oldest.opens_a_shot());
            self.gone.extend(id_of(&oldest).cloned());
        }
        self.gone.drain(..self.gone.len().saturating_sub(self.most));
        self.poses.drain(..self.poses.len().saturating_sub(5 * self.most));
    }

    pub fn into_log(self) -> ShotLog {
        let gone: BTreeSet<String> = self.gone.into_iter().collect();
        let kept = self.entries.into_iter().filter(|entry| id_of(entry).is_none_or(|id| !gone.contains(id)));
        ShotLog { poses: self.poses.into(), ..self.about.holding(kept.map(Arc::unwrap_or_clone).collect()) }
    }
}

fn id_of(entry: &LogEntry) -> Option<&String> {
    match entry {
        LogEntry::Client { id, .. } | LogEntry::Server { id, .. } => Some(id),
        LogEntry::Whole(_) | LogEntry::Pose(_) => None,
    }
}
