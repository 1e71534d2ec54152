//! Which of several differences are real. Whatever shows a set of differences has them judged here, together.

use super::metric::{Better, Metric};
use super::statistics::{Difference, holm};
use super::student;

/// The chance that any change at all is called real when none is.
pub const FALSE_ALARM_RATE: f64 = 0.01;
/// A change counts as one that a test can find if it is missed no more often than this.
const MISS_RATE: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Worse,
    Better,
    /// Real, in a metric with no better direction.
    Changed,
    Noise,
    /// There are too few trials to tell, or the two sides' trials are not alike.
    Untested,
    Same,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["worse", "better", "changed", "noise", "untested", "same"][self as usize]
    }

    pub fn is_real(self) -> bool {
        self <= Self::Changed
    }
}

/// For each difference, its p-value adjusted for all of them, and its verdict.
pub fn judge(differences: &[(Metric, Difference)]) -> Vec<(Option<f64>, Verdict)> {
    let p_values: Vec<f64> = differences.iter().filter_map(|(_, difference)| difference.p).collect();
    let mut adjusted = holm(&p_values).into_iter();
    let judged = |(metric, difference): &(Metric, Difference)| {
        let (p, by) = (difference.p.and_then(|_| adjusted.next()), difference.change());
        let shows = by.abs() >= metric.resolution();
        let verdict = match (p, metric.better) {
            _ if by == 0.0 => Verdict::Same,
            (None, _) => Verdict::Untested,
            (Some(p), _) if p >= FALSE_ALARM_RATE || !shows || !difference.consistent => Verdict::Noise,
            (_, Better::Neither) => Verdict::Changed,
            (_, better) if (better == Better::Higher) == (by > 0.0) => Verdict::Better,
            _ => Verdict::Worse,
        };
        (p, verdict)
    };
    differences.iter().map(judged).collect()
}

/// About how many standard errors a change must be for [`judge`] to find it 4 times in 5, among `tests` of `pairs` each.
pub fn findable_errors(pairs: usize, tests: usize) -> f64 {
    let freedom = pairs as f64 - 1.0;
    student::critical(FALSE_ALARM_RATE / tests as f64, freedom) + student::critical(2.0 * MISS_RATE, freedom)
}
