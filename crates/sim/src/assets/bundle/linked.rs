//! A field of an asset that names a large file, and holds what is in it.

use std::fmt;
use std::sync::Arc;

use hitlab_schema::{Asset, Kind, Reflect, Value, choice};
use serde::{Deserialize, Serialize};

use super::blob::{Blob, ContentHash};

choice! {
    /// Who cannot do without a large file. That decides where it travels.
    #[derive(Copy, Eq, Serialize, Deserialize)]
    pub enum Need {
        /// Even a replay needs it, so clips and runs carry it.
        Always,
        /// A game needs it. Clips and runs carry a small one, and name a large one by its hash.
        ToPlay,
        /// Only the picture needs it. Clips and runs name it by its hash, and guests get it if the host shares it.
        ToDraw,
    }
}

/// What a large file is decoded to.
pub trait Payload: Send + Sync + Sized + 'static {
    const KIND: &'static str;
    const NEED: Need;

    /// The bytes may come from a stranger. The error is a cause for users.
    fn decode(bytes: &[u8]) -> Result<Self, String>;
}

/// In a file it is a path. Read from text alone it holds nothing, until a bundle or the disk fills it.
pub struct Linked<T> {
    name: String,
    hash: Option<ContentHash>,
    held: Option<(Blob, Arc<T>)>,
}

/// A [`Linked`] without its type.
pub trait AnyLinked {
    fn kind(&self) -> &'static str;
    fn need(&self) -> Need;
    /// A path from the file that names it.
    fn name(&self) -> &str;
    /// `None` until it has been filled or pinned.
    fn hash(&self) -> Option<ContentHash>;
    fn blob(&self) -> Option<&Blob>;
    /// Says which content is meant, where that is not at hand.
    fn pin(&mut self, hash: ContentHash);
    /// The error is a cause for users, and changes nothing.
    fn fill(&mut self, blob: Blob) -> Result<(), String>;
}

/// An asset that a bundle can hold.
pub trait Bundled: Asset {
    /// Every [`Linked`] field that is set.
    fn links(&mut self) -> Vec<&mut dyn AnyLinked> {
        Vec::new()
    }

    /// Takes what `old`'s links hold, wherever kind and name are unchanged. An edit by way of text keeps only names.
    fn relink(&mut self, mut old: Self) {
        let old = old.links();
        for link in self.links() {
            let Some(same) = old.iter().find(|old| (old.kind(), old.name()) == (link.kind(), link.name())) else {
                continue;
            };
            match (same.blob(), same.hash()) {
                (Some(blob), _) => link.fill(blob.clone()).expect("these bytes have been decoded as this kind"),
                (None, Some(hash)) => link.pin(hash),
                (None, None) => {}
            }
        }
    }
}

impl<T: Payload> Linked<T> {
    pub fn new(name: impl Into<String>, blob: Blob) -> Result<Self, String> {
        let mut linked = Self::named(name);
        linked.fill(blob).map(|()| linked)
    }

    /// One that holds nothing yet.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), hash: None, held: None }
    }

    /// `None` where this machine does not have the file.
    pub fn get(&self) -> Option<&T> {
        self.shared().map(Arc::as_ref)
    }

    pub fn shared(&self) -> Option<&Arc<T>> {
        self.held.as_ref().map(|(_, decoded)| decoded)
    }
}

impl<T: Payload> AnyLinked for Linked<T> {
    fn kind(&self) -> &'static str {
        T::KIND
    }

    fn need(&self) -> Need {
        T::NEED
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn hash(&self) -> Option<ContentHash> {
        self.hash
    }

    fn blob(&self) -> Option<&Blob> {
        self.held.as_ref().map(|(blob, _)| blob)
    }

    fn pin(&mut self, hash: ContentHash) {
        (self.hash, self.held) = (Some(hash), None);
    }

    fn fill(&mut self, blob: Blob) -> Result<(), String> {
        let decoded = blob.decoded(T::decode)?;
        (self.hash, self.held) = (Some(blob.hash()), Some((blob, decoded)));
        Ok(())
    }
}

impl<T: Payload> Reflect for Linked<T> {
    const SCHEMA: Kind = Kind::Text;

    fn to_value(&self) -> Value {
        Value::Text(self.name.clone())
    }

    fn from_value(value: &Value) -> Option<Self> {
        String::from_value(value).map(Self::named)
    }
}

impl<T> Clone for Linked<T> {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), hash: self.hash, held: self.held.clone() }
    }
}

impl<T> PartialEq for Linked<T> {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.hash, self.held.is_some()) == (&other.name, other.hash, other.held.is_some())
    }
}

impl<T> fmt::Debug for Linked<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, hash, held } = self;
        out.debug_struct("Linked").field("name", name).field("hash", hash).field("held", &held.is_some()).finish()
    }
}
