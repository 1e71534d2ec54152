//! A body that follows the navigator over triangles.

use glam::{Vec2, Vec3};
use hitlab_sim::assets::character::Character;
use hitlab_sim::bots::navigation::{Ground, Navigator, Passage};
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::world::World;

use super::{Blockout, TURNS_DEG};

/// Whether it gets to each goal in turn, within 15 s each.
fn reaches(blockout: &Blockout, goals: &[[f32; 3]]) -> bool {
    let (mut walker, mut navigator) = (blockout.walker(), Navigator::default());
    goals.iter().map(|goal| blockout.point(*goal)).all(|goal| {
        navigator.forget();
        (0..15 * 64).any(|_| {
            let course = navigator.steer(&walker.rules, &walker.body.motion, goal, walker.time);
            let input = Input {
                walk: Vec2::Y * course.heading.length(),
                jump: course.jump,
                crouch: course.crouch,
                ..Input::default()
            };
            walker.step(&input, Angles::of(course.heading).yaw).position.distance(goal) < 0.5
        })
    })
}

fn wall_with_gap(turn_deg: f32, west: f32, east: f32) -> Blockout {
    Blockout::floor(turn_deg).block([-15.0, 0.0, -8.2], [west, 4.0, -8.0]).block([east, 0.0, -8.2], [15.0, 4.0, -8.0])
}

#[test]
fn an_upper_floor_is_reached_by_its_stairs_and_the_floor_under_it_afterward() {
    for turn_deg in TURNS_DEG {
        for way_up in [Blockout::floor(turn_deg).stairs(15, 0.2, 0.25), Blockout::floor(turn_deg).slope(40.0)] {
            let blockout = way_up.block([2.0, 2.8, -16.0], [10.0, 3.0, -10.0]);
            assert!(reaches(&blockout, &[[8.0, 3.0, -13.0], [8.0, 0.0, -13.0]]), "{turn_deg}°");
        }
    }
}

#[test]
fn a_door_that_the_body_only_just_fits_is_found_wherever_it_is() {
    for (turn_deg, width_m) in [(0.0, 0.9), (17.0, 1.1), (45.0, 1.2)] {
        for west in [5.0, 5.13, 5.37] {
            let blockout = wall_with_gap(turn_deg, west, west + width_m);
            assert!(reaches(&blockout, &[[0.0, 0.0, -12.0], [0.0; 3]]), "{turn_deg}° at {west}");
        }
    }
}

#[test]
fn a_low_opening_is_crouched_through_and_a_high_sill_is_climbed() {
    for turn_deg in TURNS_DEG {
        for [bottom, top] in [[1.4, 4.0], [0.0, 1.6]] {
            let blockout = wall_with_gap(turn_deg, 4.0, 7.0).block([4.0, bottom, -9.5], [7.0, top, -7.5]);
            assert!(reaches(&blockout, &[[0.0, 0.0, -12.0]]), "{turn_deg}°, from {bottom} m");
        }
    }
}

#[test]
fn no_way_leads_into_a_pit_that_has_no_way_out() {
    let blockout = Blockout::floor(0.0).block([15.0, -5.0, -5.0], [25.0, -4.0, 5.0]);
    assert!(reaches(&blockout, &[[14.0, 0.0, 0.0]]) && !reaches(&blockout, &[[20.0, -4.0, 0.0]]));
}

#[test]
fn steep_stairs_are_a_way_and_a_ladder_is_not() {
    for (rise_m, run_m, is_a_way) in [(0.25, 0.15, true), (0.33, 0.12, false)] {
        let (world, character) =
            (World::new(&Blockout::floor(0.0).stairs(8, rise_m, run_m).map()), Character::default());
        let (ground, top) = (Ground { world: &world, character: &character }, Vec3::new(0.0, 8.0 * rise_m, -7.0));
        assert_eq!(ground.leads(Vec3::ZERO, top, Passage::Walk), is_a_way, "{rise_m} m by {run_m} m");
    }
}
