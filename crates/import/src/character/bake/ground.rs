//! A take set down on the floor by the model's own soles, and packed as the simulation takes it.

use glam::{Quat, Vec3};
use hitlab_sim::assets::rig::{BakedClip, ClipSlot, Joint, PackedRotation, RigJoint};

use super::take::{ClipTake, TakeFrame};

pub struct Grounding<'a> {
    pub joints: &'a [RigJoint],
    /// For each role, the outermost vertices that move with it, in its frame.
    pub outlines: &'a [Vec<Vec3>; Joint::COUNT],
    pub leg_m: f32,
    /// The height of the pelvis in the neutral pose.
    pub standing_m: f32,
}

impl Grounding<'_> {
    /// The lowest point of the roles that count, and the lower ankle, both over the pelvis.
    fn depths(&self, frame: &TakeFrame, counts: impl Fn(Joint) -> bool) -> (f32, f32) {
        let (mut heights, mut lowest) = ([0.0; Joint::COUNT], f32::MAX);
        for (index, joint) in self.joints[..Joint::COUNT].iter().enumerate() {
            if let Some(parent) = joint.parent {
                heights[index] = heights[parent] + (frame.rotations[parent] * joint.offset).y;
            }
            if counts(joint.role) {
                let up = frame.rotations[index].inverse() * Vec3::Y;
                let below = self.outlines[index].iter().map(|point| point.dot(up)).fold(0.0, f32::min);
                lowest = lowest.min(heights[index] + below);
            }
        }
        (lowest, heights[Joint::LeftFoot as usize].min(heights[Joint::RightFoot as usize]))
    }

    pub fn bake(&self, slot: ClipSlot, take: &ClipTake) -> BakedClip {
        let lies = matches!(slot, ClipSlot::Slide | ClipSlot::Death);
        let runs = slot == ClipSlot::Sprint || ClipSlot::GAITS[0].contains(&slot);
        let place = |(frame, clearance): (&TakeFrame, f32)| {
            let (lowest, ankle) = self.depths(frame, |role| {
                Joint::LEGS.as_flattened().contains(&role) || lies && !Joint::ARMS.as_flattened().contains(&role)
            });
            let height = match slot {
                // The game lifts the body, and the legs are drawn up under it.
                ClipSlot::Jump => self.standing_m.max(-lowest),
                _ if runs => clearance * self.leg_m - lowest,
                _ => -lowest,
            };
            (frame.pelvis * self.leg_m).with_y(height).extend(height + ankle)
        };
        let mut places: Vec<_> = take.frames.iter().zip(take.clearances()).map(place).collect();
        let hips_m = places.iter().map(|place| place.y).sum::<f32>() / places.len() as f32;
        let repeated = take.frames.first().filter(|_| slot != ClipSlot::Death);
        places.extend(repeated.map(|_| places[0]));

        let tracked: Vec<usize> = (0..self.joints.len()).filter(|at| self.joints[*at].track.is_some()).collect();
        let (mut rotations, mut before) = (Vec::new(), vec![Quat::IDENTITY; tracked.len()]);
        for frame in take.frames.iter().chain(repeated) {
            for (joint, before) in tracked.iter().zip(&mut before) {
                let rotation = frame.rotations[*joint];
                *before = if rotation.dot(*before) < 0.0 { -rotation } else { rotation };
                rotations.push(PackedRotation::new(*before));
            }
        }
        BakedClip { period_s: take.period_s, hips_m, places, rotations }
    }
}
