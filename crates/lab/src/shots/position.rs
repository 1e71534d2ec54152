//! Looks for a fixed offset in space: a part of the error that stays as it is whichever way the target runs.
//!
//! An error of time moves the tested pose by the target's velocity times that time. An offset in most faulty shots is
//! found by fitting each shift as `offset + velocity × (time + growth × age past a knee)`. One in a few shots is found as
//! a cluster in what the row's usual error of time leaves over.

use glam::{DMat2, DVec2, DVec3};
use hitlab_sim::quantile::{median, percentile};

use super::motion::{STILL_MPS, TargetMotion};
use super::pose::PoseChange;
use super::retrial::{Retrial, SAME_POSE_M};
use super::timing::OffsetLaw;

const FEWEST_SHOTS: usize = 4;
/// A cluster of fewer than one shot in this many may be chance.
const RAREST: usize = 60;
const LEAST_OFFSET_M: f64 = 0.005;
const ROUNDS: usize = 20;
/// More shots make a fit slower and no better.
const MOST_FITTED: usize = 500;
const MOST_CANDIDATES: usize = 48;
/// Gravity, and a runner in a curve.
const USUAL_ACCELERATION_MPS2: f64 = 10.0;

struct ShiftSample {
    shot: usize,
    change: PoseChange,
    motion: TargetMotion,
    age_ms: Option<f64>,
    is_faulty: bool,
}

#[derive(Clone, Copy, Default)]
struct ShiftModel {
    offset: DVec3,
    /// The error of time in seconds, and its growth with age.
    timing: DVec2,
    knee_ms: f64,
}

impl ShiftSample {
    fn velocity(&self) -> DVec3 {
        self.motion.velocity.unwrap_or(DVec3::ZERO)
    }

    fn past_s(&self, knee_ms: f64) -> f64 {
        self.age_ms.map_or(0.0, |age_ms| (age_ms - knee_ms).max(0.0) / 1000.0)
    }

    fn terms(&self, knee_ms: f64) -> [DVec3; 2] {
        [self.velocity(), self.velocity() * self.past_s(knee_ms)]
    }

    fn misfit_m(&self, model: ShiftModel) -> f64 {
        let [steady, aging] = self.terms(model.knee_ms);
        (self.change.moved - model.offset - steady * model.timing.x - aging * model.timing.y).length()
    }
}

/// Finds the offset in one row's shots, if there is one, and gives it to the shots that have it.
pub fn find(motions: &[TargetMotion], retrials: &mut [Retrial], row: &[usize]) {
    let sample = |&shot: &usize| {
        let Retrial { change, age_ms, fault, .. } = retrials[shot];
        Some(ShiftSample { shot, change: change?, motion: motions[shot], age_ms, is_faulty: fault.is_some() })
    };
    let samples: Vec<ShiftSample> = row.iter().filter_map(sample).collect();
    // Among many clean shots the faulty ones may be of two kinds, which one fit would blend.
    let has_clean = 5 * samples.iter().filter(|sample| !sample.is_faulty).count() > samples.len();
    let found = match has_clean {
        true => in_a_few(&samples, has_clean).or_else(|| in_most(&samples)),
        false => in_most(&samples).or_else(|| in_a_few(&samples, has_clean)),
    };
    if let Some((offset, shots)) = found {
        shots.into_iter().for_each(|shot| retrials[shot].position_m = Some(offset));
    }
}

fn in_most(samples: &[ShiftSample]) -> Option<(DVec3, Vec<usize>)> {
    let faulty: Vec<&ShiftSample> = samples.iter().filter(|sample| sample.is_faulty).collect();
    let moving: Vec<&ShiftSample> = faulty.iter().copied().filter(|sample| sample.motion.velocity.is_some()).collect();
    let model = fitted(&thinned(&moving, MOST_FITTED)).or_else(|| unvarying(&faulty))?;
    // Where hardly a shot is clean, each has it unless it is clearly better off without.
    let is_everywhere = 10 * (samples.len() - faulty.len()) < faulty.len();
    let has_it = |sample: &&&ShiftSample| {
        let [with_m, without_m] =
            [model, ShiftModel { offset: DVec3::ZERO, ..model }].map(|model| sample.misfit_m(model));
        let near_m = 0.25 * model.offset.length();
        if is_everywhere { without_m > 0.2 * near_m || with_m < near_m } else { with_m < near_m }
    };
    Some((model.offset, faulty.iter().filter(has_it).map(|sample| sample.shot).collect()))
}

fn thinned<T: Copy>(all: &[T], most: usize) -> Vec<T> {
    all.iter().copied().step_by(all.len().div_ceil(most).max(1)).collect()
}

/// The model with the least sum of misfits, which stray shots do not drag, if its offset is a real one.
fn fitted(samples: &[&ShiftSample]) -> Option<ShiftModel> {
    let usual = middle_of(samples.iter().map(|sample| sample.velocity()))?;
    let others = samples.iter().filter(|sample| sample.velocity().distance(usual) > 2.0 * STILL_MPS).count();
    let model = if 8 * others < samples.len() {
        // At one velocity, a shift along the path is an error of time for all that the log shows.
        let moved = middle_of(samples.iter().map(|sample| sample.change.moved))?;
        let time_s = if usual.length() < STILL_MPS { 0.0 } else { moved.dot(usual) / usual.length_squared() };
        ShiftModel { offset: moved - usual * time_s, timing: DVec2::new(time_s, 0.0), knee_ms: 0.0 }
    } else {
        let knee =
            |tenth: usize| percentile(samples.iter().filter_map(|sample| sample.age_ms), 10 * tenth).unwrap_or(0.0);
        let total_m = |model: &ShiftModel| samples.iter().map(|sample| sample.misfit_m(*model)).sum::<f64>();
        (0..10).map(|tenth| least_misfit(samples, knee(tenth))).min_by(|a, b| total_m(a).total_cmp(&total_m(b)))?
    };
    let misfit_m = median(samples.iter().map(|sample| sample.misfit_m(model)))?;
    let blur_m = median(samples.iter().map(|sample| sample.change.blur_m()))?;
    // Many shots show an offset that is no larger than their scatter.
    let clearance = (20.0 / (samples.len() as f64).sqrt()).clamp(1.2, 3.0);
    let least_m = LEAST_OFFSET_M.max(clearance * misfit_m).max(blur_m.min(10.0 * misfit_m));
    // A handful of shots fit any model with this many terms, so they must show the offset bare.
    let is_bare = |sample: &&ShiftSample| sample.change.moved.distance(model.offset) < 0.1 * model.offset.length();
    let is_proved = samples.len() >= 6 * FEWEST_SHOTS || samples.len() >= FEWEST_SHOTS && samples.iter().all(is_bare);
    // A target that jumps has also fallen in the time by which it is off.
    let lag_s = |sample: &&ShiftSample| model.timing.x + model.timing.y * sample.past_s(model.knee_ms);
    let fallen_m = USUAL_ACCELERATION_MPS2 * percentile(samples.iter().map(|sample| lag_s(sample).powi(2)), 90)?;
    let jumps = 4 * samples.iter().filter(|sample| sample.velocity().y.abs() > 0.1).count() > samples.len();
    let sure = if jumps && model.offset.y.abs() < fallen_m + 0.02 { model.offset.with_y(0.0) } else { model.offset };
    (is_proved && sure.length() > least_m).then_some(model)
}

/// With no velocity to go by, only the very same shift in nearly every shot is an offset.
fn unvarying(samples: &[&ShiftSample]) -> Option<ShiftModel> {
    let offset = middle_of(samples.iter().map(|sample| sample.change.moved))?;
    let is_same = |sample: &&&ShiftSample| sample.change.moved.distance(offset) < f64::from(SAME_POSE_M);
    let same = samples.iter().filter(|sample| sample.motion.velocity.is_none()).filter(is_same).count();
    (same >= 3 * FEWEST_SHOTS && 10 * same >= 9 * samples.len() && offset.length() > LEAST_OFFSET_M)
        .then_some(ShiftModel { offset, ..ShiftModel::default() })
}

/// What the row's usual error of time leaves of one shot's shift.
#[derive(Clone, Copy)]
struct LeftShift<'a> {
    sample: &'a ShiftSample,
    left: DVec3,
    /// How much of that may be the target's change of speed.
    doubt_m: f64,
}

impl LeftShift<'_> {
    fn is_near(&self, offset: DVec3) -> bool {
        let size_m = offset.length();
        self.left.distance(offset) < (0.1 * size_m + 0.001 + self.doubt_m).min(0.4 * size_m)
    }

    /// Whether it is too large to be a slip in reading.
    fn is_sure(&self) -> bool {
        let size_m = self.left.length();
        size_m > LEAST_OFFSET_M.max(1.3 * self.doubt_m).max(self.sample.change.blur_m())
            && (!self.sample.motion.is_unsteady || self.doubt_m < 1e-5 || self.left.y.abs() > 0.9 * size_m)
    }
}

fn in_a_few(samples: &[ShiftSample], has_clean: bool) -> Option<(DVec3, Vec<usize>)> {
    let measured = |sample: &ShiftSample| Some((sample.age_ms, sample.motion.slip(sample.change.moved)?.offset_ms()));
    let law = OffsetLaw::of(&samples.iter().filter_map(measured).collect::<Vec<_>>());
    // Where many shots are clean, what passes for the usual error of time may be the offset itself.
    let laws = [law].into_iter().chain(has_clean.then(|| OffsetLaw::of(&[])));
    laws.filter_map(|law| clustered(samples, law)).max_by_key(|(_, shots)| shots.len())
}

fn clustered(samples: &[ShiftSample], law: OffsetLaw) -> Option<(DVec3, Vec<usize>)> {
    let left = |index: usize| {
        let sample = &samples[index];
        let lag_s = law.at(sample.age_ms)? / 1000.0;
        let doubt_m = USUAL_ACCELERATION_MPS2 * lag_s * lag_s / 2.0;
        Some(LeftShift { sample, left: sample.change.moved - sample.velocity() * lag_s, doubt_m })
    };
    let all: Vec<LeftShift> = (0..samples.len()).filter_map(left).collect();
    let noise_m = percentile(all.iter().map(|shift| shift.left.length()), 25)?;
    let sure: Vec<LeftShift> =
        all.iter().copied().filter(|shift| shift.is_sure() && shift.left.length() > 12.0 * noise_m).collect();
    let cluster = |candidate: LeftShift| {
        let members = |offset: DVec3| sure.iter().filter(move |shift| shift.is_near(offset));
        let offset = middle_of(members(candidate.left).map(|shift| shift.left))?;
        let (count, size_m) = (members(offset).count(), offset.length());
        let spread_m = median(members(offset).map(|shift| shift.left.distance(offset)))?;
        // An error of time lies along the path, so it points either way as the target does.
        let no_time = |way: f64| {
            let is_time = |shift: &&LeftShift| match shift.sample.motion.velocity {
                Some(velocity) => way * velocity.normalize_or_zero().dot(offset) > 0.9 * size_m,
                None => offset.y.abs() < 0.5 * size_m,
            };
            members(offset).filter(|shift| !is_time(shift)).count()
        };
        let is_cluster = count >= FEWEST_SHOTS.max(samples.len() / RAREST) && count >= 3 * members(-offset).count();
        let is_sharp = spread_m < 0.001 + 0.02 * size_m + 3.0 * noise_m;
        (is_cluster && is_sharp && 8 * no_time(1.0).min(no_time(-1.0)) >= count).then_some((count, offset))
    };
    let (_, offset) =
        thinned(&sure, MOST_CANDIDATES).into_iter().filter_map(cluster).max_by_key(|(count, _)| *count)?;
    Some((offset, all.iter().filter(|shift| shift.is_near(offset)).map(|shift| shift.sample.shot).collect()))
}

fn least_misfit(samples: &[&ShiftSample], knee_ms: f64) -> ShiftModel {
    (0..ROUNDS).fold(ShiftModel::default(), |model, round| {
        let weight = |sample: &&ShiftSample| if round == 0 { 1.0 } else { 1.0 / sample.misfit_m(model).max(1e-4) };
        least_squares(samples, &samples.iter().map(weight).collect::<Vec<_>>(), knee_ms)
    })
}

fn least_squares(samples: &[&ShiftSample], weights: &[f64], knee_ms: f64) -> ShiftModel {
    let weighted = || samples.iter().zip(weights.iter().copied());
    let mean = |of: &dyn Fn(&ShiftSample) -> DVec3| {
        weighted().map(|(sample, weight)| of(sample) * weight).sum::<DVec3>() / weights.iter().sum::<f64>()
    };
    let (moved, terms) =
        (mean(&|sample| sample.change.moved), [0, 1].map(|term| mean(&|sample| sample.terms(knee_ms)[term])));
    let (mut normal, mut right) = (DMat2::ZERO, DVec2::ZERO);
    for (sample, weight) in weighted() {
        let [a, b] = [0, 1].map(|term| sample.terms(knee_ms)[term] - terms[term]);
        let left = sample.change.moved - moved;
        normal += DMat2::from_cols_array(&[a.dot(a), a.dot(b), a.dot(b), b.dot(b)]) * weight;
        right += DVec2::new(a.dot(left), b.dot(left)) * weight;
    }
    // Keeps it solvable where every shot has one age or one velocity.
    let timing = (normal + DMat2::IDENTITY * (1e-9 * normal.x_axis.x + 1e-6)).inverse() * right;
    ShiftModel { offset: moved - terms[0] * timing.x - terms[1] * timing.y, timing, knee_ms }
}

/// The median along each axis.
pub(super) fn middle_of(vectors: impl Iterator<Item = DVec3> + Clone) -> Option<DVec3> {
    let along = |axis: usize| median(vectors.clone().map(|vector| vector[axis]));
    Some(DVec3::new(along(0)?, along(1)?, along(2)?))
}
