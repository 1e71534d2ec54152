//! `hitlab cloud` against a real hub: two machines, conflicts, and files that must not travel.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use super::hub::Site;

fn contents(site: &Site, folder: &str) -> BTreeSet<String> {
    site.texts(folder).into_values().collect()
}

fn set(texts: &[&str]) -> BTreeSet<String> {
    texts.iter().map(|text| (*text).to_owned()).collect()
}

#[test]
fn two_linked_machines_share_saves_and_a_conflict_keeps_both_copies_in_either_direction() {
    let site = Site::new();
    site.write("desk/aim.ron", "first");
    site.write("desk/loadouts/it's 設定.ron", "");
    assert_eq!(site.cloud_json("ada", "push desk")["files"], 2);
    assert_eq!(site.cloud_json("ada-2", "pull laptop")["files"], 0, "it is still another member");
    let code = site.cloud_json("ada", "link")["code"].as_str().unwrap().to_owned();
    assert_eq!(site.cloud_json("ada-2", &format!("link {code}"))["member"]["id"], 1);
    site.cloud_json("ada-2", "pull laptop");
    assert_eq!(site.texts("laptop"), site.texts("desk"));

    // A change on one side is no conflict, and the other side's old file does not undo it.
    site.write("desk/aim.ron", "second");
    assert_eq!(site.cloud_json("ada", "pull desk")["out_of_step"], json!(["aim.ron"]));
    assert_eq!(site.cloud_json("ada", "push desk")["conflicts"], json!([]));
    assert_eq!(site.cloud_json("ada-2", "push laptop")["transferred"], 0);
    site.cloud_json("ada-2", "pull laptop");
    assert_eq!(contents(&site, "laptop"), set(&["", "second"]));

    let mut expected = vec![""];
    for (first, then, desk, laptop) in [("push", "pull", "a", "b"), ("pull", "push", "c", "d")] {
        site.write("desk/aim.ron", desk);
        site.write("laptop/aim.ron", laptop);
        site.cloud_json("ada", "push desk");
        assert_eq!(site.cloud_json("ada-2", &format!("{first} laptop"))["conflicts"][0]["file"], "aim.ron");
        assert_eq!(site.texts("laptop")["aim.ron"], laptop);
        assert_eq!(site.cloud_json("ada-2", &format!("{then} laptop"))["conflicts"], json!([]));
        site.cloud_json("ada", "pull desk");
        assert_eq!(site.texts("laptop"), site.texts("desk"));
        assert_eq!(contents(&site, "desk"), set(&[&expected[..], &[desk, laptop]].concat()));
        // The other is edited over in the next round.
        expected.push(laptop);
    }
}

#[test]
fn a_hub_put_back_from_a_backup_does_not_undo_newer_work() {
    let mut site = Site::new();
    let copy = |from: &'static str, to: &'static str| {
        move |folder: &std::path::Path| {
            fs::create_dir_all(folder.join(to)).unwrap();
            for file in fs::read_dir(folder.join(from)).unwrap().map(Result::unwrap) {
                fs::copy(file.path(), folder.join(to).join(file.file_name())).unwrap();
            }
        }
    };
    site.write("desk/aim.ron", "old");
    site.cloud_json("ada", "push desk");
    site.kill_and_restart(copy("data", "backup"));
    site.write("desk/aim.ron", "new");
    site.cloud_json("ada", "push desk");
    site.kill_and_restart(copy("backup", "data"));
    site.cloud_json("ada", "pull desk");
    assert_eq!((site.texts("desk")["aim.ron"].as_str(), contents(&site, "desk")), ("new", set(&["new", "old"])));
}

#[cfg(unix)]
#[test]
fn keys_links_and_bad_names_stay_behind_and_a_pull_never_leaves_its_folder() {
    let site = Site::new();
    for name in ["Aim.ron", "a\\b:c?.ron", "linked/a", "clash/a", "plain", "bell\u{7}", ".git/config"] {
        site.write(&format!("desk/{name}"), name);
    }
    site.write("outside/a", "not a save");
    site.write("desk/large", &"a".repeat((8 << 20) + 1));
    fs::copy(site.path("invite.txt"), site.path("desk/hub.txt")).unwrap();
    std::os::unix::fs::symlink("../outside", site.path("desk/out")).unwrap();
    let pushed = site.cloud("desk/me", "push desk");
    assert_eq!(pushed.code, Some(1));
    assert!(
        ["bell\\u0007: its name", "large: it is larger", "out: it is a symbolic"]
            .iter()
            .all(|it| pushed.stderr.contains(it))
    );
    assert!(pushed.stdout.contains("hub.txt is a key") && pushed.stdout.contains("me/identity.key is a key"));

    site.write("laptop/clash", "a file, where the hub has a folder");
    std::os::unix::fs::symlink("../outside", site.path("laptop/linked")).unwrap();
    std::os::unix::fs::symlink("../outside/new", site.path("laptop/plain")).unwrap();
    let pulled = site.cloud("desk/me", "pull laptop");
    assert!(pulled.code == Some(1) && pulled.stderr.contains("Files left out: 3"), "{}", pulled.stderr);
    assert_eq!(Vec::from_iter(site.texts("laptop").into_keys()), ["Aim.ron", "a\\b:c?.ron", "clash"]);
    assert_eq!(contents(&site, "outside"), set(&["not a save"]));
}
