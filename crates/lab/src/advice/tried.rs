//! Settings as they did on fresh seeds, and the advice that they make up.

use std::sync::Arc;

use super::cap::rate_and_floor;
use super::load::MatchLoad;
use super::plays::{AdviceBench, GroupPlay, GroupPlays, TrialBatch};
use super::request::{AdviceError, AdviceRequest, NetcodeChoice, Requirements};
use crate::harness::{Chart, Estimate, Metric, RunRow};

pub struct Advice {
    pub request: AdviceRequest,
    /// The first is the recommendation, or the closest if none holds. The last is the scenario as it stands.
    pub tried: Vec<TriedChoice>,
    /// Hits that register by cap, at the first one's tick rate and interpolation.
    pub curve: Chart,
}

/// Why a setting was tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChoiceRole {
    Recommended,
    Closest,
    LowerTick,
    HigherTick,
    Smoother,
    ServesEveryGroup,
    WithinTheDepth,
    Current,
}

/// A requirement that does not hold, or could not be judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    Rate,
    Depth,
    Bandwidth,
    ServerTime,
}

pub struct TriedChoice {
    pub role: ChoiceRole,
    pub choice: NetcodeChoice,
    pub shortfalls: Vec<Shortfall>,
    pub(super) load: MatchLoad,
    pub(super) batch: TrialBatch,
    /// Each group's shots.
    pub(super) shots: Vec<Arc<GroupPlay>>,
    pub(super) rows: Vec<(AdviceBench, RunRow)>,
}

impl Advice {
    pub fn recommended(&self) -> Option<&TriedChoice> {
        Some(self.lead()).filter(|lead| lead.role == ChoiceRole::Recommended)
    }

    /// The setting that the page is about.
    pub fn lead(&self) -> &TriedChoice {
        &self.tried[0]
    }

    pub fn current(&self) -> &TriedChoice {
        &self.tried[self.tried.len() - 1]
    }

    /// Neither the lead nor the current.
    pub(super) fn others(&self) -> &[TriedChoice] {
        &self.tried[1..self.tried.len() - 1]
    }
}

impl ChoiceRole {
    pub fn label(self) -> &'static str {
        match self {
            Self::Recommended => "Recommended",
            Self::Closest => "Closest",
            Self::LowerTick => "Lower tick rate",
            Self::HigherTick => "Higher tick rate",
            Self::Smoother => "Longer interpolation",
            Self::ServesEveryGroup => "A cap for every group",
            Self::WithinTheDepth => "A cap within the depth",
            Self::Current => "The scenario now",
        }
    }
}

impl Shortfall {
    /// Its name in JSON.
    pub fn key(self) -> &'static str {
        ["rate", "depth", "bandwidth", "server_time"][self as usize]
    }
}

impl TriedChoice {
    pub(super) fn measure(
        plays: &mut GroupPlays,
        (role, choice): (ChoiceRole, NetcodeChoice),
        batch: TrialBatch,
        load: MatchLoad,
    ) -> Result<Self, AdviceError> {
        let mut rows = Vec::new();
        for bench in AdviceBench::ALL {
            let groups = plays.all(bench, choice, batch)?;
            rows.push((bench, plays.weighted(bench, &groups)));
        }
        let shots = plays.all(AdviceBench::Shots, choice, batch)?;
        let tried = Self { role, choice, shortfalls: Vec::new(), load, batch, shots, rows };
        Ok(Self { shortfalls: tried.held_against(plays.request.requirements), ..tried })
    }

    fn held_against(&self, wanted: Requirements) -> Vec<Shortfall> {
        let checks = [
            (Shortfall::Rate, self.value("rate", None).is_some_and(|rate| rate >= wanted.min_rate)),
            (Shortfall::Depth, is_within(self.value("depth_m_max", None), wanted.max_depth_m)),
            (Shortfall::Bandwidth, is_within(Some(self.load.down_kb_per_s), wanted.max_down_kb_per_s)),
            (Shortfall::ServerTime, is_within(self.load.server_ms_per_s, wanted.max_server_ms_per_s)),
        ];
        checks.into_iter().filter(|(_, holds)| !holds).map(|(shortfall, _)| shortfall).collect()
    }

    /// A benchmark's result by its key: the weighted one, or a group's.
    pub fn value(&self, key: &str, group: Option<usize>) -> Option<f64> {
        self.result(key, group).1.map(|estimate| estimate.value)
    }

    pub(super) fn result(&self, key: &str, group: Option<usize>) -> (&'static Metric, Option<Estimate>) {
        let found = self.rows.iter().find_map(|(bench, row)| Some((bench.about().metric(key)?, row)));
        let (metric, row) = found.expect("one of the benchmarks has that result");
        (metric, group.map_or(row, |group| &row.groups[group]).estimate(metric))
    }

    /// Whether other trials may well fall under this rate.
    pub(super) fn may_fall_under(&self, rate: f64) -> bool {
        self.rows.iter().any(|(bench, row)| *bench == AdviceBench::Shots && rate_and_floor(row).1 < rate)
    }

    /// Why a group's hits were lost, with the commonest cause first.
    pub(super) fn causes(&self, group: usize) -> Vec<(&str, f64)> {
        let mut causes = self.shots[group].tally.counts(self.result("causes", None).0);
        causes.sort_by(|a, b| b.1.total_cmp(&a.1));
        causes
    }
}

/// What could not be measured is not within a bound.
pub(super) fn is_within(value: Option<f64>, most: Option<f64>) -> bool {
    most.is_none_or(|most| value.is_some_and(|value| value <= most))
}
