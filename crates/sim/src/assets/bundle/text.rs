//! A bundle as a field of a RON file, which is how a run keeps one.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hitlab_schema::{Kind, Reflect, Value, record};

use super::blob::{Blob, Cache, ContentHash};
use super::entries::{Bundle, BundleEntry};
use super::linked::Need;

record! {
    /// An asset, or a file that an asset names.
    struct StoredAsset {
        /// Such as `Weapon`.
        kind: String = String::new() => ("Kind"),
        /// What it is for, such as `sidearm`.
        name: String = String::new() => ("Name"),
        /// An asset's own file.
        text if set: Option<String> = None => ("Text"),
        /// Who cannot do without a file that an asset names.
        need if set: Option<Need> = None => ("Need"),
        /// The BLAKE3 hash of a file that an asset names.
        hash if set: Option<String> = None => ("Hash"),
        /// That file, unless it is only named or an earlier entry holds it.
        base64 if set: Option<String> = None => ("Bytes"),
    }
}

impl Reflect for Bundle {
    const SCHEMA: Kind = Vec::<StoredAsset>::SCHEMA;

    fn to_value(&self) -> Value {
        let mut written = Vec::new();
        Value::List(self.entries().iter().map(|entry| StoredAsset::of(entry, &mut written).to_value()).collect())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let entries = Vec::<StoredAsset>::from_value(value)?.into_iter().map(StoredAsset::restore);
        let (mut bundle, mut carried) = (Self::of(entries.collect()).ok()?, Cache::default());
        carried.extend(bundle.linked());
        bundle.fill(&carried);
        Some(bundle)
    }
}

impl StoredAsset {
    fn of(entry: &BundleEntry, written: &mut Vec<ContentHash>) -> Self {
        let stored = Self { kind: entry.kind.clone(), name: entry.name.clone(), need: entry.need, ..Self::default() };
        if let Some(blob) = entry.blob().filter(|_| entry.need.is_none()) {
            return Self { text: Some(String::from_utf8_lossy(blob.bytes()).into_owned()), ..stored };
        }
        let carried = entry.carried().filter(|blob| !written.contains(&blob.hash()));
        written.extend(carried.map(Blob::hash));
        let base64 = carried.map(|blob| STANDARD.encode(blob.bytes()));
        Self { hash: Some(entry.hash().to_string()), base64, ..stored }
    }

    /// Bytes that do not match their hash are dropped, and whoever needs them says that they are missing or damaged.
    fn restore(self) -> BundleEntry {
        let Self { kind, name, text, need, hash, base64 } = self;
        let hash = hash.as_deref().and_then(ContentHash::from_hex).unwrap_or_else(|| ContentHash::of(&[]));
        let carried = base64.and_then(|base64| STANDARD.decode(base64).ok()).map(Blob::new);
        match text.map(Blob::new).or(carried.filter(|blob| blob.hash() == hash)) {
            Some(blob) => BundleEntry::held(kind, name, need, blob),
            None => BundleEntry::named(kind, name, need, hash),
        }
    }
}
