//! The movement step on triangles.

use glam::Vec3;
use hitlab_sim::assets::map::Door;
use hitlab_sim::game::body::{BodyAction, SHOOTER};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::movement;
use hitlab_sim::game::world::separation;
use hitlab_sim::sim::Sim;
use hitlab_sim::time::ms;

use super::{Blockout, SEED, TURNS_DEG, Walker, forward, setup};

#[test]
fn stairs_and_slopes_are_run_up_and_down_at_full_speed_without_leaving_the_ground() {
    for turn_deg in TURNS_DEG {
        let floor = || Blockout::floor(turn_deg);
        for blockout in
            [floor().stairs(15, 0.2, 0.25), floor().stairs(10, 0.3, 0.4), floor().slope(20.0), floor().slope(45.0)]
        {
            let mut walker = blockout.walker();
            let up = walker.hold(forward(), 0.0, 2.5);
            assert!(walker.feet().distance(Vec3::new(0.0, 3.0, -13.2)) < 0.3, "{turn_deg}°: {}", walker.feet());
            let down = walker.hold(forward(), 180.0, 2.6);
            assert!(walker.feet().length() < 0.6, "{turn_deg}°: {}", walker.feet());
            assert!(up.iter().chain(&down).all(|motion| motion.grounded), "{turn_deg}°");
        }
    }
}

#[test]
fn a_steep_slope_is_neither_walked_nor_mantled_and_is_slid_down() {
    for turn_deg in TURNS_DEG {
        let blockout = Blockout::floor(turn_deg).slope(60.0);
        let mut walker = blockout.walker();
        let highest_m = |states: Vec<hitlab_sim::game::body::BodyMotion>| {
            states.iter().map(|motion| motion.position.y).fold(0.0, f32::max)
        };
        assert!(highest_m(walker.hold(forward(), 0.0, 2.0)) < 0.01, "{turn_deg}°");
        assert!(highest_m(walker.hold(Input { jump: true, ..forward() }, 0.0, 3.0)) < 1.0, "{turn_deg}°");
        walker.body.motion.position = blockout.point([0.0, 2.5, -3.7]);
        walker.hold(Input::default(), 0.0, 1.5);
        assert!(walker.feet().y < 0.01 && walker.body.motion.grounded, "{turn_deg}°: {}", walker.feet());
    }
}

#[test]
fn a_level_may_have_higher_stairs_than_the_character_steps() {
    let blockout = Blockout::floor(0.0).stairs(5, 0.4, 0.4);
    for (stairs_m, reached_m) in [(0.0, 0.0), (0.45, 2.0)] {
        let mut map = blockout.map();
        map.model.as_mut().unwrap().stairs_m = stairs_m;
        let mut walker = Walker::on(map, 0.0);
        walker.hold(forward(), 0.0, 2.0);
        assert!((walker.feet().y - reached_m).abs() < 0.01, "{}", walker.feet());
    }
}

#[test]
fn a_body_slides_along_a_wall_of_many_pieces_at_any_angle() {
    for turn_deg in TURNS_DEG {
        let piece = |blockout: Blockout, z: i8| blockout.block([1.0, 0.0, f32::from(z)], [1.2, 3.0, f32::from(z + 1)]);
        let mut walker = (-20..2).fold(Blockout::floor(turn_deg), piece).walker();
        walker.hold(forward(), 30.0, 3.0);
        assert!(walker.feet().x < 0.66 && walker.feet().z < -13.0, "{turn_deg}°: {}", walker.feet());
    }
}

#[test]
fn a_body_that_a_slope_lifts_against_a_ceiling_slides_out_sideways() {
    for turn_deg in TURNS_DEG {
        let mut walker = Blockout::floor(turn_deg).slope(20.0).block([-3.0, 2.2, -9.0], [0.5, 2.4, 0.0]).walker();
        walker.hold(forward(), 0.0, 1.5);
        assert!(walker.feet().y < 0.4, "{turn_deg}°: {}", walker.feet());
        walker.hold(forward(), 30.0, 0.6);
        assert!(walker.feet().x > 0.5, "{turn_deg}°: {}", walker.feet());
    }
}

#[test]
fn a_ledge_is_mantled_and_a_slide_passes_under_a_beam() {
    for turn_deg in TURNS_DEG {
        for (height_m, reached_m) in [(1.9, 1.9), (2.6, 0.0)] {
            let mut walker = Blockout::floor(turn_deg).block([-3.0, 0.0, -20.0], [3.0, height_m, -2.0]).walker();
            walker.hold(Input { jump: true, ..forward() }, 0.0, 2.0);
            walker.hold(Input::default(), 0.0, 1.0);
            assert!((walker.feet().y - reached_m).abs() < 0.01, "{turn_deg}°: {}", walker.feet());
        }
        let mut walker = Blockout::floor(turn_deg).block([-3.0, 1.15, -7.0], [3.0, 3.0, -6.5]).walker();
        walker.hold(Input { sprint: true, ..forward() }, 0.0, 0.7);
        let slid = walker.hold(Input { sprint: true, crouch: true, ..forward() }, 0.0, 1.0);
        assert!(slid[5].action == BodyAction::Slide && walker.feet().z < -7.5, "{turn_deg}°: {}", walker.feet());
    }
}

#[test]
fn a_door_stops_a_body_in_a_level_and_one_that_leaves_the_level_has_soon_fallen_out() {
    let mut map = Blockout::floor(0.0).map();
    map.doors.push(Door { center: [0.0, 1.25, -3.0], travel: [0.0; 3], ..Door::default() });
    let mut walker = Walker::on(map, 0.0);
    walker.hold(forward(), 0.0, 2.0);
    assert!((walker.feet().z + 2.55).abs() < 0.01, "{}", walker.feet());
    walker.hold(forward(), 180.0, 4.0);
    assert_eq!(walker.feet().y, walker.rules.world.bottom_m());
}

#[test]
fn whatever_a_body_does_in_a_heap_of_triangles_it_never_enters_one() {
    for seed in 0..6 {
        let mut random = SEED.nth(seed).stream();
        let mut blockout = Blockout::floor(0.0).block([-6.0, -1.0, -6.0], [6.0, 5.0, 5.0]);
        for _ in 0..40 {
            let middle = Vec3::new(random.between(-6.0, 6.0), random.between(0.0, 2.5), random.between(-6.0, -2.0));
            blockout.triangles.push([(); 3].map(|()| middle + Vec3::from([(); 3].map(|()| random.between(-1.5, 1.5)))));
        }
        let (mut walker, mut traveled_m) = (blockout.walker(), 0.0);
        for _ in 0..80 {
            let input =
                Input { jump: random.chance(0.4), crouch: random.chance(0.2), sprint: random.chance(0.5), ..forward() };
            let from = walker.feet();
            for motion in walker.hold(input, random.between(-120.0, 120.0), 0.4) {
                let hull = movement::hull(&motion, walker.rules.character(SHOOTER));
                let deepest_m =
                    blockout.triangles.iter().map(|triangle| separation(triangle, &hull).0).fold(0.0, f32::min);
                assert!(deepest_m > -0.001 && motion.position.y > -0.001, "seed {seed}: {deepest_m} m at {motion:?}");
            }
            traveled_m += from.distance(walker.feet());
        }
        assert!(traveled_m > 20.0, "seed {seed}: it was trapped after {traveled_m} m");
    }
}

#[test]
fn a_client_predicts_a_run_up_the_stairs_exactly() {
    let mut sim = Sim::new(&setup(Blockout::floor(17.0).stairs(15, 0.2, 0.25).map()), SEED);
    sim.players().into_iter().for_each(|player| sim.control(player, Some(Input::default())));
    sim.run_for(ms(1500), &mut ());
    let before = sim.net(SHOOTER).corrections;
    sim.control(SHOOTER, Some(forward()));
    sim.run_for(ms(2300), &mut ());
    assert!(sim.world().body(SHOOTER).unwrap().motion.position.y > 2.99);
    assert_eq!(sim.net(SHOOTER).corrections, before);
}

#[test]
fn narrow_steps_whose_risers_lean_back_are_climbed() {
    let step = |blockout: Blockout, step: u8| {
        let (y, z) = (f32::from(step) * 0.3, -3.0 - f32::from(step) * 0.1);
        let riser = [[-2.0, y, z], [2.0, y, z], [2.0, y + 0.3, z - 0.05], [-2.0, y + 0.3, z - 0.05]];
        blockout.quad(riser).block([-2.0, y, -16.0], [2.0, y + 0.3, z - 0.05])
    };
    let mut walker = (0..6).fold(Blockout::floor(0.0), step).walker();
    walker.hold(forward(), 0.0, 2.0);
    assert!(walker.feet().y > 1.79, "{}", walker.feet());
}
