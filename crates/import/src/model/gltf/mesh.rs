//! A glTF's meshes as triangles. Points and lines have no surface, and are left out.

use glam::{Affine2, Vec2, Vec3};
use gltf::json::accessor::Type;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Mesh, texture};
use hitlab_sim::model::{Influence, MAX_TRIANGLES, MeshSurface, ModelFault, ModelMesh};

use super::accessor::{Elements, GltfFile, item};
use crate::model::error::ModelError;

/// Exporters write up to 12 influences a vertex, four to a set.
const MAX_INFLUENCE_SETS: u32 = 4;
const MAX_MORPH_TARGETS: usize = 256;

pub fn read_meshes(file: &GltfFile) -> Result<Vec<ModelMesh>, ModelError> {
    // Counted first: a few bytes can ask for any number of triangles.
    let mut triangles = 0_usize;
    for primitive in file.root.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        let listed = primitive.indices.or(primitive.attributes.get(&Checked::Valid(Semantic::Positions)).copied());
        let corners = listed.map(|index| item(&file.root.accessors, index, "accessor")).transpose()?;
        let corners = corners.map_or(0, |accessor| accessor.count.0.min(u32::MAX.into()) as usize);
        triangles = triangles.saturating_add(triangle_count(primitive, corners));
    }
    ModelFault::limit("triangles", triangles, MAX_TRIANGLES)?;
    let read = |(index, mesh): (usize, &Mesh)| {
        let surfaces = mesh.primitives.iter().filter_map(|part| read_surface(file, index, part).transpose());
        Ok(ModelMesh {
            name: mesh.name.clone().unwrap_or_default(),
            surfaces: surfaces.collect::<Result<_, ModelError>>()?,
        })
    };
    file.root.meshes.iter().enumerate().map(read).collect()
}

fn triangle_count(primitive: &Primitive, corners: usize) -> usize {
    match primitive.mode {
        Checked::Valid(Mode::Triangles) => corners / 3,
        Checked::Valid(Mode::TriangleStrip | Mode::TriangleFan) => corners.saturating_sub(2),
        _ => 0,
    }
}

fn read_triangles(file: &GltfFile, primitive: &Primitive, vertices: usize) -> Result<Vec<[u32; 3]>, ModelError> {
    let indices = primitive.indices.map(|index| file.elements(index, &[Type::Scalar])).transpose()?;
    let count = triangle_count(primitive, indices.as_ref().map_or(vertices, |indices| indices.count));
    let corners = (0..count).map(|at| match primitive.mode {
        Checked::Valid(Mode::TriangleStrip) => [at, at + 1 + at % 2, at + 2 - at % 2],
        Checked::Valid(Mode::TriangleFan) => [at + 1, at + 2, 0],
        _ => [3 * at, 3 * at + 1, 3 * at + 2],
    });
    Ok(corners.map(|three| three.map(|at| indices.as_ref().map_or(at as u32, |indices| indices.whole(at)))).collect())
}

/// The vertices that the triangles use, in order, with the triangles numbered by that list. Many surfaces may each
/// take a few from one long list.
fn keep_used(triangles: &mut [[u32; 3]], vertices: usize) -> Vec<u32> {
    let corners = triangles.as_flattened_mut();
    if vertices <= corners.len() {
        let mut places = vec![None; vertices];
        corners.iter().for_each(|corner| places[*corner as usize] = Some(0));
        let used: Vec<u32> = (0..vertices as u32).filter(|at| places[*at as usize].is_some()).collect();
        used.iter().zip(0..).for_each(|(vertex, place)| places[*vertex as usize] = Some(place));
        corners.iter_mut().for_each(|corner| *corner = places[*corner as usize].expect("it was marked"));
        return used;
    }
    let mut used = corners.to_vec();
    used.sort_unstable();
    used.dedup();
    corners.iter_mut().for_each(|corner| *corner = used.partition_point(|vertex| vertex < corner) as u32);
    used
}

fn read_surface(file: &GltfFile, mesh: usize, primitive: &Primitive) -> Result<Option<MeshSurface>, ModelError> {
    let fault = |cause| ModelError::damaged(format!("mesh {mesh}"), cause);
    let named = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
    let Some(positions) = named(Semantic::Positions) else { return Ok(None) };
    let positions = file.elements(positions, &[Type::Vec3])?;
    let mut triangles = read_triangles(file, primitive, positions.count)?;
    if triangles.is_empty() {
        return Ok(None);
    } else if triangles.as_flattened().iter().any(|corner| *corner as usize >= positions.count) {
        return Err(fault("has a triangle on a vertex that is not there"));
    }
    let used = keep_used(&mut triangles, positions.count);
    let list = |index: Option<_>, shapes: &[Type]| match index.map(|index| file.elements(index, shapes)).transpose()? {
        Some(elements) if elements.count < positions.count => Err(fault("has lists of unequal lengths")),
        elements => Ok(elements),
    };
    let material = primitive.material.map(|index| item(&file.root.materials, index, "material")).transpose()?;
    let (set, to_image) = uv_mapping(material.and_then(|it| it.pbr_metallic_roughness.base_color_texture.as_ref()));
    let mut surface = MeshSurface {
        positions: gather(Some(&positions), &used),
        normals: gather(list(named(Semantic::Normals), &[Type::Vec3])?.as_ref(), &used),
        uvs: gather(list(named(Semantic::TexCoords(set)), &[Type::Vec2])?.as_ref(), &used),
        colors: gather(list(named(Semantic::Colors(0)), &[Type::Vec3, Type::Vec4])?.as_ref(), &used),
        influences: Vec::new(),
        triangles,
        material: primitive.material.map(|index| index.value()),
    };
    surface.uvs.iter_mut().for_each(|uv| *uv = to_image.transform_point2((*uv).into()).into());

    // Morph targets stay at the weights that the mesh was saved with.
    let morphs = primitive.targets.iter().flatten().zip(file.root.meshes[mesh].weights.iter().flatten());
    for (target, weight) in morphs.filter(|(_, weight)| **weight != 0.0).take(MAX_MORPH_TARGETS) {
        let offsets: Vec<[f32; 3]> = gather(list(target.positions, &[Type::Vec3])?.as_ref(), &used);
        for (position, offset) in surface.positions.iter_mut().zip(offsets) {
            *position = (Vec3::from(*position) + Vec3::from(offset) * *weight).into();
        }
    }

    let mut sets = Vec::new();
    for set in 0..MAX_INFLUENCE_SETS {
        let joints = list(named(Semantic::Joints(set)), &[Type::Vec4])?;
        sets.extend(joints.zip(list(named(Semantic::Weights(set)), &[Type::Vec4])?));
    }
    if !sets.is_empty() {
        surface.influences = used.iter().map(|vertex| influence(&sets, *vertex as usize)).collect();
    }
    Ok(Some(surface))
}

fn gather<const LANES: usize>(elements: Option<&Elements>, used: &[u32]) -> Vec<[f32; LANES]> {
    elements.map_or(Vec::new(), |elements| used.iter().map(|vertex| elements.get(*vertex as usize)).collect())
}

/// A vertex with no weight follows the skin's first joint, as it does in engines.
fn influence(sets: &[(Elements, Elements)], vertex: usize) -> Influence {
    let weighted = sets.iter().flat_map(|(joints, weights)| {
        joints.get::<4>(vertex).map(|joint| joint as u16).into_iter().zip(weights.get::<4>(vertex))
    });
    Influence::heaviest(weighted).unwrap_or(Influence { joints: [0; 4], weights: [1.0, 0.0, 0.0, 0.0] })
}

/// Which set of coordinates the base texture uses, and how it moves them.
fn uv_mapping(texture: Option<&texture::Info>) -> (u32, Affine2) {
    let set = texture.map_or(0, |texture| texture.tex_coord);
    match texture.and_then(|texture| texture.extensions.as_ref()?.texture_transform.as_ref()) {
        Some(moved) => (
            moved.tex_coord.unwrap_or(set),
            Affine2::from_scale_angle_translation(Vec2::from(moved.scale.0), -moved.rotation.0, moved.offset.0.into()),
        ),
        None => (set, Affine2::IDENTITY),
    }
}
