//! Animation: joints and hitboxes as a pure function of a body's networked state and the server's time.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Mat3, Quat, Vec3};
use hitlab_rewind::geometry::Shape;

use super::body::BodyMotion;
use super::world::cycle;
use crate::assets::character::{Character, Joint, Skeleton, Solid};
use crate::time::Instant;

/// The gait keeps time with the clock, and its stride grows with speed.
const STRIDE_PERIOD_S: f64 = 0.56;
const BREATH_PERIOD_S: f64 = 3.4;
/// The chest is turned so that the left hand reaches the front of the weapon.
const BLADE_RAD: f32 = -0.35;

/// A position and three axes. Matrices cost less than quaternions here, where most frames come from directions.
#[derive(Clone, Copy, Debug)]
pub struct JointFrame {
    pub origin: Vec3,
    pub axes: Mat3,
}

impl JointFrame {
    pub fn point(&self, local: Vec3) -> Vec3 {
        self.origin + self.axes * local
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_mat3(&self.axes)
    }
}

/// The hitboxes in world space, in the character's order.
pub fn pose(character: &Character, motion: &BodyMotion, time: Instant) -> impl ExactSizeIterator<Item = Shape> {
    let joints = Joints::new(character, motion, time).frames;
    character.shapes.iter().map(move |hitbox| {
        let frame = &joints[hitbox.joint as usize];
        let place = |local: [f32; 3]| frame.point(local.into()).to_array();
        match hitbox.shape {
            Solid::Sphere { center, radius } => Shape::Sphere { center: place(center), radius },
            Solid::Capsule { a, b, radius } => Shape::Capsule { a: place(a), b: place(b), radius },
            Solid::Box { center, half } => {
                Shape::Box { center: place(center), half, rotation: frame.rotation().into() }
            }
        }
    })
}

/// Where the right hand holds the weapon, whose barrel runs along the frame's −Z.
pub fn grip(character: &Character, motion: &BodyMotion, time: Instant) -> JointFrame {
    Joints::new(character, motion, time).grip
}

/// No part of a living body is further than this from the point between its hips, in any pose.
pub fn reach(character: &Character) -> f32 {
    let bones = &character.skeleton;
    let torso = bones.waist_m + bones.chest_m;
    let shoulder = torso + bones.shoulders_m / 2.0;
    let hip = bones.hips_m / 2.0;
    let shape_reach = character.shapes.iter().map(|hitbox| {
        let joint = match hitbox.joint {
            Joint::Pelvis => 0.0,
            Joint::Chest => bones.waist_m,
            Joint::Neck => torso,
            Joint::Head => torso + bones.neck_m,
            Joint::LeftUpperArm | Joint::RightUpperArm => shoulder,
            Joint::LeftForearm | Joint::RightForearm => shoulder + bones.upper_arm_m,
            Joint::LeftThigh | Joint::RightThigh => hip,
            Joint::LeftShin | Joint::RightShin => hip + bones.thigh_m,
            Joint::LeftFoot | Joint::RightFoot => hip + bones.thigh_m + bones.shin_m,
        };
        let length = |point: [f32; 3]| Vec3::from(point).length();
        joint
            + match hitbox.shape {
                Solid::Sphere { center, radius } => length(center) + radius,
                Solid::Capsule { a, b, radius } => length(a).max(length(b)) + radius,
                Solid::Box { center, half } => length(center) + length(half),
            }
    });
    // Breathing and the bounce of a run move the hips this far from `hips`.
    shape_reach.fold(0.0, f32::max) + 0.1 * bones.thigh_m.max(1.0)
}

/// The point between a living body's hips, without the small motions that depend on time.
pub fn hips(character: &Character, motion: &BodyMotion) -> Vec3 {
    motion.position + Vec3::Y * hip_height(character, motion)
}

/// Every joint, by `Joint as usize`.
pub fn joints(character: &Character, motion: &BodyMotion, time: Instant) -> [JointFrame; Joint::COUNT] {
    Joints::new(character, motion, time).frames
}

fn hip_height(character: &Character, motion: &BodyMotion) -> f32 {
    let bones = &character.skeleton;
    let standing = bones.ankle_m + (bones.thigh_m + bones.shin_m) * 0.975;
    // Leaning supplies the rest of the drop.
    let crouched = standing - (character.eye_m - character.crouched_eye_m) * 0.92 * motion.crouch;
    (crouched - character.stoop_m(0.0, motion.slide) * 0.92).max(bones.ankle_m)
}

struct Joints {
    frames: [JointFrame; Joint::COUNT],
    grip: JointFrame,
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

impl Joints {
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
        let mut joints = Self { frames: [pelvis; Joint::COUNT], grip: pelvis };
        joints.upper_body(bones, &root, motion);
        joints.legs(bones, &root, &gait, motion);
        joints
    }

    fn upper_body(&mut self, bones: &Skeleton, root: &JointFrame, motion: &BodyMotion) {
        let pitch = motion.look.pitch.to_radians() * (1.0 - motion.fall);
        let aim = root.axes * Mat3::from_rotation_x(pitch);
        let backward = 0.88 * motion.slide - 0.24 * motion.sprint;
        let lean = root.axes * Mat3::from_rotation_x(0.3 * pitch - 0.06 - 0.4 * motion.crouch + backward);
        let chest = JointFrame {
            origin: self.frames[Joint::Pelvis as usize].point(Vec3::Y * bones.waist_m),
            axes: lean * Mat3::from_rotation_y(BLADE_RAD),
        };
        let neck = JointFrame { origin: chest.point(Vec3::Y * bones.chest_m), axes: lean };
        self.frames[Joint::Chest as usize] = chest;
        self.frames[Joint::Neck as usize] = neck;
        self.frames[Joint::Head as usize] = JointFrame { origin: neck.point(Vec3::Y * bones.neck_m), axes: aim };

        let arm = bones.upper_arm_m + bones.forearm_m;
        let hold = Vec3::new(0.2 - 0.1 * motion.ads, -0.36 + 0.2 * motion.ads, -0.42) * arm;
        self.grip = JointFrame { origin: neck.origin + aim * hold, axes: aim };
        if motion.sprint > 0.0 {
            // The weapon is carried low across the chest.
            self.grip.axes *= Mat3::from_rotation_y(0.8 * motion.sprint) * Mat3::from_rotation_x(-0.4 * motion.sprint);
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
