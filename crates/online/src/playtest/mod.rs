//! What a host records of a playtest: each person's shots with both halves, and probes of their connection.
//!
//! A room's `Collector` hands over each [`PlaytestEntry`] as it is complete, so that nothing here grows with the session.

mod collector;
mod entry;
mod probes;
mod tally;

pub use collector::PlaytestSink;
pub(crate) use collector::{Collector, own_half};
pub use entry::{PlaytestEntry, PlaytestEvent, PlaytestShot, Playtester};
pub use tally::{PlaytestTally, PlaytesterFigures};

/// What everyone in a room is told while it records, and so each guest on joining.
pub const RECORDED: &str = "The host records this playtest: your name, each shot with what your screen showed of its \
     target, and your ping, jitter, loss and whether you are relayed. Your voice and your address are not recorded.";
