//! The weapons of a folder, and what it keeps of their table: the mapping, a copy, and each cell as it was last synced.

use std::path::{Path, PathBuf};

use hitlab_import::weapon_table::{FolderWeapons, GuessedMapping, SyncHistory, SyncedTable, TableFormat, TableMapping};
use hitlab_schema::Asset;
use hitlab_schema::document::named_kind;
use hitlab_sim::assets::weapon::Weapon;

use super::source::{ExchangeError, TableSource};
use crate::platform::disk::{self, DiskDoor, DiskError};

/// Within the weapons' folder, and out of the way of its listing.
const KEPT: &str = "table";
const ATTACHMENTS: &str = "attachments";
const MAPPING: &str = "mapping.ron";
const HISTORY: &str = "synced.json";
const COPIES: [(TableFormat, &str); 3] =
    [(TableFormat::Text, "layout.txt"), (TableFormat::Xlsx, "layout.xlsx"), (TableFormat::Ods, "layout.ods")];

/// It need not exist yet.
#[derive(Debug, Default)]
pub struct WeaponFolder {
    pub path: PathBuf,
    pub files: FolderWeapons,
}

impl WeaponFolder {
    /// The folder with none of its files read.
    pub fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), ..Self::default() }
    }

    /// As [`Self::read`], but a folder that is not there is empty.
    pub fn read_or_new(path: &Path) -> Result<Self, DiskError> {
        if path.exists() { Self::read(path) } else { Ok(Self::at(path)) }
    }

    pub fn read(path: &Path) -> Result<Self, DiskError> {
        let mut files = FolderWeapons::default();
        for file in disk::list_files(path)? {
            let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let is_other = || {
                let text = disk::read_decoded(&file, Weapon::MAX_BYTES).unwrap_or_default().text;
                named_kind(&text).is_some_and(|kind| strsim::levenshtein(kind, Weapon::KIND) > 2)
            };
            match disk::load_file(&file) {
                Ok(weapon) => files.weapons.push((name, weapon)),
                Err(_) if is_other() => files.others.push(name),
                Err(error) => files.broken.push((name, error.to_string())),
            }
        }
        let shared = disk::files_if_any(&path.join(ATTACHMENTS)).into_iter().map(|file| disk::name_from(path, &file));
        // One that is broken is reported by each gun that names it.
        files.attachments = shared.filter_map(|name| disk::read_attachment(path, &name, &[]).ok()).collect();
        Ok(Self { path: path.to_owned(), files })
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(format!("{name}.ron"))
    }

    fn kept(&self, name: &str) -> PathBuf {
        self.path.join(KEPT).join(name)
    }

    pub fn mapping_path(&self) -> PathBuf {
        self.kept(MAPPING)
    }

    /// The mapping of the last import, or an empty one.
    pub fn mapping(&self) -> Result<TableMapping, DiskError> {
        if self.mapping_path().exists() { disk::load_file(&self.mapping_path()) } else { Ok(TableMapping::default()) }
    }

    pub(super) fn copies(&self) -> impl Iterator<Item = PathBuf> {
        COPIES.into_iter().map(|(_, name)| self.kept(name)).filter(|copy| copy.symlink_metadata().is_ok())
    }

    /// The copy of the last imported table.
    pub fn layout(&self, saved: &TableMapping) -> Result<TableSource, ExchangeError> {
        TableSource::read(&self.copies().next().ok_or_else(|| ExchangeError::NoLayout(self.path.clone()))?, saved)
    }

    pub(super) fn keep_copy(&self, door: &mut DiskDoor, format: TableFormat, bytes: &[u8]) -> Result<(), DiskError> {
        let own: Vec<PathBuf> = COPIES.iter().filter(|it| it.0 == format).map(|(_, name)| self.kept(name)).collect();
        own.iter().try_for_each(|copy| door.edit(copy)?.save(bytes))?;
        self.copies().filter(|copy| !own.contains(copy)).try_for_each(|other| disk::remove(&other))
    }

    pub(super) fn history_path(&self) -> PathBuf {
        self.kept(HISTORY)
    }

    /// Where there is none, the copy stands for it: that is the table which the weapons were made of.
    pub(super) fn history(&self) -> Result<SyncHistory, ExchangeError> {
        let (path, mut history) = (self.history_path(), SyncHistory::default());
        if path.exists() {
            return SyncHistory::from_text(&disk::read_text(&path)?)
                .map_err(|cause| ExchangeError::History { path, cause });
        }
        // A mapping or a copy that cannot be used is reported by what needs it.
        let of_copy = self.mapping().ok().and_then(|saved| {
            let copy = self.layout(&saved).ok()?;
            Some(SyncedTable::of(&copy.bind(&GuessedMapping::new(&copy.sheet, &saved).mapping).ok()?))
        });
        of_copy.into_iter().for_each(|synced| history.record_import(synced));
        Ok(history)
    }

    /// What the history knows a table by. It stays the same when the project is moved or checked out elsewhere.
    pub(super) fn key(&self, table: &Path, sheet: Option<&str>) -> String {
        let [folder, table] = [&self.path, table].map(disk::resolved);
        let shared = folder.components().zip(table.components()).take_while(|(own, its)| own == its).count();
        let up = folder.components().skip(shared).map(|_| "..".into());
        let down = table.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
        // No steps lead to another drive.
        let file =
            if shared == 0 { disk::name_from(&folder, &table) } else { Vec::from_iter(up.chain(down)).join("/") };
        file + &sheet.map_or(String::new(), |sheet| format!("{SHEET_MARK}{sheet}"))
    }

    /// The file that the weapons were last imported from, if it is still there.
    pub fn imported_from(&self) -> Option<PathBuf> {
        let key = self.history().ok()?.last_import()?.table.clone();
        let file = key.rsplit_once(SHEET_MARK).map_or(&*key, |(file, _)| file);
        Some(disk::resolved(&self.path.join(file))).filter(|path| path.is_file())
    }
}

/// No sheet's name may hold a colon.
const SHEET_MARK: &str = " : ";
