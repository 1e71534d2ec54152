//! Whether a facing or a stance is left unrewound in shots that also have an error of time.
//!
//! That error turns and crouches the body too, by as much as it changed in that time. One that is not rewound changes
//! over the shot's whole age instead.

use hitlab_import::shot_log::LoggedShot;
use hitlab_sim::quantile::median;

use super::motion::{TargetMotion, change_after};
use super::pose::{PoseChange, height_m, turn_between};

const FEWEST_SHOTS: usize = 8;
const MOST_SHOTS: usize = 2000;
/// Nobody crouches or stands up more often, on average.
const STANCES_A_SECOND: f64 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub enum BodyFigure {
    Facing,
    Height,
}

pub struct LaggedShot {
    pub shot: usize,
    pub change: PoseChange,
    pub lag_ms: f64,
    pub age_ms: f64,
}

impl BodyFigure {
    fn change(self, shot: &LaggedShot) -> f64 {
        match self {
            Self::Facing => shot.change.turn,
            Self::Height if shot.change.changes_stance() => shot.change.taller_m,
            Self::Height => 0.0,
        }
    }

    /// A change that no sway of an animation gives, in radians or meters.
    fn notable(self) -> f64 {
        match self {
            Self::Facing => 0.1,
            Self::Height => 0.15,
        }
    }

    fn between(self, from: &LoggedShot, to: &LoggedShot) -> Option<f64> {
        match self {
            Self::Facing => turn_between(&from.drawn, &to.drawn),
            Self::Height => Some(height_m(&to.drawn) - height_m(&from.drawn)),
        }
    }
}

pub fn is_stale(figure: BodyFigure, log: (&[LoggedShot], &[TargetMotion]), lagged: &[LaggedShot]) -> bool {
    let lagged = &lagged[..lagged.len().min(MOST_SHOTS)];
    // What the tested pose shows, and what the shots around it lead one to expect after its lag and after its age.
    let followed = |shot: &LaggedShot| {
        let after = |ms| change_after(log, shot.shot, ms, |other| figure.between(&log.0[shot.shot], other));
        Some([figure.change(shot), after(shot.lag_ms)?, after(shot.age_ms)?])
    };
    let followed: Vec<[f64; 3]> = lagged.iter().filter_map(followed).collect();
    if 2 * followed.len() < lagged.len() {
        return grows_with_age(figure, lagged) || figure == BodyFigure::Height && crouches_too_often(lagged);
    }
    let telling = || followed.iter().filter(|[_, by_lag, by_age]| (by_lag - by_age).abs() > figure.notable());
    let as_aged = telling().filter(|[found, by_lag, by_age]| (found - by_age).abs() < (found - by_lag).abs());
    let (as_aged, changed) = (as_aged.clone().count(), as_aged.filter(|[found, ..]| *found != 0.0).count());
    let usual = |size: fn(&[f64; 3]) -> f64| median(followed.iter().map(size)).unwrap_or(0.0);
    let is_always_off =
        usual(|[found, by_lag, _]| (found - by_lag).abs()) > figure.notable() + usual(|[_, by_lag, _]| by_lag.abs());
    changed >= FEWEST_SHOTS && 3 * as_aged > 2 * telling().count() || followed.len() >= FEWEST_SHOTS && is_always_off
}

/// For shots too far apart to follow the figure: for each ms of lag, it changes more in older shots.
fn grows_with_age(figure: BodyFigure, lagged: &[LaggedShot]) -> bool {
    let rates = lagged.iter().filter(|shot| shot.lag_ms.abs() > 5.0);
    let mut rates: Vec<[f64; 2]> =
        rates.map(|shot| [shot.age_ms, figure.change(shot)].map(|size| (size / shot.lag_ms).abs())).collect();
    rates.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let half = rates.len() / 2;
    // Each half's mean, and the variance of that.
    let [young, old] = [&rates[..half], &rates[half..]].map(|rates| {
        let count = rates.len() as f64;
        let mean = rates.iter().map(|[_, rate]| rate).sum::<f64>() / count;
        (mean, rates.iter().map(|[_, rate]| (rate - mean).powi(2)).sum::<f64>() / count / count)
    });
    half >= 2 * FEWEST_SHOTS && old.0 > 1.25 * young.0 && old.0 - young.0 > 4.0 * (young.1 + old.1).sqrt()
}

fn crouches_too_often(lagged: &[LaggedShot]) -> bool {
    let changes =
        lagged.iter().filter(|shot| BodyFigure::Height.change(shot).abs() > BodyFigure::Height.notable()).count();
    let watched_s = lagged.iter().map(|shot| shot.lag_ms.abs()).sum::<f64>() / 1000.0;
    changes >= FEWEST_SHOTS && changes as f64 > STANCES_A_SECOND * watched_s
}
