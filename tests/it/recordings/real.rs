//! Other people's measurements, against the figures published with them.

use hitlab_import::pings::RecordingError;
use hitlab_sim::assets::recording::{BadSamples, Recording};

fn open(name: &str) -> Result<Recording, RecordingError> {
    let path = format!("{}/../shared/traces/{name}", env!("CARGO_MANIFEST_DIR"));
    hitlab_import::pings::parse(&hitlab_import::text::decode(&std::fs::read(path).unwrap()).unwrap().text, None)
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
        assert_eq!(hitlab_import::pings::parse(&recording.to_text(), None).unwrap(), recording, "{name}");
    }
    assert_eq!(open("macos-all-lost.txt").unwrap_err().cause, BadSamples::NoReply { lost: 8 }.into());
}
