//! `hitlab serve` and `hitlab bot`, as processes on loopback.

use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use hitlab_sim::game::random::Seed;

use super::damage::{mangled, noise};
use super::running::{Process, STEADY_FIRE, assert_hits_are_confirmed};
use crate::program::{hitlab, hitlab_json};

struct Server {
    process: Process,
    address: SocketAddr,
}

fn bot(address: impl ToString, arguments: &[&str]) -> Process {
    Process::of_hitlab(&[&["bot", &address.to_string(), "--json"], arguments].concat())
}

impl Server {
    fn start(arguments: &[&str]) -> Self {
        let mut process = Process::of_hitlab(&[&["serve", "--bind", "127.0.0.1:0"], arguments].concat());
        Self { address: process.listening_address(), process }
    }

    #[track_caller]
    fn says(&mut self, words: &str) {
        self.process.says(words);
    }

    /// Only Linux tells it so simply.
    fn resident_kb(&self) -> Option<i64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.child.id())).ok()?;
        status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?.parse().ok()
    }
}

#[test]
fn two_bots_on_a_slowed_link_hit_each_other() {
    let server = Server::start(STEADY_FIRE);
    let reports = [(); 2].map(|()| bot(server.address, &["--seconds", "5", "--rtt", "80"])).map(Process::report);
    assert!(reports.iter().all(|report| report["rtt_ms"].as_f64() >= Some(80.0)), "{reports:?}");
    assert!(reports.iter().all(|report| report["path"] == "direct"), "{reports:?}");
    assert_hits_are_confirmed(&reports);
}

#[test]
fn a_bot_that_crashed_gets_its_place_back_by_its_identity_and_not_by_its_name() {
    let (mut server, folder) = (Server::start(&[]), tempfile::tempdir().unwrap());
    let (address, kept) = (format!("localhost:{}", server.address.port()), folder.path().join("ann"));
    let as_ann = ["--seconds", "60", "--name", "Ann", "--identity", kept.to_str().unwrap()];
    let first = bot(&address, &as_ann);
    server.says("Ann joined");
    drop(first);
    let _namesake = bot(&address, &as_ann[..4]);
    server.says("Ann 2 joined");
    let _again = bot(&address, &as_ann);
    server.says("Ann came back");

    let file = kept.join("identity.key");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(&file).unwrap()) & 0o077, 0);
    let cut = std::fs::read_to_string(&file).unwrap()[..60].to_owned();
    std::fs::write(&file, &cut).unwrap();
    let ran = hitlab(&[&["bot", &address], &as_ann[..]].concat());
    assert!(ran.code == Some(1) && ran.stderr.contains("identity.key") && !ran.stderr.contains(&cut[20..]));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), cut);
}

/// Passes one bot's datagrams on, until it finds the server's own address. All the while it sends bad ones, in the
/// bot's name and from elsewhere.
fn meddle(proxy: &UdpSocket, server: SocketAddr, stop: &AtomicBool) -> usize {
    let (mut random, mut buffer, mut client) = (Seed(6).stream(), [0; 2048], None);
    let (stranger, mut recorded, mut bytes) = (UdpSocket::bind("127.0.0.1:0").unwrap(), Vec::new(), 0);
    recorded.push(noise(&mut random, 1200));
    proxy.set_read_timeout(Some(Duration::from_millis(20))).unwrap();
    while !stop.load(Relaxed) {
        if let Ok((length, from)) = proxy.recv_from(&mut buffer) {
            let to = if from == server { client } else { Some(server) };
            to.into_iter().for_each(|to| _ = proxy.send_to(&buffer[..length], to));
            if from != server {
                client = Some(from);
                recorded.push(buffer[..length].to_vec());
            }
        }
        for socket in [proxy, &stranger].repeat(4) {
            let real = &recorded[random.below(recorded.len())];
            bytes += socket.send_to(&mangled(&mut random, real), server).unwrap_or(0);
        }
    }
    bytes
}

#[test]
fn bad_datagrams_and_a_killed_client_neither_stop_the_server_nor_disturb_the_others() {
    let (mut server, proxy, stop) =
        (Server::start(STEADY_FIRE), UdpSocket::bind("127.0.0.1:0").unwrap(), AtomicBool::new(false));
    let (address, through) = (server.address, proxy.local_addr().unwrap());
    let watched = std::thread::scope(|scope| {
        let meddler = scope.spawn(|| meddle(&proxy, address, &stop));
        let watched = scope.spawn(|| {
            let honest =
                [(through, "Ann"), (address, "Bo")].map(|(to, name)| bot(to, &["--seconds", "8", "--name", name]));
            server.says("Ann joined");
            server.says("Bo joined");
            let doomed = bot(address, &["--seconds", "60", "--name", "Cy"]);
            server.says("Cy joined");
            std::thread::sleep(Duration::from_secs(1));
            drop(doomed);
            let before = server.resident_kb();
            server.says("Cy timed out");
            (honest.map(Process::report), before.zip(server.resident_kb()))
        });
        let watched = watched.join();
        stop.store(true, Relaxed);
        (watched.unwrap(), meddler.join().unwrap())
    });
    let ((reports, resident_kb), bad_bytes) = watched;
    println!("{bad_bytes} bad bytes; resident kB {resident_kb:?}");
    assert!(server.process.child.try_wait().unwrap().is_none());
    // The minute of shots and ticks that it keeps is still filling.
    assert!(bad_bytes > 500_000 && resident_kb.is_none_or(|(before, after)| after - before < 4000), "{resident_kb:?}");
    assert_hits_are_confirmed(&reports);
}

#[cfg(unix)]
#[test]
fn a_private_server_prints_no_token_follows_its_files_and_stops_cleanly() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let [file, weapon] = ["invite.txt", "gun.ron"].map(|name| folder.path().join(name).display().to_string());
    let save = |base: &str| {
        std::fs::write(&weapon, format!("Weapon(name: \"Gun\", fire: Auto(rpm: 600), damage: (base: {base}))")).unwrap()
    };
    save("30");
    let mut server = Server::start(&["--invite-file", &file, "--weapon", &weapon]);
    let invite = std::fs::read_to_string(&file).unwrap();
    assert_eq!(std::fs::metadata(&file).unwrap().permissions().mode() & 0o077, 0);

    let uninvited = hitlab(&["bot", &server.address.to_string(), "--seconds", "1"]);
    assert!(
        uninvited.code == Some(1) && uninvited.stderr.contains("only players with its invite"),
        "{}",
        uninvited.stderr
    );
    let mistyped = hitlab(&["bot", &invite[..invite.len() - 3], "--seconds", "1"]);
    assert!(mistyped.code == Some(2) && mistyped.stderr.contains("cut short"), "{}", mistyped.stderr);
    let mut invited = bot(&file, &["--seconds", "60"]);
    server.says("Marksman joined");
    save("oops");
    server.says("The game goes on as it was");
    save("12");
    server.says("The changed files are in play");

    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -INT {}", server.process.child.id())])
            .status()
            .unwrap()
            .success()
    );
    server.says("The server is closed");
    assert_eq!((server.process.child.wait().unwrap().code(), invited.child.wait().unwrap().code()), (Some(0), Some(1)));
    invited.says("The host closed the server");
    assert!(!std::path::Path::new(&file).exists());
    for printed in [&server.process.log, &invited.log, &uninvited.stderr, &mistyped.stderr] {
        assert!(!printed.contains(&invite.rsplit_once('/').unwrap().1[44..56]), "{printed}");
    }
}

#[test]
fn a_server_that_cannot_start_says_why_and_overwrites_nothing() {
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let ran = hitlab(&["serve", "--bind", &taken.local_addr().unwrap().to_string()]);
    assert!(ran.code == Some(1) && ran.stderr.contains("another program is using that port"), "{}", ran.stderr);

    let folder = tempfile::tempdir().unwrap();
    let notes = folder.path().join("notes.txt");
    std::fs::write(&notes, "mine").unwrap();
    let ran = hitlab(&["serve", "--bind", "127.0.0.1:0", "--invite-file", notes.to_str().unwrap()]);
    assert_eq!((ran.code, std::fs::read_to_string(&notes).unwrap().as_str()), (Some(1), "mine"));
    assert!(hitlab(&["serve", "--help"]).stdout.contains("[default: 127.0.0.1:4777]"));
}

#[test]
fn a_recorded_playtest_is_read_by_shots_trace_and_advise_and_holds_no_secret() {
    let folder = tempfile::tempdir().unwrap();
    let inside = |name: &str| folder.path().join(name).display().to_string();
    let (invite, session) = (inside("invite.txt"), inside("data/session-1"));
    let server = Server::start(&[STEADY_FIRE, &["--invite-file", &invite, "--playtest", &inside("data")]].concat());
    let secret = std::fs::read_to_string(&invite).unwrap();
    let mut bots = [("=Ann", "40"), ("Bo", "160")]
        .map(|(name, rtt)| bot(&invite, &["--seconds", "7", "--name", name, "--rtt", rtt]));
    bots[0].says("The host records this playtest");
    let shots: u64 = bots.map(Process::report).iter().map(|report| report["shots"].as_u64().unwrap()).sum();
    // The files must be whole without a goodbye.
    drop(server);

    let logged = hitlab_json(&["shots", &session]);
    assert!(logged["shots"].as_u64().unwrap() * 10 >= shots * 8 && logged["diagnosis"] == "clean", "{logged}");
    let pings: Vec<_> =
        std::fs::read_dir(format!("{session}/pings")).unwrap().map(|file| file.unwrap().path()).collect();
    let bo = pings.iter().find(|path| path.to_string_lossy().ends_with("-bo.csv")).unwrap();
    assert!(hitlab_json(&["trace", bo.to_str().unwrap()])["min_ms"].as_f64() >= Some(159.0));
    let population = format!("{session}/population.ron");
    let advice =
        hitlab_json(&["advise", "--population", &population, "--min-rate", "0.1", "--tick", "20", "--shots", "20"]);
    assert_eq!(advice["groups"].as_array().unwrap().len(), 2);
    let others = ["shots.jsonl", "players.csv", "population.ron"].map(|name| format!("{session}/{name}").into());
    for text in pings.into_iter().chain(others).map(|path| std::fs::read_to_string(path).unwrap()) {
        let key = secret.trim().rsplit('/').next().unwrap();
        assert!(!text.contains(key) && !text.contains("127.0.0.1") && !text.contains("\n="));
    }
}
