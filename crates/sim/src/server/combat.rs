//! From a client's action to damage and a verdict. A shot is judged when it is read, unless it waits for its tick.

use super::checks::Case;
use super::player::{Death, Player};
use super::{Server, ServerReport};
use crate::game::arms::WeaponAction;
use crate::game::body::{BodyKey, PlayerId};
use crate::game::effect::Kill;
use crate::game::gun::Jolt;
use crate::game::matches::Item;
use crate::game::shot::{Claim, PelletHit, ShotId};
use crate::judge;
use crate::judge::Judging;
use crate::judge::record::{Compensation, Judged, Refusal, Void};
use crate::net::message::{self, Downstream, Gunfire, LONGEST_FRAME, MAX_JITTER_ALLOWANCE, Notice};
use crate::time::{Instant, Span, ms};

/// Where a dead player's shots count, they do so for no longer than this.
const LONGEST_AFTERLIFE: Span = ms(1000);

impl Server {
    /// Carries out a player's actions in order, for as long as their verdicts have room to be sent.
    pub(super) fn act(&mut self, now: Instant, id: PlayerId) {
        loop {
            let Some((player, peer)) = self.seats.get_mut(id) else { return };
            // A client that ran far ahead has named a tick that it will take back.
            let longest_wait = self.rules.netcode.input_lead() + MAX_JITTER_ALLOWANCE + LONGEST_FRAME;
            let is_early = |(action, arrived_at): &(WeaponAction, Instant)| {
                matches!(action, WeaponAction::Fire(claim) if claim.tick > self.tick)
                    && now - *arrived_at < longest_wait
            };
            let is_held = self.rules.netcode.shots_wait_for_their_tick() && peer.actions.peek().is_some_and(is_early);
            if is_held || peer.notices.room() <= peer.in_flight {
                return;
            }
            let Some((action, arrived_at)) = peer.actions.take() else { return };
            let rules = peer.rules_of(action.revision()).unwrap_or(&self.rules).clone();
            let inspector = &mut peer.inspector;
            match action {
                WeaponAction::Draw { at, life, slot, .. }
                | WeaponAction::Equip { at, life, item: Item { weapon: slot, .. }, .. } => {
                    let at = inspector.admit_time(at, now);
                    let inventory = self.books.board.standing(id).map(|own| &own.inventory);
                    // Whether a match's gun is the player's is asked when it is fired.
                    let item = match action {
                        WeaponAction::Equip { item, .. } if inventory.is_some() => item,
                        _ => Item::on_range(slot, &rules),
                    };
                    if life <= player.body.key.life && Some(life) >= inspector.arms.life() {
                        inspector.arms.draw(&rules, BodyKey { player: id, life }, item, inventory, at);
                    }
                }
                WeaponAction::Reload { at, .. } => {
                    let (at, weapon) = (inspector.admit_time(at, now), rules.weapon(id, inspector.arms.slot()));
                    inspector.arms.gun_mut().reload(weapon, at);
                }
                WeaponAction::StopReload { at, .. } => {
                    let (at, weapon) = (inspector.admit_time(at, now), rules.weapon(id, inspector.arms.slot()));
                    inspector.arms.gun_mut().stop_reload(weapon, at, at);
                }
                WeaponAction::Ask { request, look, .. } => {
                    let answer =
                        self.referee(now).map(|mut referee| referee.grant(id, request, look.get().normalized()));
                    if let (Some(Err(denial)), Some((_, peer))) = (answer, self.seats.get_mut(id)) {
                        peer.notify(Notice::Denied(denial));
                    }
                }
                WeaponAction::Fire(claim) if inspector.is_repeat(claim.number) => {}
                WeaponAction::Fire(claim) => {
                    self.open_trial(ShotId { player: id, number: claim.number }, claim, arrived_at, now)
                }
            }
        }
    }

    fn open_trial(&mut self, id: ShotId, claim: Claim, arrived_at: Instant, now: Instant) {
        let Some((player, peer)) = self.seats.get_mut(id.player) else { return };
        let (board, item) = (&self.books.board, peer.inspector.arms.item());
        let named_rules = peer.rules_of(claim.revision).cloned();
        let round_trip = peer.round_trip.unwrap_or_default();
        let (spread_deg, refusal) = peer.inspector.inspect(&Case {
            id,
            claim: &claim,
            now,
            named_rules: named_rules.as_deref(),
            rules: &self.rules,
            past: &self.past,
            commands: &peer.commands,
            acknowledged: peer.acknowledged,
            round_trip,
            owned: board
                .standing(id.player)
                .is_none_or(|own| own.inventory.holds(item) || player.died_with.holds(item)),
            frozen_until: if claim.life == player.body.key.life { board.flow.frozen_until() } else { Instant::ZERO },
        });
        let mut judged = Judged::opened(id, claim, arrived_at, now, Compensation::of(&self.rules.netcode));
        judged.round_trip = if self.rules.netcode.flaws.latest_ping { peer.latest_round_trip } else { round_trip };
        judged.outcome.spread_deg = spread_deg;
        let dead = !may_fire(player, &claim, now, self.rules.netcode.dead_shots_count);
        judged.void = match refusal {
            None | Some(Refusal::Late) if dead => Some(Void::ShooterDead),
            refusal => refusal.map(Void::Refused),
        };
        peer.in_flight += 1;
        if refusal == Some(Refusal::Malformed) {
            return self.conclude(judged);
        }
        if judged.void.is_none() {
            let Claim { number, slot, origin, direction, .. } = claim;
            let gunfire = Gunfire { player: id.player, number, slot, origin, direction, spread_deg };
            let others = self.seats.iter_mut().filter(|(player, _)| player.body.key.player != id.player);
            others.for_each(|(_, peer)| peer.tell_of(gunfire));
        }
        let trial = Judging::open(judged, named_rules.unwrap_or_else(|| self.rules.clone()), &self.past);
        self.run_step(trial);
    }

    pub(super) fn next_trial_step(&self) -> Instant {
        self.trials.iter().map(Judging::next_step).min().unwrap_or(Instant::NEVER)
    }

    /// Steps the projectile that is due first.
    pub(super) fn step_trial(&mut self) {
        if let Some(index) = (0..self.trials.len()).min_by_key(|&index| self.trials[index].next_step()) {
            let trial = self.trials.remove(index);
            self.run_step(trial);
        }
    }

    fn run_step(&mut self, mut trial: Judging) {
        trial.step(&self.past);
        if trial.is_over() {
            let is_alive = |key: BodyKey| {
                self.seats.get(key.player).is_some_and(|(player, _)| player.body.key == key && player.body.alive)
            };
            let judged = trial.close(is_alive);
            let round_trip = self.seats.get(judged.id.player).and_then(|(_, peer)| peer.round_trip).unwrap_or_default();
            self.conclude(Judged { flaw: judge::blame(&judged, &self.rules, &self.past, round_trip), ..judged });
        } else {
            self.trials.push(trial);
        }
    }

    fn conclude(&mut self, judged: Judged) {
        let shooter = judged.id.player;
        let harms = |hit: &&PelletHit| {
            judged.void.is_none() && self.books.board.can_harm(shooter, hit.body.player, &self.rules)
        };
        let hits: Vec<PelletHit> = judged.outcome.hits.iter().filter(harms).copied().collect();
        let mut damage = 0.0;
        let kills: Vec<Kill> = hits.iter().filter_map(|hit| self.apply_damage(&judged, hit, &mut damage)).collect();
        self.flinch_victims(&judged, &hits);
        let hit = hits.iter().map(|hit| hit.zone).min().map(|zone| (zone, damage));
        if let Some((player, peer)) = self.seats.get_mut(shooter) {
            if !kills.is_empty() && self.rules.play.heal_on_kill {
                player.heal(&self.rules);
            }
            peer.in_flight -= 1;
            peer.notices.push(Notice::Verdict { shot: judged.id.number, hit, killed: !kills.is_empty() });
        }
        self.reports.push_back(ServerReport::Judged(Box::new(judged)));
        kills.into_iter().for_each(|kill| self.announce(kill));
        if let Some((_, peer)) = self.seats.get(shooter) {
            let verdicts = message::encode(&Downstream::Notices(peer.notices.batch()));
            self.socket.send_after(self.rules.netcode.server_frame(), shooter, verdicts);
        }
    }

    pub(super) fn announce(&mut self, kill: Kill) {
        self.seats.iter_mut().for_each(|(_, peer)| peer.notify(Notice::Kill(kill)));
        self.reports.push_back(ServerReport::Kill(kill));
    }

    /// Each victim that lives on is told once, however many pellets hit it.
    fn flinch_victims(&mut self, judged: &Judged, hits: &[PelletHit]) {
        let (weapon, seed) = (self.rules.weapon(judged.id.player, judged.claim.slot), judged.id.seed(self.rules.seed));
        for (victim, peer) in self.seats.iter_mut().filter(|(victim, _)| victim.body.alive) {
            let pellets = hits.iter().filter(|hit| hit.body == victim.body.key).count() as u32;
            if let Some(jolt) = Jolt::of(weapon, pellets, seed).filter(|_| pellets > 0) {
                peer.notify(Notice::Flinch(jolt));
            }
        }
    }

    /// Adds the hit to `dealt`, with what a shield made of it.
    fn apply_damage(&mut self, judged: &Judged, hit: &PelletHit, dealt: &mut f32) -> Option<Kill> {
        let (ShotId { player: killer, number: shot }, time) = (judged.id, judged.ended_at);
        let against_shield = self.rules.weapon(killer, judged.claim.slot).damage.shield;
        let victim = self.seats.get_mut(hit.body.player).filter(|(victim, _)| victim.body.key == hit.body);
        *dealt += victim.as_ref().map_or(hit.damage, |(victim, _)| victim.vitals.felt(hit.damage, against_shield));
        let (victim, peer) = victim?;
        peer.hurt_from = Some(judged.claim.origin);
        if !(self.rules.play.lethal && victim.hurt(hit.damage, against_shield, Death { time, tick: self.tick })) {
            return None;
        }
        let kill = Kill { killer, victim: hit.body.player, shot, slot: judged.claim.slot, zone: hit.zone, time };
        self.referee(time).into_iter().for_each(|mut referee| referee.count(kill));
        Some(kill)
    }
}

fn may_fire(player: &Player, claim: &Claim, now: Instant, dead_shots_count: bool) -> bool {
    let unaware =
        |death: Death| dead_shots_count && claim.newest <= death.tick && now - death.time <= LONGEST_AFTERLIFE;
    claim.life == player.body.key.life && player.death.is_none_or(unaware)
}
