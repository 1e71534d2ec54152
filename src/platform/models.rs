//! A model from the disk, with the files that it names.

use std::io;
use std::path::{Path, PathBuf};

use hitlab_import::model::{MAX_MODEL_BYTES, read};
use hitlab_sim::model::Model;

use super::disk::{self, DiskError};

pub struct ModelFile {
    pub model: Model,
    /// What was left out, each with the file's name in front.
    pub notes: Vec<String>,
    /// The model's own file, then each that it names. It is read again when one of them changes.
    pub files: Vec<PathBuf>,
}

pub fn load_model(path: &Path) -> Result<ModelFile, DiskError> {
    let bytes = disk::read_up_to(path, MAX_MODEL_BYTES)?;
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut files = vec![path.to_owned()];
    let reading = read(&bytes, &mut |name| {
        files.push(folder.join(name));
        read_within(folder, name).map_err(|error| disk::plainly(&error))
    });
    let reading = reading.map_err(|error| DiskError::of("read", path)(io::Error::other(error)))?;
    let notes = reading.notes.iter().map(|note| format!("{}: {note}", path.display())).collect();
    Ok(ModelFile { model: reading.model, notes, files })
}

/// A model may be shared with guests, so no symbolic link may draw another folder's file into it.
fn read_within(folder: &Path, name: &str) -> io::Result<Vec<u8>> {
    let path = folder.join(name).canonicalize()?;
    if !path.starts_with(folder.canonicalize()?) {
        return Err(io::Error::other("it is a link that leads out of the model's folder"));
    } else if !path.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    disk::read_up_to(&path, MAX_MODEL_BYTES).map_err(|error| match error {
        DiskError::Io { cause, .. } => cause,
        other => io::Error::other(other),
    })
}
