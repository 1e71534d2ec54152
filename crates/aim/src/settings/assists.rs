//! The stages that depend on a target.

use hitlab_schema::{Problems, record};

use super::point_list::check_rising;

/// Which of a profile's assists a measurement leaves on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssistChoice {
    Full,
    Off,
    Slowdown,
    Pull,
    Snap,
    Magnetism,
}

impl AssistChoice {
    pub const ALL: [Self; 6] = [Self::Full, Self::Off, Self::Slowdown, Self::Pull, Self::Snap, Self::Magnetism];
    pub const NAMES: [&'static str; 6] = ["full", "off", "slowdown", "pull", "snap", "magnetism"];
}

record! {
    #[derive(Copy)]
    pub struct Margin {
        /// How far the zone reaches past the target's outline, at the target's distance.
        size_m: f32 = 0.2 => ("Size", "m", 0.0..=5.0),
        /// The least that it reaches, however far away the target is.
        at_least_deg: f32 = 0.5 => ("At least", "°", 0.0..=30.0),
    }
}

record! {
    #[derive(Copy)]
    pub struct AtDistance {
        /// From the eye to the target.
        at_m: f32 = 100.0 => ("Distance", "m", 0.0..=1000.0),
        /// Multiplies the assists.
        strength: f32 = 0.0 => ("Strength", "", 0.0..=1.0),
    }
}

record! {
    #[derive(Copy)]
    pub struct AtAngle {
        /// 0 is on the target's outline, and 1 at the edge of the outer zone.
        at: f32 = 1.0 => ("Position", "", 0.0..=1.0),
        /// Multiplies slowdown and rotational aim assist.
        strength: f32 = 0.0 => ("Strength", "", 0.0..=1.0),
    }
}

record! {
    pub struct Targeting {
        /// The zone in which slowdown and rotational aim assist take their inner values.
        inner: Margin = Margin::default() => ("Inner zone"),
        /// The zone in which they take their outer values. Past it they fade out.
        outer: Margin = Margin { size_m: 1.0, at_least_deg: 3.0 } => ("Outer zone"),
        /// Strength by distance: a spline that is level past its ends. With no points it is 1.
        by_distance: Vec<AtDistance> = [(0.0, 1.0), (40.0, 1.0), (80.0, 0.0)]
            .map(|(at_m, strength)| AtDistance { at_m, strength })
            .to_vec() => ("By distance"),
        /// Strength by the angle from the target: a spline that is level past its ends. With no points it is 1.
        by_angle: Vec<AtAngle> = [(0.0, 1.0), (0.6, 1.0), (1.0, 0.4)]
            .map(|(at, strength)| AtAngle { at, strength })
            .to_vec() => ("By angle"),
        /// How much nearer the crosshair another target must be to take over, as a share of the outer zone.
        stickiness: f32 = 0.3 => ("Stickiness", "", 0.0..=1.0),
        /// How long slowdown or rotational aim assist would take to rise from 0 to 1.
        ramp_in_ms: f32 = 50.0 => ("Ramp in", "ms", 0.0..=2000.0),
        /// How long slowdown or rotational aim assist would take to fall from 1 to 0.
        ramp_out_ms: f32 = 250.0 => ("Ramp out", "ms", 0.0..=2000.0),
    }
    check = check_targeting;
}

fn check_targeting(targeting: &Targeting, problems: &mut Problems) {
    check_rising("by_distance", "at_m", targeting.by_distance.iter().map(|point| point.at_m), problems);
    check_rising("by_angle", "at", targeting.by_angle.iter().map(|point| point.at), problems);
}

record! {
    #[derive(Copy)]
    pub struct ZoneShares {
        /// While the crosshair is in the inner zone.
        inner: f32 = 0.4 => ("Inner", "", 0.0..=1.0),
        /// While the crosshair is in the outer zone.
        outer: f32 = 0.3 => ("Outer", "", 0.0..=1.0),
    }
}

record! {
    #[derive(Copy)]
    pub struct Slowdown {
        /// The part of a turn that keeps up with the target is never slowed.
        enabled: bool = true => ("Enabled"),
        /// The share of the stick's speed that is removed, from the hip.
        hip: ZoneShares = ZoneShares { inner: 0.35, outer: 0.2 } => ("Hip"),
        /// The share of the stick's speed that is removed, in ADS.
        ads as "sights": ZoneShares = ZoneShares { inner: 0.45, outer: 0.25 } => ("ADS"),
    }
}

record! {
    #[derive(Copy)]
    pub struct Rotational as "Pull" {
        /// Rotational aim assist follows a target's motion across the view.
        /// It does not draw the crosshair to the target.
        enabled: bool = true => ("Enabled"),
        /// The share of the target's relative motion that is followed, from the hip.
        hip: ZoneShares = ZoneShares { inner: 0.55, outer: 0.45 } => ("Hip"),
        /// The share of the target's relative motion that is followed, in ADS.
        ads as "sights": ZoneShares = ZoneShares { inner: 0.6, outer: 0.5 } => ("ADS"),
        /// The fastest that rotational aim assist may turn the view.
        max_dps: f32 = 60.0 => ("Cap", "°/s", 0.0..=720.0),
        /// Rotational aim assist acts only while the move stick, or the look stick outside its dead zone, is
        /// pushed further than this.
        min_input: f32 = 0.05 => ("Needs input", "", 0.0..=1.0),
    }
}

record! {
    #[derive(Copy)]
    pub struct Snap {
        /// Snap turns toward where the target was as ADS began. It does not follow it.
        enabled: bool = false => ("Enabled"),
        /// How far from the target's outline the crosshair may be.
        cone_deg: f32 = 5.0 => ("Cone", "°", 0.0..=45.0),
        /// The share of the way to the target that is turned.
        strength: f32 = 0.7 => ("Strength", "", 0.0..=1.0),
        /// How long the turn takes.
        duration_ms: f32 = 120.0 => ("Duration", "ms", 10.0..=1000.0),
        /// The least time between two snaps, so that tapping ADS cannot track a target.
        cooldown_ms: f32 = 800.0 => ("Cooldown", "ms", 0.0..=10000.0),
    }
}

record! {
    #[derive(Copy)]
    pub struct Magnetism {
        /// Magnetism bends shots, and never moves the view.
        enabled: bool = true => ("Enabled"),
        /// How far from the target's outline a shot is still bent, and the most that it bends. A weapon may narrow it.
        cone_deg: f32 = 0.4 => ("Cone", "°", 0.0..=15.0),
        /// The share of the bend that is applied.
        strength: f32 = 0.6 => ("Strength", "", 0.0..=1.0),
    }
}

impl Magnetism {
    /// The most that a shot may leave the crosshair, which is what a server allows.
    pub fn bound_deg(&self, weapon_cone_deg: Option<f32>) -> f32 {
        if self.enabled { self.cone_within(weapon_cone_deg) * self.strength } else { 0.0 }
    }

    pub fn cone_within(&self, weapon_cone_deg: Option<f32>) -> f32 {
        weapon_cone_deg.map_or(self.cone_deg, |limit| self.cone_deg.min(limit).max(0.0))
    }
}
