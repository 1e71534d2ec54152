//! Numbers as people write them: either decimal mark, grouped thousands, a unit after, `<1`, or a word for "lost".

use hitlab_sim::time::Span;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// A cell that holds a number, whose value still depends on the decimal mark.
#[derive(Clone, Copy)]
pub struct Number<'a> {
    digits: &'a str,
    /// It was written `<1`, and is taken as half of that.
    below: bool,
    pub unit: Option<TimeUnit>,
}

const GROUPERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

impl<'a> Number<'a> {
    pub fn read(cell: &'a str) -> Option<Self> {
        let rest = cell.trim_start_matches(['\'', '=']).trim_matches('"');
        let (below, rest) = rest.strip_prefix('<').map_or((false, rest), |rest| (true, rest.trim_start()));
        let digits = rest.trim_end_matches(char::is_alphabetic);
        let unit = if digits.len() == rest.len() { None } else { Some(TimeUnit::named(&rest[digits.len()..])?) };
        let number = Self { digits: digits.trim_end(), below, unit };
        (number.value(DecimalMark::Point).is_some() || number.value(DecimalMark::Comma).is_some()).then_some(number)
    }

    /// `None` if the number cannot be written with that mark.
    pub fn value(&self, mark: DecimalMark) -> Option<f64> {
        let (decimal, grouper) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
        let (whole, fraction) = self.digits.split_once(decimal).unwrap_or((self.digits, ""));
        let is_grouper = |c: char| c == grouper || GROUPERS.contains(&c);
        let value: f64 = if !whole.contains(is_grouper) && !self.digits.contains([',', '−']) {
            self.digits.parse().ok()?
        } else {
            let unsigned = whole.trim_start_matches(['-', '−', '+']);
            let mut groups = unsigned.split(is_grouper);
            let first = groups.next()?;
            let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
            if !groups.all(|group| leads && group.len() == 3) {
                return None;
            }
            let whole = whole.replace(is_grouper, "").replace('−', "-");
            if fraction.is_empty() { whole.parse().ok()? } else { format!("{whole}.{fraction}").parse().ok()? }
        };
        value.is_finite().then_some(if self.below { value / 2.0 } else { value })
    }

    /// The only decimal mark that the number can be read with, if there is only one.
    pub fn evident_mark(&self) -> Option<DecimalMark> {
        match (self.value(DecimalMark::Point), self.value(DecimalMark::Comma)) {
            (Some(_), None) => Some(DecimalMark::Point),
            (None, Some(_)) => Some(DecimalMark::Comma),
            _ => None,
        }
    }

    pub fn has_comma(&self) -> bool {
        self.digits.contains(',')
    }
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
