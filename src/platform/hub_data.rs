//! A hub's `--data` folder: its database, which holds its secret key, and the lock that the running hub holds.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hitlab_online::hub::{HubStore, HubStoreError};

use super::disk::{self, DiskError, LockFile};

const FOLLOWED_WITHIN: Duration = Duration::from_secs(20);
const LOOK_EVERY: Duration = Duration::from_millis(20);

pub struct HubData<'a>(pub &'a Path);

#[derive(Debug, thiserror::Error)]
pub enum HubDataError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error("{}: {}", .0.display(), .1)]
    Store(PathBuf, HubStoreError),
    #[error("{}: no hub keeps its data here; give the folder that `hitlab hub` was given", .0.display())]
    NoHub(PathBuf),
    #[error("{}: another hub is running on this folder, or it cannot be written", .0.display())]
    InUse(PathBuf),
    #[error("the change is saved, but the running hub has not followed it yet")]
    NotFollowed,
}

impl HubData<'_> {
    pub fn database(&self) -> PathBuf {
        self.0.join("hub.sqlite")
    }

    /// For the one hub that runs on it. A new database can be read by its owner alone.
    pub fn occupy(&self) -> Result<(HubStore, LockFile), HubDataError> {
        if !self.database().exists() {
            disk::save_secret(&self.database(), "")?;
        }
        let lock = self.lock().ok_or_else(|| HubDataError::InUse(self.0.to_owned()))?;
        Ok((self.open()?, lock))
    }

    /// Whether or not a hub is running on it.
    pub fn open(&self) -> Result<HubStore, HubDataError> {
        if !self.database().is_file() {
            return Err(HubDataError::NoHub(self.0.to_owned()));
        }
        // SQLite's journal holds the same secrets. Only on Unix does SQLite give it the database's readers.
        #[cfg(windows)]
        {
            let journal = self.0.join("hub.sqlite-wal");
            if let Err(error) = super::windows::private_file::create(&journal)
                && !journal.exists()
            {
                return Err(DiskError::of("make", &journal)(error).into());
            }
        }
        self.named(HubStore::open(&self.database()))
    }

    /// Makes a change, and waits for a running hub to act on it. Returns whether one is running.
    pub fn order(&self, change: impl FnOnce(&HubStore) -> Result<(), HubStoreError>) -> Result<bool, HubDataError> {
        let (store, started) = (self.open()?, Instant::now());
        self.named(change(&store))?;
        while self.lock().is_none() {
            if self.named(store.open_order())?.is_none() {
                return Ok(true);
            } else if started.elapsed() > FOLLOWED_WITHIN {
                return Err(HubDataError::NotFollowed);
            }
            std::thread::sleep(LOOK_EVERY);
        }
        Ok(false)
    }

    /// Puts the database's name to an error.
    pub fn named<T>(&self, result: Result<T, HubStoreError>) -> Result<T, HubDataError> {
        result.map_err(|error| HubDataError::Store(self.database(), error))
    }

    fn lock(&self) -> Option<LockFile> {
        LockFile::take(self.0.join("hub.lock"))
    }
}
