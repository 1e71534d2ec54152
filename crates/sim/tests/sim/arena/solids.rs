//! Lines against blocks and ramps.

use glam::Vec3;
use hitlab_rewind::geometry::Ray;
use hitlab_sim::assets::map::{Map, Side};
use hitlab_sim::game::world::World;

use super::{SEED, arena, ramp, yard};

#[test]
fn a_ramp_stops_a_line_at_its_slope_whichever_way_it_rises() {
    for (rises, uphill) in
        [(Side::North, -Vec3::Z), (Side::East, Vec3::X), (Side::South, Vec3::Z), (Side::West, -Vec3::X)]
    {
        let world = World::new(&yard(&[], &[ramp([0.0, 1.0, 0.0], [4.0, 2.0, 4.0], rises)]));
        let crossing = world.crossings(Vec3::Y * 1.5 - uphill * 5.0, uphill, 20.0).next().unwrap();
        assert!((crossing.enters - 6.0).abs() < 1e-4 && (crossing.leaves - 7.0).abs() < 1e-4, "{rises:?}");
        assert!(crossing.normal.distance((Vec3::Y * 2.0 - uphill).normalize()) < 1e-4);
        let across = uphill.cross(Vec3::Y) * 5.0;
        let is_clear = |middle: Vec3| world.is_clear(middle - across, middle + across, &[]);
        assert!(is_clear(Vec3::Y - uphill * 0.1) && !is_clear(Vec3::Y + uphill * 0.1));
    }
}

#[test]
fn the_broad_phase_misses_no_block() {
    let (world, mut random) = (World::new(&Map { ramps: Vec::new(), ..arena() }), SEED.stream());
    let mut point = || Vec3::new(random.between(-30.0, 30.0), random.between(0.0, 5.0), random.between(-40.0, 40.0));
    for _ in 0..500 {
        let from = point();
        let (direction, length) = (point() - from).normalize_and_length();
        let ray = Ray::new(from.into(), direction.into(), length).unwrap();
        let expected = world.blocks().iter().filter(|block| block.shape().cast_ray(&ray).is_some()).count();
        assert_eq!(world.crossings(from, direction, length).count(), expected, "from {from} along {direction}");
    }
}
