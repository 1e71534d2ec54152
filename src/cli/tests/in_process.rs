//! Runs a command inside a unit test, which has no built program to start.

use clap::Parser;

use super::{Arguments, dispatch};

#[track_caller]
pub fn succeed(arguments: &[&str]) {
    let parsed = Arguments::try_parse_from([&["hitlab"], arguments].concat()).unwrap();
    assert!(dispatch(parsed).is_ok(), "hitlab {arguments:?} failed");
}

/// One result in the first row of `hitlab bench`.
#[cfg(feature = "editor")]
#[track_caller]
pub fn measured(arguments: &[&str], metric: &str) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.ron");
    succeed(&[&["bench"], arguments, &["--out", path.to_str().unwrap()]].concat());
    let run = crate::platform::runs::load(&path).unwrap();
    run.rows[0].estimate(run.about().metric(metric).unwrap()).unwrap().value
}
