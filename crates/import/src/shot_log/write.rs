//! A few shots and poses as a log again, in the units and axes of the engine that wrote them.

use glam::{DVec3, Vec3};
use hitlab_rewind::geometry::Shape;
use serde_json::{Value, json};

use super::log::{LoggedHitbox, LoggedPose, LoggedShot, ShotLog, StatedHit};
use super::read::FORMAT;
use super::space::Space;

/// Writes the positions of one shot or pose.
#[derive(Clone, Copy)]
struct LineWriter {
    space: Space,
    base: DVec3,
}

impl ShotLog {
    /// The text of a log with this one's header, one shot, and these poses.
    pub fn excerpt<'a>(&self, shot: &LoggedShot, poses: impl IntoIterator<Item = &'a LoggedPose>) -> String {
        let space = self.space;
        let header = json!({
            "format": FORMAT, "title": self.title, "level": self.level, "units": space.meters_per_unit,
            "up": format!("{:?}", space.up).to_lowercase(), "handedness": if space.left_handed { "left" } else { "right" },
        });
        let poses = poses.into_iter().map(|pose| LineWriter { space, base: pose.base }.pose(pose));
        let lines = [header, LineWriter { space, base: shot.base }.shot(shot)].into_iter().chain(poses);
        lines.map(|line| format!("{}\n", without_nulls(line))).collect()
    }
}

/// A `seen` of `null` would state a miss.
fn without_nulls(mut line: Value) -> Value {
    line.as_object_mut().expect("a line is an object").retain(|_, value| !value.is_null());
    line
}

/// Finer than the `f32` that it came from.
fn short(number: f64) -> f64 {
    (number * 1e8).round() / 1e8 + 0.0
}

impl LineWriter {
    fn length(self, meters: f32) -> f64 {
        short(f64::from(meters) / self.space.meters_per_unit)
    }

    fn vector(self, meters: DVec3) -> [f64; 3] {
        self.space.along_own_axes(meters / self.space.meters_per_unit).map(short)
    }

    fn point(self, at: impl Into<Vec3>) -> [f64; 3] {
        self.vector(self.base + at.into().as_dvec3())
    }

    fn direction(self, direction: impl Into<Vec3>) -> [f64; 3] {
        self.space.along_own_axes(direction.into().as_dvec3()).map(short)
    }

    fn hitboxes(self, parts: &[LoggedHitbox]) -> Value {
        let part = |LoggedHitbox { zone, shape }: &LoggedHitbox| match *shape {
            Shape::Sphere { center, radius } => {
                json!({ "zone": zone.name(), "sphere": { "center": self.point(center), "radius": self.length(radius) } })
            }
            Shape::Capsule { a, b, radius } => {
                let capsule = json!({ "a": self.point(a), "b": self.point(b), "radius": self.length(radius) });
                json!({ "zone": zone.name(), "capsule": capsule })
            }
            Shape::Box { center, half, rotation: [x, y, z, w] } => {
                let half = self.vector(Vec3::from(half).as_dvec3()).map(f64::abs);
                let [x, y, z] = self.direction(Vec3::new(x, y, z) * if self.space.left_handed { -1.0 } else { 1.0 });
                let cuboid =
                    json!({ "center": self.point(center), "half": half, "rotation": [x, y, z, short(w.into())] });
                json!({ "zone": zone.name(), "box": cuboid })
            }
        };
        parts.iter().map(part).collect()
    }

    fn shot(self, shot: &LoggedShot) -> Value {
        let (ray, directions) = (shot.rays[0], shot.rays.iter().map(|ray| self.direction(ray.direction())));
        json!({
            "row": shot.row, "trial": shot.trial, "shooter": shot.shooter, "target": shot.target,
            "view_ms": shot.view_ms, "server_ms": shot.server_ms, "max_rewind_ms": shot.max_rewind_ms,
            "origin": self.point(ray.origin()), "direction": self.direction(ray.direction()),
            "pellets": (shot.rays.len() > 1).then(|| directions.collect::<Vec<_>>()),
            "radius": self.length(shot.radius_m), "range": self.length(ray.max_distance()),
            "velocity": shot.velocity.map(|velocity| self.vector(velocity)),
            "seen": shot.seen.map(StatedHit::name), "verdict": shot.verdict.map(StatedHit::name), "cause": shot.cause,
            "finding": shot.finding,
            "drawn": self.hitboxes(&shot.drawn), "tested": self.hitboxes(&shot.tested), "live": self.hitboxes(&shot.live),
        })
    }

    fn pose(self, pose: &LoggedPose) -> Value {
        json!({
            "body": pose.body, "seen_by": pose.seen_by, "trial": pose.trial, "time_ms": pose.time_ms,
            "eye": pose.eye.map(|eye| self.point(eye)), "look": pose.look.map(|look| self.direction(look)),
            "pose": self.hitboxes(&pose.hitboxes),
        })
    }
}
