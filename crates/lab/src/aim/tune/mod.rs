//! Auto-tune: the least assist that reaches a goal, over the fields that the user frees.
//!
//! Each free field has a level from 0 to 1, and the amount of assist is the mean level. The search runs outward along
//! several directions, keeps the cheapest point that reaches the goal, and lowers each field while it still does. A
//! search flatters its winner, so that point is then scaled on other seeds, and reported on a third set. If
//! the starting profile meets the goal, the search only takes assist away.

mod goal;

use std::sync::Arc;

use hitlab_aim::settings::AimProfile;
use hitlab_schema::document;
use hitlab_sim::game::random::Seed;
use rayon::prelude::*;

use self::goal::Bar;
pub use self::goal::{Goal, GoalFigure};
use super::score::TrialScore;
use super::shooter::{Shooter, trial_seed};
use super::stage::{AimStage, Drill};

const SEARCH_TRIALS: usize = 80;
/// For scaling the winner, and again for the report.
pub const CHECK_TRIALS: usize = 400;
/// The winner must clear the goal by this many standard errors, so that fresh seeds rarely fall short.
const MARGIN: f64 = 2.5;
/// Levels are multiples of 1 in this, so that tuned values are round.
const STEPS: u32 = 100;
const STRIDE: u32 = 20;

/// A field in which more means more assist.
#[derive(Clone, Copy, Debug)]
pub struct Knob {
    pub path: &'static str,
    pub label: &'static str,
    /// Its value at level 1.
    pub most: f32,
    field: fn(&mut AimProfile) -> &mut f32,
}

/// What a profile's file calls a field.
macro_rules! file_key {
    (rotational) => {
        "pull"
    };
    (ads) => {
        "sights"
    };
    ($same:ident) => {
        stringify!($same)
    };
}

macro_rules! knobs {
    ($($first:ident $(.$rest:ident)*: $label:literal, $most:literal;)*) => {
        &[$(Knob {
            path: concat!(file_key!($first) $(, ".", file_key!($rest))*),
            label: $label,
            most: $most,
            field: |profile| &mut profile.$first$(.$rest)*,
        }),*]
    };
}

pub const KNOBS: &[Knob] = knobs! {
    rotational.hip.inner: "Rotational, hip, inner", 1.0;
    rotational.hip.outer: "Rotational, hip, outer", 1.0;
    rotational.ads.inner: "Rotational, ADS, inner", 1.0;
    rotational.ads.outer: "Rotational, ADS, outer", 1.0;
    slowdown.hip.inner: "Slowdown, hip, inner", 1.0;
    slowdown.hip.outer: "Slowdown, hip, outer", 1.0;
    slowdown.ads.inner: "Slowdown, ADS, inner", 1.0;
    slowdown.ads.outer: "Slowdown, ADS, outer", 1.0;
    rotational.max_dps: "Rotational cap", 200.0;
    snap.strength: "Snap strength", 1.0;
    snap.cone_deg: "Snap cone", 20.0;
    magnetism.strength: "Magnetism strength", 1.0;
    targeting.inner.size_m: "Inner zone size", 2.0;
    targeting.inner.at_least_deg: "Inner zone angle", 5.0;
    targeting.outer.size_m: "Outer zone size", 5.0;
    targeting.outer.at_least_deg: "Outer zone angle", 15.0;
};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{typed}` is not a field that can be tuned{suggestion} (the fields are {fields})")]
pub struct UnknownKnob {
    typed: String,
    suggestion: String,
    fields: String,
}

impl Knob {
    /// The fields at or under each path, such as `pull.hip`.
    pub fn under(paths: &[impl AsRef<str>]) -> Result<Vec<Self>, UnknownKnob> {
        let holds = |path: &str, knob: &Self| {
            knob.path.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let paths = || paths.iter().map(AsRef::as_ref);
        if let Some(typed) = paths().find(|path| !KNOBS.iter().any(|knob| holds(path, knob))) {
            let known = || KNOBS.iter().map(|knob| knob.path);
            let (suggestion, fields) = (document::suggestion(typed, known()), known().collect::<Vec<_>>().join(", "));
            return Err(UnknownKnob { typed: typed.to_owned(), suggestion, fields });
        }
        Ok(KNOBS.iter().filter(|knob| paths().any(|path| holds(path, knob))).copied().collect())
    }

    /// The shares of rotational aim assist and slowdown, from the hip or in ADS as the task is played.
    pub fn usual(ads: bool) -> Vec<Self> {
        let stance = if ads { ".sights." } else { ".hip." };
        KNOBS.iter().filter(|knob| knob.path.contains(stance)).copied().collect()
    }

    pub fn of(&self, profile: &AimProfile) -> f32 {
        *(self.field)(&mut profile.clone())
    }

    /// Sets the field, and switches its stage on if the value asks for any assist.
    pub fn set(&self, profile: &mut AimProfile, value: f32) {
        *(self.field)(profile) = value;
        if let Some(enabled) = self.switch(profile) {
            *enabled |= value > 0.0;
        }
    }

    /// Its value, or nothing while its stage is off.
    fn in_effect(&self, profile: &AimProfile) -> f32 {
        if self.switch(&mut profile.clone()).is_none_or(|enabled| *enabled) { self.of(profile) } else { 0.0 }
    }

    fn switch<'a>(&self, profile: &'a mut AimProfile) -> Option<&'a mut bool> {
        match self.stage() {
            "pull" => Some(&mut profile.rotational.enabled),
            "slowdown" => Some(&mut profile.slowdown.enabled),
            "snap" => Some(&mut profile.snap.enabled),
            "magnetism" => Some(&mut profile.magnetism.enabled),
            _ => None,
        }
    }

    fn stage(&self) -> &'static str {
        self.path.split('.').next().unwrap_or_default()
    }
}

#[derive(Clone, Debug)]
pub struct TuneRequest {
    pub drill: Drill,
    pub shooter: Shooter,
    pub goal: Goal,
    pub free: Vec<Knob>,
    pub seed: Seed,
}

#[derive(Clone, Debug)]
pub struct Tuned {
    /// The least assist that was found to reach the goal, or else what came nearest.
    pub profile: AimProfile,
    /// Whether it reaches the goal on the fresh seeds.
    pub reached: bool,
    /// The starting and the tuned profile, on seeds that the search never saw.
    pub before: Vec<TrialScore>,
    pub after: Vec<TrialScore>,
    /// For parity, the mouse on those seeds. Otherwise empty.
    pub mouse: Vec<TrialScore>,
}

type Levels = Vec<u32>;

/// `go_on` hears a share of the work that is at least done, and cancels the rest by returning false.
pub fn tune(request: &TuneRequest, go_on: &(dyn Fn(f32) -> bool + Sync)) -> Option<Tuned> {
    let parity = matches!(request.goal, Goal::Parity(_));
    let mouse = |name: &str| {
        request.play(&request.shooter.on_mouse(), request.seed.named(name), if parity { CHECK_TRIALS } else { 0 })
    };
    go_on(0.0).then_some(())?;
    let bar = Bar::of(request.goal, &mouse("scale"));
    let start = &*request.shooter.profile;
    let (before, mouse) = (request.play(&request.shooter, request.seed.named("fresh"), CHECK_TRIALS), mouse("fresh"));
    let meets_goal = |outcomes: &[TrialScore]| {
        if parity { bar.keeps_up(outcomes, &mouse, MARGIN) } else { bar.is_cleared(outcomes, 0.0) }
    };
    let has_enough = meets_goal(&before);
    let ceiling = |knob: &Knob| if has_enough { knob.in_effect(start) } else { knob.most };
    let ceilings: &[f32] = &request.free.iter().map(ceiling).collect::<Vec<_>>();
    let batch = |name: &str, trials, margin| SeedBatch {
        request,
        bar,
        ceilings,
        seed: request.seed.named(name),
        trials,
        margin,
        go_on,
    };
    // Parity is to be met, not cleared.
    let check = batch("scale", CHECK_TRIALS, if parity { 0.0 } else { MARGIN });
    let search = batch("search", SEARCH_TRIALS, 0.0);

    let directions = directions(&request.free);
    let mut found = Vec::new();
    for (index, direction) in directions.iter().enumerate() {
        go_on(0.45 * index as f32 / directions.len() as f32).then_some(())?;
        found.push(search.least(0, |scale| direction.iter().map(|on| u32::from(*on) * scale).collect())?);
    }
    let mut best = found.into_iter().min_by(Candidate::rank)?;
    for knob in 0..request.free.len() {
        go_on(0.45 + 0.1 * knob as f32 / request.free.len() as f32).then_some(())?;
        best = search.lower(best, knob)?;
    }

    go_on(0.55).then_some(())?;
    let top = best.levels.iter().copied().max().unwrap_or(0);
    let scaled = |scale: u32| {
        best.levels.iter().map(|level| (level * scale + top / 2).checked_div(top).unwrap_or(scale)).collect()
    };
    let mut best = check.least(top.saturating_sub(STRIDE / 2), scaled)?;
    if !best.reaches {
        // The cheapest direction had too little in reserve. Every field together may have more.
        go_on(0.75).then_some(())?;
        best = std::cmp::min_by(best, check.least(STRIDE, |scale| vec![scale; request.free.len()])?, Candidate::rank);
    }

    go_on(0.9).then_some(())?;
    let is_progress = best.reaches || (!has_enough && best.merit > bar.merit(&check.play(start)?));
    let fresh = batch("fresh", CHECK_TRIALS, 0.0);
    let mut profile = if is_progress { fresh.profile_at(&best.levels) } else { start.clone() };
    let mut after = fresh.play(&profile)?;
    if has_enough && !meets_goal(&after) {
        (profile, after) = (start.clone(), before.clone());
    }
    Some(Tuned { reached: meets_goal(&after), profile, before, after, mouse })
}

/// Every field together, each stage alone, and each field alone.
fn directions(free: &[Knob]) -> Vec<Vec<bool>> {
    let mut directions = vec![vec![true; free.len()]];
    for knob in free {
        let stage = free.iter().map(|other| other.stage() == knob.stage()).collect();
        let alone = free.iter().map(|other| other.path == knob.path).collect();
        for direction in [stage, alone] {
            if !directions.contains(&direction) {
                directions.push(direction);
            }
        }
    }
    directions
}

impl TuneRequest {
    fn play(&self, shooter: &Shooter, seed: Seed, trials: usize) -> Vec<TrialScore> {
        let trial = |index| shooter.play(&Arc::new(AimStage::new(&self.drill, trial_seed(seed, index))));
        (0..trials).into_par_iter().map(trial).collect()
    }
}

#[derive(Clone)]
struct Candidate {
    levels: Levels,
    reaches: bool,
    merit: f64,
}

impl Candidate {
    /// Those that reach the goal come first, cheapest first; then the rest, nearest first.
    fn rank(a: &Self, b: &Self) -> std::cmp::Ordering {
        let cost = |point: &Self| if point.reaches { point.levels.iter().sum() } else { u32::MAX };
        cost(a).cmp(&cost(b)).then(b.merit.total_cmp(&a.merit))
    }
}

/// One set of seeds. Its methods give `None` once the work is cancelled.
struct SeedBatch<'a> {
    request: &'a TuneRequest,
    bar: Bar,
    /// The most that each free field may be.
    ceilings: &'a [f32],
    seed: Seed,
    trials: usize,
    margin: f64,
    go_on: &'a (dyn Fn(f32) -> bool + Sync),
}

impl SeedBatch<'_> {
    fn play(&self, profile: &AimProfile) -> Option<Vec<TrialScore>> {
        (self.go_on)(0.0).then_some(())?;
        let shooter = Shooter { profile: Arc::new(profile.clone()), ..self.request.shooter.clone() };
        Some(self.request.play(&shooter, self.seed, self.trials))
    }

    fn profile_at(&self, levels: &[u32]) -> AimProfile {
        let mut profile = AimProfile::clone(&self.request.shooter.profile);
        for ((knob, &level), &ceiling) in self.request.free.iter().zip(levels).zip(self.ceilings) {
            knob.set(&mut profile, (knob.most * level as f32 / STEPS as f32).min(ceiling));
        }
        profile
    }

    fn at(&self, levels: Levels) -> Option<Candidate> {
        let top = |(knob, ceiling): (&Knob, &f32)| (ceiling / knob.most * STEPS as f32).ceil() as u32;
        let tops = self.request.free.iter().zip(self.ceilings).map(top);
        let levels: Levels = levels.into_iter().zip(tops).map(|(level, top)| level.min(top)).collect();
        let outcomes = self.play(&self.profile_at(&levels))?;
        Some(Candidate {
            reaches: self.bar.is_cleared(&outcomes, self.margin),
            merit: self.bar.merit(&outcomes),
            levels,
        })
    }

    /// The least scale that reaches the goal, or the one that comes nearest. It strides out from `start` before it
    /// bisects, because too much assist can be as bad as too little.
    fn least(&self, start: u32, levels: impl Fn(u32) -> Levels) -> Option<Candidate> {
        let (mut short, mut scale, mut nearest) = (0, start, None::<Candidate>);
        loop {
            let point = self.at(levels(scale))?;
            if point.reaches {
                return self.bisect(short, scale, point, levels);
            }
            nearest = nearest.into_iter().chain([point]).min_by(Candidate::rank);
            if scale == STEPS {
                return nearest;
            }
            (short, scale) = (scale, (scale + STRIDE).min(STEPS));
        }
    }

    fn lower(&self, point: Candidate, knob: usize) -> Option<Candidate> {
        if !point.reaches {
            return Some(point);
        }
        let others = point.levels.clone();
        let with = |level| {
            others.iter().enumerate().map(|(index, &other)| if index == knob { level } else { other }).collect()
        };
        self.bisect(0, others[knob], point, with)
    }

    /// `best` is the point at `enough`.
    fn bisect(
        &self,
        mut short: u32,
        mut enough: u32,
        mut best: Candidate,
        levels: impl Fn(u32) -> Levels,
    ) -> Option<Candidate> {
        // Zero is tried first: a field that does nothing should end there, not a step above it.
        let mut next = (short == 0 && enough > 0).then_some(0);
        while let Some(scale) = next.take().or((enough - short > 3).then_some((short + enough) / 2)) {
            let point = self.at(levels(scale))?;
            if point.reaches {
                (enough, best) = (scale, point);
            } else {
                short = scale;
            }
        }
        Some(best)
    }
}
