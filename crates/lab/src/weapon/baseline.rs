//! A named copy of a folder's weapons, which later edits leave alone and are compared with.

use std::collections::BTreeSet;

use hitlab_import::weapon_table::Filed;
use hitlab_schema::{Asset, Problems, record};
use hitlab_sim::assets::weapon::Weapon;

record! {
    /// A folder's weapons as they were at one time, such as at the start of a season.
    pub struct Baseline {
        /// What people call it, such as `Season 3`.
        name: String = String::new() => ("Name"),
        /// The folder of weapons that is compared with it, from this file. Without one, the built-in weapons are.
        folder: Option<String> = None => ("Folder"),
        /// Each weapon in full.
        weapons: Vec<BaselineWeapon> = Vec::new() => ("Weapons"),
    }
    check = check_baseline;
}

record! {
    /// One weapon of a baseline.
    pub struct BaselineWeapon {
        /// The name of its file, without `.ron`.
        file: String = String::new() => ("File"),
        /// What that file held.
        weapon: Weapon = Weapon::default() => ("Weapon"),
    }
}

impl Asset for Baseline {
    const KIND: &'static str = "Baseline";
    const MAX_BYTES: usize = 32 << 20;
}

impl Baseline {
    /// In the order of their files, so that two baselines differ only where their weapons do. Shared attachments are
    /// copied in.
    pub fn of(name: &str, folder: Option<String>, mut weapons: Vec<Filed>) -> Self {
        weapons.sort_by(|a, b| a.0.cmp(&b.0));
        let weapons =
            weapons.into_iter().map(|(file, weapon)| BaselineWeapon { file, weapon: weapon.inlined() }).collect();
        Self { name: name.trim().to_owned(), folder, weapons }
    }

    pub fn filed(&self) -> Vec<Filed> {
        self.weapons.iter().map(|it| (it.file.clone(), it.weapon.clone())).collect()
    }
}

fn check_baseline(baseline: &Baseline, problems: &mut Problems) {
    if baseline.name.trim().is_empty() {
        problems.add("name", "a baseline needs a name");
    }
    if baseline.weapons.is_empty() {
        problems.add("weapons", "a baseline needs at least one weapon");
    }
    let mut files = BTreeSet::new();
    for (index, BaselineWeapon { file, .. }) in baseline.weapons.iter().enumerate() {
        if !files.insert(file) {
            problems.add(format_args!("weapons.{index}.file"), format_args!("`{file}` is listed twice"));
        }
    }
}
