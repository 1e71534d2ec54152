//! How far a stick strays when nobody touches it, and the dead zone that would hide that.

use glam::Vec2;

/// A stick that went further than this was touched.
const TOUCHED: f32 = 0.35;
/// A stick does not come to rest at the same place every time, so a dead zone needs room past one measurement.
const HEADROOM: f32 = 1.25;
const SLACK: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
pub struct DriftMeter {
    sum: Vec2,
    samples: u32,
    farthest: f32,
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

    /// `None` with no samples, or if the stick was touched.
    pub fn resting(&self) -> Option<Resting> {
        (self.samples > 0 && self.farthest <= TOUCHED).then(|| Resting {
            offset: (self.sum / self.samples as f32).length(),
            farthest: self.farthest,
            dead_zone: ((self.farthest * HEADROOM + SLACK) * 100.0).ceil() / 100.0,
        })
    }
}
