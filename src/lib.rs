//! Hitlab is a lab for shooter netcode, weapons and aim assist.
//!
//! Three of its parts work alone in a game. The crates `hitlab-rewind` and `hitlab-aim` hold them without the lab.
//!
//! - [`geometry`]: hitboxes and the tests against them.
//! - [`rewind`]: lag compensation, as a history of poses that can be queried.
//! - [`aim`]: dead zones, response curves and aim assist for a gamepad.

pub use hitlab_aim as aim;
pub use hitlab_rewind as rewind;
pub use hitlab_rewind::geometry;

mod cli;
#[cfg(feature = "editor")]
mod editor;
#[cfg_attr(
    not(feature = "editor"),
    allow(
        dead_code,
        unused_imports,
        reason = "only the editor calls some of it; the default build finds what is dead"
    )
)]
mod platform;

#[cfg(feature = "windowed")]
pub use cli::run_windowed;
pub use cli::{command_line, run};
#[cfg(feature = "editor")]
pub use editor::shell::HeadlessEditor;
