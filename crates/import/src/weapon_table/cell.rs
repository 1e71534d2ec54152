//! What one cell says: a number with or without its unit, a yes or a no, or one of a field's choices.

use hitlab_schema::Choice;

use super::{Decimal, Sheet};
use crate::table::{DecimalMark, Number};

/// A cell that holds a number.
pub(super) struct CellAmount<'a> {
    number: Number<'a>,
    /// What stands after the digits, with any space before it.
    pub suffix: &'a str,
}

impl<'a> CellAmount<'a> {
    pub fn read(cell: &'a str) -> Option<Self> {
        let cell = super::delimited::plain(cell).trim_start_matches(['x', '×']);
        let (digits, suffix) = cell.split_at(cell.rfind(|c: char| c.is_ascii_digit())? + 1);
        let number = Number::read(digits).filter(|_| !digits.starts_with(['<', '=']))?;
        Some(Self { number, suffix: suffix.trim_start_matches(['.', ',']) })
    }

    /// `None` if it reads two ways and `marks` does not say which.
    pub fn value(&self, marks: Marks) -> Option<f64> {
        match (self.number.value(DecimalMark::Point), self.number.value(DecimalMark::Comma)) {
            (Some(point), Some(comma)) if point != comma => match marks.known {
                Some(DecimalMark::Point) => Some(point),
                Some(DecimalMark::Comma) => Some(comma),
                None => (marks.usual == DecimalMark::Comma && self.number.has_comma()).then_some(comma),
            },
            (point, comma) => point.or(comma),
        }
    }
}

/// A table's decimal mark.
#[derive(Clone, Copy, Debug)]
pub(super) struct Marks {
    known: Option<DecimalMark>,
    /// What goes with its separator.
    usual: DecimalMark,
}

impl Marks {
    pub fn of(sheet: &Sheet, decimal: Decimal) -> Self {
        let amounts = sheet.rows.iter().flat_map(|row| &row.cells).filter_map(|cell| CellAmount::read(cell));
        let mut shown = amounts.filter_map(|amount| amount.number.evident_mark());
        let known = match (decimal, shown.next()) {
            (Decimal::Point, _) => Some(DecimalMark::Point),
            (Decimal::Comma, _) => Some(DecimalMark::Comma),
            (Decimal::Auto, Some(first)) => shown.all(|mark| mark == first).then_some(first),
            (Decimal::Auto, None) => matches!(sheet.separator(), None | Some(',')).then_some(DecimalMark::Point),
        };
        Self { known, usual: if sheet.separator() == Some(';') { DecimalMark::Comma } else { DecimalMark::Point } }
    }

    pub fn write(self, number: f64) -> String {
        let mut text = number.to_string();
        // Without other fractions in the table, 1.125 could be read back as a thousand.
        if self.known.is_none() && text.split_once('.').is_some_and(|(_, fraction)| fraction.len() == 3) {
            text.push('0');
        }
        if self.known.unwrap_or(self.usual) == DecimalMark::Comma { text.replace('.', ",") } else { text }
    }
}

/// Letters and digits alone, in lower case.
pub(super) fn folded(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a cell is empty, or holds what people write for "does not apply".
pub(super) fn is_blank(cell: &str) -> bool {
    matches!(cell.to_lowercase().as_str(), "" | "-" | "--" | "–" | "—" | "n/a" | "na" | "null")
}

/// Whether a cell says that there is no limit.
pub(super) fn is_endless(cell: &str) -> bool {
    matches!(cell.to_lowercase().as_str(), "none" | "inf" | "infinite" | "unlimited" | "endless" | "∞" | "-1")
}

pub(super) fn flag(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        "true" | "yes" | "y" | "1" | "on" | "x" | "wahr" | "vrai" | "ja" => Some(true),
        "false" | "no" | "n" | "0" | "off" | "falsch" | "faux" | "nein" => Some(false),
        _ => None,
    }
}

/// Parts of the words that tables use for a variant. The first that fits counts, so `semi-auto` is not automatic.
const VARIANT_WORDS: &[(&str, &[&str])] = &[
    ("Burst", &["burst"]),
    ("Semi", &["semi", "single", "pump", "bolt", "lever"]),
    ("SpinUp", &["spin", "windup"]),
    ("Charge", &["charge"]),
    ("Auto", &["auto", "full"]),
    ("Hitscan", &["hitscan", "instant", "trace", "ray"]),
    ("Projectile", &["projectile", "ballistic"]),
    ("Melee", &["melee"]),
];

/// The variant that a cell names. A yes or a no picks between the first two, as in a column `bAutomatic`.
pub(super) fn variant(cell: &str, choice: &Choice) -> Option<&'static str> {
    let (word, names) = (folded(cell.rsplit("::").next()?), || choice.variants.iter().map(|variant| variant.name));
    let loosely = || {
        let mut known = VARIANT_WORDS.iter().filter(|(name, _)| names().any(|own| own == *name));
        Some(known.find(|(_, parts)| parts.iter().any(|part| word.contains(part)))?.0)
    };
    let by_flag = || names().nth(usize::from(!flag(cell).filter(|_| !cell.starts_with(['0', '1']))?));
    names().find(|name| folded(name) == word).or_else(loosely).or_else(by_flag)
}
