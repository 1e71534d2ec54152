//! Models on the GPU, which skins them: their buffers and textures, and the bones of the pictures being drawn.

use std::ops::Range;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4};
use hitlab_sim::assets::rig::RiggedModel;
use image::{Rgba, RgbaImage, imageops};
use wgpu::util::{DeviceExt, TextureDataOrder};

use super::model_mesh::{Bone, Finish, FlatMesh};
use crate::color::{Color, WHITE};
use crate::posed_model::{Dye, PosedModel};

/// The bones lie in a texture, since not every adapter can read a storage buffer for a vertex. Each takes three texels.
const BONES_IN_A_ROW: usize = 256;
const BONE_ROWS: usize = 1024;
/// A larger texture is shrunk.
const LARGEST_IMAGE: u32 = 2048;

/// Laid out as the start of `Skin` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ModelInstance {
    first_bone: u32,
    color: Color,
    /// A rim, paint, the grid, and the held weapon's lens. Each is all or nothing, but half a rim is one with no tint.
    switches: [u8; 4],
}

pub struct UploadedModel {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    bones: Vec<Bone>,
    runs: Vec<(Finish, wgpu::BindGroup, Range<u32>)>,
}

/// One model of one picture.
pub struct ModelDraw {
    model: Arc<UploadedModel>,
    pub instance: ModelInstance,
}

pub struct Models {
    device: wgpu::Device,
    queue: wgpu::Queue,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    /// Each stays for as long as something else holds its model.
    uploaded: Vec<(Weak<RiggedModel>, Option<Arc<UploadedModel>>)>,
    pub bone_texture: wgpu::Texture,
    bones: Vec<[[f32; 4]; 3]>,
}

impl Models {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, layout: &wgpu::BindGroupLayout) -> Self {
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let size = [BONES_IN_A_ROW as u32 * 3, BONE_ROWS as u32];
        let bone_texture = device.create_texture(&texture(size, 1, wgpu::TextureFormat::Rgba32Float));
        let (device, queue, layout) = (device.clone(), queue.clone(), layout.clone());
        Self { device, queue, layout, sampler, uploaded: Vec::new(), bone_texture, bones: Vec::new() }
    }

    /// Its bones reach the GPU with [`Self::send_bones`]. `None` for one that is empty, or too large for the adapter.
    pub fn pose(&mut self, posed: &PosedModel) -> Option<ModelDraw> {
        let known = self.uploaded.iter().find(|(source, _)| source.as_ptr() == Arc::as_ptr(&posed.model));
        let model = known.map(|(_, model)| model.clone()).unwrap_or_else(|| {
            let model = self.upload(&posed.model).map(Arc::new);
            self.uploaded.push((Arc::downgrade(&posed.model), model.clone()));
            model
        })?;
        let first_bone = self.bones.len();
        if first_bone + model.bones.len() > BONES_IN_A_ROW * BONE_ROWS {
            return None;
        }
        self.bones.extend(model.bones.iter().map(|bone| {
            let joint = posed.joints.get(bone.joint).copied().unwrap_or(Affine3A::ZERO);
            let matrix = Mat4::from(joint * bone.offset);
            [0, 1, 2].map(|row| matrix.row(row).to_array())
        }));
        let (color, switches) = match posed.dye {
            Dye::None => (WHITE, [0; 3]),
            Dye::Rim(color) => (color, [u8::MAX / 2, 0, 0]),
            Dye::Team(color) => (color, [u8::MAX, 0, 0]),
            Dye::Paint(color) => (color, [0, u8::MAX, 0]),
            Dye::Grid => (WHITE, [0, 0, u8::MAX]),
        };
        let switches = [switches[0], switches[1], switches[2], u8::from(posed.is_held) * u8::MAX];
        Some(ModelDraw { model, instance: ModelInstance { first_bone: first_bone as u32, color, switches } })
    }

    pub fn send_bones(&mut self) {
        self.uploaded.retain(|(source, _)| source.strong_count() > 0);
        let rows = self.bones.len().div_ceil(BONES_IN_A_ROW);
        if rows == 0 {
            return;
        }
        self.bones.resize(rows * BONES_IN_A_ROW, Zeroable::zeroed());
        let bytes_per_row = Some((BONES_IN_A_ROW * size_of::<[[f32; 4]; 3]>()) as u32);
        self.queue.write_texture(
            self.bone_texture.as_image_copy(),
            bytemuck::cast_slice(&self.bones),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None },
            wgpu::Extent3d { height: rows as u32, ..self.bone_texture.size() },
        );
        self.bones.clear();
    }

    fn upload(&self, rigged: &RiggedModel) -> Option<UploadedModel> {
        let flat = FlatMesh::of(rigged);
        let buffer = |contents: &[u8], usage| {
            let fits = contents.len() as u64 <= self.device.limits().max_buffer_size;
            if !fits {
                tracing::warn!("a model of {} vertices is too large for this graphics adapter", flat.vertices.len());
            }
            let wanted = wgpu::util::BufferInitDescriptor { label: Some("model"), contents, usage };
            (fits && !contents.is_empty()).then(|| self.device.create_buffer_init(&wanted))
        };
        let run = |(finish, range): &(Finish, Range<u32>)| {
            (*finish, self.material(finish.image.map(|index| &rigged.model.images[index][..])), range.clone())
        };
        Some(UploadedModel {
            vertices: buffer(bytemuck::cast_slice(&flat.vertices), wgpu::BufferUsages::VERTEX)?,
            indices: buffer(bytemuck::cast_slice(&flat.indices), wgpu::BufferUsages::INDEX)?,
            runs: flat.runs.iter().map(run).collect(),
            bones: flat.bones,
        })
    }

    /// With no picture that can be read, the surface shows its plain color.
    fn material(&self, encoded: Option<&[u8]>) -> wgpu::BindGroup {
        let decoded = encoded.and_then(|bytes| {
            image::load_from_memory(bytes).inspect_err(|error| tracing::warn!("a texture is not drawn: {error}")).ok()
        });
        let whole = decoded.map_or_else(|| RgbaImage::from_pixel(1, 1, Rgba([u8::MAX; 4])), |image| image.into_rgba8());
        let halved = |image: &RgbaImage| {
            (image.dimensions() != (1, 1))
                .then(|| imageops::thumbnail(image, (image.width() / 2).max(1), (image.height() / 2).max(1)))
        };
        let fits = |image: &RgbaImage| image.width().max(image.height()) <= LARGEST_IMAGE;
        let levels: Vec<RgbaImage> = std::iter::successors(Some(whole), halved).filter(fits).collect();
        let wanted = texture(levels[0].dimensions().into(), levels.len() as u32, wgpu::TextureFormat::Rgba8Unorm);
        let texels = levels.into_iter().map(RgbaImage::into_raw).collect::<Vec<_>>().concat();
        let texture = self.device.create_texture_with_data(&self.queue, &wanted, TextureDataOrder::LayerMajor, &texels);
        let view = texture.create_view(&Default::default());
        let entries = [
            wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
            wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&self.sampler) },
        ];
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &entries,
        })
    }
}

impl ModelDraw {
    /// `instance` is where [`Self::instance`] lies. A shadow takes one pipeline for the whole model.
    pub fn cast(&self, pass: &mut wgpu::RenderPass, instance: wgpu::BufferSlice, pipeline: &wgpu::RenderPipeline) {
        self.bind(pass, instance);
        pass.set_pipeline(pipeline);
        pass.draw_indexed(0..self.model.runs.last().map_or(0, |(_, _, range)| range.end), 0, 0..1);
    }

    /// The pipelines are for closed surfaces, and for sheets.
    pub fn paint(
        &self,
        pass: &mut wgpu::RenderPass,
        instance: wgpu::BufferSlice,
        pipelines: [&wgpu::RenderPipeline; 2],
    ) {
        self.bind(pass, instance);
        for (finish, material, range) in &self.model.runs {
            pass.set_pipeline(pipelines[usize::from(finish.is_sheet)]);
            pass.set_bind_group(2, material, &[]);
            pass.draw_indexed(range.clone(), 0, 0..1);
        }
    }

    fn bind(&self, pass: &mut wgpu::RenderPass, instance: wgpu::BufferSlice) {
        pass.set_vertex_buffer(0, instance);
        pass.set_vertex_buffer(1, self.model.vertices.slice(..));
        pass.set_index_buffer(self.model.indices.slice(..), wgpu::IndexFormat::Uint32);
    }
}

fn texture(
    [width, height]: [u32; 2],
    mip_level_count: u32,
    format: wgpu::TextureFormat,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some("model"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    }
}
