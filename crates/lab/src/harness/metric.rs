//! A result that an experiment reports: its name and unit, which way is better, and how trials combine.

/// The unit of a value that runs from 0 to 1 in files, and is shown in percent.
pub const SHARE: &str = "%";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metric {
    /// Its name in JSON and in run files.
    pub key: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    pub combine: Combine,
    pub better: Better,
    pub role: MetricRole,
    /// Decimals shown. A difference too small to show is never called real.
    pub decimals: usize,
    /// It can be negative. Otherwise an interval stops at zero, unless a trial went below it.
    pub signed: bool,
    /// A sound run may have no value for it, because what it measures never happened.
    pub needs_an_event: bool,
    /// A trial's start and end weigh on it, so trials of unequal length cannot be compared.
    pub depends_on_trial_length: bool,
    /// Of named counts, the usual names. Each has one color in every plot.
    pub usual_names: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    /// Successes over attempts, both whole numbers, pooled over trials.
    Rate,
    /// The mean of the trials' values, or the sum of their totals over the sum of their counts.
    Mean,
    /// Only for an amount in trials.
    Median,
    Sum,
    Max,
    /// Sums by name.
    Counts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Better {
    Higher,
    Lower,
    /// A change is never a regression.
    Neither,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MetricRole {
    /// A column of the printed table.
    Main,
    /// Left out of the printed table, and present everywhere else.
    Detail,
    /// One of the values that add up to the named metric.
    PartOf(&'static str),
    /// What a formula predicts for the named metric.
    ReferenceFor(&'static str),
}

impl Metric {
    const fn new(key: &'static str, label: &'static str, unit: &'static str, combine: Combine) -> Self {
        Self {
            key,
            label,
            unit,
            combine,
            better: Better::Neither,
            role: MetricRole::Main,
            decimals: 1,
            signed: false,
            needs_an_event: false,
            depends_on_trial_length: false,
            usual_names: &[],
        }
    }

    pub const fn rate(key: &'static str, label: &'static str) -> Self {
        Self::new(key, label, SHARE, Combine::Rate)
    }

    pub const fn mean(key: &'static str, label: &'static str, unit: &'static str) -> Self {
        Self::new(key, label, unit, Combine::Mean)
    }

    pub const fn median(key: &'static str, label: &'static str, unit: &'static str) -> Self {
        Self::new(key, label, unit, Combine::Median)
    }

    pub const fn max(key: &'static str, label: &'static str, unit: &'static str) -> Self {
        Self::new(key, label, unit, Combine::Max)
    }

    pub const fn sum(key: &'static str, label: &'static str) -> Self {
        Self::new(key, label, "", Combine::Sum).decimals(0)
    }

    pub const fn counts(key: &'static str, label: &'static str) -> Self {
        Self::new(key, label, "", Combine::Counts).decimals(0)
    }

    pub const fn usually(self, usual_names: &'static [&'static str]) -> Self {
        Self { usual_names, ..self }
    }

    pub const fn higher_is_better(self) -> Self {
        Self { better: Better::Higher, ..self }
    }

    pub const fn lower_is_better(self) -> Self {
        Self { better: Better::Lower, ..self }
    }

    pub const fn detail(self) -> Self {
        Self { role: MetricRole::Detail, ..self }
    }

    pub const fn part_of(self, whole: &'static str) -> Self {
        Self { role: MetricRole::PartOf(whole), ..self }
    }

    pub const fn reference_for(self, measured: &'static str) -> Self {
        Self { role: MetricRole::ReferenceFor(measured), ..self }
    }

    pub const fn decimals(self, decimals: usize) -> Self {
        Self { decimals, ..self }
    }

    pub const fn signed(self) -> Self {
        Self { signed: true, ..self }
    }

    pub const fn needing_an_event(self) -> Self {
        Self { needs_an_event: true, ..self }
    }

    pub const fn depending_on_trial_length(self) -> Self {
        Self { depends_on_trial_length: true, ..self }
    }

    pub fn has_interval(&self) -> bool {
        matches!(self.combine, Combine::Rate | Combine::Mean | Combine::Median)
            && !matches!(self.role, MetricRole::ReferenceFor(_))
    }

    /// What a stored value is multiplied by to be shown in its unit.
    pub fn scale(&self) -> f64 {
        if self.unit == SHARE { 100.0 } else { 1.0 }
    }

    /// The smallest change of a stored value that shows.
    pub fn resolution(&self) -> f64 {
        0.5 / libm::pow(10.0, self.decimals as f64) / self.scale()
    }

    /// A stored value as it is shown, without its unit. Only all is 100%, and only none is 0%.
    pub fn figure(&self, value: f64) -> String {
        let near = |end: f64| value != end && (value - end).abs() < self.resolution();
        let value = match self.combine {
            Combine::Rate if near(1.0) => 1.0 - 2.0 * self.resolution(),
            Combine::Rate if near(0.0) && value > 0.0 => 2.0 * self.resolution(),
            _ if near(0.0) => 0.0,
            _ => value,
        };
        format!("{:.*}", self.decimals, value * self.scale() + 0.0)
    }

    /// The label with its unit, to head a column or an axis.
    pub fn heading(&self) -> String {
        heading(self.label, self.unit)
    }
}

pub fn heading(label: &str, unit: &str) -> String {
    if unit.is_empty() { label.to_owned() } else { format!("{label} ({unit})") }
}
