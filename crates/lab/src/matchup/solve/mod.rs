//! Finds an edit of one gun that gives it a chosen win rate against another, and checks it on fights of its own.

mod lever;
mod search;

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicBool;

use hitlab_sim::assets::weapon::Weapon;
pub use lever::adjustable_fields;
use search::EditSearch;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::book::FightBook;
use super::fight::Matchup;
use super::record::MatchupRecord;
use crate::weapon::{Changed, Patch, Victim};

/// A win rate this near the goal meets it, even if its interval is narrower.
const NEAR_ENOUGH: f64 = 0.03;
/// The check plays this many times as many fights as each step of the search.
const CHECK_TIMES: usize = 2;
const SEARCH_SHARE: f32 = 0.85;

#[derive(Clone, Debug)]
pub struct BalanceGoal {
    /// A's weapon as its file has it. It takes the place of the one in `matchup`.
    pub weapon: Weapon,
    pub matchup: Matchup,
    /// A's.
    pub win_rate: f64,
    /// The paths of the numbers that may change.
    pub fields: Vec<String>,
    /// For each step of the search.
    pub fights: usize,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolveError {
    #[error("no field is chosen to change")]
    NoFields,
    #[error("{path}: {cause}")]
    Field { path: String, cause: String },
    #[error("{0}")]
    Refused(String),
    #[error("no fight took place: a player's link never let them join")]
    NoFight,
    #[error("the search was cancelled")]
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SolveVerdict {
    /// The gun meets the goal as it is.
    AlreadyMet,
    Met,
    /// The win rate passes the goal in one step, as it does where a kill takes one shot fewer.
    JumpsPast,
    /// The fields cannot bring it that far.
    OutOfReach,
    /// The search met the goal, and the check did not.
    NotConfirmed,
}

#[derive(Clone, Debug)]
pub struct BalanceProposal {
    pub weapon: Weapon,
    pub verdict: SolveVerdict,
    /// On seeds that the search never saw.
    pub before: MatchupRecord,
    pub after: MatchupRecord,
    /// The fields that change and the breakpoints that they move. `None` if nothing changes.
    pub change: Option<Changed>,
    /// The body that the breakpoints are for.
    pub victim: Victim,
    /// The fields that made no clear difference to these fights, and were left alone.
    pub idle_fields: Vec<String>,
    /// How many fights the search played.
    pub searched: usize,
}

impl BalanceGoal {
    pub const FIGHTS: usize = 200;
    pub const FEWEST_FIGHTS: usize = 20;
    pub const WIN_RATES: RangeInclusive<f64> = 0.05..=0.95;

    /// Base damage, and the rate of fire to trim with between two breakpoints.
    pub fn usual_fields(weapon: &Weapon) -> Vec<String> {
        let paths = ["damage.base", "fire.rpm", "fire.to_rpm"].into_iter();
        paths.filter(|path| lever::refusal(weapon, path).is_none()).map(str::to_owned).collect()
    }

    /// Such as `SMG wins 50% against Carbine at 18 m`.
    pub fn words(&self) -> String {
        let (a, b, percent) = (&self.weapon.name, &self.matchup.sides[1].weapon().name, self.win_rate * 100.0);
        format!("{a} wins {percent:.0}% against {b} at {} m", self.matchup.distance_m)
    }

    pub fn solve(
        &self,
        book: &FightBook,
        cancel: &AtomicBool,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<BalanceProposal, SolveError> {
        let fields = self.vetted_fields()?;
        let searching = |share| progress(share * SEARCH_SHARE);
        let matchup = Matchup { seed: self.matchup.seed.named("search"), ..self.matchup.clone() };
        let play = |weapon: &Weapon, fights: usize| {
            let matchup = armed(&matchup, weapon);
            if matchup.refusal().is_some() {
                return Ok(Vec::new());
            }
            let is_whole = book.play(std::slice::from_ref(&matchup), fights, cancel, &|_| ());
            if is_whole { Ok(book.fights(&matchup, fights)) } else { Err(search::Stopped) }
        };
        let search = EditSearch::new(&self.weapon, &fields, self.win_rate, self.fights, &play, &searching);
        let found = search.run().map_err(|search::Stopped| SolveError::Cancelled)?.ok_or(SolveError::NoFight)?;

        let unseen = Matchup { seed: self.matchup.seed.named("check"), ..self.matchup.clone() };
        let (checks, fights) = ([&self.weapon, &found.weapon].map(|it| armed(&unseen, it)), self.fights * CHECK_TIMES);
        if !book.play(&checks, fights, cancel, &|share| progress(SEARCH_SHARE + share * (1.0 - SEARCH_SHARE))) {
            return Err(SolveError::Cancelled);
        }
        let [Some(before), Some(after)] = checks.map(|check| book.record(&check, fights)) else {
            return Err(SolveError::NoFight);
        };
        let verdict = match () {
            () if self.is_met_by(&after) && found.weapon == self.weapon => SolveVerdict::AlreadyMet,
            () if self.is_met_by(&after) => SolveVerdict::Met,
            () if (found.win_rate - self.win_rate).abs() <= NEAR_ENOUGH => SolveVerdict::NotConfirmed,
            () if found.was_passed => SolveVerdict::JumpsPast,
            () => SolveVerdict::OutOfReach,
        };
        let enemy = self.matchup.sides[1].character();
        let netcode = &self.matchup.venue.setup().scenario.netcode;
        let victim = Victim {
            health: enemy.health.into(),
            shield: enemy.shield.into(),
            armor: enemy.armored,
            ads: after.ads_rate[0] >= 0.5,
            round_to_tick_hz: netcode.round_fire_to_tick.then(|| netcode.tick_hz.into()),
        };
        let [old, new] = [&self.weapon, &found.weapon].map(|weapon| [(weapon.name.clone(), weapon.clone())]);
        let change = Patch::between(&old, &new, victim).changed.pop();
        let (idle_fields, searched) = (found.idle_fields, found.fights);
        Ok(BalanceProposal { weapon: found.weapon, verdict, before, after, change, victim, idle_fields, searched })
    }

    /// Each once.
    fn vetted_fields(&self) -> Result<Vec<&str>, SolveError> {
        let mut fields = Vec::new();
        for path in &self.fields {
            if let Some(cause) = lever::refusal(&self.weapon, path) {
                return Err(SolveError::Field { path: path.clone(), cause });
            } else if !fields.contains(&path.as_str()) {
                fields.push(path.as_str());
            }
        }
        match armed(&self.matchup, &self.weapon).refusal() {
            Some(cause) => Err(SolveError::Refused(cause)),
            None if fields.is_empty() => Err(SolveError::NoFields),
            None => Ok(fields),
        }
    }

    fn is_met_by(&self, record: &MatchupRecord) -> bool {
        let holds_it = record.win_rate.ci95.is_some_and(|[low, high]| (low..=high).contains(&self.win_rate));
        holds_it || (record.win_rate.value - self.win_rate).abs() <= NEAR_ENOUGH
    }
}

fn armed(matchup: &Matchup, weapon: &Weapon) -> Matchup {
    let mut matchup = matchup.clone();
    matchup.sides[0] = matchup.sides[0].holding(weapon);
    matchup
}

impl SolveVerdict {
    pub fn is_met(self) -> bool {
        matches!(self, Self::AlreadyMet | Self::Met)
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::AlreadyMet => "The gun meets the goal as it is.",
            Self::Met => "This edit meets the goal.",
            Self::JumpsPast => {
                "The win rate jumps past the goal, and this is the nearest edit. Add a field that moves it smoothly, \
                 such as the rate of fire."
            }
            Self::OutOfReach => "These fields cannot reach the goal, and this is the nearest that they come.",
            Self::NotConfirmed => "The search met the goal, but the check did not. Solve again with more fights.",
        }
    }
}

impl BalanceProposal {
    pub fn json(&self) -> Json {
        json!({
            "verdict": self.verdict,
            "met": self.verdict.is_met(),
            "changes": self.change.as_ref().map_or(&[][..], |change| &change.fields),
            "breakpoints": self.change.as_ref().map_or(&[][..], |change| &change.breakpoints),
            "target": self.victim,
            "before": self.before.json(),
            "after": self.after.json(),
            "idle_fields": self.idle_fields,
            "search_fights": self.searched,
        })
    }
}
