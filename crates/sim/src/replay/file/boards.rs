//! A match's board as it is stored, once for each time that a view's copy of it changed.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::error::Corruption;
use super::values::{Nanos, Real, StoredPoint, stored_choice};
use crate::assets::matches::MAX_PLAYERS;
use crate::game::body::PlayerId;
use crate::game::matches::{
    Board, Bomb, Decision, Flag, Flow, Grenade, Inventory, Item, MAX_PROPS, Party, Phase, Prop, Reason, Sensed,
    Standing, Stretch, Team, Thing, Toss,
};
use crate::replay::track::Track;
use crate::time::Instant;

stored_choice!(StoredPhase for Phase { WarmUp, PreRound, Live, RoundEnd, MatchEnd });
stored_choice!(StoredTeam for Team { Blue, Red });
stored_choice!(StoredReason for Reason { Score, Time, Eliminated, Exploded, Defused });
stored_choice!(StoredGrenade for Grenade { Frag, Flashbang, Sensor });

/// The weapon, the serial number, and the rounds missing.
type StoredItem = (u8, u32, [u32; 2]);
type StoredBoard = (Nanos, StoredFlow, Vec<Option<StoredStanding>>, Vec<Option<StoredProp>>);

/// Belongs to the `VIEW` before it. Each has the true time of the frame that first showed it.
#[derive(Serialize, Deserialize)]
pub struct StoredBoards(Vec<StoredBoard>);

#[derive(Serialize, Deserialize)]
struct StoredFlow {
    phase: StoredPhase,
    times: [Nanos; 2],
    round: u32,
    attackers: StoredTeam,
    points: [u32; 2],
    rounds: [u32; 2],
    result: Option<(Option<StoredParty>, StoredReason)>,
    bomb: Option<(u8, StoredPoint, Nanos)>,
    flags: [StoredFlag; 2],
}

#[derive(Serialize, Deserialize)]
enum StoredParty {
    Team(StoredTeam),
    Player(u8),
}

#[derive(Serialize, Deserialize)]
enum StoredFlag {
    Home,
    Carried(u8),
    Dropped(StoredPoint, Nanos),
}

#[derive(Serialize, Deserialize)]
struct StoredStanding {
    name: String,
    team: Option<StoredTeam>,
    /// Kills, deaths, objectives, points, rounds and money.
    counts: [u32; 6],
    weapons: [Option<StoredItem>; 3],
    grenades: [u8; 3],
    alive: bool,
    respawns_at: Option<Nanos>,
    spawn_yaw_deg: Real,
    /// It may be the end of time, which [`Nanos`] does not keep.
    buys_until: i64,
    working: Option<[Nanos; 2]>,
    blinded: Option<[Nanos; 2]>,
    sensed: Option<(u8, StoredPoint, Nanos)>,
}

#[derive(Serialize, Deserialize)]
struct StoredProp {
    id: u32,
    owner: u8,
    thing: StoredThing,
    toss: (Nanos, StoredPoint, StoredPoint),
}

#[derive(Serialize, Deserialize)]
enum StoredThing {
    Weapon(StoredItem),
    Grenade(StoredGrenade, Nanos),
}

impl StoredBoards {
    pub fn of(track: &Track) -> Self {
        let store = |(seen, board): &(Instant, Arc<Board>)| {
            let standings = board.standings.iter().map(|own| own.as_ref().map(StoredStanding::of)).collect();
            let props = board.props.iter().map(|prop| prop.map(StoredProp::of)).collect();
            ((*seen).into(), StoredFlow::of(board.flow), standings, props)
        };
        Self(track.boards.iter().map(store).collect())
    }

    pub fn restore(self, track: &mut Track) -> Result<(), Corruption> {
        track.boards.clear();
        for (seen, flow, standings, props) in self.0 {
            if standings.len() > MAX_PLAYERS || props.len() > MAX_PROPS {
                return Err(Corruption::OutOfRange("the size of a match's board"));
            }
            let standings = standings.into_iter().zip(0..).map(|(own, id)| own.map(|own| own.restore(PlayerId(id))));
            let props = props.into_iter().map(|prop| prop.map(StoredProp::restore)).collect();
            let board = Board { flow: flow.restore(), standings: standings.collect(), props };
            track.boards.push_back((seen.into(), Arc::new(board)));
        }
        if track.boards.iter().is_sorted_by_key(|(seen, _)| *seen) { Ok(()) } else { Err(Corruption::OutOfOrder) }
    }
}

impl StoredFlow {
    fn of(flow: Flow) -> Self {
        let party = |party| match party {
            Party::Team(team) => StoredParty::Team(StoredTeam::from(team)),
            Party::Player(PlayerId(player)) => StoredParty::Player(player),
        };
        Self {
            phase: flow.phase.into(),
            times: [flow.since.into(), flow.until.into()],
            round: flow.round,
            attackers: flow.attackers.into(),
            points: flow.points,
            rounds: flow.rounds,
            result: flow.result.map(|result| (result.winner.map(party), result.reason.into())),
            bomb: flow.bomb.map(|bomb| (bomb.site, bomb.position.into(), bomb.explodes_at.into())),
            flags: flow.flags.map(|flag| match flag {
                Flag::Home => StoredFlag::Home,
                Flag::Carried(by) => StoredFlag::Carried(by.0),
                Flag::Dropped { position, returns_at } => StoredFlag::Dropped(position.into(), returns_at.into()),
            }),
        }
    }

    fn restore(self) -> Flow {
        let party = |party| match party {
            StoredParty::Team(team) => Party::Team(Team::from(team)),
            StoredParty::Player(player) => Party::Player(PlayerId(player)),
        };
        Flow {
            phase: self.phase.into(),
            since: self.times[0].into(),
            until: self.times[1].into(),
            round: self.round,
            attackers: self.attackers.into(),
            points: self.points,
            rounds: self.rounds,
            result: self.result.map(|(winner, reason)| Decision { winner: winner.map(party), reason: reason.into() }),
            bomb: self.bomb.map(|(site, position, at)| Bomb {
                site,
                position: position.into(),
                explodes_at: at.into(),
            }),
            flags: self.flags.map(|flag| match flag {
                StoredFlag::Home => Flag::Home,
                StoredFlag::Carried(by) => Flag::Carried(PlayerId(by)),
                StoredFlag::Dropped(position, at) => Flag::Dropped { position: position.into(), returns_at: at.into() },
            }),
        }
    }
}

impl StoredStanding {
    fn of(own: &Standing) -> Self {
        let stretch = |stretch: Stretch| [stretch.from.into(), stretch.until.into()];
        Self {
            name: own.name.clone(),
            team: own.team.map(Into::into),
            counts: [own.kills, own.deaths, own.objectives, own.points, own.rounds, own.money],
            weapons: own.inventory.weapons.map(|item| item.map(store_item)),
            grenades: own.inventory.grenades,
            alive: own.alive,
            respawns_at: own.respawns_at.map(Into::into),
            spawn_yaw_deg: Real(own.spawn_yaw_deg),
            buys_until: own.buys_until.nanos(),
            working: own.working.map(stretch),
            blinded: own.blinded.map(stretch),
            sensed: own.sensed.map(|found| (found.by.0, found.position.into(), found.at.into())),
        }
    }

    fn restore(self, player: PlayerId) -> Standing {
        let stretch = |[from, until]: [Nanos; 2]| Stretch { from: from.into(), until: until.into() };
        let [kills, deaths, objectives, points, rounds, money] = self.counts;
        Standing {
            player,
            name: self.name,
            team: self.team.map(Into::into),
            kills,
            deaths,
            objectives,
            points,
            rounds,
            money,
            inventory: Inventory { weapons: self.weapons.map(|item| item.map(restore_item)), grenades: self.grenades },
            alive: self.alive,
            respawns_at: self.respawns_at.map(Into::into),
            spawn_yaw_deg: self.spawn_yaw_deg.0,
            buys_until: Instant::from_nanos(self.buys_until),
            working: self.working.map(stretch),
            blinded: self.blinded.map(stretch),
            sensed: self.sensed.map(|(by, place, at)| Sensed {
                by: PlayerId(by),
                position: place.into(),
                at: at.into(),
            }),
        }
    }
}

impl StoredProp {
    fn of(Prop { id, owner, thing, toss }: Prop) -> Self {
        let thing = match thing {
            Thing::Weapon(item) => StoredThing::Weapon(store_item(item)),
            Thing::Grenade { kind, goes_off_at } => StoredThing::Grenade(kind.into(), goes_off_at.into()),
        };
        Self { id, owner: owner.0, thing, toss: (toss.at.into(), toss.from.into(), toss.velocity.into()) }
    }

    fn restore(self) -> Prop {
        let thing = match self.thing {
            StoredThing::Weapon(item) => Thing::Weapon(restore_item(item)),
            StoredThing::Grenade(kind, at) => Thing::Grenade { kind: kind.into(), goes_off_at: at.into() },
        };
        let toss = Toss { at: self.toss.0.into(), from: self.toss.1.into(), velocity: self.toss.2.into() };
        Prop { id: self.id, owner: PlayerId(self.owner), thing, toss }
    }
}

fn store_item(item: Item) -> StoredItem {
    (item.weapon, item.serial, item.missing)
}

fn restore_item((weapon, serial, missing): StoredItem) -> Item {
    Item { weapon, serial, missing }
}
