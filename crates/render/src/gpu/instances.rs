//! Solids and strokes packed end to end, so that a whole frame reaches the GPU in one write.

use std::ops::Range;

use wgpu::util::DeviceExt;

use super::models::{ModelDraw, Models};
use crate::draw_list::{DrawList, DrawnSolid, Mesh, Solids, Stroke};
use crate::posed_model::PosedModel;

#[derive(Default)]
pub struct Instances(Vec<u8>);

/// Solids in runs that share a mesh.
pub struct InstanceBatch {
    /// In bytes.
    pub start: u64,
    pub runs: Vec<(Mesh, Range<u32>)>,
}

pub struct Strokes {
    /// In bytes.
    pub start: u64,
    pub count: u32,
}

pub struct PackedModel {
    /// In bytes.
    pub start: u64,
    pub draw: ModelDraw,
}

/// Where the parts of a draw list are.
pub struct Packed {
    pub level: Vec<PackedModel>,
    pub figures: Vec<PackedModel>,
    pub held: Vec<PackedModel>,
    pub casters: InstanceBatch,
    pub details: InstanceBatch,
    pub ghosts: InstanceBatch,
    pub strokes: Strokes,
    pub dots: Strokes,
}

impl Packed {
    pub fn new(list: &DrawList, level: Option<&PosedModel>, instances: &mut Instances, models: &mut Models) -> Self {
        Self {
            level: instances.models(level.into_iter(), models),
            figures: instances.models(list.models.iter().filter(|posed| !posed.is_held), models),
            held: instances.models(list.models.iter().filter(|posed| posed.is_held), models),
            casters: instances.by_mesh(&list.casters),
            details: instances.by_mesh(&list.details),
            ghosts: instances.in_order(list.ghosts.iter().copied()),
            strokes: instances.strokes(&list.strokes),
            dots: instances.strokes(&list.dots),
        }
    }
}

impl Instances {
    pub fn by_mesh(&mut self, solids: &Solids) -> InstanceBatch {
        let (mut batch, mut count) = (InstanceBatch { start: self.0.len() as u64, runs: Vec::new() }, 0);
        for (mesh, solids) in Mesh::ALL.into_iter().zip(&solids.0).filter(|(_, solids)| !solids.is_empty()) {
            self.0.extend_from_slice(bytemuck::cast_slice(solids));
            batch.runs.push((mesh, count..count + solids.len() as u32));
            count += solids.len() as u32;
        }
        batch
    }

    fn in_order(&mut self, solids: impl Iterator<Item = (Mesh, DrawnSolid)>) -> InstanceBatch {
        let mut batch = InstanceBatch { start: self.0.len() as u64, runs: Vec::new() };
        for (index, (mesh, solid)) in (0..).zip(solids) {
            self.0.extend_from_slice(bytemuck::bytes_of(&solid));
            match batch.runs.last_mut() {
                Some((last, run)) if *last == mesh => run.end += 1,
                _ => batch.runs.push((mesh, index..index + 1)),
            }
        }
        batch
    }

    fn models<'a>(&mut self, posed: impl Iterator<Item = &'a PosedModel>, models: &mut Models) -> Vec<PackedModel> {
        let pack = |draw: ModelDraw| {
            let start = self.0.len() as u64;
            self.0.extend_from_slice(bytemuck::bytes_of(&draw.instance));
            PackedModel { start, draw }
        };
        posed.filter_map(|posed| models.pose(posed)).map(pack).collect()
    }

    fn strokes(&mut self, strokes: &[Stroke]) -> Strokes {
        let start = self.0.len() as u64;
        self.0.extend_from_slice(bytemuck::cast_slice(strokes));
        Strokes { start, count: strokes.len() as u32 }
    }

    pub fn to_buffer(&self, device: &wgpu::Device) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST;
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("instances"),
            contents: &self.0,
            usage,
        })
    }

    /// A buffer that is too small is replaced.
    pub fn write_to(&self, buffer: &mut wgpu::Buffer, device: &wgpu::Device, queue: &wgpu::Queue) {
        if buffer.size() < self.0.len() as u64 {
            *buffer = self.to_buffer(device);
        } else {
            queue.write_buffer(buffer, 0, &self.0);
        }
    }
}
