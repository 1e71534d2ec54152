//! A firefight: reacting, aiming with an unsteady hand, and the footwork that suits the weapon and the range.

use glam::{Vec3, Vec3Swizzles};

use super::intent::{HAND_RATE, Intent, allies};
use super::senses::SeenEnemy;
use crate::assets::weapon::{Delivery, Fire, Weapon};
use crate::assets::zone::Zone;
use crate::bots::marksman::lead;
use crate::bots::navigation::{Ground, Passage};
use crate::bots::tracking::{Glimpse, Tracking};
use crate::game::body::{BodyAction, BodyKey, BodyMotion};
use crate::game::random::Random;
use crate::game::view::{Me, View};
use crate::time::{Instant, Span, ms};

/// It fires when it believes that the crosshair is within this of the target.
const CONFIDENCE_M: f32 = 0.5;
/// A weapon is worth standing and firing for as far as its cone is no wider than this, from middle to edge.
const USEFUL_CONE_M: f32 = 0.6;
/// An enemy who shows again within this is still expected.
const EXPECTED: Span = ms(1000);

#[derive(Clone, Debug)]
pub struct Gunplay {
    random: Random,
    /// The standard deviation of where it aims at close range. It differs from bot to bot.
    wander_m: f32,
    tracking: Tracking,
    /// Who was last fought, and when.
    enemy: Option<(BodyKey, Instant)>,
    turns_from: Instant,
    fires_from: Instant,
    slides_until: Instant,
    whim: FightWhim,
}

/// What it has settled on for the next fraction of a second.
#[derive(Clone, Copy, Debug, Default)]
struct FightWhim {
    until: Instant,
    offset: Vec3,
    run: Vec3,
    crouch: bool,
    firing: bool,
}

impl Gunplay {
    pub fn new(mut random: Random, display_latency: Span) -> Self {
        Self {
            wander_m: random.between(0.14, 0.24),
            random,
            tracking: Tracking::new(display_latency),
            enemy: None,
            turns_from: Instant::ZERO,
            fires_from: Instant::ZERO,
            slides_until: Instant::ZERO,
            whim: FightWhim::default(),
        }
    }

    /// `None` until it has reacted to the enemy. Where the weapon wants it closer, it leaves `run` to the navigator.
    pub fn fight(&mut self, view: &View, me: &Me, contact: SeenEnemy) -> Option<Intent> {
        let body = view.body(contact.key.player).filter(|body| body.state.alive)?;
        self.notice(view, contact, &me.body.motion);
        let point = view.aim_point(body, contact.zone);
        let enemy = self.tracking.see(Glimpse { at: view.time, point, velocity: body.state.motion.velocity });
        if view.time < self.turns_from {
            return None;
        }
        let (weapon, range_m) = (view.weapon(), enemy.point.distance(view.camera.eye));
        if view.time >= self.whim.until {
            self.reconsider(view, me, enemy.point, contact.zone);
        }
        // Aiming ahead by the hand's own lag keeps a steady runner under the crosshair.
        let ahead = (enemy.velocity - me.body.motion.velocity) / HAND_RATE;
        let face = lead(view, enemy.point + self.whim.offset + ahead, enemy.velocity);
        let on_target = view.camera.aim.turn_to(face).length().to_radians() * range_m <= CONFIDENCE_M + ahead.length();
        let useful_m = useful_range_m(weapon);
        let in_range = (splash_m(weapon)..=weapon.reach_m().min(useful_m * 2.5)).contains(&range_m);
        let (sliding, reloading) = (view.time < self.slides_until, me.ammo.reloading.is_some());
        Some(Intent {
            face: Some(face),
            run: (range_m <= useful_m || reloading).then_some(self.whim.run),
            fire: on_target && in_range && self.whim.firing && view.time >= self.fires_from,
            ads: in_range && !reloading && !sliding && weapon.spread.base_deg.to_radians() * range_m > 0.25,
            crouch: sliding || self.whim.crouch,
            ..Intent::default()
        })
    }

    fn notice(&mut self, view: &View, contact: SeenEnemy, motion: &BodyMotion) {
        let last = self.enemy.replace((contact.key, view.time)).filter(|(known, _)| *known == contact.key);
        let unseen = last.map_or(EXPECTED, |(_, at)| contact.since - at);
        if unseen <= Span::ZERO {
            return;
        }
        self.tracking.clear();
        self.whim.until = view.time;
        let surprise_ms = if unseen < EXPECTED { 0.0 } else { self.random.between(40.0, 160.0) };
        self.turns_from = view.time + self.tracking.delay + Span::from_ms(surprise_ms);
        self.fires_from = self.turns_from + Span::from_ms(self.random.between(80.0, 200.0));
        if motion.action == BodyAction::Sprint && self.random.chance(0.35) {
            self.slides_until = self.turns_from + ms(700);
        }
    }

    fn reconsider(&mut self, view: &View, me: &Me, enemy: Vec3, zone: Zone) {
        let (weapon, feet, random) = (view.weapon(), me.body.motion.position, &mut self.random);
        let (toward, range_m) = (enemy - feet).with_y(0.0).normalize_and_length();
        let ground = Ground { world: &view.rules.world, character: view.character() };
        let is_open =
            |run: &Vec3, length_m: f32| ground.cross(feet, (feet + *run * length_m).xz(), Passage::Walk).is_some();
        let side = toward.cross(Vec3::Y) * random.sign();
        let steadies = weapon.spread.moving_deg.to_radians() * range_m > USEFUL_CONE_M / 2.0 && random.chance(0.6);
        let run = if me.ammo.reloading.is_some() || range_m < splash_m(weapon) {
            let ways =
                [side, -side, (side - toward).normalize_or_zero(), (-side - toward).normalize_or_zero(), -toward];
            let hides = |run: &Vec3| !ground.world.is_clear(view.camera.eye + *run * 2.5, enemy, &view.doors);
            ways.into_iter().filter(|run| is_open(run, 2.5)).max_by_key(hides)
        } else {
            [side, -side].into_iter().find(|run| !steadies && is_open(run, 2.0))
        };
        let crouched_eye = feet + Vec3::Y * view.character().crouched_eye_m;
        let wander_m = self.wander_m * (1.0 + range_m / 40.0) * if zone == Zone::Head { 0.7 } else { 1.0 };
        let pauses = matches!(weapon.fire, Fire::Auto { .. }) && me.spread_deg.to_radians() * range_m > USEFUL_CONE_M;
        self.whim = FightWhim {
            until: view.time + Span::from_ms(random.between(200.0, 450.0)),
            offset: Vec3::new(random.normal(), random.normal(), random.normal()) * wander_m,
            run: run.unwrap_or_default(),
            crouch: run.is_none() && steadies && random.chance(0.4) && ground.world.is_clear(crouched_eye, enemy, &[]),
            firing: !(is_ally_in_the_way(view, enemy) || pauses && random.chance(0.4)),
        };
    }
}

fn useful_range_m(weapon: &Weapon) -> f32 {
    let cone_deg = weapon.spread_rule(true).base_deg * weapon.ads.spread_scale;
    (USEFUL_CONE_M / cone_deg.to_radians().max(1e-4)).max(3.0).min(weapon.reach_m() * 0.7)
}

fn splash_m(weapon: &Weapon) -> f32 {
    match weapon.delivery {
        Delivery::Projectile { splash_radius_m, .. } => splash_radius_m,
        Delivery::Hitscan | Delivery::Melee { .. } => 0.0,
    }
}

fn is_ally_in_the_way(view: &View, enemy: Vec3) -> bool {
    let (direction, range_m) = (enemy - view.camera.eye).normalize_and_length();
    allies(view).any(|ally| {
        let away = view.aim_point(ally, Zone::Chest) - view.camera.eye;
        (0.0..range_m).contains(&away.dot(direction)) && away.reject_from_normalized(direction).length() < 0.45
    })
}
