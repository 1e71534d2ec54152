//! The smallest rewind cap at which enough hits register, at one tick rate and interpolation.

use std::sync::Arc;

use super::plays::{AdviceBench, GroupPlay, GroupPlays, LONGEST_CAP_MS, TrialBatch};
use super::request::{AdviceError, NetcodeChoice};
use crate::harness::{Combine, Estimate, Metric, RunRow};

pub const STEP_MS: f32 = 5.0;
/// A shot whose rewind is cut short may still hit by luck. A cap is raised this far so as not to rely on that.
const LUCK_MS: f32 = 25.0;
/// Where no cap reaches the rate, one that gets this near the best is taken.
const NEAR_BEST: f64 = 0.005;

pub fn rate_metric() -> &'static Metric {
    AdviceBench::Shots.about().metric("rate").expect("the benchmark has a rate")
}

/// The first cap above a need.
pub fn cap_above(need_ms: f64) -> f32 {
    (((need_ms as f32 + 0.5) / STEP_MS).ceil() * STEP_MS).clamp(0.0, LONGEST_CAP_MS)
}

#[derive(Clone, Copy)]
pub struct FoundCap {
    pub reaches_the_rate: bool,
    pub least_ms: f32,
    /// A little more, if the least relies on luck.
    pub safe_ms: f32,
}

/// The shots of one batch at any cap.
pub struct CapTrials {
    choice: NetcodeChoice,
    batch: TrialBatch,
    /// At the longest cap.
    pub uncapped: Vec<Arc<GroupPlay>>,
}

impl CapTrials {
    pub fn new(plays: &mut GroupPlays, choice: NetcodeChoice, batch: TrialBatch) -> Result<Self, AdviceError> {
        Ok(Self { choice, batch, uncapped: plays.all(AdviceBench::Shots, choice.with_cap(LONGEST_CAP_MS), batch)? })
    }

    /// A group whose every shot fits under the cap is not played again.
    pub fn at(&self, plays: &mut GroupPlays, cap_ms: f32) -> Result<RunRow, AdviceError> {
        let play = |(group, uncapped): (usize, &Arc<GroupPlay>)| match uncapped.need_ms(100) {
            Some(most) if most > f64::from(cap_ms) => {
                plays.one((AdviceBench::Shots, self.choice.with_cap(cap_ms), self.batch, group))
            }
            _ => Ok(Arc::clone(uncapped)),
        };
        let groups = self.uncapped.iter().enumerate().map(play).collect::<Result<Vec<_>, _>>()?;
        Ok(plays.weighted(AdviceBench::Shots, &groups))
    }

    pub fn smallest(&self, plays: &mut GroupPlays) -> Result<FoundCap, AdviceError> {
        let wanted = plays.request.requirements.min_rate;
        let (best, _) = rate_and_floor(&self.at(plays, LONGEST_CAP_MS)?);
        let enough = if best >= wanted { best } else { best - NEAR_BEST };
        let unlucky_ms = self.without_luck(plays, wanted.min(enough));
        let least_ms = first_cap(unlucky_ms, |cap_ms| {
            let (rate, floor) = rate_and_floor(&self.at(plays, cap_ms)?);
            Ok(floor >= wanted || rate >= enough)
        })?;
        let nearest_ms = self.uncapped.iter().filter_map(|play| play.need_ms(90)).map(cap_above).reduce(f32::min);
        let raised_ms =
            if unlucky_ms <= least_ms + LUCK_MS { unlucky_ms } else { nearest_ms.unwrap_or(0.0).min(unlucky_ms) };
        Ok(FoundCap { reaches_the_rate: best >= wanted, least_ms, safe_ms: least_ms.max(raised_ms) })
    }

    /// The cap at which that share of all hits registers with its whole rewind.
    fn without_luck(&self, plays: &GroupPlays, share: f64) -> f32 {
        let mut hits: Vec<(f64, f64)> = Vec::new();
        for (group, play) in plays.request.population.groups.iter().zip(&self.uncapped) {
            let seen: f64 = play.tally.samples("rate").iter().map(|sample| sample.weight).sum();
            let registered = play.needs.iter().filter(|(_, registered)| *registered);
            hits.extend(registered.map(|(need_ms, _)| (*need_ms, group.share / seen)));
        }
        hits.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut left = share - 1e-9;
        let last = hits.iter().find(|(_, weight)| {
            left -= weight;
            left <= 0.0
        });
        last.or(hits.last()).map_or(0.0, |(need_ms, _)| cap_above(*need_ms))
    }
}

/// The rate, and how far under it other trials may fall, going by how much these differ from each other.
pub fn rate_and_floor(row: &RunRow) -> (f64, f64) {
    let rate = row.estimate(rate_metric()).expect("every group has hits").value;
    let spread = Estimate::of(&Metric { combine: Combine::Mean, ..*rate_metric() }, row.tally.samples("rate"));
    (rate, spread.and_then(|spread| spread.ci95).map_or(rate, |[low, _]| low))
}

/// The first cap that `passes`, or the longest. It strides out from `guess_ms`, and then halves the gap.
pub fn first_cap(guess_ms: f32, mut passes: impl FnMut(f32) -> Result<bool, AdviceError>) -> Result<f32, AdviceError> {
    let (mut failing, mut passing) = (-1, (LONGEST_CAP_MS / STEP_MS) as i32);
    let (mut next, mut stride) = (((guess_ms / STEP_MS) as i32).clamp(0, passing - 1), 1);
    while passing - failing > 1 {
        let onward = if passes(next as f32 * STEP_MS)? {
            passing = next;
            next - stride
        } else {
            failing = next;
            next + stride
        };
        next = if failing < onward && onward < passing {
            onward
        } else {
            i32::midpoint(failing + 1, passing).min(passing - 1)
        };
        stride = (stride * 3).min(1000);
    }
    Ok(passing as f32 * STEP_MS)
}
