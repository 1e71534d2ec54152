//! Damage by range, in each shape that tables give it.

use hitlab_import::weapon_table::FalloffShape;
use hitlab_sim::game::gun::damage_at_range;

use super::{Studio, TABLE, errors};

pub const PAIRS: &str = "\
Name,RPM,Dmg Near,Dmg Mid,Dmg Far,Range Near (m),Range Mid (m),Range Far (m),Limb Mult
A,500,50,40,30,10,20,40,0.9
B,500,20,,10,0,,30,1
C,500,70,,,,,,1
";

fn damage_at<const N: usize>(studio: &mut Studio, file: &str, ranges_m: [f64; N]) -> [f64; N] {
    ranges_m.map(|range_m| damage_at_range(&studio.gun(file).damage, range_m))
}

#[test]
fn pairs_are_a_line_or_steps_as_the_mapping_says() {
    let mut studio = Studio::imported(PAIRS);
    assert_eq!(damage_at(&mut studio, "b", [0.0, 15.0, 50.0]), [20.0, 15.0, 10.0]);
    assert_eq!(studio.get("c", "damage.falloff"), "Flat");
    for (shape, expected) in [
        (FalloffShape::Steps, [50.0, 40.0, 30.0, 30.0]),
        (FalloffShape::StepsFrom, [50.0, 50.0, 40.0, 30.0]),
        (FalloffShape::Line, [50.0, 45.0, 35.0, 30.0]),
    ] {
        studio.mapping.falloff = shape;
        assert_eq!(errors(&studio.import()), [""; 0]);
        assert_eq!(damage_at(&mut studio, "a", [5.0, 15.0, 30.0, 50.0]), expected, "{shape:?}");
        assert_eq!(studio.export().changes, []);
    }
}

#[test]
fn scaling_damage_at_every_range_changes_the_damage_cells_alone() {
    for shape in [FalloffShape::Line, FalloffShape::Steps, FalloffShape::StepsFrom] {
        let mut studio = Studio::of(PAIRS);
        studio.mapping.falloff = shape;
        studio.import();
        studio.gun("a").damage.rebase(45.0);
        studio.gun("b").damage.rebase(30.0);
        assert_eq!(studio.export().unexported, []);
        assert_eq!(studio.text(), PAIRS.replace("50,40,30", "45,36,27").replace("20,,10", "30,,15"), "{shape:?}");
    }
}

#[test]
fn other_shapes_of_table_are_known_by_their_headings() {
    let many: String = (1..=12).map(|n| format!(",Range {n},Damage {n}")).collect();
    let cells: String = (1..=12).map(|n| format!(",{},{}", n * 5, 41 - n)).collect();
    for (headings, cells, expected) in [
        (&*many, &*cells, [40.0, 37.0, 29.0]),
        (",Damage1,Range1,Damage2,Range2,Damage3", ",40,10,30,25,20", [40.0, 30.0, 20.0]),
        (",Body (0-15m),Body (15-50m),Body (50m+)", ",40,30,20", [40.0, 30.0, 20.0]),
        (",Dmg @10m,Dmg @30m", ",40,30", [40.0, 35.0, 30.0]),
        (",Damage,Far Range,Far Damage", ",40,40,20", [37.5, 30.0, 20.0]),
    ] {
        let mut studio = Studio::imported(format!("Name,RPM{headings}\nA,500{cells}\n"));
        assert_eq!(damage_at(&mut studio, "a", [5.0, 20.0, 70.0]), expected, "{headings}");
        studio.gun("a").damage.rebase(80.0);
        assert_eq!(studio.export().unexported, [], "{headings}");
        let mut fresh = Studio::imported(studio.text());
        assert_eq!(fresh.gun("a"), studio.gun("a"), "{headings}");
    }
}

#[test]
fn a_point_added_by_hand_stays_through_imports_and_is_listed_by_an_export() {
    let points =
        "Linear([(at_m: 25, damage: 32.5), (at_m: 30, damage: 30), (at_m: 50, damage: 24), (at_m: 90, damage: 9)])";
    let mut studio = Studio::imported(TABLE);
    studio.set("ranger", "damage.falloff", points);
    studio.import();
    assert_eq!(studio.get("ranger", "damage.falloff"), points);
    studio.edit_table("32.5,65,30,2.4,2500,5000,24", "34,65,30,2.4,2500,5500,22");
    assert_eq!(studio.import().conflicts, []);
    assert_eq!(studio.gun("ranger").damage.falloff.corners(), [[25.0, 34.0], [30.0, 30.0], [55.0, 22.0], [90.0, 9.0]]);
    let export = studio.export();
    assert_eq!((export.changes.len(), &*export.unexported[0].fields[0]), (0, "damage.falloff"));
}

#[test]
fn a_pair_is_removed_and_added_from_either_side() {
    let mut studio = Studio::imported(PAIRS);
    studio.edit_table("50,40,30,10,20,40", "50,40,,10,20,");
    studio.import();
    assert_eq!(studio.gun("a").damage.falloff.corners(), [[10.0, 50.0], [20.0, 40.0]]);
    studio.set("c", "damage.falloff", "Linear([(at_m: 40, damage: 35)])");
    studio.export();
    assert!(studio.text().ends_with("C,500,70,35,,0,40,,1\n"), "{}", studio.text());
}

#[test]
fn a_curve_that_no_table_can_hold_is_kept_until_the_table_changes_too() {
    let mut studio = Studio::imported(PAIRS);
    studio.set("a", "damage.falloff", "Exponential");
    assert_eq!((studio.export().unexported[0].fields.len(), studio.text()), (1, PAIRS));
    studio.edit_table("A,500", "A,550");
    studio.import();
    assert!(studio.get("a", "fire.rpm damage.falloff").starts_with("550 Exponential"));
    studio.edit_table("50,40,30", "50,41,30");
    assert_eq!(studio.import().conflicts.len(), 1);
}

#[test]
fn points_follow_a_base_damage_that_the_table_lowers_beneath_them() {
    let mut studio = Studio::imported("name,rpm,damage\nA,500,30");
    studio.set("a", "damage.falloff", "Linear([(at_m: 30, damage: 30), (at_m: 50, damage: 20)])");
    studio.edit_table(",30", ",15");
    studio.import();
    assert_eq!(studio.gun("a").damage.falloff.corners(), [[30.0, 15.0], [50.0, 10.0]]);
}

#[test]
fn half_a_pair_and_ranges_out_of_order_refuse_their_row() {
    let table = PAIRS.replace("10,20,40", "10,50,40").replace("0,,30,1", "0,,,1").replace("70,,,,,", "70,,,,9,");
    let expected = [
        "line 2: `Range Far (m)` is `40`: each range must be greater than the one before it",
        "line 3: `Range Far (m)` is empty",
        "line 4: `Dmg Mid` is empty",
    ];
    assert_eq!(errors(&Studio::of(table).import()), expected);
}

#[test]
fn an_export_names_the_point_that_base_damage_left_behind() {
    let mut studio = Studio::imported("name,rpm,damage,Falloff Start,Falloff End,Min Damage\nA,600,30,25,50,20\n");
    studio.set("a", "damage.base", "29");
    let cause = studio.export().unexported.remove(0).cause;
    assert!(cause.ends_with("up to 25 m, where the first falloff point has 30: set it to 29"), "{cause}");
    studio.set("a", "damage.falloff.0.damage", "29");
    assert_eq!(studio.export().unexported, []);
}
