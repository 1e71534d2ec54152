//! What a character file says of its model: which joint has which role, and which clip plays in which stance.

use hitlab_schema::{Kind, Reflect, Value, record};

use super::baked::{BakedRig, ClipSlot};
use super::joint::Joint;
use super::rigged_model::RiggedModel;
use crate::assets::bundle::{AnyLinked, Linked};

record! {
    /// A model from a game, and how it is animated. It is baked again whenever the file is read.
    pub struct RigSource {
        /// A glTF, GLB or FBX file, by its path from this file.
        model: ModelLinks = ModelLinks::named("") => ("Model"),
        /// Other files with clips, for this rig or for any other humanoid.
        clip_files if set: Vec<String> = Vec::new() => ("Clip files"),
        /// The model is scaled to this height. With none it keeps its own, if that is a person's.
        height_m if set: Option<f32> = None => ("Height", "m", 0.5..=5.0),
        /// Meshes that are neither drawn nor measured, such as a prop in a hand, by their nodes' names.
        hidden if set: Vec<String> = Vec::new() => ("Hidden meshes"),
        /// Turns the chest to the aim and raises the arms to the weapon, whatever the clips do with them.
        holds_weapon: bool = true => ("Hold the weapon"),
        /// The name of the model's joint for each role.
        roles: JointRoles = JointRoles::default() => ("Roles"),
        /// The name of the clip for each stance. Where it is empty, Hitlab's own animation plays.
        clips: StanceClips = StanceClips::default() => ("Clips"),
    }
}

record! {
    /// The name of the model's joint for each role.
    pub struct JointRoles {
        /// Between the hips. Every other joint hangs from it.
        pelvis: String = String::new() => ("Pelvis"),
        /// The lowest joint of the back, if it has one.
        spine: String = String::new() => ("Spine"),
        /// The middle of the back, if it has one.
        chest: String = String::new() => ("Chest"),
        /// The joint that the arms hang from, if that is another.
        upper_chest: String = String::new() => ("Upper chest"),
        /// The base of the neck, if it has one.
        neck: String = String::new() => ("Neck"),
        /// The base of the skull.
        head: String = String::new() => ("Head"),
        /// The left collarbone, if it has one.
        left_shoulder: String = String::new() => ("Left shoulder"),
        /// The left shoulder.
        left_upper_arm: String = String::new() => ("Left upper arm"),
        /// The left elbow.
        left_forearm: String = String::new() => ("Left forearm"),
        /// The left wrist.
        left_hand: String = String::new() => ("Left hand"),
        /// The right collarbone, if it has one.
        right_shoulder: String = String::new() => ("Right shoulder"),
        /// The right shoulder.
        right_upper_arm: String = String::new() => ("Right upper arm"),
        /// The right elbow.
        right_forearm: String = String::new() => ("Right forearm"),
        /// The right wrist.
        right_hand: String = String::new() => ("Right hand"),
        /// The left hip.
        left_thigh: String = String::new() => ("Left thigh"),
        /// The left knee.
        left_shin: String = String::new() => ("Left shin"),
        /// The left ankle.
        left_foot: String = String::new() => ("Left foot"),
        /// The ball of the left foot, if it has one.
        left_toes: String = String::new() => ("Left toes"),
        /// The right hip.
        right_thigh: String = String::new() => ("Right thigh"),
        /// The right knee.
        right_shin: String = String::new() => ("Right shin"),
        /// The right ankle.
        right_foot: String = String::new() => ("Right foot"),
        /// The ball of the right foot, if it has one.
        right_toes: String = String::new() => ("Right toes"),
    }
}

record! {
    /// The name of the clip for each stance. Where it is empty, Hitlab's own animation plays.
    pub struct StanceClips {
        /// Standing still.
        stand: String = String::new() => ("Stand"),
        /// Running forward. Its length sets the stride of the other three directions.
        run_forward: String = String::new() => ("Run forward"),
        /// Running backward.
        run_backward: String = String::new() => ("Run backward"),
        /// Strafing left.
        run_left: String = String::new() => ("Run left"),
        /// Strafing right.
        run_right: String = String::new() => ("Run right"),
        /// Sprinting.
        sprint: String = String::new() => ("Sprint"),
        /// Crouched and still.
        crouch: String = String::new() => ("Crouch"),
        /// Walking forward in a crouch.
        crouch_forward: String = String::new() => ("Crouch forward"),
        /// Walking backward in a crouch.
        crouch_backward: String = String::new() => ("Crouch backward"),
        /// Walking left in a crouch.
        crouch_left: String = String::new() => ("Crouch left"),
        /// Walking right in a crouch.
        crouch_right: String = String::new() => ("Crouch right"),
        /// Sliding. Of a clip that also drops and gets up, the lowest frame is held.
        slide: String = String::new() => ("Slide"),
        /// In the air. Of a clip that also takes off and lands, the highest frame is held.
        jump: String = String::new() => ("Jump"),
        /// Falling dead. It is played once, in the time that a body takes to fall.
        death: String = String::new() => ("Death"),
    }
}

/// The key of a record's field.
fn key<R: Reflect>(index: usize) -> &'static str {
    let Kind::Record(record) = R::SCHEMA else { unreachable!("only records are asked") };
    record.fields[index].name
}

fn names<const COUNT: usize>(record: &impl Reflect) -> [String; COUNT] {
    let value = record.to_value();
    std::array::from_fn(|index| String::from_value(&value.children()[index]).expect("every field is a name"))
}

fn of_names<R: Reflect + Default>(names: impl IntoIterator<Item = String>) -> R {
    let mut value = R::default().to_value();
    value.children_mut().iter_mut().zip(names).for_each(|(field, name)| *field = Value::Text(name));
    R::from_value(&value).expect("every field is a name")
}

impl JointRoles {
    /// By `Joint as usize`.
    pub fn new(names: [String; Joint::COUNT]) -> Self {
        of_names(names)
    }

    pub fn names(&self) -> [String; Joint::COUNT] {
        names(self)
    }

    /// As in files and JSON, such as `left_hand`.
    pub fn key(joint: Joint) -> &'static str {
        key::<Self>(joint as usize)
    }
}

impl StanceClips {
    /// By `ClipSlot as usize`.
    pub fn new(names: [String; ClipSlot::COUNT]) -> Self {
        of_names(names)
    }

    pub fn names(&self) -> [String; ClipSlot::COUNT] {
        names(self)
    }

    /// As in files and JSON, such as `run_left`.
    pub fn key(slot: ClipSlot) -> &'static str {
        key::<Self>(slot as usize)
    }
}

/// The path of a character's model, with the two things that are baked from it.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelLinks {
    /// What the simulation needs. It travels with clips and runs, and to guests.
    pub rig: Linked<BakedRig>,
    /// What only the picture and the measures of coverage need.
    pub mesh: Linked<RiggedModel>,
}

impl ModelLinks {
    /// One that is not baked yet.
    pub fn named(path: &str) -> Self {
        Self { rig: Linked::named(path), mesh: Linked::named(path) }
    }

    pub fn path(&self) -> &str {
        self.rig.name()
    }
}

impl Reflect for ModelLinks {
    const SCHEMA: Kind = Kind::Text;

    fn to_value(&self) -> Value {
        self.rig.to_value()
    }

    fn from_value(value: &Value) -> Option<Self> {
        String::from_value(value).map(|path| Self::named(&path))
    }
}
