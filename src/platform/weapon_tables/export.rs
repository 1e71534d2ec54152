//! An export that has been worked out and not yet written, and which table it starts from.

use std::path::{Path, PathBuf};

use hitlab_import::weapon_table::{
    GuessedMapping, MergeSide, Resolutions, SyncHistory, SyncedTable, TableError, TableExport, TableFormat,
    TableMapping, is_workbook,
};

use super::folder::WeaponFolder;
use super::source::{ExchangeError, PreviewList, TableSource};
use crate::platform::disk::{self, DiskDoor, DiskError, OutputKind};

pub struct ExportPlan {
    /// The table that the weapons are merged into.
    pub source: TableSource,
    pub out: PathBuf,
    pub export: TableExport,
    /// Whether `out` is that table, and not a new file or one that is replaced.
    pub is_in_place: bool,
    /// Whether `out` is the table of the last import, whose copy then follows it.
    renews_copy: bool,
    history: SyncHistory,
}

impl ExportPlan {
    pub fn preview(&self) -> Vec<PreviewList> {
        let TableExport { changes, added, kept, unexported, unread, .. } = &self.export;
        let unread = unread.iter().filter_map(|row| Some(self.source.about(row, row.error()?)));
        vec![
            ("Changes to the table", changes.iter().map(ToString::to_string).collect()),
            ("New rows", added.clone()),
            (
                "Newer in the table, and not yet imported",
                kept.iter().map(|cell| cell.staying(MergeSide::Table)).collect(),
            ),
            ("Not exported", unexported.iter().map(ToString::to_string).collect()),
            ("Rows that are left as they are", unread.collect()),
        ]
    }
}

impl WeaponFolder {
    /// It starts from the table `like`, or else from the table at `out`, or else from the copy of the last imported one.
    pub fn plan_export(
        &self,
        like: Option<&Path>,
        out: &Path,
        saved: &TableMapping,
        resolutions: &Resolutions,
    ) -> Result<ExportPlan, ExchangeError> {
        let mut history = self.history()?;
        let own = match like {
            Some(like) => Some(TableSource::read(like, saved)?),
            None => self.table_at(out, saved, &history)?,
        };
        let from_copy = own.is_none();
        let source = own.map_or_else(|| self.layout(saved), Ok)?;
        let binding = source.bind(&GuessedMapping::new(&source.sheet, saved).mapping)?;
        let from = source.path.as_ref().map(|path| self.key(path, source.sheet.name())).unwrap_or_default();
        let base = if from_copy { history.base_of_last_import() } else { history.base(&from, &binding) };
        let base = base.unwrap_or_else(|| SyncedTable::of(&binding));
        let is_in_place = from == self.key(out, source.sheet.name());
        // A name such as `guns.bak` asks for no other format.
        let is_text =
            out.extension().is_some_and(|it| ["csv", "tsv", "txt"].iter().any(|text| it.eq_ignore_ascii_case(text)));
        let format = match TableFormat::named_by(out) {
            TableFormat::Text if is_in_place || !is_text => source.sheet.format(),
            named => named,
        };
        let export = binding.export(&self.files, &base, resolutions, format).map_err(|cause| source.refusal(cause))?;

        if !from_copy && !is_in_place && history.of(&from).is_none() {
            history.record_export(base.named(from), None);
        }
        let sheet = (format != TableFormat::Text).then(|| source.sheet.name().unwrap_or(TableFormat::NEW_SHEET));
        let table = self.key(out, sheet);
        let renews_copy = history.last_import().is_some_and(|last| last.table == table);
        history.record_export(export.synced.clone().named(table), (!is_in_place).then(|| hash(&export.bytes)));
        Ok(ExportPlan { source, out: out.to_owned(), export, is_in_place, renews_copy, history })
    }

    /// The table at `path`, unless that is no table of weapons, or an earlier export that nobody has touched since.
    fn table_at(
        &self,
        path: &Path,
        saved: &TableMapping,
        history: &SyncHistory,
    ) -> Result<Option<TableSource>, ExchangeError> {
        if !path.is_file() {
            return Ok(None);
        }
        disk::ensure_no_input(path, &self.files.weapons.iter().map(|(file, _)| self.file(file)).collect::<Vec<_>>())?;
        let bytes = disk::read_bytes(path)?;
        let (key, is_book) = (self.key(path, None), is_workbook(&bytes));
        if bytes.is_empty() || history.was_exported(&hash(&bytes), &key) {
            return Ok(None);
        }
        let table = TableSource::new(Some(path.to_owned()), bytes, saved).and_then(|source| {
            let mapping = GuessedMapping::new(&source.sheet, saved).mapping;
            source.bind(&mapping)?;
            Ok(source)
        });
        match table {
            Ok(source) => Ok(Some(source)),
            // What was a table here, or cannot be told from one, is never replaced by the copy.
            Err(ExchangeError::Table { cause, .. })
                if !is_book
                    && history.of(&key).is_none()
                    && !matches!(cause, TableError::Row(_) | TableError::Json(_)) =>
            {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Returns why the folder could not remember the export, if it could not. The next merge then only asks more.
    pub fn export(
        &self,
        door: &mut DiskDoor,
        plan: &ExportPlan,
        like: Option<&Path>,
    ) -> Result<Option<DiskError>, DiskError> {
        assert!(plan.export.conflicts.iter().all(|it| it.taken.is_some()), "a conflict is settled before writing");
        door.revise(like.unwrap_or(&plan.out), &plan.out, OutputKind::Work)?.save(&plan.export.bytes)?;
        let mut remember = || {
            door.edit(&self.history_path())?.save(plan.history.to_text())?;
            let format = if is_workbook(&plan.export.bytes) { TableFormat::Xlsx } else { TableFormat::Text };
            if plan.renews_copy { self.keep_copy(door, format, &plan.export.bytes) } else { Ok(()) }
        };
        Ok(if plan.out.is_file() { remember().err() } else { None })
    }
}

fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}
