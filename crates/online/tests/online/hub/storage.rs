//! Cloud saves, studies, their limits, and the database's file.

use hitlab_online::hub::limits::{MAX_SAVES, MAX_STUDIES, MAX_UPLOAD_BYTES, QUOTA_BYTES};
use hitlab_online::hub::{
    CloudSave, HubCaption, HubRefusal, HubReply, HubStore, HubStoreError, SaveHash, SaveName, SaveRequest, StudyRequest,
};

use super::rig::Rig;

pub fn name(text: &str) -> SaveName {
    text.to_owned().try_into().unwrap()
}

pub fn put(file: &str, text: &str, replaces: Option<&str>) -> SaveRequest {
    SaveRequest::Put {
        name: name(file),
        bytes: text.into(),
        replaces: replaces.map(|old| SaveHash::of(old.as_bytes())),
    }
}

fn saves(rig: &mut Rig, member: u8) -> Vec<(String, String)> {
    let HubReply::Saves(saves) = rig.tell(member, SaveRequest::List) else { panic!() };
    let read = |save: CloudSave| match rig.tell(member, SaveRequest::Get(save.name)) {
        HubReply::Save(save, bytes) => (save.name.to_string(), String::from_utf8(bytes).unwrap()),
        other => panic!("{other:?}"),
    };
    saves.into_iter().map(read).collect()
}

#[test]
fn one_member_can_neither_read_nor_change_anothers_saves() {
    let mut rig = Rig::of(2);
    rig.befriend(1, 2);
    rig.tell(1, put("aim.ron", "mine", None));
    assert_eq!(saves(&mut rig, 2), []);
    for request in [SaveRequest::Get(name("aim.ron")), SaveRequest::Delete(name("aim.ron"))] {
        assert_eq!(rig.ask(2, request), Err(HubRefusal::NoSuchSave));
    }
    rig.tell(2, put("aim.ron", "theirs", Some("mine")));
    assert_eq!(saves(&mut rig, 1), [("aim.ron".to_owned(), "mine".to_owned())]);
}

#[test]
fn a_save_that_did_not_see_the_last_one_is_kept_beside_it_once() {
    let mut rig = Rig::of(1);
    rig.tell(1, put("a/aim.ron", "first", None));
    rig.tell(1, put("a/aim.ron", "second", Some("first")));
    let HubReply::Stored(copy) = rig.tell(1, put("a/aim.ron", "rival", Some("first"))) else { panic!() };
    assert_eq!(rig.tell(1, put("a/aim.ron", "rival", None)), HubReply::Stored(copy.clone()));
    assert!(copy.name.as_str().starts_with("a/aim (conflict ") && copy.name.as_str().ends_with(").ron"));

    // The copy is someone's work too.
    rig.tell(1, put(copy.name.as_str(), "edited", Some("rival")));
    rig.tell(1, put("a/aim.ron", "rival", Some("edited")));
    let mut texts: Vec<_> = saves(&mut rig, 1).into_iter().map(|(_, text)| text).collect();
    texts.sort();
    assert_eq!(texts, ["edited", "rival", "second"]);
}

#[test]
fn no_name_leads_out_of_the_folder_on_any_system() {
    for text in
        ["", "/etc/passwd", "../a", "a/../../b", "a//b", "a/", ".", "a\0", "a\nb", ".GIT/hooks/a", &"a".repeat(201)]
    {
        assert!(SaveName::try_from(text.to_owned()).is_err(), "{text:?}");
        assert!(postcard::from_bytes::<SaveName>(&postcard::to_stdvec(text).unwrap()).is_err());
    }
    for text in ["..\\a", "C:/a", "a:stream", "NUL", "a/com1.txt", "aux .ron", "a.", ".. ", "a?", "git~1/config"] {
        assert!(!name(text).suits_windows(), "{text:?}");
    }
    for text in
        ["console.ron", "com10", ".hidden", "it's; ok/設定.ron", &"é".repeat(100), &format!("{}/a", "b".repeat(198))]
    {
        for copy in name(text).conflict_copies(SaveHash::of(b"")).take(2).chain([name(text)]) {
            assert!(copy.suits_windows() && name(copy.as_str()) == copy, "{copy}");
        }
    }
}

#[test]
fn past_a_limit_nothing_is_stored_and_nothing_lost() {
    let mut rig = Rig::of(2);
    let large = |file: &str, bytes: usize| SaveRequest::Put { name: name(file), bytes: vec![0; bytes], replaces: None };
    assert_eq!(rig.ask(1, large("a", MAX_UPLOAD_BYTES + 1)), Err(HubRefusal::TooLarge));
    rig.tell(1, put("kept", "1", None));
    for file in 0..QUOTA_BYTES / MAX_UPLOAD_BYTES {
        rig.tell(1, large(&file.to_string(), MAX_UPLOAD_BYTES - usize::from(file == 0)));
    }
    let study = || StudyRequest::Post { title: HubCaption::default(), bytes: vec![1] };
    assert_eq!(rig.ask(1, put("kept", "22", Some("1"))), Err(HubRefusal::OverQuota));
    assert_eq!(rig.ask(1, study()), Err(HubRefusal::OverQuota));
    assert!(matches!(rig.tell(1, SaveRequest::Get(name("kept"))), HubReply::Save(_, bytes) if bytes == b"1"));

    (0..MAX_SAVES).for_each(|file| drop(rig.tell(2, large(&file.to_string(), 0))));
    (0..MAX_STUDIES).for_each(|_| drop(rig.tell(2, study())));
    assert_eq!(
        (rig.ask(2, large("a", 0)), rig.ask(2, study())),
        (Err(HubRefusal::ListFull), Err(HubRefusal::ListFull))
    );
}

#[test]
fn each_tester_sends_one_result_and_only_the_owner_reads_it() {
    let mut rig = Rig::of(3);
    let post = StudyRequest::Post { title: HubCaption::new("Two curves"), bytes: vec![7] };
    let HubReply::Posted(study) = rig.tell(1, post) else { panic!() };
    for (member, tester) in [(3, 0), (2, 1), (3, 0)] {
        assert_eq!(rig.tell(member, StudyRequest::Fetch(study)), HubReply::Study { tester, bytes: vec![7] });
    }
    rig.tell(2, StudyRequest::Submit(study, vec![2]));
    rig.tell(2, StudyRequest::Submit(study, vec![2]));
    assert_eq!(rig.ask(2, StudyRequest::Submit(study, vec![3])), Err(HubRefusal::AlreadyAnswered));
    for request in [StudyRequest::Testers(study), StudyRequest::ResultOf(study, 1), StudyRequest::Withdraw(study)] {
        assert_eq!(rig.ask(3, request), Err(HubRefusal::NotOwner));
    }
    let HubReply::Studies(listed) = rig.tell(2, StudyRequest::List) else { panic!() };
    assert_eq!((listed[0].title.as_str(), listed[0].results, listed[0].is_answered), ("Two curves", 1, true));
    assert_eq!(rig.tell(1, StudyRequest::Testers(study)), HubReply::Testers(vec![1]));
    assert_eq!(rig.tell(1, StudyRequest::ResultOf(study, 1)), HubReply::StudyResult(vec![2]));
    rig.tell(1, StudyRequest::Withdraw(study));
    assert_eq!(rig.ask(3, StudyRequest::Submit(study, vec![3])), Err(HubRefusal::NoSuchStudy));
}

#[test]
fn a_later_releases_database_and_another_programs_are_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let [later, foreign, text] = ["later", "foreign", "text"].map(|name| folder.path().join(name));
    drop(HubStore::open(&later).unwrap());
    rusqlite::Connection::open(&later).unwrap().execute_batch("PRAGMA user_version = 99").unwrap();
    rusqlite::Connection::open(&foreign).unwrap().execute_batch("CREATE TABLE diary (page)").unwrap();
    std::fs::write(&text, "Dear diary, the carbine is too strong.".repeat(9)).unwrap();
    let contents = || [&later, &foreign, &text].map(|file| std::fs::read(file).unwrap());
    let before = contents();
    assert!(matches!(HubStore::open(&later), Err(HubStoreError::Newer(99))));
    assert!(matches!(HubStore::open(&foreign), Err(HubStoreError::Foreign)));
    assert!(matches!(HubStore::open(&text), Err(HubStoreError::Database(_))));
    assert!(before == contents());
}
