//! One frame of a client that has joined: move the clocks, draw, take the player's input, turn and fire.

use std::collections::VecDeque;
use std::sync::Arc;

use smallvec::SmallVec;

use super::aiming::{self, Aiming};
use super::attendance::Attendance;
use super::clocks::{Clocks, Leads, LinkTiming, Targets};
use super::gunnery::{Gunnery, Trigger};
use super::prediction::Prediction;
use super::sampling::TickSampler;
use super::snapshots::Snapshots;
use super::{ClientPreferences, ClientReport, ClientStats, flaws};
use crate::assets::pipeline::InputSampling;
use crate::assets::zone::Zone;
use crate::game::angles::Angles;
use crate::game::arms::WeaponAction;
use crate::game::body::BodyState;
use crate::game::effect::{EffectKind, MarkerState};
use crate::game::gun::{Feel, Sway};
use crate::game::input::{Input, MoveCommand};
use crate::game::rules::Rules;
use crate::game::shot::Claim;
use crate::game::view::{Camera, Me, View};
use crate::judge::record::Answer;
use crate::net::message::{Notice, Snapshot};
use crate::net::ordered::Outbox;
use crate::time::{Instant, Span, Tick};

/// Clock drift alone takes a frame this far past its snapshot when the interpolation delay is one interval.
const NOT_EXTRAPOLATION: Span = Span::from_nanos(100_000);

pub struct ClientGame {
    view: View,
    clocks: Clocks,
    leads: Leads,
    targets: Targets,
    /// The local time of this frame, and how long after the last one it is.
    now: Instant,
    elapsed: Span,
    prediction: Prediction,
    /// The player's own body as it is drawn.
    body: BodyState,
    /// Where the player looks, without recoil.
    look: Angles,
    /// What recoil and flinch add to that in this frame.
    recoil: Angles,
    /// The controls as the next tick will read them.
    held: Input,
    /// Whether this frame stepped a tick, and so has read `held`.
    stepped: bool,
    sampler: TickSampler,
    aiming: Aiming,
    gunnery: Gunnery,
    attendance: Attendance,
    feel: Feel,
    sway: Sway,
    stats: ClientStats,
}

impl ClientGame {
    /// `None` until there are pings to set the clocks by, and snapshots old enough to draw.
    pub fn join(
        now: Instant,
        rules: &Arc<Rules>,
        timing: &LinkTiming,
        snapshots: &Snapshots,
        preferences: &ClientPreferences,
    ) -> Option<Self> {
        let leads = Leads::of(&rules.netcode, preferences.frame);
        let targets = timing.targets(now, &rules.netcode, &leads)?;
        let newest =
            snapshots.newest().filter(|_| snapshots.oldest().is_some_and(|oldest| oldest.time <= targets.drawn()))?;
        let body = *newest.body(snapshots.me())?;
        Some(Self {
            view: View::empty(rules.clone()),
            clocks: Clocks::new(&targets),
            leads,
            targets,
            now,
            elapsed: Span::ZERO,
            prediction: Prediction::new(newest, body),
            body,
            look: body.motion.look,
            recoil: Angles::ZERO,
            held: Input::default(),
            stepped: false,
            sampler: TickSampler::default(),
            aiming: Aiming::default(),
            gunnery: Gunnery::new(snapshots.me()),
            attendance: Attendance::default(),
            feel: Feel::default(),
            sway: Sway::default(),
            stats: ClientStats::default(),
        })
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn stats(&self) -> ClientStats {
        ClientStats { corrections: self.prediction.corrections, ..self.stats }
    }

    pub fn predicted_tick(&self) -> Tick {
        self.prediction.tick()
    }

    pub fn commands_after(&self, received: Tick) -> (Tick, SmallVec<[MoveCommand; 16]>) {
        self.prediction.commands_after(received)
    }

    pub fn longest_queue(&self) -> usize {
        self.gunnery.longest_queue().max(self.prediction.ticks_ahead()).max(self.view.effects.iter().count())
    }

    pub fn hear(&mut self, snapshot: &Snapshot) {
        for gunfire in &snapshot.gunfire {
            self.gunnery.hear(gunfire, &self.view.rules);
            Attendance::hear(&mut self.view, gunfire);
        }
        if let Some(from) = snapshot.hurt_from {
            self.gunnery.show_next_frame(EffectKind::Hurt { from });
        }
    }

    pub fn notice(&mut self, now: Instant, notice: Notice) -> Option<Answer> {
        match notice {
            Notice::Verdict { shot, hit, killed } => return self.gunnery.answer(now, shot, hit, killed),
            Notice::Kill(kill) => self.gunnery.show_next_frame(EffectKind::Kill(kill)),
            Notice::Flinch(jolt) => self.gunnery.flinch(&self.view, jolt),
            Notice::Denied(denial) => Attendance::deny(&mut self.view, denial),
            Notice::Blast { prop, damage, killed } => {
                let state = if killed { MarkerState::Killed } else { MarkerState::Confirmed };
                // Counted down from the top, it meets no shot's number.
                self.gunnery.show_next_frame(EffectKind::Marker { shot: !prop, zone: Zone::Chest, state, damage });
            }
        }
        None
    }

    /// Draws everything but this frame's turn and shots. Returns whether there is new input for the server.
    pub fn begin_frame(
        &mut self,
        now: Instant,
        rules: &Arc<Rules>,
        timing: &LinkTiming,
        snapshots: &Snapshots,
        preferences: &ClientPreferences,
    ) -> bool {
        if !Arc::ptr_eq(&self.view.rules, rules) {
            (self.view.rules, self.leads) = (rules.clone(), Leads::of(&rules.netcode, preferences.frame));
        } else if self.leads.frame != preferences.frame {
            self.leads = Leads::of(&rules.netcode, preferences.frame);
        }
        (self.elapsed, self.now) = ((now - self.now).max(Span::ZERO), now);
        self.targets = timing.targets(now, &rules.netcode, &self.leads).unwrap_or(self.targets);
        let Some(newest) = snapshots.newest() else { return false };
        self.clocks.follow(self.elapsed, &self.targets, newest.time);
        self.prediction.frozen_until = snapshots.board().flow.frozen_until();
        if let Some(body) = newest.body(snapshots.me()) {
            self.prediction.reconcile(newest, *body, rules);
        }
        self.draw_others(rules, snapshots);
        self.view.effects.begin_frame(self.view.time);
        self.recoil = self.recoil();
        let has_news = self.predict(rules, snapshots);
        self.show_self(snapshots, preferences);
        self.view.follow_board(snapshots.board());
        self.attendance.show_blasts(&mut self.view);
        has_news
    }

    pub fn finish_frame(
        &mut self,
        input: &Input,
        snapshots: &mut Snapshots,
        preferences: &ClientPreferences,
        actions: &mut Outbox<WeaponAction>,
        reports: &mut VecDeque<ClientReport>,
    ) {
        self.view.aim = self.aiming.step(&preferences.profile, &self.view, input, self.elapsed);
        let turn = input.look + aiming::turn(&self.view.aim);
        let turn = if self.body.alive && turn.length().is_finite() { turn } else { Angles::ZERO };
        self.look = (self.look + turn).normalized();
        // A tap that begins and ends between two ticks must still jump.
        self.held = Input { jump: input.jump || (self.held.jump && !self.stepped), ..*input };
        let sampled = match self.view.rules.netcode.pipeline.input {
            InputSampling::EachFrame => Some(*input),
            InputSampling::EachTick => self.sampler.sample(input, self.stepped),
        };
        self.stepped = false;

        let trigger = sampled.as_ref().map(|input| Trigger {
            input,
            body: *self.prediction.body(),
            look: self.look,
            local_time: self.now,
            downlink: (self.view.time - self.targets.arriving).max(Span::ZERO),
            claim: Claim {
                tick: self.prediction.tick(),
                newest: snapshots.newest().expect("a client that has joined keeps a snapshot").tick,
                interpolation: self.targets.interpolation,
                view_time: self.view.drawn_time + self.targets.skew,
                ..Claim::default()
            },
        });
        let room = actions.room();
        let fired_along =
            trigger.and_then(|trigger| self.gunnery.operate(&trigger, &mut self.view, actions, &mut self.feel));
        self.gunnery.fly(&mut self.view, &self.body, snapshots, reports);
        self.sway = self.feel.advance(self.view.weapon(), self.elapsed.secs_f32(), turn, self.body.motion.posture());
        if actions.room() == room {
            self.show_turn();
        } else {
            self.recoil = self.recoil();
            self.show_self(snapshots, preferences);
        }
        // The frame that fires shows where the shot went, and the next one its kick.
        self.view.camera.aim = fired_along.unwrap_or(self.view.camera.aim);
        self.attendance.act(input, &mut self.view, actions);
        Attendance::watch(&mut self.view, preferences.fov_deg);
        snapshots.forget_before(self.view.drawn_time - self.view.rules.netcode.pipeline.smoothing_reach());
    }

    fn draw_others(&mut self, rules: &Arc<Rules>, snapshots: &Snapshots) {
        let (view, extrapolation) = (&mut self.view, Span::from_ms(rules.netcode.extrapolation_ms));
        let newest = snapshots.newest().map_or(view.drawn_time, |newest| newest.time);
        if let Some(pair) = snapshots.pair_at(self.clocks.drawn.time(), extrapolation) {
            self.clocks.drawn.jump_forward_to(pair.time);
            snapshots.draw(pair, rules, &mut view.bodies, &mut view.doors);
            (view.blend, view.drawn_time) = (pair.blend, pair.time.max(view.drawn_time));
        }
        if let Some(state) = snapshots.newest().filter(|_| rules.netcode.flaws.predict_others) {
            // A shot will be tested against the newest tick, which is half a tick old on average.
            flaws::predict_others(view, state, snapshots.me(), self.targets.delivered - rules.netcode.tick() / 2);
        }
        self.clocks.present.jump_forward_to(view.drawn_time);
        view.time = self.clocks.present.time();

        self.stats.frames += 1;
        self.stats.extrapolated += u64::from(self.clocks.drawn.time() > newest + NOT_EXTRAPOLATION);
        self.stats.interpolation = self.targets.interpolation;
        self.stats.drawn_behind = self.targets.arriving - view.drawn_time;
        self.stats.buffered = newest - self.clocks.drawn.time();
    }

    fn predict(&mut self, rules: &Rules, snapshots: &Snapshots) -> bool {
        let player = self.body.key.player;
        if self.prediction.body().key != self.body.key {
            let yaw_deg =
                snapshots.board().standing(player).map_or(rules.spawn(player).yaw_deg, |own| own.spawn_yaw_deg);
            self.look = Angles::new(yaw_deg, 0.0).normalized();
        }
        let time = self.clocks.predicted.time();
        let command = MoveCommand::new(&self.held, self.aim(), self.gunnery.arms().slot());
        self.stepped = self.prediction.advance(time, command, rules);
        self.body = self.prediction.drawn(time, self.elapsed, rules);
        self.stepped
    }

    fn recoil(&self) -> Angles {
        let arms = self.gunnery.arms();
        arms.gun().recoil(self.view.rules.weapon(self.body.key.player, arms.slot()), self.view.time)
    }

    /// The look, with recoil and flinch.
    fn aim(&self) -> Angles {
        (self.look + self.recoil).normalized()
    }

    /// All that [`Self::show_self`] would change after a turn, if nothing was done with the gun.
    fn show_turn(&mut self) {
        let aim = self.aim();
        (self.view.camera.aim, self.view.camera.roll_deg) = (aim, self.sway.roll_deg);
        if let Some(me) = &mut self.view.me {
            me.sway = self.sway;
            me.body.motion.look = if me.body.alive { aim } else { me.body.motion.look };
        }
    }

    fn show_self(&mut self, snapshots: &Snapshots, preferences: &ClientPreferences) {
        let (aim, rules, time, arms) = (self.aim(), &self.view.rules, self.view.time, self.gunnery.arms());
        let (gun, weapon, mut body) = (arms.gun(), rules.weapon(self.body.key.player, arms.slot()), self.body);
        body.slot = arms.slot();
        let thawed = time >= snapshots.board().flow.frozen_until();
        if body.alive {
            body.motion.look = aim;
        }
        // The view of the dead sinks with the body.
        let eye =
            rules.eye_of(&body).lerp(body.motion.position + glam::Vec3::Y * 0.3, body.motion.fall * body.motion.fall);
        let fov_deg = aiming::zoomed(preferences.fov_deg, weapon, body.motion.ads);
        self.view.camera = Camera { eye, aim, roll_deg: self.sway.roll_deg, fov_deg };
        self.view.me = Some(Me {
            body,
            vitals: snapshots.vitals(),
            ammo: gun.ammo(weapon, time),
            spread_deg: gun.spread_deg(weapon, time, body.motion.posture()),
            sway: self.sway,
            ready: body.alive
                && thawed
                && arms.life().is_some()
                && gun.ready_at(weapon).is_some_and(|ready| ready <= time),
        });
    }
}
