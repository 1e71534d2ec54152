//! A curve as its file draws it, and how it is fitted into a profile.

use hitlab_aim::settings::AimProfile;
use hitlab_aim::settings::curves::{CurveKind, MOST_POINTS};
use hitlab_schema::Reflect;

use super::error::{CurveError, MAX_POINTS, excerpt};

/// A swing this far past a key of 1 is the spline's doing, and not meant.
const OVERSHOOT: f32 = 1.05;
/// A list this short is someone's own points, and is kept. A longer one is a sampled curve.
const FEW_POINTS: usize = 12;
/// How far a fitted spline may stray, as a share of the curve's value or of [`SMALL`] where that is less.
const TOLERANCE: f32 = 0.002;
const SMALL: f32 = 0.05;
/// Twice the least step between two points of a profile.
const LEAST_STEP: f32 = 2e-4;

/// A curve in its file's own units.
#[derive(Clone, Debug, PartialEq)]
pub struct Traced {
    pub name: String,
    pub(super) points: Vec<[f32; 2]>,
    /// Whether the file says what lies between the points: straight lines. Pasted points leave that to our spline.
    pub(super) straight: bool,
    /// The highest output that the file states. A spline may swing past it.
    pub(super) highest_key: f32,
    /// What was assumed in reading it.
    pub(super) notes: Vec<String>,
}

impl Traced {
    pub(super) fn new(name: &str, points: Vec<[f32; 2]>, straight: bool) -> Result<Self, CurveError> {
        if points.len() > MAX_POINTS && !straight {
            return Err(CurveError::TooLarge);
        }
        Ok(Self { name: excerpt(name), points, straight, highest_key: f32::INFINITY, notes: Vec::new() })
    }

    pub(super) fn table_row(name: &str, points: Vec<[f32; 2]>) -> Result<Self, CurveError> {
        let note = "A CurveTable's export does not say what lies between its points; straight lines are assumed.";
        Ok(Self { straight: true, notes: vec![note.to_owned()], ..Self::new(name, points, false)? })
    }

    /// The curve that its name says it is, as in an export.
    pub fn kind(&self) -> Option<CurveKind> {
        let letters = |name: &str| name.replace(['_', ' '], "").to_lowercase();
        CurveKind::ALL.into_iter().find(|kind| letters(&self.name) == letters(kind.name()))
    }

    /// Makes this the profile's curve of that kind. Returns what had to be done to fit it, for the user to know.
    pub fn apply(&self, kind: CurveKind, profile: &mut AimProfile) -> Result<Vec<String>, CurveError> {
        let refuse = |cause: String| CurveError::At { place: format!("the curve `{}`", self.name), cause };
        let (mut points, mut notes) = (self.points.clone(), self.notes.clone());
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        points.dedup();
        if points.len() < 2 - usize::from(self.straight) {
            return Err(refuse("it needs at least two points".to_owned()));
        } else if let Some([x, y]) = points.iter().find(|point| point.iter().any(|it| !(0.0..1e9).contains(it))) {
            return Err(refuse(format!("({x}, {y}) is out of range; inputs and outputs start at 0")));
        }
        let (highest, top) = (points.iter().map(|point| point[1]).fold(0.0, f32::max), self.highest_key.max(1.0));
        if highest > top * 1.001 && (kind == CurveKind::Response || highest < OVERSHOOT) {
            points.iter_mut().for_each(|point| point[1] = point[1].min(top));
            notes.push(format!("It swings up to {highest} between keys, and is cut off at {top}."));
        }
        if kind == CurveKind::ByDistance {
            notes.push(format!("Its inputs are taken as meters, up to {} m.", points[points.len() - 1][0]));
        }
        // A CurveTable's rows share their inputs, so a short curve goes on level to the end of the longest.
        let at_one = points.iter().position(|point| point[0] == 1.0).filter(|_| kind != CurveKind::ByDistance);
        if let Some(end) = at_one.filter(|&end| self.straight && points[end..].iter().all(|it| it[1] == points[end][1]))
        {
            points.truncate(end + 1);
        }
        for (axis, name) in
            ["Inputs", "Outputs"].into_iter().enumerate().skip(usize::from(kind == CurveKind::ByDistance))
        {
            let most = points.iter().map(|point| point[axis]).fold(0.0, f32::max);
            if most > 1.001 {
                points.iter_mut().for_each(|point| point[axis] /= most);
                notes.push(format!("{name} ran to {most}, and are scaled to end at 1."));
            }
            points.iter_mut().for_each(|point| point[axis] = point[axis].min(1.0));
        }
        if let Some(pair) = points.windows(2).find(|pair| pair[0][0] == pair[1][0]) {
            return Err(refuse(format!("the input {} has two outputs, {} and {}", pair[0][0], pair[0][1], pair[1][1])));
        }
        let mut changed = profile.clone();
        if kind == CurveKind::Response {
            self.make_rising(&mut points).map_err(refuse)?;
        }
        if self.straight || points.len() > FEW_POINTS {
            notes.extend(fit(&points, self.straight, kind, &mut changed));
        } else {
            kind.set(&mut changed, &points);
        }
        changed.response.enabled |= kind == CurveKind::Response;
        if let Some(problem) = changed.problems().first() {
            return Err(refuse(problem.cause.clone()));
        }
        *profile = changed;
        Ok(notes)
    }

    /// An engine's spline may dip a little between its keys. More than that is a curve that is no response.
    fn make_rising(&self, points: &mut [[f32; 2]]) -> Result<(), String> {
        let mut highest = 0.0;
        for [x, y] in points {
            if *y < highest - if self.straight { 0.005 } else { 0.0 } {
                return Err(format!("it falls from {highest} to {y} at {x}; a response may only rise"));
            }
            highest = y.max(highest);
            *y = highest;
        }
        Ok(())
    }
}

/// Sets the curve to a spline through as few of the samples as it takes, so that it can still be dragged.
fn fit(points: &[[f32; 2]], straight: bool, kind: CurveKind, profile: &mut AimProfile) -> Option<String> {
    let (&first, &last) = (points.first()?, points.last()?);
    let between = |pair: &[[f32; 2]]| {
        let [from, to] = [pair[0], pair[1]];
        let parts = if straight { (1000.0 * (to[0] - from[0]) / (last[0] - first[0])).ceil() as usize } else { 1 };
        (0..parts).map(move |part| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * part as f32 / parts as f32))
    };
    let samples: Vec<[f32; 2]> = points.windows(2).flat_map(between).chain([last]).collect();
    // Outside its keys an engine's curve is level, where a response of ours would run on to (0, 0) and (1, 1).
    let end = if kind == CurveKind::Response && straight { 1.0 } else { last[0] };
    let mut kept = vec![[if straight { 0.0 } else { first[0] }, first[1]], [end, last[1]]];
    kept.dedup_by_key(|point| point[0]);
    loop {
        kind.set(profile, &kept);
        let error = |[x, y]: [f32; 2]| (kind.at(profile, x) - y).abs() / y.max(SMALL);
        let is_free = |[x, _]: &[f32; 2]| {
            let next = kept.partition_point(|point| point[0] < *x);
            kept[next.saturating_sub(1)..].iter().take(2).all(|point| (point[0] - x).abs() >= LEAST_STEP)
        };
        let worst =
            samples.iter().copied().filter(is_free).map(|it| (error(it), it)).max_by(|a, b| a.0.total_cmp(&b.0));
        match worst {
            Some((error, _)) if error > TOLERANCE && kept.len() == MOST_POINTS => {
                return Some(format!("With the most points that a curve may have, it is {:.1}% off.", error * 100.0));
            }
            Some((error, point)) if error > TOLERANCE => {
                kept.insert(kept.partition_point(|it| it[0] < point[0]), point)
            }
            _ => return None,
        }
    }
}
