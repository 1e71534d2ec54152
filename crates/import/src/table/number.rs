//! The one reader of numbers as people write them: with either decimal mark, and with thousands grouped or not.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// A number whose value may still depend on the decimal mark, as that of `1.250` does.
#[derive(Clone, Copy, Debug)]
pub struct Number<'a> {
    digits: &'a str,
}

const GROUPERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

impl<'a> Number<'a> {
    /// A cell that holds a number and nothing else. Excel's guards `'12` and `="12"` are read through.
    pub fn read(cell: &'a str) -> Option<Self> {
        let number = Self { digits: unguarded(cell) };
        (number.value(DecimalMark::Point).is_some() || number.value(DecimalMark::Comma).is_some()).then_some(number)
    }

    /// A cell that starts with a number, and what stands after its last digit, such as ` ms` or `%`.
    pub fn with_suffix(cell: &'a str) -> Option<(Self, &'a str)> {
        let cell = unguarded(cell);
        let (digits, suffix) = cell.split_at(cell.rfind(|c: char| c.is_ascii_digit())? + 1);
        Some((Self::read(digits)?, suffix.trim_start_matches(['.', ','])))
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
        value.is_finite().then_some(value)
    }

    /// The value, if it is the same with every mark that the number can be read with.
    pub fn evident_value(&self) -> Option<f64> {
        match (self.value(DecimalMark::Point), self.value(DecimalMark::Comma)) {
            (Some(point), Some(comma)) if point != comma => None,
            (point, comma) => point.or(comma),
        }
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

impl DecimalMark {
    /// The mark that some of `numbers` show and none contradicts.
    pub fn shown_by<'a>(numbers: impl IntoIterator<Item = Number<'a>>) -> Option<Self> {
        let mut shown = numbers.into_iter().filter_map(|number| number.evident_mark());
        shown.next().filter(|first| shown.all(|mark| mark == *first))
    }
}

fn unguarded(cell: &str) -> &str {
    cell.strip_prefix("=\"").and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell.trim_start_matches('\''))
}
