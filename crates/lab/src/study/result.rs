//! The file of one tester's rounds. It holds nothing but what [`COLLECTED`] tells them.

use hitlab_schema::{Asset, Problems, choice, record};

use super::file::{ROUNDS, StudySide, StudySubject, check_tasks};
use crate::aim::BlindScore;

/// In characters.
pub const LONGEST_COMMENT: usize = 1000;

/// What a tester is shown before they agree.
pub const COLLECTED: [&str; 4] = [
    "Which of the two you preferred in each round, and a comment if you write one",
    "Your scores: shots, hits, time on target, overshoot, and the times to reach and to kill a target",
    "Whether you played with a gamepad, a mouse or the keyboard",
    "A random number that stands for you in this study alone",
];

record! {
    /// What one tester hit and preferred in a study.
    pub struct StudyResult {
        /// The study's id, which its content decides.
        study: String = String::new() => ("Study"),
        /// The study's title.
        title: String = String::new() => ("Title"),
        /// What the study compares.
        compares: StudySubject = StudySubject::AimProfiles => ("Compares"),
        /// The names of A and B.
        names: [String; 2] = Default::default() => ("Names"),
        /// The study's tasks.
        tasks: Vec<String> = Vec::new() => ("Tasks"),
        /// How many rounds the study has. A result with fewer is unfinished.
        planned_rounds: u32 = 6 => ("Planned rounds", "", ROUNDS),
        /// A random number that stands for the tester in this study.
        tester: String = String::new() => ("Tester"),
        /// What the tester wrote at the end.
        comment: String = String::new() => ("Comment"),
        /// The rounds that were played to their end.
        rounds: Vec<StudyRound> = Vec::new() => ("Rounds"),
    }
    check = check_result;
}

record! {
    /// Both of the two, played one after the other, and the tester's choice.
    pub struct StudyRound {
        /// Which was played first.
        first: StudySide = StudySide::A => ("First"),
        /// What the tester chose.
        preferred: Preferred = Preferred::Neither => ("Preferred"),
        /// What they aimed with.
        device: TesterDevice = TesterDevice::Gamepad => ("Device"),
        /// For each task, the scores with A and then with B.
        scores: Vec<[BlindScore; 2]> = Vec::new() => ("Scores"),
    }
}

choice! {
    /// A tester's choice after a round.
    #[derive(Copy, Eq)]
    pub enum Preferred {
        /// They had no preference.
        Neither,
        /// The one that they played first.
        First,
        /// The one that they played second.
        Second,
    }
}

choice! {
    /// What a tester aims with.
    #[derive(Copy, Eq)]
    pub enum TesterDevice {
        /// A gamepad's stick.
        Gamepad,
        /// A mouse, which gets no aim assist.
        Mouse,
        /// The arrow keys, in place of a stick.
        Keyboard,
    }
}

impl Asset for StudyResult {
    const KIND: &'static str = "StudyResult";
}

impl TesterDevice {
    pub const ALL: [Self; 3] = [Self::Gamepad, Self::Mouse, Self::Keyboard];

    pub fn name(self) -> &'static str {
        ["gamepad", "mouse", "keyboard"][self as usize]
    }
}

impl StudyResult {
    pub fn is_finished(&self) -> bool {
        self.rounds.len() == self.planned_rounds as usize
    }

    pub(super) fn is_of_the_study_of(&self, other: &Self) -> bool {
        (&self.study, &self.tasks, self.planned_rounds) == (&other.study, &other.tasks, other.planned_rounds)
    }

    /// A file name that no other tester's result has.
    pub fn file_name(&self) -> String {
        format!("result-{}-{}.ron", &self.study[..6], self.tester)
    }
}

impl StudyRound {
    /// 1 if the second was preferred, 0 if the first was, and a half if neither.
    pub(super) fn for_second(&self) -> f64 {
        match self.preferred {
            Preferred::First => 0.0,
            Preferred::Neither => 0.5,
            Preferred::Second => 1.0,
        }
    }

    pub(super) fn for_a(&self) -> f64 {
        if self.first == StudySide::A { 1.0 - self.for_second() } else { self.for_second() }
    }
}

fn check_result(result: &StudyResult, problems: &mut Problems) {
    for (path, id) in [("study", &result.study), ("tester", &result.tester)] {
        if id.len() != 16 || !id.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f')) {
            problems.add(path, "it must be the 16 digits and small letters that Hitlab wrote");
        }
    }
    if result.comment.chars().count() > LONGEST_COMMENT {
        problems.add("comment", format_args!("it is longer than {LONGEST_COMMENT} characters"));
    }
    check_tasks(&result.tasks, problems);
    if !problems.fits("rounds", &result.rounds, result.planned_rounds as usize) {
        return;
    }
    let a_first = result.rounds.iter().filter(|round| round.first == StudySide::A).count();
    if result.is_finished() && 2 * a_first != result.rounds.len() {
        problems.add("rounds", "A must be first in half of them");
    }
    for (index, round) in result.rounds.iter().enumerate() {
        if round.scores.len() != result.tasks.len() {
            problems.add(format_args!("rounds.{index}.scores"), "there must be one pair for each task");
        } else if round.scores.iter().flatten().any(|score| score.hits > score.shots) {
            problems.add(format_args!("rounds.{index}.scores"), "there are more hits than shots");
        }
    }
}
