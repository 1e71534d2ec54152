//! `bench matchup` and `weapon matrix`, as scripts run them.

use serde_json::Value;

use crate::program::hitlab_json;

fn rows(command: &str) -> Vec<Value> {
    let words: Vec<&str> = command.split(' ').collect();
    hitlab_json(&words)["rows"].as_array().unwrap().clone()
}

#[test]
fn each_side_has_its_own_axes_and_a_field_is_set_on_a_alone() {
    let sides = "--a-weapon smg --b-weapon smg --b-character scout --a-hand mouse --b-skill 0.8";
    let rows = rows(&format!("bench matchup {sides} --distance 6 --set weapon.damage.pellets=1,9 --trials 8"));
    let labels =
        ["a_weapon", "a_character", "b_character", "a_hand", "b_hand"].map(|key| rows[0][key].as_str().unwrap());
    assert_eq!(labels, ["smg", "soldier", "scout", "mouse", "thumb"]);
    assert_eq!(["a_skill", "b_skill"].map(|key| rows[0][key].as_f64().unwrap()), [0.5, 0.8]);
    assert!(rows[1]["win_rate"].as_f64().unwrap() > rows[0]["win_rate"].as_f64().unwrap().max(0.8));
    assert!(rows[1]["a_ttk_ms_median"].as_f64().unwrap() > 0.0 && rows[1]["trade_rate"] == 0.0);
}

#[test]
fn a_cell_of_the_matrix_is_that_row_of_the_benchmark() {
    let cell = &rows("weapon matrix revolver smg --distance 8 --trials 10")[0];
    let row = &rows("bench matchup --a-weapon revolver --b-weapon smg --distance 8 --trials 10")[0];
    for key in ["distance_m", "win_rate", "win_rate_ci95", "trade_rate", "a_ttk_ms_median", "b_ttk_ms_median"] {
        let figures = [cell, row].map(|it| it[key].as_f64().ok_or(&it[key]));
        assert_eq!(figures[0], figures[1], "{key}");
    }
}
