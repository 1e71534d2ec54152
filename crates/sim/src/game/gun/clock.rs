//! The fire clock: gives each shot its exact time, whatever the frame rate.

use super::Posture;
use crate::assets::weapon::{Fire, Weapon};
use crate::time::{Instant, Span};

const NANOS_A_MINUTE: f64 = 60e9;
const NANOS_A_MILLISECOND: f64 = 1e6;
/// A wait that is this share over whole ticks takes no tick more: a rate typed as 66.67 Hz means ticks of 15 ms.
const TICK_TOLERANCE: f64 = 1e-4;

/// Turns the trigger's state into the times of shots. The weapon may change between any two calls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FireClock {
    /// The pull in progress.
    pull: Option<TriggerPull>,
    last: Option<Fired>,
    /// The latest time at which no shot was due. A faster weapon or a raised sight cannot add shots before it.
    quiet_until: Option<Instant>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct TriggerPull {
    at: Instant,
    /// When its first shot left, if one has.
    first_shot: Option<Instant>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Fired {
    at: Instant,
    /// What rounding `at` to a nanosecond left over, so that a long spray does not drift.
    remainder_ns: f64,
    /// How long the gun had been firing.
    spun: Span,
    /// Its place in a burst that is not over, counting from 1.
    in_burst: Option<u32>,
}

impl FireClock {
    /// The time of the next shot that is due by `now`. Call it each frame until it gives `None`.
    ///
    /// `ready_at` is when the gun is drawn and loaded, or `None` if it cannot fire. A pull that comes too
    /// early waits for its turn as long as it is held.
    pub fn poll(
        &mut self,
        weapon: &Weapon,
        posture: Posture,
        now: Instant,
        held: bool,
        ready_at: Option<Instant>,
    ) -> Option<Instant> {
        if !held {
            self.pull = None;
        } else if self.pull.is_none() || ready_at.is_none() {
            self.pull(now);
        }
        let (fire, tick_hz) = (weapon.fire_mode(posture.aimed()), weapon.handling.round_to_tick_hz);
        self.drop_what_was_interrupted(ready_at);
        let due = ready_at.and_then(|ready_at| self.next(fire, tick_hz, ready_at)).filter(|shot| shot.at <= now);
        let Some(shot) = due else {
            self.quiet_until = Some(now);
            return None;
        };
        if let Some(pull) = &mut self.pull {
            // A pull made in mid-burst is saved for the next burst.
            if self.last.is_none_or(|last| last.in_burst.is_none()) {
                pull.first_shot.get_or_insert(shot.at);
            }
        }
        self.last = Some(shot);
        Some(shot.at)
    }

    /// Lets go of the trigger and pulls it again at an exact time, which may lie between frames.
    pub fn pull(&mut self, at: Instant) {
        self.pull = Some(TriggerPull { at, first_shot: None });
    }

    /// A reload or a draw ends a burst, a spin and a charge.
    fn drop_what_was_interrupted(&mut self, ready_at: Option<Instant>) {
        let Some(last) = &mut self.last else { return };
        if ready_at.is_none_or(|ready_at| ready_at > last.at) {
            last.in_burst = None;
            if let Some(pull) = &mut self.pull {
                pull.first_shot = None;
            }
        }
    }

    fn next(&self, fire: &Fire, tick_hz: Option<f64>, ready_at: Instant) -> Option<Fired> {
        // A reload is a wait between shots too.
        let ready_at = self.last.filter(|last| tick_hz.is_some() && last.at < ready_at).map_or(ready_at, |last| {
            let wait_ns = in_whole_ticks((ready_at - last.at).nanos() as f64, tick_hz);
            ready_at.max(last.at + Span::from_nanos(wait_ns.round() as i64))
        });
        let burst = self.last.and_then(|last| last.in_burst).filter(|&fired| fired < burst_length(fire));
        let earliest = if burst.is_some() { ready_at } else { self.pull?.allows(fire, ready_at)? };
        let earliest = self.quiet_until.map_or(earliest, |quiet| quiet.max(earliest));
        let (at, remainder_ns) = self
            .last
            .map(|last| last.followed_at(fire, tick_hz, burst.is_some()))
            .filter(|&(at, _)| at >= earliest)
            .unwrap_or((earliest, 0.0));
        let spun = self.pull.and_then(|pull| pull.first_shot).map_or(Span::ZERO, |first| at - first);
        let place = burst.unwrap_or(0) + 1;
        Some(Fired { at, remainder_ns, spun, in_burst: (place < burst_length(fire)).then_some(place) })
    }
}

impl TriggerPull {
    /// The earliest that this pull can start a shot, or `None` if it is spent.
    fn allows(self, fire: &Fire, ready_at: Instant) -> Option<Instant> {
        let start = self.at.max(ready_at);
        match (fire, self.first_shot) {
            (Fire::Charge { charge_ms, .. }, None) => Some(start + Span::from_ms(*charge_ms)),
            (_, None) => Some(start),
            (_, Some(_)) => fire.repeats().then_some(start),
        }
    }
}

impl Fired {
    /// The earliest time of the shot after this one, and what rounding it leaves over.
    fn followed_at(self, fire: &Fire, tick_hz: Option<f64>, same_burst: bool) -> (Instant, f64) {
        let wait_ns = match *fire {
            Fire::Burst { pause_ms, .. } if !same_burst => pause_ms * NANOS_A_MILLISECOND,
            Fire::Auto { rpm } | Fire::Semi { rpm } | Fire::Burst { rpm, .. } | Fire::Charge { rpm, .. } => {
                NANOS_A_MINUTE / rpm
            }
            Fire::SpinUp { from_rpm, to_rpm, ramp_ms } => {
                let ramped = if self.spun.ms() < ramp_ms { self.spun.ms() / ramp_ms } else { 1.0 };
                NANOS_A_MINUTE / (from_rpm + (to_rpm - from_rpm) * ramped)
            }
        };
        let exact = self.remainder_ns + in_whole_ticks(wait_ns, tick_hz);
        (self.at + Span::from_nanos(exact.round() as i64), exact - exact.round())
    }
}

fn in_whole_ticks(wait_ns: f64, tick_hz: Option<f64>) -> f64 {
    tick_hz.map_or(wait_ns, |tick_hz| (wait_ns * tick_hz / 1e9 * (1.0 - TICK_TOLERANCE)).ceil() * 1e9 / tick_hz)
}

fn burst_length(fire: &Fire) -> u32 {
    match fire {
        Fire::Burst { shots, .. } => *shots,
        _ => 1,
    }
}

/// The most that an honest client can fire.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RateLimit {
    /// The fastest rate that can be kept up.
    pub shots_per_s: f64,
    /// How many shots may come faster than that: a whole burst, or 1.
    pub burst: u32,
}

pub fn rate_limit(weapon: &Weapon, aimed: bool) -> RateLimit {
    let (fire, tick_hz) = (weapon.fire_mode(aimed), weapon.handling.round_to_tick_hz);
    let real = |rpm: f64| tick_hz.map_or(rpm, |_| NANOS_A_MINUTE / in_whole_ticks(NANOS_A_MINUTE / rpm, tick_hz));
    let shots_per_s = match *fire {
        Fire::Auto { rpm } | Fire::Semi { rpm } | Fire::Charge { rpm, .. } => real(rpm) / 60.0,
        Fire::SpinUp { from_rpm, to_rpm, .. } => real(from_rpm.max(to_rpm)) / 60.0,
        Fire::Burst { rpm, shots, pause_ms, .. } => {
            let (rpm, pause_ms) =
                (real(rpm), in_whole_ticks(pause_ms * NANOS_A_MILLISECOND, tick_hz) / NANOS_A_MILLISECOND);
            f64::from(shots) / (f64::from(shots.saturating_sub(1)) * 60.0 / rpm + pause_ms / 1000.0)
        }
    };
    RateLimit { shots_per_s, burst: burst_length(fire) }
}
