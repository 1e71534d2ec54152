//! The parts of a body that take different damage.

use hitlab_schema::choice;
use serde::{Deserialize, Serialize};

choice! {
    /// A part of the body with its own damage multiplier.
    #[derive(Copy, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Zone {
        /// The head.
        Head,
        /// The chest and neck.
        Chest,
        /// The stomach and pelvis.
        Stomach,
        /// Arms and hands.
        Arms,
        /// Legs and feet.
        Legs,
    }
}

impl Zone {
    pub const ALL: [Self; 5] = [Self::Head, Self::Chest, Self::Stomach, Self::Arms, Self::Legs];

    /// The name used on the command line and in JSON.
    pub fn name(self) -> &'static str {
        ["head", "chest", "stomach", "arms", "legs"][self as usize]
    }
}
