//! Everything users keep in files: schemas, ranges, text in and text out. No disk access, and no game rules.

pub mod character;
pub mod cheat;
pub mod flaws;
pub mod hud;
pub mod link;
pub mod map;
pub mod matches;
pub mod netcode;
pub mod recording;
pub mod scenario;
pub mod setup;
pub mod weapon;
pub mod zone;
