//! The character file: how a body moves, how much it can take, and the hitboxes on its joints.

use hitlab_schema::{Asset, Problems, Reflect, choice, record};

use super::bundle::{AnyLinked, Bundled};
pub use super::rig::Joint;
use super::rig::{BakedRig, RigSource, RiggedModel};
use super::zone::Zone;

/// A shot's cost and a record's size grow with the number of shapes.
pub const MAX_SHAPES: usize = 64;

record! {
    /// A body that players and bots wear.
    pub struct Character {
        /// The name shown in lists.
        name: String = "Character".to_owned() => ("Name"),
        /// Damage that kills, once the shield is gone.
        health: f32 = 100.0 => ("Health", "HP", 1.0..=100000.0),
        /// Damage absorbed before health.
        shield: f32 = 0.0 => ("Shield", "HP", 0.0..=100000.0),
        /// How health and shield come back.
        regeneration: Regeneration = Regeneration::default() => ("Regeneration"),
        /// Armor covers all but the legs, and lets through a weapon's `armor_passes` share.
        armored: bool = false => ("Armored"),
        /// Height of the camera above the feet, standing.
        eye_m: f32 = 1.66 => ("Eye height", "m", 0.1..=5.0),
        /// Height of the camera above the feet, crouched.
        crouched_eye_m: f32 = 1.14 => ("Crouched eye height", "m", 0.1..=5.0),
        /// Speeds, and the box that collides with the world.
        movement: Movement = Movement::default() => ("Movement"),
        /// Bone lengths, which place the joints unless there is a rig. The shoulder width also sizes aim assist's target.
        skeleton: Skeleton = Skeleton::default() => ("Skeleton"),
        /// An imported model, whose joints and clips take the place of the built-in skeleton.
        rig if set: Option<RigSource> = None => ("Rig"),
        /// What can be hit.
        shapes: Vec<Hitbox> = vec![Hitbox::default()] => ("Hitboxes"),
    }
    check = check_character;
}

record! {
    /// How health and shield come back.
    pub struct Regeneration {
        /// From the last damage taken until anything comes back.
        delay_s: f32 = 5.0 => ("Delay", "s", 0.0..=600.0),
        /// Health regained each second.
        health_per_s: f32 = 0.0 => ("Health rate", "HP/s", 0.0..=100000.0),
        /// Shield regained each second.
        shield_per_s: f32 = 0.0 => ("Shield rate", "HP/s", 0.0..=100000.0),
    }
}

record! {
    /// How a body moves.
    pub struct Movement {
        /// Top speed, standing.
        run_mps: f32 = 5.4 => ("Run speed", "m/s", 0.1..=30.0),
        /// Top speed, crouched.
        crouch_mps: f32 = 2.2 => ("Crouch speed", "m/s", 0.0..=30.0),
        /// How fast the speed changes on the ground, to start, turn or stop.
        acceleration_mps2: f32 = 50.0 => ("Acceleration", "m/s²", 1.0..=1000.0),
        /// How fast a player can steer in the air.
        air_acceleration_mps2: f32 = 8.0 => ("Air control", "m/s²", 0.0..=1000.0),
        /// How high the feet rise in a jump.
        jump_m: f32 = 0.9 => ("Jump height", "m", 0.0..=10.0),
        /// The pull on a body in the air.
        gravity_mps2: f32 = 20.0 => ("Gravity", "m/s²", 1.0..=100.0),
        /// Time to crouch or to stand up.
        crouch_ms: f32 = 180.0 => ("Crouch time", "ms", 1.0..=2000.0),
        /// Half the width of the box that collides with the world.
        radius_m: f32 = 0.35 => ("Collision radius", "m", 0.05..=2.0),
        /// Height of that box, standing. Crouching lowers it as far as the eye.
        height_m: f32 = 1.8 => ("Collision height", "m", 0.2..=6.0),
        /// The highest ledge that is walked onto without a jump.
        step_m: f32 = 0.35 => ("Step height", "m", 0.0..=2.0),
        /// Running faster, forward only, with the weapon lowered.
        sprint: Sprint = Sprint::default() => ("Sprint"),
        /// Crouching at a full sprint.
        slide: Slide = Slide::default() => ("Slide"),
        /// Jumping at a ledge while moving forward.
        mantle: Mantle = Mantle::default() => ("Mantle"),
    }
}

record! {
    /// Running faster, forward only, with the weapon lowered.
    pub struct Sprint {
        /// Multiplies the run speed. At 1 there is no sprint, and so no slide.
        speed: f32 = 1.35 => ("Speed", "×", 1.0..=2.0),
        /// Time to reach a full sprint, or to come out of one.
        time_ms: f32 = 220.0 => ("Time", "ms", 1.0..=2000.0),
    }
}

record! {
    /// Crouching at a full sprint. It lasts while crouch is held, until friction has slowed it to the crouch speed.
    pub struct Slide {
        /// Multiplies the sprint speed as the slide begins. At 0 there is no slide.
        boost: f32 = 1.2 => ("Boost", "×", 0.0..=2.0),
        /// How fast it slows on level ground.
        friction_mps2: f32 = 7.5 => ("Friction", "m/s²", 0.5..=200.0),
        /// How fast it can be turned.
        steering_mps2: f32 = 4.0 => ("Steering", "m/s²", 0.0..=200.0),
        /// Multiplies the crouched eye height. The body and its collision box are lowered as far.
        eye: f32 = 0.75 => ("Eye height", "×", 0.5..=1.0),
        /// Time to drop into it, or to get up.
        time_ms: f32 = 160.0 => ("Time", "ms", 1.0..=2000.0),
    }
}

record! {
    /// Jumping at a ledge while moving forward.
    pub struct Mantle {
        /// The highest ledge above the feet that can be climbed, in a jump too. At 0 there is no mantle.
        reach_m: f32 = 1.3 => ("Reach", "m", 0.0..=5.0),
        /// How fast the body rises, and then moves onto the ledge.
        speed_mps: f32 = 3.2 => ("Speed", "m/s", 0.5..=30.0),
    }
}

record! {
    /// Bone lengths.
    pub struct Skeleton {
        /// From hip to knee.
        thigh_m: f32 = 0.45 => ("Thigh", "m", 0.05..=2.0),
        /// From knee to ankle.
        shin_m: f32 = 0.44 => ("Shin", "m", 0.05..=2.0),
        /// Height of the ankle above the ground.
        ankle_m: f32 = 0.08 => ("Ankle height", "m", 0.0..=0.5),
        /// Between the hip joints.
        hips_m: f32 = 0.2 => ("Hip width", "m", 0.02..=2.0),
        /// From the pelvis to the chest joint.
        waist_m: f32 = 0.26 => ("Waist", "m", 0.02..=2.0),
        /// From the chest joint to the base of the neck.
        chest_m: f32 = 0.28 => ("Chest", "m", 0.02..=2.0),
        /// From the base of the neck to the head joint.
        neck_m: f32 = 0.09 => ("Neck", "m", 0.0..=1.0),
        /// Between the shoulder joints.
        shoulders_m: f32 = 0.4 => ("Shoulder width", "m", 0.02..=2.0),
        /// From shoulder to elbow.
        upper_arm_m: f32 = 0.29 => ("Upper arm", "m", 0.05..=2.0),
        /// From elbow to palm.
        forearm_m: f32 = 0.31 => ("Forearm", "m", 0.05..=2.0),
    }
}

record! {
    /// One shape on one joint. In a joint's frame X is right, Y is up and −Z is forward; a limb runs down −Y.
    pub struct Hitbox as "HitShape" {
        /// The name shown in the inspector.
        name: String = "shape".to_owned() => ("Name"),
        /// The joint that carries it.
        joint: Joint = Joint::Pelvis => ("Joint"),
        /// A joint of the model, by its name, that carries it instead.
        bone if set: Option<String> = None => ("Model's joint"),
        /// Which damage multiplier applies.
        zone: Zone = Zone::Chest => ("Zone"),
        /// Its form and place in the joint's frame.
        shape: Solid = Solid::Sphere { center: [0.0; 3], radius: 0.3 } => ("Shape"),
        /// How it is turned about its middle: about X, then Y, then Z of its joint.
        rotation_deg if set: [f32; 3] = [0.0; 3] => ("Rotation", "°", -180.0..=180.0),
    }
}

choice! {
    /// The form of a hitbox.
    #[derive(Copy)]
    pub enum Solid {
        /// A ball.
        Sphere {
            /// Its middle.
            center: [f32; 3] = [0.0; 3] => ("Center", "m", -3.0..=3.0),
            /// Its radius.
            radius: f32 = 0.1 => ("Radius", "m", 0.005..=3.0),
        },
        /// All points within a radius of a segment.
        Capsule {
            /// One end of the segment.
            a: [f32; 3] = [0.0; 3] => ("From", "m", -3.0..=3.0),
            /// The other end.
            b: [f32; 3] = [0.0, -0.3, 0.0] => ("To", "m", -3.0..=3.0),
            /// Its radius.
            radius: f32 = 0.06 => ("Radius", "m", 0.005..=3.0),
        },
        /// A box that turns with the joint.
        Box {
            /// Its middle.
            center: [f32; 3] = [0.0; 3] => ("Center", "m", -3.0..=3.0),
            /// Half its size along each axis.
            half: [f32; 3] = [0.1; 3] => ("Half size", "m", 0.005..=3.0),
        },
    }
}

impl Solid {
    pub fn center(&self) -> [f32; 3] {
        match *self {
            Self::Sphere { center, .. } | Self::Box { center, .. } => center,
            Self::Capsule { a, b, .. } => [0, 1, 2].map(|axis| (a[axis] + b[axis]) / 2.0),
        }
    }

    /// For the same joint on the other side of the body.
    pub fn mirrored(self) -> Self {
        let flip = |[x, y, z]: [f32; 3]| [0.0 - x, y, z];
        match self {
            Self::Sphere { center, radius } => Self::Sphere { center: flip(center), radius },
            Self::Capsule { a, b, radius } => Self::Capsule { a: flip(a), b: flip(b), radius },
            Self::Box { center, half } => Self::Box { center: flip(center), half },
        }
    }
}

impl Character {
    /// `None` for the built-in skeleton.
    pub fn baked_rig(&self) -> Option<&BakedRig> {
        self.rig.as_ref()?.model.rig.get()
    }

    /// `None` too where this machine does not have the model, as in a clip from another.
    pub fn rigged_model(&self) -> Option<&RiggedModel> {
        let joints = self.baked_rig()?.joints.len();
        self.rig.as_ref()?.model.mesh.get().filter(|mesh| mesh.joints_needed() <= joints)
    }

    /// How far the eye is below its standing height, with these shares of a crouch and of a slide.
    pub fn stoop_m(&self, crouch: f32, slide: f32) -> f32 {
        (self.eye_m - self.crouched_eye_m) * crouch + self.crouched_eye_m * (1.0 - self.movement.slide.eye) * slide
    }

    /// The index of the shape that a shooter aims at to hit `zone`, or of the first shape if it has none.
    pub fn shape_of(&self, zone: Zone) -> usize {
        self.shapes.iter().position(|shape| shape.zone == zone).unwrap_or(0)
    }
}

fn check_character(character: &Character, problems: &mut Problems) {
    let count = character.shapes.len();
    if !(1..=MAX_SHAPES).contains(&count) {
        problems.add("shapes", format!("has {count} hitboxes; it must have between 1 and {MAX_SHAPES}"));
    }
    if character.rig.as_ref().is_some_and(|rig| rig.model.path().is_empty()) {
        problems.add("rig.model", "is empty; it must name a glTF, GLB or FBX file");
    }
    let on_a_bone = character.shapes.iter().position(|hitbox| hitbox.bone.is_some());
    if let (None, Some(index)) = (&character.rig, on_a_bone) {
        problems.add(format_args!("shapes.{index}.bone"), "names a model's joint, but this character has no rig");
    }
    if character.crouched_eye_m > character.eye_m {
        problems.add("crouched_eye_m", "is above eye_m; crouching must not raise the eye");
    }
}

impl Bundled for Character {
    fn links(&mut self) -> Vec<&mut dyn AnyLinked> {
        self.rig.iter_mut().flat_map(|rig| [&mut rig.model.rig as &mut dyn AnyLinked, &mut rig.model.mesh]).collect()
    }

    /// What was baked holds only while all of `rig` is unchanged, and not just the model's name.
    fn relink(&mut self, old: Self) {
        if self.rig.to_value() == old.rig.to_value() {
            self.rig = old.rig;
        }
    }
}

impl Asset for Character {
    const KIND: &'static str = "Character";
    const FOLDER: &'static str = "presets/characters";
    const BUILT_IN: &'static [(&'static str, &'static str)] = hitlab_presets::CHARACTERS;
}
