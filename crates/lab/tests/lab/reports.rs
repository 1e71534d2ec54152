//! Charts, and the files made from runs.

use hitlab_lab::harness::{ChartForm, Multiples, NamedRun, Run, report};

use super::coin::{DELAY, HEADS, run};

const MARKUP: &str = "<script>alert(\"x & y\")</script>\u{1}";

#[test]
fn two_runs_overlay_with_a_line_for_each_value_of_the_other_axis() {
    let axes = [("chance", "0.9,0.4,0.6"), ("rewind", "none,exact")];
    let (a, b) = (run(1, 250, &axes), run(2, 250, &axes));
    let plot =
        Multiples::lines(&[NamedRun { run: &a, name: "A" }, NamedRun { run: &b, name: "B" }], &HEADS, "").unwrap();
    let [chart] = &plot.panels[..] else { panic!("two axes make one panel") };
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
fn a_heat_map_has_a_panel_for_each_value_of_a_third_axis() {
    let run = run(1, 100, &[("fps", "30,60"), ("rtt_ms", "0,100,200"), ("chance", "0.2,0.5")]);
    let [_, rtt, chance] = run.sweep.axes() else { unreachable!() };
    let chart = &Multiples::heat(NamedRun { run: &run, name: "" }, &DELAY, [rtt, chance]).panels[1];
    assert_eq!(chart.title, "Frame rate 60 fps");
    assert_eq!(chart.points().map(|point| point.row).collect::<Vec<_>>(), [6, 7, 8, 9, 10, 11]);
    let ChartForm::Heat(heat) = &chart.form else { unreachable!() };
    assert_eq!(
        heat.levels.iter().map(|level| (level * 100.0).round()).collect::<Vec<_>>(),
        [0.0, 0.0, 50.0, 50.0, 100.0, 100.0]
    );
}

#[test]
fn three_axes_make_panels_with_one_scale_and_one_set_of_colors() {
    let run = run(
        1,
        50,
        &[("rtt_ms", "0,50,100,150"), ("rewind", "none,ping,exact"), ("shooter.link.up.latency_ms", "0,900")],
    );
    let runs = [NamedRun { run: &run, name: "" }];
    let plot = Multiples::lines(&runs, &DELAY, "rtt_ms").unwrap();
    let [near, far] = &plot.panels[..] else { panic!("{} panels", plot.panels.len()) };
    assert!(near.title.ends_with(" 0 ms") && far.title.ends_with(" 900 ms") && plot.title == "Delay by ping");
    assert!(near.y.reaches == far.y.reaches && near.y.reaches[1] > 900.0);
    let mut rows: Vec<usize> = plot.panels.iter().flat_map(|panel| panel.points()).map(|point| point.row).collect();
    rows.sort_unstable();
    assert_eq!(rows, Vec::from_iter(0..24));
    assert_eq!(styles(&plot), [[("none", 4), ("ping", 3), ("exact", 0)]; 2]);

    let svg = report::svg_of_multiples(&plot, "");
    assert!(report::is_svg(&svg) && svg.matches(">exact</text>").count() == 1 && svg.contains(" 900 ms</text>"));
    assert_eq!(report::html(&runs).matches(" 900 ms</text>").count(), 3);
}

fn styles(plot: &Multiples) -> Vec<Vec<(&str, usize)>> {
    plot.panels
        .iter()
        .map(|panel| panel.traces.iter().map(|trace| (trace.name.as_str(), trace.style)).collect())
        .collect()
}

#[test]
fn a_word_and_a_cause_keep_their_colors_in_other_runs() {
    let (a, b) = (run(1, 50, &[("chance", "0.2,0.5"), ("rewind", "exact,none")]), run(1, 50, &[("chance", "0.1,0.2")]));
    let (a, b) = (NamedRun { run: &a, name: "A" }, NamedRun { run: &b, name: "B" });
    assert_eq!(styles(&Multiples::lines(&[a], &HEADS, "").unwrap()), [[("exact", 0), ("none", 4)]]);
    let causes = |runs: &[NamedRun]| Multiples::stack(runs, a.run.about().metric("causes").unwrap(), "").unwrap();
    assert_eq!(styles(&causes(&[a])), styles(&causes(&[b, a])));
}

#[test]
fn panels_past_the_limit_are_counted_in_the_title() {
    let seven = "10,20,30,40,50,60,70";
    let run = run(1, 1, &["rtt_ms", "fps", "tick_hz", "max_rewind_ms"].map(|key| (key, seven)));
    let plot = Multiples::lines(&[NamedRun { run: &run, name: "" }], &DELAY, "rtt_ms").unwrap();
    assert_eq!((plot.panels.len(), plot.title.as_str()), (36, "Delay by ping: the first 36 of 49 panels"));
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
