//! Two shot logs side by side, tested and gated as two runs are.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::retrial::{PoseFault, Retrial};
use super::review::Review;
use crate::harness::report::{self, ResultCell, ResultTable, capitalized, escaped};
use crate::harness::{
    Chart, ChartForm, ChartPoint, ChartScale, ChartSeries, Difference, Estimate, FALSE_ALARM_RATE, GateFailure, Metric,
    MetricChange, TrialSample, Verdict, give_verdicts, summary_of,
};

/// Shots that follow each other share their luck, so a log with fewer trials than this is cut into stretches.
const FEWEST_TRIALS: usize = 12;
const MOST_STRETCHES: usize = 30;
const SHORTEST_STRETCH: usize = 5;
/// B may leave out this much more of its halves than A does.
const MORE_UNMATCHED: f64 = 0.05;

const RATE: Metric = Metric::rate("rate", "Hits confirmed").higher_is_better();
const PHANTOM: Metric = Metric::rate("phantom_rate", "Phantom hits").lower_is_better();
const ERROR: Metric = Metric::mean("error_mm_mean", "Mean pose error", "mm").lower_is_better().decimals(0);
const AGE: Metric = Metric::mean("age_ms_mean", "Mean age", "ms");

/// What one shot gives for a metric, if anything.
type ShotMeasure = Box<dyn Fn(&Retrial) -> Option<f64>>;

#[derive(Clone, Debug)]
pub struct LogComparison {
    /// The labels of the rows that both logs have. One `None` if the logs are compared whole.
    pub rows: Vec<Option<String>>,
    /// Each names its place in `rows` twice.
    pub changes: Vec<MetricChange>,
    /// Why B does not pass the gate. Empty if it does.
    pub failures: Vec<GateFailure>,
    /// For each row, the rates of A and of B.
    rates: Vec<[Option<Estimate>; 2]>,
    /// The name and the title of A's and of B's.
    pub diagnoses: [(&'static str, String); 2],
}

fn measured(metric: Metric, measure: impl Fn(&Retrial) -> Option<f64> + 'static) -> (Metric, ShotMeasure) {
    (metric, Box::new(measure))
}

fn measures() -> impl Iterator<Item = (Metric, ShotMeasure)> {
    let general = [
        measured(RATE, |shot| shot.seen.map(|_| f64::from(shot.verdict.is_some()))),
        measured(PHANTOM, |shot| Some(f64::from(shot.seen.is_none() && shot.verdict.is_some()))),
        measured(ERROR, |shot| shot.error_m.map(|meters| f64::from(meters) * 1000.0)),
        measured(AGE, |shot| shot.age_ms),
    ];
    general.into_iter().chain(PoseFault::ALL.map(|fault| {
        measured(Metric::rate(fault.name(), fault.label()).lower_is_better(), move |shot| {
            Some(f64::from(shot.has(fault)))
        })
    }))
}

/// The independent units of one row.
fn trials(review: &Review, row: Option<usize>) -> Vec<Vec<usize>> {
    let (shots, mut by_trial) = (review.shots_of(row), BTreeMap::<_, Vec<usize>>::new());
    for &index in &shots {
        let shot = &review.log.shots[index];
        by_trial.entry((&shot.row, &shot.trial)).or_default().push(index);
    }
    if by_trial.len() >= FEWEST_TRIALS {
        return by_trial.into_values().collect();
    }
    shots.chunks(shots.len().div_ceil(MOST_STRETCHES).max(SHORTEST_STRETCH)).map(<[usize]>::to_vec).collect()
}

fn samples(review: &Review, trials: &[Vec<usize>], measure: &ShotMeasure) -> Vec<TrialSample> {
    let sample = |trial: &Vec<usize>| {
        let values = trial.iter().filter_map(|shot| measure(&review.retrials[*shot]));
        values.fold(TrialSample::default(), |sum, value| TrialSample {
            total: sum.total + value,
            weight: sum.weight + 1.0,
        })
    };
    trials.iter().map(sample).collect()
}

fn unmatched_share(review: &Review) -> f64 {
    let left_out = review.log.unmatched.total();
    left_out as f64 / (left_out + review.whole.shots).max(1) as f64
}

impl LogComparison {
    /// Rows are matched by label. Logs that have none in common, as when a row names the build, are compared whole.
    pub fn of(a: &Review, b: &Review) -> Self {
        let partner = |label: &str| match b.rows.is_empty() {
            true => b.log.shots.first().filter(|shot| shot.row.as_deref() == Some(label)).map(|_| None),
            false => b.rows.iter().position(|row| row.label == label).map(Some),
        };
        let mut pairs: Vec<[Option<usize>; 2]> =
            a.rows.iter().enumerate().filter_map(|(at, row)| Some([Some(at), partner(&row.label)?])).collect();
        let lacking = a.rows.iter().filter(|row| !pairs.is_empty() && partner(&row.label).is_none());
        let lacking: Vec<String> = lacking.map(|row| row.label.clone()).collect();
        pairs.extend(pairs.is_empty().then_some([None, None]));
        let rows: Vec<Option<String>> = pairs.iter().map(|[row, _]| row.map(|row| a.rows[row].label.clone())).collect();
        let name = |row: usize, metric: &Metric| {
            rows[row].as_ref().map_or(metric.label.to_owned(), |label| format!("{} at {label}", metric.label))
        };

        let (mut changes, mut rates, mut absent) =
            (Vec::<MetricChange>::new(), Vec::<[Option<Estimate>; 2]>::new(), Vec::<usize>::new());
        for (row, pair) in pairs.iter().enumerate() {
            let sides = [(a, trials(a, pair[0])), (b, trials(b, pair[1]))];
            for (metric, measure) in measures() {
                let [from, to] = sides.each_ref().map(|(review, trials)| samples(review, trials, &measure));
                let difference = Difference::between(&metric, &from, &to, false);
                if metric == RATE {
                    rates.push([&from, &to].map(|samples| Estimate::of(&metric, samples)));
                    absent.extend(difference.is_none().then_some(row));
                }
                let is_there =
                    |found: &Difference| [RATE, PHANTOM, ERROR].contains(&metric) || found.a != 0.0 || found.b != 0.0;
                changes.extend(difference.filter(is_there).map(|difference| MetricChange {
                    rows: [row; 2],
                    levels: Vec::new(),
                    metric,
                    per_amount: false,
                    difference,
                    p: None,
                    verdict: Verdict::Untested,
                }));
            }
        }
        give_verdicts(&mut changes, &[]);
        let named = |keep: fn(&MetricChange) -> bool| -> Vec<String> {
            changes.iter().filter(|change| keep(change)).map(|change| name(change.rows[0], &change.metric)).collect()
        };
        let (lost, unknown): (Vec<usize>, Vec<usize>) = absent.iter().partition(|row| rates[**row][0].is_some());
        let mut lost: Vec<String> = lost.into_iter().map(|row| name(row, &RATE)).collect();
        if unmatched_share(b) > unmatched_share(a) + MORE_UNMATCHED {
            lost.push(format!(
                "{} halves have no partner, against {}",
                b.log.unmatched.total(),
                a.log.unmatched.total()
            ));
        }
        let mut untested = named(|change| change.p.is_none() && change.metric == RATE);
        untested.extend(unknown.into_iter().map(|row| name(row, &RATE)));
        let worse = named(|change| change.verdict == Verdict::Worse);
        let unless_empty = |names: Vec<String>| (!names.is_empty()).then_some(names);
        let failures = [
            unless_empty(lacking).map(GateFailure::LacksRows),
            unless_empty(lost).map(GateFailure::LacksResults),
            unless_empty(untested).map(GateFailure::Untested),
            unless_empty(worse).map(GateFailure::Worse),
        ];
        let failures = failures.into_iter().flatten().collect();
        let diagnoses = [a, b].map(|review| (review.whole.name(), review.whole.title()));
        Self { rows, changes, failures, rates, diagnoses }
    }

    pub fn summary(&self) -> String {
        summary_of(&self.changes, !self.failures.is_empty())
    }

    pub fn method(&self) -> String {
        let level = FALSE_ALARM_RATE * 100.0;
        format!("Independent trials or stretches of shots, tested at {level}% over all results together (Holm).")
    }

    /// A sentence for each reason why B cannot be judged in full.
    pub fn gaps(&self) -> Vec<String> {
        let gaps = self.failures.iter().filter(|failure| !matches!(failure, GateFailure::Worse(_)));
        gaps.map(|failure| capitalized(&format!("{failure}."))).collect()
    }

    /// The real changes first.
    pub fn table(&self) -> ResultTable {
        let mut changes: Vec<&MetricChange> = self.changes.iter().collect();
        changes.sort_by_key(|change| change.verdict.min(Verdict::Noise));
        let cells = |change: &MetricChange| {
            let row = self.rows[change.rows[0]].as_ref().map(ResultCell::text);
            row.into_iter().chain(ResultCell::of_change(change.metric.label, change)).collect()
        };
        let header = self.rows[0].as_ref().map(|_| "Row").into_iter().chain(ResultCell::CHANGE_HEADINGS);
        ResultTable { header: header.map(str::to_owned).collect(), rows: changes.into_iter().map(cells).collect() }
    }

    /// Both logs' rates, side by side in each row.
    pub fn chart(&self, names: [&str; 2]) -> Chart {
        let has_rows = self.rows[0].is_some();
        let trace = |side: usize| {
            let point = |(row, rates): (usize, &[Option<Estimate>; 2])| {
                let place = if has_rows { row } else { side };
                Some(ChartPoint { row, ..ChartPoint::of(place as f64, &RATE, rates[side]?) })
            };
            let points = self.rates.iter().enumerate().filter_map(point).collect();
            ChartSeries { name: format!("{}: {}", ["A", "B"][side], names[side]), style: side, dashed: false, points }
        };
        let categories =
            if has_rows { self.rows.iter().flatten().cloned().collect() } else { vec!["A".into(), "B".into()] };
        Chart {
            title: "Hits on screen that the server confirms".to_owned(),
            x: ChartScale {
                label: if has_rows { "Row" } else { "Log" }.to_owned(),
                categories,
                ..ChartScale::default()
            },
            y: ChartScale {
                label: RATE.label.to_owned(),
                unit: RATE.unit,
                reaches: vec![90.0, 100.0],
                ..ChartScale::default()
            },
            form: ChartForm::Points,
            traces: vec![trace(0), trace(1)],
            groups: Vec::new(),
        }
    }

    /// A part of an HTML page.
    fn section(&self, [a, b]: [&str; 2]) -> String {
        let [(_, was), (_, is)] = &self.diagnoses;
        format!(
            "<h2>{} (A) against {} (B)</h2>\n<p><b>{}</b> <span class=note>{}</span></p>\n<p>{}</p>\n<figure>{}</figure>\n{}",
            escaped(a),
            escaped(b),
            escaped(&[vec![self.summary()], self.gaps()].concat().join(" ")),
            escaped(&self.method()),
            escaped(&format!("A: {was}. B: {is}.")),
            report::svg(&self.chart([a, b]), ""),
            report::table(&self.table()),
        )
    }

    /// One self-contained page on logs, each with its name, against the log called `baseline`.
    pub fn html(baseline: &str, others: &[(String, Self)]) -> String {
        let sections: String =
            others.iter().map(|(name, comparison)| comparison.section([baseline, name.as_str()])).collect();
        report::page(
            "Shot logs compared",
            &format!("<h1>Shot logs compared</h1>\n{sections}{}", report::intervals_note()),
        )
    }

    /// With the keys of a comparison of runs.
    pub fn json(&self) -> Map<String, Value> {
        let row = |change: &MetricChange| {
            self.rows[change.rows[0]].as_ref().map_or(json!({}), |label| json!({ "row": label }))
        };
        let fields = [
            ("regression", json!(!self.failures.is_empty())),
            ("failures", self.failures.iter().map(GateFailure::json).collect()),
            ("paired", json!(false)),
            ("diagnosis", json!({ "a": self.diagnoses[0].0, "b": self.diagnoses[1].0 })),
            ("changes", self.changes.iter().map(|change| change.json(&row(change))).collect()),
        ];
        fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }
}
