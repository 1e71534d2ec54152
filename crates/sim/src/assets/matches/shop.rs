//! The shop file: which weapons and grenades a match has, and what they cost.

use std::sync::LazyLock;

use hitlab_schema::{Asset, Problems, choice, record};

use crate::assets::built_in;
use crate::assets::bundle::{Bundle, BundleError, MAIN};
use crate::assets::weapon::Weapon;

pub const MAX_OFFERS: usize = 64;

record! {
    /// What can be bought in a match.
    pub struct Shop {
        /// The name shown in lists.
        name: String = "Shop".to_owned() => ("Name"),
        /// The weapons, in the order of the buy menu.
        offers: Vec<Offer> = vec![Offer { issued: true, ..Offer::default() }] => ("Weapons"),
        /// What can be thrown.
        grenades: Grenades = Grenades::default() => ("Grenades"),
    }
    check = check_shop;
}

record! {
    /// One weapon for sale.
    pub struct Offer {
        /// A built-in weapon, or a path from this file.
        weapon: String = "carbine".to_owned() => ("Weapon"),
        /// Where it is carried.
        slot: Slot = Slot::Primary => ("Slot"),
        /// What it costs.
        price: u32 = 0 => ("Price", "$", 0..=1_000_000),
        /// Whether everyone starts with it.
        issued: bool = false => ("Issued"),
    }
}

choice! {
    /// Where a weapon is carried. Each holds one.
    #[derive(Copy, Eq)]
    pub enum Slot {
        /// Key 1.
        Primary,
        /// Key 2.
        Secondary,
        /// Key 3. What it holds is never dropped.
        Melee,
    }
}

record! {
    /// The three grenades. Walls and doors stop what a frag or a flashbang does; a sensor reads through them.
    pub struct Grenades {
        /// How fast a grenade leaves the hand.
        throw_mps: f32 = 16.0 => ("Throw speed", "m/s", 1.0..=60.0),
        /// Hurts whoever is near, its thrower too.
        frag: Throwable = Throwable { price: 300, most: 1, fuse_s: 2.0, radius_m: 7.0 } => ("Frag"),
        /// At the frag itself. It falls in a straight line to none at the radius.
        frag_damage: f32 = 180.0 => ("Frag damage", "HP", 0.0..=10_000.0),
        /// Blinds whoever can see it, on either team.
        flashbang: Throwable = Throwable { price: 200, most: 2, fuse_s: 1.5, radius_m: 25.0 } => ("Flashbang"),
        /// For someone who looks straight at a flashbang from close by.
        blind_s: f32 = 4.0 => ("Longest blindness", "s", 0.1..=30.0),
        /// Shows enemies near it on its team's minimap.
        sensor: Throwable = Throwable { price: 250, most: 1, fuse_s: 1.5, radius_m: 14.0 } => ("Sensor"),
        /// How many times a sensor reads.
        pulses: u32 = 5 => ("Sensor pulses", "", 1..=100),
        /// The time between its pulses.
        pulse_s: f32 = 2.0 => ("Pulse interval", "s", 0.25..=30.0),
    }
}

record! {
    /// What every grenade has.
    pub struct Throwable {
        /// What one costs.
        price: u32 = 300 => ("Price", "$", 0..=1_000_000),
        /// How many a player can carry. With 0 it is not for sale.
        most: u8 = 1 => ("Most carried", "", 0..=9),
        /// From the throw until it goes off.
        fuse_s: f32 = 2.0 => ("Fuse", "s", 0.1..=10.0),
        /// How far it reaches.
        radius_m: f32 = 7.0 => ("Radius", "m", 0.1..=200.0),
    }
}

/// A shop with the weapons that it names. On the range it has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Armory {
    pub shop: Shop,
    /// One for each offer.
    pub weapons: Vec<Weapon>,
}

impl Slot {
    pub const ALL: [Self; 3] = [Self::Primary, Self::Secondary, Self::Melee];

    pub fn name(self) -> &'static str {
        ["Primary", "Secondary", "Melee"][self as usize]
    }
}

impl Shop {
    /// The number of the offer that `name` means: `carbine` also finds `../weapons/carbine.ron`.
    pub fn find(&self, name: &str) -> Option<u8> {
        let position = |same: &dyn Fn(&str) -> bool| self.offers.iter().position(|offer| same(&offer.weapon));
        position(&|offered| offered == name).or(position(&|offered| stem(offered) == stem(name))).map(|at| at as u8)
    }
}

fn stem(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name).trim_end_matches(".ron")
}

impl Armory {
    /// The built-in `standard` shop.
    pub fn standard() -> Self {
        static STANDARD: LazyLock<Armory> = LazyLock::new(|| {
            let shop = built_in::<Shop>("standard");
            let weapons = shop.offers.iter().map(|offer| built_in(&offer.weapon)).collect();
            Armory { shop, weapons }
        });
        STANDARD.clone()
    }

    /// What a bundle calls the weapon of an offer.
    pub fn entry_name(offer: usize) -> String {
        format!("offer {offer}")
    }

    /// An empty armory adds nothing.
    pub fn put_in(&self, bundle: &mut Bundle) {
        if !self.weapons.is_empty() {
            bundle.put(MAIN, &self.shop);
        }
        self.weapons.iter().enumerate().for_each(|(offer, weapon)| bundle.put(&Self::entry_name(offer), weapon));
    }

    pub fn from_bundle(bundle: &Bundle) -> Result<Self, BundleError> {
        let Some(shop) = bundle.find::<Shop>(MAIN)? else { return Ok(Self::default()) };
        let weapons = (0..shop.offers.len()).map(|offer| bundle.get(&Self::entry_name(offer)));
        Ok(Self { weapons: weapons.collect::<Result<_, _>>()?, shop })
    }
}

fn check_shop(shop: &Shop, problems: &mut Problems) {
    if shop.offers.len() > MAX_OFFERS {
        problems.add("offers", format!("has {} items; the limit is {MAX_OFFERS}", shop.offers.len()));
    }
    let issued = |slot: Slot| shop.offers.iter().filter(|offer| offer.issued && offer.slot == slot).count();
    if Slot::ALL.map(issued) == [0; 3] {
        problems.add("offers", "has no issued weapon; players need one to start with");
    }
    for slot in Slot::ALL.into_iter().filter(|slot| issued(*slot) > 1) {
        problems
            .add("offers", format!("issues {} weapons for the {} slot, which holds one", issued(slot), slot.name()));
    }
}

impl Asset for Shop {
    const KIND: &'static str = "Shop";
    const FOLDER: &'static str = "presets/shops";
    const BUILT_IN: &'static [(&'static str, &'static str)] = hitlab_presets::SHOPS;
}
