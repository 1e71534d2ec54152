//! An aim profile: how a stick turns the view, and how much the game helps. The fields are in the order of the chain.

mod assists;
pub mod curves;
mod gyro;
mod point_list;
mod stick;

pub use assists::{
    AssistChoice, AtAngle, AtDistance, Magnetism, Margin, Rotational, Slowdown, Snap, Targeting, ZoneShares,
};
pub use gyro::{Gyro, GyroActivation, GyroAssist, GyroSpace};
use hitlab_schema::record;
pub use stick::{Boost, Curve, CurvePoint, DeadZone, DeadZoneShape, FovScaling, Rates, Response, Turn};

record! {
    /// How a stick turns the view, and how much the game helps.
    pub struct AimProfile {
        /// The name shown in lists and results.
        name: String = "Untitled".to_owned() => ("Name"),
        /// Ignores a stick at rest, and lets a worn one reach full tilt.
        dead_zone: DeadZone = DeadZone::default() => ("Dead zone"),
        /// Maps deflection to a share of the turn rate.
        response: Response = Response::default() => ("Response"),
        /// How fast the view turns at full tilt.
        turn: Turn = Turn::default() => ("Turn rates"),
        /// Extra speed while the stick is held at full tilt.
        boost: Boost = Boost::default() => ("Boost"),
        /// Slows the turn as the view zooms in.
        fov_scaling: FovScaling = FovScaling::default() => ("Field of view"),
        /// Turns the view as the pad itself is turned.
        gyro if set: Gyro = Gyro::default() => ("Gyro"),
        /// Which target is assisted, where, and how strongly.
        targeting: Targeting = Targeting::default() => ("Targeting"),
        /// Slows the stick near a target.
        slowdown: Slowdown = Slowdown::default() => ("Slowdown"),
        /// Turns the view with a moving target.
        rotational as "pull": Rotational = Rotational::default() => ("Rotational aim assist"),
        /// Turns toward a target on going into ADS.
        snap: Snap = Snap::default() => ("Snap"),
        /// Bends shots toward a target.
        magnetism: Magnetism = Magnetism::default() => ("Magnetism"),
    }
}

#[cfg(feature = "ron")]
impl hitlab_schema::Asset for AimProfile {
    const KIND: &'static str = "AimProfile";
    const FOLDER: &'static str = "presets/aim";
    const BUILT_IN: &'static [(&'static str, &'static str)] = hitlab_presets::AIM_PROFILES;
}

impl AimProfile {
    /// This profile with every assist but the chosen ones switched off. It switches nothing on.
    pub fn keeping(&self, assist: AssistChoice) -> Self {
        let keeps = |stage| assist == AssistChoice::Full || assist == stage;
        let mut profile = self.clone();
        profile.slowdown.enabled &= keeps(AssistChoice::Slowdown);
        profile.rotational.enabled &= keeps(AssistChoice::Pull);
        profile.snap.enabled &= keeps(AssistChoice::Snap);
        profile.magnetism.enabled &= keeps(AssistChoice::Magnetism);
        profile
    }

    pub fn assists(&self) -> bool {
        self.slowdown.enabled || self.rotational.enabled || self.snap.enabled || self.magnetism.enabled
    }
}
