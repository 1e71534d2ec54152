//! A studio's own weapon table: CSV, pasted cells, a workbook or an Unreal DataTable, read into weapons and written back.
//!
//! A [`Sheet`] holds cells and knows nothing of weapons. A [`TableMapping`] says which field and unit each column holds,
//! and a [`Binding`] of the two turns rows into weapons and weapons into cells. Import and export are both three-way
//! merges, cell by cell, against a [`SyncedTable`].

mod attachments;
mod binding;
mod cell;
mod curve;
mod entry;
mod error;
mod formats;
mod guess;
mod mapping;
mod modes;
mod sheet;
mod slot;
mod sync;
mod unit;

pub use binding::Binding;
pub use cell::inert;
pub use entry::{CellEntry, Entered};
pub use error::{MAX_BYTES, MAX_WORKBOOK_BYTES, TableError};
pub(crate) use formats::OpenWorkbook;
pub use formats::{TableFormat, is_workbook};
pub use guess::{Doubt, GuessedMapping};
pub use mapping::{Decimal, FalloffShape, GivenDefault, MappedColumn, TableMapping};
pub use sheet::{Sheet, SheetRow};
pub use slot::FieldSlot;
pub use sync::{
    CellChange, Conflict, DefaultUsed, Filed, FolderWeapons, Imported, ImportedRow, MergeSide, Resolutions, RowVerdict,
    SyncHistory, SyncedTable, TableExport, TableImport, Unexported, file_name, is_device_name,
};
pub use unit::Unit;
