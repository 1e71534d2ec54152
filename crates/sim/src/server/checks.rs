//! Whether a client can have fired the shot that it claims. Lateness alone is never taken for cheating.

use glam::Vec3;

use super::commands::Commands;
use crate::game::angles::degrees_between;
use crate::game::arms::Arms;
use crate::game::body::{BodyAction, BodyState, WorldState};
use crate::game::gun::{self, RateLimit};
use crate::game::movement;
use crate::game::rules::Rules;
use crate::game::shot::{Claim, ShotId, WIDEST_PAIR};
use crate::judge::Past;
use crate::judge::record::Refusal;
use crate::net::message::{CLOCK_JUMP, LONGEST_FRAME, MAX_JITTER_ALLOWANCE, MAX_TICKS_AHEAD};
use crate::time::{Instant, Span, Tick, ms};

/// How far an action's time may lead the server's clock.
const MAX_LEAD: Span = CLOCK_JUMP;
const RATE_TOLERANCE: f64 = 1.1;
const FEWEST_TOKENS: u32 = 3;
/// How far a shot may start from the eye that the server finds for it.
const ORIGIN_TOLERANCE_M: f32 = 0.05;
/// The same while input was lost or late, when the client's own position is a guess or a fading correction.
const DOUBTED_TOLERANCE_M: f32 = 1.5;
/// How long after its cause a correction can still show.
const DOUBT_LASTS: Span = ms(1000);
const CONE_TOLERANCE_DEG: f32 = 0.05;
const ROUNDING: Span = ms(1);

/// What the client had admitted to before it made its next action.
#[derive(Clone, Copy, Debug, Default)]
pub struct Acknowledged {
    snapshot: Tick,
    revision: u32,
}

impl Acknowledged {
    pub fn raise(&mut self, snapshot: Option<Tick>, revision: u32) {
        self.snapshot = self.snapshot.max(snapshot.unwrap_or_default());
        self.revision = self.revision.max(revision);
    }
}

/// Everything that a shot is held against.
pub struct Case<'a> {
    pub id: ShotId,
    pub claim: &'a Claim,
    pub now: Instant,
    /// The rules that the shot names, if the server still has them.
    pub named_rules: Option<&'a Rules>,
    pub rules: &'a Rules,
    pub past: &'a Past,
    pub commands: &'a Commands,
    pub acknowledged: Acknowledged,
    pub round_trip: Span,
    /// Whether the gun in hand is the player's.
    pub owned: bool,
    /// This life may not fire before then.
    pub frozen_until: Instant,
}

/// Follows one player's weapons through their actions.
#[derive(Default)]
pub struct ShotChecker {
    pub arms: Arms,
    pub refusals: [u32; Refusal::ALL.len()],
    last_action: Instant,
    last_number: Option<u32>,
    bucket: Option<Bucket>,
}

/// A token bucket that runs on the shots' own times, so that a burst of delayed packets does not empty it.
#[derive(Clone, Copy)]
struct Bucket {
    tokens: f64,
    at: Instant,
    /// The limit in force at the last shot, which set the wait for the next.
    limit: RateLimit,
}

impl ShotChecker {
    /// An action's time, held to what is possible.
    pub fn admit_time(&mut self, claimed: Instant, now: Instant) -> Instant {
        self.last_action = claimed.min(now + MAX_LEAD).max(self.last_action);
        self.last_action
    }

    /// Whether this number has been claimed before, which is counted.
    pub fn is_repeat(&mut self, number: u32) -> bool {
        let repeats = self.last_number.is_some_and(|last| number <= last);
        self.last_number = self.last_number.max(Some(number));
        self.refusals[Refusal::Repeat as usize] += u32::from(repeats);
        repeats
    }

    /// Returns the shot's spread, and the first check that it failed. A refused shot still uses its round.
    pub fn inspect(&mut self, case: &Case) -> (f32, Option<Refusal>) {
        let (spread_deg, verdict) =
            if is_well_formed(case.claim) { self.check(case) } else { (0.0, Err(Refusal::Malformed)) };
        if let Err(refusal) = verdict {
            self.refusals[refusal as usize] += 1;
        }
        (spread_deg, verdict.err())
    }

    fn check(&mut self, case: &Case) -> (f32, Result<(), Refusal>) {
        let claim = case.claim;
        let weapon = case.named_rules.unwrap_or(case.rules).weapon(case.id.player, claim.slot);
        let shooter = Replayed::at(case);
        let posture = shooter.now.motion.posture();
        let timestamp = self.check_timestamp(case);
        let at = self.admit_time(claim.fired_at, case.now);
        let limit = |aimed| gun::rate_limit(weapon, aimed);
        let limit = if shooter.doubted { looser(limit(false), limit(true)) } else { limit(posture.aimed()) };
        let rate = self.spend_token(at, limit);
        let in_hand = self.arms.life() == Some(claim.life) && self.arms.slot() == claim.slot;
        let discharge = self.arms.gun_mut().discharge(weapon, at, posture, case.id.seed(case.rules.seed));
        let bent = degrees_between(claim.crosshair, claim.direction) > weapon.assist.magnetism_deg + CONE_TOLERANCE_DEG;

        let verdict = timestamp
            .and(passes(case.named_rules.is_some(), Refusal::Late))
            .and(rate)
            .and(check_sprint(case, Span::from_ms(weapon.handling.sprint_to_fire_ms)))
            .and(passes(case.owned, if shooter.doubted { Refusal::Late } else { Refusal::Ammunition }))
            .and(passes(in_hand && discharge.is_ok(), Refusal::Ammunition))
            .and(passes(!bent, Refusal::Magnetism))
            .and(check_view(case))
            .and(shooter.check_origin(case));
        (discharge.map_or(0.0, |discharge| discharge.spread_deg), verdict)
    }

    fn check_timestamp(&self, case: &Case) -> Result<(), Refusal> {
        let claim = case.claim;
        // Without the second test a client could wait, and then spend the time it saved on one burst.
        let in_order = claim.fired_at >= self.last_action.max(case.frozen_until)
            && claim.fired_at + LONGEST_FRAME + ROUNDING >= claim.view_time;
        passes(in_order, Refusal::Timestamp)?;
        // A clock is only good to half a round trip.
        let leading = if case.round_trip > MAX_LEAD * 2 { Refusal::Late } else { Refusal::Timestamp };
        passes(claim.fired_at <= case.now + MAX_LEAD, leading)
    }

    fn spend_token(&mut self, at: Instant, limit: RateLimit) -> Result<(), Refusal> {
        let size = |limit: RateLimit| f64::from(limit.burst.max(FEWEST_TOKENS));
        let tokens = self.bucket.map_or(size(limit), |bucket| {
            let either = looser(bucket.limit, limit);
            let grown = (size(limit) - size(bucket.limit)).max(0.0);
            (bucket.tokens + grown + (at - bucket.at).secs() * either.shots_per_s * RATE_TOLERANCE).min(size(either))
        });
        let allowed = tokens >= 1.0;
        self.bucket = Some(Bucket { tokens: tokens - f64::from(u8::from(allowed)), at, limit });
        passes(allowed, Refusal::Rate)
    }
}

fn passes(condition: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(otherwise) }
}

fn looser(a: RateLimit, b: RateLimit) -> RateLimit {
    RateLimit { shots_per_s: a.shots_per_s.max(b.shots_per_s), burst: a.burst.max(b.burst) }
}

fn is_well_formed(claim: &Claim) -> bool {
    claim.origin.is_finite() && claim.crosshair.is_normalized() && claim.direction.is_normalized()
}

/// A gun takes `raising` to come up from a sprint. Where input was lost, the server may have made the sprint longer itself.
fn check_sprint(case: &Case, raising: Span) -> Result<(), Refusal> {
    // The client counts on its own clock, which runs a little faster or slower than its ticks.
    let ticks = (raising.ratio(case.rules.netcode.tick()) / RATE_TOLERANCE) as i64 - 2;
    let bodies = (0..ticks).filter_map(|back| case.past.state(case.claim.tick.offset(-back))?.body(case.id.player));
    let sprinted =
        bodies.filter(|body| body.key.life == case.claim.life).any(|body| body.motion.action == BodyAction::Sprint);
    passes(!sprinted || case.commands.is_doubted_since(case.claim.view_time - raising - DOUBT_LASTS), Refusal::Rate)
}

/// The claimed pair must be snapshots that the client had, drawn no further back than its settings allow.
fn check_view(case: &Case) -> Result<(), Refusal> {
    let (claim, past) = (case.claim, case.past);
    let netcode = &case.named_rules.unwrap_or(case.rules).netcode;
    let newest_tick = past.newest().map_or(Tick(0), |state| state.tick);
    let ordered = claim.blend.from <= claim.blend.to && claim.blend.to <= claim.newest && claim.newest <= newest_tick;
    let admitted = claim.newest >= case.acknowledged.snapshot && claim.revision >= case.acknowledged.revision;
    let delay_allowed = (Span::ZERO..=netcode.interpolation() + MAX_JITTER_ALLOWANCE).contains(&claim.interpolation);
    passes(ordered && admitted && delay_allowed, Refusal::View)?;

    // What has left the history is past the cap as well, which is all that can be said of it.
    let Some(newest) = past.state(claim.newest) else { return Ok(()) };
    let oldest_allowed = newest.time - claim.interpolation - CLOCK_JUMP - ROUNDING;
    passes(claim.view_time >= oldest_allowed, Refusal::View)?;
    let (Some(from), Some(to), Some(time)) =
        (past.state(claim.blend.from), past.state(claim.blend.to), past.time_of(claim.blend))
    else {
        return Ok(());
    };
    let latest_allowed = to.time + Span::from_ms(netcode.extrapolation_ms) + ROUNDING;
    let drawable = from.sent && to.sent && to.time - from.time <= WIDEST_PAIR;
    passes(drawable && (oldest_allowed..=latest_allowed).contains(&time), Refusal::View)
}

/// A scratch copy of the shooter, stepped through the inputs that have come but are not yet due.
struct Replayed {
    before: BodyState,
    now: BodyState,
    /// Whether the client may have predicted something else, through no fault of its own.
    doubted: bool,
}

impl Replayed {
    fn at(case: &Case) -> Self {
        let (claim, past) = (case.claim, case.past);
        let body = |state: Option<&WorldState>| state.and_then(|state| state.body(case.id.player)).copied();
        let mut doubted = case.commands.is_doubted_since(claim.view_time - DOUBT_LASTS);
        if let (Some(before), Some(now)) = (body(past.state(claim.tick.offset(-1))), body(past.state(claim.tick))) {
            return Self { before, now, doubted };
        }
        let (mut tick, mut time) = past.newest().map(|state| (state.tick, state.time)).unwrap_or_default();
        let mut now = body(past.newest()).unwrap_or_default();
        let mut before = now;
        doubted |= claim.tick <= tick;
        for _ in 0..claim.tick.since(tick).min(MAX_TICKS_AHEAD as i64) {
            (tick, time, before) = (tick.next(), time + case.rules.netcode.tick(), now);
            match case.commands.get(tick) {
                Some(command) => movement::step(&mut now, command, case.rules, time),
                None => doubted = true,
            }
        }
        Self { before, now, doubted }
    }

    fn check_origin(&self, case: &Case) -> Result<(), Refusal> {
        // Where a dead player would have been is not known. Whether the shot counts is decided elsewhere.
        let died = !self.now.alive || self.now.key.life != case.claim.life;
        let [from, to] = [self.before, self.now].map(|body| case.rules.eye_of(&body));
        let eye = nearest_on_segment(from, to, case.claim.origin);
        let distance = eye.distance(case.claim.origin);
        if self.doubted || died {
            let near = distance <= DOUBTED_TOLERANCE_M && case.rules.world.is_clear(eye, case.claim.origin, &[]);
            passes(near, Refusal::Late)
        } else {
            passes(distance <= ORIGIN_TOLERANCE_M, Refusal::Origin)
        }
    }
}

fn nearest_on_segment(from: Vec3, to: Vec3, point: Vec3) -> Vec3 {
    let along = to - from;
    from + along * ((point - from).dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}
