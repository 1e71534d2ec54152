//! The log file: what it keeps out, and how large it gets.

use std::path::Path;

use hitlab_online::transport::{Identity, Invite, InviteKey};

use crate::platform::log::{self, OrLog};

fn logging(folder: &Path, events: impl FnOnce()) -> String {
    tracing::subscriber::with_default(log::subscriber(folder), events);
    log::read(folder).unwrap()
}

#[test]
fn an_invite_or_a_key_that_an_error_quotes_is_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let invite =
        Invite { address: "127.0.0.1:4777".to_owned(), key: Some(InviteKey::random(Identity::random().key())) }
            .reveal();
    let key = invite.rsplit('/').next().unwrap();
    let text = logging(folder.path(), || {
        Err::<(), _>(format!("cannot open \"{invite}\": no such file")).or_log();
        tracing::warn!("127.0.0.1:4777/{key}, in weapons/a-long-name-for-a-select-fire-rifle.ron");
        tracing::debug!("a packet");
        tracing::warn!(target: "iroh::socket", "a packet");
    });
    assert!(!text.contains(key) && !text.contains("hitlab://") && !text.contains("a packet"), "{text}");
    assert!(!text.contains(char::from(27)), "a log is plain text: {text}");
    assert!(text.contains("cannot open \"(an invite) no such file"), "{text}");
    assert!(text.contains("4777/(a key), in weapons/a-long-name-for-a-select-fire-rifle.ron\n"), "{text}");
}

#[test]
fn a_flood_leaves_two_files_of_a_mebibyte_at_most_that_end_with_the_newest_event() {
    let folder = tempfile::tempdir().unwrap();
    let text = logging(folder.path(), || {
        (0..400).for_each(|_| tracing::warn!("{}", "é ".repeat(5000)));
        tracing::warn!("the last");
    });
    let sizes: Vec<u64> =
        folder.path().read_dir().unwrap().map(|file| file.unwrap().metadata().unwrap().len()).collect();
    assert!(sizes.len() == 2 && sizes.iter().all(|size| *size <= 1 << 20), "{sizes:?}");
    assert!(text.ends_with("the last\n"));
}

/// The panic hook belongs to the whole process, so this test starts itself again as another one.
#[test]
fn a_panic_is_logged_with_its_place() {
    if let Some(folder) = std::env::var_os("HITLAB_TEST_LOG_FOLDER") {
        log::start(folder.as_ref());
        panic!("a planted fault");
    }
    let folder = tempfile::tempdir().unwrap();
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    again.arg("a_panic_is_logged_with_its_place").env("HITLAB_TEST_LOG_FOLDER", folder.path()).output().unwrap();
    let text = log::read(folder.path()).unwrap();
    assert!(text.contains("a planted fault") && text.contains(file!()), "{text}");
}
