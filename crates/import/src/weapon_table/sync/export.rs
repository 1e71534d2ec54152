//! What an export changes in a table. A cell that the table has changed since the last sync is left alone.

use hitlab_schema::{Reflect, Value, join_path};
use hitlab_sim::assets::weapon::Weapon;
use serde::Serialize;

use super::cells::{CellChange, Conflict, MergeSide, Resolutions, RowMerge, RowPast};
use super::files::{Filed, FolderWeapons, RowFile};
use super::history::{SyncedCell, SyncedRow, SyncedTable};
use super::import::ImportedRow;
use crate::weapon_table::binding::{Binding, BoundColumn, RowValues};
use crate::weapon_table::cell::{self, CellValue, is_near};
use crate::weapon_table::error::TableError;
use crate::weapon_table::formats::{Edits, TableFormat};
use crate::weapon_table::sheet::SheetRow;

#[derive(Clone, Debug, Default)]
pub struct TableExport {
    pub bytes: Vec<u8>,
    /// The cells that are written.
    pub changes: Vec<CellChange>,
    /// The names of weapons that had no row.
    pub added: Vec<String>,
    /// Nothing may be written while one has no side taken.
    pub conflicts: Vec<Conflict>,
    /// The cells that are newer in the table, and stay.
    pub kept: Vec<CellChange>,
    pub unexported: Vec<Unexported>,
    /// Rows that stay as they are because they, or their files, cannot be read.
    pub unread: Vec<ImportedRow>,
    /// To remember once the table is written.
    pub synced: SyncedTable,
}

/// What a weapon has that the table does not get.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Unexported {
    pub name: String,
    /// Empty if it is the whole weapon.
    pub fields: Vec<String>,
    pub cause: String,
}

impl std::fmt::Display for Unexported {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.fields[..] {
            [] => write!(out, "{}: {}", self.name, self.cause),
            fields => write!(out, "{}: {} ({})", self.name, fields.join(", "), self.cause),
        }
    }
}

impl Binding<'_> {
    /// The table in `format`, with the weapons' edits in it and a row for each new weapon.
    pub fn export(
        &self,
        folder: &FolderWeapons,
        base: &SyncedTable,
        resolutions: &Resolutions,
        format: TableFormat,
    ) -> Result<TableExport, TableError> {
        let (mut export, mut edits) =
            (TableExport { synced: base.clone(), ..TableExport::default() }, Edits::default());
        let rows = self.weapon_rows(folder, Some(base), resolutions);
        for (row, found) in &rows {
            let cause = match found {
                RowFile::Known(filed, synced) => match self.merge(row, &filed.1, RowPast::Synced(*synced), resolutions)
                {
                    Ok(merge) => {
                        self.export_row(row, filed, merge, &mut export, &mut edits);
                        continue;
                    }
                    Err(cause) => cause,
                },
                RowFile::New(_) => continue,
                RowFile::Broken(error) => (*error).to_owned(),
                RowFile::Twin(first) => self.twin_of(row, rows[*first].0),
            };
            export.unread.push(self.refused(row, cause));
        }
        let model = rows.last().map_or(&self.sheet.rows[0], |(row, _)| row);
        let has_row =
            |file: &String| rows.iter().any(|(_, found)| matches!(found, RowFile::Known((own, _), _) if own == file));
        for filed @ (file, weapon) in folder.weapons.iter().filter(|(file, _)| !has_row(file)) {
            let is_twin =
                rows.iter().any(|(row, _)| self.name(row) == weapon.name) || export.added.contains(&weapon.name);
            let cause = match base.foreign.get(file) {
                _ if base.rows.values().any(|row| row.file == *file) => "its row was removed from the table".to_owned(),
                Some(table) if !table.is_empty() => format!("it came from {table}, and has no row here"),
                _ if is_twin => format!("another weapon has the name of {file}.ron"),
                _ => {
                    self.add_row(model, filed, &mut export, &mut edits);
                    continue;
                }
            };
            export.unexported.push(Unexported { name: weapon.name.clone(), fields: Vec::new(), cause });
        }
        Ok(TableExport { bytes: self.sheet.write(&edits, format, self.marks)?, ..export })
    }

    fn export_row(
        &self,
        row: &SheetRow,
        (file, weapon): &Filed,
        merge: RowMerge,
        export: &mut TableExport,
        edits: &mut Edits,
    ) {
        let (mut cells, mut name, mut held) = (Vec::new(), self.name(row), merge.file.clone());
        for (index, base) in merge.base.into_iter().enumerate() {
            let (column, old, own) = (self.columns[index], self.text(row, index), &merge.file[index]);
            let mut synced = SyncedCell { table: merge.table[index].clone(), file: own.clone() };
            let text = self.spelled(index, own, old).zip(self.sheet.address(row, column.at));
            let text = match (merge.newer[index], text) {
                // A name that starts like a formula gets its guard.
                (None, text) => text.filter(|(text, _)| index == 0 && *text == cell::inert(old)),
                (Some(MergeSide::Table), _) => {
                    export.kept.extend((!synced.table.agrees_with(own)).then(|| self.change(row, index, own)));
                    synced = base;
                    None
                }
                (Some(MergeSide::Files), _) if self.sheet.is_formula(row, column.at) => {
                    let cause = format!(
                        "`{}` is a formula; the weapon has {}",
                        self.heading(index),
                        self.change(row, index, own).file
                    );
                    export.unexported.push(Unexported {
                        name: weapon.name.clone(),
                        fields: vec![column.slot.path.clone()],
                        cause,
                    });
                    synced = base;
                    None
                }
                (Some(MergeSide::Files), None) => {
                    (held[index], synced) = (synced.table, base);
                    None
                }
                (Some(MergeSide::Files), text) => text,
            };
            if let Some((text, address)) = text.filter(|(text, _)| text != old) {
                synced.table = self.value(index, &text);
                let is_open = merge.conflicts.iter().any(|it| it.taken.is_none() && it.cell.field == column.slot.path);
                export.changes.extend((!is_open).then(|| self.change(row, index, own)));
                edits.cells.insert(address, text);
                name = if index == 0 { weapon.name.clone() } else { name };
            }
            cells.push(synced);
        }
        export.synced.put(name, SyncedRow { shape: merge.shape, ..SyncedRow::new(self, file, cells) });
        export.conflicts.extend(merge.conflicts);
        export.unexported.extend(self.beyond(weapon, &held));
    }

    fn add_row(&self, model: &SheetRow, (file, weapon): &Filed, export: &mut TableExport, edits: &mut Edits) {
        let like =
            |(column, cell): (&BoundColumn, CellValue)| if column.slot.is_of_curve() { CellValue::Blank } else { cell };
        let like: RowValues = self.columns.iter().zip(self.values(model)).map(like).collect();
        let own = self.values_of(weapon, &like, self.mapping.falloff);
        let text = |(index, value): (usize, &CellValue)| {
            let has_place = self.sheet.address(model, self.columns[index].at).is_some();
            let like = if index == 0 { "" } else { self.text(model, index) };
            self.spelled(index, value, like).filter(|_| has_place).unwrap_or_default()
        };
        let texts: Vec<String> = own.iter().enumerate().map(text).collect();
        let table: RowValues = texts.iter().enumerate().map(|(index, text)| self.value(index, text)).collect();
        self.sheet.append(edits, model, self.columns.iter().map(|column| column.at).zip(texts).collect());
        export.added.push(weapon.name.clone());
        export.unexported.extend(self.beyond(weapon, &table));
        let cells = table.into_iter().zip(own).map(|(table, file)| SyncedCell { table, file });
        export.synced.put(weapon.name.clone(), SyncedRow::new(self, file, cells));
    }

    /// The fields in which `weapon` differs from the one that `cells` give.
    fn beyond(&self, weapon: &Weapon, cells: &RowValues) -> Option<Unexported> {
        let (mut fields, name) = (Vec::new(), weapon.name.clone());
        let mut told = match self.new_weapon(cells) {
            Ok(told) => told,
            Err((_, cause)) => {
                return Some(Unexported { name, fields, cause: format!("its row cannot describe it: {cause}") });
            }
        };
        // The default shape and that of its class both go without saying.
        if weapon.model.silhouette != told.model.silhouette {
            self.shape_by_class(&mut told);
        }
        differing(&weapon.to_value(), &told.to_value(), "", &mut fields);
        let (mut cause, base) = ("no column can hold it".to_owned(), weapon.damage.base);
        if let (Some([level_m, level]), Some([at_m, damage])) = (told.damage.first_point(), weapon.damage.first_point())
            && level == told.damage.base
            && is_near(at_m, level_m)
            && damage != base
        {
            cause += &format!(
                "; the table means level damage up to {at_m} m, where the first falloff point has {damage}: set it to {base}"
            );
        }
        (!fields.is_empty()).then_some(Unexported { name, fields, cause })
    }
}

/// Adds the path of each field that differs. A list counts as one field.
fn differing(own: &Value, told: &Value, path: &str, paths: &mut Vec<String>) {
    let is_same_variant =
        !matches!((own, told), (Value::Variant(_, own, _), Value::Variant(_, told, _)) if own != told);
    let is_alike = is_same_variant && own.children().len() == told.children().len();
    if own == told || own.as_f64().zip(told.as_f64()).is_some_and(|(own, told)| is_near(own, told)) {
        return;
    } else if !is_alike || own.children().is_empty() {
        return paths.push(path.to_owned());
    }
    let mut inner = Vec::new();
    for (index, (child, told)) in own.children().iter().zip(told.children()).enumerate() {
        differing(child, told, &join_path(path, own.fields().get(index).map_or("", |field| field.name)), &mut inner);
    }
    if own.fields().is_empty() && !inner.is_empty() { paths.push(path.to_owned()) } else { paths.extend(inner) }
}
