//! A glTF's animations.

use glam::Vec4;
use gltf::json::accessor::Type;
use gltf::json::animation::{self, Property};
use gltf::json::validation::Checked;
use hitlab_sim::model::{AnimationClip, Channel, Interpolation, MAX_KEYS, ModelFault, NodeProperty};

use super::accessor::{GltfFile, item};
use crate::model::error::ModelError;

/// `places` has each of the file's nodes' place in the model.
pub fn read_clips(file: &GltfFile, places: &[usize]) -> Result<Vec<AnimationClip>, ModelError> {
    let (mut clips, mut keys) = (Vec::new(), 0_usize);
    for (index, animation) in file.root.animations.iter().enumerate() {
        let name = animation.name.clone().filter(|name| !name.is_empty()).unwrap_or(format!("animation_{index}"));
        let mut clip = AnimationClip { name, ..AnimationClip::default() };
        for channel in &animation.channels {
            let sampler = item(&animation.samplers, channel.sampler, "animation sampler")?;
            let times = file.elements(sampler.input, &[Type::Scalar])?;
            if let Some(last) = times.count.checked_sub(1) {
                clip.duration_s = clip.duration_s.max(times.get::<1>(last)[0]);
            }
            let (property, shape) = match channel.target.path {
                Checked::Valid(Property::Translation) => (NodeProperty::Translation, Type::Vec3),
                Checked::Valid(Property::Rotation) => (NodeProperty::Rotation, Type::Vec4),
                Checked::Valid(Property::Scale) => (NodeProperty::Scale, Type::Vec3),
                Checked::Valid(Property::MorphTargetWeights) | Checked::Invalid => continue,
            };
            let interpolation = match sampler.interpolation {
                Checked::Valid(animation::Interpolation::Step) => Interpolation::Step,
                Checked::Valid(animation::Interpolation::Linear) => Interpolation::Linear,
                Checked::Valid(animation::Interpolation::CubicSpline) => Interpolation::Cubic,
                Checked::Invalid => {
                    return Err(ModelError::damaged(format!("clip {:?}", clip.name), "has an unknown interpolation"));
                }
            };
            item(&file.root.nodes, channel.target.node, "node")?;
            let values = file.elements(sampler.output, &[shape])?;
            keys = keys.saturating_add(times.count.max(values.count));
            ModelFault::limit("animation keys", keys, MAX_KEYS)?;
            clip.channels.push(Channel {
                node: places[channel.target.node.value()],
                property,
                interpolation,
                times: (0..times.count).map(|key| times.get::<1>(key)[0]).collect(),
                values: (0..values.count).map(|key| Vec4::from(values.get::<4>(key))).collect(),
            });
        }
        clips.push(clip);
    }
    Ok(clips)
}
