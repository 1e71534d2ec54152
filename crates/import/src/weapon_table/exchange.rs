//! A table against a folder of weapons: which file each row is, what an import makes of it, and what an export changes.

use hitlab_schema::Reflect;
use hitlab_sim::assets::weapon::Weapon;

use super::cell::{self, folded};
use super::sheet::Edits;
use super::{Binding, SheetRow};

/// A weapon and the name of its file, without `.ron`.
pub type Filed = (String, Weapon);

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
}

impl ImportedRow {
    pub fn imported(&self) -> Option<&Imported> {
        if let RowVerdict::Weapon(imported) = &self.verdict { Some(imported) } else { None }
    }
}

#[derive(Clone, Debug, Default)]
pub struct TableExport {
    pub text: String,
    pub changed_cells: usize,
    /// The names of weapons that had no row.
    pub added: Vec<String>,
    /// Rows that stay as they are because they cannot be read.
    pub unread: Vec<ImportedRow>,
}

impl Binding<'_> {
    /// Each row as a weapon. One that `folder` already has keeps the fields that the table has no column for.
    pub fn import(&self, folder: &[Filed]) -> Vec<ImportedRow> {
        let (matches, blank) = (self.matches(folder), Weapon::default());
        let mut taken: Vec<String> = folder.iter().map(|(file, _)| file.to_lowercase()).collect();
        let mut lines: Vec<ImportedRow> = Vec::new();
        for (row, found) in self.sheet.rows.iter().zip(matches) {
            let (name, known) = (self.name(row), found.map(|at| &folder[at]));
            let twin = lines.iter().find(|line| line.name == name && line.imported().is_some());
            let verdict = match (twin, self.weapon(row, known.map_or(&blank, |(_, weapon)| weapon))) {
                _ if !self.is_weapon(row) => RowVerdict::NoWeapon,
                (Some(twin), _) => RowVerdict::Bad(format!("{} has the same name", twin.place)),
                (None, Err(cause)) => RowVerdict::Bad(cause),
                (None, Ok(weapon)) => {
                    let file = known.map_or_else(|| free_file_name(name, &mut taken), |(file, _)| file.clone());
                    RowVerdict::Weapon(Box::new(Imported { file, weapon, before: known.map(|(_, it)| it.clone()) }))
                }
            };
            lines.push(self.line(row, verdict));
        }
        lines
    }

    /// The table's own text, with the cells that differ from `folder` replaced and a row for each weapon that has none.
    pub fn export(&self, folder: &[Filed]) -> TableExport {
        let (matches, mut export, mut edits) = (self.matches(folder), TableExport::default(), Edits::default());
        for (row, found) in self.sheet.rows.iter().zip(&matches) {
            let Some(now) = found.map(|at| folder[at].1.to_value()) else { continue };
            let then = match self.weapon(row, &Weapon::default()) {
                Ok(weapon) => weapon.to_value(),
                Err(cause) => {
                    export.unread.push(self.line(row, RowVerdict::Bad(cause)));
                    continue;
                }
            };
            for &column in &self.columns {
                let old = row.cell(column.at);
                let text = self.cell(column, &now, old);
                // A name is always written, since one that starts like a formula gets its guard.
                let needs_guard = column.slot.path == "name" && text.strip_prefix('\'') == Some(old);
                if text != old && (needs_guard || text != self.cell(column, &then, old)) {
                    edits.cells.push((row.number, column.at, text));
                }
            }
        }
        let last = self.sheet.rows.iter().rfind(|row| self.is_weapon(row)).unwrap_or(&self.sheet.rows[0]);
        edits.after = last.number;
        for (_, (_, weapon)) in folder.iter().enumerate().filter(|(at, _)| !matches.contains(&Some(*at))) {
            let (mut cells, value) = (vec![String::new(); self.sheet.headings.len()], weapon.to_value());
            self.columns.iter().for_each(|&it| cells[it.at] = self.cell(it, &value, last.cell(it.at)));
            edits.added.push(cells);
            export.added.push(weapon.name.clone());
        }
        TableExport { text: self.sheet.write(&edits), changed_cells: edits.cells.len(), ..export }
    }

    fn line(&self, row: &SheetRow, verdict: RowVerdict) -> ImportedRow {
        ImportedRow { number: row.number, place: self.sheet.place(row), name: self.name(row).to_owned(), verdict }
    }

    fn is_weapon(&self, row: &SheetRow) -> bool {
        let first = row.cells.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str);
        let is_summary = matches!(folded(first).as_str(), "total" | "totals" | "sum" | "average" | "mean" | "median");
        let filled = row.cells.iter().filter(|cell| !cell.is_empty()).count();
        let has_values = filled > 1 && self.columns[1..].iter().any(|column| !cell::is_blank(row.cell(column.at)));
        has_values && !is_summary && !first.starts_with("# ") && !first.starts_with("//")
    }

    /// For each row, its weapon in `folder`: the one of its name, or else the one in the file that its name gives.
    fn matches(&self, folder: &[Filed]) -> Vec<Option<usize>> {
        let mut matches = vec![None; self.sheet.rows.len()];
        let mut free = vec![true; folder.len()];
        for (by_name, by_file) in [(true, true), (true, false), (false, true)] {
            for (row, found) in self.sheet.rows.iter().zip(&mut matches) {
                if found.is_some() || !self.is_weapon(row) {
                    continue;
                }
                let (name, usual) = (self.name(row), file_name(self.name(row)));
                let fits = |(file, weapon): &Filed| {
                    (!by_name || weapon.name == name) && (!by_file || file.eq_ignore_ascii_case(&usual))
                };
                *found = (0..folder.len()).find(|&at| free[at] && fits(&folder[at]));
                found.iter().for_each(|&at| free[at] = false);
            }
        }
        matches
    }
}

/// A name that is safe for a file on every system: `AK-47 (gold)` gives `ak-47-gold`.
fn file_name(name: &str) -> String {
    let name: String = name.chars().take(48).flat_map(char::to_lowercase).collect();
    let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty()).collect();
    let name = words.join("-");
    let port = name.strip_prefix("com").or(name.strip_prefix("lpt")).is_some_and(|number| number.parse::<u8>().is_ok());
    match name.as_str() {
        "" => "weapon".to_owned(),
        // Windows keeps these for devices.
        device if port || matches!(device, "con" | "prn" | "aux" | "nul") => format!("{name}-weapon"),
        _ => name,
    }
}

fn free_file_name(name: &str, taken: &mut Vec<String>) -> String {
    let usual = file_name(name);
    let mut candidates = std::iter::once(usual.clone()).chain((2..).map(|number| format!("{usual}-{number}")));
    let free = candidates.find(|candidate| !taken.contains(candidate)).unwrap_or_default();
    taken.push(free.clone());
    free
}
