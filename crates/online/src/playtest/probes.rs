//! The host's own pings of one guest, in the datagrams that play travels in.

use std::collections::VecDeque;

use hitlab_sim::assets::recording::LatencySample;
use hitlab_sim::time::{Instant, Span, ms};

/// A reply that takes longer counts as lost.
const PATIENCE: Span = ms(3000);
/// A longer pause between two probes is an absence, and takes [`USUAL_GAP`] in the recording.
const LONGEST_GAP: Span = ms(1000);
const USUAL_GAP: Span = ms(50);
/// A minute's worth. A room ends a silent connection well before that.
const MOST_WAITING: usize = 1200;

#[derive(Default)]
pub struct PingProbes {
    /// Oldest first.
    waiting: VecDeque<SentProbe>,
    next_number: u32,
    /// Of the last sample: when it was sent, and its time in the recording.
    last: Option<(Instant, Span)>,
}

struct SentProbe {
    number: u32,
    at: Instant,
    round_trip: Option<Span>,
}

impl PingProbes {
    /// Returns the number to send.
    pub fn send(&mut self, now: Instant) -> u32 {
        let number = self.next_number;
        self.next_number = number.wrapping_add(1);
        self.waiting.drain(..self.waiting.len().saturating_sub(MOST_WAITING - 1));
        self.waiting.push_back(SentProbe { number, at: now, round_trip: None });
        number
    }

    pub fn echo(&mut self, now: Instant, number: u32) {
        if let Some(probe) = self.waiting.iter_mut().rfind(|probe| probe.number == number && now - probe.at <= PATIENCE)
        {
            probe.round_trip.get_or_insert(now - probe.at);
        }
    }

    /// The silence of a program that has gone says nothing about its connection.
    pub fn forget_unanswered(&mut self) {
        while self.waiting.pop_back_if(|probe| probe.round_trip.is_none()).is_some() {}
    }

    /// The next probe whose fate is known. One is lost only once a later one has been answered.
    pub fn poll(&mut self, now: Instant) -> Option<LatencySample> {
        let oldest = self.waiting.front()?;
        let is_lost = || now - oldest.at > PATIENCE && self.waiting.iter().any(|later| later.round_trip.is_some());
        if oldest.round_trip.is_none() && !is_lost() {
            return None;
        }
        let SentProbe { at: sent, round_trip, .. } = self.waiting.pop_front()?;
        let after =
            |(before, at): (Instant, Span)| at + if sent - before > LONGEST_GAP { USUAL_GAP } else { sent - before };
        let at = self.last.map_or(Span::ZERO, after);
        self.last = Some((sent, at));
        Some(LatencySample { at, round_trip })
    }
}
