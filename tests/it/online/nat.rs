//! Two players behind routers of their own, and a hub between them, each in a network namespace that the test makes.
//!
//! The namespaces belong to a user namespace, so they need no root, have no way out to a real network, and are gone
//! when the test ends.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::running::{Process, paths};

const HUB: &str = "198.51.100.1";
const SECONDS: &str = "20";

#[derive(Clone, Copy)]
enum Nat {
    /// It keeps a socket's port for every destination, and lets in only answers. Most home routers do.
    Home,
    /// It takes another port for each destination, as many offices and mobile networks do.
    Symmetric,
}

/// It lasts as long as its one process, which waits for its input to close.
struct Namespace(Process);

struct Internet {
    backbone: Namespace,
    /// Each with its router.
    homes: [(Namespace, Namespace); 2],
    folder: TempDir,
}

impl Namespace {
    fn held_by(mut unshare: Command) -> Self {
        unshare.args(["--net", "sh", "-c", "ip link set lo up && echo ready >&2 && cat"]).stdin(Stdio::piped());
        let mut holder = Process::start(unshare.env("PATH", tools()));
        holder.says("ready");
        Self(holder)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new("nsenter");
        command.args([
            "--target",
            &self.0.child.id().to_string(),
            "--user",
            "--net",
            "--preserve-credentials",
            program,
        ]);
        command.env("PATH", tools());
        command
    }

    #[track_caller]
    fn run(&self, script: &str) -> String {
        let mut shell = self.command("sh");
        let mut shell = shell.arg("-e").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        shell.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
        let output = shell.wait_with_output().unwrap();
        assert!(output.status.success(), "{script}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// A new namespace, whose `uplink` is plugged into this one's `port`.
    fn plug_in(&self, port: &str, address: &str, gateway: &str) -> Self {
        let inner = Self::held_by(self.command("unshare"));
        self.run(&format!(
            "ip link add {port} type veth peer name uplink netns {}; ip link set {port} up",
            inner.0.child.id()
        ));
        inner.run(&format!(
            "ip addr add {address}/24 dev uplink; ip link set uplink up; ip route add default via {gateway}"
        ));
        inner
    }

    /// From now on, notes where each UDP or TCP packet that starts here is headed.
    fn watch(&self) {
        self.run(
            "nft 'add table ip watch
            add set ip watch targets { type ipv4_addr; flags dynamic; }
            add chain ip watch leaving { type filter hook output priority 0; }
            add rule ip watch leaving meta l4proto { udp, tcp } add @targets { ip daddr }'",
        );
    }

    fn targets(&self) -> BTreeSet<String> {
        let listed: Value = serde_json::from_str(&self.run("nft --json list set ip watch targets")).unwrap();
        let targets = listed["nftables"][1]["set"]["elem"].as_array().unwrap();
        targets.iter().map(|target| target.as_str().unwrap().to_owned()).collect()
    }
}

/// `ip` and `nft` are not on every user's path.
fn tools() -> String {
    format!("{}:/usr/sbin:/sbin", std::env::var("PATH").unwrap())
}

fn outside(home: usize) -> String {
    format!("198.51.100.1{home}")
}

fn inside(home: usize) -> String {
    format!("192.168.{home}.2")
}

impl Internet {
    fn new(nat: Nat) -> Self {
        let mut first = Command::new("unshare");
        first.args(["--user", "--map-root-user"]);
        let backbone = Namespace::held_by(first);
        backbone
            .run(&format!("ip link add switch type bridge; ip addr add {HUB}/24 dev switch; ip link set switch up"));
        backbone.watch();
        let homes = [0, 1].map(|home| {
            let router = backbone.plug_in(&format!("home{home}"), &outside(home), HUB);
            backbone.run(&format!("ip link set home{home} master switch"));
            let player = router.plug_in("lan", &inside(home), &format!("192.168.{home}.1"));
            let ports = if matches!(nat, Nat::Symmetric) { "fully-random" } else { "" };
            router.run(&format!(
                "ip addr add 192.168.{home}.1/24 dev lan; echo 1 > /proc/sys/net/ipv4/ip_forward
                nft 'add table ip router
                add chain ip router leaving {{ type nat hook postrouting priority srcnat; }}
                add rule ip router leaving oifname uplink masquerade {ports}
                add chain ip router own {{ type filter hook input priority 0; policy drop; }}
                add chain ip router through {{ type filter hook forward priority 0; }}
                add rule ip router through iifname uplink ct state != established drop'"
            ));
            player.watch();
            (player, router)
        });
        Self { backbone, homes, folder: tempfile::tempdir().unwrap() }
    }

    /// With a proxy in its environment, which it must not use.
    fn hitlab(&self, place: &Namespace, arguments: &[&str]) -> Process {
        let mut command = place.command(env!("CARGO_BIN_EXE_hitlab"));
        let proxies =
            ["HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "ALL_PROXY"].map(|name| (name, "http://203.0.113.9:8080"));
        Process::start(command.args(arguments).envs(proxies).env_remove("NO_PROXY").current_dir(&self.folder))
    }

    fn hub(&self) -> Process {
        let bind = format!("{HUB}:4778");
        let mut hub =
            self.hitlab(&self.backbone, &["hub", "--bind", &bind, "--data", "data", "--invite-file", "hub.txt"]);
        hub.listening_address();
        hub
    }

    fn bots(&self, more: &[&str]) -> [Process; 2] {
        [0, 1].map(|home| {
            let usual = ["bot", "--hub", "hub.txt", "--quick-match", "--json", "--seconds", SECONDS, "--identity"];
            self.hitlab(&self.homes[home].0, &[&usual[..], &[format!("player{home}").as_str()], more].concat())
        })
    }

    /// The hub answers those who call it. A player writes to the hub and, if they may meet, to the other's two addresses.
    #[track_caller]
    fn assert_nobody_else_was_contacted(&self, may_meet: bool) {
        let by_hub = self.backbone.targets();
        assert!(by_hub.is_subset(&[outside(0), outside(1), HUB.to_owned()].into()), "{by_hub:?}");
        for (home, (player, _)) in self.homes.iter().enumerate() {
            let other = [outside(1 - home), inside(1 - home)].into_iter().filter(|_| may_meet);
            let (targets, named) = (player.targets(), other.chain([HUB.to_owned()]).collect());
            assert!(targets.contains(HUB) && targets.is_subset(&named), "{targets:?}");
        }
    }
}

/// In free play nobody dies, so every target is a living one.
#[track_caller]
fn assert_played(bots: [Process; 2], expected: [&str; 2]) {
    let reports = bots.map(Process::report);
    reports.iter().for_each(|report| println!("{report}"));
    assert_eq!(paths(&reports), expected);
    for report in &reports {
        let [seen, confirmed] = ["seen_hits", "confirmed"].map(|key| report[key].as_u64().unwrap());
        assert!(seen >= 100 && confirmed * 100 >= seen * 99, "{report}");
    }
}

#[test]
#[ignore = "needs user namespaces, iproute2 and nftables"]
fn behind_home_routers_two_players_meet_directly_and_play_on_when_the_hub_is_killed() {
    let internet = Internet::new(Nat::Home);
    let (hub, mut bots) = (internet.hub(), internet.bots(&[]));
    for bot in &mut bots {
        bot.says("Path: ");
        if !bot.log.contains("Path: host") {
            bot.says("Path: direct");
        }
    }
    drop(hub);
    assert_played(bots, ["direct", "host"]);
    internet.assert_nobody_else_was_contacted(true);
}

#[test]
#[ignore = "needs user namespaces, iproute2 and nftables"]
fn behind_symmetric_nats_two_players_meet_by_relay() {
    let internet = Internet::new(Nat::Symmetric);
    let _hub = internet.hub();
    assert_played(internet.bots(&[]), ["host", "relayed"]);
    internet.assert_nobody_else_was_contacted(true);
}

#[test]
#[ignore = "needs user namespaces, iproute2 and nftables"]
fn relay_only_players_send_to_the_hub_alone() {
    let internet = Internet::new(Nat::Home);
    let _hub = internet.hub();
    assert_played(internet.bots(&["--relay-only"]), ["host", "relayed"]);
    internet.assert_nobody_else_was_contacted(false);
}
