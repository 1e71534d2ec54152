//! A log of shots that any engine wrote, one JSON object for each, read into Hitlab's units and axes.

mod fields;
mod join;
mod objects;
mod shot;
mod space;
mod zone;

use std::path::Path;

use glam::{DVec3, Vec3};
use hitlab_rewind::geometry::{Ray, Shape};
use hitlab_sim::assets::zone::Zone;
use serde_json::{Map, Value};

use self::fields::Fields;
use self::join::LogEntry;
pub use self::join::Unmatched;
use self::objects::Objects;
pub use self::space::Space;

pub const FORMAT: u64 = 1;
pub const EXTENSIONS: [&str; 2] = ["jsonl", "ndjson"];
/// No body is this large, so the log is not in the units that it was read in.
const IMPLAUSIBLE_M: f32 = 12.0;
const MAX_NOTES: usize = 12;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShotLog {
    /// What the last header calls the game or the build.
    pub title: Option<String>,
    /// What the last header states.
    pub space: Space,
    /// The names of the logs that it was read from.
    pub files: Vec<String>,
    pub shots: Vec<LoggedShot>,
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
    pub drawn: Vec<LoggedHitbox>,
    pub tested: Vec<LoggedHitbox>,
    pub live: Vec<LoggedHitbox>,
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
struct LogHeader {
    space: Space,
    max_rewind_ms: Option<f64>,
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

/// Whether a file is a shot log, by its name or by how it starts.
pub fn is_one(path: &Path, head: &str) -> bool {
    let is_named_so =
        path.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)));
    let head = head.get(..head.floor_char_boundary(1 << 16)).unwrap_or_default().to_ascii_lowercase();
    let has = |key: &str| head.contains(&format!("\"{key}\""));
    // A clip's JSON export has shots of this form too, after its views.
    is_named_so || ((has("origin") && has("drawn") || has("id") && has("tested")) && !has("views"))
}

impl ShotLog {
    /// Reads logs, given by name and text, as one. A log with no header takes that of the first one that has one.
    pub fn read(files: &[(&str, &str)]) -> Result<Self, LogFileError> {
        let mut log = Self { files: files.iter().map(|(name, _)| (*name).to_owned()).collect(), ..Self::default() };
        let texts: Vec<_> = files.iter().map(|(_, text)| objects::with_line_feeds(text)).collect();
        let opening = |text: &str| Objects::new(text).read().ok().flatten().filter(|(_, object)| is_header(object));
        let shared = texts
            .iter()
            .filter_map(|text| opening(text))
            .find_map(|(_, object)| Self::default().read_header(&object, 1).ok());
        let mut entries = Vec::new();
        for (file, text) in texts.iter().enumerate() {
            let read = log.read_file(file, text, shared, &mut entries);
            read.map_err(|error| LogFileError { file: log.files[file].clone(), error })?;
        }
        (log.shots, log.unmatched) = join::joined(entries);
        log.notes.extend(log.unmatched.sentence());
        log.note_implausible_size();
        Ok(log)
    }

    /// `line 4`, with the file's name if there are several.
    pub fn place(&self, shot: &LoggedShot) -> String {
        self.line_of(shot.file, shot.line)
    }

    fn line_of(&self, file: usize, line: usize) -> String {
        if self.files.len() > 1 { format!("line {line} of {}", self.files[file]) } else { format!("line {line}") }
    }

    fn read_file(
        &mut self,
        file: usize,
        text: &str,
        shared: Option<LogHeader>,
        entries: &mut Vec<LogEntry>,
    ) -> Result<(), LogError> {
        let (mut objects, mut header, before) = (Objects::new(text), None, entries.len());
        while let Some((line, object)) = objects.read()? {
            let read = if is_header(&object) {
                self.read_header(&object, line).map(|read| header = Some(read))
            } else {
                let header = *header.get_or_insert_with(|| self.assume_header(file, shared, Fields::new(&object)));
                shot::read(&object, (file, line), header, self).map(|entry| entries.push(entry))
            };
            read.map_err(|cause| LogError { line, column: 1, cause })?;
        }
        // Among several logs, one may be that of a player who never fired.
        if entries.len() == before && (self.files.len() == 1 || header.is_none()) {
            let cause =
                "there is no shot in this file; a shot is a JSON object with origin, direction, drawn and tested";
            return Err(objects.cut_short().unwrap_or(LogError { line: 1, column: 1, cause: cause.to_owned() }));
        }
        if let Some(cut) = objects.cut_short() {
            self.note(format!("The object on {} is cut short, and was left out.", self.line_of(file, cut.line)));
        }
        Ok(())
    }

    fn assume_header(&mut self, file: usize, shared: Option<LogHeader>, first: Fields) -> LogHeader {
        if first.has("written_by") {
            return LogHeader::default();
        }
        let header = shared.unwrap_or_default();
        self.note(format!("{} has no header, and is read as {}.", self.files[file], header.space));
        header
    }

    fn read_header(&mut self, object: &Map<String, Value>, line: usize) -> Result<LogHeader, String> {
        let outer = Fields::new(object);
        let fields = outer.object("header")?.unwrap_or(outer);
        match fields.number("format")? {
            Some(format) if format > FORMAT as f64 => {
                return Err(format!("this log has format {format}, and this version of Hitlab reads up to {FORMAT}"));
            }
            _ => {}
        }
        for key in fields.others(&HEADER_KEYS) {
            self.note(format!("Line {line}: the header's `{key}` is not read; it may state {}.", STATED.join(", ")));
        }
        self.space = Space::read(fields)?;
        self.title = fields.label("title").or(self.title.take());
        if !["units", "unit"].iter().any(|key| fields.has(key)) {
            self.note(format!("The header states no units, and the log is read as {}.", self.space));
        }
        Ok(LogHeader { space: self.space, max_rewind_ms: fields.size("max_rewind_ms")? })
    }

    fn note(&mut self, note: String) {
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn note_implausible_size(&mut self) {
        let Some(shot) = self.shots.iter().find(|shot| !shot.drawn.is_empty()) else { return };
        let bounds = hitlab_rewind::geometry::Bounds::around(shot.drawn.iter().map(|part| part.shape));
        let size_m = (glam::Vec3::from(bounds.max) - glam::Vec3::from(bounds.min)).max_element();
        if size_m > IMPLAUSIBLE_M {
            let advice = r#"If the log is not in meters, start it with a line such as {"units": "cm"}."#;
            self.note(format!("The target on {} is {size_m:.0} m across. {advice}", self.place(shot)));
        }
    }
}

const STATED: [&str; 5] = ["units", "up", "handedness", "max_rewind_ms", "title"];
const HEADER_KEYS: [&str; 9] =
    ["header", "format", "units", "unit", "up", "up_axis", "handedness", "max_rewind_ms", "title"];

fn is_header(object: &Map<String, Value>) -> bool {
    let has_any = |keys: &[&str]| keys.iter().any(|key| Fields::new(object).has(key));
    !has_any(&["origin", "direction", "drawn", "tested"]) && has_any(&HEADER_KEYS)
}
