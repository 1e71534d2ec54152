//! The stages that best explain the measurements, if each acts in a straight line. Of equally good answers it takes the
//! one nearest to the start, so stages that cannot be told apart share what is to be explained.

use super::effects::{StageEffect, dot};
use super::stages::{StageFreedom, UncertainStage};

/// Moving a stage through its whole range weighs as much as one row that is off by two standard errors.
const RELUCTANCE: f64 = 4.0;

pub struct LinearModel<'a> {
    pub stages: &'a [UncertainStage],
    pub effects: &'a [StageEffect],
    /// How many of the effects are independent.
    pub rank: usize,
    /// The standard error of a simulated row.
    pub noise: f64,
}

impl LinearModel<'_> {
    /// With the stages at `values`, the measurements exceed the results by `gaps`. The row `left_out` has no say.
    pub fn solve(&self, values: &[f64], gaps: &[f64], left_out: Option<usize>) -> Vec<f64> {
        let kept = |all: &[f64]| -> Vec<f64> {
            all.iter().enumerate().filter(|(row, _)| Some(*row) != left_out).map(|(_, value)| *value).collect()
        };
        let columns: Vec<Vec<f64>> = self.effects.iter().map(|effect| kept(&effect.changes)).collect();
        let undone: Vec<f64> =
            self.stages.iter().zip(values).map(|(stage, value)| (stage.start - value) / stage.most).collect();
        let wanted = rest(&kept(gaps), &columns, &undone);
        // Real measurements scatter more than simulated ones. What no values at all explain says by how much.
        let unbounded = ridge(&columns, &wanted, RELUCTANCE * self.noise * self.noise, &vec![None; columns.len()]);
        let left = rest(&wanted, &columns, &unbounded);
        let scatter = (dot(&left, &left) / wanted.len().saturating_sub(self.rank).max(1) as f64).sqrt();
        let moves = self.moves(&columns, &wanted, self.noise.max(scatter));
        self.stages.iter().zip(moves).map(|(stage, share)| stage.rounded(stage.start + share * stage.most)).collect()
    }

    /// Each stage's move from its start, as a share of its range. It tries every way to hold some at their limits.
    fn moves(&self, columns: &[Vec<f64>], wanted: &[f64], noise: f64) -> Vec<f64> {
        let weight = RELUCTANCE * noise * noise;
        let limits = |stage: &UncertainStage| [-stage.start / stage.most, 1.0 - stage.start / stage.most];
        let holds = self.stages.iter().fold(vec![Vec::new()], |holds: Vec<Vec<Option<f64>>>, stage| {
            let [least, most] = limits(stage).map(Some);
            let choices = match stage.freedom {
                StageFreedom::Amount => vec![None, least, most],
                StageFreedom::Switch(_) => vec![least, most],
                StageFreedom::Kept => vec![Some(0.0)],
            };
            holds.iter().flat_map(|hold| choices.iter().map(move |choice| [&hold[..], &[*choice]].concat())).collect()
        });
        let is_in_range = |moves: &Vec<f64>| {
            self.stages.iter().map(limits).zip(moves).all(|([least, most], share)| (least..=most).contains(share))
        };
        let priced = |moves: Vec<f64>| {
            let left = rest(wanted, columns, &moves);
            (dot(&left, &left) + weight * dot(&moves, &moves), moves)
        };
        let answers = holds.iter().map(|held| ridge(columns, wanted, weight, held)).filter(is_in_range).map(priced);
        answers.min_by(|a, b| a.0.total_cmp(&b.0)).expect("holding every stage at a limit is in range").1
    }
}

/// What `moves` leave of `wanted`.
fn rest(wanted: &[f64], columns: &[Vec<f64>], moves: &[f64]) -> Vec<f64> {
    let explained = |row: usize| columns.iter().zip(moves).map(|(column, share)| column[row] * share).sum::<f64>();
    wanted.iter().enumerate().map(|(row, wanted)| wanted - explained(row)).collect()
}

/// Ridge regression for the moves that are not `held`. Its matrix is positive definite, so no pivot is zero.
fn ridge(columns: &[Vec<f64>], wanted: &[f64], weight: f64, held: &[Option<f64>]) -> Vec<f64> {
    let mut moves: Vec<f64> = held.iter().map(|share| share.unwrap_or(0.0)).collect();
    let (wanted, free) =
        (rest(wanted, columns, &moves), Vec::from_iter((0..held.len()).filter(|at| held[*at].is_none())));
    let equation = |own: &usize| -> Vec<f64> {
        let terms =
            free.iter().map(|other| dot(&columns[*own], &columns[*other]) + if own == other { weight } else { 0.0 });
        terms.chain([dot(&columns[*own], &wanted)]).collect()
    };
    let mut equations: Vec<Vec<f64>> = free.iter().map(equation).collect();
    for pivot in 0..free.len() {
        let unit: Vec<f64> = equations[pivot].iter().map(|term| term / equations[pivot][pivot]).collect();
        for equation in &mut equations {
            let times = equation[pivot];
            equation.iter_mut().zip(&unit).for_each(|(term, unit)| *term -= times * unit);
        }
        equations[pivot] = unit;
    }
    free.iter().zip(equations).for_each(|(at, equation)| moves[*at] = equation[free.len()]);
    moves
}
