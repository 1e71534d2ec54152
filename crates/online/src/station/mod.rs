//! The async shell around the state machines: the runtime, iroh's endpoint, and the wall clock.

mod carrier;
mod endpoint;
mod inbox;
mod party_voice;
mod running;
mod runtime;
mod urgency;

pub(crate) use endpoint::lock;
pub use endpoint::{Sockets, Station, StationError, Unreached};
pub use party_voice::PartyVoice;
pub use running::{RoomAddress, RunningEndpoint};
pub use runtime::runtime;
pub use urgency::Urgency;
