//! Latency recordings, as people really have them.

pub mod ping;
mod real;
pub mod tables;

use hitlab_sim::assets::recording::{BadSamples, LatencySample, Recording};
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::{Span, ms};

use crate::program::{hitlab, hitlab_json};

/// Stands for a lost probe in a list of round trips.
const LOST: f64 = -1.0;

#[track_caller]
fn parsed(text: &str) -> Recording {
    hitlab_import::pings::parse(text, None).unwrap_or_else(|error| panic!("{error}, in:\n{text}"))
}

fn trips(recording: &Recording) -> Vec<f64> {
    recording.samples().iter().map(|sample| sample.round_trip.map_or(LOST, Span::ms)).collect()
}

fn times(recording: &Recording) -> Vec<f64> {
    recording.samples().iter().map(|sample| sample.at.ms()).collect()
}

#[track_caller]
fn refusal(text: &str) -> String {
    hitlab_import::pings::parse(text, None).unwrap_err().in_file("f").to_string()
}

#[test]
fn a_recording_parses_back_from_its_own_text() {
    for seed in 0..300 {
        let mut random = Seed(seed).stream();
        let (step, loss) = ([1, 1000, 1_000_000, 1_000_000_000][random.below(4)], random.unit());
        let mut at = Span::ZERO;
        let mut samples: Vec<LatencySample> = (0..=random.below(30))
            .map(|_| {
                at += Span::from_nanos(step * (1 + random.below(3000) as i64));
                let round_trip = Span::from_nanos(step.min(1_000_000) * random.below(3000) as i64);
                LatencySample { at, round_trip: (!random.chance(loss)).then_some(round_trip) }
            })
            .collect();
        let answered = random.below(samples.len());
        samples[answered].round_trip = Some(ms(20));
        let recording = Recording::new(samples).unwrap();
        assert_eq!(parsed(&recording.to_text()), recording, "seed {seed}");
    }
}

#[test]
fn the_table_that_a_run_file_carries_still_opens() {
    let recording = parsed(include_str!("formats/table-1.csv"));
    assert_eq!((times(&recording), trips(&recording)), (vec![0.0, 250.5, 501.0], vec![23.125, LOST, 1480.0]));
    assert_eq!(recording.duration().ms(), 751.5);
}

#[test]
fn samples_must_move_forward_and_hold_a_reply() {
    let sample = |at, round_trip: Option<i64>| LatencySample { at: ms(at), round_trip: round_trip.map(ms) };
    let cause = |samples: &[LatencySample]| Recording::new(samples.to_vec()).unwrap_err();
    assert_eq!(cause(&[]), BadSamples::Empty);
    assert_eq!(cause(&[sample(0, None), sample(1, None)]), BadSamples::NoReply { lost: 2 });
    assert_eq!(cause(&[sample(5, Some(1)), sample(5, Some(1))]), BadSamples::OutOfOrder);
    assert_eq!(cause(&[sample(0, Some(-3))]), BadSamples::Implausible { ms: -3.0 });
}

#[test]
fn mangled_files_are_read_or_refused_but_never_crash() {
    let pieces =
        ["", "\n", ",", ";", "\t", " ", "\"", "-", ":", "=", "<", "é", "99999999999999", "1e308", "#", "%", "---", "0"];
    let originals = [ping::LINUX, ping::WINDOWS, tables::CLEAN, tables::PING_PLOTTER, tables::TEST_CONNECTION];
    for seed in 0..6000 {
        let mut random = Seed(seed).stream();
        let mut text: Vec<char> = originals[random.below(originals.len())].chars().collect();
        for _ in 0..=random.below(6) {
            let start = random.below(text.len() + 1);
            let longest = if random.chance(0.1) { 400 } else { 4 };
            let end = (start + random.below(longest)).min(text.len());
            text.splice(start..end, pieces[random.below(pieces.len())].chars());
        }
        let text: String = text.into_iter().collect();
        let outcome =
            std::panic::catch_unwind(|| hitlab_import::pings::parse(&text, None).map(|recording| recording.summary()));
        assert!(outcome.is_ok(), "seed {seed}:\n{text}");
    }
}

#[test]
fn the_command_reads_what_powershell_saves() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ping.txt");
    let text = format!("\u{feff}{}", ping::WINDOWS.replace('\n', "\r\n"));
    std::fs::write(&path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()).unwrap();
    let json = hitlab_json(&["trace", path.to_str().unwrap()]);
    let figures = ["replies", "lost", "min_ms", "median_ms", "max_ms"].map(|key| json[key].as_f64().unwrap());
    assert_eq!(figures, [3.0, 2.0, 0.5, 31.0, 140.0]);
}

#[test]
fn the_command_asks_which_column_and_takes_the_answer() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("two.csv");
    std::fs::write(&path, "router_ping,server_ping\n2,40\n3,44\n").unwrap();
    let path = path.to_str().unwrap();
    let ran = hitlab(&["trace", path, "--json"]);
    assert_eq!((ran.code, ran.stdout.as_str()), (Some(1), ""));
    let question = "more than one column could be the round trip: `router_ping`, `server_ping`; pick one with --column";
    assert_eq!(ran.stderr.trim(), format!("{path}: {question}"));
    assert_eq!(hitlab_json(&["trace", path, "--column", "server_ping"])["median_ms"], 42.0);
}
