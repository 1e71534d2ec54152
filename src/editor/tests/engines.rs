//! The waterfall and calibration panes, driven with no window.

use super::desk::Desk;
use crate::editor::workspace::{Command, Tab};

#[test]
fn the_waterfall_shows_a_shot_and_a_peek_of_the_scenario_in_play() {
    let mut desk = Desk::editor();
    desk.palette("Show the waterfall");
    desk.finish_jobs();
    assert!(desk.shows("Uplink 30.0 ms") && desk.shows("Trigger to marker") && !desk.shows("Server socket"));
    desk.click("Peek");
    assert!(desk.shows("Peeker's advantage"));
    assert_eq!(desk.unnamed_controls(), []);
}

#[test]
fn a_table_of_measurements_is_fitted_and_one_click_applies_it() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("measured.csv");
    let mut desk = Desk::editor();
    desk.emit(Command::GoTo(Tab::Bench));
    let mut open = |text: &str| {
        std::fs::write(&table, text).unwrap();
        desk.palette("Calibrate to measurements");
        desk.enter(&table.display().to_string());
        desk.finish_jobs();
        desk.texts().collect::<Vec<_>>().join("\n")
    };
    assert!(open("rtt_ms,advantage_ms\n20,soon").contains("line 2: advantage_ms: `soon` is not a number"));
    assert!(open("fps,advantage_ms\n30,160").contains("cannot tell apart"));
    assert_eq!(desk.unnamed_controls(), []);
    desk.click("Apply to default");
    assert!(desk.state.session.libraries.scenarios.value().netcode.pipeline.interp_ms > 0.0);
}
