//! A log as it is once read: its shots, and what was left out.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use hitlab_rewind::geometry::{Ray, Shape};
use hitlab_sim::assets::zone::Zone;

use super::space::Space;

const MAX_NOTES: usize = 12;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShotLog {
    /// What the last header calls the game or the build.
    pub title: Option<String>,
    /// The map that the last header names.
    pub level: Option<String>,
    /// What the last header states.
    pub space: Space,
    /// The names of the logs that it was read from.
    pub files: Vec<String>,
    pub shots: Vec<LoggedShot>,
    /// In the order of the logs.
    pub poses: Vec<Arc<LoggedPose>>,
    pub unmatched: Unmatched,
    /// What was assumed or passed over.
    pub notes: Vec<String>,
}

/// In meters, with Y up, right-handed.
#[derive(Clone, Debug, PartialEq)]
pub struct LoggedShot {
    /// Where it, or its client half, is written: a place in [`ShotLog::files`], and a line from 1.
    pub file: usize,
    pub line: usize,
    /// A label that groups shots, such as a row of a sweep or a build.
    pub row: Option<String>,
    /// Names the clock that the times are on.
    pub trial: Option<String>,
    pub shooter: Option<String>,
    pub target: Option<String>,
    pub view_ms: Option<f64>,
    pub server_ms: Option<f64>,
    pub max_rewind_ms: Option<f64>,
    /// Every position here is relative to this, so that a shot far from the world's origin keeps its millimeters.
    pub base: DVec3,
    /// One for each pellet, and never none.
    pub rays: Vec<Ray>,
    pub radius_m: f32,
    /// The target's, as the shooter drew it.
    pub velocity: Option<DVec3>,
    /// What the engine says was hit on screen, if it says.
    pub seen: Option<StatedHit>,
    /// What the engine says that the server found, if it says.
    pub verdict: Option<StatedHit>,
    pub cause: Option<String>,
    /// In a bug report, what the whole log showed about this shot.
    pub finding: Option<Box<serde_json::Value>>,
    pub drawn: Vec<LoggedHitbox>,
    pub tested: Vec<LoggedHitbox>,
    pub live: Vec<LoggedHitbox>,
}

/// One body at one time, whether or not anyone fired then.
#[derive(Clone, Debug, PartialEq)]
pub struct LoggedPose {
    pub file: usize,
    pub line: usize,
    pub trial: Option<String>,
    /// What a shot calls its shooter or its target.
    pub body: String,
    /// The player whose screen drew it. `None` for the server's.
    pub seen_by: Option<String>,
    /// On the server's clock. For a drawn pose, the moment that the screen showed.
    pub time_ms: f64,
    /// Every position here is relative to this.
    pub base: DVec3,
    pub eye: Option<Vec3>,
    /// Of length 1.
    pub look: Option<Vec3>,
    pub hitboxes: Vec<LoggedHitbox>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LoggedHitbox {
    pub zone: Zone,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatedHit {
    Miss,
    In(Zone),
    /// A hit by a word that names no one zone, such as `true` or `body`.
    Somewhere,
}

/// What a header says of the shots after it.
#[derive(Clone, Copy, Default)]
pub(super) struct LogHeader {
    pub space: Space,
    pub max_rewind_ms: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {cause}")]
pub struct LogError {
    pub line: usize,
    pub column: usize,
    pub cause: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{error}")]
pub struct LogFileError {
    pub file: String,
    pub error: LogError,
}

impl StatedHit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Miss => "miss",
            Self::In(zone) => zone.name(),
            Self::Somewhere => "hit",
        }
    }
}

impl LoggedHitbox {
    #[must_use]
    pub fn moved(self, by: DVec3) -> Self {
        if by == DVec3::ZERO {
            return self;
        }
        Self { shape: self.shape.transformed([0.0, 0.0, 0.0, 1.0], by.as_vec3().into()), ..self }
    }
}

impl LoggedShot {
    /// The zone that one of this shot's rays meets first, and where.
    pub fn first_touch(&self, ray: &Ray, parts: &[LoggedHitbox]) -> Option<(Zone, Vec3)> {
        let touches =
            parts.iter().filter_map(|part| Some((part.zone, part.shape.cast_sphere(ray, self.radius_m)?.distance)));
        touches.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(zone, distance)| (zone, ray.point_at(distance).into()))
    }

    /// By how much the nearest ray passes these shapes. Zero for a hit.
    pub fn miss_m(&self, parts: &[LoggedHitbox]) -> Option<f32> {
        let gaps = self.rays.iter().flat_map(|ray| parts.iter().map(move |part| part.shape.gap_to_ray(ray)));
        gaps.reduce(f32::min).map(|gap| (gap - self.radius_m).max(0.0))
    }

    /// From the moment that the shooter drew to the judgment.
    pub fn age_ms(&self) -> Option<f64> {
        Some(self.server_ms? - self.view_ms?)
    }
}

/// Halves that are in no shot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unmatched {
    pub client: usize,
    pub server: usize,
    /// Ids that one side used more than once. None of their halves is joined, and all are counted above.
    pub repeated_ids: usize,
}

impl Unmatched {
    pub fn total(&self) -> usize {
        self.client + self.server
    }

    pub fn sentence(&self) -> Option<String> {
        let Self { client, server, repeated_ids } = self;
        let repeats =
            if *repeated_ids > 0 { format!(" Ids that are used twice: {repeated_ids}.") } else { String::new() };
        (self.total() > 0).then(|| {
            format!(
                "Halves left out for want of a partner: {client} from a client and {server} from the server.{repeats}"
            )
        })
    }
}

impl ShotLog {
    /// `line 4`, with the file's name if there are several.
    pub fn place(&self, shot: &LoggedShot) -> String {
        self.line_of(shot.file, shot.line)
    }

    pub(super) fn line_of(&self, file: usize, line: usize) -> String {
        if self.files.len() > 1 { format!("line {line} of {}", self.files[file]) } else { format!("line {line}") }
    }

    pub(super) fn note(&mut self, note: String) {
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
