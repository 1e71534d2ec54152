//! The guns that one player carries. Client and server keep a copy each, in step through the same actions.

use serde::{Deserialize, Serialize};

use super::body::{BodyKey, PackedAngles};
use super::gun::Gun;
use super::matches::{Inventory, InventoryRequest, Item};
use super::rules::Rules;
use super::shot::Claim;
use crate::time::Instant;

/// Something done with a weapon. Actions reach the server once each, in order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum WeaponAction {
    Draw {
        at: Instant,
        revision: u32,
        life: u32,
        slot: u8,
    },
    Reload {
        at: Instant,
        revision: u32,
    },
    Fire(Claim),
    /// A match's draw.
    Equip {
        at: Instant,
        revision: u32,
        life: u32,
        item: Item,
    },
    Ask {
        at: Instant,
        revision: u32,
        request: InventoryRequest,
        look: PackedAngles,
    },
    /// The trigger interrupts a reload shell by shell.
    StopReload {
        at: Instant,
        revision: u32,
    },
}

impl WeaponAction {
    pub fn at(&self) -> Instant {
        match *self {
            Self::Draw { at, .. }
            | Self::Equip { at, .. }
            | Self::Ask { at, .. }
            | Self::Reload { at, .. }
            | Self::StopReload { at, .. }
            | Self::Fire(Claim { fired_at: at, .. }) => at,
        }
    }

    pub fn revision(&self) -> u32 {
        match *self {
            Self::Draw { revision, .. }
            | Self::Equip { revision, .. }
            | Self::Ask { revision, .. }
            | Self::Reload { revision, .. }
            | Self::StopReload { revision, .. }
            | Self::Fire(Claim { revision, .. }) => revision,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Arms {
    /// The life that these guns were issued for.
    body: Option<BodyKey>,
    held: Carried,
    stowed: Vec<Carried>,
}

#[derive(Clone, Debug, Default)]
struct Carried {
    item: Item,
    gun: Gun,
    /// Of the weapon that it was issued as.
    name: String,
}

impl Arms {
    /// Which of the rules' weapons is in hand.
    pub fn slot(&self) -> u8 {
        self.held.item.weapon
    }

    pub fn item(&self) -> Item {
        self.held.item
    }

    pub fn life(&self) -> Option<u32> {
        self.body.map(|body| body.life)
    }

    pub fn gun(&self) -> &Gun {
        &self.held.gun
    }

    pub fn gun_mut(&mut self) -> &mut Gun {
        &mut self.held.gun
    }

    /// Whether the gun in hand is `item`, as this life and these rules have it.
    pub fn holds(&self, rules: &Rules, body: BodyKey, item: Item) -> bool {
        self.body == Some(body)
            && self.held.item == item
            && self.held.name == rules.weapon(body.player, item.weapon).name
    }

    /// The rounds that a bought gun's magazine and reserve lack now. A stowed gun has not gone on reloading.
    pub fn missing_from(&self, item: Item, rules: &Rules, now: Instant) -> [u32; 2] {
        let carried = std::iter::once(&self.held).chain(&self.stowed).find(|carried| carried.item == item);
        carried.map_or(item.missing, |carried| carried.gun.missing(rules.offered(item.weapon), now))
    }

    /// Takes out a gun. A new life, or another weapon in its place, starts afresh. In a match, guns that have left
    /// `inventory` are forgotten.
    pub fn draw(&mut self, rules: &Rules, body: BodyKey, item: Item, inventory: Option<&Inventory>, at: Instant) {
        let mut old = std::mem::take(&mut self.held);
        old.gun.redraw(rules.weapon(body.player, old.item.weapon), at);
        self.stowed.push(old);
        let same_life = self.body.replace(body) == Some(body);
        self.stowed.retain(|carried| same_life && inventory.is_none_or(|inventory| inventory.holds(carried.item)));

        let weapon = rules.weapon(body.player, item.weapon);
        let known = self.stowed.iter().position(|carried| carried.item == item).map(|at| self.stowed.swap_remove(at));
        let new = || Carried { item, gun: Gun::lacking(item.missing), name: weapon.name.clone() };
        self.held = known.filter(|known| known.name == weapon.name).unwrap_or_else(new);
        self.held.gun.redraw(weapon, at);
    }
}
