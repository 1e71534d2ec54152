//! From a pad's motion to a turn rate: space, smoothing, tightening and sensitivity. It knows of no target.

use glam::{Quat, Vec2, Vec3};

use super::stick::blend;
use super::{Frame, PadMotion, Readout};
use crate::settings::{Gyro, GyroActivation, GyroSpace};

/// How long the estimate of up takes to follow the accelerometer, which also feels the hand's own jolts.
const LEVELLING_S: f32 = 0.5;
/// In player space a turn counts in full while its axis is within 45° of upright.
const YAW_RELAXATION: f32 = std::f32::consts::SQRT_2;
/// Past the range of any pad's sensor.
const FASTEST_DPS: f32 = 10_000.0;
/// A pad that turns more slowly is only being held.
const DELIBERATE_DPS: f32 = 2.0;

/// What the gyro's stage remembers between frames.
#[derive(Clone, Copy, Debug, Default)]
pub struct GyroTurning {
    /// Away from the ground, in the pad's axes.
    up: Option<Vec3>,
    /// Smoothed motion that has not come out yet.
    owed_deg: Vec2,
}

impl GyroTurning {
    /// Fills in the gyro's part of the readout, whose zoom scale is set. `None` while the gyro is not active.
    pub fn step(&mut self, gyro: &Gyro, motion: &PadMotion, frame: &Frame, readout: &mut Readout) -> Option<Vec2> {
        let rate_dps = Vec3::from(motion.rate_dps).clamp(Vec3::splat(-FASTEST_DPS), Vec3::splat(FASTEST_DPS));
        self.level(rate_dps, motion.acceleration.into(), frame.dt_s);
        let pad_dps = Vec2::new(self.yaw(gyro.space, rate_dps), rate_dps.x);
        readout.pad_dps = pad_dps.into();
        readout.gyro_active = match gyro.activation {
            GyroActivation::Always => true,
            GyroActivation::InAds => frame.sights > 0.0,
            GyroActivation::WhileHeld => motion.button,
            GyroActivation::UnlessHeld => !motion.button,
        };
        if !readout.gyro_active {
            self.owed_deg = Vec2::ZERO;
            return None;
        }
        let speed = pad_dps.length();
        let tightened = if speed < gyro.tightening_dps { pad_dps * (speed / gyro.tightening_dps) } else { pad_dps };
        let scale = gyro.sensitivity * blend(1.0, gyro.in_ads, frame.sights) * readout.fov_scale;
        let gyro_dps = self.smooth(gyro, tightened, speed, frame.dt_s) * Vec2::new(scale, scale * gyro.vertical);
        readout.gyro_dps = gyro_dps.into();
        Some(gyro_dps)
    }

    /// Turns the estimate of up against the pad's own turn, then draws it toward the accelerometer.
    fn level(&mut self, rate_dps: Vec3, acceleration: Vec3, dt_s: f32) {
        let Some(felt) = acceleration.try_normalize() else { return };
        let turn = Quat::from_scaled_axis(-rate_dps * dt_s.min(1.0).to_radians());
        let carried = self.up.map_or(felt, |up| turn * up);
        self.up = Some(felt.lerp(carried, libm::expf(-dt_s / LEVELLING_S)).normalize_or(felt));
    }

    /// To the right, which is clockwise from above.
    fn yaw(&self, space: GyroSpace, rate_dps: Vec3) -> f32 {
        match (space, self.up) {
            (GyroSpace::Player, Some(up)) => {
                let (upright, whole) = (rate_dps.y * up.y + rate_dps.z * up.z, libm::hypotf(rate_dps.y, rate_dps.z));
                -(upright * YAW_RELAXATION).clamp(-whole, whole)
            }
            (GyroSpace::Player | GyroSpace::Local, _) => -rate_dps.y,
            (GyroSpace::LocalRoll, _) => -rate_dps.z,
        }
    }

    /// The slow share goes through a first-order lag, solved over the frame so that the frame rate does not matter.
    fn smooth(&mut self, gyro: &Gyro, rate_dps: Vec2, speed: f32, dt_s: f32) -> Vec2 {
        let slow = if speed < gyro.smoothing_dps { (2.0 - 2.0 * speed / gyro.smoothing_dps).min(1.0) } else { 0.0 };
        let lag_s = gyro.smoothing_ms / 1000.0;
        let held_back_deg = (rate_dps * (slow * lag_s) - self.owed_deg) * -libm::expm1f(-dt_s / lag_s);
        self.owed_deg += held_back_deg;
        rate_dps - held_back_deg / dt_s
    }
}

/// Whether the player is turning the pad on purpose.
pub fn is_deliberate(readout: &Readout) -> bool {
    Vec2::from(readout.pad_dps).length() > DELIBERATE_DPS
}
