//! The state of a match that the server publishes: its phase, its scores, and each player's standing.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::inventory::{Denial, Inventory, Ware};
use super::toss::Prop;
use crate::assets::matches::{MatchRules, Mode};
use crate::game::body::PlayerId;
use crate::game::rules::Rules;
use crate::time::{Instant, Span};

/// How many dropped weapons and grenades there can be at once.
pub const MAX_PROPS: usize = 64;
/// In bytes.
pub const LONGEST_NAME: usize = 32;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Board {
    pub flow: Flow,
    /// By player number.
    pub standings: Vec<Option<Standing>>,
    pub props: Vec<Option<Prop>>,
}

/// Where the match stands. Times are on the server's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Flow {
    pub phase: Phase,
    pub since: Instant,
    /// When the phase ends at the latest. Planting the bomb moves it to the blast.
    pub until: Instant,
    /// From 1; it is 0 in the warm-up.
    pub round: u32,
    /// The team that has the map's first base, and that plants.
    pub attackers: Team,
    /// This round's kills or captures, by team.
    pub points: [u32; 2],
    /// Rounds won, by team.
    pub rounds: [u32; 2],
    /// Of the round at its end, and of the match at its end.
    pub result: Option<Decision>,
    pub bomb: Option<Bomb>,
    /// By the team that defends each.
    pub flags: [Flag; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    #[default]
    WarmUp,
    /// Nobody moves or fires.
    PreRound,
    Live,
    RoundEnd,
    MatchEnd,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Team {
    #[default]
    Blue,
    Red,
}

/// Whoever can win: a team, or in free-for-all a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Party {
    Team(Team),
    Player(PlayerId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    /// `None` is a draw.
    pub winner: Option<Party>,
    /// What ended the round, or the last one.
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    Score,
    Time,
    Eliminated,
    Exploded,
    Defused,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bomb {
    /// Among the map's sites.
    pub site: u8,
    pub position: Vec3,
    pub explodes_at: Instant,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Flag {
    #[default]
    Home,
    Carried(PlayerId),
    Dropped {
        position: Vec3,
        returns_at: Instant,
    },
}

/// One player's part in the match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub player: PlayerId,
    pub name: String,
    /// `None` in free-for-all.
    pub team: Option<Team>,
    pub kills: u32,
    pub deaths: u32,
    /// Plants, defuses and captures.
    pub objectives: u32,
    /// This round's kills, and rounds won. They decide a free-for-all.
    pub points: u32,
    pub rounds: u32,
    pub money: u32,
    /// For the dead, what the next life starts with.
    pub inventory: Inventory,
    pub alive: bool,
    /// `None` for the living, and for those who wait for the next round.
    pub respawns_at: Option<Instant>,
    /// Which way this life began facing.
    pub spawn_yaw_deg: f32,
    /// When the shop closes to this player in a live round.
    pub buys_until: Instant,
    /// A plant or a defuse under way.
    pub working: Option<Stretch>,
    pub blinded: Option<Stretch>,
    pub sensed: Option<Sensed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stretch {
    pub from: Instant,
    pub until: Instant,
}

/// Where a sensor last found a player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sensed {
    pub by: PlayerId,
    pub position: Vec3,
    pub at: Instant,
}

impl Team {
    pub const ALL: [Self; 2] = [Self::Blue, Self::Red];

    pub fn index(self) -> usize {
        self as usize
    }

    pub fn other(self) -> Self {
        Self::ALL[1 - self.index()]
    }

    pub fn name(self) -> &'static str {
        ["Blue", "Red"][self.index()]
    }
}

impl Phase {
    pub fn name(self) -> &'static str {
        ["Warm-up", "Pre-round", "Live", "Round over", "Match over"][self as usize]
    }
}

impl Reason {
    pub fn name(self) -> &'static str {
        ["Score limit reached", "Time ran out", "Team eliminated", "Bomb exploded", "Bomb defused"][self as usize]
    }
}

impl Stretch {
    pub fn starting(from: Instant, seconds: f32) -> Self {
        Self { from, until: from + Span::from_secs(seconds) }
    }

    /// From 0 to 1.
    pub fn progress(self, time: Instant) -> f32 {
        if time >= self.until { 1.0 } else { ((time - self.from).ratio(self.until - self.from) as f32).max(0.0) }
    }
}

impl Flow {
    /// Which of the map's bases a team has.
    pub fn base_of(&self, team: Team) -> usize {
        usize::from(team != self.attackers)
    }

    /// Nobody moves or fires before this. The end is known ahead, so a client predicts it to the tick.
    pub fn frozen_until(&self) -> Instant {
        if self.phase == Phase::PreRound { self.until } else { Instant::ZERO }
    }

    pub fn time_left(&self, time: Instant) -> Span {
        (self.until - time).max(Span::ZERO)
    }

    /// Where a team's flag stands when it is home.
    pub fn flag_home(&self, team: Team, rules: &Rules) -> Option<Vec3> {
        rules.map.bases.get(self.base_of(team)).map(|base| base.flag.into())
    }
}

impl Standing {
    pub fn party(&self) -> Party {
        self.team.map_or(Party::Player(self.player), Party::Team)
    }

    /// What a scoreboard is sorted by.
    pub fn score(&self) -> u32 {
        self.kills.saturating_add(self.objectives.saturating_mul(3)).saturating_mul(100)
    }
}

impl Board {
    pub fn players(&self) -> impl Iterator<Item = &Standing> {
        self.standings.iter().flatten()
    }

    pub fn standing(&self, player: PlayerId) -> Option<&Standing> {
        self.standings.get(player.index())?.as_ref()
    }

    pub fn team_of(&self, player: PlayerId) -> Option<Team> {
        self.standing(player)?.team
    }

    /// Everyone is their own ally.
    pub fn are_allies(&self, one: PlayerId, other: PlayerId) -> bool {
        one == other || self.team_of(one).is_some_and(|team| self.team_of(other) == Some(team))
    }

    /// Whether what `attacker` does hurts `victim` now. On the range it always does.
    pub fn can_harm(&self, attacker: PlayerId, victim: PlayerId, rules: &Rules) -> bool {
        rules.match_rules.as_ref().is_none_or(|match_rules| {
            let spared = !match_rules.friendly_fire && attacker != victim && self.are_allies(attacker, victim);
            !spared && !matches!(self.flow.phase, Phase::PreRound | Phase::MatchEnd)
        })
    }

    /// Everyone who can win, once each.
    pub fn parties(&self) -> Vec<Party> {
        let mut parties: Vec<Party> = self.players().map(Standing::party).collect();
        parties.sort();
        parties.dedup();
        parties
    }

    /// Rounds won, and this round's points.
    pub fn tally(&self, party: Party) -> (u32, u32) {
        match party {
            Party::Team(team) => (self.flow.rounds[team.index()], self.flow.points[team.index()]),
            Party::Player(player) => self.standing(player).map_or((0, 0), |own| (own.rounds, own.points)),
        }
    }

    /// Whether a player is winning or losing against the best of the others: by rounds, and then by points.
    pub fn lead(&self, player: PlayerId) -> std::cmp::Ordering {
        let own = self.standing(player).map_or(Party::Player(player), Standing::party);
        let others = self.parties().into_iter().filter(|party| *party != own);
        self.tally(own).cmp(&others.map(|party| self.tally(party)).max().unwrap_or_default())
    }

    pub fn name_of(&self, party: Party) -> String {
        match party {
            Party::Team(team) => team.name().to_owned(),
            Party::Player(player) => self.standing(player).map_or_else(|| player.name(), |own| own.name.clone()),
        }
    }

    pub fn is_shop_open(&self, player: PlayerId, time: Instant) -> bool {
        match self.flow.phase {
            Phase::WarmUp | Phase::PreRound => true,
            Phase::Live => self.standing(player).is_some_and(|own| time < own.buys_until),
            Phase::RoundEnd | Phase::MatchEnd => false,
        }
    }

    /// What a player would pay, or why the server would refuse. The buy menu and the server both ask this.
    pub fn quote(&self, player: PlayerId, ware: Ware, rules: &Rules, time: Instant) -> Result<u32, Denial> {
        let own = self.standing(player).filter(|_| self.is_shop_open(player, time)).ok_or(Denial::ShopClosed)?;
        let price = own.inventory.price(ware, &rules.armory.shop)?;
        if price <= own.money { Ok(price) } else { Err(Denial::Funds) }
    }

    /// What holding the use key would do for a player who stands at `feet`.
    pub fn job_at(&self, player: PlayerId, feet: Vec3, rules: &Rules) -> Option<Use> {
        let plants = |match_rules: &&MatchRules| match_rules.mode == Mode::SearchAndDestroy;
        let match_rules = rules.match_rules.as_ref().filter(plants).filter(|_| self.flow.phase == Phase::Live)?;
        let attacks = self.standing(player).filter(|own| own.alive)?.team? == self.flow.attackers;
        match self.flow.bomb {
            None if attacks => rules.map.site_at(feet).map(|site| Use::Plant { site: site as u8 }),
            Some(bomb) if !attacks && bomb.position.distance(feet) <= match_rules.bomb.reach_m => {
                rules.world.is_clear(feet + Vec3::Y, bomb.position + Vec3::Y * 0.2, &[]).then_some(Use::Defuse)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    PickUp { prop: u32, weapon: u8 },
    Plant { site: u8 },
    Defuse,
}
