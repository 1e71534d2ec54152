//! The output of `ping` on Linux, macOS, BSD, BusyBox and Windows.
//!
//! Lines are told apart by their shape rather than their words, so the language does not matter.

use hitlab_sim::time::Span;

use super::clock::Timestamp;
use super::number::{TimeAmount, TimeUnit, tells_of_loss};
use super::timeline::{PingProbe, Probes, Unwrapper};
use super::{RecordingCause, RecordingError, plausible};
use crate::table::DecimalMark;

const SEQUENCE_MODULUS: i64 = 1 << 16;

struct PingLine<'a> {
    number: usize,
    stamp: Option<Timestamp>,
    /// What follows the timestamp.
    text: &'a str,
    sequence: Option<i64>,
    round_trip: Option<Span>,
    has_ttl: bool,
}

/// `None` if the text is not `ping` output.
pub(super) fn read(text: &str, notes: &mut Vec<String>) -> Option<Result<Probes, RecordingError>> {
    let mut lines: Vec<PingLine> =
        (1..).zip(text.lines()).filter_map(|(number, text)| PingLine::new(number, text)).collect();
    let has = |test: fn(&PingLine) -> bool| lines.iter().any(test);
    let numbered = has(|line| line.sequence.is_some())
        || has(|line| line.first_sequence().is_some()) && has(|line| line.totals().is_some());
    let all_lost = lines.iter().any(PingLine::opens_windows_run)
        && lines.iter().any(|line| line.text.starts_with("Pinging ") || line.text.contains("(100%"));
    if !(numbered || all_lost || lines.iter().any(|line| line.round_trip.is_some())) {
        return None;
    }
    // A file that was still being written may stop in the middle of a reply.
    lines.pop_if(|line| line.round_trip.is_none() && !text.ends_with('\n') && line.text.contains("bytes"));
    notes.push("Read as `ping` output.".into());
    Some(check(&lines).map(|()| if numbered { numbered_probes(&lines) } else { unnumbered_probes(&lines) }))
}

fn check(lines: &[PingLine]) -> Result<(), RecordingError> {
    lines.iter().try_for_each(|line| {
        match line.round_trip {
            Some(round_trip) => plausible(round_trip).map(drop).map_err(RecordingCause::from),
            None if line.has_ttl => Err(RecordingCause::ReplyWithoutTime),
            None => Ok(()),
        }
        .map_err(|cause| cause.at(line.number, 1))
    })
}

/// Unix numbers its probes, and is silent about most of those that are lost. Runs in one file follow each other.
fn numbered_probes(lines: &[PingLine]) -> Probes {
    let mut probes = Probes { list: Vec::new(), interval: None };
    let (mut clock, mut next_free) = (None, 0);
    for run in lines.chunk_by(|before, line| line.first_sequence().is_none() && before.totals().is_none()) {
        let mut unwrapper = Unwrapper::new(SEQUENCE_MODULUS);
        let written = || run.iter().filter_map(|line| Some((line, line.sequence?)));
        let first =
            run[0].first_sequence().map(|first| if written().take(8).any(|(_, seq)| seq == 0) { 0 } else { first });
        let start = probes.list.len();
        let mut push =
            |sequence: i64, probe: PingProbe| probes.list.push(PingProbe { sequence: Some(sequence), ..probe });
        if let Some(first) =
            first.filter(|_| written().next().is_some() || run.iter().any(|line| line.totals().is_some()))
        {
            push(unwrapper.place(first), PingProbe::default());
        }
        for (line, sequence) in written() {
            push(unwrapper.place(sequence), line.probe(&mut clock));
        }
        if let Some((sent, elapsed)) = run.last().and_then(PingLine::totals) {
            if let Some(first) = first {
                push(first + sent - 1, PingProbe::default());
            }
            probes.interval = elapsed.filter(|_| sent > 1).map(|elapsed| elapsed / (sent - 1)).or(probes.interval);
        }
        let shift = next_free - probes.list[start..].iter().filter_map(|probe| probe.sequence).min().unwrap_or(0);
        for sequence in probes.list[start..].iter_mut().filter_map(|probe| probe.sequence.as_mut()) {
            *sequence += shift;
            next_free = next_free.max(*sequence + 1);
        }
    }
    probes
}

/// Windows prints one line for each probe: a reply, or a sentence that says what went wrong.
fn unnumbered_probes(lines: &[PingLine]) -> Probes {
    let (mut list, mut clock, mut running) = (Vec::new(), None, false);
    for line in lines {
        if line.round_trip.is_some() {
            running = true;
        } else if line.text.ends_with([':', '：']) || line.text.contains(['=', '%']) {
            running = line.opens_windows_run();
            continue;
        } else {
            let sentence = line.text.ends_with('.') || !line.text.is_ascii();
            let failure = line.text.ends_with('.') && tells_of_loss(&line.text.to_lowercase());
            if !(failure || running && sentence) {
                continue;
            }
        }
        list.push(PingProbe { sequence: Some(list.len() as i64), ..line.probe(&mut clock) });
    }
    Probes { list, interval: None }
}

impl<'a> PingLine<'a> {
    fn new(number: usize, whole: &'a str) -> Option<Self> {
        let whole = whole.trim().trim_start_matches("^C").trim_matches('"');
        let (stamp, text) = Timestamp::of_line(whole).map_or((None, whole), |(stamp, rest)| (Some(stamp), rest.trim()));
        if text.is_empty() || text.starts_with('#') {
            return None;
        }
        let lower = text.to_lowercase();
        let has_ttl = lower.contains(" ttl=") || lower.contains(" hlim=");
        let sequence = sequence(&lower);
        // Windows shows neither a number nor a TTL for IPv6, but the address has its colons.
        let from_host =
            has_ttl || sequence.is_some() || text.split_whitespace().any(|word| word.matches(':').count() >= 2);
        Some(Self { number, stamp, text, sequence, round_trip: round_trip(text).filter(|_| from_host), has_ttl })
    }

    /// A line is stamped when it is printed, which for a reply is one round trip after its probe left.
    fn probe(&self, clock: &mut Option<Span>) -> PingProbe {
        let sent = self.stamp.zip(self.round_trip).map(|(stamp, round_trip)| {
            let printed = *clock.insert(stamp.after(*clock));
            if stamp.fine { printed - round_trip } else { printed }
        });
        PingProbe { sequence: None, sent, round_trip: self.round_trip }
    }

    /// For the line that opens a Unix run, the number of its first probe: Linux counts from 1 and the others from 0.
    fn first_sequence(&self) -> Option<i64> {
        let (_, rest) =
            self.text.split_once("PING").filter(|(_, rest)| rest.starts_with([' ', '6']) && rest.contains('('))?;
        Some(if rest.contains("):") || rest.starts_with("6(") { 0 } else { 1 })
    }

    /// For a Unix run's closing count, how many probes were sent and, from Linux, over how long.
    fn totals(&self) -> Option<(i64, Option<Span>)> {
        if self.sequence.is_some() || !self.text.contains('%') || self.text.matches([',', '，']).count() < 2 {
            return None;
        }
        let sent =
            self.text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse::<u32>().ok()?;
        let elapsed = self.text.rsplit_once('%')?.1.split_whitespace().rev().take(2).find_map(TimeAmount::read);
        let elapsed = elapsed.and_then(|number| number.value(DecimalMark::Point)).map(Span::from_ms);
        (sent > 0).then_some((i64::from(sent), elapsed))
    }

    /// Like the heading of the statistics it ends with a colon, but it also states the size of the probes.
    fn opens_windows_run(&self) -> bool {
        let is_size = |word: &str| {
            let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
            rest.len() < word.len() && !rest.starts_with(|c: char| c.is_ascii())
        };
        self.text.ends_with([':', '：']) && self.text.split_whitespace().any(is_size)
    }
}

/// The number after `icmp_seq`, `seq` or a translation that keeps the `icmp_`.
fn sequence(lower: &str) -> Option<i64> {
    let after = match lower.split_once(" icmp_") {
        Some((_, rest)) => rest.trim_start_matches(char::is_alphabetic).strip_prefix(['=', ' '])?,
        None => lower.split_once(" seq=")?.1,
    };
    after[..after.bytes().take_while(u8::is_ascii_digit).count()].parse::<u32>().ok().map(i64::from)
}

/// The line's one `=23.4 ms` or `<1ms`. A line of statistics has several.
fn round_trip(text: &str) -> Option<Span> {
    let values = || {
        text.match_indices(['=', '<']).filter_map(|(at, sign)| {
            let after = text[at + 1..].trim_start();
            let rest = after.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | ',' | '-'));
            let amount: f64 = after[..after.len() - rest.len()].replace(',', ".").parse().ok()?;
            Some((if sign == "<" { amount / 2.0 } else { amount }, rest))
        })
    };
    let unit = |rest: &str| TimeUnit::named(rest.trim_start().split(|c: char| !c.is_alphabetic()).next()?);
    let mut named = values().filter_map(|(amount, rest)| Some(unit(rest)?.span(amount)));
    match (named.next(), named.next()) {
        (Some(only), None) => Some(only),
        (Some(_), Some(_)) => None,
        // A console's code page, read as another, garbles the unit. On Windows it is always milliseconds.
        _ => values()
            .rfind(|(_, rest)| rest.starts_with(|c: char| !c.is_ascii() && !c.is_whitespace()))
            .map(|(amount, _)| Span::from_ms(amount)),
    }
}
