//! The name and the text of each built-in weapon, and of the attachments that a project can start from.
//!
//! A package can embed only files from its own folder, so this folder is a crate.

macro_rules! embed {
    ($folder:literal: $($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!($folder, $name, ".ron")))),*] };
}

pub const ATTACHMENTS: &[(&str, &str)] = embed!["attachments/": "disruptor-rounds", "extended-magazine", "foregrip"];

pub const WEAPONS: &[(&str, &str)] = embed![
    "":
    "battle-rifle",
    "burst-pistol",
    "carbine",
    "charge-rifle",
    "knife",
    "pump-shotgun",
    "revolver",
    "rocket-launcher",
    "select-fire-rifle",
    "smg",
    "sniper-rifle",
    "spin-up-lmg",
    "suppressed-rifle"
];
