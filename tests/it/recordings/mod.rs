//! Latency recordings, through the commands and the files that name them.

use hitlab_sim::assets::recording::Recording;

use crate::program::{hitlab, hitlab_json};

pub const PING: &str = "\
Pinging example.org [192.0.2.7] with 32 bytes of data:
Request timed out.
Reply from 192.0.2.7: bytes=32 time=31ms TTL=117
Reply from 192.0.2.1: Destination host unreachable.
Reply from 192.0.2.7: bytes=32 time<1ms TTL=117
Reply from 192.0.2.7: bytes=32 time=140ms TTL=117
";
pub const TWO_HOSTS: &str = "time_s,host,rtt_ms\n0,near,20\n0,far,400\n1,near,22\n1,far,410\n";

#[test]
fn the_table_that_a_run_file_carries_still_opens() {
    let recording = Recording::from_text(include_str!("formats/table-1.csv")).unwrap();
    let samples = recording.samples().iter().map(|sample| (sample.at.ms(), sample.round_trip.map(|trip| trip.ms())));
    assert_eq!(samples.collect::<Vec<_>>(), [(0.0, Some(23.125)), (250.5, None), (501.0, Some(1480.0))]);
    assert_eq!(recording.duration().ms(), 751.5);
}

#[test]
fn the_host_is_asked_for_and_can_be_given_wherever_a_recording_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let [table, open, far] =
        ["two.csv", "open.ron", "far.ron"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&table, TWO_HOSTS).unwrap();
    std::fs::write(&open, r#"Link(recording: Some("two.csv"))"#).unwrap();
    std::fs::write(&far, r#"Link(recording: Some("two.csv"), host: Some("far"))"#).unwrap();
    let bench = |flags: &[&str]| hitlab(&[&["bench", "hitreg", "--shots", "20", "--json"], flags].concat());
    let asked = [hitlab(&["trace", &table]), bench(&["--trace", &table]), bench(&["--link", &open])];
    for (ran, means) in asked.into_iter().zip(["--host", "--trace-host", "the link's `host`"]) {
        assert!(
            ran.code == Some(1) && ran.stderr.contains(&format!("`near`, `far`; pick one with {means}")),
            "{}",
            ran.stderr
        );
    }
    assert_eq!(hitlab_json(&["trace", &table, "--host", "far"])["median_ms"], 405.0);
    let rate = |flags: &[&str]| {
        serde_json::from_str::<serde_json::Value>(&bench(flags).stdout).unwrap()["rows"][0]["rate"].as_f64().unwrap()
    };
    assert!(rate(&["--trace", &table, "--trace-host", "near"]) > 0.9);
    assert!(rate(&["--trace", &table, "--trace-host", "far"]) < 0.7 && rate(&["--link", &far]) < 0.7);
}

#[test]
fn the_command_reads_what_powershell_saves() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ping.txt");
    let text = format!("\u{feff}{}", PING.replace('\n', "\r\n"));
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
