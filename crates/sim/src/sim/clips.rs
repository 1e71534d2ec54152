//! Records every side of a simulation, and cuts a clip of each kill.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Sim;
use super::observer::{Direction, Observer, SentPacket, SimEvent};
use crate::assets::scenario::Scenario;
use crate::assets::setup::Setup;
use crate::game::body::{PlayerId, WorldState};
use crate::game::effect::Kill;
use crate::game::matches::Board;
use crate::game::random::Seed;
use crate::game::rules::Rules;
use crate::game::view::View;
use crate::judge::record::ShotRecord;
use crate::replay::{
    Clip, DEFAULT_WINDOW, Events, Evidence, LONGEST_WINDOW, Loss, Recorder, RoundTrip, ServerRecorder,
};
use crate::time::{Instant, Span, ms};

/// How long a clip runs on after its kill.
const TAIL: Span = ms(600);
pub const LONGEST_DUEL: Span = ms(300_000);
const MAX_FINISHED: usize = 64;
const MAX_REVISIONS: usize = 1024;

pub struct Clips {
    window: Span,
    scenario: Scenario,
    seed: Option<Seed>,
    /// Only the kills and deaths of this player are clipped.
    followed: Option<PlayerId>,
    now: Instant,
    /// By player.
    clients: Vec<RecordedClient>,
    server: ServerRecorder,
    /// Each revision that reached a client, oldest first.
    revisions: VecDeque<Arc<Rules>>,
    events: Events,
    /// Kills whose tails are still being recorded.
    pending: VecDeque<Kill>,
    finished: VecDeque<Clip>,
}

struct RecordedClient {
    recorder: Recorder,
    /// The delay of the last packet that came down, which the next one up completes to a round trip.
    downlink: Option<Span>,
}

/// Lets the scenario's bots play until a kill has been clipped. `None` if nobody dies within [`LONGEST_DUEL`].
pub fn first_kill(setup: &Setup, seed: Seed, window: Span) -> Option<Clips> {
    let (mut sim, mut clips) = (Sim::new(setup, seed), Clips::with_window(setup, window).seeded(seed));
    while clips.finished.is_empty() && sim.now() < Instant::ZERO + LONGEST_DUEL {
        sim.run_for(setup.scenario.netcode.tick(), &mut clips);
    }
    (!clips.finished.is_empty()).then_some(clips)
}

impl Clips {
    pub fn new(setup: &Setup) -> Self {
        Self::with_window(setup, DEFAULT_WINDOW)
    }

    /// `window` is how long a clip may be.
    pub fn with_window(setup: &Setup, window: Span) -> Self {
        let window = window.clamp(TAIL * 2, LONGEST_WINDOW);
        Self {
            window,
            scenario: setup.scenario.clone(),
            seed: None,
            followed: None,
            now: Instant::ZERO,
            clients: Vec::new(),
            server: ServerRecorder::new(window),
            revisions: VecDeque::new(),
            events: Events::default(),
            pending: VecDeque::new(),
            finished: VecDeque::new(),
        }
    }

    /// Has each clip name the seed of the simulation.
    pub fn seeded(self, seed: Seed) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Among more than two, clips only what one player has a part in. Call it again to follow another.
    pub fn only_for(&mut self, player: PlayerId) {
        self.followed = Some(player);
    }

    /// Keeps the links and frame rates that later clips name in step with a live edit.
    pub fn set_scenario(&mut self, scenario: &Scenario) {
        self.scenario.clone_from(scenario);
    }

    pub fn now(&self) -> Instant {
        self.now
    }

    /// The last minute.
    pub fn events(&self) -> &Events {
        &self.events
    }

    /// A clip of each kill since the last call.
    pub fn take_finished(&mut self) -> Vec<Clip> {
        self.finished.drain(..).collect()
    }

    /// The last seconds, about the last shot in them that did not register, if any.
    pub fn clip_recent(&self) -> Option<Clip> {
        let clip = self.cut()?;
        let is_followed =
            |shot: &ShotRecord| self.clients.len() <= 2 || self.followed.is_none_or(|player| player == shot.id.player);
        let judged = || clip.events.shots.iter().rev().filter(|shot| shot.judged.is_some() && is_followed(shot));
        Some(match judged().find(|shot| shot.cause().is_some()).or(judged().next()).cloned() {
            Some(shot) => clip.focused_on(&shot).narrowed(),
            None => clip.narrowed(),
        })
    }

    /// What one client could make of its own recording and its own halves of shots.
    pub fn clip_alone(&self, player: PlayerId) -> Option<Clip> {
        let own = self.events.shots.iter().filter(|shot| shot.id.player == player && shot.seen.is_some());
        let shots = own.map(|shot| Arc::new(ShotRecord { judged: None, ..ShotRecord::clone(shot) })).collect();
        Clip::of_client(self.clients.get(player.index())?.recorder.track(), &Events { shots, ..Events::default() })
    }

    /// `None` until a client has been sent the rules.
    pub fn evidence(&self, shot: &Arc<ShotRecord>) -> Option<Evidence> {
        let revision = shot.claim().map(|claim| claim.revision);
        let rules = self.revisions.iter().rfind(|rules| Some(rules.revision) == revision).or(self.revisions.back())?;
        Some(Evidence::new(Arc::clone(shot), Arc::clone(rules), self.server.ticks()))
    }

    fn cut(&self) -> Option<Clip> {
        let tracks = self.clients.iter().map(|client| client.recorder.track()).chain([self.server.track()]);
        let clip = Clip::cut(tracks, &self.events, self.server.ticks(), (self.now - self.window, self.now))?;
        Some(Clip { scenario: Some(self.scenario.clone()), seed: self.seed, ..clip })
    }

    fn client(&mut self, player: PlayerId) -> &mut RecordedClient {
        while self.clients.len() <= player.index() {
            let recorder = Recorder::new(Some(PlayerId(self.clients.len() as u8)), self.window);
            self.clients.push(RecordedClient { recorder, downlink: None });
        }
        &mut self.clients[player.index()]
    }

    fn packet(&mut self, at: Instant, SentPacket { player, direction, delay, .. }: SentPacket) {
        match (direction, delay) {
            (_, None) => self.events.add_loss(Loss { at, player, uplink: direction == Direction::Up }),
            (Direction::Down, delay) => self.client(player).downlink = delay,
            (Direction::Up, Some(up)) => {
                if let Some(down) = self.client(player).downlink {
                    self.events.add_round_trip(RoundTrip { at, player, took: up + down });
                }
            }
        }
    }
}

impl Observer for Clips {
    fn frame(&mut self, now: Instant, player: PlayerId, view: &View) {
        self.now = now;
        if self.revisions.back().is_none_or(|newest| newest.revision < view.rules.revision) {
            if self.revisions.len() == MAX_REVISIONS {
                self.revisions.pop_front();
            }
            self.revisions.push_back(Arc::clone(&view.rules));
        }
        // A client that has had no snapshot yet shows nothing.
        if view.me.is_some() {
            self.client(player).recorder.record(now, view);
        }
    }

    fn tick(&mut self, state: &WorldState) {
        self.now = self.now.max(state.time);
        if let Some(rules) = self.revisions.back() {
            self.server.tick(rules, state);
        }
        self.events.forget_before(self.now - LONGEST_WINDOW);
        while let Some(kill) = self.pending.pop_front_if(|kill| self.now - kill.time >= TAIL) {
            if self.finished.len() == MAX_FINISHED {
                self.finished.pop_front();
            }
            self.finished.extend(self.cut().map(|clip| clip.about(kill).narrowed()));
        }
    }

    fn board(&mut self, now: Instant, board: &Arc<Board>) {
        self.server.board(now, board);
    }

    fn event(&mut self, now: Instant, event: SimEvent) {
        match event {
            SimEvent::Seen(seen) => self.events.shot_mut(seen.id).seen = Some(seen.clone()),
            SimEvent::Answered(answer) => self.events.shot_mut(answer.id).answer = Some(*answer),
            SimEvent::Judged(judged) => {
                self.events.shot_mut(judged.id).judged = Some(judged.clone());
                if let Some(rules) = self.revisions.back() {
                    self.server.judged(now, rules, judged);
                }
            }
            SimEvent::Kill(kill) => {
                self.events.add_kill(kill);
                self.server.kill(now, kill);
                if self.clients.len() <= 2
                    || self.followed.is_none_or(|player| [kill.killer, kill.victim].contains(&player))
                {
                    self.pending.push_back(kill);
                }
            }
            SimEvent::Blast(_) => {}
            SimEvent::Sent(sent) => self.packet(now, sent),
        }
    }
}
