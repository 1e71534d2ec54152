//! How the time offset depends on a shot's age: in a straight line, or only past a cap.

use std::collections::BTreeMap;

use hitlab_sim::quantile::{median, percentile};

use super::retrial::{PoseFault, Retrial};

/// A server that looks back no further than this does not rewind: its newest tick is about that old.
pub(super) const NO_REWIND_MS: f64 = 25.0;
const FEWEST_SHOTS: usize = 5;
/// Ages that differ by less show no slope.
const LEAST_SPREAD_MS: f64 = 10.0;

/// Each shot's age and offset in ms, youngest first.
pub struct OffsetsByAge(Vec<(f64, f64)>);

impl OffsetsByAge {
    pub fn of<'a>(retrials: impl Iterator<Item = &'a Retrial>) -> Self {
        let timed = retrials.filter(|retrial| retrial.fault != Some(PoseFault::PoseMismatch));
        let mut points: Vec<_> = timed.filter_map(|retrial| retrial.age_ms.zip(retrial.offset_ms)).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(points)
    }

    /// The ms of offset for each ms of age: the median over pairs of a young and an old shot.
    pub fn slope(&self) -> Option<f64> {
        let ages = || self.0.iter().map(|(age, _)| *age);
        let is_spread = percentile(ages(), 90)? - percentile(ages(), 10)? >= LEAST_SPREAD_MS;
        let pairs = self.0.iter().zip(&self.0[self.0.len() / 2..]).filter(|(young, old)| old.0 - young.0 > 1.0);
        median(pairs.map(|(young, old)| (old.1 - young.1) / (old.0 - young.0)))
            .filter(|_| is_spread && self.0.len() >= FEWEST_SHOTS)
    }

    /// Whether the offset rises with age, by more than it scatters.
    pub fn grows(&self) -> bool {
        self.slope().is_some_and(|slope| slope > 0.1 && self.misfit_of_line(slope) < 0.5 * self.misfit_of_line(0.0))
    }

    fn misfit(&self, expected: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().map(|(age, offset)| (offset - expected(*age)).abs().min(50.0)).sum::<f64>() / self.0.len() as f64
    }

    fn misfit_of_line(&self, slope: f64) -> f64 {
        let start = median(self.0.iter().map(|(age, offset)| offset - slope * age));
        start.map_or(0.0, |start| self.misfit(|age| start + slope * age))
    }

    /// An age up to which the offset is level, and past which it grows as the age does. Shots of one age cannot show that.
    fn cap_ms(&self) -> Option<f64> {
        let youngest = median(self.0.iter().take(self.0.len().div_ceil(4)).map(|(_, offset)| *offset))?;
        let (as_constant, as_line) = (self.misfit_of_line(0.0), self.slope().map(|slope| self.misfit_of_line(slope)));
        [0.0, youngest].into_iter().find_map(|level| {
            let late = || self.0.iter().filter(|(_, offset)| *offset > level + 2.0).map(|(age, offset)| age - offset);
            let cap_ms = median(late()).filter(|cap_ms| *cap_ms > NO_REWIND_MS && late().count() >= FEWEST_SHOTS)?;
            let as_cap = self.misfit(|age| (age - cap_ms).max(level));
            let beats_line = as_line.is_none_or(|as_line| as_cap < 1.2 * as_line + 0.1);
            (as_constant > 0.1 && as_cap < 0.35 * as_constant && beats_line).then_some(cap_ms)
        })
    }
}

/// Looks for the cap that really acts on some shots, whatever the log states. Those that state one cap are taken together.
pub fn find_cap(retrials: &mut [Retrial], shots: &[usize]) {
    let mut by_stated = BTreeMap::<Option<u64>, Vec<usize>>::new();
    for &shot in shots.iter().filter(|shot| retrials[**shot].observed_cap_ms.is_none()) {
        by_stated.entry(retrials[shot].stated_cap_ms.map(f64::to_bits)).or_default().push(shot);
    }
    for alike in by_stated.into_values() {
        let cap_ms = OffsetsByAge::of(alike.iter().map(|shot| &retrials[*shot])).cap_ms();
        alike.into_iter().for_each(|shot| retrials[shot].observed_cap_ms = cap_ms);
    }
}
