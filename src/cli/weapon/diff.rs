//! `hitlab weapon diff`: patch notes, from a baseline or a folder of weapons to a folder.

use std::path::{Path, PathBuf};

use hitlab_lab::weapon::Patch;
use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;

use super::merging::all_read;
use super::victim::VictimFlags;
use crate::cli::output::{CommandResult, Failure, print, print_json};
use crate::cli::overwrite::Overwrite;
use crate::platform::baselines::KeptBaseline;
use crate::platform::disk::{self, OutputKind};
use crate::platform::weapon_tables::WeaponFolder;

#[derive(clap::Args)]
pub struct Diff {
    #[command(flatten)]
    sides: DiffSides,
    #[command(flatten)]
    victim: VictimFlags,
    /// Also write the patch notes, as Markdown
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

/// The weapons before and after.
#[derive(clap::Args)]
pub struct DiffSides {
    /// A baseline's name or file, or a folder of weapons as they were
    #[arg(value_name = "BASELINE")]
    before: PathBuf,
    /// The folder of weapons as they are [default: the one that the baseline was made of]
    #[arg(value_name = "DIR")]
    after: Option<PathBuf>,
}

impl DiffSides {
    /// Also returns what the earlier side is called. A file that is broken on one side has been neither added nor removed,
    /// and is left out of both.
    pub fn read(&self) -> Result<(String, [WeaponFolder; 2]), Failure> {
        let (name, mut before, own) = if self.before.is_dir() {
            let name = disk::resolved(&self.before).file_name().unwrap_or_default().display().to_string();
            (name, filled_folder(&self.before)?, None)
        } else {
            let kept = KeptBaseline::find(Path::new(""), &self.before)?;
            let mut before = WeaponFolder::at(&kept.path);
            before.files.weapons = kept.baseline.filed();
            (kept.baseline.name.clone(), before, Some(kept.folder()))
        };
        let mut after = match (&self.after, &own) {
            (Some(folder), _) | (None, Some(Some(folder))) => filled_folder(folder)?,
            (None, Some(None)) => built_ins()?,
            (None, None) => return Err(Failure::usage("two folders are needed: as the weapons were, and as they are")),
        };
        before.files.weapons.retain(|(file, _)| after.files.broken.iter().all(|(broken, _)| broken != file));
        after.files.weapons.retain(|(file, _)| before.files.broken.iter().all(|(broken, _)| broken != file));
        Ok((name, [before, after]))
    }
}

pub fn filled_folder(path: &Path) -> Result<WeaponFolder, Failure> {
    let folder = WeaponFolder::read(path)?;
    if folder.files.weapons.is_empty() && folder.files.broken.is_empty() {
        return Err(Failure::failed(format!("{}: there is no weapon in this folder", path.display())));
    }
    Ok(folder)
}

/// Each built-in weapon, or the project's file of its name.
fn built_ins() -> Result<WeaponFolder, Failure> {
    let mut folder = WeaponFolder::default();
    for (name, _) in Weapon::BUILT_IN {
        folder.files.weapons.push(((*name).to_owned(), disk::load(name)?));
    }
    Ok(folder)
}

impl Diff {
    /// A broken file fails the command, but only after the others are compared.
    pub fn run(self) -> CommandResult {
        let (_, [before, after]) = self.sides.read()?;
        let patch = Patch::between(&before.files.weapons, &after.files.weapons, self.victim.victim());
        if let Some(out) = &self.out {
            self.overwrite.door().claim(out, OutputKind::Work)?.save(patch.notes())?;
        }
        let shown = if self.json { print_json(&patch) } else { print(patch.notes().trim_end()) };
        all_read([&before, &after]).and(shown)
    }
}
