//! The files that a model names: buffers, textures and materials.

use super::error::ModelError;

/// Reads a file by its path from the model's folder, or says why it cannot. The path has `/` between its parts, and
/// never leads out of that folder.
pub type Fetch<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// For a model's file, and for all the files that it names together.
pub const MAX_MODEL_BYTES: usize = 1 << 30;
const MAX_NOTES: usize = 20;

pub(super) struct OutsideFiles<'a> {
    fetch: Fetch<'a>,
    fetched_bytes: usize,
    pub notes: Vec<String>,
}

impl<'a> OutsideFiles<'a> {
    pub fn new(fetch: Fetch<'a>) -> Self {
        Self { fetch, fetched_bytes: 0, notes: Vec::new() }
    }

    pub fn required(&mut self, name: &str) -> Result<Vec<u8>, ModelError> {
        let refusal = |cause: String| ModelError::Outside { name: name.chars().take(200).collect(), cause };
        let path = within_folder(name).ok_or_else(|| refusal("it is not in the model's folder or below it".into()))?;
        self.spend(0).map_err(refusal)?;
        let bytes = (self.fetch)(&path).map_err(refusal)?;
        self.spend(bytes.len()).map_err(refusal)?;
        Ok(bytes)
    }

    /// Counts bytes that are held for the model against its limit.
    pub fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.fetched_bytes += bytes;
        if self.fetched_bytes > MAX_MODEL_BYTES {
            return Err(format!("the model's files pass the limit of {} MiB", MAX_MODEL_BYTES >> 20));
        }
        Ok(())
    }

    /// A model has its shape without its textures, so their loss is only noted.
    pub fn optional(&mut self, name: &str) -> Option<Vec<u8>> {
        self.required(name).map_err(|error| self.note(format!("a texture or material is left out, since {error}"))).ok()
    }

    pub fn note(&mut self, note: String) {
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

/// `None` for a path from a root, a drive or a host, and for one that climbs out.
pub(super) fn within_folder(name: &str) -> Option<String> {
    if name.starts_with(['/', '\\']) || name.contains(':') || name.contains(char::is_control) {
        return None;
    }
    let mut parts = Vec::new();
    for part in name.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            part => parts.push(part),
        }
    }
    (!parts.is_empty()).then(|| parts.join("/"))
}
