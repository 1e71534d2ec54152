//! Which rows are matched, what is said to differ, and what is called real.

use hitlab_lab::harness::{CompareError, Comparison, Run, Verdict};

use super::coin::run;

fn verdict(a: &Run, b: &Run, key: &str) -> Verdict {
    Comparison::of(a, b).unwrap().changes.iter().find(|change| change.metric.key == key).unwrap().verdict
}

#[test]
fn other_seeds_are_seldom_called_a_change() {
    let runs: Vec<Run> = (0..120).map(|seed| run(seed, 500, &[("chance", "0.3,0.6,0.9")])).collect();
    let alarmed =
        |pair: &&[Run]| Comparison::of(&pair[0], &pair[1]).unwrap().changes.iter().any(|c| c.verdict.is_real());
    // At 1%, more than two alarms in sixty would happen once in fifty tries.
    assert!(runs.chunks(2).filter(alarmed).count() <= 2);
}

#[test]
fn shared_seeds_show_a_change_that_other_seeds_would_hide() {
    let at = |seed, rtt| run(seed, 1000, &[("rtt_ms", rtt)]);
    assert_eq!(verdict(&at(1, "60"), &at(1, "61"), "delay_ms"), Verdict::Worse);
    assert_eq!(verdict(&at(1, "61"), &at(1, "60"), "delay_ms"), Verdict::Better);
    assert_eq!(verdict(&at(1, "60"), &at(2, "61"), "delay_ms"), Verdict::Noise);
    assert_eq!(verdict(&at(1, "60"), &at(1, "60.01"), "delay_ms"), Verdict::Noise, "too small to show");
}

#[test]
fn a_longer_run_is_not_worse_for_its_larger_sums() {
    assert_eq!(verdict(&run(1, 1000, &[]), &run(1, 20_000, &[]), "tails"), Verdict::Noise);
    assert_eq!(verdict(&run(1, 1000, &[]), &run(1, 20_000, &[("chance", "0.1")]), "tails"), Verdict::Worse);
}

#[test]
fn rows_are_matched_on_the_swept_axes_and_the_rest_is_what_differed() {
    let a = run(1, 100, &[("rtt_ms", "50,100,150"), ("chance", "0.2,0.5")]);
    let b = run(1, 100, &[("rtt_ms", "150,1e2,7"), ("jitter_ms", "5"), ("weapon.damage.base", "11")]);
    let comparison = Comparison::of(&a, &b).unwrap();
    let mut pairs: Vec<[usize; 2]> = comparison.changes.iter().map(|change| change.rows).collect();
    pairs.dedup();
    assert_eq!((pairs, comparison.unmatched), (vec![[3, 1], [5, 0]], [4, 1]));
    let settings: Vec<(&str, &str)> = comparison.settings.iter().map(|setting| (&*setting.key, &*setting.b)).collect();
    assert_eq!(settings, [("jitter_ms", "5"), ("weapon.damage.base", "11")]);
}

#[test]
fn runs_with_no_row_in_common_are_not_passed_as_equal() {
    let [a, b] = ["10,20", "30,40"].map(|rtt| run(1, 100, &[("rtt_ms", rtt)]));
    assert_eq!(Comparison::of(&a, &b).err(), Some(CompareError::Disjoint("rtt_ms".to_owned())));
}
