//! How the time offset depends on a shot's age: in a straight line, past a cap, or both.

use std::collections::BTreeMap;

use hitlab_sim::quantile::{median, percentile};

use super::retrial::{PoseFault, Retrial};

/// A server that looks back no further than this does not rewind: its newest tick is about that old.
pub(super) const NO_REWIND_MS: f64 = 25.0;
const FEWEST_SHOTS: usize = 5;
/// Ages that differ by less show no slope.
const LEAST_SPREAD_MS: f64 = 10.0;
/// A line that is steeper cannot be told from a cap, past which the slope is 1.
const STEEPEST_UNDER_CAP: f64 = 0.7;

/// Each shot's age and offset in ms, youngest first.
pub struct OffsetsByAge(Vec<(f64, f64)>);

/// An offset of `start_ms + per_age × age`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct OffsetLine {
    start_ms: f64,
    per_age: f64,
}

impl OffsetLine {
    fn level(start_ms: f64) -> Self {
        Self { start_ms, per_age: 0.0 }
    }

    fn at(self, age_ms: f64) -> f64 {
        self.start_ms + self.per_age * age_ms
    }
}

/// The offset that a row's shots usually have: that of a line or, where it is more, their age past a cap.
#[derive(Clone, Copy, Debug)]
pub struct OffsetLaw {
    line: OffsetLine,
    cap_ms: Option<f64>,
    /// Nine measured shots in ten are this near it.
    pub scatter_ms: f64,
    /// Most measured shots bear it out, so one that does not was misread.
    pub holds: bool,
}

/// Whether two readings of one offset are the same, as far as a target's changes of speed let them be.
pub fn agree(measured_ms: f64, expected_ms: f64) -> bool {
    (measured_ms - expected_ms).abs() < 8.0 + 0.25 * measured_ms.abs()
}

impl OffsetLaw {
    /// Of shots' ages and offsets. With none, there is no offset.
    pub fn of(measured: &[(Option<f64>, f64)]) -> Self {
        let by_age = OffsetsByAge::new(measured.iter().filter_map(|(age, offset)| Some(((*age)?, *offset))).collect());
        let (line, cap_ms) = match (by_age.cap(), by_age.slope().filter(|_| by_age.grows())) {
            (Some((cap_ms, line)), _) => (line, Some(cap_ms)),
            (None, Some(slope)) => (by_age.line(slope), None),
            (None, None) => (OffsetLine::level(median(measured.iter().map(|(_, ms)| *ms)).unwrap_or(0.0)), None),
        };
        let law = Self { line, cap_ms, scatter_ms: 0.0, holds: false };
        let misfits = || measured.iter().filter_map(|(age, offset)| Some((offset - law.at(*age)?).abs()));
        let agreeing =
            measured.iter().filter(|(age, offset)| law.at(*age).is_some_and(|ms| agree(*offset, ms))).count();
        let holds = measured.len() >= FEWEST_SHOTS && 10 * agreeing >= 7 * measured.len();
        Self { scatter_ms: percentile(misfits(), 90).unwrap_or(0.0), holds, ..law }
    }

    /// `None` if that takes the shot's age.
    pub fn at(&self, age_ms: Option<f64>) -> Option<f64> {
        match self.cap_ms {
            Some(cap_ms) => age_ms.map(|age_ms| self.line.at(age_ms).max(age_ms - cap_ms)),
            None if self.line.per_age == 0.0 => Some(self.line.start_ms),
            None => age_ms.map(|age_ms| self.line.at(age_ms)),
        }
    }

    /// Whether a shot of this age is under a cap, where nothing else is amiss.
    pub fn spares(&self, age_ms: Option<f64>) -> bool {
        self.line == OffsetLine::level(0.0)
            && age_ms.zip(self.cap_ms).is_some_and(|(age_ms, cap_ms)| age_ms < cap_ms - self.scatter_ms)
    }
}

impl OffsetsByAge {
    pub fn of<'a>(retrials: impl Iterator<Item = &'a Retrial>) -> Self {
        let timed = retrials.filter(|retrial| retrial.fault != Some(PoseFault::PoseMismatch) || retrial.lag_ms != 0.0);
        Self::new(timed.filter_map(|retrial| retrial.age_ms.zip(retrial.offset_ms)).collect())
    }

    fn new(mut points: Vec<(f64, f64)>) -> Self {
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

    /// Whether the offset rises or falls with age, by more than it scatters.
    pub fn grows(&self) -> bool {
        self.slope()
            .is_some_and(|slope| slope.abs() > 0.1 && self.misfit_of_line(slope) < 0.5 * self.misfit_of_line(0.0))
    }

    fn misfit(&self, expected: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().map(|(age, offset)| (offset - expected(*age)).abs().min(50.0)).sum::<f64>() / self.0.len() as f64
    }

    fn line(&self, per_age: f64) -> OffsetLine {
        let start_ms = median(self.0.iter().map(|(age, offset)| offset - per_age * age)).unwrap_or(0.0);
        OffsetLine { start_ms, per_age }
    }

    fn misfit_of_line(&self, slope: f64) -> f64 {
        let line = self.line(slope);
        self.misfit(|age| line.at(age))
    }

    /// The cap of the shots that are over `margin_ms` later than `line`, and how far all shots are from the two together.
    fn cap_over(&self, line: OffsetLine, margin_ms: f64) -> Option<(f64, (f64, OffsetLine))> {
        let late = || {
            self.0.iter().filter(|(age, offset)| *offset > line.at(*age) + margin_ms).map(|(age, offset)| age - offset)
        };
        let cap_ms = median(late()).filter(|cap_ms| *cap_ms > NO_REWIND_MS && late().count() >= FEWEST_SHOTS)?;
        Some((self.misfit(|age| (age - cap_ms).max(line.at(age))), (cap_ms, line)))
    }

    /// The best cap over an offset that already grows with age in the young shots.
    fn cap_over_slope(&self) -> Option<(f64, (f64, OffsetLine))> {
        let fitted = |quarters: usize| {
            let young = Self(self.0[..self.0.len() * quarters / 4].to_vec());
            let line = young.line(young.slope().filter(|slope| *slope < STEEPEST_UNDER_CAP)?);
            let largest_ms = line.at(self.0.last()?.0).abs();
            let is_sloped = young.0.len() >= 3 * FEWEST_SHOTS
                && young.misfit_of_line(line.per_age) < 0.5 * young.misfit_of_line(0.0);
            self.cap_over(line, 2.0 + 0.1 * largest_ms).filter(|_| is_sloped)
        };
        (1..=3).filter_map(fitted).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// An age past which the offset grows as the age does, and the offset before. Shots of one age cannot show that.
    fn cap(&self) -> Option<(f64, OffsetLine)> {
        let youngest = median(self.0.iter().take(self.0.len().div_ceil(4)).map(|(_, offset)| *offset))?;
        let (as_constant, as_line) = (self.misfit_of_line(0.0), self.slope().map(|slope| self.misfit_of_line(slope)));
        let fitted = |level_ms: f64| {
            self.cap_over(OffsetLine::level(level_ms), 2.0).filter(|(as_cap, _)| {
                let beats_line = as_line.is_none_or(|as_line| *as_cap < 1.2 * as_line + 0.1);
                as_constant > 0.1 && *as_cap < 0.35 * as_constant && beats_line
            })
        };
        // An offset beside the cap must earn its place, and so must its slope.
        let level = match (fitted(0.0), fitted(youngest)) {
            (Some((bare, _)), Some(raised)) if raised.0 < 0.7 * bare - 0.1 => Some(raised),
            (bare, raised) => bare.or(raised),
        };
        let to_beat = level.map(|(misfit, _)| misfit).into_iter().chain(as_line).fold(as_constant, f64::min);
        self.cap_over_slope().filter(|(misfit, _)| *misfit < 0.5 * to_beat - 0.1).or(level).map(|(_, cap)| cap)
    }
}

/// Looks for the cap that really acts on some shots, whatever the log states. Those that state one cap are taken together.
pub fn find_cap(retrials: &mut [Retrial], shots: &[usize]) {
    let mut by_stated = BTreeMap::<Option<u64>, Vec<usize>>::new();
    for &shot in shots.iter().filter(|shot| retrials[**shot].observed_cap_ms.is_none()) {
        by_stated.entry(retrials[shot].stated_cap_ms.map(f64::to_bits)).or_default().push(shot);
    }
    for alike in by_stated.into_values() {
        let cap_ms = OffsetsByAge::of(alike.iter().map(|shot| &retrials[*shot])).cap().map(|(cap_ms, _)| cap_ms);
        alike.into_iter().for_each(|shot| retrials[shot].observed_cap_ms = cap_ms);
    }
}

/// A cap makes the server test a later moment, by as much as the shot is older than it.
pub fn hold_against_cap(retrial: &mut Retrial) {
    let Some(excess_ms) = retrial.age_ms.zip(retrial.cap_ms()).map(|(age_ms, cap_ms)| age_ms - cap_ms) else { return };
    let fits = match retrial.fault {
        Some(PoseFault::TimeOffset) => retrial.lag_ms > 0.0 && agree(retrial.lag_ms, excess_ms),
        fault => fault == Some(PoseFault::Unclear),
    };
    if excess_ms > 0.0 && fits {
        (retrial.fault, retrial.fault_is_assumed) = (Some(PoseFault::Cap), false);
    }
}
