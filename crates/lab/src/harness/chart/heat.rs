//! A metric over two axes, as colored tiles.

use super::model::{Chart, ChartForm, ChartPoint, ChartScale, ChartSeries, Heat, NamedRun};
use crate::harness::{Metric, SweptAxis};

impl Chart {
    /// Any further axis stays at the value that it has in the cell `through`.
    pub fn heat(NamedRun { run, .. }: NamedRun, metric: &Metric, axes: [&SweptAxis; 2], through: usize) -> Self {
        let sweep = &run.sweep;
        let others = sweep.varied().filter(|axis| axes.iter().all(|shown| shown.key != axis.key));
        let in_slice =
            |row: &usize| others.clone().all(|axis| sweep.position(*row, axis) == sweep.position(through, axis));
        let tile = |row: usize| {
            let value = run.rows[row].estimate(metric)?.value;
            let at = axes.map(|axis| sweep.position(row, axis) as f64);
            Some((ChartPoint { at, note: metric.figure(value), row, ..ChartPoint::default() }, value))
        };
        let (points, values): (Vec<ChartPoint>, Vec<f64>) =
            (0..run.rows.len()).filter(in_slice).filter_map(tile).unzip();
        let low = values.iter().copied().fold(f64::MAX, f64::min);
        let range = values.iter().map(|value| value - low).fold(0.0, f64::max);
        let levels = values.iter().map(|value| if range < metric.resolution() { 0.5 } else { (value - low) / range });
        let slice: String =
            others.clone().map(|axis| format!(", {}", axis.phrase(sweep.position(through, axis)))).collect();
        let [x, y] = axes.map(|axis| ChartScale {
            label: axis.label.clone(),
            unit: axis.unit,
            categories: axis.names.clone(),
            ..ChartScale::default()
        });
        Self {
            title: format!("{} by {} and {}{slice}", metric.heading(), x.label.to_lowercase(), y.label.to_lowercase()),
            x,
            y,
            form: ChartForm::Heat(Heat { levels: levels.collect() }),
            traces: vec![ChartSeries { name: String::new(), style: 0, dashed: false, points }],
            groups: Vec::new(),
        }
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
