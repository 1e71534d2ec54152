//! A folder of weapons that came from a table, and the plans for an import into it and an export out of it.

mod export;
mod folder;
mod import;
mod source;

pub use export::ExportPlan;
pub use folder::WeaponFolder;
pub use import::ImportPlan;
pub use source::{ExchangeError, PreviewList, TableSource};
