//! A room and its guests on one virtual clock, with every datagram between them in the test's hands.

use std::collections::VecDeque;
use std::net::SocketAddr;

use hitlab_online::lobby::{LobbyRequest, Member, PlayerName};
use hitlab_online::transport::InviteKey;
use hitlab_online::{Ending, Endpoint, Guest, Hosting, Presence, Room, Visitor};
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

pub struct Wires {
    pub room: Room,
    pub now: Instant,
    pub key: Option<InviteKey>,
    pub machines: Vec<Machine>,
    /// The last datagrams to the room, with their senders.
    pub tapped: VecDeque<(SocketAddr, Vec<u8>)>,
    /// Bytes that the room sent to addresses at which there is no guest.
    pub strays: usize,
}

pub struct Machine {
    pub guest: Guest,
    started: Instant,
    /// It neither runs nor hears, and says no goodbye.
    pub is_dead: bool,
}

pub fn address(number: usize) -> SocketAddr {
    SocketAddr::from(([127, 0, 0, 1], 1000 + number as u16))
}

fn server() -> SocketAddr {
    SocketAddr::from(([127, 0, 0, 1], 999))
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

impl Wires {
    pub fn new(setup: &Setup, hosting: Hosting) -> Self {
        let (key, room) = (hosting.key.clone(), Room::new(setup, hosting));
        Self { room, key, now: Instant::ZERO, machines: Vec::new(), tapped: VecDeque::new(), strays: 0 }
    }

    /// By invite, with no bots.
    pub fn private(setup: &Setup) -> Self {
        Self::new(setup, Hosting { key: Some(InviteKey::random()), ..Hosting::open(Seed(1)) })
    }

    pub fn dial(&mut self, visitor: Visitor) -> usize {
        let guest = Guest::new(server(), self.key.clone(), visitor);
        self.machines.push(Machine { guest, started: self.now, is_dead: false });
        self.machines.len() - 1
    }

    /// Runs until the new guest sees a game, or has been turned away.
    pub fn join(&mut self, visitor: Visitor) -> usize {
        let who = self.dial(visitor);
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

    pub fn inject(&mut self, from: SocketAddr, datagram: &[u8]) {
        self.room.receive(self.now, from, &mut datagram.to_vec());
        self.deliver();
    }

    pub fn inject_at_guest(&mut self, who: usize, datagram: &[u8]) {
        let Machine { guest, started, .. } = &mut self.machines[who];
        guest.receive(Instant::ZERO + (self.now - *started), server(), &mut datagram.to_vec());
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
        for (number, Machine { guest, started, .. }) in
            self.machines.iter_mut().enumerate().filter(|(_, it)| !it.is_dead)
        {
            guest.advance(Instant::ZERO + (self.now - *started));
            while let Some((_, mut datagram)) = guest.poll_send() {
                self.tapped.drain(..self.tapped.len().saturating_sub(TAPPED - 1));
                self.tapped.push_back((address(number), datagram.clone()));
                self.room.receive(self.now, address(number), &mut datagram);
            }
        }
        self.room.advance(self.now);
        self.deliver();
    }

    fn deliver(&mut self) {
        while let Some((to, datagram)) = self.room.poll_send() {
            assert!(datagram.len() <= 1232);
            match (0..self.machines.len()).find(|number| address(*number) == to) {
                Some(who) if self.machines[who].is_dead => {}
                Some(who) => self.inject_at_guest(who, &datagram),
                None => self.strays += datagram.len(),
            }
        }
    }
}
