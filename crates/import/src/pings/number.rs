//! A round trip as people write it: a number with a unit after it, `<1`, or a word for "lost".

use hitlab_sim::time::Span;

use crate::table::{DecimalMark, Number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeUnit {
    Seconds,
    Millis,
    Micros,
    Nanos,
}

impl TimeUnit {
    pub fn named(word: &str) -> Option<Self> {
        match word.to_lowercase().as_str() {
            "s" | "sec" | "secs" | "second" | "seconds" | "sek" | "sekunden" | "с" | "сек" | "秒" => {
                Some(Self::Seconds)
            }
            "ms" | "msec" | "msecs" | "msek" | "millis" | "millisecond" | "milliseconds" | "millisekunden" | "мс"
            | "мсек" | "毫秒" | "ミリ秒" => Some(Self::Millis),
            "us" | "µs" | "μs" | "usec" | "usecs" | "µsec" | "μsec" | "micros" | "microsecond" | "microseconds"
            | "мкс" | "微秒" => Some(Self::Micros),
            "ns" | "nsec" | "nanos" | "nanosecond" | "nanoseconds" => Some(Self::Nanos),
            _ => None,
        }
    }

    pub fn span(self, amount: f64) -> Span {
        let nanos = [1e9, 1e6, 1e3, 1.0][self as usize];
        Span::from_nanos((amount * nanos).round() as i64)
    }

    pub fn symbol(self) -> &'static str {
        ["s", "ms", "µs", "ns"][self as usize]
    }
}

/// A cell that holds an amount of time, with or without its unit.
#[derive(Clone, Copy)]
pub struct TimeAmount<'a> {
    pub number: Number<'a>,
    /// It was written `<1`, and is taken as half of that.
    below: bool,
    pub unit: Option<TimeUnit>,
}

impl<'a> TimeAmount<'a> {
    pub fn read(cell: &'a str) -> Option<Self> {
        let (below, rest) = cell.strip_prefix('<').map_or((false, cell), |rest| (true, rest.trim_start()));
        // `192.168.100.200` is no number with its thousands grouped.
        let (number, suffix) = Number::with_suffix(rest).filter(|_| !is_address(rest))?;
        let unit = if suffix.is_empty() { None } else { Some(TimeUnit::named(suffix.trim())?) };
        Some(Self { number, below, unit })
    }

    /// `None` if the number cannot be written with that mark.
    pub fn value(&self, mark: DecimalMark) -> Option<f64> {
        self.number.value(mark).map(|value| if self.below { value / 2.0 } else { value })
    }
}

pub(super) fn is_address(word: &str) -> bool {
    word.parse::<core::net::IpAddr>().is_ok()
}

/// Whether a cell says that no reply came, in words or by a placeholder.
pub(super) fn means_lost(cell: &str) -> bool {
    const PLACEHOLDERS: [&str; 22] = [
        "", "*", "-", "--", "–", "—", "?", "x", "-1", "-1.0", "-1,0", "na", "n/a", "#n/a", "nan", "null", "\\n",
        "none", "nil", "inf", "err", "error",
    ];
    let cell = cell.to_lowercase();
    PLACEHOLDERS.contains(&cell.as_str()) || (cell.len() <= 40 && tells_of_loss(&cell))
}

/// Whether lower-case text has one of the usual phrases for a probe that failed.
pub(super) fn tells_of_loss(text: &str) -> bool {
    const PHRASES: [&str; 12] = [
        "lost",
        "timeout",
        "timed out",
        "timedout",
        "time out",
        "unreachable",
        "fail",
        "dropped",
        "no reply",
        "no answer",
        "no response",
        "expired",
    ];
    // A name such as `timeout_ms` or `Lost packets` is a heading.
    PHRASES.iter().any(|phrase| text.contains(phrase)) && !text.contains(['_', '(', '%']) && !text.contains("packets")
}
