//! Bytes that are known by their hash, and a cache of them.

use std::any::Any;
use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

/// The largest file that an asset may name. A cache that holds more than this in all forgets its oldest blobs.
pub const MAX_BLOB_BYTES: usize = 1 << 30;

/// The BLAKE3 hash of some bytes. It prints as 64 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ContentHash([u8; 32]);

/// A clone shares the bytes, and whatever has been decoded from them.
#[derive(Clone)]
pub struct Blob(Arc<SharedBlob>);

struct SharedBlob {
    hash: ContentHash,
    bytes: Vec<u8>,
    /// At most one of each type.
    decoded: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
}

/// The blobs that a machine has, oldest first.
#[derive(Clone, Debug, Default)]
pub struct Cache(VecDeque<Blob>);

impl ContentHash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }

    pub fn from_hex(text: &str) -> Option<Self> {
        blake3::Hash::from_hex(text).ok().map(|hash| Self(hash.into()))
    }
}

impl fmt::Display for ContentHash {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&blake3::Hash::from(self.0), out)
    }
}

impl fmt::Debug for ContentHash {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Blob {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        Self(Arc::new(SharedBlob { hash: ContentHash::of(&bytes), bytes, decoded: Mutex::default() }))
    }

    pub fn hash(&self) -> ContentHash {
        self.0.hash
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// What `decode` makes of the bytes. Once it has succeeded, no clone of this blob calls it again for this type.
    pub fn decoded<T: Any + Send + Sync, E>(&self, decode: impl FnOnce(&[u8]) -> Result<T, E>) -> Result<Arc<T>, E> {
        let mut decoded = self.0.decoded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = decoded.iter().find_map(|any| Arc::clone(any).downcast().ok()) {
            return Ok(known);
        }
        let new = Arc::new(decode(self.bytes())?);
        decoded.push(new.clone());
        Ok(new)
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        self.hash() == other.hash()
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} bytes with hash {}", self.bytes().len(), self.hash())
    }
}

impl Cache {
    pub fn blobs(&self) -> impl Iterator<Item = Blob> {
        self.0.iter().cloned()
    }

    pub fn find(&self, hash: ContentHash) -> Option<&Blob> {
        self.0.iter().rfind(|blob| blob.hash() == hash)
    }

    /// One that is here already stays, with what has been decoded from it, and counts as the newest. Returns
    /// the one that is kept.
    pub fn keep(&mut self, blob: Blob) -> Blob {
        let known = self.0.iter().position(|known| *known == blob).and_then(|at| self.0.remove(at));
        let kept = known.unwrap_or(blob);
        self.0.push_back(kept.clone());
        while self.0.len() > 1 && self.0.iter().map(|blob| blob.bytes().len()).sum::<usize>() > MAX_BLOB_BYTES {
            self.0.pop_front();
        }
        kept
    }
}

impl Extend<Blob> for Cache {
    fn extend<I: IntoIterator<Item = Blob>>(&mut self, blobs: I) {
        blobs.into_iter().for_each(|blob| drop(self.keep(blob)));
    }
}
