//! Which axis goes across a plot, and which rows then make one line.

use super::model::NamedRun;
use super::panels::PanelSlice;
use crate::harness::axis::AxisValues;
use crate::harness::metric::Metric;
use crate::harness::run::Run;
use crate::harness::swept::SweptAxis;

/// The axis to put across: the one asked for if it varies, else the numeric one with the most values.
pub fn across<'a>(runs: &[NamedRun<'a>], wanted: &str) -> Option<&'a SweptAxis> {
    let varied: Vec<&SweptAxis> = runs.iter().flat_map(|shown| shown.run.sweep.varied()).collect();
    varied.into_iter().rev().max_by_key(|axis| (axis.key == wanted, axis.is_numeric(), axis.levels.len()))
}

/// Rows of one panel that share everything but the axis across.
pub struct Family {
    pub name: String,
    /// The same in every panel and every plot.
    pub style: usize,
    pub run: usize,
    pub rows: Vec<usize>,
}

/// Unfinished rows are listed too, so that families keep their colors and places while results fill in.
pub fn families(runs: &[NamedRun], across: Option<&SweptAxis>, slice: &PanelSlice) -> Vec<Family> {
    let mut families: Vec<Family> = Vec::new();
    for (index, NamedRun { run, name }) in runs.iter().enumerate() {
        let is_other =
            |axis: &&SweptAxis| across.is_none_or(|across| across.key != axis.key) && !slice.fixes(&axis.key);
        let others: Vec<&SweptAxis> = run.sweep.varied().filter(is_other).collect();
        let mut places = std::collections::BTreeMap::new();
        for row in 0..run.sweep.cells() {
            let positions: Vec<usize> = others.iter().map(|axis| run.sweep.position(row, axis)).collect();
            let place = *places.entry(positions).or_insert_with_key(|positions| {
                let phrases = others.iter().zip(positions).map(|(axis, position)| axis.phrase(*position));
                let name: Vec<String> =
                    (runs.len() > 1).then(|| (*name).to_owned()).into_iter().chain(phrases).collect();
                let own =
                    if let ([_], [axis]) = (runs, &others[..]) { word_style(run, axis, positions[0]) } else { None };
                let style = own.unwrap_or(families.len());
                families.push(Family { name: name.join(", "), style, run: index, rows: Vec::new() });
                families.len() - 1
            });
            families[place].rows.extend(slice.holds(run, row).then_some(row));
        }
    }
    families.retain(|family| !family.rows.is_empty());
    families
}

/// A word such as `exact` has one color in every run, whatever is swept beside it.
fn word_style(run: &Run, axis: &SweptAxis, position: usize) -> Option<usize> {
    let AxisValues::Words(words) = run.about().axis(&axis.key)?.takes else { return None };
    words.iter().position(|word| *word == axis.names[position])
}

/// A row's value on the axis across, in short. Another run may not sweep that axis.
pub fn name_on(run: &Run, row: usize, across: &SweptAxis) -> String {
    match run.sweep.axes().iter().find(|axis| axis.key == across.key) {
        Some(axis) => axis.names[run.sweep.position(row, axis)].clone(),
        None => run.sweep.level(row, &across.key).map(|level| level.to_string()).unwrap_or_default(),
    }
}

pub fn by(metric: &Metric, across: Option<&SweptAxis>) -> String {
    across.map_or(metric.label.to_owned(), |axis| format!("{} by {}", metric.label, axis.label.to_lowercase()))
}
