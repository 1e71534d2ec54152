//! Lag compensation as a game would write it on Embree: a scene for each tick, in which every hitbox moves from the
//! tick before by motion blur. Capsules and spheres are Embree's own, and a box is six quads.

use glam::{Quat, Vec3, Vec4};
use hitlab_rewind::geometry::{Ray, Shape};
use hitlab_rewind::{Moment, Part};

use crate::embree::{EmbreeGeometry, EmbreeScene, Primitive};
use crate::participant::Participant;

const KINDS: [Primitive; 3] = [Primitive::Capsule, Primitive::Sphere, Primitive::Quad];
/// Bit 0 of a corner chooses the greater X, bit 1 the greater Y and bit 2 the greater Z.
const SIDES: [u8; 24] = [0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6];

/// Every body has the same shapes and is there at every tick, and only neighboring ticks are blended.
pub struct MotionBlur {
    /// For each prepared tick, the vertices of each of [`KINDS`].
    poses: Vec<[Vec<Vec4>; 3]>,
    /// How many primitives of each kind a body has.
    each: [usize; 3],
    scenes: Vec<Option<EmbreeScene>>,
    last_poses: usize,
}

impl MotionBlur {
    pub fn new(poses: &[Vec<Part>], bodies: usize) -> Self {
        let poses: Vec<_> = poses.iter().map(|parts| vertices(parts)).collect();
        let [capsules, spheres, quads] = poses[0].each_ref().map(|vertices| vertices.len() / bodies);
        let scenes = poses.iter().map(|_| None).collect();
        Self { poses, each: [capsules / 2, spheres, quads / 4], scenes, last_poses: 0 }
    }
}

impl Participant for MotionBlur {
    fn record(&mut self, tick: u32, poses_of: usize) {
        let (from, to) = (&self.poses[std::mem::replace(&mut self.last_poses, poses_of)], &self.poses[poses_of]);
        let ends = [0, 1, 2].map(|kind| [&from[kind][..], &to[kind][..]]);
        let geometries = [0, 1, 2].map(|kind| EmbreeGeometry { kind: KINDS[kind], vertices: &ends[kind] });
        let slot = tick as usize % self.scenes.len();
        self.scenes[slot] = Some(EmbreeScene::new(&geometries, false));
    }

    fn cast(&self, moment: Moment, ray: &Ray) -> Option<(u64, f32)> {
        let scene = self.scenes[moment.to as usize % self.scenes.len()].as_ref().expect("the moment is recorded");
        let (distance, [kind, primitive]) =
            scene.first_hit(ray.origin().into(), ray.direction().into(), ray.max_distance(), moment.alpha)?;
        Some(((primitive / self.each[kind]) as u64, distance))
    }
}

fn vertices(parts: &[Part]) -> [Vec<Vec4>; 3] {
    let [mut capsules, mut spheres, mut quads] = [const { Vec::new() }; 3];
    for part in parts {
        match part.shape {
            Shape::Capsule { a, b, radius } => capsules.extend([a, b].map(|end| Vec3::from(end).extend(radius))),
            Shape::Sphere { center, radius } => spheres.push(Vec3::from(center).extend(radius)),
            Shape::Box { center, half, rotation } => quads.extend(SIDES.map(|corner| {
                let signs = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
                (Vec3::from(center) + Quat::from_array(rotation) * (Vec3::from(half) * signs)).extend(0.0)
            })),
        }
    }
    [capsules, spheres, quads]
}
