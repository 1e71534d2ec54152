//! A project: a folder with the built-in files written out, to be edited.

use std::path::{Path, PathBuf};

use hitlab_schema::Asset;
use hitlab_sim::assets::matches::Loadout;

use super::disk::{self, AssetKind};

/// Each built-in of a kind, with its file in the project and the text that this starts with.
pub fn starting_files(kind: AssetKind, project: &Path) -> impl Iterator<Item = (&'static str, PathBuf, String)> {
    let home = home_of(kind, project);
    kind.built_in.iter().map(move |(name, text)| {
        // A bare name would go on meaning the built-in, whatever became of the project's copy. A loadout's names are a shop's.
        let text = (kind.with_texts)(text, &mut |field, name| {
            let named = AssetKind::named_by(kind.name, field).filter(|_| kind.name != Loadout::KIND)?;
            Some(disk::name_from(&home, &project.join(named.folder).join(format!("{name}.ron"))))
        });
        (*name, home.join(format!("{name}.ron")), text)
    })
}

pub fn home_of(kind: AssetKind, project: &Path) -> PathBuf {
    project.join(kind.folder).components().collect()
}
