//! What auto-tune aims for, and how far a set of trials is from it.

use hitlab_sim::quantile::median;
use hitlab_sim::time::Span;

use crate::aim::score::TrialScore;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GoalFigure {
    HitRate,
    Tracking,
    Acquire,
}

impl GoalFigure {
    pub const ALL: [Self; 3] = [Self::HitRate, Self::Tracking, Self::Acquire];
    pub const NAMES: [&'static str; 3] = ["hit-rate", "tracking", "acquire"];

    /// A share, or a time in ms.
    fn of(self, outcomes: &[TrialScore]) -> f64 {
        let sum = |of: fn(&TrialScore) -> f64| outcomes.iter().map(of).sum::<f64>();
        match self {
            Self::HitRate => sum(|it| it.hits.into()) / sum(|it| it.shots.into()).max(1.0),
            Self::Tracking => sum(|it| it.tracking) / outcomes.len() as f64,
            Self::Acquire => median(outcomes.iter().map(|it| it.acquire.unwrap_or(it.length).ms())).unwrap_or(f64::NAN),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// At least this share of shots hitting.
    HitRate(f64),
    /// At least this share of time on target.
    Tracking(f64),
    /// A median time to acquire of at most this.
    Acquire(Span),
    /// As good a figure as a mouse hand of the same skill has.
    Parity(GoalFigure),
}

/// A goal once its figure is known.
#[derive(Clone, Copy)]
pub(super) struct Bar(GoalFigure, f64);

impl Bar {
    /// `mouse` is read only for parity.
    pub fn of(goal: Goal, mouse: &[TrialScore]) -> Self {
        match goal {
            Goal::HitRate(share) => Self(GoalFigure::HitRate, share),
            Goal::Tracking(share) => Self(GoalFigure::Tracking, share),
            Goal::Acquire(limit) => Self(GoalFigure::Acquire, limit.ms()),
            Goal::Parity(figure) => Self(figure, figure.of(mouse)),
        }
    }

    /// What one trial gives beyond the goal. The goal is reached when the mean of this is not negative.
    fn surplus(self, outcome: &TrialScore) -> f64 {
        match self {
            Self(GoalFigure::HitRate, share) => f64::from(outcome.hits) - share * f64::from(outcome.shots),
            Self(GoalFigure::Tracking, share) => outcome.tracking - share,
            Self(GoalFigure::Acquire, limit_ms) => {
                f64::from(outcome.acquire.is_some_and(|it| it.ms() <= limit_ms)) - 0.5
            }
        }
    }

    /// Whether the trials reach the goal with `margin` standard errors to spare.
    pub fn is_cleared(self, outcomes: &[TrialScore], margin: f64) -> bool {
        mean_less(margin, &outcomes.iter().map(|outcome| self.surplus(outcome)).collect::<Vec<_>>()) >= 0.0
    }

    /// Whether a pad does as well as a mouse on the same trials, or worse by no more than `margin` standard errors.
    pub fn keeps_up(self, pad: &[TrialScore], mouse: &[TrialScore], margin: f64) -> bool {
        let leads = pad.iter().zip(mouse).map(|(pad, mouse)| self.surplus(pad) - self.surplus(mouse));
        mean_less(-margin, &leads.collect::<Vec<_>>()) >= 0.0
    }

    /// The goal's figure, signed so that more is better.
    pub fn merit(self, outcomes: &[TrialScore]) -> f64 {
        if self.0 == GoalFigure::Acquire { -self.0.of(outcomes) } else { self.0.of(outcomes) }
    }
}

fn mean_less(standard_errors: f64, values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    mean - standard_errors * (squares / (count * (count - 1.0))).sqrt()
}
