//! Draws a list of instances: the sun's two shadow maps, then one multisampled pass.

mod canvas;
mod meshes;
mod pipelines;
mod shadow;

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
pub use canvas::{Canvas, ReadError, attachment, read_texture};
use eframe::wgpu::{self, util::DeviceExt};
use glam::Vec3;
use meshes::Meshes;
use pipelines::Pipelines;
use shadow::{Coverage, SUN, ShadowMap};

use super::draw_list::{HELD_DEPTHS, Mesh, Solid, Solids, Stroke, WORLD_DEPTHS};
use super::lens::NEAR_M;
use super::scenery::Scenery;
use super::{DrawList, Picture};
use crate::assets::map::Map;

const HELD_NEAR_M: f32 = 0.008;

/// Laid out as `Globals` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Globals {
    matrices: [[f32; 16]; 4],
    vectors: [[f32; 4]; 6],
}

/// One serves any number of canvases, one after another.
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Pipelines,
    meshes: Meshes,
    globals: wgpu::Buffer,
    bind_groups: [wgpu::BindGroup; 2],
    /// The map's shadows are drawn once, and those of figures and doors on every frame.
    still_shadows: ShadowMap,
    moving_shadows: ShadowMap,
    stage: Option<Stage>,
}

/// A map, ready to draw.
struct Stage {
    map: Map,
    standing: Batch,
    floors: Batch,
    markers: Batch,
    coverage: Coverage,
}

/// Solids on the GPU, in runs that share a mesh.
struct Batch {
    buffer: wgpu::Buffer,
    runs: Vec<(Mesh, Range<u32>)>,
}

impl Renderer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let pipelines = Pipelines::new(device);
        let in_software = device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        let still_shadows = ShadowMap::new(device, 4096);
        let moving_shadows = ShadowMap::new(device, if in_software { 1536 } else { 2048 });
        let globals = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("globals"),
            size: size_of::<Globals>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let group = |layout, resources: Vec<wgpu::BindingResource>| {
            let entries: Vec<_> =
                (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
        };
        let [still, moving] = [&still_shadows.view, &moving_shadows.view].map(wgpu::BindingResource::TextureView);
        let bind_groups = [
            group(&pipelines.globals, vec![globals.as_entire_binding()]),
            group(&pipelines.shadows, vec![still, moving, wgpu::BindingResource::Sampler(&sampler)]),
        ];
        let (device, queue, meshes) = (device.clone(), queue.clone(), Meshes::new(device));
        Self { device, queue, pipelines, meshes, globals, bind_groups, still_shadows, moving_shadows, stage: None }
    }

    /// Each side is held to what the adapter allows.
    pub fn canvas(&self, size: [u32; 2]) -> Canvas {
        Canvas::new(&self.device, size)
    }

    /// Returns false, having asked nothing of the GPU, if the canvas already shows this picture.
    pub fn draw(&mut self, canvas: &mut Canvas, picture: &Picture) -> bool {
        let [width, height] = canvas.size();
        let (rules, list) = (&picture.view.rules, picture.draw_list(width as f32 / height as f32));
        if canvas.shown.as_ref().is_some_and(|(shown, drawn)| *drawn == list && shown.map == rules.map) {
            return false;
        }
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let kept = self.stage.take().filter(|stage| stage.map == rules.map);
        let stage = kept.unwrap_or_else(|| self.set_stage(&mut encoder, &rules.map));
        let casters = self.batch(by_mesh(&list.casters));
        let coverage = self.moving_shadows.covering(list.casters.0.iter().flatten());
        self.queue.write_buffer(
            &self.globals,
            0,
            bytemuck::bytes_of(&globals(&list, canvas, [stage.coverage, coverage])),
        );

        let mut pass = self.begin(self.moving_shadows.pass(&mut encoder));
        self.paint(&mut pass, &self.pipelines.moving_shadow, &casters);
        drop(pass);
        self.paint_scene(self.begin(canvas.pass(&mut encoder)), &stage, &casters, &list);
        self.queue.submit([encoder.finish()]);
        (self.stage, canvas.shown) = (Some(stage), Some((Arc::clone(rules), list)));
        true
    }

    /// The canvas as RGBA rows, top first.
    pub fn read(&self, canvas: &Canvas) -> Result<Vec<u8>, ReadError> {
        read_texture(&self.device, &self.queue, canvas.image().texture())
    }

    fn set_stage(&self, encoder: &mut wgpu::CommandEncoder, map: &Map) -> Stage {
        let scenery = Scenery::of(map);
        let stage = Stage {
            map: map.clone(),
            standing: self.batch(by_mesh(&scenery.standing)),
            floors: self.batch(by_mesh(&scenery.floors)),
            markers: self.batch(by_mesh(&scenery.markers)),
            coverage: self.still_shadows.covering(scenery.standing.0.iter().flatten()),
        };
        let mut pass = self.begin(self.still_shadows.pass(encoder));
        self.paint(&mut pass, &self.pipelines.still_shadow, &stage.standing);
        drop(pass);
        stage
    }

    /// Near things go first, so that hidden pixels are never shaded.
    fn paint_scene(&self, mut pass: wgpu::RenderPass, stage: &Stage, casters: &Batch, list: &DrawList) {
        pass.set_bind_group(1, &self.bind_groups[1], &[]);
        for batch in [&self.batch(by_mesh(&list.details)), casters, &stage.markers] {
            self.paint(&mut pass, &self.pipelines.lit, batch);
        }
        for batch in [&stage.standing, &stage.floors] {
            self.paint(&mut pass, &self.pipelines.grid, batch);
        }
        pass.set_pipeline(&self.pipelines.sky);
        pass.draw(0..3, 0..1);

        let strokes = |pass: &mut wgpu::RenderPass, strokes: &[Stroke]| {
            pass.set_pipeline(&self.pipelines.stroke);
            pass.set_vertex_buffer(0, self.upload(strokes).slice(..));
            pass.draw(0..6, 0..strokes.len() as u32);
        };
        strokes(&mut pass, &list.strokes);
        self.paint(&mut pass, &self.pipelines.ghost, &self.batch(list.ghosts.iter().copied()));
        strokes(&mut pass, &list.dots);
    }

    fn begin<'a>(&self, mut pass: wgpu::RenderPass<'a>) -> wgpu::RenderPass<'a> {
        pass.set_bind_group(0, &self.bind_groups[0], &[]);
        pass.set_vertex_buffer(1, self.meshes.vertices.slice(..));
        pass.set_index_buffer(self.meshes.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass
    }

    fn paint(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline, batch: &Batch) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, batch.buffer.slice(..));
        for (mesh, instances) in &batch.runs {
            pass.draw_indexed(self.meshes.ranges[*mesh as usize].clone(), 0, instances.clone());
        }
    }

    fn batch(&self, solids: impl Iterator<Item = (Mesh, Solid)>) -> Batch {
        let (mut instances, mut runs) = (Vec::new(), Vec::<(Mesh, Range<u32>)>::new());
        for (index, (mesh, solid)) in (0..).zip(solids) {
            instances.push(solid);
            match runs.last_mut() {
                Some((last, run)) if *last == mesh => run.end += 1,
                _ => runs.push((mesh, index..index + 1)),
            }
        }
        Batch { buffer: self.upload(&instances), runs }
    }

    fn upload<T: Pod>(&self, instances: &[T]) -> wgpu::Buffer {
        // An empty buffer cannot be bound.
        let blank = [T::zeroed()];
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("instances"),
            contents: bytemuck::cast_slice(if instances.is_empty() { &blank } else { instances }),
            usage: wgpu::BufferUsages::VERTEX,
        })
    }
}

fn by_mesh(solids: &Solids) -> impl Iterator<Item = (Mesh, Solid)> {
    Mesh::ALL.into_iter().zip(&solids.0).flat_map(|(mesh, solids)| solids.iter().map(move |solid| (mesh, *solid)))
}

fn globals(list: &DrawList, canvas: &Canvas, [still, moving]: [Coverage; 2]) -> Globals {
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
        (lens.rotation * Vec3::X * lens.slope.x).extend(0.0),
        (lens.rotation * Vec3::Y * lens.slope.y).extend(0.0),
        (lens.rotation * Vec3::NEG_Z).extend(NEAR_M),
        glam::vec4(width / 2.0, height / 2.0, height / 2.0 / lens.slope.y, canvas.scale),
    ];
    Globals { matrices: matrices.map(|matrix| matrix.to_cols_array()), vectors: vectors.map(Into::into) }
}
