//! A model seen as a humanoid: turned to face −Z, in a neutral pose, with the rig's own axes laid on its joints.
//!
//! Those axes are what make retargeting simple. Two humanoids whose roles have the same axes are in the same pose,
//! whatever their bones' axes, lengths and rest poses are.

use glam::{Affine3A, Mat3, Mat3A, Quat, Vec3, Vec3A};
use hitlab_sim::assets::rig::Joint;
use hitlab_sim::model::Model;

use super::error::CharacterError;
use super::roles::{RoleNodes, greatest};

/// A rest pose that is less lopsided than this is taken as neutral, and the pose of the skin's binding is not tried.
const NEUTRAL: f32 = 0.1;
/// The cosines of the most that a back may lean from the legs' line, and that a facing is rounded to an axis.
const UPRIGHT: f32 = 0.62;
const NEARLY_ON_AXIS: f32 = 0.93;
/// The sine of the least bend from which an elbow's direction is taken.
const CLEAR_BEND: f32 = 0.3;

#[derive(Clone)]
pub struct Humanoid<'a> {
    pub model: &'a Model,
    pub roles: RoleNodes,
    /// From the model's space to one with Y up, in which it faces −Z.
    pub upright: Affine3A,
    /// Each node's frame in the neutral pose, facing −Z.
    pub neutral: Vec<Affine3A>,
}

/// The rotation in a matrix that may also scale.
pub fn rotation_of(matrix: Mat3A) -> Quat {
    let y = matrix.y_axis.normalize_or(Vec3A::Y);
    let z = matrix.x_axis.cross(y).normalize_or(y.any_orthonormal_vector());
    Quat::from_mat3a(&Mat3A::from_cols(y.cross(z), y, z)).normalize()
}

fn nearest_axis(direction: Vec3) -> Vec3 {
    let axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    greatest(axes, |axis| axis.dot(direction)).expect("there are six")
}

impl<'a> Humanoid<'a> {
    pub fn new(model: &'a Model, roles: RoleNodes) -> Result<Self, CharacterError> {
        let facing = |frames: Vec<Affine3A>, to_meters: Mat3| {
            let mut posed = Self { model, roles, upright: Affine3A::from_mat3(to_meters), neutral: frames };
            posed.move_by(posed.upright);
            let turn = posed.turn_upright();
            posed.move_by(turn);
            Self { upright: turn * posed.upright, ..posed }
        };
        let rest = facing(model.rest_frames(), model.to_meters);
        let bound = || Some(facing(bind_frames(model, roles[Joint::Pelvis as usize]?)?, model.to_meters));
        let better = (rest.lopsidedness() > NEUTRAL).then(bound).flatten();
        let humanoid = match better.filter(|bound| bound.lopsidedness() < rest.lopsidedness()) {
            Some(bound) => Self { upright: rest.upright, ..bound },
            None => rest,
        };
        humanoid.check().map(|()| humanoid)
    }

    /// Moves the neutral pose.
    pub fn move_by(&mut self, change: Affine3A) {
        self.neutral.iter_mut().for_each(|frame| *frame = change * *frame);
    }

    /// The role's node or, if the model lacks it, that of the nearest role that it hangs from.
    pub fn node(&self, joint: Joint) -> usize {
        let mut chain = std::iter::successors(Some(joint), |joint| joint.parent());
        chain.find_map(|joint| self.roles[joint as usize]).expect("every humanoid has a pelvis")
    }

    pub fn has(&self, joint: Joint) -> bool {
        self.roles[joint as usize].is_some()
    }

    /// In the neutral pose.
    pub fn place(&self, joint: Joint) -> Vec3 {
        self.neutral[self.node(joint)].translation.into()
    }

    pub fn between(&self, left: Joint, right: Joint) -> Vec3 {
        self.place(left).midpoint(self.place(right))
    }

    pub fn distance(&self, one: Joint, other: Joint) -> f32 {
        self.place(one).distance(self.place(other))
    }

    /// From hip to ankle, along the bones.
    pub fn leg_length(&self) -> f32 {
        self.distance(Joint::LeftThigh, Joint::LeftShin) + self.distance(Joint::LeftShin, Joint::LeftFoot)
    }

    /// Facing is taken from which leg is the left one. Toes that then point backward show that the sides are swapped.
    pub fn has_toes_behind(&self) -> bool {
        Joint::LEGS.into_iter().all(|[_, _, foot, toes]| {
            self.has(toes) && self.place(toes).z - self.place(foot).z > 0.04 * self.leg_length()
        })
    }

    fn turn_upright(&self) -> Affine3A {
        let up = nearest_axis(self.place(Joint::Head) - self.between(Joint::LeftFoot, Joint::RightFoot));
        let across = self.place(Joint::RightThigh) - self.place(Joint::LeftThigh);
        let across = across.reject_from(up).normalize_or(up.any_orthonormal_vector());
        let right = Some(nearest_axis(across)).filter(|axis| axis.dot(across) > NEARLY_ON_AXIS).unwrap_or(across);
        Affine3A::from_mat3(Mat3::from_cols(right, up, right.cross(up)).transpose())
    }

    /// How far the pose is from symmetry and straight legs, in leg lengths.
    fn lopsidedness(&self) -> f32 {
        let from_pelvis = |joint| self.place(joint) - self.place(Joint::Pelvis);
        let [left, right] = [0, 1].map(|side| [Joint::ARMS[side], Joint::LEGS[side]].concat());
        let gap = |(left, right)| (from_pelvis(left) * Vec3::new(-1.0, 1.0, 1.0)).distance(from_pelvis(right));
        let drop = self.place(Joint::LeftThigh).y - self.place(Joint::LeftFoot).y;
        (left.into_iter().zip(right).map(gap).fold(0.0, f32::max) + self.leg_length() - drop) / self.leg_length()
    }

    fn check(&self) -> Result<(), CharacterError> {
        let refusal = |cause: &str| Err(CharacterError::NotHumanoid(cause.to_owned()));
        let (hips, leg) = (self.between(Joint::LeftThigh, Joint::RightThigh), self.leg_length());
        let limbs = Joint::ARMS.iter().map(|arm| &arm[1..]).chain(Joint::LEGS.iter().map(|leg| &leg[..3]));
        let mut lengths = limbs.flat_map(|limb| limb.windows(2)).map(|bone| self.distance(bone[0], bone[1]));
        let is_solid = |node: &usize| self.neutral[*node].inverse().is_finite();
        if !lengths.all(|length| length > 0.02 * leg) || !self.roles.iter().flatten().all(is_solid) {
            return refusal("a bone of an arm or a leg has no length");
        }
        let legs = (hips - self.between(Joint::LeftFoot, Joint::RightFoot)).normalize_or_zero();
        let back = (self.between(Joint::LeftUpperArm, Joint::RightUpperArm) - hips).normalize_or_zero();
        if legs.dot(back) < UPRIGHT || (self.place(Joint::Head) - hips).dot(back) <= 0.0 {
            return refusal("it does not stand upright on two legs");
        }
        Ok(())
    }

    /// The rig's axes on each role, in the neutral pose. The back, the head and the feet are taken to be level there.
    pub fn neutral_axes(&self) -> [Quat; Joint::COUNT] {
        let mut axes = [Quat::IDENTITY; Joint::COUNT];
        let along = |from, to| (self.place(to) - self.place(from)).normalize();
        let swung = |from: Quat, direction| Quat::from_rotation_arc(from * Vec3::NEG_Y, direction) * from;
        for [thigh, shin, foot, _] in Joint::LEGS {
            axes[thigh as usize] = swung(Quat::IDENTITY, along(thigh, shin));
            axes[shin as usize] = swung(axes[thigh as usize], along(shin, foot));
        }
        for [_, upper_arm, forearm, hand] in Joint::ARMS {
            let mut upper = swung(Quat::IDENTITY, along(upper_arm, forearm));
            // A bent elbow shows which way it hinges. A straight one is taken to bend forward.
            let bend = (upper.inverse() * along(forearm, hand)).with_y(0.0);
            if bend.length() > CLEAR_BEND && bend.z < 0.0 {
                upper *= Quat::from_rotation_arc(Vec3::NEG_Z, bend.normalize());
            }
            axes[upper_arm as usize] = upper;
            axes[forearm as usize] = swung(upper, along(forearm, hand));
            axes[hand as usize] = axes[forearm as usize];
        }
        axes
    }

    /// What turns a node's own axes, in any pose, into the rig's, given the rig's in the neutral pose.
    pub fn to_rig_axes(&self, node: usize, neutral_axes: Quat) -> Mat3A {
        self.neutral[node].matrix3.inverse() * Mat3A::from_quat(neutral_axes)
    }
}

/// Each node's frame when the mesh was bound, at the size that it has at rest. Many files rest on a frame of a clip.
fn bind_frames(model: &Model, pelvis: usize) -> Option<Vec<Affine3A>> {
    let rest = model.rest_frames();
    let mut bound: Vec<Option<Affine3A>> = vec![None; rest.len()];
    let mut skins: Vec<_> = model.skins.iter().collect();
    skins.sort_by_key(|skin| std::cmp::Reverse(skin.joints.len()));
    for (index, skin) in skins.into_iter().enumerate() {
        let joints = || skin.joints.iter().zip(&skin.inverse_binds).filter(|(node, _)| model.nodes[**node].is_joint);
        // Each mesh has a space of its own. The first one's is used, and a shared joint leads from the others to it.
        let space = joints().find_map(|(node, bind)| match index {
            0 => Some(Affine3A::from_scale(Vec3::splat(libm::cbrtf((rest[*node] * *bind).matrix3.determinant())))),
            _ => Some(bound[*node]? * *bind),
        });
        for (node, bind) in joints() {
            bound[*node] = bound[*node].or(space.map(|space| space * bind.inverse()));
        }
    }
    let carried = bound[pelvis]? * rest[pelvis].inverse();
    let mut frames: Vec<Affine3A> = Vec::new();
    for (index, node) in model.nodes.iter().enumerate() {
        frames.push(bound[index].unwrap_or_else(|| node.parent.map_or(carried, |at| frames[at]) * node.rest.affine()));
    }
    frames.iter().all(|frame| frame.is_finite()).then_some(frames)
}
