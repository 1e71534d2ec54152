//! The sun's view of the things that throw shadows.

use glam::{Mat3A, Mat4, Vec3};

use super::pipelines::SHADOW;
use crate::draw_list::{DrawnSolid, SUN};

/// A shadow map covers whole multiples of this, so that its texels hold still while figures move.
const STEP_M: f32 = 3.0;

pub struct ShadowMap {
    pub view: wgpu::TextureView,
    side: u32,
}

/// The box that a shadow map covers.
#[derive(Clone, Copy, Default)]
pub struct Coverage {
    /// Takes the world to texture coordinates and a depth, all from 0 to 1.
    pub matrix: Mat4,
    pub texel_m: f32,
}

impl ShadowMap {
    pub fn new(device: &wgpu::Device, side: u32) -> Self {
        let side = side.min(device.limits().max_texture_dimension_2d);
        let usage = wgpu::TextureUsages::TEXTURE_BINDING;
        Self { view: super::canvas::attachment(device, [side; 2], SHADOW, 1, usage), side }
    }

    pub fn covering(&self, casters: impl Iterator<Item = DrawnSolid>) -> Coverage {
        let to_sun = glam::camera::rh::view::look_to_mat4(Vec3::ZERO, -SUN, Vec3::Z);
        let turn = Mat3A::from_mat4(to_sun);
        let each = casters.map(|solid| solid.bounds(turn));
        let bounds = each.reduce(|[min, max], [low, high]| [min.min(low), max.max(high)]);
        let [min, max] = bounds.unwrap_or_default().map(Vec3::from);
        // The border stays empty however coarse the texels are, since all that lies outside samples it.
        let border = 0.3 + (max - min) * 2.0 / self.side as f32;
        let (min, max) = (((min - border) / STEP_M).floor() * STEP_M, ((max + border) / STEP_M).ceil() * STEP_M);
        let (size, origin) = (max - min, min.with_z(max.z));
        let matrix = Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0) / size) * Mat4::from_translation(-origin) * to_sun;
        Coverage { matrix, texel_m: size.x.max(size.y) / self.side as f32 }
    }

    pub fn pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("shadows"),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.view,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
