//! A scratch folder with the compilers and the processes that these tests need.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

use crate::program::hitlab_json;

const PATIENCE: Duration = Duration::from_secs(120);
const WARNINGS: &str = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror";

pub fn source(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// Cargo builds it beside this test, as a dev-dependency.
pub fn library(ending: &str) -> String {
    std::env::current_exe().unwrap().with_file_name(format!("libhitlab_c.{ending}")).display().to_string()
}

pub struct Workshop(TempDir);

/// It is killed when it is dropped.
pub struct Running {
    process: Child,
    lines: Receiver<String>,
}

impl Workshop {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With what `hitlab sdk` writes for one engine.
    pub fn with_kit(engine: &str) -> Self {
        let shop = Self::new();
        hitlab_json(&["sdk", engine, "--out", shop.0.path().to_str().unwrap()]);
        shop
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), text).unwrap();
    }

    /// Words are split at spaces. Paths that may hold one are added as arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let program = words.next().unwrap();
        let mut command = Command::new(match program {
            "hitlab" => PathBuf::from(env!("CARGO_BIN_EXE_hitlab")),
            own if own.starts_with("./") => self.path(own),
            other => other.into(),
        });
        command.args(words).current_dir(&self.0).stdin(Stdio::null());
        // Godot keeps its settings in the user's folders.
        command.envs(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|name| (name, self.0.path())));
        command
    }

    /// A C or C++ compiler, with warnings as errors.
    pub fn compiler(&self, line: &str) -> Command {
        let mut command = self.command(&format!("{line} {WARNINGS} -I."));
        command.args(["-I", &source("crates/c/include")]);
        command
    }

    pub fn compile_csharp(&self, program: &str) {
        succeed(
            self.command("mcs -warn:4 -warnaserror -langversion:6 -out:game.exe HitlabLog.cs").arg(source(program)),
        );
    }

    /// Starts `hitlab listen` on a port, or on a free one for 0, and returns the port.
    pub fn listen(&self, port: u16, flags: &str) -> (Running, u16) {
        let link = Running::start(&mut self.command(&format!("hitlab listen --bind 127.0.0.1:{port} {flags}")));
        let port = link.line_after("listening on 127.0.0.1:").parse().unwrap();
        (link, port)
    }

    pub fn judge(&self, logs: &[impl AsRef<Path>]) -> Value {
        let logs = logs.iter().map(AsRef::as_ref);
        serde_json::from_slice(&succeed(self.command("hitlab shots --json").args(logs)).stdout).unwrap()
    }

    /// The whole lines of a log that may still be growing.
    pub fn lines_of(&self, log: impl AsRef<Path>) -> Vec<Value> {
        let bytes = std::fs::read(self.0.path().join(log)).unwrap();
        let whole = bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n"));
        whole.filter(|line| line.starts_with(b"{")).map(|line| serde_json::from_slice(line).unwrap()).collect()
    }

    pub fn wait_for(&self, log: &str, holds: impl Fn(&[Value]) -> bool) {
        let start = std::time::Instant::now();
        while !holds(&self.lines_of(log)) {
            assert!(start.elapsed() < PATIENCE, "{log} did not get what was expected");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

#[track_caller]
pub fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let (printed, (sender, lines)) = (BufReader::new(process.stdout.take().unwrap()), channel());
        std::thread::spawn(move || printed.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { process, lines }
    }

    /// The rest of the next line that starts with `start`.
    #[track_caller]
    pub fn line_after(&self, start: &str) -> String {
        loop {
            let line = self.lines.recv_timeout(PATIENCE).unwrap_or_else(|why| panic!("no line `{start}`: {why}"));
            if let Some(rest) = line.strip_prefix(start) {
                return rest.to_owned();
            }
        }
    }

    /// Waits for it to end by itself, and well.
    #[track_caller]
    pub fn finish(mut self) {
        let end = std::iter::repeat_with(|| self.lines.recv_timeout(PATIENCE)).find_map(Result::err);
        assert_eq!(end, Some(RecvTimeoutError::Disconnected), "it does not end");
        assert!(self.process.wait().unwrap().success());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}
