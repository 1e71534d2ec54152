//! `hitlab weapon import`, `export` and `diff`: between a studio's table, a folder of weapons and patch notes.

use std::path::{Path, PathBuf};

use hitlab_import::weapon_table::{Decimal, FieldSlot, ImportedRow, RowVerdict, TableMapping, Unit};
use hitlab_lab::weapon::{Patch, Victim};
use hitlab_schema::{Reflect, document};
use serde_json::json;

use crate::cli::number::within;
use crate::cli::output::{CommandResult, Failure, note, print, print_json, print_table};
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::{self, OutputKind};
use crate::platform::weapon_tables::{TableSource, WeaponFolder};

#[derive(clap::Args)]
pub struct WeaponImportCommand {
    /// CSV with any usual separator, or an Unreal DataTable's JSON
    table: PathBuf,
    /// The folder that gets a file for each row
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Corrects a guess, as in 'Cycle=fire.rpm:seconds'. With no field, the column is not read
    #[arg(long, value_name = "HEADING=FIELD[:UNIT]", value_parser = column)]
    map: Vec<(String, String, Option<Unit>)>,
    /// A saved mapping [default: that of the folder's last import]
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
    /// The decimal mark, where the numbers do not show it
    #[arg(long, value_name = "point|comma", value_parser = choice::<Decimal>)]
    decimal: Option<Decimal>,
    /// Show the mapping and the weapons, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

fn choice<T: Reflect + Default>(word: &str) -> Result<T, String> {
    let mut value = T::default().to_value();
    document::assign(&mut value, T::SCHEMA, "", word).map_err(|error| error.cause)?;
    Ok(T::from_value(&value).unwrap_or_default())
}

fn column(text: &str) -> Result<(String, String, Option<Unit>), String> {
    let (heading, target) = text.rsplit_once('=').ok_or("write it as HEADING=FIELD, such as Dmg=damage.base")?;
    let (field, unit) = target.split_once(':').map_or((target, None), |(field, unit)| (field, Some(unit)));
    Ok((heading.trim().to_owned(), field.trim().to_owned(), unit.map(choice).transpose()?))
}

fn saved_mapping(named: Option<&Path>, folder: &WeaponFolder) -> Result<TableMapping, Failure> {
    Ok(named.map_or_else(|| folder.mapping(), disk::load_file)?)
}

fn complaint(source: &TableSource, line: &ImportedRow) -> Option<String> {
    let RowVerdict::Bad(cause) = &line.verdict else { return None };
    let place = source.sheet.separator().map_or(format!(" {}", line.place), |_| line.number.to_string());
    let name: String = line.name.chars().take_while(|letter| !letter.is_control()).take(60).collect();
    Some(format!("{}:{place}: {}: {cause}", source.name, if name.is_empty() { "a row without a name" } else { &name }))
}

impl WeaponImportCommand {
    /// A bad row fails the command, but only after the others are written.
    pub fn run(self) -> CommandResult {
        let folder = WeaponFolder::read_or_new(&self.out)?;
        let mut saved = saved_mapping(self.mapping.as_deref(), &folder)?;
        saved.decimal = self.decimal.unwrap_or(saved.decimal);
        let source = TableSource::read(&self.table, &saved)?;
        let mut mapping = saved.completed(&source.sheet);
        for (heading, field, unit) in &self.map {
            let column = mapping.column_named(heading).map_err(|cause| Failure::usage(source.refusal(cause)))?;
            mapping.assign(&source.sheet, column, field, *unit);
        }
        let binding = source.bind(&mapping).map_err(|error| {
            let headings = source.sheet.headings.join(", ");
            Failure::failed(format!("{error}\nMap a column with --map HEADING=FIELD. The headings are: {headings}"))
        })?;
        let lines = binding.import(&folder.weapons);
        let complaints: Vec<String> = lines.iter().filter_map(|line| complaint(&source, line)).collect();
        let count = lines.iter().filter_map(ImportedRow::imported).count();
        if count > 0 && !self.dry_run {
            let mut door = self.overwrite.door();
            door.ask(&folder.endangered(&lines, &source, &mapping))?;
            folder.import(&mut door, &lines, &source, &mapping)?;
            note(format_args!("The mapping is saved as {}", folder.mapping_path().display()));
        }
        for path in ["fire.rpm", "damage.base"] {
            if mapping.columns.iter().all(|column| column.field != path) {
                note(format_args!("No column holds {path}, so new weapons take its default; name one with --map"));
            }
        }
        let shown = self.show(&mapping, &lines);
        complaints.iter().for_each(note);
        match (complaints.len(), count) {
            (0, 0) => Err(Failure::failed(format!("{}: no row holds a weapon", source.name))),
            (0, _) => shown,
            (bad, good) => Err(Failure::failed(format!("{bad} of {} rows could not be read", bad + good))),
        }
    }

    fn show(&self, mapping: &TableMapping, lines: &[ImportedRow]) -> CommandResult {
        let status = |line: &ImportedRow| match &line.verdict {
            RowVerdict::Weapon(it) if it.before.is_none() => "new",
            RowVerdict::Weapon(it) if it.before.as_ref() == Some(&it.weapon) => "same",
            RowVerdict::Weapon(_) => "changed",
            RowVerdict::NoWeapon => "skipped",
            RowVerdict::Bad(_) => "bad",
        };
        let file = |line: &ImportedRow| line.imported().map(|it| format!("{}.ron", it.file));
        if self.json {
            let columns = mapping.columns.iter().map(|it| {
                let field = it.slot().map(|slot| &slot.path);
                json!({ "heading": it.heading, "field": field, "unit": it.slot().map(|slot| it.unit.label(slot)) })
            });
            let rows = lines.iter().map(|line| {
                let error = if let RowVerdict::Bad(cause) = &line.verdict { Some(cause) } else { None };
                json!({ "row": line.number, "name": line.name, "file": file(line), "status": status(line), "error": error })
            });
            let imported = lines.iter().filter_map(ImportedRow::imported).count();
            let (columns, rows): (Vec<_>, Vec<_>) = (columns.collect(), rows.collect());
            return print_json(&json!({ "imported": imported, "columns": columns, "rows": rows }));
        }
        let columns = mapping.columns.iter().filter(|it| !it.heading.is_empty() || it.slot().is_some()).map(|it| {
            let (field, unit) = it.slot().map_or(("(kept, not read)", ""), |slot| (&slot.path, it.unit.label(slot)));
            vec![it.heading.clone(), field.to_owned(), unit.to_owned()]
        });
        print_table(&["column", "field", "unit"], &columns.collect::<Vec<_>>())?;
        let rows = lines.iter().map(|line| {
            let number = |path| FieldSlot::at(path)?.read(&line.imported()?.weapon.to_value())?.as_f64();
            let [rpm, damage] = ["fire.rpm", "damage.base"].map(|path| super::figure(number(path), 2));
            vec![line.name.clone(), rpm, damage, file(line).unwrap_or_default(), status(line).to_owned()]
        });
        print("")?;
        print_table(&["weapon", "rpm", "damage", "file", "status"], &rows.collect::<Vec<_>>())
    }
}

#[derive(clap::Args)]
pub struct WeaponExportCommand {
    /// A folder of weapons
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The table to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The table whose layout and other columns are kept [default: the one last imported into the folder]
    #[arg(long, value_name = "TABLE")]
    like: Option<PathBuf>,
    /// A saved mapping [default: that of the folder's last import]
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

/// Fails with the error of each broken file.
fn all_read<'a>(folders: impl IntoIterator<Item = &'a WeaponFolder>) -> CommandResult {
    let errors: Vec<String> = folders.into_iter().flat_map(|it| &it.broken).map(|(_, it)| it.to_string()).collect();
    if errors.is_empty() { Ok(()) } else { Err(Failure::failed(errors.join("\n"))) }
}

impl WeaponExportCommand {
    /// A broken file fails the command before anything is written, since its row would go out stale.
    pub fn run(self) -> CommandResult {
        let folder = WeaponFolder::read(&self.folder)?;
        all_read([&folder])?;
        let saved = saved_mapping(self.mapping.as_deref(), &folder)?;
        let source =
            self.like.as_ref().map_or_else(|| folder.layout(&saved), |path| TableSource::read(path, &saved))?;
        let (export, bytes) = source.export(&saved, &folder.weapons)?;
        let mut door = self.overwrite.door();
        let out = match &self.like {
            Some(sheet) => door.revise(sheet, &self.out, OutputKind::Work),
            None => door.claim(&self.out, OutputKind::Work),
        };
        out?.save(bytes)?;
        let unread = export.unread.iter().filter_map(|line| complaint(&source, line));
        unread.for_each(|complaint| note(format_args!("{complaint}; the row is left as it was")));
        if self.json {
            return print_json(&json!({ "changed_cells": export.changed_cells, "added": export.added }));
        }
        print_table(
            &["cells changed", "rows added"],
            &[vec![export.changed_cells.to_string(), export.added.len().to_string()]],
        )
    }
}

#[derive(clap::Args)]
pub struct Diff {
    /// The folder of weapons as they were
    #[arg(value_name = "BASELINE")]
    before: PathBuf,
    /// The folder of weapons as they are
    #[arg(value_name = "DIR")]
    after: PathBuf,
    /// The target's health, with any shield
    #[arg(long, value_name = "HP", default_value = "100", allow_negative_numbers = true, value_parser = within(0.001..=1e6))]
    health: f64,
    /// The target wears armor
    #[arg(long)]
    armor: bool,
    /// Fire in ADS, not from the hip
    #[arg(long, visible_alias = "sights")]
    ads: bool,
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
        if let Some(empty) = [&before, &after].iter().find(|it| it.weapons.is_empty() && it.broken.is_empty()) {
            return Err(Failure::failed(format!("{}: there is no weapon in this folder", empty.path.display())));
        }
        // A file that is broken on one side has been neither added nor removed.
        before.weapons.retain(|(file, _)| after.broken.iter().all(|(broken, _)| broken != file));
        after.weapons.retain(|(file, _)| before.broken.iter().all(|(broken, _)| broken != file));
        let target = Victim { health: self.health, armor: self.armor, ads: self.ads };
        let patch = Patch::between(&before.weapons, &after.weapons, target);
        if let Some(out) = &self.out {
            self.overwrite.door().claim(out, OutputKind::Work)?.save(patch.notes())?;
        }
        let shown = if self.json { print_json(&patch) } else { print(patch.notes().trim_end()) };
        all_read([&before, &after]).and(shown)
    }
}
