//! An Unreal DataTable as JSON: a list with an object for each row. A nested struct's fields are columns such as `Stats.Damage`.

use hitlab_schema::document::line_end;
use serde::Serialize;
use serde_json::Value as Json;
use serde_json::ser::{PrettyFormatter, Serializer};

use super::sheet::{Edits, SheetRow};
use super::{MOST_COLUMNS, MOST_ROWS, TableError};

#[derive(Clone, Debug)]
pub(super) struct DataTable {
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
        let mut columns = Vec::new();
        rows.iter().take(MOST_ROWS).for_each(|row| find_columns(row, &mut Vec::new(), &mut columns));
        if rows.len() > MOST_ROWS || columns.len() > MOST_COLUMNS {
            return Err(TableError::TooMany);
        }
        Ok(Self { text: text.to_owned(), rows, columns })
    }

    pub fn cells(&self) -> (Vec<String>, Vec<SheetRow>) {
        let row = |(number, row): (usize, &Json)| {
            let cell = |keys: &Vec<String>| match at(row, keys) {
                Json::Null => String::new(),
                Json::String(text) => text.trim().to_owned(),
                other => other.to_string(),
            };
            SheetRow { number, cells: self.columns.iter().map(cell).collect() }
        };
        (self.columns.iter().map(|keys| keys.join(".")).collect(), (1..).zip(&self.rows).map(row).collect())
    }

    pub fn write(&self, edits: &Edits) -> String {
        if edits.cells.is_empty() && edits.added.is_empty() {
            return self.text.clone();
        }
        let mut rows = self.rows.clone();
        for (number, column, text) in &edits.cells {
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

fn find_columns(value: &Json, keys: &mut Vec<String>, columns: &mut Vec<Vec<String>>) {
    match value {
        _ if columns.len() > MOST_COLUMNS => {}
        Json::Object(fields) => {
            for (key, inner) in fields {
                keys.push(key.clone());
                find_columns(inner, keys, columns);
                keys.pop();
            }
        }
        _ if columns.contains(keys) => {}
        _ => columns.push(keys.clone()),
    }
}
