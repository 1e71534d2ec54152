//! What fails the gate, what does not, and how often it fails by chance.

use std::sync::Arc;

use hitlab_lab::harness::{Comparison, GateFailure, Run, RunRow, Verdict};

use super::coin;
use super::real::{Axes, run};

fn failures(a: &Run, b: &Run) -> Vec<&'static str> {
    Comparison::of(a, b).unwrap().failures.iter().map(GateFailure::kind).collect()
}

fn without(run: &Run, key: &str) -> Run {
    let row = |row: &Arc<RunRow>| {
        let mut tally = row.tally.clone();
        tally.columns.retain(|column| column.key != key);
        Arc::new(RunRow::new(run.about(), tally))
    };
    Run { rows: run.rows.iter().map(row).collect(), ..run.clone() }
}

#[test]
fn a_run_that_is_short_of_rows_or_trials_fails() {
    let whole = coin::run(1, 500, &[("chance", "0.3,0.6,0.9")]);
    let (fewer, cancelled) =
        (coin::run(1, 500, &[("chance", "0.3,0.6")]), Run { rows: whole.rows[..2].to_vec(), ..whole.clone() });
    assert_eq!(failures(&whole, &fewer), ["missing_rows"]);
    assert_eq!(failures(&whole, &cancelled), ["cancelled", "missing_rows"]);
    assert_eq!(failures(&fewer, &cancelled), ["cancelled"]);
    assert_eq!(failures(&whole, &coin::run(1, 1, &[("chance", "0.3,0.6,0.9")])), ["untested"]);
    assert!(failures(&fewer, &whole).is_empty() && failures(&whole, &whole).is_empty());
}

#[test]
fn a_run_that_is_too_small_to_confirm_a_collapse_does_not_pass() {
    let good = run("hitreg", 1, 100, &[("rtt_ms", "150")]);
    for shots in [2, 4, 20] {
        let broken = run("hitreg", 1, shots, &[("rtt_ms", "150"), ("rewind", "none")]);
        let comparison = Comparison::of(&good, &broken).unwrap();
        let rate = comparison.changes.iter().find(|change| change.metric.key == "rate").unwrap();
        assert!(comparison.fails_gate() && rate.verdict != Verdict::Noise, "{shots} shots");
    }
}

#[test]
fn a_missing_headline_fails_and_any_other_missing_result_is_listed() {
    let whole = coin::run(1, 500, &[]);
    assert_eq!(failures(&whole, &without(&whole, "heads")), ["missing_results"]);
    for [a, b] in [[&whole, &without(&whole, "delay_ms")], [&without(&whole, "heads"), &whole]] {
        let comparison = Comparison::of(a, b).unwrap();
        assert_eq!((comparison.fails_gate(), comparison.missing.len()), (false, 1));
        assert!(comparison.method().contains("has no value"));
    }
}

#[test]
fn a_dead_link_fails_in_every_benchmark_and_is_better_in_nothing() {
    for bench in ["hitreg", "peek", "cover", "duel", "movement"] {
        let comparison = Comparison::of(&run(bench, 1, 4, &[]), &run(bench, 1, 2, &[("loss_percent", "100")])).unwrap();
        assert!(comparison.failures.iter().any(|failure| failure.kind() == "missing_results"), "{bench}");
        assert_eq!(comparison.count(Verdict::Better), 0, "{bench}");
    }
}

/// Of all ordered pairs of runs that differ in seed and amount: how many there are, how many fail the gate, and how
/// many show any real change.
fn false_alarms(bench: &str, axes: Axes, amounts: &[u64], count: usize) -> [usize; 3] {
    let runs: Vec<Run> =
        (0..count).map(|index| run(bench, index as u64, amounts[index % amounts.len()], axes)).collect();
    let mut counts = [0; 3];
    for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))).filter(|(a, b)| a != b) {
        let comparison = Comparison::of(&runs[a], &runs[b]).unwrap();
        let real: Vec<_> = comparison.changes.iter().filter(|change| change.verdict.is_real()).collect();
        if comparison.fails_gate() || !real.is_empty() {
            let keys: Vec<_> = real.iter().map(|change| change.metric.key).collect();
            println!("{bench}, seeds {a} and {b}: {keys:?} {:?}", comparison.gaps());
        }
        counts = [
            counts[0] + 1,
            counts[1] + usize::from(comparison.fails_gate()),
            counts[2] + usize::from(!real.is_empty()),
        ];
    }
    println!("{bench} {axes:?}: of {} pairs {} fail, and {} show a change", counts[0], counts[1], counts[2]);
    counts
}

const ROUGH: Axes = &[("rtt_ms", "140"), ("jitter_ms", "20"), ("loss_percent", "3")];

#[test]
fn another_seed_and_amount_seldom_fail() {
    let [pairs, failed, changed] = false_alarms("hitreg", ROUGH, &[50, 150, 500], 12);
    assert!(failed * 40 <= pairs && changed * 40 <= pairs, "{failed} and {changed} of {pairs}");
}

#[test]
#[ignore = "plays some hours of trials"]
fn at_most_one_pair_in_forty_fails_by_chance_in_any_benchmark() {
    let spiky: Axes =
        &[("jitter_ms", "12"), ("rtt_ms", "90"), ("link.up.spikes_per_min", "6"), ("link.down.spikes_per_min", "6")];
    let cases: [(&str, Axes, &[u64]); 8] = [
        ("hitreg", spiky, &[100, 300, 1000, 2000]),
        ("hitreg", &[("rtt_ms", "100"), ("rewind", "ping"), ("aim", "edge"), ("jitter_ms", "10")], &[50, 200, 1000]),
        ("peek", ROUGH, &[5, 12, 40]),
        ("cover", ROUGH, &[6, 15, 60]),
        ("duel", ROUGH, &[10, 20, 50]),
        ("movement", &[("jitter_ms", "20"), ("netcode.buffers", "fixed,adaptive")], &[10, 30, 100]),
        ("aim", &[], &[10, 40, 200]),
        ("size", &[], &[4, 10, 40]),
    ];
    let counts = cases.map(|(bench, axes, amounts)| false_alarms(bench, axes, amounts, 21));
    assert!(counts.iter().all(|[pairs, failed, _]| failed * 40 <= *pairs), "{counts:?}");
}
