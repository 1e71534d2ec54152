//! The assets that a bundle can hold and that name no large file.

use hitlab_aim::settings::AimProfile;

use super::linked::{Bundled, Need, Payload};
use crate::assets::link::Link;
use crate::assets::matches::{MatchRules, Shop};
use crate::assets::netcode::Netcode;
use crate::assets::population::Population;
use crate::assets::recording::Recording;
use crate::assets::scenario::{Play, Scenario};

impl Bundled for AimProfile {}

impl Bundled for Link {}

impl Bundled for MatchRules {}

impl Bundled for Netcode {}

impl Bundled for Play {}

impl Bundled for Population {}

impl Bundled for Scenario {}

impl Bundled for Shop {}

impl Payload for Recording {
    const KIND: &'static str = "Recording";
    const NEED: Need = Need::Always;

    fn decode(bytes: &[u8]) -> Result<Self, String> {
        Self::from_text(&String::from_utf8_lossy(bytes)).map_err(|error| error.to_string())
    }
}
