//! What must hold in any weather. The watch keeps its own books, and takes no figure on the server's word.

use std::collections::{BTreeMap, BTreeSet};

use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::{BodyState, PlayerId, WorldState};
use hitlab_sim::game::effect::{EffectKind, MarkerState};
use hitlab_sim::game::view::View;
use hitlab_sim::judge::record::Judged;
use hitlab_sim::net::board;
use hitlab_sim::net::message::MAX_DATAGRAM;
use hitlab_sim::sim::{Observer, Sim, SimEvent};
use hitlab_sim::time::{Instant, Span, Tick, ms};

/// No queue's own limit is higher.
const LONGEST_QUEUE: usize = 2048;
const ROUNDING: Span = ms(1);
const ROUNDING_HP: f32 = 0.01;
const ROUNDING_M: f32 = 0.002;
/// A clock is good to half a round trip, and this for drift and jitter.
const CLOCK_SLACK: Span = ms(15);

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Invariant {
    OneVerdict,
    MarkersResolve,
    DamageOnce,
    RewindWithinCap,
    TimeRunsForward,
    QueuesBounded,
    ClientsConverge,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    pub invariant: Invariant,
    pub at: Instant,
    pub detail: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SoakFindings {
    pub simulated: Span,
    pub faults: u64,
    pub shots: u64,
    pub kills: u64,
    /// The first of each kind.
    pub violations: Vec<Violation>,
}

pub struct InvariantWatch {
    cap: Span,
    ticks: BTreeMap<Tick, Instant>,
    books: BTreeMap<PlayerId, Book>,
    findings: SoakFindings,
}

/// One player's stay.
#[derive(Default)]
struct Book {
    judged: BTreeSet<u32>,
    answered: BTreeSet<u32>,
    seen: BTreeSet<u32>,
    open_markers: BTreeSet<u32>,
    /// The present and the drawn time of the last frame.
    clocks: (Instant, Instant),
    hit_points: f32,
    /// What verdicts and frags have dealt this player since `hit_points` was read.
    dealt: f32,
    /// The frags that have hurt this player.
    blasts: BTreeSet<u32>,
    converged: bool,
}

impl InvariantWatch {
    pub fn new(setup: &Setup) -> Self {
        Self {
            cap: setup.scenario.netcode.cap(),
            ticks: BTreeMap::new(),
            books: BTreeMap::new(),
            findings: SoakFindings::default(),
        }
    }

    pub fn follow_edit(&mut self, setup: &Setup) {
        self.cap = setup.scenario.netcode.cap();
    }

    /// The player has left, and the next to join may get the same number.
    pub fn forget(&mut self, player: PlayerId) {
        self.books.remove(&player);
    }

    /// Checks what no event tells of.
    pub fn audit(&mut self, sim: &Sim) {
        for player in sim.players() {
            let hit_points = sim.vitals(player).map_or(0.0, |vitals| vitals.health + vitals.shield);
            let book = self.book(player);
            let (lost, dealt) =
                (std::mem::replace(&mut book.hit_points, hit_points) - hit_points, std::mem::take(&mut book.dealt));
            if lost > dealt + ROUNDING_HP {
                self.fail(
                    Invariant::DamageOnce,
                    sim.now(),
                    format!("{} lost {lost} HP to hits of {dealt}", player.name()),
                );
            }
        }
        self.check_queue(sim.now(), sim.longest_queue());
    }

    pub fn check_queue(&mut self, now: Instant, length: usize) {
        if length > LONGEST_QUEUE {
            self.fail(Invariant::QueuesBounded, now, format!("a queue holds {length} items"));
        }
    }

    /// Notes who agrees with the server. A respawn may be on its way at any one time, so once is enough.
    pub fn compare(&mut self, sim: &Sim) {
        for player in sim.players() {
            let book = self.book(player);
            book.converged = book.converged || disagreement(sim, player).is_none();
        }
    }

    pub fn conclude(mut self, sim: &Sim) -> SoakFindings {
        for player in sim.players() {
            let (book, name) = (self.books.remove(&player).unwrap_or_default(), player.name());
            if let Some(shot) = book.seen.difference(&book.answered).next() {
                self.fail(Invariant::MarkersResolve, sim.now(), format!("{name}'s shot {shot} was never answered"));
            } else if let Some(shot) = book.open_markers.first() {
                self.fail(Invariant::MarkersResolve, sim.now(), format!("{name}'s marker {shot} was never resolved"));
            }
            if let Some(subject) = disagreement(sim, player).filter(|_| !book.converged) {
                self.fail(Invariant::ClientsConverge, sim.now(), format!("{name} and the server differ on {subject}"));
            }
        }
        self.findings
    }

    fn book(&mut self, player: PlayerId) -> &mut Book {
        self.books.entry(player).or_default()
    }

    fn fail(&mut self, invariant: Invariant, at: Instant, detail: String) {
        if self.findings.violations.iter().all(|violation| violation.invariant != invariant) {
            self.findings.violations.push(Violation { invariant, at, detail });
        }
    }

    fn hear_verdict(&mut self, now: Instant, judged: &Judged) {
        self.findings.shots += 1;
        let (name, shot) = (judged.id.player.name(), judged.id.number);
        if !self.book(judged.id.player).judged.insert(shot) {
            return self.fail(Invariant::OneVerdict, now, format!("{name}'s shot {shot} was judged twice"));
        }
        if judged.void.is_some() {
            return;
        }
        judged.outcome.hits.iter().for_each(|hit| self.book(hit.body.player).dealt += hit.damage);
    }

    /// A projectile's later steps keep the first one's distance into the past.
    fn check_rewind(&mut self, now: Instant, judged: &Judged) {
        let (Some(&from), Some(&to)) = (self.ticks.get(&judged.blend.from), self.ticks.get(&judged.blend.to)) else {
            return;
        };
        let tested = from + (to - from).scaled(judged.blend.alpha.get());
        // Testing the newest tick is no rewind, however old that tick is.
        let is_newest = self.ticks.get(&judged.blend.to.next()).is_none_or(|next| *next >= judged.judged_at)
            && tested + ROUNDING >= to;
        // A projectile may outlive an edit of the cap.
        let cap = if judged.ended_at > judged.judged_at { self.cap.max(judged.compensation.cap) } else { self.cap };
        let rewound = judged.judged_at - tested;
        if rewound > cap + ROUNDING && !is_newest {
            let detail = format!("a shot was rewound {:.1} ms under a cap of {:.0} ms", rewound.ms(), cap.ms());
            self.fail(Invariant::RewindWithinCap, now, detail);
        }
    }
}

impl Observer for InvariantWatch {
    fn frame(&mut self, now: Instant, player: PlayerId, view: &View) {
        let book = self.book(player);
        for effect in view.effects.fresh() {
            match effect.kind {
                EffectKind::Marker { shot, state: MarkerState::Predicted, .. } => _ = book.open_markers.insert(shot),
                EffectKind::Marker { shot, .. } => _ = book.open_markers.remove(&shot),
                _ => {}
            }
        }
        let (time, drawn_time) = std::mem::replace(&mut book.clocks, (view.time, view.drawn_time));
        let back = (time - view.time).max(drawn_time - view.drawn_time);
        if back > Span::ZERO {
            self.fail(
                Invariant::TimeRunsForward,
                now,
                format!("{}'s screen went back {:.3} ms", player.name(), back.ms()),
            );
        }
    }

    fn tick(&mut self, state: &WorldState) {
        self.ticks.insert(state.tick, state.time);
    }

    fn event(&mut self, now: Instant, event: SimEvent) {
        match event {
            SimEvent::Seen(seen) => _ = self.book(seen.id.player).seen.insert(seen.id.number),
            SimEvent::Judged(judged) => {
                self.hear_verdict(now, judged);
                self.check_rewind(now, judged);
            }
            SimEvent::Answered(answer) => {
                let (book, shot) = (self.book(answer.id.player), answer.id.number);
                if !book.answered.insert(shot) || !book.judged.contains(&shot) {
                    let detail = format!("{}'s shot {shot} got an answer too many", answer.id.player.name());
                    self.fail(Invariant::OneVerdict, now, detail);
                }
            }
            SimEvent::Blast(blast) => {
                let book = self.book(blast.victim);
                book.dealt += blast.damage;
                if !book.blasts.insert(blast.frag) {
                    self.fail(Invariant::DamageOnce, now, format!("one frag hurt {} twice", blast.victim.name()));
                }
            }
            SimEvent::Kill(_) => self.findings.kills += 1,
            SimEvent::Sent(sent) if sent.bytes.len() > MAX_DATAGRAM => {
                self.fail(Invariant::QueuesBounded, now, format!("a packet holds {} bytes", sent.bytes.len()));
            }
            SimEvent::Sent(_) => {}
        }
    }
}

/// The first thing on which a resting client differs from the server.
fn disagreement(sim: &Sim, player: PlayerId) -> Option<&'static str> {
    let Some((view, me)) = sim.view(player).and_then(|view| Some((view, view.me.as_ref()?))) else {
        return Some("whether it has joined");
    };
    let (world, net) = (sim.world(), sim.net(player));
    let is_true = |drawn: &BodyState| {
        world.body(drawn.key.player).is_some_and(|real| {
            (real.key, real.alive) == (drawn.key, drawn.alive)
                && real.motion.position.distance(drawn.motion.position) < ROUNDING_M
        })
    };
    let regeneration = &view.character().regeneration;
    let is_regenerating = |health: f32, shield: f32| {
        (0.0..=regeneration.health_per_s).contains(&health) && (0.0..=regeneration.shield_per_s).contains(&shield)
    };
    let checks = [
        ("the rules", view.rules == *sim.rules()),
        ("the time", net.clock_error.abs() <= net.round_trip / 2 + CLOCK_SLACK),
        ("its own body", is_true(&me.body)),
        (
            "the others",
            view.bodies.len() + 1 == world.bodies.len() && view.bodies.iter().all(|body| is_true(&body.state)),
        ),
        (
            "its health",
            sim.vitals(player)
                .is_some_and(|real| is_regenerating(real.health - me.vitals.health, real.shield - me.vitals.shield)),
        ),
        (
            "the score, money or inventories",
            view.match_view.as_ref().map_or(sim.rules().match_rules.is_none(), |match_rules| {
                board::changes(&match_rules.board, sim.board()).is_empty()
            }),
        ),
    ];
    checks.into_iter().find(|(_, holds)| !holds).map(|(subject, _)| subject)
}
