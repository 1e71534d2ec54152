//! The loadout file: what one player wants to carry.

use hitlab_schema::{Asset, record};

record! {
    /// Weapons and grenades that are bought with one choice. What a match's shop does not sell is left out.
    pub struct Loadout {
        /// The name shown in the buy menu.
        name: String = "Loadout".to_owned() => ("Name"),
        /// A weapon as the shop names it. With none, the slot stays as it is.
        primary: Option<String> = None => ("Primary"),
        /// A weapon as the shop names it. With none, the slot stays as it is.
        secondary: Option<String> = None => ("Secondary"),
        /// How many frag grenades.
        frags: u8 = 0 => ("Frags", "", 0..=9),
        /// How many flashbangs.
        flashbangs: u8 = 0 => ("Flashbangs", "", 0..=9),
        /// How many sensors.
        sensors: u8 = 0 => ("Sensors", "", 0..=9),
    }
}

impl Asset for Loadout {
    const KIND: &'static str = "Loadout";
    const FOLDER: &'static str = "presets/loadouts";
    const BUILT_IN: &'static [(&'static str, &'static str)] = hitlab_presets::LOADOUTS;
}
