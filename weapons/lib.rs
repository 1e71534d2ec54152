//! The name and the text of each built-in weapon.
//!
//! A package can embed only files from its own folder, so this folder is a crate.

macro_rules! embed {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!($name, ".ron")))),*] };
}

pub const WEAPONS: &[(&str, &str)] = embed![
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
