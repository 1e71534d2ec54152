//! Blind trials: the user plays the benchmark's own trials with both profiles, in an order that they are not told.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_aim::settings::AimProfile;
use hitlab_lab::aim::{AimStage, AimTrial, BlindPair, BlindScore, BlindTest, TrialScore, experiments, trial_seed};
use hitlab_lab::harness::findable_errors;
use hitlab_sim::game::body::SHOOTER;
use hitlab_sim::game::random::Seed;

use super::card::{CardQuestion, SEED};
use super::comparison::{FIGURES, FigureComparison};
use crate::editor::ui as widgets;
use crate::editor::ui::{Button, ListColumn, Table, TableCell};

/// Fewer added pairs than this change little.
const FEWEST_MORE: usize = 6;

#[derive(Clone)]
pub struct BlindRun {
    question: CardQuestion,
    /// Each trial's number, and 0 for the pinned profile or 1 for the edited. All are shuffled together, so that a path
    /// met twice is not met twice in a row.
    order: Vec<(usize, usize)>,
    outcomes: Vec<TrialScore>,
    /// Where its pairs so far are saved.
    file: Option<PathBuf>,
}

pub struct BlindResult {
    pub test: BlindTest,
    pub file: Option<PathBuf>,
    /// `None` for a test that was read from its file, whose game is no longer set up.
    run: Option<BlindRun>,
    /// The user's comparisons, and the thumb's on the same trials.
    figures: [[FigureComparison; 6]; 2],
}

impl BlindRun {
    pub fn new(question: CardQuestion, pairs: usize, shuffle: Seed) -> Self {
        Self { question, order: Vec::new(), outcomes: Vec::new(), file: None }.with_more(pairs, shuffle)
    }

    /// Adds pairs of new trials, which are shuffled in with any that were left unplayed.
    pub fn with_more(mut self, pairs: usize, shuffle: Seed) -> Self {
        let first = self.order.len() / 2;
        self.order.extend((first..first + pairs).flat_map(|trial| [(trial, 0), (trial, 1)]));
        hitlab_lab::aim::shuffle(&mut self.order[self.outcomes.len()..], shuffle);
        self
    }

    /// How many trials are done, and how many there are.
    pub fn progress(&self) -> [usize; 2] {
        [self.outcomes.len(), self.order.len()]
    }

    pub fn next_trial(&self) -> Option<AimTrial> {
        let &(trial, which) = self.order.get(self.outcomes.len())?;
        Some(AimTrial::new(self.stage(trial), [&self.question.pinned, &self.question.edited][which].clone()).drawn())
    }

    pub fn record(&mut self, outcome: TrialScore) {
        self.outcomes.push(outcome);
    }

    fn stage(&self, trial: usize) -> Arc<AimStage> {
        Arc::new(AimStage::new(&self.question.drill, trial_seed(SEED, trial)))
    }

    /// Of the trials that were played with both profiles. `None` if there is none.
    pub fn into_result(self) -> Option<BlindResult> {
        let played = |key| {
            self.order.iter().zip(&self.outcomes).find(|(played, _)| **played == key).map(|(_, outcome)| *outcome)
        };
        let CardQuestion { drill, conditions, pinned, edited } = &self.question;
        let thumbs = [pinned, edited].map(|profile| conditions.thumb(profile.clone()));
        let pair = |trial| {
            let (person, stage) = ([played((trial, 0))?.into(), played((trial, 1))?.into()], self.stage(trial));
            Some(BlindPair { person, thumb: thumbs.each_ref().map(|thumb| thumb.play(&stage).into()) })
        };
        let test = BlindTest {
            task: conditions.task.name().to_owned(),
            conditions: format!("{}, {}", conditions.summary(), drill.rules.weapon(SHOOTER, 0).name),
            pairs: (0..self.order.len() / 2).filter_map(pair).collect(),
            pinned: AimProfile::clone(pinned),
            edited: AimProfile::clone(edited),
        };
        let result = (!test.pairs.is_empty()).then(|| BlindResult::of(test, self.file.clone()))?;
        Some(BlindResult { run: Some(self), ..result })
    }
}

/// What a test of this many pairs can find, before any is played.
pub fn outlook(pairs: usize) -> String {
    let spreads = findable_errors(pairs, FIGURES.len()) / (pairs as f64).sqrt();
    let size = match spreads {
        1.5.. => "only very large differences",
        0.8.. => "only large differences",
        _ => "moderate differences",
    };
    format!("{pairs} pairs find {size}: about {spreads:.1} times the usual gap between your two trials of a pair.")
}

impl BlindResult {
    pub fn of(test: BlindTest, file: Option<PathBuf>) -> Self {
        let task = test.task().expect("a blind test's task is checked when it is read");
        let compare = |scores: fn(&BlindPair) -> [BlindScore; 2]| {
            let [pinned, edited] = [0, 1].map(|which| {
                experiments::tally(
                    &test.pairs.iter().map(|pair| scores(pair)[which].into()).collect::<Vec<TrialScore>>(),
                )
            });
            let mut figures = FIGURES.each_ref().map(|figure| FigureComparison::new(figure, task, &pinned, &edited));
            FigureComparison::judge_together(&mut figures);
            figures
        };
        Self { figures: [compare(|pair| pair.person), compare(|pair| pair.thumb)], test, file, run: None }
    }

    /// Returns the run to go on with, if the user asks for more pairs.
    pub fn show(&self, ui: &mut Ui) -> Option<BlindRun> {
        let pairs = self.test.pairs.len();
        widgets::hint(ui, format!("{}. {pairs} trials with each profile.", self.test.conditions));
        for (title, figures) in ["You", "The thumb, on the same trials"].into_iter().zip(&self.figures) {
            widgets::heading(ui, title);
            let columns = [ListColumn::text("Figure"), ListColumn::number("Pinned"), ListColumn::number("Edited")];
            let cell = |row: usize, column| {
                let comparison = &figures[row];
                match column {
                    0 => TableCell::text(comparison.figure.short),
                    1 => TableCell::text(comparison.text(comparison.before)),
                    _ => TableCell::text(comparison.text(comparison.after)).color(comparison.verdict().1),
                }
            };
            ui.push_id(title, |ui| Table::new(title, &columns).max_height(200.0).show(ui, figures.len(), cell));
        }
        widgets::hint(
            ui,
            "Green is better and red is worse. Grey may be noise, or a difference too small for these pairs.",
        );
        widgets::heading(ui, "What your pairs can find");
        for comparison in &self.figures[0] {
            if let Some(least) = comparison.findable(pairs) {
                widgets::fact(ui, comparison.figure.short, &least);
            }
        }
        widgets::hint(
            ui,
            "A difference of that size shows 4 times in 5. Four times the pairs find one of half the size, or less.",
        );
        let (run, more) = (self.run.as_ref()?, pairs.max(FEWEST_MORE));
        let asked = ui.add(Button::new(&format!("Play {more} more pairs")).wide()).clicked();
        let shuffle = Seed(ui.input(|input| input.time).to_bits());
        asked.then(|| BlindRun { file: self.file.clone(), ..run.clone() }.with_more(more, shuffle))
    }
}
