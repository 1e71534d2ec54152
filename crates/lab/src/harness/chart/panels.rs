//! Which axes split a plot into panels, and how the panels come to share their scales.

use super::model::{Chart, ChartForm, ChartScale, Multiples, NamedRun};
use crate::harness::run::Run;
use crate::harness::swept::SweptAxis;

/// As many lines as there are colors.
const MOST_SERIES: usize = 8;
const MOST_PANELS: usize = 36;
/// Beside the weighted line.
pub const MOST_GROUPS_IN_A_PLOT: usize = 6;

/// The style of a line among groups, where line 0 is the weighted one. No group takes that one's color.
pub fn group_style(line: usize) -> usize {
    line + line.saturating_sub(1) / (MOST_SERIES - 1)
}

/// One panel's value of each axis that splits the plot, as the axis and the place in it.
#[derive(Clone, Default)]
pub struct PanelSlice<'a>(Vec<(&'a SweptAxis, usize)>);

impl PanelSlice<'_> {
    pub fn fixes(&self, key: &str) -> bool {
        self.0.iter().any(|(axis, _)| axis.key == key)
    }

    /// A run that does not vary an axis is in the panels of all its values.
    pub fn holds(&self, run: &Run, row: usize) -> bool {
        self.0.iter().all(|(axis, at)| {
            let own = run.sweep.varied().find(|own| own.key == axis.key);
            own.is_none_or(|own| own.names[run.sweep.position(row, own)] == axis.names[*at])
        })
    }

    fn title(&self) -> String {
        self.0.iter().map(|(axis, at)| axis.phrase(*at)).collect::<Vec<_>>().join(", ")
    }
}

/// The axes that vary in any run, once each, other than those that are `shown` already.
pub fn remaining<'a>(runs: &[NamedRun<'a>], shown: &[&SweptAxis]) -> Vec<&'a SweptAxis> {
    let mut axes: Vec<&SweptAxis> = Vec::new();
    for axis in runs.iter().flat_map(|named| named.run.sweep.varied()) {
        axes.extend(axes.iter().chain(shown).all(|known| known.key != axis.key).then_some(axis));
    }
    axes
}

/// One axis goes across and one makes the lines. These are the rest.
pub fn beyond_the_lines<'a>(runs: &[NamedRun<'a>], across: Option<&SweptAxis>) -> Vec<&'a SweptAxis> {
    let mut axes = remaining(runs, across.as_slice());
    let has_room = |axis: &SweptAxis| axis.levels.len() * runs.len() <= MOST_SERIES;
    let roomy = (0..axes.len()).rev().filter(|at| has_room(axes[*at])).max_by_key(|at| axes[*at].levels.len());
    let shortest = || (0..axes.len()).filter(|_| runs.len() == 1).min_by_key(|at| axes[*at].levels.len());
    roomy.or_else(shortest).map(|lined| axes.remove(lined));
    axes
}

impl Multiples {
    /// A panel for each combination of the values of `axes`. `chart` gives each the title of the whole.
    pub(super) fn split<'a>(
        runs: &[NamedRun<'a>],
        axes: &[&'a SweptAxis],
        chart: impl Fn(&PanelSlice<'a>) -> Chart,
    ) -> Self {
        let values: Vec<_> = axes.iter().map(|axis| values_of(runs, &axis.key)).collect();
        let mut slices = vec![PanelSlice::default()];
        for values in &values {
            let with = |slice: &PanelSlice<'a>, value| PanelSlice([&slice.0[..], &[value]].concat());
            let all = slices.iter().flat_map(|slice| values.iter().map(move |value| with(slice, *value)));
            slices = all.take(MOST_PANELS).collect();
        }
        let mut panels: Vec<Chart> = slices.iter().map(chart).collect();
        let Some(last) = values.last() else { return panels.remove(0).into() };

        let count = values.iter().map(Vec::len).fold(1, usize::saturating_mul);
        let left_out =
            if count > MOST_PANELS { format!(": the first {MOST_PANELS} of {count} panels") } else { String::new() };
        let title = panels[0].title.clone() + &left_out;
        panels.iter_mut().zip(&slices).for_each(|(panel, slice)| panel.title = slice.title());
        share_scale(&mut panels, 0, |chart| &mut chart.x);
        share_scale(&mut panels, 1, |chart| &mut chart.y);
        let is_crowded = matches!(panels[0].form, ChartForm::Bars) && !panels[0].groups.is_empty();
        Self { title, panels, columns: if is_crowded || matches!(last.len(), 2 | 4) { 2 } else { 3 } }
    }

    /// Deals the lines of many groups out to several panels, each of which repeats the first, weighted one.
    pub(super) fn with_fewer_groups_each(self) -> Self {
        let parts = |panel: &Chart| (panel.traces.len() - 1).div_ceil(MOST_GROUPS_IN_A_PLOT);
        if self.panels.iter().all(|panel| parts(panel) < 2 || matches!(panel.form, ChartForm::Points)) {
            return self;
        }
        let mut panels = Vec::new();
        for panel in &self.panels {
            let (whole, groups) = panel.traces.split_at(1);
            let (each, own) = (groups.len().div_ceil(parts(panel).max(1)).max(1), &panel.title);
            for first in (0..groups.len().max(1)).step_by(each) {
                let end = (first + each).min(groups.len());
                let which = format!("{} to {end}", first + 1);
                let title = match self.panels.len() {
                    1 => format!("Groups {which}"),
                    _ if parts(panel) < 2 => own.clone(),
                    _ => format!("{own}, groups {which}"),
                };
                panels.push(Chart { title, traces: [whole, &groups[first..end]].concat(), ..panel.clone() });
            }
        }
        share_scale(&mut panels, 1, |chart| &mut chart.y);
        Self { panels, columns: 2, ..self }
    }
}

/// Over all runs.
fn values_of<'a>(runs: &[NamedRun<'a>], key: &str) -> Vec<(&'a SweptAxis, usize)> {
    let mut values: Vec<(&SweptAxis, usize)> = Vec::new();
    for axis in runs.iter().flat_map(|named| named.run.sweep.varied()).filter(|axis| axis.key == key) {
        for (at, name) in axis.names.iter().enumerate() {
            values.extend(values.iter().all(|(known, place)| known.names[*place] != *name).then_some((axis, at)));
        }
    }
    values
}

fn share_scale(panels: &mut [Chart], side: usize, scale: fn(&mut Chart) -> &mut ChartScale) {
    let (mut ends, mut log) = (None::<[f64; 2]>, true);
    for panel in panels.iter_mut().filter(|panel| panel.points().next().is_some()) {
        let drawn = std::mem::take(&mut panel.extents()[side]);
        log &= scale(panel).log;
        for value in drawn.iter().chain(&scale(panel).reaches) {
            ends = Some(ends.map_or([*value; 2], |[low, high]| [low.min(*value), high.max(*value)]));
        }
    }
    if let Some(ends) = ends {
        panels.iter_mut().map(scale).for_each(|scale| (scale.reaches, scale.log) = (ends.to_vec(), log));
    }
}
