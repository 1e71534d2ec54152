//! A table of players' pings, with a row for each player or sample, as a population of a few groups.

mod bands;
mod options;
mod ranges;
mod rows;

use std::collections::BTreeMap;

use hitlab_sim::assets::population::{MAX_GROUPS, Population};
pub use options::{LossUnit, PopulationError, PopulationOptions};

use super::read::{check_lines, cleaned};
use super::{RecordingQuestion, table};
use crate::text;
use crate::weapon_table::{OpenWorkbook, is_workbook};

pub struct PopulationImport {
    pub population: Population,
    /// How many rows of the table count.
    pub rows: usize,
    /// The headings of the columns other than the ping's.
    pub columns: Vec<String>,
    /// What was read from where, and what was left out.
    pub notes: Vec<String>,
}

/// `bytes` are a table in text, or a workbook.
pub fn read(name: &str, bytes: &[u8], options: &PopulationOptions) -> Result<PopulationImport, PopulationError> {
    let mut notes = Vec::new();
    let text = if is_workbook(bytes) { sheet(bytes, options, &mut notes)? } else { text::decode(bytes)?.text };
    check_lines(&text)?;
    let text = cleaned(&text);
    let mut starts = BTreeMap::new();
    let (table, trip) = table::open(&text, &options.answers, |columns, rows| {
        starts = ranges::to_upper_ends(columns, rows, options.answers.get(RecordingQuestion::Column), &mut notes);
        !starts.is_empty()
    })?;
    let players = rows::read(&table, (trip, &starts), options, is_workbook(bytes), &mut notes)?;
    let rows = players.len();
    let groups = bands::groups(ranges::spread(players), options.most_groups);
    if groups.len() > MAX_GROUPS {
        return Err(PopulationError::TooManyGroups(groups.len()));
    }
    let columns = table.columns.iter().filter(|column| column.index != trip).map(|it| it.label.clone()).collect();
    Ok(PopulationImport { population: Population { name: name.to_owned(), groups }, rows, columns, notes })
}

fn sheet(bytes: &[u8], options: &PopulationOptions, notes: &mut Vec<String>) -> Result<String, PopulationError> {
    let mut book = OpenWorkbook::new(bytes)?;
    let names = book.names(options.sheet.is_some());
    let name = match (&options.sheet, &names[..]) {
        (None, [only]) => Some(only),
        (wanted, _) => wanted.as_ref().and_then(|wanted| names.iter().find(|name| name.eq_ignore_ascii_case(wanted))),
    };
    let name = name.ok_or_else(|| PopulationError::WhichSheet(names.clone()))?;
    notes.push(format!("The rows are from the sheet `{name}`."));
    Ok(book.sheet_as_csv(name)?)
}
