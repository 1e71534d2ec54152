//! What the server does not grant, whatever a client asks or forges.

use glam::{Vec2, Vec3};
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::arms::WeaponAction;
use hitlab_sim::game::input::{Input, MoveCommand};
use hitlab_sim::game::matches::{Denial, Flow, Grenade, InventoryRequest, Kit, Phase, Ware};
use hitlab_sim::judge::record::Refusal;
use hitlab_sim::net::board::BoardEntry;
use hitlab_sim::net::message;
use hitlab_sim::net::message::Downstream;
use hitlab_sim::sim::Direction;

use super::stage::{BLUE, RED, Stage, assert_nobody_cheated, yard};

fn stage(phase: Phase) -> Stage {
    Stage::at(&yard(Mode::CaptureTheFlag, |match_view| match_view.economy.buy_s = 2.0), phase)
}

#[test]
fn a_purchase_without_funds_is_refused_and_one_with_them_is_charged_once() {
    let mut stage = stage(Phase::PreRound);
    let before = stage.standing(BLUE).clone();
    assert_eq!(stage.ask(BLUE, InventoryRequest::Buy(stage.ware("sniper-rifle"))), Err(Denial::Funds));
    assert_eq!(stage.ask(BLUE, InventoryRequest::Buy(Ware::Weapon(200))), Err(Denial::NotForSale));
    let in_wrong_slot = Kit { weapons: [None, Some(0), None], grenades: [0; 3] };
    assert_eq!(stage.ask(BLUE, InventoryRequest::Buy(Ware::Loadout(in_wrong_slot))), Err(Denial::NotForSale));
    assert_eq!(*stage.standing(BLUE), before);

    assert_eq!(stage.ask(BLUE, InventoryRequest::Buy(stage.ware("carbine"))), Ok(()));
    assert_eq!(stage.ask(BLUE, InventoryRequest::Buy(stage.ware("carbine"))), Err(Denial::Carried));
    assert_eq!((stage.standing(BLUE).money, stage.view(BLUE).weapon().name.as_str()), (1300, "Carbine"));
}

#[test]
fn a_purchase_out_of_phase_is_refused() {
    let mut stage = Stage::at(&yard(Mode::SearchAndDestroy, |match_view| match_view.economy.buy_s = 2.0), Phase::Live);
    let flashbang = InventoryRequest::Buy(Ware::Grenade(Grenade::Flashbang));
    assert_eq!(stage.ask(BLUE, flashbang), Ok(()));
    stage.run(2000);
    assert_eq!(stage.ask(BLUE, flashbang), Err(Denial::ShopClosed));
    stage.kill(BLUE, RED);
    assert_eq!((stage.flow().phase, stage.ask(BLUE, flashbang)), (Phase::RoundEnd, Err(Denial::ShopClosed)));
    assert_eq!(stage.standing(BLUE).inventory.grenades, [0, 1, 0]);
}

#[test]
fn nobody_moves_while_frozen_whatever_their_packets_say() {
    let mut stage = stage(Phase::PreRound);
    let (start, run) = (stage.feet(BLUE), Input { walk: Vec2::Y, jump: true, sprint: true, ..Input::default() });
    stage.forge(BLUE, move |packet| {
        packet.commands.iter_mut().for_each(|sent| *sent = MoveCommand::new(&run, Angles::ZERO, sent.slot()))
    });
    stage.run(2000);
    assert!(stage.feet(BLUE).distance(start) < 0.001);
    stage.reach(Phase::Live);
    assert!(stage.feet(BLUE).distance(start) > 0.1);
}

#[test]
fn an_honest_client_predicts_the_thaw_to_the_tick() {
    let mut stage = stage(Phase::PreRound);
    let (start, corrections) = (stage.feet(BLUE), stage.sim.net(BLUE).corrections);
    stage.hold(BLUE, Input { walk: Vec2::X, fire: true, ..Input::default() }, 3500);
    assert!(stage.feet(BLUE).distance(start) > 1.0);
    assert_eq!(stage.sim.net(BLUE).corrections, corrections);
    assert_nobody_cheated(&stage.sim);
}

#[test]
fn a_client_that_ignores_the_freeze_cannot_fire_or_throw() {
    let mut stage = stage(Phase::PreRound);
    stage.ask(BLUE, InventoryRequest::Buy(Ware::Grenade(Grenade::Frag))).unwrap();
    assert_eq!(stage.ask(BLUE, InventoryRequest::Throw(Grenade::Frag)), Err(Denial::NotNow));
    let flow = stage.flow();
    let thaw = move |bytes: &mut Vec<u8>| {
        if let Ok(Downstream::Snapshot(mut snapshot)) = message::decode(bytes) {
            snapshot.board.push(BoardEntry::Flow(Flow { phase: Phase::Live, ..flow }));
            *bytes = snapshot.encode();
        }
        true
    };
    stage.sim.intercept(BLUE, Direction::Down, Box::new(thaw));
    stage.run(600);
    stage.shoot(BLUE, RED);
    assert_eq!(stage.flow().phase, Phase::PreRound);
    assert!(stage.refused(BLUE, Refusal::Timestamp) > 0);
}

#[test]
fn a_shot_in_the_middle_of_a_reload_is_refused() {
    let mut stage = stage(Phase::Live);
    stage.arm(BLUE, "carbine");
    let full = stage.hit_points(RED);
    stage.shoot(BLUE, RED);
    let hurt = stage.hit_points(RED);
    // The server is told of a reload in place of one shot, and the client fires on.
    let mut swapped = None;
    stage.forge(BLUE, move |packet| {
        for (number, action) in &mut packet.actions.items {
            if *swapped.get_or_insert(*number) == *number {
                *action = WeaponAction::Reload { at: action.at(), revision: action.revision() };
            }
        }
    });
    (0..3).for_each(|_| stage.shoot(BLUE, RED));
    assert!(hurt < full);
    assert_eq!((stage.hit_points(RED), stage.refused(BLUE, Refusal::Ammunition)), (hurt, 2));
}

#[test]
fn a_gun_that_was_never_bought_does_no_harm() {
    let mut stage = stage(Phase::Live);
    stage.forge(BLUE, |packet| {
        for (_, action) in &mut packet.actions.items {
            if let WeaponAction::Equip { item, .. } = action {
                item.serial += 1000;
            }
        }
    });
    stage.arm(BLUE, "carbine");
    let full = stage.hit_points(RED);
    stage.shoot(BLUE, RED);
    assert_eq!((stage.hit_points(RED), stage.refused(BLUE, Refusal::Ammunition)), (full, 1));
}

#[test]
fn a_pickup_from_afar_or_with_the_back_turned_is_refused() {
    let mut stage = stage(Phase::Live);
    stage.arm(BLUE, "carbine");
    stage.ask(BLUE, InventoryRequest::Drop).unwrap();
    stage.run(2000);
    let dropped = stage.seen(RED).props[0];
    let pick_up = InventoryRequest::PickUp(dropped.prop.id);
    stage.face(RED, dropped.position);
    assert_eq!((stage.seen(RED).usable, stage.ask(RED, pick_up)), (None, Err(Denial::OutOfReach)));

    stage.walk(RED, dropped.position.with_y(0.0) + Vec3::NEG_Z);
    stage.face(RED, Vec3::new(0.0, 1.6, -50.0));
    assert_eq!(stage.ask(RED, pick_up), Err(Denial::OutOfReach));
    stage.face(RED, dropped.position);
    assert_eq!([stage.ask(RED, pick_up), stage.ask(RED, pick_up)], [Ok(()), Err(Denial::Gone)]);
}
