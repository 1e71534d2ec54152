//! The same server and clients as in `sim`, on different machines: a [`Room`] hosts a lobby and its games, and a
//! [`Guest`] plays in one. Both take the time and what their connections bring, and give what to send.
//! The sockets and the clock are in [`station`].

mod endpoint;
mod files;
mod guest;
pub mod hub;
pub mod live_link;
pub mod lobby;
pub mod playtest;
mod room;
mod seat_recording;
pub mod station;
mod talk;
pub mod transport;
pub mod voice;

pub use endpoint::Endpoint;
pub use guest::{Details, Guest, Presence, Visitor};
pub use room::{Admission, ExpectedPlayer, HostOrder, Hosting, Room};
pub use seat_recording::{Rushes, SeatRecording, ShotCounts};
pub use transport::{Ending, Farewell};
