//! One gun's time to kill by range, before and after, as a small SVG picture.

use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::assets::zone::Zone;

use crate::ticks;
use crate::weapon::{Breakpoint, Victim, breakpoints, plotted_range_m};

const ACROSS: [f64; 2] = [46.0, 410.0];
/// From the bottom to the top.
const UP: [f64; 2] = [204.0, 44.0];
/// Where damage fades out, kills that take this much longer than the quickest would flatten the rest.
const TALLEST_MS: f64 = 3000.0;
/// A stretch that is narrower has no room for its shots.
const LABEL_WIDTH: f64 = 14.0;

struct KillAxes {
    farthest_m: f64,
    highest_ms: f64,
}

pub(super) fn kill_plot(fired: &[Weapon; 2], victim: Victim) -> String {
    let farthest_m = fired.iter().map(|weapon| plotted_range_m(weapon, 0.0)).fold(0.0, f64::max);
    let [before, after] = fired
        .each_ref()
        .map(|weapon| breakpoints(weapon, victim.posture(), victim.target(Zone::Chest, 0.0), farthest_m));
    let times = || before.iter().chain(&after).filter_map(|stretch| stretch.ttk_ms);
    let ceiling_ms = times().fold(f64::MAX, f64::min) + TALLEST_MS;
    let axes = KillAxes { farthest_m, highest_ms: times().fold(100.0, f64::max).min(ceiling_ms) * 1.15 };
    format!(
        "<svg viewBox=\"0 0 420 240\" role=img>\n<title>Time to kill by range, before and after</title>\n\
         <text class=title x=0 y=12>Time to kill to the chest (ms)</text>\n\
         <path class=before d=\"M0 27h18\"/><text x=23 y=31>Before</text>\n\
         <path class=after d=\"M76 27h18\"/><text x=99 y=31>After, with the shots that it takes</text>\n\
         {}<path class=after d=\"{}\"/>\n<path class=before d=\"{}\"/>\n{}</svg>\n",
        axes.grid(),
        axes.steps(&after),
        axes.steps(&before),
        axes.labels(&after, &before)
    )
}

impl KillAxes {
    fn x(&self, range_m: f64) -> f64 {
        ACROSS[0] + (ACROSS[1] - ACROSS[0]) * range_m / self.farthest_m
    }

    fn y(&self, time_ms: f64) -> f64 {
        UP[0] + (UP[1] - UP[0]) * time_ms / self.highest_ms
    }

    /// The height of a stretch, if it has a kill that fits the picture.
    fn height(&self, stretch: &Breakpoint) -> Option<f64> {
        stretch.ttk_ms.filter(|time_ms| *time_ms <= self.highest_ms).map(|time_ms| self.y(time_ms))
    }

    fn grid(&self) -> String {
        let [left, right] = ACROSS;
        let rules = ticks::round_values([0.0, self.highest_ms], 5.0, false).into_iter().map(|time_ms| {
            let (y, label) = (self.y(time_ms), ticks::label(time_ms));
            format!(
                "<path class=rule d=\"M{left} {y:.1}H{right}\"/><text text-anchor=end x={} y={:.1}>{label}</text>\n",
                left - 6.0,
                y + 4.0
            )
        });
        let ranges = ticks::round_values([0.0, self.farthest_m], 7.0, false).into_iter().map(|range_m| {
            format!(
                "<text text-anchor=middle x={:.1} y={}>{}</text>\n",
                self.x(range_m),
                UP[0] + 16.0,
                ticks::label(range_m)
            )
        });
        let title =
            format!("<text text-anchor=middle x={} y={}>Range (m)</text>\n", (left + right) / 2.0, UP[0] + 32.0);
        rules.chain(ranges).chain([title]).collect()
    }

    fn steps(&self, stretches: &[Breakpoint]) -> String {
        let mut is_drawing = false;
        let step = |stretch: &Breakpoint| {
            let height = self.height(stretch);
            let pen = if std::mem::replace(&mut is_drawing, height.is_some()) { 'L' } else { 'M' };
            Some(format!("{pen}{:.1} {:.1}H{:.1}", self.x(stretch.from_m), height?, self.x(stretch.to_m)))
        };
        stretches.iter().filter_map(step).collect()
    }

    /// Each stands on the side of its line that is away from the line before.
    fn labels(&self, after: &[Breakpoint], before: &[Breakpoint]) -> String {
        let label = |stretch: &Breakpoint| {
            let (middle_m, y) = (f64::midpoint(stretch.from_m, stretch.to_m), self.height(stretch)?);
            let old_y = before.iter().rfind(|old| old.from_m <= middle_m).and_then(|old| self.height(old));
            let is_under = old_y.is_some_and(|old_y| old_y < y) && y + 14.0 < UP[0];
            let (x, y) = (self.x(middle_m), if is_under { y + 14.0 } else { y - 6.0 });
            (self.x(stretch.to_m) - self.x(stretch.from_m) >= LABEL_WIDTH).then_some(format!(
                "<text class=shots text-anchor=middle x={x:.1} y={y:.1}>{}</text>\n",
                stretch.shots?
            ))
        };
        after.iter().filter_map(label).collect()
    }
}
