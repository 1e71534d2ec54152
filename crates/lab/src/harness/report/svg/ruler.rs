//! One axis of a drawing: from values to pixels, and where its ticks fall.

use crate::harness::ChartScale;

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
        let [low, high] = self.ends;
        if !self.scale.categories.is_empty() {
            let every = self.scale.categories.len().div_ceil(60);
            let named = self.scale.categories.iter().enumerate().step_by(every);
            return named.map(|(index, name)| (index as f64, name.clone())).collect();
        }
        let values: Vec<f64> = if self.scale.log {
            let digits: &[f64] = if high - low > 3.5 { &[1.0] } else { &[1.0, 2.0, 5.0] };
            let decades = (low.floor() as i32..=high as i32).map(|decade| libm::exp10(decade.into()));
            decades.flat_map(|decade| digits.iter().map(move |digit| digit * decade)).collect()
        } else {
            let rough = (high - low) / 8.0;
            let decade = libm::exp10(libm::log10(rough).floor());
            let step = decade * [1.0, 2.0, 5.0].into_iter().find(|digit| digit * decade >= rough).unwrap_or(10.0);
            (0..12).map(|count| ((low / step).floor() + f64::from(count)) * step).collect()
        };
        let inside = values.into_iter().filter(|value| (low..=high).contains(&place(self.scale, *value)));
        inside.map(|value| (value, label(value))).collect()
    }
}

fn place(scale: &ChartScale, value: f64) -> f64 {
    if scale.log { libm::log10(value) } else { value }
}

fn label(value: f64) -> String {
    let (divisor, suffix) = match value.abs() {
        1e6.. => (1e6, "M"),
        1e4.. => (1e3, "k"),
        _ => (1.0, ""),
    };
    format!("{}{suffix}", (value / divisor) as f32 + 0.0)
}
