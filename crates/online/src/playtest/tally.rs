//! Each player's figures so far, in a space that does not grow with the session.

use std::collections::BTreeMap;

use hitlab_sim::judge::Cause;
use hitlab_sim::time::Span;

use super::entry::{PlaytestEntry, PlaytestEvent, Playtester};

/// The mean step from one round trip to the next, where each direction adds a normal delay with a deviation of 1.
const STEP_PER_JITTER: f64 = 1.5958;

#[derive(Clone, Default)]
pub struct PlaytestTally {
    players: BTreeMap<usize, PlaytesterFigures>,
    /// Shots and probes that are in no file and no figure.
    pub dropped: u64,
}

#[derive(Clone)]
pub struct PlaytesterFigures {
    pub player: Playtester,
    pub shots: u64,
    /// Hits on screen.
    pub seen_hits: u64,
    /// Those of them that did not register.
    pub lost: BTreeMap<Cause, u64>,
    probes: u64,
    /// How many replies took each whole number of ms.
    replies: BTreeMap<u32, u64>,
    last_reply: Option<Span>,
    steps_ms: f64,
}

impl PlaytestTally {
    pub fn add(&mut self, PlaytestEntry { player, event, dropped }: &PlaytestEntry) {
        self.dropped = *dropped;
        let figures = self.players.entry(player.number).or_insert_with(|| PlaytesterFigures::of(player.clone()));
        figures.player.path = player.path;
        match event {
            PlaytestEvent::Shot(shot) => {
                figures.shots += 1;
                figures.seen_hits += u64::from(shot.record.seen_zone().is_some());
                shot.record.cause().into_iter().for_each(|cause| *figures.lost.entry(cause).or_default() += 1);
            }
            PlaytestEvent::Probe(sample) => {
                figures.probes += 1;
                if let Some(reply) = sample.round_trip {
                    *figures.replies.entry(reply.ms().round() as u32).or_default() += 1;
                    figures.steps_ms += figures.last_reply.replace(reply).map_or(0.0, |last| (reply - last).ms().abs());
                }
            }
        }
    }

    pub fn dropped_text(&self) -> String {
        format!("The disk fell behind, and {} shots and pings were not recorded.", self.dropped)
    }

    /// In the order of arrival.
    pub fn players(&self) -> impl Iterator<Item = &PlaytesterFigures> {
        self.players.values()
    }
}

impl PlaytesterFigures {
    fn of(player: Playtester) -> Self {
        let (lost, replies) = Default::default();
        Self { player, shots: 0, seen_hits: 0, lost, probes: 0, replies, last_reply: None, steps_ms: 0.0 }
    }

    pub fn confirmed(&self) -> u64 {
        self.seen_hits - self.lost.values().sum::<u64>()
    }

    /// Such as `rewind_capped 12, target_dead 3`, with the most common first.
    pub fn causes(&self, name: fn(Cause) -> String) -> String {
        let mut lost: Vec<_> = self.lost.iter().collect();
        lost.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        lost.into_iter().map(|(cause, count)| format!("{} {count}", name(*cause))).collect::<Vec<_>>().join(", ")
    }

    /// The median round trip.
    pub fn ping_ms(&self) -> Option<f64> {
        let (middle, mut below) = (self.replies() / 2, 0);
        let passes_the_middle = |(_, count): &(&u32, &u64)| {
            below += **count;
            below > middle
        };
        self.replies.iter().find(passes_the_middle).map(|(ms, _)| f64::from(*ms))
    }

    /// Each way, as a link's field means it. A slow drift of the ping is no jitter.
    pub fn jitter_ms(&self) -> Option<f64> {
        (self.replies() > 1).then(|| self.steps_ms / (self.replies() - 1) as f64 / STEP_PER_JITTER)
    }

    /// The share lost each way, if both ways lose alike.
    pub fn loss(&self) -> Option<f64> {
        (self.probes > 0).then(|| 1.0 - (self.replies() as f64 / self.probes as f64).sqrt())
    }

    fn replies(&self) -> u64 {
        self.replies.values().sum()
    }
}
