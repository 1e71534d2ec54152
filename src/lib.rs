//! Hitlab is a lab for shooter netcode, weapons and aim assist.
//!
//! Three of its parts work alone in a game, with `default-features = false`:
//!
//! - [`geometry`]: hit shapes and the tests against them.
//! - [`rewind`]: lag compensation, as a history of poses that can be queried.
//! - [`aim`]: dead zones, response curves and aim assist for a gamepad.

pub mod aim;
pub mod geometry;
pub mod rewind;

mod assets;
mod bench;
mod bots;
mod cli;
mod client;
#[cfg(feature = "editor")]
mod editor;
mod game;
mod judge;
mod lobby;
mod net;
mod node;
mod online;
mod platform;
#[cfg(feature = "editor")]
mod render;
mod replay;
mod server;
mod sim;
mod time;

pub use cli::run;

/// What the tests and benchmarks reach into. It carries no promise and may change in any release.
#[doc(hidden)]
pub mod internal {
    macro_rules! expose {
        ($($module:ident),*) => {$(
            pub mod $module {
                pub use crate::$module::*;
            }
        )*};
    }
    expose!(assets, bench, bots, client, game, judge, lobby, net, node, online, platform, replay, server, sim, time);
    #[cfg(feature = "editor")]
    expose!(editor, render);
}
