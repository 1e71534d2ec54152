//! Weapon tables on disk.
