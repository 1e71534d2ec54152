//! What a cell's trials come to together.

use std::fmt::Write;

use hitlab_schema::{Kind, Problems, Reflect, Value, record};
use serde_json::{Map, Value as Json, json};

use super::experiment::About;
use super::level::json_number;
use super::measured::{Measured, MeasuredValue};
use super::metric::{Combine, Metric};
use super::statistics::{Estimate, TrialSample};

record! {
    /// The trials of one cell.
    pub struct Tally {
        /// Simulated time, over all trials.
        simulated_s: f64 = 0.0 => ("Simulated time", "s", 0.0..=1e15),
        /// One for each metric, and one for each name of a metric of named counts.
        columns: Vec<Column> = Vec::new() => ("Columns"),
    }
}

record! {
    /// One metric in each trial.
    pub struct Column {
        /// The metric's key, or `key.name` for a named count.
        key: String = String::new() => ("Key"),
        /// For each trial a value, `total/count`, or `-` for none.
        trials: TrialSamples = TrialSamples::default() => ("Trials"),
    }
}

impl Tally {
    pub fn of(about: &About, trials: impl IntoIterator<Item = Measured>) -> Self {
        let trials: Vec<Measured> = trials.into_iter().collect();
        let mut tally = Self::default();
        for (index, measured) in trials.iter().enumerate() {
            tally.add(about, measured, index, trials.len());
        }
        tally
    }

    /// Pools a trial into one of `slots` samples.
    pub fn add(&mut self, about: &About, measured: &Measured, slot: usize, slots: usize) {
        self.simulated_s += measured.simulated_s;
        for MeasuredValue { key, name, sample } in &measured.entries {
            let combine = about.metric(key).map(|metric| metric.combine);
            debug_assert!(combine.is_some(), "`{}` declares no metric `{key}`", about.name);
            let key = if name.is_empty() { (*key).to_owned() } else { format!("{key}.{name}") };
            let summed = matches!(combine, Some(Combine::Sum | Combine::Counts));
            let place = self.columns.iter().position(|column| column.key == key).unwrap_or_else(|| {
                let blank = TrialSample { total: 0.0, weight: f64::from(summed) };
                self.columns.push(Column { key, trials: TrialSamples(vec![blank; slots]) });
                self.columns.len() - 1
            });
            let pooled = &mut self.columns[place].trials.0[slot];
            *pooled = match combine {
                _ if summed => TrialSample { total: pooled.total + sample.total, weight: 1.0 },
                Some(Combine::Max) if pooled.weight > 0.0 && pooled.total >= sample.total => *pooled,
                Some(Combine::Max) => *sample,
                _ => TrialSample { total: pooled.total + sample.total, weight: pooled.weight + sample.weight },
            };
        }
    }

    pub fn samples(&self, key: &str) -> &[TrialSample] {
        self.columns.iter().find(|column| column.key == key).map_or(&[], |column| &column.trials.0)
    }

    pub fn estimate(&self, metric: &Metric) -> Option<Estimate> {
        Estimate::of(metric, self.samples(metric.key))
    }

    /// The sums of a metric of named counts, by name.
    pub fn counts(&self, metric: &Metric) -> Vec<(&str, f64)> {
        let named = self.columns.iter().filter_map(|column| {
            let name = column.key.strip_prefix(metric.key)?.strip_prefix('.')?;
            Some((name, tidy(column.trials.0.iter().map(|sample| sample.total).sum())))
        });
        let mut counts: Vec<(&str, f64)> = named.collect();
        counts.sort_by_key(|(name, _)| *name);
        counts
    }

    /// The results of a row, as `--json` prints them.
    pub fn json(&self, about: &About) -> Map<String, Json> {
        self.json_with(about, |metric| self.estimate(metric))
    }

    pub(super) fn json_with(&self, about: &About, estimate: impl Fn(&Metric) -> Option<Estimate>) -> Map<String, Json> {
        let mut row = Map::new();
        for metric in about.metrics {
            if metric.combine == Combine::Counts {
                let counts = self.counts(metric).into_iter().map(|(name, count)| (name.to_owned(), json_number(count)));
                row.insert(metric.key.to_owned(), Json::Object(counts.collect()));
                continue;
            }
            let estimate = estimate(metric);
            let number = |value| if metric.decimals == 0 { json_number(value) } else { json!(value) };
            row.insert(metric.key.to_owned(), estimate.map_or(Json::Null, |estimate| number(estimate.value)));
            if metric.has_interval() {
                row.insert(format!("{}_ci95", metric.key), json!(estimate.and_then(|estimate| estimate.ci95)));
            }
        }
        row.insert("simulated_s".to_owned(), json!(self.simulated_s));
        row
    }
}

/// A weighted count without the noise of its sum: 1000, not 999.9999999999.
pub(super) fn tidy(count: f64) -> f64 {
    (count * 1e6).round() / 1e6
}

/// A column's samples. In a file they are one string, which is a tenth the size of a list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrialSamples(pub Vec<TrialSample>);

impl Reflect for TrialSamples {
    const SCHEMA: Kind = Kind::Text;

    fn to_value(&self) -> Value {
        let mut text = String::new();
        for TrialSample { total, weight } in &self.0 {
            // Writing to a string cannot fail.
            let _ = match *weight {
                0.0 => write!(text, "- "),
                1.0 => write!(text, "{total} "),
                _ => write!(text, "{total}/{weight} "),
            };
        }
        text.pop();
        Value::Text(text)
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::Text(text) = value else { return None };
        // What cannot be read is reported, with its place, by the check below.
        let number = |text: &str| text.parse().unwrap_or(f64::NAN);
        let sample = |word: &str| match word.split_once('/') {
            _ if word == "-" => TrialSample::default(),
            Some((total, weight)) => TrialSample { total: number(total), weight: number(weight) },
            None => TrialSample { total: number(word), weight: 1.0 },
        };
        Some(Self(text.split_whitespace().map(sample).collect()))
    }

    fn run_checks(&self, problems: &mut Problems) {
        let sound = |sample: &TrialSample| {
            *sample == TrialSample::default()
                || (sample.total.abs() < 1e100 && (1e-100..1e100).contains(&sample.weight))
        };
        if let Some(index) = self.0.iter().position(|sample| !sound(sample)) {
            problems.add("", format_args!("item {} is not a number, `total/count` or `-`", index + 1));
        }
    }
}
