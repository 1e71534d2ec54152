//! One tester's way through a study. Nothing that it hands to a screen says which of the two is in play.

use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;

use super::file::{StudyFile, StudySide};
use super::result::{LONGEST_COMMENT, Preferred, StudyResult, StudyRound, TesterDevice};
use super::trial::StudyTrial;
use crate::aim::{BlindScore, TrialScore, trial_seed};

pub struct Sitting {
    study: StudyFile,
    games: [Setup; 2],
    order: Vec<StudySide>,
    result: StudyResult,
    /// This round's trials so far, in the order of play.
    played: Vec<BlindScore>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SittingStep {
    /// `half` is 0 for the round's first version and 1 for its second.
    Play {
        half: usize,
        task: usize,
    },
    Choose,
    Done,
}

impl Sitting {
    /// `study` has passed its checks. `tester` is a random number.
    pub fn new(study: StudyFile, tester: u64) -> Self {
        let (names, games) = study.games().expect("a study's assets are checked when it is read");
        let result = StudyResult {
            study: study.id(),
            title: study.title.clone(),
            compares: study.compares,
            names,
            tasks: study.tasks.clone(),
            planned_rounds: study.rounds,
            tester: format!("{tester:016x}"),
            comment: String::new(),
            rounds: Vec::new(),
        };
        Self { order: study.order(&result.tester), study, games, result, played: Vec::new() }
    }

    /// Goes on after the rounds in `earlier`. Returns false, and changes nothing, if they are not this study's.
    pub fn resume(&mut self, earlier: StudyResult) -> bool {
        let order = self.study.order(&earlier.tester);
        let fits = self.result.is_of_the_study_of(&earlier)
            && earlier.rounds.iter().zip(&order).all(|(round, first)| round.first == *first);
        if fits {
            (self.order, self.result, self.played) = (order, earlier, Vec::new());
        }
        fits
    }

    pub fn study(&self) -> &StudyFile {
        &self.study
    }

    pub fn result(&self) -> &StudyResult {
        &self.result
    }

    pub fn step(&self) -> SittingStep {
        let (played, tasks) = (self.played.len(), self.study.tasks.len());
        match played / tasks {
            _ if self.result.is_finished() => SittingStep::Done,
            half @ (0 | 1) => SittingStep::Play { half, task: played % tasks },
            _ => SittingStep::Choose,
        }
    }

    /// Both halves of a round meet the same targets, and so does every tester.
    pub fn next_trial(&self) -> Option<StudyTrial> {
        let SittingStep::Play { half, task: index } = self.step() else { return None };
        let (round, task) = (self.result.rounds.len(), self.study.tasks()[index]);
        let side = if half == 0 { self.order[round] } else { self.order[round].other() };
        let distance_m = self.study.distance_m.unwrap_or(task.usual_distance_m());
        let seed = trial_seed(Seed(self.study.seed).nth(round as u64), index);
        Some(StudyTrial::new(&self.games[side as usize], self.study.compares, task, distance_m, seed))
    }

    pub fn record(&mut self, outcome: TrialScore) {
        assert!(matches!(self.step(), SittingStep::Play { .. }));
        self.played.push(outcome.into());
    }

    /// Ends the round.
    pub fn choose(&mut self, preferred: Preferred, device: TesterDevice) {
        assert_eq!(self.step(), SittingStep::Choose);
        let (first, played) = (self.order[self.result.rounds.len()], std::mem::take(&mut self.played));
        let (earlier, later) = played.split_at(self.study.tasks.len());
        let (a, b) = if first == StudySide::A { (earlier, later) } else { (later, earlier) };
        let scores = a.iter().zip(b).map(|(a, b)| [*a, *b]).collect();
        self.result.rounds.push(StudyRound { first, preferred, device, scores });
    }

    pub fn comment(&mut self, comment: &str) {
        self.result.comment = comment.trim().chars().take(LONGEST_COMMENT).collect();
    }
}
