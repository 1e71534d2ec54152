//! A studio's own weapon table: CSV, pasted cells or an Unreal DataTable's JSON, read into weapons and written back.
//!
//! A [`Sheet`] holds cells and knows nothing of weapons. A [`TableMapping`] says which field and unit each column holds,
//! and a [`Binding`] of the two turns rows into weapons and weapons into cells.

mod adjustment;
mod binding;
mod cell;
mod data_table;
mod delimited;
mod exchange;
mod guess;
mod mapping;
mod sheet;
mod slot;
mod unit;

pub use adjustment::{Adjustment, Operation};
pub use binding::Binding;
pub use delimited::inert;
pub use exchange::{Filed, Imported, ImportedRow, RowVerdict, TableExport};
pub use mapping::{Decimal, MappedColumn, TableMapping};
pub use sheet::{Sheet, SheetRow};
pub use slot::FieldSlot;
pub use unit::Unit;

pub const MAX_BYTES: usize = 4 << 20;
const MOST_ROWS: usize = 2000;
const MOST_COLUMNS: usize = 1000;

/// Why a whole table cannot be used. A fault of one row is a [`RowVerdict`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableError {
    #[error("there is no table here: it needs a row of headings, such as `name,rpm,damage`, and a row for each weapon")]
    NoTable,
    #[error("the table is larger than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("the table has more than {MOST_ROWS} rows or {MOST_COLUMNS} columns")]
    TooMany,
    #[error("this is no JSON: {0}")]
    Json(String),
    #[error("this JSON is no DataTable, which is a list with an object for each row")]
    NoDataTable,
    #[error("the mapping names the column `{heading}`, which the table lacks{hint}")]
    NoSuchColumn { heading: String, hint: String },
    #[error("{0}")]
    Mapping(String),
    #[error("no column is mapped to `name`, which tells the rows apart")]
    NoName,
    #[error("no column but the name is mapped to a field")]
    OnlyName,
}
