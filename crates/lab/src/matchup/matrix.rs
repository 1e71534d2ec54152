//! Every gun against every other, in the hands of equal players.

use std::sync::atomic::AtomicBool;

use hitlab_sim::assets::hand::AimDevice;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::random::Seed;
use serde_json::{Value as Json, json};

use super::book::FightBook;
use super::contender::Contender;
use super::crossover::{Crossover, crossovers};
use super::fight::Matchup;
use super::record::{MatchupRecord, WIN_RATE, scores};
use super::venue::{FightTerms, Opening, Venue};
use crate::harness::{Difference, Estimate, TrialSample, USUAL_SEED, grouped, holm, typed};

/// Under an hour of one core.
const MOST_FIGHTS: f64 = 400_000.0;
/// The chance that any matchup is said to have moved when none has.
const FALSE_MOVE_RATE: f64 = 0.05;
/// How far from 50% a cell may lie on the other side, without clearing a gun of its flag. A hair over, for rounding.
const ABOUT_EVEN: f64 = 0.050_001;

#[derive(Clone, Debug)]
pub struct MatrixPlan {
    pub venue: Venue,
    /// Who holds each gun.
    pub player: Contender,
    /// Rising.
    pub distances_m: Vec<f32>,
    /// For each pair at each distance.
    pub fights: usize,
    pub seed: u64,
}

impl MatrixPlan {
    pub const DISTANCES_M: [f32; 3] = [5.0, 15.0, 40.0];
    pub const FIGHTS: usize = 100;
    /// The fights of a first look at a cell, and of a second.
    pub const COARSE_FIGHTS: [usize; 2] = [10, 30];

    /// Average players on gamepads, with the setup's netcode, character and aim profile.
    pub fn new(setup: &Setup) -> Self {
        Self {
            venue: Venue::new(setup, FightTerms::default()),
            player: Contender::of_seat(setup, 0),
            distances_m: Self::DISTANCES_M.into(),
            fights: Self::FIGHTS,
            seed: USUAL_SEED,
        }
    }

    pub fn matchup(&self, sides: [&Contender; 2], distance_m: f32) -> Matchup {
        Matchup { venue: self.venue.clone(), sides: sides.map(Clone::clone), distance_m, seed: Seed(self.seed) }
    }

    /// Each of `guns` against each later one, at each distance. The first gun's come first.
    pub fn matchups(&self, guns: &[Contender]) -> Vec<Matchup> {
        let at = |[row, column]: [usize; 2]| self.distances_m.iter().map(move |m| ([&guns[row], &guns[column]], *m));
        pairs(guns.len()).flat_map(at).map(|(sides, distance_m)| self.matchup(sides, distance_m)).collect()
    }

    /// Says why the matrix of these cannot be measured.
    pub fn refusal(&self, weapons: &[Weapon]) -> Option<String> {
        if weapons.len() < 2 {
            return Some("a matrix needs at least two weapons".to_owned());
        }
        self.refusal_of_pairs(weapons.len() * (weapons.len() - 1) / 2, weapons)
    }

    /// Says why this many pairs, made up of these weapons, cannot be measured.
    pub(crate) fn refusal_of_pairs<'a>(
        &self,
        pairs: usize,
        weapons: impl IntoIterator<Item = &'a Weapon>,
    ) -> Option<String> {
        let fights = pairs as f64 * self.distances_m.len() as f64 * self.fights as f64;
        if fights > MOST_FIGHTS {
            let [fights, most] = [fights, MOST_FIGHTS].map(grouped);
            return Some(format!(
                "this is {fights} fights, and the limit is {most}; use fewer weapons, distances or fights"
            ));
        }
        let farthest_m = self.distances_m.iter().copied().fold(0.0, f32::max);
        weapons.into_iter().find_map(|weapon| self.matchup([&self.player.holding(weapon); 2], farthest_m).refusal())
    }

    /// What holds in every fight, as a line under a title.
    pub fn conditions(&self) -> String {
        let (player, FightTerms { aim, opening, limit_s }) = (&self.player, self.venue.terms);
        let hand = match player.hand.device {
            AimDevice::Thumb => format!("thumb with aim profile “{}”", player.profile().name),
            AimDevice::Mouse => "mouse".to_owned(),
        };
        let opening = match opening {
            Opening::Ready => "starting from the hip",
            Opening::Ads => "starting in ADS",
            Opening::Sprint => "out of a sprint",
        };
        let (character, skill, aim) = (&player.character().name, player.hand.skill, aim.name());
        let (fights, seed) = (self.fights, self.seed);
        format!(
            "{character} · {hand} · skill {skill} · at the {aim}, {opening} · a draw after {limit_s} s · {fights} fights \
             each · seed {seed}"
        )
    }
}

fn pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(move |row| (row + 1..count).map(move |column| [row, column]))
}

/// A gun that is clearly on one side of 50% against the others together at every distance, and at worst about even in
/// any single cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GunFlag {
    WinsEverywhere,
    LosesEverywhere,
}

impl GunFlag {
    pub fn words(self) -> &'static str {
        match self {
            Self::WinsEverywhere => "wins everywhere",
            Self::LosesEverywhere => "loses everywhere",
        }
    }
}

/// A win rate is that of the row's gun against the column's.
pub struct Matrix {
    pub names: Vec<String>,
    pub distances_m: Vec<f32>,
    /// By row, then column, then distance.
    cells: Vec<Option<(MatchupRecord, Vec<TrialSample>)>>,
}

/// A's win rate against B, before and after a balance pass.
#[derive(Clone, Debug, PartialEq)]
pub struct MovedMatchup {
    pub a: String,
    pub b: String,
    pub distance_m: f32,
    pub before: Estimate,
    pub after: Estimate,
}

impl Matrix {
    /// Plays what the book lacks. `None` if that was cancelled.
    pub fn measure(
        plan: &MatrixPlan,
        weapons: &[Weapon],
        book: &FightBook,
        cancel: &AtomicBool,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Option<Self> {
        let guns: Vec<Contender> = weapons.iter().map(|weapon| plan.player.holding(weapon)).collect();
        book.play(&plan.matchups(&guns), plan.fights, cancel, progress).then(|| Self::known(plan, &guns, book))
    }

    /// As far as the book has it.
    pub fn known(plan: &MatrixPlan, guns: &[Contender], book: &FightBook) -> Self {
        let mut cells = Vec::new();
        for (row, a) in guns.iter().enumerate() {
            for (column, b) in guns.iter().enumerate() {
                cells.extend(plan.distances_m.iter().map(|distance_m| {
                    let fights =
                        (row != column).then(|| book.fights(&plan.matchup([a, b], *distance_m), plan.fights))?;
                    Some((MatchupRecord::of(&fights)?, scores(&fights)))
                }));
            }
        }
        let names = guns.iter().map(|gun| gun.weapon().name.clone()).collect();
        Self { names, distances_m: plan.distances_m.clone(), cells }
    }

    /// `None` for a gun against itself, and where no fight has taken place.
    pub fn cell(&self, row: usize, column: usize, distance: usize) -> Option<MatchupRecord> {
        self.entry(row, column, distance).map(|(record, _)| *record)
    }

    /// A gun's win rate against all others together, at one distance or over all. `None` until each has been met.
    pub fn average(&self, row: usize, distance: Option<usize>) -> Option<Estimate> {
        self.average_against(row, self.others(row), distance)
    }

    /// As [`Self::average`], against some of the others.
    pub(crate) fn average_against(
        &self,
        row: usize,
        others: impl Iterator<Item = usize>,
        distance: Option<usize>,
    ) -> Option<Estimate> {
        let distances = distance.map_or(0..self.distances_m.len(), |distance| distance..distance + 1);
        let cells = others.flat_map(|column| distances.clone().map(move |at| self.entry(row, column, at)));
        let cells: Vec<&[TrialSample]> = cells.map(|cell| Some(&cell?.1[..])).collect::<Option<_>>()?;
        // Every cell plays the same seeds, so the independent unit is one fight's score over all of them.
        let fights = cells.iter().map(|scores| scores.len()).min()?;
        let weight = cells.len() as f64;
        let pooled = |fight: usize| TrialSample { total: cells.iter().map(|scores| scores[fight].total).sum(), weight };
        Estimate::of(&WIN_RATE, &(0..fights).map(pooled).collect::<Vec<_>>())
    }

    pub fn flag(&self, row: usize) -> Option<GunFlag> {
        let wins = self.average(row, Some(0))?.favors_a()?;
        let is_no_exception = |rate: Estimate| {
            let lead = if wins { rate.value - 0.5 } else { 0.5 - rate.value };
            lead >= -ABOUT_EVEN && rate.favors_a() != Some(!wins)
        };
        let holds_at = |distance: usize| {
            let mut cells = self.others(row).filter_map(|column| self.cell(row, column, distance));
            self.average(row, Some(distance)).is_some_and(|average| average.favors_a() == Some(wins))
                && cells.all(|cell| is_no_exception(cell.win_rate))
        };
        let flag = if wins { GunFlag::WinsEverywhere } else { GunFlag::LosesEverywhere };
        (0..self.distances_m.len()).all(holds_at).then_some(flag)
    }

    pub fn crossovers(&self, row: usize, column: usize) -> Vec<Crossover> {
        let rate = |(at, distance_m): (usize, &f32)| Some((typed(*distance_m), self.cell(row, column, at)?.win_rate));
        crossovers(&self.distances_m.iter().enumerate().filter_map(rate).collect::<Vec<_>>())
    }

    /// Each pair of guns once.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        pairs(self.names.len())
    }

    /// The cells that moved by more than chance explains, the largest first. Guns are paired by name, and both
    /// matrices must be of one plan.
    pub fn moved(before: &Self, after: &Self) -> Vec<MovedMatchup> {
        let was = |gun: usize| before.names.iter().position(|name| *name == after.names[gun]);
        let compare = |([row, column], at): ([usize; 2], usize)| {
            let (old, new) = (before.entry(was(row)?, was(column)?, at)?, after.entry(row, column, at)?);
            let p = Difference::between(&WIN_RATE, &old.1, &new.1, true).filter(|_| old.1 != new.1)?.p?;
            let [a, b] = [row, column].map(|gun| after.names[gun].clone());
            let distance_m = after.distances_m[at];
            Some((p, MovedMatchup { a, b, distance_m, before: old.0.win_rate, after: new.0.win_rate }))
        };
        let cells = after.pairs().flat_map(|pair| (0..after.distances_m.len()).map(move |at| (pair, at)));
        let (p_values, changed): (Vec<f64>, Vec<MovedMatchup>) = cells.filter_map(compare).unzip();
        let real = holm(&p_values).into_iter().zip(changed).filter(|(p, _)| *p < FALSE_MOVE_RATE);
        let mut moved: Vec<MovedMatchup> = real.map(|(_, moved)| moved).collect();
        let size = |moved: &MovedMatchup| (moved.after.value - moved.before.value).abs();
        moved.sort_by(|a, b| size(b).total_cmp(&size(a)));
        moved
    }

    /// `weapons` with their averages and flags, `rows` for each pair at each distance, and `crossovers`.
    pub fn json(&self) -> Json {
        let rate = |rate: Option<Estimate>| json!({ WIN_RATE.key: rate.map(|rate| rate.value), "win_rate_ci95": rate.and_then(|rate| rate.ci95) });
        let distance = |at: usize| json!({ "distance_m": typed(self.distances_m[at]) });
        let distances = 0..self.distances_m.len();
        let weapon = |(row, name): (usize, &String)| {
            let by_distance = distances.clone().map(|at| joined([distance(at), rate(self.average(row, Some(at)))]));
            let flag = self.flag(row).map(|flag| flag.words().replace(' ', "_"));
            let rest = json!({ "flag": flag, "by_distance": by_distance.collect::<Vec<_>>() });
            joined([json!({ "name": name }), rate(self.average(row, None)), rest])
        };
        let (mut rows, mut crossovers) = (Vec::new(), Vec::new());
        for [row, column] in self.pairs() {
            let sides = || json!({ "a_weapon": self.names[row], "b_weapon": self.names[column] });
            let record = |at| self.cell(row, column, at).map_or_else(|| rate(None), |record| record.json());
            rows.extend(distances.clone().map(|at| joined([sides(), distance(at), record(at)])));
            crossovers.extend(self.crossovers(row, column).into_iter().map(|it| joined([sides(), json!(it)])));
        }
        let weapons: Vec<Json> = self.names.iter().enumerate().map(weapon).collect();
        json!({ "weapons": weapons, "rows": rows, "crossovers": crossovers })
    }

    fn entry(&self, row: usize, column: usize, distance: usize) -> Option<&(MatchupRecord, Vec<TrialSample>)> {
        self.cells[(row * self.names.len() + column) * self.distances_m.len() + distance].as_ref()
    }

    fn others(&self, row: usize) -> impl Iterator<Item = usize> {
        (0..self.names.len()).filter(move |column| *column != row)
    }
}

/// One object with the keys of several.
fn joined<const N: usize>(objects: [Json; N]) -> Json {
    Json::Object(objects.iter().filter_map(Json::as_object).flat_map(Clone::clone).collect())
}
