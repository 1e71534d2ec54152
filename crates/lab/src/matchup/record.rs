//! What a matchup's fights come to.

use serde_json::{Value as Json, json};

use super::fight::{FightResult, FightSide};
use crate::harness::{Estimate, Metric, TrialSample};

pub const WIN_RATE: Metric = Metric::rate("win_rate", "A's win rate");
pub const TTK: [Metric; 2] = [
    Metric::median("a_ttk_ms_median", "A's time to kill", "ms").decimals(0).needing_an_event(),
    Metric::median("b_ttk_ms_median", "B's time to kill", "ms").decimals(0).needing_an_event(),
];

/// Pairs are A's, then B's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MatchupRecord {
    pub fights: usize,
    /// A's. A trade or a draw counts half.
    pub win_rate: Estimate,
    pub trade_rate: f64,
    pub draw_rate: f64,
    /// The median of the fights in which that side killed.
    pub ttk_ms: [Option<f64>; 2],
    /// The share of pellets that hit.
    pub accuracy: [Option<f64>; 2],
    /// The shares of fights that were fought in ADS, and stopping to fire.
    pub ads_rate: [f64; 2],
    pub stop_rate: [f64; 2],
}

impl MatchupRecord {
    /// `None` of no fight.
    pub fn of(fights: &[FightResult]) -> Option<Self> {
        let share = |holds: &dyn Fn(&FightResult) -> bool| {
            fights.iter().filter(|fight| holds(fight)).count() as f64 / fights.len() as f64
        };
        let of_side = |side: usize| fights.iter().map(move |fight| &fight.sides[side]);
        let sum = |side, count: fn(&FightSide) -> u32| of_side(side).map(|side| f64::from(count(side))).sum::<f64>();
        Some(Self {
            fights: fights.len(),
            win_rate: Estimate::of(&WIN_RATE, &scores(fights))?,
            trade_rate: share(&FightResult::is_trade),
            draw_rate: share(&FightResult::is_draw),
            ttk_ms: [0, 1].map(|side| {
                let times = samples(of_side(side).filter_map(|side| side.kill_ms.map(f64::from)));
                Estimate::of(&TTK[side], &times).map(|median| median.value)
            }),
            accuracy: [0, 1].map(|side| {
                Some(sum(side, |side| side.hits) / sum(side, |side| side.pellets)).filter(|share| share.is_finite())
            }),
            ads_rate: [0, 1].map(|side| share(&|fight| fight.sides[side].tactic.ads)),
            stop_rate: [0, 1].map(|side| share(&|fight| fight.sides[side].tactic.stops)),
        })
    }

    /// With the keys of `bench matchup`.
    pub fn json(&self) -> Json {
        json!({
            "fights": self.fights,
            WIN_RATE.key: self.win_rate.value,
            "win_rate_ci95": self.win_rate.ci95,
            "trade_rate": self.trade_rate,
            "draw_rate": self.draw_rate,
            TTK[0].key: self.ttk_ms[0],
            TTK[1].key: self.ttk_ms[1],
            "a_accuracy": self.accuracy[0],
            "b_accuracy": self.accuracy[1],
        })
    }
}

impl Estimate {
    /// Of a win rate: whether A is ahead, or `None` while the interval holds 50%.
    pub fn favors_a(&self) -> Option<bool> {
        self.ci95.filter(|[low, high]| *low > 0.5 || *high < 0.5).map(|_| self.value > 0.5)
    }

    /// A share and its interval, such as `62% (52 to 71)`.
    pub fn in_percent(&self) -> String {
        let percent = |share| WIN_RATE.decimals(0).figure(share);
        let interval = self.ci95.map(|[low, high]| format!(" ({} to {})", percent(low), percent(high)));
        format!("{}%{}", percent(self.value), interval.as_deref().unwrap_or(""))
    }
}

pub fn samples(values: impl Iterator<Item = f64>) -> Vec<TrialSample> {
    values.map(|total| TrialSample { total, weight: 1.0 }).collect()
}

pub fn scores(fights: &[FightResult]) -> Vec<TrialSample> {
    samples(fights.iter().map(FightResult::score))
}
