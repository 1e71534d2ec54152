//! Gathers the results of one study, with one for each tester.

use super::report::StudyReport;
use super::result::StudyResult;

#[derive(Clone, Default)]
pub struct StudyPool {
    /// Each with where it came from.
    results: Vec<(String, StudyResult)>,
    /// The sources that were left out because another has their tester, with the reason.
    repeats: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{refused}: this is a result of another study ({its}) than {first} ({ours}); report each study by itself")]
pub struct OtherStudy {
    refused: String,
    its: String,
    first: String,
    ours: String,
}

impl StudyPool {
    /// Of one tester's results the first finished one counts. `source` names it in messages.
    pub fn add(&mut self, source: String, result: StudyResult) -> Result<(), OtherStudy> {
        if let Some((first, ours)) = self.results.first().filter(|(_, ours)| !ours.is_of_the_study_of(&result)) {
            let [its, ours] =
                [&result, ours].map(|of| format!("{} against {}, {}", of.names[0], of.names[1], of.study));
            return Err(OtherStudy { refused: source, its, first: first.clone(), ours });
        }
        let mut added = (source, result);
        let Some(kept) = self.results.iter_mut().find(|(_, known)| known.tester == added.1.tester) else {
            self.results.push(added);
            return Ok(());
        };
        if added.1.rounds.len() > kept.1.rounds.len() {
            std::mem::swap(kept, &mut added);
        }
        let note = format!("{} is left out: {} is from the same tester", added.0, kept.0);
        if added.0 != kept.0 && !self.repeats.contains(&note) {
            self.repeats.push(note);
        }
        Ok(())
    }

    /// `None` while the pool is empty.
    pub fn report(&self) -> Option<StudyReport> {
        let (_, any) = self.results.first()?;
        let (finished, unfinished): (Vec<_>, Vec<_>) = self.results.iter().partition(|(_, it)| it.is_finished());
        let unfinished = unfinished.iter().map(|(source, result)| {
            format!("{source} is left out: it has {} of {} rounds", result.rounds.len(), result.planned_rounds)
        });
        let mut testers: Vec<&StudyResult> = finished.iter().map(|(_, result)| result).collect();
        // Sums then do not depend on the order of the files.
        testers.sort_by(|a, b| a.tester.cmp(&b.tester));
        Some(StudyReport::of(any, &testers, self.repeats.iter().cloned().chain(unfinished).collect()))
    }
}
