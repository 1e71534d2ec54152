//! Match bots, through real clients and a real server.

use glam::Vec3;
use hitlab_schema::Asset;
use hitlab_sim::assets::map::{Map, Spawn};
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::{BodyAction, SHOOTER, VICTIM};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::matches::{InventoryRequest, Phase, Reason, Thing, Ware};
use hitlab_sim::sim::Sim;
use hitlab_sim::time::ms;

use super::{SEED, arena, yard};

fn start(mode: Mode, players: u8, map: Map) -> Sim {
    let mut setup = Setup { map, ..Setup::of_mode(mode) };
    setup.scenario.seats_mut().into_iter().for_each(|seat| seat.fps = 40.0);
    setup.scenario.netcode.tick_hz = 32.0;
    let match_rules = setup.scenario.match_rules.as_mut().unwrap();
    (match_rules.times.warm_up_s, match_rules.times.pre_round_s) = (1.0, 3.0);
    (match_rules.players, match_rules.economy.start, match_rules.economy.buy_s) = (players, 4000, 0.0);
    Sim::new(&setup, SEED)
}

#[track_caller]
fn run_until(sim: &mut Sim, seconds: u32, mut has_happened: impl FnMut(&Sim) -> bool) {
    let happened = (0..seconds * 10).any(|_| {
        sim.run_for(ms(100), &mut ());
        has_happened(sim)
    });
    assert!(happened, "{:?}\n{:?}", sim.board(), sim.world());
}

fn spawn_at(x: f32, z: f32) -> Spawn {
    Spawn { position: [x, 0.0, z], yaw_deg: 0.0 }
}

#[test]
fn an_attacker_crosses_the_arena_and_plants_and_a_defender_finds_the_bomb_and_defuses_it() {
    let mut map = arena();
    map.bases[1].spawns = vec![spawn_at(-14.2, -28.6)];
    let mut sim = start(Mode::SearchAndDestroy, 2, map);
    sim.control(VICTIM, Some(Input::default()));
    run_until(&mut sim, 30, |sim| sim.board().flow.bomb.is_some());
    sim.control(SHOOTER, Some(Input::default()));
    sim.control(VICTIM, None);
    run_until(&mut sim, 40, |sim| sim.board().flow.result.is_some_and(|result| result.reason == Reason::Defused));
}

#[test]
fn a_bot_with_a_pistol_finds_an_enemy_and_takes_the_rifle_that_it_drops() {
    let mut sim =
        start(Mode::FreeForAll, 2, Map { spawns: vec![spawn_at(0.0, 0.0), spawn_at(0.0, -8.0)], ..yard(&[], &[]) });
    let carbine = sim.rules().armory.shop.find("carbine").unwrap();
    let has_carbine = |sim: &Sim, player| sim.board().standing(player).unwrap().inventory.slot_of(carbine).is_some();
    sim.control(SHOOTER, Some(Input::default()));
    sim.control(VICTIM, Some(Input::default()));
    sim.run_for(ms(2000), &mut ());
    sim.control(
        VICTIM,
        Some(Input { request: Some(InventoryRequest::Buy(Ware::Weapon(carbine))), ..Input::default() }),
    );
    run_until(&mut sim, 5, |sim| sim.board().flow.phase == Phase::Live);
    assert!(has_carbine(&sim, VICTIM) && !has_carbine(&sim, SHOOTER));
    sim.control(VICTIM, Some(Input::default()));
    sim.control(SHOOTER, None);
    run_until(&mut sim, 30, |sim| has_carbine(sim, SHOOTER) && sim.world().body(SHOOTER).unwrap().slot == carbine);
}

#[test]
fn in_a_deathmatch_bots_sprint_slide_throw_and_take_the_high_ground() {
    let mut done = [false; 4];
    run_until(&mut start(Mode::TeamDeathmatch, 8, arena()), 120, |sim| {
        let anyone = |does: fn(BodyAction, Vec3) -> bool| {
            sim.world().bodies.iter().any(|b| does(b.motion.action, b.motion.position))
        };
        done[0] |= anyone(|action, _| action == BodyAction::Sprint);
        done[1] |= anyone(|action, _| action == BodyAction::Slide);
        done[2] |= sim.board().props.iter().flatten().any(|prop| matches!(prop.thing, Thing::Grenade { .. }));
        done[3] |= anyone(|_, feet| feet.y > 1.7);
        done == [true; 4]
    });
}

#[test]
fn bots_find_each_other_on_the_manuals_map_and_on_the_range() {
    let example = include_str!("../../../../../docs/reference/movement.md")
        .split("```ron")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    for map in [Map::from_text(example).unwrap(), Map::built_in("range").unwrap()] {
        let mut sim = start(Mode::TeamDeathmatch, 2, map);
        run_until(&mut sim, 90, |sim| sim.board().flow.points.iter().sum::<u32>() >= 2);
    }
}
