//! The rig's joints from the model's nodes, and the model mounted on them.

use glam::{Affine3A, Quat, Vec3};
use hitlab_sim::assets::rig::{Joint, Mount, RigJoint};

use crate::character::humanoid::Humanoid;
use crate::character::roles::{greatest, is_finger, node_weights};

/// Each joint of a finger bends this far around a grip.
const CURL_RAD: f32 = 0.95;

#[derive(Default)]
pub struct RigLayout {
    /// Only the roles have tracks yet.
    pub joints: Vec<RigJoint>,
    /// For each joint: its node if it has one, its axes in the neutral pose, and whether it moves any of the mesh.
    pub nodes: Vec<Option<usize>>,
    pub axes: Vec<Quat>,
    pub moves_mesh: Vec<bool>,
    /// Each joint's frame in the neutral pose.
    pub frames: Vec<Affine3A>,
    /// For each node.
    pub mounts: Vec<Mount>,
}

/// Closes the hands of the neutral pose. Fingers stay so unless a clip of the same rig moves them.
pub fn curl_fingers(body: &mut Humanoid) {
    let axes = body.neutral_axes();
    for (hand, angle) in [(Joint::LeftHand, CURL_RAD), (Joint::RightHand, -CURL_RAD)] {
        let curl = Affine3A::from_axis_angle(axes[hand as usize] * Vec3::Z, angle);
        // For each node at or below the hand, what has moved it.
        let mut moves = vec![None; body.neutral.len()];
        moves[body.node(hand)] = Some(Affine3A::IDENTITY);
        for (index, node) in body.model.nodes.iter().enumerate() {
            let Some(mut moved) = node.parent.and_then(|parent| moves[parent]) else { continue };
            if is_finger(&node.name) {
                let knuckle = Affine3A::from_translation(body.neutral[index].translation.into());
                moved = moved * knuckle * curl * knuckle.inverse();
            }
            (moves[index], body.neutral[index]) = (Some(moved), moved * body.neutral[index]);
        }
    }
}

impl RigLayout {
    pub fn new(body: &Humanoid, labels: &[String]) -> Self {
        let mut layout = Self::default();
        let mut frames: Vec<Affine3A> = Vec::new();
        for (role, axes) in Joint::ALL.into_iter().zip(body.neutral_axes()) {
            let (node, parent) = (body.roles[role as usize], role.parent().map(|parent| parent as usize));
            let offset =
                parent.map_or(Vec3::ZERO, |parent| frames[parent].inverse().transform_point3(body.place(role)));
            let name = node.map_or(String::new(), |node| labels[node].clone());
            layout.add(RigJoint { name, parent, role, offset, track: Some(role as usize) }, node, axes);
            frames.push(Affine3A::from_rotation_translation(axes, body.place(role)));
        }
        let weights = node_weights(body.model);
        // For each node, the joint that it rides on, if it is on the body.
        let mut carriers: Vec<Option<usize>> = Vec::new();
        for (index, node) in body.model.nodes.iter().enumerate() {
            let place = Vec3::from(body.neutral[index].translation);
            let role = body.roles.iter().position(|taken| *taken == Some(index));
            let above = node.parent.and_then(|parent| carriers[parent]);
            let mut carrier = role.or(above).or_else(|| (weights[index] > 0.0).then(|| nearest_role(body, place)));
            let mut joint = carrier.unwrap_or(Joint::Pelvis as usize);
            if node.is_joint && role.is_none() {
                let parent = carrier.map_or(Affine3A::IDENTITY, |parent| frames[parent]);
                let (offset, role) = (parent.inverse().transform_point3(place), layout.joints[joint].role);
                let axes = carrier.map_or(Quat::IDENTITY, |parent| layout.axes[parent]);
                let name = labels[index].clone();
                joint = layout.add(RigJoint { name, parent: carrier, role, offset, track: None }, Some(index), axes);
                frames.push(Affine3A::from_rotation_translation(axes, place));
                carrier = carrier.map(|_| joint);
            }
            carriers.push(carrier);
            layout.moves_mesh[joint] |= weights[index] > 0.0;
            layout.mounts.push(Mount { joint, offset: frames[joint].inverse() * body.neutral[index] });
        }
        for (index, joint) in layout.joints.iter().enumerate().rev() {
            if let Some(parent) = joint.parent {
                layout.moves_mesh[parent] |= layout.moves_mesh[index];
            }
        }
        Self { frames, ..layout }
    }

    fn add(&mut self, joint: RigJoint, node: Option<usize>, axes: Quat) -> usize {
        self.joints.push(joint);
        self.nodes.push(node);
        self.axes.push(axes);
        self.moves_mesh.push(false);
        self.joints.len() - 1
    }
}

/// The role whose bone passes nearest, for a joint that moves the mesh but hangs from a control.
fn nearest_role(body: &Humanoid, place: Vec3) -> usize {
    if place.y < 0.02 * body.leg_length() && place.x.abs() < 0.02 * body.leg_length() {
        // A root or a mesh at the origin belongs to the body as a whole.
        return Joint::Pelvis as usize;
    }
    let away = |role: &Joint| {
        let later = Joint::ALL.into_iter().skip(*role as usize + 1);
        let next = later.take_while(|next| next.parent().is_some_and(|parent| parent as usize + 1 == *next as usize));
        let start = body.place(*role);
        let bone = next.map(|next| body.place(next) - start).find(|bone| *bone != Vec3::ZERO).unwrap_or(Vec3::ZERO);
        // Short of the far end, which is the next role's.
        let along = ((place - start).dot(bone) / bone.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 0.9);
        place.distance(start + bone * along)
    };
    let roles = Joint::ALL.into_iter().filter(|role| body.has(*role));
    greatest(roles, |role| -away(role)).expect("every humanoid has a pelvis") as usize
}
