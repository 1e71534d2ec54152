//! An identity on disk: one file in a folder, made on first use, which only its owner can read.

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

/// The user's own, in their data folder. While one window holds it, the next takes a second one, so that two windows are
/// two players and each is the same player after a crash. With no folder it is new, and is not kept.
#[cfg(feature = "editor")]
pub fn own(data_folder: Option<&Path>) -> Result<Identity, DiskError> {
    use std::collections::BTreeMap;
    use std::path::PathBuf;
    use std::sync::{Mutex, PoisonError};

    const MOST_WINDOWS: u32 = 32;
    static HELD: Mutex<BTreeMap<PathBuf, (Identity, disk::LockFile)>> = Mutex::new(BTreeMap::new());

    let Some(data_folder) = data_folder else { return Ok(Identity::random()) };
    let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((identity, _)) = held.get(data_folder) {
        return Ok(identity.clone());
    }
    for window in 1..=MOST_WINDOWS {
        let folder = data_folder.join(if window == 1 { "identity".to_owned() } else { format!("identity-{window}") });
        let identity = load_or_make(&folder)?;
        if let Some(lock) = disk::LockFile::take(folder.join("window.lock")) {
            held.insert(data_folder.to_owned(), (identity.clone(), lock));
            return Ok(identity);
        }
    }
    Err(DiskError::of("use", data_folder)(io::Error::other("all of its identities are in use, or cannot be locked")))
}
