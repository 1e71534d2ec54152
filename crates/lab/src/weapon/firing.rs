//! A shooter who fires as fast as the weapon allows, and reloads the moment it is empty. The trigger stays
//! down, so a reload shell by shell ends with its first shell.

use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::gun::{FireClock, Gun, Posture};
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::{Instant, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// Counted from the pull of the trigger.
    pub at: Instant,
    pub spread_deg: f32,
    /// The aim's offset at this shot, before its own kick.
    pub recoil: Angles,
    /// What scatters its pellets.
    pub seed: Seed,
    /// How many reloads came before it.
    pub reloads: u32,
    /// The gun just after it.
    pub gun: Gun,
}

/// The shots of one long pull, until the ammunition runs out.
#[derive(Clone, Debug)]
pub struct Firing<'a> {
    weapon: &'a Weapon,
    posture: Posture,
    seed: Seed,
    clock: FireClock,
    gun: Gun,
    fps: Option<f64>,
    frame: u64,
    fired: u64,
    reloads: u32,
}

impl<'a> Firing<'a> {
    /// Pulls the trigger of a drawn, loaded gun at time zero.
    pub fn new(weapon: &'a Weapon, posture: Posture, seed: Seed) -> Self {
        let gun = Gun::drawn(weapon, Instant::ZERO - Span::from_ms(weapon.handling.draw_ms));
        let mut clock = FireClock::default();
        clock.pull(Instant::ZERO);
        Self { weapon, posture, seed, clock, gun, fps: None, frame: 0, fired: 0, reloads: 0 }
    }

    /// Asks the fire clock once a frame, as a client does. Without this it is asked straight for the next shot.
    pub fn at_frame_rate(self, fps: f64) -> Self {
        Self { fps: Some(fps), ..self }
    }

    fn next_due(&mut self) -> Option<Instant> {
        let ready_at = Some(self.gun.ready_at(self.weapon)?);
        let Some(fps) = self.fps else {
            return self.clock.poll(self.weapon, self.posture, Instant::NEVER, true, ready_at);
        };
        loop {
            let now = Instant::ZERO + Span::from_secs(self.frame as f64 / fps);
            match self.clock.poll(self.weapon, self.posture, now, true, ready_at) {
                None => self.frame += 1,
                due => return due,
            }
        }
    }
}

impl Iterator for Firing<'_> {
    type Item = Shot;

    fn next(&mut self) -> Option<Shot> {
        let at = self.next_due()?;
        let seed = self.seed.nth(self.fired);
        let fired = self.gun.discharge(self.weapon, at, self.posture, seed).ok()?;
        let shot =
            Shot { at, spread_deg: fired.spread_deg, recoil: fired.recoil, seed, reloads: self.reloads, gun: self.gun };
        self.fired += 1;
        if !self.weapon.fire_mode(self.posture.aimed()).repeats() {
            self.clock.pull(at);
        }
        if self.gun.ready_at(self.weapon).is_none() && self.gun.reload(self.weapon, at) {
            self.gun.stop_reload(self.weapon, at, Instant::NEVER);
            self.reloads += 1;
        }
        Some(shot)
    }
}
