//! What server and clients must agree on. The server sends it as text, and numbers each edit.

use super::body::PlayerId;
use super::effect::Kill;
use super::random::Seed;
use super::world::World;
use crate::assets::character::Character;
use crate::assets::map::{Map, Spawn};
use crate::assets::matches::{Armory, MatchRules};
use crate::assets::netcode::Netcode;
use crate::assets::scenario::Play;
use crate::assets::setup::Setup;
use crate::assets::weapon::Weapon;

#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    pub revision: u32,
    /// The root of every shot's spread and recoil.
    pub seed: Seed,
    pub netcode: Netcode,
    pub play: Play,
    pub character: Character,
    pub map: Map,
    /// The map, ready for collision.
    pub world: World,
    /// By slot, with attachments fitted.
    pub weapon: Weapon,
    pub sidearm: Option<Weapon>,
    /// `None` on the range.
    pub match_rules: Option<MatchRules>,
    /// In a match these weapons take the place of the two above, and a `slot` is a number among them.
    pub armory: Armory,
}

impl Rules {
    pub fn new(setup: &Setup, seed: Seed) -> Self {
        let play = &setup.scenario.play;
        let issued = |weapon: &Weapon| {
            let mut weapon = weapon.fitted();
            if play.endless_reserve {
                weapon.ammo.reserve = None;
            }
            weapon
        };
        let mut armory = match &setup.scenario.match_rules {
            None => Armory::default(),
            Some(_) if setup.armory.weapons.is_empty() => Armory::standard(),
            Some(_) => setup.armory.clone(),
        };
        for weapon in &mut armory.weapons {
            *weapon = issued(if weapon.name == setup.weapon.name { &setup.weapon } else { weapon });
        }
        Self {
            match_rules: setup.scenario.match_rules.clone(),
            armory,
            revision: 1,
            seed,
            netcode: setup.scenario.netcode.clone(),
            play: play.clone(),
            character: setup.character.clone(),
            map: setup.map.clone(),
            world: World::new(&setup.map),
            weapon: issued(&setup.weapon),
            sidearm: setup.sidearm.as_ref().map(issued),
        }
    }

    /// An empty slot gives the first weapon.
    pub fn weapon(&self, slot: u8) -> &Weapon {
        let bought = self.armory.weapons.get(usize::from(slot));
        bought.or(self.sidearm.as_ref().filter(|_| slot == 1)).unwrap_or(&self.weapon)
    }

    /// Every weapon, by slot.
    pub fn weapons(&self) -> impl Iterator<Item = &Weapon> {
        (0..u8::MAX).take_while(|slot| self.has_slot(*slot)).map(|slot| self.weapon(slot))
    }

    /// What a kill was made with.
    pub fn means_of(&self, kill: &Kill) -> &str {
        match kill.slot {
            Kill::FRAG => "Frag",
            Kill::FALL => "Fall",
            slot => &self.weapon(slot).name,
        }
    }

    pub fn spawn(&self, player: PlayerId) -> &Spawn {
        &self.map.spawns[player.index() % self.map.spawns.len()]
    }

    pub fn has_slot(&self, slot: u8) -> bool {
        match self.armory.weapons.len() {
            0 => slot <= u8::from(self.sidearm.is_some()),
            count => usize::from(slot) < count,
        }
    }
}
