//! Runs a test on numbered cases, each of which repeats from its number alone.
//!
//! `HITLAB_FUZZ_SECONDS` runs each fuzzer for that long instead of for its usual few cases. `HITLAB_FUZZ_FROM` is the
//! number of the first case.

use std::collections::BTreeMap;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_pcg::Pcg64;

/// In a long run, a case that takes this long is taken for a hang.
const HANG: Duration = Duration::from_secs(60);

fn variable(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|number| number.parse().unwrap())
}

/// `case` returns whether its input was accepted. Some must be, or the code behind the first check went untested.
pub fn fuzz(usual_cases: u64, mut case: impl FnMut(&mut Pcg64) -> bool) {
    let name = std::thread::current().name().unwrap_or_default().to_owned();
    let (first, length) = (variable("HITLAB_FUZZ_FROM").unwrap_or(0), variable("HITLAB_FUZZ_SECONDS"));
    let watchdog = length.map(|_| watchdog(name.clone()));
    let (started, mut failures) = (Instant::now(), BTreeMap::new());
    let (mut cases, mut accepted, mut slowest) = (0, 0, (Duration::ZERO, 0));
    while length.map_or(cases < usual_cases, |seconds| cases == 0 || started.elapsed().as_secs() < seconds) {
        let (number, began) = (first + cases, Instant::now());
        watchdog.iter().for_each(|watchdog| watchdog.send(number).unwrap());
        match catch_unwind(AssertUnwindSafe(|| case(&mut Pcg64::seed_from_u64(number)))) {
            Ok(was_accepted) => accepted += u64::from(was_accepted),
            Err(panic) => {
                eprintln!("That was case {number}.");
                let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                failures.entry(message.unwrap_or_default().chars().take(40).collect::<String>()).or_insert(number);
            }
        }
        (cases, slowest) = (cases + 1, slowest.max((began.elapsed(), number)));
    }
    println!("{name}: {cases} cases, {accepted} accepted; the slowest, {}, took {:.0?}", slowest.1, slowest.0);
    assert!(failures.is_empty(), "repeat a case with HITLAB_FUZZ_SECONDS=0 HITLAB_FUZZ_FROM=N: {failures:#?}");
    assert!(cases < usual_cases || accepted > cases / 50, "only {accepted} of {cases} cases were accepted");
}

/// Is sent each case's number as it starts, and ends the process if the next never comes.
fn watchdog(name: String) -> mpsc::Sender<u64> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut running = 0;
        loop {
            match receiver.recv_timeout(HANG) {
                Ok(number) => running = number,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    // The test harness holds back what `eprintln` writes, and the exit would lose it.
                    std::io::stderr().write_all(format!("{name}: case {running} hangs\n").as_bytes()).unwrap();
                    std::process::exit(1);
                }
            }
        }
    });
    sender
}
