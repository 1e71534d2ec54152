//! Recording what each screen showed and what the server held, and playing it back as `View`s.
//!
//! Playback is a pure function of a clip and a time. Nothing here simulates, and nothing here knows of packets.

mod blend;
mod clip;
mod events;
mod evidence;
pub mod file;
pub mod json;
mod moment;
mod recorder;
mod sample;
mod server_recorder;
mod track;

pub use clip::{Clip, Note, PictureSource, Role};
pub use events::{Events, Loss, RoundTrip, fired_at};
pub use evidence::Evidence;
pub use recorder::{DEFAULT_WINDOW, LONGEST_WINDOW, Recorder};
pub use server_recorder::ServerRecorder;
pub use track::Track;
