//! The name and the text of each built-in file in this folder, in the order that lists show them.
//!
//! A package can embed only files from its own folder, so this folder is a crate.

macro_rules! embed {
    ($folder:literal: $($name:literal),*) => { &[$(($name, include_str!(concat!($folder, "/", $name, ".ron")))),*] };
}

pub const AIM_PROFILES: &[(&str, &str)] = embed!("aim":
    "default", "off", "arena", "battle-royale", "engine-sample", "military", "third-person"
);
pub const CHARACTERS: &[(&str, &str)] = embed!("characters": "soldier", "scout", "heavy");
pub const HUDS: &[(&str, &str)] = embed!("huds": "default", "confirmed", "minimal");
pub const LINKS: &[(&str, &str)] = embed!("links": "lan", "cable", "busy-wifi", "mobile", "satellite");
pub const LOADOUTS: &[(&str, &str)] = embed!("loadouts": "assault", "breacher", "marksman", "recon");
pub const MAPS: &[(&str, &str)] = embed!("maps": "range", "arena");
pub const POPULATIONS: &[(&str, &str)] = embed!("populations": "regional", "worldwide", "mobile-first");
pub const SCENARIOS: &[(&str, &str)] = embed!("scenarios":
    "default", "past-the-cap", "tactical-128", "tactical-64", "source-defaults", "hero-shooter", "battle-royale-20",
    "large-battle", "military-60", "arena-no-rewind", "unreal", "unity", "godot", "source", "tdm", "ffa", "snd", "ctf"
);
pub const SHOPS: &[(&str, &str)] = embed!("shops": "standard");
