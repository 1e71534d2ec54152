//! The player of a matchup. It sees only its own screen, and aims with the simulated hand of the aim benchmarks.

mod footwork;
mod recoil_control;
mod trigger;

use std::sync::{Arc, OnceLock};

use footwork::{Footwork, FootworkPlan};
pub use footwork::{RUN_UP, run_up_m};
use glam::{FloatExt, Vec2, Vec3};
use hitlab_sim::assets::hand::AimDevice;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::bots::hand::{HandModel, Motor, Sighting};
use hitlab_sim::bots::{Pilot, walk_toward};
use hitlab_sim::client::aiming;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::Vitals;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::view::{BodyView, Me, View};
use hitlab_sim::time::{Instant, Span, ms};
use recoil_control::RecoilControl;
use trigger::TriggerDiscipline;

use super::ballistics::{Ballistics, splash_m};
use super::contender::Contender;
use super::tactic::{BODY_RADIUS_M, Tactic};
use super::venue::{FightTerms, Opening};

/// At skill 0 and at skill 1: the mean of the random time that is added to the hand's own reaction.
const HESITATION_MS: [f32; 2] = [90.0, 20.0];
/// Likewise: the share of the recoil's pattern, and of the drift from its own strafing, that it steers out unseen.
const CONTROL: [f32; 2] = [0.3, 0.9];
/// Likewise: what the hand's times are multiplied by. The aim benchmarks' hands differ little, since they only point.
const REACTION: [f32; 2] = [1.15, 0.85];
const TRACKING: [f32; 2] = [1.3, 0.7];
/// Likewise: where on the chest it aims, as a share of the way from its middle to the head. Were it the same for all,
/// the recoil that a novice lets climb would land more shots on the head than an expert does.
const PLACEMENT: [f32; 2] = [-0.4, 0.4];
/// A blast this wide is aimed at the feet.
const WIDE_BLAST_M: f32 = 1.5;
/// It leads a target by its speed over this long, or over the shot's flight if that is longer.
const LEAD_MEMORY_S: f32 = 0.1;
/// It pushes harder to make up for slowdown, until that leaves less than this share of the stick's speed.
const LEAST_GRIP: f32 = 0.3;
const LONGEST_FRAME: Span = ms(250);

/// When the two come into each other's sight, on the server's clock. It is set once both have joined.
pub type FightSignal = Arc<OnceLock<Instant>>;

/// Where and how one player is to fight.
pub struct FightOrders<'a> {
    pub contender: &'a Contender,
    pub tactic: Tactic,
    pub terms: FightTerms,
    pub distance_m: f32,
    pub display_latency: Span,
    pub signal: FightSignal,
}

pub struct Challenger {
    motor: Motor,
    footwork: Footwork,
    trigger: TriggerDiscipline,
    recoil: RecoilControl,
    device: AimDevice,
    tactic: Tactic,
    terms: FightTerms,
    control: f32,
    placement: f32,
    /// At the stated distance.
    ballistics: (Ballistics, f32),
    enemy_velocity: Vec3,
    signal: FightSignal,
    hesitation: Span,
    has_reacted: bool,
    last_frame: Option<Instant>,
}

impl Challenger {
    pub fn new(orders: FightOrders, seed: Seed) -> Self {
        let FightOrders { contender, tactic, terms, distance_m, display_latency, signal } = orders;
        let (hand, weapon) = (contender.hand, contender.weapon());
        let at_skill = |[novice, expert]: [f32; 2]| novice.lerp(expert, hand.skill);
        let slowness = -libm::logf(1.0 - seed.named("reaction").stream().unit());
        let profile = Arc::new(contender.profile().clone());
        let mut model = HandModel::of(hand);
        model.reaction_s *= at_skill(REACTION);
        model.feedback_s *= at_skill(TRACKING);
        model.close_in_s *= at_skill(TRACKING);
        Self {
            motor: Motor::new(model, profile, display_latency.secs(), seed),
            footwork: Footwork::new(distance_m, seed),
            trigger: TriggerDiscipline::new(contender, tactic),
            recoil: RecoilControl::new(weapon),
            device: hand.device,
            tactic,
            terms,
            control: at_skill(CONTROL),
            placement: at_skill(PLACEMENT),
            ballistics: (Ballistics::to(weapon, distance_m), distance_m),
            enemy_velocity: Vec3::ZERO,
            signal,
            hesitation: Span::from_ms(at_skill(HESITATION_MS) * slowness),
            has_reacted: false,
            last_frame: None,
        }
    }

    /// Where a shot must go from the crosshair, to meet the enemy.
    fn sight(&mut self, view: &View, me: &Me, enemy: &BodyView, elapsed_s: f32) -> Sighting {
        let (eye, motion) = (view.camera.eye, &enemy.state.motion);
        let point = match self.terms.aim {
            _ if splash_m(view.weapon()) >= WIDE_BLAST_M => motion.position,
            Zone::Chest => view.aim_point(enemy, Zone::Chest).lerp(view.aim_point(enemy, Zone::Head), self.placement),
            zone => view.aim_point(enemy, zone),
        };
        let range_m = point.distance(eye);
        let Ballistics { flight_s, drop_m } = self.ballistics.0.scaled(range_m / self.ballistics.1);
        let fresh = (elapsed_s / flight_s.max(LEAD_MEMORY_S)).min(1.0);
        self.enemy_velocity = self.enemy_velocity.lerp(motion.velocity, fresh);
        let ahead = point + self.enemy_velocity * flight_s + Vec3::Y * drop_m;
        let error = view.camera.aim.turn_to(Angles::of(ahead - eye));
        let radius_m = if self.terms.aim == Zone::Head { BODY_RADIUS_M / 2.0 } else { BODY_RADIUS_M };
        let unforeseen = motion.velocity - me.body.motion.velocity * (1.0 - self.control);
        Sighting {
            pace_dps: Some(unassisted_dps(view, unforeseen, point - eye) / (1.0 - view.aim.slowdown).max(LEAST_GRIP)),
            id: aiming::id(enemy.state.key),
            error: Vec2::new(error.yaw, error.pitch),
            radius_deg: (radius_m / range_m.max(radius_m)).to_degrees(),
        }
    }

    /// The turn that it makes from habit, without waiting to see the need: against recoil, and against its own strafing.
    fn anticipate(&mut self, view: &View, me: &Me, to_enemy: Vec3, elapsed_s: f32) -> Angles {
        let against_recoil = self.recoil.step(view, me, self.trigger.shots(), elapsed_s);
        let against_drift_dps =
            if self.has_reacted { unassisted_dps(view, -me.body.motion.velocity, to_enemy) } else { 0.0 };
        (against_recoil + Angles::new(against_drift_dps * elapsed_s, 0.0)) * self.control
    }

    fn plan(&self, view: &View, signal: Instant) -> FootworkPlan {
        match self.terms.opening {
            _ if self.has_reacted && self.tactic.stops && self.trigger.is_about_to_fire(view) => FootworkPlan::Stand,
            _ if self.has_reacted => FootworkPlan::Fight,
            Opening::Sprint if view.time < signal - RUN_UP => FootworkPlan::Stand,
            Opening::Sprint => FootworkPlan::Sprint,
            Opening::Ready | Opening::Ads => FootworkPlan::Strafe,
        }
    }
}

/// How fast something at `offset` crosses the screen to the right, less what rotational aim assist follows of that.
fn unassisted_dps(view: &View, velocity: Vec3, offset: Vec3) -> f32 {
    let across = velocity.dot(Vec3::new(-offset.z, 0.0, offset.x)) / offset.with_y(0.0).length_squared().max(1.0);
    across.to_degrees() * (1.0 - view.aim.pull.min(1.0))
}

impl Pilot for Challenger {
    fn input(&mut self, view: &View) -> Input {
        let elapsed = self.last_frame.replace(view.time).map_or(Span::ZERO, |last| view.time - last).min(LONGEST_FRAME);
        let me = view.me.as_ref().filter(|me| me.body.alive);
        let (Some(me), Some(enemy), Some(&signal)) = (me, view.targets().next(), self.signal.get()) else {
            return Input::default();
        };
        // Only a person who plays the other side can fire before the signal.
        let is_hurt = me.vitals != Vitals::full(view.character());
        let sees = view.drawn_time >= signal + self.hesitation || is_hurt;
        let sighting = Some(self.sight(view, me, enemy, elapsed.secs_f32())).filter(|_| sees);
        let action = self.motor.step(&aiming::frame(view, elapsed), sighting);
        self.has_reacted |= action.off_by.is_some();

        let to_enemy = (enemy.state.motion.position - me.body.motion.position).with_y(0.0);
        let fire = self.trigger.pull(view, me, action.off_by, to_enemy.length());
        let habit = self.anticipate(view, me, to_enemy, elapsed.secs_f32());
        let (run, sprint) = self.footwork.step(view, enemy, to_enemy, self.plan(view, signal));
        let wants_ads = self.has_reacted || self.terms.opening == Opening::Ads;
        let ads = self.tactic.ads && wants_ads && !sprint && me.ammo.reloading.is_none();
        let (look, stick) = match self.device {
            AimDevice::Thumb => (habit, Some(action.push)),
            AimDevice::Mouse => (habit + Angles::new(action.push.x, action.push.y) * elapsed.secs_f32(), None),
        };
        Input { walk: walk_toward(run, view.camera.aim.yaw), look, stick, fire, ads, sprint, ..Input::default() }
    }
}
