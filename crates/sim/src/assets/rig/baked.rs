//! A rig as the simulation takes it: joints, and clips sampled for those joints. It has no mesh.
//!
//! Whatever axes the model's bones have, a rig's joint has X to the right, Y up and −Z forward when the body stands with
//! its arms hanging. So a limb runs down −Y, left mirrors right, and a hitbox outlives a new export of the model.

use glam::{Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::joint::Joint;
use crate::assets::bundle::{Blob, Need, Payload};
use crate::model::MAX_JOINTS;

/// No joint is further than this from its parent, and no pelvis from the feet.
const MAX_OFFSET_M: f32 = 50.0;

/// What a clip is played for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClipSlot {
    Stand,
    RunForward,
    RunBackward,
    RunLeft,
    RunRight,
    Sprint,
    Crouch,
    CrouchForward,
    CrouchBackward,
    CrouchLeft,
    CrouchRight,
    Slide,
    Jump,
    Death,
}

impl ClipSlot {
    pub const COUNT: usize = Self::Death as usize + 1;
    #[rustfmt::skip]
    pub const ALL: [Self; Self::COUNT] = [
        Self::Stand, Self::RunForward, Self::RunBackward, Self::RunLeft, Self::RunRight, Self::Sprint,
        Self::Crouch, Self::CrouchForward, Self::CrouchBackward, Self::CrouchLeft, Self::CrouchRight,
        Self::Slide, Self::Jump, Self::Death,
    ];
    /// Upright and then crouched: forward, backward, left and right.
    pub const GAITS: [[Self; 4]; 2] = [
        [Self::RunForward, Self::RunBackward, Self::RunLeft, Self::RunRight],
        [Self::CrouchForward, Self::CrouchBackward, Self::CrouchLeft, Self::CrouchRight],
    ];
}

/// In meters, for a body that stands at the origin and faces −Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BakedRig {
    /// One for each [`Joint`], in that order, and then the model's other joints, each after its parent.
    pub joints: Vec<RigJoint>,
    /// How many rotations a frame has. The first [`Joint::COUNT`] are the roles'.
    pub tracks: usize,
    /// By `ClipSlot as usize`.
    pub clips: Vec<BakedClip>,
    /// How each role turns to bring the sights up to the eye.
    pub ads: [PackedRotation; Joint::COUNT],
    /// Where the weapon is held, in the right hand's frame.
    pub palm: Vec3,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RigJoint {
    /// As in the model. It is empty for a role that the model lacks, which then stays at its parent.
    pub name: String,
    /// The pelvis has none. Any other joint with none is a helper that stays with the ground.
    pub parent: Option<usize>,
    /// Its own role, or the nearest that it hangs from.
    pub role: Joint,
    /// Where it is in its parent's frame.
    pub offset: Vec3,
    /// Which rotation of a frame is its own. With none it turns as its parent does.
    pub track: Option<usize>,
}

/// Two or more evenly spaced frames. A loop's last frame repeats its first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BakedClip {
    pub period_s: f32,
    /// The pelvis stays near this height.
    pub hips_m: f32,
    /// For each frame, where the pelvis is, and then the height of the lower ankle.
    pub places: Vec<Vec4>,
    /// For each frame, each track's rotation from the body's axes, not from its parent's. No track flips its sign
    /// between one frame and the next.
    pub rotations: Vec<PackedRotation>,
}

/// A quaternion in steps of 1/32767.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackedRotation([i16; 4]);

impl PackedRotation {
    pub const UNIT: f32 = 32767.0;

    pub fn new(rotation: Quat) -> Self {
        Self(rotation.to_array().map(|part| (part * Self::UNIT).round() as i16))
    }

    /// The quaternion, [`Self::UNIT`] times too long.
    #[inline]
    pub fn scaled(self) -> Vec4 {
        let [x, y, z, w] = self.0;
        Vec4::new(x.into(), y.into(), z.into(), w.into())
    }
}

impl BakedRig {
    pub fn to_blob(&self) -> Blob {
        Blob::new(postcard::to_stdvec(self).expect("plain data can be written to memory"))
    }

    /// The index of the joint that the model calls `name`.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.joints.iter().position(|joint| joint.name == name && !name.is_empty())
    }

    fn is_whole(&self) -> bool {
        let near = |place: Vec3| place.length() < MAX_OFFSET_M;
        let joint_holds = |(index, joint): (usize, &RigJoint)| {
            let in_order = match Joint::ALL.get(index) {
                Some(role) => {
                    let parent = role.parent().map(|parent| parent as usize);
                    (joint.role, joint.parent, joint.track) == (*role, parent, Some(index))
                }
                None => joint.parent.is_none_or(|at| at < index) && joint.track.is_none_or(|at| at < self.tracks),
            };
            in_order && near(joint.offset)
        };
        let clip_holds = |clip: &BakedClip| {
            (0.01..=3600.0).contains(&clip.period_s)
                && clip.hips_m.abs() < MAX_OFFSET_M
                && clip.places.len() >= 2
                && clip.places.iter().all(|place| near(place.truncate()) && place.w.abs() < MAX_OFFSET_M)
                && Some(clip.rotations.len()) == clip.places.len().checked_mul(self.tracks)
        };
        (Joint::COUNT..=Joint::COUNT + MAX_JOINTS).contains(&self.joints.len())
            && self.tracks >= Joint::COUNT
            && self.joints.iter().enumerate().all(joint_holds)
            && self.clips.len() == ClipSlot::COUNT
            && self.clips.iter().all(clip_holds)
            && near(self.palm)
    }
}

impl Payload for BakedRig {
    const KIND: &'static str = "Rig";
    const NEED: Need = Need::Always;

    fn decode(bytes: &[u8]) -> Result<Self, String> {
        let rig = postcard::from_bytes(bytes).ok().filter(Self::is_whole);
        rig.ok_or_else(|| "its joints or clips are damaged, or absurdly far apart".to_owned())
    }
}
