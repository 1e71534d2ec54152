//! A host's recording of its game.

use std::path::Path;

use super::online::Online;
use crate::platform::disk::{DiskDoor, DiskError};
use crate::platform::playtest::PlaytestRecorder;

impl Online {
    /// In a new folder inside `place`.
    pub fn record(&mut self, place: &Path) -> Result<(), DiskError> {
        let room = self.room.as_ref().expect("only a host records");
        let (recorder, sink) = PlaytestRecorder::start(place, DiskDoor::of_editor([""; 0]))?;
        room.with(|room| room.record(Some(sink)));
        self.recorder = Some(recorder);
        Ok(())
    }

    pub fn stop_recording(&mut self) {
        self.room.iter().for_each(|room| room.with(|room| room.record(None)));
        self.recorder.iter_mut().for_each(PlaytestRecorder::finish);
    }

    pub fn is_recording(&self) -> bool {
        self.room.as_ref().is_some_and(|room| room.with(|room| room.roster().is_recorded))
    }

    /// The last recording, which may have been stopped.
    pub fn playtest(&self) -> Option<&PlaytestRecorder> {
        self.recorder.as_ref()
    }
}
