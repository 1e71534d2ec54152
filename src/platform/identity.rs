//! An identity on disk: one file in a folder, made on first use, which on Unix only its owner can read.

use std::io;
use std::path::Path;

use hitlab_online::transport::Identity;

use super::disk::{self, DiskError};

const FILE_NAME: &str = "identity.key";
const LONGEST_FILE: usize = 1 << 20;

/// A damaged file is an error, and is left as it is: a new identity would have none of the old one's friends and saves.
pub fn load_or_make(folder: &Path) -> Result<Identity, DiskError> {
    let path = folder.join(FILE_NAME);
    if !path.exists() {
        let made = disk::save_secret(&path, Identity::random().reveal());
        // Of two programs that start together, both take the identity that was saved.
        if !path.is_file() {
            made?;
        }
    }
    let text = disk::read_decoded(&path, LONGEST_FILE)?.text;
    text.parse::<Identity>().map_err(|error| DiskError::of("read", &path)(io::Error::other(error)))
}
