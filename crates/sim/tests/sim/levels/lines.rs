//! Bullets and sight against triangles.

use glam::Vec3;
use hitlab_sim::assets::level::{BadLevel, LevelMesh};
use hitlab_sim::game::world::World;

use super::{Blockout, SEED};

/// A wall at `z` that faces the origin, or away from it.
fn sheet(blockout: Blockout, z: f32, facing: f32) -> Blockout {
    blockout.quad([[-facing, 0.0, z], [facing, 0.0, z], [facing, 2.0, z], [-facing, 2.0, z]])
}

/// From and to, in centimeters. The line runs through the middle of each face, where its two triangles meet.
fn walls(blockout: Blockout) -> Vec<[i32; 2]> {
    let world = World::new(&blockout.map());
    let crossings = world.crossings(Vec3::Y, blockout.point([0.0, 0.0, -1.0]), 20.0);
    crossings.map(|wall| [wall.enters, wall.leaves].map(|meters| (meters * 100.0).round() as i32)).collect()
}

#[test]
fn a_wall_is_as_thick_as_from_its_front_to_its_back_and_a_sheet_as_the_map_states() {
    for turn_deg in super::TURNS_DEG {
        let floor = || Blockout::floor(turn_deg);
        let solid = |blockout: Blockout, near: f32, far: f32| blockout.block([-1.0, 0.0, -far], [1.0, 2.0, -near]);
        assert_eq!(walls(solid(floor(), 5.0, 5.1)), [[500, 510]]);
        assert_eq!(walls(sheet(floor(), -5.0, 1.0)), [[500, 600]]);
        assert_eq!(walls(sheet(floor(), -5.0, -1.0)), [[500, 600]], "from behind");
        assert_eq!(walls(sheet(sheet(floor(), -5.0, 1.0), -5.0, -1.0)), [[500, 600]], "with two faces");
        assert_eq!(walls(solid(sheet(floor(), -2.0, 1.0), 8.0, 8.2)), [[200, 300], [800, 820]]);
        assert_eq!(walls(solid(solid(floor(), 5.0, 5.1), 5.1, 5.3)), [[500, 510], [510, 530]]);
        assert_eq!(walls(solid(floor(), 21.0, 22.0)), [[0; 2]; 0]);
    }
}

#[test]
fn no_line_leaves_a_closed_level_by_an_edge_or_a_corner() {
    let mut random = SEED.stream();
    let mut point = |reach: f32| Vec3::from([(); 3].map(|()| random.between(-reach, reach)));
    let mut faces = Blockout { triangles: Vec::new(), turn_deg: 0.0 }.block([-9.0; 3], [9.0; 3]).triangles;
    for _ in 0..3 {
        let split = |[a, b, c]: [Vec3; 3]| {
            let [x, y, z] = [a + b, b + c, c + a].map(|middle| middle.normalize() * 15.0);
            [[a, x, z], [x, b, y], [z, y, c], [x, y, z]]
        };
        faces = faces.into_iter().flat_map(split).collect();
    }
    let world = World::new(&Blockout { triangles: faces.clone(), turn_deg: 0.0 }.map());
    for [a, b, _] in faces.iter().cycle().take(20_000) {
        for target in [*a, a.lerp(*b, point(1.0).x.abs())] {
            let from = point(2.0);
            let (direction, length) = (target - from).normalize_and_length();
            let (distance, _) = world.first_hit(from, direction, 100.0).expect("the line leaked");
            assert!((distance - length).abs() < 0.001 && !world.is_clear(from, from + direction * 100.0, &[]));
        }
    }
}

#[test]
fn a_line_meets_the_same_triangle_on_every_processor_and_in_a_tree_of_any_depth() {
    let mut random = SEED.stream();
    let mut point = || Vec3::from([(); 3].map(|()| random.between(-1.0, 1.0)));
    // Each is a little larger than the last, which gives the deepest tree.
    let nested = (0..600).map(|index| [(); 3].map(|()| point() * 1.011_f32.powi(index)));
    let corners: Vec<Vec3> = nested.flatten().collect();
    let indices: Vec<_> = (0..600).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    let level = || LevelMesh::from_bytes(&LevelMesh::encode(&corners, &indices)).unwrap();
    let (widest, plain) = (level(), level().with_baseline_instructions());
    for _ in 0..2000 {
        let (origin, direction) = (point() * 20.0, point().normalize());
        let (first, all) = (widest.first_hit(origin, direction, 1e4), widest.hits(origin, direction));
        assert_eq!((first, &all), (plain.first_hit(origin, direction, 1e4), &plain.hits(origin, direction)));
        assert_eq!(first.is_some(), widest.stops(origin, direction, 1e4));
        assert!(first.zip(all.first()).is_none_or(|(first, nearest)| first.distance - nearest.distance < 0.001));
    }
}

#[test]
fn damaged_triangles_are_refused() {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Z];
    let refusal = |bytes: &[u8]| LevelMesh::from_bytes(bytes).err();
    let whole = LevelMesh::encode(&corners, &[[0, 1, 2]]);
    assert_eq!(refusal(&whole), None);
    assert!((0..whole.len()).all(|length| refusal(&whole[..length]).is_some()));
    assert_eq!(refusal(&LevelMesh::encode(&corners, &[[0, 1, 3]])), Some(BadLevel::Damaged));
    assert_eq!(refusal(&LevelMesh::encode(&[Vec3::NAN, Vec3::X, Vec3::Z], &[[0, 1, 2]])), Some(BadLevel::Damaged));
    assert_eq!(refusal(&LevelMesh::encode(&corners, &[[0, 1, 1]])), Some(BadLevel::Empty));
    assert_eq!(
        refusal(&LevelMesh::encode(&corners.map(|corner| corner * 2e3), &[[0, 1, 2]])),
        Some(BadLevel::TooFar(2e3))
    );
    assert_eq!(refusal(&LevelMesh::encode(&corners, &[[0, 1, 2]; 3000])), None, "one triangle, many times over");
}
