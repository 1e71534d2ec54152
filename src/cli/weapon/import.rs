//! `hitlab weapon import`: a studio's table into a folder of weapons.

use std::path::PathBuf;

use hitlab_import::weapon_table::{
    Decimal, DefaultUsed, Doubt, FalloffShape, FieldSlot, GuessedMapping, ImportedRow, RowVerdict, Sheet, TableImport,
    Unit,
};
use hitlab_lab::weapon::field_changes;
use hitlab_schema::{Reflect, document};
use serde_json::json;

use super::assignment::assignment;
use super::merging::{MergeFlags, listed, with_flag};
use super::rounding::figure;
use crate::cli::output::{CommandResult, Failure, note, print, print_json, print_table};
use crate::cli::overwrite::Overwrite;
use crate::platform::weapon_tables::{ImportPlan, TableSource, WeaponFolder};

#[derive(clap::Args)]
pub struct WeaponImportCommand {
    /// CSV with any usual separator, an .xlsx or .ods workbook, or an Unreal DataTable's JSON
    table: PathBuf,
    /// The folder that gets a file for each row
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Says what a column holds, as in 'Cycle=fire.rpm:seconds' or '#3=damage.base'. With no field, it is not read
    #[arg(long, value_name = "HEADING=FIELD[:UNIT]", value_parser = column)]
    map: Vec<(String, String, Option<Unit>)>,
    /// What a new weapon gets where the table says nothing, as in damage.base=30
    #[arg(long, value_name = "FIELD=VALUE", value_parser = assignment)]
    default: Vec<(String, String)>,
    /// The decimal mark, where the numbers do not show it
    #[arg(long, value_name = "point|comma", value_parser = choice::<Decimal>)]
    decimal: Option<Decimal>,
    /// How damage runs between pairs of a range and a damage: in a line, or in steps up to or from each range
    #[arg(long, value_name = "line|steps|steps-from", value_parser = choice::<FalloffShape>)]
    falloff: Option<FalloffShape>,
    /// Take every filled cell, even where only the weapon has been edited since the last sync
    #[arg(long, conflicts_with = "prefer")]
    discard_edits: bool,
    #[command(flatten)]
    merge: MergeFlags,
    #[command(flatten)]
    overwrite: Overwrite,
}

fn choice<T: Reflect + Default>(word: &str) -> Result<T, String> {
    let mut value = T::default().to_value();
    document::assign(&mut value, T::SCHEMA, "", word).map_err(|error| error.cause)?;
    Ok(T::from_value(&value).expect("the value was read by its own schema"))
}

fn column(text: &str) -> Result<(String, String, Option<Unit>), String> {
    let (heading, target) = text.rsplit_once('=').ok_or("write it as HEADING=FIELD, such as Dmg=damage.base")?;
    let (field, unit) = target.split_once(':').map_or((target, None), |(field, unit)| (field, Some(unit)));
    let known = |word: &str| {
        choice::<Unit>(word).map_err(|_| match FieldSlot::at(field.trim()) {
            Some(slot) => no_unit(word, slot),
            None => format!("`{word}` is no unit, and a weapon has no field `{field}`"),
        })
    };
    Ok((heading.trim().to_owned(), field.trim().to_owned(), unit.map(known).transpose()?))
}

fn unit_words(slot: &FieldSlot) -> String {
    Unit::fitting(slot).iter().map(|unit| unit.flag_word()).collect::<Vec<_>>().join(", ")
}

fn no_unit(word: &str, slot: &FieldSlot) -> String {
    format!("`{}` cannot be in `{word}`; its units are {}", slot.path, unit_words(slot))
}

/// The cause, and the flag that settles it.
fn question(sheet: &Sheet, Doubt { column, slot, cause, lacks, .. }: &Doubt) -> String {
    let (name, field) = (sheet.name_of(*column), &slot.path);
    let advice = match lacks {
        Some(lacks) => format!("Name that column with --map 'HEADING={lacks}'"),
        None if Unit::fitting(slot).len() > 1 => {
            format!("Read it with --map '{name}={field}:UNIT' ({})", unit_words(slot))
        }
        None if slot.unit.is_empty() => format!("Read it with --map '{name}={field}'"),
        None => format!("Read it with --map '{name}={field}:same'"),
    };
    format!("`{name}` is not read: {cause}. {advice}, or leave it out with --map '{name}='")
}

impl WeaponImportCommand {
    /// A bad row fails the command, but only after the others are written.
    pub fn run(self) -> CommandResult {
        let folder = WeaponFolder::read_or_new(&self.out)?;
        let (source, guess) = self.read(&folder)?;
        let questions =
            guess.doubts.iter().map(|doubt| format!("{}: {}", source.name(), question(&source.sheet, doubt)));
        questions.for_each(note);
        if guess.doubts.iter().any(|doubt| doubt.blocks) {
            return Err(Failure::failed("nothing was written"));
        }
        let plan = folder.plan_import(&source, &guess, &self.merge.resolutions(), self.discard_edits);
        let plan = plan.map_err(|error| with_flag(error, Some(&source.sheet)))?;
        let (import, count) = (&plan.import, plan.import.weapons().count());
        self.merge.preview(plan.preview())?;
        let settled = self.merge.settle(&import.conflicts);
        if count > 0 && !self.merge.dry_run && settled.is_ok() {
            let mut door = self.overwrite.door();
            door.ask(&plan.endangered)?;
            folder.import(&mut door, &plan, &source)?;
            note(format_args!("The mapping is saved as {}", folder.mapping_path().display()));
        }
        let shown =
            if self.merge.json { print_json(&report(&source.sheet, &guess, &plan)) } else { show(&guess, &plan) };
        for row in &import.rows {
            let notes =
                row.imported().into_iter().flat_map(|it| it.notes.iter().cloned().chain(it.weapon.damage.rise()));
            notes.chain(row.error().map(str::to_owned)).for_each(|remark| note(source.about(row, &remark)));
        }
        settled?;
        match (import.rows.iter().filter_map(ImportedRow::error).count(), count) {
            (0, 0) => Err(Failure::failed(format!("{}: no row holds a weapon", source.name()))),
            (0, _) => shown,
            (bad, good) => Err(Failure::failed(format!("{bad} of {} rows could not be read", bad + good))),
        }
    }

    fn read(&self, folder: &WeaponFolder) -> Result<(TableSource, GuessedMapping), Failure> {
        let mut saved = self.merge.mapping(folder)?;
        saved.decimal = self.decimal.unwrap_or(saved.decimal);
        self.default.iter().for_each(|(field, value)| saved.give_default(field, value));
        let source = TableSource::read(&self.table, &saved).map_err(|error| with_flag(error, None))?;
        let mut guess = GuessedMapping::new(&source.sheet, &saved);
        for (heading, field, unit) in &self.map {
            let column = source.sheet.column_named(heading).map_err(|cause| Failure::usage(source.refusal(cause)))?;
            if let Some((slot, unit)) = FieldSlot::at(field).zip(*unit)
                && !Unit::fitting(slot).contains(&unit)
            {
                return Err(Failure::failed(format!("{}: {}", source.name(), no_unit(&unit.flag_word(), slot))));
            }
            guess.assign(&source.sheet, column, field, *unit);
        }
        guess.mapping.falloff = self.falloff.unwrap_or(guess.mapping.falloff);
        Ok((source, guess))
    }
}

fn status(row: &ImportedRow) -> &'static str {
    match &row.verdict {
        RowVerdict::Weapon(it) if it.before.is_none() => "new",
        RowVerdict::Weapon(it) if it.before.as_ref() == Some(&it.weapon) => "same",
        RowVerdict::Weapon(_) => "changed",
        RowVerdict::NoWeapon => "skipped",
        RowVerdict::Bad(_) => "bad",
    }
}

fn file(row: &ImportedRow) -> Option<String> {
    row.imported().map(|it| format!("{}.ron", it.file))
}

fn report(sheet: &Sheet, guess: &GuessedMapping, plan: &ImportPlan) -> serde_json::Value {
    let columns = guess.mapping.columns.iter().enumerate().map(|(at, it)| {
        let (field, unit) = it.slot().map(|slot| (&slot.path, it.unit.label(slot))).unzip();
        let doubt = guess.doubts.iter().find(|doubt| doubt.column == at).map(|doubt| &doubt.cause);
        json!({ "heading": it.heading, "field": field, "unit": unit, "doubt": doubt })
    });
    let rows = plan.import.rows.iter().map(|row| {
        let notes = row.imported().map_or(&[][..], |it| &it.notes);
        let changes = row.imported().and_then(|it| Some(field_changes(it.before.as_ref()?, &it.weapon)));
        json!({
            "row": row.number, "name": row.name, "file": file(row), "status": status(row), "error": row.error(),
            "notes": notes, "changes": changes.unwrap_or_default(),
        })
    });
    let TableImport { conflicts, kept, defaults, dropped, .. } = &plan.import;
    json!({
        "imported": plan.import.weapons().count(), "columns": columns.collect::<Vec<_>>(), "rows": rows.collect::<Vec<_>>(),
        "sheet": sheet.name(), "falloff": plan.has_pairs.then(|| guess.mapping.falloff.label()),
        "defaults": defaults, "conflicts": conflicts, "kept": kept, "dropped": dropped,
        "renamed": plan.import.renamed().collect::<Vec<_>>(),
    })
}

fn show(guess: &GuessedMapping, plan: &ImportPlan) -> CommandResult {
    let columns = guess.mapping.columns.iter().filter(|it| !it.heading.is_empty() || it.slot().is_some()).map(|it| {
        let (field, unit) = it.slot().map_or(("(kept, not read)", ""), |slot| (&slot.path, it.unit.label(slot)));
        vec![it.heading.clone(), field.to_owned(), unit.to_owned()]
    });
    print_table(&["column", "field", "unit"], &columns.collect::<Vec<_>>())?;
    if plan.has_pairs {
        print(format_args!("\nDamage falls {}. --falloff changes that.", guess.mapping.falloff.label()))?;
    }
    let rows = plan.import.rows.iter().map(|row| {
        let number = |path| FieldSlot::at(path)?.read(&row.imported()?.weapon.to_value())?.as_f64();
        let [rpm, damage] = ["fire.rpm", "damage.base"].map(|path| figure(number(path), 2));
        let mode = row.imported().map_or("-", |it| it.weapon.fire.label()).to_owned();
        vec![row.name.clone(), rpm, damage, file(row).unwrap_or_default(), status(row).to_owned(), mode]
    });
    print("")?;
    print_table(&["weapon", "rpm", "damage", "file", "status", "mode"], &rows.collect::<Vec<_>>())?;
    let parts = DefaultUsed::in_words(&plan.import.defaults);
    let defaults = listed("\nDefaults, where the table says nothing", parts.iter().flat_map(|part| in_columns(part)));
    if defaults.is_empty() { Ok(()) } else { print(defaults.trim_end()) }
}

/// A line of [`DefaultUsed::in_words`] as short lines: the part of the weapon, and its fields two abreast beside it.
fn in_columns(line: &str) -> Vec<String> {
    let (part, fields) = line.split_once(": ").unwrap_or((line, ""));
    let fields: Vec<&str> = fields.split("; ").collect();
    let row = |(at, pair): (usize, &[&str])| {
        let (part, second) = (if at == 0 { part } else { "" }, pair.get(1).copied().unwrap_or(""));
        format!("{part:<12} {:<32}  {second}", pair[0]).trim_end().to_owned()
    };
    fields.chunks(2).enumerate().map(row).collect()
}
