//! What a column's heading says about it.

use super::number::TimeUnit;

const ROUND_TRIP: &[&str] = &[
    "rtt",
    "srtt",
    "latency",
    "ping",
    "delay",
    "lag",
    "roundtrip",
    "trip",
    "response",
    "responsetime",
    "latenz",
    "laufzeit",
    "antwortzeit",
    "latence",
    "délai",
    "latencia",
    "latência",
    "latenza",
    "retardo",
    "opóźnienie",
    "задержка",
    "пинг",
    "延迟",
    "延遲",
    "遅延",
    "지연",
];
/// Words that make a heading something else, even beside one of those above, as in `ping_count` or `latency_jitter`.
const OTHER: &[&str] = &[
    "jitter",
    "loss",
    "lost",
    "count",
    "id",
    "index",
    "no",
    "nr",
    "number",
    "size",
    "bytes",
    "ttl",
    "hop",
    "port",
    "code",
    "status",
    "stddev",
    "mdev",
    "variation",
    "interval",
    "download",
    "upload",
    "mbps",
    "way",
    "oneway",
    "input",
    "render",
    "frame",
];
const SEQUENCE: &[&str] = &["seq", "seqno", "seqnum", "sequence"];
const SENT: &[&str] =
    &["timestamp", "ts", "epoch", "unix", "datetime", "date", "sent", "send", "pub", "tx", "zeitstempel"];
/// `time` may head the clock or the round trip, so the values must settle it.
const TIME: &[&str] =
    &["time", "t", "at", "elapsed", "offset", "seconds", "zeit", "temps", "tiempo", "tempo", "время", "时间"];

/// A heading as lower-case words: `RoundTrip(ms)` is `round`, `trip`, `ms`.
#[derive(Default)]
pub(super) struct HeadingWords(Vec<String>);

impl HeadingWords {
    pub fn new(heading: &str) -> Self {
        let mut spaced = String::new();
        let mut after_lower = false;
        for c in heading.chars() {
            if after_lower && c.is_uppercase() {
                spaced.push(' ');
            }
            after_lower = c.is_lowercase();
            spaced.extend(c.to_lowercase());
        }
        Self(spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_owned).collect())
    }

    pub fn has(&self, words: &[&str]) -> bool {
        self.0.iter().any(|word| words.contains(&word.as_str()))
    }

    /// Whether it has words, and none but these.
    pub fn has_only(&self, words: &[&str]) -> bool {
        !self.0.is_empty() && self.0.iter().all(|word| words.contains(&word.as_str()))
    }

    pub fn unit(&self) -> Option<TimeUnit> {
        self.0.iter().rev().find_map(|word| TimeUnit::named(word))
    }

    pub fn is_round_trip(&self) -> bool {
        self.has(ROUND_TRIP) && !self.is_other() && !self.is_sequence() && !self.is_sent()
    }

    /// `time`, `ms` or no heading at all, but not `frame_ms` or `fps`.
    pub fn could_be_round_trip(&self) -> bool {
        let says_nothing = |word: &String| {
            TIME.contains(&word.as_str()) || TimeUnit::named(word).is_some() || ["value", "in"].contains(&word.as_str())
        };
        self.is_round_trip() || self.0.iter().all(says_nothing)
    }

    /// A name counts for more than an address, which may change under it.
    pub fn host_rank(&self) -> Option<usize> {
        const HOSTS: [&str; 9] =
            ["host", "hostname", "target", "destination", "dest", "server", "endpoint", "address", "ip"];
        let is_about_it = |word: &String| HOSTS.contains(&word.as_str()) || ["name", "remote"].contains(&word.as_str());
        HOSTS.iter().position(|word| self.has(&[word])).filter(|_| self.0.iter().all(is_about_it))
    }

    pub fn is_other(&self) -> bool {
        self.has(OTHER)
    }

    pub fn is_sequence(&self) -> bool {
        self.has(SEQUENCE)
    }

    /// Not `bytes_sent` or `tx_mbps`.
    pub fn is_sent(&self) -> bool {
        self.has(SENT) && !self.is_other() && !self.has(&["packets"])
    }

    pub fn is_time(&self) -> bool {
        self.has(TIME)
    }

    /// `time (s)` or `timestamp`, but not `connect_time`.
    pub fn is_only_time(&self) -> bool {
        self.0
            .iter()
            .all(|word| TIME.contains(&word.as_str()) || word == "timestamp" || TimeUnit::named(word).is_some())
    }

    pub fn is_status(&self) -> bool {
        self.has(&["status", "result", "outcome"])
    }

    /// The label of a row that sums the others up.
    pub fn is_statistic(&self) -> bool {
        const LABELS: &[&str] = &[
            "total",
            "totals",
            "sum",
            "subtotal",
            "average",
            "avg",
            "mean",
            "median",
            "min",
            "minimum",
            "max",
            "maximum",
            "stddev",
            "count",
            "summe",
            "mittelwert",
        ];
        self.has(LABELS)
    }

    /// The same words, leaving units aside.
    pub fn resembles(&self, other: &Self) -> bool {
        let bare =
            |name: &Self| name.0.iter().filter(|word| TimeUnit::named(word).is_none()).cloned().collect::<String>();
        !bare(self).is_empty() && bare(self) == bare(other)
    }
}
