//! Files of JSON objects to one log: headers, the shots under them, and what had to be assumed.

use std::io::{BufRead, Read};
use std::path::Path;

use serde_json::{Map, Value};

use super::fields::Fields;
use super::join::{self, LogEntry};
use super::log::{LogError, LogFileError, LogHeader, ShotLog};
use super::objects::{self, Objects};
use super::shot;
use super::space::Space;
use super::zone::KnownZones;

pub const FORMAT: u64 = 1;
pub const EXTENSIONS: [&str; 2] = ["jsonl", "ndjson"];
/// In a log that is read a line at a time.
pub const LONGEST_LOG_LINE: usize = 1 << 20;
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

/// A log's content.
pub enum LogText<'a> {
    Whole(&'a str),
    /// One that is too long to hold: UTF-8, with each object on one line.
    Lines(Box<dyn BufRead + 'a>),
}

impl LogText<'_> {
    fn opening_header(&mut self) -> Option<LogHeader> {
        let start = match self {
            Self::Whole(text) => objects::with_line_feeds(text),
            Self::Lines(lines) => String::from_utf8_lossy(lines.fill_buf().ok()?),
        };
        let (_, object) = Objects::new(&start).read().ok()?.filter(|(_, object)| is_header(object))?;
        ShotLog::default().read_header(&object).ok()
    }
}

/// How far one file has been read.
struct FileReading<'a> {
    file: usize,
    shared: Option<LogHeader>,
    header: Option<LogHeader>,
    entries: &'a mut Vec<LogEntry>,
    zones: KnownZones,
    cut_short: Option<LogError>,
}

impl FileReading<'_> {
    fn read(&mut self, text: LogText, log: &mut ShotLog) -> Result<(), LogError> {
        let before = self.entries.len();
        match text {
            LogText::Whole(text) => self.read_objects(Objects::new(&objects::with_line_feeds(text)), log)?,
            LogText::Lines(lines) => self.read_lines(lines, log)?,
        }
        // Among several logs, one may be that of a player who never fired.
        if self.entries.len() == before && (log.files.len() == 1 || self.header.is_none()) {
            let cause =
                "there is no shot in this file; a shot is a JSON object with origin, direction, drawn and tested";
            return Err(self.cut_short.take().unwrap_or(LogError { line: 1, column: 1, cause: cause.to_owned() }));
        }
        if let Some(cut) = &self.cut_short {
            log.note(format!("The object on {} is cut short, and was left out.", log.line_of(self.file, cut.line)));
        }
        Ok(())
    }

    fn read_lines(&mut self, mut lines: impl BufRead, log: &mut ShotLog) -> Result<(), LogError> {
        let mut bytes = Vec::new();
        for line in 1.. {
            let error = |cause: String| LogError { line, column: 1, cause };
            bytes.clear();
            let read = lines.by_ref().take(LONGEST_LOG_LINE as u64 + 1).read_until(b'\n', &mut bytes);
            if read.map_err(|cause| error(cause.to_string()))? == 0 {
                break;
            } else if let Some(cut) = self.cut_short.take() {
                return Err(LogError { cause: "this line ends before its object does".to_owned(), ..cut });
            } else if bytes.len() > LONGEST_LOG_LINE && !bytes.ends_with(b"\n") {
                return Err(error("in a log of over 256 MiB, a line may be up to 1 MiB".to_owned()));
            }
            self.read_objects(Objects::from_line(&String::from_utf8_lossy(&bytes), line, self.header.is_some()), log)?;
        }
        Ok(())
    }

    fn read_objects(&mut self, mut objects: Objects, log: &mut ShotLog) -> Result<(), LogError> {
        while let Some((line, object)) = objects.read()? {
            let read = if is_header(&object) {
                log.read_header(&object).map(|read| self.header = Some(read))
            } else {
                let assumed = || log.assume_header(self.file, self.shared, Fields::new(&object));
                let header = *self.header.get_or_insert_with(assumed);
                shot::read(&object, (self.file, line), header, log, &mut self.zones)
                    .map(|entry| self.entries.push(entry))
            };
            read.map_err(|cause| LogError { line, column: 1, cause })?;
        }
        self.cut_short = objects.cut_short();
        Ok(())
    }
}

impl ShotLog {
    /// Reads logs, given by name and text, as one. A log with no header takes that of the first one that has one.
    pub fn read(files: &[(&str, &str)]) -> Result<Self, LogFileError> {
        Self::read_texts(files.iter().map(|(name, text)| ((*name).to_owned(), LogText::Whole(text))).collect())
    }

    /// As [`Self::read`], for logs of any length.
    pub fn read_texts(files: Vec<(String, LogText)>) -> Result<Self, LogFileError> {
        let (files, mut texts): (Vec<String>, Vec<LogText>) = files.into_iter().unzip();
        let (mut log, mut entries) = (Self { files, ..Self::default() }, Vec::new());
        let shared = texts.iter_mut().find_map(LogText::opening_header);
        for (file, text) in texts.into_iter().enumerate() {
            let read = FileReading {
                file,
                shared,
                header: None,
                entries: &mut entries,
                zones: KnownZones::default(),
                cut_short: None,
            }
            .read(text, &mut log);
            read.map_err(|error| LogFileError { file: log.files[file].clone(), error })?;
        }
        Ok(log.holding(entries))
    }

    pub(super) fn holding(mut self, entries: Vec<LogEntry>) -> Self {
        (self.shots, self.poses, self.unmatched) = join::joined(entries);
        self.notes.extend(self.unmatched.sentence());
        self.note_implausible_size();
        self
    }

    fn assume_header(&mut self, file: usize, shared: Option<LogHeader>, first: Fields) -> LogHeader {
        if first.has("written_by") {
            return LogHeader::default();
        }
        let header = shared.unwrap_or_default();
        self.note(format!("{} has no header, and is read as {}.", self.files[file], header.space));
        header
    }

    pub(super) fn read_header(&mut self, object: &Map<String, Value>) -> Result<LogHeader, String> {
        let outer = Fields::new(object);
        let fields = outer.object("header")?.unwrap_or(outer);
        match fields.number("format")? {
            Some(format) if format > FORMAT as f64 => {
                return Err(format!("this log has format {format}, and this version of Hitlab reads up to {FORMAT}"));
            }
            _ => {}
        }
        for key in fields.others(&HEADER_KEYS) {
            self.note(format!("The header's `{key}` is not read; it may state {}.", STATED.join(", ")));
        }
        self.space = Space::read(fields)?;
        self.title = fields.label("title").or(self.title.take());
        self.level = fields.text("level").or(self.level.take());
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

const STATED: [&str; 6] = ["units", "up", "handedness", "max_rewind_ms", "title", "level"];
const HEADER_KEYS: [&str; 13] = [
    "header",
    "format",
    "units",
    "unit",
    "up",
    "up_axis",
    "handedness",
    "max_rewind_ms",
    "title",
    "level",
    "recorded_by",
    "replies",
    "token",
];

pub(super) fn is_header(object: &Map<String, Value>) -> bool {
    let has_any = |keys: &[&str]| keys.iter().any(|key| Fields::new(object).has(key));
    !has_any(&["origin", "direction", "drawn", "tested", "pose"]) && has_any(&HEADER_KEYS)
}
