//! `hitlab study`, and the files of its first format.

use std::fs;
use std::path::Path;

use hitlab_lab::study::{Sitting, StudyFile, StudyResult};
use hitlab_schema::Asset;

use crate::program::{hitlab, hitlab_json};

pub const STUDY_1: &str = include_str!("formats/study-1.ron");
pub const RESULT_1: &str = include_str!("formats/result-1.ron");

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[test]
fn a_study_and_a_result_of_format_1_still_belong_together() {
    let (study, result) = (StudyFile::from_text(STUDY_1).unwrap(), StudyResult::from_text(RESULT_1).unwrap());
    let mut sitting = Sitting::new(study, 0);
    assert_eq!(sitting.next_trial().unwrap().view().weapon().damage.base % 10.0, 0.0);
    assert!(sitting.resume(result) && sitting.result().is_finished());
}

#[test]
fn a_study_is_made_of_two_weapons_or_two_profiles_and_of_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let new = |a, b, name: &str, more: &[&str]| {
        hitlab(&[&["study", "new", a, b, "--out", text(&folder.path().join(name))], more].concat())
    };
    assert_eq!(new("carbine", "smg", "guns.ron", &[]).code, Some(0));
    assert_eq!(new("default", "arena", "aim.ron", &["--with", "revolver"]).code, Some(0));
    assert_eq!(hitlab(&["check", text(folder.path())]).code, Some(0));
    for (refused, cause) in [
        (new("carbine", "arena", "no.ron", &[]), "must be two weapons or two aim profiles"),
        (new("carbin", "smg", "no.ron", &[]), "did you mean `carbine`"),
        (new("carbine", "smg", "no.ron", &["--rounds", "5"]), "it must be even"),
        (hitlab(&["study", "report", text(&folder.path().join("guns.ron"))]), "this is the study itself"),
    ] {
        assert!(refused.code != Some(0) && refused.stderr.contains(cause), "{}", refused.stderr);
    }
    assert!(!folder.path().join("no.ron").exists());
}

#[test]
fn a_report_counts_each_tester_once_and_refuses_another_study() {
    let (folder, result) = (tempfile::tempdir().unwrap(), StudyResult::from_text(RESULT_1).unwrap());
    let write = |name: &str, result: StudyResult| fs::write(folder.path().join(name), result.to_text()).unwrap();
    let tester = |number: u32| StudyResult { tester: format!("{number:016x}"), ..result.clone() };
    fs::write(folder.path().join("study.ron"), STUDY_1).unwrap();
    (0..10).for_each(|number| write(&format!("{number}.ron"), tester(number % 5)));
    let report = || hitlab_json(&["study", "report", text(folder.path())]);
    assert_eq!((&report()["testers"], &report()["verdict"]), (&5.into(), &"not_enough_testers".into()));

    write("sixth.ron", tester(5));
    let report = report();
    assert_eq!((&report["verdict"], &report["preference"]), (&"prefers_b".into(), &0.0.into()));
    assert!(report["preference_ci95"][1].as_f64().unwrap() < 0.5 && report["figures"][0]["b"] == 0.75);
    assert!(hitlab(&["study", "report", text(folder.path())]).stdout.contains("Testers prefer B (Heavy)"));

    write("stray.ron", StudyResult { study: "0".repeat(16), ..tester(6) });
    let refused = hitlab(&["study", "report", text(folder.path())]);
    assert!(refused.code == Some(1) && refused.stderr.contains("stray.ron: this is a result of another study"));
}
