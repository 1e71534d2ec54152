//! What goes into the chain on each frame, and what comes out.

/// One frame of a player's input and view. Make it with [`Frame::new`], then set the fields that apply.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The time since the last frame, in seconds.
    pub dt_s: f32,
    /// Where the player looks from.
    pub eye: [f32; 3],
    /// Where the crosshair points before this frame's turn. It need not have unit length.
    pub forward: [f32; 3],
    /// The look stick, with no dead zone applied.
    pub stick: [f32; 2],
    /// The move stick, after the game's own dead zone. It only decides whether rotational aim assist may act.
    pub movement: [f32; 2],
    /// How far into ADS (aim down sights) the player is, from 0 to 1. A snap begins when it leaves 0.
    pub sights: f32,
    /// The view's magnification: the tangent of half the unzoomed field of view over that of half the present one.
    pub zoom: f32,
    /// Multiplies the stick's turn rates: a player's or a weapon's own setting.
    pub sensitivity: f32,
    /// A weapon's own limit on the distance at which slowdown, rotational aim assist and snap act.
    pub assist_range_m: Option<f32>,
    /// A weapon's own limit on the distance at which shots bend.
    pub magnetism_range_m: Option<f32>,
    /// A weapon's own magnetism cone. The narrower of it and the profile's applies.
    pub magnetism_cone_deg: Option<f32>,
    /// What the pad's motion sensors read, if it has any.
    pub motion: Option<PadMotion>,
}

impl Frame {
    /// A frame with both sticks at rest, from the hip and with no zoom.
    pub fn new(dt_s: f32, eye: [f32; 3], forward: [f32; 3]) -> Self {
        Self {
            dt_s,
            eye,
            forward,
            stick: [0.0; 2],
            movement: [0.0; 2],
            sights: 0.0,
            zoom: 1.0,
            sensitivity: 1.0,
            assist_range_m: None,
            magnetism_range_m: None,
            magnetism_cone_deg: None,
            motion: None,
        }
    }
}

/// A pad's motion over one frame, in its own axes as SDL gives them. With the pad flat on a table, X points right, Y up
/// and Z at the player.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PadMotion {
    /// The mean rate about each axis, less the sensor's bias. Positive is anticlockwise as seen from the axis's tip.
    pub rate_dps: [f32; 3],
    /// The accelerometer in any unit, pointing up while the pad rests. It is zero where there is none.
    pub acceleration: [f32; 3],
    /// Whether the button that switches the gyro is held.
    pub button: bool,
}

impl PadMotion {
    pub(crate) fn is_finite(&self) -> bool {
        self.rate_dps.iter().chain(&self.acceleration).all(|number| number.is_finite())
    }
}

/// Something that may be assisted, as a capsule from its hips to its head, where this frame draws it.
///
/// List only living enemies that the player can see: a target that leaves the list is let go on that frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// The same on every frame. Change it on a respawn or a teleport, or the jump is taken for motion.
    pub id: u64,
    /// The lower end of the capsule's axis.
    pub hips: [f32; 3],
    /// The upper end of the capsule's axis. For a ball it equals `hips`.
    pub head: [f32; 3],
    /// The capsule's radius. Zones and cones are measured from its outline.
    pub radius_m: f32,
}

impl Target {
    /// A capsule from `hips` to `head`.
    pub fn new(id: u64, hips: [f32; 3], head: [f32; 3], radius_m: f32) -> Self {
        Self { id, hips, head, radius_m }
    }
}

/// The result of one frame, and what each stage contributed to it.
///
/// The five rates, summed and multiplied by the frame's time, are `turn_deg`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Readout {
    /// Add this to the view's yaw and pitch.
    pub turn_deg: [f32; 2],
    /// Add this to the turned view's yaw and pitch to aim a shot. It never moves the view.
    pub bend_deg: [f32; 2],

    /// The stick as it came in.
    pub raw: [f32; 2],
    /// The stick after the dead zone.
    pub dead_zoned: [f32; 2],
    /// The stick after the response curve.
    pub shaped: [f32; 2],
    /// How much of the full-tilt boost has built up, from 0 to 1.
    pub boost: f32,
    /// What zoom multiplies the turn rates by.
    pub fov_scale: f32,

    /// How fast the pad turns, in the gyro's space and before its other settings.
    pub pad_dps: [f32; 2],
    /// Whether the gyro turns the view in this frame.
    pub gyro_active: bool,

    /// The id of the target that slowdown and rotational aim assist act on.
    pub target: Option<u64>,
    /// How far away that target is.
    pub distance_m: f32,
    /// Where the crosshair is: 0 on or inside that target's outline, and 1 at the edge of its outer zone.
    pub zone_position: f32,
    /// The strength by distance times the strength by angle.
    pub strength: f32,
    /// The share of the stick's speed that slowdown removes, after its ramp.
    pub slowdown: f32,
    /// The share of the target's motion that rotational aim assist follows, after its ramp.
    pub pull: f32,

    /// The turn rate that the stick alone asks for, boost included.
    pub stick_dps: [f32; 2],
    /// What the gyro adds to that rate.
    pub gyro_dps: [f32; 2],
    /// What slowdown adds to it.
    pub slowdown_dps: [f32; 2],
    /// What rotational aim assist adds to it.
    pub pull_dps: [f32; 2],
    /// What a snap adds to it.
    pub snap_dps: [f32; 2],
}
