//! Hitlab's own animation as clips for a rig, to fill the stances that have none.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use hitlab_sim::assets::character::{Character, Skeleton};
use hitlab_sim::assets::rig::{ClipSlot, Joint, RigJoint};
use hitlab_sim::game::body::BodyMotion;
use hitlab_sim::game::held_pose::HeldPose;
use hitlab_sim::game::skeleton::{self, BREATH_PERIOD_S, STRIDE_PERIOD_S, WRIST_SHARE};
use hitlab_sim::time::{Instant, Span};

use super::take::{ClipTake, TakeFrame};
use crate::character::humanoid::Humanoid;

const STRIDE_FRAMES: usize = 16;
const BREATH_FRAMES: usize = 6;
const FALL_FRAMES: usize = 12;

/// The built-in skeleton with a model's bone lengths.
pub fn measure_bones(body: &Humanoid) -> Skeleton {
    let hips = body.between(Joint::LeftThigh, Joint::RightThigh);
    let shoulders = body.between(Joint::LeftUpperArm, Joint::RightUpperArm);
    // The built-in skeleton's shoulders are a little below its neck.
    let back = hips.distance(shoulders) * 1.1;
    Skeleton {
        thigh_m: body.distance(Joint::LeftThigh, Joint::LeftShin),
        shin_m: body.distance(Joint::LeftShin, Joint::LeftFoot),
        ankle_m: body.place(Joint::LeftFoot).y.max(0.0),
        hips_m: body.distance(Joint::LeftThigh, Joint::RightThigh),
        waist_m: back * 0.48,
        chest_m: back * 0.52,
        neck_m: (body.place(Joint::Head).y - hips.y - back).max(0.0),
        shoulders_m: body.distance(Joint::LeftUpperArm, Joint::RightUpperArm),
        upper_arm_m: body.distance(Joint::LeftUpperArm, Joint::LeftForearm),
        forearm_m: body.distance(Joint::LeftForearm, Joint::LeftHand) / WRIST_SHARE,
    }
}

pub struct OwnAnimation<'a> {
    /// The built-in character with the model's proportions, scaled to the legs that its animation is made for.
    stand_in: Character,
    joints: &'a [RigJoint],
}

impl<'a> OwnAnimation<'a> {
    pub fn new(body: &Humanoid, joints: &'a [RigJoint]) -> Self {
        let usual = Skeleton::default();
        let (mut sized, scale) = (body.clone(), (usual.thigh_m + usual.shin_m) / body.leg_length());
        sized.move_by(glam::Affine3A::from_scale(Vec3::splat(scale)));
        let skeleton = Skeleton { ankle_m: usual.ankle_m, ..measure_bones(&sized) };
        Self { stand_in: Character { skeleton, ..Character::default() }, joints }
    }

    pub fn motion(&self, slot: ClipSlot) -> BodyMotion {
        let held = |stance: HeldPose| stance.motion(&self.stand_in, 0.0);
        let movement = &self.stand_in.movement;
        let gaits = ClipSlot::GAITS
            .into_iter()
            .zip([(HeldPose::Stand, movement.run_mps), (HeldPose::Crouch, movement.crouch_mps)]);
        for (gait, (stance, speed_mps)) in gaits {
            if let Some(direction) = gait.iter().position(|other| *other == slot) {
                let velocity = [Vec3::NEG_Z, Vec3::Z, Vec3::NEG_X, Vec3::X][direction] * speed_mps;
                return BodyMotion { velocity, ..held(stance) };
            }
        }
        held(match slot {
            ClipSlot::Sprint => HeldPose::Sprint,
            ClipSlot::Crouch => HeldPose::Crouch,
            ClipSlot::Slide => HeldPose::Slide,
            ClipSlot::Jump => HeldPose::Jump,
            _ => HeldPose::Stand,
        })
    }

    /// From its first moment to its last, both included.
    pub fn take(&self, slot: ClipSlot) -> ClipTake {
        let motion = self.motion(slot);
        let (period_s, steps) = match slot {
            ClipSlot::Death => (1.0, FALL_FRAMES),
            ClipSlot::Stand | ClipSlot::Crouch | ClipSlot::Slide | ClipSlot::Jump => (BREATH_PERIOD_S, BREATH_FRAMES),
            _ => (STRIDE_PERIOD_S, STRIDE_FRAMES),
        };
        let frames = (0..=steps).map(|step| step as f64 / steps as f64).map(|share| match slot {
            ClipSlot::Death => self.frame(&BodyMotion { fall: share as f32, ..motion }, 0.0),
            _ => self.frame(&motion, share * period_s),
        });
        ClipTake { period_s: period_s as f32, frames: frames.collect() }
    }

    pub fn frame(&self, motion: &BodyMotion, time_s: f64) -> TakeFrame {
        let frames = skeleton::joints(&self.stand_in, motion, Instant::ZERO + Span::from_secs(time_s));
        let own = |joint: Joint| frames[joint as usize].rotation().normalize();
        let rotation = |joint: &RigJoint| match joint.role {
            Joint::Spine => own(Joint::Pelvis).slerp(own(Joint::Chest), 0.4),
            Joint::Chest if !self.joints[Joint::UpperChest as usize].name.is_empty() => {
                own(Joint::Pelvis).slerp(own(Joint::Chest), 0.8)
            }
            // The built-in arm has −Z at the point of the elbow, where a rig has +Z.
            role if Joint::ARMS.iter().any(|arm| arm[1..].contains(&role)) => own(role) * Quat::from_rotation_y(PI),
            role => own(role),
        };
        let leg = self.stand_in.skeleton.thigh_m + self.stand_in.skeleton.shin_m;
        let place = |joint: Joint| frames[joint as usize].origin / leg;
        TakeFrame {
            rotations: self.joints.iter().map(rotation).collect(),
            pelvis: place(Joint::Pelvis),
            soles: [Joint::LeftFoot, Joint::RightFoot].map(place),
        }
    }
}
