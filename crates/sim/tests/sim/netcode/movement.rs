//! Movement, its prediction, and the skeleton that follows it.

use glam::{Vec2, Vec3};
use hitlab_rewind::geometry::Bounds;
use hitlab_sim::assets::map::{Block, Surface};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::Antic;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::{BodyMotion, BodyState, SHOOTER, VICTIM};
use hitlab_sim::game::input::{Input, MoveCommand};
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::{movement, skeleton};
use hitlab_sim::sim::Direction;
use hitlab_sim::time::{Instant, ms};

use super::story::{SEED, Story, mover, setup, still, with_round_trip};

/// Every state of a body that holds `input` for `seconds`, from the origin.
fn walk(setup: &Setup, input: Input, seconds: f32) -> Vec<BodyMotion> {
    let rules = Rules::new(setup, SEED);
    let mut body = BodyState {
        alive: true,
        motion: BodyMotion { grounded: true, ..BodyMotion::default() },
        ..BodyState::default()
    };
    let step = |_| {
        movement::step(&mut body, MoveCommand::new(&input, Angles::ZERO, 0), &rules, Instant::ZERO);
        body.motion
    };
    (0..(seconds * rules.netcode.tick_hz) as u32).map(step).collect()
}

fn with_block(center: [f32; 3], size: [f32; 3]) -> Setup {
    let mut setup = setup(&[]);
    setup.map.blocks = vec![Block::floor(), Block { center, size, surface: Surface::Wall }];
    setup
}

const FORWARD: Input = Input {
    walk: Vec2::Y,
    look: Angles::ZERO,
    stick: None,
    gyro: None,
    fire: false,
    ads: false,
    jump: false,
    crouch: false,
    sprint: false,
    reload: false,
    slot: None,
    interact: false,
    request: None,
};

#[test]
fn speed_and_jump_height_are_the_characters_at_any_tick_rate() {
    for tick in ["20", "64", "128", "512"] {
        let setup = setup(&[("tick_hz", tick)]);
        assert!((walk(&setup, FORWARD, 1.0).last().unwrap().velocity.length() - 5.4).abs() < 0.01);
        let peak = walk(&setup, Input { jump: true, ..Input::default() }, 0.55)
            .iter()
            .map(|motion| motion.position.y)
            .fold(0.0, f32::max);
        assert!((peak - 0.9).abs() < 0.015, "{peak} m at {tick} Hz");
    }
}

#[test]
fn a_wall_stops_a_step_is_climbed_and_a_low_roof_needs_a_crouch() {
    let end = |setup: Setup, input| walk(&setup, input, 2.0).last().unwrap().position;
    assert!(end(with_block([0.0, 1.0, -3.0], [9.0, 2.0, 0.01]), FORWARD).distance(Vec3::NEG_Z * 2.645) < 0.002);
    let on_step = end(with_block([0.0, 0.15, -12.0], [9.0, 0.3, 20.0]), FORWARD);
    assert!((on_step.y - 0.3).abs() < 0.002 && on_step.z < -10.0);
    let roof = || with_block([0.0, 1.9, -7.0], [9.0, 1.0, 10.0]);
    assert!(end(roof(), FORWARD).z > -2.0 && end(roof(), Input { crouch: true, ..FORWARD }).z < -4.0);
    let sliding = end(with_block([0.0, 1.0, -1.0], [90.0, 2.0, 0.5]), Input { walk: Vec2::splat(0.7), ..FORWARD });
    assert!(sliding.x > 6.0 && sliding.z > -0.41);
}

#[test]
fn on_a_clean_link_prediction_is_never_corrected_and_the_other_player_sees_the_move() {
    for antic in [Antic::Jump, Antic::Crouch, Antic::Spin] {
        let mut story = Story::new(&with_round_trip(150.0, &[]), mover(antic), still());
        let (mut left, mut right) = (0.0_f32, 0.0_f32);
        story.run(1000).watch(ms(6000), VICTIM, |_, view| {
            let x = view.body(SHOOTER).unwrap().state.motion.position.x;
            (left, right) = (left.min(x), right.max(x));
        });
        let net = story.sim.net(SHOOTER);
        assert_eq!((net.corrections, net.starved), (0, 0), "{antic:?}");
        assert!(right - left > 2.0);
    }
}

#[test]
fn after_lost_input_the_client_is_corrected_and_agrees_with_the_server_again() {
    let mut story = Story::new(&setup(&[]), still(), still());
    story.run(1000).sim.intercept(SHOOTER, Direction::Up, Box::new(|_| false));
    story.sim.control(SHOOTER, Some(FORWARD));
    story.run(300).sim.intercept(SHOOTER, Direction::Up, Box::new(|_| true));
    story.run(300).sim.control(SHOOTER, Some(Input::default()));
    let drawn = story.run(1500).sim.view(SHOOTER).unwrap().me.as_ref().unwrap().body.motion.position;
    assert_eq!(drawn, story.sim.world().body(SHOOTER).unwrap().motion.position);
    assert!(story.sim.net(SHOOTER).corrections > 0 && (-2.5..-1.0).contains(&drawn.z), "{drawn}");
}

#[test]
fn every_pose_is_finite_and_within_the_bounds_that_the_history_trusts() {
    let (character, mut random) = (Setup::standard().character, SEED.stream());
    for _ in 0..2000 {
        let motion = BodyMotion {
            velocity: Vec3::new(random.normal(), random.normal(), random.normal()) * 8.0,
            look: Angles::new(random.between(-180.0, 180.0), random.between(-89.0, 89.0)),
            crouch: random.unit(),
            ads: random.unit(),
            tuck: random.unit(),
            ..BodyMotion::default()
        };
        let (hips, reach) = (skeleton::hips(&character, &motion), skeleton::reach(&character));
        let bounds = Bounds::new((hips - reach).into(), (hips + reach).into());
        for shape in skeleton::pose(&character, &motion, Instant::ZERO + ms(random.below(9000) as i64)) {
            assert!(shape.validate().is_ok() && bounds.contains(&shape.bounds()), "{shape:?} for {motion:?}");
        }
    }
}

#[test]
fn the_eye_is_inside_the_head_standing_and_crouched() {
    let character = Setup::standard().character;
    for crouch in [0.0, 1.0] {
        let motion = BodyMotion { crouch, ..BodyMotion::default() };
        let head = skeleton::pose(&character, &motion, Instant::ZERO).next().unwrap().center();
        assert!((head[1] - motion.eye(&character).y).abs() < 0.06, "{head:?} at {crouch}");
    }
}
