//! What the shader is told about one picture: its cameras, its sun and its size.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::Canvas;
use super::shadow::Coverage;
use crate::DrawList;
use crate::draw_list::SUN;
use crate::draw_list::{HELD_DEPTHS, WORLD_DEPTHS};
use crate::lens::NEAR_M;

const HELD_NEAR_M: f32 = 0.008;

/// Laid out as `Globals` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Globals {
    matrices: [[f32; 16]; 4],
    vectors: [[f32; 4]; 6],
    /// Every adapter can bind a buffer at a multiple of 256 bytes.
    padding: [[f32; 4]; 10],
}

impl Globals {
    pub const BYTES: usize = size_of::<Self>();

    pub fn of(list: &DrawList, canvas: &Canvas, [still, moving]: [Coverage; 2]) -> Self {
        let (lens, [width, height]) = (&list.lens, canvas.size().map(|side| side as f32));
        let matrices = [
            lens.matrix(NEAR_M, WORLD_DEPTHS),
            list.held_lens.matrix(HELD_NEAR_M, HELD_DEPTHS),
            still.matrix,
            moving.matrix,
        ];
        let vectors = [
            lens.eye.extend(still.texel_m),
            SUN.extend(moving.texel_m),
            (lens.rotation * Vec3::X * lens.slope.x).extend(list.cut_m.unwrap_or(0.0)),
            (lens.rotation * Vec3::Y * lens.slope.y).extend(f32::from(list.cut_m.is_some())),
            (lens.rotation * Vec3::NEG_Z).extend(NEAR_M),
            glam::vec4(width / 2.0, height / 2.0, height / 2.0 / lens.slope.y, canvas.scale),
        ];
        Self {
            padding: Default::default(),
            matrices: matrices.map(|matrix| matrix.to_cols_array()),
            vectors: vectors.map(Into::into),
        }
    }
}
