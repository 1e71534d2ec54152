//! The fire clock and the magazine.

use hitlab_lab::weapon::{Firing, Shot};
use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::gun;
use hitlab_sim::game::gun::{Ammo, FireClock, Gun, Unready};
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::{Instant, Span};

use super::{ADS, HIP, assert_near, at, shipped, weapon};

fn first_times(fire: &str, count: usize) -> Vec<f64> {
    Firing::new(&weapon(&format!("fire: {fire}")), HIP, Seed(1)).take(count).map(|shot| shot.at.ms()).collect()
}

/// Polls each millisecond for a second, with the trigger held and the gun ready as the closures say.
fn played(weapon: &Weapon, held: impl Fn(i64) -> bool, ready_at: impl Fn(i64) -> Option<Instant>) -> Vec<f64> {
    let (mut clock, mut times) = (FireClock::default(), Vec::new());
    for now in 0..1000 {
        while let Some(shot) = clock.poll(weapon, HIP, at(now), held(now), ready_at(now)) {
            times.push(shot.ms());
        }
    }
    times
}

fn pressed(fire: &str, held: impl Fn(i64) -> bool) -> Vec<f64> {
    played(&weapon(&format!("fire: {fire}")), held, |_| Some(at(0)))
}

#[test]
fn each_mode_fires_at_the_times_its_fields_say() {
    assert_eq!(first_times("Auto(rpm: 600)", 3), [0.0, 100.0, 200.0]);
    assert_eq!(first_times("Semi(rpm: 300)", 3), [0.0, 200.0, 400.0]);
    assert_eq!(first_times("Charge(rpm: 600, charge_ms: 420)", 3), [420.0, 520.0, 620.0]);
    for repeats in [true, false] {
        let burst = format!("Burst(rpm: 1200, shots: 3, pause_ms: 300, repeats: {repeats})");
        assert_eq!(first_times(&burst, 7), [0.0, 50.0, 100.0, 400.0, 450.0, 500.0, 800.0]);
    }
    // 300 rpm at the first shot, 600 at 200 ms, 750 at 300 ms.
    assert_eq!(first_times("SpinUp(from_rpm: 300, to_rpm: 1200, ramp_ms: 600)", 4), [0.0, 200.0, 300.0, 380.0]);
}

#[test]
fn a_700_rpm_gun_held_for_ten_seconds_fires_the_same_shots_at_any_frame_rate() {
    let gun = weapon("fire: Auto(rpm: 700)");
    for fps in [31.0, 60.0, 144.0] {
        let shots = Firing::new(&gun, HIP, Seed(1)).at_frame_rate(fps).take_while(|shot| shot.at < at(10_000));
        let times: Vec<i64> = shots.map(|shot| shot.at.nanos()).collect();
        assert_eq!(times, (0..117).map(|shot| (f64::from(shot) * 60e9 / 700.0).round() as i64).collect::<Vec<_>>());
    }
}

#[test]
fn every_shipped_weapon_fires_and_kicks_alike_at_any_frame_rate_reloads_included() {
    for (name, _) in Weapon::BUILT_IN {
        let gun = shipped(name).fitted();
        for posture in [HIP, ADS] {
            let exact: Vec<Shot> = Firing::new(&gun, posture, Seed(7)).take(60).collect();
            for fps in [3.0, 24.0, 60.0, 144.0, 1000.0] {
                let framed: Vec<Shot> = Firing::new(&gun, posture, Seed(7)).at_frame_rate(fps).take(60).collect();
                assert_eq!(framed, exact, "{name} at {fps} fps");
            }
        }
    }
}

#[test]
fn one_long_frame_in_mid_spray_leaves_the_pattern_as_it_was() {
    let carbine = shipped("carbine");
    let spray = |frames: &mut dyn Iterator<Item = i64>| {
        let (mut clock, mut gun, mut shots) = (FireClock::default(), Gun::default(), Vec::new());
        for now in frames {
            while let Some(due) = clock.poll(&carbine, HIP, at(now), true, gun.ready_at(&carbine)) {
                shots.push((due, gun.discharge(&carbine, due, HIP, Seed(shots.len() as u64)).unwrap()));
            }
        }
        shots
    };
    let smooth = spray(&mut (0..2000).step_by(7));
    assert_eq!(smooth.len(), 20);
    assert_eq!(spray(&mut (0..2000).step_by(7).filter(|now| !(701..950).contains(now))), smooth);
}

#[test]
fn a_semi_automatic_fires_once_a_pull_and_an_early_pull_waits_its_turn() {
    assert_eq!(pressed("Semi(rpm: 300)", |_| true), [0.0]);
    assert_eq!(pressed("Semi(rpm: 300)", |now| now != 50), [0.0, 200.0]);
}

#[test]
fn no_way_of_clicking_beats_the_rate_limit() {
    for (name, _) in Weapon::BUILT_IN {
        let gun = shipped(name);
        let limit = gun::rate_limit(&gun, false);
        for period in [2, 7, 40, 130] {
            let shots = played(&gun, |now| now % period != 1, |_| Some(at(0))).len();
            assert!(shots as f64 <= limit.shots_per_s + f64::from(limit.burst), "{name} fired {shots}");
        }
    }
}

#[test]
fn a_burst_finishes_after_the_trigger_is_let_go() {
    assert_eq!(pressed("Burst(rpm: 1200, shots: 3, pause_ms: 300)", |now| now == 0), [0.0, 50.0, 100.0]);
    assert_eq!(pressed("Burst(rpm: 1200, shots: 2, pause_ms: 300, repeats: false)", |_| true), [0.0, 50.0]);
}

#[test]
fn letting_go_loses_a_charge_and_a_spin() {
    assert_eq!(pressed("Charge(rpm: 120, charge_ms: 400)", |now| now != 399), [800.0]);
    let spin = pressed("SpinUp(from_rpm: 300, to_rpm: 1200, ramp_ms: 600)", |now| !(310..700).contains(&now));
    assert_eq!(spin, [0.0, 200.0, 300.0, 700.0, 900.0]);
}

#[test]
fn a_reload_ends_a_burst_and_a_charge_starts_after_it() {
    let reload = |from| move |now| Some(if now < from { at(0) } else { at(600) });
    let burst = weapon("fire: Burst(rpm: 1200, shots: 3, pause_ms: 300)");
    assert_eq!(played(&burst, |now| now == 0, reload(60)), [0.0, 50.0]);
    let charge = weapon("fire: Charge(rpm: 120, charge_ms: 200)");
    assert_eq!(played(&charge, |_| true, reload(250)), [200.0, 800.0]);
}

#[test]
fn raising_the_rate_in_mid_wait_adds_no_shots_to_the_past() {
    let (slow, fast) = (weapon("fire: Auto(rpm: 1)"), weapon("fire: Auto(rpm: 600)"));
    let mut clock = FireClock::default();
    let mut poll = |gun, now| clock.poll(gun, HIP, at(now), true, Some(at(0)));
    assert_eq!([poll(&slow, 0), poll(&slow, 5000)], [Some(at(0)), None]);
    assert_eq!([poll(&fast, 5010), poll(&fast, 5010)], [Some(at(5000)), None]);
}

#[test]
fn ads_brings_its_own_rate_and_mode() {
    let times = |name, posture| -> Vec<f64> {
        Firing::new(&shipped(name), posture, Seed(1)).take(4).map(|shot| shot.at.ms()).collect()
    };
    assert_near(times("suppressed-rifle", ADS)[1], 60_000.0 / 594.0, 1e-6);
    assert_eq!(times("select-fire-rifle", HIP), [0.0, 100.0, 200.0, 300.0]);
    assert_eq!(times("select-fire-rifle", ADS), [0.0, 75.0, 150.0, 470.0]);
}

#[test]
fn a_gun_is_drawn_emptied_and_reloaded_until_its_reserve_is_gone() {
    let pistol =
        weapon("ammo: (magazine: 2, reserve: 2, reload_ms: 1000, empty_reload_ms: 1500), handling: (draw_ms: 300)");
    let fire = |gun: &mut Gun, now| gun.discharge(&pistol, at(now), HIP, Seed(1)).err();
    let mut gun = Gun::drawn(&pistol, at(0));
    assert!(!gun.reload(&pistol, at(0)), "it is full");
    assert_eq!([fire(&mut gun, 299), fire(&mut gun, 300)], [Some(Unready::Drawing), None]);

    assert!(gun.reload(&pistol, at(1000)));
    assert_eq!(gun.ammo(&pistol, at(1250)), Ammo { magazine: Some(1), reserve: Some(2), reloading: Some(0.25) });
    assert_eq!(
        [1999, 2000, 2100, 2200].map(|now| fire(&mut gun, now)),
        [Some(Unready::Reloading), None, None, Some(Unready::Empty)]
    );
    assert_eq!(gun.ready_at(&pistol), None);

    assert!(gun.reload(&pistol, at(3000)));
    assert_eq!(gun.ready_at(&pistol), Some(at(4500)));
    assert_eq!(gun.ammo(&pistol, at(4500)), Ammo { magazine: Some(1), reserve: Some(0), reloading: None });
    assert!(!gun.reload(&pistol, at(5000)));
}

#[test]
fn swapping_away_loses_a_reload_and_an_edit_of_the_magazine_applies_at_once() {
    let (small, large) = (weapon("ammo: (magazine: 2)"), weapon("ammo: (magazine: 10)"));
    let mut gun = Gun::drawn(&large, at(0));
    assert!((0..4).all(|shot| gun.discharge(&large, at(shot), HIP, Seed(1)).is_ok()));
    gun.reload(&large, at(10));
    gun.redraw(&large, at(20));
    assert_eq!([&large, &small].map(|weapon| gun.ammo(weapon, at(9000)).magazine), [Some(6), Some(0)]);
    gun.reload(&small, at(9000));
    assert_eq!(gun.ammo(&small, at(9000) + Span::from_secs(2)).magazine, Some(2));
}

#[test]
fn an_engine_that_rounds_fire_to_ticks_stretches_every_wait_to_whole_ticks() {
    let times = |fields: &str, tick_hz: f64, count: usize| -> Vec<f64> {
        let gun = weapon(fields).rounded_to_tick(Some(tick_hz));
        let exact: Vec<Shot> = Firing::new(&gun, HIP, Seed(1)).take(count).collect();
        assert_eq!(Firing::new(&gun, HIP, Seed(1)).at_frame_rate(37.0).take(count).collect::<Vec<_>>(), exact);
        exact.iter().map(|shot| shot.at.ms()).collect()
    };
    // Source's published figure, at 15 ms a tick.
    assert_near(times("fire: Auto(rpm: 600)", 1000.0 / 15.0, 16)[15], 1575.0, 1e-6);
    assert_near(times("fire: Auto(rpm: 400)", 66.67, 2)[1], 150.0, 0.01);
    assert_eq!(times("fire: Auto(rpm: 600)", 20.0, 3), [0.0, 100.0, 200.0]);
    assert_eq!(times("fire: Burst(rpm: 1500, shots: 2, pause_ms: 210)", 20.0, 4), [0.0, 50.0, 300.0, 350.0]);
    assert_eq!(times("ammo: (magazine: 1, reload_ms: 510)", 20.0, 2), [0.0, 550.0]);
    assert_near(gun::rate_limit(&weapon("handling: (round_to_tick_hz: 64)"), false).shots_per_s, 64.0 / 7.0, 1e-9);
}

#[test]
fn shells_count_one_by_one_and_the_trigger_interrupts_them() {
    let shotgun = weapon("ammo: (magazine: 4, reserve: 9, shell_ms: 500, shell_start_ms: 300, shell_end_ms: 200)");
    let rounds = |gun: &Gun, now| {
        let ammo = gun.ammo(&shotgun, at(now));
        (ammo.magazine.unwrap(), ammo.reserve.unwrap())
    };
    let mut loading = Gun::lacking([4, 0]);
    assert!(loading.reload(&shotgun, at(0)));
    assert_eq!([799, 800, 1300, 9000].map(|now| rounds(&loading, now)), [(0, 9), (1, 8), (2, 7), (4, 5)]);
    assert_eq!((loading.ready_at(&shotgun), shotgun.ammo.reload_time_ms(true)), (Some(at(2500)), 2500.0));

    let stopped = |held_from, now| {
        let mut gun = loading;
        (gun.stop_reload(&shotgun, at(held_from), at(now)), gun.ready_at(&shotgun), rounds(&gun, 9000).0)
    };
    assert_eq!(stopped(0, 799), (None, Some(at(2500)), 4), "an empty gun goes on loading");
    assert_eq!(stopped(700, 900), (Some(at(800)), Some(at(1000)), 1));
    assert_eq!(stopped(1700, 1700), (Some(at(1700)), Some(at(1900)), 2));
    assert_eq!(stopped(2400, 2400), (None, Some(at(2500)), 4), "the last shell is in");

    assert_eq!(loading.discharge(&shotgun, at(1400), HIP, Seed(1)).err(), Some(Unready::Reloading));
    loading.redraw(&shotgun, at(1400));
    assert_eq!(rounds(&loading, 9000), (2, 7));
}
