//! The rules of a match, which a scenario holds, and the shop and loadout files that go with them.

mod loadout;
mod shop;

use hitlab_schema::{Asset, choice, record};
pub use loadout::Loadout;
pub use shop::{Armory, Grenades, MAX_OFFERS, Offer, Shop, Slot, Throwable};

use super::map::Map;

pub const MAX_PLAYERS: usize = 32;

record! {
    /// How a match is played and won. A scenario holds one; alone, it travels in packets.
    pub struct MatchRules as "Contest" {
        /// What scores, and what ends a round.
        mode: Mode = Mode::TeamDeathmatch => ("Mode"),
        /// Bots fill the match up to this many. Those after the first two have the second player's machine and link.
        players: u8 = 10 => ("Players", "", 2..=32),
        /// The kills or captures that win a round. Search and destroy has no use for it.
        score_limit: u32 = 40 => ("Score limit", "", 1..=10_000),
        /// A match has at most twice as many rounds, less one. Teams change ends after one round fewer than this.
        rounds_to_win: u32 = 1 => ("Rounds to win", "", 1..=100),
        /// Whether shots and grenades hurt teammates. A teammate stops a shot either way.
        friendly_fire: bool = false => ("Friendly fire"),
        /// How long each phase lasts.
        times: Times = Times::default() => ("Times"),
        /// What is earned, and when it can be spent.
        economy: Economy = Economy::default() => ("Economy"),
        /// For search and destroy.
        bomb: BombRules = BombRules::default() => ("Bomb"),
        /// For capture the flag.
        flags: FlagRules = FlagRules::default() => ("Flags"),
        /// Weapons, grenades and their prices: built-in, or a path from this file.
        shop: String = "standard".to_owned() => ("Shop"),
    }
}

choice! {
    /// What scores, and what ends a round.
    #[derive(Copy, Eq)]
    pub enum Mode {
        /// Two teams; each kill is a point.
        TeamDeathmatch,
        /// No teams; each kill is a point.
        FreeForAll,
        /// One life a round. The attackers plant a bomb, and the defenders stop or defuse it.
        SearchAndDestroy,
        /// Bringing the other team's flag to your own, while that is home, is a point.
        CaptureTheFlag,
    }
}

record! {
    /// How long each phase of a match lasts.
    pub struct Times {
        /// Free play before the first round. Nothing in it counts.
        warm_up_s: f32 = 10.0 => ("Warm-up", "s", 0.0..=3600.0),
        /// Players are held at their spawns, and buy.
        pre_round_s: f32 = 15.0 => ("Pre-round", "s", 0.0..=600.0),
        /// The longest that a round is live, unless a bomb is ticking.
        round_s: f32 = 300.0 => ("Round", "s", 1.0..=7200.0),
        /// The pause after a round.
        round_end_s: f32 = 5.0 => ("Round end", "s", 0.0..=600.0),
        /// The pause after the last round. Then a new match warms up.
        match_end_s: f32 = 15.0 => ("Match end", "s", 1.0..=3600.0),
    }
}

record! {
    /// What is earned, and when it can be spent.
    pub struct Economy {
        /// At the first round, on changing ends, and on joining.
        start: u32 = 4000 => ("Starting money", "$", 0..=1_000_000),
        /// The most that a player can hold, and what everyone has in the warm-up.
        most: u32 = 16_000 => ("Most money", "$", 0..=1_000_000),
        /// For killing an enemy.
        kill: u32 = 300 => ("Kill", "$", 0..=1_000_000),
        /// For a plant, a defuse or a capture.
        objective: u32 = 300 => ("Objective", "$", 0..=1_000_000),
        /// For each winner of a round.
        round_won: u32 = 3000 => ("Round won", "$", 0..=1_000_000),
        /// For everyone else.
        round_lost: u32 = 1900 => ("Round lost", "$", 0..=1_000_000),
        /// How long the shop stays open once a round is live, and after a respawn.
        buy_s: f32 = 10.0 => ("Buy time", "s", 0.0..=7200.0),
    }
}

record! {
    /// Planting and defusing. Any attacker can plant.
    pub struct BombRules {
        /// How long an attacker holds the use key on a site.
        plant_s: f32 = 3.0 => ("Plant", "s", 0.0..=60.0),
        /// How long a defender holds it beside the bomb.
        defuse_s: f32 = 5.0 => ("Defuse", "s", 0.0..=60.0),
        /// From the plant to the blast.
        fuse_s: f32 = 40.0 => ("Fuse", "s", 1.0..=600.0),
        /// How near the bomb a defender must stand.
        reach_m: f32 = 1.5 => ("Reach", "m", 0.5..=10.0),
    }
}

record! {
    /// Taking and returning flags.
    pub struct FlagRules {
        /// How near a player must come to take, return or capture.
        reach_m: f32 = 1.5 => ("Reach", "m", 0.5..=10.0),
        /// How long a dropped flag lies before it goes home.
        return_s: f32 = 20.0 => ("Return", "s", 0.0..=600.0),
    }
}

impl Mode {
    pub const ALL: [Self; 4] = [Self::TeamDeathmatch, Self::FreeForAll, Self::SearchAndDestroy, Self::CaptureTheFlag];

    /// Its name on the command line, which is also that of its built-in scenario.
    pub fn key(self) -> &'static str {
        ["tdm", "ffa", "snd", "ctf"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Team deathmatch", "Free-for-all", "Search and destroy", "Capture the flag"][self as usize]
    }

    pub fn has_teams(self) -> bool {
        self != Self::FreeForAll
    }

    /// Whether the dead come back within a round.
    pub fn respawns(self) -> bool {
        self != Self::SearchAndDestroy
    }

    /// The field of `map` that this mode cannot be played without, if that is empty.
    pub fn lacks(self, map: &Map) -> Option<&'static str> {
        match self {
            Self::SearchAndDestroy if map.sites.is_empty() => Some("sites"),
            Self::CaptureTheFlag if map.bases.is_empty() => Some("bases"),
            _ => None,
        }
    }
}

impl Asset for MatchRules {
    const KIND: &'static str = "Contest";
}
