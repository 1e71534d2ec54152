//! The guns that one player carries. Client and server keep a copy each, in step through the same actions.

use serde::{Deserialize, Serialize};

use super::gun::Gun;
use super::rules::Rules;
use super::shot::Claim;
use crate::time::Instant;

/// Something done with a weapon. Actions reach the server once each, in order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Draw { at: Instant, revision: u32, life: u32, slot: u8 },
    Reload { at: Instant, revision: u32 },
    Fire(Claim),
}

impl Action {
    pub fn at(&self) -> Instant {
        match *self {
            Self::Draw { at, .. } | Self::Reload { at, .. } | Self::Fire(Claim { fired_at: at, .. }) => at,
        }
    }

    pub fn revision(&self) -> u32 {
        match *self {
            Self::Draw { revision, .. } | Self::Reload { revision, .. } | Self::Fire(Claim { revision, .. }) => {
                revision
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Arms {
    /// The life that these guns were issued for.
    life: Option<u32>,
    slot: u8,
    /// Each gun, and the name of the weapon that it was issued as.
    guns: [(Gun, String); 2],
}

impl Arms {
    pub fn slot(&self) -> u8 {
        self.slot
    }

    pub fn life(&self) -> Option<u32> {
        self.life
    }

    pub fn gun(&self) -> &Gun {
        &self.guns[usize::from(self.slot)].0
    }

    pub fn gun_mut(&mut self) -> &mut Gun {
        &mut self.guns[usize::from(self.slot)].0
    }

    /// Whether the gun in hand is the one that this life and these rules have in `slot`.
    pub fn holds(&self, rules: &Rules, life: u32, slot: u8) -> bool {
        self.life == Some(life) && self.slot == slot && self.guns[usize::from(slot)].1 == rules.weapon(slot).name
    }

    /// Takes out a gun. A new life, or another weapon in the slot, comes fully loaded.
    pub fn draw(&mut self, rules: &Rules, life: u32, slot: u8, at: Instant) {
        if self.life != Some(life) {
            *self = Self { life: Some(life), ..Self::default() };
        }
        self.slot = if rules.has_slot(slot) { slot } else { 0 };
        let (weapon, (gun, name)) = (rules.weapon(self.slot), &mut self.guns[usize::from(self.slot)]);
        if *name == weapon.name {
            gun.redraw(weapon, at);
        } else {
            (*gun, *name) = (Gun::drawn(weapon, at), weapon.name.clone());
        }
    }
}
