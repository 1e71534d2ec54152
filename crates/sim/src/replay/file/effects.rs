//! Effects and kills as they are stored.

use serde::{Deserialize, Serialize};

use super::values::{Nanos, Real, StoredPoint, StoredZone, stored_choice};
use crate::game::body::PlayerId;
use crate::game::effect::{EffectKind, Kill, MarkerState};

stored_choice!(StoredMarker for MarkerState { Predicted, Confirmed, Retracted, Killed });

#[derive(Serialize, Deserialize)]
pub enum StoredEffect {
    Muzzle { player: u8 },
    Tracer { player: u8, from: StoredPoint, to: StoredPoint },
    Trail { player: u8, from: StoredPoint, to: StoredPoint },
    Impact { point: StoredPoint, normal: StoredPoint, flesh: bool },
    Blast { center: StoredPoint, radius_m: Real },
    Marker { shot: u32, zone: StoredZone, state: StoredMarker, damage: Real },
    Hurt { from: StoredPoint },
    Kill(StoredKill),
}

#[derive(Serialize, Deserialize)]
pub struct StoredKill {
    killer: u8,
    victim: u8,
    shot: u32,
    slot: u8,
    zone: StoredZone,
    time: Nanos,
}

impl From<EffectKind> for StoredEffect {
    fn from(kind: EffectKind) -> Self {
        match kind {
            EffectKind::Muzzle { player } => Self::Muzzle { player: player.0 },
            EffectKind::Tracer { player, from, to } => {
                Self::Tracer { player: player.0, from: from.into(), to: to.into() }
            }
            EffectKind::Trail { player, from, to } => {
                Self::Trail { player: player.0, from: from.into(), to: to.into() }
            }
            EffectKind::Impact { point, normal, flesh } => {
                Self::Impact { point: point.into(), normal: normal.into(), flesh }
            }
            EffectKind::Blast { center, radius_m } => Self::Blast { center: center.into(), radius_m: Real(radius_m) },
            EffectKind::Marker { shot, zone, state, damage } => {
                Self::Marker { shot, zone: zone.into(), state: state.into(), damage: Real(damage) }
            }
            EffectKind::Hurt { from } => Self::Hurt { from: from.into() },
            EffectKind::Kill(kill) => Self::Kill(kill.into()),
        }
    }
}

impl From<StoredEffect> for EffectKind {
    fn from(stored: StoredEffect) -> Self {
        use StoredEffect as Stored;
        match stored {
            Stored::Muzzle { player } => Self::Muzzle { player: PlayerId(player) },
            Stored::Tracer { player, from, to } => {
                Self::Tracer { player: PlayerId(player), from: from.into(), to: to.into() }
            }
            Stored::Trail { player, from, to } => {
                Self::Trail { player: PlayerId(player), from: from.into(), to: to.into() }
            }
            Stored::Impact { point, normal, flesh } => {
                Self::Impact { point: point.into(), normal: normal.into(), flesh }
            }
            Stored::Blast { center, radius_m } => Self::Blast { center: center.into(), radius_m: radius_m.0 },
            Stored::Marker { shot, zone, state, damage } => {
                Self::Marker { shot, zone: zone.into(), state: state.into(), damage: damage.0 }
            }
            Stored::Hurt { from } => Self::Hurt { from: from.into() },
            Stored::Kill(kill) => Self::Kill(kill.into()),
        }
    }
}

impl From<Kill> for StoredKill {
    fn from(Kill { killer, victim, shot, slot, zone, time }: Kill) -> Self {
        Self { killer: killer.0, victim: victim.0, shot, slot, zone: zone.into(), time: time.into() }
    }
}

impl From<StoredKill> for Kill {
    fn from(StoredKill { killer, victim, shot, slot, zone, time }: StoredKill) -> Self {
        Self { killer: PlayerId(killer), victim: PlayerId(victim), shot, slot, zone: zone.into(), time: time.into() }
    }
}
