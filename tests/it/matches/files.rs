//! Shops, loadouts and match scenarios as files.

use hitlab::internal::platform::setup;
use hitlab_schema::Asset;
use hitlab_sim::assets::matches::{Armory, Loadout, Mode, Shop};
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::matches::Kit;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;

#[test]
fn files_of_the_first_format_still_read() {
    let shop = Shop::from_text(include_str!("formats/shop-1.ron")).unwrap();
    let loadout = Loadout::from_text(include_str!("formats/loadout-1.ron")).unwrap();
    assert_eq!(Kit::of(&loadout, &shop), Kit { weapons: [Some(0), Some(11), None], grenades: [1, 2, 0] });
    let match_view = Scenario::from_text(include_str!("formats/scenario-1.ron")).unwrap().match_rules.unwrap();
    assert_eq!(
        (match_view.mode, match_view.times.pre_round_s, match_view.economy.start),
        (Mode::SearchAndDestroy, 15.0, 800)
    );
}

#[test]
fn the_standard_shop_sells_every_shipped_weapon_and_each_mode_loads_and_survives_as_text() {
    assert!(Weapon::BUILT_IN.iter().all(|(name, _)| Armory::standard().shop.find(name).is_some()));
    for mode in Mode::ALL {
        let setup = setup::load(mode.key()).unwrap();
        assert!(setup == Setup::of_mode(mode) && setup == Setup::from_bundle(&setup.to_bundle()).unwrap());
        assert_eq!(setup.scenario.match_rules.unwrap().mode, mode);
    }
}

#[test]
fn a_shop_must_issue_a_weapon_and_no_more_than_one_for_a_slot() {
    for (offers, cause) in [("(issued: false)", "no issued weapon"), ("(issued: true), (issued: true)", "holds one")] {
        let error = Shop::from_text(&format!("Shop(offers: [{offers}])")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_shops_weapons_are_found_beside_it_and_a_map_must_suit_the_mode() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        path
    };
    write("store/gun.ron", "Weapon(name: \"Carbine\", damage: (base: 3))");
    write("store/shop.ron", "Shop(offers: [(weapon: \"gun.ron\", issued: true)])");
    let own = setup::load(write("own.ron", "Scenario(contest: Some((shop: \"store/shop.ron\")))")).unwrap();
    assert_eq!((Rules::new(&own, Seed(1)).offered(0).damage.base, own.armory.shop.find("gun")), (3.0, Some(0)));

    let error = setup::load(write("bare.ron", "Scenario(contest: Some((mode: CaptureTheFlag)))")).unwrap_err();
    assert_eq!(error.to_string(), "the map range has no bases, which Capture the flag needs");
}
