//! A log of shots that any engine wrote, one JSON object for each, read into Hitlab's units and axes.

mod fields;
mod join;
mod log;
mod objects;
mod read;
mod shot;
mod space;
mod zone;

pub use log::{LogError, LogFileError, LoggedHitbox, LoggedShot, ShotLog, StatedHit, Unmatched};
pub use read::{EXTENSIONS, FORMAT, is_one};
pub use space::Space;
