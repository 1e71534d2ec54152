//! Two runs side by side: which settings differ, and which changes in the results are more than noise.

use serde_json::{Map, Value as Json, json};

use super::axis::Level;
use super::metric::{Better, Combine, Metric, MetricRole};
use super::run::Run;
use super::settings::{self, Setting};
use super::statistics::{Difference, TrialSample, holm};

/// The chance that any change at all is called real when none is.
pub const LEVEL: f64 = 0.01;

#[derive(Clone, Debug)]
pub struct Comparison {
    /// Whether the runs played the same trials, which makes small changes easier to see.
    pub paired: bool,
    pub settings: Vec<Setting>,
    /// The keys of the axes that rows were matched on.
    pub matched_on: Vec<String>,
    pub changes: Vec<MetricChange>,
    /// How many rows of A and of B have no partner.
    pub unmatched: [usize; 2],
}

/// One metric in one pair of rows.
#[derive(Clone, Debug)]
pub struct MetricChange {
    pub rows: [usize; 2],
    pub levels: Vec<Level>,
    pub metric: Metric,
    /// A sum, divided by the amount because the runs' amounts differ.
    pub per_amount: bool,
    pub difference: Difference,
    /// Adjusted for all the changes together.
    pub p: Option<f64>,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Worse,
    Better,
    /// Real, in a metric with no better direction.
    Changed,
    Noise,
    /// There are too few trials to tell.
    Untested,
    Same,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["worse", "better", "changed", "noise", "untested", "same"][self as usize]
    }

    pub fn is_real(self) -> bool {
        self <= Self::Changed
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CompareError {
    #[error("one run is of `{0}` and the other of `{1}`; only runs of the same benchmark can be compared")]
    Kinds(&'static str, &'static str),
    #[error("the runs have no row in common; rows are matched on {0}")]
    Disjoint(String),
    #[error("a run has no finished row")]
    Empty,
}

impl Comparison {
    pub fn of(a: &Run, b: &Run) -> Result<Self, CompareError> {
        if a.about().name != b.about().name {
            return Err(CompareError::Kinds(a.about().name, b.about().name));
        } else if a.rows.is_empty() || b.rows.is_empty() {
            return Err(CompareError::Empty);
        }
        let mut matched_on: Vec<String> = Vec::new();
        for axis in a.sweep.varied().chain(b.sweep.varied()) {
            if !matched_on.contains(&axis.key) {
                matched_on.push(axis.key.clone());
            }
        }
        let [in_a, in_b] = [a, b].map(|run| levels(run, &matched_on));
        let pair = |(row, levels)| Some([row, in_b.iter().position(|other| other == levels)?]);
        let pairs: Vec<[usize; 2]> = in_a.iter().enumerate().filter_map(pair).collect();
        let first = *pairs.first().ok_or_else(|| CompareError::Disjoint(matched_on.join(", ")))?;

        let [from, to] = [a, b].map(|run| run.sweep.plan());
        let paired = from.seed == to.seed && from.amount == to.amount && !a.about().real_time;
        let compared = a.about().metrics.iter().filter(|metric| is_compared(metric));
        let in_pair = |rows: [usize; 2]| {
            let levels = &in_a[rows[0]];
            compared.clone().filter_map(move |metric| MetricChange::of([a, b], rows, levels, *metric, paired))
        };
        let mut changes: Vec<MetricChange> = pairs.iter().copied().flat_map(in_pair).collect();
        judge(&mut changes);
        let unmatched = [in_a.len() - pairs.len(), in_b.iter().filter(|levels| !in_a.contains(levels)).count()];
        Ok(Self { paired, settings: settings::differing([a, b], first), matched_on, changes, unmatched })
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.changes.iter().filter(|change| change.verdict == verdict).count()
    }

    pub fn regressed(&self) -> bool {
        self.count(Verdict::Worse) > 0
    }

    /// The conclusion in a sentence.
    pub fn summary(&self) -> String {
        let real = [Verdict::Worse, Verdict::Better, Verdict::Changed].map(|verdict| (self.count(verdict), verdict));
        let real = real.iter().filter(|(count, _)| *count > 0);
        let real: Vec<String> = real.map(|(count, verdict)| format!("{count} {}", verdict.name())).collect();
        let total = self.changes.len();
        match (real.is_empty(), self.count(Verdict::Untested)) {
            _ if self.count(Verdict::Same) == total => "Every result is the same.".to_owned(),
            (true, 0) => format!("None of {total} results changed by more than noise."),
            (true, untested) => format!("{untested} of {total} results have too few trials to be tested."),
            (false, _) => format!("Of {total} results: {}.", real.join(", ")),
        }
    }

    /// How the conclusion was reached, and what it leaves out.
    pub fn method(&self) -> String {
        let trials = if self.paired { "Paired trials" } else { "Independent trials" };
        let mut text = format!("{trials}, tested at {}% over all results together (Holm).", LEVEL * 100.0);
        for (count, side) in self.unmatched.into_iter().zip(["A", "B"]).filter(|(count, _)| *count > 0) {
            text += &format!(" Rows of {side} with no partner: {count}.");
        }
        text
    }

    pub fn json(&self) -> Map<String, Json> {
        let setting = |setting: &Setting| json!({ "key": setting.key, "a": setting.a, "b": setting.b });
        let change = |change: &MetricChange| {
            let levels = self.matched_on.iter().cloned().zip(change.levels.iter().map(Level::json));
            let Difference { a, b, ci95, .. } = change.difference;
            json!({
                "row": Map::from_iter(levels), "metric": change.metric.key, "per_amount": change.per_amount,
                "a": a, "b": b, "change": b - a, "change_ci95": ci95, "p": change.p, "verdict": change.verdict.name(),
            })
        };
        let fields = [
            ("regression", json!(self.regressed())),
            ("paired", json!(self.paired)),
            ("settings", self.settings.iter().map(setting).collect()),
            ("unmatched", json!(self.unmatched)),
            ("changes", self.changes.iter().map(change).collect()),
        ];
        fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }
}

impl MetricChange {
    fn of(runs: [&Run; 2], rows: [usize; 2], levels: &[Level], mut metric: Metric, paired: bool) -> Option<Self> {
        let amounts = runs.map(|run| run.sweep.plan().amount);
        let per_amount = metric.combine == Combine::Sum && amounts[0] != amounts[1];
        let [a, b] = [0, 1].map(|side| {
            let mut samples: Vec<TrialSample> = runs[side].rows[rows[side]].tally.samples(metric.key).to_vec();
            if per_amount {
                let weight = amounts[side] as f64 / samples.len() as f64;
                samples.iter_mut().for_each(|sample| sample.weight = weight);
            }
            samples
        });
        if per_amount {
            metric = Metric { combine: Combine::Mean, decimals: 3, ..metric };
        }
        let difference = Difference::between(&metric, &a, &b, paired)?;
        Some(Self {
            rows,
            levels: levels.to_vec(),
            metric,
            per_amount,
            difference,
            p: None,
            verdict: Verdict::Untested,
        })
    }
}

fn is_compared(metric: &Metric) -> bool {
    metric.combine != Combine::Counts && !matches!(metric.role, MetricRole::ReferenceFor(_))
}

fn levels(run: &Run, keys: &[String]) -> Vec<Vec<Level>> {
    let of_row = |row| keys.iter().map(|key| run.sweep.level(row, key).unwrap_or(Level::Word(String::new()))).collect();
    (0..run.rows.len()).map(of_row).collect()
}

fn judge(changes: &mut [MetricChange]) {
    let p_values: Vec<f64> = changes.iter().filter_map(|change| change.difference.p).collect();
    let mut adjusted = holm(&p_values).into_iter();
    for change in changes {
        change.p = change.difference.p.and_then(|_| adjusted.next());
        let (by, metric) = (change.difference.change(), &change.metric);
        let shows = by.abs() >= metric.resolution();
        change.verdict = match (change.p, metric.better) {
            _ if by == 0.0 => Verdict::Same,
            (None, _) => Verdict::Untested,
            (Some(p), _) if p >= LEVEL || !shows || !change.difference.consistent => Verdict::Noise,
            (_, Better::Neither) => Verdict::Changed,
            (_, better) if (better == Better::Higher) == (by > 0.0) => Verdict::Better,
            _ => Verdict::Worse,
        };
    }
}
