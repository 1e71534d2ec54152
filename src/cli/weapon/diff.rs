//! `hitlab weapon diff`: patch notes, from two folders of weapons.

use std::path::PathBuf;

use hitlab_lab::weapon::Patch;

use super::merging::all_read;
use super::victim::VictimFlags;
use crate::cli::output::{CommandResult, Failure, print, print_json};
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::OutputKind;
use crate::platform::weapon_tables::WeaponFolder;

#[derive(clap::Args)]
pub struct Diff {
    /// The folder of weapons as they were
    #[arg(value_name = "BASELINE")]
    before: PathBuf,
    /// The folder of weapons as they are
    #[arg(value_name = "DIR")]
    after: PathBuf,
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

impl Diff {
    /// A broken file fails the command, but only after the others are compared.
    pub fn run(self) -> CommandResult {
        let (mut before, mut after) = (WeaponFolder::read(&self.before)?, WeaponFolder::read(&self.after)?);
        if let Some(empty) =
            [&before, &after].iter().find(|it| it.files.weapons.is_empty() && it.files.broken.is_empty())
        {
            return Err(Failure::failed(format!("{}: there is no weapon in this folder", empty.path.display())));
        }
        // A file that is broken on one side has been neither added nor removed.
        before.files.weapons.retain(|(file, _)| after.files.broken.iter().all(|(broken, _)| broken != file));
        after.files.weapons.retain(|(file, _)| before.files.broken.iter().all(|(broken, _)| broken != file));
        let patch = Patch::between(&before.files.weapons, &after.files.weapons, self.victim.victim());
        if let Some(out) = &self.out {
            self.overwrite.door().claim(out, OutputKind::Work)?.save(patch.notes())?;
        }
        let shown = if self.json { print_json(&patch) } else { print(patch.notes().trim_end()) };
        all_read([&before, &after]).and(shown)
    }
}
