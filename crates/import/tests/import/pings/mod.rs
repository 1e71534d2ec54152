//! Latency recordings, as people really have them.

mod ping;
mod population;
mod questions;
mod real;
mod tables;

use hitlab_import::pings::{self, RecordingAnswers, RecordingError, RecordingQuestion};
use hitlab_sim::assets::recording::{BadSamples, LatencySample, Recording};
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::{Span, ms};

/// Stands for a lost probe in a list of round trips.
const LOST: f64 = -1.0;

fn read(text: &str) -> Result<Recording, RecordingError> {
    Ok(pings::read(text, &RecordingAnswers::default())?.recording)
}

fn answered(text: &str, question: RecordingQuestion, answer: &str) -> Result<Recording, RecordingError> {
    Ok(pings::read(text, &RecordingAnswers::default().with(question, answer))?.recording)
}

#[track_caller]
fn parsed(text: &str) -> Recording {
    read(text).unwrap_or_else(|error| panic!("{error}, in:\n{text}"))
}

fn trips(recording: &Recording) -> Vec<f64> {
    recording.samples().iter().map(|sample| sample.round_trip.map_or(LOST, Span::ms)).collect()
}

fn times(recording: &Recording) -> Vec<f64> {
    recording.samples().iter().map(|sample| sample.at.ms()).collect()
}

#[track_caller]
fn refusal(text: &str) -> String {
    read(text).unwrap_err().in_file("f").to_string()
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
        let outcome = std::panic::catch_unwind(|| read(&text).map(|recording| recording.summary()));
        assert!(outcome.is_ok(), "seed {seed}:\n{text}");
    }
}
