//! What server and clients must agree on. The server sends it as a bundle, and numbers each edit.

use glam::Vec3;

use super::body::{BodyState, PlayerId, SHOOTER};
use super::effect::Kill;
use super::random::Seed;
use super::world::World;
use super::{skeleton, spawning};
use crate::assets::bundle::{Bundle, BundleError, Bundled, MAIN};
use crate::assets::character::Character;
use crate::assets::map::{Map, Spawn};
use crate::assets::matches::{Armory, MatchRules, Shop};
use crate::assets::netcode::Netcode;
use crate::assets::scenario::{Play, SEAT_KEYS};
use crate::assets::setup::{SIDEARM, Setup};
use crate::assets::weapon::Weapon;

#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    pub revision: u32,
    /// The root of every shot's spread and recoil.
    pub seed: Seed,
    pub netcode: Netcode,
    pub play: Play,
    /// By seat. Every player after the first has the second.
    pub characters: [Character; 2],
    /// By seat: no part of a living body is further than this from its hips.
    pub reach_m: [f32; 2],
    pub map: Map,
    /// The map, ready for collision.
    pub world: World,
    /// The first slot of each seat. Like every weapon here, they have their attachments fitted.
    pub primaries: [Weapon; 2],
    pub sidearm: Option<Weapon>,
    /// `None` on the range.
    pub match_rules: Option<MatchRules>,
    /// In a match these weapons take the place of those above, and a `slot` is a number among them.
    pub armory: Armory,
}

impl Rules {
    pub fn new(setup: &Setup, seed: Seed) -> Self {
        let play = &setup.scenario.play;
        let issued = |weapon: &Weapon| {
            let mut weapon = weapon.fitted().rounded_to_tick(setup.scenario.netcode.fire_tick_hz());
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
            characters: [0, 1].map(|seat| setup.character_of(seat).clone()),
            reach_m: [0, 1].map(|seat| skeleton::reach(setup.character_of(seat))),
            map: setup.map.clone(),
            world: World::new(&setup.map),
            primaries: [0, 1].map(|seat| issued(setup.weapon_of(seat))),
            sidearm: setup.sidearm.as_ref().map(issued),
        }
    }

    /// All but the revision and the seed.
    pub fn to_bundle(&self) -> Bundle {
        let mut bundle = Bundle::holding(&self.netcode);
        bundle.put(MAIN, &self.play);
        put_seats(&mut bundle, &self.characters);
        bundle.put(MAIN, &self.map);
        put_seats(&mut bundle, &self.primaries);
        self.sidearm.iter().for_each(|sidearm| bundle.put(SIDEARM, sidearm));
        self.match_rules.iter().for_each(|match_rules| bundle.put(MAIN, match_rules));
        self.armory.put_in(&mut bundle);
        bundle
    }

    pub fn from_bundle(bundle: &Bundle, revision: u32, seed: Seed) -> Result<Self, BundleError> {
        let (map, match_rules) = (bundle.get(MAIN)?, bundle.find(MAIN)?);
        if match_rules.is_some() {
            bundle.get::<Shop>(MAIN)?;
        }
        let characters = get_seats(bundle)?;
        Ok(Self {
            revision,
            seed,
            netcode: bundle.get(MAIN)?,
            play: bundle.get(MAIN)?,
            reach_m: characters.each_ref().map(skeleton::reach),
            characters,
            world: World::new(&map),
            map,
            primaries: get_seats(bundle)?,
            sidearm: bundle.find(SIDEARM)?,
            armory: if match_rules.is_some() { Armory::from_bundle(bundle)? } else { Armory::default() },
            match_rules,
        })
    }

    pub fn character(&self, player: PlayerId) -> &Character {
        &self.characters[player.seat()]
    }

    /// An empty slot gives the first weapon.
    pub fn weapon(&self, player: PlayerId, slot: u8) -> &Weapon {
        let bought = self.armory.weapons.get(usize::from(slot));
        bought.or(self.sidearm.as_ref().filter(|_| slot == 1)).unwrap_or(&self.primaries[player.seat()])
    }

    pub fn held_by(&self, body: &BodyState) -> &Weapon {
        self.weapon(body.key.player, body.slot)
    }

    /// Where a body's eyes are.
    pub fn eye_of(&self, body: &BodyState) -> Vec3 {
        body.motion.eye(self.character(body.key.player))
    }

    /// The weapon of one of the shop's offers, which is the same in anyone's hands.
    pub fn offered(&self, number: u8) -> &Weapon {
        self.weapon(SHOOTER, number)
    }

    /// Every weapon that a player can hold, by slot.
    pub fn weapons(&self, player: PlayerId) -> impl Iterator<Item = &Weapon> {
        (0..u8::MAX).take_while(|slot| self.has_slot(*slot)).map(move |slot| self.weapon(player, slot))
    }

    /// What is thrown or dropped falls as the first player does.
    pub fn gravity_mps2(&self) -> f32 {
        self.character(SHOOTER).movement.gravity_mps2
    }

    /// What a kill was made with.
    pub fn means_of(&self, kill: &Kill) -> &str {
        match kill.slot {
            Kill::FRAG => "Frag",
            Kill::FALL => "Fall",
            slot => &self.weapon(kill.killer, slot).name,
        }
    }

    /// In free play, each player after the scenario's two gets a spot of their own.
    pub fn spawn(&self, player: PlayerId) -> Spawn {
        let (index, spawns) = (player.index(), &self.map.spawns);
        match (&spawns[index % spawns.len()], index / spawns.len()) {
            (spawn, round @ 1..) if index >= 2 && self.match_rules.is_none() => {
                spawning::beside(&self.world, spawn, round)
            }
            (spawn, _) => Spawn { position: spawn.position, yaw_deg: spawn.yaw_deg },
        }
    }

    pub fn has_slot(&self, slot: u8) -> bool {
        match self.armory.weapons.len() {
            0 => slot <= u8::from(self.sidearm.is_some()),
            count => usize::from(slot) < count,
        }
    }
}

/// The second seat's is stored only if it differs from the first's.
fn put_seats<A: Bundled>(bundle: &mut Bundle, [first, second]: &[A; 2]) {
    bundle.put(MAIN, first);
    if second != first {
        bundle.put(SEAT_KEYS[1], second);
    }
}

fn get_seats<A: Bundled>(bundle: &Bundle) -> Result<[A; 2], BundleError> {
    let first: A = bundle.get(MAIN)?;
    Ok([first.clone(), bundle.find(SEAT_KEYS[1])?.unwrap_or(first)])
}
