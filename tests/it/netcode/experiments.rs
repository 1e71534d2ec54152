//! The netcode benchmarks, through the command line.

use serde_json::Value;

use crate::program::hitlab_json;

fn rows(arguments: &str) -> Vec<Value> {
    let arguments: Vec<_> = ["bench"].into_iter().chain(arguments.split(' ')).collect();
    hitlab_json(&arguments)["rows"].as_array().unwrap().clone()
}

fn number(row: &Value, key: &str) -> f64 {
    row[key].as_f64().unwrap_or_else(|| panic!("no {key} in {row}"))
}

#[track_caller]
fn assert_every_loss_has_a_cause(row: &Value) {
    let explained: f64 = row["causes"].as_object().unwrap().values().map(|count| count.as_f64().unwrap()).sum();
    assert_eq!(explained, number(row, "seen_hits") - number(row, "confirmed"), "{row}");
}

#[test]
fn exact_rewind_confirms_every_hit_until_the_cap_and_none_does_not() {
    for row in rows("hitreg --rtt 0,100,150,250 --rewind none,exact --shots 100") {
        let rate = number(&row, "rate");
        assert_every_loss_has_a_cause(&row);
        match (row["rewind"].as_str().unwrap(), number(&row, "rtt_ms") as u32) {
            ("exact", 250) => assert!(rate < 1.0 && row["causes"]["rewind_capped"].as_f64() > Some(0.0)),
            ("exact", _) => assert!(rate == 1.0 && number(&row, "error_mm_max") <= 1.0, "{row}"),
            (_, 0) => assert!(rate < 1.0),
            _ => assert!(rate < 0.5),
        }
    }
}

#[test]
fn on_a_bad_link_only_exact_rewind_is_right_at_the_edge() {
    for row in rows(
        "hitreg --aim edge --jitter 20 --loss 5 --max-rewind 1000 --target spin --rewind ping,nearest-tick,exact --shots 150",
    ) {
        let is_perfect = number(&row, "rate") == 1.0 && number(&row, "phantom") == 0.0;
        assert_eq!(is_perfect, row["rewind"] == "exact", "{row}");
        assert!(
            (0.3..0.7).contains(&(number(&row, "seen_hits") / 150.0)),
            "about half of edge shots should hit: {row}"
        );
    }
}

#[test]
#[ignore = "reads the recordings in ../shared/traces"]
fn real_recordings_run_to_their_end_and_no_honest_shot_is_refused() {
    for name in ["5g-parked", "5g-driving"] {
        let row = &rows(&format!("hitreg --trace ../shared/traces/{name}.txt --shots 1000"))[0];
        assert_every_loss_has_a_cause(row);
        assert!(number(row, "shots") == 1000.0 && number(row, "rate") < 1.0);
        assert!(row["causes"].as_object().unwrap().keys().all(|cause| cause == "rewind_capped"), "{row}");
    }
}

#[test]
fn first_sight_follows_both_round_trips_and_the_margin_only_the_holders() {
    let rows = rows("peek --peeker-rtt 40,140 --holder-rtt 40,140 --trials 8");
    let over_base = |key: &str| [1, 2, 3].map(|index| number(&rows[index], key) - number(&rows[0], key));
    let is_near =
        |measured: [f64; 3], expected: [f64; 3]| measured.iter().zip(expected).all(|(a, b)| (a - b).abs() < 10.0);
    assert!(is_near(over_base("advantage_ms"), [50.0, 50.0, 100.0]), "{:?}", over_base("advantage_ms"));
    assert!(is_near(over_base("margin_ms"), [100.0, 0.0, 100.0]), "{:?}", over_base("margin_ms"));
}

#[test]
fn on_equal_links_the_margin_is_the_advantage_at_any_frame_rate() {
    for row in rows("peek --fps 30,60 --trials 8") {
        assert!((number(&row, "margin_ms") - number(&row, "advantage_ms")).abs() < 5.0, "{row}");
    }
}

#[test]
fn the_rewind_policy_does_not_change_who_sees_first_but_display_latency_does() {
    let rows = rows("peek --rewind none,exact --set victim.display_latency_ms=0,30 --trials 4");
    let advantage = |rewind: &str, display| {
        number(
            rows.iter()
                .find(|row| row["rewind"] == rewind && number(row, "victim.display_latency_ms") == display)
                .unwrap(),
            "advantage_ms",
        )
    };
    assert_eq!(advantage("none", 0.0), advantage("exact", 0.0));
    assert!((advantage("exact", 30.0) - advantage("exact", 0.0) - 30.0).abs() < 1.0);
}

#[test]
fn a_clamping_cap_bounds_how_late_and_how_deep_a_victim_is_hit() {
    let rows = rows("cover --rtt 120,200 --max-rewind 140,220 --trials 12");
    for row in &rows {
        let cap_ms = number(row, "max_rewind_ms");
        assert!(number(row, "late_ms_max") <= cap_ms + 1.0, "{row}");
        assert!(number(row, "depth_m_max") <= number(row, "speed_mps") * cap_ms / 1000.0 + 0.01, "{row}");
    }
    assert!(rows.iter().filter(|row| number(row, "behind_cover") > 0.0).count() >= 3);
    assert!(rows.iter().all(|row| number(row, "screen_late_ms_max") >= number(row, "late_ms_max")));
}

#[test]
fn protecting_cover_removes_the_hits_behind_it_and_names_itself() {
    let rows = rows("cover --rtt 150 --set protect_cover=false,true --trials 12");
    assert!(number(&rows[1], "behind_cover") * 4.0 < number(&rows[0], "behind_cover"), "{rows:?}");
    assert!(rows[1]["causes"]["cover_protected"].as_f64() > Some(0.0) && number(&rows[1], "hits") > 0.0);
}

#[test]
fn the_better_connection_wins_more_duels() {
    let rows = rows("duel --gap 0,300 --trials 30");
    assert!((0.25..0.75).contains(&number(&rows[0], "win_rate")) && number(&rows[1], "win_rate") > 0.75, "{rows:?}");
    assert_eq!(number(&rows[0], "trade_rate"), 0.0);
}

#[test]
fn only_a_rough_link_makes_either_side_guess() {
    let rows = rows("movement --jitter 0,30 --seconds 20");
    for key in ["corrections_per_s", "starved", "extrapolated"] {
        assert!(number(&rows[0], key) == 0.0 && number(&rows[1], key) > 0.0, "{key}: {rows:?}");
    }
}
