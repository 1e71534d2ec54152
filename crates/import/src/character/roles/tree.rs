//! A model's joints as a tree to search: where each is, what its name says, and how much of the mesh it moves.

use glam::Vec3;
use hitlab_sim::model::Model;

use super::names::BoneName;

pub struct BoneTree<'a> {
    pub model: &'a Model,
    /// The nodes that may take a role: the joints, or all nodes where the file has none, and no helper.
    pub bones: Vec<usize>,
    /// The rest are by node. Places are at rest, in the file's own idea of meters and of up.
    pub places: Vec<Vec3>,
    pub names: Vec<BoneName>,
    pub depths: Vec<usize>,
    /// How many vertices a node moves itself, and how many together with those below it.
    pub own_weights: Vec<f32>,
    pub weights: Vec<f32>,
}

/// For each node, how many vertices it moves.
pub fn node_weights(model: &Model) -> Vec<f32> {
    let mut weights = vec![0.0; model.nodes.len()];
    for (index, node) in model.nodes.iter().enumerate() {
        for surface in node.mesh.iter().flat_map(|mesh| &model.meshes[*mesh].surfaces) {
            let Some(skin) = node.skin.filter(|_| !surface.influences.is_empty()) else {
                weights[index] += surface.positions.len() as f32;
                continue;
            };
            for (joint, weight) in surface.influences.iter().flat_map(|it| it.joints.into_iter().zip(it.weights)) {
                weights[model.skins[skin].joints[usize::from(joint)]] += weight;
            }
        }
    }
    weights
}

impl<'a> BoneTree<'a> {
    pub fn new(model: &'a Model) -> Self {
        let names: Vec<_> = model.nodes.iter().map(|node| BoneName::read(&node.name)).collect();
        let mut depths = Vec::new();
        for node in &model.nodes {
            depths.push(node.parent.map_or(0, |parent| depths[parent] + 1));
        }
        let own_weights = node_weights(model);
        let mut weights = own_weights.clone();
        for (index, node) in model.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                weights[parent] += weights[index];
            }
        }
        let has_joints = model.joints().next().is_some();
        let is_bone = |at: &usize| (model.nodes[*at].is_joint || !has_joints) && !names[*at].is_helper;
        let bones = (0..model.nodes.len()).filter(is_bone).collect();
        let places = model.rest_frames().iter().map(|frame| model.to_meters * Vec3::from(frame.translation)).collect();
        Self { model, bones, places, names, depths, own_weights, weights }
    }

    /// The node itself, and then upward.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |at| self.model.nodes[*at].parent)
    }

    /// A node is below itself.
    pub fn is_below(&self, node: usize, top: usize) -> bool {
        self.ancestors(node).take_while(|at| *at >= top).any(|at| at == top)
    }

    /// The lowest node that both are below.
    pub fn fork(&self, mut one: usize, mut other: usize) -> Option<usize> {
        while one != other {
            (one, other) = (self.model.nodes[one.max(other)].parent?, one.min(other));
        }
        Some(one)
    }

    /// The bones from below `top` down to `end`. It is empty unless `end` is below `top`.
    pub fn chain(&self, top: usize, end: usize) -> Vec<usize> {
        let between = self.ancestors(end).take_while(|at| *at != top && self.is_below(end, top));
        let mut chain: Vec<usize> = between.filter(|at| self.bones.binary_search(at).is_ok()).collect();
        chain.reverse();
        chain
    }

    pub fn distance(&self, one: usize, other: usize) -> f32 {
        self.places[one].distance(self.places[other])
    }

    /// Of the bones that pass, the one that moves the mesh and is nearest the root.
    pub fn best(&self, passes: impl Fn(usize) -> bool) -> Option<usize> {
        let rank =
            |at: &usize| (self.weights[*at] == 0.0, self.depths[*at], std::cmp::Reverse(self.weights[*at] as u64));
        self.bones.iter().copied().filter(|at| passes(*at)).min_by_key(rank)
    }
}

/// The item with the greatest score.
pub fn greatest<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    items.into_iter().max_by(|one, other| score(one).total_cmp(&score(other)))
}
