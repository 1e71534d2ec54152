//! Seeded random streams. Each consumer names its own, so one's draws never shift another's.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

/// The root of a tree of independent streams.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seed(pub u64);

impl Seed {
    /// The seed of one consumer, such as `"spread"`.
    pub fn named(self, name: &str) -> Self {
        name.bytes().fold(self, |seed, byte| seed.nth(u64::from(byte)))
    }

    /// The seed of one of many alike: a trial, a player, a shot.
    pub fn nth(self, index: u64) -> Self {
        // The SplitMix64 finalizer: nearby inputs give unrelated outputs.
        let mut mixed = self.0.rotate_left(23) ^ index.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        Self(mixed ^ (mixed >> 31))
    }

    pub fn stream(self) -> Random {
        Random(Pcg64Mcg::seed_from_u64(self.0))
    }
}

/// A PCG stream. The distributions are written out so that a seed means the same on every platform and release.
#[derive(Clone, Debug)]
pub struct Random(Pcg64Mcg);

impl Random {
    /// Uniform from 0 up to, and not including, 1.
    pub fn unit(&mut self) -> f32 {
        (self.0.next_u64() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// Uniform over `0..count`.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// −1 or 1.
    pub fn sign(&mut self) -> f32 {
        if self.chance(0.5) { -1.0 } else { 1.0 }
    }

    /// Normal, with mean 0 and standard deviation 1.
    pub fn normal(&mut self) -> f32 {
        let radius = (-2.0 * libm::logf(1.0 - self.unit())).sqrt();
        radius * libm::cosf(std::f32::consts::TAU * self.unit())
    }
}
