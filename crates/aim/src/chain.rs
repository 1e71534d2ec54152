//! The stages in their order, and what they remember between frames.

use glam::{Vec2, Vec3};

use super::assists::{self, Snapping};
use super::gyro::{self, GyroTurning};
use super::stick::{Turning, blend, slew};
use super::targets::{Bearing, ChosenTargets, turn_between};
use super::{Frame, Profile, Readout, Target};
use crate::settings::{AimProfile, GyroAssist, ZoneShares};

/// One player's aim, from frame to frame: ramps in progress and the target being held.
///
/// The profile may change between any two steps. Replace the chain with [`Chain::default`] on a respawn.
#[derive(Clone, Debug, Default)]
pub struct Chain {
    turning: Turning,
    gyro: GyroTurning,
    snapping: Snapping,
    /// The held target's id, and where it lay from the eye.
    held: Option<(u64, Vec3)>,
    slowdown: f32,
    rotational: f32,
}

impl Chain {
    /// Runs every stage for one frame.
    ///
    /// A frame that takes no time, or has a number that is not finite, turns nothing and changes nothing.
    pub fn step(&mut self, profile: &Profile, frame: &Frame, targets: &[Target]) -> Readout {
        self.run(&profile.0, frame, targets)
    }

    /// As [`Self::step`], for settings that the caller has already checked against their ranges.
    pub fn run(&mut self, profile: &AimProfile, frame: &Frame, targets: &[Target]) -> Readout {
        let mut readout = Readout::default();
        let Some(frame) = &bounded(frame) else { return readout };
        let stick_dps = self.turning.step(profile, frame, &mut readout);
        let motion = frame.motion.as_ref().filter(|_| profile.gyro.enabled);
        let gyro_dps = motion.and_then(|motion| self.gyro.step(&profile.gyro, motion, frame, &mut readout));
        let with_gyro = |assist| gyro_dps.filter(|_| profile.gyro.assist == assist);

        let targets = if profile.assists() && with_gyro(GyroAssist::Off).is_none() { targets } else { &[] };
        let choice = ChosenTargets::among(targets, self.held.map(|(id, _)| id), &profile.targeting, frame);
        self.ramp(profile, frame, choice.zoned.as_ref(), &mut readout);
        let fading = choice.held.filter(|_| readout.slowdown > 0.0 || readout.pull > 0.0);
        let motion_dps = self.follow(choice.zoned.or(fading), frame, &mut readout);

        let by_gyro = with_gyro(GyroAssist::Full).is_some() && gyro::is_deliberate(&readout);
        let pull_dps = assists::rotational(&profile.rotational, motion_dps, frame, &readout, by_gyro);
        let stick_and = |gyro_dps: Option<Vec2>| gyro_dps.map_or(stick_dps, |gyro_dps| stick_dps + gyro_dps);
        let slowed_dps = stick_and(with_gyro(GyroAssist::Full));
        let slowdown_dps = assists::slowdown(readout.slowdown, slowed_dps, motion_dps - pull_dps);
        let snap_dps = self.snapping.step(profile, frame, choice.nearest.as_ref());
        let turn_deg = (stick_and(gyro_dps) + slowdown_dps + pull_dps + snap_dps) * frame.dt_s;
        let bend_deg = choice.nearest.map(|target| assists::magnetism(profile, frame, &target, turn_deg));

        readout.pull_dps = pull_dps.into();
        readout.slowdown_dps = slowdown_dps.into();
        readout.snap_dps = snap_dps.into();
        readout.turn_deg = turn_deg.into();
        readout.bend_deg = bend_deg.unwrap_or_default().into();
        readout
    }

    /// Moves the shares of slowdown and rotational aim assist toward what the crosshair's zone gives.
    fn ramp(&mut self, profile: &AimProfile, frame: &Frame, zoned: Option<&Bearing>, readout: &mut Readout) {
        let targeting = &profile.targeting;
        let strength = zoned.map_or(0.0, |target| {
            target.reach(targeting, frame.assist_range_m) * targeting.at_angle(target.zone_position())
        });
        let inner = zoned.is_some_and(|target| target.gap_deg <= target.inner_deg);
        let ramp = |share: &mut f32, enabled: bool, hip: ZoneShares, ads: ZoneShares| {
            if !enabled {
                *share = 0.0;
                return 0.0;
            }
            let of_zone = |shares: ZoneShares| if inner { shares.inner } else { shares.outer };
            let goal = strength * blend(of_zone(hip), of_zone(ads), frame.sights);
            let ramp_ms = if goal > *share { targeting.ramp_in_ms } else { targeting.ramp_out_ms };
            slew(share, goal, ramp_ms / 1000.0, frame.dt_s)
        };
        let (slowdown, rotational) = (&profile.slowdown, &profile.rotational);
        readout.strength = strength;
        readout.slowdown = ramp(&mut self.slowdown, slowdown.enabled, slowdown.hip, slowdown.ads);
        readout.pull = ramp(&mut self.rotational, rotational.enabled, rotational.hip, rotational.ads);
    }

    /// Holds a target, and returns how fast the direction to it turns. That takes two frames of the same target.
    fn follow(&mut self, target: Option<Bearing>, frame: &Frame, readout: &mut Readout) -> Vec2 {
        let before = std::mem::replace(&mut self.held, target.map(|target| (target.id, target.middle)));
        let Some(target) = target else { return Vec2::ZERO };
        readout.target = Some(target.id);
        readout.distance_m = target.distance_m;
        readout.zone_position = target.zone_position();
        match before {
            Some((id, middle)) if id == target.id => turn_between(middle, target.middle) / frame.dt_s,
            _ => Vec2::ZERO,
        }
    }
}

/// The frame with its numbers in range and `forward` of unit length, or `None` if it makes no sense.
fn bounded(frame: &Frame) -> Option<Frame> {
    let numbers = [frame.dt_s, frame.sights, frame.zoom, frame.sensitivity, frame.stick[0], frame.stick[1]];
    let is_finite = numbers.iter().all(|number| number.is_finite()) && frame.motion.is_none_or(|it| it.is_finite());
    (frame.dt_s >= 1e-7 && is_finite).then_some(())?;
    Some(Frame {
        forward: Vec3::from(frame.forward).try_normalize()?.into(),
        stick: frame.stick.map(|axis| axis.clamp(-1.0, 1.0)),
        sights: frame.sights.clamp(0.0, 1.0),
        zoom: frame.zoom.clamp(0.01, 100.0),
        sensitivity: frame.sensitivity.clamp(0.0, 100.0),
        ..*frame
    })
}
