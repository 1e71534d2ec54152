//! The stages that no configuration file states, and the range that each can really have.

use hitlab_schema::Value;
use hitlab_sim::assets::setup::Setup;
use serde_json::{Value as Json, json};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UncertainStage {
    /// In the scenario.
    pub path: &'static str,
    pub label: &'static str,
    pub(super) freedom: StageFreedom,
    /// The least is zero.
    pub(super) most: f64,
    pub(super) start: f64,
    unit: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum StageFreedom {
    Amount,
    /// 0 is the first of these and 1 the second.
    Switch([&'static str; 2]),
    /// It is never fitted, since a studio can look it up, but a wrong value would pass for another stage.
    Kept,
}

const SERVER_FRAME: &str = "netcode.pipeline.server_frame_ms";
const STAGES: [(&str, StageFreedom, f64); 9] = [
    ("netcode.input_buffer", StageFreedom::Amount, 6.0),
    ("netcode.pipeline.input_buffer_ms", StageFreedom::Amount, 100.0),
    ("netcode.pipeline.server_reads", StageFreedom::Switch(["OnArrival", "EachTick"]), 1.0),
    (SERVER_FRAME, StageFreedom::Amount, 50.0),
    ("netcode.pipeline.replication_ticks", StageFreedom::Amount, 2.0),
    ("netcode.pipeline.client_reads", StageFreedom::Switch(["OnArrival", "EachFrame"]), 1.0),
    ("netcode.pipeline.interp_ms", StageFreedom::Amount, 150.0),
    ("netcode.pipeline.smoothing_ms", StageFreedom::Kept, 100.0),
    ("victim.display_latency_ms", StageFreedom::Kept, 100.0),
];

impl UncertainStage {
    /// Of those that can be fitted.
    pub fn names() -> impl Iterator<Item = &'static str> {
        STAGES.iter().filter(|(_, freedom, _)| *freedom != StageFreedom::Kept).map(|(path, ..)| Self::name_of(path))
    }

    pub(super) fn name_of(path: &str) -> &str {
        path.rsplit('.').next().unwrap_or(path)
    }

    /// All that none of the `given` keys sets, starting from their values in `setup`.
    pub(super) fn all(setup: &Setup, given: &[&str], shortest_tick_ms: f64) -> Vec<Self> {
        let is_given = |path: &str| {
            let keys = given.iter().map(|key| key.trim_start_matches("scenario."));
            keys.into_iter().any(|key| key == path || Some(key) == path.strip_prefix("netcode."))
        };
        let stage = |(path, freedom, most): (&'static str, StageFreedom, f64)| {
            let (field, value) = setup.field(path).zip(setup.get(path)).expect("a scenario has this field");
            let start = match value {
                Value::Variant(_, index, _) => index as f64,
                number => number.to_string().parse().expect("the field holds a number"),
            };
            let most = if path == SERVER_FRAME { most.min(shortest_tick_ms.floor()) } else { most }.max(start);
            let label = if path.starts_with("victim.") { "Red's display latency" } else { field.label };
            Self { path, label, freedom, most, start, unit: field.unit }
        };
        STAGES.into_iter().filter(|(path, ..)| !is_given(path)).map(stage).collect()
    }

    /// To no more digits than a measurement can tell.
    pub(super) fn rounded(&self, value: f64) -> f64 {
        let steps = if self.unit == "ms" { 10.0 } else { 100.0 };
        if value == self.start { value } else { (value * steps).round() / steps + 0.0 }
    }

    /// As a file holds it.
    pub fn text(&self, value: f64) -> String {
        match self.freedom {
            StageFreedom::Switch(words) => words[value as usize].to_owned(),
            _ => value.to_string(),
        }
    }

    pub fn quantity(&self, value: f64) -> String {
        let text = self.text(value);
        let unit = if text == "1" && self.unit == "ticks" { "tick" } else { self.unit };
        format!("{text} {unit}").trim_end().to_owned()
    }

    pub fn range(&self) -> String {
        match self.freedom {
            StageFreedom::Switch(words) => words.join(" or "),
            _ => format!("0 to {}", self.quantity(self.most)),
        }
    }

    pub(super) fn json(&self, value: f64) -> Json {
        if let StageFreedom::Switch(_) = self.freedom { json!(self.text(value)) } else { json!(value) }
    }
}
