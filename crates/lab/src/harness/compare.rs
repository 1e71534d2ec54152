//! Two runs side by side: which settings differ, and which changes in the results are more than noise.

use std::collections::BTreeMap;

use serde_json::{Map, Value as Json, json};

use super::gate::{self, GateFailure, MetricChange, MissingResult};
use super::level::AxisLevel;
use super::matching::RowMatch;
use super::metric::{Better, Combine, Metric, MetricRole};
use super::phrasing::capitalized;
use super::run::Run;
use super::settings::{self, Setting};
use super::statistics::{Difference, TrialSample};
use super::verdict::{FALSE_ALARM_RATE, Verdict, judge};

/// Trials whose lengths differ by less than this share count as equally long.
const SAME_LENGTH: f64 = 0.02;
/// A rate that got worse by this much is never passed off as noise. If the test cannot confirm it, the run is too small.
const COLLAPSE: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct Comparison {
    /// Whether the runs played the same trials, which makes small changes easier to see.
    pub paired: bool,
    pub settings: Vec<Setting>,
    /// The keys of the axes that rows were matched on.
    pub matched_on: Vec<String>,
    pub changes: Vec<MetricChange>,
    pub missing: Vec<MissingResult>,
    /// How many rows of A and of B have no partner.
    pub unmatched: [usize; 2],
    /// Why B does not pass the gate. Empty if it does.
    pub failures: Vec<GateFailure>,
    /// Of each matched row of A.
    labels: BTreeMap<usize, Map<String, Json>>,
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
        let RowMatch { keys: matched_on, levels, pairs, unmatched, edited } = RowMatch::of(a, b);
        let first = *pairs.first().ok_or_else(|| CompareError::Disjoint(matched_on.join(", ")))?;
        let (mut changes, mut missing, mut paired) = (Vec::new(), Vec::new(), true);
        for &rows in &pairs {
            let pair = RowPair { runs: [a, b], rows };
            for metric in a.about().metrics.iter().filter(|metric| is_compared(metric)) {
                changes.extend(pair.change(&levels[rows[0]], *metric));
                missing.extend(pair.missing(*metric));
            }
            paired &= pair.is_paired();
        }
        give_verdicts(&mut changes, &missing);

        let mut settings = settings::differing([a, b], first);
        for setting in edited.into_iter().flat_map(|rows| settings::differing([a, b], rows)) {
            if !settings.contains(&setting) {
                settings.push(setting);
            }
        }
        let labeled = |&[row, _]: &[usize; 2]| (row, a.sweep.labels(row, matched_on.iter().map(String::as_str)));
        let labels = pairs.iter().map(labeled).collect();
        let failures = gate::failures([a, b], &unmatched[0], &changes, &missing);
        let unmatched = unmatched.map(|rows| rows.len());
        Ok(Self { paired, settings, matched_on, changes, missing, unmatched, failures, labels })
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.changes.iter().filter(|change| change.verdict == verdict).count()
    }

    pub fn fails_gate(&self) -> bool {
        !self.failures.is_empty()
    }

    /// A sentence for each reason why B cannot be judged in full.
    pub fn gaps(&self) -> Vec<String> {
        let gaps = self.failures.iter().filter(|failure| !matches!(failure, GateFailure::Worse(_)));
        gaps.map(|failure| capitalized(&format!("{failure}."))).collect()
    }

    /// The conclusion in a sentence.
    pub fn summary(&self) -> String {
        summary_of(&self.changes, self.fails_gate())
    }

    /// How the conclusion was reached, and what it leaves out.
    pub fn method(&self) -> String {
        let trials = if self.paired { "Paired trials" } else { "Independent trials" };
        let mut text = format!("{trials}, tested at {}% over all results together (Holm).", FALSE_ALARM_RATE * 100.0);
        for (count, side) in self.unmatched.into_iter().zip(["A", "B"]).filter(|(count, _)| *count > 0) {
            text += &format!(" Rows of {side} with no partner: {count}.");
        }
        for (index, side) in ["A", "B"].into_iter().enumerate() {
            let absent = self.missing.iter().filter(|result| result.values[index].is_none() && !result.fails);
            let mut labels: Vec<&str> = absent.map(|result| result.metric.label).collect();
            labels.sort_unstable();
            labels.dedup();
            if !labels.is_empty() {
                text += &format!(" Not compared where {side} has no value: {}.", labels.join("; "));
            }
        }
        text
    }

    pub fn json(&self) -> Map<String, Json> {
        let setting = |setting: &Setting| json!({ "key": setting.key, "a": setting.a, "b": setting.b });
        let change = |change: &MetricChange| change.json(&json!(self.labels[&change.rows[0]]));
        let missing = |MissingResult { rows, metric, values: [a, b], fails }: &MissingResult| json!({ "row": self.labels[&rows[0]], "metric": metric.key, "a": a, "b": b, "fails": fails });
        let fields = [
            ("regression", json!(self.fails_gate())),
            ("failures", self.failures.iter().map(GateFailure::json).collect()),
            ("paired", json!(self.paired)),
            ("settings", self.settings.iter().map(setting).collect()),
            ("unmatched", json!(self.unmatched)),
            ("changes", self.changes.iter().map(change).collect()),
            ("missing", self.missing.iter().map(missing).collect()),
        ];
        fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }
}

/// A row of A and its partner in B.
struct RowPair<'a> {
    runs: [&'a Run; 2],
    rows: [usize; 2],
}

impl RowPair<'_> {
    fn is_paired(&self) -> bool {
        let [a, b] = [0, 1].map(|side| {
            let plan = self.runs[side].sweep.plan();
            let columns = &self.runs[side].rows[self.rows[side]].tally.columns;
            (plan.seed, plan.amount, columns.first().map(|column| column.trials.0.len()))
        });
        a == b && !self.runs[0].about().real_time
    }

    fn missing(&self, metric: Metric) -> Option<MissingResult> {
        let values =
            [0, 1].map(|side| self.runs[side].rows[self.rows[side]].estimate(&metric).map(|found| found.value));
        let fails = values[1].is_none() && self.runs[0].about().is_headline(&metric);
        (values[0].is_some() != values[1].is_some()).then_some(MissingResult { rows: self.rows, metric, values, fails })
    }

    fn change(&self, levels: &[AxisLevel], mut metric: Metric) -> Option<MetricChange> {
        let amounts = self.runs.map(|run| run.sweep.plan().amount);
        let mut sides = [0, 1].map(|side| self.runs[side].rows[self.rows[side]].tally.samples(metric.key).to_vec());
        // The shots or seconds behind each sample.
        let lengths = [0, 1].map(|side| amounts[side] as f64 / sides[side].len() as f64);
        let are_alike = (lengths[0] / lengths[1] - 1.0).abs() < SAME_LENGTH;
        let per_amount = metric.combine == Combine::Sum && (amounts[0] != amounts[1] || !are_alike);
        if per_amount {
            for (samples, weight) in sides.iter_mut().zip(lengths) {
                samples.iter_mut().for_each(|sample| sample.weight = weight);
            }
            metric = Metric { combine: Combine::Mean, decimals: 3, ..metric };
        }
        let [a, b]: [&[TrialSample]; 2] = [&sides[0], &sides[1]];
        let mut difference = match metric.combine {
            Combine::Max if !are_alike => Difference::of_maxima(&metric, [a, b], lengths)?,
            _ => Difference::between(&metric, a, b, self.is_paired())?,
        };
        if metric.depends_on_trial_length && !are_alike {
            (difference.p, difference.ci95) = (None, None);
        }
        let (rows, levels) = (self.rows, levels.to_vec());
        Some(MetricChange { rows, levels, metric, per_amount, difference, p: None, verdict: Verdict::Untested })
    }
}

fn is_compared(metric: &Metric) -> bool {
    metric.combine != Combine::Counts && !matches!(metric.role, MetricRole::ReferenceFor(_))
}

pub fn summary_of(changes: &[MetricChange], fails_gate: bool) -> String {
    let count = |verdict: Verdict| changes.iter().filter(|change| change.verdict == verdict).count();
    let real = [Verdict::Worse, Verdict::Better, Verdict::Changed].map(|verdict| (count(verdict), verdict));
    let real = real.iter().filter(|(number, _)| *number > 0);
    let real: Vec<String> = real.map(|(number, verdict)| format!("{number} {}", verdict.name())).collect();
    let total = changes.len();
    match (real.is_empty(), count(Verdict::Untested)) {
        (false, _) => format!("Of {total} results: {}.", real.join(", ")),
        _ if fails_gate => "B cannot be judged in full.".to_owned(),
        _ if count(Verdict::Same) == total => "Every result is the same.".to_owned(),
        (true, 0) => format!("None of {total} results changed by more than noise."),
        (true, untested) => {
            format!("None of {} results changed by more than noise; {untested} could not be tested.", total - untested)
        }
    }
}

pub fn give_verdicts(changes: &mut [MetricChange], missing: &[MissingResult]) {
    let differences: Vec<_> = changes.iter().map(|change| (change.metric, change.difference)).collect();
    for (change, (p, verdict)) in changes.iter_mut().zip(judge(&differences)) {
        // Where nothing was played, fewer faults are no gain.
        let has_no_data = || missing.iter().any(|result| result.fails && result.rows == change.rows);
        let verdict = if verdict == Verdict::Better && has_no_data() { Verdict::Untested } else { verdict };
        let is_in_doubt = verdict == Verdict::Noise && has_collapsed(change);
        (change.p, change.verdict) = if is_in_doubt { (None, Verdict::Untested) } else { (p, verdict) };
    }
}

fn has_collapsed(MetricChange { metric, difference, .. }: &MetricChange) -> bool {
    let loss = match metric.better {
        Better::Higher => -difference.change(),
        Better::Lower => difference.change(),
        Better::Neither => 0.0,
    };
    metric.combine == Combine::Rate && loss >= COLLAPSE
}
