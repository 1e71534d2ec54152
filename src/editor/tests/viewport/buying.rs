//! Loadouts and the buy menu.

use eframe::egui::{Key, Modifiers, Ui};
use hitlab_sim::assets::matches::{Loadout, Mode};
use hitlab_sim::game::body::SHOOTER;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::matches::{InventoryRequest, Kit, Phase, Ware};
use hitlab_sim::game::view::View;

use super::stage::{change_board, match_view};
use crate::editor::documents::{Library, LibraryFolders};
use crate::editor::live_view::BuyMenu;
use crate::editor::tests::desk::Desk;
use crate::editor::viewport::Controller;
use crate::editor::workspace::{Command, Tab};
use crate::platform::gamepad::Gamepads;

struct Shopper {
    view: View,
    controller: Controller,
    loadouts: Library<Loadout>,
    menu: BuyMenu,
    inputs: Vec<Input>,
}

/// In the pre-round, with the menu open.
fn shopping(money: u32) -> Desk<Shopper> {
    fn draw(it: &mut Shopper, ui: &mut Ui) {
        it.inputs.extend(it.controller.poll(ui.ctx()));
        it.menu.show(ui, ui.max_rect(), &it.view, &mut it.controller, &it.loadouts);
    }
    let mut view = match_view(Mode::TeamDeathmatch, 2);
    change_board(&mut view, |board| {
        (board.flow.phase, board.standings[0].as_mut().unwrap().money) = (Phase::PreRound, money)
    });
    let (controller, loadouts) =
        (Controller::with_gamepads(Gamepads::fed(|| ()).0), Library::new(&LibraryFolders::default(), ""));
    let mut desk =
        Desk::showing(Shopper { view, controller, loadouts, menu: BuyMenu::default(), inputs: Vec::new() }, draw);
    let context = desk.context.clone();
    desk.state.controller.grab(&context);
    desk.key(Modifiers::NONE, Key::B);
    desk
}

fn asked(desk: &Desk<Shopper>) -> Vec<InventoryRequest> {
    desk.state.inputs.iter().filter_map(|input| input.request).collect()
}

#[test]
fn only_what_is_affordable_can_be_bought_and_the_click_does_not_fire() {
    let mut desk = shopping(2700);
    for name in ["Sniper rifle", "Burst pistol", "Assault", "Carbine"] {
        desk.click(name);
    }
    let carbine = desk.state.view.rules.armory.shop.find("carbine").unwrap();
    assert_eq!(asked(&desk), [InventoryRequest::Buy(Ware::Weapon(carbine))]);
    assert!(desk.state.inputs.iter().all(|input| !input.fire));
}

#[test]
fn a_loadout_is_chosen_without_a_pointer_and_escape_goes_back_to_play() {
    let mut desk = shopping(9000);
    [Key::ArrowDown, Key::Enter, Key::Escape].into_iter().for_each(|key| desk.key(Modifiers::NONE, key));
    let second = desk.state.loadouts.documents()[1].value().unwrap();
    assert_eq!(
        asked(&desk),
        [InventoryRequest::Buy(Ware::Loadout(Kit::of(second, &desk.state.view.rules.armory.shop)))]
    );
    assert!(desk.state.controller.is_grabbed() && !desk.shows("Close the buy menu"));
}

#[test]
fn the_menu_closes_with_the_shop_and_then_sells_nothing() {
    let mut desk = shopping(9000);
    change_board(&mut desk.state.view, |board| board.flow.phase = Phase::Live);
    desk.send([]);
    assert!(!desk.state.controller.is_in_menu());
    desk.key(Modifiers::NONE, Key::B);
    desk.click("Carbine");
    assert!(desk.shows("The shop is closed") && asked(&desk).is_empty());
}

#[test]
fn a_loadout_that_is_built_and_saved_is_there_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::GoTo(Tab::Player));
    assert!(desk.shows("Cost: $3200"));
    desk.click("Pump shotgun");
    desk.set("Sensor", "1");
    assert!(desk.shows("Cost: $1850"));
    desk.key(Modifiers::COMMAND, Key::S);
    desk.key(Modifiers::NONE, Key::Enter);
    drop(desk);

    let desk = Desk::editor_in(folder.path());
    let saved = desk.state.session.libraries.loadouts.documents().iter().find(|document| document.path().is_some());
    let saved = saved.and_then(|document| document.value()).unwrap();
    assert_eq!((saved.primary.as_deref(), saved.sensors), (Some("pump-shotgun"), 1));
}

#[test]
fn a_gun_that_is_bought_in_the_editor_comes_to_hand_and_follows_its_file() {
    let mut desk = Desk::editor();
    desk.emit(Command::GoTo(Tab::Player));
    let (context, session) = (desk.context.clone(), &mut desk.state.session);
    session.libraries.scenarios.select_named("tdm");
    session.libraries.scenarios.edit(|scenario| scenario.match_rules.as_mut().unwrap().players = 2);
    desk.send([]);
    desk.state.session.game.take_control(SHOOTER, &context);
    desk.key(Modifiers::NONE, Key::B);
    desk.click("Spin-up LMG");
    let session = &mut desk.state.session;
    session.libraries.weapons.select_named("spin-up-lmg");
    session.libraries.weapons.edit(|weapon| weapon.damage.base = 77.0);
    desk.wait(0.5);
    let held = desk.state.session.game.view(SHOOTER).unwrap().weapon();
    assert_eq!((held.name.as_str(), held.damage.base), ("Spin-up LMG", 77.0));
}
