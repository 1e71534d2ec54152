//! The tables that people read, for the terminal, the HTML report and the editor alike.

use crate::harness::phrasing::words;
use crate::harness::{
    Combine, Comparison, EVERYONE, Metric, MetricChange, MetricRole, Run, RunRow, SweptAxis, Verdict, describe_axis,
    heading,
};

#[derive(Clone, Debug, Default)]
pub struct ResultTable {
    pub header: Vec<String>,
    pub rows: Vec<Vec<ResultCell>>,
}

#[derive(Clone, Debug, Default)]
pub struct ResultCell {
    pub text: String,
    /// What it sorts by, if it is a number.
    pub value: Option<f64>,
    pub verdict: Option<Verdict>,
    /// An interval, which is set in quieter type.
    pub aside: bool,
}

impl ResultCell {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn number(value: Option<f64>, text: String) -> Self {
        Self { value, ..Self::text(text) }
    }

    pub fn interval(metric: &Metric, ends: Option<[f64; 2]>) -> Self {
        let text = ends.map(|[low, high]| format!("{} to {}", metric.figure(low), metric.figure(high)));
        Self { aside: true, ..Self::number(ends.map(|[low, _]| low), text.unwrap_or_else(|| "-".to_owned())) }
    }

    pub const CHANGE_HEADINGS: [&str; 7] = ["Result", "A", "B", "B - A", "95% interval", "Adjusted p", "Verdict"];

    /// The cells under [`Self::CHANGE_HEADINGS`].
    pub fn of_change(label: &str, change: &MetricChange) -> [Self; 7] {
        let MetricChange { metric, difference, verdict, p, .. } = change;
        let figure = |value: f64| Self::number(Some(value), metric.figure(value));
        let signed =
            format!("{}{}", if difference.change() > 0.0 { "+" } else { "" }, metric.figure(difference.change()));
        let p_text = p.map_or("-".to_owned(), |p| if p < 1e-4 { "<0.0001".to_owned() } else { format!("{p:.4}") });
        [
            Self::text(heading(label, metric.unit)),
            figure(difference.a),
            figure(difference.b),
            Self { verdict: Some(*verdict), ..Self::number(Some(difference.change()), signed) },
            Self::interval(metric, difference.ci95),
            Self { aside: true, ..Self::number(*p, p_text) },
            Self { verdict: Some(*verdict), ..Self::text(verdict.name()) },
        ]
    }
}

impl ResultTable {
    /// A row for each of [`Run::lines`]. `all` adds the metrics that a terminal has no room for.
    pub fn of_run(run: &Run, all: bool) -> Self {
        let sweep = &run.sweep;
        let mut metrics: Vec<&Metric> =
            run.about().metrics.iter().filter(|m| all || m.role == MetricRole::Main).collect();
        metrics.sort_by_key(|metric| (metric.role != MetricRole::Main, metric.combine == Combine::Counts));
        let has_interval = |metric: &Metric| metric.has_interval() && metric.role == MetricRole::Main;
        let mut header: Vec<String> = sweep.varied().map(|axis| axis.heading()).collect();
        let has_groups = sweep.has_population();
        header.extend(["Group", "Players (%)"].into_iter().filter(|_| has_groups).map(str::to_owned));
        for metric in &metrics {
            header.push(heading(&run.about().full_label(metric), metric.unit));
            header.extend(has_interval(metric).then(|| "95% interval".to_owned()));
        }
        let entries = |(cell, group): (usize, Option<usize>)| {
            let row = group.map_or(&*run.rows[cell], |group| &run.rows[cell].groups[group]);
            let levels = sweep.varied().map(|axis| (axis, sweep.position(cell, axis)));
            let label = |(axis, at): (&SweptAxis, usize)| {
                let remark = sweep.remark(cell, axis).unwrap_or_default();
                ResultCell::number(axis.levels[at].number(), format!("{}{remark}", axis.names[at]))
            };
            let mut entries: Vec<ResultCell> = levels.map(label).collect();
            if has_groups {
                let of = group.map(|group| &sweep.groups(cell)[group]);
                let (name, percent) = of.map_or((EVERYONE, 100.0), |group| (&group.name, 100.0 * group.share));
                entries.extend([ResultCell::text(name), ResultCell::number(Some(percent), format!("{percent:.1}"))]);
            }
            for metric in &metrics {
                entries.push(result(row, metric));
                let ends = row.estimate(metric).and_then(|estimate| estimate.ci95);
                entries.extend(has_interval(metric).then(|| ResultCell::interval(metric, ends)));
            }
            entries
        };
        Self { header, rows: run.lines().map(entries).collect() }
    }

    /// A row for each of `changes`, which belong to `comparison`, whose first run is `a`.
    pub fn of_changes<'a>(a: &Run, comparison: &Comparison, changes: impl Iterator<Item = &'a MetricChange>) -> Self {
        let described =
            comparison.matched_on.iter().map(|key| match a.sweep.axes().iter().find(|axis| axis.key == *key) {
                Some(axis) => (axis.label.clone(), axis.unit),
                None => describe_axis(a.about(), a.sweep.base(), key),
            });
        let fixed = ResultCell::CHANGE_HEADINGS.map(str::to_owned);
        let header = described.map(|(label, unit)| heading(&label, unit)).chain(fixed).collect();
        let entries = |change: &MetricChange| {
            let levels = change.levels.iter().map(|level| ResultCell::number(level.number(), level.to_string()));
            let each = if change.per_amount { ", each" } else { "" };
            let results = ResultCell::of_change(&(a.about().full_label(&change.metric) + each), change);
            levels.chain(results).collect()
        };
        Self { header, rows: changes.map(entries).collect() }
    }

    pub fn of_settings(comparison: &Comparison) -> Self {
        let rows = comparison.settings.iter().map(|setting| {
            [&heading(&setting.label, setting.unit), &setting.a, &setting.b, &setting.key].map(ResultCell::text).into()
        });
        Self { header: ["Setting", "A", "B", "Key"].map(str::to_owned).into(), rows: rows.collect() }
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().all(|row| row[column].value.is_some() || row[column].text == "-")
    }

    pub fn texts(&self) -> Vec<Vec<String>> {
        self.rows.iter().map(|row| row.iter().map(|entry| entry.text.clone()).collect()).collect()
    }
}

fn result(row: &RunRow, metric: &Metric) -> ResultCell {
    if metric.combine == Combine::Counts {
        let counts = row
            .tally
            .counts(metric)
            .into_iter()
            .map(|(name, count)| format!("{} {}", words(name), (count * 10.0).ceil() / 10.0));
        return ResultCell::text(counts.collect::<Vec<_>>().join(", "));
    }
    let value = row.estimate(metric).map(|estimate| estimate.value);
    ResultCell::number(value, value.map_or("-".to_owned(), |value| metric.figure(value)))
}
