//! Who plays with whom, and where. It deals in whole parties, so it has no way to split one.

use std::collections::BTreeSet;

use hitlab_sim::time::{Instant, Span};

use super::limits::{JOIN_RUNNING_AFTER, MAX_PARTY};
use super::view::{AccountId, HubGameId, HubPartyId, QuickMode};
use crate::transport::PlayerKey;

/// How far apart two pings may be at first, and how much further after each second of waiting.
const PING_WINDOW_MS: f64 = 40.0;

/// Some people, and those whom they have blocked.
#[derive(Default)]
pub struct Company {
    pub accounts: BTreeSet<AccountId>,
    pub blocks: BTreeSet<AccountId>,
}

impl Company {
    pub fn gets_on_with(&self, other: &Self) -> bool {
        self.blocks.is_disjoint(&other.accounts) && other.blocks.is_disjoint(&self.accounts)
    }
}

/// A machine's connection to the hub. The lesser is the better host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct HubPing {
    pub is_relayed: bool,
    pub ms: u16,
}

pub struct WaitingParty {
    pub id: HubPartyId,
    pub since: Instant,
    pub players: Vec<(HubPing, PlayerKey)>,
    pub company: Company,
    pub failed_hosts: BTreeSet<PlayerKey>,
}

/// A quick match that is on, or a dedicated server that takes them.
pub struct OpenGame {
    pub id: HubGameId,
    pub host: PlayerKey,
    pub ping: HubPing,
    /// The free places on each side.
    pub room: Vec<usize>,
    pub is_empty: bool,
    pub company: Company,
}

#[derive(Clone, Copy)]
pub enum MatchVenue {
    Player(PlayerKey),
    Game(HubGameId),
    /// Everyone has been tried.
    Nowhere,
}

pub struct MatchPlacement {
    pub venue: MatchVenue,
    /// Each with its side.
    pub parties: Vec<(HubPartyId, usize)>,
}

impl WaitingParty {
    /// A party plays as well as its worst connection.
    fn ping_ms(&self) -> u16 {
        self.players.iter().map(|(ping, _)| ping.ms).max().expect("a party has a member")
    }

    fn accepts_ping(&self, mode: QuickMode, ping_ms: u16, now: Instant) -> bool {
        let window = PING_WINDOW_MS * (1.0 + (now - self.since).secs());
        mode == QuickMode::FreePlay || f64::from(self.ping_ms().abs_diff(ping_ms)) <= window
    }
}

/// Places those of one mode who can play now. Whoever has waited longest chooses first.
pub fn place(
    mode: QuickMode,
    mut waiting: Vec<WaitingParty>,
    mut games: Vec<OpenGame>,
    bots_after: Span,
    now: Instant,
) -> Vec<MatchPlacement> {
    waiting.sort_by_key(|party| (party.since, party.id));
    games.sort_by_key(|game| game.ping);
    let (mut placements, mut next) = (Vec::new(), 0);
    while let Some(first) = waiting.get(next) {
        let group = group_around(first, mode, &waiting, now);
        let people: usize = group.iter().map(|party| party.players.len()).sum();
        let enough: usize = if mode == QuickMode::FreePlay { 2 } else { mode.sides().iter().sum() };
        let has_waited = mode != QuickMode::FreePlay && now - first.since >= bots_after;
        let placement = (people < enough && now - first.since >= JOIN_RUNNING_AFTER.min(bots_after))
            .then(|| join_running(first, mode, &mut games, now))
            .flatten()
            .or_else(|| (people >= enough || has_waited).then(|| start(mode, &group, &mut games)));
        match placement {
            Some(placement) => {
                let is_left = |party: &WaitingParty| placement.parties.iter().all(|(id, _)| *id != party.id);
                next = waiting[..next].iter().filter(|party| is_left(party)).count();
                waiting.retain(is_left);
                placements.push(placement);
            }
            None => next += 1,
        }
    }
    placements
}

/// The fullest match that holds `first`, from the parties nearest to it in ping.
fn group_around<'a>(
    first: &'a WaitingParty,
    mode: QuickMode,
    waiting: &'a [WaitingParty],
    now: Instant,
) -> Vec<&'a WaitingParty> {
    let mut near: Vec<_> = (waiting.iter())
        .filter(|other| other.id != first.id && first.accepts_ping(mode, other.ping_ms(), now))
        .collect();
    near.sort_by_cached_key(|other| other.ping_ms().abs_diff(first.ping_ms()));
    let places: usize = mode.sides().iter().sum();
    let mut by_size: [Vec<&WaitingParty>; MAX_PARTY + 1] = Default::default();
    for party in near {
        let size = party.players.len();
        let gets_on = |other: &&WaitingParty| other.company.gets_on_with(&party.company);
        if by_size[size].len() < places / size && by_size.iter().flatten().chain([&first]).all(gets_on) {
            by_size[size].push(party);
        }
    }
    let mut room = mode.sides().to_vec();
    room[0] -= first.players.len();
    let sizes = fullest(room[0], &room[1..], by_size.each_ref().map(Vec::len), MAX_PARTY);
    [first].into_iter().chain(sizes.into_iter().map(|size| by_size[size].remove(0))).collect()
}

/// The sizes of party that best fill this side's `room` and the `later` sides, given how many there are of each size.
/// Large ones go first, since small ones fit anywhere afterwards.
fn fullest(room: usize, later: &[usize], counts: [usize; MAX_PARTY + 1], largest: usize) -> Vec<usize> {
    let total = |sizes: &[usize]| sizes.iter().sum::<usize>();
    let mut best = Vec::new();
    for size in (1..=largest.min(room)).rev().filter(|size| counts[*size] > 0) {
        let mut left = counts;
        left[size] -= 1;
        let mut sizes = fullest(room - size, later, left, size);
        sizes.push(size);
        if total(&sizes) == room + total(later) {
            return sizes;
        } else if total(&sizes) > total(&best) {
            best = sizes;
        }
    }
    let without = later.split_first().map_or_else(Vec::new, |(room, later)| fullest(*room, later, counts, MAX_PARTY));
    if total(&without) > total(&best) { without } else { best }
}

fn start(mode: QuickMode, group: &[&WaitingParty], games: &mut Vec<OpenGame>) -> MatchPlacement {
    let is_untried = |host: &PlayerKey| group.iter().all(|party| !party.failed_hosts.contains(host));
    let size = |on_side: &dyn Fn(usize) -> bool| -> usize {
        group.iter().enumerate().filter(|(index, _)| on_side(*index)).map(|(_, party)| party.players.len()).sum()
    };
    // A bit for each party says which side it is on. With at most ten parties, every division can be tried.
    let side_in = |division: usize, index: usize| (division >> index) & 1;
    let larger_side = |division: &usize| {
        size(&|index| side_in(*division, index) == 0).max(size(&|index| side_in(*division, index) == 1))
    };
    let divisions = if mode.sides().len() == 2 { 1 << group.len() } else { 1 };
    let division = (0..divisions).min_by_key(larger_side).expect("there is a division");
    let fits = |game: &OpenGame| game.room.iter().all(|room| *room >= larger_side(&division));
    let server = games.iter().position(|game| game.is_empty && fits(game) && is_untried(&game.host));
    let player = group.iter().flat_map(|party| &party.players).filter(|(_, key)| is_untried(key)).min();
    let venue = match (server, player) {
        (Some(server), _) => MatchVenue::Game(games.remove(server).id),
        (None, Some((_, key))) => MatchVenue::Player(*key),
        (None, None) => MatchVenue::Nowhere,
    };
    let parties = group.iter().enumerate().map(|(index, party)| (party.id, side_in(division, index))).collect();
    MatchPlacement { venue, parties }
}

/// Gives a party the places of bots, on the side that has fewer people.
fn join_running(
    party: &WaitingParty,
    mode: QuickMode,
    games: &mut Vec<OpenGame>,
    now: Instant,
) -> Option<MatchPlacement> {
    let suits = |game: &OpenGame| {
        !game.is_empty
            && game.room.iter().any(|room| *room >= party.players.len())
            && party.accepts_ping(mode, game.ping.ms, now)
            && party.company.gets_on_with(&game.company)
            && !party.failed_hosts.contains(&game.host)
    };
    // One party a round for each game, whose room and company are then counted anew.
    let game = games.remove(games.iter().position(suits)?);
    let side = (0..game.room.len()).max_by_key(|side| game.room[*side])?;
    Some(MatchPlacement { venue: MatchVenue::Game(game.id), parties: vec![(party.id, side)] })
}
