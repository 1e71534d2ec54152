//! One combination of a sweep's values.

use std::sync::Arc;

use hitlab_sim::assets::recording::Recording;
use hitlab_sim::assets::setup::Setup;

use super::level::{AxisLevel, typed};

#[derive(Clone, Debug)]
pub struct Cell {
    /// With the common axes and every `--set` applied.
    pub setup: Setup,
    /// Each of the experiment's own axes, swept or not.
    pub own: Vec<(&'static str, AxisLevel)>,
}

impl Cell {
    /// What a seat's link replays. The shooter has seat 0.
    pub fn recording(&self, seat: usize) -> Option<&Arc<Recording>> {
        self.setup.recordings[seat].as_ref()
    }

    /// NaN where a recording plays in its place.
    pub fn round_trip_ms(&self, seat: usize) -> f64 {
        let set = typed(self.setup.scenario.seats()[seat].link.round_trip_ms());
        if self.recording(seat).is_some() { f64::NAN } else { set }
    }

    pub fn stop_recording(&mut self, seat: usize) {
        (self.setup.recordings[seat], self.setup.scenario.seats_mut()[seat].link.recording) = (None, None);
    }

    /// The value of one of the experiment's own numeric axes.
    pub fn number(&self, key: &str) -> f64 {
        self.level(key).and_then(AxisLevel::number).unwrap_or(f64::NAN)
    }

    /// The value of one of the experiment's own axes of words.
    pub fn word(&self, key: &str) -> &str {
        match self.level(key) {
            Some(AxisLevel::Word(word)) => word,
            _ => "",
        }
    }

    fn level(&self, key: &str) -> Option<&AxisLevel> {
        let level = self.own.iter().find(|(known, _)| *known == key).map(|(_, level)| level);
        debug_assert!(level.is_some(), "the experiment declares no axis `{key}`");
        level
    }
}
