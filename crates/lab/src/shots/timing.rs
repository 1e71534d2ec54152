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

/// The offset that a row's shots usually have: `start_ms + per_age × age`, and no less than `least_ms`.
#[derive(Clone, Copy, Debug)]
pub struct OffsetLaw {
    start_ms: f64,
    per_age: f64,
    least_ms: f64,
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
        let (start_ms, per_age, least_ms) = match (by_age.cap(), by_age.slope().filter(|_| by_age.grows())) {
            (Some((cap_ms, level_ms)), _) => (-cap_ms, 1.0, level_ms),
            (None, Some(slope)) => (by_age.start_of_line(slope), slope, f64::MIN),
            (None, None) => (median(measured.iter().map(|(_, offset)| *offset)).unwrap_or(0.0), 0.0, f64::MIN),
        };
        let law = Self { start_ms, per_age, least_ms, scatter_ms: 0.0, holds: false };
        let misfits = || measured.iter().filter_map(|(age, offset)| Some((offset - law.at(*age)?).abs()));
        let agreeing =
            measured.iter().filter(|(age, offset)| law.at(*age).is_some_and(|ms| agree(*offset, ms))).count();
        let holds = measured.len() >= FEWEST_SHOTS && 10 * agreeing >= 7 * measured.len();
        Self { scatter_ms: percentile(misfits(), 90).unwrap_or(0.0), holds, ..law }
    }

    /// `None` if that takes the shot's age.
    pub fn at(&self, age_ms: Option<f64>) -> Option<f64> {
        let grown_ms = if self.per_age == 0.0 { 0.0 } else { self.per_age * age_ms? };
        Some((self.start_ms + grown_ms).max(self.least_ms))
    }

    /// Whether a shot of this age is under a cap, where nothing else is amiss.
    pub fn spares(&self, age_ms: Option<f64>) -> bool {
        self.least_ms == 0.0 && age_ms.is_some_and(|age_ms| age_ms < -self.start_ms - self.scatter_ms)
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

    fn start_of_line(&self, slope: f64) -> f64 {
        median(self.0.iter().map(|(age, offset)| offset - slope * age)).unwrap_or(0.0)
    }

    fn misfit_of_line(&self, slope: f64) -> f64 {
        let start = self.start_of_line(slope);
        self.misfit(|age| start + slope * age)
    }

    /// An age past which the offset grows as the age does, and its level before. Shots of one age cannot show that.
    fn cap(&self) -> Option<(f64, f64)> {
        let youngest = median(self.0.iter().take(self.0.len().div_ceil(4)).map(|(_, offset)| *offset))?;
        let (as_constant, as_line) = (self.misfit_of_line(0.0), self.slope().map(|slope| self.misfit_of_line(slope)));
        let fitted = |level: f64| {
            let late = || self.0.iter().filter(|(_, offset)| *offset > level + 2.0).map(|(age, offset)| age - offset);
            let cap_ms = median(late()).filter(|cap_ms| *cap_ms > NO_REWIND_MS && late().count() >= FEWEST_SHOTS)?;
            let as_cap = self.misfit(|age| (age - cap_ms).max(level));
            let beats_line = as_line.is_none_or(|as_line| as_cap < 1.2 * as_line + 0.1);
            (as_constant > 0.1 && as_cap < 0.35 * as_constant && beats_line).then_some((as_cap, (cap_ms, level)))
        };
        // An offset beside the cap must earn its place.
        match (fitted(0.0), fitted(youngest)) {
            (Some((bare, _)), Some((misfit, cap))) if misfit < 0.7 * bare - 0.1 => Some(cap),
            (bare, raised) => bare.or(raised).map(|(_, cap)| cap),
        }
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
