//! The search: for each tick rate an interpolation and a cap, each then confirmed on seeds that the search never saw.

use std::cell::Cell;

use super::cap::{CapTrials, STEP_MS, cap_above, first_cap};
use super::curve::curve;
use super::findings::{SMOOTH, is_cut_off};
use super::load::MatchLoad;
use super::plays::{AdviceBench, GroupPlays, TrialBatch};
use super::request::{AdviceError, AdviceRequest, NetcodeChoice};
use super::tried::{Advice, ChoiceRole, Shortfall, TriedChoice, is_within};
use crate::harness::Runner;

/// In snapshots. The scenario's own is tried too.
const INTERPS: [f32; 7] = [1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0];
/// Past two snapshots, no longer delay is tried.
const LONGEST_INTERPOLATION_MS: f64 = 101.0;
/// A longer delay that saves a smaller share of the frames is not worth it. What is left are spikes and outages.
const WORTHWHILE: f64 = 0.005;
/// A cap that falls short on fresh seeds is raised, and tried on others again.
const MOST_CONFIRMATIONS: u64 = 3;
const RATE: (AdviceBench, &str) = (AdviceBench::Shots, "rate");
const DEPTH: (AdviceBench, &str) = (AdviceBench::Cover, "depth_m_max");
const EXTRAPOLATED: (AdviceBench, &str) = (AdviceBench::Movement, "extrapolated");

/// `progress` is given the share that is done. The same request gives the same advice, unless it bounds server time.
pub fn advise(request: &AdviceRequest, runner: &Runner, progress: &dyn Fn(f32)) -> Result<Advice, AdviceError> {
    let ticks = request.ticks_to_try()?;
    // Each tick rate is a stage, and so is all the rest. How many plays a stage takes is not known ahead.
    let (stage, left) = (Cell::new(0.0), Cell::new(1.0f32));
    let on_play = || {
        left.set(left.get() * (1.0 - 0.12 / request.population.groups.len() as f32));
        progress((stage.get() + 1.0 - left.get()) / (ticks.len() + 1) as f32);
    };
    let plays = GroupPlays::new(request, runner, &on_play)?;
    let mut search = AdviceSearch { plays, loads: Vec::new(), shots: request.search_shots() };
    let fewer_shots = request.shots.unwrap_or(search.shots / 2);
    let current = NetcodeChoice::of(&request.setup.scenario.netcode);
    // This comes first, since it finds a group that cannot play at all.
    let current_batch = TrialBatch { shots: 2 * fewer_shots, ..search.fresh(1) };
    search.plays.all(AdviceBench::Shots, current, current_batch)?;

    let mut tried = Vec::new();
    for tick_hz in &ticks {
        let settled = search.settle(*tick_hz)?;
        let confirmed = search.confirm(settled)?;
        if confirmed.shortfalls.is_empty() {
            // What follows is only an alternative.
            search.shots = fewer_shots;
        }
        tried.push(confirmed);
        stage.set(stage.get() + 1.0);
        left.set(1.0);
    }
    let best = (0..tried.len()).min_by_key(|at| tried[*at].shortfalls.len()).expect("a tick rate was tried");
    let mut lead = tried.remove(best);
    let mut neighbors = search.neighbors(&lead)?;
    // The search leaves a margin, so a cap that it passed over may hold after all.
    if let Some(holding) = neighbors.iter().position(|it| it.shortfalls.is_empty() && !lead.shortfalls.is_empty()) {
        lead = neighbors.remove(holding);
    }
    lead.role = if lead.shortfalls.is_empty() { ChoiceRole::Recommended } else { ChoiceRole::Closest };
    for other in tried.iter_mut().filter(|other| other.choice.tick_hz > lead.choice.tick_hz) {
        other.role = ChoiceRole::HigherTick;
    }
    tried.sort_by(|a, b| a.choice.tick_hz.total_cmp(&b.choice.tick_hz));
    let current_batch = if current == lead.choice { lead.batch } else { current_batch };
    let current = search.measure(ChoiceRole::Current, current, current_batch)?;
    let curve = curve(&mut search.plays, &lead)?;
    let tried = std::iter::once(lead).chain(neighbors).chain(tried).chain([current]).collect();
    Ok(Advice { request: request.clone(), tried, curve })
}

struct AdviceSearch<'a> {
    plays: GroupPlays<'a>,
    /// By tick rate, which is nearly all that they depend on.
    loads: Vec<(f32, MatchLoad)>,
    /// For each group, at each setting.
    shots: u64,
}

/// What the search's own seeds say of a setting.
#[derive(Clone, Copy)]
struct FittedChoice {
    choice: NetcodeChoice,
    reaches_the_rate: bool,
    is_shallow: bool,
}

impl AdviceSearch<'_> {
    fn searched(&self) -> TrialBatch {
        TrialBatch { seed: self.plays.request.seed, shots: self.shots }
    }

    fn fresh(&self, round: u64) -> TrialBatch {
        TrialBatch { seed: self.searched().seed.wrapping_add(round), shots: 2 * self.searched().shots }
    }

    /// Shortest first.
    fn interpolations(&self, tick_hz: f32) -> Vec<NetcodeChoice> {
        let setup = &self.plays.request.setup;
        let own = NetcodeChoice { tick_hz, ..NetcodeChoice::of(&setup.scenario.netcode) };
        let is_short = |it: &NetcodeChoice| it.interp <= 2.0 || it.interpolation_ms(setup) <= LONGEST_INTERPOLATION_MS;
        let usual = INTERPS.map(|interp| NetcodeChoice { interp, ..own });
        let mut choices: Vec<NetcodeChoice> = usual.into_iter().filter(is_short).chain([own]).collect();
        choices.sort_by(|a, b| a.interp.total_cmp(&b.interp));
        choices.dedup();
        choices
    }

    /// The shortest interpolation that keeps motion smooth, unless only another one meets the requirements.
    fn settle(&mut self, tick_hz: f32) -> Result<FittedChoice, AdviceError> {
        let choices = self.interpolations(tick_hz);
        let smooth = self.first_smooth(&choices)?;
        let first = self.fit(choices[smooth])?;
        let others: Vec<&NetcodeChoice> = match first {
            FittedChoice { reaches_the_rate: false, .. } => choices[smooth + 1..].iter().take(2).collect(),
            FittedChoice { is_shallow: false, .. } => choices[..smooth].iter().rev().collect(),
            _ => Vec::new(),
        };
        for other in others {
            let fitted = self.fit(*other)?;
            if fitted.reaches_the_rate && fitted.is_shallow {
                return Ok(fitted);
            }
        }
        Ok(first)
    }

    fn first_smooth(&mut self, choices: &[NetcodeChoice]) -> Result<usize, AdviceError> {
        let batch = self.searched();
        let mut stutter = |at: usize| self.plays.value(EXTRAPOLATED, choices[at], batch).map(|it| it.unwrap_or(1.0));
        for at in 0..choices.len() - 1 {
            // The scenario's own may be a very small step, so this looks two ahead.
            let ahead = (at + 2).min(choices.len() - 1);
            if stutter(at)? <= SMOOTH || stutter(at)? - stutter(ahead)? < WORTHWHILE * (ahead - at) as f64 {
                return Ok(at);
            }
        }
        Ok(choices.len() - 1)
    }

    fn fit(&mut self, choice: NetcodeChoice) -> Result<FittedChoice, AdviceError> {
        let (batch, most) = (self.searched(), self.plays.request.requirements.max_depth_m);
        let found = CapTrials::new(&mut self.plays, choice, batch)?.smallest(&mut self.plays)?;
        let fitted = |cap_ms, is_shallow| {
            Ok(FittedChoice { choice: choice.with_cap(cap_ms), reaches_the_rate: found.reaches_the_rate, is_shallow })
        };
        for cap_ms in [found.safe_ms, found.least_ms] {
            if most.is_none() || is_within(self.plays.value(DEPTH, choice.with_cap(cap_ms), batch)?, most) {
                return fitted(cap_ms, true);
            }
        }
        fitted(found.safe_ms, false)
    }

    fn confirm(&mut self, FittedChoice { mut choice, .. }: FittedChoice) -> Result<TriedChoice, AdviceError> {
        let (wanted, mut round) = (self.plays.request.requirements.min_rate, 1);
        while round < MOST_CONFIRMATIONS {
            let batch = self.fresh(round);
            if self.plays.value(RATE, choice, batch)? >= Some(wanted) {
                break;
            }
            let found = CapTrials::new(&mut self.plays, choice, batch)?.smallest(&mut self.plays)?;
            if !found.reaches_the_rate || found.safe_ms <= choice.max_rewind_ms {
                break;
            }
            (choice, round) = (choice.with_cap(found.safe_ms), round + 1);
        }
        self.measure(ChoiceRole::LowerTick, choice, self.fresh(round))
    }

    /// The settings one step from `lead`, at its tick rate.
    fn neighbors(&mut self, lead: &TriedChoice) -> Result<Vec<TriedChoice>, AdviceError> {
        let (wanted, mut found) = (self.plays.request.requirements, Vec::new());
        let cut_off = (0..lead.shots.len()).filter(|group| is_cut_off(lead, *group, wanted));
        let widest = cut_off.filter_map(|group| lead.shots[group].need_ms(99)).map(cap_above).reduce(f32::max);
        if let Some(cap_ms) = widest.filter(|cap_ms| *cap_ms > lead.choice.max_rewind_ms) {
            found.push(self.measure(ChoiceRole::ServesEveryGroup, lead.choice.with_cap(cap_ms), self.fresh(1))?);
        }
        if lead.shortfalls.contains(&Shortfall::Depth) {
            let ratio =
                wanted.max_depth_m.zip(lead.value("depth_m_max", None)).map_or(0.0, |(most, depth)| most / depth);
            let too_deep_ms = first_cap(lead.choice.max_rewind_ms * ratio as f32, |cap_ms| {
                Ok(!is_within(self.plays.value(DEPTH, lead.choice.with_cap(cap_ms), lead.batch)?, wanted.max_depth_m))
            })?;
            if too_deep_ms > 0.0 {
                let choice = lead.choice.with_cap(too_deep_ms - STEP_MS);
                found.push(self.measure(ChoiceRole::WithinTheDepth, choice, self.fresh(MOST_CONFIRMATIONS + 1))?);
            }
        }
        let longer = self.interpolations(lead.choice.tick_hz).into_iter().find(|it| it.interp > lead.choice.interp);
        if let Some(longer) = longer.filter(|_| lead.shortfalls.is_empty()) {
            let fitted = self.fit(longer)?;
            found.push(TriedChoice { role: ChoiceRole::Smoother, ..self.confirm(fitted)? });
        }
        Ok(found)
    }

    fn measure(
        &mut self,
        role: ChoiceRole,
        choice: NetcodeChoice,
        batch: TrialBatch,
    ) -> Result<TriedChoice, AdviceError> {
        let known = self.loads.iter().find(|(tick_hz, _)| *tick_hz == choice.tick_hz).map(|(_, load)| *load);
        let load = known.unwrap_or_else(|| MatchLoad::measure(self.plays.request, choice, self.plays.runner.stopwatch));
        self.loads.push((choice.tick_hz, load));
        TriedChoice::measure(&mut self.plays, (role, choice), batch, load)
    }
}
