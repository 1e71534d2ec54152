//! The rules that a clip was played by, as bundles. Each distinct blob and each revision is stored once.

use std::collections::BTreeMap;
use std::sync::Arc;

use hitlab_schema::Asset;
use serde::{Deserialize, Serialize};

use super::chunks::{ChunkWriter, Tag};
use super::error::Corruption;
use crate::assets::bundle::{Blob, Bundle, BundleEntry, Cache, ContentHash, Need};
use crate::game::random::Seed;
use crate::game::rules::Rules;

/// An asset's text, or a file that an asset names.
pub const BLOB: &Tag = b"TEXT";
pub const BUNDLE: &Tag = b"BNDL";
/// Every revision holds its own copy of each asset that it names, so the sum of their texts is what is limited.
const MAX_NAMED_BYTES: usize = 128 << 20;

/// One revision of the rules.
#[derive(Serialize, Deserialize)]
pub struct StoredBundle {
    pub revision: u32,
    pub seed: u64,
    pub entries: Vec<StoredEntry>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredEntry {
    pub kind: String,
    pub name: String,
    pub need: Option<Need>,
    pub content: StoredContent,
}

#[derive(Serialize, Deserialize)]
pub enum StoredContent {
    /// The number of an earlier `TEXT` chunk.
    Carried(usize),
    Named(ContentHash),
}

#[derive(Default)]
pub struct RulesWriter {
    /// Even a rig is only named, for a reader that has it.
    names_all_files: bool,
    blobs: BTreeMap<ContentHash, usize>,
    written: Vec<Arc<Rules>>,
}

#[derive(Default)]
pub struct RulesReader {
    /// For the files that a clip only names.
    cache: Cache,
    blobs: Vec<Blob>,
    named_bytes: usize,
    read: Vec<Arc<Rules>>,
}

impl RulesWriter {
    pub fn naming_all_files() -> Self {
        Self { names_all_files: true, ..Self::default() }
    }

    /// The number of the `BNDL` chunk of these rules, which is written now if it is new.
    pub fn number(&mut self, rules: &Arc<Rules>, file: &mut ChunkWriter) -> usize {
        if let Some(known) = self.written.iter().rposition(|known| Arc::ptr_eq(known, rules) || known == rules) {
            return known;
        }
        let store = |entry: &BundleEntry| StoredEntry {
            kind: entry.kind.clone(),
            name: entry.name.clone(),
            need: entry.need,
            content: match entry.carried().filter(|_| entry.need.is_none() || !self.names_all_files) {
                Some(blob) => StoredContent::Carried(self.blob(blob, file)),
                None => StoredContent::Named(entry.hash()),
            },
        };
        let entries = rules.to_bundle().entries().iter().map(store).collect();
        file.chunk(BUNDLE, &StoredBundle { revision: rules.revision, seed: rules.seed.0, entries });
        self.written.push(Arc::clone(rules));
        self.written.len() - 1
    }

    /// The number of the blob's chunk, which is written now if it is new.
    pub fn blob(&mut self, blob: &Blob, file: &mut ChunkWriter) -> usize {
        let next = self.blobs.len();
        *self.blobs.entry(blob.hash()).or_insert_with(|| {
            file.chunk(BLOB, &blob.bytes());
            next
        })
    }
}

impl RulesReader {
    pub fn new(cache: Cache) -> Self {
        Self { cache, ..Self::default() }
    }

    pub fn add_blob(&mut self, bytes: &[u8]) {
        self.blobs.push(Blob::new(bytes));
    }

    pub fn add(&mut self, stored: &StoredBundle) -> Result<(), Corruption> {
        let rules = self.restore(stored)?;
        self.read.push(rules);
        Ok(())
    }

    pub fn replace_last(&mut self, stored: &StoredBundle) -> Result<(), Corruption> {
        self.read.pop().ok_or(Corruption::OutOfOrder)?;
        self.add(stored)
    }

    pub fn get(&self, number: usize) -> Result<Arc<Rules>, Corruption> {
        self.read.get(number).cloned().ok_or(Corruption::OutOfRange("the number of a revision of the rules"))
    }

    pub fn asset<A: Asset>(&mut self, number: usize) -> Result<A, Corruption> {
        let blob = self.blob(number, None)?;
        A::from_text(&String::from_utf8_lossy(blob.bytes()))
            .map_err(|error| Corruption::Text(error.in_file(A::KIND).to_string()))
    }

    fn restore(&mut self, stored: &StoredBundle) -> Result<Arc<Rules>, Corruption> {
        let entries = stored.entries.iter().map(|StoredEntry { kind, name, need, content }| match *content {
            StoredContent::Carried(number) => Ok(BundleEntry::held(kind, name, *need, self.blob(number, *need)?)),
            StoredContent::Named(hash) => Ok(BundleEntry::named(kind, name, *need, hash)),
        });
        let bundle = Bundle::of(entries.collect::<Result<_, Corruption>>()?);
        let rules = bundle.and_then(|mut bundle| {
            bundle.fill(&self.cache);
            Rules::from_bundle(&bundle, stored.revision, Seed(stored.seed))
        });
        rules.map(Arc::new).map_err(|error| Corruption::Text(error.to_string()))
    }

    fn blob(&mut self, number: usize, need: Option<Need>) -> Result<Blob, Corruption> {
        let blob = self.blobs.get(number).ok_or(Corruption::OutOfRange("the number of a TEXT chunk"))?;
        // A short text still unpacks to a whole asset. A large file is shared by all that name it.
        self.named_bytes += if need.is_none() { blob.bytes().len().max(1024) } else { 1024 };
        if self.named_bytes > MAX_NAMED_BYTES {
            return Err(Corruption::OutOfRange("the amount of rules"));
        }
        Ok(blob.clone())
    }
}
