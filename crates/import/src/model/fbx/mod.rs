//! FBX and OBJ, through `ufbx`. It folds pivots and pre-rotations into plain transforms, and bakes the curves to keys.

mod mesh;

use std::collections::BTreeMap;

use glam::{Mat3, Quat, Vec3, Vec4};
use hitlab_sim::model::{
    AnimationClip, Channel, Interpolation, MAX_KEYS, MAX_TRIANGLES, Model, ModelFault, ModelMaterial, ModelNode,
    NodeProperty, Transform,
};
use mesh::vector;

use super::error::ModelError;
use super::hierarchy::NodeOrder;
use super::outside::{OutsideFiles, within_folder};

/// For each of `ufbx`'s two heaps. A small file can inflate to any size.
const MAX_HEAP_BYTES: usize = 3 << 30;
const MAX_DEPTH: u32 = 2048;

fn heap() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: MAX_HEAP_BYTES, ..Default::default() }
}

fn refusal(error: ufbx::Error) -> ModelError {
    match error.type_ {
        ufbx::ErrorType::UnrecognizedFileFormat => ModelError::UnknownFormat,
        ufbx::ErrorType::MemoryLimit | ufbx::ErrorType::OutOfMemory => {
            ModelFault::TooMany { what: "MiB of unpacked data", limit: MAX_HEAP_BYTES >> 20 }.into()
        }
        _ => ModelError::damaged("the file", format!("cannot be read ({})", error.description.to_lowercase())),
    }
}

/// `materials` is an OBJ's material file.
pub fn read(bytes: &[u8], materials: Option<&[u8]>, outside: &mut OutsideFiles) -> Result<Model, ModelError> {
    let options = ufbx::LoadOpts {
        temp_allocator: heap(),
        result_allocator: heap(),
        node_depth_limit: MAX_DEPTH,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        use_blender_pbr_material: true,
        normalize_normals: true,
        // An OBJ may open with a long comment.
        file_format_lookahead: 1 << 20,
        obj_mtl_data: materials.map_or(ufbx::BlobOpt::Unset, ufbx::BlobOpt::Ref),
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(refusal)?;
    if scene.metadata.file_format == ufbx::FileFormat::Mtl {
        return Err(ModelError::UnknownFormat);
    }
    ModelFault::limit("triangles", scene.meshes.iter().map(|mesh| mesh.num_triangles).sum(), MAX_TRIANGLES)?;
    let children = |node: &ufbx::Node| node.children.iter().map(|child| child.element.typed_id as usize).collect();
    let order = NodeOrder::new(&scene.nodes.iter().map(|node| children(node)).collect::<Vec<_>>())?;
    let mut model = Model { to_meters: to_meters(&scene), ..Model::default() };
    let mut skins = Vec::new();
    for source in &scene.meshes {
        let (mesh, skin) = mesh::read_mesh(source, &order.places)?;
        model.meshes.push(mesh);
        skins.push(skin.is_some().then_some(model.skins.len()));
        model.skins.extend(skin);
    }
    for &(index, parent) in &order.nodes {
        let node = &scene.nodes[index];
        let (local, mesh) = (&node.local_transform, node.mesh.as_ref().map(|mesh| mesh.element.typed_id as usize));
        model.nodes.push(ModelNode {
            name: node.element.name.to_string(),
            parent,
            rest: Transform {
                translation: vector(local.translation),
                rotation: Quat::from_vec4(quaternion(local.rotation).normalize_or(Vec4::W)),
                scale: vector(local.scale),
            },
            mesh,
            skin: mesh.and_then(|mesh| skins[mesh]),
            is_joint: node.bone.is_some(),
        });
    }
    for bone in scene.skin_clusters.iter().filter_map(|cluster| cluster.bone_node.as_ref()) {
        model.nodes[order.places[bone.element.typed_id as usize]].is_joint = true;
    }
    read_materials(&scene, &mut model, outside);
    model.clips = read_clips(&scene, &order.places)?;
    Ok(model)
}

fn quaternion(value: ufbx::Quat) -> Vec4 {
    Vec4::new(value.x as f32, value.y as f32, value.z as f32, value.w as f32)
}

fn to_meters(scene: &ufbx::Scene) -> Mat3 {
    let direction = |axis: ufbx::CoordinateAxis| {
        [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z].get(axis as usize).copied()
    };
    let (axes, unit) = (&scene.settings.axes, scene.settings.unit_meters as f32);
    let turn = match (direction(axes.up), direction(axes.front)) {
        (Some(up), Some(front)) if up.dot(front) == 0.0 => Mat3::from_cols(up.cross(front), up, front).transpose(),
        _ => Mat3::IDENTITY,
    };
    if scene.metadata.file_format == ufbx::FileFormat::Fbx && unit > 0.0 { turn * unit } else { Mat3::IDENTITY }
}

fn read_materials(scene: &ufbx::Scene, model: &mut Model, outside: &mut OutsideFiles) {
    let mut images = BTreeMap::new();
    for material in &scene.materials {
        let base = &material.pbr.base_color;
        let image = base.texture.as_ref().and_then(|texture| texture.file_textures.first()).and_then(|texture| {
            *images.entry(texture.relative_filename.to_string()).or_insert_with(|| {
                model.images.push(read_image(texture, outside)?);
                Some(model.images.len() - 1)
            })
        });
        // In these formats a texture replaces the color, and does not multiply it.
        let color = if base.has_value && image.is_none() {
            [base.value_vec4.x as f32, base.value_vec4.y as f32, base.value_vec4.z as f32, 1.0]
        } else {
            [1.0; 4]
        };
        let name = material.element.name.to_string();
        model.materials.push(ModelMaterial { name, color, image, double_sided: false, alpha_cutoff: None });
    }
}

/// An FBX often names a texture by its path on the artist's machine. It is then looked for beside the model.
fn read_image(texture: &ufbx::Texture, outside: &mut OutsideFiles) -> Option<Vec<u8>> {
    if !texture.content.is_empty() {
        return outside.spend(texture.content.len()).ok().map(|()| texture.content.to_vec());
    }
    let named = [&*texture.relative_filename, &*texture.absolute_filename].into_iter().find(|name| !name.is_empty())?;
    outside.optional(&within_folder(named).or_else(|| named.rsplit(['/', '\\']).next().map(str::to_owned))?)
}

fn read_clips(scene: &ufbx::Scene, places: &[usize]) -> Result<Vec<AnimationClip>, ModelError> {
    let (mut clips, mut keys) = (Vec::new(), 0);
    for (index, stack) in scene.anim_stacks.iter().enumerate() {
        let options = ufbx::BakeOpts {
            temp_allocator: heap(),
            result_allocator: heap(),
            trim_start_time: true,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(refusal)?;
        let mut channels = Vec::new();
        for node in &baked.nodes {
            let vectors = |keys: &[ufbx::BakedVec3]| -> (Vec<f32>, Vec<Vec4>) {
                keys.iter().map(|key| (key.time as f32, vector(key.value).extend(1.0))).unzip()
            };
            let rotations = node.rotation_keys.iter().map(|key| (key.time as f32, quaternion(key.value))).unzip();
            for (property, (times, values)) in [
                (NodeProperty::Translation, vectors(&node.translation_keys)),
                (NodeProperty::Rotation, rotations),
                (NodeProperty::Scale, vectors(&node.scale_keys)),
            ] {
                keys += times.len();
                let node = places[node.typed_id as usize];
                channels.push(Channel { node, property, interpolation: Interpolation::Linear, times, values });
            }
        }
        ModelFault::limit("animation keys", keys, MAX_KEYS)?;
        channels.retain(|channel| !channel.times.is_empty());
        // Exporters leave empty takes behind.
        if !channels.is_empty() {
            let name = Some(stack.element.name.to_string()).filter(|name| !name.is_empty());
            let duration_s = if baked.playback_duration > 0.0 { baked.playback_duration } else { baked.key_time_max };
            let (name, duration_s) = (name.unwrap_or(format!("animation_{index}")), duration_s.max(0.0) as f32);
            clips.push(AnimationClip { name, duration_s, channels });
        }
    }
    Ok(clips)
}
