//! A folder of weapons that came from a table. It keeps a copy of that table and its mapping, for the way back.

use std::path::{Path, PathBuf};

use hitlab_import::text::Decoded;
use hitlab_import::weapon_table;
use hitlab_import::weapon_table::{Binding, Filed, ImportedRow, Sheet, TableError, TableExport, TableMapping};
use hitlab_schema::document::named_kind;
use hitlab_schema::{Asset, document};
use hitlab_sim::assets::weapon::Weapon;

use super::disk::{self, DiskError, Door, OutputKind};

/// Within the weapons' folder, and out of the way of its listing.
const KEPT: &str = "table";
const MAPPING: &str = "mapping.ron";
const COPY: &str = "layout.txt";
/// What a new file starts from, so that it spells out its rate and damage even where they are the defaults.
const NEW_WEAPON: &str = "Weapon(\n    format: 1,\n    name: \"\",\n    fire: Auto(rpm: 600),\n    damage: (\n        base: 30,\n    ),\n)\n";

#[derive(Debug, thiserror::Error)]
pub enum ExchangeError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error("{source_name}: {cause}")]
    Table { source_name: String, cause: TableError },
    #[error("{}: no table has been imported into this folder, so there is no layout to export in", .0.display())]
    NoLayout(PathBuf),
}

/// A table as it was read or pasted.
#[derive(Clone, Debug)]
pub struct TableSource {
    /// For messages.
    pub name: String,
    pub content: Decoded,
    pub sheet: Sheet,
}

impl TableSource {
    pub fn read(path: &Path, saved: &TableMapping) -> Result<Self, ExchangeError> {
        Self::new(path.display().to_string(), disk::read_decoded(path, weapon_table::MAX_BYTES)?, saved)
    }

    pub fn new(name: String, content: Decoded, saved: &TableMapping) -> Result<Self, ExchangeError> {
        match Sheet::parse(&content.text, saved) {
            Ok(sheet) => Ok(Self { name, content, sheet }),
            Err(cause) => Err(ExchangeError::Table { source_name: name, cause }),
        }
    }

    pub fn bind(&self, mapping: &TableMapping) -> Result<Binding<'_>, ExchangeError> {
        Binding::new(&self.sheet, mapping).map_err(|cause| self.refusal(cause))
    }

    pub fn refusal(&self, cause: TableError) -> ExchangeError {
        ExchangeError::Table { source_name: self.name.clone(), cause }
    }

    /// The table with `weapons` in it, and its bytes in the encoding that it came in.
    pub fn export(&self, saved: &TableMapping, weapons: &[Filed]) -> Result<(TableExport, Vec<u8>), ExchangeError> {
        let export = self.bind(&saved.completed(&self.sheet))?.export(weapons);
        let bytes = self.content.encoding.encode(&export.text);
        Ok((export, bytes))
    }
}

/// The weapons in a folder, which need not exist yet.
#[derive(Debug, Default)]
pub struct WeaponFolder {
    pub path: PathBuf,
    pub weapons: Vec<Filed>,
    /// Each file that cannot be read as a weapon, without its `.ron`, and why. Files of other kinds are left out.
    pub broken: Vec<(String, DiskError)>,
}

impl WeaponFolder {
    /// As [`Self::read`], but a folder that is not there is empty.
    pub fn read_or_new(path: &Path) -> Result<Self, DiskError> {
        if path.exists() { Self::read(path) } else { Ok(Self { path: path.to_owned(), ..Self::default() }) }
    }

    pub fn read(path: &Path) -> Result<Self, DiskError> {
        let mut folder = Self { path: path.to_owned(), ..Self::default() };
        for file in disk::list_files(path)? {
            let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let is_other = || {
                let text = disk::read_decoded(&file, Weapon::MAX_BYTES).unwrap_or_default().text;
                named_kind(&text).is_some_and(|kind| strsim::levenshtein(kind, Weapon::KIND) > 2)
            };
            match disk::load_file(&file) {
                Ok(weapon) => folder.weapons.push((name, weapon)),
                Err(_) if is_other() => {}
                Err(error) => folder.broken.push((name, error)),
            }
        }
        Ok(folder)
    }

    pub fn mapping_path(&self) -> PathBuf {
        self.path.join(KEPT).join(MAPPING)
    }

    fn copy_path(&self) -> PathBuf {
        self.path.join(KEPT).join(COPY)
    }

    /// The mapping of the last import, or an empty one.
    pub fn mapping(&self) -> Result<TableMapping, DiskError> {
        if self.mapping_path().exists() { disk::load_file(&self.mapping_path()) } else { Ok(TableMapping::default()) }
    }

    /// The table of the last import.
    pub fn layout(&self, saved: &TableMapping) -> Result<TableSource, ExchangeError> {
        match self.copy_path() {
            copy if copy.exists() => TableSource::read(&copy, saved),
            _ => Err(ExchangeError::NoLayout(self.path.clone())),
        }
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(format!("{name}.ron"))
    }

    /// The files that importing would change or replace. The user is asked about these first.
    pub fn endangered(&self, lines: &[ImportedRow], source: &TableSource, mapping: &TableMapping) -> Vec<PathBuf> {
        let changed =
            lines.iter().filter_map(ImportedRow::imported).filter(|it| it.before.as_ref() != Some(&it.weapon));
        let mut files: Vec<PathBuf> = changed.map(|it| self.file(&it.file)).collect();
        let saved = self.mapping().unwrap_or_default();
        files.extend(saved.columns.iter().any(|it| !mapping.columns.contains(it)).then(|| self.mapping_path()));
        // A newer state of the same table takes the place of its copy unasked.
        let is_same_table = self.layout(&saved).is_ok_and(|copy| copy.sheet.headings == source.sheet.headings);
        files.extend((!is_same_table).then(|| self.copy_path()));
        files.retain(|file| file.symlink_metadata().is_ok());
        files
    }

    /// Writes the rows that are weapons. A file that is already there keeps its comments and its other fields.
    pub fn import(
        &self,
        door: &mut Door,
        lines: &[ImportedRow],
        source: &TableSource,
        mapping: &TableMapping,
    ) -> Result<(), DiskError> {
        for imported in lines.iter().filter_map(ImportedRow::imported) {
            let file = self.file(&imported.file);
            if imported.before.is_some() {
                door.edit(&file)?.save_asset(&imported.weapon)?;
            } else {
                door.claim(&file, OutputKind::Work)?.save(document::patch(NEW_WEAPON, &imported.weapon)?)?;
            }
        }
        door.edit(&self.mapping_path())?.save_asset(mapping)?;
        door.edit(&self.copy_path())?.save(source.content.encoding.encode(&source.content.text))
    }
}
