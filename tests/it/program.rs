//! Runs the real binary, as a script would.

use std::process::Command;

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn hitlab(arguments: &[&str]) -> Ran {
    let output = Command::new(env!("CARGO_BIN_EXE_hitlab")).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Runs a command that must succeed, with `--json` added.
pub fn hitlab_json(arguments: &[&str]) -> serde_json::Value {
    let ran = hitlab(&[arguments, &["--json"]].concat());
    assert_eq!(ran.code, Some(0), "hitlab {arguments:?} failed: {}", ran.stderr);
    serde_json::from_str(&ran.stdout).unwrap()
}
