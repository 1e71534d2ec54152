//! How the rules reach a client: as the entries of their bundle that changed, cut into chunks. A large file is only
//! named here. The client takes it from its cache, or waits until whoever runs it has fetched it.

use std::cell::RefCell;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::assets::bundle::{Blob, Bundle, BundleEntry, BundleError, Cache, ContentHash, Need};
use crate::game::random::Seed;
use crate::game::rules::Rules;

const CHUNK_BYTES: usize = 1100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RevisionChunk {
    pub revision: u32,
    pub index: u16,
    pub count: u16,
    pub bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct RulesRevision<'a> {
    seed: Seed,
    #[serde(borrow)]
    entries: Vec<SentEntry<'a>>,
}

#[derive(Serialize, Deserialize)]
enum SentEntry<'a> {
    /// The entry at this place in the bundle that the client holds.
    Kept(u16),
    Text {
        kind: &'a str,
        name: &'a str,
        bytes: &'a [u8],
    },
    Named {
        kind: &'a str,
        name: &'a str,
        need: Option<Need>,
        hash: ContentHash,
    },
}

#[derive(Debug, thiserror::Error)]
enum BadRevision {
    #[error("they arrived damaged")]
    Damaged,
    #[error(transparent)]
    Unreadable(#[from] BundleError),
}

/// What a client that holds `old` needs to make `rules`, whose bundle is `new`.
pub fn chunks(old: &Bundle, new: &Bundle, rules: &Rules) -> Vec<RevisionChunk> {
    let entries = new.entries().iter().map(|entry| {
        let (kind, name) = (entry.kind.as_str(), entry.name.as_str());
        match (old.entries().iter().position(|old| old == entry), entry.blob()) {
            (Some(place), _) => SentEntry::Kept(place as u16),
            (None, Some(blob)) if entry.need.is_none() => SentEntry::Text { kind, name, bytes: blob.bytes() },
            (None, _) => SentEntry::Named { kind, name, need: entry.need, hash: entry.hash() },
        }
    });
    let revised = RulesRevision { seed: rules.seed, entries: entries.collect() };
    let bytes = postcard::to_stdvec(&revised).expect("plain data can be written to memory");
    let count = u16::try_from(bytes.len().div_ceil(CHUNK_BYTES)).unwrap_or(u16::MAX);
    let chunk =
        |(bytes, index): (&[u8], u16)| RevisionChunk { revision: rules.revision, index, count, bytes: bytes.to_vec() };
    bytes.chunks(CHUNK_BYTES).zip(0..count).map(chunk).collect()
}

/// A client's side: it collects the chunks of one revision after another.
#[derive(Debug, Default)]
pub struct Assembly {
    revision: u32,
    chunks: Vec<Option<Vec<u8>>>,
    /// The last revision that arrived whole. It may still lack large files.
    arrived: Option<ArrivedRevision>,
    cache: Cache,
}

#[derive(Debug)]
struct ArrivedRevision {
    revision: u32,
    seed: Seed,
    bundle: Bundle,
    chunks: u16,
}

impl Assembly {
    /// The revision that is arriving, and its first missing chunk.
    pub fn wanted(&self) -> (u32, u16) {
        let waiting = self.arrived.as_ref().filter(|arrived| arrived.revision == self.revision && arrived.waits());
        let first_missing = || self.chunks.iter().take_while(|chunk| chunk.is_some()).count() as u16;
        (self.revision, waiting.map_or_else(first_missing, |arrived| arrived.chunks))
    }

    /// The large files that the newest rules name, and that are not here.
    pub fn lacking(&self) -> impl Iterator<Item = &BundleEntry> {
        self.arrived.iter().flat_map(|arrived| arrived.bundle.lacking())
    }

    /// Returns the new rules once their last chunk is in, unless they must wait for a file.
    pub fn add(&mut self, chunk: RevisionChunk) -> Option<Rules> {
        if chunk.revision > self.revision {
            (self.revision, self.chunks) = (chunk.revision, vec![None; usize::from(chunk.count)]);
        }
        let slot = self.chunks.get_mut(usize::from(chunk.index)).filter(|_| chunk.revision == self.revision)?;
        *slot = Some(chunk.bytes);
        if !self.chunks.iter().all(Option::is_some) {
            return None;
        }
        let chunks = self.chunks.len() as u16;
        let bytes: Vec<u8> = self.chunks.drain(..).flatten().flatten().collect();
        let (seed, mut bundle) = self.read(&bytes).inspect_err(|error| refuse(self.revision, error)).ok()?;
        bundle.fill(&self.cache);
        self.arrived.insert(ArrivedRevision { revision: self.revision, seed, bundle, chunks }).rules()
    }

    /// Keeps large files for these rules and later ones. Returns the rules if that completes them, or adds a model.
    pub fn supply(&mut self, blobs: impl IntoIterator<Item = Blob>) -> Option<Rules> {
        self.cache.extend(blobs);
        let arrived = self.arrived.as_mut()?;
        if arrived.bundle.fill(&self.cache) { arrived.rules() } else { None }
    }

    fn read(&self, bytes: &[u8]) -> Result<(Seed, Bundle), BadRevision> {
        let revised: RulesRevision = postcard::from_bytes(bytes).map_err(|_| BadRevision::Damaged)?;
        Bundle::check_count(revised.entries.len())?;
        let old = self.arrived.as_ref().map_or(&[][..], |arrived| arrived.bundle.entries());
        let entries = revised.entries.into_iter().map(|entry| match entry {
            SentEntry::Kept(place) => old.get(usize::from(place)).cloned().ok_or(BadRevision::Damaged),
            SentEntry::Text { kind, name, bytes } => {
                Ok(BundleEntry::held(kind, name, None, recalled(Blob::new(bytes))))
            }
            SentEntry::Named { kind, name, need, hash } => Ok(BundleEntry::named(kind, name, need, hash)),
        });
        Ok((revised.seed, Bundle::of(entries.collect::<Result<_, _>>()?)?))
    }
}

impl ArrivedRevision {
    fn waits(&self) -> bool {
        self.bundle.lacking().any(|entry| entry.need != Some(Need::ToDraw))
    }

    fn rules(&self) -> Option<Rules> {
        let rules = (!self.waits()).then(|| Rules::from_bundle(&self.bundle, self.revision, self.seed))?;
        rules.map_err(|error| refuse(self.revision, &error.into())).ok()
    }
}

/// The same text as it last arrived on this thread, with what was read from it then. The fights of a sweep differ in an
/// asset or two, and reading all the rest again would be much of a short one.
fn recalled(text: Blob) -> Blob {
    const KEPT: usize = 32;
    thread_local!(static RECENT: RefCell<VecDeque<Blob>> = const { RefCell::new(VecDeque::new()) });
    RECENT.with_borrow_mut(|recent| {
        let known = recent.iter().position(|known| *known == text).and_then(|at| recent.remove(at));
        recent.truncate(KEPT - 1);
        recent.push_front(known.unwrap_or(text));
        recent[0].clone()
    })
}

fn refuse(revision: u32, error: &BadRevision) {
    tracing::warn!(revision, %error, "the server's rules cannot be used");
}
