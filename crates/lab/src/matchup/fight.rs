//! Stages one fight, plays it to the kill, and says what came of it.

use glam::Vec3;
use hitlab_sim::assets::map::{Block, Map, Spawn, Surface};
use hitlab_sim::assets::setup::{SeatAssets, Setup};
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::bots::Pilot;
use hitlab_sim::game::body::{PlayerId, SHOOTER, VICTIM};
use hitlab_sim::game::random::Seed;
use hitlab_sim::judge::record::Void;
use hitlab_sim::sim::{Observer, Sim, SimEvent};
use hitlab_sim::time::{Instant, Span, ms};

use super::ballistics::{Ballistics, splash_m};
use super::bot::{Challenger, FightOrders, FightSignal, RUN_UP, run_up_m};
use super::contender::Contender;
use super::tactic::{Engagement, Tactic};
use super::venue::{Opening, Venue};
use crate::netcode::replayed::{self, LEAD_IN};
use crate::netcode::staging;

const PLAYERS: [PlayerId; 2] = [SHOOTER, VICTIM];
/// Each player first looks up to this far to one side of the other.
const SURPRISE_DEG: f32 = 10.0;
/// On a link that never varies, a client's clocks are right from its first frame. This gets both players up to speed.
const WARM_UP: Span = ms(150);
/// Players who have not joined by then have no fight.
const LONGEST_JOIN: Span = ms(30_000);
/// Walls this far out, and further by any blast's radius, end the flight of a miss.
const BACKSTOP_M: f32 = 15.0;
const WALL_M: f32 = 6.0;
const GETTING_READY: Span = ms(2000);
const AFTERMATH: Span = ms(1000);
const STEP: Span = ms(20);

/// Two sides, A and B, at one distance.
#[derive(Clone, Debug)]
pub struct Matchup {
    pub venue: Venue,
    pub sides: [Contender; 2],
    pub distance_m: f32,
    pub seed: Seed,
}

/// A fight whose players have joined, and have yet to see each other.
struct StagedFight {
    sim: Sim,
    /// When they will.
    signal: Instant,
    /// Who plays A, and who B.
    players: [PlayerId; 2],
    tactics: [Tactic; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FightResult {
    /// A, then B.
    pub sides: [FightSide; 2],
    pub simulated_s: f32,
}

/// What one side did. Times count from the moment that the two came into each other's sight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FightSide {
    pub tactic: Tactic,
    pub kill_ms: Option<f32>,
    pub first_shot_ms: Option<f32>,
    /// Those that were judged while both lived. A bullet is one.
    pub pellets: u32,
    pub hits: u32,
    pub head_hits: u32,
    /// The share of its health and shield that it ended with.
    pub life: f32,
}

impl FightResult {
    /// A's: 1 for a win, 0 for a loss, and half for a trade or a draw.
    pub fn score(&self) -> f64 {
        let [a, b] = self.sides.map(|side| f64::from(side.kill_ms.is_some()));
        (1.0 + a - b) / 2.0
    }

    pub fn is_trade(&self) -> bool {
        self.sides.iter().all(|side| side.kill_ms.is_some())
    }

    pub fn is_draw(&self) -> bool {
        self.sides.iter().all(|side| side.kill_ms.is_none())
    }

    /// When it was decided.
    pub fn first_kill_ms(&self) -> Option<f32> {
        self.sides.iter().filter_map(|side| side.kill_ms).reduce(f32::min)
    }
}

impl Matchup {
    /// Says why its fights cannot be played.
    pub fn refusal(&self) -> Option<String> {
        self.sides
            .iter()
            .map(Contender::weapon)
            .find_map(|weapon| Some(format!("{}: {}", weapon.name, staging::crowds_the_air(weapon, self.distance_m)?)))
    }

    /// Plays fight `number`. In an even one A is Blue. `None` if a player's link never lets them join.
    pub fn fight(&self, number: u64) -> Option<FightResult> {
        Some(self.play(self.stage(number, Span::ZERO)?))
    }

    /// That same fight at its start, how long it is worth watching, and how it will end.
    pub fn watch(&self, number: u64) -> Option<(Sim, Span, FightResult)> {
        let (fight, sim) = (self.fight(number)?, self.stage(number, Span::ZERO)?.sim);
        let length = Instant::ZERO + Span::from_secs(fight.simulated_s) + AFTERMATH - sim.now();
        Some((sim, length, fight))
    }

    /// A game for a person to play one side of. It gives them a moment to get ready, and the dead come back.
    pub fn sparring(&self, number: u64) -> Option<Sim> {
        let mut sim = self.stage(number, GETTING_READY)?.sim;
        let mut setup = sim.setup().clone();
        (setup.scenario.play.respawn_s, setup.scenario.play.heal_on_kill) = (GETTING_READY.secs_f32(), true);
        sim.apply(&setup);
        Some(sim)
    }

    /// `lead` puts the signal off.
    fn stage(&self, number: u64, lead: Span) -> Option<StagedFight> {
        let seed = self.seed.nth(number / 2);
        let seats = if number.is_multiple_of(2) { [0, 1] } else { [1, 0] };
        let seated = seats.map(|side| &self.sides[side]);
        let (setup, signal) = (self.setup(seated, seed), FightSignal::default());
        let tactics = [0, 1].map(|seat| self.tactic(seated[seat], seated[1 - seat], seed.nth(seat as u64)));
        let pilots = [0, 1].map(|seat| -> Box<dyn Pilot> {
            let orders = FightOrders {
                contender: seated[seat],
                tactic: tactics[seat],
                terms: self.venue.terms,
                distance_m: self.distance_m,
                display_latency: setup.scenario.light_delay(seat),
                signal: signal.clone(),
            };
            Box::new(Challenger::new(orders, seed.named("player").nth(seat as u64)))
        });
        let mut sim = Sim::with_pilots(&setup, seed, pilots);
        let cue_recordings = |sim: &mut Sim, measured_from: Instant| {
            let phase = seed.named("recording").stream().unit().into();
            for (player, recording) in PLAYERS.into_iter().zip(&setup.recordings) {
                recording.iter().for_each(|it| sim.cue_recording(player, replayed::cue(it, phase, measured_from)));
            }
        };
        cue_recordings(&mut sim, Instant::ZERO + LONGEST_JOIN + LEAD_IN);
        while !staging::have_joined(&sim) {
            if sim.now() > Instant::ZERO + LONGEST_JOIN {
                return None;
            }
            sim.run_for(STEP, &mut ());
        }
        let signal = *signal.get_or_init(|| sim.now() + self.warm_up(&setup) + lead);
        cue_recordings(&mut sim, signal);
        let (players, tactics) = (seats.map(|seat| PLAYERS[seat]), seats.map(|seat| tactics[seat]));
        Some(StagedFight { sim, signal, players, tactics })
    }

    fn play(&self, staged: StagedFight) -> FightResult {
        let StagedFight { mut sim, signal, players, tactics } = staged;
        let sides = tactics.map(|tactic| FightSide { tactic, ..FightSide::default() });
        let mut scorer = FightScorer { signal, players, sides };
        let end = signal + Span::from_secs(self.venue.terms.limit_s);
        let has_kill = |side: &FightSide| side.kill_ms.is_some();
        while sim.now() < end && !scorer.sides.iter().any(has_kill) {
            sim.run_until((sim.now() + STEP).min(end), &mut scorer);
        }
        if let Some(winner) = scorer.sides.iter().position(has_kill) {
            sim.run_for(self.last_word(&sim, 1 - winner, players[1 - winner]), &mut scorer);
        }
        for ((side, player), contender) in scorer.sides.iter_mut().zip(players).zip(&self.sides) {
            let (left, full) = (sim.vitals(player).expect("nobody leaves a fight"), contender.character());
            side.life = (left.health + left.shield) / (full.health + full.shield);
        }
        FightResult { sides: scorer.sides, simulated_s: sim.now().secs() as f32 }
    }

    /// How long after their death a side can still kill: by a shot in the air, or by one that the netcode counts.
    fn last_word(&self, sim: &Sim, side: usize, player: PlayerId) -> Span {
        let flight_s = Ballistics::to(self.sides[side].weapon(), self.distance_m * 1.2 + 2.0).flight_s;
        let unaware = sim.net(player).round_trip * 2 + ms(100);
        Span::from_secs(flight_s) + if sim.rules().netcode.dead_shots_count { unaware } else { Span::ZERO }
    }

    fn tactic(&self, own: &Contender, enemy: &Contender, seed: Seed) -> Tactic {
        let engagement = Engagement {
            weapon: own.weapon(),
            own: own.character(),
            enemy: enemy.character(),
            device: own.hand.device,
            distance_m: self.distance_m,
            is_pre_aimed: self.venue.terms.opening == Opening::Ads,
        };
        own.tactic.unwrap_or_else(|| Tactic::best(engagement, &mut seed.named("tactic").stream()))
    }

    /// From both having joined to the signal.
    fn warm_up(&self, setup: &Setup) -> Span {
        let legs = setup.scenario.seats().into_iter().flat_map(|seat| [seat.link.up, seat.link.down]);
        let varies =
            { legs }.any(|leg| leg.jitter_ms + leg.loss_percent + leg.reorder_percent + leg.spikes_per_min > 0.0);
        let settling = match setup.recordings {
            [None, None] if varies => staging::SETTLING,
            [None, None] => WARM_UP,
            _ => LEAD_IN,
        };
        let ads_ms = self.sides.each_ref().map(|side| side.weapon().ads.time_ms);
        settling.max(match self.venue.terms.opening {
            Opening::Ready => Span::ZERO,
            Opening::Ads => Span::from_ms(ads_ms[0].max(ads_ms[1])),
            Opening::Sprint => RUN_UP,
        })
    }

    /// A walled floor that looks the same from both ends.
    fn setup(&self, seated: [&Contender; 2], seed: Seed) -> Setup {
        let (half_m, mut random) = (self.distance_m / 2.0, seed.named("spawns").stream());
        let run_up_m =
            |seat: usize| if self.venue.terms.opening == Opening::Sprint { run_up_m(seated[seat]) } else { 0.0 };
        let spawns = [0, 1].map(|seat| Spawn {
            position: behind(seat, half_m + run_up_m(seat)).into(),
            yaw_deg: 180.0 * seat as f32 + random.between(-SURPRISE_DEG, SURPRISE_DEG),
        });
        let room_m = [0, 1].map(|seat| splash_m(seated[seat].weapon()).max(run_up_m(seat)));
        let reach_m = half_m + BACKSTOP_M + room_m[0].max(room_m[1]);
        let walls = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|outward| Block {
            center: (outward * reach_m).with_y(WALL_M / 2.0).into(),
            size: (Vec3::splat(2.0 * reach_m) - outward.abs() * (2.0 * reach_m - 1.0)).with_y(WALL_M).into(),
            surface: Surface::Wall,
        });
        let blocks = [&[Block::floor()], &walls[..]].concat();
        let seats = seated.map(|side| SeatAssets {
            character: Some(side.character().clone()),
            weapon: Some(side.weapon().clone()),
            profile: Some(side.profile().clone()),
        });
        let map = Map { name: "Matchup".to_owned(), blocks, spawns: spawns.into(), ..Map::default() };
        Setup { map, seats, ..self.venue.setup().clone() }
    }
}

/// The place that far from the middle, toward a seat's own end. The first seat looks along −Z.
fn behind(seat: usize, meters: f32) -> Vec3 {
    Vec3::Z * if seat == 0 { meters } else { -meters }
}

struct FightScorer {
    signal: Instant,
    players: [PlayerId; 2],
    sides: [FightSide; 2],
}

impl Observer for FightScorer {
    fn event(&mut self, now: Instant, event: SimEvent) {
        let since_signal_ms = |time: Instant| (time - self.signal).ms() as f32;
        let is_open = self.sides.iter().all(|side| side.kill_ms.is_none());
        match event {
            SimEvent::Judged(judged) if is_open && judged.void != Some(Void::ShooterDead) => {
                let side = &mut self.sides[usize::from(judged.id.player == self.players[1])];
                let fired_ms = since_signal_ms(judged.claim.fired_at);
                side.first_shot_ms = Some(side.first_shot_ms.map_or(fired_ms, |first| first.min(fired_ms)));
                let hits = if judged.void.is_none() { &judged.outcome.hits[..] } else { &[] };
                side.pellets += judged.outcome.paths.len().max(hits.len()).max(1) as u32;
                side.hits += hits.len() as u32;
                side.head_hits += hits.iter().filter(|hit| hit.zone == Zone::Head).count() as u32;
            }
            SimEvent::Kill(kill) => {
                self.sides[usize::from(kill.victim == self.players[0])].kill_ms = Some(since_signal_ms(now));
            }
            _ => {}
        }
    }
}
