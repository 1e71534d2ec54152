//! How rigs, levels and models reach a guest: the rules name them by hash, and the guest asks once for each that it
//! lacks, a part at a time.

use std::collections::BTreeSet;

use hitlab_sim::assets::bundle::{Blob, Bundle, BundleEntry, Cache, ContentHash, MAX_BLOB_BYTES, Need};
use serde::{Deserialize, Serialize};

const PART_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileRequest {
    pub hash: ContentHash,
    pub offset: usize,
}

#[derive(Serialize, Deserialize)]
pub struct FilePart {
    /// Of the whole file.
    pub size: usize,
    pub bytes: Vec<u8>,
}

/// A room's side. It sends only what the rules name.
#[derive(Default)]
pub struct Offerings {
    /// What earlier rules needed is kept too: a guest must finish those before it gets the next.
    needed: Cache,
    models: Cache,
    pub shares_models: bool,
}

/// A guest's side.
#[derive(Default)]
pub struct Downloads {
    pub cache: Cache,
    arriving: Option<(ContentHash, Vec<u8>)>,
    refused: BTreeSet<ContentHash>,
}

impl Offerings {
    pub fn follow(&mut self, rules: &Bundle) {
        self.models = Cache::default();
        for entry in rules.entries() {
            match entry.need {
                Some(Need::Always | Need::ToPlay) => self.needed.extend(entry.blob().cloned()),
                Some(Need::ToDraw) => self.models.extend(entry.blob().cloned()),
                None => {}
            }
        }
    }

    /// `None` is a refusal.
    pub fn part(&self, FileRequest { hash, offset }: FileRequest) -> Option<FilePart> {
        let file = self.needed.find(hash).or(self.models.find(hash).filter(|_| self.shares_models))?.bytes();
        let rest = file.get(offset..)?;
        Some(FilePart { size: file.len(), bytes: rest[..rest.len().min(PART_BYTES)].to_vec() })
    }
}

impl Downloads {
    pub fn beside(cache: Cache) -> Self {
        Self { cache, ..Self::default() }
    }

    /// Starts on one of the files that a client lacks, unless one is on its way. What play needs comes before models.
    pub fn start<'a>(&mut self, lacking: impl Iterator<Item = &'a BundleEntry>) -> Option<FileRequest> {
        let open = lacking.filter(|entry| self.arriving.is_none() && !self.refused.contains(&entry.hash()));
        let hash = open.min_by_key(|entry| entry.need == Some(Need::ToDraw))?.hash();
        self.arriving = Some((hash, Vec::new()));
        Some(FileRequest { hash, offset: 0 })
    }

    /// Takes the answer to the last request. Returns the next request if the file is not whole yet.
    pub fn add(&mut self, part: Option<FilePart>) -> Option<FileRequest> {
        let (hash, mut bytes) = self.arriving.take()?;
        let Some(part) = part.filter(|part| part.size <= MAX_BLOB_BYTES) else {
            tracing::info!(%hash, "the host does not send this file");
            self.refused.insert(hash);
            return None;
        };
        bytes.extend(&part.bytes);
        if bytes.len() < part.size && !part.bytes.is_empty() {
            let offset = self.arriving.insert((hash, bytes)).1.len();
            return Some(FileRequest { hash, offset });
        }
        let blob = Blob::new(bytes);
        if blob.hash() == hash {
            self.cache.keep(blob);
        } else {
            tracing::warn!(%hash, "a file from the host does not match its hash");
            self.refused.insert(hash);
        }
        None
    }

    /// What was refused will be asked for again.
    pub fn forget_refusals(&mut self) {
        self.refused.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fetches all that the room gives, and returns how many bytes crossed.
    fn fetch(room: &Offerings, guest: &mut Downloads, named: &[BundleEntry]) -> usize {
        let mut crossed = 0;
        loop {
            let lacking: Vec<_> = named.iter().filter(|entry| guest.cache.find(entry.hash()).is_none()).collect();
            let Some(first) = guest.start(lacking.into_iter()) else { return crossed };
            let mut request = Some(first);
            while let Some(asked) = request {
                let part = room.part(asked);
                crossed += part.as_ref().map_or(0, |part| part.bytes.len());
                request = guest.add(part);
            }
        }
    }

    #[test]
    fn a_level_crosses_once_and_a_model_only_once_it_is_shared() {
        let named = [
            BundleEntry::held("Model", "a", Some(Need::ToDraw), Blob::new([1; 70])),
            BundleEntry::held("Level", "a", Some(Need::ToPlay), Blob::new(vec![2; 2 * PART_BYTES + 5])),
        ];
        let (mut room, mut guest) = (Offerings::default(), Downloads::default());
        room.follow(&Bundle::of(named.to_vec()).expect("there are two"));
        assert_eq!(fetch(&room, &mut guest, &named), 2 * PART_BYTES + 5);
        room.shares_models = true;
        guest.forget_refusals();
        assert_eq!([(); 2].map(|()| fetch(&room, &mut guest, &named)), [70, 0]);
        assert!(room.part(FileRequest { hash: named[1].hash(), offset: usize::MAX }).is_none());
    }

    #[test]
    fn bytes_that_do_not_match_their_hash_are_not_kept() {
        let (entry, mut guest) = (BundleEntry::named("Rig", "a", None, ContentHash::of(b"rig")), Downloads::default());
        assert!(guest.start([&entry].into_iter()).is_some());
        assert_eq!(guest.add(Some(FilePart { size: 3, bytes: b"gig".to_vec() })), None);
        assert_eq!((guest.cache.blobs().count(), guest.start([&entry].into_iter())), (0, None));
    }
}
