//! A shot's record as it is stored: one chunk for each part, so that each can gain fields at its end.

use serde::{Deserialize, Serialize};

use super::chunks::{ChunkWriter, Tag};
use super::error::Corruption;
use super::values::{Nanos, Real, StoredPoint, StoredShape, StoredZone, restore_shapes, store_shapes, stored_choice};
use crate::assets::flaws::Flaw;
use crate::assets::netcode::{PastCap, Policy};
use crate::game::body::{Blend, BodyKey, PlayerId};
use crate::game::shot::{Claim, End, Outcome, Path, PelletHit, ShotId};
use crate::game::view::Posed;
use crate::judge::record::{Answer, Compensation, Judged, Refusal, Seen, ShotRecord, Void};
use crate::time::{Fraction, Tick};

pub const SEEN: &Tag = b"SEEN";
pub const JUDGED: &Tag = b"JUDG";
pub const ANSWER: &Tag = b"ANSW";
pub const FLAW: &Tag = b"FLAW";

stored_choice!(StoredEnd for End { Air, World, Door, Body });
stored_choice!(StoredPolicy for Policy { None, Ping, NearestTick, ViewTime, Exact });
stored_choice!(StoredPastCap for PastCap { Clamp, NoRewind });
stored_choice!(StoredRefusal for Refusal { Malformed, Timestamp, Rate, Ammunition, Origin, View, Magnetism, Late, Repeat, Speed });
stored_choice!(StoredFlaw for Flaw { AnimationOffset, LimbsNotRewound, ClockBias, NaiveClock, CoarsePositions, SnappedToTick, HeldInBuffer, LatestPing, PredictedOthers, SmoothedOthers });

/// A player and a number: of a shot, or of a life.
type Numbered = (u8, u32);
type StoredPosed = (Numbered, Vec<StoredShape>);
/// Two ticks and the share between them.
type StoredBlend = (u32, u32, Real);

#[derive(Serialize, Deserialize)]
pub struct StoredSeen {
    id: Numbered,
    claim: StoredClaim,
    outcome: StoredOutcome,
    downlink: Nanos,
}

#[derive(Serialize, Deserialize)]
pub struct StoredJudged {
    id: Numbered,
    claim: StoredClaim,
    arrived_at: Nanos,
    judged_at: Nanos,
    ended_at: Nanos,
    round_trip: Nanos,
    policy: StoredPolicy,
    cap: Nanos,
    past_cap: StoredPastCap,
    protect_cover: bool,
    needed: Nanos,
    capped: bool,
    blend: StoredBlend,
    void: Option<StoredVoid>,
    outcome: StoredOutcome,
    live: Vec<StoredPosed>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredAnswer {
    id: Numbered,
    zone: Option<StoredZone>,
    killed: bool,
    waited: Nanos,
}

#[derive(Serialize, Deserialize)]
pub struct StoredBlame {
    pub id: Numbered,
    pub flaw: StoredFlaw,
}

#[derive(Serialize, Deserialize)]
enum StoredVoid {
    Refused(StoredRefusal),
    ShooterDead,
    TargetDead,
    Protected,
}

#[derive(Serialize, Deserialize)]
struct StoredClaim {
    life: u32,
    revision: u32,
    slot: u8,
    fired_at: Nanos,
    sent_at: Nanos,
    tick: u32,
    origin: StoredPoint,
    crosshair: StoredPoint,
    direction: StoredPoint,
    blend: StoredBlend,
    view_time: Nanos,
    newest: u32,
    interpolation: Nanos,
}

#[derive(Serialize, Deserialize)]
struct StoredOutcome {
    spread_deg: Real,
    /// From, to, what ended it, and the normal there.
    paths: Vec<(StoredPoint, StoredPoint, StoredEnd, StoredPoint)>,
    hits: Vec<(Numbered, StoredZone, Real)>,
    bodies: Vec<StoredPosed>,
    time: Nanos,
}

pub fn write(shot: &ShotRecord, file: &mut ChunkWriter) {
    let id = (shot.id.player.0, shot.id.number);
    if let Some(Seen { claim, outcome, downlink, .. }) = &shot.seen {
        let (claim, outcome) = (StoredClaim::of(claim), StoredOutcome::of(outcome));
        file.chunk(SEEN, &StoredSeen { id, claim, outcome, downlink: (*downlink).into() });
    }
    if let Some(judged) = &shot.judged {
        file.chunk(JUDGED, &StoredJudged::of(id, judged));
        if let Some(flaw) = judged.flaw {
            file.chunk(FLAW, &StoredBlame { id, flaw: flaw.into() });
        }
    }
    if let Some(Answer { zone, killed, waited, .. }) = shot.answer {
        file.chunk(ANSWER, &StoredAnswer { id, zone: zone.map(Into::into), killed, waited: waited.into() });
    }
}

pub fn shot_id((player, number): Numbered) -> ShotId {
    ShotId { player: PlayerId(player), number }
}

fn body_key((player, life): Numbered) -> BodyKey {
    BodyKey { player: PlayerId(player), life }
}

fn store_blend(blend: Blend) -> StoredBlend {
    (blend.from.0, blend.to.0, Real(blend.alpha.get()))
}

fn restore_blend((from, to, alpha): StoredBlend) -> Blend {
    Blend { from: Tick(from), to: Tick(to), alpha: Fraction::new(alpha.0.into()) }
}

fn store_poses(poses: &[Posed]) -> Vec<StoredPosed> {
    poses.iter().map(|posed| ((posed.key.player.0, posed.key.life), store_shapes(&posed.shapes))).collect()
}

fn restore_poses(stored: &[StoredPosed]) -> Result<Vec<Posed>, Corruption> {
    stored
        .iter()
        .map(|(key, shapes)| Ok(Posed { key: body_key(*key), shapes: restore_shapes(shapes)?.into() }))
        .collect()
}

impl StoredSeen {
    pub fn restore(self) -> Result<Seen, Corruption> {
        let (claim, outcome) = (self.claim.restore(self.id.1), self.outcome.restore()?);
        Ok(Seen { id: shot_id(self.id), claim, outcome, downlink: self.downlink.into() })
    }
}

impl StoredAnswer {
    pub fn restore(self) -> Answer {
        Answer {
            id: shot_id(self.id),
            zone: self.zone.map(Into::into),
            killed: self.killed,
            waited: self.waited.into(),
        }
    }
}

impl StoredJudged {
    fn of(id: Numbered, judged: &Judged) -> Self {
        let Compensation { policy, cap, past_cap, protect_cover } = judged.compensation;
        Self {
            id,
            claim: StoredClaim::of(&judged.claim),
            arrived_at: judged.arrived_at.into(),
            judged_at: judged.judged_at.into(),
            ended_at: judged.ended_at.into(),
            round_trip: judged.round_trip.into(),
            policy: policy.into(),
            cap: cap.into(),
            past_cap: past_cap.into(),
            protect_cover,
            needed: judged.needed.into(),
            capped: judged.capped,
            blend: store_blend(judged.blend),
            void: judged.void.map(|void| match void {
                Void::Refused(refusal) => StoredVoid::Refused(refusal.into()),
                Void::ShooterDead => StoredVoid::ShooterDead,
                Void::TargetDead => StoredVoid::TargetDead,
                Void::Protected => StoredVoid::Protected,
            }),
            outcome: StoredOutcome::of(&judged.outcome),
            live: store_poses(&judged.live),
        }
    }

    pub fn restore(self) -> Result<Judged, Corruption> {
        Ok(Judged {
            id: shot_id(self.id),
            claim: self.claim.restore(self.id.1),
            arrived_at: self.arrived_at.into(),
            judged_at: self.judged_at.into(),
            ended_at: self.ended_at.into(),
            round_trip: self.round_trip.into(),
            compensation: Compensation {
                policy: self.policy.into(),
                cap: self.cap.into(),
                past_cap: self.past_cap.into(),
                protect_cover: self.protect_cover,
            },
            needed: self.needed.into(),
            capped: self.capped,
            blend: restore_blend(self.blend),
            void: self.void.map(|void| match void {
                StoredVoid::Refused(refusal) => Void::Refused(refusal.into()),
                StoredVoid::ShooterDead => Void::ShooterDead,
                StoredVoid::TargetDead => Void::TargetDead,
                StoredVoid::Protected => Void::Protected,
            }),
            outcome: self.outcome.restore()?,
            live: restore_poses(&self.live)?,
            flaw: None,
        })
    }
}

impl StoredClaim {
    fn of(claim: &Claim) -> Self {
        Self {
            life: claim.life,
            revision: claim.revision,
            slot: claim.slot,
            fired_at: claim.fired_at.into(),
            sent_at: claim.sent_at.into(),
            tick: claim.tick.0,
            origin: claim.origin.into(),
            crosshair: claim.crosshair.into(),
            direction: claim.direction.into(),
            blend: store_blend(claim.blend),
            view_time: claim.view_time.into(),
            newest: claim.newest.0,
            interpolation: claim.interpolation.into(),
        }
    }

    fn restore(self, number: u32) -> Claim {
        Claim {
            number,
            life: self.life,
            revision: self.revision,
            slot: self.slot,
            fired_at: self.fired_at.into(),
            sent_at: self.sent_at.into(),
            tick: Tick(self.tick),
            origin: self.origin.into(),
            crosshair: self.crosshair.into(),
            direction: self.direction.into(),
            blend: restore_blend(self.blend),
            view_time: self.view_time.into(),
            newest: Tick(self.newest),
            interpolation: self.interpolation.into(),
        }
    }
}

impl StoredOutcome {
    fn of(outcome: &Outcome) -> Self {
        let path = |path: &Path| (path.from.into(), path.to.into(), path.end.into(), path.normal.into());
        let hit = |hit: &PelletHit| ((hit.body.player.0, hit.body.life), hit.zone.into(), Real(hit.damage));
        Self {
            spread_deg: Real(outcome.spread_deg),
            paths: outcome.paths.iter().map(path).collect(),
            hits: outcome.hits.iter().map(hit).collect(),
            bodies: store_poses(&outcome.bodies),
            time: outcome.time.into(),
        }
    }

    fn restore(self) -> Result<Outcome, Corruption> {
        let paths = self.paths.into_iter();
        let hits = self.hits.into_iter();
        Ok(Outcome {
            spread_deg: self.spread_deg.0,
            paths: paths
                .map(|(from, to, end, normal)| Path {
                    from: from.into(),
                    to: to.into(),
                    end: end.into(),
                    normal: normal.into(),
                })
                .collect(),
            hits: hits
                .map(|(body, zone, damage)| PelletHit { body: body_key(body), zone: zone.into(), damage: damage.0 })
                .collect(),
            bodies: restore_poses(&self.bodies)?,
            time: self.time.into(),
        })
    }
}
