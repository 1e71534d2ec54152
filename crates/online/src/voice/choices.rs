//! What the user has chosen for voice, as their settings keep it. Whether the microphone is on is never kept.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};

use crate::transport::PlayerKey;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct VoiceChoices {
    /// Sends whatever is loud enough, with no key held.
    pub open_mic: bool,
    /// Keeps the user's speech from those who are only in their team.
    pub party_only: bool,
    /// By their keys, those who are not heard as usual.
    people: BTreeMap<String, VoiceLevel>,
}

/// How one person is heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct VoiceLevel {
    pub muted: bool,
    pub volume_percent: u8,
}

impl Default for VoiceLevel {
    fn default() -> Self {
        Self { muted: false, volume_percent: 100 }
    }
}

impl VoiceLevel {
    pub const LOUDEST_PERCENT: u8 = 200;

    /// The square makes equal steps of the volume sound about equal.
    pub(super) fn gain(self) -> f32 {
        (f32::from(self.volume_percent.min(Self::LOUDEST_PERCENT)) / 100.0).powi(2)
    }
}

impl VoiceChoices {
    pub fn level(&self, key: PlayerKey) -> VoiceLevel {
        self.people.get(&URL_SAFE_NO_PAD.encode(key.0)).copied().unwrap_or_default()
    }

    pub fn set_level(&mut self, key: PlayerKey, level: VoiceLevel) {
        self.people.insert(URL_SAFE_NO_PAD.encode(key.0), level);
        self.people.retain(|_, level| *level != VoiceLevel::default());
    }
}
