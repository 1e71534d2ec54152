//! A crowd on a real hub. Each player has a key, a UDP socket, a QUIC connection and a connection to the relay of
//! their own. Hub and crowd share one process and its cores, so the times include the clients' work.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use hitlab_online::hub::{
    AccountId, FriendRequest, GameRequest, HubClient, HubEvent, HubLink, HubRequest, HubRole, HubServer, HubStore,
    HubVisit, PartyRequest, QuickMode,
};
use hitlab_online::station::runtime;
use hitlab_online::transport::Identity;
use hitlab_sim::game::random::Seed;

const GOAL: Duration = Duration::from_secs(5);
const GIVE_UP_AFTER: Duration = Duration::from_secs(60);
/// Each waits a few seconds for the relay.
const CONNECTING_AT_ONCE: usize = 100;
/// Each party's size is drawn from these.
const PARTY_SIZES: [usize; 10] = [1, 1, 1, 1, 1, 2, 2, 3, 4, 5];

pub struct CrowdFigures {
    players: usize,
    parties: usize,
    connecting: Duration,
    /// Every player sends a request that changes nothing, all at once, until the last is answered.
    baseline: Duration,
    /// From the first search until the last player is told to host or to join.
    matching: Duration,
    online: usize,
    matches: usize,
    split_parties: usize,
}

/// `HITLAB_CROWD` gives another number, for a machine that cannot run so many clients.
pub fn players() -> usize {
    std::env::var("HITLAB_CROWD").map_or(1000, |number| number.parse().expect("HITLAB_CROWD is a number"))
}

pub fn measure(players: usize) -> CrowdFigures {
    let folder = tempfile::tempdir().expect("a folder for the database");
    let store = HubStore::open(&folder.path().join("hub.sqlite")).expect("a new database");
    let hub = HubServer::start(store, ([127, 0, 0, 1], 0).into()).expect("a port on loopback");
    let (connecting, (clients, woken)) = timed(|| connect(&hub, players));
    let parties = gather(&clients);
    let (baseline, ()) = timed(|| call_all(clients.iter().map(|client| (client, GameRequest::CancelSearch.into()))));
    let (matching, ()) = timed(|| {
        parties.iter().for_each(|party| party[0].send(GameRequest::Search(QuickMode::TeamDeathmatch)));
        follow_until_placed(&clients, &woken);
    });

    let place = |client: &HubClient| {
        let game = client.snapshot().view.game.clone()?;
        Some((game.id, game.seats.iter().find(|seat| seat.key == client.key())?.team?))
    };
    let is_whole =
        |party: &[HubClient]| party.iter().all(|mate| place(mate).is_some() && place(mate) == place(&party[0]));
    let figures = CrowdFigures {
        players,
        parties: parties.len(),
        connecting,
        baseline,
        matching,
        online: clients.iter().filter(|client| client.snapshot().link == HubLink::Online).count(),
        matches: clients.iter().filter_map(place).map(|(game, _)| game).collect::<BTreeSet<_>>().len(),
        split_parties: parties.iter().filter(|party| !is_whole(party)).count(),
    };
    // On the runtime, no client waits for its own goodbye.
    runtime().block_on(async { drop(clients) });
    figures
}

fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let (started, result) = (Instant::now(), work());
    (started.elapsed(), result)
}

/// Also returns the numbers of the clients as they have news.
fn connect(hub: &HubServer, players: usize) -> (Vec<HubClient>, Receiver<usize>) {
    let invite = hub.invite_at(hub.address().to_string()).expect("the hub runs");
    let (mut clients, (wake, woken)) = (Vec::<HubClient>::new(), mpsc::channel());
    for number in 0..players + CONNECTING_AT_ONCE {
        if number < players {
            let (wake, visit) = (wake.clone(), HubVisit::of(HubRole::Player));
            clients.push(HubClient::connect(Identity::random(), invite.clone(), visit, move || _ = wake.send(number)));
        }
        if let Some(earlier) = number.checked_sub(CONNECTING_AT_ONCE).map(|number| &clients[number]) {
            let link = earlier.wait_for(GIVE_UP_AFTER, |snapshot| snapshot.link == HubLink::Online).link;
            assert_eq!(link, HubLink::Online, "with {} players", clients.len());
            runtime().block_on(earlier.station().expect("it is online").relay_reached());
        }
    }
    (clients, woken)
}

fn gather(clients: &[HubClient]) -> Vec<&[HubClient]> {
    let (mut parties, mut rest, mut random) = (Vec::new(), clients, Seed(1).stream());
    while !rest.is_empty() {
        let party;
        (party, rest) = rest.split_at(PARTY_SIZES[random.below(PARTY_SIZES.len())].min(rest.len()));
        parties.push(party);
    }
    let steps: [fn(AccountId) -> HubRequest; 4] = [
        |mate| FriendRequest::Add(mate).into(),
        |leader| FriendRequest::Add(leader).into(),
        |mate| PartyRequest::Invite(mate).into(),
        |leader| PartyRequest::Accept(leader).into(),
    ];
    for (step, request) in steps.into_iter().enumerate() {
        let pairs = parties.iter().flat_map(|party| party[1..].iter().map(move |mate| [&party[0], mate]));
        call_all(pairs.map(|pair| (pair[step % 2], request(pair[1 - step % 2].snapshot().view.me.id))));
    }
    parties
}

fn call_all<'a>(requests: impl Iterator<Item = (&'a HubClient, HubRequest)>) {
    for pending in Vec::from_iter(requests.map(|(client, request)| client.ask(request))) {
        pending.wait().expect("the hub grants it");
    }
}

/// Hosts admit their seats at once. No game is played.
fn follow_until_placed(clients: &[HubClient], woken: &Receiver<usize>) {
    let (mut placed, started) = (BTreeSet::new(), Instant::now());
    while placed.len() < clients.len() && started.elapsed() < GIVE_UP_AFTER {
        let Ok(number) = woken.recv_timeout(GIVE_UP_AFTER) else { return };
        for event in clients[number].take_events() {
            match event {
                HubEvent::Host(game) | HubEvent::Admit(game) => clients[number].send(game.admitted()),
                HubEvent::Join(_) => {}
                _ => continue,
            }
            placed.insert(number);
        }
    }
}

impl CrowdFigures {
    pub fn is_sound(&self) -> bool {
        self.online == self.players && self.split_parties == 0
    }

    pub fn meets_the_goal(&self) -> bool {
        self.is_sound() && self.matching < GOAL
    }
}

impl fmt::Display for CrowdFigures {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { players, parties, connecting, baseline, matching, online, matches, split_parties } = self;
        writeln!(formatter, "{players} players in {parties} parties connected in {connecting:.1?}; {online} stayed")?;
        writeln!(formatter, "baseline, one request from each: {baseline:.2?}")?;
        let ratio = matching.div_duration_f64(*baseline);
        writeln!(formatter, "quick match: {matching:.2?}, or {ratio:.1} times the baseline")?;
        write!(formatter, "{matches} matches; parties split or unplaced: {split_parties}")
    }
}
