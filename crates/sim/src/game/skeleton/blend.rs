//! A baked rig's joints: its clips blended by a body's motion, with the spine bent to the aim.
//!
//! Quaternions are plain vectors here, and only their lanes are added and multiplied. glam's own products add in
//! another order on each processor, and a client and its server must get the same bits.

use glam::{Mat3, Vec3, Vec4, Vec4Swizzles};
use smallvec::SmallVec;

use super::frame::JointFrame;
use super::procedural::carried;
use crate::assets::character::Movement;
use crate::assets::rig::{BakedClip, BakedRig, ClipSlot, Joint, JointSet, PackedRotation};
use crate::game::body::BodyMotion;
use crate::game::world::cycle;
use crate::time::Instant;

/// A blend of rotations lets the feet sink or rise. The body is moved by up to this much to put them back.
const MOST_PLANTING_M: f32 = 0.15;
/// A clip with less weight is left out.
const LEAST_WEIGHT: f32 = 0.004;
/// A body has taken on its death clip after this share of its fall.
const DEATH_FADE: f32 = 0.2;

/// How much of the aim's pitch each role takes.
#[rustfmt::skip]
const BEND: [f32; Joint::COUNT] = [
    0.0, 0.1, 0.25, 0.4, 0.7, 1.0,
    0.4, 1.0, 1.0, 1.0, 0.4, 1.0, 1.0, 1.0,
    0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0,
];

type ClipWeights = SmallVec<[(ClipSlot, f32); 4]>;

/// They add up to 1.
fn clip_weights(movement: &Movement, motion: &BodyMotion, (sin, cos): (f32, f32)) -> ClipWeights {
    let (mut weights, mut left) = (ClipWeights::new(), 1.0);
    let mut add = |slot, weight: f32| weights.extend((weight > LEAST_WEIGHT).then_some((slot, weight)));
    let mut take = |share: f32| {
        let taken = left * share.clamp(0.0, 1.0);
        left -= taken;
        taken
    };
    add(ClipSlot::Death, take(motion.fall / DEATH_FADE));
    add(ClipSlot::Slide, take(motion.slide));
    let crouched = take(motion.crouch);
    add(ClipSlot::Jump, take(motion.tuck));
    add(ClipSlot::Sprint, take(motion.sprint));
    let upright = take(1.0);

    let Vec3 { x, z, .. } = motion.velocity;
    let (ahead, aside, speed) = (x * sin - z * cos, x * cos + z * sin, (x * x + z * z).sqrt());
    let sideways = aside.abs() / (ahead.abs() + aside.abs()).max(f32::MIN_POSITIVE);
    let [run, crouch_walk] = ClipSlot::GAITS;
    for (weight, still, gait, top_mps) in [
        (upright, ClipSlot::Stand, run, movement.run_mps),
        (crouched, ClipSlot::Crouch, crouch_walk, movement.crouch_mps),
    ] {
        let moving = weight * (speed / top_mps.max(0.1)).min(1.0);
        add(still, weight - moving);
        add(gait[usize::from(ahead < 0.0)], moving * (1.0 - sideways));
        add(gait[2 + usize::from(aside > 0.0)], moving * sideways);
    }
    let sum: f32 = weights.iter().map(|(_, weight)| weight).sum();
    weights.iter_mut().for_each(|(_, weight)| *weight /= sum);
    weights
}

/// The height of the pelvis, without the motions that depend on time.
pub fn hip_height(rig: &BakedRig, movement: &Movement, motion: &BodyMotion) -> f32 {
    let weights = clip_weights(movement, motion, libm::sincosf(motion.look.yaw.to_radians()));
    weights.iter().map(|(slot, weight)| rig.clips[*slot as usize].hips_m * weight).sum()
}

/// How far a living body's pelvis can be from [`hip_height`].
pub fn sway_m(rig: &BakedRig) -> f32 {
    let sway = |clip: &BakedClip| {
        clip.places.iter().map(|place| place.truncate().distance(Vec3::Y * clip.hips_m)).fold(0.0, f32::max)
    };
    rig.clips.iter().take(ClipSlot::Death as usize).map(sway).fold(0.0, f32::max) + MOST_PLANTING_M + 0.01
}

/// How far a joint can be from the pelvis.
pub fn joint_reach(rig: &BakedRig, joint: usize) -> f32 {
    let (mut reach, mut at) = (0.0, joint);
    while let Some(parent) = rig.joints[at].parent {
        (reach, at) = (reach + rig.joints[at].offset.length(), parent);
    }
    if at == Joint::Pelvis as usize {
        return reach;
    }
    reach + rig.joints[at].offset.length() + rig.clips.iter().map(|clip| clip.hips_m.abs()).fold(0.0, f32::max)
}

/// One clip's part in a pose: two frames, and the weight of each.
struct WeightedFrames<'a> {
    from: &'a [PackedRotation],
    to: &'a [PackedRotation],
    weights: [f32; 2],
}

impl WeightedFrames<'_> {
    #[inline]
    fn rotation(&self, track: usize) -> Vec4 {
        self.from[track].scaled() * self.weights[0] + self.to[track].scaled() * self.weights[1]
    }
}

/// All that the joints of one pose have in common.
pub struct RigPose<'a> {
    rig: &'a BakedRig,
    clips: SmallVec<[WeightedFrames<'a>; 4]>,
    /// The body's facing, and what looking up or down adds to that quaternion.
    level: Vec4,
    bend: Vec4,
    ads: f32,
    ground: JointFrame,
    /// The pelvis in the body's own axes, and the height that the lower ankle should have.
    place: Vec4,
}

impl<'a> RigPose<'a> {
    pub fn new(rig: &'a BakedRig, movement: &Movement, motion: &BodyMotion, time: Instant) -> Self {
        let (sin, cos) = libm::sincosf(motion.look.yaw.to_radians() / 2.0);
        let level = Vec4::new(0.0, -sin, 0.0, cos);
        let weights = clip_weights(movement, motion, (2.0 * sin * cos, cos * cos - sin * sin));
        let (sin, cos) = libm::sincosf(motion.look.pitch.to_radians() * (1.0 - motion.fall) / 2.0);
        let mut pose = Self {
            rig,
            clips: SmallVec::new(),
            level,
            bend: product(level, Vec4::new(sin, 0.0, 0.0, cos)) - level,
            ads: motion.ads * (1.0 - motion.fall),
            ground: JointFrame { origin: motion.position, axes: axes(level) },
            place: Vec4::ZERO,
        };
        for (slot, weight) in weights {
            let clip = &rig.clips[slot as usize];
            let played = if slot == ClipSlot::Death { motion.fall } else { cycle(time, clip.period_s.into()) };
            let at = played.clamp(0.0, 1.0) * (clip.places.len() - 1) as f32;
            let frame = (at as usize).min(clip.places.len() - 2);
            let weights = [1.0 - (at - frame as f32), at - frame as f32].map(|share| share * weight);
            pose.place += clip.places[frame] * weights[0] + clip.places[frame + 1] * weights[1];
            let (from, to) = clip.rotations[frame * rig.tracks..].split_at(rig.tracks);
            pose.clips.push(WeightedFrames { from, to, weights });
        }
        pose
    }

    #[inline]
    fn axes(&self, track: usize, role: Joint) -> Mat3 {
        let mut rotation = Vec4::ZERO;
        for (index, clip) in self.clips.iter().enumerate() {
            let own = clip.rotation(track);
            rotation += if index > 0 && dot(rotation, own) < 0.0 { -own } else { own };
        }
        if self.ads > 0.0 {
            let raised = self.rig.ads[role as usize].scaled() * (self.ads / PackedRotation::UNIT);
            rotation = product(raised + Vec4::W * (1.0 - self.ads), rotation);
        }
        axes(product(self.level + self.bend * BEND[role as usize], rotation))
    }

    /// The roles' frames. Only those that are `wanted`, which must hold each one's parent, are worked out.
    pub fn roles(&self, wanted: JointSet) -> [JointFrame; Joint::COUNT] {
        let is_blend = self.clips.len() > 1;
        let wanted = if is_blend { wanted.with_chain(Joint::LeftFoot).with_chain(Joint::RightFoot) } else { wanted };
        let pelvis = JointFrame { origin: self.ground.point(self.place.truncate()), axes: self.axes(0, Joint::Pelvis) };
        let mut frames = [pelvis; Joint::COUNT];
        for (index, joint) in self.rig.joints[..Joint::COUNT].iter().enumerate() {
            if let Some(parent) = joint.parent.filter(|_| wanted.has(joint.role)) {
                let origin = frames[parent].point(joint.offset);
                frames[index] = JointFrame { origin, axes: self.axes(index, joint.role) };
            }
        }
        if is_blend {
            let [left, right] = [Joint::LeftFoot, Joint::RightFoot].map(|foot| frames[foot as usize].origin.y);
            let lift = (self.ground.origin.y + self.place.w - left.min(right)).clamp(-MOST_PLANTING_M, MOST_PLANTING_M);
            frames.iter_mut().for_each(|frame| frame.origin.y += lift);
        }
        frames
    }

    /// A joint that has no role, from its parent's frame.
    pub fn child(&self, joint: usize, parent: Option<&JointFrame>) -> JointFrame {
        let (joint, parent) = (&self.rig.joints[joint], parent.unwrap_or(&self.ground));
        let axes = joint.track.map_or(parent.axes, |track| self.axes(track, joint.role));
        JointFrame { origin: parent.point(joint.offset), axes }
    }

    /// Any joint, from the frames of all roles.
    pub fn joint(&self, joint: usize, roles: &[JointFrame; Joint::COUNT]) -> JointFrame {
        let (mut chain, mut top) = (SmallVec::<[usize; 8]>::new(), Some(joint));
        while let Some(at) = top.filter(|at| *at >= Joint::COUNT) {
            chain.push(at);
            top = self.rig.joints[at].parent;
        }
        let start = top.map_or(self.ground, |role| roles[role]);
        chain.iter().rfold(start, |parent, at| self.child(*at, Some(&parent)))
    }

    pub fn grip(&self, motion: &BodyMotion) -> JointFrame {
        let hand = self.roles(JointSet::default().with_chain(Joint::RightHand))[Joint::RightHand as usize];
        JointFrame { origin: hand.point(self.rig.palm), axes: carried(axes(self.level + self.bend), motion) }
    }
}

#[inline]
fn dot(a: Vec4, b: Vec4) -> f32 {
    let lanes = a * b;
    (lanes.x + lanes.y) + (lanes.z + lanes.w)
}

/// The rotation that does `b`, then `a`.
#[inline]
fn product(a: Vec4, b: Vec4) -> Vec4 {
    a.wwww() * b
        + a.xxxx() * b.wzyx() * Vec4::new(1.0, -1.0, 1.0, -1.0)
        + a.yyyy() * b.zwxy() * Vec4::new(1.0, 1.0, -1.0, -1.0)
        + a.zzzz() * b.yxwz() * Vec4::new(-1.0, 1.0, 1.0, -1.0)
}

/// The axes of a quaternion of any length. One of no length has the identity's.
#[inline]
fn axes(rotation: Vec4) -> Mat3 {
    let length_squared = dot(rotation, rotation);
    let scaled = rotation * if length_squared > 1e-12 { 2.0 / length_squared } else { 0.0 };
    let ([xx, yy, zz, _], [xy, yz, zx, _]) = ((rotation * scaled).to_array(), (rotation * scaled.yzxw()).to_array());
    let [wx, wy, wz, _] = (rotation.wwww() * scaled).to_array();
    Mat3::from_cols(
        Vec3::new(1.0 - yy - zz, xy + wz, zx - wy),
        Vec3::new(xy - wz, 1.0 - xx - zz, yz + wx),
        Vec3::new(zx + wy, yz - wx, 1.0 - xx - yy),
    )
}
