//! What an import makes of each row. A weapon keeps every edit that the table has not changed too.

use hitlab_sim::assets::weapon::{Falloff, Weapon};

use super::cells::{CellChange, Conflict, MergeSide, Resolutions, RowMerge, RowPast};
use super::defaults::DefaultUsed;
use super::files::{FolderWeapons, RowFile};
use super::history::{SyncedCell, SyncedRow, SyncedTable};
use crate::weapon_table::attachments;
use crate::weapon_table::binding::{Binding, CurveMerge, REQUIRED, RowValues};
use crate::weapon_table::cell::CellValue;
use crate::weapon_table::error::TableError;
use crate::weapon_table::mapping::FalloffShape;
use crate::weapon_table::sheet::SheetRow;
use crate::weapon_table::slot::FITTED;

#[derive(Clone, Debug, Default)]
pub struct TableImport {
    pub rows: Vec<ImportedRow>,
    /// Nothing may be written while one has no side taken.
    pub conflicts: Vec<Conflict>,
    /// Edits of weapons that the table does not have yet.
    pub kept: Vec<CellChange>,
    /// What new weapons get that the table does not say.
    pub defaults: Vec<DefaultUsed>,
    /// The weapons whose rows have left the table. Their files stay.
    pub dropped: Vec<String>,
    /// To remember once the weapons are written.
    pub synced: SyncedTable,
}

#[derive(Clone, Debug)]
pub struct ImportedRow {
    /// As [`SheetRow::number`].
    pub number: usize,
    /// Such as `line 4`.
    pub place: String,
    pub name: String,
    pub verdict: RowVerdict,
}

#[derive(Clone, Debug)]
pub enum RowVerdict {
    Weapon(Box<Imported>),
    /// A title, a note or a total.
    NoWeapon,
    /// With its cause.
    Bad(String),
}

#[derive(Clone, Debug)]
pub struct Imported {
    pub file: String,
    pub weapon: Weapon,
    /// What the folder holds under that name.
    pub before: Option<Weapon>,
    /// What its cells say that is not read.
    pub notes: Vec<String>,
}

impl ImportedRow {
    pub fn imported(&self) -> Option<&Imported> {
        if let RowVerdict::Weapon(imported) = &self.verdict { Some(imported) } else { None }
    }

    pub fn error(&self) -> Option<&str> {
        if let RowVerdict::Bad(cause) = &self.verdict { Some(cause) } else { None }
    }
}

impl TableImport {
    pub fn weapons(&self) -> impl Iterator<Item = &Imported> {
        self.rows.iter().filter_map(ImportedRow::imported)
    }

    /// The name before and after, of each weapon that the table has renamed.
    pub fn renamed(&self) -> impl Iterator<Item = [&str; 2]> {
        let names = self.weapons().filter_map(|it| Some([it.before.as_ref()?.name.as_str(), it.weapon.name.as_str()]));
        names.filter(|[before, after]| before != after)
    }
}

impl Binding<'_> {
    /// Without a `base`, each filled cell takes the place of what the weapon has.
    pub fn import(
        &self,
        folder: &FolderWeapons,
        base: Option<&SyncedTable>,
        resolutions: &Resolutions,
    ) -> Result<TableImport, TableError> {
        let mut import = TableImport { synced: base.cloned().unwrap_or_default(), ..TableImport::default() };
        let (rows, mut new) = (self.weapon_rows(folder, base, resolutions), Vec::new());
        for (row, found) in &rows {
            let (file, before, past) = match found {
                RowFile::Known((file, weapon), synced) => (file, Some(weapon), base.map(|_| RowPast::Synced(*synced))),
                RowFile::New(file) => (file, None, None),
                RowFile::Broken(error) => {
                    import.rows.push(self.refused(row, format!("its file is left as it is: {error}")));
                    continue;
                }
                RowFile::Twin(first) => {
                    import.rows.push(self.refused(row, self.twin_of(row, rows[*first].0)));
                    continue;
                }
            };
            let lacks = |(path, _): &(&str, &str)| self.index_of(path).is_none() && !self.is_given(path);
            if let Some((field, what)) = REQUIRED.into_iter().find(lacks).filter(|_| before.is_none()) {
                let error = TableError::NoColumn { field, what };
                if !rows.iter().any(|(_, found)| matches!(found, RowFile::Known(..))) {
                    return Err(error);
                }
                import.rows.push(self.refused(row, format!("{error} (--default {field}=VALUE)")));
                continue;
            }
            let start = before.unwrap_or(&self.blank);
            let merged = self.merge(row, start, past.unwrap_or(RowPast::Ignored), resolutions).and_then(|merge| {
                let (mut weapon, cells) =
                    self.taken_in(&merge, start, past.is_some()).map_err(|fault| self.blame(row, fault))?;
                if before.is_none() {
                    self.shape_by_class(&mut weapon);
                }
                let mut notes = self.notes(row);
                if self.index_of(FITTED).is_some() {
                    notes.extend(attachments::share(&mut weapon, &folder.attachments));
                }
                weapon.check_shared_attachments().map_err(|problem| problem.to_string())?;
                Ok((merge, weapon, cells, notes))
            });
            let verdict = merged.map_or_else(RowVerdict::Bad, |(merge, weapon, cells, notes)| {
                self.remember(&mut import, row, file, merge, self.values_of(&weapon, &cells, self.mapping.falloff));
                new.extend(before.is_none().then(|| (weapon.clone(), cells)));
                let (file, before) = (file.clone(), before.cloned());
                RowVerdict::Weapon(Box::new(Imported { file, weapon, before, notes }))
            });
            import.rows.push(self.line(row, verdict));
        }
        let notes = self.sheet.rows.iter().filter(|row| !self.is_weapon(row));
        import.rows.extend(notes.map(|row| self.line(row, RowVerdict::NoWeapon)));
        import.rows.sort_by_key(|row| row.number);
        let has_row = |name: &String| import.rows.iter().any(|row| row.name == *name);
        let has_file = |file: &String| folder.weapons.iter().any(|(own, _)| own == file);
        let dropped = import.synced.rows.iter().filter(|(name, row)| !has_row(name) && has_file(&row.file));
        let dropped = dropped.map(|(name, _)| name.clone()).collect();
        Ok(TableImport { dropped, defaults: self.defaults_used(&new), ..import })
    }

    /// The rows that are weapons, each with its file.
    pub(super) fn weapon_rows<'f>(
        &self,
        folder: &'f FolderWeapons,
        base: Option<&'f SyncedTable>,
        resolutions: &Resolutions,
    ) -> Vec<(&SheetRow, RowFile<'f>)> {
        let rows: Vec<&SheetRow> = self.sheet.rows.iter().filter(|row| self.is_weapon(row)).collect();
        let names: Vec<String> = rows.iter().map(|row| self.name(row)).collect();
        let renamed = base.filter(|_| !resolutions.no_renames).map(|base| self.renamed(&rows, &names, base));
        rows.into_iter().zip(folder.matches(&names, base, &renamed.unwrap_or_default())).collect()
    }

    pub(super) fn twin_of(&self, row: &SheetRow, first: &SheetRow) -> String {
        match self.text(row, 0) {
            "" => self.blame(row, (Some(0), String::new())),
            _ => format!("{} has the same name", self.sheet.place(first)),
        }
    }

    /// The weapon with the table's changes in it, and the cells that it was made of.
    fn taken_in(
        &self,
        merge: &RowMerge,
        before: &Weapon,
        is_synced: bool,
    ) -> Result<(Weapon, RowValues), (Option<usize>, String)> {
        let of_curve = |index: usize| self.columns[index].slot.is_of_curve();
        let is_taken = |index: usize| merge.newer[index] == Some(MergeSide::Table);
        let mut indices = 0..self.columns.len();
        let is_reshaped =
            self.has_pairs() && merge.shape != self.mapping.falloff && !before.damage.falloff.corners().is_empty();
        let takes_curve = is_reshaped
            || indices.any(|at| of_curve(at) && is_taken(at) && !merge.table[at].agrees_with(&merge.file[at]));
        let cell = |index: usize| match (merge.newer[index], &merge.table[index], &merge.file[index]) {
            (_, table, CellValue::Unfit { .. }) if of_curve(index) && takes_curve => table.clone(),
            (Some(MergeSide::Files), _, file) => file.clone(),
            // The weapon may hold more digits than its cell.
            (None, table, file) if table.is_said() && file.is_said() => file.clone(),
            (_, table, _) => table.clone(),
        };
        let cells: RowValues = (0..self.columns.len()).map(cell).collect();
        // A weapon that was switched between a line and steps stays so.
        let shape = match (&before.damage.falloff, self.mapping.falloff) {
            (_, shape) if is_reshaped || !is_synced || shape == FalloffShape::Steps => shape,
            (Falloff::Steps(_), _) => FalloffShape::StepsFrom,
            (Falloff::Linear(_), _) => FalloffShape::Line,
            (_, shape) => shape,
        };
        let extra = self.extra_points(before, &merge.like, merge.shape);
        Ok((self.applied(&cells, before, &CurveMerge { is_taken: takes_curve, shape, extra })?, cells))
    }

    /// `after` is the row of the weapon as the import leaves it.
    fn remember(&self, import: &mut TableImport, row: &SheetRow, file: &str, merge: RowMerge, after: RowValues) {
        let mut cells = Vec::new();
        for (index, (base, file)) in merge.base.into_iter().zip(after).enumerate() {
            let is_kept = merge.newer[index] == Some(MergeSide::Files);
            let field = &self.columns[index].slot.path;
            let is_open = merge.conflicts.iter().any(|it| it.taken.is_none() && it.cell.field == *field);
            import.kept.extend((is_kept && !is_open).then(|| self.change(row, index, &file)));
            cells.push(if is_kept { base } else { SyncedCell { table: merge.table[index].clone(), file } });
        }
        import.synced.put(self.name(row), SyncedRow::new(self, file, cells));
        import.conflicts.extend(merge.conflicts);
    }

    pub(super) fn refused(&self, row: &SheetRow, cause: String) -> ImportedRow {
        self.line(row, RowVerdict::Bad(cause))
    }

    fn line(&self, row: &SheetRow, verdict: RowVerdict) -> ImportedRow {
        ImportedRow { number: row.number, place: self.sheet.place(row), name: self.name(row), verdict }
    }
}
