//! A table against a folder of weapons. Each cell is merged three ways: as it is in the table, as it is in the weapon's
//! file, and as both were when they last agreed.

mod cells;
mod defaults;
mod export;
mod file_name;
mod files;
mod history;
mod import;
mod renames;

pub use cells::{CellChange, Conflict, MergeSide, Resolutions};
pub use defaults::DefaultUsed;
pub use export::{TableExport, Unexported};
pub use file_name::{file_name, is_device_name};
pub use files::{Filed, FolderWeapons};
pub use history::{SyncHistory, SyncedTable};
pub use import::{Imported, ImportedRow, RowVerdict, TableImport};
