//! What a file leaves open is asked about, and every answer works.

use hitlab_import::pings::RecordingQuestion::{self, Column, Decimal, Host, TimeUnit, Unit};
use hitlab_sim::assets::recording::Recording;

use super::ping::{LINUX, WINDOWS};
use super::{LOST, answered, parsed, read, refusal, times, trips};

#[track_caller]
fn asked(text: &str, question: RecordingQuestion, answer: &str) -> Recording {
    let (raised, choices) = read(text).unwrap_err().question().unwrap();
    assert!(
        raised == question && choices.iter().any(|choice| choice == answer),
        "{raised:?} {choices:?}, for:\n{text}"
    );
    answered(text, question, answer).unwrap()
}

#[test]
fn runs_to_several_hosts_are_told_apart_by_name_or_address() {
    for run in [LINUX, WINDOWS] {
        let both = run.replace("example.org", "eu.example").replace("0.2.7", "0.2.8").replace("=31ms", "=9ms") + run;
        assert_eq!(asked(&both, Host, "example.org"), parsed(run));
        assert_eq!(answered(&both, Host, "192.0.2.7").unwrap(), parsed(run));
        assert!(answered(run, Host, "eu.example").unwrap_err().to_string().contains("only `example.org`"));
        assert_eq!(trips(&parsed(&(run.replace("0.2.7", "0.2.8") + run))).len(), 2 * trips(&parsed(run)).len());
    }
}

#[test]
fn probes_to_several_hosts_may_take_turns() {
    let openings =
        "PING a.example (192.0.2.7) 56(84) bytes of data.\nPING b.example (192.0.2.8) 56(84) bytes of data.\n";
    let forms = [
        (openings, "64 bytes from {ip}: icmp_seq={seq} ttl=57 time={ms} ms", "a.example"),
        ("", "64 bytes from {ip}: icmp_seq={seq} ttl=57 time={ms} ms", "192.0.2.7"),
        ("", "{ip} : [{seq}], 64 bytes, {ms} ms (1.5 avg, 0% loss)", "192.0.2.7"),
        ("seq,target,rtt\n", "{seq},{ip},{ms}", "192.0.2.7"),
        ("", "10:00:0{seq};{ip};{ms}", "192.0.2.7"),
    ];
    for (top, line, host) in forms {
        let probes = [(1, 7, 31), (1, 8, 90), (2, 7, 28), (2, 8, 95), (3, 7, 33)].map(|(seq, host, ms)| {
            line.replace("{ip}", &format!("192.0.2.{host}"))
                .replace("{seq}", &seq.to_string())
                .replace("{ms}", &ms.to_string())
        });
        assert_eq!(trips(&asked(&format!("{top}{}\n", probes.join("\n")), Host, host)), [31.0, 28.0, 33.0], "{line}");
    }
}

#[test]
fn a_mark_that_could_group_thousands_is_asked_about() {
    assert_eq!(trips(&asked("t;rtt\n0;34\n1;2.050", Decimal, "comma")), [34.0, 2050.0]);
    assert_eq!(trips(&asked("rtt\n34\n2.050\n31", Decimal, "point")), [34.0, 2.05, 31.0]);
    assert_eq!(trips(&asked("t\trtt\n0\t34\n1\t2,050", Decimal, "point")), [34.0, 2050.0]);
    assert_eq!(trips(&parsed("t,rtt\n0,34\n1,32.125")), [34.0, 32.125]);
}

#[test]
fn a_unit_is_asked_for_where_the_size_does_not_settle_it() {
    for step in [10, 30, 60, 300] {
        let text = format!("time,rtt\n0,30\n{step},24\n{},27", 2 * step);
        assert_eq!(times(&asked(&text, TimeUnit, "s"))[1], f64::from(step) * 1000.0);
        assert_eq!(times(&asked(&text, TimeUnit, "ms"))[1], f64::from(step));
    }
    assert_eq!(times(&parsed("time,rtt\n0,30\n250,24\n500,27"))[1], 250.0);
    assert_eq!(trips(&asked("rtt\n0.031\n0.025", Unit, "s")), [31.0, 25.0]);
    assert_eq!(trips(&asked("rtt\n31000\n25000", Unit, "us")), [31.0, 25.0]);
}

#[test]
fn a_column_of_something_else_is_not_taken_for_want_of_a_better() {
    for heading in ["fps", "frame_ms", "one_way_delay"] {
        assert_eq!(trips(&asked(&format!("time_s,{heading}\n0,60\n1,58\n2,61"), Column, heading)), [60.0, 58.0, 61.0]);
    }
}

#[test]
fn a_summary_is_no_recording() {
    let report =
        "HOST: pc  Loss%   Snt   Last   Avg  Best  Wrst StDev\n  1.|-- 192.0.2.1  0.0%  10  1.1  1.2  0.9  2.0  0.3\n";
    let route = "traceroute to example.org (192.0.2.7), 30 hops max\n 1  192.0.2.1  1.1 ms\n 2  192.0.2.7  20.5 ms\n";
    for text in [report, route] {
        assert!(refusal(text).contains("a summary for each hop"), "{text}");
    }
    let quiet: String = LINUX.lines().filter(|line| !line.contains("icmp_seq")).flat_map(|line| [line, "\n"]).collect();
    assert!(refusal(&quiet).contains("count 4 replies and the file lists 0"));
}

#[test]
fn a_loggers_own_ways_with_losses_and_counters_invent_nothing() {
    assert_eq!(trips(&parsed("t,rtt\n0,31\n1,0\n2,28")), [31.0, LOST, 28.0]);
    assert_eq!(trips(&parsed("t,rtt\n0,1\n1,0\n2,2")), [1.0, 0.0, 2.0]);
    assert_eq!(trips(&parsed("seq,rtt\n1,9\n2,8\n3,7\n1,6\n2,5")), [9.0, 8.0, 7.0, 6.0, 5.0]);
    assert_eq!(trips(&parsed("seq,rtt\n0,9\n4,8\n8,7\n16,6\n20,5\n24,9")), [9.0, 8.0, 7.0, LOST, 6.0, 5.0, 9.0]);
}
