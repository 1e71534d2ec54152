//! Estimates, intervals and tests. The independent unit is always a trial: shots in one trial share its luck.

use hitlab_sim::quantile::{quantile, sorted};

use super::metric::{Combine, Metric, SHARE};
use super::student;

/// The least and the greatest of fewer trials hold the median less than 19 times in 20.
const FEWEST_FOR_A_MEDIAN: usize = 6;
/// Two sides count as unequal in size from this ratio.
const UNEQUAL: f64 = 1.2;

/// What one trial gave for one metric. A weight of 0 means that it gave nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TrialSample {
    pub total: f64,
    pub weight: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// Absent for sums and maxima, when one trial is all there is, and for a median of under six.
    pub ci95: Option<[f64; 2]>,
}

impl Estimate {
    /// `None` when no trial gave a value.
    pub fn of(metric: &Metric, samples: &[TrialSample]) -> Option<Self> {
        let pooled = Pooled::of(samples)?;
        let (value, ci95) = match metric.combine {
            Combine::Sum | Combine::Counts => (samples.iter().map(|sample| sample.total).sum(), None),
            Combine::Max => (values(samples).fold(f64::MIN, f64::max), None),
            Combine::Median => median_with_interval(samples)?,
            Combine::Rate => (pooled.value, pooled.wilson()),
            Combine::Mean => (pooled.value, pooled.symmetric()),
        };
        let bounded = |end: f64| match () {
            () if metric.unit == SHARE && value >= 0.0 => end.clamp(0.0, 1.0),
            () if !metric.signed && values(samples).all(|value| value >= 0.0) => end.max(0.0),
            () => end,
        };
        Some(Self { value, ci95: ci95.filter(|_| metric.has_interval()).map(|ends| ends.map(bounded)) })
    }

    /// The mean of a few shares that each count once, such as each tester's share of choices. The interval is that of
    /// the same shares with a 0 and a 1 added, after Agresti and Coull: a few who agree do not prove that all would.
    pub fn of_shares(shares: &[f64]) -> Option<Self> {
        let samples: Vec<TrialSample> =
            shares.iter().chain(&[0.0, 1.0]).map(|share| TrialSample { total: *share, weight: 1.0 }).collect();
        let (own, padded) = (Pooled::of(&samples[..shares.len()])?, Pooled::of(&samples)?);
        let ends = |critical: f64| [-critical, critical].map(|errors| padded.value + errors * padded.variance.sqrt());
        Some(Self { value: own.value, ci95: own.critical().map(|it| ends(it).map(|end| end.clamp(0.0, 1.0))) })
    }
}

/// How a metric changed from A to B, and how likely so large a change is by chance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    pub a: f64,
    pub b: f64,
    /// Of `b - a`. Absent for medians and maxima, which are tested by rank and by each trial's maximum.
    pub ci95: Option<[f64; 2]>,
    /// Two-sided. Absent with fewer than two trials on a side.
    pub p: Option<f64>,
    /// Whether the trials that the test looked at moved the same way as `b - a`.
    pub consistent: bool,
}

impl Difference {
    /// `paired` says that each trial of A had the same seed as that trial of B.
    pub fn between(metric: &Metric, a: &[TrialSample], b: &[TrialSample], paired: bool) -> Option<Self> {
        let (from, to) = (Estimate::of(metric, a)?.value, Estimate::of(metric, b)?.value);
        let paired = paired && a.len() == b.len();
        let test = if metric.combine == Combine::Median {
            let [a, b] = ranked([a, b]);
            Test::of(&a, &b, paired, true)
        } else {
            Test::of(a, b, paired, metric.combine == Combine::Rate)
        };
        let scale = match metric.combine {
            Combine::Rate | Combine::Mean => Some(1.0),
            Combine::Sum | Combine::Counts => Some(b.iter().map(|sample| sample.weight).sum()),
            Combine::Median | Combine::Max => None,
        };
        let ci95 = test.zip(scale).map(|(test, scale)| {
            let reach = student::critical_95(test.freedom) * test.error * scale;
            let most = if metric.combine == Combine::Rate { 1.0 } else { f64::MAX };
            [to - from - reach, to - from + reach].map(|end| end.clamp(-most, most))
        });
        let consistent = test.is_some_and(|test| test.change * (to - from) > 0.0);
        Some(Self { a: from, b: to, ci95, p: test.map(Test::p), consistent })
    }

    /// Of a maximum, where each of one side's samples covers more play: `lengths` says how much. A longer trial tends
    /// to have a larger maximum, so the side that looks smaller is given at least as much play in each sample.
    pub fn of_maxima(metric: &Metric, sides: [&[TrialSample]; 2], lengths: [f64; 2]) -> Option<Self> {
        let plain = Self::between(metric, sides[0], sides[1], false)?;
        let smaller = usize::from(plain.b < plain.a);
        let together = (lengths[1 - smaller] / lengths[smaller]).ceil() as usize;
        let mut joined = vec![TrialSample::default(); (sides[smaller].len() / together).max(1)];
        for (index, sample) in sides[smaller].iter().enumerate().filter(|(_, sample)| sample.weight > 0.0) {
            let place = index % joined.len();
            if joined[place].weight == 0.0 || sample.total > joined[place].total {
                joined[place] = *sample;
            }
        }
        let [a, b] = [0, 1].map(|side| if side == smaller { &joined[..] } else { sides[side] });
        Self::between(metric, a, b, false)
    }

    pub fn change(&self) -> f64 {
        self.b - self.a
    }
}

/// Holm's step-down adjustment: reject wherever the result is below the level wanted for all tests together.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|a, b| p_values[*a].total_cmp(&p_values[*b]));
    let (mut adjusted, mut so_far) = (vec![1.0; order.len()], 0f64);
    for (rank, index) in order.into_iter().enumerate() {
        so_far = so_far.max(p_values[index] * (p_values.len() - rank) as f64).min(1.0);
        adjusted[index] = so_far;
    }
    adjusted
}

/// A ratio of sums, with the variance that it has when whole trials are the sampled unit.
#[derive(Clone, Copy)]
struct Pooled {
    value: f64,
    weight: f64,
    trials: f64,
    variance: f64,
}

impl Pooled {
    fn of(samples: &[TrialSample]) -> Option<Self> {
        let weight: f64 = samples.iter().map(|sample| sample.weight).sum();
        let trials = values(samples).count() as f64;
        let value = samples.iter().map(|sample| sample.total).sum::<f64>() / weight;
        let mut pooled = Self { value, weight, trials, variance: 0.0 };
        pooled.variance = variance(samples.iter().map(|sample| pooled.pull(sample)), trials);
        (weight > 0.0).then_some(pooled)
    }

    /// How far one trial moved the estimate.
    fn pull(self, sample: &TrialSample) -> f64 {
        (sample.total - self.value * sample.weight) / self.weight
    }

    /// A few trials often miss a rare event, and then look steadier than they are. If nothing changed, they vary as
    /// those of a larger run do, so they are given at least that variance.
    fn as_varied_as(self, other: Self) -> Self {
        let larger_by = other.weight / self.weight;
        let is_smaller = larger_by >= UNEQUAL;
        Self {
            variance: if is_smaller { self.variance.max(other.variance * larger_by) } else { self.variance },
            ..self
        }
    }

    fn critical(self) -> Option<f64> {
        (self.trials >= 2.0).then(|| student::critical_95(self.trials - 1.0))
    }

    fn symmetric(self) -> Option<[f64; 2]> {
        let reach = self.critical()? * self.variance.sqrt();
        Some([self.value - reach, self.value + reach])
    }

    /// Wilson's interval on the number of independent attempts that would give this variance, after Korn and Graubard.
    fn wilson(self) -> Option<[f64; 2]> {
        let (rate, critical) = (self.value.clamp(0.0, 1.0), self.critical()?);
        let spread = rate * (1.0 - rate);
        let attempts = if spread > 0.0 { (spread / self.variance).min(self.weight) } else { self.weight };
        let pad = critical * critical / attempts;
        let reach = (pad * (spread + pad / 4.0)).sqrt();
        let end = |sign: f64| (rate + pad / 2.0 + sign * reach) / (1.0 + pad);
        Some([if rate == 0.0 { 0.0 } else { end(-1.0) }, if rate == 1.0 { 1.0 } else { end(1.0) }])
    }
}

#[derive(Clone, Copy)]
struct Test {
    change: f64,
    error: f64,
    /// The standard error if nothing had changed.
    null_error: f64,
    freedom: f64,
}

impl Test {
    /// A paired t-test or Welch's. `counted` values run from 0 to 1 in whole steps, so trials can agree by chance.
    fn of(a: &[TrialSample], b: &[TrialSample], paired: bool, counted: bool) -> Option<Self> {
        let (from, to) = (Pooled::of(a)?, Pooled::of(b)?);
        let (trials, change) = (from.trials.min(to.trials), to.value - from.value);
        let (variance, freedom) = if paired {
            (variance(a.iter().zip(b).map(|(a, b)| to.pull(b) - from.pull(a)), trials), trials - 1.0)
        } else {
            let [from, to] = [from.as_varied_as(to), to.as_varied_as(from)];
            let part = |side: Pooled| side.variance.powi(2) / (side.trials - 1.0);
            let variance = from.variance + to.variance;
            (variance, (variance.powi(2) / (part(from) + part(to))).max(trials - 1.0))
        };
        // McNemar's variance if every attempt that differed went the same way, which is the least there can be.
        let least = if counted { change.abs() / from.weight.min(to.weight) } else { 0.0 };
        let [error, null_error] = [least * (1.0 - change.abs()), least].map(|least| variance.max(least).sqrt());
        (trials >= 2.0).then_some(Self { change, error, null_error, freedom })
    }

    fn p(self) -> f64 {
        if self.change == 0.0 { 1.0 } else { student::two_sided_p(self.change / self.null_error, self.freedom) }
    }
}

fn variance(pulls: impl Iterator<Item = f64>, trials: f64) -> f64 {
    pulls.map(|pull| pull * pull).sum::<f64>() * trials / (trials - 1.0).max(1.0)
}

fn values(samples: &[TrialSample]) -> impl Iterator<Item = f64> {
    samples.iter().filter(|sample| sample.weight > 0.0).map(|sample| sample.total / sample.weight)
}

/// The interval runs between two of the values, and assumes nothing of their distribution.
fn median_with_interval(samples: &[TrialSample]) -> Option<(f64, Option<[f64; 2]>)> {
    let values = sorted(values(samples));
    let count = values.len();
    let left_out = ((count as f64 - 1.96 * (count as f64).sqrt() - 1.0) / 2.0).max(0.0) as usize;
    let middle = quantile(&values, 50)?;
    let ends = (count >= FEWEST_FOR_A_MEDIAN).then(|| [values[left_out], values[count - 1 - left_out]]);
    Some((f64::midpoint(middle.lower, middle.upper), ends))
}

/// Each value as its rank among both sides, from 0 to 1.
fn ranked(sides: [&[TrialSample]; 2]) -> [Vec<TrialSample>; 2] {
    let all = sorted(sides.into_iter().flat_map(values));
    let rank = |sample: &TrialSample| {
        let value = sample.total / sample.weight;
        let around = all.partition_point(|other| *other < value) + all.partition_point(|other| *other <= value);
        let ranked = TrialSample { total: around as f64 / (2 * all.len()) as f64, weight: 1.0 };
        if sample.weight > 0.0 { ranked } else { *sample }
    };
    sides.map(|side| side.iter().map(rank).collect())
}
