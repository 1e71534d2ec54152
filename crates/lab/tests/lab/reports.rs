//! Charts, and the files made from runs.

use hitlab_lab::harness::{Chart, ChartForm, NamedRun, Run, report};

use super::coin::{DELAY, HEADS, run};

const MARKUP: &str = "<script>alert(\"x & y\")</script>\u{1}";

#[test]
fn two_runs_overlay_with_a_line_for_each_value_of_the_other_axis() {
    let axes = [("chance", "0.9,0.4,0.6"), ("rewind", "none,exact")];
    let (a, b) = (run(1, 250, &axes), run(2, 250, &axes));
    let chart = Chart::lines(&[NamedRun { run: &a, name: "A" }, NamedRun { run: &b, name: "B" }], &HEADS, "").unwrap();
    let names: Vec<&str> = chart.traces.iter().map(|trace| trace.name.as_str()).collect();
    assert_eq!(names, ["A, none", "A, exact", "B, none", "B, exact"]);
    let points = &chart.traces[3].points;
    assert_eq!(
        points.iter().map(|point| (point.at[0], point.run, point.row)).collect::<Vec<_>>(),
        [(0.4, 1, 3), (0.6, 1, 5), (0.9, 1, 1)]
    );
    assert_eq!(points[0].at[1], 100.0 * b.rows[3].estimate(&HEADS).unwrap().value);
}

#[test]
fn a_heat_map_is_the_slice_through_one_cell() {
    let run = run(1, 100, &[("fps", "30,60"), ("rtt_ms", "0,100,200"), ("chance", "0.2,0.5")]);
    let [_, rtt, chance] = run.sweep.axes() else { unreachable!() };
    let chart = Chart::heat(NamedRun { run: &run, name: "" }, &DELAY, [rtt, chance], 7);
    assert_eq!(chart.points().map(|point| point.row).collect::<Vec<_>>(), [6, 7, 8, 9, 10, 11]);
    let ChartForm::Heat(heat) = &chart.form else { unreachable!() };
    assert_eq!(
        heat.levels.iter().map(|level| (level * 100.0).round()).collect::<Vec<_>>(),
        [0.0, 0.0, 50.0, 50.0, 100.0, 100.0]
    );
}

#[test]
fn users_text_stays_text() {
    let named = run(1, 50, &[("name", "\"=1+1, or so\",<script>"), ("chance", "0.2,0.5")]);
    let run = Run { name: MARKUP.to_owned(), notes: MARKUP.to_owned(), ..named };
    let page = report::html(&[NamedRun { run: &run, name: MARKUP }; 2]);
    assert!(page.contains("&lt;script&gt;alert(&quot;x &amp; y&quot;)") && page.contains("<svg"));
    assert!(!page.contains("<script") && !page.contains('\u{1}') && !page.contains("NaN"));
    assert!(report::csv(&run).contains("\"'=1+1, or so\""));
}

#[test]
fn csv_holds_what_json_does() {
    let run = run(1, 100, &[("chance", "0.2,0.5")]);
    let (text, json) = (report::csv(&run), report::json(&run));
    let rows: Vec<std::collections::BTreeMap<String, String>> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect();
    let row = &json["rows"][1];
    for (column, value) in [
        ("rtt_ms", &row["rtt_ms"]),
        ("heads", &row["heads"]),
        ("heads_ci95_high", &row["heads_ci95"][1]),
        ("causes.bad_luck", &row["causes"]["bad_luck"]),
    ] {
        assert!(value.as_f64() == Some(rows[1][column].parse::<f64>().unwrap()), "{column}");
    }
}
