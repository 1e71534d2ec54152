//! A body that follows the navigator, under the real movement step.

use glam::{Vec2, Vec3};
use hitlab_schema::Asset;
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::map::{Block, Map, Side};
use hitlab_sim::bots::navigation::{Navigator, landmarks};
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::input::Input;

use super::{Runner, SEED, arena, block, ramp, setup, yard};

/// The seconds that it took, or `None` if it was not there after a minute.
fn travel(runner: &mut Runner, navigator: &mut Navigator, goal: Vec3) -> Option<f32> {
    let start = runner.time;
    navigator.forget();
    while runner.body.motion.position.distance(goal) > 0.5 {
        let course = navigator.steer(&runner.rules, &runner.body.motion, goal, runner.time);
        let walk = Vec2::Y * course.heading.length();
        runner.step(
            &Input { walk, jump: course.jump, crouch: course.crouch, ..Input::default() },
            Angles::of(course.heading).yaw,
        );
        if (runner.time - start).secs() > 60.0 {
            return None;
        }
    }
    Some((runner.time - start).secs_f32())
}

fn from_origin(map: Map, goal: [f32; 3]) -> Option<f32> {
    travel(&mut Runner::new(&setup(map), Vec3::ZERO), &mut Navigator::default(), goal.into())
}

#[test]
fn every_character_gets_from_any_spawn_flag_or_site_of_the_arena_to_the_next() {
    for (name, text) in Character::BUILT_IN {
        let mut setup = setup(arena());
        setup.character = Character::from_text(text).unwrap();
        let (mut runner, mut navigator) = (Runner::new(&setup, Vec3::Z * 28.0), Navigator::default());
        for goal in landmarks(&setup.map) {
            let straight_s = runner.body.motion.position.distance(goal) / setup.character.movement.run_mps;
            let taken_s = travel(&mut runner, &mut navigator, goal);
            assert!(taken_s.is_some_and(|s| s < straight_s * 1.6 + 3.0), "{name} to {goal}: {taken_s:?} s");
        }
    }
}

#[test]
fn every_place_that_the_navigator_offers_in_the_arena_can_be_reached() {
    let (mut runner, mut navigator) = (Runner::new(&setup(arena()), Vec3::Z * 28.0), Navigator::default());
    let (mut random, mut raised) = (SEED.stream(), 0);
    for _ in 0..60 {
        let wish = Vec3::new(random.between(-22.0, 22.0), random.between(0.0, 3.0), random.between(-24.0, 24.0));
        let goal = navigator.footing(&runner.rules, wish);
        let taken_s = travel(&mut runner, &mut navigator, goal);
        assert!(taken_s.is_some_and(|s| s < 22.0), "{taken_s:?} s to {goal}: {:?}", runner.body.motion);
        raised += u32::from(goal.y > 0.9);
    }
    assert!(raised >= 8, "{raised}");
}

/// A wall across the whole floor, 10 m north, with a gap from `west` to `east`.
fn wall_with_gap(west: f32, east: f32) -> Vec<Block> {
    [west - 200.0, east + 200.0].map(|x| block([x, 3.0, -10.0], [400.0, 6.0, 0.2])).to_vec()
}

#[test]
fn a_narrow_door_far_along_a_wall_is_found() {
    assert!(from_origin(yard(&wall_with_gap(120.0, 120.9), &[]), [0.0, 0.0, -20.0]).is_some_and(|s| s < 50.0));
}

#[test]
fn a_low_opening_is_crouched_through_and_a_high_sill_is_climbed() {
    for middle in [block([5.0, 3.7, -10.0], [2.0, 4.6, 2.0]), block([5.0, 0.9, -10.0], [2.0, 1.8, 2.0])] {
        let blocks = [wall_with_gap(4.0, 6.0), vec![middle]].concat();
        assert!(from_origin(yard(&blocks, &[]), [0.0, 0.0, -20.0]).is_some_and(|s| s < 9.0));
    }
}

#[test]
fn a_goal_overhead_is_reached_by_the_ramp() {
    let map = yard(&[block([0.0, 3.9, 0.0], [6.0, 0.2, 6.0])], &[ramp([8.0, 2.0, 0.0], [10.0, 4.0, 2.0], Side::West)]);
    assert!(from_origin(map, [0.0, 4.0, 0.0]).is_some_and(|s| s < 7.0));
}

#[test]
fn a_goal_that_is_walled_off_is_approached_and_a_map_with_no_floor_does_no_harm() {
    let mut runner = Runner::new(&setup(yard(&wall_with_gap(0.0, 0.5), &[])), Vec3::ZERO);
    assert_eq!(travel(&mut runner, &mut Navigator::default(), Vec3::NEG_Z * 12.0), None);
    assert!(runner.body.motion.position.z < -9.0);
    assert_eq!(from_origin(Map { blocks: Vec::new(), ..Map::default() }, [9.0, 0.0, 0.0]), None);
}

/// Fuzzing found it: a damaged packet put a body this far away, and the walk there was tested one stride at a time.
#[test]
fn a_goal_a_billion_meters_away_is_given_a_course_at_once() {
    let runner = Runner::new(&setup(arena()), Vec3::Z * 28.0);
    for goal in [Vec3::X * 1e9, Vec3::NEG_Z * 1e30] {
        let mut far = runner.body.motion;
        far.position = goal;
        let there = Navigator::default().steer(&runner.rules, &runner.body.motion, goal, runner.time);
        let back = Navigator::default().steer(&runner.rules, &far, runner.body.motion.position, runner.time);
        assert!(there.heading.is_finite() && back.heading.is_finite());
    }
}

#[test]
fn all_but_one_in_a_hundred_places_on_random_heaps_of_blocks_and_ramps_are_reached() {
    let (mut tried, mut missed) = (0, Vec::new());
    for seed in 0..25 {
        let mut random = SEED.nth(seed).stream();
        let mut map = yard(&[], &[]);
        for index in 0..24 {
            let size = [random.between(2.0, 5.0), random.between(0.2, 2.0), random.between(2.0, 5.0)];
            let lift = if index % 6 == 1 { random.between(0.5, 2.5) } else { 0.0 };
            let center = [random.between(-10.0, 10.0), size[1] / 2.0 + lift, random.between(-24.0, -4.0)];
            match index % 4 {
                0 => map.ramps.push(ramp(
                    center,
                    size,
                    [Side::North, Side::East, Side::South, Side::West][random.below(4)],
                )),
                _ => map.blocks.push(block(center, size)),
            }
        }
        let (setup, mut navigator) = (setup(map), Navigator::default());
        for _ in 0..8 {
            let mut runner = Runner::new(&setup, Vec3::ZERO);
            let wish = Vec3::new(random.between(-10.0, 10.0), random.between(0.0, 3.0), random.between(-24.0, -4.0));
            let goal = navigator.footing(&runner.rules, wish);
            tried += 1;
            if travel(&mut runner, &mut navigator, goal).is_none() {
                missed.push((seed, goal, runner.body.motion.position));
            }
        }
    }
    assert!(missed.len() * 100 <= tried, "{} of {tried}: {missed:?}", missed.len());
}
