//! Files: bounded reads, the one door for writes, and assets by built-in name or path.

mod assets;
mod attachments;
mod command;
mod door;
mod files;
mod kinds;
mod names;
mod outputs;
mod saving;
mod upkeep;

use std::io;
use std::path::{Path, PathBuf};

pub use assets::{
    AssetSource, files_if_any, list_files, load, load_beside, load_clip, load_file, locate, locate_typed, read_blob,
    remember,
};
pub use attachments::{OpenAttachments, attach, attachment_path, read_attachment, read_in};
pub use command::begin_command;
pub use door::{
    Consent, DiskDoor, OutputClaim, Writing, ensure_no_input, export, save_if_unchanged, save_own, save_secret,
};
pub use files::{FileStamp, MAX_BYTES, as_text, open, read_bytes, read_decoded, read_text, read_up_to};
use hitlab_schema::document::DocumentError;
use hitlab_sim::replay::file::ClipError;
pub use kinds::AssetKind;
pub use names::{beside, moved, name_from, resolved, short_path};
pub use outputs::{LIVE_LOG_START, OutputKind, marked_png};
pub use saving::is_staged;
pub use upkeep::{GrowingFile, LockFile, append_within, make_folder, remove, rename, set_aside};

#[derive(Debug, thiserror::Error)]
pub enum DiskError {
    #[error("{}: cannot {action}: {}", path.display(), plainly(cause))]
    Io { path: PathBuf, action: &'static str, cause: io::Error },
    #[error("{name}: no such file, and no built-in {kind} of that name{hint}")]
    Unknown { name: String, kind: &'static str, hint: String },
    #[error("{}: {cause}", path.display())]
    Clip { path: PathBuf, cause: ClipError },
    #[error("{}: this would replace the input {}; write to another file", path.display(), input.display())]
    IsInput { path: PathBuf, input: PathBuf },
    #[error("{}: two outputs would go to this file; give each its own", .0.display())]
    WrittenTwice(PathBuf),
    #[error("nothing was written; add --overwrite to allow it")]
    NotAgreed,
    #[error("{}: another program wrote this file in the meantime, so it is left as it is", .0.display())]
    ChangedMeanwhile(PathBuf),
    #[error(transparent)]
    Document(#[from] DocumentError),
}

impl DiskError {
    /// For `map_err`: names the file, and what was tried on it.
    pub fn of(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), action, cause }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Io { cause, .. } if cause.kind() == io::ErrorKind::NotFound)
    }
}

/// The system's words, without an error number or the name of a temporary file.
pub fn plainly(error: &io::Error) -> String {
    let words = error.to_string();
    let words = words.split(" (os error").next().unwrap_or_default().trim_end_matches('.');
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
