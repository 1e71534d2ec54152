//! The limits that docs/reference/files.md states. Past one, a file is refused with that limit.

use std::fs::File;

use hitlab_import::pings::{self, MAX_CELLS, RecordingAnswers, RecordingCause};

use crate::program::hitlab;

#[test]
fn a_file_past_its_size_is_refused_by_each_command_that_reads_it() {
    let folder = tempfile::tempdir().unwrap();
    for (command, name, mebibytes) in [
        (&["weapon", "fire"][..], "gun.ron", 2),
        (&["bench", "hitreg", "--preset"], "scenario.ron", 2),
        (&["replay", "info"], "kill.hitreplay", 64),
        (&["bench", "rerun"], "run.ron", 256),
        (&["trace"], "ping.txt", 256),
        (&["check"], "anything", 256),
    ] {
        let path = folder.path().join(name);
        // All zeros, which is no text: any other cause would show that it was read.
        File::create(&path).unwrap().set_len((mebibytes << 20) + 1).unwrap();
        let ran = hitlab(&[command, &[path.to_str().unwrap()]].concat());
        assert!(ran.code == Some(1) && ran.stderr.contains(&format!("{mebibytes} MiB")), "{command:?}: {}", ran.stderr);
    }
}

#[test]
fn a_gap_in_sequence_numbers_cannot_ask_for_more_probes_than_the_limit() {
    let error = pings::read("seq,rtt_ms\n1,20\n2,21\n4000000000,20\n", &RecordingAnswers::default()).unwrap_err();
    assert_eq!(error.cause, hitlab_sim::assets::recording::BadSamples::TooLong.into());
}

#[test]
fn a_recording_with_a_time_centuries_away_is_refused() {
    let error =
        pings::read("sent_ms,rtt_ms\n0,20\n1000,21\n9000000000000,20\n", &RecordingAnswers::default()).unwrap_err();
    assert_eq!(error.cause, hitlab_sim::assets::recording::BadSamples::TooFarApart.into());
}

#[test]
fn a_recording_with_too_long_a_line_is_refused_at_that_line() {
    let error = pings::read(&format!("20\r\n{}", "time=".repeat(20_000)), &RecordingAnswers::default()).unwrap_err();
    assert_eq!((error.cause, error.place), (RecordingCause::LongLine, Some((2, 1))));
}

#[test]
fn a_table_of_too_many_cells_is_refused_before_it_is_cut() {
    let row = ",".repeat(50_000) + "\n";
    assert_eq!(
        pings::read(&row.repeat(MAX_CELLS / 50_000 + 1), &RecordingAnswers::default()).unwrap_err().cause,
        RecordingCause::TooLarge
    );
}
