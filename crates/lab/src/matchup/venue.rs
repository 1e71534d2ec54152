//! What a matchup's fights share, whoever is in them: the netcode, the links, and the terms of the fight.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use hitlab_sim::assets::bundle::ContentHash;
use hitlab_sim::assets::netcode::{Netcode, Storage};
use hitlab_sim::assets::scenario::{Scenario, Seat};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::zone::Zone;

/// What both players are doing when they see each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Opening {
    /// Strafing, with the gun at the hip.
    #[default]
    Ready,
    /// Strafing, and already in ADS if they mean to use it.
    Ads,
    /// Sprinting at each other.
    Sprint,
}

impl Opening {
    pub const ALL: [Self; 3] = [Self::Ready, Self::Ads, Self::Sprint];
    pub const NAMES: [&str; 3] = ["ready", "ads", "sprint"];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FightTerms {
    pub aim: Zone,
    pub opening: Opening,
    /// A fight with no kill by then is a draw.
    pub limit_s: f32,
}

impl FightTerms {
    pub const AIM_POINTS: [Zone; 4] = [Zone::Chest, Zone::Head, Zone::Stomach, Zone::Legs];
    pub const AIM_NAMES: [&str; 4] = ["chest", "head", "stomach", "legs"];
    pub const DISTANCE_M: RangeInclusive<f32> = 1.0..=150.0;
    pub const LIMIT_S: RangeInclusive<f32> = 0.5..=60.0;
}

impl Default for FightTerms {
    fn default() -> Self {
        Self { aim: Zone::Chest, opening: Opening::Ready, limit_s: 10.0 }
    }
}

/// It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Venue {
    setup: Arc<(Setup, OnceLock<ContentHash>)>,
    pub terms: FightTerms,
}

impl Venue {
    /// Takes the setup's netcode, and each seat's machine and link.
    pub fn new(setup: &Setup, terms: FightTerms) -> Self {
        let from = &setup.scenario;
        let [shooter, victim] = from.seats().map(|seat| {
            let Seat { bot, character, weapon, profile, hand, .. } = Seat::default();
            Seat { bot, character, weapon, profile, hand, ..seat.clone() }
        });
        // Every strategy gives the same verdicts, and this one poses only the ticks that a shot is tested against.
        let netcode = Netcode { strategy: Storage::Swept, ..from.netcode.clone() };
        let mut scenario = Scenario { name: from.name.clone(), netcode, shooter, victim, ..Scenario::default() };
        let play = &mut scenario.play;
        (play.respawn_s, play.heal_on_kill, play.endless_reserve) = (60.0, false, from.play.endless_reserve);
        let setup = Setup { scenario, recordings: setup.recordings.clone(), ..Setup::standard() };
        Self { setup: Arc::new((setup, OnceLock::new())), terms }
    }

    /// The rate that its engine rounds fire to, if it does.
    pub fn fire_tick_hz(&self) -> Option<f64> {
        self.setup().scenario.netcode.fire_tick_hz()
    }

    /// It still needs a map, and what each seat plays with.
    pub(super) fn setup(&self) -> &Setup {
        &self.setup.0
    }

    pub(super) fn fingerprint(&self) -> String {
        format!("{} {:?}", self.setup.1.get_or_init(|| self.setup().to_bundle().hash()), self.terms)
    }
}
