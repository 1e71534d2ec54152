//! What bots do in matches on a map: where they kill and die, get stuck and fall out.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use glam::{Vec2, Vec3, Vec3Swizzles};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::{BodyKey, PlayerId};
use hitlab_sim::game::effect::Kill;
use hitlab_sim::game::matches::Phase;
use hitlab_sim::game::random::Seed;
use hitlab_sim::sim::{Observer, Sim, SimEvent};
use hitlab_sim::time::{Instant, Span, ms};
use rayon::prelude::*;

use super::progress::StageProgress;

/// A bot is stuck once it has tried to move for this long without coming [`HEADWAY_M`] over the ground.
const STUCK_AFTER: Span = ms(5000);
const HEADWAY_M: f32 = 0.5;
/// A shorter pause does not end an attempt.
const RESTED_AFTER: Span = ms(1000);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MatchLog {
    /// After the warm-up, and without deaths that nobody else caused.
    pub kills: Vec<KillPlace>,
    /// Where a bot was, each time that one was stuck.
    pub stuck: Vec<Vec3>,
    /// How often one left the level.
    pub fell: u32,
    attempts: BTreeMap<PlayerId, MoveAttempt>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct KillPlace {
    /// Their feet, on the server.
    pub killer: Vec3,
    pub victim: Vec3,
    pub weapon: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct MoveAttempt {
    body: BodyKey,
    from: Vec3,
    tried_for: Span,
    last_tried: Instant,
}

struct TickKills(Vec<Kill>);

impl Observer for TickKills {
    fn event(&mut self, _: Instant, event: SimEvent) {
        if let SimEvent::Kill(kill) = event {
            self.0.push(kill);
        }
    }
}

impl KillPlace {
    pub fn distance_m(&self) -> f32 {
        self.killer.distance(self.victim)
    }
}

impl MatchLog {
    /// Plays whole matches of `setup`, which must have match rules, on every core. `progress` is told the share of them
    /// that is done. `None` if it was cancelled.
    pub fn of_matches(
        setup: &Setup,
        seeds: &[Seed],
        cancel: &AtomicBool,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Option<Self> {
        assert!(setup.scenario.match_rules.is_some(), "only a match has an end");
        let progress = StageProgress::new(seeds.len(), 0.0..1.0, progress);
        let play = |seed: &Seed| {
            let (mut sim, mut log) = (Sim::new(setup, *seed), Self::default());
            while sim.outcome().is_none() {
                (!cancel.load(Relaxed)).then(|| log.play_a_tick(&mut sim))?;
            }
            progress.count_one();
            Some(log)
        };
        let mut all = Self::default();
        for log in seeds.par_iter().map(play).collect::<Option<Vec<_>>>()? {
            all.kills.extend(log.kills);
            all.stuck.extend(log.stuck);
            all.fell += log.fell;
        }
        Some(all)
    }

    pub fn play_a_tick(&mut self, sim: &mut Sim) {
        let (tick, mut kills) = (sim.rules().netcode.tick(), TickKills(Vec::new()));
        sim.run_for(tick, &mut kills);
        let (flow, now) = (&sim.board().flow, sim.now());
        for kill in kills.0 {
            self.fell += u32::from(kill.slot == Kill::FALL);
            let feet = |player| Some(sim.world().body(player)?.motion.position);
            let counts = kill.killer != kill.victim && flow.phase != Phase::WarmUp;
            if let Some((killer, victim)) = feet(kill.killer).zip(feet(kill.victim)).filter(|_| counts) {
                self.kills.push(KillPlace { killer, victim, weapon: sim.rules().means_of(&kill).to_owned() });
            }
        }
        let tries = |player| sim.input(player).is_some_and(|input| input.walk != Vec2::ZERO);
        for body in sim.world().bodies.iter().filter(|body| body.alive && tries(body.key.player)) {
            let feet = body.motion.position;
            let fresh = MoveAttempt { body: body.key, from: feet, tried_for: Span::ZERO, last_tried: now };
            let attempt = self.attempts.entry(body.key.player).or_insert(fresh);
            if attempt.body != body.key
                || attempt.from.xz().distance(feet.xz()) > HEADWAY_M
                || now - attempt.last_tried > RESTED_AFTER
            {
                *attempt = fresh;
            }
            let was_stuck = attempt.tried_for >= STUCK_AFTER;
            (attempt.tried_for, attempt.last_tried) = (attempt.tried_for + tick, now);
            self.stuck.extend((attempt.tried_for >= STUCK_AFTER && !was_stuck).then_some(feet));
        }
    }

    /// The kills in each band of distance from zero up, with one weapon or with any.
    pub fn kills_by_distance(&self, band_m: f32, weapon: Option<&str>) -> Vec<u32> {
        let mut counts = Vec::new();
        for kill in self.kills.iter().filter(|kill| weapon.is_none_or(|weapon| kill.weapon == weapon)) {
            let band = (kill.distance_m() / band_m) as usize;
            counts.resize(counts.len().max(band + 1), 0);
            counts[band] += 1;
        }
        counts
    }
}
