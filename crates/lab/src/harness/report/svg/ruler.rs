//! One axis of a drawing: from values to pixels, and where its ticks fall.

use crate::harness::ChartScale;
use crate::ticks;

pub struct Ruler<'a> {
    scale: &'a ChartScale,
    /// Logarithms, on a logarithmic scale.
    ends: [f64; 2],
    pub pixels: [f64; 2],
}

impl<'a> Ruler<'a> {
    /// `room` is the share of the extent left free past the highest value.
    pub fn new(scale: &'a ChartScale, values: impl Iterator<Item = f64>, room: f64) -> Self {
        let places = values.chain(scale.reaches.iter().copied()).map(|value| place(scale, value));
        let (low, high) = places
            .filter(|place| place.is_finite())
            .fold((f64::MAX, f64::MIN), |(low, high), place| (low.min(place), high.max(place)));
        let ends = match high - low {
            _ if !scale.categories.is_empty() => [-0.5, scale.categories.len() as f64 - 0.5],
            _ if low > high => [0.0, 1.0],
            extent if extent <= 1e-9 * high.abs() => [low - if low == 0.0 { 0.0 } else { 1.0 }, high + 1.0],
            extent => [if low == 0.0 { low } else { low - 0.03 * extent }, high + room * extent],
        };
        Self { scale, ends, pixels: [0.0, 1.0] }
    }

    pub fn pixel(&self, value: f64) -> f64 {
        let share = (place(self.scale, value) - self.ends[0]) / (self.ends[1] - self.ends[0]);
        self.pixels[0] + if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) } * (self.pixels[1] - self.pixels[0])
    }

    /// The width of one category.
    pub fn pitch(&self) -> f64 {
        (self.pixels[1] - self.pixels[0]).abs() / self.scale.categories.len().max(1) as f64
    }

    pub fn ticks(&self) -> Vec<(f64, String)> {
        if !self.scale.categories.is_empty() {
            let every = self.scale.categories.len().div_ceil(60);
            let named = self.scale.categories.iter().enumerate().step_by(every);
            return named.map(|(index, name)| (index as f64, name.clone())).collect();
        }
        let most = ((self.pixels[1] - self.pixels[0]).abs() / 40.0).clamp(3.0, 8.0);
        let values = ticks::round_values(self.ends, most, self.scale.log);
        values.into_iter().map(|value| (value, ticks::label(value))).collect()
    }
}

fn place(scale: &ChartScale, value: f64) -> f64 {
    if scale.log { libm::log10(value) } else { value }
}
