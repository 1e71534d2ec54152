//! Intervals and tests, against published values and against simulated truth.

use hitlab_lab::harness::{Difference, Estimate, Metric, TrialSample, holm, student};
use hitlab_sim::game::random::Seed;

use super::coin::{DELAY, HEADS};

const MEDIAN: Metric = Metric::median("wait_ms", "Wait", "ms");

fn values(values: impl IntoIterator<Item = f64>) -> Vec<TrialSample> {
    values.into_iter().map(|total| TrialSample { total, weight: 1.0 }).collect()
}

/// The share of 400 repetitions whose interval holds `truth`.
fn coverage(metric: &Metric, truth: f64, trial: impl Fn(Seed) -> TrialSample) -> f64 {
    let holds = |repetition: &u64| {
        let samples: Vec<TrialSample> = (0..30).map(|index| trial(Seed(*repetition).nth(index))).collect();
        let [low, high] = Estimate::of(metric, &samples).unwrap().ci95.unwrap();
        (low..=high).contains(&truth)
    };
    (0..400).filter(holds).count() as f64 / 400.0
}

#[test]
fn the_t_distribution_matches_its_tables() {
    for (freedom, critical) in [(1.0, 12.706), (2.0, 4.303), (9.0, 2.262), (30.0, 2.042), (1e5, 1.960)] {
        assert!((student::critical_95(freedom) - critical).abs() < 1e-3, "{freedom}");
    }
    assert!((student::two_sided_p(3.169, 10.0) - 0.01).abs() < 1e-5);
    assert!((student::two_sided_p(-4.587, 10.0) - 0.001).abs() < 1e-6);
}

#[test]
fn a_paired_test_gives_students_own_result_for_his_sleep_data() {
    let a = values([0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]);
    let b = values([1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]);
    let [paired, welch] = [true, false].map(|paired| Difference::between(&DELAY, &a, &b, paired).unwrap());
    assert!((paired.p.unwrap() - 0.002833).abs() < 1e-6);
    assert!((paired.ci95.unwrap()[0] - 0.7001).abs() < 1e-4);
    assert!((welch.p.unwrap() - 0.07939).abs() < 1e-5);
}

#[test]
fn intervals_hold_the_truth_19_times_in_20_even_when_shots_share_their_trials_luck() {
    let clustered = |seed: Seed| {
        let mut random = seed.stream();
        let chance = random.between(0.4, 1.0);
        TrialSample { total: (0..40).filter(|_| random.chance(chance)).count() as f64, weight: 40.0 }
    };
    let normal = |seed: Seed| TrialSample { total: seed.stream().normal().into(), weight: 1.0 };
    let skewed = |seed: Seed| TrialSample { total: normal(seed).total.exp(), weight: 1.0 };
    for covered in [coverage(&HEADS, 0.7, clustered), coverage(&DELAY, 0.0, normal), coverage(&MEDIAN, 1.0, skewed)] {
        assert!((0.92..0.995).contains(&covered), "{covered}");
    }
}

#[test]
fn a_rate_of_exactly_one_has_an_interval_that_narrows_with_more_shots() {
    let low_end = |trials: usize| {
        let [low, high] =
            Estimate::of(&HEADS, &vec![TrialSample { total: 50.0, weight: 50.0 }; trials]).unwrap().ci95.unwrap();
        assert_eq!(high, 1.0);
        low
    };
    assert!(0.98 < low_end(10) && low_end(10) < low_end(40) && low_end(40) < 0.999);
}

#[test]
fn two_wins_against_two_losses_prove_nothing() {
    for paired in [true, false] {
        assert!(Difference::between(&HEADS, &values([1.0; 2]), &values([0.0; 2]), paired).unwrap().p.unwrap() > 0.1);
        assert!(Difference::between(&HEADS, &values([1.0; 40]), &values([0.0; 40]), paired).unwrap().p.unwrap() < 1e-5);
    }
}

#[test]
fn one_trial_has_no_interval_and_none_has_no_value() {
    assert_eq!(Estimate::of(&DELAY, &values([3.0])), Some(Estimate { value: 3.0, ci95: None }));
    assert_eq!(Estimate::of(&HEADS, &[TrialSample::default(); 5]), None);
}

#[test]
fn holm_steps_down_and_never_reorders() {
    assert_eq!(holm(&[0.25, 0.0078125, 0.1875, 0.03125]), [0.375, 0.03125, 0.375, 0.09375]);
}

#[test]
fn only_all_shows_as_a_hundred_percent() {
    assert_eq!([1.0, 0.99999, 0.00001, 0.0].map(|rate| HEADS.figure(rate)), ["100.0", "99.9", "0.1", "0.0"]);
}

#[test]
fn a_median_of_under_six_trials_has_no_interval() {
    let interval = |count: u32| Estimate::of(&MEDIAN, &values((1..=count).map(f64::from))).unwrap().ci95;
    assert_eq!([interval(5), interval(6)], [None, Some([1.0, 6.0])]);
}

#[test]
fn only_a_signed_mean_has_an_interval_below_zero() {
    let low_end = |metric: &Metric| Estimate::of(metric, &values([0.0, 0.0, 0.0, 9.0])).unwrap().ci95.unwrap()[0];
    assert!(low_end(&DELAY) == 0.0 && low_end(&DELAY.signed()) < 0.0);
}

#[test]
fn a_few_trials_that_missed_a_rare_event_are_no_improvement() {
    let (few, many) = (values([0.0; 10]), values((0..200).map(|trial| f64::from(trial % 10 == 0))));
    assert!(Difference::between(&DELAY, &few, &many, false).unwrap().p.unwrap() > 0.2);
}

#[test]
fn longer_trials_are_not_worse_for_their_larger_maxima() {
    let worst = Metric::max("worst", "Worst", "mm");
    let maxima = |seed, draws, scale: f32| {
        let mut random = Seed(seed).stream();
        values((0..60).map(|_| f64::from(scale * (0..draws).map(|_| random.normal()).fold(0.0, f32::max))))
    };
    let found = |scale| {
        let difference = Difference::of_maxima(&worst, [&maxima(1, 10, 1.0), &maxima(2, 100, scale)], [10.0, 100.0]);
        difference.unwrap().p.unwrap() < 0.01
    };
    assert_eq!([found(1.0), found(2.0)], [false, true]);
}

#[test]
fn a_recording_that_is_half_dead_is_worse_than_a_shorter_clean_run() {
    let clean = [TrialSample { total: 30.0, weight: 30.0 }; 10];
    let dead: Vec<_> = (0..100).map(|trial| TrialSample { total: f64::from(trial % 2 * 10), weight: 10.0 }).collect();
    assert!(Difference::between(&HEADS, &clean, &dead, false).unwrap().p.unwrap() < 0.001);
}
