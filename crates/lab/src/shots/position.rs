//! Looks for a fixed offset in space: a part of the error that stays as it is whichever way the target runs.
//!
//! An error of time moves the tested pose by the target's velocity times that time. So the shift of each shot is fitted
//! as `offset + velocity × (time + growth × age)`, and the offset counts if it stands well clear of the misfit.

use glam::{DMat2, DVec2, DVec3};
use hitlab_import::shot_log::LoggedShot;
use hitlab_sim::quantile::median;

use super::motion::{STILL_MPS, TargetMotion};
use super::pose::PoseChange;
use super::retrial::{PoseFault, Retrial, SAME_POSE_M};

const FEWEST_SHOTS: usize = 4;
const LEAST_OFFSET_M: f64 = 0.005;
const ROUNDS: usize = 30;

struct ShiftSample {
    shot: usize,
    change: PoseChange,
    /// Zero where it is not known.
    velocity: DVec3,
    has_velocity: bool,
    age_s: f64,
}

#[derive(Clone, Copy, Default)]
struct ShiftModel {
    offset: DVec3,
    /// The error of time in seconds, and its growth with age.
    timing: DVec2,
}

impl ShiftSample {
    fn terms(&self) -> [DVec3; 2] {
        [self.velocity, self.velocity * self.age_s]
    }

    fn misfit_m(&self, model: ShiftModel) -> f64 {
        let [steady, aging] = self.terms();
        (self.change.moved - model.offset - steady * model.timing.x - aging * model.timing.y).length()
    }
}

/// Finds the offset in one row's shots, if there is one, and judges the shots that have it again without it.
pub fn find(shots: &[LoggedShot], motions: &[TargetMotion], retrials: &mut [Retrial], row: &[usize]) {
    let sample = |&shot: &usize| {
        let change = retrials[shot].change.filter(|change| retrials[shot].fault.is_some() && !change.changes_stance)?;
        let (velocity, age_s) = (motions[shot].velocity, retrials[shot].age_ms.unwrap_or(0.0) / 1000.0);
        Some(ShiftSample {
            shot,
            change,
            velocity: velocity.unwrap_or(DVec3::ZERO),
            has_velocity: velocity.is_some(),
            age_s,
        })
    };
    let faulty: Vec<ShiftSample> = row.iter().filter_map(sample).collect();
    let is_shift = |sample: &ShiftSample| sample.change.unshifted_m < f64::from(SAME_POSE_M);
    // The offset may be in every faulty shot, or only in some that another fault outnumbers.
    let sorts: [&dyn Fn(&ShiftSample) -> bool; 3] =
        [&|_| true, &is_shift, &|sample| retrials[sample.shot].fault == Some(PoseFault::PoseMismatch)];
    let measured = |sort: &dyn Fn(&ShiftSample) -> bool| {
        fitted(&faulty.iter().filter(|sample| sample.has_velocity && sort(sample)).collect::<Vec<_>>())
    };
    let Some(model) = sorts.into_iter().find_map(measured).or_else(|| unvarying(&faulty)) else { return };
    let fits = |sample: &&ShiftSample| sample.misfit_m(model) < 0.25 * model.offset.length();
    let clean = row.iter().filter(|shot| retrials[**shot].fault.is_none() && retrials[**shot].change.is_some()).count();
    let is_everywhere = 10 * clean < faulty.len() && 5 * faulty.iter().filter(fits).count() >= 2 * faulty.len();
    for sample in faulty.iter().filter(|sample| is_everywhere || fits(sample)) {
        retrials[sample.shot].take_out(model.offset, &shots[sample.shot], motions[sample.shot]);
    }
}

/// The model with the least sum of misfits, which stray shots do not drag, if its offset is a real one.
fn fitted(samples: &[&ShiftSample]) -> Option<ShiftModel> {
    let usual = middle_of(samples.iter().map(|sample| sample.velocity))?;
    let others = samples.iter().filter(|sample| sample.velocity.distance(usual) > 2.0 * STILL_MPS).count();
    let mut model = ShiftModel::default();
    for round in 0..ROUNDS {
        let weight = |sample: &ShiftSample| if round == 0 { 1.0 } else { 1.0 / sample.misfit_m(model).max(1e-4) };
        model = least_squares(samples, &samples.iter().map(|sample| weight(sample)).collect::<Vec<_>>());
    }
    if 8 * others < samples.len() {
        // At one velocity, a shift along the path is an error of time for all that the log shows.
        let moved = middle_of(samples.iter().map(|sample| sample.change.moved))?;
        let time_s = if usual.length() < STILL_MPS { 0.0 } else { moved.dot(usual) / usual.length_squared() };
        model = ShiftModel { offset: moved - usual * time_s, timing: DVec2::new(time_s, 0.0) };
    }
    let misfit_m = median(samples.iter().map(|sample| sample.misfit_m(model)))?;
    let bent_m = median(samples.iter().map(|sample| sample.change.unshifted_m))?;
    let least_m = LEAST_OFFSET_M.max(3.0 * misfit_m).max(bent_m / 3.0);
    // A handful of shots fit any model with this many terms, so they must show the offset bare.
    let is_bare = |sample: &&ShiftSample| sample.change.moved.distance(model.offset) < 0.1 * model.offset.length();
    let is_proved = samples.len() >= 3 * FEWEST_SHOTS || samples.len() >= FEWEST_SHOTS && samples.iter().all(is_bare);
    (is_proved && model.offset.length() > least_m).then_some(model)
}

/// With no velocity to go by, only the very same shift in nearly every shot is an offset.
fn unvarying(samples: &[ShiftSample]) -> Option<ShiftModel> {
    let model =
        ShiftModel { offset: middle_of(samples.iter().map(|sample| sample.change.moved))?, timing: DVec2::ZERO };
    let is_same =
        |sample: &&ShiftSample| sample.misfit_m(model).max(sample.change.unshifted_m) < f64::from(SAME_POSE_M);
    let same = samples.iter().filter(|sample| !sample.has_velocity).filter(is_same).count();
    (same >= 3 * FEWEST_SHOTS && 10 * same >= 9 * samples.len() && model.offset.length() > LEAST_OFFSET_M)
        .then_some(model)
}

fn least_squares(samples: &[&ShiftSample], weights: &[f64]) -> ShiftModel {
    let weighted = || samples.iter().zip(weights.iter().copied());
    let mean = |of: &dyn Fn(&ShiftSample) -> DVec3| {
        weighted().map(|(sample, weight)| of(sample) * weight).sum::<DVec3>() / weights.iter().sum::<f64>()
    };
    let (moved, terms) = (mean(&|sample| sample.change.moved), [0, 1].map(|term| mean(&|sample| sample.terms()[term])));
    let (mut normal, mut right) = (DMat2::ZERO, DVec2::ZERO);
    for (sample, weight) in weighted() {
        let [a, b] = [0, 1].map(|term| sample.terms()[term] - terms[term]);
        let left = sample.change.moved - moved;
        normal += DMat2::from_cols_array(&[a.dot(a), a.dot(b), a.dot(b), b.dot(b)]) * weight;
        right += DVec2::new(a.dot(left), b.dot(left)) * weight;
    }
    // Keeps it solvable where every shot has one age or one velocity.
    let timing = (normal + DMat2::IDENTITY * (1e-9 * normal.x_axis.x + 1e-6)).inverse() * right;
    ShiftModel { offset: moved - terms[0] * timing.x - terms[1] * timing.y, timing }
}

/// The median along each axis.
pub(super) fn middle_of(vectors: impl Iterator<Item = DVec3> + Clone) -> Option<DVec3> {
    let along = |axis: usize| median(vectors.clone().map(|vector| vector[axis]));
    Some(DVec3::new(along(0)?, along(1)?, along(2)?))
}
