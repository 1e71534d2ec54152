//! What the user says to settle what a recording's file leaves open.

use hitlab_sim::assets::link::Link;

use super::RecordingCause;
use super::error::excerpt;
use super::number::TimeUnit;
use super::question::RecordingQuestion;
use crate::table::DecimalMark;

/// An answer to a question that the file does not raise is passed over, so one set can serve several files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecordingAnswers([Option<String>; RecordingQuestion::ALL.len()]);

impl RecordingAnswers {
    /// In the order of [`RecordingQuestion::ALL`].
    pub fn new(answers: [Option<String>; RecordingQuestion::ALL.len()]) -> Self {
        Self(answers)
    }

    pub fn of(link: &Link) -> Self {
        Self([&link.host, &link.column, &link.decimal, &link.unit, &link.time_unit].map(Option::clone))
    }

    pub fn store(self, link: &mut Link) {
        [link.host, link.column, link.decimal, link.unit, link.time_unit] = self.0;
    }

    pub fn get(&self, question: RecordingQuestion) -> Option<&str> {
        self.0[question as usize].as_deref().map(str::trim)
    }

    #[must_use]
    pub fn with(mut self, question: RecordingQuestion, answer: &str) -> Self {
        self.0[question as usize] = Some(answer.to_owned());
        self
    }

    pub fn given(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flatten().map(String::as_str)
    }

    pub(super) fn unit(&self, question: RecordingQuestion) -> Result<Option<TimeUnit>, RecordingCause> {
        self.read(question, &RecordingQuestion::UNITS, TimeUnit::named)
    }

    pub(super) fn decimal_mark(&self) -> Result<Option<DecimalMark>, RecordingCause> {
        self.read(RecordingQuestion::Decimal, &RecordingQuestion::DECIMAL_MARKS, |word| {
            match word.to_lowercase().as_str() {
                "point" | "." => Some(DecimalMark::Point),
                "comma" | "," => Some(DecimalMark::Comma),
                _ => None,
            }
        })
    }

    fn read<T>(
        &self,
        question: RecordingQuestion,
        known: &[&str],
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, RecordingCause> {
        let unknown = |word: &str| RecordingCause::UnknownAnswer {
            question,
            wanted: excerpt(word),
            candidates: known.iter().map(|&word| word.to_owned()).collect(),
        };
        self.get(question).map(|word| read(word).ok_or_else(|| unknown(word))).transpose()
    }
}
