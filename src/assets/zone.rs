//! The parts of a body that take different damage.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Zone {
    Head,
    #[default]
    Chest,
    Stomach,
    Arms,
    Legs,
}

impl Zone {
    pub const ALL: [Self; 5] = [Self::Head, Self::Chest, Self::Stomach, Self::Arms, Self::Legs];

    /// The name used on the command line and in JSON.
    pub fn name(self) -> &'static str {
        ["head", "chest", "stomach", "arms", "legs"][self as usize]
    }
}
