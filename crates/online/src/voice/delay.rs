//! How long to hold one speaker's frames, learned from how late they have been coming. Times are in samples.

use std::collections::VecDeque;

use super::samples_in;

/// Eight seconds of speech.
const REMEMBERED: usize = 400;
/// The share of frames that should be there when their turn comes.
const IN_TIME: f32 = 0.975;
/// Until this many frames have come, the link is taken to be a poor one.
const ENOUGH: usize = 50;
const FIRST_MARGIN: i64 = samples_in(60);
const LONGEST_MARGIN: i64 = samples_in(400);
/// The mean follows about this many frames, and so follows a drift between the two machines' clocks.
const AVERAGED: i64 = 100;

/// How much later than the mean each recent frame was. It lasts from one spurt to the next.
#[derive(Default)]
pub struct Lateness {
    recent: VecDeque<i64>,
    margin: i64,
}

/// The mean of one spurt's transits. A transit is a frame's time of arrival less its time in the spurt.
#[derive(Clone, Copy, Default)]
pub struct MeanTransit {
    mean: i64,
    frames: i64,
}

impl Lateness {
    pub fn learn(&mut self, transits: &mut MeanTransit, transit: i64) {
        transits.frames = (transits.frames + 1).min(AVERAGED);
        transits.mean += (transit - transits.mean) / transits.frames;
        self.recent.drain(..self.recent.len().saturating_sub(REMEMBERED - 1));
        self.recent.push_back(transit - transits.mean);
        let mut all = Vec::from(self.recent.clone());
        let rank = (all.len() as f32 * IN_TIME) as usize;
        let least = if all.len() < ENOUGH { FIRST_MARGIN } else { 0 };
        self.margin = (*all.select_nth_unstable(rank).1).clamp(least, LONGEST_MARGIN);
    }

    /// When the spurt's frame 0 should play.
    pub fn start_of(&self, transits: MeanTransit) -> i64 {
        transits.mean + self.margin
    }
}
