//! Whether one shot hit the mesh and no hitbox, or the reverse.

use glam::Vec3;
use hitlab_rewind::geometry::{Ray, Shape};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::body::{BodyMotion, WorldState};
use hitlab_sim::game::skeleton;
use hitlab_sim::replay::Evidence;
use hitlab_sim::time::Instant;

use super::coverage::CoverageMeter;

/// A shot stops at the hitbox that it meets. Its line is carried on this far, to the mesh inside.
const THROUGH_M: f32 = 1.5;

/// What one ray met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShotOnMesh {
    Neither,
    Both,
    /// It looked like a hit at `point`, and passed the nearest hitbox by `gap_m`.
    MeshOnly {
        point: Vec3,
        zone: Zone,
        gap_m: f32,
    },
    /// It counted as a hit at `point`, where there is nothing to see.
    HitboxOnly {
        point: Vec3,
        zone: Zone,
    },
}

impl ShotOnMesh {
    /// `None` where the mesh and the hitboxes agree.
    pub fn sentence(&self) -> Option<String> {
        match self {
            Self::Neither | Self::Both => None,
            Self::MeshOnly { zone, gap_m, .. } => Some(format!(
                "The shot hit the mesh ({}) but no hitbox: it passed {:.1} cm from the nearest.",
                zone.name(),
                gap_m * 100.0
            )),
            Self::HitboxOnly { zone, .. } => Some(format!("The shot hit a hitbox ({}) but not the mesh.", zone.name())),
        }
    }
}

impl CoverageMeter {
    /// `shapes` are the hitboxes that the ray was tested against, on a body with this motion at this time.
    pub fn shot(
        &self,
        character: &Character,
        motion: &BodyMotion,
        time: Instant,
        shapes: &[Shape],
        ray: &Ray,
    ) -> ShotOnMesh {
        let posed = self.mesh().posed(&skeleton::joints(character, motion, time));
        let on_mesh = self.mesh().triangles.iter().zip(&self.mesh().roles).filter_map(|(corners, role)| {
            Some((cast_on_triangle(ray, corners.map(|corner| posed[corner as usize]))?, role.zone()))
        });
        let on_hitbox = shapes
            .iter()
            .zip(&character.shapes)
            .filter_map(|(shape, own)| Some((shape.cast_ray(ray)?.distance, own.zone)));
        let nearer = |one: &(f32, Zone), other: &(f32, Zone)| one.0.total_cmp(&other.0);
        match (on_mesh.min_by(nearer), on_hitbox.min_by(nearer)) {
            (Some(_), Some(_)) => ShotOnMesh::Both,
            (None, None) => ShotOnMesh::Neither,
            (None, Some((distance, zone))) => ShotOnMesh::HitboxOnly { point: ray.point_at(distance).into(), zone },
            (Some((distance, zone)), None) => {
                let gap_m = shapes.iter().map(|shape| shape.gap_to_ray(ray)).fold(f32::MAX, f32::min);
                ShotOnMesh::MeshOnly { point: ray.point_at(distance).into(), zone, gap_m }
            }
        }
    }

    /// For the body that the server tested a shot against, which must wear this meter's model. `None` for a blast of
    /// pellets, and without the server's half of the shot or its ticks.
    pub fn judged_shot(&self, evidence: &Evidence) -> Option<ShotOnMesh> {
        let (outcome, tested) = (&evidence.shot.judged.as_ref()?.outcome, evidence.shot.tested()?);
        let [path] = outcome.paths.as_slice() else { return None };
        let state =
            |world: &WorldState| Some((world.time, world.bodies.iter().find(|body| body.key == tested.key)?.motion));
        let (earlier, later) =
            evidence.worlds.split_at(evidence.worlds.partition_point(|world| world.time <= outcome.time));
        let (start, from) = state(earlier.last()?)?;
        let blended =
            |(end, to): (Instant, BodyMotion)| from.blend(&to, (outcome.time - start).ratio(end - start) as f32);
        let motion = later.first().and_then(state).map_or(from, blended);
        let ray = path.ray(if outcome.hits.is_empty() { 0.0 } else { THROUGH_M })?;
        Some(self.shot(evidence.rules.character(tested.key.player), &motion, outcome.time, &tested.shapes, &ray))
    }
}

/// How far along the ray it meets the triangle, from either side.
fn cast_on_triangle(ray: &Ray, corners: [Vec3; 3]) -> Option<f32> {
    let (origin, direction) = (Vec3::from(ray.origin()).as_dvec3(), Vec3::from(ray.direction()).as_dvec3());
    let [a, b, c] = corners.map(|corner| corner.as_dvec3() - origin);
    let shares = [b.cross(c), c.cross(a), a.cross(b)].map(|edge| edge.dot(direction));
    let sum: f64 = shares.iter().sum();
    let distance = ((a * shares[0] + b * shares[1] + c * shares[2]).dot(direction) / sum) as f32;
    (shares.iter().all(|share| share * sum >= 0.0) && (0.0..=ray.max_distance()).contains(&distance))
        .then_some(distance)
}
