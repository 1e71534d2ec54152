//! A scenario with the files that it names, and the paths by which files name one another.

use std::path::Path;

use hitlab_schema::Asset;
use hitlab_sim::assets::matches::{Armory, Mode};
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;

use crate::cli::in_process::succeed;
use crate::platform::{disk, setup};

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

#[test]
fn a_text_that_moves_names_the_same_files_with_forward_slashes() {
    let folder = tempfile::tempdir().unwrap();
    let inside = |path: &str| folder.path().join(path);
    disk::save_own(inside("a/guns/mine.ron"), "Weapon()").unwrap();
    disk::save_own(inside("a/logs/ping.txt"), "20").unwrap();
    let text = |weapon: &str, recording: &str| {
        format!("Scenario(weapon: {weapon:?}, /* kept */ map: \"range\", shooter: (link: (recording: {recording:?})))")
    };
    let moved = disk::moved::<Scenario>(&text(r"guns\mine", "logs/ping.txt"), &inside("a"), &inside("b/c"));
    assert_eq!(moved, text("../../a/guns/mine.ron", "../../a/logs/ping.txt"));
    assert_eq!(disk::moved::<Scenario>(&text("gone", "gone"), &inside("a"), Path::new("")), text("gone", "gone"));
}

#[test]
fn a_new_project_has_every_built_in_and_its_scenarios_name_its_own_files() {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().join("my game é");
    succeed(&["init", project.to_str().unwrap()]);
    for kind in disk::AssetKind::ALL {
        assert!(kind.built_in.iter().all(|(name, _)| project.join(kind.folder).join(format!("{name}.ron")).is_file()));
    }
    std::fs::write(project.join("weapons").join("carbine.ron"), "Weapon(name: \"Mine\")").unwrap();
    for scenario in ["default.ron", "tdm.ron"] {
        let setup = setup::load(project.join("presets").join("scenarios").join(scenario)).unwrap();
        let mut in_play = setup.armory.weapons.iter().chain([&setup.weapon]);
        assert!(setup.weapon.name == "Mine" && in_play.all(|weapon| weapon.name != "Carbine"), "{scenario}");
    }
}
