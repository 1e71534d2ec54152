//! Where a model's nodes and vertices are, at rest or at a time in a clip.

use glam::{Affine3A, Vec3, Vec3A};

use super::clip::unit_rotation;
use super::{AnimationClip, MeshSurface, Model, NodeProperty, Skin, Transform};

/// One surface as one node shows it.
pub struct PosedSurface<'a> {
    pub node: usize,
    pub surface: &'a MeshSurface,
    /// In place of the surface's own.
    pub positions: Vec<Vec3>,
    /// Its triangles now run clockwise from the front.
    pub mirrored: bool,
}

impl PosedSurface<'_> {
    /// The indices of each triangle, counterclockwise from the front.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.surface.triangles.iter().map(|&[a, b, c]| if self.mirrored { [a, c, b] } else { [a, b, c] })
    }
}

impl Skin {
    /// For each joint, what moves a vertex from the mesh's space to its posed place.
    pub fn matrices(&self, frames: &[Affine3A]) -> Vec<Affine3A> {
        self.joints.iter().zip(&self.inverse_binds).map(|(node, bind)| frames[*node] * *bind).collect()
    }
}

impl Model {
    /// Each node's frame in the model's space, as the file left it.
    pub fn rest_frames(&self) -> Vec<Affine3A> {
        self.frames(self.nodes.iter().map(|node| node.rest))
    }

    /// Each node's frame in the model's space, at a time in one of this model's clips.
    pub fn frames_at(&self, clip: &AnimationClip, time_s: f32) -> Vec<Affine3A> {
        let mut locals: Vec<Transform> = self.nodes.iter().map(|node| node.rest).collect();
        for channel in &clip.channels {
            let (local, value) = (&mut locals[channel.node], channel.at(time_s));
            match channel.property {
                NodeProperty::Translation => local.translation = value.truncate(),
                NodeProperty::Rotation => local.rotation = unit_rotation(value),
                NodeProperty::Scale => local.scale = value.truncate(),
            }
        }
        self.frames(locals.into_iter())
    }

    fn frames(&self, locals: impl Iterator<Item = Transform>) -> Vec<Affine3A> {
        let mut frames: Vec<Affine3A> = Vec::with_capacity(self.nodes.len());
        for (node, local) in self.nodes.iter().zip(locals) {
            frames.push(node.parent.map_or(Affine3A::IDENTITY, |parent| frames[parent]) * local.affine());
        }
        frames
    }

    /// Every surface of every node, moved and skinned by a frame for each node.
    pub fn posed<'a>(&'a self, frames: &'a [Affine3A]) -> impl Iterator<Item = PosedSurface<'a>> {
        (0..self.nodes.len()).flat_map(move |node| self.posed_node(node, frames))
    }

    /// The surfaces that one node shows.
    pub fn posed_node<'a>(&'a self, node: usize, frames: &[Affine3A]) -> Vec<PosedSurface<'a>> {
        let Some(mesh) = self.nodes[node].mesh else { return Vec::new() };
        let matrices = self.nodes[node].skin.map(|skin| self.skins[skin].matrices(frames));
        let pose = |surface: &'a MeshSurface| {
            let points = surface.positions.iter().map(|point| Vec3A::from(*point));
            let (positions, frame) = match (&matrices, surface.influences.first()) {
                (Some(matrices), Some(first)) => {
                    let skinned = points.zip(&surface.influences).map(|(point, influence)| {
                        let moved = influence.joints.iter().zip(influence.weights);
                        let parts =
                            moved.map(|(at, weight)| matrices[usize::from(*at)].transform_point3a(point) * weight);
                        parts.sum::<Vec3A>().into()
                    });
                    (skinned.collect(), matrices[usize::from(first.joints[0])])
                }
                _ => (points.map(|point| frames[node].transform_point3a(point).into()).collect(), frames[node]),
            };
            PosedSurface { node, surface, positions, mirrored: frame.matrix3.determinant() < 0.0 }
        };
        self.meshes[mesh].surfaces.iter().map(pose).collect()
    }
}

/// The least and the greatest corner. `None` with no vertices.
pub fn bounds_of<'a>(surfaces: impl IntoIterator<Item = PosedSurface<'a>>) -> Option<[Vec3; 2]> {
    let points = surfaces.into_iter().flat_map(|surface| surface.positions);
    points.map(|point| [point; 2]).reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}
