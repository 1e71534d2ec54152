//! The list itself: assets in, assets out.

use std::sync::Arc;

use hitlab_schema::document::DocumentError;

use super::blob::{Blob, Cache, ContentHash};
use super::linked::{AnyLinked, Bundled, Need, Payload};

/// The name of the one entry of its kind, or of the usual one among several.
pub const MAIN: &str = "main";
/// The largest file of [`Need::ToPlay`] that a clip or a run carries.
pub const CARRIED_BYTES: usize = 1 << 20;
const MAX_ENTRIES: usize = 1024;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bundle(Vec<BundleEntry>);

#[derive(Clone, Debug, PartialEq)]
pub struct BundleEntry {
    pub kind: String,
    /// What it is for, such as `sidearm`. No two entries have the same kind and name.
    pub name: String,
    /// `None` for an asset's own text, which always travels with the list.
    pub need: Option<Need>,
    hash: ContentHash,
    blob: Option<Blob>,
}

#[derive(Debug, thiserror::Error)]
pub enum BundleError {
    #[error(transparent)]
    Document(#[from] DocumentError),
    #[error("the stored {kind} `{}` is missing or damaged", name.escape_debug())]
    Missing { kind: &'static str, name: String },
    #[error("the stored {kind} `{}` cannot be read: {cause}", name.escape_debug())]
    Unreadable { kind: &'static str, name: String, cause: String },
    #[error("more than {MAX_ENTRIES} assets are stored together")]
    TooMany,
}

impl BundleEntry {
    pub fn held(kind: impl Into<String>, name: impl Into<String>, need: Option<Need>, blob: Blob) -> Self {
        Self { blob: Some(blob.clone()), ..Self::named(kind, name, need, blob.hash()) }
    }

    pub fn named(kind: impl Into<String>, name: impl Into<String>, need: Option<Need>, hash: ContentHash) -> Self {
        Self { kind: kind.into(), name: name.into(), need, hash, blob: None }
    }

    pub fn hash(&self) -> ContentHash {
        self.hash
    }

    /// `None` if only the hash is known.
    pub fn blob(&self) -> Option<&Blob> {
        self.blob.as_ref()
    }

    /// The bytes, if a clip or a run is to carry them.
    pub fn carried(&self) -> Option<&Blob> {
        self.blob().filter(|blob| match self.need {
            None | Some(Need::Always) => true,
            Some(Need::ToPlay) => blob.bytes().len() <= CARRIED_BYTES,
            Some(Need::ToDraw) => false,
        })
    }
}

impl Bundle {
    /// For entries that have been read from a file or a packet.
    pub fn of(entries: Vec<BundleEntry>) -> Result<Self, BundleError> {
        Self::check_count(entries.len()).map(|()| Self(entries))
    }

    pub(crate) fn check_count(entries: usize) -> Result<(), BundleError> {
        if entries > MAX_ENTRIES { Err(BundleError::TooMany) } else { Ok(()) }
    }

    /// One asset, named [`MAIN`], with the files that it names.
    pub fn holding(asset: &impl Bundled) -> Self {
        let mut bundle = Self::default();
        bundle.put(MAIN, asset);
        bundle
    }

    pub fn entries(&self) -> &[BundleEntry] {
        &self.0
    }

    /// The same for the same contents, whether they are held or only named.
    pub fn hash(&self) -> ContentHash {
        let listed: Vec<_> = self.0.iter().map(|entry| (&entry.kind, &entry.name, entry.hash)).collect();
        ContentHash::of(&postcard::to_stdvec(&listed).expect("plain data can be written to memory"))
    }

    /// Adds an asset's text, and each file that it names.
    pub fn put<A: Bundled>(&mut self, name: &str, asset: &A) {
        self.put_text(A::KIND, name, asset.to_text());
        for link in asset.clone().links() {
            if let Some(hash) = link.hash() {
                let named = BundleEntry::named(link.kind(), link_name::<A>(name, link), Some(link.need()), hash);
                self.insert(BundleEntry { blob: link.blob().cloned(), ..named });
            }
        }
    }

    pub fn put_text(&mut self, kind: &str, name: &str, text: String) {
        self.insert(BundleEntry::held(kind, name, None, Blob::new(text)));
    }

    /// The asset, with its links filled as far as this bundle can. `None` if there is no such entry.
    pub fn find<A: Bundled>(&self, name: &str) -> Result<Option<A>, BundleError> {
        let Some(blob) = self.bytes_of(A::KIND, name)? else { return Ok(None) };
        let read = blob.decoded(|bytes| A::from_text(&String::from_utf8_lossy(bytes)));
        let mut asset = A::clone(&*read.map_err(|error| error.in_file(format_args!("the stored {}", A::KIND)))?);
        for link in asset.links() {
            let (kind, path) = (link.kind(), link.name().to_owned());
            let Some(entry) = self.entry(kind, &link_name::<A>(name, link)) else { continue };
            match entry.blob.clone() {
                Some(blob) => link.fill(blob).map_err(|cause| BundleError::Unreadable { kind, name: path, cause })?,
                None if link.need() == Need::Always => return Err(BundleError::Missing { kind, name: path }),
                None => link.pin(entry.hash),
            }
        }
        Ok(Some(asset))
    }

    pub fn get<A: Bundled>(&self, name: &str) -> Result<A, BundleError> {
        self.find(name)?.ok_or_else(|| BundleError::Missing { kind: A::KIND, name: name.to_owned() })
    }

    /// An entry that is no RON asset, and that no asset links to.
    pub fn find_payload<T: Payload>(&self, name: &str) -> Result<Option<Arc<T>>, BundleError> {
        let unreadable = |cause| BundleError::Unreadable { kind: T::KIND, name: name.to_owned(), cause };
        self.bytes_of(T::KIND, name)?.map(|blob| blob.decoded(T::decode).map_err(unreadable)).transpose()
    }

    /// The large files that are held.
    pub fn linked(&self) -> impl Iterator<Item = Blob> {
        self.0.iter().filter(|entry| entry.need.is_some()).filter_map(|entry| entry.blob.clone())
    }

    /// The entries of which only the hash is known.
    pub fn lacking(&self) -> impl Iterator<Item = &BundleEntry> {
        self.0.iter().filter(|entry| entry.blob.is_none())
    }

    /// Gives each entry that lacks its bytes those that `cache` has. Returns whether any got them.
    pub fn fill(&mut self, cache: &Cache) -> bool {
        let mut filled = false;
        for entry in self.0.iter_mut().filter(|entry| entry.blob.is_none()) {
            entry.blob = cache.find(entry.hash).cloned();
            filled |= entry.blob.is_some();
        }
        filled
    }

    fn entry(&self, kind: &str, name: &str) -> Option<&BundleEntry> {
        self.0.iter().find(|entry| entry.kind == kind && entry.name == name)
    }

    fn bytes_of(&self, kind: &'static str, name: &str) -> Result<Option<&Blob>, BundleError> {
        let missing = || BundleError::Missing { kind, name: name.to_owned() };
        self.entry(kind, name).map(|entry| entry.blob().ok_or_else(missing)).transpose()
    }

    fn insert(&mut self, entry: BundleEntry) {
        self.0.retain(|old| (&old.kind, &old.name) != (&entry.kind, &entry.name));
        self.0.push(entry);
    }
}

/// Paths start at the file that names them, so two assets may mean different files by one path.
fn link_name<A: Bundled>(owner: &str, link: &dyn AnyLinked) -> String {
    format!("{} {owner}: {}", A::KIND, link.name())
}
