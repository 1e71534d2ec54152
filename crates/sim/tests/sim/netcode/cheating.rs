//! What a dishonest client cannot gain, and what an honest one is never accused of.

use glam::{Quat, Vec3};
use hitlab_schema::Asset;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::bots::{AimPoint, Antic};
use hitlab_sim::game::arms::WeaponAction;
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::shot::Claim;
use hitlab_sim::game::view::View;
use hitlab_sim::judge::Cause;
use hitlab_sim::judge::record::Refusal;
use hitlab_sim::sim::{Direction, Sim};
use hitlab_sim::time::ms;

use super::story::{Story, marksman, mover, setup, still};

#[test]
fn a_client_at_double_rate_gains_no_more_than_the_bucket_allows() {
    let setup = setup(&[("weapon.fire.rpm", "400"), ("shooter.cheat", "DoubleRate")]);
    let mut story = Story::new(&setup, marksman(AimPoint::Center, 134), still());
    let shots = story.run(12_000).shots();
    let seconds = (shots[133].claim().unwrap().fired_at - shots[0].claim().unwrap().fired_at).secs();
    assert!((seconds - 133.0 * 60.0 / 800.0).abs() < 0.001, "the client did not fire at double rate");
    let allowed = 3.0 + seconds * 400.0 / 60.0 * 1.1;
    assert!((allowed - 1.0..=allowed).contains(&(story.hits() as f64)), "{} hits, {allowed} allowed", story.hits());
    assert_eq!(story.causes(), [Cause::Refused(Refusal::Rate)]);
}

#[test]
fn each_forged_shot_is_refused_by_the_check_for_it() {
    type Forge = fn(&mut Claim);
    let forgeries: [(Refusal, Forge); 9] = [
        (Refusal::Origin, |claim| claim.origin += Vec3::X * 0.3),
        (Refusal::Timestamp, |claim| claim.fired_at += ms(2000)),
        (Refusal::Timestamp, |claim| claim.fired_at += ms(-900)),
        (Refusal::Malformed, |claim| claim.origin.x = f32::NAN),
        (Refusal::Malformed, |claim| claim.direction = Vec3::ZERO),
        (Refusal::Magnetism, |claim| claim.crosshair = Quat::from_rotation_y(0.5) * claim.crosshair),
        (Refusal::View, |claim| claim.blend.to = claim.newest.offset(3)),
        (Refusal::View, |claim| {
            (claim.blend.from, claim.blend.to) = (claim.blend.from.offset(-30), claim.blend.to.offset(-30))
        }),
        (Refusal::View, |claim| claim.newest = claim.blend.to.offset(-1)),
    ];
    for (refusal, forge) in forgeries {
        let mut story = Story::new(&setup(&[]), marksman(AimPoint::Center, 5), still());
        story.forge_shots(forge).run(2500);
        assert_eq!((story.hits(), story.causes()), (0, vec![Cause::Refused(refusal)]));
        assert_eq!(story.sim.net(SHOOTER).refusals[refusal as usize], 5);
    }
}

fn counted(story: &Story) -> Vec<(Refusal, u32)> {
    Refusal::ALL.into_iter().zip(story.sim.net(SHOOTER).refusals).filter(|(_, count)| *count > 0).collect()
}

#[test]
fn each_dishonest_client_is_counted_under_its_own_reason_and_lands_no_extra_hit() {
    let cheats = [
        ("None", 9, vec![]),
        ("ForgedOrigin", 0, vec![(Refusal::Origin, 9)]),
        ("FutureTimestamps", 0, vec![(Refusal::Timestamp, 9)]),
        ("StaleView", 0, vec![(Refusal::View, 9)]),
        ("DoubleClaim", 9, vec![(Refusal::Repeat, 9)]),
        ("NoAmmunition", 5, vec![(Refusal::Ammunition, 4)]),
        ("Magnetism", 0, vec![(Refusal::Magnetism, 9)]),
        ("NotANumber", 0, vec![(Refusal::Malformed, 9)]),
    ];
    for (cheat, hits, refusals) in cheats {
        let setup = setup(&[("weapon.ammo.magazine", "5"), ("weapon.ammo.reload_ms", "300"), ("shooter.cheat", cheat)]);
        let mut story = Story::new(&setup, marksman(AimPoint::Center, 9), still());
        story.run(4000);
        assert_eq!((story.hits(), story.log.judgments, counted(&story)), (hits, 9, refusals), "{cheat}");
    }
}

#[test]
fn a_client_that_sends_double_input_runs_no_faster_and_is_counted() {
    let top_speed = |cheat| {
        let runner = |view: &View| Input {
            walk: glam::Vec2::X * (view.time.secs() % 2.0 - 1.0).signum() as f32,
            ..Input::default()
        };
        let mut story = Story::new(&setup(&[("shooter.cheat", cheat)]), Box::new(runner), still());
        let places: Vec<_> = story.run(7000).log.worlds.iter().map(|world| world.bodies[0].motion.position).collect();
        (places.windows(2).map(|pair| pair[0].distance(pair[1]) * 64.0).fold(0.0, f32::max), counted(&story))
    };
    let ((honest, none), (hurried, counted)) = (top_speed("None"), top_speed("Speed"));
    assert!(honest > 5.0 && hurried <= honest + 0.01, "{hurried} against {honest} m/s");
    assert!(none.is_empty() && matches!(counted[..], [(Refusal::Speed, 2..)]), "{counted:?}");
}

#[test]
fn a_client_that_skips_its_reloads_runs_dry() {
    let mut story = Story::new(
        &setup(&[("weapon.ammo.magazine", "5"), ("weapon.ammo.reload_ms", "300")]),
        marksman(AimPoint::Center, 15),
        still(),
    );
    story.forge_packets(|packet| {
        for (_, action) in &mut packet.actions.items {
            if let WeaponAction::Reload { at, revision } = *action {
                *action = WeaponAction::Draw { at, revision, life: 0, slot: 0 };
            }
        }
    });
    assert_eq!((story.run(5000).hits(), story.causes()), (5, vec![Cause::Refused(Refusal::Ammunition)]));
}

#[test]
fn an_honest_client_is_never_refused_for_cheating_on_any_shipped_link() {
    let weapons = ["carbine", "select-fire-rifle", "spin-up-lmg", "burst-pistol", "smg"];
    for (index, (name, _)) in Link::BUILT_IN.iter().enumerate() {
        let mut setup = Setup::standard();
        setup.weapon = Weapon::built_in(weapons[index % weapons.len()]).unwrap();
        setup.scenario.play.respawn_s = 0.5;
        setup.each_link(|link| *link = Link::built_in(name).unwrap());
        let mut story = Story::of(Sim::new(&setup, Seed(index as u64)));
        assert!(story.run(40_000).log.judgments > 60, "{name}");
        for player in [SHOOTER, VICTIM] {
            let refusals = Refusal::ALL.into_iter().zip(story.sim.net(player).refusals);
            let accused: Vec<_> = refusals.filter(|(refusal, count)| refusal.is_cheating() && *count > 0).collect();
            assert_eq!(accused, [], "on {name}");
        }
    }
}

#[test]
fn damaged_packets_never_stop_the_server_or_disturb_the_other_player() {
    let mut story = Story::new(&setup(&[]), marksman(AimPoint::Center, u64::MAX), mover(Antic::None));
    let mut random = Seed(3).stream();
    let damage = move |bytes: &mut Vec<u8>| {
        let at = random.below(bytes.len());
        match random.below(3) {
            0 => bytes.truncate(at),
            1 => bytes[at] = random.below(256) as u8,
            _ => {}
        }
        true
    };
    story.run(1000).sim.intercept(SHOOTER, Direction::Up, Box::new(damage));
    let ticks = story.run(20_000).log.worlds.len();
    assert_eq!((ticks, story.sim.net(VICTIM).corrections), (21 * 64 + 1, 0));
}
