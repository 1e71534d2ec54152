//! Tables, as programs and spreadsheets save them.

use hitlab_import::pings::RecordingQuestion;

use super::{LOST, answered, parsed, read, refusal, times, trips};

pub const CLEAN: &str = "\
time_s,host,rtt_ms,jitter_ms
0.5,example.org,23.5,1.25
1.0,example.org,1480.25,9
1.5,example.org,timeout,0
2.5,example.org,19,0.5
";

pub const PING_PLOTTER: &str = "\
\u{feff}\u{feff}Host Information
1,router,192.0.2.1
2,,-
3,example.org,192.0.2.7
Sample Information
2025-05-01 10:00:00Z,1.20,*,24.35
2025-05-01 10:00:03Z,1.10,*,*
2025-05-01 10:00:05Z,1.30,N/A,N/A
2025-05-01 10:00:08Z,1.40,*,25.10
";

pub const TEST_CONNECTION: &str = "
   Destination: example.org

Ping Source           Address                   Latency BufferSize Status
                                                   (ms)        (B)
---- ------           -------                   ------- ---------- ------
   1 my pc            192.0.2.7                      24         32 Success
   2 my pc            *                               0         32 TimedOut
   3 my pc            192.0.2.7                     131         32 Success
";

#[test]
fn a_clean_table_gives_its_times_and_round_trips() {
    let recording = parsed(CLEAN);
    assert_eq!(trips(&recording), [23.5, 1480.25, LOST, 19.0]);
    assert_eq!(times(&recording), [0.0, 500.0, 1000.0, 2000.0]);
}

#[test]
fn a_table_saved_another_way_reads_as_the_clean_one() {
    let each_line = |change: &dyn Fn(&str) -> String| CLEAN.lines().map(|line| change(line) + "\n").collect::<String>();
    let european = |separator| CLEAN.replace(',', separator).replace('.', ",").replace(",org", ".org");
    let (header, rows) = CLEAN.split_once('\n').unwrap();
    let variants = [
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', " "),
        CLEAN.replace(',', "    "),
        CLEAN.replace(',', ", "),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",,\n,,,,,\n\n"),
        CLEAN.replace("1480.25", "\"1,480.25\""),
        CLEAN.replace("timeout", ""),
        CLEAN.replace("timeout", "-1"),
        CLEAN.replace("timeout", "Request timed out."),
        CLEAN.replace("23.5", "23.5 ms").replace("1480.25", "1.48025s"),
        CLEAN.replace("time_s", "Elapsed (s)").replace("rtt_ms", "Round Trip [ms]"),
        CLEAN.replace(',', " ").replace("time_s", "time (s)").replace("rtt_ms", "delay (ms)"),
        european(";"),
        european("\t"),
        european(" "),
        european(";").replace("1480", "1.480"),
        european(";").replace("1480", "1\u{a0}480"),
        each_line(&|line| format!("\"{}\"", line.replace(',', "\",\"").replace('.', ","))),
        each_line(&|line| format!("| {} |", line.replace(',', " | "))).replacen('\n', "\n|---|---|---|---|\n", 1),
        each_line(&|line| line.split(',').rev().collect::<Vec<_>>().join(",")),
        format!("\u{feff}{CLEAN}"),
        format!("```csv\n{CLEAN}```\n"),
        CLEAN.replace("23.5", "２３．５"),
        format!("sep=;\n{}", european(";")),
        format!("Latency report, 2025-05-01\nInterval,5\n\n{CLEAN}"),
        format!("Ping test 7 of 2025\n{}", CLEAN.replace(',', " ")),
        format!("# made by probe 2.1\n# {CLEAN}# the end\n"),
        format!("{CLEAN}Average,,507.6,\nExported by probe 2.1\n"),
        format!("time,host,rtt,jitter\ns,,ms,ms\n{rows}"),
        format!("{header}\n{}\n", rows.lines().rev().collect::<Vec<_>>().join("\n")),
        CLEAN.replace("1.5,", &format!("{header}\n1.5,")),
        format!("{CLEAN}1.0,example.org,1480.25,9\n"),
    ];
    for variant in variants {
        assert_eq!(parsed(&variant), parsed(CLEAN), "{variant}");
    }
}

#[test]
fn the_header_names_the_unit() {
    for text in [
        "rtt_s\n0.0235\n1.2",
        "Latency (seconds)\n0,0235\n1,2",
        "delay(µs)\n23500\n1200000",
        "rttUs\n23500\n1.2e6",
        "ms\n23.5\n1200",
    ] {
        assert_eq!(trips(&parsed(text)), [23.5, 1200.0], "{text}");
    }
}

#[test]
fn a_bare_column_is_milliseconds_once_a_second() {
    for text in [
        "23.5\n*\n19\n20.25",
        "23,5\nlost\n19\n20,25\n",
        "My line at home\n23.5 ms\n-\n19 ms\n20.25 ms",
        "Round trip time\n23,5\nNaN\n19,0\n20,25",
    ] {
        let recording = parsed(text);
        assert_eq!(
            (trips(&recording), times(&recording)),
            (vec![23.5, LOST, 19.0, 20.25], vec![0.0, 1000.0, 2000.0, 3000.0]),
            "{text}"
        );
    }
    assert_eq!(trips(&parsed("42")), [42.0]);
    assert_eq!(trips(&parsed("10\n11\n12")), [10.0, 11.0, 12.0]);
    assert_eq!(trips(&parsed("20,5\n20,1\n21,7\n22,3")), [20.5, 20.1, 21.7, 22.3]);
}

#[test]
fn with_no_header_the_column_that_does_not_run_on_is_the_round_trip() {
    for (text, step) in [
        ("1,30\n2,24\n3,27", 1000.0),
        ("0.0 30\n0.25 24\n0.5 27", 250.0),
        ("1735689600.1,30\n1735689600.2,24\n1735689600.3,27", 100.0),
        ("45778.41666667,30\n45778.41672454,24\n45778.41678241,27", 5000.0),
        ("1735689600000;30\n1735689600050;24\n1735689600100;27", 50.0),
        ("2025-05-01 10:00:00 30\n2025-05-01 10:00:05 24\n2025-05-01 10:00:10 27", 5000.0),
    ] {
        let recording = parsed(text);
        assert_eq!(
            (trips(&recording), times(&recording)),
            (vec![30.0, 24.0, 27.0], vec![0.0, step, 2.0 * step]),
            "{text}"
        );
    }
}

#[test]
fn a_column_called_time_is_the_clock_or_the_round_trip_as_its_values_say() {
    assert_eq!(trips(&parsed("icmp_seq,ttl,time\n1,57,30\n2,57,24\n3,57,27")), [30.0, 24.0, 27.0]);
    assert_eq!(times(&parsed("time,value\n0,30\n2,24\n4,27")), [0.0, 2000.0, 4000.0]);
}

#[test]
fn a_sequence_column_shows_gaps_duplicates_reordering_and_wrap() {
    assert_eq!(trips(&parsed("seq,rtt\n65533,1\n65535,3\n65534,2\n65535,9\n1,5")), [1.0, 2.0, 3.0, LOST, 5.0]);
    assert_eq!(trips(&parsed("seq,rtt\n254,1\n255,2\n0,3\n2,5")), [1.0, 2.0, 3.0, LOST, 5.0]);
    assert_eq!(trips(&parsed("seq,rtt\n3,3\n2,2\n1,1")), [1.0, 2.0, 3.0]);
    let newest_first: String = (0..250).rev().map(|seq| format!("{seq},20\n")).collect();
    assert_eq!(trips(&parsed(&format!("seq,rtt\n{newest_first}"))), [20.0; 250]);
}

#[test]
fn pingplotter_gives_the_target_or_any_hop() {
    let recording = parsed(PING_PLOTTER);
    assert_eq!((trips(&recording), times(&recording)), (vec![24.35, LOST, 25.1], vec![0.0, 3000.0, 8000.0]));
    assert_eq!(parsed(&PING_PLOTTER.replace(',', ";").replace('.', ",")), recording);
    assert_eq!(trips(&answered(PING_PLOTTER, RecordingQuestion::Column, "hop 1").unwrap()), [1.2, 1.1, 1.3, 1.4]);
}

#[test]
fn powershells_own_tables_are_read_by_position() {
    assert_eq!(trips(&parsed(TEST_CONNECTION)), [24.0, LOST, 131.0]);
    let older = "
Source        Destination     IPV4Address      IPV6Address      Bytes    Time(ms)
------        -----------     -----------      -----------      -----    --------
PC            example.org     192.0.2.7                         32       24
PC            example.org     192.0.2.7                         32       131
";
    assert_eq!(trips(&parsed(older)), [24.0, 131.0]);
}

#[test]
fn an_ambiguous_column_is_a_question_whose_every_answer_works() {
    for (text, expected) in [
        ("t,ping A (ms),ping B (ms)\n0,5,50\n1,4,40\n2,6,60", ["ping A (ms)", "ping B (ms)"]),
        ("5 50\n4 40\n6 60", ["1", "2"]),
        ("rtt,rtt\n5,50\n4,40\n6,60", ["1", "2"]),
    ] {
        let error = read(text).unwrap_err();
        assert_eq!(error.question().unwrap().1, expected, "{text}");
        assert_eq!(
            expected.map(|column| trips(&answered(text, RecordingQuestion::Column, column).unwrap())[0]),
            [5.0, 50.0]
        );
    }
    assert_eq!(trips(&answered(CLEAN, RecordingQuestion::Column, "Jitter").unwrap()), [1.25, 9.0, 0.0, 0.5]);
    let unknown = answered(CLEAN, RecordingQuestion::Column, "lag").unwrap_err().to_string();
    assert_eq!(unknown, "there is no column `lag`; those with numbers are `time_s`, `rtt_ms`, `jitter_ms`");
}

#[test]
fn a_bad_table_is_refused_with_the_place_and_the_cause() {
    for (text, expected) in [
        (CLEAN.replace("1480.25", "14B0").as_str(), "f:3:17: `14B0` is not a round trip"),
        (&CLEAN.replace("23.5", "2B.5"), "f:2:17: `2B.5` is not a round trip"),
        (&CLEAN.replace("19", "I9"), "f:5:17: `I9` is not a round trip"),
        (&CLEAN.replace("1480.25", "-7"), "f:3:17: a round trip of -7 ms is not between"),
        (&CLEAN.replace("1480.25", "1480,25"), "f:3:1: this row has 5 cells and the table has 4"),
        (&CLEAN.replace("\n1.0,", "\n\n\nsoon,"), "f:5:1: `soon` is not a time"),
        ("20\n21\nslow\n22", "f:3:1: `slow` is not a round trip"),
        ("t;rtt\n0;34\n1;2,050", "f:3:3: the mark in `2,050` could set off decimals or thousands"),
        ("t,rtt\n0,timeout\n1,timeout", "f: no reply came: all 2 probes"),
        ("item,price\npear,3\nplum,2", "f: no column is named like a round trip"),
        (&CLEAN.replace("0.5,e", "#REF!,e"), "f:2:1: `#REF!` is not a time"),
        ("time_s\n0\n1\n2\n3\n4\n5", "f: no column is named like a round trip"),
        ("time,rtt\n", "f: no round trips found"),
        ("Dear diary,\nthe game lagged.", "f: no round trips found"),
        ("", "f: no round trips found"),
    ] {
        assert!(refusal(text).starts_with(expected), "{text}\ngave {}", refusal(text));
    }
}
