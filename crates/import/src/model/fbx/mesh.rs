//! An FBX or OBJ mesh: polygons to triangles, corners to shared vertices, and clusters to a skin.

use std::collections::HashMap;

use glam::{Affine3A, Vec3};
use hitlab_sim::model::{Influence, MAX_JOINTS, MeshSurface, ModelFault, ModelMesh, Skin};

/// Cutting a polygon into triangles takes time that grows with the square of its corners.
const MAX_CORNERS: usize = 20_000;

pub fn vector(value: ufbx::Vec3) -> Vec3 {
    Vec3::new(value.x as f32, value.y as f32, value.z as f32)
}

fn affine(m: &ufbx::Matrix) -> Affine3A {
    let numbers = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
    Affine3A::from_cols_array(&numbers.map(|number| number as f32))
}

/// `places` has each of the file's nodes' place in the model.
pub fn read_mesh(mesh: &ufbx::Mesh, places: &[usize]) -> Result<(ModelMesh, Option<Skin>), ModelFault> {
    ModelFault::limit("corners on one polygon", mesh.max_face_triangles, MAX_CORNERS)?;
    let (skin, influences) = read_skin(mesh, places)?.unzip();
    let influences = influences.unwrap_or_default();
    let parts = mesh.material_parts.iter().filter(|part| part.num_triangles > 0);
    let surfaces = parts.map(|part| read_surface(mesh, part, &influences)).collect();
    Ok((ModelMesh { name: mesh.element.name.to_string(), surfaces }, skin))
}

/// With the influence on each of the mesh's points.
fn read_skin(mesh: &ufbx::Mesh, places: &[usize]) -> Result<Option<(Skin, Vec<Influence>)>, ModelFault> {
    let deformer = mesh.skin_deformers.first().filter(|deformer| !deformer.clusters.is_empty());
    let Some((deformer, owner)) = deformer.zip(mesh.element.instances.first()) else { return Ok(None) };
    ModelFault::limit("joints", deformer.clusters.len(), MAX_JOINTS)?;
    let mut skin = Skin::default();
    for cluster in &deformer.clusters {
        skin.joints.push(places[cluster.bone_node.as_ref().unwrap_or(owner).element.typed_id as usize]);
        skin.inverse_binds.push(affine(&cluster.geometry_to_bone));
    }
    // A point with no weight stays with the mesh's own node.
    let unweighted = Influence { joints: [skin.joints.len() as u16, 0, 0, 0], weights: [1.0, 0.0, 0.0, 0.0] };
    skin.joints.push(places[owner.element.typed_id as usize]);
    skin.inverse_binds.push(Affine3A::IDENTITY);
    let influence = |point: usize| {
        let vertex = deformer.vertices.get(point)?;
        let weights = deformer.weights.get(vertex.weight_begin as usize..)?.iter().take(vertex.num_weights as usize);
        Influence::heaviest(weights.map(|weight| (weight.cluster_index as u16, weight.weight as f32)))
    };
    Ok(Some((skin, (0..mesh.num_vertices).map(|point| influence(point).unwrap_or(unweighted)).collect())))
}

fn read_surface(mesh: &ufbx::Mesh, part: &ufbx::MeshPart, influences: &[Influence]) -> MeshSurface {
    let material = mesh.materials.get(part.index as usize).map(|material| material.element.typed_id as usize);
    let mut surface = MeshSurface { material, ..MeshSurface::default() };
    let mut vertices = HashMap::new();
    let mut vertex_of = |corner: usize| {
        let point = mesh.vertex_indices[corner] as usize;
        let normal = mesh.vertex_normal.exists.then(|| vector(ufbx::get_vertex_vec3(&mesh.vertex_normal, corner)));
        let uv = mesh.vertex_uv.exists.then(|| ufbx::get_vertex_vec2(&mesh.vertex_uv, corner));
        let color = mesh.vertex_color.exists.then(|| ufbx::get_vertex_vec4(&mesh.vertex_color, corner));
        let (normal, uv) = (normal.map(|normal| normal.to_array()), uv.map(|uv| [uv.x as f32, 1.0 - uv.y as f32]));
        let color = color.map(|color| [color.x, color.y, color.z, color.w].map(|share| share as f32));
        let key = (
            point,
            normal.map(|lanes| lanes.map(f32::to_bits)),
            uv.map(|lanes| lanes.map(f32::to_bits)),
            color.map(|lanes| lanes.map(f32::to_bits)),
        );
        *vertices.entry(key).or_insert_with(|| {
            surface.positions.push(vector(ufbx::get_vertex_vec3(&mesh.vertex_position, corner)).into());
            surface.normals.extend(normal);
            surface.uvs.extend(uv);
            surface.colors.extend(color);
            surface.influences.extend(influences.get(point));
            surface.positions.len() as u32 - 1
        })
    };
    let (mut triangles, mut corners) = (Vec::new(), vec![0; 3 * mesh.max_face_triangles]);
    for face in part.face_indices.iter().map(|face| mesh.faces[*face as usize]).filter(|face| face.num_indices >= 3) {
        let count = mesh.triangulate_face(&mut corners, face) as usize;
        triangles
            .extend(corners.as_chunks::<3>().0[..count].iter().map(|three| three.map(|at| vertex_of(at as usize))));
    }
    MeshSurface { triangles, ..surface }
}
