//! The textures that a picture is drawn to, and reading them back.

use std::sync::Arc;

use hitlab_sim::game::rules::Rules;

use super::pipelines::{COLOR, DEPTH, SAMPLES};
use crate::DrawList;

#[derive(Debug, thiserror::Error)]
#[error("the image could not be read back from the graphics adapter: {0}")]
pub struct ReadError(String);

#[derive(Clone)]
pub struct Canvas {
    image: wgpu::TextureView,
    samples: wgpu::TextureView,
    depth: wgpu::TextureView,
    /// Pixels to a point. Lines and outlines are this many times as wide.
    pub(super) scale: f32,
    /// What the image holds now.
    pub(super) shown: Option<Arc<DrawnState>>,
}

impl Canvas {
    pub(super) fn new(device: &wgpu::Device, size: [u32; 2]) -> Self {
        let readable = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC;
        Self {
            image: attachment(device, size, COLOR, 1, readable),
            samples: attachment(device, size, COLOR, SAMPLES, wgpu::TextureUsages::empty()),
            depth: attachment(device, size, DEPTH, SAMPLES, wgpu::TextureUsages::empty()),
            scale: 1.0,
            shown: None,
        }
    }

    /// For a screen with this many pixels to a point.
    pub fn scaled(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.image.texture().width(), self.image.texture().height()]
    }

    /// `Rgba8Unorm`, holding sRGB values.
    pub fn image(&self) -> &wgpu::TextureView {
        &self.image
    }

    pub(super) fn pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let store = wgpu::StoreOp::Discard;
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("scene"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.samples,
                depth_slice: None,
                resolve_target: Some(&self.image),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}

/// A texture to draw to. Each side is held to what the adapter allows.
pub fn attachment(
    device: &wgpu::Device,
    size: [u32; 2],
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let [width, height] = size.map(|side| side.clamp(1, device.limits().max_texture_dimension_2d));
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("scene"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

/// The rows of a texture with four bytes to a pixel, top first. It waits for the GPU.
pub fn read_texture(device: &wgpu::Device, queue: &wgpu::Queue, texture: &wgpu::Texture) -> Result<Vec<u8>, ReadError> {
    let failed = |error: &dyn std::fmt::Display| ReadError(error.to_string());
    let row_bytes = texture.width() * 4;
    let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("read back"),
        size: u64::from(stride) * u64::from(texture.height()),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
    let mut encoder = device.create_command_encoder(&Default::default());
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    queue.submit([encoder.finish()]);
    // Another thread's poll may be the one that finishes the mapping, so its callback is what to wait for.
    let (sender, mapped) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
    device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| failed(&error))?;
    mapped.recv().map_err(|error| failed(&error))?.map_err(|error| failed(&error))?;
    let bytes = buffer.get_mapped_range(..).map_err(|error| failed(&error))?;
    let rows: Vec<_> = bytes.chunks(stride as usize).map(|row| &row[..row_bytes as usize]).collect();
    Ok(rows.concat())
}

/// All that decides a picture's pixels.
pub(super) struct DrawnState {
    pub rules: Arc<Rules>,
    pub list: DrawList,
}
