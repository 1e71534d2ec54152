//! How two poses of one body differ: by a shift, by a turn about the vertical, or by what neither explains.

use std::f64::consts::PI;

use glam::{DQuat, DVec3, Quat, Vec3};
use hitlab_import::shot_log::LoggedHitbox;
use hitlab_rewind::geometry::{Bounds, Shape};

/// A body whose top moves this far while its feet stay has crouched or stood up.
const STANCE_M: f32 = 0.08;

/// From a drawn pose to the tested one.
#[derive(Clone, Copy, Debug)]
pub struct PoseChange {
    /// The furthest that any point moves.
    pub error_m: f64,
    /// Of the middle.
    pub moved: DVec3,
    /// The error that is left once that shift is taken out.
    pub unshifted_m: f64,
    /// In radians, if a turn explains most of what the shift leaves.
    pub turn: Option<f64>,
    pub changes_stance: bool,
}

impl PoseChange {
    /// `None` unless both list the same kinds of shape.
    pub fn between(drawn: &[LoggedHitbox], tested: &[LoggedHitbox]) -> Option<Self> {
        let (from, to) =
            middle(drawn, DVec3::ZERO).zip(middle(tested, DVec3::ZERO)).filter(|_| is_same_body(drawn, tested))?;
        let left_m = |turn: DQuat, shift: DVec3| {
            let carried = |part: &LoggedHitbox| part.shape.transformed(turn.as_quat().into(), shift.as_vec3().into());
            f64::from(drawn.iter().zip(tested).map(|(a, b)| carried(a).farthest_shift(&b.shape)).fold(0.0, f32::max))
        };
        let unshifted_m = left_m(DQuat::IDENTITY, to - from);
        let explains = |angle: &f64| {
            let turn = DQuat::from_rotation_y(*angle);
            left_m(turn, to - turn * from) < 0.25 * unshifted_m + 1e-4
        };
        let [before, after] = [drawn, tested].map(|parts| Bounds::around(parts.iter().map(|part| part.shape)));
        let (top_m, feet_m) = ((after.max[1] - before.max[1]).abs(), (after.min[1] - before.min[1]).abs());
        Some(Self {
            error_m: left_m(DQuat::IDENTITY, DVec3::ZERO),
            moved: to - from,
            unshifted_m,
            turn: turn_between(drawn, tested).filter(explains),
            changes_stance: top_m > STANCE_M && feet_m < top_m / 3.0,
        })
    }
}

/// Whether both list the same kinds of shape.
pub fn is_same_body(drawn: &[LoggedHitbox], tested: &[LoggedHitbox]) -> bool {
    let kind = |part: &LoggedHitbox| std::mem::discriminant(&part.shape);
    drawn.iter().map(kind).eq(tested.iter().map(kind))
}

/// The middle of a pose's volume. Legs that swing against each other hardly move it.
pub fn middle(parts: &[LoggedHitbox], base: DVec3) -> Option<DVec3> {
    let weighted = parts.iter().map(|part| (Vec3::from(part.shape.center()).as_dvec3(), volume(&part.shape) + 1e-12));
    let (sum, weight) = weighted.fold((DVec3::ZERO, 0.0), |(sum, all), (at, weight)| (sum + at * weight, all + weight));
    (weight > 0.0).then(|| base + sum / weight)
}

fn volume(shape: &Shape) -> f64 {
    let ball = |radius: f32| 4.0 / 3.0 * PI * f64::from(radius).powi(3);
    match *shape {
        Shape::Sphere { radius, .. } => ball(radius),
        Shape::Capsule { a, b, radius } => {
            ball(radius) + PI * f64::from(radius).powi(2) * f64::from(Vec3::from(a).distance(b.into()))
        }
        Shape::Box { half, .. } => 8.0 * Vec3::from(half).as_dvec3().element_product(),
    }
}

/// The turn about the vertical that brings one pose nearest the other. `None` for a body that looks alike from all sides.
pub fn turn_between(from: &[LoggedHitbox], to: &[LoggedHitbox]) -> Option<f64> {
    let (start, end) = middle(from, DVec3::ZERO).zip(middle(to, DVec3::ZERO)).filter(|_| is_same_body(from, to))?;
    let (mut sine, mut cosine) = (0.0, 0.0);
    for (a, b) in from.iter().zip(to).flat_map(|(a, b)| landmarks(&a.shape).into_iter().zip(landmarks(&b.shape))) {
        let (a, b) = ((a.as_dvec3() - start).with_y(0.0), (b.as_dvec3() - end).with_y(0.0));
        (sine, cosine) = (sine + a.cross(b).y, cosine + a.dot(b));
    }
    (sine.hypot(cosine) > 1e-4).then(|| sine.atan2(cosine))
}

/// Points that a shape carries with it.
fn landmarks(shape: &Shape) -> [Vec3; 3] {
    match *shape {
        Shape::Sphere { center, .. } => [center.into(); 3],
        Shape::Capsule { a, b, .. } => [a.into(), b.into(), shape.center().into()],
        Shape::Box { center, half, rotation } => {
            Vec3::AXES.map(|axis| Vec3::from(center) + Quat::from_array(rotation) * (axis * Vec3::from(half)))
        }
    }
}
