//! How far a stick strays when nobody touches it, the dead zone that would hide that, and what a gyro reads at rest.

use glam::{Vec2, Vec3};

/// A stick that went further than this was touched.
const TOUCHED: f32 = 0.35;
/// A stick does not come to rest at the same place every time, so a dead zone needs room past one measurement.
const HEADROOM: f32 = 1.25;
const SLACK: f32 = 0.02;
/// A gyro whose readings spread further than this was not lying still.
const STILL_DPS: f32 = 3.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct DriftMeter {
    sum: Vec2,
    samples: u32,
    farthest: f32,
    turn_sum_dps: Vec3,
    turn_bounds_dps: Option<(Vec3, Vec3)>,
}

/// All are shares of a full tilt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Resting {
    /// How far the stick's mean position is from the center.
    pub offset: f32,
    pub farthest: f32,
    /// A radial dead zone, in whole hundredths.
    pub dead_zone: f32,
}

impl DriftMeter {
    pub fn add(&mut self, stick: Vec2) {
        self.sum += stick;
        self.samples += 1;
        self.farthest = self.farthest.max(stick.length());
    }

    /// Call it once for each [`Self::add`], if the pad has a gyro.
    pub fn add_turn(&mut self, rate_dps: Vec3) {
        let (least, most) = self.turn_bounds_dps.unwrap_or((rate_dps, rate_dps));
        self.turn_bounds_dps = Some((least.min(rate_dps), most.max(rate_dps)));
        self.turn_sum_dps += rate_dps;
    }

    /// `None` with no gyro, or if the pad was moved.
    pub fn gyro_bias_dps(&self) -> Option<Vec3> {
        let is_still = self.turn_bounds_dps.is_some_and(|(least, most)| (most - least).max_element() < STILL_DPS);
        is_still.then(|| self.turn_sum_dps / self.samples as f32)
    }

    /// `None` with no samples, or if the stick was touched.
    pub fn resting(&self) -> Option<Resting> {
        (self.samples > 0 && self.farthest <= TOUCHED).then(|| Resting {
            offset: (self.sum / self.samples as f32).length(),
            farthest: self.farthest,
            dead_zone: ((self.farthest * HEADROOM + SLACK) * 100.0).ceil() / 100.0,
        })
    }
}
