//! Files of format 1 must mean the same in every release, also where they leave a field to its default.

use hitlab_aim::settings::AimProfile;
use hitlab_schema::Asset;
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::scenario::Scenario;

/// `whole` names every field that format 1 had, at its default.
#[track_caller]
fn assert_defaults_are<A: Asset>(whole: &str) {
    assert_eq!(A::from_text(whole).unwrap(), A::from_text(&format!("{}(format: 1)", A::KIND)).unwrap());
}

#[test]
fn the_defaults_of_format_1_never_change() {
    assert_defaults_are::<Scenario>(include_str!("formats/scenario-1.ron"));
    assert_defaults_are::<Link>(include_str!("formats/link-1.ron"));
    assert_defaults_are::<Character>(include_str!("formats/character-1.ron"));
    assert_defaults_are::<Map>(include_str!("formats/map-1.ron"));
    assert_defaults_are::<AimProfile>(include_str!("formats/aim-profile-1.ron"));
}
