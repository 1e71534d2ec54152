//! Other programs' files, to and from Hitlab's assets. Bytes come in and go out; the disk is the caller's job.
//!
//! An importer never invents. Each value is read from the file, or is a default that the result lists as one.

pub mod character;
pub mod curves;
pub mod gun;
pub mod level;
pub mod model;
pub mod motion;
pub mod pings;
pub mod plain_json;
pub mod shot_log;
pub mod sorting;
pub mod table;
pub mod text;
pub mod weapon_table;
