//! The shared widgets, alone.

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Ui, vec2};

use super::desk::Desk;
use crate::editor::ui;
use crate::editor::ui::{
    HandleEdit, Handles, ListColumn, NumberField, Plot, PlotAxis, Property, Series, Table, TableCell,
};

fn rate_field() -> Desk<f32> {
    Desk::showing(600.0, |rate, ui| {
        let row = Property::new("Rate").changed(*rate != 600.0);
        if row.show(ui, |ui| ui.add(NumberField::new("Rate", rate, 1.0..=6000.0).unit("rpm"))).reset {
            *rate = 600.0;
        }
    })
}

#[test]
fn a_table_scrolls_to_a_row_that_is_selected_from_outside() {
    let mut desk = Desk::showing((0, Vec::new()), |(selected, shown), ui| {
        let columns = [ListColumn::text("Row")];
        let table = Table::new("Rows", &columns).selected(Some(*selected)).revealing();
        *shown =
            table.show(ui, 500, |row, _| TableCell::text(row.to_string())).rows.iter().map(|(row, _)| *row).collect();
    });
    for row in [400, 7] {
        desk.state.0 = row;
        desk.wait(1.0);
        assert!(desk.state.1.contains(&row) && desk.state.1.len() < 40, "{:?}", desk.state.1);
    }
}

#[test]
fn a_number_reads_what_people_type() {
    let mut desk = rate_field();
    for (typed, value) in
        [("750", 750.0), ("12,5", 12.5), (" 900 rpm", 900.0), ("1e9", 6000.0), ("fast", 6000.0), ("NaN", 6000.0)]
    {
        desk.set("Rate", typed);
        assert_eq!(desk.state, value, "{typed}");
    }
}

#[test]
fn a_number_does_not_change_while_it_is_typed_or_after_escape() {
    let mut desk = rate_field();
    desk.click("Rate");
    desk.send([Event::Text("7".into())]);
    assert_eq!(desk.state, 600.0);
    desk.key(Modifiers::NONE, Key::Escape);
    assert_eq!(desk.state, 600.0);
}

#[test]
fn a_drag_gives_round_figures_stops_at_the_range_and_can_be_reset() {
    let mut desk = rate_field();
    desk.drag("Rate", vec2(31.0, 0.0));
    assert!(desk.state > 600.0 && desk.state % 5.0 == 0.0, "{}", desk.state);
    desk.drag("Rate", vec2(-900.0, 0.0));
    assert_eq!(desk.state, 1.0);
    desk.click("Reset Rate");
    assert_eq!(desk.state, 600.0);
}

#[test]
fn figures_keep_their_whole_digits_and_drop_noise() {
    let written = [12345.6, 12.345, 0.012345, 100.0, -1e-9, f64::NAN].map(|value| ui::number_text(value, 3));
    assert_eq!(written, ["12346", "12.3", "0.0123", "100", "0", "–"]);
    assert_eq!([ui::quantity(40.0, "%"), ui::quantity(1.5, "ms")], ["40%", "1.5 ms"]);
}

#[test]
fn a_table_sorts_by_value_and_reports_the_callers_row() {
    const RATES: [f64; 3] = [900.0, 80.0, 1000.0];
    let mut desk = Desk::showing(None, |clicked, ui| {
        let cell = |row: usize, _| TableCell::number(RATES[row], RATES[row].to_string());
        *clicked = Table::new("rates", &[ListColumn::number("Rate")]).show(ui, 3, cell).clicked.or(*clicked);
    });
    let order = |desk: &Desk<_>| ["80", "900", "1000"].map(|row| desk.place(row).top());
    desk.click("Sort by Rate");
    assert!(order(&desk).is_sorted());
    desk.click("Sort by Rate");
    assert!(order(&desk).is_sorted_by(|a, b| a > b));
    desk.click("80");
    assert_eq!(desk.state, Some(1));
}

struct Curve {
    points: Vec<[f64; 2]>,
    /// Where (30, 70) is on the screen.
    spot: Pos2,
}

fn curve_editor(curve: &mut Curve, ui: &mut Ui) {
    let axis = |name| PlotAxis::new(name, "m").range(0.0, 100.0);
    let shown = Plot::new("Curve", axis("X"), axis("Y")).handles(Handles::new(curve.points.clone())).show(ui);
    curve.spot = shown.to_screen([30.0, 70.0]);
    match shown.edit {
        Some(HandleEdit::Move { index, to }) => curve.points[index] = to,
        Some(HandleEdit::Add { at }) => curve.points.push(at),
        Some(HandleEdit::Remove { index }) => _ = curve.points.remove(index),
        None => {}
    }
}

#[test]
fn a_plots_points_are_dragged_removed_and_added() {
    let mut desk = Desk::showing(Curve { points: vec![[10.0, 10.0]], spot: Pos2::ZERO }, curve_editor);
    let spot = desk.state.spot;
    desk.drag_between(PointerButton::Primary, desk.place("Point 1").center(), spot);
    assert_eq!(desk.state.points, [[30.0, 70.0]]);
    desk.drag_between(PointerButton::Secondary, spot, spot);
    assert!(desk.state.points.is_empty());
    desk.double_click_at(spot);
    assert_eq!(desk.state.points, [[30.0, 70.0]]);
}

#[test]
fn a_plot_survives_data_that_has_no_extent() {
    let awkward =
        [vec![], vec![[0.0, 0.0]], vec![[1.0, f64::NAN], [f64::INFINITY, 2.0]], vec![[-1e300, 1e-300], [1e300, 5.0]]];
    for points in awkward {
        let mut desk = Desk::showing(points, |points, ui| {
            for (index, y) in [PlotAxis::new("Y", ""), PlotAxis::new("Y", "").log()].into_iter().enumerate() {
                let band = points.iter().map(|&[x, y]| [x, y - 1.0, y + 1.0]);
                Plot::new(format!("Plot {index}"), PlotAxis::new("X", ""), y)
                    .series(Series::line("line", points.clone()).dashed().filled().markers().band(band))
                    .series(Series::bars("bars", points.clone(), 1.0))
                    .height(300.0)
                    .show(ui);
            }
        });
        desk.click("Plot 1");
        assert!(desk.shows("bars"));
    }
}
