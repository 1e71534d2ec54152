//! Dropped weapons and thrown grenades, from the toss until they are gone.

use glam::Vec3;
use hitlab_rewind::geometry::Shape;

use super::{Referee, ServerProp};
use crate::game::angles::Angles;
use crate::game::body::PlayerId;
use crate::game::effect::{Blast, Kill};
use crate::game::matches::{Grenade, Item, MAX_PROPS, Prop, Sensed, Stretch, Thing, Toss, Tumble};
use crate::net::message::Notice;
use crate::time::{Instant, Span, ms};

/// Where players respawn, a dropped weapon lies this long. Otherwise it stays for the round.
const WEAPON_LIES: Span = ms(30_000);
/// How long a spent grenade stays on the board, for every client to hear of it and draw its burst.
const BURST_SHOWN: Span = ms(1000);
const POP_MPS: f32 = 3.0;
const TOSS_MPS: f32 = 3.5;
/// The share of its length that a flash has for someone who faces away.
const FLASH_FROM_BEHIND: f32 = 0.15;

impl Referee<'_> {
    /// It keeps the rounds that it had. Without `look` it pops up from the body.
    pub(super) fn toss_weapon(&mut self, id: PlayerId, item: Item, look: Option<Angles>) {
        let Some((player, peer)) = self.seats.get(id) else { return };
        let item = Item { missing: peer.inspector.arms.missing_from(item, self.rules, self.now), ..item };
        let aside = Angles::new(self.books.random.between(-180.0, 180.0), 0.0).direction();
        let velocity = look.map_or(aside + Vec3::Y * POP_MPS, |look| look.direction() * TOSS_MPS + Vec3::Y * POP_MPS);
        let motion = player.body.motion;
        let from = motion.position.lerp(self.rules.eye_of(&player.body), 0.75);
        let due_at = if self.match_rules.mode.respawns() { self.now + WEAPON_LIES } else { Instant::NEVER };
        self.add_prop(id, Thing::Weapon(item), Toss { at: self.now, from, velocity }, due_at, 0);
    }

    /// Returns whether there was room for it.
    pub(super) fn toss_grenade(&mut self, id: PlayerId, kind: Grenade, look: Angles) -> bool {
        let (shop, Some((player, _))) = (&self.rules.armory.shop, self.seats.get(id)) else { return false };
        let toss = Toss::of_grenade(self.now, &player.body, look, self.rules);
        let goes_off_at = self.now + Span::from_secs(kind.rule(shop).fuse_s);
        let acts = if kind == Grenade::Sensor { shop.grenades.pulses } else { 1 };
        self.add_prop(id, Thing::Grenade { kind, goes_off_at }, toss, goes_off_at, acts)
    }

    /// What a prop is, and where.
    pub(super) fn locate(&mut self, id: u32) -> Option<(Thing, Vec3)> {
        let flight = self.books.flights.iter_mut().find(|flight| flight.prop.id == id)?;
        Some((flight.prop.thing, flight.tumble.follow(self.now, self.rules)))
    }

    pub(super) fn remove_prop(&mut self, id: u32) {
        self.books.flights.retain(|flight| flight.prop.id != id);
        self.books.board.props.iter_mut().for_each(|place| _ = place.take_if(|prop| prop.id == id));
    }

    pub(super) fn step_props(&mut self) {
        while let Some(flight) = self.books.flights.iter_mut().find(|flight| flight.due_at <= self.now) {
            let prop = flight.prop;
            let (Thing::Grenade { kind, .. }, 1..) = (prop.thing, flight.acts_left) else {
                self.remove_prop(prop.id);
                continue;
            };
            let center = flight.tumble.follow(flight.due_at, self.rules);
            flight.acts_left -= 1;
            let pulse = Span::from_secs(self.rules.armory.shop.grenades.pulse_s);
            flight.due_at += if flight.acts_left > 0 { pulse } else { BURST_SHOWN };
            let radius_m = kind.rule(&self.rules.armory.shop).radius_m;
            match kind {
                Grenade::Frag => self.blast(prop, center, radius_m),
                Grenade::Flashbang => self.flash(center, radius_m),
                Grenade::Sensor => self.sense(prop.owner, center, radius_m),
            }
        }
    }

    /// When the board is full, the oldest weapon makes room.
    fn add_prop(&mut self, owner: PlayerId, thing: Thing, toss: Toss, due_at: Instant, acts_left: u32) -> bool {
        if self.books.flights.len() == MAX_PROPS {
            let oldest = self.books.flights.iter().find(|flight| matches!(flight.prop.thing, Thing::Weapon(_)));
            let Some(oldest) = oldest.map(|flight| flight.prop.id) else { return false };
            self.remove_prop(oldest);
        }
        let prop = Prop { id: self.books.next_serial(), owner, thing, toss };
        let props = &mut self.books.board.props;
        match props.iter_mut().find(|place| place.is_none()) {
            Some(free) => *free = Some(prop),
            None => props.push(Some(prop)),
        }
        self.books.flights.push(ServerProp { prop, tumble: Tumble::new(toss), due_at, acts_left });
        true
    }

    fn doors(&self) -> Vec<Shape> {
        self.rules.world.doors(self.now).map(|door| door.shape()).collect()
    }

    /// Each body is hurt once, by its nearest part that no wall or door shields.
    fn blast(&mut self, frag: Prop, center: Vec3, radius_m: f32) {
        let (doors, most) = (self.doors(), self.rules.armory.shop.grenades.frag_damage);
        let mut exposed = self.past.overlap(center, radius_m);
        exposed.retain(|(_, point)| self.rules.world.is_clear(center, *point, &doors));
        exposed.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.distance(center).total_cmp(&b.1.distance(center))));
        exposed.dedup_by_key(|(body, _)| *body);
        let (mut dealt, mut killed) = (0.0, false);
        for (body, point) in exposed {
            let (is_own, board) = (body.player == frag.owner, &self.books.board);
            let harms = board.can_harm(frag.owner, body.player, self.rules);
            let victim =
                self.seats.get_mut(body.player).filter(|(player, _)| player.body.key == body && player.body.alive);
            let Some((_, peer)) = victim.filter(|_| harms) else { continue };
            peer.hurt_from = Some(center);
            let damage = (most * (1.0 - point.distance(center) / radius_m)).round().max(0.0);
            self.books.blasts.push(Blast { frag: frag.id, victim: body.player, damage });
            let died = self.rules.play.lethal && self.strike(frag.owner, body.player, Kill::FRAG, damage);
            if !is_own {
                (dealt, killed) = (dealt + damage, killed || died);
            }
        }
        if let Some((_, peer)) = self.seats.get_mut(frag.owner).filter(|_| dealt > 0.0) {
            peer.notify(Notice::Blast { prop: frag.id, damage: dealt, killed });
        }
    }

    fn flash(&mut self, center: Vec3, radius_m: f32) {
        let (doors, longest_s) = (self.doors(), self.rules.armory.shop.grenades.blind_s);
        let blinded = self.living().filter_map(|player| {
            let eye = self.rules.eye_of(&player.body);
            let (toward, distance_m) = (center - eye).normalize_and_length();
            let facing = (player.body.motion.look.direction().dot(toward) + 0.3).clamp(FLASH_FROM_BEHIND, 1.0);
            let sees = distance_m < radius_m && self.rules.world.is_clear(eye, center, &doors);
            sees.then(|| (player.id(), Stretch::starting(self.now, longest_s * facing * (1.0 - distance_m / radius_m))))
        });
        for (id, blind) in blinded.collect::<Vec<_>>() {
            if let Some(own) = self.standing(id).filter(|own| own.blinded.is_none_or(|old| old.until < blind.until)) {
                own.blinded = Some(blind);
            }
        }
    }

    fn sense(&mut self, by: PlayerId, center: Vec3, radius_m: f32) {
        let near = self.living().map(|player| (player.id(), player.body.motion.position));
        let near = near.filter(|(id, feet)| feet.distance(center) <= radius_m && !self.books.board.are_allies(by, *id));
        let at = self.now;
        for (id, position) in near.collect::<Vec<_>>() {
            self.standing(id).into_iter().for_each(|own| own.sensed = Some(Sensed { by, position, at }));
        }
    }
}
