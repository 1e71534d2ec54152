//! The bot that plays matches. It thinks ten times a second, and moves its hands in every frame.

mod gear;
mod grenades;
mod gunplay;
mod intent;
mod senses;
mod tactics;

use gear::Gear;
use glam::Vec3;
use grenades::Throw;
use gunplay::Gunplay;
use intent::{HAND_RATE, Intent, allies};
use senses::Senses;
use tactics::{BotOrder, Situation, Tactics};

use super::navigation::{Course, Navigator};
use super::{Combatant, Pilot, TriggerFinger, walk_toward};
use crate::assets::zone::Zone;
use crate::game::angles::Angles;
use crate::game::body::BodyKey;
use crate::game::body::PlayerId;
use crate::game::input::Input;
use crate::game::matches::{InventoryRequest, Phase, Use};
use crate::game::random::{Random, Seed};
use crate::game::view::{Me, View};
use crate::time::{Instant, Span, ms};

const THOUGHT: Span = ms(100);
/// Looking around is slower than aiming.
const GLANCE_RATE: f32 = 7.0;
const FASTEST_TURN_DPS: f32 = 540.0;
/// Within this of a fresh clue it walks, with its crosshair there.
const WARY_M: f32 = 18.0;
/// Bodies do not collide, so teammates keep this far apart by themselves.
const ELBOW_ROOM_M: f32 = 1.3;

#[derive(Clone, Debug)]
pub struct Fighter {
    random: Random,
    navigator: Navigator,
    gunplay: Gunplay,
    finger: TriggerFinger,
    life: Life,
    last_frame: Option<Instant>,
}

/// All that a respawn forgets.
#[derive(Clone, Debug, Default)]
struct Life {
    /// With the round.
    key: Option<(BodyKey, u32)>,
    thinks_at: Instant,
    senses: Senses,
    gear: Gear,
    tactics: Tactics,
    order: BotOrder,
    /// A weapon to pick up.
    loot: Option<Vec3>,
    throw: Option<Throw>,
    throws_from: Instant,
    /// The way out of a blast.
    escape: Option<Vec3>,
    /// Away from a teammate who is too near.
    nudge: Vec3,
    /// Where it looks from a post, and until when.
    watch: (Angles, Instant),
}

impl Fighter {
    pub fn new(seed: Seed, display_latency: Span) -> Self {
        Self {
            random: seed.named("tactics").stream(),
            navigator: Navigator::default(),
            gunplay: Gunplay::new(seed.named("gunplay").stream(), display_latency),
            finger: TriggerFinger::default(),
            life: Life::default(),
            last_frame: None,
        }
    }

    /// Returns the keys that it presses once.
    fn think(&mut self, view: &View, me: &Me) -> Input {
        self.navigator.walker = me.body.key.player;
        let (life, feet, random) = (&mut self.life, me.body.motion.position, &mut self.random);
        life.thinks_at = view.time + THOUGHT;
        life.senses.update(view);
        let mut situation = Situation { view, feet, senses: &life.senses, navigator: &mut self.navigator, random };
        life.order = life.tactics.order(&mut situation);
        let crowding = allies(view).map(|ally| (feet - ally.state.motion.position).with_y(0.0));
        life.nudge = crowding.filter(|away| away.length() < ELBOW_ROOM_M).sum::<Vec3>().normalize_or_zero() * 0.35;

        let is_calm = life.senses.clue_within(view, 1000).is_none_or(|clue| clue.distance(feet) > WARY_M);
        let low = view.weapon().ammo.magazine.filter(|_| is_calm && life.senses.contact.is_none()).unwrap_or(0) * 2 / 3;
        let pressed = Input { reload: me.ammo.magazine.is_some_and(|rounds| rounds <= low), ..Input::default() };
        let Some(seen) = &view.match_view else { return pressed };
        let is_free = life.senses.contact.is_none() && !life.order.urgent;
        life.loot = if is_free && is_calm { life.gear.errand(view, seen) } else { None };
        life.escape = grenades::escape(view, seen);
        if !is_free {
            life.throw = None;
        } else if let Some(clue) = life.senses.clue_within(view, 2500).filter(|_| view.time >= life.throws_from) {
            (life.throw, life.throws_from) = (grenades::plan(view, seen, clue), view.time + ms(1500));
        }
        Input {
            slot: seen.standing().and_then(|own| life.gear.swap(me, own)),
            request: life.gear.buy(view, seen, random),
            ..pressed
        }
    }

    /// What it does with no enemy to fight.
    fn go_about(&mut self, view: &View, me: &Me) -> Intent {
        let (life, eye, stand) = (&mut self.life, view.camera.eye, Some(Vec3::ZERO));
        if let Some(throw) = life.throw {
            let is_aimed = view.camera.aim.turn_to(throw.aim).length() < 2.0 && me.body.motion.velocity.length() < 1.0;
            let request = life.throw.take_if(|_| is_aimed).map(|throw| InventoryRequest::Throw(throw.grenade));
            return Intent { face: Some(throw.aim), run: stand, request, ..Intent::default() };
        }
        if let Some((loot, seen)) = life.loot.filter(|loot| loot.distance(eye) < 3.0).zip(view.match_view.as_ref()) {
            let run = stand.filter(|_| loot.distance(me.body.motion.position) < 1.2);
            return Intent {
                face: Some(Angles::of(loot - eye)),
                run,
                interact: life.gear.grabs(seen),
                ..Intent::default()
            };
        }
        let threat = life.senses.clue_within(view, 1500).map(|feet| feet + Vec3::Y * view.character().eye_m * 0.8);
        let matters =
            |point: &Vec3| point.distance(eye) > 1.5 && (point.distance(eye) < WARY_M || view.can_see(*point));
        let face = threat.filter(|point| !life.order.urgent && matters(point)).map(|point| Angles::of(point - eye));
        Intent { face, ..Intent::default() }
    }

    /// It plants or defuses if it is left in peace, is short of time, or is nearly done.
    fn works(&self, view: &View, in_a_fight: bool) -> bool {
        let Some(seen) = view.match_view.as_ref().filter(|_| self.life.order.works) else { return false };
        let working = seen.standing().and_then(|own| own.working);
        let persists = self.life.order.urgent || working.is_some_and(|work| work.progress(view.time) > 0.75);
        matches!(seen.usable, Some(Use::Plant { .. } | Use::Defuse)) && (persists || !in_a_fight)
    }

    /// From a post it looks down one open line after another.
    fn watch(&mut self, view: &View) -> Angles {
        if view.time >= self.life.watch.1 {
            let open_m = |aim: &Angles| {
                let wall = view.rules.world.first_hit(view.camera.eye, aim.direction(), 40.0);
                wall.map_or(40.0, |(distance, _)| distance) as u32
            };
            let lines = (0..6).map(|_| Angles::new(self.random.between(-180.0, 180.0), 0.0));
            let line = lines.max_by_key(open_m).expect("there are six lines");
            self.life.watch = (line, view.time + Span::from_secs(self.random.between(1.0, 2.5)));
        }
        self.life.watch.0
    }

    fn act(&mut self, view: &View, me: &Me, elapsed_s: f32) -> Input {
        let fight = self.life.senses.contact.and_then(|contact| self.gunplay.fight(view, me, contact));
        let (mut intent, mut goal) = (fight.unwrap_or_default(), self.life.loot.unwrap_or(self.life.order.goal));
        if self.works(view, fight.is_some()) {
            intent =
                Intent { face: intent.face, run: Some(Vec3::ZERO), crouch: true, interact: true, ..Intent::default() };
        } else if fight.is_none() {
            intent = self.go_about(view, me);
        } else if self.life.order.urgent {
            intent = Intent { run: None, ads: false, crouch: false, ..intent };
        } else {
            goal = self.life.senses.clue.map_or(goal, |clue| clue.feet);
        }
        let course = match self.life.escape.or(intent.run) {
            Some(heading) => Course { heading, ..Course::default() },
            None => self.navigator.steer(&view.rules, &me.body.motion, goal, view.time),
        };
        let moves = course.heading != Vec3::ZERO;
        let face = match intent.face.filter(|_| !course.jump) {
            Some(face) => face,
            None if moves => Angles::of(course.heading),
            None => self.watch(view),
        };
        let rate = if fight.is_some() { HAND_RATE } else { GLANCE_RATE };
        let turn = view.camera.aim.turn_to(face);
        let look = turn * (rate.min(FASTEST_TURN_DPS / turn.length()) * elapsed_s).min(1.0);
        let run = if moves { (course.heading + self.life.nudge).normalize_or_zero() } else { Vec3::ZERO };
        Input {
            walk: walk_toward(run, view.camera.aim.yaw + look.yaw),
            look,
            fire: self.finger.pull(view, intent.fire),
            ads: intent.ads,
            jump: course.jump,
            crouch: (intent.crouch || course.crouch) && self.life.escape.is_none(),
            sprint: intent.face.is_none() || self.life.escape.is_some(),
            interact: intent.interact,
            request: intent.request,
            ..Input::default()
        }
    }
}

impl Combatant for Fighter {
    fn enemy(&self) -> Option<(PlayerId, Zone)> {
        self.life.senses.contact.map(|contact| (contact.key.player, contact.zone))
    }
}

impl Pilot for Fighter {
    fn input(&mut self, view: &View) -> Input {
        let elapsed_s = self.last_frame.replace(view.time).map_or(0.0, |last| (view.time - last).secs_f32());
        let Some(me) = view.me.as_ref().filter(|me| me.body.alive) else { return Input::default() };
        let flow = view.match_view.as_ref().map(|seen| &seen.board.flow);
        let key = Some((me.body.key, flow.map_or(0, |flow| flow.round)));
        if self.life.key != key {
            self.life = Life { key, ..Life::default() };
            self.navigator.forget();
        }
        let pressed = if view.time >= self.life.thinks_at { self.think(view, me) } else { Input::default() };
        if flow.is_some_and(|flow| view.time < flow.frozen_until() || flow.phase == Phase::MatchEnd) {
            return pressed;
        }
        pressed.merged(self.act(view, me, elapsed_s))
    }
}
