//! Reads a shot's record: one cause, one plain sentence, and where the time went.

use glam::Vec3;
use hitlab_rewind::geometry::Ray;

use super::record::{Judged, Refusal, Seen, ShotRecord, Void};
use crate::assets::flaws::Flaw;
use crate::assets::netcode::{PastCap, Policy};
use crate::assets::zone::Zone;
use crate::game::shot::{End, Outcome};
use crate::game::view::Posed;
use crate::time::Span;

/// How the two sides compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    /// No verdict is known.
    Pending,
    /// A hit on the server, and on screen if that half is known.
    Confirmed(Zone),
    /// A hit on screen that did not register.
    Lost(Cause),
    /// A miss on screen that hit on the server.
    Phantom(Zone),
    /// A miss on both sides. With no cause, the aim was simply off.
    Missed(Option<Cause>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    RewindCapped,
    NoRewind,
    PolicyError,
    Spread,
    BlockedByWorld,
    TargetDead,
    ShooterDead,
    CoverProtected,
    Refused(Refusal),
    Flaw(Flaw),
    /// The server's half is missing: the shot never arrived, or only a client's record is at hand.
    NotJudged,
}

/// The parts of the time from the moment that the shooter drew to the judgment. They sum to `total`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Age {
    pub downlink: Span,
    pub interpolation: Span,
    /// From the shot's exact time on the fire clock to the frame that sent it.
    pub frame: Span,
    pub uplink: Span,
    pub server_wait: Span,
    pub total: Span,
    pub cap: Span,
}

impl Cause {
    /// The name used in JSON and CSV.
    pub fn name(self) -> &'static str {
        match self {
            Self::RewindCapped => "rewind_capped",
            Self::NoRewind => "no_rewind",
            Self::PolicyError => "policy_error",
            Self::Spread => "spread",
            Self::BlockedByWorld => "blocked_by_world",
            Self::TargetDead => "target_dead",
            Self::ShooterDead => "shooter_dead",
            Self::CoverProtected => "cover_protected",
            Self::NotJudged => "not_judged",
            Self::Refused(Refusal::Malformed) => "refused_malformed",
            Self::Refused(Refusal::Timestamp) => "refused_timestamp",
            Self::Refused(Refusal::Rate) => "refused_rate",
            Self::Refused(Refusal::Ammunition) => "refused_ammunition",
            Self::Refused(Refusal::Origin) => "refused_origin",
            Self::Refused(Refusal::View) => "refused_view",
            Self::Refused(Refusal::Magnetism) => "refused_magnetism",
            Self::Refused(Refusal::Late) => "too_late",
            Self::Refused(Refusal::Repeat) => "refused_repeat",
            Self::Refused(Refusal::Speed) => "refused_speed",
            Self::Flaw(flaw) => flaw.name(),
        }
    }

    /// The name in words.
    pub fn label(self) -> String {
        let words = self.name().replace("refused_", "refused: ").replace('_', " ");
        words[..1].to_uppercase() + &words[1..]
    }
}

impl ShotRecord {
    pub fn finding(&self) -> Finding {
        if self.judged.is_none() && self.answer.is_none() {
            return Finding::Pending;
        }
        match (self.seen_zone(), self.verdict()) {
            (None, Some(zone)) if self.seen.is_some() => Finding::Phantom(zone),
            (_, Some(zone)) => Finding::Confirmed(zone),
            (Some(_), None) => Finding::Lost(self.why_lost()),
            (None, None) => Finding::Missed(self.why_missed()),
        }
    }

    /// Why a hit on screen has not registered. Every such shot has exactly one cause.
    pub fn cause(&self) -> Option<Cause> {
        (self.seen_zone().is_some() && self.verdict().is_none()).then(|| self.why_lost())
    }

    fn why_lost(&self) -> Cause {
        let (Some(seen), Some(judged)) = (&self.seen, &self.judged) else { return Cause::NotJudged };
        match (judged.void, self.tested()) {
            (Some(void), _) => void.into(),
            (None, None) => Cause::TargetDead,
            _ if let Some(flaw) = judged.flaw => Cause::Flaw(flaw),
            _ if judged.capped => Cause::RewindCapped,
            (None, Some(tested)) if is_blocked(&judged.outcome, tested) => Cause::BlockedByWorld,
            _ if judged.outcome.spread_deg != seen.outcome.spread_deg && self.error_m() < Some(0.001) => Cause::Spread,
            _ if judged.compensation.policy == Policy::None => Cause::NoRewind,
            _ => Cause::PolicyError,
        }
    }

    fn why_missed(&self) -> Option<Cause> {
        if let Some(void) = self.judged.as_ref().and_then(|judged| judged.void) {
            return Some(void.into());
        }
        let outcome =
            self.seen.as_ref().map(|seen| &seen.outcome).or(self.judged.as_ref().map(|judged| &judged.outcome))?;
        let (posed, claim) = (outcome.body(self.target()?)?, self.claim()?);
        let aimed = Ray::new(claim.origin.into(), claim.direction.into(), 1000.0).ok()?;
        if is_blocked(outcome, posed) {
            Some(Cause::BlockedByWorld)
        } else {
            let straight = outcome.paths.iter().all(|path| path.from == claim.origin);
            let on_target = posed.shapes.iter().any(|shape| shape.cast_ray(&aimed).is_some());
            (outcome.spread_deg > 0.0 && straight && on_target).then_some(Cause::Spread)
        }
    }

    /// Needs both halves.
    pub fn age(&self) -> Option<Age> {
        let (Seen { downlink, claim, .. }, judged) = (self.seen.as_ref()?, self.judged.as_ref()?);
        // The client's clock is an estimate, so each boundary is held between its neighbors.
        let sent = claim.sent_at.min(judged.arrived_at).max(claim.view_time.min(judged.arrived_at));
        let drawn = claim.view_time.min(sent);
        let received = (drawn + *downlink).clamp(drawn, sent);
        let fired = claim.fired_at.clamp(received, sent);
        Some(Age {
            downlink: received - drawn,
            interpolation: fired - received,
            frame: sent - fired,
            uplink: judged.arrived_at - sent,
            server_wait: judged.judged_at - judged.arrived_at,
            total: judged.judged_at - drawn,
            cap: judged.compensation.cap,
        })
    }

    /// What happened, and what would change it.
    pub fn sentence(&self) -> String {
        let miss = self.miss_m().map_or(String::new(), |miss| format!(" by {}", length(miss)));
        match (self.finding(), self.seen_zone()) {
            (Finding::Pending, _) => "The server has not judged this shot.".to_owned(),
            (Finding::Confirmed(zone), Some(seen)) if seen != zone => {
                format!(
                    "The shooter saw a hit on the {}, but the server found the {}; {}.",
                    seen.name(),
                    zone.name(),
                    self.moved()
                )
            }
            (Finding::Confirmed(zone), _) => match &self.judged {
                Some(judged) if judged.capped => {
                    format!("{} The shot still hit the {}.", self.capped(judged), zone.name())
                }
                Some(judged) if judged.outcome.is_splash() => {
                    format!("The shot struck nobody, and the server confirmed its blast on the {}.", zone.name())
                }
                Some(judged) if judged.compensation.policy != Policy::None => {
                    format!(
                        "The server rewound {:.0} ms and confirmed the hit on the {}.",
                        judged.needed.ms(),
                        zone.name()
                    )
                }
                _ => format!("The server confirmed the hit on the {}.", zone.name()),
            },
            (Finding::Phantom(zone), _) => {
                let flaw = self.judged.as_ref().and_then(|judged| judged.flaw);
                let why = flaw.map_or(String::new(), |flaw| format!(" {}.", flaw.reason()));
                format!("A miss on screen hit the {} on the server; {}.{why}", zone.name(), self.moved())
            }
            (Finding::Missed(None), _) => format!("The aim was off: the shot missed{miss}."),
            (Finding::Missed(Some(Cause::Spread)), _) => {
                format!("The crosshair was on the target, but spread carried the shot wide{miss}.")
            }
            (Finding::Lost(cause) | Finding::Missed(Some(cause)), _) => self.reason(cause),
        }
    }

    fn reason(&self, cause: Cause) -> String {
        let Some(judged) = &self.judged else {
            return "The server found no hit. Only its half of the record could say why, and that is not on this machine.".to_owned();
        };
        match cause {
            Cause::RewindCapped => {
                format!("{} A cap of {:.0} ms would reach what the shooter saw.", self.capped(judged), judged.needed.ms().ceil())
            }
            Cause::NoRewind => format!("The server does not rewind, and {}. The exact policy would test what the shooter saw.", self.moved()),
            Cause::PolicyError if judged.compensation.policy == Policy::Exact => {
                format!("The server's pose was not the drawn one, as after an edit or a projectile's lost snapshot; {}.", self.moved())
            }
            Cause::PolicyError => {
                let policy = judged.compensation.policy.name();
                format!("The {policy} policy tested another pose than the one drawn; {}. The exact policy would not.", self.moved())
            }
            Cause::Spread => "Lost input left the server with another stance for the shooter, and so another spread.".to_owned(),
            Cause::BlockedByWorld => "The shot was in line with the target, but a wall or a door stopped it first.".to_owned(),
            Cause::TargetDead => "The target was already dead on the server when the shot was judged.".to_owned(),
            Cause::ShooterDead if judged.outcome.hits.is_empty() => {
                "The shooter had died on the server before the shot arrived. It would have missed there anyway.".to_owned()
            }
            Cause::ShooterDead => {
                "The shooter had died on the server before the shot arrived. Letting dead players' shots count would change that.".to_owned()
            }
            Cause::CoverProtected => "The victim had reached cover on the server, and cover protection denied the hit.".to_owned(),
            Cause::Refused(refusal) => format!("The server refused the shot: {}.", refusal.reason()),
            Cause::Flaw(Flaw::PredictedOthers) => format!("{}; {}. Rewinding would test what the shooter saw.", Flaw::PredictedOthers.reason(), self.moved()),
            Cause::Flaw(Flaw::SmoothedOthers) => format!("{}; {}. Less smoothing would keep the two together.", Flaw::SmoothedOthers.reason(), self.moved()),
            Cause::Flaw(flaw) => format!("{}; {}. Without the engine's flaws the shot hits.", flaw.reason(), self.moved()),
            Cause::NotJudged => "The server never judged this shot.".to_owned(),
        }
    }

    fn capped(&self, judged: &Judged) -> String {
        let then = if judged.compensation.past_cap == PastCap::NoRewind { ", so nothing was rewound" } else { "" };
        let (needed, cap) = (judged.needed.ms(), judged.compensation.cap.ms());
        format!("Rewind needed {needed:.0} ms and the cap is {cap:.0} ms{then}; {}.", self.moved())
    }

    /// How far the shape that the shooter hit, or else the first, lay from its drawn place.
    fn moved(&self) -> String {
        let shift = || {
            let (drawn, tested, seen) = (self.drawn()?, self.tested()?, &self.seen.as_ref()?.outcome);
            let struck = seen.paths.iter().find(|path| path.end == End::Body).map(|path| path.to.to_array());
            let distance = |index: &usize| struck.map_or(0.0, |point| drawn.shapes[*index].distance_to(point));
            let index = (0..drawn.shapes.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            Some(Vec3::from(drawn.shapes[index].center()).distance(tested.shapes.get(index)?.center().into()))
        };
        let part = self.seen_zone().map_or("target", Zone::name);
        shift().map_or("the target was elsewhere".to_owned(), |shift| format!("the {part} had moved {}", length(shift)))
    }
}

impl From<Void> for Cause {
    fn from(void: Void) -> Self {
        match void {
            Void::Refused(refusal) => Self::Refused(refusal),
            Void::ShooterDead => Self::ShooterDead,
            Void::TargetDead => Self::TargetDead,
            Void::Protected => Self::CoverProtected,
        }
    }
}

impl Refusal {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Malformed => "it held a number that is not finite",
            Self::Timestamp => "its time was out of order, or ahead of the server's clock",
            Self::Rate => "it came faster than the weapon can fire",
            Self::Ammunition => "the weapon was empty, being reloaded or not in hand",
            Self::Origin => "it did not start at the shooter's eye",
            Self::View => "the client cannot have drawn the snapshots that it named",
            Self::Magnetism => "it was bent further than the weapon's magnetism allows",
            Self::Late => "too much of the shooter's input was lost or late to check it",
            Self::Repeat => "its number had been claimed before",
            Self::Speed => "the shooter's input came faster than the server's ticks",
        }
    }
}

fn is_blocked(outcome: &Outcome, posed: &Posed) -> bool {
    let stopped = outcome.paths.iter().filter(|path| matches!(path.end, End::World | End::Door));
    stopped
        .filter_map(|path| path.ray(1000.0))
        .any(|ray| posed.shapes.iter().any(|shape| shape.cast_ray(&ray).is_some()))
}

fn length(meters: f32) -> String {
    match meters {
        ..0.1 => format!("{:.1} cm", meters * 100.0),
        0.1..2.0 => format!("{:.0} cm", meters * 100.0),
        _ => format!("{meters:.1} m"),
    }
}
