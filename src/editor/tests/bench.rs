//! The Bench workspace, driven with no window.

use eframe::egui::{PointerButton, vec2};

use super::desk::Desk;
use crate::editor::documents::SweepRequest;
use crate::editor::shell::Editor;
use crate::editor::workspace::{Command, SweptAsset, Tab};

/// Jobs start one another: a run is measured, then saved, then compared.
/// With one axis, the cap, at these values.
fn measure(desk: &mut Desk<Editor>, caps: &str) {
    let path = "netcode.max_rewind_ms";
    let sweep = SweepRequest { path: path.to_owned() };
    desk.emit(Command::Sweep(SweptAsset::Scenario, sweep));
    assert!(desk.shows("Run 5 cells"));
    desk.set("Shots", "40");
    desk.retype("Rewind cap (ms)", caps);
    desk.palette("Run the benchmark");
    desk.finish_jobs();
}

#[test]
fn a_named_run_survives_a_restart_and_is_compared_with_the_next() {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = Desk::editor_in(folder.path());
    measure(&mut desk, "200");
    desk.retype("Run name", "Shipping");
    desk.finish_jobs();

    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::GoTo(Tab::Bench));
    desk.finish_jobs();
    desk.click("Pin to compare: Shipping");
    measure(&mut desk, "0");
    desk.emit(Command::ShowPane("Compare"));
    desk.finish_jobs();
    assert!(desk.shows("Rewind cap 200 → 0 ms") && desk.shows("worse") && desk.shows("Gate fails"));
    assert_eq!(desk.unnamed_controls(), []);
}

#[test]
fn a_picked_row_lists_its_failed_shots_and_one_opens_in_replay() {
    let mut desk = Desk::editor();
    measure(&mut desk, "7, 200");
    let header = desk.place("Sort by Shots");
    let first_row = header.center() + vec2(0.0, header.height());
    desk.drag_between(PointerButton::Primary, first_row, first_row);
    assert!(desk.shows("Rewind cap 7 ms") && desk.shows("Pause the trial"));
    desk.emit(Command::ShowPane("Failed shots"));
    desk.finish_jobs();
    desk.click("Rewind capped");
    desk.finish_jobs();
    assert!(desk.shows("the cap is 7 ms") && !desk.shows("Ask a question"));
}

#[test]
fn a_bad_value_is_shown_beside_its_axis() {
    let mut desk = Desk::editor();
    desk.emit(Command::GoTo(Tab::Bench));
    desk.retype("Ping (ms)", "50, slow");
    assert!(desk.shows("`slow` is not a number"));
}

#[test]
fn any_field_becomes_an_axis_around_its_present_value() {
    let mut desk = Desk::editor();
    desk.emit(Command::GoTo(Tab::Bench));
    desk.click("Remove Rewind policy");
    desk.click("Add an axis");
    desk.click("Any field…");
    desk.enter("victim downlink loss_percent");
    assert!(desk.shows("Red downlink loss (%)") && desk.shows("Run 30 cells"));
}
