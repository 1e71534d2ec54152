//! A shot as a client claims it, and what tracing it found.

use glam::Vec3;
use hitlab_rewind::geometry::Ray;
use serde::{Deserialize, Serialize};

use super::body::{Blend, BodyKey, PlayerId};
use super::random::Seed;
use super::view::Posed;
use crate::assets::zone::Zone;
use crate::time::{Instant, Span, Tick, ms};

/// A client never blends two snapshots that are further apart, so a server's history needs no more past its cap.
pub const WIDEST_PAIR: Span = ms(1000);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShotId {
    pub player: PlayerId,
    pub number: u32,
}

impl ShotId {
    /// The seed of this shot's spread and recoil.
    pub fn seed(self, root: Seed) -> Seed {
        root.nth(u64::from(self.player.0)).nth(u64::from(self.number))
    }
}

/// What a client tells the server of a shot. Times are the client's estimate of the server's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub number: u32,
    pub life: u32,
    /// The revision of the rules that the client fired under.
    pub revision: u32,
    pub slot: u8,
    /// The fire clock's exact time.
    pub fired_at: Instant,
    /// The time of the frame that traced and sent it.
    pub sent_at: Instant,
    /// The newest tick that the shooter had predicted.
    pub tick: Tick,
    pub origin: Vec3,
    /// Where the crosshair pointed.
    pub crosshair: Vec3,
    /// The middle of the spread cone: the crosshair, bent by magnetism.
    pub direction: Vec3,
    /// The snapshots that the frame drew.
    pub blend: Blend,
    /// The server time that they show.
    pub view_time: Instant,
    /// The newest snapshot that the client had.
    pub newest: Tick,
    /// The interpolation delay that the client aims for.
    pub interpolation: Span,
}

/// What tracing a shot found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub spread_deg: f32,
    /// One for each pellet.
    pub paths: Vec<Path>,
    pub hits: Vec<PelletHit>,
    /// The other players, when the shot hit or came nearest.
    pub bodies: Vec<Posed>,
    /// The server time of those poses.
    pub time: Instant,
}

/// A hitscan pellet's whole way, or a projectile's last few meters to its hit or past the nearest body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Path {
    pub from: Vec3,
    pub to: Vec3,
    pub end: End,
    /// Of the surface at `to`, if there is one.
    pub normal: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Air,
    World,
    Door,
    Body,
}

/// What one pellet, or one blast, did to one body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PelletHit {
    pub body: BodyKey,
    pub zone: Zone,
    pub damage: f32,
}

impl Path {
    /// The same line, carried on `beyond_m` past its end.
    pub fn ray(&self, beyond_m: f32) -> Option<Ray> {
        let (direction, length) = (self.to - self.from).normalize_and_length();
        Ray::new(self.from.into(), direction.into(), length + beyond_m).ok()
    }
}

impl Outcome {
    pub fn body(&self, key: BodyKey) -> Option<&Posed> {
        self.bodies.iter().find(|posed| posed.key == key)
    }

    /// Pellets count as one shot, in the most vital zone that any of them hit.
    pub fn best_hit(&self) -> Option<&PelletHit> {
        self.hits.iter().min_by_key(|hit| hit.zone)
    }

    /// Whether it hurt somebody without striking anybody.
    pub fn is_splash(&self) -> bool {
        !self.hits.is_empty() && self.paths.iter().all(|path| path.end != End::Body)
    }

    pub fn zone(&self) -> Option<Zone> {
        self.best_hit().map(|hit| hit.zone)
    }

    pub fn damage(&self) -> f32 {
        self.hits.iter().fold(0.0, |sum, hit| sum + hit.damage)
    }

    /// How near the nearest pellet's line comes to `posed`, walls aside. Zero if it passes through.
    pub fn gap_m(&self, posed: &Posed) -> Option<f32> {
        let rays = self.paths.iter().filter_map(|path| path.ray(if path.end == End::Air { 0.0 } else { 1000.0 }));
        rays.flat_map(|ray| posed.shapes.iter().map(move |shape| shape.gap_to_ray(&ray))).reduce(f32::min)
    }
}
