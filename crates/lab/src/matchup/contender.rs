//! One side of a matchup.

use std::sync::{Arc, OnceLock};

use hitlab_aim::settings::AimProfile;
use hitlab_sim::assets::bundle::{Bundle, Bundled, ContentHash};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::hand::SeatHand;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;

use super::tactic::Tactic;

/// A player and what they play with. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Contender {
    weapon: Arc<Fingerprinted<Weapon>>,
    character: Arc<Fingerprinted<Character>>,
    profile: Arc<Fingerprinted<AimProfile>>,
    pub hand: SeatHand,
    /// `None` leaves it to the player.
    pub tactic: Option<Tactic>,
}

#[derive(Debug)]
struct Fingerprinted<A> {
    asset: A,
    hash: OnceLock<ContentHash>,
}

impl<A: Bundled> Fingerprinted<A> {
    fn new(asset: A) -> Arc<Self> {
        Arc::new(Self { asset, hash: OnceLock::new() })
    }

    /// Of what `played` keeps of the asset.
    fn hash(&self, played: fn(&A) -> A) -> ContentHash {
        *self.hash.get_or_init(|| Bundle::holding(&played(&self.asset)).hash())
    }
}

impl Contender {
    /// An average player on a gamepad, with what the setup gives this seat.
    pub fn of_seat(setup: &Setup, seat: usize) -> Self {
        Self {
            weapon: Fingerprinted::new(drawn(setup.weapon_of(seat))),
            character: Fingerprinted::new(setup.character_of(seat).clone()),
            profile: Fingerprinted::new(setup.profile_of(seat).clone()),
            hand: SeatHand::default(),
            tactic: None,
        }
    }

    pub fn holding(&self, weapon: &Weapon) -> Self {
        Self { weapon: Fingerprinted::new(drawn(weapon)), ..self.clone() }
    }

    pub fn playing(&self, character: &Character) -> Self {
        Self { character: Fingerprinted::new(character.clone()), ..self.clone() }
    }

    pub fn aiming_with(&self, profile: &AimProfile) -> Self {
        Self { profile: Fingerprinted::new(profile.clone()), ..self.clone() }
    }

    /// With its attachments applied, and already drawn.
    pub fn weapon(&self) -> &Weapon {
        &self.weapon.asset
    }

    pub fn character(&self) -> &Character {
        &self.character.asset
    }

    pub fn profile(&self) -> &AimProfile {
        &self.profile.asset
    }

    /// The same for two who fight alike, whatever their guns are called and look like.
    pub(super) fn fingerprint(&self) -> String {
        let played = |weapon: &Weapon| {
            let Weapon { name, class, feel, model, .. } = Weapon::default();
            Weapon { name, class, feel, model, ..weapon.clone() }
        };
        let hashes = [self.weapon.hash(played), self.character.hash(Clone::clone), self.profile.hash(Clone::clone)];
        format!("{hashes:?} {:?} {:?}", self.hand, self.tactic)
    }
}

fn drawn(weapon: &Weapon) -> Weapon {
    let mut weapon = weapon.fitted();
    weapon.handling.draw_ms = 0.0;
    weapon
}
