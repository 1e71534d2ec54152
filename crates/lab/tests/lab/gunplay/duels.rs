//! The figures on paper against the real server.

use hitlab_lab::weapon::{KillTarget, KillTimer};
use hitlab_schema::Asset;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::{Delivery, Weapon};
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::bots::{AimPoint, Marksman, Pilot};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::view::View;
use hitlab_sim::sim::{Observer, Sim, SimEvent};
use hitlab_sim::time::{Instant, ms};

use super::{HIP, assert_near, at, shipped, weapon};

struct Still;

impl Pilot for Still {
    fn input(&mut self, _: &View) -> Input {
        Input::default()
    }
}

#[derive(Default)]
struct Tally {
    /// When each shot was fired, by its number.
    fired: Vec<(u32, Instant)>,
    killing_shot: Option<u32>,
}

impl Observer for Tally {
    fn event(&mut self, _: Instant, event: SimEvent) {
        match event {
            SimEvent::Seen(seen) => self.fired.push((seen.claim.number, seen.claim.fired_at)),
            SimEvent::Kill(kill) => self.killing_shot = self.killing_shot.or(Some(kill.shot)),
            _ => {}
        }
    }
}

/// The shots, and the time from the first to the last, that a perfect bot needs over a 60 ms round trip.
fn duel(weapon: &Weapon, target: KillTarget) -> (u64, f64) {
    let mut setup = Setup::standard();
    setup.weapon = weapon.clone();
    (setup.character.health, setup.character.armored) = (target.health as f32, target.armored);
    setup.character.shield = target.shield as f32;
    setup.map.spawns[1].position = [0.0, 0.0, -target.range_m as f32];
    let shooter = Marksman::new(AimPoint::Zone(target.zone), Seed(1)).starting(at(2000));
    let (mut sim, mut tally) =
        (Sim::with_pilots(&setup, Seed(1), [Box::new(shooter), Box::new(Still)]), Tally::default());
    while tally.killing_shot.is_none() && sim.now() < at(8000) {
        sim.run_for(ms(250), &mut tally);
    }
    let killing_shot = tally.killing_shot.unwrap_or_else(|| panic!("{} made no kill", weapon.name));
    let times: Vec<Instant> = tally.fired.iter().filter(|shot| shot.0 <= killing_shot).map(|shot| shot.1).collect();
    (times.len() as u64, (*times.iter().max().unwrap() - *times.iter().min().unwrap()).ms())
}

#[test]
fn a_duel_on_the_server_takes_the_published_shots_and_time() {
    let chest = |range_m, health, armored| KillTarget { range_m, zone: Zone::Chest, health, shield: 0.0, armored };
    for (name, target, published) in [
        ("battle-rifle", chest(3.0, 100.0, true), (4, 300.0)),
        ("battle-rifle", KillTarget { zone: Zone::Head, ..chest(3.0, 100.0, true) }, (1, 0.0)),
        ("suppressed-rifle", chest(3.0, 150.0, false), (4, 273.0)),
        ("suppressed-rifle", chest(20.0, 150.0, false), (5, 364.0)),
    ] {
        let (shots, ttk_ms) = duel(&shipped(name).steadied(), target);
        assert_eq!((shots, ttk_ms.round()), published, "{name} against {target:?}");
    }
}

#[test]
fn every_shipped_weapon_kills_on_the_server_as_it_does_on_paper() {
    for (name, _) in Weapon::BUILT_IN {
        let weapon = shipped(name).steadied();
        let range_m = if matches!(weapon.delivery, Delivery::Melee { .. }) { 1.5 } else { 8.0 };
        let target = KillTarget { range_m, zone: Zone::Head, health: 200.0, shield: 0.0, armored: true };
        let (paper, (shots, ttk_ms)) = (KillTimer::new(&weapon, HIP).kill(target), duel(&weapon, target));
        assert_eq!(Some(shots), paper.shots, "{name}");
        assert_near(ttk_ms, paper.ttk_ms.unwrap(), 0.01);
    }
}

#[test]
fn shields_shells_and_ticks_count_on_the_server_as_they_do_on_paper() {
    let target = KillTarget { range_m: 8.0, zone: Zone::Chest, health: 100.0, shield: 50.0, armored: false };
    let shells = "ammo: (magazine: 3, shell_ms: 400, shell_start_ms: 200, shell_end_ms: 100)";
    // A client starts a reload in the frame after the shot that empties the gun.
    for (fields, expected, within_ms) in [
        ("damage: (base: 30, shield: 2.5)", (4, 300.0), 0.01),
        ("damage: (base: 30, shield: 0.5)", (7, 600.0), 0.01),
        ("handling: (round_to_tick_hz: 64)", (5, 4.0 * 7.0 * 15.625), 0.01),
        (shells, (5, 200.0 + 2.0 * 700.0), 15.0),
    ] {
        let gun = weapon(fields);
        let (paper, (shots, ttk_ms)) = (KillTimer::new(&gun, HIP).kill(target), duel(&gun, target));
        assert_eq!((paper.shots, paper.ttk_ms, shots), (Some(expected.0), Some(expected.1), expected.0), "{fields}");
        assert_near(ttk_ms, expected.1, within_ms);
    }
}
