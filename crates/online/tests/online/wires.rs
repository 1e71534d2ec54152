//! A room and its guests on one virtual clock, with all that passes between them in the test's hands.

use std::collections::VecDeque;

use hitlab_online::lobby::{LobbyRequest, Member, PlayerName};
use hitlab_online::transport::{ConnectionEvent, ConnectionId, InviteKey, LONGEST_DATAGRAM, Outbound, PlayerKey};
use hitlab_online::{Admission, Ending, Endpoint, Guest, Hosting, Presence, Room, Visitor};
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::{AimPoint, Marksman, Pilot};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::view::View;
use hitlab_sim::node;
use hitlab_sim::time::{Instant, Span, ms};

const TAPPED: usize = 512;

pub const SERVER: PlayerKey = PlayerKey([255; 32]);

pub struct Wires {
    pub room: Room,
    pub now: Instant,
    /// What the next guest comes with.
    pub key: Option<InviteKey>,
    pub machines: Vec<Machine>,
    /// The last that guests sent.
    pub tapped: VecDeque<Outbound>,
    /// Why the room closed each connection that is no guest's.
    pub turned_away: Vec<(ConnectionId, Ending)>,
    connections: u64,
}

pub struct Machine {
    pub guest: Guest,
    pub key: PlayerKey,
    connection: ConnectionId,
    started: Instant,
    /// It neither runs nor hears, and says no goodbye.
    pub is_dead: bool,
}

pub fn player(number: u64) -> PlayerKey {
    PlayerKey(*blake3::hash(&number.to_le_bytes()).as_bytes())
}

/// What the sender is told at once, if anything, and what the other end gets.
fn carried(outbound: Outbound) -> (Option<ConnectionEvent>, ConnectionEvent) {
    match outbound {
        Outbound::Datagram(datagram) => {
            assert!(datagram.len() <= LONGEST_DATAGRAM);
            (None, ConnectionEvent::Datagram(datagram))
        }
        Outbound::Message(message) => {
            (Some(ConnectionEvent::Written(message.len())), ConnectionEvent::Message(message))
        }
        Outbound::Close(why) => (None, ConnectionEvent::Closed(Ending::Farewell(why))),
    }
}

/// Low rates, so that minutes pass quickly.
pub fn slowed(mut setup: Setup) -> Setup {
    setup.scenario.netcode.tick_hz = 20.0;
    setup.scenario.seats_mut().into_iter().for_each(|seat| seat.fps = 30.0);
    setup
}

pub fn quick_match() -> Setup {
    let mut setup = slowed(Setup::of_mode(Mode::TeamDeathmatch));
    let match_rules = setup.scenario.match_rules.as_mut().unwrap();
    match_rules.players = 4;
    (match_rules.times.warm_up_s, match_rules.times.pre_round_s, match_rules.times.match_end_s) = (0.0, 1.0, 1.0);
    setup
}

pub fn bystander(name: &str) -> Visitor {
    Visitor::new(PlayerName::new(name), node::preferences(&slowed(Setup::standard()), 0))
}

pub fn marksman(name: &str) -> Visitor {
    Visitor { pilot: Box::new(|| Box::new(aiming_down_sights())), ..bystander(name) }
}

fn aiming_down_sights() -> impl Pilot {
    let mut marksman = Marksman::new(AimPoint::Center, Seed(1));
    move |view: &View| Input { ads: true, ..marksman.input(view) }
}

pub fn link(round_trip_ms: f32, loss_percent: f32) -> Option<Link> {
    let mut link = Link::default();
    link.set_round_trip_ms(round_trip_ms);
    link.each_direction(|leg| leg.loss_percent = loss_percent);
    Some(link)
}

impl Machine {
    fn hear(&mut self, now: Instant, event: ConnectionEvent) {
        self.guest.receive(Instant::ZERO + (now - self.started), self.connection, event);
    }
}

impl Wires {
    pub fn new(setup: &Setup, hosting: Hosting) -> Self {
        let room = Room::new(setup, hosting);
        Self {
            key: room.invite_key().cloned(),
            room,
            now: Instant::ZERO,
            machines: Vec::new(),
            tapped: VecDeque::new(),
            turned_away: Vec::new(),
            connections: 0,
        }
    }

    /// By invite, with no bots.
    pub fn private(setup: &Setup) -> Self {
        Self::new(setup, Hosting { admission: Admission::Invite(InviteKey::random(SERVER)), ..Hosting::open(Seed(1)) })
    }

    /// A connection on which the test itself speaks.
    pub fn open(&mut self, key: PlayerKey) -> ConnectionId {
        self.connections += 1;
        self.room.receive(self.now, ConnectionId(self.connections), ConnectionEvent::Opened(key));
        ConnectionId(self.connections)
    }

    pub fn dial(&mut self, key: PlayerKey, visitor: Visitor) -> usize {
        let (guest, connection) = (Guest::new(self.key.clone(), visitor), self.open(key));
        let mut machine = Machine { guest, key, connection, started: self.now, is_dead: false };
        machine.hear(self.now, ConnectionEvent::Opened(SERVER));
        self.machines.push(machine);
        self.machines.len() - 1
    }

    /// With a key that nobody has had.
    pub fn join(&mut self, visitor: Visitor) -> usize {
        self.join_as(player(1_000_000 + self.connections), visitor)
    }

    /// Runs until the new guest sees a game, or has been turned away.
    pub fn join_as(&mut self, key: PlayerKey, visitor: Visitor) -> usize {
        let who = self.dial(key, visitor);
        self.run_until(ms(15_000), |wires| wires.guest(who).view().is_some() || wires.ending(who).is_some());
        who
    }

    pub fn guest(&mut self, who: usize) -> &mut Guest {
        &mut self.machines[who].guest
    }

    /// As the guest itself has been told.
    pub fn member(&self, who: usize) -> Member {
        let Presence::Present { me, roster } = self.machines[who].guest.presence() else {
            panic!("{who} is not in the lobby")
        };
        roster.member(*me).unwrap().clone()
    }

    pub fn ending(&self, who: usize) -> Option<Ending> {
        if let Presence::Ended(ending) = self.machines[who].guest.presence() { Some(ending.clone()) } else { None }
    }

    pub fn news(&self) -> Vec<&str> {
        self.room.roster().news.iter().map(|(_, line)| line.as_str()).collect()
    }

    pub fn ask(&mut self, who: usize, request: LobbyRequest) {
        self.guest(who).request(request);
        self.run_for(ms(200));
    }

    pub fn inject(&mut self, from: ConnectionId, event: ConnectionEvent) {
        self.room.receive(self.now, from, event);
        self.deliver();
    }

    pub fn inject_at_guest(&mut self, who: usize, event: ConnectionEvent) {
        self.machines[who].hear(self.now, event);
    }

    #[track_caller]
    pub fn run_until(&mut self, limit: Span, mut is_done: impl FnMut(&mut Self) -> bool) {
        let end = self.now + limit;
        while !is_done(self) {
            assert!(self.now < end, "it did not happen within {} s; the news is {:?}", limit.secs(), self.news());
            self.run_for(ms(50));
        }
    }

    pub fn run_for(&mut self, span: Span) {
        let end = self.now + span;
        loop {
            self.step();
            let living = self.machines.iter().filter(|machine| !machine.is_dead);
            let wakes = living.map(|machine| machine.started + (machine.guest.next_wake() - Instant::ZERO));
            let wake = wakes.fold(self.room.next_wake(), Instant::min);
            self.now = wake.clamp(self.now, end);
            if wake > end {
                return;
            }
        }
    }

    fn step(&mut self) {
        for machine in self.machines.iter_mut().filter(|machine| !machine.is_dead) {
            machine.guest.advance(Instant::ZERO + (self.now - machine.started));
            while let Some((_, outbound)) = machine.guest.poll_send() {
                self.tapped.drain(..self.tapped.len().saturating_sub(TAPPED - 1));
                self.tapped.push_back(outbound.clone());
                let (receipt, event) = carried(outbound);
                receipt.into_iter().for_each(|receipt| machine.hear(self.now, receipt));
                self.room.receive(self.now, machine.connection, event);
            }
        }
        self.room.advance(self.now);
        self.deliver();
    }

    fn deliver(&mut self) {
        while let Some((to, outbound)) = self.room.poll_send() {
            let (receipt, event) = carried(outbound);
            receipt.into_iter().for_each(|receipt| self.room.receive(self.now, to, receipt));
            match (self.machines.iter_mut().find(|machine| machine.connection == to), event) {
                (Some(machine), event) if !machine.is_dead => machine.hear(self.now, event),
                (None, ConnectionEvent::Closed(ending)) => self.turned_away.push((to, ending)),
                _ => {}
            }
        }
    }
}
