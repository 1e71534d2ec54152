//! Who an episode is played with, and where.

use hitlab_aim::settings::AimProfile;
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::hand::{AimDevice, SeatHand};
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::assets::setup::{SeatAssets, Setup};
use hitlab_sim::game::random::{Random, Seed};

use super::draws::{built_in, pick};

/// One episode in this many gives each seat a character, weapon, aim profile and hand of its own.
const MIXED_EVERY: u64 = 4;

/// A studio's own characters and maps. With none of a kind, the built-in ones play.
#[derive(Clone, Debug, Default)]
pub struct SoakContent {
    pub characters: Vec<Character>,
    pub maps: Vec<Map>,
}

impl SoakContent {
    pub(super) fn cast(&self, setup: &mut Setup, seed: Seed) {
        let random = &mut seed.named("content").stream();
        if !self.characters.is_empty() {
            setup.character = self.character(random);
        }
        if !self.maps.is_empty() {
            setup.map = self.maps[random.below(self.maps.len())].clone();
            let playable: Vec<Mode> = Mode::ALL.into_iter().filter(|mode| mode.lacks(&setup.map).is_none()).collect();
            match &mut setup.scenario.match_rules {
                Some(_) if playable.is_empty() => (setup.scenario.match_rules, setup.armory) = Default::default(),
                Some(rules) if !playable.contains(&rules.mode) => rules.mode = pick(random, &playable),
                _ => {}
            }
        }
        if seed.0.is_multiple_of(MIXED_EVERY) {
            self.mix_seats(setup, random);
        }
    }

    fn mix_seats(&self, setup: &mut Setup, random: &mut Random) {
        for (seat, own) in setup.scenario.seats_mut().into_iter().zip(&mut setup.seats) {
            let character = if random.chance(0.3) { built_in(random) } else { self.character(random) };
            let (weapon, profile) = (built_in(random), built_in::<AimProfile>(random));
            *own = SeatAssets { character: Some(character), weapon: Some(weapon), profile: Some(profile) };
            seat.hand =
                random.chance(0.7).then(|| SeatHand { device: pick(random, &AimDevice::ALL), skill: random.unit() });
        }
    }

    fn character(&self, random: &mut Random) -> Character {
        match self.characters.len() {
            0 => built_in(random),
            count => self.characters[random.below(count)].clone(),
        }
    }
}
