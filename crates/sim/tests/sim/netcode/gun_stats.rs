//! Reloads shell by shell, flinch, shields and rounding to ticks, between a real client and server.

use hitlab_sim::assets::zone::Zone;
use hitlab_sim::bots::AimPoint;
use hitlab_sim::game::arms::WeaponAction;
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::game::effect::{EffectKind, MarkerState};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::view::View;
use hitlab_sim::judge::record::Refusal;
use hitlab_sim::time::ms;

use super::story::{SEED, Story, marksman, still, with_round_trip};

const SHELLS: (&str, &str) = ("weapon.ammo", "(magazine: 4, shell_ms: 170, shell_start_ms: 90, shell_end_ms: 60)");
const CHEST: AimPoint = AimPoint::Zone(Zone::Chest);

#[track_caller]
fn assert_no_refusal_or_correction(story: &Story) {
    for player in [SHOOTER, VICTIM] {
        let net = story.sim.net(player);
        assert_eq!((net.refusals.iter().sum::<u32>(), net.corrections), (0, 0));
    }
}

/// Works the trigger and the reload key at random.
fn fumbling(settings: &[(&str, &str)]) -> Story {
    let (mut random, mut input) = (SEED.stream(), Input::default());
    let pilot = move |_: &View| {
        input.fire ^= random.chance(0.04);
        input.reload = random.chance(0.03);
        input
    };
    Story::new(&with_round_trip(60.0, settings), Box::new(pilot), still())
}

#[test]
fn the_server_takes_every_shot_however_a_reload_shell_by_shell_is_interrupted() {
    for other in [("netcode.round_fire_to_tick", "true"), ("weapon.fire", "Burst"), ("weapon.ammo.shell_end_ms", "0")] {
        let mut story = fumbling(&[SHELLS, other]);
        assert!(story.run(12_000).shots().len() > 12, "{other:?}");
        assert_no_refusal_or_correction(&story);
    }
}

#[test]
fn a_shot_in_the_middle_of_a_reload_that_was_never_interrupted_is_refused() {
    let mut story = fumbling(&[SHELLS]);
    story.forge_packets(|packet| {
        for (_, action) in &mut packet.actions.items {
            if let WeaponAction::StopReload { at, revision } = *action {
                *action = WeaponAction::Reload { at, revision };
            }
        }
    });
    assert!(story.run(6000).sim.net(SHOOTER).refusals[Refusal::Ammunition as usize] > 0);
}

#[test]
fn a_hit_throws_the_aim_of_its_victim_which_then_comes_back() {
    for (taken, peak_deg) in [("1", 3.0), ("0.5", 1.5)] {
        let settings = [("weapon.flinch.kick_deg", "3"), ("weapon.handling.flinch_taken", taken)];
        let mut story = Story::new(&with_round_trip(60.0, &settings), marksman(CHEST, 1), still());
        let mut pitches = Vec::new();
        story.watch(ms(4000), VICTIM, |_, view| pitches.push(view.camera.aim.pitch));
        let highest = pitches.iter().copied().fold(0.0, f32::max);
        assert!((highest - peak_deg).abs() < 0.05 && pitches[pitches.len() - 1].abs() < 1e-3, "{highest}");
        assert_no_refusal_or_correction(&story);
    }
}

#[test]
fn a_shield_takes_its_multiple_and_health_the_plain_rest() {
    let settings = [("weapon.damage.shield", "1.25"), ("play.lethal", "true")];
    let mut story = Story::new(&with_round_trip(60.0, &settings), marksman(CHEST, 2), still());
    let vitals = story.run(3000).sim.vitals(VICTIM).unwrap();
    assert_eq!((vitals.shield, vitals.health), (0.0, 80.0));
    let confirmed = story.log.effects.iter().filter_map(|effect| match effect {
        EffectKind::Marker { state: MarkerState::Confirmed, damage, .. } => Some(*damage),
        _ => None,
    });
    assert_eq!(confirmed.collect::<Vec<_>>(), [37.5, 32.5]);
}

#[test]
fn a_scenario_rounds_every_gun_to_its_own_ticks() {
    let setup = with_round_trip(60.0, &[("netcode.round_fire_to_tick", "true"), ("netcode.tick_hz", "64")]);
    let mut story = Story::new(&setup, Box::new(|_: &View| Input { fire: true, ..Input::default() }), still());
    let times: Vec<f64> = story.run(3000).shots().iter().map(|shot| shot.claim().unwrap().fired_at.ms()).collect();
    assert!(times.len() > 10 && times.windows(2).all(|pair| (pair[1] - pair[0] - 109.375).abs() < 1e-3), "{times:?}");
    assert_no_refusal_or_correction(&story);
}
