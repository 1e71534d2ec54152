//! What is typed or pasted into the balance grid's cells.

use hitlab_import::table::DecimalMark;
use hitlab_import::weapon_table::{CellEntry, Entered, FieldSlot};
use hitlab_schema::Asset;

use super::weapon;

const GUN: &str = "damage: (base: 40, falloff: Linear([(at_m: 25, damage: 40), (at_m: 40, damage: 34)])), \
                   fire: Auto(rpm: 700), ammo: (magazine: 30)";

fn enter(cells: &[(&str, &str)], mark: Option<DecimalMark>) -> Entered {
    let entry = |&(path, text)| CellEntry { slot: FieldSlot::at(path).unwrap(), text };
    CellEntry::enter_all(&cells.iter().map(entry).collect::<Vec<_>>(), &weapon(GUN), mark)
}

#[test]
fn a_cell_takes_a_value_in_any_unit_or_a_change_to_its_own() {
    for (path, text, expected) in [
        ("fire.rpm", " 750 ", "750"),
        ("fire.rpm", "1 200", "1200"),
        ("fire.rpm", "0,1 s", "600"),
        ("fire.rpm", "*0,9", "630"),
        ("fire.rpm", "+10%", "770"),
        ("fire.rpm", "-10 %", "630"),
        ("fire.rpm", "-= 50", "650"),
        ("fire.rpm", "/2", "350"),
        ("sights.time_ms", "0.24s", "240"),
        ("damage.head", "150%", "1.5"),
        ("damage.head", "x2", "2"),
        ("ammo.magazine", "-12%", "Some(26)"),
        ("ammo.magazine", "", "None"),
        ("handling.suppressed", "Yes", "true"),
        ("fire", "Semi-Auto", "Semi(rpm: 700"),
        ("fire", "5-round burst", "shots: 5"),
        ("class", "\"AR\" None", r#""\"AR\" None""#),
    ] {
        let Entered { weapon, refused } = enter(&[(path, text)], None);
        let found = weapon.get(path).unwrap().to_string();
        assert!(refused.is_empty() && found.contains(expected), "{text}: {found} {refused:?}");
        assert!(found == expected || path == "fire", "{text}: {found}");
    }
}

#[test]
fn a_refused_cell_says_why_and_the_others_are_taken() {
    for (path, text, cause) in [
        ("fire.rpm", "0", "this is 0; it must be between 1 and 6000"),
        ("fire.rpm", "fast", "no number"),
        ("fire.rpm", "", "needs a value"),
        ("fire.rpm", "5 m", "no unit"),
        ("fire.rpm", "/0", "cannot be worked out"),
        ("fire.rpm", "=A1*2", "no formula"),
        ("fire.rpm", "#REF!", "formula's error"),
        ("fire.rpm", "1,200", "thousands mark"),
        ("damage.base", "1e400", "no number"),
        ("damage.pellets", "2.5", "whole number"),
        ("delivery.speed_mps", "500", "`Projectile` has"),
        ("falloff.1.range_m", "50", "rising range"),
        ("falloff.3.damage", "20", "give range 3 first"),
        ("fire", "sideways", "unknown choice"),
        ("name", " ", "needs a name"),
    ] {
        let entered = enter(&[("damage.head", "3"), (path, text)], None);
        assert!(matches!(&entered.refused[..], [(1, said)] if said.contains(cause)), "{text}: {:?}", entered.refused);
        let mut expected = weapon(GUN);
        expected.damage.head = 3.0;
        assert_eq!(entered.weapon, expected, "{text}");
    }
    assert_eq!(enter(&[("damage.head", "1,200")], Some(DecimalMark::Comma)).weapon.damage.head, 1.2);
}

#[test]
fn falloff_points_follow_base_damage_once_and_are_moved_added_and_removed_together() {
    let points = |cells: &[(&str, &str)]| {
        let Entered { weapon, refused } = enter(cells, None);
        assert_eq!(refused, []);
        weapon.damage.falloff.corners()
    };
    let weaker = [[25.0, 36.0], [40.0, 30.6]];
    assert_eq!(points(&[("damage.base", "36")]), weaker);
    assert_eq!(points(&[("falloff.2.damage", "*0.9"), ("damage.base", "*0.9"), ("falloff.3.damage", "*0.9")]), weaker);
    assert_eq!(points(&[("falloff.1.range_m", "50"), ("falloff.2.range_m", "80")]), [[50.0, 40.0], [80.0, 34.0]]);
    assert_eq!(points(&[("falloff.3.damage", "28"), ("falloff.3.range_m", "60")])[2], [60.0, 28.0]);
    assert!(points(&[("falloff.1.range_m", ""), ("falloff.2.range_m", ""), ("falloff.2.damage", "")]).is_empty());
}
