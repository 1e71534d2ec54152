//! `hitlab weapon export`: a folder of weapons back into its table.

use std::path::PathBuf;

use hitlab_import::weapon_table::TableExport;
use serde_json::json;

use super::merging::{MergeFlags, all_read, with_flag};
use crate::cli::output::{CommandResult, note, print_json, print_table};
use crate::cli::overwrite::Overwrite;
use crate::platform::weapon_tables::WeaponFolder;

#[derive(clap::Args)]
pub struct WeaponExportCommand {
    /// A folder of weapons
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The table to write. One that is already there is merged with the weapons
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The table whose layout and other columns are kept [default: the one at --out, or else the one last imported]
    #[arg(long, value_name = "TABLE")]
    like: Option<PathBuf>,
    #[command(flatten)]
    merge: MergeFlags,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl WeaponExportCommand {
    /// A broken file fails the command before anything is written, since its row would go out stale.
    pub fn run(self) -> CommandResult {
        let folder = WeaponFolder::read(&self.folder)?;
        all_read([&folder])?;
        let (saved, like) = (self.merge.mapping(&folder)?, self.like.as_deref());
        let plan = folder.plan_export(like, &self.out, &saved, &self.merge.resolutions());
        let plan = plan.map_err(|error| with_flag(error, None))?;
        let TableExport { changes, added, conflicts, kept, unexported, .. } = &plan.export;
        self.merge.preview(plan.preview())?;
        let settled = self.merge.settle(conflicts);
        if settled.is_ok() && !self.merge.dry_run {
            let forgotten = folder.export(&mut self.overwrite.door(), &plan, like)?;
            forgotten.iter().for_each(|error| note(format_args!("The table is written, but {error}")));
        }
        if self.merge.json {
            print_json(&json!({
                "changed_cells": changes.len(), "added": added, "changes": changes, "conflicts": conflicts, "kept": kept,
                "unexported": unexported,
            }))?;
        } else if settled.is_ok() {
            print_table(&["cells changed", "rows added"], &[vec![changes.len().to_string(), added.len().to_string()]])?;
        }
        settled
    }
}
