//! One direction of a simulated connection. It adds the delay that it is asked for and none of its own, and a
//! change of settings never touches packets that are already on their way.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::assets::link::Leg;
use crate::assets::recording::Recording;
use crate::game::random::{Random, Seed};
use crate::time::{Instant, Span};

/// A queue this long drops what comes next, as a router would.
const MAX_IN_FLIGHT: usize = 1 << 15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    pub packets: u64,
    pub lost: u64,
    /// Payload alone. UDP over IPv4 would add 28 bytes to each packet.
    pub bytes: u64,
}

/// When a latency recording starts to play, and from where.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RecordingCue {
    pub starts_at: Instant,
    /// How far into the recording it starts. Recordings loop, so this may be negative.
    pub skipped: Span,
    /// The round trip until then.
    pub round_trip_before: Span,
}

pub struct Pipe {
    leg: Leg,
    recording: Option<Arc<Recording>>,
    cue: RecordingCue,
    /// By time of arrival, then of sending.
    in_flight: VecDeque<(Instant, Vec<u8>)>,
    losing: bool,
    frozen_until: Instant,
    last_sent: Instant,
    traffic: Traffic,
    loss: Random,
    jitter: Random,
    mishaps: Random,
    spikes: Random,
}

impl Pipe {
    pub fn new(leg: Leg, recording: Option<Arc<Recording>>, seed: Seed) -> Self {
        Self {
            leg,
            recording,
            cue: RecordingCue::default(),
            in_flight: VecDeque::new(),
            losing: false,
            frozen_until: Instant::ZERO,
            last_sent: Instant::ZERO,
            traffic: Traffic::default(),
            loss: seed.named("loss").stream(),
            jitter: seed.named("jitter").stream(),
            mishaps: seed.named("mishaps").stream(),
            spikes: seed.named("spikes").stream(),
        }
    }

    pub fn configure(&mut self, leg: Leg, recording: Option<Arc<Recording>>) {
        (self.leg, self.recording) = (leg, recording);
    }

    pub fn cue_recording(&mut self, cue: RecordingCue) {
        self.cue = cue;
    }

    pub fn traffic(&self) -> Traffic {
        self.traffic
    }

    /// Decides the fate of a packet of `size` bytes: its delay, or `None` if it is lost.
    pub fn admit(&mut self, now: Instant, size: usize) -> Option<Span> {
        self.traffic.packets += 1;
        self.traffic.bytes += size as u64;
        let (lost, wait) = (self.is_lost(), self.frozen_for(now));
        let delay = self.latency(now).map(|latency| wait + self.disturbed(latency));
        let delay = delay.filter(|_| !lost && self.in_flight.len() < MAX_IN_FLIGHT);
        self.traffic.lost += u64::from(delay.is_none());
        delay
    }

    /// Carries a packet that was admitted.
    pub fn carry(&mut self, arrives: Instant, bytes: Vec<u8>) {
        if self.leg.duplicate_percent > 0.0 && self.mishaps.chance(self.leg.duplicate_percent / 100.0) {
            let later = Span::from_ms(self.mishaps.between(0.0, 2.0));
            self.insert(arrives + later, bytes.clone());
        }
        self.insert(arrives, bytes);
    }

    pub fn next_arrival(&self) -> Instant {
        self.in_flight.front().map_or(Instant::NEVER, |(arrives, _)| *arrives)
    }

    pub fn take(&mut self, now: Instant) -> Option<Vec<u8>> {
        self.in_flight.pop_front_if(|(arrives, _)| *arrives <= now).map(|(_, bytes)| bytes)
    }

    fn insert(&mut self, arrives: Instant, bytes: Vec<u8>) {
        if self.in_flight.back().is_none_or(|(last, _)| *last <= arrives) {
            return self.in_flight.push_back((arrives, bytes));
        }
        let place = self.in_flight.iter().rposition(|(other, _)| *other <= arrives).map_or(0, |index| index + 1);
        self.in_flight.insert(place, (arrives, bytes));
    }

    /// A two-state chain whose runs of loss have the mean length asked for, at the long-run rate asked for.
    fn is_lost(&mut self) -> bool {
        let rate = self.leg.loss_percent / 100.0;
        // Independent loss already comes in runs of 1 / (1 − rate), so a shorter burst means just that.
        let leaves = (1.0 / self.leg.burst_packets).min(1.0 - rate);
        let chance = if self.losing || rate >= 1.0 { 1.0 - leaves } else { rate * leaves / (1.0 - rate) };
        self.losing = rate > 0.0 && self.loss.chance(chance);
        self.losing
    }

    fn frozen_for(&mut self, now: Instant) -> Span {
        let minutes = (now - std::mem::replace(&mut self.last_sent, now)).secs_f32() / 60.0;
        if self.leg.spikes_per_min > 0.0 && self.spikes.chance(self.leg.spikes_per_min * minutes) {
            self.frozen_until = now + Span::from_ms(self.leg.spike_ms);
        }
        (self.frozen_until - now).max(Span::ZERO)
    }

    fn latency(&self, now: Instant) -> Option<Span> {
        let Some(recording) = &self.recording else { return Some(Span::from_ms(self.leg.latency_ms)) };
        if now < self.cue.starts_at {
            return Some(self.cue.round_trip_before / 2);
        }
        let into =
            (now - self.cue.starts_at + self.cue.skipped).nanos().rem_euclid(recording.duration().nanos().max(1));
        recorded_round_trip(recording, Span::from_nanos(into)).map(|round_trip| round_trip / 2)
    }

    fn disturbed(&mut self, latency: Span) -> Span {
        let mut delay = latency;
        if self.leg.jitter_ms > 0.0 {
            delay += Span::from_ms(self.leg.jitter_ms * self.jitter.normal());
        }
        if self.leg.reorder_percent > 0.0 && self.mishaps.chance(self.leg.reorder_percent / 100.0) {
            delay += Span::from_ms(self.leg.reorder_ms);
        }
        delay.max(Span::ZERO)
    }
}

/// A straight line between neighboring replies, level before a lost sample, and `None` for as long as one lasts.
fn recorded_round_trip(recording: &Recording, at: Span) -> Option<Span> {
    let samples = recording.samples();
    let index = samples.partition_point(|sample| sample.at <= at).saturating_sub(1);
    let sample = samples.get(index)?;
    let from = sample.round_trip?;
    let (next_at, to) =
        samples.get(index + 1).map_or((recording.duration(), samples[0].round_trip), |next| (next.at, next.round_trip));
    let share = if next_at > sample.at { (at - sample.at).ratio(next_at - sample.at) } else { 0.0 };
    Some(from + (to.unwrap_or(from) - from).scaled(share))
}
