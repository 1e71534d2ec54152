//! The limits of a table, and why a whole one cannot be used.

pub const MAX_BYTES: usize = 4 << 20;
/// A workbook also holds other sheets and pictures.
pub const MAX_WORKBOOK_BYTES: usize = 64 << 20;
pub(super) const MOST_ROWS: usize = 2000;
pub(super) const MOST_COLUMNS: usize = 1000;

/// Why a whole table cannot be used. A fault of one row is that row's verdict.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableError {
    #[error("there is no table here: it needs a row of headings, such as `name,rpm,damage`, and a row for each weapon")]
    NoTable,
    #[error("the table is larger than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("the table has more than {MOST_ROWS} rows or {MOST_COLUMNS} columns")]
    TooMany,
    #[error(transparent)]
    NotText(#[from] crate::text::NotText),
    #[error(transparent)]
    Row(#[from] crate::table::BadRow),
    #[error("this is no JSON: {0}")]
    Json(String),
    #[error("this JSON is no DataTable, which is a list with an object for each row")]
    NoDataTable,
    #[error("this workbook cannot be read: {0}")]
    Workbook(String),
    #[error("{cause}; its sheets are {}", sheets.join(", "))]
    WhichSheet { cause: String, sheets: Vec<String> },
    #[error("an .ods file cannot be written; save the workbook as .xlsx and export into that, or export a .csv")]
    WritesNoOds,
    #[error("the mapping names the column `{heading}`, which the table lacks{hint}")]
    NoSuchColumn { heading: String, hint: String },
    #[error("several columns are headed `{heading}`; name one by its number, as `#{number}`")]
    TwinColumns { heading: String, number: usize },
    #[error("{0}")]
    Mapping(String),
    #[error("no column is mapped to `name`, which tells the rows apart")]
    NoName,
    #[error("no column but the name is mapped to a field")]
    OnlyName,
    #[error("no column holds {what}, which a new weapon needs")]
    NoColumn { field: &'static str, what: &'static str },
}
