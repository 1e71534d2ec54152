//! Calibration finds planted stages, and says what it cannot know.

use std::sync::atomic::AtomicBool;

use hitlab_lab::calibration::{Calibration, CalibrationError, Calibrator, Measurements};
use hitlab_lab::harness::Plan;
use hitlab_lab::registry;
use hitlab_schema::Asset;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::setup::Setup;

use super::engines::{THEIR_PEEK, mean_error, plan, results};

fn read(text: &str, bench: &str) -> Result<Measurements, String> {
    let about = registry::find(bench).unwrap().about();
    Measurements::read(text, about, &Setup::standard()).map_err(|error| error.to_string())
}

fn calibrate(table: &str, plan: &Plan) -> Result<Calibration, CalibrationError> {
    let measurements = &read(table, &plan.bench).unwrap();
    Calibrator { plan, measurements, kept: &[], threads: None, cancel: &AtomicBool::new(false), progress: &|_| () }
        .run()
}

fn sets(calibration: &Calibration) -> Vec<Vec<&str>> {
    let name = |path: &'static str| path.rsplit('.').next().unwrap();
    calibration.inseparable.iter().map(|set| set.iter().map(|stage| name(stage.path)).collect()).collect()
}

#[test]
fn six_rows_of_planted_stages_predict_six_rows_between_them() {
    let planted = [("input_buffer", "2.5"), ("pipeline.interp_ms", "22"), ("pipeline.server_frame_ms", "5")];
    let truth = |ticks, pings| {
        let axes = [THEIR_PEEK, &planted, &[("tick_hz", ticks), ("rtt_ms", pings)]].concat();
        results(Plan { seed: 9, ..plan("peek", "default", 8, &axes) }, "advantage_ms")
    };
    let settings = [20, 128].into_iter().flat_map(|tick| [0, 80, 160].map(|ping| (tick, ping)));
    let lines = settings.zip(truth("20,128", "0,80,160")).map(|((tick, ping), ms)| format!("{tick},{ping},{ms:.2}\n"));
    let table = format!("tick_hz,rtt_ms,advantage_ms\n{}", lines.collect::<String>());
    let calibration = calibrate(&table, &plan("peek", "default", 8, THEIR_PEEK)).unwrap();
    let [before, after, held_out] = calibration.errors().map(Option::unwrap);
    assert!(before > 50.0 && after < 3.0 && held_out < 5.0, "{}", calibration.summary());

    let scenario = Scenario::from_text(&calibration.scenario_text(&Setup::standard().scenario, "a\nb.csv")).unwrap();
    let between = plan("peek", "default", 8, &[THEIR_PEEK, &[("tick_hz", "30,64"), ("rtt_ms", "20,70,120")]].concat());
    let setup = Setup { scenario, ..Setup::standard() }.to_bundle();
    let (predicted, real) = (results(Plan { setup, ..between }, "advantage_ms"), truth("30,64", "20,70,120"));
    assert!(mean_error(&predicted, &real) < 3.0, "{predicted:?} against {real:?}");

    let sets = sets(&calibration);
    assert!(sets.contains(&vec!["input_buffer", "replication_ticks"]), "{sets:?}");
    let fixed = ["input_buffer_ms", "interp_ms", "smoothing_ms", "display_latency_ms"];
    assert!(sets.iter().any(|set| fixed.iter().all(|name| set.contains(name))), "{sets:?}");
}

#[test]
fn a_wild_row_shows_in_the_held_out_error_more_than_in_the_fit() {
    let table = "tick_hz,rewind_ms\n20,260\n30,150\n60,110";
    let calibration = calibrate(table, &plan("hitreg", "default", 10, &[])).unwrap();
    let [_, after, held_out] = calibration.errors().map(Option::unwrap);
    assert!(held_out > after + 5.0, "{}", calibration.summary());
    assert!(calibration.unseen.iter().any(|stage| stage.path == "netcode.input_buffer"));
}

#[test]
fn no_stage_leaves_its_range_and_one_that_is_given_is_not_fitted() {
    let start = plan("hitreg", "default", 10, &[("pipeline.replication_ticks", "1")]);
    let calibration = calibrate("rtt_ms,rewind_ms\n50,330", &start).unwrap();
    let found = calibration.json();
    assert_eq!(found["fitted"]["netcode.pipeline.interp_ms"], 150.0, "{found}");
    assert!(found["fitted"].get("netcode.pipeline.replication_ticks").is_none() && found["error_held_out"].is_null());
    assert!(calibration.cautions().iter().any(|caution| caution.contains("end of its range")));
    assert_eq!(calibration.applied_to(&Scenario::default()).netcode.pipeline.replication_ticks, 1.0);
}

#[test]
fn a_result_that_no_stage_changes_is_refused() {
    let error = calibrate("rtt_ms,rate\n20,0.9", &plan("hitreg", "default", 10, &[("max_rewind_ms", "1000")]));
    assert!(matches!(error, Err(CalibrationError::NoEffect("rate"))));
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let rows = |text| {
        read(text, "peek").map(|read| Vec::from_iter(read.rows.iter().map(|row| (row.levels.clone(), row.mean()))))
    };
    let clean = rows("rtt_ms,tick_hz,advantage_ms\n0,20,175.5\n50,60,136\n").unwrap();
    for text in [
        "Ping (ms);Tick rate (Hz);Peeker's advantage (ms)\r\n0;20;175,5\r\n;;\r\n50;60;136\r\n",
        "# Monday\nRTT\ttick\tADVANTAGE_MS\t\n0 ms\t20 Hz\t175.5 ms\t\n50.0\t60\t136\t",
        "Peeks, build 412\n\nTrial,rtt_ms,tick_hz,advantage_ms,Notes\n1,0,20,175.5,\n2,50,60,136,\"late, again\"",
        "rtt_ms,tick_hz,advantage_ms\n0,20,170.125\n50,60,136\n0,20,180.875",
    ] {
        assert_eq!(rows(text).unwrap(), clean, "{text}");
    }
    assert_eq!(read("rtt_ms,rate\n0,68%", "hitreg").unwrap().rows[0].mean(), 0.68);
}

#[test]
fn a_bad_table_is_refused_with_its_line_and_cause() {
    for (text, cause) in [
        ("rtt_ms,advantage_ms\n", "it holds no measurements"),
        (
            "tick_hx,advantage_ms\n1,2",
            "line 1: the heading `tick_hx` is no axis or result of `peek`; did you mean `tick_hz`?",
        ),
        ("rtt_ms,tick_hz\n1,20", "line 1: no heading names a result"),
        ("advantage_ms,margin_ms\n1,2", "both results"),
        ("rtt_ms,advantage_ms\n0,70\n50,", "line 3: advantage_ms: the cell is empty"),
        ("rtt_ms,advantage_ms\n0,0.07 s", "line 2: advantage_ms: `0.07 s` is not a number of ms"),
        ("rtt_ms,advantage_ms\n0,70,5", "line 2: `5` stands in column 3"),
        ("tick_hz,advantage_ms\n0,70", "line 2: tick_hz: `0` is not a number from 5 to 512"),
        ("rtt_ms;advantage_ms\n0;1.250", "reads two ways"),
    ] {
        let error = read(text, "peek").unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert!(read("rtt_ms,rate\n0,68", "hitreg").unwrap_err().contains("write a percentage with `%`"));
}
