//! Slots, loadouts, dropped weapons, and weapons edited in mid-match.

use hitlab_schema::Asset;
use hitlab_sim::assets::matches::{Loadout, Mode};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::matches::{Denial, InventoryRequest, Kit, Phase, Use, Ware};

use super::stage::{ANSWER_MS, BLUE, RED, Stage, assert_agreement, assert_nobody_cheated, yard};

fn live() -> Stage {
    Stage::at(&yard(Mode::CaptureTheFlag, |_| {}), Phase::Live)
}

fn magazine(stage: &Stage) -> Option<u32> {
    stage.view(BLUE).me.as_ref().unwrap().ammo.magazine
}

#[test]
fn a_loadout_is_bought_whole_for_the_price_of_what_is_lacking() {
    let mut stage = Stage::at(&yard(Mode::TeamDeathmatch, |_| {}), Phase::PreRound);
    let shop = stage.sim.rules().armory.shop.clone();
    let buy = |name| InventoryRequest::Buy(Ware::Loadout(Kit::of(&Loadout::built_in(name).unwrap(), &shop)));
    stage.ask(BLUE, InventoryRequest::Buy(stage.ware("carbine"))).unwrap();
    stage.ask(BLUE, buy("assault")).unwrap();
    let bought = stage.standing(BLUE).clone();
    assert_eq!((bought.money, bought.inventory.grenades), (4000 - 2700 - 300 - 200, [1, 1, 0]));
    assert_eq!(stage.ask(BLUE, buy("breacher")), Err(Denial::Funds));
    assert_eq!(*stage.standing(BLUE), bought);
}

#[test]
fn each_slot_is_drawn_by_its_number_and_others_see_it() {
    let mut stage = live();
    stage.arm(BLUE, "smg");
    for (slot, weapon) in [(2, "knife"), (1, "burst-pistol"), (7, "burst-pistol"), (0, "smg")] {
        stage.hold(BLUE, Input { slot: Some(slot), ..Input::default() }, ANSWER_MS);
        assert_eq!(Ware::Weapon(stage.view(RED).body(BLUE).unwrap().state.slot), stage.ware(weapon));
    }
    let drops = [(); 3].map(|()| stage.ask(BLUE, InventoryRequest::Drop));
    assert_eq!(drops, [Ok(()), Ok(()), Err(Denial::Kept)]);
}

#[test]
fn a_dropped_gun_pops_and_spins_and_is_picked_up_by_look_with_the_rounds_it_had() {
    let mut stage = live();
    stage.arm(BLUE, "carbine");
    let full = magazine(&stage).unwrap();
    (0..2).for_each(|_| stage.shoot(BLUE, RED));
    stage.ask(BLUE, InventoryRequest::Drop).unwrap();
    let flying = stage.seen(BLUE).props[0];
    stage.run(2000);
    let lying = stage.seen(BLUE).props[0];
    assert!(flying.position.y > flying.prop.toss.from.y && flying.rotation != lying.rotation);
    assert!((0.0..0.1).contains(&lying.position.y), "{lying:?}");
    assert_eq!(lying.position, stage.seen(RED).props[0].position);

    stage.walk(BLUE, lying.position.with_y(0.0) + glam::Vec3::Z);
    assert_eq!(stage.seen(BLUE).usable, None);
    stage.face(BLUE, lying.position);
    assert!(matches!(stage.seen(BLUE).usable, Some(Use::PickUp { .. })));
    stage.hold(BLUE, Input { interact: true, ..Input::default() }, 1500);
    assert_eq!((stage.view(BLUE).weapon().name.as_str(), magazine(&stage)), ("Carbine", Some(full - 2)));
    stage.kill(BLUE, RED);
    assert_agreement(&stage.sim);
    assert_nobody_cheated(&stage.sim);
}

#[test]
fn an_edit_of_a_bought_gun_applies_without_disturbing_the_match() {
    let mut stage = live();
    stage.arm(BLUE, "carbine");
    let (before, mut setup) = (stage.sim.board().clone(), stage.sim.setup().clone());
    setup.weapon.damage = Default::default();
    setup.weapon.damage.base = 7.0;
    stage.sim.apply(&setup);
    stage.run(500);
    let full = stage.hit_points(RED);
    stage.shoot(BLUE, RED);
    assert_eq!((full - stage.hit_points(RED), stage.sim.board()), (7.0, &before));
    assert_nobody_cheated(&stage.sim);
}

#[test]
fn only_unsuppressed_fire_pings_the_enemy() {
    for (weapon, pings) in [("suppressed-rifle", 0), ("smg", 1)] {
        let mut stage = live();
        stage.arm(BLUE, weapon);
        stage.shoot(BLUE, RED);
        assert_eq!([RED, BLUE].map(|player| stage.seen(player).pings.len()), [pings, 0]);
    }
}
