//! A clip on its way into a rig, and the changes that make it fit a stance.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};
use hitlab_sim::assets::rig::{Joint, RigJoint};
use hitlab_sim::game::skeleton::BLADE_RAD;
use hitlab_sim::quantile;

use crate::character::roles::greatest;

/// Feet that rise no more than this, in leg lengths, are on the floor.
const PLANTED: f32 = 0.025;
/// A pelvis that rises or drops more than this, in leg lengths, takes off and lands within the clip.
const ONE_SHOT: f32 = 0.2;
/// Feet that part and close by more than this, in leg lengths, are walking.
const STRIDE: f32 = 0.15;
/// How far a head is turned from where its clip has it to the aim.
const HEAD_TO_AIM: f32 = 0.8;
/// The most strides that are looked for in one clip.
const MOST_STRIDES: usize = 8;

/// Lengths are in leg lengths, so that they fit any body.
#[derive(Clone)]
pub struct TakeFrame {
    /// For each joint of the rig, from the body's axes.
    pub rotations: Vec<Quat>,
    pub pelvis: Vec3,
    /// The lowest point of each sole, left and then right.
    pub soles: [Vec3; 2],
}

/// Evenly spaced frames. A loop does not repeat its first.
#[derive(Clone)]
pub struct ClipTake {
    pub period_s: f32,
    pub frames: Vec<TakeFrame>,
}

impl TakeFrame {
    pub fn lower_sole(&self) -> f32 {
        self.soles[0].y.min(self.soles[1].y)
    }

    /// The turn about Y of a role's X axis.
    fn yaw(&self, joint: Joint) -> f32 {
        let right = self.rotations[joint as usize] * Vec3::X;
        libm::atan2f(-right.z, right.x)
    }

    /// Turns the chest and the head to the aim, and gives the arms the rotations that `hold` has for them.
    pub fn hold_weapon(&mut self, hold: &Self, joints: &[RigJoint]) {
        let chest = Quat::from_rotation_y(BLADE_RAD - self.yaw(Joint::UpperChest));
        let head = Quat::IDENTITY.slerp(self.rotations[Joint::Head as usize].inverse(), HEAD_TO_AIM);
        let part = |share| Quat::IDENTITY.slerp(chest, share);
        for (index, joint) in joints.iter().enumerate() {
            let turn = match joint.role {
                Joint::Spine => part(0.35),
                Joint::Chest if joints[Joint::UpperChest as usize].name.is_empty() => chest,
                Joint::Chest => part(0.7),
                Joint::UpperChest => chest,
                Joint::Neck => chest.slerp(head, 0.5),
                Joint::Head => head,
                _ => Quat::IDENTITY,
            };
            self.rotations[index] = match joint.role {
                Joint::LeftShoulder | Joint::RightShoulder => self.rotations[Joint::UpperChest as usize],
                role if Joint::ARMS.as_flattened().contains(&role) => hold.rotations[index],
                _ => turn * self.rotations[index],
            };
        }
    }

    /// Whether both forearms point ahead, as they do around a raised weapon.
    pub fn has_arms_raised(&self) -> bool {
        Joint::ARMS.iter().all(|arm| (self.rotations[arm[2] as usize] * Vec3::NEG_Y).z < -0.6)
    }
}

impl ClipTake {
    fn range(&self, of: impl Fn(&TakeFrame) -> f32) -> (f32, f32) {
        self.frames.iter().map(of).fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(it), high.max(it)))
    }

    pub fn steps(&self) -> bool {
        [Vec3::X, Vec3::Z].into_iter().any(|axis| {
            let (low, high) = self.range(|frame| (frame.soles[0] - frame.soles[1]).dot(axis));
            high - low > 2.0 * STRIDE
        })
    }

    /// How high the lower foot is over the floor in each frame. The floor is not its very lowest, which may sink in.
    pub fn clearances(&self) -> Vec<f32> {
        let soles = quantile::sorted(self.frames.iter().map(|frame| f64::from(frame.lower_sole())));
        let floor = soles[soles.len() / 7] as f32;
        self.frames.iter().map(|frame| (frame.lower_sole() - floor - PLANTED).max(0.0)).collect()
    }

    /// Takes out the travel between the first frame and the last, and drops the last, which a loop repeats.
    pub fn loop_in_place(&mut self) {
        let count = self.frames.len() - 1;
        let travel = (self.frames[count].pelvis - self.frames[0].pelvis).with_y(0.0);
        self.frames.truncate(count);
        for (index, frame) in self.frames.iter_mut().enumerate() {
            frame.pelvis -= travel * index as f32 / count as f32;
        }
    }

    /// Moves a clip that was made away from its file's origin onto it. `anchor` is where its pelvis is.
    pub fn center(&mut self, anchor: Vec3) {
        let away = anchor.with_y(0.0);
        if away.length() > 0.5 {
            self.frames.iter_mut().for_each(|frame| frame.pelvis -= away);
        }
    }

    /// Of a clip that goes into a stance and out of it again, keeps the frame furthest along `way`: up or down.
    pub fn hold_peak(&mut self, way: f32) {
        let (low, high) = self.range(|frame| frame.pelvis.y);
        if high - low > ONE_SHOT {
            let mut peak = greatest(self.frames.drain(..), |frame| way * frame.pelvis.y).expect("a take has frames");
            peak.pelvis *= Vec3::Y;
            self.frames = vec![peak];
        }
    }

    /// How many strides the clip has, and the share of one at which the left foot is highest.
    fn rhythm(&self) -> (usize, f32) {
        let wave = |strides: usize| -> Vec2 {
            let angle = |index: usize| TAU * (strides * index) as f32 / self.frames.len() as f32;
            let lifts = self.frames.iter().map(|frame| frame.soles[0].y - frame.soles[1].y);
            lifts.enumerate().map(|(index, lift)| Vec2::from_angle(angle(index)) * lift).sum()
        };
        let counts = 1..=MOST_STRIDES.min(self.frames.len() / 4).max(1);
        let strides = greatest(counts, |strides| wave(*strides).length()).expect("one is tried");
        (strides, wave(strides).to_angle() / TAU)
    }

    /// Makes its feet keep time with the `lead`'s, so that the two can be blended.
    pub fn keep_step_with(&mut self, lead: &Self) {
        let ((strides, phase), (lead_strides, lead_phase)) = (self.rhythm(), lead.rhythm());
        self.period_s = lead.period_s / lead_strides as f32 * strides as f32;
        let late = (phase - lead_phase).rem_euclid(1.0) * self.frames.len() as f32 / strides as f32;
        let late = late.round() as usize % self.frames.len();
        self.frames.rotate_left(late);
    }
}
