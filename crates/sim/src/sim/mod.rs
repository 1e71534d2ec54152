//! One virtual clock over a host, its clients and their links. It is the only place that sees both sides, and it
//! passes nothing between them but bytes. True time is the host's clock.

pub mod clips;
mod machine;
mod net_stats;
mod observer;

use std::sync::{Arc, LazyLock};

use hitlab_rewind::geometry::Shape;
pub use machine::Interceptor;
use machine::Machine;
pub use net_stats::NetStats;
pub use observer::{Direction, Observer, SentPacket, SimEvent};

use crate::assets::setup::Setup;
use crate::bots::{self, Pilot};
use crate::game::body::{PlayerId, Vitals, WorldState};
use crate::game::input::Input;
use crate::game::matches::{Board, Decision};
use crate::game::random::Seed;
use crate::game::rules::Rules;
use crate::game::view::View;
use crate::net::link::RecordingCue;
use crate::node::{self, Entrant, Host};
use crate::time::{Instant, Span};
use crate::{client, server};

pub struct Sim {
    setup: Setup,
    seed: Seed,
    now: Instant,
    host: Host,
    host_stalled_until: Instant,
    /// In the order of their players.
    machines: Vec<Machine>,
    commons: client::Commons,
    /// While it runs, when each machine next has something to do, and when its next packet reaches the host.
    wakes: Vec<Instant>,
    arrivals: Vec<Instant>,
}

impl Sim {
    /// With the bots that the scenario names.
    pub fn new(setup: &Setup, seed: Seed) -> Self {
        Self::with_pilots(setup, seed, [0, 1].map(|index| node::pilot(setup, seed, index)))
    }

    /// With these at the first two players' controls.
    pub fn with_pilots(setup: &Setup, seed: Seed, pilots: [Box<dyn Pilot>; 2]) -> Self {
        let (host, now) = (Host::new(Rules::new(setup, seed.named("shots")), Instant::ZERO), Instant::ZERO);
        let mut sim = Self {
            setup: setup.clone(),
            seed,
            now,
            host,
            host_stalled_until: now,
            machines: Vec::new(),
            commons: client::Commons::default(),
            wakes: Vec::new(),
            arrivals: Vec::new(),
        };
        for pilot in pilots {
            sim.join_with(|_| pilot);
        }
        sim.fill();
        sim
    }

    /// Changes anything while running. The host takes the new rules, and its clients get them in packets.
    pub fn apply(&mut self, setup: &Setup) {
        self.host.edit(Rules::new(setup, self.rules().seed), self.now);
        let old = std::mem::replace(&mut self.setup, setup.clone());
        for machine in &mut self.machines {
            machine.configure(self.now, setup);
            let index = machine.player.index();
            machine.node.client.supply(self.host.bundle().linked());
            if !bots::is_same(&old, setup, index) {
                machine.node.set_pilot(node::pilot(setup, self.seed, index));
            }
        }
        if old.scenario.players() != setup.scenario.players() {
            self.players().into_iter().skip(setup.scenario.players()).for_each(|player| self.leave(player));
            self.fill();
        }
    }

    /// Seats one more of the scenario's bots, on a new machine. `None` if the server is full.
    pub fn join(&mut self) -> Option<PlayerId> {
        let (setup, seed) = (self.setup.clone(), self.seed);
        self.join_with(|player| node::pilot(&setup, seed, player.index()))
    }

    /// Its machine goes, with the packets on its link.
    pub fn leave(&mut self, player: PlayerId) {
        self.host.unseat(player);
        self.machines.retain(|machine| machine.player != player);
    }

    /// Replaces a player's machine, as when they start the program again and get their seat back.
    pub fn rejoin(&mut self, player: PlayerId) {
        self.host.reconnect(player);
        let machine = self.new_machine(player, node::pilot(&self.setup, self.seed, player.index()));
        self.machine_mut(player).into_iter().zip([machine]).for_each(|(old, new)| *old = new);
    }

    /// In order.
    pub fn players(&self) -> Vec<PlayerId> {
        self.machines.iter().map(|machine| machine.player).collect()
    }

    /// Plays a seat in its bot's place; `None` hands it back.
    pub fn control(&mut self, player: PlayerId, input: Option<Input>) {
        self.machine_mut(player).into_iter().for_each(|machine| machine.node.control(input));
    }

    pub fn run_for(&mut self, span: Span, observer: &mut impl Observer) {
        self.run_until(self.now + span, observer);
    }

    /// The same happens however the time is cut into calls.
    pub fn run_until(&mut self, end: Instant, observer: &mut impl Observer) {
        self.wakes.resize(self.machines.len(), Instant::NEVER);
        self.arrivals.resize(self.machines.len(), Instant::NEVER);
        (0..self.machines.len()).for_each(|index| self.reschedule(index));
        loop {
            let arrival = self.arrivals.iter().copied().fold(Instant::NEVER, Instant::min);
            let host_wake = arrival.min(self.host.next_wake()).max(self.host_stalled_until);
            let first = self.wakes.iter().copied().enumerate().min_by_key(|(_, wake)| *wake);
            let machine = first.filter(|(_, wake)| *wake < host_wake);
            let wake = machine.map_or(host_wake, |(_, wake)| wake);
            if wake > end {
                self.now = self.now.max(end);
                return;
            }
            self.now = self.now.max(wake);
            match machine {
                Some((index, _)) => self.wake_machine(index, observer),
                None => self.wake_host(observer),
            }
        }
    }

    pub fn now(&self) -> Instant {
        self.now
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// The host's.
    pub fn rules(&self) -> &Arc<Rules> {
        self.host.rules()
    }

    /// A client's last frame, or `None` while it is joining.
    pub fn view(&self, player: PlayerId) -> Option<&View> {
        self.machine(player)?.node.client.view()
    }

    /// What a player did in its last frame.
    pub fn input(&self, player: PlayerId) -> Option<Input> {
        Some(self.machine(player)?.node.last_input)
    }

    /// The host's newest tick.
    pub fn world(&self) -> &WorldState {
        static NOTHING_YET: LazyLock<WorldState> = LazyLock::new(WorldState::default);
        self.host.world().unwrap_or(&NOTHING_YET)
    }

    pub fn server_view(&self) -> View {
        let mut view = View::of_world(self.rules().clone(), self.world());
        view.follow_board(self.board());
        view
    }

    /// The host's. On the range it is empty.
    pub fn board(&self) -> &Arc<Board> {
        self.host.board()
    }

    /// `Some` from a match's end until the next one warms up.
    pub fn outcome(&self) -> Option<Decision> {
        self.host.outcome()
    }

    /// The host's.
    pub fn vitals(&self, player: PlayerId) -> Option<Vitals> {
        self.host.vitals(player)
    }

    /// The length of the longest list that play can make grow, in the host or any client.
    pub fn longest_queue(&self) -> usize {
        self.machines
            .iter()
            .map(|machine| machine.node.client.longest_queue())
            .fold(self.host.longest_queue(), usize::max)
    }

    /// The boxes that the host's history tests before any shape.
    pub fn history_bounds(&self) -> Vec<Shape> {
        self.host.history_bounds()
    }

    pub fn net(&self, player: PlayerId) -> NetStats {
        let Some(machine) = self.machine(player) else { return NetStats::default() };
        let traffic = machine.pipes.each_ref().map(|pipe| pipe.traffic());
        NetStats::of(machine.node.client.stats(), self.host.stats(player), traffic, machine.clock_error)
    }

    /// Says when the recording on a player's link starts, and from where.
    pub fn cue_recording(&mut self, player: PlayerId, cue: RecordingCue) {
        let pipes = self.machine_mut(player).into_iter().flat_map(|machine| &mut machine.pipes);
        pipes.for_each(|pipe| pipe.cue_recording(cue));
    }

    /// The host does nothing for a while. Packets wait for it.
    pub fn stall_host(&mut self, span: Span) {
        self.host_stalled_until = self.now + span;
    }

    /// A client does nothing for a while, as when its window is hidden. Packets wait for it.
    pub fn stall_client(&mut self, player: PlayerId, span: Span) {
        let wakes = self.now + span;
        self.machine_mut(player).into_iter().for_each(|machine| machine.asleep_until = wakes);
    }

    /// Steps a client's own clock forward.
    pub fn jump_clock(&mut self, player: PlayerId, span: Span) {
        self.machine_mut(player).into_iter().for_each(|machine| machine.jump_clock(span));
    }

    pub fn intercept(&mut self, player: PlayerId, direction: Direction, interceptor: Interceptor) {
        if let Some(machine) = self.machine_mut(player) {
            machine.interceptors[direction as usize] = Some(interceptor);
        }
    }

    /// Unless someone has left, it is the player's number.
    fn index_of(&self, player: PlayerId) -> Option<usize> {
        let is_theirs = |index: &usize| self.machines[*index].player == player;
        (0..self.machines.len().min(player.index() + 1)).rev().find(is_theirs)
    }

    fn machine(&self, player: PlayerId) -> Option<&Machine> {
        self.index_of(player).map(|index| &self.machines[index])
    }

    fn machine_mut(&mut self, player: PlayerId) -> Option<&mut Machine> {
        self.index_of(player).map(|index| &mut self.machines[index])
    }

    fn new_machine(&self, player: PlayerId, pilot: Box<dyn Pilot>) -> Machine {
        let seed = self.seed.named("machine").nth(player.0.into());
        let mut machine = Machine::new(&self.setup, player, pilot, seed, self.now);
        // As in a shipped game, every machine has the rigs and levels installed.
        machine.node.client.supply(self.host.bundle().linked());
        machine.node.client.share(self.commons.clone());
        machine
    }

    fn join_with(&mut self, pilot: impl FnOnce(PlayerId) -> Box<dyn Pilot>) -> Option<PlayerId> {
        let player = self.host.seat(Entrant::default())?;
        let machine = self.new_machine(player, pilot(player));
        self.machines.insert(self.machines.partition_point(|other| other.player < player), machine);
        Some(player)
    }

    fn fill(&mut self) {
        while self.machines.len() < self.setup.scenario.players() && self.join().is_some() {}
    }

    fn reschedule(&mut self, index: usize) {
        let machine = &self.machines[index];
        self.wakes[index] = machine.next_wake();
        self.arrivals[index] = machine.pipes[Direction::Up as usize].next_arrival();
    }

    fn wake_host(&mut self, observer: &mut impl Observer) {
        let now = self.now;
        self.host.advance(now);
        for (machine, arrival) in self.machines.iter_mut().zip(&mut self.arrivals).filter(|(_, at)| **at <= now) {
            while let Some(bytes) = machine.pipe(Direction::Up).take(now) {
                self.host.receive(now, machine.player, &bytes);
            }
            *arrival = machine.pipe(Direction::Up).next_arrival();
        }
        while let Some(report) = self.host.poll_report() {
            match report {
                server::ServerReport::Tick(state) => {
                    if self.host.rules().match_rules.is_some() {
                        observer.board(state.time, self.host.board());
                    }
                    observer.tick(&state);
                }
                server::ServerReport::Judged(judged) => observer.event(now, SimEvent::Judged(&judged)),
                server::ServerReport::Kill(kill) => observer.event(now, SimEvent::Kill(kill)),
                server::ServerReport::Blast(blast) => observer.event(now, SimEvent::Blast(blast)),
            }
        }
        while let Some((player, bytes)) = self.host.poll_send() {
            if let Some(index) = self.index_of(player) {
                self.send(index, Direction::Down, bytes, observer);
                self.reschedule(index);
            }
        }
    }

    fn wake_machine(&mut self, index: usize, observer: &mut impl Observer) {
        let (now, machine) = (self.now, &mut self.machines[index]);
        let (player, local) = (machine.player, machine.clock.read(now));
        while let Some(bytes) = machine.pipe(Direction::Down).take(now) {
            machine.node.receive(local, &bytes);
        }
        let drew = machine.next_frame <= now && machine.node.advance(local);
        while let Some(report) = machine.node.client.poll_report() {
            match report {
                client::ClientReport::Seen(seen) => observer.event(now, SimEvent::Seen(&seen)),
                client::ClientReport::Answered(answer) => observer.event(now, SimEvent::Answered(&answer)),
            }
        }
        if drew {
            machine.schedule_frame();
            if let Some((view, tick)) = machine.node.client.view().zip(machine.node.client.predicted_tick()) {
                machine.clock_error = view.time - now;
                observer.frame(now, player, view);
                observer.predicted(now, player, tick);
            }
        }
        while let Some(bytes) = self.machines[index].node.poll_send() {
            self.send(index, Direction::Up, bytes, observer);
        }
        self.reschedule(index);
    }

    fn send(&mut self, index: usize, direction: Direction, mut bytes: Vec<u8>, observer: &mut impl Observer) {
        let machine = &mut self.machines[index];
        let player = machine.player;
        let passes =
            machine.interceptors[direction as usize].as_mut().is_none_or(|interceptor| interceptor(&mut bytes));
        let delay = machine.pipe(direction).admit(self.now, bytes.len()).filter(|_| passes);
        observer.event(self.now, SimEvent::Sent(SentPacket { player, direction, bytes: &bytes, delay }));
        if let Some(delay) = delay {
            machine.pipe(direction).carry(self.now + delay, bytes);
        }
    }
}
