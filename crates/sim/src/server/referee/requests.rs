//! Buying, dropping, throwing and picking up. A client only asks; every condition is checked here.

use super::Referee;
use crate::assets::matches::Slot;
use crate::game::angles::Angles;
use crate::game::body::PlayerId;
use crate::game::matches::{Denial, Grenade, InventoryRequest, Item, Phase, Thing, Ware, aim_gap_m};
use crate::time::{Span, ms};

/// A request is judged by where the server has the player, which is a few ticks behind where the client did.
const REACH_SLACK_M: f32 = 0.75;
const BETWEEN_THROWS: Span = ms(500);

impl Referee<'_> {
    /// `look` is where the player aimed when asking.
    pub fn grant(&mut self, id: PlayerId, request: InventoryRequest, look: Angles) -> Result<(), Denial> {
        let can_act = self.books.board.standing(id).is_some_and(|own| own.alive)
            && self.books.board.flow.phase != Phase::MatchEnd;
        match request {
            InventoryRequest::Buy(ware) => self.sell(id, ware),
            _ if !can_act => Err(Denial::NotNow),
            InventoryRequest::Drop => self.drop_held(id, look),
            InventoryRequest::Throw(kind) => self.throw(id, kind, look),
            InventoryRequest::PickUp(prop) => self.pick_up(id, prop, look),
        }
    }

    fn sell(&mut self, id: PlayerId, ware: Ware) -> Result<(), Denial> {
        let (shop, price) = (&self.rules.armory.shop, self.books.board.quote(id, ware, self.rules, self.now)?);
        let own = self.standing(id).ok_or(Denial::NotNow)?;
        let bought = own.inventory.lacks(ware, shop)?;
        own.money -= price;
        own.inventory.grenades.iter_mut().zip(bought.grenades).for_each(|(held, more)| *held += more);
        for (slot, weapon) in Slot::ALL.into_iter().zip(bought.weapons) {
            if let Some(item) = weapon.map(|weapon| self.books.new_item(weapon, [0; 2])) {
                self.replace(id, slot, Some(item), None);
            }
        }
        Ok(())
    }

    fn drop_held(&mut self, id: PlayerId, look: Angles) -> Result<(), Denial> {
        let held = self.seats.get(id).ok_or(Denial::NotNow)?.1.inspector.arms.item();
        let inventory = self.standing(id).ok_or(Denial::NotNow)?.inventory;
        let slot =
            Slot::ALL.into_iter().find(|slot| inventory.weapons[*slot as usize] == Some(held)).ok_or(Denial::Gone)?;
        if slot == Slot::Melee || inventory.items().count() == 1 {
            return Err(Denial::Kept);
        }
        self.replace(id, slot, None, Some(look));
        Ok(())
    }

    fn throw(&mut self, id: PlayerId, kind: Grenade, look: Angles) -> Result<(), Denial> {
        let ready = self.seats.get(id).is_some_and(|(player, _)| self.now >= player.throws_at);
        if self.standing(id).is_none_or(|own| own.inventory.grenades[kind as usize] == 0) {
            return Err(Denial::NoneLeft);
        } else if !ready || self.now < self.books.board.flow.frozen_until() || !self.toss_grenade(id, kind, look) {
            return Err(Denial::NotNow);
        }
        self.standing(id).into_iter().for_each(|own| own.inventory.grenades[kind as usize] -= 1);
        self.seats.get_mut(id).into_iter().for_each(|(player, _)| player.throws_at = self.now + BETWEEN_THROWS);
        Ok(())
    }

    fn pick_up(&mut self, id: PlayerId, prop: u32, look: Angles) -> Result<(), Denial> {
        let eye = self.rules.eye_of(&self.seats.get(id).ok_or(Denial::NotNow)?.0.body);
        let Some((Thing::Weapon(item), place)) = self.locate(prop) else { return Err(Denial::Gone) };
        aim_gap_m(eye, look.direction(), place, REACH_SLACK_M, self.rules).ok_or(Denial::OutOfReach)?;
        let slot = self.rules.armory.shop.offers.get(usize::from(item.weapon)).ok_or(Denial::Gone)?.slot;
        self.remove_prop(prop);
        let item = self.books.new_item(item.weapon, item.missing);
        self.replace(id, slot, Some(item), Some(look));
        Ok(())
    }

    /// What was in the slot falls to the ground, or with `look` is tossed that way.
    fn replace(&mut self, id: PlayerId, slot: Slot, item: Option<Item>, look: Option<Angles>) {
        let Some(own) = self.standing(id) else { return };
        let old = std::mem::replace(&mut own.inventory.weapons[slot as usize], item);
        if let Some(old) = old.filter(|_| own.alive && slot != Slot::Melee) {
            self.toss_weapon(id, old, look);
        }
        // Until the client hears of this, it may still use the old one.
        self.seats.get_mut(id).into_iter().for_each(|(_, peer)| peer.commands.cast_doubt(self.now));
    }
}
