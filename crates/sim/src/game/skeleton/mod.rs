//! Animation: joints and hitboxes as a pure function of a body's networked state and the server's time.
//!
//! A character's poses come from its baked rig if it has one, and from Hitlab's own animation if not.

mod blend;
mod frame;
mod procedural;

use blend::RigPose;
pub use frame::JointFrame;
use glam::Vec3;
use hitlab_rewind::geometry::Shape;
use procedural::Joints;
pub use procedural::{BLADE_RAD, BREATH_PERIOD_S, STRIDE_PERIOD_S, WRIST_SHARE};

use super::body::BodyMotion;
use super::held_pose::HeldPose;
use crate::assets::character::{Character, Hitbox, Joint, Solid};
use crate::assets::rig::{ClipSlot, JointSet};
use crate::time::{Instant, Span};

/// The hitboxes in world space, in the character's order.
pub fn pose(character: &Character, motion: &BodyMotion, time: Instant) -> std::vec::IntoIter<Shape> {
    let mut shapes = Vec::with_capacity(character.shapes.len());
    pose_each(character, motion, time, |_, shape| shapes.push(shape));
    shapes.into_iter()
}

/// [`pose`], handed over one by one. Only the joints that the hitboxes hang from are worked out.
#[inline]
pub fn pose_each(character: &Character, motion: &BodyMotion, time: Instant, mut take: impl FnMut(&Hitbox, Shape)) {
    let hitboxes = character.shapes.iter();
    let Some(rig) = character.baked_rig() else {
        let wanted = hitboxes.clone().fold(JointSet::default(), |wanted, hitbox| wanted.with(hitbox.joint));
        let joints = Joints::new(character, motion, time, wanted);
        return hitboxes.for_each(|hitbox| take(hitbox, joints.frames[hitbox.joint as usize].carry(hitbox)));
    };
    let pose = RigPose::new(rig, &character.movement, motion, time);
    let roles = pose.roles(hitboxes.clone().fold(JointSet::default(), |wanted, hitbox| match hitbox.bone {
        Some(_) => JointSet::ALL,
        None => wanted.with_chain(hitbox.joint),
    }));
    for hitbox in hitboxes {
        let bone = hitbox.bone.as_ref().map(|_| pose.joint(carrier(character, hitbox), &roles));
        take(hitbox, bone.as_ref().unwrap_or(&roles[hitbox.joint as usize]).carry(hitbox));
    }
}

/// One of [`pose`]'s hitboxes, bit for bit.
pub fn pose_one(character: &Character, hitbox: &Hitbox, motion: &BodyMotion, time: Instant) -> Shape {
    let frame = match character.baked_rig() {
        Some(rig) => {
            let (pose, joint) = (RigPose::new(rig, &character.movement, motion, time), carrier(character, hitbox));
            let wanted =
                if hitbox.bone.is_some() { JointSet::ALL } else { JointSet::default().with_chain(hitbox.joint) };
            pose.joint(joint, &pose.roles(wanted))
        }
        None => procedural::joint(character, motion, time, hitbox.joint),
    };
    frame.carry(hitbox)
}

/// The place in [`joints`] of the joint that carries a hitbox.
pub fn carrier(character: &Character, hitbox: &Hitbox) -> usize {
    hitbox.bone.as_ref().and_then(|name| character.baked_rig()?.find(name)).unwrap_or(hitbox.joint as usize)
}

/// The role of a joint of [`joints`], or of the nearest that it hangs from.
pub fn role_of(character: &Character, joint: usize) -> Joint {
    character.baked_rig().map_or_else(|| Joint::ALL[joint], |rig| rig.joints[joint].role)
}

/// The frame that a hitbox's own numbers are in, its rotation included.
pub fn hitbox_frame(character: &Character, hitbox: &Hitbox, motion: &BodyMotion, time: Instant) -> JointFrame {
    joints(character, motion, time)[carrier(character, hitbox)].turned_for(hitbox)
}

/// Every joint: the roles by `Joint as usize`, and then the rest of a rig's in its order.
pub fn joints(character: &Character, motion: &BodyMotion, time: Instant) -> Vec<JointFrame> {
    let Some(rig) = character.baked_rig() else {
        return Joints::new(character, motion, time, JointSet::ALL).frames.to_vec();
    };
    let pose = RigPose::new(rig, &character.movement, motion, time);
    let mut frames = pose.roles(JointSet::ALL).to_vec();
    for (index, joint) in rig.joints.iter().enumerate().skip(Joint::COUNT) {
        frames.push(pose.child(index, joint.parent.map(|parent| &frames[parent])));
    }
    frames
}

/// Where the right hand holds the weapon, whose barrel runs along the frame's −Z.
pub fn grip(character: &Character, motion: &BodyMotion, time: Instant) -> JointFrame {
    match character.baked_rig() {
        Some(rig) => RigPose::new(rig, &character.movement, motion, time).grip(motion),
        None => Joints::new(character, motion, time, JointSet::default()).grip,
    }
}

/// No part of a living body is further than this from [`hips`], in any pose.
pub fn reach(character: &Character) -> f32 {
    let (rig, bones) = (character.baked_rig(), &character.skeleton);
    let shape_reach = character.shapes.iter().map(|hitbox| {
        let joint = match rig {
            Some(rig) => blend::joint_reach(rig, carrier(character, hitbox)),
            None => procedural::joint_reach(bones, hitbox.joint),
        };
        let length = |point: [f32; 3]| Vec3::from(point).length();
        joint
            + match hitbox.shape {
                Solid::Sphere { center, radius } => length(center) + radius,
                Solid::Capsule { a, b, radius } if hitbox.rotation_deg == [0.0; 3] => length(a).max(length(b)) + radius,
                Solid::Capsule { a, b, radius } => {
                    length(hitbox.shape.center()) + Vec3::from(a).distance(b.into()) / 2.0 + radius
                }
                Solid::Box { center, half } => length(center) + length(half),
            }
    });
    shape_reach.fold(0.0, f32::max) + rig.map_or_else(|| procedural::sway_m(bones), blend::sway_m)
}

/// The point between a living body's hips, without the small motions that depend on time.
pub fn hips(character: &Character, motion: &BodyMotion) -> Vec3 {
    let height = match character.baked_rig() {
        Some(rig) => blend::hip_height(rig, &character.movement, motion),
        None => procedural::hip_height(character, motion),
    };
    motion.position + Vec3::Y * height
}

/// After this long, a stance that is held repeats.
pub fn period(character: &Character, stance: HeldPose) -> Span {
    let (slot, own_s) = match stance {
        HeldPose::Stand => (ClipSlot::Stand, BREATH_PERIOD_S),
        HeldPose::Run => (ClipSlot::RunForward, STRIDE_PERIOD_S),
        HeldPose::Sprint => (ClipSlot::Sprint, STRIDE_PERIOD_S),
        HeldPose::Crouch => (ClipSlot::Crouch, BREATH_PERIOD_S),
        HeldPose::Slide => (ClipSlot::Slide, BREATH_PERIOD_S),
        HeldPose::Jump => (ClipSlot::Jump, BREATH_PERIOD_S),
    };
    Span::from_secs(character.baked_rig().map_or(own_s, |rig| rig.clips[slot as usize].period_s.into()))
}
