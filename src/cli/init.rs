//! `hitlab init`: the built-in files, written out as a project to edit.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::output::{CommandResult, Failure, print, print_json, print_table};
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::{AssetKind, DiskError, OutputKind};
use crate::platform::project::{home_of, starting_files};

#[derive(clap::Args)]
pub struct Init {
    /// The project's folder, which is made if it is missing. A file that is already there is kept, unless --overwrite is given.
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Print one JSON document instead of a table.
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Folder {
    path: String,
    kind: &'static str,
    written: Vec<&'static str>,
    kept: Vec<&'static str>,
}

impl Init {
    pub fn run(self) -> CommandResult {
        let project = self.folder.display();
        if self.folder.exists() && !self.folder.is_dir() {
            return Err(Failure::failed(format!("{project}: it is a file, not a folder")));
        }
        let kinds = AssetKind::ALL.into_iter().filter(|kind| !kind.built_in.is_empty());
        let folders = kinds.map(|kind| write(kind, &self.folder, self.overwrite)).collect::<Result<Vec<_>, _>>()?;
        if self.json {
            return print_json(&serde_json::json!({ "folders": folders }));
        }
        let row = |Folder { path, kind, written, kept }: &Folder| {
            vec![path.clone(), (*kind).to_owned(), written.len().to_string(), kept.len().to_string()]
        };
        print_table(&["folder", "kind", "written", "already there"], &folders.iter().map(row).collect::<Vec<_>>())?;
        print(format_args!(
            "\nOpen it with `hitlab {project}`. In a command that is run in that folder, `carbine` is your file."
        ))
    }
}

fn write(kind: AssetKind, project: &Path, overwrite: Overwrite) -> Result<Folder, DiskError> {
    let home = home_of(kind, project);
    let mut folder =
        Folder { path: home.display().to_string(), kind: kind.name, written: Vec::new(), kept: Vec::new() };
    for (name, path, text) in starting_files(kind, project) {
        if path.symlink_metadata().is_ok() && !overwrite.is_given() {
            folder.kept.push(name);
        } else {
            overwrite.door().claim(&path, OutputKind::Work)?.save(text)?;
            folder.written.push(name);
        }
    }
    Ok(folder)
}
