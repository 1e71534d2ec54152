//! A body that stands still to be shot at.

use glam::Vec3;
use hitlab_rewind::geometry::{Ray, Shape};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::weapon::{Delivery, Weapon};
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::BodyMotion;
use hitlab_sim::game::skeleton;
use hitlab_sim::time::Instant;

/// Hitboxes that face +Z, and the point on them that is aimed at. The shooter's eye is level with that point.
#[derive(Clone, Debug, PartialEq)]
pub struct Dummy {
    pub shapes: Vec<(Shape, Zone)>,
    pub aim_point: Vec3,
    /// The radius about the aim point that holds every shape.
    radius_m: f32,
}

impl Dummy {
    pub fn new(shapes: Vec<(Shape, Zone)>, aim_point: Vec3) -> Self {
        let farthest = |(shape, _): &(Shape, Zone)| {
            let bounds = shape.bounds();
            (Vec3::from(bounds.min) - aim_point).abs().max((Vec3::from(bounds.max) - aim_point).abs()).length()
        };
        Self { radius_m: shapes.iter().map(farthest).fold(0.0, f32::max), shapes, aim_point }
    }

    /// The character as the game poses it, aimed at in the middle of `zone`.
    pub fn standing(character: &Character, zone: Zone) -> Self {
        let motion = BodyMotion { look: Angles::new(180.0, 0.0), grounded: true, ..BodyMotion::default() };
        let zones = character.shapes.iter().map(|shape| shape.zone);
        let shapes: Vec<(Shape, Zone)> = skeleton::pose(character, &motion, Instant::ZERO).zip(zones).collect();
        let aim_point = shapes.get(character.shape_of(zone)).map_or(Vec3::ZERO, |(shape, _)| shape.center().into());
        Self::new(shapes, aim_point)
    }

    /// What a pellet meets first, when fired from `range_m` away. −Z is straight at the aim point.
    pub fn zone_hit(&self, weapon: &Weapon, range_m: f32, direction: Vec3) -> Option<Zone> {
        let radius_m = if let Delivery::Melee { radius_m, .. } = weapon.delivery { radius_m } else { 0.0 };
        // Even at 0 m the shot starts outside the body.
        let back = Vec3::Z * range_m.max(0.5 + radius_m);
        if back.cross(direction).length() > self.radius_m + radius_m {
            return None;
        }
        let ray = Ray::new((self.aim_point + back).into(), direction.into(), back.z + self.radius_m).ok()?;
        let cast =
            |shape: &Shape| if radius_m > 0.0 { shape.cast_sphere(&ray, radius_m) } else { shape.cast_ray(&ray) };
        let hits = self.shapes.iter().filter_map(|(shape, zone)| Some((cast(shape)?.distance, *zone)));
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, zone)| zone)
    }
}
