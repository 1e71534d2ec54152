//! A character's mesh as one list of triangles, light enough to pose and measure hundreds of times.

use std::collections::HashMap;

use glam::{Affine3A, Vec3, Vec3A};
use hitlab_sim::assets::rig::{Joint, Mount, RiggedModel};

/// Past this many triangles, vertices within the coarse cell are merged. The fine one merges only those at a seam.
const MOST_EXACT_TRIANGLES: usize = 60_000;
const FINE_CELL_M: f32 = 0.0001;
const COARSE_CELL_M: f32 = 0.008;

pub struct MeasuredVertex {
    position: Vec3A,
    /// Places in the palette, heaviest first.
    slots: [u32; 4],
    weights: [f32; 4],
    /// Of the joint that moves it most.
    pub role: Joint,
    pub is_skinned: bool,
}

pub struct MeasuredMesh {
    /// Each leads from a mesh's space to a joint's.
    palette: Vec<Mount>,
    pub vertices: Vec<MeasuredVertex>,
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, that of most of its corners.
    pub roles: Vec<Joint>,
}

impl MeasuredMesh {
    /// `role_of` gives the role of each of the character's joints.
    pub fn new(rigged: &RiggedModel, role_of: impl Fn(usize) -> Joint) -> Self {
        let (model, mounts) = (&rigged.model, &rigged.mounts);
        let cell_m = if model.triangle_count() > MOST_EXACT_TRIANGLES { COARSE_CELL_M } else { FINE_CELL_M };
        let mut mesh = Self { palette: Vec::new(), vertices: Vec::new(), triangles: Vec::new(), roles: Vec::new() };
        let mut cells = HashMap::new();
        for (index, node) in model.nodes.iter().enumerate() {
            let Some(shown) = node.mesh else { continue };
            let rigid = mesh.palette.len() as u32;
            mesh.palette.push(mounts[index]);
            for (node, bind) in node
                .skin
                .iter()
                .flat_map(|skin| model.skins[*skin].joints.iter().zip(&model.skins[*skin].inverse_binds))
            {
                mesh.palette.push(Mount { offset: mounts[*node].offset * *bind, ..mounts[*node] });
            }
            for surface in &model.meshes[shown].surfaces {
                let merge = |(at, position): (usize, &[f32; 3])| {
                    let influence = surface.influences.get(at).filter(|_| node.skin.is_some());
                    let (slots, weights) = influence.map_or(([rigid; 4], [1.0, 0.0, 0.0, 0.0]), |influence| {
                        (influence.joints.map(|joint| rigid + 1 + u32::from(joint)), influence.weights)
                    });
                    let (position, Mount { joint, offset }) = (Vec3A::from(*position), mesh.palette[slots[0] as usize]);
                    let cell = (offset.transform_point3a(position) / cell_m).round().as_ivec3();
                    *cells.entry((joint, cell)).or_insert_with(|| {
                        let (role, is_skinned) = (role_of(joint), influence.is_some());
                        mesh.vertices.push(MeasuredVertex { position, slots, weights, role, is_skinned });
                        mesh.vertices.len() as u32 - 1
                    })
                };
                let merged: Vec<u32> = surface.positions.iter().enumerate().map(merge).collect();
                let triangles = surface.triangles.iter().map(|corners| corners.map(|corner| merged[corner as usize]));
                mesh.triangles.extend(triangles.filter(|[a, b, c]| a != b && b != c && c != a));
            }
        }
        let roles = mesh.triangles.iter().map(|corners| corners.map(|corner| mesh.vertices[corner as usize].role));
        Self { roles: roles.map(|[a, b, c]| if b == c { b } else { a }).collect(), ..mesh }
    }

    /// Each vertex's place, from a frame for each of the character's joints.
    pub fn posed(&self, joints: &[impl Copy + Into<Affine3A>]) -> Vec<Vec3> {
        let matrices: Vec<Affine3A> =
            self.palette.iter().map(|mount| joints[mount.joint].into() * mount.offset).collect();
        let place = |vertex: &MeasuredVertex| {
            let moved = vertex.slots.iter().zip(vertex.weights).filter(|(_, weight)| *weight > 0.0);
            let parts =
                moved.map(|(slot, weight)| matrices[*slot as usize].transform_point3a(vertex.position) * weight);
            Vec3::from(parts.sum::<Vec3A>())
        };
        self.vertices.iter().map(place).collect()
    }
}
