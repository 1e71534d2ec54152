//! The shader's entry points, each with its depth and blend rules.

use wgpu::CompareFunction;

use super::meshes::Vertex;
use super::model_mesh::SkinVertex;
use super::models::ModelInstance;
use crate::draw_list::{DrawnSolid, Stroke};

pub const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub const SHADOW: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;
pub const SAMPLES: u32 = 4;

const SOLIDS: [Option<wgpu::VertexBufferLayout>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<DrawnSolid>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Unorm8x4, 4 => Float32],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![5 => Float32x3, 6 => Float32x3, 7 => Float32x3],
    }),
];

const SKINS: [Option<wgpu::VertexBufferLayout>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<ModelInstance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Uint32, 1 => Unorm8x4, 2 => Unorm8x4],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<SkinVertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            3 => Float32x3, 4 => Float32x3, 5 => Float32x2, 6 => Unorm8x4, 7 => Unorm8x4, 8 => Uint16x4, 9 => Unorm16x4
        ],
    }),
];

const STROKES: [Option<wgpu::VertexBufferLayout>; 1] = [Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Stroke>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Unorm8x4, 3 => Unorm8x4, 4 => Float32x2],
})];

pub struct Pipelines {
    pub globals: wgpu::BindGroupLayout,
    pub shadows: wgpu::BindGroupLayout,
    pub material: wgpu::BindGroupLayout,
    pub still_skin_shadow: wgpu::RenderPipeline,
    pub moving_skin_shadow: wgpu::RenderPipeline,
    /// For closed surfaces, and for sheets.
    pub skins: [wgpu::RenderPipeline; 2],
    pub still_shadow: wgpu::RenderPipeline,
    pub moving_shadow: wgpu::RenderPipeline,
    pub lit: wgpu::RenderPipeline,
    pub grid: wgpu::RenderPipeline,
    pub sky: wgpu::RenderPipeline,
    pub ghost: wgpu::RenderPipeline,
    pub stroke: wgpu::RenderPipeline,
}

#[derive(Clone, Copy)]
struct Recipe<'a> {
    layout: &'a wgpu::PipelineLayout,
    vertex: &'a str,
    /// `None` draws depth alone, for a shadow map.
    fragment: Option<&'a str>,
    buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    compare: CompareFunction,
    writes_depth: bool,
    blend: Option<wgpu::BlendState>,
    cull: Option<wgpu::Face>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let [globals, shadows, material] = bind_group_layouts(device);
        let layout = |bind_group_layouts: &[Option<&wgpu::BindGroupLayout>]| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts,
                immediate_size: 0,
            })
        };
        let (plain, shadowed) = (layout(&[Some(&globals)]), layout(&[Some(&globals), Some(&shadows)]));
        let textured = layout(&[Some(&globals), Some(&shadows), Some(&material)]);
        let source = wgpu::ShaderSource::Wgsl(concat!(include_str!("scene.wgsl"), include_str!("models.wgsl")).into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("scene"), source });
        let build = |recipe: Recipe| recipe.build(device, &module);
        let lit = Recipe {
            layout: &shadowed,
            vertex: "solid",
            fragment: Some("lit"),
            buffers: &SOLIDS,
            compare: CompareFunction::Greater,
            writes_depth: true,
            blend: None,
            cull: Some(wgpu::Face::Back),
        };
        let shadow = Recipe { layout: &plain, fragment: None, compare: CompareFunction::Less, cull: None, ..lit };
        let flat = Recipe { compare: CompareFunction::GreaterEqual, writes_depth: false, cull: None, ..lit };
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let closed =
            Recipe { layout: &textured, vertex: "skinned", fragment: Some("closed_color"), buffers: &SKINS, ..lit };
        Self {
            still_skin_shadow: build(Recipe { vertex: "still_skin_caster", buffers: &SKINS, ..shadow }),
            moving_skin_shadow: build(Recipe { vertex: "moving_skin_caster", buffers: &SKINS, ..shadow }),
            skins: [closed, Recipe { fragment: Some("sheet_color"), cull: None, ..closed }].map(build),
            still_shadow: build(Recipe { vertex: "still_caster", ..shadow }),
            moving_shadow: build(Recipe { vertex: "moving_caster", ..shadow }),
            lit: build(lit),
            grid: build(Recipe { fragment: Some("gridded"), ..lit }),
            sky: build(Recipe { vertex: "sky", fragment: Some("sky_color"), buffers: &[], ..flat }),
            ghost: build(Recipe { vertex: "ghost", fragment: Some("ghost_color"), blend, ..lit }),
            stroke: build(Recipe {
                vertex: "stroke",
                fragment: Some("stroke_color"),
                buffers: &STROKES,
                blend,
                ..flat
            }),
            globals,
            shadows,
            material,
        }
    }
}

impl Recipe<'_> {
    fn build(self, device: &wgpu::Device, module: &wgpu::ShaderModule) -> wgpu::RenderPipeline {
        let targets =
            [Some(wgpu::ColorTargetState { format: COLOR, blend: self.blend, write_mask: wgpu::ColorWrites::ALL })];
        let bias = wgpu::DepthBiasState { constant: 2, slope_scale: 1.5, clamp: 0.0 };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.vertex),
            layout: Some(self.layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(self.vertex),
                buffers: self.buffers,
                compilation_options: Default::default(),
            },
            fragment: self.fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                targets: &targets,
                compilation_options: Default::default(),
            }),
            primitive: wgpu::PrimitiveState { cull_mode: self.cull, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: self.fragment.map_or(SHADOW, |_| DEPTH),
                depth_write_enabled: Some(self.writes_depth),
                depth_compare: Some(self.compare),
                stencil: Default::default(),
                bias: if self.fragment.is_none() { bias } else { Default::default() },
            }),
            multisample: wgpu::MultisampleState { count: self.fragment.map_or(1, |_| SAMPLES), ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

fn bind_group_layouts(device: &wgpu::Device) -> [wgpu::BindGroupLayout; 3] {
    let layout = |visibility, types: &[wgpu::BindingType]| {
        let entry = |(binding, ty): (u32, &wgpu::BindingType)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty: *ty,
            count: None,
        };
        let entries: Vec<_> = (0..).zip(types).map(entry).collect();
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    };
    let uniform = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: true,
        min_binding_size: None,
    };
    let texture = |sample_type| wgpu::BindingType::Texture {
        sample_type,
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let [bones, picture] = [false, true].map(|filterable| texture(wgpu::TextureSampleType::Float { filterable }));
    let depths = texture(wgpu::TextureSampleType::Depth);
    let [comparing, filtering] =
        [wgpu::SamplerBindingType::Comparison, wgpu::SamplerBindingType::Filtering].map(wgpu::BindingType::Sampler);
    [
        layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &[uniform, bones]),
        layout(wgpu::ShaderStages::FRAGMENT, &[depths, depths, comparing]),
        layout(wgpu::ShaderStages::FRAGMENT, &[picture, filtering]),
    ]
}
