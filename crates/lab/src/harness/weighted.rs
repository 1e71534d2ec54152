//! What a population's groups come to together.
//!
//! Each group plays the trials that it would play alone, so trials with one number share a seed and some of their luck.
//! They are kept together here, and count as one independent unit.

use super::experiment::About;
use super::metric::{Combine, Metric};
use super::statistics::{Estimate, TrialSample};
use super::tally::{Column, Tally, TrialSamples, tidy};

/// A group's share of the players, and its trials.
pub type Weighed<'a> = (f64, &'a Tally);

/// One tally whose results are the weighted ones, and whose samples vary as those results do.
pub fn tally(about: &About, groups: &[Weighed]) -> Tally {
    let columns = || groups.iter().flat_map(|(_, tally)| &tally.columns);
    let mut whole = Tally { simulated_s: groups.iter().map(|(_, tally)| tally.simulated_s).sum(), columns: Vec::new() };
    for Column { key, .. } in columns() {
        let metric = about.metric(key.split('.').next().unwrap_or(key));
        let Some(metric) = metric.filter(|_| whole.columns.iter().all(|done| done.key != *key)) else { continue };
        let parts = GroupPart::all(groups, key);
        // Leaving out a group that could not play at all would flatter the rest.
        if parts.len() < groups.len() && about.is_headline(metric) && metric.combine != Combine::Counts
            || parts.is_empty()
        {
            continue;
        }
        let slots = slots(groups);
        let samples = match metric.combine {
            Combine::Rate | Combine::Mean => means(&parts, slots),
            Combine::Sum | Combine::Counts => (0..slots).map(|slot| sum(&parts, slot, slots)).collect(),
            Combine::Max => (0..slots).map(|slot| maximum(&parts, slot, slots)).collect(),
            Combine::Median => (0..slots).map(|slot| drawn(&parts, slot)).collect(),
        };
        whole.columns.push(Column { key: key.clone(), trials: TrialSamples(samples) });
    }
    whole
}

/// `whole` is the groups' [`tally`]. An interval is made of the groups' own, after Zou and Donner, so that it stays
/// lopsided where a group is near 0% or 100%.
pub fn estimate(metric: &Metric, groups: &[Weighed], whole: &Tally) -> Option<Estimate> {
    let pooled = whole.estimate(metric)?;
    match metric.combine {
        Combine::Rate | Combine::Mean => {}
        Combine::Sum | Combine::Counts => return Some(Estimate { value: tidy(pooled.value), ..pooled }),
        Combine::Median | Combine::Max => return Some(pooled),
    }
    let parts = GroupPart::all(groups, metric.key);
    let (value, present) = (mean(&parts), parts.iter().map(|part| part.share).sum::<f64>());
    let pulls: Vec<Vec<f64>> = parts.iter().map(|part| part.pulls(slots(groups))).collect();
    let ends: Option<Vec<[f64; 2]>> = parts.iter().map(|part| Estimate::of(metric, part.samples)?.ci95).collect();
    let reach = |ends: &[[f64; 2]], side: usize| {
        let own = |at: usize| parts[at].share / present * (ends[at][side] - parts[at].value()).abs();
        let pairs = (0..parts.len()).flat_map(|a| (0..parts.len()).map(move |b| (a, b)));
        pairs.map(|(a, b)| own(a) * own(b) * correlation(&pulls[a], &pulls[b])).sum::<f64>().sqrt()
    };
    let (least, most) = ends.iter().flatten().flatten().fold((value, value), |(a, b), end| (a.min(*end), b.max(*end)));
    let ci95 = ends.map(|ends| [(value - reach(&ends, 0)).max(least), (value + reach(&ends, 1)).min(most)]);
    Some(Estimate { value, ci95 })
}

/// A group on a recording has more trials than the others. Several then share a sample.
fn slots(groups: &[Weighed]) -> usize {
    let columns = groups.iter().flat_map(|(_, tally)| &tally.columns);
    columns.map(|column| column.trials.0.len()).min().unwrap_or(0).max(1)
}

/// One group's samples of one metric.
struct GroupPart<'a> {
    share: f64,
    samples: &'a [TrialSample],
}

impl<'a> GroupPart<'a> {
    /// Of the groups that have a value.
    fn all(groups: &[Weighed<'a>], key: &str) -> Vec<Self> {
        let parts = groups.iter().map(|(share, tally)| Self { share: *share, samples: tally.samples(key) });
        parts.filter(|part| part.attempts() > 0.0).collect()
    }

    fn attempts(&self) -> f64 {
        self.samples.iter().map(|sample| sample.weight).sum()
    }

    fn value(&self) -> f64 {
        self.samples.iter().map(|sample| sample.total).sum::<f64>() / self.attempts()
    }

    fn in_slot(&self, slot: usize, slots: usize) -> impl Iterator<Item = &'a TrialSample> {
        self.samples.iter().skip(slot).step_by(slots).filter(|sample| sample.weight > 0.0)
    }

    /// How far each slot moved the group's value.
    fn pulls(&self, slots: usize) -> Vec<f64> {
        let (value, attempts) = (self.value(), self.attempts());
        let pull = |sample: &TrialSample| (sample.total - value * sample.weight) / attempts;
        (0..slots).map(|slot| self.in_slot(slot, slots).map(pull).sum()).collect()
    }
}

fn mean(parts: &[GroupPart]) -> f64 {
    parts.iter().map(|part| part.share * part.value()).sum::<f64>() / parts.iter().map(|part| part.share).sum::<f64>()
}

/// Samples around the weighted mean, each moved as far as its slot moved that mean. Their weights add up to the number
/// of attempts that would be as telling unweighted.
fn means(parts: &[GroupPart], slots: usize) -> Vec<TrialSample> {
    let (value, present) = (mean(parts), parts.iter().map(|part| part.share).sum::<f64>());
    let attempts = 1.0 / parts.iter().map(|part| (part.share / present).powi(2) / part.attempts()).sum::<f64>();
    let is_played = |slot: &usize| parts.iter().any(|part| part.in_slot(*slot, slots).next().is_some());
    let weight = attempts / (0..slots).filter(is_played).count() as f64;
    let pulls: Vec<Vec<f64>> = parts.iter().map(|part| part.pulls(slots)).collect();
    let sample = |slot: usize| {
        let pull: f64 = parts.iter().zip(&pulls).map(|(part, pulls)| part.share / present * pulls[slot]).sum();
        if is_played(&slot) {
            TrialSample { total: value * weight + pull * attempts, weight }
        } else {
            TrialSample::default()
        }
    };
    (0..slots).map(sample).collect()
}

fn sum(parts: &[GroupPart], slot: usize, slots: usize) -> TrialSample {
    let weighted = |part: &GroupPart| part.share * part.in_slot(slot, slots).map(|sample| sample.total).sum::<f64>();
    TrialSample { total: parts.iter().map(weighted).sum(), weight: 1.0 }
}

fn maximum(parts: &[GroupPart], slot: usize, slots: usize) -> TrialSample {
    let samples = parts.iter().flat_map(|part| part.in_slot(slot, slots));
    samples.copied().max_by(|a, b| a.total.total_cmp(&b.total)).unwrap_or_default()
}

/// Medians cannot be averaged. Each slot is taken from one group, and each group gets its share of the slots.
fn drawn(parts: &[GroupPart], slot: usize) -> TrialSample {
    const GOLDEN: f64 = 0.618_033_988_749_895;
    let mut left = (0.5 + slot as f64 * GOLDEN).fract();
    let chosen = parts.iter().find(|part| {
        left -= part.share;
        left < 0.0
    });
    chosen.and_then(|part| part.samples.get(slot)).copied().unwrap_or_default()
}

/// Never below 0, and 1 where the trials cannot tell, so that doubt widens an interval.
fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let scale = (dot(a, a) * dot(b, b)).sqrt();
    if scale > 0.0 { (dot(a, b) / scale).clamp(0.0, 1.0) } else { 1.0 }
}
