//! Other people's measurements, against the figures published with them.

use hitlab_import::pings::{RecordingCause, RecordingError, RecordingQuestion};
use hitlab_sim::assets::recording::{BadSamples, Recording};

use super::{answered, read, times};
use crate::shared;

fn open(name: &str) -> Result<Recording, RecordingError> {
    read(&shared(&format!("traces/{name}")))
}

#[test]
#[ignore = "reads ../shared/traces"]
fn every_real_recording_reads_as_published() {
    let published = [
        ("5g-parked.txt", 1026, 0, [14.0, 24.0, 582.0], 60.7),
        ("5g-driving.txt", 2035, 0, [14.0, 2050.0, 30889.0], 115.0),
        ("linux-long.txt", 3188, 187, [60.5, 62.6, 91.7], 3375.0),
        ("linux-timestamps.txt", 15, 5, [21.4, 30.0, 159.0], 20.2),
        ("linux-duplicates.txt", 2, 0, [0.586, 0.72, 0.861], 2.0),
        ("macos-duplicates.txt", 5, 0, [0.302, 0.425, 0.485], 5.0),
        ("windows.txt", 10, 0, [56.0, 96.0, 194.0], 10.0),
        ("pingplotter.csv", 1886, 0, [22.59, 23.81, 31.08], 4729.0),
    ];
    for (name, replies, lost, [min, median, max], duration_s) in published {
        let recording = open(name).unwrap();
        let summary = recording.summary();
        assert_eq!(
            (summary.replies, summary.lost, summary.min_ms, summary.max_ms),
            (replies, lost, min, max),
            "{name}"
        );
        assert!((summary.median_ms - median).abs() < 0.0051, "{name}: {summary:?}");
        assert!((summary.duration_s - duration_s).abs() < 0.1, "{name}: {summary:?}");
        assert_eq!(read(&recording.to_text()).unwrap(), recording, "{name}");
    }
    assert_eq!(open("macos-all-lost.txt").unwrap_err().cause, BadSamples::NoReply { lost: 8 }.into());
}

#[test]
#[ignore = "reads ../shared/cases"]
fn every_case_gives_its_right_result() {
    let case = |name: &str| shared(&format!("cases/pings/{name}"));
    let counts = |recording: &Recording| (recording.summary().replies, recording.summary().lost);
    let plain = [
        ("transcript.txt", (6, 0), 1000.0, 33.0),
        ("iputils-cs.txt", (7, 3), 200.0, 30.0),
        ("windows-spanish-mixed.txt", (2, 0), 1000.0, 2.0),
        ("irtt.txt", (5, 1), 1000.0, 1210.0),
        ("half-dead.csv", (30, 30), 1000.0, 40.0),
    ];
    for (name, expected, step_ms, max_ms) in plain {
        let recording = read(&case(name)).unwrap();
        assert_eq!(
            (counts(&recording), times(&recording)[1], recording.summary().max_ms),
            (expected, step_ms, max_ms),
            "{name}"
        );
    }
    let asked = |name: &str, question, answer| {
        assert_eq!(read(&case(name)).unwrap_err().question().unwrap().0, question, "{name}");
        answered(&case(name), question, answer).unwrap()
    };
    assert_eq!(counts(&asked("two-hosts.txt", RecordingQuestion::Host, "game.example")), (3, 0));
    assert_eq!(asked("ping-thousands-dot.csv", RecordingQuestion::Decimal, "comma").summary().max_ms, 1250.0);
    assert_eq!(times(&asked("ping-15s.csv", RecordingQuestion::TimeUnit, "s"))[1], 15_000.0);
    assert_eq!(read(&case("mtr.csv")).unwrap_err().cause, RecordingCause::RouteSummary);
}
