//! The value of each of a profile's curves, and the monotone spline behind those made of points.

pub use super::point_list::MOST_POINTS;
use super::{AimProfile, AtAngle, AtDistance, Curve, CurvePoint, Response, Targeting};

/// One of the three curves in a profile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CurveKind {
    #[default]
    Response,
    ByDistance,
    ByAngle,
}

impl CurveKind {
    pub const ALL: [Self; 3] = [Self::Response, Self::ByDistance, Self::ByAngle];
    pub const NAMES: [&'static str; 3] = ["response", "by_distance", "by_angle"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn at(self, profile: &AimProfile, x: f32) -> f32 {
        match self {
            Self::Response => profile.response.at(x),
            Self::ByDistance => profile.targeting.at_distance(x),
            Self::ByAngle => profile.targeting.at_angle(x),
        }
    }

    /// The points that the curve is drawn through, implied ends included. A formula has none.
    pub fn points(self, profile: &AimProfile) -> Vec<[f32; 2]> {
        match (self, &profile.response.curve) {
            (Self::Response, Curve::Points(points)) => {
                let (count, point) = with_ends(points);
                (0..count).map(point).collect()
            }
            (Self::Response, _) => Vec::new(),
            (Self::ByDistance, _) => profile.targeting.by_distance.iter().map(|p| [p.at_m, p.strength]).collect(),
            (Self::ByAngle, _) => profile.targeting.by_angle.iter().map(|p| [p.at, p.strength]).collect(),
        }
    }

    pub fn copy(self, from: &AimProfile, to: &mut AimProfile) {
        match self {
            Self::Response => to.response.clone_from(&from.response),
            Self::ByDistance | Self::ByAngle => self.set(to, &self.points(from)),
        }
    }

    /// Makes the curve a spline through `points`.
    pub fn set(self, profile: &mut AimProfile, points: &[[f32; 2]]) {
        let (points, targeting) = (points.iter().copied(), &mut profile.targeting);
        match self {
            Self::Response => {
                profile.response.curve =
                    Curve::Points(points.map(|[input, output]| CurvePoint { input, output }).collect());
            }
            Self::ByDistance => {
                targeting.by_distance = points.map(|[at_m, strength]| AtDistance { at_m, strength }).collect()
            }
            Self::ByAngle => targeting.by_angle = points.map(|[at, strength]| AtAngle { at, strength }).collect(),
        }
    }

    /// The input past which the curve is level.
    pub fn end(self, profile: &AimProfile) -> f32 {
        match self {
            Self::ByDistance => profile.targeting.by_distance.last().map_or(1.0, |point| point.at_m.max(1.0)),
            Self::Response | Self::ByAngle => 1.0,
        }
    }
}

impl Response {
    /// The share of the turn rate at a deflection from 0 to 1.
    pub fn at(&self, deflection: f32) -> f32 {
        let x = deflection.clamp(0.0, 1.0);
        let bulge = x * x * (3.0 - 2.0 * x) - x;
        match &self.curve {
            _ if !self.enabled => x,
            Curve::Linear => x,
            Curve::Power { exponent } if *exponent == 2.0 => x * x,
            Curve::Power { exponent } => libm::powf(x, *exponent),
            Curve::S { amount } => x + amount * bulge,
            Curve::ReverseS { amount } => x - 2.0 * amount * bulge,
            Curve::Points(points) => {
                let (count, point) = with_ends(points);
                spline(count, point, x)
            }
        }
    }
}

impl Targeting {
    pub fn at_distance(&self, distance_m: f32) -> f32 {
        let points = &self.by_distance;
        spline(points.len(), |index| [points[index].at_m, points[index].strength], distance_m)
    }

    /// `position` is 0 on the target's outline and 1 at the edge of the outer zone.
    pub fn at_angle(&self, position: f32) -> f32 {
        let points = &self.by_angle;
        spline(points.len(), |index| [points[index].at, points[index].strength], position)
    }
}

fn with_ends(points: &[CurvePoint]) -> (usize, impl Fn(usize) -> [f32; 2]) {
    let before = usize::from(points.first().is_none_or(|first| first.input > 0.0));
    let after = usize::from(points.last().is_none_or(|last| last.input < 1.0));
    let point = move |index: usize| match index.checked_sub(before) {
        None => [0.0, 0.0],
        Some(index) => points.get(index).map_or([1.0, 1.0], |point| [point.input, point.output]),
    };
    (before + points.len() + after, point)
}

/// A cubic Hermite spline whose slopes (Fritsch and Butland's) keep each piece between its two points.
fn spline(count: usize, point: impl Fn(usize) -> [f32; 2], x: f32) -> f32 {
    let Some(last) = count.checked_sub(1) else { return 1.0 };
    let right = match (0..count).find(|&index| x < point(index)[0]) {
        None => return point(last)[1],
        Some(0) => return point(0)[1],
        Some(right) => right,
    };
    let ([x0, y0], [x1, y1]) = (point(right - 1), point(right));
    if y0 == y1 {
        return y0;
    }
    let piece = |[x0, y0]: [f32; 2], [x1, y1]: [f32; 2]| (x1 - x0, (y1 - y0) / (x1 - x0));
    let own = piece([x0, y0], [x1, y1]);
    let before = if right > 1 { piece(point(right - 2), [x0, y0]) } else { own };
    let after = if right < last { piece([x1, y1], point(right + 1)) } else { own };
    let slope = |(before_width, before): (f32, f32), (after_width, after): (f32, f32)| {
        let (early, late) = (before_width + 2.0 * after_width, 2.0 * before_width + after_width);
        if before * after > 0.0 { (early + late) / (early / before + late / after) } else { 0.0 }
    };
    let (width, t) = (x1 - x0, (x - x0) / (x1 - x0));
    let bend = width * t * (1.0 - t) * (slope(before, own) * (1.0 - t) - slope(own, after) * t);
    (y0 + (y1 - y0) * t * t * (3.0 - 2.0 * t) + bend).clamp(y0.min(y1), y0.max(y1))
}
