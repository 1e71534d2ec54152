//! What `weapon import` and `weapon export` share: their flags, their preview, and what they do about conflicts.

use std::fmt::Display;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hitlab_import::weapon_table::{Conflict, MergeSide, Resolutions, Sheet, TableError, TableMapping};

use crate::cli::output::{CommandResult, Failure, note, print};
use crate::platform::disk;
use crate::platform::weapon_tables::{ExchangeError, PreviewList, WeaponFolder};

#[derive(clap::Args)]
pub struct MergeFlags {
    /// The workbook's sheet [default: that of the last import, or the only one that holds weapons]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// A saved mapping [default: that of the folder's last import]
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
    /// Which side wins where the table and a weapon's file have both changed a cell
    #[arg(long, value_name = "SIDE", value_parser = side())]
    prefer: Option<MergeSide>,
    /// Take a row under a new name for a new weapon, even if it has the cells of a row that is gone
    #[arg(long)]
    no_renames: bool,
    /// Show what would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print one JSON document
    #[arg(long)]
    pub json: bool,
}

fn side() -> impl TypedValueParser<Value = MergeSide> {
    PossibleValuesParser::new(["table", "files"])
        .map(|side| if side == "table" { MergeSide::Table } else { MergeSide::Files })
}

impl MergeFlags {
    pub fn mapping(&self, folder: &WeaponFolder) -> Result<TableMapping, Failure> {
        let saved = self.mapping.as_deref().map_or_else(|| folder.mapping(), disk::load_file)?;
        Ok(TableMapping { sheet: self.sheet.clone().unwrap_or(saved.sheet), ..saved })
    }

    pub fn resolutions(&self) -> Resolutions {
        Resolutions { all: self.prefer, no_renames: self.no_renames, ..Resolutions::default() }
    }

    /// Comes before any question. It is the result of a dry run, and otherwise a remark.
    pub fn preview(&self, lists: Vec<PreviewList>) -> CommandResult {
        let changes: String = lists.into_iter().map(|(title, lines)| listed(title, lines)).collect();
        match changes.as_str() {
            "" => {}
            _ if self.dry_run && !self.json => print(changes)?,
            _ => note(changes),
        }
        Ok(())
    }

    /// Names each conflict, and fails if no side has been chosen.
    pub fn settle(&self, conflicts: &[Conflict]) -> CommandResult {
        let named = listed("Changed on both sides since the last sync", conflicts);
        match self.prefer {
            _ if conflicts.is_empty() => {}
            Some(MergeSide::Table) => note(named + "The table's cells are taken."),
            Some(MergeSide::Files) => note(named + "The weapons' values are taken."),
            None => return Err(Failure::failed(named + "nothing was written; add --prefer table or --prefer files")),
        }
        Ok(())
    }
}

/// A title and a line for each item, or nothing if there are none.
pub fn listed(title: &str, items: impl IntoIterator<Item = impl Display>) -> String {
    let lines: String = items.into_iter().map(|item| format!("  {}\n", item.to_string().replace('\n', " "))).collect();
    if lines.is_empty() { lines } else { format!("{title}:\n{lines}") }
}

/// The error, with the flag that settles it.
pub fn with_flag(error: ExchangeError, sheet: Option<&Sheet>) -> Failure {
    let headings = |sheet: &Sheet| (0..sheet.headings.len()).map(|at| sheet.name_of(at)).collect::<Vec<_>>().join(", ");
    let columns = sheet.map(|sheet| format!(" The columns are: {}", headings(sheet))).unwrap_or_default();
    let flag = match error {
        ExchangeError::Disk(error) => return error.into(),
        ExchangeError::Table { cause: TableError::WhichSheet { .. }, .. } => "Name one with --sheet NAME".to_owned(),
        ExchangeError::Table { cause: TableError::NoColumn { field, .. }, .. } => {
            format!(
                "Name its column with --map HEADING={field}, or give it a value with --default {field}=VALUE.{columns}"
            )
        }
        ExchangeError::Table { .. } if sheet.is_some() => format!("Map a column with --map HEADING=FIELD.{columns}"),
        _ => return error.into(),
    };
    Failure::failed(format!("{error}\n{flag}"))
}

/// Fails with the error of each broken file.
pub fn all_read<'a>(folders: impl IntoIterator<Item = &'a WeaponFolder>) -> CommandResult {
    let errors: Vec<&str> = folders.into_iter().flat_map(|it| &it.files.broken).map(|(_, it)| it.as_str()).collect();
    if errors.is_empty() { Ok(()) } else { Err(Failure::failed(errors.join("\n"))) }
}
