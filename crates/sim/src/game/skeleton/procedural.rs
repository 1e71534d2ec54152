//! Hitlab's own animation: the built-in skeleton's joints, from its bone lengths and a body's motion.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Mat3, Vec3};

use super::frame::JointFrame;
use crate::assets::character::{Character, Joint, Skeleton};
use crate::assets::rig::JointSet;
use crate::game::body::BodyMotion;
use crate::game::world::cycle;
use crate::time::Instant;

/// The gait keeps time with the clock, and its stride grows with speed.
pub const STRIDE_PERIOD_S: f64 = 0.56;
pub const BREATH_PERIOD_S: f64 = 3.4;
/// The chest is turned so that the left hand reaches the front of the weapon.
pub const BLADE_RAD: f32 = -0.35;
/// How far along the forearm, which runs from elbow to palm, the wrist is.
pub const WRIST_SHARE: f32 = 0.8;

/// How far each joint can be from the point between the hips.
pub fn joint_reach(bones: &Skeleton, joint: Joint) -> f32 {
    let torso = bones.waist_m + bones.chest_m;
    let shoulder = torso + bones.shoulders_m / 2.0;
    let hip = bones.hips_m / 2.0;
    let ankle = hip + bones.thigh_m + bones.shin_m;
    match joint {
        Joint::Pelvis => 0.0,
        Joint::Spine | Joint::Chest => bones.waist_m,
        Joint::UpperChest | Joint::Neck | Joint::LeftShoulder | Joint::RightShoulder => torso,
        Joint::Head => torso + bones.neck_m,
        Joint::LeftUpperArm | Joint::RightUpperArm => shoulder,
        Joint::LeftForearm | Joint::RightForearm => shoulder + bones.upper_arm_m,
        Joint::LeftHand | Joint::RightHand => shoulder + bones.upper_arm_m + bones.forearm_m,
        Joint::LeftThigh | Joint::RightThigh => hip,
        Joint::LeftShin | Joint::RightShin => hip + bones.thigh_m,
        Joint::LeftFoot | Joint::RightFoot => ankle,
        Joint::LeftToes | Joint::RightToes => ankle + toes(bones).length(),
    }
}

/// Breathing and the bounce of a run move the hips this far from [`hip_height`].
pub fn sway_m(bones: &Skeleton) -> f32 {
    0.1 * bones.thigh_m.max(1.0)
}

/// The ball of the foot, from the ankle.
fn toes(bones: &Skeleton) -> Vec3 {
    Vec3::new(0.0, -0.6, -1.5) * bones.ankle_m
}

/// How the weapon is turned from the aim.
pub fn carried(aim: Mat3, motion: &BodyMotion) -> Mat3 {
    if motion.sprint > 0.0 {
        // It is carried low across the chest.
        aim * (Mat3::from_rotation_y(0.8 * motion.sprint) * Mat3::from_rotation_x(-0.4 * motion.sprint))
    } else {
        aim
    }
}

pub fn hip_height(character: &Character, motion: &BodyMotion) -> f32 {
    let bones = &character.skeleton;
    let standing = bones.ankle_m + (bones.thigh_m + bones.shin_m) * 0.975;
    // Leaning supplies the rest of the drop.
    let crouched = standing - (character.eye_m - character.crouched_eye_m) * 0.92 * motion.crouch;
    (crouched - character.stoop_m(0.0, motion.slide) * 0.92).max(bones.ankle_m)
}

pub struct Joints {
    pub frames: [JointFrame; Joint::COUNT],
    pub grip: JointFrame,
}

/// Where the feet are in their cycle.
struct Gait {
    sin: f32,
    cos: f32,
    /// The body's velocity in its own frame, held to what its legs can span.
    stride: Vec3,
    /// From 0 at rest to 1 at a run.
    effort: f32,
}

/// The joints from the pelvis to the head, which need no limb to be solved.
struct Trunk {
    root: JointFrame,
    gait: Gait,
    pelvis: JointFrame,
    chest: JointFrame,
    neck: JointFrame,
    head: JointFrame,
}

impl Trunk {
    #[inline]
    fn new(character: &Character, motion: &BodyMotion, time: Instant) -> Self {
        let bones = &character.skeleton;
        let facing = Mat3::from_rotation_y(-motion.look.yaw.to_radians());
        let toppled = if motion.fall > 0.0 {
            facing * Mat3::from_rotation_x(motion.fall * motion.fall * FRAC_PI_2)
        } else {
            facing
        };
        let root = JointFrame { origin: motion.position + Vec3::Y * 0.12 * motion.fall, axes: toppled };
        let gait = Gait::new(bones, facing.transpose() * motion.velocity.with_y(0.0), motion, time);

        let breath = (2.0 * cycle(time, BREATH_PERIOD_S) - 1.0).abs();
        let bounce =
            (0.03 * gait.sin * gait.sin + 0.035) * gait.effort + 0.006 * breath * breath * (3.0 - 2.0 * breath);
        let pelvis = JointFrame {
            origin: root.point(Vec3::new(0.0, hip_height(character, motion) - bounce, 0.0)),
            axes: root.axes * Mat3::from_rotation_x(-0.3 * motion.crouch + 0.9 * motion.slide - 0.1 * motion.sprint),
        };
        let pitch = motion.look.pitch.to_radians() * (1.0 - motion.fall);
        let backward = 0.88 * motion.slide - 0.24 * motion.sprint;
        let lean = root.axes * Mat3::from_rotation_x(0.3 * pitch - 0.06 - 0.4 * motion.crouch + backward);
        let chest =
            JointFrame { origin: pelvis.point(Vec3::Y * bones.waist_m), axes: lean * Mat3::from_rotation_y(BLADE_RAD) };
        let neck = JointFrame { origin: chest.point(Vec3::Y * bones.chest_m), axes: lean };
        let head =
            JointFrame { origin: neck.point(Vec3::Y * bones.neck_m), axes: root.axes * Mat3::from_rotation_x(pitch) };
        Self { root, gait, pelvis, chest, neck, head }
    }
}

/// One joint's frame. Those that are aimed at cost a fraction of a whole pose.
pub fn joint(character: &Character, motion: &BodyMotion, time: Instant, joint: Joint) -> JointFrame {
    match joint {
        Joint::Head => Trunk::new(character, motion, time).head,
        Joint::Chest => Trunk::new(character, motion, time).chest,
        _ => Joints::new(character, motion, time, JointSet::default().with(joint)).frames[joint as usize],
    }
}

impl Joints {
    /// Only the frames that are `wanted` are sure to be right.
    pub fn new(character: &Character, motion: &BodyMotion, time: Instant, wanted: JointSet) -> Self {
        let (bones, trunk) = (&character.skeleton, Trunk::new(character, motion, time));
        let mut joints = Self { frames: [trunk.pelvis; Joint::COUNT], grip: trunk.pelvis };
        joints.upper_body(bones, &trunk, motion);
        joints.legs(bones, &trunk.root, &trunk.gait, motion);
        joints.in_between(bones, wanted);
        joints
    }

    /// The joints that do not bend in this animation, each of which rides on one that does.
    fn in_between(&mut self, bones: &Skeleton, wanted: JointSet) {
        let (collar, wrist) = (Vec3::Y * bones.chest_m * 0.82, Vec3::NEG_Y * bones.forearm_m * WRIST_SHARE);
        for (joint, carrier, offset) in [
            (Joint::Spine, Joint::Pelvis, Vec3::Y * bones.waist_m / 2.0),
            (Joint::UpperChest, Joint::Chest, Vec3::Y * bones.chest_m / 2.0),
            (Joint::LeftShoulder, Joint::Chest, collar),
            (Joint::RightShoulder, Joint::Chest, collar),
            (Joint::LeftHand, Joint::LeftForearm, wrist),
            (Joint::RightHand, Joint::RightForearm, wrist),
            (Joint::LeftToes, Joint::LeftFoot, toes(bones)),
            (Joint::RightToes, Joint::RightFoot, toes(bones)),
        ] {
            if wanted.has(joint) {
                let carrier = self.frames[carrier as usize];
                self.frames[joint as usize] = JointFrame { origin: carrier.point(offset), ..carrier };
            }
        }
    }

    fn upper_body(&mut self, bones: &Skeleton, &Trunk { chest, neck, head, .. }: &Trunk, motion: &BodyMotion) {
        self.frames[Joint::Chest as usize] = chest;
        self.frames[Joint::Neck as usize] = neck;
        self.frames[Joint::Head as usize] = head;

        let aim = head.axes;
        let arm = bones.upper_arm_m + bones.forearm_m;
        let hold = Vec3::new(0.2 - 0.1 * motion.ads, -0.36 + 0.2 * motion.ads, -0.42) * arm;
        self.grip = JointFrame { origin: neck.origin + aim * hold, axes: carried(aim, motion) };
        if motion.sprint > 0.0 {
            self.grip.origin += aim * Vec3::new(0.0, -0.12, 0.08) * arm * motion.sprint;
        }
        let hands =
            [(Joint::LeftUpperArm, -1.0, Vec3::new(-0.04, 0.03, -0.36) * arm), (Joint::RightUpperArm, 1.0, Vec3::ZERO)];
        for (joint, side, on_weapon) in hands {
            let shoulder = chest.point(Vec3::new(side * bones.shoulders_m / 2.0, bones.chest_m * 0.82, 0.0));
            let elbow_toward = aim * Vec3::new(side * 0.55, -0.8, 0.2);
            self.limb(joint, shoulder, self.grip.point(on_weapon), [bones.upper_arm_m, bones.forearm_m], elbow_toward);
        }
    }

    fn legs(&mut self, bones: &Skeleton, root: &JointFrame, gait: &Gait, motion: &BodyMotion) {
        let leg = bones.thigh_m + bones.shin_m;
        for (thigh, foot, side) in
            [(Joint::LeftThigh, Joint::LeftFoot, -1.0), (Joint::RightThigh, Joint::RightFoot, 1.0)]
        {
            let lift = (side * gait.cos).max(0.0) * 0.2 * gait.effort
                + (0.26 + 0.06 * side) * motion.tuck * (1.0 - 0.7 * motion.crouch);
            let stance = Vec3::new(side * bones.hips_m * 0.7, bones.ankle_m + lift * leg, side * 0.1 * leg);
            let hip = self.frames[Joint::Pelvis as usize].point(Vec3::X * side * bones.hips_m / 2.0);
            let (mut wanted, mut knee_toward, mut sole) =
                (stance + gait.stride * side * gait.sin, Vec3::new(side * 0.25, 0.2, -1.0), root.axes);
            if motion.slide > 0.0 {
                // The left leg leads on its heel, and the right is drawn up.
                let ahead = Vec3::new(stance.x, bones.ankle_m, (0.2 * side - 0.74) * leg);
                wanted = wanted.lerp(ahead, motion.slide);
                knee_toward = knee_toward.lerp(Vec3::new(0.3 + 0.4 * side, 1.0, -0.2), motion.slide);
                sole *= Mat3::from_rotation_x((0.6 - 0.45 * side) * motion.slide);
            }
            let ankle =
                self.limb(thigh, hip, root.point(wanted), [bones.thigh_m, bones.shin_m], root.axes * knee_toward);
            self.frames[foot as usize] = JointFrame { origin: ankle, axes: sole };
        }
    }

    /// Bends two bones from `start` toward `wanted`, sets the frames of `joint` and the next, and returns the end.
    fn limb(&mut self, joint: Joint, start: Vec3, wanted: Vec3, [upper, lower]: [f32; 2], bend_toward: Vec3) -> Vec3 {
        let (along, distance) = (wanted - start).normalize_and_length();
        let distance = distance.clamp((upper - lower).abs() + 0.01, upper + lower - 0.001);
        let hinge = bend_toward.cross(along).normalize_or(Vec3::X);
        let ahead = (upper * upper - lower * lower + distance * distance) / (2.0 * distance);
        let middle = start + along * ahead + along.cross(hinge) * (upper * upper - ahead * ahead).max(0.0).sqrt();
        let end = start + along * distance;
        let bone = |origin: Vec3, up: Vec3| JointFrame { origin, axes: Mat3::from_cols(-hinge, up, up.cross(hinge)) };
        self.frames[joint as usize] = bone(start, (start - middle) / upper);
        self.frames[joint as usize + 1] = bone(middle, (middle - end) / lower);
        end
    }
}

impl Gait {
    fn new(bones: &Skeleton, velocity: Vec3, motion: &BodyMotion, time: Instant) -> Self {
        let (sin, cos) = libm::sincosf(TAU * cycle(time, STRIDE_PERIOD_S));
        let leg = bones.thigh_m + bones.shin_m;
        let planted = (1.0 - motion.tuck) * (1.0 - motion.slide);
        // Sideways steps are short, so that the legs do not pass through each other.
        let stride = (velocity * Vec3::new(0.04, 0.0, 0.085)).clamp_length_max(0.45 * leg) * planted;
        Self { sin, cos, stride, effort: (velocity.length() / 4.0).min(1.0) * planted }
    }
}
