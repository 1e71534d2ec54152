//! Any humanoid's clip, sampled as rotations of the rig's joints.

use glam::{Affine3A, Mat3A, Quat, Vec3};
use hitlab_sim::assets::rig::{Joint, JointRoles};
use hitlab_sim::model::{AnimationClip, Model};

use super::joints::RigLayout;
use super::take::{ClipTake, TakeFrame};
use crate::character::error::CharacterError;
use crate::character::humanoid::{Humanoid, rotation_of};
use crate::character::roles::{find_roles, named_roles, node_labels};
use crate::character::words::bare;

const FRAMES_PER_S: f32 = 30.0;
/// A longer clip is sampled more coarsely.
const MOST_FRAMES: f32 = 120.0;
/// The least and the greatest length that a clip is played at.
const PERIODS_S: (f32, f32) = (0.1, 600.0);

/// How long the toes are, beside the foot from ankle to ball.
const TOES_SHARE: f32 = 0.5;

/// A file's skeleton, matched to the rig.
pub struct ClipSource<'a> {
    body: Humanoid<'a>,
    /// For each joint of the rig: the node that drives it, and what turns that node's axes into the joint's.
    drivers: Vec<Option<(usize, Mat3A)>>,
    /// The heel and the ball, from the ankle.
    sole: [Vec3; 2],
}

impl<'a> ClipSource<'a> {
    /// `roles` are the target's, which a file of the same rig shares.
    pub fn new(
        model: &'a Model,
        target: &Humanoid,
        layout: &RigLayout,
        roles: &JointRoles,
    ) -> Result<Self, CharacterError> {
        let labels = node_labels(model);
        let body = Humanoid::new(model, named_roles(&labels, roles).or_else(|_| find_roles(model))?)?;
        let is_same = is_same_rig(&body, target);
        let own_axes = body.neutral_axes();
        let driver = |(index, node): (usize, &Option<usize>)| match (node, body.roles.get(index)) {
            // The target knows these bones' axes best: a file of clips may rest in any pose.
            (Some(node), role) if is_same => {
                let named = || labels.iter().position(|label| bare(label) == bare(&layout.joints[index].name));
                Some((role.map_or_else(named, |role| *role)?, target.to_rig_axes(*node, layout.axes[index])))
            }
            (_, role) => role?.map(|node| (node, body.to_rig_axes(node, own_axes[index]))),
        };
        let drivers = layout.nodes.iter().enumerate().map(driver).collect();
        let measured = if is_same { target } else { &body };
        let toes = (measured.place(Joint::LeftToes) - measured.place(Joint::LeftFoot)) / measured.leg_length();
        let ball =
            if toes.z < 0.0 { Vec3::new(0.0, toes.y.min(0.0) - 0.02, toes.z) } else { Vec3::new(0.0, -0.09, -0.16) };
        Ok(Self { body, drivers, sole: [ball.with_z(-0.35 * ball.z), ball] })
    }

    /// From its first moment to its last, both included.
    pub fn sample(&self, clip: &AnimationClip, layout: &RigLayout) -> ClipTake {
        let steps = (clip.duration_s * FRAMES_PER_S).round().clamp(1.0, MOST_FRAMES);
        let frames = (0..=steps as usize)
            .map(|step| self.frame(&self.body.model.frames_at(clip, clip.duration_s * step as f32 / steps), layout));
        ClipTake { period_s: clip.duration_s.clamp(PERIODS_S.0, PERIODS_S.1), frames: frames.collect() }
    }

    fn frame(&self, nodes: &[Affine3A], layout: &RigLayout) -> TakeFrame {
        let upright = |node: usize| self.body.upright * nodes[node];
        let driven = |index: usize| {
            let (node, to_rig) = self.drivers[index]?;
            Some(rotation_of(upright(node).matrix3 * to_rig)).filter(|rotation| rotation.is_finite())
        };
        let role = |joint: Joint| driven(joint as usize);
        let mut rotations: Vec<Quat> = Vec::new();
        for (index, joint) in layout.joints.iter().enumerate() {
            let parent = joint.parent.map_or(Quat::IDENTITY, |parent| rotations[parent]);
            let halfway = |to: Joint| role(to).map(|to| parent.slerp(to, 0.5));
            rotations.push(
                match Joint::ALL.get(index) {
                    None if joint.parent.is_none() => None,
                    // The arms hang from the top of the back, however many joints it has.
                    Some(Joint::Chest) if layout.nodes[Joint::UpperChest as usize].is_none() => {
                        role(Joint::UpperChest).or(role(Joint::Chest))
                    }
                    Some(Joint::Spine) => role(Joint::Spine).or(halfway(Joint::Chest)),
                    Some(Joint::Neck) => role(Joint::Neck).or(halfway(Joint::Head)),
                    _ => driven(index),
                }
                .unwrap_or(parent),
            );
        }
        let place = |joint| Vec3::from(upright(self.body.node(joint)).translation) / self.body.leg_length();
        let soles = Joint::LEGS.map(|[_, _, foot, toes]| {
            let [heel, ball] = self.sole.map(|point| (rotations[foot as usize] * point).y);
            let tip = ball + (rotations[toes as usize] * Vec3::Z * self.sole[1].z * TOES_SHARE).y;
            place(foot) + Vec3::Y * heel.min(ball).min(tip)
        });
        TakeFrame { rotations, pelvis: place(Joint::Pelvis), soles }
    }
}

/// Whether the two have the same names, and each bone runs the same way from its parent's own axes in both.
fn is_same_rig(one: &Humanoid, other: &Humanoid) -> bool {
    Joint::ALL.into_iter().filter(|joint| !joint.is_optional()).all(|joint| {
        let [node, twin] = [one, other].map(|body| &body.model.nodes[body.node(joint)]);
        let [way, twins_way] = [node, twin].map(|node| node.rest.translation.normalize_or_zero());
        let is_long_bone = joint.parent().is_some_and(|parent| !parent.is_optional() && parent != Joint::Pelvis);
        bare(&node.name) == bare(&twin.name) && (!is_long_bone || way == twins_way || way.dot(twins_way) > 0.98)
    })
}
