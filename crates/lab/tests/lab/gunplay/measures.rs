//! Breakpoints, sprays, practical time to kill and the table.

use glam::Vec3;
use hitlab_lab::weapon::{
    Dummy, KillTarget, KillTimer, Practical, PracticalKill, ShooterSkill, Spray, StatTable, breakpoints,
    spread_over_time,
};
use hitlab_rewind::geometry::Shape;
use hitlab_schema::Asset;
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::ms;

use super::{ADS, HIP, assert_near, shipped, weapon};

const CHEST: KillTarget = KillTarget { range_m: 10.0, zone: Zone::Chest, health: 100.0, shield: 0.0, armored: false };

/// Against a ball of half a meter, at 10 m.
fn practical(weapon: &Weapon, accuracy: f32, recoil_control: f32) -> PracticalKill {
    let body = vec![(Shape::Sphere { center: [0.0; 3], radius: 0.5 }, Zone::Chest)];
    let mut trials = Practical::new(
        weapon,
        HIP,
        ShooterSkill { accuracy, recoil_control },
        &Dummy::new(body, Vec3::ZERO),
        [CHEST],
        Seed(1),
    );
    for _ in 0..1000 {
        trials.run_trial();
    }
    trials.results()[0]
}

#[test]
fn breakpoints_lie_where_the_shots_to_kill_change() {
    let stretches = |name, health| -> Vec<(f64, Option<u64>)> {
        let found = breakpoints(&shipped(name), HIP, KillTarget { health, ..CHEST }, 100.0);
        found.iter().map(|stretch| (stretch.from_m, stretch.shots)).collect()
    };
    assert_eq!(stretches("carbine", 100.0), [(0.0, Some(4)), (42.5, Some(5))]);
    assert_eq!(stretches("suppressed-rifle", 150.0), [(0.0, Some(4)), (15.0, Some(5))]);
    assert_eq!(stretches("knife", 100.0), [(0.0, Some(2)), (2.15, None)]);
}

#[test]
fn damage_that_dips_and_returns_has_both_breakpoints() {
    let odd = weapon("damage: (base: 50, falloff: Steps([(from_m: 10, damage: 40), (from_m: 10.01, damage: 50)]))");
    let starts: Vec<f64> = breakpoints(&odd, HIP, CHEST, 100.0).iter().map(|stretch| stretch.from_m).collect();
    assert_eq!(starts, [0.0, 10.0, 10.01]);
}

#[test]
fn time_to_kill_counts_reloads_and_knows_when_the_ammunition_runs_out() {
    let kill = |ammo: &str| KillTimer::new(&weapon(&format!("damage: (base: 25), ammo: ({ammo})")), HIP).kill(CHEST);
    let reloaded = kill("magazine: 3, reload_ms: 1000");
    assert_eq!((reloaded.shots, reloaded.ttk_ms, reloaded.reloads), (Some(4), Some(1200.0), 1));
    assert_eq!(kill("magazine: 3, reserve: 0").ttk_ms, None);
}

#[test]
fn damage_that_divides_health_exactly_needs_no_extra_shot() {
    let shots = |base: f64, health| {
        KillTimer::new(&weapon(&format!("damage: (base: {base})")), HIP).kill(KillTarget { health, ..CHEST }).shots
    };
    assert_eq!(
        [shots(33.3, 99.9), shots(0.7, 2.1), shots(33.333, 100.0), shots(0.0, 1.0)],
        [Some(3), Some(3), Some(4), None]
    );
}

#[test]
fn a_perfect_shooter_with_a_steady_gun_kills_in_the_ideal_time() {
    let result = practical(&shipped("carbine").steadied(), 1.0, 0.0);
    assert_eq!((result.p10_ms, result.p90_ms, result.killed), (Some(300.0), Some(300.0), 1.0));
}

#[test]
fn misses_by_the_shooter_and_by_the_cone_follow_the_negative_binomial() {
    // Two hits at one chance in three: the middle half takes 3 to 8 shots, and 432 ms on average.
    assert_near(practical(&weapon("damage: (base: 50)"), 1.0 / 3.0, 1.0).typical_ms.unwrap(), 432.0, 30.0);
    // The ball's outline is 2.866° from its center, which is a third of this cone's area.
    let scattering = weapon("damage: (base: 50), spread: (base_deg: 4.964)");
    assert_near(practical(&scattering, 1.0, 1.0).typical_ms.unwrap(), 432.0, 30.0);
}

#[test]
fn recoil_spoils_a_kill_unless_it_is_controlled() {
    let climbing = weapon("damage: (base: 25), recoil: (pattern: [(pitch_deg: 2)])");
    assert_eq!([0.0, 0.6].map(|control| practical(&climbing, 1.0, control).typical_ms), [None, Some(300.0)]);
}

#[test]
fn practical_time_to_kill_has_no_cliff_where_damage_has_none() {
    let (dummy, skill) =
        (Dummy::standing(&Character::default(), Zone::Chest), ShooterSkill { accuracy: 0.7, recoil_control: 0.8 });
    for health in [100.0, 150.0] {
        let targets = (1..=12).map(|step| KillTarget { range_m: f64::from(step) * 5.0, health, ..CHEST });
        let mut trials = Practical::new(&shipped("carbine"), ADS, skill, &dummy, targets, Seed(1));
        (0..400).for_each(|_| _ = trials.run_trial());
        let times: Vec<f64> = trials.results().iter().map(|kill| kill.typical_ms.unwrap()).collect();
        assert!(times.windows(2).all(|pair| (pair[1] - pair[0]).abs() <= 300.0), "{times:?}");
    }
}

#[test]
fn practical_time_to_kill_takes_in_a_reload_by_degrees() {
    let gun = weapon("damage: (base: 25), ammo: (magazine: 8, reload_ms: 2000)");
    let times: Vec<f64> =
        (35..=65).step_by(2).map(|percent| practical(&gun, percent as f32 / 100.0, 1.0).typical_ms.unwrap()).collect();
    assert!(times[0] > 2000.0 && times[times.len() - 1] < 600.0, "{times:?}");
    assert!(times.windows(2).all(|pair| (0.0..400.0).contains(&(pair[0] - pair[1]))), "{times:?}");
}

#[test]
fn a_shooter_under_fire_kills_later_by_the_flinch_that_it_takes() {
    let dummy = Dummy::standing(&Character::default(), Zone::Chest);
    let typical_ms = |flinch: &str, taken: f32| {
        let (own, enemy) =
            (weapon(&format!("handling: (flinch_taken: {taken})")), weapon(&format!("flinch: ({flinch})")));
        let skill = ShooterSkill { accuracy: 0.7, recoil_control: 1.0 };
        let mut trials = Practical::new(&own, HIP, skill, &dummy, [CHEST], Seed(1)).under_fire_from(Some(&enemy));
        (0..400).for_each(|_| _ = trials.run_trial());
        trials.results()[0].typical_ms.unwrap()
    };
    assert!(typical_ms("kick_deg: 2", 1.0) > typical_ms("", 1.0) + 100.0);
    assert_eq!(typical_ms("kick_deg: 2", 0.0), typical_ms("", 1.0));
}

#[test]
fn a_kill_from_a_sprint_takes_the_sprint_to_fire_and_the_wind_up_too() {
    let gun = weapon("fire: Charge(rpm: 600, charge_ms: 50), handling: (sprint_to_fire_ms: 200)");
    let kill = KillTimer::new(&gun, HIP).kill(CHEST);
    assert_eq!((kill.ttk_ms, kill.from_sprint_ms), (Some(300.0), Some(550.0)));
}

#[test]
fn a_spray_holds_every_pellet_of_every_magazine_about_the_pattern() {
    assert_eq!(Spray::of(&shipped("pump-shotgun"), HIP, 5, Seed(1)).marks.concat().len(), 5 * 8 * 9);
    let spray = Spray::of(&shipped("carbine"), ADS, 50, Seed(1));
    assert_near(spray.path[2].pitch, (0.5 + 0.55) * 0.85, 1e-4);
    assert!(spray.marks[0].iter().all(|mark| mark.length() <= 0.1501));
}

#[test]
fn spread_over_time_rises_while_firing_and_ends_at_rest() {
    let curve = spread_over_time(&shipped("carbine"), HIP, ms(1500), ms(2500));
    assert_eq!([curve[0], curve[curve.len() - 1]], [[0.0, 2.5], [2.5, 2.5]]);
    assert_eq!(curve.iter().map(|point| point[1]).fold(0.0, f64::max), 4.5);
    assert!(curve.is_sorted_by(|a, b| a[0] <= b[0]));
}

#[test]
fn a_name_stays_text_in_csv_and_whole_in_json() {
    let mut odd = shipped("carbine");
    odd.set("name", r#""=1+1, \"x\"""#).unwrap();
    let table = StatTable::of([("odd", &odd)], HIP, CHEST);
    let csv = String::from_utf8(table.to_csv().unwrap()).unwrap();
    assert!(csv.lines().nth(1).unwrap().starts_with(r#""'=1+1, ""x""",auto,600,30,4,300,"#), "{csv}");
    assert_eq!(table.to_json()["rows"][0]["name"], r#"=1+1, "x""#);
}
