//! The server, the clients and their links, played out as stories.

mod cheating;
mod deltas;
mod edits;
mod flaws;
mod gun_stats;
mod links;
mod movement;
mod pipeline;
mod rewinding;
mod seats;
mod shots;
mod sprint_to_fire;
mod story;
mod timing;
mod wire;
