//! What a player carries, what they can ask the server for, and what it costs.

use serde::{Deserialize, Serialize};

use crate::assets::matches::{Loadout, Shop, Slot, Throwable};
use crate::game::rules::Rules;

/// One gun. It never changes: each time that it changes hands it becomes another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// Among the rules' weapons, and the shop's offers.
    pub weapon: u8,
    pub serial: u32,
    /// Rounds that were missing from the magazine and from the reserve when it was taken.
    pub missing: [u32; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inventory {
    /// In the order of [`Slot::ALL`].
    pub weapons: [Option<Item>; 3],
    /// In the order of [`Grenade::ALL`].
    pub grenades: [u8; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grenade {
    Frag,
    Flashbang,
    Sensor,
}

/// A loadout in one shop's numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kit {
    pub weapons: [Option<u8>; 3],
    pub grenades: [u8; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ware {
    /// Among the shop's offers.
    Weapon(u8),
    Grenade(Grenade),
    /// All of it that the player lacks, or nothing.
    Loadout(Kit),
}

/// Something that only the server can grant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum InventoryRequest {
    Buy(Ware),
    /// The weapon in hand.
    Drop,
    Throw(Grenade),
    /// A prop, by its id. A press of the use key asks this for the one under the crosshair.
    PickUp(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Denial {
    #[error("Not enough money")]
    Funds,
    #[error("The shop is closed")]
    ShopClosed,
    #[error("Not for sale")]
    NotForSale,
    #[error("Already carried")]
    Carried,
    #[error("None left")]
    NoneLeft,
    #[error("This weapon cannot be dropped")]
    Kept,
    #[error("Out of reach")]
    OutOfReach,
    #[error("It is gone")]
    Gone,
    #[error("Not now")]
    NotNow,
}

impl Item {
    /// The range's gun in `slot`, or its first if that is empty.
    pub fn on_range(slot: u8, rules: &Rules) -> Self {
        Self { weapon: if rules.has_slot(slot) { slot } else { 0 }, ..Self::default() }
    }
}

impl Grenade {
    pub const ALL: [Self; 3] = [Self::Frag, Self::Flashbang, Self::Sensor];

    pub fn name(self) -> &'static str {
        ["Frag", "Flashbang", "Sensor"][self as usize]
    }

    pub fn rule(self, shop: &Shop) -> &Throwable {
        [&shop.grenades.frag, &shop.grenades.flashbang, &shop.grenades.sensor][self as usize]
    }
}

impl Kit {
    /// As much of `loadout` as `shop` sells.
    pub fn of(loadout: &Loadout, shop: &Shop) -> Self {
        let mut kit = Self::default();
        for number in [&loadout.secondary, &loadout.primary].into_iter().flatten().filter_map(|name| shop.find(name)) {
            kit.weapons[shop.offers[usize::from(number)].slot as usize] = Some(number);
        }
        let wanted = [loadout.frags, loadout.flashbangs, loadout.sensors];
        kit.grenades = Grenade::ALL.map(|grenade| wanted[grenade as usize].min(grenade.rule(shop).most));
        kit
    }

    /// What everyone starts with.
    pub fn issued(shop: &Shop) -> Self {
        let issued = |slot| shop.offers.iter().position(|offer| offer.issued && offer.slot == slot).map(|at| at as u8);
        Self { weapons: Slot::ALL.map(issued), grenades: [0; 3] }
    }
}

impl Inventory {
    pub fn items(&self) -> impl Iterator<Item = Item> {
        self.weapons.into_iter().flatten()
    }

    pub fn holds(&self, item: Item) -> bool {
        self.weapons.contains(&Some(item))
    }

    /// The slot that holds one of the rules' weapons.
    pub fn slot_of(&self, weapon: u8) -> Option<usize> {
        self.weapons.iter().position(|item| item.is_some_and(|item| item.weapon == weapon))
    }

    /// What buying `ware` would add: the weapons not yet carried, and the number of each grenade.
    pub fn lacks(&self, ware: Ware, shop: &Shop) -> Result<Kit, Denial> {
        let offer = |number: u8| shop.offers.get(usize::from(number)).ok_or(Denial::NotForSale);
        let mut wanted = Kit::default();
        match ware {
            Ware::Weapon(number) => wanted.weapons[offer(number)?.slot as usize] = Some(number),
            Ware::Grenade(grenade) if grenade.rule(shop).most == 0 => return Err(Denial::NotForSale),
            Ware::Grenade(grenade) => {
                wanted.grenades[grenade as usize] = self.grenades[grenade as usize].saturating_add(1);
            }
            Ware::Loadout(kit) => wanted = kit,
        }
        for (slot, weapon) in Slot::ALL.into_iter().zip(&mut wanted.weapons) {
            if weapon.map(offer).transpose()?.is_some_and(|offer| offer.slot != slot) {
                return Err(Denial::NotForSale);
            }
            weapon.take_if(|weapon| self.slot_of(*weapon).is_some());
        }
        for ((grenade, count), held) in Grenade::ALL.into_iter().zip(&mut wanted.grenades).zip(self.grenades) {
            *count = (*count).min(grenade.rule(shop).most).saturating_sub(held);
        }
        if wanted == Kit::default() { Err(Denial::Carried) } else { Ok(wanted) }
    }

    /// What `ware` costs this player, whatever their money.
    pub fn price(&self, ware: Ware, shop: &Shop) -> Result<u32, Denial> {
        let Kit { weapons, grenades } = self.lacks(ware, shop)?;
        let weapons = weapons.into_iter().flatten().map(|number| shop.offers[usize::from(number)].price);
        let grenades =
            Grenade::ALL.into_iter().zip(grenades).map(|(kind, count)| kind.rule(shop).price * u32::from(count));
        Ok(weapons.chain(grenades).sum())
    }
}
