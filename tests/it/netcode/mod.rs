//! The server, the clients and their links, played out as stories.

mod cheating;
mod deltas;
mod edits;
mod experiments;
mod flaws;
mod formats;
mod layers;
mod links;
mod movement;
mod rewinding;
mod shots;
mod soak;
mod story;
mod timing;
