//! The two halves of a shot's story: what the client drew, and what the server tested.

use crate::assets::flaws::Flaw;
use crate::assets::netcode::{Netcode, PastCap, Policy};
use crate::assets::zone::Zone;
use crate::game::body::{Blend, BodyKey};
use crate::game::shot::{Claim, Outcome, ShotId};
use crate::game::view::Posed;
use crate::time::{Instant, Span};

/// Either half may be missing: a shot may never arrive, and a lone client has no server's half.
#[derive(Clone, Debug, PartialEq)]
pub struct ShotRecord {
    pub id: ShotId,
    pub seen: Option<Seen>,
    pub judged: Option<Judged>,
    pub answer: Option<Answer>,
}

/// The client's half. Its poses are those of the frame itself, never rebuilt from the claim.
#[derive(Clone, Debug, PartialEq)]
pub struct Seen {
    pub id: ShotId,
    pub claim: Claim,
    pub outcome: Outcome,
    /// The client's estimate of a snapshot's usual time on the way.
    pub downlink: Span,
}

/// The server's half. Times are on its clock.
#[derive(Clone, Debug, PartialEq)]
pub struct Judged {
    pub id: ShotId,
    pub claim: Claim,
    pub arrived_at: Instant,
    pub judged_at: Instant,
    /// When the verdict fell. Later than `judged_at` only for a projectile.
    pub ended_at: Instant,
    /// The server's estimate of the shooter's round trip.
    pub round_trip: Span,
    pub compensation: Compensation,
    /// How far back the policy wanted to look.
    pub needed: Span,
    /// Whether that was more than the cap allows.
    pub capped: bool,
    /// The ticks that the shot's first step was tested against.
    pub blend: Blend,
    /// Why the shot does not count, whatever it met. A refused shot is still traced, to show what was lost.
    pub void: Option<Void>,
    pub outcome: Outcome,
    /// Where the others really were when `outcome`'s poses were tested.
    pub live: Vec<Posed>,
    /// The engine flaw without which the shot would have hit something else.
    pub flaw: Option<Flaw>,
}

/// The settings that decide which past a shot is tested against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Compensation {
    pub policy: Policy,
    pub cap: Span,
    pub past_cap: PastCap,
    pub protect_cover: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Void {
    Refused(Refusal),
    ShooterDead,
    TargetDead,
    /// The victim had reached cover, and the rules protect that.
    Protected,
}

/// The check that a shot failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Refusal {
    /// A number in it is not finite, or a direction has no length.
    Malformed,
    /// Its time does not follow the shot before, or its time leads the server's clock.
    Timestamp,
    Rate,
    /// The gun was empty, being reloaded or not in hand.
    Ammunition,
    Origin,
    /// The client claims to have drawn what it cannot have.
    View,
    /// It is bent further than the weapon's cone.
    Magnetism,
    /// So much was lost or delayed that it cannot be checked. This is no sign of cheating.
    Late,
    /// Its number was claimed before. It gets no second verdict.
    Repeat,
    /// Not a shot: a second of input that came faster than the server's ticks, which use one input each.
    Speed,
}

/// The server's verdict, as the shooter heard it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    pub id: ShotId,
    pub zone: Option<Zone>,
    pub killed: bool,
    /// From the frame that fired to the packet that answered.
    pub waited: Span,
}

impl Compensation {
    pub fn of(netcode: &Netcode) -> Self {
        Self {
            policy: netcode.flaws.policy(netcode.rewind),
            cap: netcode.cap(),
            past_cap: netcode.past_cap,
            protect_cover: netcode.protect_cover,
        }
    }
}

impl Refusal {
    pub const ALL: [Self; 10] = [
        Self::Malformed,
        Self::Timestamp,
        Self::Rate,
        Self::Ammunition,
        Self::Origin,
        Self::View,
        Self::Magnetism,
        Self::Late,
        Self::Repeat,
        Self::Speed,
    ];

    pub fn name(self) -> &'static str {
        ["malformed", "timestamp", "rate", "ammunition", "origin", "view", "magnetism", "late", "repeat", "speed"]
            [self as usize]
    }

    pub fn is_cheating(self) -> bool {
        self != Self::Late
    }
}

impl Judged {
    /// The zone that took damage.
    pub fn verdict(&self) -> Option<Zone> {
        self.outcome.zone().filter(|_| self.void.is_none())
    }
}

impl ShotRecord {
    pub fn new(id: ShotId) -> Self {
        Self { id, seen: None, judged: None, answer: None }
    }

    pub fn claim(&self) -> Option<&Claim> {
        self.seen.as_ref().map(|seen| &seen.claim).or(self.judged.as_ref().map(|judged| &judged.claim))
    }

    /// The zone hit on the shooter's screen.
    pub fn seen_zone(&self) -> Option<Zone> {
        self.seen.as_ref()?.outcome.zone()
    }

    /// The zone hit on the server.
    pub fn verdict(&self) -> Option<Zone> {
        self.judged.as_ref().map_or(self.answer.and_then(|answer| answer.zone), Judged::verdict)
    }

    /// The body that the shot hit on either side, or else the one that it passed nearest to.
    pub fn target(&self) -> Option<BodyKey> {
        let outcomes =
            || self.seen.iter().map(|seen| &seen.outcome).chain(self.judged.iter().map(|judged| &judged.outcome));
        let nearest = |outcome: &Outcome| {
            let gaps = outcome.bodies.iter().filter_map(|posed| Some((posed.key, outcome.gap_m(posed)?)));
            gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(key, _)| key)
        };
        outcomes().find_map(|outcome| outcome.best_hit()).map(|hit| hit.body).or_else(|| outcomes().find_map(nearest))
    }

    /// The target as the shooter saw it.
    pub fn drawn(&self) -> Option<&Posed> {
        self.seen.as_ref()?.outcome.body(self.target()?)
    }

    /// The target as the server tested it.
    pub fn tested(&self) -> Option<&Posed> {
        self.judged.as_ref()?.outcome.body(self.target()?)
    }

    /// Where the target really was.
    pub fn live(&self) -> Option<&Posed> {
        let target = self.target()?;
        self.judged.as_ref()?.live.iter().find(|posed| posed.key == target)
    }

    /// The furthest that any point of a drawn shape is from its place on the tested one.
    pub fn error_m(&self) -> Option<f32> {
        self.drawn()?.farthest_shift(self.tested()?)
    }

    /// By how much the shot missed the tested pose, or the drawn one without a server's half. Zero for a hit.
    pub fn miss_m(&self) -> Option<f32> {
        let (outcome, posed) = match &self.judged {
            Some(judged) => (&judged.outcome, self.tested()?),
            None => (&self.seen.as_ref()?.outcome, self.drawn()?),
        };
        // A blast and a blade reach further than their line.
        if outcome.hits.iter().any(|hit| hit.body == posed.key) { Some(0.0) } else { outcome.gap_m(posed) }
    }
}
