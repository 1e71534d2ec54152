//! A waterfall as data: stretches of time, each of which starts where the one before it ended.

use hitlab_sim::time::{Instant, Span};
use serde_json::{Value as Json, json};

use super::stages::DelayStage;

#[derive(Clone, Debug, PartialEq)]
pub struct Waterfall {
    pub title: &'static str,
    pub sections: Vec<WaterfallSection>,
    /// What the stages come to.
    pub totals: Vec<WaterfallTotal>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WaterfallSection {
    pub title: &'static str,
    pub steps: Vec<WaterfallStep>,
}

/// Its times count from the start of the waterfall. One that gains time ends before it starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaterfallStep {
    pub stage: DelayStage,
    pub start: Span,
    pub end: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaterfallTotal {
    /// Its name in JSON.
    pub key: &'static str,
    pub label: &'static str,
    pub start: Span,
    pub end: Span,
}

impl WaterfallSection {
    /// The steps that took time. If none did, the first, so that the title does not stand over nothing.
    pub fn shown(&self) -> Vec<&WaterfallStep> {
        let busy: Vec<&WaterfallStep> = self.steps.iter().filter(|step| !step.is_idle()).collect();
        if busy.is_empty() { self.steps.iter().take(1).collect() } else { busy }
    }
}

impl WaterfallStep {
    pub fn ms(&self) -> f64 {
        (self.end - self.start).ms()
    }

    /// Whether it took too little time to show in tenths of a millisecond.
    pub fn is_idle(&self) -> bool {
        self.ms().abs() < 0.05
    }
}

impl WaterfallTotal {
    pub fn ms(&self) -> f64 {
        (self.end - self.start).ms()
    }
}

impl Waterfall {
    /// With the title of its section.
    pub fn steps(&self) -> impl Iterator<Item = (&'static str, &WaterfallStep)> {
        self.sections.iter().flat_map(|section| section.steps.iter().map(|step| (section.title, step)))
    }

    /// The earliest and the latest time in it, in milliseconds.
    pub fn extent_ms(&self) -> [f64; 2] {
        let steps = self.steps().map(|(_, step)| [step.start, step.end]);
        let times = steps.chain(self.totals.iter().map(|total| [total.start, total.end])).flatten();
        times.fold([0.0, 0.0], |[first, last], time| [time.ms().min(first), time.ms().max(last)])
    }

    pub fn json(&self) -> Json {
        let stage = |(section, step): (&str, &WaterfallStep)| json!({ "section": section, "stage": step.stage.key, "start_ms": step.start.ms(), "ms": step.ms() });
        let totals = self.totals.iter().map(|total| (total.key.to_owned(), json!(total.ms())));
        Json::Object(totals.chain([("stages".to_owned(), self.steps().map(stage).collect())]).collect())
    }
}

/// Builds the sections from the true times at which things happened.
pub struct StageChain {
    origin: Instant,
    pub at: Instant,
    pub sections: Vec<WaterfallSection>,
}

impl StageChain {
    pub fn from(origin: Instant) -> Self {
        Self { origin, at: origin, sections: Vec::new() }
    }

    pub fn section(&mut self, title: &'static str) {
        self.sections.push(WaterfallSection { title, steps: Vec::new() });
    }

    pub fn until(&mut self, stage: DelayStage, end: Instant) {
        let step = WaterfallStep { stage, start: self.at - self.origin, end: end - self.origin };
        self.sections.last_mut().expect("a section has been begun").steps.push(step);
        self.at = end;
    }

    pub fn total(&self, key: &'static str, label: &'static str, [start, end]: [Instant; 2]) -> WaterfallTotal {
        WaterfallTotal { key, label, start: start - self.origin, end: end - self.origin }
    }
}
