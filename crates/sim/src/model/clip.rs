//! An animation clip: keys on the nodes' transforms, and their values in between.

use glam::{Quat, Vec4};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AnimationClip {
    pub name: String,
    pub duration_s: f32,
    pub channels: Vec<Channel>,
}

/// The keys of one property of one node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    pub node: usize,
    pub property: NodeProperty,
    pub interpolation: Interpolation,
    /// In seconds, in order, and at least one.
    pub times: Vec<f32>,
    /// One for each time. A cubic key has three: the tangent into it, its value, and the tangent out of it.
    pub values: Vec<Vec4>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NodeProperty {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Interpolation {
    Step,
    Linear,
    Cubic,
}

impl Interpolation {
    pub fn values_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

pub(super) fn unit_rotation(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}

impl Channel {
    /// Before the first key and after the last, the value is held.
    pub(super) fn at(&self, time_s: f32) -> Vec4 {
        let width = self.interpolation.values_per_key();
        let value = |key: usize| self.values[key * width + width / 2];
        let next = self.times.partition_point(|time| *time <= time_s);
        if next == 0 || next == self.times.len() {
            return value(next.saturating_sub(1));
        }
        let (from, to, span) = (value(next - 1), value(next), self.times[next] - self.times[next - 1]);
        let along = (time_s - self.times[next - 1]) / span;
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if self.property == NodeProperty::Rotation => {
                unit_rotation(from).slerp(unit_rotation(to), along).into()
            }
            Interpolation::Linear => from.lerp(to, along),
            Interpolation::Cubic => {
                let (leaving, arriving) = (self.values[next * 3 - 1] * span, self.values[next * 3] * span);
                let left = 1.0 - along;
                from.lerp(to, along * along * (3.0 - 2.0 * along)) + (leaving * left - arriving * along) * along * left
            }
        }
    }
}
