//! A game's assets as one list of (kind, name, bytes). Setups, runs, clips and the rules on the wire all carry it.
//!
//! An asset's own text is small and always travels. A large file that it names, such as a rig or a level's triangles, is
//! a [`Linked`] field: it is shared, decoded once, and may travel as its hash alone.

mod blob;
mod entries;
mod linked;
mod links;
mod text;

pub use blob::{Blob, Cache, ContentHash, MAX_BLOB_BYTES};
pub use entries::{Bundle, BundleEntry, BundleError, CARRIED_BYTES, MAIN};
pub use linked::{AnyLinked, Bundled, Linked, Need, Payload};
