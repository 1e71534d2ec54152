//! Shots on a client: firing, predicting what they hit, and squaring that with the server's verdicts.

use std::collections::VecDeque;
use std::sync::Arc;

use super::bystanders::Bystanders;
use super::snapshots::Snapshots;
use super::{ClientReport, aiming};
use crate::assets::zone::Zone;
use crate::game::angles::Angles;
use crate::game::arms::{Arms, WeaponAction};
use crate::game::body::{BodyAction, BodyState, PlayerId};
use crate::game::effect::{EffectKind, MarkerState};
use crate::game::gun::{Feel, FireClock, Jolt};
use crate::game::input::Input;
use crate::game::matches::{Inventory, Item};
use crate::game::rules::Rules;
use crate::game::shot::{Claim, PelletHit, ShotId};
use crate::game::view::{BodyView, Posed, View};
use crate::game::volley::{Drawn, Volley};
use crate::judge::record::{Answer, Seen};
use crate::net::message::{Gunfire, LONGEST_FRAME};
use crate::net::ordered::{Outbox, WINDOW};
use crate::time::{Instant, Span};

/// How many effects, and how many of other players' shots, may wait for a frame.
const MOST_WAITING: usize = 128;

/// One frame's wishes, and what a shot fired in it will say of itself.
pub struct Trigger<'a> {
    pub input: &'a Input,
    /// At the newest predicted tick, which is the one that the server checks.
    pub body: BodyState,
    pub look: Angles,
    pub local_time: Instant,
    pub downlink: Span,
    /// With the fields that neither the view nor the gun knows.
    pub claim: Claim,
}

pub struct Gunnery {
    me: PlayerId,
    arms: Arms,
    /// In a match, the inventory as it was when a gun was last chosen.
    known: Inventory,
    clock: FireClock,
    last_frame: Instant,
    was_pulling: bool,
    was_sprinting: bool,
    /// The first frame after the last sprint, or the newest one while it lasts.
    sprint_ended: Option<Instant>,
    next_number: u32,
    flying: Vec<Flying>,
    unanswered: VecDeque<Unanswered>,
    waiting: Vec<EffectKind>,
}

struct Flying {
    volley: Volley,
    rules: Arc<Rules>,
    /// The drawn time of its first step; `None` until a frame has drawn it.
    start: Option<Instant>,
    /// The player's own shot, and the downlink delay when it was fired.
    own: Option<(Claim, Span)>,
}

struct Unanswered {
    number: u32,
    fired_at: Instant,
    predicted: Option<Zone>,
}

impl Gunnery {
    pub fn new(me: PlayerId) -> Self {
        Self {
            me,
            arms: Arms::default(),
            known: Inventory::default(),
            clock: FireClock::default(),
            last_frame: Instant::ZERO,
            was_pulling: false,
            was_sprinting: false,
            sprint_ended: None,
            next_number: 0,
            flying: Vec::new(),
            unanswered: VecDeque::new(),
            waiting: Vec::new(),
        }
    }

    pub fn arms(&self) -> &Arms {
        &self.arms
    }

    pub fn show_next_frame(&mut self, effect: EffectKind) {
        // Markers are kept, so that each resolves. There is at most one for each unanswered shot.
        let spare = self.waiting.iter().position(|effect| !matches!(effect, EffectKind::Marker { .. }));
        if let Some(oldest) = spare.filter(|_| self.waiting.len() >= MOST_WAITING) {
            self.waiting.remove(oldest);
        }
        self.waiting.push(effect);
    }

    /// Another player's shot is traced again here, only to be drawn.
    pub fn hear(&mut self, gunfire: &Gunfire, rules: &Arc<Rules>) {
        let Gunfire { player, number, slot, origin, direction, spread_deg } = *gunfire;
        if self.flying.len() < MOST_WAITING && origin.is_finite() && direction.is_normalized() && spread_deg.is_finite()
        {
            let claim = Claim { slot, origin, direction, ..Claim::default() };
            let volley = Volley::new(rules, ShotId { player, number }, &claim, spread_deg).only_shown();
            self.flying.push(Flying { volley, rules: rules.clone(), start: None, own: None });
            self.show_next_frame(EffectKind::Muzzle { player });
        }
    }

    pub fn flinch(&mut self, view: &View, jolt: Jolt) {
        let weapon = view.rules.weapon(self.me, self.arms.slot());
        self.arms.gun_mut().flinch(weapon, view.time, jolt);
    }

    /// Confirms or retracts a shot's marker.
    pub fn answer(&mut self, now: Instant, shot: u32, hit: Option<(Zone, f32)>, killed: bool) -> Option<Answer> {
        let index = self.unanswered.iter().position(|unanswered| unanswered.number == shot)?;
        let Unanswered { fired_at, predicted, .. } = self.unanswered.remove(index)?;
        let confirmed = if killed { MarkerState::Killed } else { MarkerState::Confirmed };
        let marker = hit
            .map(|(zone, damage)| (zone, confirmed, damage))
            .or(predicted.map(|zone| (zone, MarkerState::Retracted, 0.0)));
        if let Some((zone, state, damage)) = marker {
            self.show_next_frame(EffectKind::Marker { shot, zone, state, damage });
        }
        Some(Answer {
            id: ShotId { player: self.me, number: shot },
            zone: hit.map(|(zone, _)| zone),
            killed,
            waited: now - fired_at,
        })
    }

    /// Draws, fires and reloads. While the server has not heard so many actions that no more fit, nothing happens.
    /// Returns where the crosshair was at this frame's last shot.
    pub fn operate(
        &mut self,
        trigger: &Trigger,
        view: &mut View,
        actions: &mut Outbox<WeaponAction>,
        feel: &mut Feel,
    ) -> Option<Angles> {
        let (rules, now, body) = (view.rules.clone(), view.time, &trigger.body);
        let (revision, life) = (rules.revision, body.key.life);
        let has_room = |gunnery: &Self, actions: &Outbox<WeaponAction>| {
            actions.room() > 1 && gunnery.unanswered.len() < 2 * WINDOW
        };
        let sprints = body.motion.action == BodyAction::Sprint;
        if std::mem::replace(&mut self.was_sprinting, sprints) || sprints {
            self.sprint_ended = Some(now);
        }
        let (last_frame, pulls) = (std::mem::replace(&mut self.last_frame, now), trigger.input.fire);
        let pulled_from = if std::mem::replace(&mut self.was_pulling, pulls) { last_frame } else { now };
        if now - last_frame > LONGEST_FRAME || !body.alive || !has_room(self, actions) {
            self.clock.poll(rules.weapon(self.me, self.arms.slot()), body.motion.posture(), now, false, None);
            return None;
        }
        let inventory = view.match_view.as_ref().and_then(|match_view| match_view.standing()).map(|own| own.inventory);
        let item = self.choose(trigger.input.slot, inventory, &rules)?;
        let slot = item.weapon;
        if !self.arms.holds(&rules, body.key, item) {
            self.arms.draw(&rules, body.key, item, inventory.as_ref(), now);
            actions.push(match inventory {
                Some(_) => WeaponAction::Equip { at: now, revision, life, item },
                None => WeaponAction::Draw { at: now, revision, life, slot },
            });
        }
        let thaws = view.match_view.as_ref().map(|match_view| match_view.board.flow.frozen_until());
        let (weapon, posture) = (rules.weapon(self.me, slot), body.motion.posture());
        let raising = Span::from_ms(weapon.handling.sprint_to_fire_ms);
        let raised = self.sprint_ended.filter(|_| raising > Span::ZERO).map(|ended| ended + raising);
        let held_until = thaws.max(raised);
        if pulls && let Some(at) = self.arms.gun_mut().stop_reload(weapon, pulled_from, now) {
            actions.push(WeaponAction::StopReload { at, revision });
        }
        let mut fired_along = None;
        while let Some(at) = self.clock.poll(
            weapon,
            posture,
            now,
            pulls,
            self.arms
                .gun()
                .ready_at(weapon)
                .map(|ready| held_until.map_or(ready, |until| ready.max(until)))
                .filter(|_| has_room(self, actions)),
        ) {
            let id = ShotId { player: self.me, number: self.next_number };
            let Ok(discharge) = self.arms.gun_mut().discharge(weapon, at, posture, id.seed(rules.seed)) else { break };
            let claim =
                claim(trigger, view, id, slot, at, *fired_along.insert((trigger.look + discharge.recoil).normalized()));
            self.next_number += 1;
            actions.push(WeaponAction::Fire(claim));
            feel.kick(weapon, id.seed(rules.seed));
            view.effects.add(now, EffectKind::Muzzle { player: self.me });
            self.unanswered.push_back(Unanswered { number: id.number, fired_at: trigger.local_time, predicted: None });
            let volley = Volley::new(&rules, id, &claim, discharge.spread_deg);
            self.flying.push(Flying {
                volley,
                rules: rules.clone(),
                start: None,
                own: Some((claim, trigger.downlink)),
            });
        }
        // The trigger would interrupt a reload shell by shell as soon as it began.
        let asks_to_reload = trigger.input.reload && !(pulls && weapon.ammo.shell_ms.is_some());
        let wants_reload = asks_to_reload || self.arms.gun().ready_at(weapon).is_none();
        if wants_reload && actions.room() > 0 && self.arms.gun_mut().reload(weapon, now) {
            actions.push(WeaponAction::Reload { at: now, revision });
        }
        fired_along
    }

    /// The gun to have in hand. In a match, one that has just been bought or picked up is drawn unasked.
    fn choose(&mut self, wanted: Option<u8>, inventory: Option<Inventory>, rules: &Rules) -> Option<Item> {
        if rules.match_rules.is_none() {
            let slot = wanted.filter(|slot| rules.has_slot(*slot)).unwrap_or(self.arms.slot());
            return Some(Item::on_range(slot, rules));
        }
        let inventory = inventory?;
        let known = std::mem::replace(&mut self.known, inventory);
        let asked = wanted.and_then(|slot| *inventory.weapons.get(usize::from(slot))?);
        let held = Some(self.arms.item()).filter(|item| inventory.holds(*item));
        asked.or(inventory.items().find(|item| !known.holds(*item))).or(held).or(inventory.items().next())
    }

    pub fn longest_queue(&self) -> usize {
        self.flying.len().max(self.unanswered.len()).max(self.waiting.len())
    }

    /// Steps every shot as far as the drawn time has come, and shows what came since the last frame.
    pub fn fly(
        &mut self,
        view: &mut View,
        me: &BodyState,
        snapshots: &Snapshots,
        reports: &mut VecDeque<ClientReport>,
    ) {
        if self.flying.is_empty() && self.waiting.is_empty() {
            return;
        }
        self.flying.iter_mut().for_each(|flying| flying.catch_up(view, me, snapshots));
        // After the tracers, of which a stall can leave so many that they push older effects out.
        self.waiting.drain(..).for_each(|effect| view.effects.add(view.time, effect));
        for Flying { volley, own, .. } in self.flying.extract_if(.., |flying| flying.volley.is_over()) {
            let Some((claim, downlink)) = own else { continue };
            let (shot, outcome) = (claim.number, volley.into_outcome());
            let unanswered = self.unanswered.iter_mut().rfind(|unanswered| unanswered.number == shot);
            let harms = |hit: &PelletHit| {
                view.match_view.as_ref().is_none_or(|seen| seen.board.can_harm(self.me, hit.body.player, &view.rules))
            };
            if let (Some(unanswered), Some(zone)) =
                (unanswered, outcome.zone().filter(|_| outcome.hits.iter().any(harms)))
            {
                unanswered.predicted = Some(zone);
                view.effects.add(
                    view.time,
                    EffectKind::Marker { shot, zone, state: MarkerState::Predicted, damage: outcome.damage() },
                );
            }
            reports.push_back(ClientReport::Seen(Box::new(Seen {
                id: ShotId { player: self.me, number: shot },
                claim,
                outcome,
                downlink,
            })));
        }
    }
}

fn claim(trigger: &Trigger, view: &View, id: ShotId, slot: u8, at: Instant, crosshair: Angles) -> Claim {
    Claim {
        number: id.number,
        life: trigger.body.key.life,
        revision: view.rules.revision,
        slot,
        fired_at: at,
        sent_at: view.time,
        origin: view.camera.eye,
        crosshair: crosshair.direction(),
        direction: (crosshair + aiming::bend(&view.aim)).direction(),
        blend: view.blend,
        ..trigger.claim
    }
}

impl Flying {
    fn catch_up(&mut self, view: &mut View, me: &BodyState, snapshots: &Snapshots) {
        let start = *self.start.get_or_insert(view.drawn_time);
        while !self.volley.is_over() && start + self.volley.flown() <= view.drawn_time {
            let time = start + self.volley.flown();
            if self.own.is_some() {
                let scene = self.scene(time, view, snapshots);
                self.volley.step(&self.rules, &scene, |effect| view.effects.add(view.time, effect));
            } else {
                let View { rules, bodies, doors, effects, time: now, .. } = view;
                let scene = Bystanders { rules, bodies, doors, me: (me, *now), shooter: self.volley.shooter(), time };
                self.volley.step(&self.rules, &scene, |effect| effects.add(*now, effect));
            }
        }
    }

    /// The record of the player's own shot holds everyone, hit or not.
    fn scene(&self, time: Instant, view: &View, snapshots: &Snapshots) -> Drawn {
        let mut scene = Drawn { bodies: Vec::with_capacity(view.bodies.len()), doors: view.doors.clone(), time };
        let mut add = |bodies: &[BodyView]| {
            let others =
                bodies.iter().filter(|body| body.state.alive && body.state.key.player != self.volley.shooter());
            scene.bodies.extend(others.map(|body| Posed { key: body.state.key, shapes: body.shapes.clone() }));
        };
        if time == view.drawn_time && self.volley.flown() == Span::ZERO {
            add(&view.bodies);
        } else if self.volley.is_compensated(&self.rules) {
            // Past its compensation the server tests the present, which this client has not seen: no hit is predicted.
            let mut bodies = Vec::new();
            if let Some(pair) = snapshots.pair_at(time, Span::from_ms(view.rules.netcode.extrapolation_ms)) {
                snapshots.draw(pair, &view.rules, &mut bodies, &mut scene.doors);
            }
            add(&bodies);
        }
        scene
    }
}
