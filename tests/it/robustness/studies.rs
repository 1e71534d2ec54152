//! Studies and their results under the fuzzer. What is accepted is played, or reported on.

use hitlab_import::text::preview;
use hitlab_lab::study::{Sitting, StudyFigure, StudyFile, StudyPool, StudyResult};
use hitlab_schema::Asset;
use hitlab_sim::game::input::Input;
use hitlab_sim::time::ms;
use rand::RngExt;
use rand_pcg::Pcg64;

use super::fuzzer::fuzz;
use super::mutation::{change_value, damaged_text};
use crate::studies::{RESULT_1, STUDY_1};

fn damaged<A: Asset>(text: &str, random: &mut Pcg64) -> Option<A> {
    if random.random() {
        return A::from_text(&preview(&damaged_text(text, random))).ok();
    }
    let mut value = A::from_text(text).unwrap().to_value();
    change_value(&mut value, A::SCHEMA, None, random);
    A::checked(&value).ok()
}

#[test]
fn fuzz_studies() {
    fuzz(200, |random| {
        let Some(study) = damaged::<StudyFile>(STUDY_1, random) else { return false };
        let mut trial = Sitting::new(study, random.random()).next_trial().unwrap();
        trial.step(ms(100), Input { fire: true, ..Input::default() });
        trial.view().me.is_some()
    });
}

#[test]
fn fuzz_results_of_studies() {
    fuzz(1000, |random| {
        let Some(result) = damaged::<StudyResult>(RESULT_1, random) else { return false };
        let mut pool = StudyPool::default();
        for tester in 0..random.random_range(1..8) {
            pool.add(result.file_name(), StudyResult { tester: format!("{tester:016x}"), ..result.clone() }).unwrap();
        }
        let report = pool.report().unwrap();
        assert!(report.preference.is_none_or(|share| (0.0..=1.0).contains(&share.value)));
        assert!(report.json().is_object() && !report.order_text().is_empty());
        assert!(!report.figures.iter().flat_map(StudyFigure::cells).any(|cell| cell.contains("NaN")));
        true
    });
}
