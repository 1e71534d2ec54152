//! What one cell says, apart from how it is spelled: a number with its unit, a yes or a no, or a word.

use serde::{Deserialize, Serialize};

use super::unit::Unit;
use crate::table::{DecimalMark, Number};

/// The two sides of a merge are compared in these, so that `0.10` and `0,1` are the same cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum CellValue {
    Blank,
    Amount(f64, Unit),
    /// A name, a choice, or RON.
    Word(String),
    /// What a weapon has that no cell of this column can say, in words.
    Unfit {
        unfit: String,
    },
    /// Why a cell makes no sense in its column.
    Unreadable {
        unreadable: String,
    },
}

impl CellValue {
    /// Whether this cell of a table says what `own`, a weapon's, does. An export rounds what it converts.
    pub fn agrees_with(&self, own: &Self) -> bool {
        match (self, own) {
            (Self::Amount(cell, unit), Self::Amount(own, own_unit)) => unit == own_unit && is_near(*cell, *own),
            // `Burst` leaves the length open.
            (Self::Word(cell), Self::Word(own)) if cell == "Burst" => own.starts_with(cell),
            (Self::Word(cell), Self::Blank) => cell == "None",
            _ => self == own,
        }
    }

    pub fn is_said(&self) -> bool {
        matches!(self, Self::Amount(..) | Self::Word(_))
    }
}

/// Whether two numbers are the same to the six digits that an export keeps.
pub(super) fn is_near(a: f64, b: f64) -> bool {
    (a - b).abs() <= 5.1e-6 * a.abs().max(b.abs())
}

/// A cell that holds a number.
pub(super) struct CellAmount<'a> {
    pub number: Number<'a>,
    /// What stands after the digits, with any space before it. A leading `x` counts as this too.
    pub suffix: &'a str,
}

impl<'a> CellAmount<'a> {
    pub fn read(cell: &'a str) -> Option<Self> {
        let cell = plain(cell);
        let digits = cell.trim_start_matches(['x', '×']);
        let (number, suffix) = Number::with_suffix(digits)?;
        Some(Self { number, suffix: if suffix.is_empty() { &cell[..cell.len() - digits.len()] } else { suffix } })
    }

    /// `None` if it reads two ways and `marks` does not say which.
    pub fn value(&self, marks: Marks) -> Option<f64> {
        self.number.evident_value().or_else(|| {
            let by_habit = (marks.usual == DecimalMark::Comma && self.number.has_comma()).then_some(marks.usual);
            self.number.value(marks.known.or(by_habit)?)
        })
    }
}

/// A table's decimal mark.
#[derive(Clone, Copy, Debug)]
pub(super) struct Marks {
    pub known: Option<DecimalMark>,
    /// What goes with its separator.
    pub usual: DecimalMark,
}

impl Marks {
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

/// Words for yes, each with its no.
const FLAGS: [(&str, &str); 9] = [
    ("true", "false"),
    ("yes", "no"),
    ("y", "n"),
    ("1", "0"),
    ("on", "off"),
    ("wahr", "falsch"),
    ("vrai", "faux"),
    ("ja", "nein"),
    ("x", "no"),
];

pub(super) fn flag(cell: &str) -> Option<bool> {
    let word =
        Number::read(cell).and_then(|it| it.evident_value()).map_or_else(|| cell.to_lowercase(), |it| it.to_string());
    // An engine prints a float with six zeros, or three, which also reads as a thousand.
    let word = if matches!(word.as_str(), "1.000" | "1,000") { "1" } else { &word };
    FLAGS.iter().find(|(yes, no)| word == *yes || word == *no).map(|(yes, _)| word == *yes)
}

/// A yes or a no, in the words and the case of the cell `like`.
pub(super) fn flag_like(flag: bool, like: &str) -> String {
    if like.starts_with(['0', '1']) {
        return format!("{}{}", u8::from(flag), &like[1..]);
    }
    let lower = like.to_lowercase();
    let (yes, no) = FLAGS.into_iter().find(|(yes, no)| lower == *yes || lower == *no).unwrap_or(FLAGS[0]);
    let word = if flag { yes } else { no };
    let capitals =
        if like.ends_with(char::is_uppercase) { word.len() } else { like.starts_with(char::is_uppercase).into() };
    word[..capitals].to_uppercase() + &word[capitals..]
}

const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Text for a cell of a CSV file. A spreadsheet would run text that starts like a formula.
pub fn inert(text: &str) -> String {
    if text.starts_with(FORMULA_STARTS) { format!("'{text}") } else { text.to_owned() }
}

/// The text that [`inert`], or Excel's `="…"`, stands for.
pub(super) fn plain(cell: &str) -> &str {
    let guarded = cell.strip_prefix('\'').filter(|text| text.starts_with(FORMULA_STARTS));
    guarded.or_else(|| cell.strip_prefix("=\"")?.strip_suffix('"').filter(|text| !text.contains('"'))).unwrap_or(cell)
}

/// Unreal's localized text, as all before its last string and as that string: `NSLOCTEXT("Table", "Key", "Rifle")`.
pub(super) fn localized(cell: &str) -> Option<(&str, String)> {
    ["NSLOCTEXT(", "LOCTEXT(", "INVTEXT("].iter().find(|name| cell.starts_with(*name))?;
    let inside = cell.strip_suffix("\")")?;
    let (quote, _) = inside.rmatch_indices('"').find(|(at, _)| !inside[..*at].ends_with('\\'))?;
    Some((&inside[..quote], inside[quote + 1..].replace("\\\"", "\"").replace("\\'", "'").replace("\\\\", "\\")))
}

/// The start of a user's text, for a message.
pub(super) fn excerpt(text: &str) -> String {
    text.chars().take_while(|letter| !letter.is_control()).take(40).collect()
}
