//! Short-lived things on a screen. Each is drawn from its age alone, so a replay only has to keep the list.

use std::collections::VecDeque;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::body::PlayerId;
use crate::assets::zone::Zone;
use crate::time::{Instant, Span, ms};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect {
    /// When it appeared, on the clock of the view that holds it.
    pub at: Instant,
    pub kind: EffectKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EffectKind {
    /// A weapon went off, or a blade swung.
    Muzzle {
        player: PlayerId,
    },
    /// A hitscan pellet's whole path, from the shooter's eye.
    Tracer {
        player: PlayerId,
        from: Vec3,
        to: Vec3,
    },
    /// A stretch of a projectile's flight, which ended at this effect's time.
    Trail {
        player: PlayerId,
        from: Vec3,
        to: Vec3,
    },
    Impact {
        point: Vec3,
        normal: Vec3,
        flesh: bool,
    },
    Blast {
        center: Vec3,
        radius_m: f32,
    },
    /// The viewer's hit marker. A later one with the same `shot` replaces it.
    Marker {
        shot: u32,
        zone: Zone,
        state: MarkerState,
        damage: f32,
    },
    /// The viewer was hit by a shot from there.
    Hurt {
        from: Vec3,
    },
    Kill(Kill),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkerState {
    Predicted,
    Confirmed,
    Retracted,
    Killed,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kill {
    pub killer: PlayerId,
    pub victim: PlayerId,
    /// The number of the killer's shot.
    pub shot: u32,
    pub slot: u8,
    pub zone: Zone,
    /// The time of judgment, on the server's clock.
    pub time: Instant,
}

impl Kill {
    /// The `slot` of kills that no shot made.
    pub const FRAG: u8 = u8::MAX;
    pub const FALL: u8 = u8::MAX - 1;

    pub fn is_by_shot(&self) -> bool {
        self.slot < Self::FALL
    }
}

/// The effects of the last few seconds, oldest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects {
    list: VecDeque<Effect>,
    fresh: usize,
}

impl Effects {
    /// No effect is drawn for longer.
    pub const LIFETIME: Span = ms(4000);
    const LIMIT: usize = 512;

    pub fn add(&mut self, at: Instant, kind: EffectKind) {
        if self.list.len() == Self::LIMIT {
            self.list.pop_front();
        }
        self.list.push_back(Effect { at, kind });
        self.fresh = (self.fresh + 1).min(self.list.len());
    }

    pub fn begin_frame(&mut self, now: Instant) {
        self.fresh = 0;
        while self.list.pop_front_if(|effect| now - effect.at > Self::LIFETIME).is_some() {}
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Effect> {
        self.list.iter()
    }

    /// Those that this frame added.
    pub fn fresh(&self) -> impl Iterator<Item = &Effect> {
        self.list.range(self.list.len() - self.fresh..)
    }
}

/// What one frag grenade did to one player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blast {
    pub frag: u32,
    pub victim: PlayerId,
    pub damage: f32,
}
