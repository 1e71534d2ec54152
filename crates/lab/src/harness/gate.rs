//! Whether run B may pass for run A. The gate passes only what it could judge.

use serde_json::{Value as Json, json};

use super::level::AxisLevel;
use super::metric::Metric;
use super::run::Run;
use super::statistics::Difference;
use super::verdict::Verdict;

/// A reason names this many results or rows, and counts the rest.
const MOST_NAMED: usize = 3;

/// One metric in one pair of rows.
#[derive(Clone, Debug)]
pub struct MetricChange {
    pub rows: [usize; 2],
    pub levels: Vec<AxisLevel>,
    pub metric: Metric,
    /// A sum, divided by the amount because the runs' amounts differ.
    pub per_amount: bool,
    pub difference: Difference,
    /// Adjusted for all the changes together.
    pub p: Option<f64>,
    pub verdict: Verdict,
}

/// A result that only one of a pair of rows has.
#[derive(Clone, Debug)]
pub struct MissingResult {
    pub rows: [usize; 2],
    pub metric: Metric,
    /// In A and in B.
    pub values: [Option<f64>; 2],
    /// B lacks it, and it is a headline. Any other is null because its event never happened, or was not recorded.
    pub fails: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GateFailure {
    #[error("B was cancelled after {finished} of {cells} rows")]
    Cancelled { finished: usize, cells: usize },
    #[error("B lacks rows that A has: {}", listed(.0))]
    LacksRows(Vec<String>),
    #[error("B has no data for results that A has: {}", listed(.0))]
    LacksResults(Vec<String>),
    #[error("there are too few trials to test: {}", listed(.0))]
    Untested(Vec<String>),
    #[error("results that are significantly worse: {}", listed(.0))]
    Worse(Vec<String>),
}

impl MetricChange {
    /// `row` names the pair of rows.
    pub fn json(&self, row: &Json) -> Json {
        let Difference { a, b, ci95, .. } = self.difference;
        json!({
            "row": row, "metric": self.metric.key, "per_amount": self.per_amount,
            "a": a, "b": b, "change": b - a, "change_ci95": ci95, "p": self.p, "verdict": self.verdict.name(),
        })
    }
}

impl GateFailure {
    pub fn json(&self) -> Json {
        json!({ "kind": self.kind(), "reason": self.to_string() })
    }

    /// Its name in JSON.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Cancelled { .. } => "cancelled",
            Self::LacksRows(_) => "missing_rows",
            Self::LacksResults(_) => "missing_results",
            Self::Untested(_) => "untested",
            Self::Worse(_) => "worse",
        }
    }
}

/// `lacking` are the rows of A that have no partner.
pub fn failures(
    [a, b]: [&Run; 2],
    lacking: &[usize],
    changes: &[MetricChange],
    missing: &[MissingResult],
) -> Vec<GateFailure> {
    let changed = |keep: &dyn Fn(&MetricChange) -> bool| -> Vec<String> {
        let kept = changes.iter().filter(|change| keep(change));
        kept.map(|change| result_name(a, change.rows[0], &change.metric)).collect()
    };
    let is_untested = |change: &MetricChange| change.p.is_none() && a.about().is_headline(&change.metric);
    let lost = missing.iter().filter(|result| result.fails);
    let unless_empty = |names: Vec<String>| (!names.is_empty()).then_some(names);
    let found = [
        (!b.is_complete()).then(|| GateFailure::Cancelled { finished: b.rows.len(), cells: b.sweep.cells() }),
        unless_empty(lacking.iter().map(|row| a.sweep.name_of(*row)).collect()).map(GateFailure::LacksRows),
        unless_empty(lost.map(|result| result_name(a, result.rows[0], &result.metric)).collect())
            .map(GateFailure::LacksResults),
        unless_empty(changed(&is_untested)).map(GateFailure::Untested),
        unless_empty(changed(&|change| change.verdict == Verdict::Worse)).map(GateFailure::Worse),
    ];
    found.into_iter().flatten().collect()
}

fn result_name(run: &Run, row: usize, metric: &Metric) -> String {
    let label = run.about().full_label(metric);
    if run.sweep.cells() == 1 { label } else { format!("{label} at {}", run.sweep.name_of(row)) }
}

fn listed(names: &[String]) -> String {
    let (named, rest) = names.split_at(names.len().min(MOST_NAMED));
    let more = if rest.is_empty() { String::new() } else { format!("; and {} more", rest.len()) };
    named.join("; ") + &more
}
