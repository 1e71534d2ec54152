//! One line that `ping` or a tool like it printed. Its shape says what it is, so the language does not matter.

use hitlab_sim::time::Span;

use super::clock::Timestamp;
use super::number::{TimeAmount, TimeUnit, is_address, tells_of_loss};
use super::timeline::PingProbe;
use crate::table::DecimalMark;

pub(super) struct PingLine<'a> {
    pub number: usize,
    pub stamp: Option<Timestamp>,
    /// What follows the timestamp.
    pub text: &'a str,
    pub sequence: Option<i64>,
    pub round_trip: Option<Span>,
    pub has_ttl: bool,
    /// It says, in words that are known, that its probe failed.
    pub fails: bool,
}

/// A run's closing count.
pub(super) struct RunTotals {
    pub sent: i64,
    pub received: i64,
    /// From the first probe to the last. Only Linux states it.
    pub elapsed: Option<Span>,
}

impl<'a> PingLine<'a> {
    pub fn new(number: usize, whole: &'a str) -> Option<Self> {
        let whole = whole.trim().trim_start_matches("^C").trim_matches('"');
        let (stamp, text) = Timestamp::of_line(whole).map_or((None, whole), |(stamp, rest)| (Some(stamp), rest.trim()));
        if text.is_empty() || text.starts_with('#') {
            return None;
        }
        let lower = text.to_lowercase();
        let has_ttl = lower.contains(" ttl=") || lower.contains(" hlim=");
        let sequence = sequence(&lower);
        // tcping states how long it waited for a probe that failed.
        let waited = lower.contains(" - no response - ");
        let from_host = || has_ttl || sequence.is_some() || words(text).any(is_address);
        let round_trip = round_trip(text).filter(|_| !waited && from_host());
        let fails = waited || round_trip.is_none() && is_sentence(text) && is_failure(&lower);
        Some(Self { number, stamp, text, sequence, round_trip, has_ttl, fails })
    }

    /// A line is stamped when it is printed, which for a reply is one round trip after its probe left.
    pub fn probe(&self, clock: &mut Option<Span>) -> PingProbe {
        let sent = self.stamp.zip(self.round_trip).map(|(stamp, round_trip)| {
            let printed = *clock.insert(stamp.after(*clock));
            if stamp.fine { printed - round_trip } else { printed }
        });
        PingProbe { sequence: None, sent, round_trip: self.round_trip }
    }

    /// For the line that opens a Unix run, the number of its first probe: Linux counts from 1 and the others from 0.
    pub fn first_sequence(&self) -> Option<i64> {
        let (_, rest) =
            self.text.split_once("PING").filter(|(_, rest)| rest.starts_with([' ', '6']) && rest.contains('('))?;
        Some(if rest.contains("):") || rest.starts_with("6(") { 0 } else { 1 })
    }

    /// Like the heading of the statistics it ends with a colon, but it also states the size of the probes.
    pub fn opens_windows_run(&self) -> bool {
        let is_size = |word: &str| {
            let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
            rest.len() < word.len() && !rest.starts_with(|c: char| c.is_ascii())
        };
        self.text.ends_with([':', '：'])
            && self.text.split_whitespace().any(is_size)
            && words(self.text).any(is_address)
    }

    /// `5 packets transmitted, 4 received, 20% packet loss, time 4005ms`.
    pub fn unix_totals(&self) -> Option<RunTotals> {
        if self.sequence.is_some() || !self.text.contains('%') || self.text.matches([',', '，']).count() < 2 {
            return None;
        }
        // fping sums up each host on a line of its own.
        let mut counts = counts(self.text).filter(|_| !self.text.contains('='));
        let (sent, received) = (counts.next().filter(|&sent| sent > 0)?, counts.next()?);
        let last = self.text.rsplit([',', '，', '%']).next()?.trim_start_matches(|c: char| !c.is_ascii_digit());
        let elapsed = TimeAmount::read(last).and_then(|time| Some(time.unit?.span(time.value(DecimalMark::Point)?)));
        Some(RunTotals { sent, received, elapsed })
    }

    /// `Packets: Sent = 5, Received = 4, Lost = 1 (20% loss),`.
    pub fn windows_totals(&self) -> Option<RunTotals> {
        let mut counts = counts(self.text).filter(|_| self.text.matches('=').count() == 3 && !self.has_ttl);
        let (sent, received, lost) = (counts.next()?, counts.next()?, counts.next()?);
        (sent == received + lost && !self.text.contains("ms")).then_some(RunTotals { sent, received, elapsed: None })
    }

    /// For a line that opens a run, the name that was pinged and its address.
    pub fn target(&self) -> Vec<&'a str> {
        if self.round_trip.is_some() {
            Vec::new()
        } else if self.first_sequence().is_some() {
            // BSD's ping6 names the sender first.
            let rest = self.text.rsplit("-->").next().unwrap_or(self.text);
            let rest = rest.split_once("PING ").map_or(rest, |(_, rest)| rest);
            words(rest).take(1).chain(words(rest).find(|word| is_address(word))).collect()
        } else if self.opens_windows_run() {
            let name = self.text.split_once(" [").and_then(|(before, _)| before.split_whitespace().next_back());
            name.into_iter().chain(words(self.text).find(|word| is_address(word))).collect()
        } else {
            Vec::new()
        }
    }

    /// The host that a reply came from, or that a heading of statistics is about.
    pub fn source(&self) -> Vec<&'a str> {
        if let Some((host, _)) = self.text.split_once(" : [") {
            vec![host.trim()]
        } else if self.round_trip.is_some() && !self.text.contains("DUP") {
            let address = words(self.text).find(|word| is_address(word));
            address.into_iter().collect()
        } else if self.text.starts_with("--- ") {
            words(self.text).filter(|word| word.contains(['.', ':'])).take(1).collect()
        } else {
            Vec::new()
        }
    }

    /// Whether it could be Windows saying, in a language that is not known here, that a probe failed.
    pub fn may_fail(&self) -> bool {
        is_sentence(self.text) && (self.text.ends_with(['.', '。']) || !self.text.is_ascii())
    }
}

/// What could be a host's name or address, without a port.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !".:-_".contains(c));
    let words = words.map(|word| word.trim_end_matches([':', '.'])).filter(|word| !word.is_empty());
    words.map(|word| word.split_once(':').filter(|(host, _)| host.contains('.')).map_or(word, |(host, _)| host))
}

fn counts(text: &str) -> impl Iterator<Item = i64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse::<u32>().ok()).map(i64::from)
}

/// Not a prompt, a command, a heading or a line of figures.
fn is_sentence(text: &str) -> bool {
    !text.contains(['>', '\\', '*', '"', '{', '|', '$', '=', '%']) && !text.ends_with([':', '：', '?'])
}

fn is_failure(lower: &str) -> bool {
    // The start of Windows' "Request timed out" in its most used languages.
    const TIMEOUTS: [&str; 11] = [
        "zeitüberschreitung",
        "tiempo de espera",
        "délai d",
        "richiesta scaduta",
        "esgotado o tempo",
        "upłynął limit",
        "time-out bij",
        "превышен интервал",
        "请求超时",
        "要求がタイムアウト",
        "요청 시간이",
    ];
    const OPENINGS: [&str; 8] =
        ["request ", "reply from ", "destination ", "general failure", "ping: transmit", "ttl ", "no ", "connection "];
    OPENINGS.iter().any(|words| lower.starts_with(words)) && tells_of_loss(lower)
        || lower.starts_with("reply from ") && lower.ends_with('.')
        || ["no resources.", "hardware error."].contains(&lower)
        || TIMEOUTS.iter().any(|words| lower.starts_with(words))
}

/// The number after `icmp_seq` or `seq`, in fping's brackets, or under any name just before a TTL that the time follows.
fn sequence(lower: &str) -> Option<i64> {
    let named = || lower.split_once(" icmp_")?.1.trim_start_matches(char::is_alphabetic).strip_prefix(['=', ' ']);
    let translated = || {
        let (before, _) = lower.split_once(" ttl=").filter(|(_, after)| after.contains('='))?;
        Some(before.rsplit_once('=')?.1).filter(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let after = |key| Some(lower.split_once(key)?.1);
    let number = named().or(lower.strip_prefix("seq=")).or(after(" seq=")).or(after(" : [")).or_else(translated)?;
    number[..number.bytes().take_while(u8::is_ascii_digit).count()].parse::<u32>().ok().map(i64::from)
}

/// The line's `rtt=23.4ms`, or its one `=23.4 ms` or `<1ms`. A line of statistics has several.
fn round_trip(text: &str) -> Option<Span> {
    let unit = |rest: &str| TimeUnit::named(rest.trim_start().split(|c: char| !c.is_alphabetic()).next()?);
    let fping = || text.split_once(" : [")?.1.split_once(" bytes, ");
    if let Some((_, after)) = text.split_once(" rtt=").or_else(fping) {
        return amount(after).and_then(|(amount, rest)| Some(unit(rest)?.span(amount)));
    }
    let values = || {
        text.match_indices(['=', '<']).filter_map(|(at, sign)| {
            amount(&text[at + 1..]).map(|(amount, rest)| (if sign == "<" { amount / 2.0 } else { amount }, rest))
        })
    };
    // Windows always means milliseconds, but some translations cut the unit short and some code pages garble it.
    let is_spoiled = |rest: &str| {
        rest.split(' ').next() == Some("m") || rest.starts_with(|c: char| !c.is_ascii() && !c.is_whitespace())
    };
    let mut named = values().filter_map(|(amount, rest)| Some(unit(rest)?.span(amount)));
    match (named.next(), named.next()) {
        (Some(only), None) => Some(only),
        (Some(_), Some(_)) => None,
        _ => values().rfind(|(_, rest)| is_spoiled(rest)).map(|(amount, _)| Span::from_ms(amount)),
    }
}

/// Splits off a leading number. `ping` never groups thousands.
fn amount(text: &str) -> Option<(f64, &str)> {
    let text = text.trim_start();
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | ',' | '-'));
    Some((text[..text.len() - rest.len()].replace(',', ".").parse().ok()?, rest))
}
