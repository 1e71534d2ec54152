//! Bots and a server that meet through a hub on loopback.

use tempfile::TempDir;

use super::running::{Process, STEADY_FIRE, assert_hits_are_confirmed, paths};
use crate::program::hitlab;

struct LocalHub {
    _process: Process,
    folder: TempDir,
}

impl LocalHub {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let [data, invite] = ["data", "hub.txt"].map(|name| folder.path().join(name).display().to_string());
        let mut process =
            Process::of_hitlab(&["hub", "--bind", "127.0.0.1:0", "--data", &data, "--invite-file", &invite]);
        process.listening_address();
        Self { _process: process, folder }
    }

    fn member(&self, command: &str, name: &str, arguments: &[&str]) -> Process {
        let [invite, identity] = ["hub.txt", name].map(|name| self.folder.path().join(name).display().to_string());
        Process::of_hitlab(&[&[command, "--hub", &invite, "--identity", &identity, "--name", name], arguments].concat())
    }

    fn bot(&self, name: &str, arguments: &[&str]) -> Process {
        self.member("bot", name, &[&["--quick-match", "--json", "--seconds", "4"], arguments].concat())
    }
}

#[test]
fn one_of_two_bots_hosts_and_one_that_hides_its_address_is_relayed() {
    let hub = LocalHub::start();
    let reports = [hub.bot("Ann", &["--relay-only"]), hub.bot("Bo", &[])].map(Process::report);
    assert_eq!(reports.each_ref().map(|report| &report["path"]), ["relayed", "host"]);
    assert!(reports.iter().all(|report| report["confirmed"].as_u64() > Some(0)), "{reports:?}");
}

#[test]
fn quick_match_picks_a_registered_server_which_takes_nobody_else() {
    let hub = LocalHub::start();
    let mut server = hub.member("serve", "Office", STEADY_FIRE);
    let address = server.listening_address();
    assert!(address.ip().is_loopback());
    let stranger = hitlab(&["bot", &address.to_string(), "--seconds", "1"]);
    assert!(stranger.code == Some(1) && stranger.stderr.contains("takes only players"), "{}", stranger.stderr);

    let reports = ["Ann", "Bo"].map(|name| hub.bot(name, &[])).map(Process::report);
    assert_eq!(paths(&reports), ["direct", "direct"]);
    assert_hits_are_confirmed(&reports);
    ["Ann left", "Bo left"].into_iter().for_each(|news| server.says(news));
}

#[test]
fn the_hubs_flags_come_together() {
    for line in ["--hub h --identity i", "--hub h --quick-match", "--quick-match", "no-port --relay-only"] {
        let arguments: Vec<&str> = ["bot", "--seconds", "1"].into_iter().chain(line.split(' ')).collect();
        let ran = hitlab(&arguments);
        assert!(ran.code == Some(2) && ran.stderr.contains("Usage:"), "{line}: {}", ran.stderr);
    }
}
