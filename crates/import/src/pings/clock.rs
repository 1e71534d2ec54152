//! Times of day, with or without a date, in a cell or at the start of a line.
//!
//! Only differences between times matter. So a date counts when it is written year first, and otherwise a time is put
//! on the day that brings it nearest the one before, which needs no guess between day-first and month-first.

use hitlab_sim::time::{Span, ms};

const DAY: Span = ms(86_400_000);

#[derive(Clone, Copy)]
pub(super) struct Timestamp {
    /// Since midnight, or since 1970 if `dated`.
    time: Span,
    dated: bool,
    /// It has a fraction of a second.
    pub fine: bool,
}

impl Timestamp {
    /// A cell that is a time and nothing else. It may lack seconds, as when a spreadsheet saved it.
    pub fn of_cell(cell: &str) -> Option<Self> {
        let (stamp, rest) = find(cell, false)?;
        (rest.chars().count() <= 12 && !rest.contains([',', ';', '\t', ':'])).then_some(stamp)
    }

    /// The time in front of a line of `ping` output, and the rest of the line.
    pub fn of_line(line: &str) -> Option<(Self, &str)> {
        let (stamp, rest) = unix_prefix(line).or_else(|| find(line, true))?;
        Some((stamp, rest.trim_start_matches([' ', '\t', ']', ')', ':', '|', '>', ',', ';']).trim_start_matches("- ")))
    }

    /// The time on one running clock, given the last one that was placed.
    pub fn after(self, previous: Option<Span>) -> Span {
        match previous {
            Some(previous) if !self.dated => self.time + DAY * (previous - self.time).ratio(DAY).round() as i64,
            _ => self.time,
        }
    }
}

/// Splits off up to `most` leading digits.
fn digits(text: &str, most: usize) -> Option<(i64, &str)> {
    let count = text.bytes().take_while(u8::is_ascii_digit).count();
    (1..=most).contains(&count).then(|| text[..count].parse().ok().map(|value| (value, &text[count..])))?
}

/// Splits off a decimal mark and its digits.
fn fraction(text: &str) -> Option<(Span, &str)> {
    let after = text.strip_prefix(['.', ','])?;
    let rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
    let seconds: f64 = format!("0.{}", &after[..after.len() - rest.len()]).parse().ok()?;
    (rest.len() < after.len()).then(|| (Span::from_secs(seconds), rest))
}

fn unix_prefix(line: &str) -> Option<(Timestamp, &str)> {
    let (count, rest) = digits(line.trim_start_matches(['[', ' ']), 13).filter(|&(count, _)| count >= 100_000_000)?;
    let in_millis = count >= 100_000_000_000;
    let (part, rest) = fraction(rest).unwrap_or((Span::ZERO, rest));
    let time = if in_millis { ms(1) * count } else { ms(1000) * count + part };
    Some((Timestamp { time, dated: true, fine: in_millis || part != Span::ZERO }, rest))
}

/// The first `h:mm[:ss[.f]]` near the start of the text, with its date, half of the day and zone.
fn find(text: &str, needs_seconds: bool) -> Option<(Timestamp, &str)> {
    let colon = text.bytes().take(64).position(|byte| byte == b':')?;
    let before = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    if !(before.is_empty() || before.ends_with(['T', '[', '(', '_', '-']) || before.ends_with(char::is_whitespace)) {
        return None;
    }
    let (hour, rest) = digits(&text[before.len()..], 2)?;
    let (minute, rest) = digits(rest.strip_prefix(':')?, 2)?;
    let seconds = rest.strip_prefix(':').and_then(|rest| digits(rest, 2));
    let (second, rest) = if needs_seconds { seconds? } else { seconds.unwrap_or((0, rest)) };
    let part = fraction(rest);
    let rest = part.map_or(rest, |(_, rest)| rest);
    if let (None, Some((part, _))) = (seconds, part) {
        // A spreadsheet shows a time with a fraction as minutes and seconds.
        return Some((Timestamp { time: ms((hour * 60 + minute) * 1000) + part, dated: false, fine: true }, rest));
    }
    let (hour, rest) = half_of_day(hour, rest);
    let (zone, rest) = zone(rest);
    let days = days_since_1970(before);
    let time = DAY * days.unwrap_or(0) + ms(((hour * 60 + minute) * 60 + second) * 1000) - zone;
    let stamp = Timestamp {
        time: time + part.map_or(Span::ZERO, |(part, _)| part),
        dated: days.is_some(),
        fine: part.is_some(),
    };
    (minute < 60 && second <= 60).then_some((stamp, rest))
}

fn half_of_day(hour: i64, rest: &str) -> (i64, &str) {
    let word = rest.trim_start();
    match word.get(..2).map(str::to_ascii_lowercase).as_deref() {
        Some(half @ ("am" | "pm")) if !word[2..].starts_with(char::is_alphabetic) => {
            (hour % 12 + if half == "pm" { 12 } else { 0 }, &word[2..])
        }
        _ => (hour, rest),
    }
}

/// Splits off `Z`, `+02:00` or `-0700`.
fn zone(rest: &str) -> (Span, &str) {
    let offset = || {
        let signed = rest.strip_prefix(' ').unwrap_or(rest);
        let (number, after) = digits(signed.strip_prefix(['+', '-'])?, 4)?;
        let (minutes, after) = match after.strip_prefix(':').and_then(|after| digits(after, 2)) {
            Some((minutes, after)) => (number * 60 + minutes, after),
            None if signed.len() - after.len() == 5 => (number / 100 * 60 + number % 100, after),
            None => (number * 60, after),
        };
        Some((ms(minutes * if signed.starts_with('-') { -60_000 } else { 60_000 }), after))
    };
    offset().unwrap_or((Span::ZERO, rest.strip_prefix('Z').unwrap_or(rest)))
}

fn days_since_1970(text: &str) -> Option<i64> {
    let (year, rest) = digits(text.trim_start_matches(['[', '(', ' ']), 4).filter(|&(year, _)| year >= 1900)?;
    let (month, rest) = digits(rest.strip_prefix(['-', '/', '.'])?, 2).filter(|(month, _)| (1..=12).contains(month))?;
    let (day, _) = digits(rest.strip_prefix(['-', '/', '.'])?, 2)?;
    // Counting years from March puts the leap day last.
    let (year, month) = if month <= 2 { (year - 1, month + 9) } else { (year, month - 3) };
    Some(year * 365 + year / 4 - year / 100 + year / 400 + (month * 153 + 2) / 5 + day - 719_469)
}
