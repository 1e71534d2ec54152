//! Servers, hubs and bots as processes that a test starts, listens to and ends.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;

const PATIENCE: Duration = Duration::from_secs(60);
/// No reload, and a cap that outlasts a busy machine's stalls.
pub const STEADY_FIRE: &[&str] = &["--set", "weapon.ammo.magazine=500", "--set", "max_rewind_ms=2000"];

/// It is killed when the test ends, however that is.
pub struct Process {
    pub child: Child,
    lines: Receiver<String>,
    /// What it has been heard to print.
    pub log: String,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stderr, (sender, lines)) = (BufReader::new(child.stderr.take().unwrap()), channel());
        std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines, log: String::new() }
    }

    pub fn of_hitlab(arguments: &[&str]) -> Self {
        Self::start(Command::new(env!("CARGO_BIN_EXE_hitlab")).args(arguments))
    }

    #[track_caller]
    pub fn listening_address(&mut self) -> SocketAddr {
        BufReader::new(self.child.stdout.as_mut().unwrap()).read_line(&mut self.log).unwrap();
        match self.log.trim().strip_prefix("listening on ") {
            Some(address) => address.parse().unwrap(),
            None => panic!("{}{:?}", self.log, self.lines.recv_timeout(PATIENCE)),
        }
    }

    #[track_caller]
    pub fn says(&mut self, words: &str) {
        while !self.log.contains(words) {
            let Ok(line) = self.lines.recv_timeout(PATIENCE) else { panic!("no `{words}` in:\n{}", self.log) };
            self.log += &format!("{line}\n");
        }
    }

    /// Waits for a bot's JSON. It must have played to its end.
    pub fn report(mut self) -> Value {
        self.log.extend(std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok()).map(|line| line + "\n"));
        assert!(self.lines.try_recv() == Err(std::sync::mpsc::TryRecvError::Disconnected), "it hangs:\n{}", self.log);
        assert!(self.child.wait().unwrap().success() && !self.log.contains("left early"), "{}", self.log);
        serde_json::from_reader(self.child.stdout.take().unwrap()).unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

#[track_caller]
pub fn assert_hits_are_confirmed(reports: &[Value]) {
    for report in reports {
        let [seen, confirmed] = ["seen_hits", "confirmed"].map(|key| report[key].as_u64().unwrap());
        assert!(confirmed * 2 > seen, "{report}");
    }
}

/// In the order of the alphabet.
pub fn paths(reports: &[Value]) -> Vec<&str> {
    let mut paths: Vec<&str> = reports.iter().map(|report| report["path"].as_str().unwrap()).collect();
    paths.sort_unstable();
    paths
}
