//! Sprint, slide, mantle, steps and ramps: what they do, and that client and server agree on it.

use glam::{Vec2, Vec3};
use hitlab_rewind::geometry::Bounds;
use hitlab_sim::assets::map::{Map, Side, Spawn};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::{Antic, Mover, Pilot};
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::{BodyAction, BodyMotion, PlayerId, SHOOTER, Stance, VICTIM};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::view::View;
use hitlab_sim::game::{movement, skeleton};
use hitlab_sim::sim::{Observer, Sim};
use hitlab_sim::time::{Instant, ms};

use super::{Runner, SEED, arena, block, ramp, setup, yard};

fn forward() -> Input {
    Input { walk: Vec2::Y, ..Input::default() }
}

fn sprint() -> Input {
    Input { sprint: true, ..forward() }
}

fn slide() -> Input {
    Input { crouch: true, ..sprint() }
}

fn at_origin(map: Map) -> Runner {
    Runner::new(&setup(map), Vec3::ZERO)
}

#[test]
fn a_sprint_is_faster_but_only_forward_and_out_of_ads() {
    let end = |input: Input| at_origin(yard(&[], &[])).after(&input, 1.0);
    assert!((end(sprint()).velocity.length() - 5.4 * 1.35).abs() < 0.01);
    assert_eq!(end(sprint()).stance(), Stance::Sprinting);
    for input in
        [Input { walk: Vec2::X, ..sprint() }, Input { walk: -Vec2::Y, ..sprint() }, Input { ads: true, ..sprint() }]
    {
        assert!(end(input).velocity.length() < 5.41 && end(input).action == BodyAction::None, "{input:?}");
    }
}

#[test]
fn a_slide_goes_as_far_as_its_friction_says_at_any_tick_rate() {
    for (tick_hz, friction) in [(20.0, 7.5), (64.0, 7.5), (128.0, 7.5), (128.0, 15.0)] {
        let mut setup = setup(yard(&[], &[]));
        (setup.scenario.netcode.tick_hz, setup.character.movement.slide.friction_mps2) = (tick_hz, friction);
        let mut runner = Runner::new(&setup, Vec3::ZERO);
        let start = runner.after(&sprint(), 1.0).position;
        let states = runner.hold(&slide(), 3.0);
        let end = states.iter().rfind(|motion| motion.action == BodyAction::Slide).unwrap().position;
        let (first, last) = (5.4 * 1.35 * 1.2_f32, 2.2_f32);
        let expected = (first * first - last * last) / (2.0 * friction);
        assert!((start.distance(end) - expected).abs() < 0.02 + 5.0 / tick_hz, "{end} from {start} at {tick_hz} Hz");
        assert_eq!(runner.body.motion.stance(), Stance::Crouched);
    }
}

#[test]
fn only_a_full_sprint_slides_and_tapping_crouch_gains_no_speed() {
    let mut runner = at_origin(yard(&[], &[]));
    runner.hold(&forward(), 1.0);
    assert!(runner.hold(&slide(), 1.0).iter().all(|motion| motion.action == BodyAction::None));
    for _ in 0..20 {
        let states = [runner.hold(&sprint(), 0.3), runner.hold(&slide(), 0.05)].concat();
        assert!(states.iter().all(|motion| motion.velocity.length() <= 5.4 * 1.35 * 1.2));
    }
}

#[test]
fn a_slide_passes_under_a_bar_that_stops_a_crouch() {
    let map = || yard(&[block([0.0, 1.6, -9.5], [9.0, 1.0, 0.3])], &[]);
    assert!(at_origin(map()).after(&Input { crouch: true, ..forward() }, 6.0).position.z > -9.1);
    let mut runner = at_origin(map());
    runner.hold(&sprint(), 1.0);
    assert!(runner.after(&slide(), 1.0).position.z < -10.0);
}

#[test]
fn a_sliding_body_is_lower_than_a_crouched_one_and_has_its_eye_in_its_head() {
    let character = Setup::standard().character;
    let crouched = BodyMotion { crouch: 1.0, ..BodyMotion::default() };
    let sliding = BodyMotion { slide: 1.0, ..crouched };
    let bounds = |motion| Bounds::around(skeleton::pose(&character, motion, Instant::ZERO));
    assert!(bounds(&sliding).max[1] < bounds(&crouched).max[1] - 0.2 && bounds(&sliding).min[1] > -0.06);
    let head = skeleton::pose(&character, &sliding, Instant::ZERO).next().unwrap().center();
    assert!((head[1] - sliding.eye(&character).y).abs() < 0.08, "{head:?}");
}

#[test]
fn a_ledge_is_mantled_if_a_jump_brings_it_in_reach_and_there_is_room_on_it() {
    let climbs = |height: f32, roofed: bool| {
        let mut map = yard(&[block([0.0, height / 2.0, -52.0], [9.0, height, 100.0])], &[]);
        map.blocks.extend(roofed.then(|| block([0.0, height + 1.0, -52.0], [9.0, 0.2, 100.0])));
        let mut runner = at_origin(map);
        runner.hold(&forward(), 0.5);
        let mantled =
            runner.hold(&Input { jump: true, ..forward() }, 1.2).iter().any(|m| m.action == BodyAction::Mantle);
        let on_top = (runner.after(&forward(), 1.0).position.y - height).abs() < 0.002;
        assert_eq!(mantled, on_top, "{height} m");
        on_top
    };
    assert!(climbs(1.2, false) && climbs(2.1, false));
    assert!(!climbs(2.3, false) && !climbs(1.2, true));
}

#[test]
fn a_ramp_is_run_up_and_down_without_leaving_the_ground_or_losing_speed() {
    for (tick_hz, run) in [(20.0, 2.0), (64.0, 6.0), (128.0, 2.0), (512.0, 40.0)] {
        let [up, down] = [-2.0 - run / 2.0, -4.0 - run * 1.5].map(|z| [0.0, 1.0, z]);
        let ramps = [ramp(up, [4.0, 2.0, run], Side::North), ramp(down, [4.0, 2.0, run], Side::South)];
        let mut setup = setup(yard(&[block([0.0, 1.0, -3.0 - run], [4.0, 2.0, 2.0])], &ramps));
        setup.scenario.netcode.tick_hz = tick_hz;
        let mut runner = Runner::new(&setup, Vec3::ZERO);
        runner.hold(&forward(), 0.2);
        let states = runner.hold(&forward(), (6.0 + 2.0 * run) / 5.4);
        assert!(
            states.iter().all(|m| m.grounded && (m.velocity.length() - 5.4).abs() < 0.01),
            "{run} m at {tick_hz} Hz"
        );
        assert!(states.iter().any(|motion| (motion.position.y - 2.0).abs() < 0.002));
        assert!(runner.body.motion.position.y < 0.002);
    }
}

#[test]
fn no_input_gets_a_body_into_a_solid_or_out_of_the_arena() {
    let (setup, mut random) = (setup(arena()), SEED.stream());
    for (index, spawn) in setup.map.spawns.iter().enumerate() {
        let mut runner = Runner::new(&setup, spawn.position.into());
        for _ in 0..60 {
            let (jump, crouch, yaw_deg) = (random.chance(0.4), random.chance(0.3), random.between(-180.0, 180.0));
            for _ in 0..random.below(60) {
                let motion = runner.step(&Input { jump, crouch, ..sprint() }, yaw_deg);
                let (hull, world) = (movement::hull(&motion, &setup.character), &runner.rules.world);
                let mut solids =
                    world.blocks().iter().copied().chain(world.ramps().iter().map(|ramp| ramp.under(&hull)));
                assert!(!solids.any(|solid| solid.overlaps(&hull)) && motion.position.y >= 0.0, "{index}: {motion:?}");
            }
        }
    }
}

/// The stances in which the victim's screen showed the shooter.
#[derive(Default)]
struct Stances(Vec<Stance>);

impl Observer for Stances {
    fn frame(&mut self, _: Instant, player: PlayerId, view: &View) {
        let stance = view.body(SHOOTER).filter(|_| player == VICTIM).map(|body| body.state.motion.stance());
        self.0.extend(stance.filter(|stance| !self.0.contains(stance)));
    }
}

#[test]
fn prediction_is_never_corrected_through_a_sprint_a_slide_steps_a_ramp_and_a_mantle() {
    let mut map = yard(
        &[
            block([0.0, 0.15, -26.0], [4.0, 0.3, 20.0]),
            block([0.0, 0.3, -27.0], [4.0, 0.6, 18.0]),
            block([0.0, 1.8, -38.0], [4.0, 3.6, 20.0]),
            block([0.0, 5.0, -40.0], [4.0, 10.0, 1.0]),
        ],
        &[ramp([0.0, 1.1, -25.0], [4.0, 1.0, 6.0], Side::North)],
    );
    map.spawns.push(Spawn { position: [9.0, 0.0, 0.0], yaw_deg: 0.0 });
    let mut setup = setup(map);
    setup.each_link(|link| link.set_round_trip_ms(150.0));
    let runner = |view: &View| match view.camera.eye.z {
        _ if view.time < Instant::ZERO + ms(1500) => Input::default(),
        -10.0..-6.0 => slide(),
        -28.0..-27.3 => Input { jump: true, ..forward() },
        _ => sprint(),
    };
    let pilots: [Box<dyn Pilot>; 2] = [Box::new(runner), Box::new(|_: &View| Input::default())];
    let (mut sim, mut seen) = (Sim::with_pilots(&setup, SEED, pilots), Stances::default());
    sim.run_for(ms(11_000), &mut seen);
    let on_server = sim.world().body(SHOOTER).unwrap().motion.position;
    assert!(on_server.distance(Vec3::new(0.0, 3.6, -39.15)) < 0.01, "{on_server}");
    assert_eq!(sim.view(SHOOTER).unwrap().me.as_ref().unwrap().body.motion.position, on_server);
    assert_eq!(sim.net(SHOOTER).corrections, 0);
    for stance in [Stance::Sprinting, Stance::Sliding, Stance::Airborne, Stance::Mantling] {
        assert!(seen.0.contains(&stance), "{:?}", seen.0);
    }
}

#[test]
fn sprinting_and_sliding_poses_stay_within_the_bounds_that_the_history_trusts() {
    let (character, mut random) = (Setup::standard().character, SEED.stream());
    for _ in 0..1000 {
        let [crouch, tuck, sprint, slide] = [(); 4].map(|()| random.unit());
        let look = Angles::new(random.between(-180.0, 180.0), random.between(-89.0, 89.0));
        let motion = BodyMotion { velocity: Vec3::X * 9.0, look, crouch, tuck, sprint, slide, ..BodyMotion::default() };
        let (hips, reach) = (skeleton::hips(&character, &motion), skeleton::reach(&character));
        let bounds = Bounds::new((hips - reach).into(), (hips + reach).into());
        for shape in skeleton::pose(&character, &motion, Instant::ZERO + ms(random.below(9000) as i64)) {
            assert!(shape.validate().is_ok() && bounds.contains(&shape.bounds()), "{shape:?} for {motion:?}");
        }
    }
}

#[test]
fn the_benchmarks_target_slides_for_much_of_the_time_and_its_pose_never_jumps() {
    let pilots: [Box<dyn Pilot>; 2] = [Box::new(Mover::new(Antic::Slide, SEED)), Box::new(|_: &View| Input::default())];
    let mut sim = Sim::with_pilots(&setup(yard(&[], &[])), SEED, pilots);
    sim.run_for(ms(1000), &mut ());
    let tick = |_| {
        sim.run_for(sim.rules().netcode.tick(), &mut ());
        sim.server_view().body(SHOOTER).unwrap().clone()
    };
    let bodies: Vec<_> = (0..600).map(tick).collect();
    let sliding = bodies.iter().filter(|body| body.state.motion.action == BodyAction::Slide).count();
    assert!((180..480).contains(&sliding), "{sliding} of 600 ticks");
    for (before, after) in bodies.windows(2).flat_map(|pair| pair[0].shapes.iter().zip(&pair[1].shapes)) {
        assert!(Vec3::from(before.center()).distance(after.center().into()) < 0.4, "{before:?} to {after:?}");
    }
}
