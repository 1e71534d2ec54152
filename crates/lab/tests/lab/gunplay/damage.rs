//! Damage by range, zone, armor and cover.

use hitlab_sim::assets::weapon::{Damage, Rounding};
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::gun::{damage, pellet_damage, splash_damage};

use super::{assert_near, shipped, weapon};

fn by_range<const N: usize>(falloff: &str, ranges: [f32; N]) -> [f32; N] {
    let rifle = weapon(&format!("damage: (base: 40, falloff: {falloff})"));
    ranges.map(|range_m| damage(&rifle, range_m, Zone::Chest, false, 1.0))
}

#[test]
fn steps_are_inclusive_lines_start_from_base_and_decay_is_continuous() {
    let steps = "Steps([(from_m: 15, damage: 35), (from_m: 30, damage: 31)])";
    assert_eq!(by_range(steps, [14.999, 15.0, 30.0, 900.0]), [40.0, 35.0, 31.0, 31.0]);
    let lines = "Linear([(at_m: 20, damage: 30), (at_m: 30, damage: 10)])";
    assert_eq!(by_range(lines, [0.0, 10.0, 20.0, 25.0, 900.0]), [40.0, 35.0, 30.0, 20.0, 10.0]);
    assert_eq!(by_range("Linear([(at_m: 0, damage: 10)])", [0.0, 5.0]), [10.0, 10.0]);
    assert_eq!(by_range("Exponential(keeps: 0.25, every_m: 10)", [0.0, 5.0, 20.0]), [40.0, 20.0, 2.5]);
}

#[test]
fn rounding_agrees_with_decimal_arithmetic_for_every_whole_damage_and_percentage() {
    for (base, percent) in (1..=200).flat_map(|base| (1..=200).map(move |percent| (base, percent))) {
        let found = [Rounding::Down, Rounding::Nearest].map(|rounding| {
            let rule =
                Damage { base: f64::from(base), head: f64::from(percent) / 100.0, rounding, ..Damage::default() };
            pellet_damage(&rule, 0.0, Zone::Head, false, 1.0)
        });
        assert_eq!(found, [base * percent / 100, (base * percent + 50) / 100].map(f64::from), "{base} × {percent}%");
    }
    assert_eq!(damage(&weapon("damage: (base: 90, rounding: Down)"), 0.0, Zone::Chest, false, 0.7), 63.0);
}

#[test]
fn armor_covers_all_but_the_legs() {
    let rifle = shipped("battle-rifle");
    assert_eq!(Zone::ALL.map(|zone| damage(&rifle, 0.0, zone, true, 1.0)), [111.0, 27.0, 34.0, 27.0, 27.0]);
    assert_eq!(Zone::ALL.map(|zone| damage(&rifle, 0.0, zone, false, 1.0)), [144.0, 36.0, 45.0, 36.0, 27.0]);
}

#[test]
fn a_blast_fades_to_its_edge() {
    let rocket = shipped("rocket-launcher");
    assert_eq!(
        [0.0, 2.0, 4.0, 9.0].map(|distance_m| splash_damage(&rocket, distance_m, false)),
        [90.0, 45.0, 0.0, 0.0]
    );
    assert_near(splash_damage(&rocket, 0.0, true), 63.0, 0.0);
    assert_eq!(splash_damage(&shipped("spin-up-lmg"), 0.0, false), 0.0);
}
