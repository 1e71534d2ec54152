//! The constants of each simulated hand. They are set on the pointing task of `bench fitts` alone, without assist.

use glam::Vec3;

use crate::assets::hand::{AimDevice, SeatHand};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Skill {
    #[default]
    Average,
    Novice,
    Expert,
}

impl Skill {
    pub const ALL: [Self; 3] = [Self::Average, Self::Novice, Self::Expert];
    pub const NAMES: [&'static str; 3] = ["average", "novice", "expert"];

    /// The reaction time in seconds, then the time for a correction and the noise, each against the average's.
    fn traits(self) -> Vec3 {
        match self {
            Self::Novice => Vec3::new(0.25, 1.2, 1.3),
            Self::Average => Vec3::new(0.22, 1.0, 1.0),
            Self::Expert => Vec3::new(0.19, 0.85, 0.75),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HandModel {
    pub device: AimDevice,
    pub skill: Skill,
    /// From a target's appearing to the first move toward it.
    pub reaction_s: f32,
    /// How old the picture is that a movement in progress is corrected from.
    pub feedback_s: f32,
    /// How long the crosshair must be seen on a still target before a single, deliberate click.
    pub confirm_s: f32,
    /// The mean time between two corrections.
    pub plan_every_s: f32,
    /// A correction is sized to close the error in this time.
    pub close_in_s: f32,
    /// How long the hand takes to follow a new plan (a first-order lag).
    pub follow_s: f32,
    /// The standard deviation of a plan along its direction, as a share of its size. Across it is a fifth of that.
    pub noise: f32,
    /// The standard deviation of any plan, however small: deflection for a thumb, °/s for a mouse.
    pub placement: f32,
    /// The amplitude of the tremor, in the same units.
    pub tremor: f32,
    /// The largest plan, in the same units.
    pub limit: f32,
}

/// Correcting a movement is quicker than starting one.
const FEEDBACK_PER_REACTION: f32 = 0.7;

impl HandModel {
    pub fn new(device: AimDevice, skill: Skill) -> Self {
        Self::with_traits(device, skill, skill.traits())
    }

    /// Between two levels of skill, each trait is blended.
    pub fn of(SeatHand { device, skill }: SeatHand) -> Self {
        let (toward, share) = (if skill < 0.5 { Skill::Novice } else { Skill::Expert }, (skill - 0.5).abs() * 2.0);
        let nearest = if share < 0.5 { Skill::Average } else { toward };
        Self::with_traits(device, nearest, Skill::Average.traits().lerp(toward.traits(), share))
    }

    fn with_traits(device: AimDevice, skill: Skill, traits: Vec3) -> Self {
        let (reaction_s, pace, unsteadiness) = traits.into();
        let (plan_every_s, close_in_s, follow_s, noise, placement, tremor, limit) = match device {
            AimDevice::Thumb => (0.2, 0.28, 0.05, 0.15, 0.014, 0.006, 1.0),
            AimDevice::Mouse => (0.1, 0.16, 0.03, 0.22, 0.3, 0.6, 900.0),
        };
        Self {
            device,
            skill,
            reaction_s,
            feedback_s: reaction_s * FEEDBACK_PER_REACTION,
            confirm_s: 2.4 * plan_every_s * pace,
            plan_every_s: plan_every_s * pace,
            close_in_s: close_in_s * pace,
            follow_s,
            noise: noise * unsteadiness,
            placement: placement * unsteadiness,
            tremor: tremor * unsteadiness,
            limit,
        }
    }
}
