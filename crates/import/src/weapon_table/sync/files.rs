//! Which file each row of a table is.

use std::collections::BTreeMap;

use hitlab_sim::assets::bundle::Linked;
use hitlab_sim::assets::weapon::{SharedAttachment, Weapon};

use super::file_name::file_name;
use super::history::{SyncedRow, SyncedTable};

/// A weapon and the name of its file, without `.ron`.
pub type Filed = (String, Weapon);

/// The files of a folder, each named without `.ron`.
#[derive(Clone, Debug, Default)]
pub struct FolderWeapons {
    pub weapons: Vec<Filed>,
    /// Those that cannot be read, with the error. Their rows are refused.
    pub broken: Vec<(String, String)>,
    /// Those of other kinds, whose names are taken.
    pub others: Vec<String>,
    /// The shared attachments that lie beside them, named as a gun would name them.
    pub attachments: Vec<Linked<SharedAttachment>>,
}

#[derive(Clone, Debug)]
pub(super) enum RowFile<'a> {
    Known(&'a Filed, Option<&'a SyncedRow>),
    Broken(&'a str),
    /// With a name that is free.
    New(String),
    /// An earlier row has the same name.
    Twin(usize),
}

impl FolderWeapons {
    /// For each name, the weapon that it was last synced with, or else the one of that name, or else the one in the file
    /// that the name gives, or else the one whose row it is `renamed` from. No result depends on the order of the names.
    pub(super) fn matches<'a>(
        &'a self,
        names: &[String],
        base: Option<&'a SyncedTable>,
        renamed: &BTreeMap<usize, &'a SyncedRow>,
    ) -> Vec<RowFile<'a>> {
        let twin = |(at, name)| names[..at].iter().position(|other| other == name).map(RowFile::Twin);
        let mut found: Vec<Option<RowFile>> = names.iter().enumerate().map(twin).collect();
        let mut order: Vec<usize> = (0..names.len()).collect();
        order.sort_by_key(|at| (names[*at].len(), &names[*at]));
        let (mut free, usual) =
            (vec![true; self.weapons.len()], names.iter().map(|name| file_name(name)).collect::<Vec<_>>());
        let synced = |at: usize| base?.rows.get(&names[at]);
        for pass in 0..4 {
            for &at in &order {
                let was = synced(at).map(|row| row.file.as_str());
                let is_its =
                    |file: &str| if pass == 0 { was == Some(file) } else { file.eq_ignore_ascii_case(&usual[at]) };
                let fits = |(file, weapon): &Filed| match pass {
                    1 => weapon.name == names[at] && is_its(file),
                    2 => weapon.name == names[at],
                    _ => is_its(file),
                };
                if found[at].is_some() {
                    continue;
                } else if let Some(index) = (0..free.len()).find(|&index| free[index] && fits(&self.weapons[index])) {
                    let filed = &self.weapons[index];
                    let renamed = || base?.rows.values().find(|row| row.file == filed.0);
                    (free[index], found[at]) = (false, Some(RowFile::Known(filed, synced(at).or_else(renamed))));
                } else if pass == 0 || pass == 3 {
                    found[at] =
                        self.broken.iter().find(|(file, _)| is_its(file)).map(|(_, error)| RowFile::Broken(error));
                }
            }
        }
        for (&at, &row) in renamed {
            let index = (0..free.len()).find(|&index| free[index] && self.weapons[index].0 == row.file);
            if let Some(index) = index.filter(|_| found[at].is_none()) {
                found[at] = Some(RowFile::Known(&self.weapons[index], Some(row)));
            }
        }
        let files = self.weapons.iter().map(|(file, _)| file).chain(self.broken.iter().map(|(file, _)| file));
        let mut taken: std::collections::BTreeSet<String> =
            files.chain(&self.others).map(|it| it.to_lowercase()).collect();
        // A name gets its own file before any other gets that one as its number.
        for numbers in [1..2, 2..usize::MAX] {
            for &at in &order {
                let name = |number| if number == 1 { usual[at].clone() } else { format!("{}-{number}", usual[at]) };
                if found[at].is_none() {
                    found[at] = numbers.clone().map(name).find(|file| taken.insert(file.clone())).map(RowFile::New);
                }
            }
        }
        found.into_iter().flatten().collect()
    }
}
