//! How two poses of one body differ: by a shift, by a turn about the vertical, in height, or by what is then left.

use std::f64::consts::PI;

use glam::{DQuat, DVec3, Quat, Vec3};
use hitlab_import::shot_log::LoggedHitbox;
use hitlab_rewind::geometry::{Bounds, Shape};
use hitlab_sim::assets::zone::Zone;

/// A body whose height changes by less has not crouched or stood up.
const STANCE_M: f64 = 0.02;
/// A trunk's middle may lie this far from the axis that the body turns about.
const OFF_AXIS_M: f64 = 0.04;
/// Landmarks that lie nearer the axis, summed in m², show no facing.
const LEAST_SPREAD_M2: f64 = 0.003;

/// From a drawn pose to the tested one.
#[derive(Clone, Copy, Debug)]
pub struct PoseChange {
    /// The furthest that any point moves.
    pub error_m: f64,
    /// Of its [`place`].
    pub moved: DVec3,
    /// In radians. 0 unless the poses show one clearly.
    pub turn: f64,
    /// The furthest that the turn alone moves any point.
    pub turned_m: f64,
    /// The error that is left once the shift and the turn are taken out.
    pub bent_m: f64,
    pub taller_m: f64,
}

impl PoseChange {
    /// `None` unless both list the same kinds of shape.
    pub fn between(drawn: &[LoggedHitbox], tested: &[LoggedHitbox]) -> Option<Self> {
        let (from, to) = place(drawn).zip(place(tested)).filter(|_| is_same_body(drawn, tested))?;
        let apart_m = |angle: f64, onto: DVec3, others: &[LoggedHitbox]| {
            let turn = DQuat::from_rotation_y(angle);
            let (turn, shift) = (turn.as_quat().into(), (onto - turn * from).as_vec3().into());
            let shifts =
                drawn.iter().zip(others).map(|(a, b)| a.shape.transformed(turn, shift).farthest_shift(&b.shape));
            f64::from(shifts.fold(0.0, f32::max))
        };
        let unturned_m = apart_m(0.0, to, tested);
        // Limbs that swing against each other look like a turn, so they show one only if nothing else is left.
        let of_all =
            || BodyTurn::of(drawn, tested, |_| true).filter(|all| apart_m(all.angle, to, tested) < 0.25 * unturned_m);
        let turn = BodyTurn::of(drawn, tested, is_no_limb)
            .filter(|turn| turn.is_rigid)
            .or_else(of_all)
            .map_or(0.0, |turn| turn.angle);
        Some(Self {
            error_m: apart_m(0.0, from, tested),
            moved: to - from,
            turn,
            turned_m: if turn == 0.0 { 0.0 } else { apart_m(turn, from, drawn) },
            bent_m: if turn == 0.0 { unturned_m } else { apart_m(turn, to, tested) },
            taller_m: height_m(tested) - height_m(drawn),
        })
    }

    pub fn changes_stance(&self) -> bool {
        self.taller_m.abs() > STANCE_M.max(0.6 * self.bent_m)
    }

    /// How far turning and bending may have moved its place, with the body's root staying where it was.
    pub fn blur_m(&self) -> f64 {
        OFF_AXIS_M * self.turn.abs() + 0.25 * self.bent_m
    }
}

/// Whether both list the same kinds of shape.
pub fn is_same_body(drawn: &[LoggedHitbox], tested: &[LoggedHitbox]) -> bool {
    let kind = |part: &LoggedHitbox| std::mem::discriminant(&part.shape);
    drawn.iter().map(kind).eq(tested.iter().map(kind))
}

/// Where a body stands: under the middle of its trunk, level with its lowest point. Its limbs hardly move that.
pub fn place(parts: &[LoggedHitbox]) -> Option<DVec3> {
    let trunk = middle(parts.iter().filter(|part| matches!(part.zone, Zone::Chest | Zone::Stomach)));
    Some(trunk.or_else(|| middle(parts.iter()))?.with_y(bounds(parts).min[1].into()))
}

pub fn height_m(parts: &[LoggedHitbox]) -> f64 {
    let Bounds { min, max, .. } = bounds(parts);
    (max[1] - min[1]).into()
}

fn bounds(parts: &[LoggedHitbox]) -> Bounds {
    parts.iter().fold(Bounds::EMPTY, |bounds, part| bounds.union(&part.shape.resting_bounds()))
}

fn is_no_limb(part: &LoggedHitbox) -> bool {
    !matches!(part.zone, Zone::Arms | Zone::Legs)
}

fn middle<'a>(parts: impl Iterator<Item = &'a LoggedHitbox>) -> Option<DVec3> {
    let weighted = parts.map(|part| (Vec3::from(part.shape.center()).as_dvec3(), volume(&part.shape) + 1e-12));
    let (sum, weight) = weighted.fold((DVec3::ZERO, 0.0), |(sum, all), (at, weight)| (sum + at * weight, all + weight));
    (weight > 0.0).then(|| sum / weight)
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
    let turn = BodyTurn::of(from, to, is_no_limb).or_else(|| BodyTurn::of(from, to, |_| true));
    turn.filter(|_| is_same_body(from, to)).map(|turn| turn.angle)
}

struct BodyTurn {
    angle: f64,
    /// Seen from above, it explains most of how the parts moved.
    is_rigid: bool,
}

impl BodyTurn {
    fn of(from: &[LoggedHitbox], to: &[LoggedHitbox], counts: fn(&LoggedHitbox) -> bool) -> Option<Self> {
        let pairs = || from.iter().zip(to).filter(|(part, _)| counts(part));
        let (start, end) = middle(pairs().map(|pair| pair.0)).zip(middle(pairs().map(|pair| pair.1)))?;
        let (mut sine, mut cosine, mut squares) = (0.0, 0.0, 0.0);
        for (a, b) in pairs().flat_map(|(a, b)| landmarks(&a.shape).into_iter().zip(landmarks(&b.shape))) {
            let (a, b) = ((a.as_dvec3() - start).with_y(0.0), (b.as_dvec3() - end).with_y(0.0));
            (sine, cosine) = (sine + a.cross(b).y, cosine + a.dot(b));
            squares += a.length_squared() + b.length_squared();
        }
        let spread = libm::hypot(sine, cosine);
        let (before, after) = (squares - 2.0 * cosine, squares - 2.0 * spread);
        (spread > LEAST_SPREAD_M2).then(|| Self { angle: libm::atan2(sine, cosine), is_rigid: after < 0.1 * before })
    }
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
