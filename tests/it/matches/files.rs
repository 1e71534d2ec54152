//! Shops, loadouts and match scenarios as files.

use hitlab_schema::Asset;
use hitlab_sim::assets::matches::{Loadout, Mode, Shop};
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::game::matches::Kit;

#[test]
fn files_of_the_first_format_still_read() {
    let shop = Shop::from_text(include_str!("formats/shop-1.ron")).unwrap();
    let loadout = Loadout::from_text(include_str!("formats/loadout-1.ron")).unwrap();
    assert_eq!(Kit::of(&loadout, &shop), Kit { weapons: [Some(0), Some(11), None], grenades: [1, 2, 0] });
    let match_rules = Scenario::from_text(include_str!("formats/scenario-1.ron")).unwrap().match_rules.unwrap();
    assert_eq!(
        (match_rules.mode, match_rules.times.pre_round_s, match_rules.economy.start),
        (Mode::SearchAndDestroy, 15.0, 800)
    );
}

#[test]
fn a_shop_must_issue_a_weapon_and_no_more_than_one_for_a_slot() {
    for (offers, cause) in [("(issued: false)", "no issued weapon"), ("(issued: true), (issued: true)", "holds one")] {
        let error = Shop::from_text(&format!("Shop(offers: [{offers}])")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
