//! Which files this release reads.

/// The newest format that this release reads, and the one that it writes.
pub const FORMAT: u16 = 2;
pub const MAX_BYTES: usize = 64 << 20;
