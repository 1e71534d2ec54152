//! Draws a list of instances: the sun's two shadow maps, then one multisampled pass.

mod canvas;
mod globals;
mod instances;
mod meshes;
mod model_mesh;
mod models;
mod pipelines;
mod shadow;

use std::sync::Arc;

use canvas::DrawnState;
pub use canvas::{Canvas, ReadError, attachment, read_texture};
use globals::Globals;
use hitlab_sim::assets::map::Map;
use instances::{InstanceBatch, Instances, Packed, PackedModel, Strokes};
use meshes::Meshes;
use models::Models;
use pipelines::Pipelines;
use shadow::{Coverage, ShadowMap};

use super::Picture;
use super::scenery::Scenery;
use crate::draw_list::DrawnSolid;
use crate::level_model::LevelModels;

/// The pictures of one submission.
const MOST_QUEUED: usize = 16;

/// One serves any number of canvases, one after another.
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Pipelines,
    meshes: Meshes,
    models: Models,
    levels: LevelModels,
    globals: wgpu::Buffer,
    /// Of the pictures being drawn.
    instances: wgpu::Buffer,
    bind_groups: [wgpu::BindGroup; 2],
    /// The map's shadows are drawn once, and those of figures and doors on every frame.
    still_shadows: ShadowMap,
    moving_shadows: ShadowMap,
    stage: Option<UploadedMap>,
    queued: Vec<(Canvas, Arc<DrawnState>)>,
}

/// A map, ready to draw.
struct UploadedMap {
    map: Map,
    standing: InstanceBatch,
    floors: InstanceBatch,
    markers: InstanceBatch,
    instances: wgpu::Buffer,
    coverage: Coverage,
}

impl Renderer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let pipelines = Pipelines::new(device);
        let in_software = device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        let still_shadows = ShadowMap::new(device, 4096);
        let moving_shadows = ShadowMap::new(device, if in_software { 1536 } else { 2048 });
        let globals = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("globals"),
            size: (MOST_QUEUED * Globals::BYTES) as u64,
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
        let one =
            wgpu::BufferBinding { buffer: &globals, offset: 0, size: wgpu::BufferSize::new(Globals::BYTES as u64) };
        let models = Models::new(device, queue, &pipelines.material);
        let bones = models.bone_texture.create_view(&Default::default());
        let bind_groups = [
            group(
                &pipelines.globals,
                vec![wgpu::BindingResource::Buffer(one), wgpu::BindingResource::TextureView(&bones)],
            ),
            group(&pipelines.shadows, vec![still, moving, wgpu::BindingResource::Sampler(&sampler)]),
        ];
        let (device, queue, meshes) = (device.clone(), queue.clone(), Meshes::new(device));
        let instances = Instances::default().to_buffer(&device);
        Self {
            device,
            queue,
            pipelines,
            meshes,
            models,
            levels: LevelModels::default(),
            globals,
            instances,
            bind_groups,
            still_shadows,
            moving_shadows,
            stage: None,
            queued: Vec::new(),
        }
    }

    /// Each side is held to what the adapter allows.
    pub fn canvas(&self, size: [u32; 2]) -> Canvas {
        Canvas::new(&self.device, size)
    }

    /// The GPU gets the picture with the next [`Self::submit`]. Returns false if the canvas already shows it.
    pub fn enqueue(&mut self, canvas: &mut Canvas, picture: &Picture) -> bool {
        let [width, height] = canvas.size();
        let (rules, list) = (&picture.view.rules, picture.draw_list(width as f32 / height as f32));
        if canvas.shown.as_ref().is_some_and(|shown| shown.list == list && shown.rules.map == rules.map) {
            return false;
        }
        if self.queued.len() == MOST_QUEUED {
            self.submit();
        }
        let drawing = Arc::new(DrawnState { rules: Arc::clone(rules), list });
        canvas.shown = Some(Arc::clone(&drawing));
        self.queued.push((canvas.clone(), drawing));
        true
    }

    pub fn submit(&mut self) {
        let (queued, mut instances) = (std::mem::take(&mut self.queued), Instances::default());
        if queued.is_empty() {
            return;
        }
        let pack = |(_, drawing): &(Canvas, Arc<DrawnState>)| {
            let level = self.levels.of(&drawing.rules.map);
            Packed::new(&drawing.list, level.as_ref(), &mut instances, &mut self.models)
        };
        let packed: Vec<Packed> = queued.iter().map(pack).collect();
        self.models.send_bones();
        instances.write_to(&mut self.instances, &self.device, &self.queue);
        let (mut encoder, mut globals) = (self.device.create_command_encoder(&Default::default()), Vec::new());
        for (slot, ((canvas, drawing), packed)) in queued.iter().zip(&packed).enumerate() {
            let DrawnState { rules, list } = &**drawing;
            let kept = self.stage.take().filter(|stage| stage.map == rules.map);
            let stage = kept.unwrap_or_else(|| self.set_stage(&mut encoder, &rules.map, &packed.level, slot));
            let coverage = self.moving_shadows.covering(list.caster_boxes());
            globals.push(Globals::of(list, canvas, [stage.coverage, coverage]));

            let mut pass = self.begin(self.moving_shadows.pass(&mut encoder), slot);
            self.paint(&mut pass, &self.pipelines.moving_shadow, &self.instances, &packed.casters);
            self.cast(&mut pass, &self.pipelines.moving_skin_shadow, &packed.figures);
            drop(pass);
            self.paint_scene(self.begin(canvas.pass(&mut encoder), slot), &stage, packed, drawing.list.cut_m.is_some());
            self.stage = Some(stage);
        }
        self.queue.write_buffer(&self.globals, 0, bytemuck::cast_slice(&globals));
        self.queue.submit([encoder.finish()]);
    }

    /// The canvas as RGBA rows, top first.
    pub fn read(&self, canvas: &Canvas) -> Result<Vec<u8>, ReadError> {
        read_texture(&self.device, &self.queue, canvas.image().texture())
    }

    fn set_stage(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        map: &Map,
        level: &[PackedModel],
        slot: usize,
    ) -> UploadedMap {
        let scenery = Scenery::of(map);
        let mut instances = Instances::default();
        let whole_level = map.level().map(|level| DrawnSolid::spanning(level.bounds()));
        let casters = scenery.standing.0.iter().flatten().chain(&whole_level);
        let stage = UploadedMap {
            map: map.clone(),
            standing: instances.by_mesh(&scenery.standing),
            floors: instances.by_mesh(&scenery.floors),
            markers: instances.by_mesh(&scenery.markers),
            instances: instances.to_buffer(&self.device),
            coverage: self.still_shadows.covering(casters.copied()),
        };
        let mut pass = self.begin(self.still_shadows.pass(encoder), slot);
        self.paint(&mut pass, &self.pipelines.still_shadow, &stage.instances, &stage.standing);
        self.cast(&mut pass, &self.pipelines.still_skin_shadow, level);
        drop(pass);
        stage
    }

    /// Near things go first, so that hidden pixels are never shaded.
    fn paint_scene(&self, mut pass: wgpu::RenderPass, stage: &UploadedMap, packed: &Packed, is_cut: bool) {
        // Only the sheets' pipeline can leave pixels out.
        let [closed, sheets] = &self.pipelines.skins;
        let skins = [if is_cut { sheets } else { closed }, sheets];
        pass.set_bind_group(1, &self.bind_groups[1], &[]);
        for PackedModel { start, draw } in [&packed.held, &packed.figures, &packed.level].into_iter().flatten() {
            draw.paint(&mut pass, self.instances.slice(*start..), skins);
        }
        self.bind_solids(&mut pass);
        for batch in [&packed.details, &packed.casters] {
            self.paint(&mut pass, &self.pipelines.lit, &self.instances, batch);
        }
        self.paint(&mut pass, &self.pipelines.lit, &stage.instances, &stage.markers);
        for batch in [&stage.standing, &stage.floors] {
            self.paint(&mut pass, &self.pipelines.grid, &stage.instances, batch);
        }
        pass.set_pipeline(&self.pipelines.sky);
        pass.draw(0..3, 0..1);
        self.paint_strokes(&mut pass, &packed.strokes);
        self.paint(&mut pass, &self.pipelines.ghost, &self.instances, &packed.ghosts);
        self.paint_strokes(&mut pass, &packed.dots);
    }

    /// `slot` is the picture's place in the submission.
    fn begin<'a>(&self, mut pass: wgpu::RenderPass<'a>, slot: usize) -> wgpu::RenderPass<'a> {
        pass.set_bind_group(0, &self.bind_groups[0], &[(slot * Globals::BYTES) as u32]);
        self.bind_solids(&mut pass);
        pass
    }

    fn bind_solids(&self, pass: &mut wgpu::RenderPass) {
        pass.set_vertex_buffer(1, self.meshes.vertices.slice(..));
        pass.set_index_buffer(self.meshes.indices.slice(..), wgpu::IndexFormat::Uint32);
    }

    fn cast(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline, models: &[PackedModel]) {
        for PackedModel { start, draw } in models {
            draw.cast(pass, self.instances.slice(*start..), pipeline);
        }
    }

    fn paint(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        instances: &wgpu::Buffer,
        batch: &InstanceBatch,
    ) {
        // An empty slice cannot be bound.
        if batch.runs.is_empty() {
            return;
        }
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, instances.slice(batch.start..));
        for (mesh, run) in &batch.runs {
            pass.draw_indexed(self.meshes.ranges[*mesh as usize].clone(), 0, run.clone());
        }
    }

    fn paint_strokes(&self, pass: &mut wgpu::RenderPass, strokes: &Strokes) {
        if strokes.count > 0 {
            pass.set_pipeline(&self.pipelines.stroke);
            pass.set_vertex_buffer(0, self.instances.slice(strokes.start..));
            pass.draw(0..6, 0..strokes.count);
        }
    }
}
