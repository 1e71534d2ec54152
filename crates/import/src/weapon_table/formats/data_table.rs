//! An Unreal DataTable as JSON: a list with an object for each row. A nested struct's fields are columns such as `Stats.Damage`.

use hitlab_schema::document::line_end;
use serde::Serialize;
use serde_json::Value as Json;
use serde_json::ser::{PrettyFormatter, Serializer};

use super::{Edits, FileRow};
use crate::weapon_table::error::{MOST_COLUMNS, MOST_ROWS, TableError};

/// An object with more keys than this, over all rows, is a collection and not a struct. It stays one column.
const MOST_STRUCT_FIELDS: usize = 100;

#[derive(Clone, Debug)]
pub struct DataTable {
    text: String,
    rows: Vec<Json>,
    /// The keys that lead to each column.
    columns: Vec<Vec<String>>,
}

impl DataTable {
    /// A CSV's title may start with a bracket too, as in `[Weapons]`.
    pub fn starts(text: &str) -> bool {
        let mut marks = text.chars().filter(|c| !c.is_whitespace());
        matches!((marks.next(), marks.next()), (Some('{'), _) | (Some('['), None | Some('{' | ']' | '[')))
    }

    pub fn read(text: &str) -> Result<Self, TableError> {
        let root: Json = serde_json::from_str(text).map_err(|error| TableError::Json(error.to_string()))?;
        let Json::Array(rows) = root else { return Err(TableError::NoDataTable) };
        if !rows.iter().all(Json::is_object) {
            return Err(TableError::NoDataTable);
        }
        let columns = columns_of(&rows.iter().take(MOST_ROWS).collect::<Vec<_>>(), &[]);
        if rows.len() > MOST_ROWS || columns.len() > MOST_COLUMNS {
            return Err(TableError::TooMany);
        }
        Ok(Self { text: text.to_owned(), rows, columns })
    }

    /// The headings are row 0.
    pub fn grid(&self) -> Vec<FileRow> {
        let row = |(number, row): (usize, &Json)| {
            let cell = |keys: &Vec<String>| match at(row, keys) {
                Json::Null => String::new(),
                Json::String(text) => text.trim().to_owned(),
                other => other.to_string(),
            };
            FileRow { number, cells: self.columns.iter().map(cell).collect() }
        };
        let headings = FileRow { number: 0, cells: self.columns.iter().map(|keys| keys.join(".")).collect() };
        std::iter::once(headings).chain((1..).zip(&self.rows).map(row)).collect()
    }

    pub fn write(&self, edits: &Edits) -> String {
        if edits.is_empty() {
            return self.text.clone();
        }
        let mut rows = self.rows.clone();
        for ((number, column), text) in &edits.cells {
            self.put(&mut rows[number - 1], *column, text);
        }
        for cells in &edits.added {
            // Unreal gives a field that a row leaves out its struct's default.
            let mut row = Json::Null;
            let filled = cells.iter().enumerate().filter(|(_, text)| !text.is_empty());
            filled.for_each(|(column, text)| self.put(&mut row, column, text));
            rows.push(row);
        }
        let second_line = self.text.lines().nth(1).unwrap_or("\t");
        let indent = &second_line[..second_line.len() - second_line.trim_start().len()];
        let mut bytes = Vec::new();
        // Writing to memory cannot fail.
        let _ = rows
            .serialize(&mut Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(indent.as_bytes())));
        String::from_utf8_lossy(&bytes).replace('\n', line_end(&self.text)) + &self.text[self.text.trim_end().len()..]
    }

    /// A cell is written as text only in a column of text.
    fn put(&self, row: &mut Json, column: usize, text: &str) {
        let keys = &self.columns[column];
        let holds_text = self.rows.iter().any(|row| at(row, keys).is_string());
        let value = serde_json::from_str(text).ok().filter(|_| !holds_text);
        let place = keys.iter().fold(row, |inside, key| {
            if !inside.is_object() {
                *inside = Json::Null;
            }
            &mut inside[key]
        });
        *place = value.unwrap_or_else(|| if text.is_empty() && !holds_text { Json::Null } else { text.into() });
    }
}

fn at<'a>(row: &'a Json, keys: &[String]) -> &'a Json {
    keys.iter().fold(row, |inside, key| &inside[key])
}

/// The columns of `objects`, which are what `keys` lead to in each row.
fn columns_of(objects: &[&Json], keys: &[String]) -> Vec<Vec<String>> {
    let most = if keys.is_empty() { MOST_COLUMNS } else { MOST_STRUCT_FIELDS };
    let mut names: Vec<&String> = Vec::new();
    for name in objects.iter().filter_map(|value| value.as_object()).flat_map(|fields| fields.keys()) {
        if names.len() <= most && !names.contains(&name) {
            names.push(name);
        }
    }
    if !keys.is_empty() && (names.is_empty() || names.len() > most) {
        return vec![keys.to_vec()];
    }
    let inner = |name: &String| {
        let values: Vec<&Json> = objects.iter().filter_map(|value| value.get(name)).collect();
        columns_of(&values, &[keys, std::slice::from_ref(name)].concat())
    };
    let columns: Vec<Vec<String>> = names.into_iter().flat_map(inner).collect();
    if keys.is_empty() || columns.len() <= 2 * most { columns } else { vec![keys.to_vec()] }
}
