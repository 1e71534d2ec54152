//! A model flattened for the GPU: one list of vertices, each on up to four bones, and its triangles by material.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3, Vec4};
use hitlab_sim::assets::rig::RiggedModel;
use hitlab_sim::model::{MeshSurface, ModelMaterial};

/// Laid out as `Skin` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SkinVertex {
    position: [f32; 3],
    /// Zero for flat shading.
    normal: [f32; 3],
    uv: [f32; 2],
    color: [u8; 4],
    /// The alpha below which there is a hole, and whether there is no texture.
    cutoff_bare: [u8; 4],
    bones: [u16; 4],
    weights: [u16; 4],
}

/// Takes vertices to the space of one of the character's joints.
pub struct Bone {
    pub joint: usize,
    pub offset: Affine3A,
}

/// What splits a model into several draws.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finish {
    /// It shows from both sides, and may have holes.
    pub is_sheet: bool,
    pub image: Option<usize>,
}

#[derive(Default)]
pub struct FlatMesh {
    pub vertices: Vec<SkinVertex>,
    pub indices: Vec<u32>,
    pub bones: Vec<Bone>,
    pub runs: Vec<(Finish, Range<u32>)>,
}

impl FlatMesh {
    pub fn of(RiggedModel { model, mounts }: &RiggedModel) -> Self {
        let (mut flat, mut by_finish) = (Self::default(), BTreeMap::<Finish, Vec<u32>>::new());
        let (mut skins, mut rigid) = (BTreeMap::new(), BTreeMap::new());
        for (node, mount) in model.nodes.iter().zip(mounts) {
            for surface in node.mesh.iter().flat_map(|mesh| &model.meshes[*mesh].surfaces) {
                let (first_bone, placed, turned) = match node.skin.zip(surface.influences.first()) {
                    Some((skin, influence)) => {
                        let binds = model.skins[skin].joints.iter().zip(&model.skins[skin].inverse_binds);
                        let bones = binds.map(|(node, bind)| (mounts[*node].joint, mounts[*node].offset * *bind));
                        let first = *skins.entry(skin).or_insert_with(|| flat.add_bones(bones));
                        (first, None, flat.bones[first + usize::from(influence.joints[0])].offset)
                    }
                    // A level has thousands of nodes. Moving their vertices now leaves one bone for them all.
                    None => {
                        let bone = [(mount.joint, Affine3A::IDENTITY)];
                        let first = *rigid.entry(mount.joint).or_insert_with(|| flat.add_bones(bone.into_iter()));
                        (first, Some(mount.offset), mount.offset)
                    }
                };
                let material = surface.material.map(|index| &model.materials[index]);
                let finish = Finish {
                    is_sheet: material.is_some_and(|material| material.double_sided || material.alpha_cutoff.is_some()),
                    image: material.and_then(|material| material.image).filter(|_| !surface.uvs.is_empty()),
                };
                let is_mirrored = turned.matrix3.determinant() < 0.0;
                let corners =
                    surface.triangles.iter().flat_map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
                // Surfaces may share one long list of vertices, of which each uses a few.
                let mut numbers = vec![u32::MAX; surface.positions.len()];
                by_finish.entry(finish).or_default().extend(corners.map(|corner| {
                    let number = &mut numbers[corner as usize];
                    if *number == u32::MAX {
                        *number = flat.vertices.len() as u32;
                        let vertex = SkinVertex::new(surface, corner as usize, material, finish);
                        flat.vertices.push(vertex.on_bones(surface, corner as usize, first_bone, placed));
                    }
                    *number
                }));
            }
        }
        for (finish, indices) in by_finish {
            let start = flat.indices.len() as u32;
            flat.indices.extend(indices);
            flat.runs.push((finish, start..flat.indices.len() as u32));
        }
        flat
    }

    /// Returns the number of the first.
    fn add_bones(&mut self, bones: impl Iterator<Item = (usize, Affine3A)>) -> usize {
        let first = self.bones.len();
        self.bones.extend(bones.map(|(joint, offset)| Bone { joint, offset }));
        first
    }
}

impl SkinVertex {
    fn new(surface: &MeshSurface, index: usize, material: Option<&ModelMaterial>, finish: Finish) -> Self {
        let byte = |share: f32| (share * 255.0).round() as u8;
        let own = surface.colors.get(index).map_or(Vec4::ONE, |color| Vec4::from(*color));
        let plain = if surface.colors.is_empty() { Vec4::new(0.4, 0.41, 0.43, 1.0) } else { Vec4::ONE };
        let [red, green, blue, alpha] = (own * material.map_or(plain, |material| material.color.into())).to_array();
        let cutoff = material.and_then(|material| material.alpha_cutoff).unwrap_or(0.0);
        Self {
            position: surface.positions[index],
            normal: surface.normals.get(index).copied().unwrap_or([0.0; 3]),
            uv: surface.uvs.get(index).copied().unwrap_or([0.0; 2]),
            color: [red.sqrt(), green.sqrt(), blue.sqrt(), alpha].map(byte),
            cutoff_bare: [byte(cutoff), byte(f32::from(finish.image.is_none())), 0, 0],
            ..Self::zeroed()
        }
    }

    /// `placed` moves a vertex that has no skin onto its one bone.
    fn on_bones(self, surface: &MeshSurface, index: usize, first_bone: usize, placed: Option<Affine3A>) -> Self {
        let bone = |nth: u16| u16::try_from(first_bone + usize::from(nth)).unwrap_or(0);
        let Some(placed) = placed else {
            let influence = surface.influences[index];
            let weights = influence.weights.map(|weight| (weight * f32::from(u16::MAX)) as u16);
            return Self { bones: influence.joints.map(bone), weights, ..self };
        };
        let normal = placed.matrix3.inverse().transpose() * Vec3::from(self.normal);
        Self {
            position: placed.transform_point3(self.position.into()).into(),
            normal: normal.normalize_or_zero().into(),
            bones: [bone(0); 4],
            weights: [u16::MAX, 0, 0, 0],
            ..self
        }
    }
}
