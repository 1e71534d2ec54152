//! `hitlab hub` and `hitlab cloud` as real processes on loopback.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use hitlab_online::hub::{
    FriendRequest, HubClient, HubInvite, HubRefusal, HubReply, HubRequest, HubRole, HubService, HubStore, HubVisit,
    PostedStudyId, SaveHash, SaveRequest, StudyRequest,
};
use hitlab_online::transport::{Identity, PlayerKey};
use hitlab_sim::time::Instant;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::crowd;
use crate::program::Ran;

/// A folder in which a hub runs, and in which every command keeps its log.
pub struct Site {
    folder: TempDir,
    hub: Child,
}

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hitlab"));
    command.args(line.split(' ')).current_dir(folder).env("XDG_DATA_HOME", folder.join("logs")).stdin(Stdio::null());
    command
}

fn start_hub(folder: &Path) -> Child {
    let mut hub = command(folder, "hub --bind 127.0.0.1:0 --data data --invite-file invite.txt");
    let errors = fs::File::options().append(true).create(true).open(folder.join("hub.err")).unwrap();
    let (mut hub, mut line) = (hub.stdout(Stdio::piped()).stderr(errors).spawn().unwrap(), String::new());
    BufReader::new(hub.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert!(line.starts_with("listening on 127.0.0.1:"), "{:?}", fs::read_to_string(folder.join("hub.err")));
    hub
}

impl Site {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { hub: start_hub(folder.path()), folder }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Every file under a folder, by its path from there.
    pub fn texts(&self, folder: &str) -> BTreeMap<String, String> {
        let mut texts = BTreeMap::new();
        for entry in fs::read_dir(self.path(folder)).into_iter().flatten().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            if entry.file_type().unwrap().is_dir() {
                let inner = self.texts(&format!("{folder}/{name}"));
                texts.extend(inner.into_iter().map(|(inner, text)| (format!("{name}/{inner}"), text)));
            } else if entry.file_type().unwrap().is_file() {
                texts.insert(name, fs::read_to_string(entry.path()).unwrap());
            }
        }
        texts
    }

    pub fn run(&self, line: &str) -> Ran {
        let output = command(self.folder.path(), line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn cloud(&self, identity: &str, words: &str) -> Ran {
        self.run(&format!("cloud {words} --hub invite.txt --identity {identity}"))
    }

    #[track_caller]
    pub fn cloud_json(&self, identity: &str, words: &str) -> Value {
        let ran = self.cloud(identity, &format!("{words} --json"));
        assert_eq!(ran.code, Some(0), "{words}: {}", ran.stderr);
        serde_json::from_str(&ran.stdout).unwrap()
    }

    /// On Unix this is `kill -9`.
    pub fn kill_and_restart(&mut self, meanwhile: impl FnOnce(&Path)) {
        self.hub.kill().unwrap();
        self.hub.wait().unwrap();
        meanwhile(self.folder.path());
        self.hub = start_hub(self.folder.path());
    }

    fn invite(&self) -> HubInvite {
        fs::read_to_string(self.path("invite.txt")).unwrap().parse().unwrap()
    }

    fn client(&self, identity: &Identity) -> HubClient {
        let client = HubClient::connect(identity.clone(), self.invite(), HubVisit::of(HubRole::Errand), || ());
        client.wait_online().unwrap();
        client
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        drop(self.hub.kill());
        drop(self.hub.wait());
    }
}

#[test]
fn killed_during_writes_the_hub_has_every_friendship_and_save_that_it_acknowledged() {
    let (mut site, identities) = (Site::new(), [(); 7].map(|()| Identity::random()));
    let (mut saved, mut friends, mut cut_short, hub) = (Vec::new(), Vec::new(), 0, site.invite().hub);
    for round in 0..3 {
        let (me, others) = (site.client(&identities[0]), [1, 2].map(|one| site.client(&identities[2 * round + one])));
        let mut writes = Vec::<HubRequest>::new();
        // More than the hub takes at once, so it is still at work when it is killed.
        for number in 0..600 {
            let name = format!("{round}/{number}").try_into().unwrap();
            writes.push(SaveRequest::Put { name, bytes: vec![number as u8; 6000], replaces: None }.into());
        }
        for (other, place) in others.iter().zip([3 + round, 12]) {
            other.call(FriendRequest::Add(me.snapshot().view.me.id)).unwrap();
            writes.insert(place, FriendRequest::Add(other.snapshot().view.me.id).into());
        }
        let mut pending = Vec::from_iter(writes.iter().map(|write| me.ask(write.clone()))).into_iter();
        let mut replies: Vec<_> = pending.by_ref().take(7 + 6 * round).map(|reply| reply.wait().ok()).collect();
        site.kill_and_restart(|_| ());
        replies.extend(pending.map(|reply| reply.poll().and_then(Result::ok)));
        for (write, reply) in writes.into_iter().zip(replies) {
            match (write, reply) {
                (HubRequest::Save(SaveRequest::Put { name, bytes, .. }), Some(_)) => saved.push((name, bytes)),
                (HubRequest::Friend(FriendRequest::Add(other)), Some(_)) => friends.push(other),
                _ => cut_short += 1,
            }
        }
    }
    assert!(cut_short > 0 && saved.len() > 30 && friends.len() >= 5, "{cut_short} {} {friends:?}", saved.len());
    let me = site.client(&identities[0]);
    assert_eq!(site.invite().hub, hub);
    assert!(friends.iter().all(|id| me.snapshot().view.friends.iter().any(|friend| friend.person.id == *id)));
    for (name, bytes) in saved {
        let Ok(HubReply::Save(save, kept)) = me.call(SaveRequest::Get(name.clone())) else { panic!("{name} is lost") };
        assert!(kept == bytes && save.hash == SaveHash::of(&bytes), "{name}");
    }
}

#[test]
fn the_operator_lists_removes_revokes_and_renews_while_it_runs_and_no_secret_is_printed() {
    let mut site = Site::new();
    let (mut printed, mut secrets) = (String::new(), Vec::new());
    let mut expect = |site: &Site, line: &str, code: i32, words: &str| {
        secrets.push(site.invite().reveal());
        let ran = site.run(line);
        printed += &format!("{}{}", ran.stdout, ran.stderr);
        assert!(ran.code == Some(code) && (ran.stdout + &ran.stderr).contains(words), "{line}: {}", ran.stderr);
    };
    let list = |invite: &str, identity: &str| format!("cloud list --hub {invite} --identity {identity}");
    fs::copy(site.path("invite.txt"), site.path("old.txt")).unwrap();
    expect(&site, &list("old.txt", "ada"), 0, "Player #1");
    expect(&site, &list("old.txt", "ben"), 0, "Player #2");
    expect(&site, "hub --bind 127.0.0.1:0 --data data --invite-file other.txt", 1, "another hub is running");
    expect(&site, "hub --data data --invite-file data/hub.sqlite --overwrite", 2, "would replace");
    expect(&site, "hub remove Player --data data", 1, "Player #1, Player #2");
    expect(&site, "hub remove 2 --data data", 0, "Player #2 is removed");
    expect(&site, &list("invite.txt", "ben"), 1, "was removed");
    expect(&site, &list("old.txt", "cat"), 1, "no longer valid");
    expect(&site, "hub revoke --data data", 0, "revoked");
    site.kill_and_restart(|_| ());
    expect(&site, &list("invite.txt", "cat"), 1, "no longer valid");
    expect(&site, &list("invite.txt", "ada"), 0, "Player #1");
    expect(&site, "hub renew --data data", 0, "has rewritten");
    expect(&site, &list(&site.invite().reveal()[..70], "cat"), 2, "cut short");
    expect(&site, &list("invite.txt", "cat"), 0, "Player #3");
    expect(&site, "hub members --data elsewhere", 1, "no hub keeps its data here");
    let members: Value = serde_json::from_str(&site.run("hub members --data data --json").stdout).unwrap();
    let removed = json!({ "id": 2, "name": "Player", "machines": 1, "stored_bytes": 0, "removed": true });
    assert_eq!(members["members"][1], removed);

    printed.extend(site.texts("logs").into_values().chain(fs::read_to_string(site.path("hub.err"))));
    secrets.push(fs::read_to_string(site.path("ada/identity.key")).unwrap());
    for secret in secrets {
        assert!(secret.as_bytes()[30..].windows(16).all(|part| !printed.contains(str::from_utf8(part).unwrap())));
    }
    #[cfg(unix)]
    for file in ["invite.txt", "data/hub.sqlite", "data/hub.sqlite-wal"] {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(site.path(file)).unwrap()) & 0o77, 0, "{file}");
    }
}

#[test]
fn a_database_and_an_invite_of_version_1_open_whole() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("hub.sqlite");
    fs::write(&file, include_bytes!("formats/hub-1.sqlite")).unwrap();
    let mut hub = HubService::new(HubStore::open(&file).unwrap()).unwrap();
    let invite: HubInvite = include_str!("formats/hub-invite-1.txt").parse().unwrap();
    assert_eq!(hub.store().invite_at(invite.address.clone()).unwrap(), invite);

    let [blue, red, removed] = [1, 2, 3].map(|byte| PlayerKey([byte; 32]));
    let view = hub.view(blue).unwrap();
    assert_eq!((view.me.to_string(), view.friends[0].person.to_string()), ("Blue #1".to_owned(), "Red #2".to_owned()));
    assert_eq!(Vec::from_iter(view.party.unwrap().members.iter().map(|mate| mate.key)), [red, blue]);
    assert_eq!(hub.view(removed), Err(HubRefusal::Removed));
    let mut ask = |request: HubRequest| hub.answer(Instant::ZERO, blue, request).unwrap();
    let save = ask(SaveRequest::Get("presets/mine.ron".to_owned().try_into().unwrap()).into());
    assert!(matches!(save, HubReply::Save(_, bytes) if bytes == b"Loadout(name: \"Mine\")\n"));
    assert_eq!(ask(StudyRequest::ResultOf(PostedStudyId(1), 0).into()), HubReply::StudyResult(vec![2]));
}

#[test]
fn the_benchmarks_crowd_is_matched_with_no_party_split() {
    let measured = crowd::measure(20);
    assert!(measured.is_sound(), "{measured}");
}

#[test]
#[ignore = "opens thousands of sockets, and takes both cores for a minute"]
fn a_large_crowd_stays_connected_and_no_party_is_split() {
    let measured = crowd::measure(crowd::players());
    println!("{measured}\nunder 5 s: {}", measured.meets_the_goal());
    assert!(measured.is_sound());
}
