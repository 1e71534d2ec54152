//! Finds a pad's mapping by its id: in the user's own file, in SDL's variable, and then in SDL's database.

use std::path::{Path, PathBuf};

use super::mapping::PadMapping;
use super::raw::{PadGuid, RawPad};
use crate::platform::disk::{self, DiskError};

/// gilrs holds the entries for other systems.
pub const DATABASE: &str = if cfg!(target_os = "linux") { include_str!("database/gamecontrollerdb.txt") } else { "" };
/// Whose numbers the raw controls have. Off Linux they are not SDL's, and gilrs itself reads SDL's lines.
const PLATFORM: &str = if cfg!(target_os = "linux") { "Linux" } else { "gilrs" };
const OWN_FILE: &str = "gamecontrollerdb.txt";
const VARIABLE: &str = "SDL_GAMECONTROLLERCONFIG";

/// Only the editor may replace a file unasked, so it does the writing.
pub type SaveText = fn(&Path, &str) -> Result<(), DiskError>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MappedBy {
    OwnFile,
    Variable,
    Database,
    /// It is in no list, and is read by the usual meaning of its driver's codes.
    Convention,
    /// Its controls do nothing.
    Nothing,
}

/// The default has only the database, and keeps no file.
#[derive(Clone, Debug, Default)]
pub struct PadBook {
    file: Option<PathBuf>,
    own: String,
    variable: String,
    /// What could not be read, each with its place.
    pub faults: Vec<String>,
}

impl PadBook {
    /// `folder` holds the user's settings.
    pub fn of_user(folder: Option<&Path>) -> Self {
        Self::new(folder, std::env::var(VARIABLE).unwrap_or_default())
    }

    pub fn new(folder: Option<&Path>, variable: String) -> Self {
        let mut book = Self { file: folder.map(|folder| folder.join(OWN_FILE)), variable, ..Self::default() };
        match book.read_file() {
            Ok(text) => book.own = text,
            Err(error) => book.faults.push(error.to_string()),
        }
        for (source, text) in [(OWN_FILE, &book.own), (VARIABLE, &book.variable)] {
            let faults = entries(text).filter_map(|(line, read)| Some(format!("{source}:{line}: {}", read.err()?)));
            book.faults.extend(faults);
        }
        book
    }

    /// The text of the user's file.
    #[cfg(not(target_os = "linux"))]
    pub fn own(&self) -> &str {
        &self.own
    }

    /// Within a source the last line for an id counts, as in SDL. Another version's must fit the controls in `raw`.
    pub fn find(&self, guid: PadGuid, raw: &RawPad) -> Option<(PadMapping, MappedBy)> {
        let sources =
            [(&*self.own, MappedBy::OwnFile), (&*self.variable, MappedBy::Variable), (DATABASE, MappedBy::Database)];
        let mut versions = Vec::new();
        for (text, by) in sources {
            let of_model = |line: &&str| guid_of(line).is_some_and(|other| other.is_a_version_of(guid));
            let mappings = text.lines().rev().filter(of_model).filter_map(|line| line.parse().ok()).filter(is_for_here);
            versions.extend(mappings.map(|mapping| (mapping, by)));
        }
        let exact = versions.iter().find(|(mapping, _)| mapping.guid == guid);
        exact.or(versions.iter().find(|(mapping, _)| mapping.fits(raw))).cloned()
    }

    /// Puts a pad's line in the user's file, or with `None` takes it out. The other lines stay as they are now.
    pub fn revise(&mut self, guid: PadGuid, mapping: Option<PadMapping>, save: SaveText) -> Result<(), DiskError> {
        let before = self.read_file()?;
        let is_replaced = |line: &&str| line.parse().is_ok_and(|old: PadMapping| old.guid == guid && is_for_here(&old));
        let added =
            mapping.map(|mapping| PadMapping { guid, platform: Some(PLATFORM.to_owned()), ..mapping }.to_string());
        let kept = before.lines().filter(|line| !is_replaced(line));
        let text: String = kept.chain(added.as_deref()).flat_map(|line| [line, "\n"]).collect();
        self.file.iter().try_for_each(|file| save(file, &text))?;
        self.own = text;
        Ok(())
    }

    fn read_file(&self) -> Result<String, DiskError> {
        match self.file.as_ref().map(disk::read_text) {
            Some(Err(error)) if error.is_missing() => Ok(String::new()),
            Some(read) => read.map(|text| text.replace("\r\n", "\n").replace('\r', "\n")),
            None => Ok(self.own.clone()),
        }
    }
}

/// Each with its line's number. SDL's stand-ins for whole families of pads have no id, and are passed over.
fn entries(text: &str) -> impl Iterator<Item = (usize, Result<PadMapping, String>)> {
    let is_skipped = |line: &str| line.is_empty() || ["#", "xinput,", "default,"].iter().any(|it| line.starts_with(it));
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(move |(_, line)| !is_skipped(line))
        .map(|(at, line)| (at, line.parse()))
}

fn guid_of(line: &str) -> Option<PadGuid> {
    line.split(',').next()?.trim().parse().ok()
}

fn is_for_here(mapping: &PadMapping) -> bool {
    mapping.platform.as_ref().map_or(cfg!(target_os = "linux"), |platform| platform.eq_ignore_ascii_case(PLATFORM))
}
