//! A 3D model as plain data: nodes, meshes, skins, materials and clips, whichever file they came from.
//!
//! The server never reads one. Importers bake rigs and levels from it, and the renderer draws it.

mod check;
mod clip;
mod pose;

pub use check::{MAX_JOINTS, MAX_KEYS, MAX_NODES, MAX_TRIANGLES, ModelFault};
pub use clip::{AnimationClip, Channel, Interpolation, NodeProperty};
use glam::{Affine3A, Mat3, Quat, Vec3};
pub use pose::{PosedSurface, bounds_of};
use serde::{Deserialize, Serialize};

/// Everything is in the file's own axes and units. Every index holds once [`Model::check`] has passed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// A parent comes before its children.
    pub nodes: Vec<ModelNode>,
    pub meshes: Vec<ModelMesh>,
    pub skins: Vec<Skin>,
    pub materials: Vec<ModelMaterial>,
    /// Pictures as their files hold them, usually PNG or JPEG. They are not decoded here.
    pub images: Vec<Vec<u8>>,
    pub clips: Vec<AnimationClip>,
    /// From the axes and units that the file declares to meters with Y up. A glTF or an OBJ declares no others.
    pub to_meters: Mat3,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelNode {
    /// As in the file: it may be empty, or another node's too.
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
    /// Several nodes may show one mesh.
    pub mesh: Option<usize>,
    /// A skinned mesh follows the skin's joints, and not this node.
    pub skin: Option<usize>,
    /// A skin names it, or the file calls it a bone.
    pub is_joint: bool,
}

/// Where a node is in its parent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

impl Transform {
    pub fn affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelMesh {
    pub name: String,
    pub surfaces: Vec<MeshSurface>,
}

/// Triangles of one material. Each list of the vertices is as long as `positions`, or empty if the file has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MeshSurface {
    pub positions: Vec<[f32; 3]>,
    /// With none, the triangles are shaded flat.
    pub normals: Vec<[f32; 3]>,
    /// Into the material's image, from its top left corner. The file's texture transform is already applied.
    pub uvs: Vec<[f32; 2]>,
    /// Linear RGBA, which multiplies the material's color.
    pub colors: Vec<[f32; 4]>,
    pub influences: Vec<Influence>,
    /// Counterclockwise from the front, unless the node that shows them is mirrored.
    pub triangles: Vec<[u32; 3]>,
    pub material: Option<usize>,
}

/// The four joints that move a vertex most, heaviest first, by their places in the [`Skin`]. The weights add up to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Influence {
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

impl Influence {
    /// `None` if no joint has any weight.
    pub fn heaviest(weighted: impl IntoIterator<Item = (u16, f32)>) -> Option<Self> {
        let mut kept = [(0, 0.0); 4];
        for (joint, weight) in weighted {
            if let Some(place) = kept.iter().position(|(_, other)| weight > *other) {
                kept[place..].rotate_right(1);
                kept[place] = (joint, weight);
            }
        }
        let sum: f32 = kept.iter().map(|(_, weight)| weight).sum();
        (sum > 0.0)
            .then(|| Self { joints: kept.map(|(joint, _)| joint), weights: kept.map(|(_, weight)| weight / sum) })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Skin {
    /// Nodes.
    pub joints: Vec<usize>,
    /// For each joint, from the mesh's space to that joint's.
    pub inverse_binds: Vec<Affine3A>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelMaterial {
    pub name: String,
    /// Linear RGBA, which multiplies the image.
    pub color: [f32; 4],
    pub image: Option<usize>,
    pub double_sided: bool,
    /// Where the alpha is below this, the surface has a hole.
    pub alpha_cutoff: Option<f32>,
}

impl Model {
    /// A mesh counts once for each node that shows it.
    pub fn triangle_count(&self) -> usize {
        let count = |mesh: &ModelMesh| mesh.surfaces.iter().map(|surface| surface.triangles.len()).sum();
        let counts: Vec<usize> = self.meshes.iter().map(count).collect();
        self.nodes.iter().filter_map(|node| counts.get(node.mesh?)).sum()
    }

    /// With their indices.
    pub fn joints(&self) -> impl Iterator<Item = (usize, &ModelNode)> {
        self.nodes.iter().enumerate().filter(|(_, node)| node.is_joint)
    }

    pub fn clip(&self, name: &str) -> Option<&AnimationClip> {
        self.clips.iter().find(|clip| clip.name == name)
    }
}
