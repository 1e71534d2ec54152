//! One gun in one player's hands: its rounds, its bloom, and the recoil and flinch that move its aim.

use super::flinch::{Jolt, Thrown};
use super::recoil::Climb;
use super::{Posture, spread};
use crate::assets::weapon::Weapon;
use crate::game::angles::Angles;
use crate::game::random::Seed;
use crate::time::{Instant, Span};

/// A gun's state. It counts rounds spent, not rounds left, so that an edit of the magazine applies at once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gun {
    /// The end of the draw, or of the last reload that was counted.
    usable_at: Instant,
    /// Rounds missing from the magazine.
    spent: u32,
    /// Rounds missing from the reserve.
    taken: u32,
    /// A reload whose rounds are not yet counted.
    reload: Option<Reload>,
    last_shot: Instant,
    bloom_deg: f32,
    climb: Climb,
    thrown: Option<Thrown>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Reload {
    from: Instant,
    until: Instant,
    /// `None` for a whole magazine, which counts at the end.
    shells: Option<Shells>,
}

/// The shells of a reload that are not yet counted.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Shells {
    next_in: Instant,
    each: Span,
    left: u32,
}

impl Shells {
    /// Takes away those that are in by `now`, and says how many they are.
    fn take_loaded(&mut self, now: Instant) -> u32 {
        let due = if now < self.next_in { 0 } else { (now - self.next_in).nanos() / self.each.nanos() + 1 };
        let loaded = due.min(self.left.into());
        self.next_in += self.each * loaded;
        self.left -= loaded as u32;
        loaded as u32
    }
}

/// What a HUD shows of the ammunition. `None` is endless.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ammo {
    pub magazine: Option<u32>,
    pub reserve: Option<u32>,
    /// How far a reload has come, from 0 to 1.
    pub reloading: Option<f32>,
}

/// Where one shot goes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Discharge {
    pub spread_deg: f32,
    /// The offset to the look at this shot, before its own kick.
    pub recoil: Angles,
}

/// Why a gun did not fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unready {
    #[error("the magazine is empty")]
    Empty,
    #[error("the gun is being reloaded")]
    Reloading,
    #[error("the gun is being drawn")]
    Drawing,
}

impl Gun {
    /// A fully loaded gun, taken out at `at`.
    pub fn drawn(weapon: &Weapon, at: Instant) -> Self {
        let mut gun = Self::default();
        gun.redraw(weapon, at);
        gun
    }

    /// A gun that lacks these rounds of its magazine and its reserve, and has not been taken out yet.
    pub fn lacking([spent, taken]: [u32; 2]) -> Self {
        Self { spent, taken, ..Self::default() }
    }

    /// The rounds that its magazine and its reserve lack.
    pub fn missing(&self, weapon: &Weapon, at: Instant) -> [u32; 2] {
        let Self { spent, taken, .. } = self.settled(weapon, at);
        [spent, taken]
    }

    /// Takes the gun out again. It keeps its rounds and any shells that are in, and loses the rest of a reload.
    pub fn redraw(&mut self, weapon: &Weapon, at: Instant) {
        let Self { spent, taken, .. } = self.settled(weapon, at);
        let usable_at = at + Span::from_ms(weapon.handling.draw_ms);
        *self = Self { usable_at, spent, taken, last_shot: at, ..Self::default() };
    }

    /// Starts a reload, unless one is running, the magazine is full or the reserve is empty.
    /// While the gun is being drawn, the reload follows that.
    pub fn reload(&mut self, weapon: &Weapon, at: Instant) -> bool {
        *self = self.settled(weapon, at);
        let starts = self.reload.is_none() && self.refill(weapon) > 0;
        if starts {
            let from = at.max(self.usable_at);
            self.reload = Some(match weapon.ammo.shell_ms.map(Span::from_ms) {
                Some(each) => {
                    let (start, left) = (from + Span::from_ms(weapon.ammo.shell_start_ms), self.refill(weapon));
                    let until = start + each * left.into() + Span::from_ms(weapon.ammo.shell_end_ms);
                    Reload { from, until, shells: Some(Shells { next_in: start + each, each, left }) }
                }
                None => {
                    let takes = Span::from_ms(weapon.ammo.reload_time_ms(self.is_empty(weapon)));
                    Reload { from, until: from + takes, shells: None }
                }
            });
        }
        starts
    }

    /// A trigger that is held from `held_from` to `now` interrupts a reload shell by shell, as soon as the gun has a
    /// round. The shell that was going in is not loaded. Returns when it was interrupted, if it was.
    pub fn stop_reload(&mut self, weapon: &Weapon, held_from: Instant, now: Instant) -> Option<Instant> {
        let next_in = self.reload?.shells?.next_in;
        let at = held_from.max(if self.is_empty(weapon) { next_in } else { self.reload?.from });
        let mut gun = self.settled(weapon, at);
        let reload = gun.reload.as_mut().filter(|_| at <= now)?;
        reload.shells.as_mut().filter(|shells| shells.left > 0)?.left = 0;
        reload.until = at + Span::from_ms(weapon.ammo.shell_end_ms);
        *self = gun;
        Some(at)
    }

    /// Throws the aim, as a hit on whoever holds this gun does.
    pub fn flinch(&mut self, weapon: &Weapon, at: Instant, jolt: Jolt) {
        self.thrown = Thrown::after(self.thrown, at, jolt, weapon.handling.flinch_taken);
    }

    /// When the gun is drawn and loaded, which may be long past. `None` while it is empty and not being reloaded.
    pub fn ready_at(&self, weapon: &Weapon) -> Option<Instant> {
        match self.reload {
            Some(reload) => Some(reload.until),
            None => (!self.is_empty(weapon)).then_some(self.usable_at),
        }
    }

    pub fn ammo(&self, weapon: &Weapon, now: Instant) -> Ammo {
        let gun = self.settled(weapon, now);
        let progress =
            |Reload { from, until, .. }| if now > from { (now - from).ratio(until - from) as f32 } else { 0.0 };
        Ammo {
            magazine: weapon.ammo.magazine.map(|rounds| rounds.saturating_sub(gun.spent)),
            reserve: weapon.ammo.reserve.map(|rounds| rounds.saturating_sub(gun.taken)),
            reloading: gun.reload.map(progress),
        }
    }

    /// Fires one shot at its exact time. The seed is the shot's own. The rate is the fire clock's to keep.
    pub fn discharge(
        &mut self,
        weapon: &Weapon,
        at: Instant,
        posture: Posture,
        seed: Seed,
    ) -> Result<Discharge, Unready> {
        *self = self.settled(weapon, at);
        if self.reload.is_some() {
            return Err(Unready::Reloading);
        } else if at < self.usable_at {
            return Err(Unready::Drawing);
        } else if self.is_empty(weapon) {
            return Err(Unready::Empty);
        }
        let discharge = Discharge { spread_deg: self.spread_deg(weapon, at, posture), recoil: self.recoil(weapon, at) };
        self.bloom_deg = self.bloom_deg(weapon, at, posture) + weapon.spread_rule(posture.aimed()).bloom.per_shot_deg;
        self.climb = self.climb.kicked(weapon, at - self.last_shot, posture, seed);
        self.last_shot = at;
        self.spent += u32::from(weapon.ammo.magazine.is_some());
        Ok(discharge)
    }

    /// The half-angle of the cone that a shot fired now would scatter in.
    pub fn spread_deg(&self, weapon: &Weapon, now: Instant, posture: Posture) -> f32 {
        spread::cone_deg(weapon, posture, self.bloom_deg(weapon, now, posture))
    }

    /// The offset that recoil and flinch add to the player's look.
    pub fn recoil(&self, weapon: &Weapon, now: Instant) -> Angles {
        let climb = self.climb.offset(weapon, now - self.last_shot);
        self.thrown.map_or(climb, |thrown| climb + thrown.offset(now))
    }

    fn bloom_deg(&self, weapon: &Weapon, now: Instant, posture: Posture) -> f32 {
        spread::recovered(&weapon.spread_rule(posture.aimed()).bloom, self.bloom_deg, now - self.last_shot)
    }

    fn is_empty(&self, weapon: &Weapon) -> bool {
        weapon.ammo.magazine.is_some_and(|rounds| self.spent >= rounds)
    }

    /// How many rounds a reload would move.
    fn refill(&self, weapon: &Weapon) -> u32 {
        let room = weapon.ammo.magazine.map_or(0, |rounds| self.spent.min(rounds));
        weapon.ammo.reserve.map_or(room, |rounds| room.min(rounds.saturating_sub(self.taken)))
    }

    /// The gun with the rounds that are in by `now` counted.
    fn settled(mut self, weapon: &Weapon, now: Instant) -> Self {
        let loaded = match &mut self.reload {
            Some(Reload { shells: Some(shells), .. }) => shells.take_loaded(now),
            Some(Reload { until, .. }) if *until <= now => u32::MAX,
            _ => return self,
        };
        let rounds = loaded.min(self.refill(weapon));
        self.spent = self.spent.min(weapon.ammo.magazine.unwrap_or(0)) - rounds;
        self.taken = self.taken.saturating_add(if weapon.ammo.reserve.is_some() { rounds } else { 0 });
        if let Some(reload) = self.reload.take_if(|reload| reload.until <= now) {
            self.usable_at = reload.until;
        }
        self
    }
}
