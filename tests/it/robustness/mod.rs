//! What must hold whatever a file holds and whatever the machine does: no panic, no hang and no lost work.

mod door;
pub mod fuzzer;
mod limits;
#[cfg(unix)]
mod lost_work;
mod manual;
mod models;
pub mod mutation;
mod parsers;
mod project;
mod studies;
