//! What a review is made from, and the fights that it needs.

use std::sync::atomic::AtomicBool;

use hitlab_import::weapon_table::Filed;
use hitlab_sim::assets::weapon::Weapon;
use serde_json::{Value as Json, json};

use crate::harness::{Estimate, typed};
use crate::matchup::{Contender, FightBook, Matchup, Matrix, MatrixPlan, MovedMatchup};
use crate::weapon::{Moved, Patch, Victim, earlier_versions};

/// Where the whole matrix has more fights, pairs of unchanged guns are left out. They cannot have moved.
const WHOLE_MATRIX_FIGHTS: usize = 30_000;

/// Weapons before and after, and what they are measured under.
#[derive(Clone, Debug)]
pub struct BalancePass {
    /// What the earlier side is called, such as `Season 3`.
    pub baseline: String,
    pub sides: [Vec<Filed>; 2],
    /// For time to kill.
    pub victim: Victim,
    pub plan: MatrixPlan,
}

/// One gun on both sides, with its shared attachments written into it.
pub(super) struct ReviewedGun {
    /// No other gun has it.
    pub name: String,
    pub weapons: [Option<Weapon>; 2],
    /// Its row in each side's matrix.
    pub rows: [Option<usize>; 2],
    pub breakpoints: Vec<Moved>,
}

pub struct BalanceReview {
    pub(super) pass: BalancePass,
    pub(super) patch: Patch,
    pub(super) guns: Vec<ReviewedGun>,
    pub(super) matrices: [Matrix; 2],
    pub(super) moved: Vec<MovedMatchup>,
}

impl ReviewedGun {
    /// The weapon before and after, if both sides have it and they differ.
    pub fn change(&self) -> Option<[&Weapon; 2]> {
        Some([self.weapons[0].as_ref()?, self.weapons[1].as_ref()?]).filter(|[before, after]| before != after)
    }

    pub fn is_untouched(&self) -> bool {
        self.weapons[0] == self.weapons[1]
    }
}

impl BalancePass {
    /// Says why its fights cannot be played.
    pub fn refusal(&self) -> Option<String> {
        let lineups = self.lineups(&self.guns());
        let weapons = lineups.iter().flatten().map(|(contender, _)| contender.weapon());
        self.plan.refusal_of_pairs(self.pairs(&lineups).len(), weapons)
    }

    /// Plays what the book lacks. `None` if that was cancelled.
    pub fn review(
        self,
        book: &FightBook,
        cancel: &AtomicBool,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Option<BalanceReview> {
        let (mut guns, plan) = (self.guns(), &self.plan);
        let lineups = self.lineups(&guns);
        let at_each_distance = |pair| plan.distances_m.iter().map(move |distance_m| plan.matchup(pair, *distance_m));
        let matchups: Vec<Matchup> = self.pairs(&lineups).into_iter().flat_map(at_each_distance).collect();
        if !book.play(&matchups, plan.fights, cancel, progress) {
            return None;
        }
        let matrices = lineups.map(|lineup| {
            Matrix::known(plan, &lineup.into_iter().map(|(contender, _)| contender).collect::<Vec<_>>(), book)
        });
        let patch = Patch::between(&self.sides[0], &self.sides[1], self.victim);
        for (gun, changed) in guns.iter_mut().filter(|gun| gun.change().is_some()).zip(&patch.changed) {
            gun.breakpoints.clone_from(&changed.breakpoints);
        }
        Some(BalanceReview { moved: Matrix::moved(&matrices[0], &matrices[1]), pass: self, patch, guns, matrices })
    }

    /// Those of the later side in its order, and then those that were removed.
    fn guns(&self) -> Vec<ReviewedGun> {
        let [before, after] = &self.sides;
        let olds = earlier_versions(before, after);
        let kept = olds.iter().zip(after).map(|(old, new)| [old.map(|at| &before[at]), Some(new)]);
        let removed = (0..before.len()).filter(|at| !olds.contains(&Some(*at))).map(|at| [Some(&before[at]), None]);
        let versions: Vec<[Option<&Filed>; 2]> = kept.chain(removed).collect();
        let latest: Vec<&Filed> = versions.iter().filter_map(|[old, new]| new.or(*old)).collect();
        let mut next_rows = [0..usize::MAX, 0..usize::MAX];
        let gun = |(versions, (file, weapon)): (&[Option<&Filed>; 2], &Filed)| {
            let has_namesake = latest.iter().filter(|(_, other)| other.name == weapon.name).count() > 1;
            ReviewedGun {
                name: if has_namesake { format!("{} ({file})", weapon.name) } else { weapon.name.clone() },
                weapons: versions.map(|version| version.map(|(_, weapon)| weapon.inlined())),
                rows: [0, 1].map(|side| versions[side].and_then(|_| next_rows[side].next())),
                breakpoints: Vec::new(),
            }
        };
        versions.iter().zip(latest.iter().copied()).map(gun).collect()
    }

    /// Each side's guns in a player's hands, under the same names on both, and whether the pass left each alone.
    fn lineups(&self, guns: &[ReviewedGun]) -> [Vec<(Contender, bool)>; 2] {
        [0, 1].map(|side| {
            let held = |gun: &ReviewedGun| {
                let weapon = Weapon { name: gun.name.clone(), ..self.victim.fired(gun.weapons[side].as_ref()?) };
                Some((self.plan.player.holding(&weapon), gun.is_untouched()))
            };
            guns.iter().filter_map(held).collect()
        })
    }

    /// A pair of unchanged guns is the same on both sides, and is listed once at most.
    fn pairs<'a>(&self, lineups: &'a [Vec<(Contender, bool)>; 2]) -> Vec<[&'a Contender; 2]> {
        let count = lineups[1].len();
        let fights = count * count.saturating_sub(1) / 2 * self.plan.distances_m.len() * self.plan.fights;
        let mut pairs = Vec::new();
        for (lineup, is_whole) in lineups.iter().zip([false, fights <= WHOLE_MATRIX_FIGHTS]) {
            for (at, (a, a_untouched)) in lineup.iter().enumerate() {
                let others = lineup[at + 1..].iter().filter(|(_, untouched)| is_whole || !(*a_untouched && *untouched));
                pairs.extend(others.map(|(b, _)| [a, b]));
            }
        }
        pairs
    }
}

impl BalanceReview {
    /// A gun's win rate at every distance, before and after. Its opponents are the guns that both sides have, since a
    /// weak newcomer would otherwise look like a buff to everyone.
    pub(super) fn standing(&self, gun: &ReviewedGun) -> [Option<Estimate>; 2] {
        let others = self.guns.iter().filter(|other| other.name != gun.name && !other.rows.contains(&None));
        [0, 1].map(|side: usize| {
            let columns = others.clone().filter_map(|other| other.rows[side]);
            self.matrices[side].average_against(gun.rows[side]?, columns, None)
        })
    }

    /// The win rate of `gun` against `other` at one of the distances, before and after.
    pub(super) fn win_rates(&self, gun: &ReviewedGun, other: &ReviewedGun, distance: usize) -> [Option<Estimate>; 2] {
        [0, 1].map(|side| Some(self.matrices[side].cell(gun.rows[side]?, other.rows[side]?, distance)?.win_rate))
    }

    /// Whether `gun` gained on `other` at one of the distances. `None` unless that matchup moved.
    pub(super) fn gained(&self, gun: &ReviewedGun, other: &ReviewedGun, distance: usize) -> Option<bool> {
        let mut here = self.moved.iter().filter(|moved| moved.distance_m == self.pass.plan.distances_m[distance]);
        here.find_map(|moved| {
            let rose = moved.after.value > moved.before.value;
            let is = |a: &ReviewedGun, b: &ReviewedGun| moved.a == a.name && moved.b == b.name;
            if is(gun, other) { Some(rose) } else { is(other, gun).then_some(!rose) }
        })
    }

    /// Whether `gun` now wins, if that matchup moved and clearly has another winner.
    pub(super) fn flipped(&self, gun: &ReviewedGun, other: &ReviewedGun, distance: usize) -> Option<bool> {
        let [won, wins] = self.win_rates(gun, other, distance).map(|rate| rate?.favors_a());
        self.gained(gun, other, distance).filter(|gained| won == Some(!gained) && wins == Some(*gained))
    }

    /// Such as `2 of 13 weapons changed. 9 matchups moved.`
    pub fn summary(&self) -> String {
        let Patch { changed, added, removed, .. } = &self.patch;
        if self.patch.is_empty() {
            return "No weapon changed.".to_owned();
        }
        let also = [(added.len(), "added"), (removed.len(), "removed")].into_iter().filter(|(count, _)| *count > 0);
        let also: String = also.map(|(count, what)| format!(", {count} {what}")).collect();
        let moved = match self.moved.len() {
            0 => "No matchup".to_owned(),
            1 => "1 matchup".to_owned(),
            count => format!("{count} matchups"),
        };
        format!("{} of {} weapons changed{also}. {moved} moved.", changed.len(), self.pass.sides[1].len())
    }

    /// The patch notes, with `baseline` and `moved` beside them.
    pub fn json(&self) -> Json {
        let moved = |moved: &MovedMatchup| {
            json!({
                "a_weapon": moved.a, "b_weapon": moved.b, "distance_m": typed(moved.distance_m),
                "win_rate": [moved.before.value, moved.after.value],
                "win_rate_ci95": [moved.before.ci95, moved.after.ci95],
            })
        };
        let mut document = json!(self.patch);
        document["baseline"] = json!(self.pass.baseline);
        document["moved"] = self.moved.iter().map(moved).collect();
        document
    }
}
