//! A log of shots that any engine wrote, one JSON object for each, read into Hitlab's units and axes.

mod fields;
mod join;
mod live;
mod log;
mod objects;
mod read;
mod shot;
mod space;
mod write;
mod zone;

pub use join::LogEntry;
pub use live::{LogLineReader, RecentShots};
pub use log::{LogError, LogFileError, LoggedHitbox, LoggedPose, LoggedShot, ShotLog, StatedHit, Unmatched};
pub use read::{EXTENSIONS, FORMAT, LONGEST_LOG_LINE, LogText, is_one};
pub use space::{Space, UpAxis};
