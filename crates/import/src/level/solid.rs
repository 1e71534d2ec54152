//! The triangles of a model that collide and the parts that are drawn, in meters with Y up.

use glam::{Affine3A, Mat3, Vec3};
use hitlab_sim::assets::map::LevelModel;
use hitlab_sim::assets::rig::{Mount, RiggedModel};
use hitlab_sim::model::Model;

use super::markers::{self, NamedMarker};
use super::parts::{self, NodeRole};

/// A face that is turned no further than about 25° from an axis faces along it.
const FACING: f32 = 0.9;

/// A model, as a map places it.
pub struct PlacedModel<'a> {
    model: &'a Model,
    /// For each node, what takes it into the world.
    pub frames: Vec<Affine3A>,
    /// For each node.
    pub parts: Vec<NodeRole>,
    pub(super) markers: Vec<NamedMarker>,
}

#[derive(Default)]
pub(super) struct Collision {
    pub vertices: Vec<Vec3>,
    pub indices: Vec<[u32; 3]>,
}

impl<'a> PlacedModel<'a> {
    pub fn new(model: &'a Model, settings: &LevelModel) -> Self {
        let upright = if settings.z_up { Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y) } else { Mat3::IDENTITY };
        let root = Affine3A::from_mat3(upright * model.to_meters * settings.scale);
        let frames: Vec<_> = model.rest_frames().into_iter().map(|frame| root * frame).collect();
        let markers = markers::find(model, &frames);
        let parts = parts::by_name(model, markers.iter().filter(|marker| marker.is_gizmo).map(|marker| marker.node));
        Self { model, frames, parts, markers }
    }

    /// Instances go on sharing their mesh. A model that is all collision shows that.
    pub(super) fn drawn(&self) -> RiggedModel {
        let mut model = Model { clips: Vec::new(), ..self.model.clone() };
        let has_looks = model.nodes.iter().zip(&self.parts).any(|(node, part)| node.mesh.is_some() && part.is_drawn());
        for (node, part) in model.nodes.iter_mut().zip(&self.parts) {
            node.mesh = node.mesh.filter(|_| if has_looks { part.is_drawn() } else { *part == NodeRole::Proxy });
        }
        RiggedModel { model, mounts: self.frames.iter().map(|frame| Mount { joint: 0, offset: *frame }).collect() }
    }

    pub(super) fn collision(&self, only_marked: bool) -> Collision {
        let mut collision = Collision::default();
        let solid = (0..self.parts.len()).filter(|node| self.parts[*node].is_solid(only_marked));
        for posed in solid.flat_map(|node| self.model.posed_node(node, &self.frames)) {
            // Surfaces may share one long list of vertices, of which each uses a few.
            let mut numbers = vec![u32::MAX; posed.positions.len()];
            let mut number = |vertex: u32| {
                if numbers[vertex as usize] == u32::MAX {
                    numbers[vertex as usize] = collision.vertices.len() as u32;
                    collision.vertices.push(posed.positions[vertex as usize]);
                }
                numbers[vertex as usize]
            };
            collision.indices.extend(posed.triangles().map(|corners| corners.map(&mut number)));
        }
        collision
    }
}

impl Collision {
    pub fn bounds(&self) -> [Vec3; 2] {
        let widened = |[min, max]: [Vec3; 2], vertex: &Vec3| [min.min(*vertex), max.max(*vertex)];
        self.vertices.iter().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], widened)
    }

    pub fn area_facing_m2(&self, way: Vec3) -> f64 {
        let fronts = self.indices.iter().map(|corners| {
            let [a, b, c] = corners.map(|vertex| self.vertices[vertex as usize]);
            (b - a).cross(c - a)
        });
        fronts
            .filter(|front| front.normalize_or_zero().dot(way) > FACING)
            .map(|front| f64::from(front.length()) / 2.0)
            .sum()
    }
}
