//! Plots, saved from their menu.

use super::desk::Desk;
use crate::editor::ui::{Plot, PlotAxis, PlotOrder, Series};
use crate::editor::workspace::{Command, Tab};

#[test]
fn a_plot_saves_as_a_picture_a_drawing_and_a_table() {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::GoTo(Tab::Weapons));
    desk.finish_jobs();
    let [png, svg, csv] = ["PNG", "SVG", "CSV"].map(|format| {
        desk.click("Copy or save: Time to kill when every shot hits");
        desk.click(&format!("Save as {format}…"));
        let path = folder.path().join("plot").with_extension(format.to_lowercase());
        desk.retype("Path", path.to_str().unwrap());
        desk.click("Save");
        desk.finish_jobs();
        std::fs::read(path).unwrap()
    });
    let [svg, csv] = [svg, csv].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(svg.contains(">Time to kill when every shot hits</text>") && svg.contains("<polyline"), "{svg}");
    assert!(!svg.contains("Damage of a shot") && !svg.contains("Copy as"), "{svg}");
    assert!(csv.starts_with("Series,Range (m),Time (ms)\n") && csv.lines().count() > 4, "{csv}");
    let picture = image::load_from_memory(&png).unwrap().to_rgb8();
    let title_strip = picture.enumerate_pixels().filter(|(_, y, _)| *y < 60);
    assert!(title_strip.filter(|(.., pixel)| pixel[0] > 150).count() > 300, "the title was not drawn");
}

#[test]
fn a_plots_table_holds_its_intervals_and_leaves_out_gaps_and_hidden_series() {
    let mut desk = Desk::showing(Vec::new(), |rows, ui| {
        let measured =
            Series::line("A", [[1.0, f64::from(0.1_f32)], [2.0, f64::NAN], [3.0, -2.0]]).band([[3.0, -3.0, -1.0]]);
        let plot = Plot::new("Rate", PlotAxis::new("Ping", "ms"), PlotAxis::new("Rate", "%"));
        plot.series(measured).series(Series::line("B", [[1.0, 1.0]])).show(ui);
        rows.extend(PlotOrder::take(ui.ctx()).into_iter().flat_map(|order| order.rows).map(|row| row.join(";")));
    });
    for name in ["B", "Copy or save: Rate", "Copy as CSV"] {
        desk.click(name);
    }
    assert_eq!(desk.state, ["Series;Ping (ms);Rate (%);Low;High", "A;1;0.1;;", "A;3;-2;-3;-1"]);
}
