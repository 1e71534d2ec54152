//! `hitlab baseline`: makes and lists the project's named baselines, and compares weapons with one.

use std::path::{Path, PathBuf};

use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;
use serde_json::{Value, json};

use super::diff::{Diff, filled_folder};
use super::merging::all_read;
use crate::cli::output::{CommandResult, Failure, note, print_json, print_table};
use crate::cli::overwrite::Overwrite;
use crate::platform::baselines::KeptBaseline;
use crate::platform::disk;

#[derive(clap::Args)]
pub struct BaselineCommand {
    #[command(subcommand)]
    action: BaselineSubcommand,
}

#[derive(clap::Subcommand)]
enum BaselineSubcommand {
    /// Keep a folder's weapons as they are now, under a name
    Make(MakeBaseline),
    /// The baselines of the project in the working folder
    List {
        /// Print one JSON document
        #[arg(long)]
        json: bool,
    },
    /// Patch notes: each field and shots-to-kill breakpoint that has changed since a baseline
    Diff(Diff),
}

#[derive(clap::Args)]
struct MakeBaseline {
    /// Such as "Season 3"
    name: String,
    /// The folder of weapons
    #[arg(value_name = "DIR", default_value = Weapon::FOLDER)]
    folder: PathBuf,
    /// The file to write [default: in baselines/, by its name]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

impl BaselineCommand {
    pub fn run(self) -> CommandResult {
        match self.action {
            BaselineSubcommand::Make(command) => command.run(),
            BaselineSubcommand::List { json } => list(json),
            BaselineSubcommand::Diff(command) => command.run(),
        }
    }
}

impl MakeBaseline {
    /// A broken file stops it: the weapon would later read as added.
    fn run(self) -> CommandResult {
        let folder = filled_folder(&self.folder)?;
        all_read([&folder])?;
        let path = self.out.unwrap_or_else(|| KeptBaseline::usual_path(Path::new(""), &self.name));
        let kept = KeptBaseline::new(path, &self.name, Some(&folder.path), folder.files.weapons)?;
        kept.save(&mut self.overwrite.door())?;
        if self.json { print_json(&facts(&kept)) } else { show(&[kept]) }
    }
}

/// A broken file fails the command, but only after the others are listed.
fn list(json: bool) -> CommandResult {
    let (mut all, mut faults) = (Vec::new(), Vec::new());
    for read in KeptBaseline::all(Path::new("")) {
        match read {
            Ok(kept) => all.push(kept),
            Err(error) => faults.push(error.to_string()),
        }
    }
    if json {
        print_json(&json!({ "baselines": all.iter().map(facts).collect::<Vec<_>>() }))?;
    } else if !all.is_empty() {
        show(&all)?;
    } else if faults.is_empty() {
        note("This project has no baseline yet. `hitlab baseline make NAME DIR` makes one.");
    }
    if faults.is_empty() { Ok(()) } else { Err(Failure::failed(faults.join("\n"))) }
}

/// From the working folder.
fn folder_of(kept: &KeptBaseline) -> Option<String> {
    let name = disk::name_from(Path::new(""), &kept.folder()?);
    Some(if name.is_empty() { ".".to_owned() } else { name })
}

fn facts(kept: &KeptBaseline) -> Value {
    let (name, weapons) = (&kept.baseline.name, kept.baseline.weapons.len());
    json!({ "name": name, "weapons": weapons, "folder": folder_of(kept), "file": kept.path.to_string_lossy() })
}

fn show(all: &[KeptBaseline]) -> CommandResult {
    let row = |kept: &KeptBaseline| {
        let (name, weapons) = (kept.baseline.name.clone(), kept.baseline.weapons.len().to_string());
        vec![name, weapons, folder_of(kept).unwrap_or("(built in)".to_owned()), kept.path.display().to_string()]
    };
    print_table(&["baseline", "weapons", "folder", "file"], &all.iter().map(row).collect::<Vec<_>>())
}
