//! A bot that fights as a fair player with a mouse might: it strafes, reacts late and aims imperfectly.

use glam::Vec3;

use super::marksman::lead;
use super::tracking::{Glimpse, Tracking};
use super::{Antic, Combatant, Mover, Pilot, TriggerFinger, walk_toward};
use crate::assets::weapon::Fire;
use crate::assets::zone::Zone;
use crate::game::body::{BodyKey, PlayerId};
use crate::game::input::Input;
use crate::game::random::{Random, Seed};
use crate::game::view::View;
use crate::time::{Instant, Span, ms};

/// The hand closes this share of its error in a second, were it to keep its first speed.
const HAND_RATE: f32 = 22.0;
/// It fires when it believes that the crosshair is within this of the target.
const CONFIDENCE_M: f32 = 0.5;
/// The standard deviation of where it aims, around the upper chest.
const WANDER_M: f32 = 0.16;

#[derive(Clone, Debug)]
pub struct Duelist {
    mover: Mover,
    random: Random,
    finger: TriggerFinger,
    tracking: Tracking,
    /// Both lives in the present fight.
    fight: Option<(BodyKey, BodyKey)>,
    /// In drawn time.
    fires_from: Instant,
    /// The agreed start of the first fight.
    signal: Instant,
    whim: DuelWhim,
    last_frame: Option<Instant>,
}

/// What it has settled on for the next fraction of a second.
#[derive(Clone, Copy, Debug, Default)]
struct DuelWhim {
    until: Instant,
    offset: Vec3,
    in_sight: bool,
    firing: bool,
    jump: bool,
}

impl Duelist {
    pub fn new(seed: Seed, display_latency: Span) -> Self {
        Self {
            mover: Mover::new(Antic::None, seed),
            random: seed.named("whims").stream(),
            finger: TriggerFinger::default(),
            tracking: Tracking::new(display_latency),
            fight: None,
            fires_from: Instant::ZERO,
            signal: Instant::ZERO,
            whim: DuelWhim::default(),
            last_frame: None,
        }
    }

    /// Holds fire until it has reacted to a signal that the server gives at that time, and its screen shows later.
    pub fn starting(self, signal: Instant) -> Self {
        Self { signal, ..self }
    }

    /// It turns back once it has strafed this far from its spawn.
    pub fn within(self, half_lane_m: f32) -> Self {
        Self { mover: self.mover.within(half_lane_m), ..self }
    }

    /// Where it believes the enemy to be.
    fn perceive(&mut self, view: &View, me: BodyKey) -> Option<Glimpse> {
        let enemy = view.targets().next()?;
        if self.fight.replace((me, enemy.state.key)) != Some((me, enemy.state.key)) {
            self.tracking.clear();
            // On the range it waits a moment, so that a fight can be watched from its start.
            let start = if self.signal > view.drawn_time { self.signal } else { view.drawn_time + ms(500) };
            self.fires_from = start + self.tracking.delay + Span::from_ms(self.random.between(80.0, 230.0));
        }
        let point = view.aim_point(enemy, Zone::Chest) + Vec3::Y * 0.05;
        Some(self.tracking.see(Glimpse { at: view.time, point, velocity: enemy.state.motion.velocity }))
    }

    fn reconsider(&mut self, view: &View, enemy: Vec3) {
        let random = &mut self.random;
        self.whim = DuelWhim {
            until: view.time + Span::from_ms(random.between(150.0, 350.0)),
            offset: Vec3::new(random.normal(), random.normal(), random.normal()) * WANDER_M,
            in_sight: view.can_see(enemy),
            firing: random.chance(0.8),
            jump: random.chance(0.03),
        };
    }
}

impl Combatant for Duelist {
    fn enemy(&self) -> Option<(PlayerId, Zone)> {
        self.fight.map(|(_, enemy)| (enemy.player, Zone::Chest))
    }
}

impl Pilot for Duelist {
    fn input(&mut self, view: &View) -> Input {
        let elapsed = self.last_frame.replace(view.time).map_or(0.0, |last| (view.time - last).secs_f32());
        let Some(me) = view.me.as_ref().filter(|me| me.body.alive) else { return Input::default() };
        let mut run = self.mover.strafe(view);
        let Some(enemy) = self.perceive(view, me.body.key) else {
            let fire = self.finger.pull(view, false);
            return Input { walk: walk_toward(run * 0.4, view.camera.aim.yaw), reload: true, fire, ..Input::default() };
        };
        if view.time >= self.whim.until {
            self.reconsider(view, enemy.point);
        }
        // Aiming ahead by the hand's own lag keeps a steady runner under the crosshair.
        let ahead = (enemy.velocity - me.body.motion.velocity) / HAND_RATE;
        let error = view.camera.aim.turn_to(lead(view, enemy.point + self.whim.offset + ahead, enemy.velocity));
        let (toward, range_m) = (enemy.point - view.camera.eye).normalize_and_length();
        let in_reach = range_m <= view.weapon().reach_m();
        if !in_reach {
            run = toward.with_y(0.0).normalize_or_zero();
        }
        let on_target = error.length().to_radians() * range_m <= CONFIDENCE_M + ahead.length();
        let wanted = on_target && in_reach && self.whim.in_sight && view.drawn_time >= self.fires_from;
        let needs_holding = !matches!(view.weapon().fire, Fire::Auto { .. });
        Input {
            walk: walk_toward(run, view.camera.aim.yaw),
            look: error * (HAND_RATE * elapsed).min(1.0),
            fire: self.finger.pull(view, wanted && (self.whim.firing || needs_holding)),
            ads: in_reach && view.weapon().spread.base_deg.to_radians() * range_m > WANDER_M * 2.0,
            jump: self.whim.jump,
            ..Input::default()
        }
    }
}
