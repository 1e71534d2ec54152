//! A player's body and health on the server: life, death and respawning.

use crate::game::angles::Angles;
use crate::game::body::{BodyKey, BodyState, Motion, PlayerId, Vitals};
use crate::game::input::Command;
use crate::game::movement;
use crate::game::rules::Rules;
use crate::time::{Instant, Span, Tick};

pub struct Player {
    pub body: BodyState,
    pub vitals: Vitals,
    pub death: Option<Death>,
    hurt_at: Instant,
}

#[derive(Clone, Copy)]
pub struct Death {
    pub time: Instant,
    /// The last tick that shows the player alive.
    pub tick: Tick,
}

impl Player {
    pub fn spawned(player: PlayerId, life: u32, rules: &Rules) -> Self {
        let spawn = rules.spawn(player);
        let look = Angles::new(spawn.yaw_deg, 0.0);
        let motion = Motion { position: spawn.position.into(), look, grounded: true, ..Motion::default() }.quantized();
        let body = BodyState { key: BodyKey { player, life }, motion, slot: 0, alive: true };
        Self { body, vitals: Vitals::full(&rules.character), death: None, hurt_at: Instant::ZERO }
    }

    /// Without a command the player stands still.
    pub fn step(&mut self, command: Option<Command>, rules: &Rules, time: Instant) {
        let waited = self.death.is_some_and(|death| time - death.time >= Span::from_secs(rules.play.respawn_s));
        if waited || self.body.motion.position.y <= movement::BOTTOM_M {
            return self.respawn(rules);
        }
        let command = command.unwrap_or_else(|| Command::at_rest(&self.body));
        movement::step(&mut self.body, command, rules, time);
        if self.body.alive && time - self.hurt_at >= Span::from_secs(rules.character.regeneration.delay_s) {
            self.vitals.regenerate(&rules.character, rules.netcode.tick());
        }
    }

    /// Returns whether this damage killed.
    pub fn hurt(&mut self, damage: f32, death: Death) -> bool {
        self.vitals.take(damage);
        self.hurt_at = death.time;
        let killed = self.body.alive && self.vitals.health <= 0.0;
        if killed {
            (self.body.alive, self.death) = (false, Some(death));
        }
        killed
    }

    pub fn heal(&mut self, rules: &Rules) {
        if self.body.alive {
            self.vitals = Vitals::full(&rules.character);
        }
    }

    pub fn follow_edit(&mut self, old: &Rules, new: &Rules) {
        if old.map != new.map {
            self.respawn(new);
        } else if Vitals::full(&old.character) != Vitals::full(&new.character) {
            self.heal(new);
        }
    }

    fn respawn(&mut self, rules: &Rules) {
        *self = Self::spawned(self.body.key.player, self.body.key.life + 1, rules);
    }
}
