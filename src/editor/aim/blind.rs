//! Blind trials: the user plays the benchmark's own trials with both profiles, in an order that they are not told.

use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_lab::aim::{AimStage, AimTrial, TrialScore, experiments, trial_seed};
use hitlab_sim::game::random::Seed;

use super::card::{CardQuestion, SEED};
use super::comparison::{FIGURES, FigureComparison};
use crate::editor::ui as widgets;
use crate::editor::ui::{ListColumn, Table, TableCell};

pub struct BlindRun {
    question: CardQuestion,
    /// Each trial's number, and 0 for the pinned profile or 1 for the edited. All are shuffled together, so that a path
    /// met twice is not met twice in a row.
    order: Vec<(usize, usize)>,
    outcomes: Vec<TrialScore>,
}

pub struct BlindResult {
    conditions: String,
    pairs: usize,
    /// For each figure, the user's comparison and the thumb's on the same trials.
    figures: Vec<[FigureComparison; 2]>,
}

impl BlindRun {
    pub fn new(question: CardQuestion, pairs: usize, shuffle: Seed) -> Self {
        let mut order: Vec<_> = (0..pairs).flat_map(|trial| [(trial, 0), (trial, 1)]).collect();
        let mut random = shuffle.stream();
        (1..order.len()).rev().for_each(|last| order.swap(last, random.below(last + 1)));
        Self { question, order, outcomes: Vec::new() }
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
    pub fn result(&self) -> Option<BlindResult> {
        let played = |key| {
            self.order.iter().zip(&self.outcomes).find(|(played, _)| **played == key).map(|(_, outcome)| *outcome)
        };
        let pairs: Vec<_> = (0..self.order.len() / 2)
            .filter_map(|trial| Some((trial, [played((trial, 0))?, played((trial, 1))?])))
            .collect();
        let user =
            [0, 1].map(|which| experiments::tally(&pairs.iter().map(|(_, both)| both[which]).collect::<Vec<_>>()));
        let thumb = [&self.question.pinned, &self.question.edited].map(|profile| {
            let thumb = self.question.conditions.thumb(profile.clone());
            experiments::tally(&pairs.iter().map(|(trial, _)| thumb.play(&self.stage(*trial))).collect::<Vec<_>>())
        });
        let task = self.question.conditions.task;
        let figures = FIGURES
            .iter()
            .map(|figure| [&user, &thumb].map(|[pinned, edited]| FigureComparison::new(figure, task, pinned, edited)));
        (!pairs.is_empty()).then(|| BlindResult {
            conditions: self.question.conditions.summary(),
            pairs: pairs.len(),
            figures: figures.collect(),
        })
    }
}

impl BlindResult {
    pub fn show(&self, ui: &mut Ui) {
        widgets::hint(ui, format!("{}. {} trials with each profile.", self.conditions, self.pairs));
        for (who, title) in ["You", "The thumb, on the same trials"].into_iter().enumerate() {
            widgets::heading(ui, title);
            let columns = [ListColumn::text("Figure"), ListColumn::number("Pinned"), ListColumn::number("Edited")];
            let cell = |row: usize, column| {
                let comparison = &self.figures[row][who];
                match column {
                    0 => TableCell::text(comparison.figure.short),
                    1 => TableCell::text(comparison.text(comparison.before)),
                    _ => TableCell::text(comparison.text(comparison.after)).color(comparison.verdict().1),
                }
            };
            ui.push_id(who, |ui| Table::new(title, &columns).max_height(200.0).show(ui, self.figures.len(), cell));
        }
        widgets::hint(ui, "Green is better and red is worse. Grey differs by no more than noise.");
    }
}
