//! A study by way of a real hub on loopback.

use hitlab_lab::study::{StudyFile, StudyResult};
use hitlab_schema::Asset;
use serde_json::Value;

use super::hub::Site;
use crate::program::Ran;
use crate::studies::{RESULT_1, STUDY_1};

fn study(site: &Site, identity: &str, words: &str) -> Ran {
    site.run(&format!("study {words} --hub invite.txt --identity {identity} --json"))
}

#[track_caller]
fn json(ran: Ran) -> Value {
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    serde_json::from_str(&ran.stdout).unwrap()
}

#[test]
fn a_study_is_posted_fetched_answered_once_by_each_member_and_collected_by_its_owner_alone() {
    let site = Site::new();
    site.write("study.ron", STUDY_1);
    site.write("ann.ron", RESULT_1);
    let (file, ann) = (StudyFile::from_text(STUDY_1).unwrap(), StudyResult::from_text(RESULT_1).unwrap());
    // A result whose order is not its tester's is left out.
    let tester = (0..64).map(|number| format!("{number:016x}")).find(|it| file.order(it) == file.order(&ann.tester));
    site.write("other.ron", &StudyResult { tester: tester.unwrap(), ..ann }.to_text());
    assert!(study(&site, "ann", "send ann.ron").stderr.contains("this study is not on the hub"));
    let number = json(study(&site, "owner", "post study.ron"))["number"].clone();
    json(study(&site, "ann", &format!("fetch {number} --out fetched.ron")));
    // A copy that is posted later gets nobody's result.
    json(study(&site, "ann", "post fetched.ron"));
    assert_eq!(json(study(&site, "ann", "send ann.ron"))["number"], number);
    assert!(study(&site, "ann", "send other.ron").stderr.contains("already sent a result"));
    json(study(&site, "bo", "send other.ron"));

    let collect = format!("collect {number} --out results");
    assert!(study(&site, "bo", &collect).stderr.contains("only the study's owner"));
    assert_eq!(json(study(&site, "owner", &collect))["new"], 2);
    let again = json(study(&site, "owner", &collect.replace("collect", "withdraw")));
    assert_eq!((&again["results"], &again["new"]), (&2.into(), &0.into()));
    assert_eq!(json(site.run("study report results --json"))["testers"], 2);
    assert_eq!(json(study(&site, "bo", "list"))["studies"].as_array().unwrap().len(), 1);
}
