//! Spread, recoil, flight and feel.

use glam::Vec3;
use hitlab_lab::weapon::Firing;
use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::{Motion, Weapon};
use hitlab_sim::game::angles::{Angles, degrees_between};
use hitlab_sim::game::gun::{Feel, Flight, Gun, Posture, scatter};
use hitlab_sim::game::random::Seed;

use super::{ADS, HIP, assert_near, at, shipped, weapon};

const PATTERN: &str = "pattern: [(pitch_deg: 1), (yaw_deg: 2), (yaw_deg: -1, pitch_deg: 1)]";

fn offsets(weapon: &Weapon, count: usize) -> Vec<[f32; 2]> {
    Firing::new(weapon, HIP, Seed(1)).take(count).map(|shot| [shot.recoil.yaw, shot.recoil.pitch]).collect()
}

fn after_shots(weapon: &Weapon, count: usize) -> Gun {
    Firing::new(weapon, HIP, Seed(1)).nth(count - 1).unwrap().gun
}

#[test]
fn the_cone_follows_stance_movement_air_and_ads() {
    let rifle = weapon(
        "spread: (base_deg: 2, crouched: 0.5, moving_deg: 4, moving_at_mps: 4, airborne_deg: 8), sights: (spread_scale: 0.25)",
    );
    let cone = |posture| Gun::default().spread_deg(&rifle, at(0), posture);
    assert_eq!(
        [cone(HIP), cone(Posture { crouch: 1.0, ..HIP }), cone(Posture { airborne: true, ..HIP })],
        [2.0, 1.0, 10.0]
    );
    assert_eq!([2.0, 9.0].map(|speed_mps| cone(Posture { speed_mps, ..HIP })), [4.0, 6.0]);
    assert_eq!([cone(Posture { ads: 0.5, ..HIP }), cone(ADS)], [1.25, 0.5]);
}

#[test]
fn bloom_grows_to_its_cap_waits_and_recovers() {
    let carbine = shipped("carbine");
    let cones: Vec<f32> = Firing::new(&carbine, HIP, Seed(1)).take(20).map(|shot| shot.spread_deg).collect();
    for (shot, expected) in [(0, 2.5), (1, 2.7), (10, 4.5), (19, 4.5)] {
        assert_near(cones[shot], expected, 1e-5);
    }
    let gun = after_shots(&carbine, 20);
    for (after_ms, expected) in [(250, 4.5), (350, 3.5), (450, 2.5), (5000, 2.5)] {
        assert_near(gun.spread_deg(&carbine, at(1900 + after_ms), HIP), expected, 1e-5);
    }
}

#[test]
fn pellets_fill_the_cone_evenly_in_any_direction() {
    for aim in [Vec3::NEG_Z, Vec3::Y, Vec3::new(1.0, -2.0, 0.5).normalize()] {
        assert_eq!(scatter(aim, 0.0, Seed(1), 0), aim);
        let pellets: Vec<Vec3> = (0..4000).map(|pellet| scatter(aim, 4.0, Seed(1), pellet)).collect();
        let within = |degrees| pellets.iter().filter(|&&pellet| degrees_between(aim, pellet) <= degrees).count();
        assert_eq!(within(4.001), 4000);
        assert_near(within(2.0) as f64, 1000.0, 100.0);
        assert!(degrees_between(aim, pellets.iter().sum()) < 0.1);
    }
}

#[test]
fn a_pattern_is_followed_then_loops_or_repeats_its_last_kick() {
    let start = [[0.0, 0.0], [0.0, 1.0], [2.0, 1.0], [1.0, 2.0]];
    let looping = offsets(&weapon(&format!("recoil: ({PATTERN}, loop_from: 2)")), 7);
    assert_eq!(looping, [&start[..], &[[3.0, 2.0], [2.0, 3.0], [4.0, 3.0]]].concat());
    let repeating = offsets(&weapon(&format!("recoil: ({PATTERN})")), 6);
    assert_eq!(repeating, [&start[..], &[[0.0, 3.0], [-1.0, 4.0]]].concat());
}

#[test]
fn random_sway_stays_within_its_amount_and_follows_the_seed() {
    let rifle = weapon("recoil: (pattern: [(pitch_deg: 1, random_yaw_deg: 0.5)])");
    let second = |seed| Firing::new(&rifle, HIP, Seed(seed)).nth(1).unwrap().recoil;
    let yaws: Vec<f32> = (0..200).map(|seed| second(seed).yaw).collect();
    assert!(
        yaws.iter().all(|yaw| yaw.abs() <= 0.5)
            && yaws.iter().any(|&yaw| yaw < -0.4)
            && yaws.iter().any(|&yaw| yaw > 0.4)
    );
    assert_eq!(second(3), Angles::new(yaws[3], 1.0));
}

#[test]
fn the_aim_springs_home_and_the_pattern_starts_again() {
    let rifle = weapon(&format!("recoil: ({PATTERN}, delay_ms: 150, recovery_ms: 400)"));
    let mut gun = after_shots(&rifle, 3);
    assert_eq!(gun.recoil(&rifle, at(350)), Angles::new(1.0, 2.0));
    assert_near(gun.recoil(&rifle, at(750)).pitch, 0.1, 1e-3);
    assert_eq!(gun.discharge(&rifle, at(5000), HIP, Seed(1)).unwrap().recoil, Angles::ZERO);
    assert_eq!(gun.recoil(&rifle, at(5100)), Angles::new(0.0, 1.0));
}

#[test]
fn recoil_can_be_swapped_in_mid_spray_without_a_jump() {
    let mut rifle =
        weapon(&format!("recoil: ({PATTERN}, procedural: (pitch_deg: 0.5, max_yaw_deg: 0.5, max_pitch_deg: 2.75))"));
    let mut gun = after_shots(&rifle, 3);
    rifle.set("recoil.mode", "Procedural").unwrap();
    let next = [300, 400, 500, 600].map(|now| gun.discharge(&rifle, at(now), HIP, Seed(1)).unwrap().recoil);
    assert_eq!(next, [2.0, 2.5, 2.75, 2.75].map(|pitch| Angles::new(1.0, pitch)));
}

#[test]
fn feel_never_moves_the_aim() {
    let calm = shipped("carbine");
    let wild = Weapon { feel: Motion { kick_up_deg: 80.0, roll_deg: 20.0, ..calm.feel }, ..calm.clone() };
    assert_eq!(offsets(&wild, 30), offsets(&calm, 30));
}

#[test]
fn a_visual_kick_peaks_at_its_figure_and_moves_alike_at_any_frame_rate() {
    for damping in [0.2, 1.0] {
        let rifle = weapon(&format!("feel: (kick_up_deg: 3, damping: {damping})"));
        let tilts = |fps: u16| -> Vec<f32> {
            let mut feel = Feel::default();
            feel.kick(&rifle, Seed(1));
            let dt_s = 1.0 / f32::from(fps);
            (0..fps).map(|_| feel.advance(&rifle, dt_s, Angles::new(90.0 * dt_s, 0.0), HIP).tilt.pitch).collect()
        };
        let (coarse, fine) = (tilts(20), tilts(1000));
        assert_near(fine.iter().copied().fold(0.0, f32::max), 3.0, 0.01);
        coarse.iter().zip(fine.iter().skip(49).step_by(50)).for_each(|(&a, &b)| assert_near(a, b.into(), 1e-3));
    }
}

#[test]
fn a_projectile_drops_and_slows_as_the_formulas_say() {
    let after_a_second = |fields: &str| {
        let launcher = weapon(&format!("delivery: Projectile(speed_mps: 100, {fields})"));
        let mut flight = Flight::launch(&launcher, Vec3::ZERO, Vec3::X).unwrap();
        (0..50).for_each(|_| flight.step(&launcher, 0.02));
        flight
    };
    assert!(after_a_second("gravity_mps2: 10").position.abs_diff_eq(Vec3::new(100.0, -5.0, 0.0), 1e-3));
    let slowed = after_a_second("drag_per_m: 0.01");
    assert_near(slowed.position.x, 100.0 * 2f64.ln(), 1e-3);
    assert_near(slowed.velocity.x, 50.0, 1e-3);
    assert_eq!(Flight::launch(&shipped("carbine"), Vec3::ZERO, Vec3::X), None);
}
