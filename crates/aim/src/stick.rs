//! From a stick to a turn rate: dead zone, response, rates, acceleration, boost and zoom. It knows of no target.
//!
//! Whatever changes within a frame is averaged over it exactly, so the turn does not depend on the frame rate.

use glam::Vec2;

use super::{Frame, Readout};
use crate::settings::{AimProfile, Boost, DeadZone, DeadZoneShape, Rates};

/// What the stick's stages remember between frames.
#[derive(Clone, Copy, Debug, Default)]
pub struct Turning {
    rate_dps: Vec2,
    full_tilt_s: f32,
    last_shaped: Vec2,
}

impl Turning {
    /// Fills in the stick's part of the readout, and returns its mean turn rate over the frame.
    pub fn step(&mut self, profile: &AimProfile, frame: &Frame, readout: &mut Readout) -> Vec2 {
        let dead_zoned = dead_zone(&profile.dead_zone, frame.stick.into());
        let tilt = dead_zoned.length();
        let shaped = if tilt > 0.0 { dead_zoned * (profile.response.at(tilt) / tilt) } else { Vec2::ZERO };
        let fov_scale = fov_scale(profile, frame.zoom);
        let scale = fov_scale * frame.sensitivity;

        let wanted = shaped * rates(profile, frame.sights) * scale;
        let plain = self.accelerate(wanted, profile.turn.acceleration_dps2, frame.dt_s);
        let boost = self.build_boost(&profile.boost, tilt, shaped, frame.dt_s);
        let extra = Vec2::new(profile.boost.yaw_dps, profile.boost.pitch_dps);
        let rate = plain + shaped * extra * (boost * blend(1.0, profile.boost.in_ads, frame.sights) * scale);

        readout.raw = frame.stick;
        readout.dead_zoned = dead_zoned.into();
        readout.shaped = shaped.into();
        readout.boost = boost;
        readout.fov_scale = fov_scale;
        readout.stick_dps = rate.into();
        rate
    }

    fn accelerate(&mut self, wanted: Vec2, limit_dps2: Option<f32>, dt_s: f32) -> Vec2 {
        let before = std::mem::replace(&mut self.rate_dps, wanted);
        let Some(limit) = limit_dps2 else { return wanted };
        let mut mean = wanted;
        for axis in 0..2 {
            let (sign, goal) = (wanted[axis].signum(), wanted[axis].abs());
            let mut speed = (before[axis] * sign).clamp(0.0, goal);
            mean[axis] = sign * slew(&mut speed, goal, 1.0 / limit, dt_s);
            self.rate_dps[axis] = sign * speed;
        }
        mean
    }

    fn build_boost(&mut self, boost: &Boost, tilt: f32, shaped: Vec2, dt_s: f32) -> f32 {
        // A diagonal at the rim can round to just under 1.
        let held = boost.enabled && tilt >= boost.threshold - 1e-6;
        let reversed = std::mem::replace(&mut self.last_shaped, shaped).dot(shaped) < 0.0;
        if !held || reversed {
            self.full_tilt_s = 0.0;
        }
        if !held {
            return 0.0;
        }
        let (delay_s, ramp_s) = (boost.delay_ms / 1000.0, boost.ramp_ms / 1000.0);
        let ramped_s = self.full_tilt_s - delay_s;
        self.full_tilt_s = (self.full_tilt_s + dt_s).min(delay_s + ramp_s);
        let active_s = dt_s + ramped_s.min(0.0);
        if active_s <= 0.0 {
            return 0.0;
        }
        let mut share = if ramp_s > 0.0 { (ramped_s / ramp_s).clamp(0.0, 1.0) } else { 1.0 };
        slew(&mut share, 1.0, ramp_s, active_s) * active_s / dt_s
    }
}

/// Moves `value` toward `goal`, taking `unit_s` for each unit, and returns its mean over the frame.
pub(super) fn slew(value: &mut f32, goal: f32, unit_s: f32, dt_s: f32) -> f32 {
    let start = *value;
    let needed_s = (goal - start).abs() * unit_s;
    if needed_s <= dt_s {
        *value = goal;
        goal - (goal - start) * needed_s / (2.0 * dt_s)
    } else {
        *value = blend(start, goal, dt_s / needed_s);
        (start + *value) / 2.0
    }
}

pub(super) fn blend(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

fn rates(profile: &AimProfile, ads: f32) -> Vec2 {
    let pair = |rates: Rates| Vec2::new(rates.yaw_dps, rates.pitch_dps);
    pair(profile.turn.hip).lerp(pair(profile.turn.ads), ads)
}

fn fov_scale(profile: &AimProfile, zoom: f32) -> f32 {
    if profile.fov_scaling.enabled && zoom != 1.0 { libm::powf(zoom, -profile.fov_scaling.amount) } else { 1.0 }
}

/// The stick after the dead zone, no longer than 1.
pub fn dead_zone(zone: &DeadZone, stick: Vec2) -> Vec2 {
    let (length, rim) = (stick.length(), 1.0 - zone.outer);
    let stretch = |value: f32, from: f32, to: f32| ((value.abs() - from).max(0.0) / (to - from)).copysign(value);
    let radial = || stick * (stretch(length, zone.inner, rim).min(1.0) / length);
    let sloped = |stick: Vec2| {
        let wedged = Vec2::new(
            stretch(stick.x, zone.inner * stick.y.abs(), 1.0),
            stretch(stick.y, zone.inner * stick.x.abs(), 1.0),
        );
        // The wedges only steer: without this a diagonal could never reach full tilt.
        wedged.normalize_or_zero() * stick.length()
    };
    let cut = match zone.shape {
        _ if !zone.enabled => stick,
        DeadZoneShape::Axial => stick.map(|value| stretch(value, zone.inner, rim)),
        DeadZoneShape::Sloped => sloped(stick.clamp_length_max(rim) / rim),
        _ if length <= zone.inner => Vec2::ZERO,
        DeadZoneShape::Radial => stick / rim,
        DeadZoneShape::ScaledRadial => radial(),
        DeadZoneShape::Hybrid => sloped(radial()),
    };
    cut.clamp_length_max(1.0)
}

/// The deflection that comes nearest to a steady turn rate, with no assist and no boost: what a player has learned.
pub fn deflection_for(profile: &AimProfile, frame: &Frame, rate_dps: Vec2) -> Vec2 {
    let shaped = rate_dps / (rates(profile, frame.sights) * fov_scale(profile, frame.zoom) * frame.sensitivity);
    let Some(direction) = shaped.try_normalize() else { return Vec2::ZERO };
    let (share, mut low, mut high) = (shaped.length(), 0.0, 1.0);
    for _ in 0..12 {
        let middle = (low + high) / 2.0;
        *(if profile.response.at(middle) < share { &mut low } else { &mut high }) = middle;
    }
    undo_dead_zone(&profile.dead_zone, direction, high).clamp_length_max(1.0)
}

fn undo_dead_zone(zone: &DeadZone, direction: Vec2, tilt: f32) -> Vec2 {
    let rim = 1.0 - zone.outer;
    let unsloped = || {
        let wanted = direction.abs() * tilt;
        let widen = |stick: Vec2, _| {
            let wedge = Vec2::new(stick.y, stick.x) * zone.inner;
            (wedge + wanted * (1.0 - wedge)).normalize_or_zero() * tilt
        };
        (0..4).fold(wanted, widen).copysign(direction) / tilt
    };
    match zone.shape {
        _ if !zone.enabled => direction * tilt,
        DeadZoneShape::Axial => direction.map(|part| blend(zone.inner, rim, part.abs() * tilt).copysign(part)),
        DeadZoneShape::Sloped => unsloped() * (tilt * rim),
        // Rates under the jump at the edge cannot be had: take the nearer side of it.
        DeadZoneShape::Radial if tilt * rim < zone.inner / 2.0 => Vec2::ZERO,
        DeadZoneShape::Radial => direction * (tilt * rim).max(zone.inner * 1.02),
        DeadZoneShape::ScaledRadial => direction * blend(zone.inner, rim, tilt),
        DeadZoneShape::Hybrid => unsloped() * blend(zone.inner, rim, tilt),
    }
}
