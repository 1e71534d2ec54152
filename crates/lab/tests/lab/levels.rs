//! The angle map, sight lines and bot matches, on a small map of our own and on a real level.

use std::sync::atomic::AtomicBool;

use glam::{DVec3, Vec3, Vec3Swizzles};
use hitlab_import::level::{LevelAnswers, import};
use hitlab_lab::harness::{Cell, Plan, Sweep, Trial};
use hitlab_lab::level::{AngleMap, MatchLog, NoAngleMap, SightLines};
use hitlab_lab::registry;
use hitlab_sim::assets::map::{Block, Map, Spawn, Surface};
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::navigation::{Ground, Passage, Terrain};
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::{BodyAction, BodyMotion, BodyState, SHOOTER};
use hitlab_sim::game::input::{Input, MoveCommand};
use hitlab_sim::game::movement;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::world::World;
use hitlab_sim::sim::Sim;
use hitlab_sim::time::{Instant, Span, ms};
use rayon::prelude::*;

/// A square pillar in an open yard.
fn pillar() -> Map {
    let pillar = Block { center: [0.0, 2.0, 0.0], size: [4.0; 3], surface: Surface::Wall };
    Map {
        blocks: vec![Block::floor(), pillar],
        spawns: vec![Spawn { position: [0.0, 0.0, 3.0], yaw_deg: 0.0 }],
        ..Map::default()
    }
}

fn at_ping(map: Map, rtt_ms: f32) -> Setup {
    let mut setup = Setup { map, ..Setup::standard() };
    setup.each_link(|link| link.set_round_trip_ms(rtt_ms));
    setup
}

fn angles(setup: &Setup, listed: usize) -> AngleMap {
    AngleMap::survey(setup, listed, &AtomicBool::new(false), &|_| {}).unwrap()
}

fn assert_each_is_as_played(setup: &Setup, map: &AngleMap) {
    let (world, allowed) =
        (World::new(&setup.map), setup.scenario.netcode.tick() + Span::from_hz(setup.scenario.victim.fps));
    for angle in &map.angles {
        let played_ms = angle.played_advantage_ms(setup).unwrap();
        assert!((played_ms - f64::from(angle.advantage_ms)).abs() <= allowed.ms(), "played {played_ms} ms: {angle:?}");
        assert!(
            !world.is_clear(angle.holder, angle.peeker_from, &[]) && world.is_clear(angle.holder, angle.peeker_to, &[])
        );
        let eyes = [angle.holder, angle.peeker_from, angle.peeker_to];
        assert!(eyes.iter().all(|eye| eye.xz().distance(angle.corner.xz()) >= 1.0), "{angle:?}");
        assert!(eyes[1..].iter().all(|eye| eye.distance(angle.holder) >= 2.0), "{angle:?}");
    }
}

#[test]
fn a_pillar_has_four_angles_that_play_as_the_map_says_and_grow_with_ping() {
    let (near, far) = (at_ping(pillar(), 20.0), at_ping(pillar(), 120.0));
    let (low, high) = (angles(&near, 10), angles(&far, 10));
    assert_eq!((low.angles.len(), low.corners), (4, 4));
    assert!(
        low.angles.iter().all(|angle| angle.corner.xz().abs().distance(glam::Vec2::splat(2.0)) < 0.5),
        "{:?}",
        low.angles
    );
    assert!(low.angles.is_sorted_by(|a, b| a.advantage_ms >= b.advantage_ms));
    assert_each_is_as_played(&far, &high);
    assert!((high.delay_ms - low.delay_ms - 100.0).abs() < 8.0, "{} and {}", low.delay_ms, high.delay_ms);
    assert!(
        (high.angles[0].geometry_ms - low.angles[0].geometry_ms).abs() < 40.0,
        "ping moves only the netcode's part"
    );
    assert!(high.netcode_share.unwrap() > low.netcode_share.unwrap() + 0.1);
    assert!(high.angles[0].depth_m.unwrap() > low.angles[0].depth_m.unwrap() + 0.3);
    let worst = low.places.iter().max_by(|a, b| a.advantage_ms.partial_cmp(&b.advantage_ms).unwrap()).unwrap();
    assert!((worst.feet.xz().abs() - 2.0).length() < 2.5, "holding close to a corner is worst: {worst:?}");
}

#[test]
fn the_delay_holds_what_no_packet_shows_such_as_a_slow_screen() {
    let mut setup = at_ping(pillar(), 60.0);
    let usual = angles(&setup, 1).delay_ms;
    (setup.scenario.victim.fps, setup.scenario.victim.display_latency_ms) =
        (30.0, setup.scenario.victim.display_latency_ms + 40.0);
    let slow = angles(&setup, 4);
    assert!(slow.delay_ms > usual + 45.0, "{} and {usual}", slow.delay_ms);
    assert_each_is_as_played(&setup, &slow);
}

#[test]
fn an_angle_map_can_be_cancelled_and_open_ground_has_no_angle() {
    let survey = AngleMap::survey(&at_ping(pillar(), 20.0), 5, &AtomicBool::new(true), &|_| {});
    assert_eq!(survey, Err(NoAngleMap::Cancelled));
    assert_eq!(angles(&at_ping(Map::default(), 20.0), 5).angles, []);
}

#[test]
fn peek_cover_and_duel_are_played_at_a_saved_spot_and_refuse_one_that_is_gone() {
    let mut setup = at_ping(pillar(), 120.0);
    let angle = angles(&setup, 1).angles.remove(0);
    (setup.scenario.spot, setup.map.spots) = (Some(angle.spot.name.clone()), vec![angle.spot.clone()]);
    for (kind, key, least) in [
        ("peek", "advantage_ms", f64::from(angle.advantage_ms) - 60.0),
        ("cover", "behind_cover", 1.0),
        ("duel", "duration_ms", 100.0),
    ] {
        let experiment = registry::find(kind).unwrap();
        let mut cell = Cell::new(experiment.about(), setup.clone(), |_| None);
        assert_eq!(experiment.refusal(&cell), None);
        let plan = Plan { axes: Vec::new(), ..Plan::new(experiment.about(), &setup) };
        let conditions = Sweep::new(plan).unwrap().conditions();
        assert!(conditions.contains("spot “angle-1”") && !conditions.contains("NaN"), "{conditions}");
        let trial = Trial {
            cell: &cell,
            index: 0,
            count: 1,
            seed: Seed(3),
            amount: 1,
            keeps_shots: false,
            stopwatch: &|| Span::ZERO,
        };
        assert_eq!(experiment.watch(&trial).unwrap().0.rules().map.blocks, setup.map.blocks);
        let value = experiment.run(&trial).value(key);
        assert!(value >= Some(least), "{kind}: {value:?}");
        cell.setup.map.blocks.pop();
        assert!(experiment.refusal(&cell).unwrap().contains("must see"));
        cell.setup.map.spots.clear();
        assert!(experiment.refusal(&cell).unwrap().contains("has no spot"));
    }
}

#[test]
fn sight_lines_end_at_the_pillar_and_leave_out_its_shadow() {
    let (setup, eye) = (at_ping(pillar(), 0.0), Vec3::new(0.0, 1.66, 5.0));
    let world = World::new(&setup.map);
    let lines = SightLines::from(eye, &world, &Terrain::survey(&setup.map, &world, &setup.character), &setup.character);
    assert!(lines.outline[0].distance(eye.with_z(2.0)) < 1e-3);
    assert!(
        lines.seen.iter().all(|line| line.feet.z > 2.0 || line.feet.x.abs() > 2.0) && lines.seen[0].distance_m > 10.0
    );
    assert!((0.4..0.7).contains(&lines.seen_share.unwrap()), "{:?}", lines.seen_share);
}

#[test]
fn a_match_log_counts_who_pushes_at_a_wall_and_who_walks_off_the_edge() {
    let mut ledge = pillar();
    ledge.blocks = vec![Block { size: [8.0, 1.0, 8.0], ..Block::floor() }];
    for (map, stuck, fell) in [(pillar(), 1, 0), (ledge, 0, 1)] {
        let mut setup = Setup { map, ..Setup::of_mode(Mode::FreeForAll) };
        setup.scenario.netcode.tick_hz = 20.0;
        let match_rules = setup.scenario.match_rules.as_mut().unwrap();
        (match_rules.players, match_rules.times.warm_up_s) = (2, 60.0);
        let (mut sim, mut log) = (Sim::new(&setup, Seed(1)), MatchLog::default());
        sim.players().into_iter().for_each(|player| sim.control(player, Some(Input::default())));
        sim.control(SHOOTER, Some(Input { walk: glam::Vec2::Y, ..Input::default() }));
        (0..30 * 20).for_each(|_| log.play_a_tick(&mut sim));
        assert_eq!((log.stuck.len(), log.fell, log.kills.len()), (stuck, fell, 0));
    }
}

fn real_level() -> Map {
    let bytes = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/models/level/zdm2.glb")).unwrap();
    let model = hitlab_import::model::read(&bytes, &mut |_| Err(String::new())).unwrap().model;
    import(&model, "zdm2", "zdm2.glb", LevelAnswers::default()).unwrap().map
}

/// By Möller and Trumbore's test, in double precision.
fn distance_to([a, b, c]: [DVec3; 3], origin: DVec3, direction: DVec3) -> Option<f64> {
    let (across, away) = (direction.cross(c - a), origin - a);
    let (scale, up) = ((b - a).dot(across).recip(), away.cross(b - a));
    let (u, v, distance) = (away.dot(across) * scale, direction.dot(up) * scale, (c - a).dot(up) * scale);
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance >= 0.0).then_some(distance)
}

#[test]
#[ignore = "reads ../shared/models"]
fn rays_through_a_real_level_agree_with_a_test_of_every_triangle() {
    let level = real_level().level().unwrap().clone();
    let ([min, max], mut triangles) = (level.bounds(), Vec::new());
    level.within(min, max, |triangle| triangles.push(triangle.map(|corner| corner.as_dvec3())));
    let ball = |group: &[[DVec3; 3]]| {
        (
            group[0][0],
            group.as_flattened().iter().map(|corner| corner.distance_squared(group[0][0])).fold(0.0, f64::max),
        )
    };
    let groups: Vec<_> = triangles.chunks(64).map(|group| (ball(group), group)).collect();
    (0..100_000).into_par_iter().for_each(|seed| {
        let mut random = Seed(seed).named("ray").stream();
        let origin = min + (max - min) * Vec3::from([(); 3].map(|()| random.unit()));
        let direction = Vec3::from([(); 3].map(|()| random.normal())).normalize();
        let (from, way) = (origin.as_dvec3(), direction.as_dvec3());
        let near =
            groups.iter().filter(|((center, reach), _)| (*center - from).cross(way).length_squared() <= reach + 0.01);
        let right = near
            .flat_map(|(_, group)| *group)
            .filter_map(|triangle| distance_to(*triangle, from, way))
            .fold(1e3, f64::min);
        let ours = level.first_hit(origin, direction, 1e3).map_or(1e3, |hit| f64::from(hit.distance));
        assert!((ours - right).abs() <= 0.001, "seed {seed}: {ours} m, not {right}");
    });
}

#[test]
#[ignore = "reads ../shared/models"]
fn the_worst_angles_of_a_real_level_play_as_the_map_says() {
    let setup = at_ping(real_level(), 60.0);
    let map = angles(&setup, 20);
    assert_eq!(map.angles.len(), 20);
    assert_each_is_as_played(&setup, &map);
}

#[test]
#[ignore = "reads ../shared/models"]
fn bots_fight_on_every_floor_of_a_real_level() {
    let setup = Setup { map: real_level(), ..Setup::of_mode(Mode::TeamDeathmatch) };
    let log = MatchLog::of_matches(&setup, &[1, 2].map(Seed), &AtomicBool::new(false), &|_| {}).unwrap();
    assert!(
        log.kills.len() >= 40 && log.fell == 0 && log.stuck.len() <= 2,
        "{} kills, {} fell, {:?}",
        log.kills.len(),
        log.fell,
        log.stuck
    );
    for floor_m in [-6.8, -3.6, -2.0, -0.4, 1.2] {
        assert!(log.kills.iter().any(|kill| (kill.killer.y - floor_m).abs() < 0.2), "no kill from {floor_m} m");
    }
    assert_eq!(log.kills_by_distance(5.0, None).iter().sum::<u32>() as usize, log.kills.len());
}

#[test]
#[ignore = "reads ../shared/models"]
fn running_up_and_down_the_stairs_of_a_real_level_needs_no_correction() {
    let setup = at_ping(real_level(), 80.0);
    let (world, character) = (World::new(&setup.map), &setup.character);
    let (terrain, ground) = (Terrain::survey(&setup.map, &world, character), Ground { world: &world, character });
    let mut flights: Vec<[Vec3; 2]> = Vec::new();
    for (place, _) in terrain.graph.places.iter().zip(&terrain.in_play).filter(|(_, in_play)| **in_play) {
        let top = |way: Vec3| {
            let to = place.feet + way * 4.0;
            ground.cross(place.feet, to.xz(), Passage::Walk).map(|(height, _)| to.with_y(height))
        };
        let is_new = flights.iter().all(|[foot, _]| foot.distance(place.feet) > 5.0);
        let tops = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].into_iter().filter(|_| is_new).filter_map(top);
        flights.extend(tops.filter(|top| top.y > place.feet.y + 1.2).take(1).map(|top| [place.feet, top]));
    }
    assert!(flights.len() >= 8, "{flights:?}");
    for [from, to] in flights.into_iter().flat_map(|[foot, top]| [[foot, top], [top, foot]]) {
        let mut setup = setup.clone();
        setup.map.spawns[0] = Spawn { position: from.into(), yaw_deg: Angles::of(to - from).yaw };
        let mut sim = Sim::new(&setup, Seed(1));
        sim.players().into_iter().for_each(|player| sim.control(player, Some(Input::default())));
        sim.run_for(ms(1500), &mut ());
        let (before, mut nearest_m) = (sim.net(SHOOTER).corrections, f32::MAX);
        sim.control(SHOOTER, Some(Input { walk: glam::Vec2::Y, ..Input::default() }));
        for _ in 0..40 {
            sim.run_for(ms(50), &mut ());
            nearest_m = nearest_m.min(sim.world().body(SHOOTER).unwrap().motion.position.distance(to));
        }
        assert!(nearest_m < 0.7, "from {from}, it came within {nearest_m} m of {to}");
        assert_eq!(sim.net(SHOOTER).corrections, before, "from {from} to {to}");
    }
}

#[test]
#[ignore = "reads ../shared/models"]
fn the_movement_step_can_take_the_ways_that_a_real_level_is_found_to_have() {
    let setup = at_ping(real_level(), 0.0);
    let rules = Rules::new(&setup, Seed(1));
    let Terrain { graph, in_play, .. } = Terrain::survey(&setup.map, &rules.world, &setup.character);
    let follow = |from: Vec3, to: Vec3, passage: Passage| {
        let mut body = BodyState {
            alive: true,
            motion: BodyMotion { position: from, grounded: true, ..BodyMotion::default() },
            ..BodyState::default()
        };
        let arrives = (0..3 * 64).any(|_| {
            let BodyMotion { position, action, .. } = body.motion;
            let jump = passage == Passage::Climb && position.y < to.y - 0.1 && action != BodyAction::Mantle;
            let input = Input { walk: glam::Vec2::Y, jump, crouch: passage == Passage::Crouch, ..Input::default() };
            let look = Angles::of((to - position).with_y(0.0));
            movement::step(&mut body, MoveCommand::new(&input, look, 0), &rules, Instant::ZERO);
            position.xz().distance(to.xz()) < 0.25 && (position.y - to.y).abs() < 0.5
        });
        (!arrives).then(|| format!("{from:.2} to {to:.2} ends at {:.2}", body.motion.position))
    };
    let mut worst = 0.0_f32;
    for passage in [Passage::Walk, Passage::Drop, Passage::Crouch, Passage::Climb] {
        let places = graph.places.iter().zip(&in_play).filter(|(_, in_play)| **in_play);
        let ways = places.flat_map(|(place, _)| place.exits.iter().map(|exit| (place.feet, *exit)));
        let ways: Vec<_> = ways.filter(|(_, exit)| exit.1 == passage && in_play[exit.0 as usize]).collect();
        let failed: Vec<_> =
            ways.iter().filter_map(|(from, exit)| follow(*from, graph.feet(exit.0), passage)).collect();
        println!(
            "{passage:?}: {} of {} fail, such as {:#?}",
            failed.len(),
            ways.len(),
            &failed[..failed.len().min(12)]
        );
        worst = worst.max(failed.len() as f32 / ways.len().max(100) as f32);
    }
    assert!(worst <= 0.05, "{worst}");
}
