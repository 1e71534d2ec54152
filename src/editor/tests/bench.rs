//! The Bench workspace, driven with no window.

use eframe::egui::{Key, Modifiers, PointerButton, vec2};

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

#[test]
fn a_table_of_pings_becomes_advice_that_one_click_applies_and_undo_takes_back() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("may.csv");
    std::fs::write(&table, "player,p50 ping,p95 ping\na,40,90\nb,40,70\nc,40,60\nd,250,300\n").unwrap();
    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::GoTo(Tab::Bench));
    desk.click("What should we ship?");
    desk.click("Edit or import…");
    desk.emit(Command::Open(table));
    desk.finish_jobs();
    desk.click("Ping column");
    desk.click("p50 ping");
    desk.finish_jobs();
    desk.click("Use these groups");

    desk.emit(Command::ShowPane("Requirements"));
    desk.retype("Tick rates", "64");
    desk.click("Set Shots a group");
    desk.set("Shots a group", "40");
    desk.click("Find what to ship");
    desk.finish_jobs();
    assert!(
        desk.shows("Ship 64 Hz, 16 ms of interpolation and a 270 ms rewind cap") && desk.shows("Longer interpolation")
    );
    assert_eq!(desk.unnamed_controls(), []);

    let cap = |desk: &Desk<Editor>| desk.state.session.libraries.scenarios.value().netcode.max_rewind_ms;
    desk.click("Apply");
    assert!(cap(&desk) == 270.0 && !desk.shows("have changed since"));
    desk.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(cap(&desk), 200.0);
    desk.set("Hits that register", "70");
    assert!(desk.shows("have changed since"));
}

#[test]
fn an_edited_population_is_played_as_it_stands_and_three_axes_make_panels() {
    let mut desk = Desk::editor();
    desk.emit(Command::GoTo(Tab::Bench));
    desk.state.session.libraries.populations.edit(|population| {
        population.groups.truncate(2);
        "Unsaved".clone_into(&mut population.groups[1].name);
    });
    desk.emit(Command::ShowPane("Players"));
    desk.click("Use in the benchmark");
    desk.click("Ask a question");
    desk.set("Shots", "4");
    for (axis, title, values) in [("Tick rate", "Tick rate (Hz)", "20, 40"), ("Rewind cap", "Rewind cap (ms)", "0, 99")]
    {
        desk.click("Add an axis");
        desk.click(axis);
        desk.retype(title, values);
    }
    desk.palette("Run the benchmark");
    desk.finish_jobs();
    assert!(desk.shows("Unsaved") && desk.shows("Everyone"));
    assert!(
        desk.shows("Hits that register by tick rate")
            && desk.shows("Rewind cap 0 ms")
            && desk.shows("Rewind cap 99 ms")
    );
}
