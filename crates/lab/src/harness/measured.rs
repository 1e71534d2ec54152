//! What one trial measured.

use hitlab_sim::judge::record::ShotRecord;

use super::statistics::TrialSample;

/// One trial's numbers. A metric that is left out, or is not finite, has no value in this trial.
#[derive(Clone, Debug, Default)]
pub struct Measured {
    pub simulated_s: f64,
    /// Every shot, in order, but only if the trial `keeps_shots`.
    pub shots: Vec<ShotRecord>,
    pub(super) entries: Vec<MeasuredValue>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct MeasuredValue {
    pub key: &'static str,
    pub name: &'static str,
    pub sample: TrialSample,
}

impl Measured {
    pub fn over(simulated_s: f64) -> Self {
        Self { simulated_s, ..Self::default() }
    }

    pub fn set(&mut self, key: &'static str, value: impl Into<f64>) -> &mut Self {
        self.ratio(key, value, 1.0)
    }

    /// For a rate, or for a mean over things that a trial has several of.
    pub fn ratio(&mut self, key: &'static str, total: impl Into<f64>, out_of: impl Into<f64>) -> &mut Self {
        let sample = TrialSample { total: total.into(), weight: out_of.into() };
        if sample.total.is_finite() && sample.weight.is_finite() && sample.weight > 0.0 {
            self.entries.push(MeasuredValue { key, name: "", sample });
        }
        self
    }

    /// What was set, or the ratio that was.
    pub fn value(&self, key: &str) -> Option<f64> {
        let entry = self.entries.iter().find(|entry| entry.key == key && entry.name.is_empty())?;
        Some(entry.sample.total / entry.sample.weight)
    }

    /// Adds to one name of a metric of named counts.
    pub fn count(&mut self, key: &'static str, name: &'static str, count: u32) -> &mut Self {
        if count > 0 {
            self.entries.push(MeasuredValue { key, name, sample: TrialSample { total: count.into(), weight: 0.0 } });
        }
        self
    }
}
