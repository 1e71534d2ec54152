//! glTF and GLB. The `gltf` crate parses the document, and every index in it is checked here as it is followed.

mod accessor;
mod clips;
mod mesh;

use std::borrow::Cow;
use std::collections::BTreeMap;

use accessor::{GltfFile, item};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use glam::{Affine3A, Mat3, Mat4, Quat, Vec3, Vec4};
use gltf::json::accessor::Type;
use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};
use hitlab_sim::model::{MAX_JOINTS, Model, ModelFault, ModelMaterial, ModelNode, Skin, Transform};
use serde::Deserialize;

use super::error::ModelError;
use super::hierarchy::NodeOrder;
use super::outside::OutsideFiles;

const GLB_HEADER_BYTES: u32 = 12;
/// Extensions that start so change only how a model is lit or textured.
const HARMLESS: [&str; 5] = ["KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_", "KHR_mesh_quantization"];

pub fn read_binary(bytes: &[u8], outside: &mut OutsideFiles) -> Result<Model, ModelError> {
    let word = |at: usize| bytes.get(at..).and_then(|rest| rest.first_chunk()).map(|word| u32::from_le_bytes(*word));
    match (word(4), word(8)) {
        (Some(1), _) => return Err(ModelError::Version("1.0".into())),
        (_, Some(length)) if length >= GLB_HEADER_BYTES && length as usize <= bytes.len() => {}
        _ => return Err(ModelError::damaged("the file", "is not as long as its header says, and may be cut short")),
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(|error| ModelError::damaged("its GLB header:", error))?;
    read(String::from_utf8_lossy(&glb.json).trim_end_matches('\0'), glb.bin.as_deref(), outside)
}

pub fn read(text: &str, blob: Option<&[u8]>, outside: &mut OutsideFiles) -> Result<Model, ModelError> {
    check_requirements(text)?;
    let root: Root = serde_json::from_str(text).map_err(unreadable)?;
    let buffer = |(index, buffer): (usize, &json::Buffer)| match (&buffer.uri, blob) {
        (Some(uri), _) => resolve(uri, outside).map(Cow::Owned),
        (None, Some(blob)) => Ok(Cow::Borrowed(blob)),
        (None, None) => Err(ModelError::damaged(format!("buffer {index}"), "has no data")),
    };
    let file =
        GltfFile { buffers: root.buffers.iter().enumerate().map(buffer).collect::<Result<_, _>>()?, root: &root };
    let children = |node: &json::Node| node.children.iter().flatten().map(Index::value).collect();
    let order = NodeOrder::new(&root.nodes.iter().map(children).collect::<Vec<_>>())?;
    let mut model = Model {
        nodes: read_nodes(&root, &order)?,
        meshes: mesh::read_meshes(&file)?,
        skins: root.skins.iter().map(|skin| read_skin(&file, skin, &order)).collect::<Result<_, _>>()?,
        clips: clips::read_clips(&file, &order.places)?,
        to_meters: Mat3::IDENTITY,
        ..Model::default()
    };
    for joint in model.skins.iter().flat_map(|skin| &skin.joints) {
        model.nodes[*joint].is_joint = true;
    }
    read_materials(&file, &mut model, outside)?;
    if root.nodes.iter().any(|node| {
        node.extensions.as_ref().is_some_and(|extensions| extensions.others.contains_key("EXT_mesh_gpu_instancing"))
    }) {
        return Err(ModelError::Extension("EXT_mesh_gpu_instancing".into()));
    }
    Ok(model)
}

fn unreadable(error: serde_json::Error) -> ModelError {
    ModelError::damaged("its JSON:", error.to_string().chars().take(300).collect::<String>().escape_debug())
}

/// Read before the rest, which another version or an extension may lay out differently.
fn check_requirements(text: &str) -> Result<(), ModelError> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Requirements {
        asset: Option<json::Asset>,
        #[serde(default)]
        extensions_required: Vec<String>,
    }
    let needs: Requirements = serde_json::from_str(text).map_err(unreadable)?;
    let version = needs.asset.ok_or(ModelError::UnknownFormat)?.version;
    if !version.starts_with('2') {
        return Err(ModelError::Version(version));
    }
    match needs.extensions_required.into_iter().find(|name| !HARMLESS.iter().any(|start| name.starts_with(start))) {
        Some(name) if name.contains("draco") => Err(ModelError::Compressed("Draco")),
        Some(name) if name.contains("meshopt") => Err(ModelError::Compressed("meshopt")),
        Some(name) => Err(ModelError::Extension(name)),
        None => Ok(()),
    }
}

fn resolve(uri: &str, outside: &mut OutsideFiles) -> Result<Vec<u8>, ModelError> {
    let Some(data) = uri.strip_prefix("data:") else {
        return outside.required(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
    };
    let decoded =
        data.split_once(";base64,").and_then(|(_, digits)| STANDARD_NO_PAD.decode(digits.trim_end_matches('=')).ok());
    decoded.ok_or_else(|| ModelError::damaged("its embedded data", "is not base64"))
}

/// Only the nodes of the file's main scene keep their meshes.
fn read_nodes(root: &Root, order: &NodeOrder) -> Result<Vec<ModelNode>, ModelError> {
    let scene = root.scene.map(|index| item(&root.scenes, index, "scene")).transpose()?.or(root.scenes.first());
    let mut shown = vec![scene.is_none(); root.nodes.len()];
    for index in scene.iter().flat_map(|scene| &scene.nodes) {
        item(&root.nodes, *index, "node")?;
        shown[order.places[index.value()]] = true;
    }
    let nodes = order.nodes.iter().enumerate().map(|(place, &(index, parent))| {
        let node = &root.nodes[index];
        shown[place] |= parent.is_some_and(|parent| shown[parent]);
        ModelNode {
            name: node.name.clone().unwrap_or_default(),
            parent,
            rest: read_transform(node),
            mesh: node.mesh.filter(|_| shown[place]).map(|index| index.value()),
            skin: node.skin.map(|index| index.value()),
            is_joint: false,
        }
    });
    Ok(nodes.collect())
}

fn read_transform(node: &json::Node) -> Transform {
    let (scale, rotation, translation) = match node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(&matrix)).to_scale_rotation_translation(),
        None => (
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    };
    // A matrix that scales to nothing has no rotation.
    Transform { translation, rotation: Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W)), scale }
}

fn read_skin(file: &GltfFile, skin: &json::Skin, order: &NodeOrder) -> Result<Skin, ModelError> {
    ModelFault::limit("joints", skin.joints.len(), MAX_JOINTS)?;
    let place = |index: &Index<json::Node>| item(&file.root.nodes, *index, "node").map(|_| order.places[index.value()]);
    let joints = skin.joints.iter().map(place).collect::<Result<Vec<_>, _>>()?;
    let inverse_binds = match skin.inverse_bind_matrices {
        Some(index) => {
            let matrices = file.elements(index, &[Type::Mat4])?;
            let read = |at| Affine3A::from_mat4(Mat4::from_cols_array(&matrices.get(at)));
            (0..matrices.count.min(joints.len())).map(read).collect()
        }
        None => vec![Affine3A::IDENTITY; joints.len()],
    };
    Ok(Skin { joints, inverse_binds })
}

/// Of the images, only the base colors' are kept.
fn read_materials(file: &GltfFile, model: &mut Model, outside: &mut OutsideFiles) -> Result<(), ModelError> {
    let mut images = BTreeMap::new();
    for material in &file.root.materials {
        let base = &material.pbr_metallic_roughness;
        let texture = base.base_color_texture.as_ref().map(|info| item(&file.root.textures, info.index, "texture"));
        let image = texture.transpose()?.and_then(|texture| {
            *images.entry(texture.source.value()).or_insert_with(|| {
                let bytes = read_image(file, texture.source, outside);
                let bytes =
                    bytes.map_err(|error| outside.note(format!("a texture is left out, since {error}"))).ok()?;
                model.images.push(bytes);
                Some(model.images.len() - 1)
            })
        });
        let is_opaque = material.alpha_mode == Checked::Valid(AlphaMode::Opaque);
        model.materials.push(ModelMaterial {
            name: material.name.clone().unwrap_or_default(),
            color: base.base_color_factor.0,
            image,
            double_sided: material.double_sided,
            alpha_cutoff: (!is_opaque).then(|| material.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0)),
        });
    }
    Ok(())
}

fn read_image(file: &GltfFile, index: Index<json::Image>, outside: &mut OutsideFiles) -> Result<Vec<u8>, ModelError> {
    let image = item(&file.root.images, index, "image")?;
    let fault = |cause: &str| ModelError::damaged(format!("image {index}"), cause);
    match (image.buffer_view, &image.uri) {
        (Some(view), _) => {
            let bytes = file.view(view)?;
            outside.spend(bytes.len()).map_err(|_| fault("passes the limit of a model's size"))?;
            Ok(bytes.to_vec())
        }
        (None, Some(uri)) => resolve(uri, outside),
        (None, None) => Err(fault("has no data")),
    }
}
