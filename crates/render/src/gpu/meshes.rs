//! The few meshes that every solid is an instance of.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, vec3};
use wgpu::util::DeviceExt;

use crate::draw_list::Mesh;

/// It lies at `corner` times the solid's core, plus `reach` times its radius.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    corner: [f32; 3],
    reach: [f32; 3],
    normal: [f32; 3],
}

pub struct Meshes {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub ranges: [Range<u32>; Mesh::ALL.len()],
}

impl Meshes {
    pub fn new(device: &wgpu::Device) -> Self {
        let mut builder = MeshBuilder::default();
        let ranges = Mesh::ALL.map(|mesh| {
            let start = builder.indices.len() as u32;
            match mesh {
                Mesh::Block => builder.rounded(1),
                Mesh::Round => builder.rounded(3),
                Mesh::Smooth => builder.rounded(7),
                Mesh::Cylinder => builder.turned(0.0, 14),
                Mesh::Tube => builder.turned(0.88, 96),
                Mesh::Quad => builder.face(Vec3::Z),
                Mesh::Wedge => builder.wedge(),
            }
            start..builder.indices.len() as u32
        });
        let buffer = |contents, usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some("meshes"), contents, usage })
        };
        Self {
            vertices: buffer(bytemuck::cast_slice(&builder.vertices), wgpu::BufferUsages::VERTEX),
            indices: buffer(bytemuck::cast_slice(&builder.indices), wgpu::BufferUsages::INDEX),
            ranges,
        }
    }
}

#[derive(Default)]
struct MeshBuilder {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl MeshBuilder {
    /// A sheet whose front is the side from which columns run right and rows run up.
    fn sheet(&mut self, columns: u32, rows: u32, vertex: impl Fn(u32, u32) -> [Vec3; 3]) {
        let first = self.vertices.len() as u32;
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let [corner, reach, normal] = vertex(column, row).map(Into::into);
            self.vertices.push(Vertex { corner, reach, normal });
            if row > 0 && column > 0 {
                let here = first + row * columns + column;
                self.indices.extend([here - columns - 1, here - columns, here, here - columns - 1, here, here - 1]);
            }
        }
    }

    /// The face of the core toward `normal`, which is +Z or −Z.
    fn face(&mut self, normal: Vec3) {
        self.sheet(2, 2, |column, row| {
            [vec3((column as f32 * 2.0 - 1.0) * normal.z, row as f32 * 2.0 - 1.0, normal.z), normal, normal]
        });
    }

    fn wedge(&mut self) {
        for normal in [Vec3::X, Vec3::NEG_X] {
            self.sheet(2, 2, |column, row| {
                let z = if row == 0 { (1.0 - column as f32 * 2.0) * normal.x } else { -1.0 };
                [vec3(normal.x, row as f32 * 2.0 - 1.0, z), normal, normal]
            });
        }
        self.sheet(2, 2, |column, row| {
            [vec3(column as f32 * 2.0 - 1.0, -1.0, row as f32 * 2.0 - 1.0), Vec3::NEG_Y, Vec3::NEG_Y]
        });
        self.face(Vec3::NEG_Z);
    }

    /// An eighth of a sphere at each corner of the core, with `steps` to a quarter turn.
    fn rounded(&mut self, steps: u32) {
        let angle =
            |index: u32| ((index / (steps + 1)) as f32 + (index % (steps + 1)) as f32 / steps as f32) * FRAC_PI_2;
        self.sheet(4 * (steps + 1) + 1, 2 * (steps + 1), |column, row| {
            let (around, up) = (angle(column), angle(row) - FRAC_PI_2);
            let normal = vec3(around.cos() * up.cos(), around.sin() * up.cos(), up.sin());
            let [x, y] = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]][(column / (steps + 1) % 4) as usize];
            [vec3(x, y, if row > steps { 1.0 } else { -1.0 }), normal, normal]
        });
        self.face(Vec3::Z);
        self.face(Vec3::NEG_Z);
    }

    /// A cylinder around Z, bored out to `bore` of its radius.
    fn turned(&mut self, bore: f32, sides: u32) {
        let outline = [(bore, -1.0), (1.0, -1.0), (1.0, 1.0), (bore, 1.0), (bore, -1.0)];
        let normals = [Vec3::NEG_Z, Vec3::X, Vec3::Z, Vec3::NEG_X];
        for (edge, normal) in outline.windows(2).zip(normals).take(if bore > 0.0 { 4 } else { 3 }) {
            self.sheet(sides + 1, 2, |column, row| {
                let (around, (radius, end)) = (TAU * (column % sides) as f32 / sides as f32, edge[row as usize]);
                [Vec3::Z * end, (Vec3::X * radius).rotate_z(around), normal.rotate_z(around)]
            });
        }
    }
}
