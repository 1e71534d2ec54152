//! What a calibration found, in figures, in words and as a scenario file.

use hitlab_schema::document;
use hitlab_sim::assets::scenario::Scenario;
use serde_json::{Map, Value as Json, json};

use super::measurements::Measurements;
use super::stages::{StageFreedom, UncertainStage};
use crate::harness::{About, AxisLevel, counted};

pub struct Calibration {
    pub about: &'static About,
    pub measurements: Measurements,
    /// One for each of the measurements' rows. Every figure is simulated.
    pub predictions: Vec<RowPrediction>,
    /// The stages that change the result, each with the value that it got.
    pub fitted: Vec<(UncertainStage, f64)>,
    /// In each set, one stage can stand in for the others.
    pub inseparable: Vec<Vec<UncertainStage>>,
    /// The stages that do not change the result.
    pub unseen: Vec<UncertainStage>,
    /// The scenario as it was measured, with the fitted values.
    pub(super) played: Scenario,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RowPrediction {
    pub before: f64,
    pub after: f64,
    /// From a fit to the other rows alone. `None` if there are none.
    pub held_out: Option<f64>,
}

impl Calibration {
    /// Mean absolute errors: before the fit, after it, and on rows left out of it.
    pub fn errors(&self) -> [Option<f64>; 3] {
        let mean = |of: fn(&RowPrediction) -> Option<f64>| {
            let rows = self.measurements.rows.iter().zip(&self.predictions);
            let total: Option<f64> = rows.map(|(row, predicted)| Some((of(predicted)? - row.mean()).abs())).sum();
            Some(total? / self.predictions.len() as f64)
        };
        [mean(|row| Some(row.before)), mean(|row| Some(row.after)), mean(|row| row.held_out)]
    }

    /// A result or an error, with its unit.
    pub fn quantity(&self, value: Option<f64>) -> String {
        let metric = self.measurements.metric;
        value.map_or("unknown".to_owned(), |value| {
            format!("{} {}", metric.figure(value), metric.unit).trim_end().to_owned()
        })
    }

    pub fn summary(&self) -> String {
        let [before, after, held_out] = self.errors().map(|error| self.quantity(error));
        format!("Mean error: {before} before, {after} after, {held_out} on rows left out of the fit.")
    }

    /// What the figures do not tell, a sentence or two each.
    pub fn cautions(&self) -> Vec<String> {
        let names = |stages: &[UncertainStage]| stages.iter().map(|stage| stage.label).collect::<Vec<_>>().join(", ");
        let mut cautions: Vec<String> =
            self.inseparable.iter().map(|stages| format!("These rows cannot tell apart: {}.", names(stages))).collect();
        if !cautions.is_empty() {
            cautions.push(self.what_to_measure());
        }
        if !self.unseen.is_empty() {
            let (key, names) = (self.measurements.metric.key, names(&self.unseen));
            cautions.push(format!("Left as they were, since `{key}` does not show them clearly here: {names}."));
        }
        let at_limit = self.at_limit().map(|stage| {
            format!("{} is at the end of its range, {}. Check the rates and the method.", stage.label, stage.range())
        });
        cautions.into_iter().chain(at_limit).collect()
    }

    fn what_to_measure(&self) -> String {
        let varies = |key: &&str| {
            let axes = self.measurements.axes();
            axes.iter().any(|axis| axis.key == *key && axis.values.iter().any(|value| *value != axis.values[0]))
        };
        let steady = [("tick_hz", "rows at another tick rate"), ("fps", "rows at another frame rate")];
        let mut ways: Vec<&str> = steady.into_iter().filter(|(key, _)| !varies(key)).map(|(_, way)| way).collect();
        ways.push(if self.about.name == "peek" { "a table of `rewind_ms` for `hitreg`" } else { "a table for `peek`" });
        format!("Trust each set's sum, not its parts. What can split them: {}.", ways.join("; "))
    }

    fn at_limit(&self) -> impl Iterator<Item = &UncertainStage> {
        let is_stopped = |(stage, value): &&(UncertainStage, f64)| {
            stage.freedom == StageFreedom::Amount && *value != stage.start && [0.0, stage.most].contains(value)
        };
        self.fitted.iter().filter(is_stopped).map(|(stage, _)| stage)
    }

    /// Headings, and a row for each fitted stage.
    pub fn stage_table(&self) -> (Vec<String>, Vec<Vec<String>>) {
        let row = |(stage, value): &(UncertainStage, f64)| {
            vec![stage.label.to_owned(), stage.quantity(stage.start), stage.quantity(*value), stage.range()]
        };
        (["Stage", "Before", "Fitted", "Range"].map(str::to_owned).into(), self.fitted.iter().map(row).collect())
    }

    /// Headings, and a row for each of the measurements'.
    pub fn row_table(&self) -> (Vec<String>, Vec<Vec<String>>) {
        let Measurements { keys, metric, rows } = &self.measurements;
        let results =
            ["Measured", "Before", "Fitted", "Left out"].map(|name| crate::harness::heading(name, metric.unit));
        let lines = rows.iter().zip(&self.predictions).map(|(row, predicted)| {
            let figures = [Some(row.mean()), Some(predicted.before), Some(predicted.after), predicted.held_out];
            let figures = figures.map(|figure| figure.map_or(String::new(), |figure| metric.figure(figure)));
            row.levels.iter().cloned().chain(figures).collect()
        });
        (keys.iter().cloned().chain(results).collect(), lines.collect())
    }

    pub fn json(&self) -> Json {
        let paths = |stages: &Vec<UncertainStage>| stages.iter().map(|stage| stage.path).collect::<Vec<_>>();
        let rows = self.measurements.rows.iter().zip(&self.predictions).map(|(row, predicted)| {
            let level =
                |text: &String| text.parse().map_or_else(|_| AxisLevel::Word(text.clone()), AxisLevel::Number).json();
            let results = [
                ("measured", json!(row.mean())),
                ("samples", json!(row.results.len())),
                ("before", json!(predicted.before)),
                ("after", json!(predicted.after)),
                ("held_out", json!(predicted.held_out)),
            ];
            let settings = self.measurements.keys.iter().cloned().zip(row.levels.iter().map(level));
            settings.chain(results.map(|(key, value)| (key.to_owned(), value))).collect::<Map<_, _>>()
        });
        let [before, after, held_out] = self.errors();
        json!({
            "bench": self.about.name,
            "result": self.measurements.metric.key,
            "fitted": self.fitted.iter().map(|(stage, value)| (stage.path.to_owned(), stage.json(*value))).collect::<Map<_, _>>(),
            "error_before": before,
            "error_after": after,
            "error_held_out": held_out,
            "inseparable": self.inseparable.iter().map(paths).collect::<Vec<_>>(),
            "unseen": paths(&self.unseen),
            "at_limit": self.at_limit().map(|stage| stage.path).collect::<Vec<_>>(),
            "cautions": self.cautions(),
            "rows": rows.collect::<Vec<_>>(),
        })
    }

    /// `start`, with the netcode and the machines that were measured. Its connections and its files stay.
    pub fn applied_to(&self, start: &Scenario) -> Scenario {
        let mut scenario = Scenario { netcode: self.played.netcode.clone(), ..start.clone() };
        for (seat, played) in scenario.seats_mut().into_iter().zip(self.played.seats()) {
            (seat.fps, seat.display_latency_ms) = (played.fps, played.display_latency_ms);
        }
        scenario
    }

    /// The file of [`Self::applied_to`], whose comments say what was fitted to the table called `table`.
    pub fn scenario_text(&self, start: &Scenario, table: &str) -> String {
        const CALIBRATED: &str = ", calibrated";
        let name = format!("{}{CALIBRATED}", start.name.trim_end_matches(CALIBRATED));
        let (rows, key) = (counted(self.predictions.len() as f64, "rows"), self.measurements.metric.key);
        let source = format!("From {:?}, with these fitted to {rows} of `{key}` in {table:?}:", start.name);
        let fitted = self.fitted.iter().map(|(stage, value)| format!("  {}: {}", stage.path, stage.text(*value)));
        let lines = [source].into_iter().chain(fitted).chain([self.summary()]).chain(self.cautions());
        let comments: String = lines.map(|line| format!("// {line}\n")).collect();
        let blank = format!("{comments}Scenario(\n    format: 1,\n)\n");
        document::patch(&blank, &Scenario { name, ..self.applied_to(start) }).expect("a blank scenario takes any edit")
    }
}
