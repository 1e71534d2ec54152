//! Finds a table in a file and guesses its mapping. A guess is made only on a known heading or shape; the rest is a [`Doubt`].

mod heading;
mod pairs;
mod sizes;

use std::collections::BTreeSet;

use hitlab_schema::Kind;
use hitlab_schema::document::suggestion;

use self::heading::{Heading, KnownHeading};
use self::pairs::{ColumnGuess, ranges_in_columns, ranges_in_headings};
use super::attachments;
use super::binding::REQUIRED;
use super::cell::{self, CellAmount, folded};
use super::error::TableError;
use super::formats::{OpenWorkbook, is_workbook};
use super::mapping::{FalloffShape, MappedColumn, TableMapping};
use super::modes::NamedMode;
use super::sheet::Sheet;
use super::slot::{FALLOFF, FITTED, FieldSlot};
use super::unit::Unit;
use crate::text::{Decoded, decode};

/// A column that seems to hold a field, but is not read until the user says how.
#[derive(Clone, Debug)]
pub struct Doubt {
    pub column: usize,
    pub slot: &'static FieldSlot,
    pub cause: String,
    /// Whether the weapons would be other guns without it, so that nothing is imported until it is settled.
    pub blocks: bool,
    /// The field that another column must hold, if that is all that is missing. This one is then read.
    pub lacks: Option<&'static str>,
}

/// A mapping with an entry for each column of a sheet, and what could not be guessed.
#[derive(Clone, Debug)]
pub struct GuessedMapping {
    pub mapping: TableMapping,
    pub doubts: Vec<Doubt>,
}

impl Sheet {
    /// Reads a file of any format. Headings that `saved` names, or that are usual, tell the row of headings from titles.
    pub fn read(bytes: &[u8], saved: &TableMapping) -> Result<Self, TableError> {
        if !is_workbook(bytes) {
            return Self::of_text(&decode(bytes)?, &|heading| is_known(heading, saved));
        }
        let mut book = OpenWorkbook::new(bytes)?;
        let (sheets, visible) = (book.names(true), book.names(false));
        let mut read = |name: &String| Self::of_worksheet(book.sheet(name)?, &|heading| is_known(heading, saved));
        if let Some(name) = sheets.iter().find(|name| name.to_lowercase() == saved.sheet.to_lowercase()) {
            return read(name);
        } else if !saved.sheet.is_empty() {
            return Err(TableError::WhichSheet {
                cause: format!("the workbook has no sheet `{}`", saved.sheet),
                sheets,
            });
        } else if let [only] = &visible[..] {
            return read(only);
        }
        let mut tables: Vec<Self> = visible.iter().filter_map(|name| read(name).ok()).collect();
        if tables.len() > 1 {
            tables.retain(|table| table.holds_damage(saved));
        }
        let cause = if tables.is_empty() { "no sheet has a column of damage" } else { "several sheets hold weapons" };
        tables.pop().filter(|_| tables.is_empty()).ok_or(TableError::WhichSheet { cause: cause.to_owned(), sheets })
    }

    /// Whether a text is a table with a weapon's damage in it, and so no other kind of table.
    pub fn is_of_weapons(text: &str) -> bool {
        let (none, text) = (TableMapping::default(), Decoded { text: text.to_owned(), ..Decoded::default() });
        Self::of_text(&text, &|heading| is_known(heading, &none)).is_ok_and(|sheet| sheet.holds_damage(&none))
    }

    fn holds_damage(&self, saved: &TableMapping) -> bool {
        let guess = GuessedMapping::new(self, saved);
        guess.holds("damage.base") || guess.doubts.iter().any(|doubt| doubt.slot.path == "damage.base")
    }

    /// A column's filled cells, without those of titles, notes and totals.
    fn weapon_cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().filter(|row| !row.is_note()).map(move |row| row.cell(column)).filter(|it| !cell::is_blank(it))
    }

    /// Why a column under a known heading holds something else, if it does.
    fn misfit(&self, column: usize, slot: &FieldSlot) -> Option<String> {
        let fits = |cell: &&str| match slot.kind {
            _ if slot.path == FITTED => attachments::is_list_of_names(cell),
            Kind::Bool => cell::flag(cell).is_some(),
            Kind::Choice(choice) => {
                NamedMode::read(cell, &self.headings[column], choice).is_some() || cell.ends_with(')')
            }
            // A required cell that is no number refuses its row.
            _ if slot.is_number() && !is_required(slot) => CellAmount::read(cell).is_some() || cell.starts_with('='),
            _ => true,
        };
        let (count, fitting) = (self.weapon_cells(column).count(), self.weapon_cells(column).filter(fits).count());
        let odd = self
            .weapon_cells(column)
            .find(|cell| !fits(cell) && !cell::is_endless(cell) && folded(cell) != "hitscan")?;
        let is_mostly_odd = if slot.is_number() { fitting == 0 && count > 1 } else { 2 * fitting < count };
        is_mostly_odd.then(|| format!("`{}` is no value of `{}`", cell::excerpt(odd), slot.path))
    }

    /// The first column of words, if they are all different and its heading does not say that they are something else.
    fn unheaded_names(&self) -> Option<usize> {
        let is_words = |at: &usize| self.weapon_cells(*at).any(|cell| CellAmount::read(cell).is_none());
        let is_class =
            |at: &usize| ["class", "type", "category"].iter().any(|it| folded(&self.headings[*at]).ends_with(it));
        let at = (0..self.headings.len()).filter(|at| !is_class(at)).find(is_words)?;
        (self.weapon_cells(at).collect::<BTreeSet<_>>().len() == self.weapon_cells(at).count()).then_some(at)
    }
}

fn is_known(heading: &str, saved: &TableMapping) -> bool {
    saved.columns.iter().any(|column| column.heading == heading) || {
        let (heading, known) = Heading::of_column(heading, "");
        known.is_some() || heading.pair().is_some()
    }
}

fn is_required(slot: &FieldSlot) -> bool {
    REQUIRED.iter().any(|(path, _)| *path == slot.path)
}

impl GuessedMapping {
    /// The entries of `saved` where it has one for a column, and otherwise guesses.
    pub fn new(sheet: &Sheet, saved: &TableMapping) -> Self {
        let mut own: Vec<&MappedColumn> = saved.columns.iter().collect();
        let mut open = Vec::new();
        let columns = sheet.headings.iter().enumerate().map(|(at, heading)| {
            let found = own.iter().position(|column| column.heading.eq_ignore_ascii_case(heading));
            open.extend(found.is_none().then_some(at));
            MappedColumn { heading: heading.clone(), ..found.map(|at| own.remove(at).clone()).unwrap_or_default() }
        });
        let (columns, name) = (columns.collect(), sheet.name().unwrap_or(&saved.sheet).to_owned());
        let mut guess = Self { mapping: TableMapping { columns, sheet: name, ..saved.clone() }, doubts: Vec::new() };
        let headings: Vec<_> =
            sheet.headings.iter().zip(&sheet.groups).map(|(it, group)| Heading::of_column(it, group)).collect();
        let mut known: Vec<(usize, KnownHeading)> =
            open.iter().filter_map(|at| Some((*at, headings[*at].1?))).collect();
        // Alone, a small number under `Body` is a multiplier.
        known.retain(|(at, _)| {
            headings[*at].0.name() != "body"
                || sheet.unit_of(*at, slot("damage.chest"), saved.decimal) != Ok(Unit::Same)
        });
        // Beside `Damage`, `Damage Ticks` is something else.
        let fits = |&(at, (slot, _)): &(usize, KnownHeading)| {
            headings[at].0.unit.is_empty() || Unit::named(&headings[at].0.unit, slot).is_some()
        };
        let fitting: Vec<&str> = known.iter().filter(|it| fits(it)).map(|&(_, (slot, _))| slot.path.as_str()).collect();
        known.retain(|it| fits(it) || !fitting.contains(&it.1.0.path.as_str()));
        let from_m = |at: usize| headings[at].0.range.map_or(0.0, |range| range.from_m);
        known.sort_by(|a, b| (a.1.1.cmp(&b.1.1)).then(from_m(a.0).total_cmp(&from_m(b.0))));
        guess.guess_pairs(sheet, &headings, &open);
        guess.drop_half_a_falloff(&mut known);
        for (place, &(at, (slot, rank))) in known.iter().enumerate() {
            let twin = known.get(place + 1).filter(|(other, (_, same))| *same == rank && from_m(*other) == from_m(at));
            match (sheet.misfit(at, slot), twin) {
                _ if guess.holds(&slot.path) || guess.mapping.columns[at].slot().is_some() => {}
                _ if guess.doubts.iter().any(|doubt| doubt.slot.path == slot.path && doubt.blocks) => {}
                (Some(cause), _) => guess.doubt(at, slot, cause),
                (None, Some((other, _))) if sheet.column(at).ne(sheet.column(*other)) => {
                    guess.doubt(
                        at,
                        slot,
                        format!("columns #{} and #{} could both hold `{}`", at + 1, other + 1, slot.path),
                    );
                    guess.doubts.last_mut().into_iter().for_each(|doubt| doubt.blocks = true);
                }
                (None, _) => guess.take(sheet, (at, slot, None)),
            }
        }
        let names = sheet.unheaded_names().filter(|at| open.contains(at) && headings[*at].1.is_none());
        if let Some(at) = names.filter(|_| !guess.holds("name") && guess.doubts.iter().all(|it| it.slot.path != "name"))
        {
            guess.take(sheet, (at, slot("name"), None));
        }
        let columns = &guess.mapping.columns;
        guess.doubts.retain(|doubt| columns.iter().all(|column| column.field != doubt.slot.path));
        guess
    }

    fn holds(&self, path: &str) -> bool {
        self.mapping.columns.iter().any(|column| column.field == path)
    }

    fn doubt(&mut self, column: usize, slot: &'static FieldSlot, cause: String) {
        self.doubts.push(Doubt { column, slot, cause, blocks: is_required(slot) || slot.is_of_curve(), lacks: None });
    }

    fn take(&mut self, sheet: &Sheet, (at, slot, at_m): ColumnGuess) {
        match sheet.unit_of(at, slot, self.mapping.decimal) {
            Ok(Unit::Cone) if !self.holds("spread.base_deg") => {
                self.doubt(at, slot, "spread in ADS is a share of the hip's, and no column gives that".to_owned());
            }
            Ok(unit) => {
                let column = &mut self.mapping.columns[at];
                (column.field, column.unit, column.at_m) = (slot.path.clone(), unit, at_m);
            }
            Err(cause) => self.doubt(at, slot, cause),
        }
    }

    /// The ranges of falloff say nothing without the damage that is left, and the other way round.
    fn drop_half_a_falloff(&mut self, known: &mut Vec<(usize, KnownHeading)>) {
        let has = |path: &str| known.iter().any(|(_, (slot, _))| slot.path == path) || self.holds(path);
        let has_pairs =
            self.mapping.columns.iter().any(|column| column.slot().is_some_and(|slot| slot.pair().is_some()));
        if has_pairs || !(has(FALLOFF[2]) && (has(FALLOFF[0]) || has(FALLOFF[1]))) {
            for (column, (slot, _)) in known.extract_if(.., |(_, (slot, _))| FALLOFF.contains(&slot.path.as_str())) {
                let (lacks, what) = if slot.path == FALLOFF[2] {
                    (FALLOFF[1], "where falloff starts or ends")
                } else {
                    (FALLOFF[2], "the damage that is left after falloff")
                };
                let cause = format!("no column is read as {what}");
                self.doubts.extend((!has_pairs).then_some(Doubt {
                    column,
                    slot,
                    cause,
                    blocks: false,
                    lacks: Some(lacks),
                }));
            }
        }
    }

    /// Guesses are made over all columns, and taken only if they agree with what the mapping says of the falloff.
    fn guess_pairs(&mut self, sheet: &Sheet, headings: &[(Heading, Option<KnownHeading>)], open: &[usize]) {
        let Some((guesses, shape)) = ranges_in_headings(headings).or_else(|| ranges_in_columns(headings)) else {
            return;
        };
        let is_guessed =
            |at: usize, path: &str| guesses.iter().any(|(column, slot, _)| *column == at && slot.path == path);
        let of_curve = |(_, column): &(usize, &MappedColumn)| column.slot().is_some_and(FieldSlot::is_of_curve);
        let mut said = self.mapping.columns.iter().enumerate().filter(of_curve).peekable();
        let is_new = said.peek().is_none();
        if !said.all(|(at, column)| is_guessed(at, &column.field)) {
            return;
        }
        for guess @ (column, slot, _) in guesses.into_iter().filter(|(at, ..)| open.contains(at)) {
            match shape {
                _ if self.holds(&slot.path) => {}
                None if slot.is_of_curve() => {
                    let cause = "falloff needs a range for each damage, and a damage for each range".to_owned();
                    self.doubts.push(Doubt { column, slot, cause, blocks: false, lacks: None });
                }
                Some(shape) if is_new && slot.is_of_curve() && self.mapping.falloff == FalloffShape::Line => {
                    self.mapping.falloff = shape;
                    self.take(sheet, guess);
                }
                _ => self.take(sheet, guess),
            }
        }
    }

    /// Has a column hold `field`, which no other then does. Without a unit, one is guessed or asked for.
    pub fn assign(&mut self, sheet: &Sheet, column: usize, field: &str, unit: Option<Unit>) {
        for other in self.mapping.columns.iter_mut().filter(|other| other.field == field) {
            (other.field, other.unit, other.at_m) = Default::default();
        }
        self.doubts.retain(|doubt| doubt.column != column && doubt.slot.path != field);
        let slot = FieldSlot::at(field);
        let guessed =
            slot.filter(|_| unit.is_none()).map(|slot| (slot, sheet.unit_of(column, slot, self.mapping.decimal)));
        let (heading, _) = Heading::of_column(&sheet.headings[column], &sheet.groups[column]);
        let is_damage = slot.is_some_and(|slot| slot.unit == "HP");
        let own = &mut self.mapping.columns[column];
        own.at_m = heading.range.map(|range| range.from_m).or(own.at_m).filter(|_| is_damage);
        (own.field, own.unit) = match guessed {
            Some((slot, Err(cause))) => {
                self.doubts.push(Doubt { column, slot, cause, blocks: true, lacks: None });
                Default::default()
            }
            Some((_, Ok(unit))) => (field.to_owned(), unit),
            None => (field.to_owned(), unit.unwrap_or(Unit::Same)),
        };
        if FALLOFF.contains(&field) && self.holds(field) {
            let is_whole =
                |doubt: &mut Doubt| doubt.lacks.is_some_and(|lacks| (lacks == FALLOFF[2]) == (field == FALLOFF[2]));
            let waiting: Vec<Doubt> = self.doubts.extract_if(.., is_whole).collect();
            for doubt in waiting {
                if !self.holds(&doubt.slot.path) {
                    self.take(sheet, (doubt.column, doubt.slot, None));
                }
            }
        }
    }

    /// What is saved. A column in doubt is left out, so that the next import raises it again.
    pub fn settled(&self) -> TableMapping {
        let mut mapping = self.mapping.clone();
        let is_alone =
            |column: &MappedColumn| self.mapping.columns.iter().filter(|it| it.heading == column.heading).count() == 1;
        let mut doubted = (0..).map(|at| self.doubts.iter().any(|doubt| doubt.column == at));
        // Columns under the same heading are told apart by their order, so none of those can go.
        mapping.columns.retain(|column| doubted.next() != Some(true) || !is_alone(column));
        mapping
    }
}

impl Sheet {
    /// The column with this heading, or with this number as in `#3`.
    pub fn column_named(&self, heading: &str) -> Result<usize, TableError> {
        let numbered = heading.strip_prefix('#').and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
        let mut named = (0..self.headings.len()).filter(|at| self.headings[*at].eq_ignore_ascii_case(heading));
        match (named.next().or(numbered.filter(|at| *at < self.headings.len())), named.next()) {
            (Some(at), None) => Ok(at),
            (Some(at), Some(_)) => Err(TableError::TwinColumns { heading: heading.to_owned(), number: at + 1 }),
            (None, _) => {
                let hint = suggestion(heading, self.headings.iter().map(String::as_str));
                Err(TableError::NoSuchColumn { heading: heading.to_owned(), hint })
            }
        }
    }

    /// What [`Self::column_named`] knows a column by.
    pub fn name_of(&self, column: usize) -> String {
        let heading = &self.headings[column];
        if !heading.is_empty() && self.column_named(heading) == Ok(column) {
            heading.clone()
        } else {
            format!("#{}", column + 1)
        }
    }
}

fn slot(path: &str) -> &'static FieldSlot {
    FieldSlot::at(path).unwrap_or_else(|| panic!("a weapon has no field {path}"))
}
