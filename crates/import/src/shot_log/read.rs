//! Files of JSON objects to one log: headers, the shots under them, and what had to be assumed.

use std::path::Path;

use serde_json::{Map, Value};

use super::fields::Fields;
use super::join::{self, LogEntry};
use super::log::{LogError, LogFileError, LogHeader, ShotLog};
use super::objects::{self, Objects};
use super::shot;
use super::space::Space;

pub const FORMAT: u64 = 1;
pub const EXTENSIONS: [&str; 2] = ["jsonl", "ndjson"];
/// No body is this large, so the log is not in the units that it was read in.
const IMPLAUSIBLE_M: f32 = 12.0;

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
