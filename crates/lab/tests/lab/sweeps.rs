//! Cells, trials, threads and limits.

use std::sync::atomic::{AtomicBool, Ordering};

use hitlab_lab::harness::{KnownCells, RunEvent, Runner, Sweep, split_list};
use hitlab_sim::assets::netcode::Policy;
use hitlab_sim::time::Span;

use super::coin::{HEADS, run, run_on, sweep};

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let on = |threads| {
        let sweep = sweep(7, 8000, &[("rtt_ms", "0,50"), ("chance", "0.2,0.9")]).unwrap();
        run_on(threads, sweep, &AtomicBool::new(false), |_| ()).to_text()
    };
    assert_eq!(on(1), on(5));
}

#[test]
fn every_shot_is_played_and_memory_stays_level() {
    for (amount, samples) in [(1, 1), (37, 10), (1001, 41), (50_003, 200), (200_000, 200)] {
        let tosses = run(1, amount, &[]).rows[0].tally.samples("tosses").to_vec();
        assert_eq!((tosses.iter().map(|sample| sample.total).sum::<f64>(), tosses.len()), (amount as f64, samples));
    }
}

#[test]
fn cancel_keeps_the_cells_that_are_done() {
    let (axes, cancel) = ([("chance", "0.1,0.2,0.3,0.4,0.5")], AtomicBool::new(false));
    let stopped = run_on(2, sweep(1, 4000, &axes).unwrap(), &cancel, |event| {
        cancel.fetch_or(matches!(event, RunEvent::Trial { cell: 2, .. }), Ordering::Relaxed);
    });
    assert_eq!(stopped.rows, run(1, 4000, &axes).rows[..2]);
}

#[test]
fn only_cells_that_changed_are_played_and_the_rows_are_those_of_a_fresh_run() {
    let (known, earlier) = (KnownCells::default(), run(1, 1000, &[("chance", "0.1,0.3,0.4,0.6")]));
    earlier.rows.iter().enumerate().for_each(|(cell, row)| known.keep(&earlier.sweep, cell, row));
    let played_cells = |sweep: Sweep| {
        let cancel = &AtomicBool::new(false);
        let (runner, mut played) =
            (Runner { threads: Some(3), keeps_shots: false, cancel, stopwatch: &|| Span::ZERO }, Vec::new());
        let rows = runner.complete(&sweep, known.rows(&sweep), |event| {
            if let RunEvent::Trial { cell, trial: 0, .. } = event {
                played.push(cell);
            }
        });
        assert_eq!(rows.unwrap(), runner.run(&sweep, |_| ()).unwrap());
        played
    };
    let wider = [("chance", "0.1,0.2,0.3,0.4,0.5,0.6")];
    assert_eq!(played_cells(sweep(1, 1000, &wider).unwrap()), [1, 4]);
    assert_eq!(played_cells(sweep(1, 1000, &[("loss_percent", "0,5"), ("chance", "0.3")]).unwrap()), [1]);
    for (seed, amount) in [(2, 1000), (1, 999)] {
        assert_eq!(played_cells(sweep(seed, amount, &wider).unwrap()).len(), 6);
    }
    drop(earlier);
    assert_eq!(played_cells(sweep(1, 1000, &wider).unwrap()).len(), 6);
}

#[test]
fn a_coarse_sweep_answers_every_cell_from_a_tenth_of_the_shots() {
    let axes = [("chance", "0.35,0.65")];
    let coarse = run_on(2, sweep(1, 8000, &axes).unwrap().coarse().unwrap(), &AtomicBool::new(false), |_| ());
    for (row, chance) in coarse.rows.iter().zip([0.35, 0.65]) {
        assert_eq!(row.tally.samples("tosses").iter().map(|sample| sample.total).sum::<f64>(), 800.0);
        assert!((row.estimate(&HEADS).unwrap().value - chance).abs() < 0.1);
    }
    assert!(coarse.is_complete() && sweep(1, 30, &axes).unwrap().coarse().is_none());
}

#[test]
fn the_finer_setting_wins_whatever_the_order_of_the_axes() {
    let axes = [("shooter.link.up.latency_ms", "5"), ("rtt_ms", "100,200"), ("rewind", "nearest-tick,none")];
    let scenario = sweep(1, 10, &axes).unwrap().cell(2).unwrap().setup.scenario;
    assert_eq!(scenario.seats().map(|seat| seat.link.round_trip_ms()), [105.0, 200.0]);
    assert_eq!(scenario.netcode.rewind, Policy::NearestTick);
}

#[test]
fn a_bad_axis_is_named_with_its_cause() {
    let cases = [
        ("rtt_ms", "50,-1", "rtt_ms: `-1` is not a number from 0 to 10000"),
        ("rtt_ms", "NaN", "`NaN` is not a number"),
        ("rtt_ms", ",", "it has no value"),
        ("rewind", "exakt", "did you mean `exact`?"),
        ("weapon.damage.bsae", "1", "did you mean `base`?"),
        ("netcode.tick_hz", "64,0", "it must be between 5 and 512"),
        ("shooter.link.recording", "ping.txt", "use the `trace` axis"),
    ];
    for (key, list, cause) in cases {
        let error = sweep(1, 10, &[(key, list)]).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_absurd_sweep_is_refused_with_its_size() {
    let hundred = (1..=100).map(|value| value.to_string()).collect::<Vec<_>>().join(",");
    let wide =
        sweep(1, 10, &["rtt_ms", "jitter_ms", "loss_percent", "max_rewind_ms"].map(|key| (key, hundred.as_str())));
    assert!(wide.err().unwrap().to_string().contains("100,000,000 cells × 10 shots"));
    assert!(sweep(1, u64::MAX, &[]).err().unwrap().to_string().contains("too large"));
}

#[test]
fn commas_within_a_value_do_not_split_it() {
    let list = r#"Burst(rpm: 900, shots: 3), "a,\"b,", 5,"#;
    assert_eq!(split_list(list), ["Burst(rpm: 900, shots: 3)", r#""a,\"b,""#, "5"]);
}
