//! Which stretch of a latency recording a trial plays.
//!
//! The players join on a steady link, and the recording starts just before the measurement does. A trial that falls in
//! an outage therefore plays it, and does not wait for it to end.

use hitlab_sim::assets::recording::Recording;
use hitlab_sim::net::link::RecordingCue;
use hitlab_sim::quantile::quantile;
use hitlab_sim::time::{Instant, Span, ms};

/// A recording plays this long before anything is measured, so that clocks and queues have met it.
pub const LEAD_IN: Span = ms(1500);
/// A client remembers its link's delays for this long.
const MEMORY: Span = ms(1000);
/// Nobody would have joined on a slower link.
const SLOWEST_JOIN: Span = ms(2000);

/// The cue that has the recording `phase` of the way through at `measured_from`.
pub fn cue(recording: &Recording, phase: f64, measured_from: Instant) -> RecordingCue {
    let (skipped, round_trip_before) = (start(recording, phase), joining_round_trip(recording, phase));
    RecordingCue { starts_at: measured_from - LEAD_IN, skipped, round_trip_before }
}

/// The usual round trip when the link last answered, before the trial's stretch.
pub fn joining_round_trip(recording: &Recording, phase: f64) -> Span {
    let (samples, start) = (recording.samples(), start(recording, phase));
    let (before, after) = samples.split_at(samples.partition_point(|sample| sample.at <= start));
    let earlier = before.iter().rev().chain(after.iter().rev());
    let mut replies = earlier.filter_map(|sample| Some((sample.at, sample.round_trip?))).peekable();
    let (latest, _) = *replies.peek().expect("a recording has a reply");
    let recent = replies.take_while(|(at, _)| (Span::ZERO..MEMORY).contains(&(latest - *at)));
    let mut trips: Vec<Span> = recent.map(|(_, trip)| trip).collect();
    trips.sort_unstable();
    quantile(&trips, 50).expect("the latest reply is recent").lower.min(SLOWEST_JOIN)
}

fn start(recording: &Recording, phase: f64) -> Span {
    let length = recording.duration();
    Span::from_nanos((length.scaled(phase) - LEAD_IN).nanos().rem_euclid(length.nanos()))
}
