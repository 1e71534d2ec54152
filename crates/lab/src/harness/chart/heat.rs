//! A metric over two axes, as colored tiles.

use super::model::{Chart, ChartForm, ChartPoint, ChartScale, ChartSeries, Heat, Multiples, NamedRun};
use super::panels::{PanelSlice, remaining};
use crate::harness::{Metric, SweptAxis};

impl Multiples {
    /// Any further axis makes panels, in which one color is one value.
    pub fn heat(named: NamedRun, metric: &Metric, axes: [&SweptAxis; 2]) -> Self {
        let run = named.run;
        let value = |row: usize| Some(run.rows[row].estimate(metric)?.value);
        let values = || (0..run.rows.len()).filter_map(value);
        let low = values().fold(f64::MAX, f64::min);
        let range = values().map(|value| value - low).fold(0.0, f64::max);
        let tile = |row: usize| {
            let (value, at) = (value(row)?, axes.map(|axis| run.sweep.position(row, axis) as f64));
            let level = if range < metric.resolution() { 0.5 } else { (value - low) / range };
            Some((ChartPoint { at, note: metric.figure(value), row, ..ChartPoint::default() }, level))
        };
        Self::split(&[named], &remaining(&[named], &axes), |slice: &PanelSlice| {
            let (points, levels) = (0..run.rows.len()).filter(|row| slice.holds(run, *row)).filter_map(tile).unzip();
            let [x, y] = axes.map(|axis| ChartScale { categories: axis.names.clone(), ..ChartScale::of_axis(axis) });
            Chart {
                title: format!("{} by {} and {}", metric.heading(), x.label.to_lowercase(), y.label.to_lowercase()),
                x,
                y,
                form: ChartForm::Heat(Heat { levels }),
                traces: vec![ChartSeries { name: String::new(), style: 0, dashed: false, points }],
                groups: Vec::new(),
            }
        })
    }
}

/// A tile's color in sRGB, and whether text on it must be dark. Lightness rises evenly, so it reads in grey too.
pub fn ramp(level: f64) -> ([u8; 3], bool) {
    const STOPS: [[f64; 3]; 5] =
        [[38.0, 34.0, 72.0], [56.0, 74.0, 134.0], [52.0, 120.0, 160.0], [72.0, 168.0, 170.0], [156.0, 214.0, 186.0]];
    let place = level.clamp(0.0, 1.0) * 4.0;
    let below = (place as usize).min(3);
    let mix = |channel: usize| {
        STOPS[below][channel] + (STOPS[below + 1][channel] - STOPS[below][channel]) * (place - below as f64)
    };
    ([0, 1, 2].map(|channel| mix(channel).round() as u8), level > 0.6)
}
