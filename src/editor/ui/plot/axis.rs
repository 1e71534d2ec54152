//! A plot's axis: its name and unit, its extent, and where its ticks fall.

use hitlab_lab::ticks;

use crate::editor::ui::number_text;
use crate::editor::ui::text::with_unit;

#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PlotAxis {
    pub(super) name: String,
    pub(super) unit: String,
    fixed: Option<[f64; 2]>,
    included: Vec<f64>,
    log: bool,
    categories: Vec<String>,
}

impl PlotAxis {
    /// An axis that fits the data.
    pub fn new(name: impl Into<String>, unit: impl Into<String>) -> Self {
        Self { name: name.into(), unit: unit.into(), ..Self::default() }
    }

    /// Named places at 0, 1, 2 and so on.
    pub fn categories(name: impl Into<String>, categories: Vec<String>) -> Self {
        let last = categories.len().max(1) as f64 - 0.5;
        Self { categories, ..Self::new(name, "") }.range(-0.5, last)
    }

    /// Shows exactly this much, whatever the data.
    pub fn range(self, low: f64, high: f64) -> Self {
        Self { fixed: Some([low, high]), ..self }
    }

    /// Reaches at least this value. `include(0.0)` starts the axis at zero.
    pub fn include(mut self, value: f64) -> Self {
        self.included.push(value);
        self
    }

    /// Equal ratios take equal space. Values of zero or less are left out.
    pub fn log(self) -> Self {
        Self { log: true, ..self }
    }

    pub(super) fn title(&self) -> String {
        match (self.name.is_empty(), self.unit.is_empty()) {
            (false, false) => format!("{} ({})", self.name, self.unit),
            _ => format!("{}{}", self.name, self.unit),
        }
    }

    /// From a value to its place along the axis.
    pub(super) fn place(&self, value: f64) -> f64 {
        // The compiler would work out the standard `log10` for a linear axis too, and for every point.
        if self.log { libm::log10(value) } else { value }
    }

    pub(super) fn value(&self, place: f64) -> f64 {
        if self.log { 10_f64.powf(place) } else { place }
    }

    /// The places that the axis spans, with a little room past the data so that markers are whole.
    pub(super) fn extent(&self, values: impl Iterator<Item = f64>, margin: f64) -> [f64; 2] {
        if let Some([low, high]) = self.fixed.map(|ends| ends.map(|end| self.place(end)))
            && low < high
            && (high - low).is_finite()
        {
            return [low, high];
        }
        let places = values.chain(self.included.iter().copied()).map(|value| self.place(value));
        let (low, high) = places
            .filter(|place| place.is_finite())
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), place| (low.min(place), high.max(place)));
        if low > high {
            return [0.0, 1.0];
        }
        let room = if high - low > 1e-9 * high.abs() { (high - low) * margin } else { (high.abs() * 0.1).max(1.0) };
        [if low == 0.0 && !self.log { 0.0 } else { low - room }, high + room]
    }

    /// Round places between `low` and `high`, at most about `most` of them, with their labels.
    pub(super) fn ticks(&self, extent: [f64; 2], most: f32) -> Vec<(f64, String)> {
        let ticks = self.round_places(extent, most);
        // One tick alone gives no scale.
        if ticks.len() < 2 { self.round_places(extent, most.max(2.0) * 1.6) } else { ticks }
    }

    fn round_places(&self, [low, high]: [f64; 2], most: f32) -> Vec<(f64, String)> {
        let most = f64::from(most.clamp(2.0, 40.0));
        if !self.categories.is_empty() {
            let named = self.categories.iter().enumerate().map(|(index, name)| (index as f64, name.clone()));
            return named.filter(|(place, _)| (low..=high).contains(place)).collect();
        }
        let values = ticks::round_values([low, high], most, self.log);
        values.into_iter().map(|value| (self.place(value), ticks::label(value))).collect()
    }

    /// A value as an exported table gives it. Most come from single precision, whose noise seven digits leave out.
    pub(super) fn cell(&self, value: f64) -> String {
        match self.categories.get(value.round().max(0.0) as usize) {
            Some(name) => name.clone(),
            None => format!("{value:.6e}").parse::<f64>().expect("a number was written").to_string(),
        }
    }

    /// A value as the hover readout gives it.
    pub(super) fn reading(&self, value: f64) -> String {
        match self.categories.get(value.round().max(0.0) as usize) {
            Some(name) => name.clone(),
            None => with_unit(&number_text(value, 4), &self.unit),
        }
    }
}
