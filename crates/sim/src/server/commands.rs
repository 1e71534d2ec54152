//! One client's inputs, waiting for their ticks.

use crate::assets::netcode::Netcode;
use crate::game::input::MoveCommand;
use crate::net::message::{LONGEST_FRAME, MAX_JITTER_ALLOWANCE, MAX_TICKS_AHEAD};
use crate::time::{Instant, Span, Tick, ms};

/// A client that is silent for longer stops, rather than run on with its last input.
const LONGEST_GUESS: Span = ms(1000);
/// An honest client is back in step well within this, after its connection or the tick rate has changed.
const LONGEST_LEAD: Span = ms(3000);

pub struct Commands {
    /// Indexed by tick.
    ring: Vec<Option<(Tick, MoveCommand)>>,
    /// The newest input that is not for a future tick, and when it was used or came.
    latest: Option<(Tick, MoveCommand, Instant)>,
    /// The tick that the server last stepped.
    stepped: Tick,
    /// The last tick of the latest packet.
    received: Tick,
    /// The last tick in the ring.
    furthest: Tick,
    /// On the client's clock, when the newest packet was sent.
    newest_sent_at: Option<Instant>,
    /// The last time that the server may have moved the player otherwise than the client predicted.
    doubted_at: Option<Instant>,
    /// The last tick that the latest packet named, however far off.
    claimed: Tick,
    /// When the next second of running ahead will be counted.
    hurried_at: Option<Instant>,
    /// For how many seconds the client has run ahead of the server.
    pub hurried_s: u32,
    pub ticks: u64,
    pub starved: u64,
}

impl Default for Commands {
    fn default() -> Self {
        let (stepped, received) = Default::default();
        Self {
            ring: vec![None; MAX_TICKS_AHEAD],
            latest: None,
            stepped,
            received,
            furthest: Tick(0),
            newest_sent_at: None,
            doubted_at: None,
            claimed: Tick(0),
            hurried_at: None,
            hurried_s: 0,
            ticks: 0,
            starved: 0,
        }
    }
}

impl Commands {
    /// `commands` end at `last`. Each tick takes one, so a client cannot move faster by sending more.
    pub fn receive(&mut self, now: Instant, sent_at: Instant, last: Tick, commands: &[MoveCommand]) {
        self.claimed = last;
        if commands.is_empty() || last.since(self.stepped) > MAX_TICKS_AHEAD as i64 {
            return;
        }
        (self.received, self.furthest) = (last, self.furthest.max(last));
        if self.newest_sent_at <= Some(sent_at) {
            self.newest_sent_at = Some(sent_at);
            self.forget_after(last);
        }
        for (back, command) in (0..).zip(commands.iter().rev()) {
            let tick = last.offset(-back);
            if tick <= self.stepped {
                if self.latest.is_none_or(|(latest, ..)| tick > latest) {
                    self.latest = Some((tick, *command, now));
                }
                break;
            }
            self.ring[tick.0 as usize % MAX_TICKS_AHEAD] = Some((tick, *command));
        }
    }

    /// A client that ran too far ahead takes those inputs back by naming an earlier last tick.
    fn forget_after(&mut self, last: Tick) {
        if std::mem::replace(&mut self.furthest, last) > last {
            let kept = last.max(self.stepped);
            self.ring.iter_mut().for_each(|slot| _ = slot.take_if(|(tick, _)| *tick > kept));
        }
    }

    pub fn get(&self, tick: Tick) -> Option<MoveCommand> {
        self.ring[tick.0 as usize % MAX_TICKS_AHEAD].filter(|(held, _)| *held == tick).map(|(_, command)| command)
    }

    /// The input for `tick`, or else the latest one again.
    pub fn take(&mut self, tick: Tick, time: Instant) -> Option<MoveCommand> {
        self.stepped = tick;
        match self.get(tick) {
            Some(command) => self.latest = Some((tick, command, time)),
            None => {
                self.cast_doubt(time);
                self.starved += u64::from(self.latest.is_some());
            }
        }
        self.ticks += u64::from(self.latest.is_some());
        self.latest.filter(|(.., at)| time - *at <= LONGEST_GUESS).map(|(_, command, _)| command)
    }

    /// Counts the time for which input has run further ahead of the ticks than any buffer explains.
    pub fn watch_pace(&mut self, time: Instant, netcode: &Netcode) {
        let lead_s = self.claimed.since(self.stepped) as f32 / netcode.tick_hz - netcode.input_lead().secs_f32();
        if lead_s <= (LONGEST_FRAME + MAX_JITTER_ALLOWANCE).secs_f32() {
            self.hurried_at = None;
        } else if *self.hurried_at.get_or_insert(time + LONGEST_LEAD) <= time {
            (self.hurried_at, self.hurried_s) = (Some(time + ms(1000)), self.hurried_s + 1);
        }
    }

    pub fn received(&self) -> Tick {
        self.received
    }

    /// How many ticks of input are waiting; below zero they come late.
    pub fn buffered(&self) -> i64 {
        if self.latest.is_some() { self.received.since(self.stepped) } else { 0 }
    }

    pub fn cast_doubt(&mut self, now: Instant) {
        self.doubted_at = Some(now);
    }

    pub fn is_doubted_since(&self, time: Instant) -> bool {
        self.doubted_at.is_some_and(|doubted| doubted >= time)
    }
}
