//! A player's body and health on the server: life, death and respawning.

use crate::assets::map::Spawn;
use crate::game::angles::Angles;
use crate::game::body::{BodyKey, BodyMotion, BodyState, PlayerId, Vitals};
use crate::game::input::MoveCommand;
use crate::game::matches::Inventory;
use crate::game::movement;
use crate::game::rules::Rules;
use crate::time::{Instant, Span, Tick};

pub struct Player {
    pub body: BodyState,
    pub vitals: Vitals,
    pub death: Option<Death>,
    /// In a match, what the dead carried: a shot from it may still be on its way.
    pub died_with: Inventory,
    /// Whether the use key was down at the last tick.
    pub interacting: bool,
    /// When the next grenade can be thrown.
    pub throws_at: Instant,
    hurt_at: Instant,
}

#[derive(Clone, Copy)]
pub struct Death {
    pub time: Instant,
    /// The last tick that shows the player alive.
    pub tick: Tick,
}

impl Player {
    pub fn spawned(player: PlayerId, life: u32, spawn: &Spawn, rules: &Rules) -> Self {
        let look = Angles::new(spawn.yaw_deg, 0.0);
        let motion =
            BodyMotion { position: spawn.position.into(), look, grounded: true, ..BodyMotion::default() }.quantized();
        let body = BodyState { key: BodyKey { player, life }, motion, slot: 0, alive: true };
        Self {
            body,
            vitals: Vitals::full(rules.character(player)),
            death: None,
            died_with: Inventory::default(),
            interacting: false,
            throws_at: Instant::ZERO,
            hurt_at: Instant::ZERO,
        }
    }

    pub fn id(&self) -> PlayerId {
        self.body.key.player
    }

    /// Without a command the player stands still. In a match it is the referee who brings players back.
    pub fn step(&mut self, command: Option<MoveCommand>, rules: &Rules, time: Instant) {
        let waited = self.death.is_some_and(|death| time - death.time >= Span::from_secs(rules.play.respawn_s));
        if rules.match_rules.is_none() && (waited || self.body.motion.position.y <= rules.world.bottom_m()) {
            return self.respawn(rules);
        }
        let command = command.unwrap_or_else(|| MoveCommand::at_rest(&self.body));
        self.interacting = command.interact();
        movement::step(&mut self.body, command, rules, time);
        let character = rules.character(self.id());
        if self.body.alive && time - self.hurt_at >= Span::from_secs(character.regeneration.delay_s) {
            self.vitals.regenerate(character, rules.netcode.tick());
        }
    }

    /// Returns whether this damage killed.
    pub fn hurt(&mut self, damage: f32, against_shield: f64, death: Death) -> bool {
        self.vitals.take(damage, against_shield);
        self.hurt_at = death.time;
        let killed = self.body.alive && self.vitals.health <= 0.0;
        if killed {
            (self.body.alive, self.death) = (false, Some(death));
        }
        killed
    }

    pub fn heal(&mut self, rules: &Rules) {
        if self.body.alive {
            self.vitals = Vitals::full(rules.character(self.id()));
        }
    }

    pub fn follow_edit(&mut self, old: &Rules, new: &Rules) {
        if new.match_rules.is_none() && (old.map != new.map || old.match_rules.is_some()) {
            self.respawn(new);
        } else if Vitals::full(old.character(self.id())) != Vitals::full(new.character(self.id())) {
            self.heal(new);
        }
    }

    pub fn respawn_at(&mut self, spawn: &Spawn, rules: &Rules) {
        *self = Self::spawned(self.id(), self.body.key.life + 1, spawn, rules);
    }

    fn respawn(&mut self, rules: &Rules) {
        self.respawn_at(&rules.spawn(self.id()), rules);
    }
}
