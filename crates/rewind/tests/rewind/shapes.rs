//! Each test against one shape, checked by parry3d and by a search.

use glam::{Quat, Vec3};
use hitlab_rewind::geometry::{Invalid, Ray, Shape};

use super::dice::{Dice, FAR};
use super::oracles::{agrees, by_parry, by_search, closest_approach, in_parry, signed_distance, wide};

/// Where the shapes are, and how near the exact answer ours must be there.
const PLACES: [(Vec3, f32); 2] = [(Vec3::ZERO, 1e-4), (FAR, 2e-3)];

fn each_case(cases: u64, mut check: impl FnMut(u64, &Shape, &Ray, f32, f32)) {
    for (place, tolerance) in PLACES {
        for seed in 0..cases {
            let mut dice = Dice::new(seed);
            let center = place + dice.within(10.0);
            let shape = dice.shape(center);
            let radius = if seed % 2 == 0 { 0.0 } else { dice.between(0.01, 0.5) };
            check(seed, &shape, &dice.ray_at(&shape, radius), radius, tolerance);
        }
    }
}

#[test]
fn casts_agree_with_a_search() {
    let (mut hits, mut misses, mut from_inside) = (0, 0, 0);
    each_case(6000, |seed, shape, ray, radius, tolerance| {
        let distance = shape.cast_sphere(ray, radius).map(|contact| contact.distance);
        agrees(by_search, &[*shape], ray, radius, distance, tolerance)
            .unwrap_or_else(|why| panic!("seed {seed}: {why}"));
        *distance.map_or(&mut misses, |distance| if distance == 0.0 { &mut from_inside } else { &mut hits }) += 1;
    });
    assert!(hits > 1500 && misses > 1500 && from_inside > 1500, "{hits} hits, {misses} misses, {from_inside} inside");
}

#[test]
fn casts_agree_with_parry() {
    each_case(4000, |seed, shape, ray, radius, tolerance| {
        // parry sweeps a sphere against a box by iteration, and stops within a few millimeters.
        let tolerance = if radius > 0.0 && matches!(shape, Shape::Box { .. }) { 5e-3 } else { tolerance.max(5e-4) };
        let distance = shape.cast_sphere(ray, radius).map(|contact| contact.distance);
        agrees(by_parry, &[*shape], ray, radius, distance, tolerance)
            .unwrap_or_else(|why| panic!("seed {seed}: {why}"));
    });
}

#[test]
fn a_contact_is_on_the_surface_and_its_normal_points_straight_out() {
    each_case(4000, |seed, shape, ray, radius, tolerance| {
        let Some(contact) = shape.cast_sphere(ray, radius) else { return };
        let (point, normal, tolerance) = (wide(contact.point), wide(contact.normal), f64::from(tolerance));
        assert!((normal.length() - 1.0).abs() < 1e-5, "seed {seed}");
        if contact.distance == 0.0 {
            assert!(signed_distance(shape, point) < tolerance, "seed {seed}");
            assert_eq!(contact.normal, ray.direction().map(|axis| -axis), "seed {seed}");
        } else {
            assert!(signed_distance(shape, point).abs() < tolerance, "seed {seed}");
            assert!((signed_distance(shape, point + normal) - 1.0).abs() < 2.0 * tolerance, "seed {seed}");
            assert!(normal.dot(wide(ray.direction())) < 1e-3, "seed {seed}");
        }
    });
}

#[test]
fn distances_agree_with_parry_and_with_a_search() {
    each_case(3000, |seed, shape, ray, _, tolerance| {
        let gap = closest_approach(shape, ray).1.max(0.0) as f32;
        assert!(
            (shape.gap_to_ray(ray) - gap).abs() < tolerance,
            "seed {seed}: {} against {gap}",
            shape.gap_to_ray(ray)
        );

        let point = Vec3::from(shape.center()) + Dice::new(!seed).within(1.0);
        let (pose, solid) = in_parry(shape, 0.0);
        let local = (point - Vec3::from(shape.center())).to_array();
        let exact = signed_distance(shape, point.as_dvec3()).max(0.0) as f32;
        for expected in [exact, solid.distance_to_point(&pose, local.into(), true)] {
            assert!((shape.distance_to(point.into()) - expected).abs() < tolerance, "seed {seed}");
            assert!(
                (point.distance(shape.closest_point(point.into()).into()) - expected).abs() < tolerance,
                "seed {seed}"
            );
        }
    });
}

#[test]
fn a_ray_that_starts_on_the_surface_and_points_in_never_slips_through() {
    for seed in 0..4000 {
        let mut dice = Dice::new(seed);
        let center = dice.within(50.0);
        let shape = dice.shape(center);
        let surface = shape.closest_point((center + dice.direction() * 3.0).into());
        let contact = shape.cast_ray(&Ray::between(surface, shape.center()).unwrap());
        assert!(contact.is_some_and(|contact| contact.distance < 1e-3), "seed {seed}");
    }
}

#[test]
fn a_twentieth_of_a_millimeter_decides_an_edge_shot_at_100_m() {
    let origin = Vec3::new(3.0, 1.6, 7.0);
    for seed in 0..500 {
        let mut dice = Dice::new(seed);
        let direction = dice.direction();
        let (aside, along) = direction.any_orthonormal_pair();
        let ray = Ray::new(origin.into(), direction.into(), 200.0).unwrap();
        for (gap, hits) in [(-5e-5, true), (5e-5, false)] {
            let center = origin + direction * 100.0 + aside * (0.1 + gap);
            let limb =
                Shape::Capsule { a: (center - along * 0.2).into(), b: (center + along * 0.2).into(), radius: 0.1 };
            for shape in [Shape::Sphere { center: center.into(), radius: 0.1 }, limb] {
                assert_eq!(shape.cast_ray(&ray).is_some(), hits, "seed {seed}: {shape:?}");
            }
        }
    }
}

#[test]
fn a_blend_is_exact_at_both_ends_and_turns_a_box_the_short_way() {
    let turned = |degrees: f32| {
        Shape::cuboid([0.0; 3], [1.0, 0.2, 0.2])
            .transformed(Quat::from_rotation_y(degrees.to_radians()).into(), [0.1, 0.0, 0.7])
    };
    let (from, to) = (turned(170.0), turned(-170.0));
    assert_eq!((from.blend(&to, 0.0), from.blend(&to, 1.0)), (from, to));
    assert!(from.blend(&to, 0.5).farthest_shift(&turned(180.0)) < 1e-5);
    assert!((turned(0.0).farthest_shift(&turned(180.0)) - 2.0 * 1.04_f32.sqrt()).abs() < 1e-5);
}

#[test]
fn extrapolation_carries_motion_on_but_not_shrinking() {
    let ball = |x, radius| Shape::Sphere { center: [x, 0.0, 0.0], radius };
    assert_eq!(ball(0.0, 1.0).blend(&ball(1.0, 0.25), 3.0), ball(3.0, 0.25));
}

#[test]
fn nan_is_refused_in_a_ray_and_never_hit_in_a_shape() {
    let (nan, ahead) = (f32::NAN, [0.0, 0.0, -1.0]);
    assert_eq!(Ray::new([0.0, nan, 0.0], ahead, 1.0), Err(Invalid::Position));
    assert_eq!(Ray::new([0.0; 3], [nan, 0.0, 1.0], 1.0), Err(Invalid::Direction));
    assert_eq!(Ray::new([0.0; 3], [0.0; 3], 1.0), Err(Invalid::Direction));
    assert_eq!(Ray::new([0.0; 3], ahead, nan), Err(Invalid::Length));
    assert_eq!(Ray::new([0.0; 3], ahead, -1.0), Err(Invalid::Length));
    assert_eq!(Ray::between([0.0; 3], [f32::INFINITY; 3]), Err(Invalid::Position));

    for spoiled in 0..10 {
        let mut numbers = [0.0, 0.0, -5.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0];
        numbers[spoiled] = nan;
        let [x, y, z, a, b, c, rotation @ ..] = numbers;
        let shapes = [
            Shape::Box { center: [x, y, z], half: [a, b, c], rotation },
            Shape::Capsule { a: [x, y, z], b: [b, c, rotation[0]], radius: a },
            Shape::Sphere { center: [x, y, z], radius: a },
        ];
        for shape in shapes.iter().take(1 + usize::from(spoiled < 7) + usize::from(spoiled < 4)) {
            assert!(shape.validate().is_err(), "{shape:?}");
            for (origin, radius) in [([0.0; 3], 0.0), ([0.0; 3], 0.5), ([0.0, 0.0, -5.0], 0.0)] {
                assert_eq!(shape.cast_sphere(&Ray::new(origin, ahead, 10.0).unwrap(), radius), None, "{shape:?}");
            }
        }
    }
}

#[test]
fn shapes_are_written_as_the_shot_log_has_them() {
    let json = r#"{"box":{"center":[0.0,1.0,2.0],"half":[0.5,0.5,0.5],"rotation":[0.0,0.0,0.0,1.0]}}"#;
    assert_eq!(serde_json::to_string(&Shape::cuboid([0.0, 1.0, 2.0], [0.5; 3])).unwrap(), json);
    let ball: Shape = serde_json::from_str(r#"{"sphere":{"center":[0,1,2],"radius":0.5}}"#).unwrap();
    assert_eq!(ball, Shape::Sphere { center: [0.0, 1.0, 2.0], radius: 0.5 });
}
