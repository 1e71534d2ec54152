//! Buying, choosing a weapon, and picking up a better one.

use glam::Vec3;
use smallvec::SmallVec;

use crate::assets::matches::{Shop, Slot};
use crate::game::matches::{Grenade, InventoryRequest, Item, MatchView, Standing, Thing, Use, Ware};
use crate::game::random::Random;
use crate::game::view::{Me, View};
use crate::time::{Instant, Span, ms};

const BETWEEN_PURCHASES: Span = ms(400);
/// How far it goes out of its way for a weapon, and for how long.
const DETOUR_M: f32 = 10.0;
const DETOUR: Span = ms(5000);

/// For one life.
#[derive(Clone, Debug, Default)]
pub struct Gear {
    /// What is left to buy, last first. `None` until it has looked at the shop.
    list: Option<Vec<Ware>>,
    buys_at: Option<Instant>,
    /// Guns that it has fired empty.
    spent: SmallVec<[Item; 3]>,
    /// The prop that it is going for, and until when.
    errand: Option<(u32, Instant)>,
    /// The latest prop that it has tried. Ids only rise, so it tries none twice.
    tried: Option<u32>,
}

impl Gear {
    pub fn buy(&mut self, view: &View, seen: &MatchView, random: &mut Random) -> Option<InventoryRequest> {
        let own = seen.standing().filter(|own| seen.board.is_shop_open(own.player, view.time))?;
        if view.time < *self.buys_at.get_or_insert(view.time + BETWEEN_PURCHASES) {
            return None;
        }
        self.buys_at = Some(view.time + BETWEEN_PURCHASES);
        let ware = self.list.get_or_insert_with(|| shopping_list(own, &view.rules.armory.shop, random)).pop()?;
        seen.board.quote(own.player, ware, &view.rules, view.time).ok().map(|_| InventoryRequest::Buy(ware))
    }

    /// The first slot that has ammunition, unless that is in hand.
    pub fn swap(&mut self, me: &Me, own: &Standing) -> Option<u8> {
        let (weapons, held) = (&own.inventory.weapons, own.inventory.slot_of(me.body.slot));
        let is_empty = me.ammo.magazine == Some(0) && me.ammo.reserve == Some(0);
        self.spent.extend(held.and_then(|slot| weapons[slot]).filter(|item| is_empty && !self.spent.contains(item)));
        let best = weapons.iter().position(|item| item.is_some_and(|item| !self.spent.contains(&item)));
        best.filter(|_| best != held).map(|slot| slot as u8)
    }

    /// Where a weapon lies that it wants.
    pub fn errand(&mut self, view: &View, seen: &MatchView) -> Option<Vec3> {
        if self.errand.is_none() {
            self.errand = self.spot(view, seen).map(|id| (id, view.time + DETOUR));
            self.tried = self.errand.map(|(id, _)| id).or(self.tried);
        }
        let wanted = self.errand.filter(|(_, until)| view.time < *until);
        let prop = wanted.and_then(|(id, _)| seen.props.iter().find(|lying| lying.prop.id == id));
        self.errand = wanted.filter(|_| prop.is_some());
        prop.map(|lying| lying.position)
    }

    /// Whether to press the use key. That ends the errand.
    pub fn grabs(&mut self, seen: &MatchView) -> bool {
        self.errand.take_if(|(id, _)| matches!(seen.usable, Some(Use::PickUp { prop, .. }) if prop == *id)).is_some()
    }

    fn spot(&self, view: &View, seen: &MatchView) -> Option<u32> {
        let (own, offers) = (seen.standing()?, &view.rules.armory.shop.offers);
        let worth = |item: Item| offers.get(usize::from(item.weapon)).map(|offer| offer.price);
        let is_better = |item: Item| {
            let held =
                offers.get(usize::from(item.weapon)).and_then(|offer| own.inventory.weapons[offer.slot as usize]);
            worth(item) > held.filter(|held| !self.spent.contains(held)).and_then(worth).map(|price| price + price / 2)
        };
        let wanted = seen.props.iter().filter(|lying| {
            matches!(lying.prop.thing, Thing::Weapon(item) if is_better(item))
                && lying.prop.owner != own.player
                && Some(lying.prop.id) > self.tried
                && lying.position.distance(view.camera.eye) < DETOUR_M
                && view.can_see(lying.position + Vec3::Y * 0.1)
        });
        wanted.map(|lying| lying.prop.id).next()
    }
}

/// A primary, or failing that a secondary, that is a clear step up; then some grenades. Dearer is taken to be better.
fn shopping_list(own: &Standing, shop: &Shop, random: &mut Random) -> Vec<Ware> {
    let mut step_up = |slot: Slot| {
        let held = own.inventory.weapons[slot as usize].and_then(|item| shop.offers.get(usize::from(item.weapon)));
        let prices = held.map_or(0, |offer| offer.price.saturating_mul(2).max(1))..=own.money;
        let offers = (0..).zip(&shop.offers).filter(|(_, offer)| offer.slot == slot && prices.contains(&offer.price));
        // Past half its money a higher price no longer tempts it, so the rich do not all carry the same gun.
        let appeal =
            offers.map(|(number, offer)| (offer.price.min(own.money / 2).min(2500) as f32 * random.unit(), number));
        appeal.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, number)| Ware::Weapon(number))
    };
    let is_armed = own.inventory.weapons[Slot::Primary as usize].is_some();
    let weapon = step_up(Slot::Primary).or_else(|| step_up(Slot::Secondary).filter(|_| !is_armed));
    let grenades = Grenade::ALL.into_iter().rev().filter(|_| random.chance(0.5)).map(Ware::Grenade);
    grenades.chain(weapon).collect()
}
