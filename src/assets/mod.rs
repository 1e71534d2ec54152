//! Everything users keep in files: schemas, ranges, text in and text out. No disk access, and no game rules.

pub mod aim_profile;
pub mod character;
pub mod cheat;
pub mod contest;
pub mod document;
pub mod flaws;
pub mod hud;
pub mod link;
pub mod map;
pub mod netcode;
pub mod recording;
pub mod scenario;
pub mod schema;
pub mod setup;
pub mod shot_log;
pub mod text;
pub mod weapon;
pub mod zone;
