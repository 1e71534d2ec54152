//! A cell's text to its value, and a value to text that is spelled as the rest of its column is.

use hitlab_schema::{Choice, Kind};

use super::{Binding, BoundColumn, RowValues};
use crate::weapon_table::cell::{self, CellAmount, CellValue};
use crate::weapon_table::modes::{self, BURST, NamedMode};
use crate::weapon_table::sheet::SheetRow;
use crate::weapon_table::unit::Unit;

/// The length of a burst whose cell gives none.
const USUAL_BURST: &str = "3";

impl Binding<'_> {
    pub(in crate::weapon_table) fn name(&self, row: &SheetRow) -> String {
        self.words(self.text(row, 0))
    }

    fn words(&self, cell: &str) -> String {
        let cell = if self.sheet.separator().is_some() { cell::plain(cell) } else { cell };
        cell::localized(cell).map_or_else(|| cell.to_owned(), |(_, text)| text)
    }

    pub(in crate::weapon_table) fn values(&self, row: &SheetRow) -> RowValues {
        let value = |(index, column): (usize, &BoundColumn)| match self.sheet.is_uncomputed(row, column.at) {
            true => unreadable("the workbook holds no result of this formula; open it in a spreadsheet and save it"),
            false => self.value(index, row.cell(column.at)),
        };
        self.columns.iter().enumerate().map(value).collect()
    }

    pub(in crate::weapon_table) fn value(&self, index: usize, cell: &str) -> CellValue {
        let (column, word) = (self.columns[index], |text: &str| CellValue::Word(text.to_owned()));
        let is_instant = || cell::is_endless(cell) || matches!(cell::folded(cell).as_str(), "hitscan" | "instant");
        match column.slot.kind {
            _ if cell.is_empty() => CellValue::Blank,
            _ if crate::table::is_formula_error(cell) => unreadable("its formula has an error"),
            Kind::Text => CellValue::Word(self.words(cell)),
            _ if cell::is_blank(cell) => CellValue::Blank,
            Kind::Bool => cell::flag(cell).map_or(unreadable("expected yes or no"), |flag| word(&flag.to_string())),
            Kind::Optional(_) if cell::is_endless(cell) => word("None"),
            // What names no mode, and a mode with its fields, is left to the reader of weapon files.
            Kind::Choice(choice) => self.mode(index, cell, choice).map_or(word(cell), |mode| word(&mode.word())),
            _ if column.slot.path == "delivery.speed_mps" && is_instant() => CellValue::Amount(0.0, column.unit),
            _ if column.slot.is_number() => self.amount(column, cell).unwrap_or_else(unreadable),
            _ => word(cell),
        }
    }

    fn mode(&self, index: usize, cell: &str, choice: &Choice) -> Option<NamedMode> {
        NamedMode::read(cell, self.heading(index), choice).filter(|_| !is_ron(cell))
    }

    fn amount(&self, column: BoundColumn, cell: &str) -> Result<CellValue, &'static str> {
        let amount = CellAmount::read(cell).ok_or("expected a number")?;
        let two_ways = "its mark may be a decimal or a thousands mark; set the decimal mark (--decimal)";
        let number = amount.value(self.marks).ok_or(two_ways)?;
        let is_unit = Unit::is_word(amount.suffix.trim());
        let misfit = if is_unit { "its unit does not fit the field" } else { "expected a number" };
        Ok(CellValue::Amount(number, column.unit_of(amount.suffix).ok_or(misfit)?))
    }

    /// What a row's cells say that is not read.
    pub(in crate::weapon_table) fn notes(&self, row: &SheetRow) -> Vec<String> {
        let note = |(index, column): (usize, &BoundColumn)| {
            let (Kind::Choice(choice), cell) = (column.slot.kind, row.cell(column.at)) else { return None };
            let note = self.mode(index, cell, choice)?.note?;
            Some(format!("`{}` is `{}`: {note}", self.heading(index), cell::excerpt(cell)))
        };
        self.columns.iter().enumerate().filter_map(note).collect()
    }

    /// A weapon's value as the text of a cell in place of `like`. `None` if the column cannot say it.
    pub(in crate::weapon_table) fn spelled(&self, index: usize, value: &CellValue, like: &str) -> Option<String> {
        let column = self.columns[index];
        let model = if like.is_empty() { self.sheet.column(column.at).next().unwrap_or("") } else { like };
        match (value, column.slot.kind) {
            (CellValue::Blank, _) => Some(String::new()),
            (CellValue::Unfit { .. } | CellValue::Unreadable { .. }, _) => None,
            (CellValue::Amount(number, unit), _) => {
                let suffixes = [like].into_iter().chain(self.sheet.column(column.at).filter(|_| *unit != column.unit));
                let mut suffixes = suffixes.filter_map(|cell| Some(CellAmount::read(cell)?.suffix)).chain([""]);
                Some(self.marks.write(*number) + suffixes.find(|suffix| column.unit_of(suffix) == Some(*unit))?)
            }
            (CellValue::Word(text), Kind::Text) => Some(match cell::localized(like) {
                Some((start, _)) => format!("{start}\"{}\")", text.replace('\\', "\\\\").replace('"', "\\\"")),
                None if self.sheet.separator().is_some() => cell::inert(text),
                None => text.clone(),
            }),
            (CellValue::Word(text), Kind::Bool) => Some(cell::flag_like(text == "true", model)),
            (CellValue::Word(text), Kind::Choice(choice)) if !is_ron(text) => {
                self.spelled_mode(index, text, model, choice)
            }
            (CellValue::Word(text), _) => Some(text.clone()),
        }
    }

    fn spelled_mode(&self, index: usize, word: &str, like: &str, choice: &Choice) -> Option<String> {
        let (variant, shots) = modes::parts(word);
        if cell::flag(like).is_some() {
            let answers = modes::answers(self.heading(index), like, choice)?;
            return answers.contains(&variant).then(|| cell::flag_like(answers[0] == variant, like));
        }
        let names_it =
            |cell: &&str| self.mode(index, cell, choice).is_some_and(|it| it.variant == variant && it.note.is_none());
        let own =
            || like.rsplit_once("::").map_or_else(|| variant.to_owned(), |(kind, _)| format!("{kind}::{variant}"));
        let text = [like]
            .into_iter()
            .chain(self.sheet.column(self.columns[index].at))
            .find(names_it)
            .map_or_else(own, str::to_owned);
        Some(match (modes::digits(&text).filter(|_| variant == BURST), shots) {
            (Some(old), Some(shots)) => text.replacen(old, shots, 1),
            // Another row's length would contradict the column that holds this one's.
            (Some(_), None) => own(),
            (None, Some(shots)) if shots != USUAL_BURST && !text.contains("::") => format!("{text} ({shots})"),
            (None, Some(shots)) if shots != USUAL_BURST => return None,
            (None, _) => text,
        })
    }
}

impl BoundColumn {
    /// A cell's own unit wins over its column's, except that a `°` does not say which part of a cone it spans,
    /// nor a `%` whether it is added.
    fn unit_of(self, suffix: &str) -> Option<Unit> {
        match (suffix.trim(), Unit::named(suffix.trim(), self.slot)) {
            ("" | "f", _) => Some(self.unit),
            (_, Some(Unit::Same)) if self.unit == Unit::FullCone => Some(self.unit),
            (_, Some(Unit::Percent)) if self.unit == Unit::PercentAdded => Some(self.unit),
            (_, named) => named,
        }
    }
}

/// Whether a choice is written with its fields, as in `Burst(shots: 3)` or `Steps([…])`.
pub(super) fn is_ron(cell: &str) -> bool {
    cell.ends_with(')') && cell.split_once('(').is_some_and(|(_, fields)| fields.contains([':', '[']))
}

fn unreadable(cause: &str) -> CellValue {
    CellValue::Unreadable { unreadable: cause.to_owned() }
}
