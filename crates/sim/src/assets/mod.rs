//! Everything users keep in files: schemas, ranges, text in and text out. No disk access, and no game rules.

pub mod bundle;
pub mod character;
pub mod cheat;
pub mod flaws;
pub mod hand;
pub mod hud;
pub mod level;
pub mod level_links;
pub mod link;
pub mod map;
pub mod matches;
pub mod netcode;
pub mod pipeline;
pub mod population;
pub mod recording;
pub mod rig;
pub mod scenario;
pub mod setup;
pub mod weapon;
pub mod zone;

/// A built-in that Hitlab's own code or another built-in names.
fn built_in<A: hitlab_schema::Asset>(name: &str) -> A {
    A::built_in(name).unwrap_or_else(|| panic!("there is no built-in {} called `{name}`", A::KIND))
}
