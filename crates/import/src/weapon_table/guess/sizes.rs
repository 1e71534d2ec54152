//! A column's unit: the one that it states, or else the only one in which all of its numbers make sense.

use super::heading::{BY_PATH, Heading, INTERVALS};
use crate::weapon_table::cell::{CellAmount, excerpt, folded, is_blank};
use crate::weapon_table::mapping::Decimal;
use crate::weapon_table::sheet::Sheet;
use crate::weapon_table::slot::FieldSlot;
use crate::weapon_table::unit::Unit;

/// No gun's cone or kick is wider, so such a number is in an engine's own unit.
const WIDEST_DEG: f64 = 20.0;

/// Under these, 50% may be half as much or half as much again.
const CHANGES: [&str; 6] = ["bonus", "extra", "increase", "boost", "reduction", "penalty"];

/// A column's numbers above 0 that state no unit.
struct ColumnNumbers {
    low: f64,
    high: f64,
    are_round: bool,
}

impl Sheet {
    /// The unit of a column that holds `slot`. The error says why it is in doubt.
    pub(super) fn unit_of(&self, column: usize, slot: &FieldSlot, decimal: Decimal) -> Result<Unit, String> {
        let (heading, known) = Heading::of_column(&self.headings[column], &self.groups[column]);
        let (name, marks) = (heading.name(), self.marks(decimal));
        if !slot.is_number() || slot.unit.is_empty() {
            return Ok(Unit::Same);
        }
        let change = heading.words.iter().find(|word| CHANGES.contains(&word.as_str()));
        if let Some(word) = change.filter(|_| Unit::fitting(slot).contains(&Unit::Percent)) {
            return Err(format!("`{word}` suggests a change, and `{}` holds the whole", slot.path));
        }
        let amounts: Vec<CellAmount> = self.weapon_cells(column).filter_map(CellAmount::read).collect();
        let bare = amounts.iter().filter(|amount| matches!(amount.suffix, "" | "f"));
        let values: Vec<f64> =
            bare.filter_map(|it| it.value(marks).or(it.number.value(marks.usual))).filter(|it| *it > 0.0).collect();
        let (low, high) = values.iter().fold((f64::MAX, 0.0), |(low, high), it| (it.min(low), it.max(high)));
        let span = if low == high { format!("{low}") } else { format!("numbers from {low} to {high}") };
        let in_name = match name.as_str() {
            "rpm" | "roundsperminute" => "rpm",
            "rps" | "shotspersecond" | "roundspersecond" => "/s",
            "secondsbetweenshots" => "s",
            _ => "",
        };
        // In a known heading, as in `Damage (body)`, the brackets are part of the name.
        let aside = if known.is_none() && heading.pair().is_none() { heading.aside.as_str() } else { "" };
        let is_stated = |word: &&str| Unit::is_word(word) || (word.contains(char::is_alphabetic) && !is_blank(word));
        let mut words: Vec<&str> =
            [heading.unit.as_str(), &self.units[column], aside].into_iter().filter(is_stated).collect();
        if words.is_empty() && !in_name.is_empty() {
            words.push(in_name);
        }
        let named = |word: &&str| {
            Unit::named(word, slot).ok_or_else(|| format!("`{}` is no unit of `{}`", excerpt(word), slot.path))
        };
        let stated = words.iter().map(named).collect::<Result<Vec<Unit>, String>>()?;
        match stated[..] {
            [first, second, ..] if first != second => {
                return Err(format!("it states both `{}` and `{}`", words[0], words[1]));
            }
            // A spreadsheet shows 1.5 as 150%.
            [Unit::Percent, ..] if !values.is_empty() && high <= 5.0 => {
                return Err(format!("{span} may be percent or a multiple"));
            }
            [unit, ..] => return Ok(unit),
            [] if known.is_some_and(|(_, rank)| rank == BY_PATH) => return Ok(Unit::Same),
            [] => {}
        }
        if values.is_empty() {
            let in_cells = amounts.iter().find_map(|amount| Unit::named(amount.suffix.trim(), slot));
            return Ok(in_cells.unwrap_or(Unit::Same));
        }
        let are_round = values.iter().all(|value| value % 5.0 == 0.0);
        let unit = self.by_size(slot, &name, &ColumnNumbers { low, high, are_round });
        unit.filter(|unit| Unit::fitting(slot).contains(unit)).ok_or_else(|| match slot.unit {
            "°" => format!("{high} cannot be degrees, so the whole column may be in an engine's own unit"),
            _ => format!("it states no unit, and {span} could be in more than one"),
        })
    }

    fn by_size(
        &self,
        slot: &FieldSlot,
        name: &str,
        &ColumnNumbers { low, high, are_round }: &ColumnNumbers,
    ) -> Option<Unit> {
        let most = slot.most;
        let is_multiplier = name.contains("multiplier");
        let first = |options: &[(bool, Unit)]| options.iter().find(|(fits, _)| *fits).map(|(_, unit)| *unit);
        match slot.unit {
            "rpm" if INTERVALS.split_whitespace().any(|known| known.trim_end_matches('?') == name) => {
                first(&[(high < 10.0, Unit::Seconds), (low >= 10.0, Unit::Milliseconds)])
            }
            "rpm" => first(&[
                (low < 0.3 && high <= 5.0, Unit::Seconds),
                (low >= 0.3 && high > 3.0 && high <= 30.0, Unit::PerSecond),
                (low >= 5.0 && high >= 60.0, Unit::Same),
            ]),
            "ms" => first(&[(high < 20.0 && high * 1000.0 <= most, Unit::Seconds), (low >= 20.0, Unit::Same)]),
            "m" | "m/s" | "m/s²" => {
                let is_large = high > most.min(if slot.unit == "m/s" { 2000.0 } else { 400.0 });
                let is_data_table = self.headings[0] == "---";
                first(&[(is_large && self.is_unreal(), Unit::Centimeters), (!is_large && !is_data_table, Unit::Same)])
            }
            "°" => (high <= WIDEST_DEG).then_some(Unit::Same),
            "×" if slot.path == "sights.spread_scale" && !is_multiplier && name.contains("spread") => {
                (high <= WIDEST_DEG).then_some(Unit::Cone)
            }
            "×" if slot.is_zone() && !is_multiplier => {
                // Beside a body's damage, a head's is a damage too. Alone, 150 and 200 may be percent.
                let is_damage =
                    name.contains("damage") || self.headings.iter().any(|it| folded(it).starts_with("body"));
                first(&[(high <= 5.0, Unit::Same), (is_damage || !(are_round && low >= 50.0), Unit::Health)])
            }
            "×" => {
                first(&[(high <= most.min(20.0), Unit::Same), (low >= 10.0 && high <= 100.0 * most, Unit::Percent)])
            }
            "HP" if slot.is_of_curve() && is_multiplier => {
                first(&[(high <= 2.0, Unit::TimesBase), (low > 2.0, Unit::Percent)])
            }
            "HP" if slot.is_of_curve() && high <= 1.0 => Some(Unit::TimesBase),
            _ => Some(Unit::Same),
        }
    }
}
