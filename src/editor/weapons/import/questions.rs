//! What the import dialog asks and remarks on, each with the buttons that settle it.

use eframe::egui::Ui;
use hitlab_import::weapon_table::{Doubt, ImportedRow, TableImport, Unit};
use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;

use super::draft::{ImportBlock, ImportDraft};
use crate::editor::ui::{self, Tone};
use crate::editor::weapons::merge_view;

/// Returns whether one was answered.
pub fn show(ui: &mut Ui, draft: &mut ImportDraft) -> bool {
    let (mut doubts, mut answered) = (draft.guess.doubts.clone(), false);
    doubts.sort_by_key(|doubt| !doubt.blocks);
    for doubt in &doubts {
        answered |= ui.push_id(doubt.column, |ui| column(ui, draft, doubt)).inner;
    }
    match &draft.plan {
        // The open question is the cause.
        Err(_) if doubts.iter().any(|doubt| doubt.blocks) => {}
        Err(ImportBlock { message, missing }) => {
            let usual = missing.and_then(|field| Some((field, Weapon::default().get(field)?.to_string())));
            let offer = usual.as_ref().map(|(_, value)| format!("Give each new weapon {value}"));
            let advice = if usual.is_some() { " Pick its column on the left." } else { "" };
            let pressed = ui::banner(ui, Tone::Error, &format!("{message}{advice}"), offer.as_deref().as_slice());
            if let Some((field, value)) = usual.filter(|_| pressed.is_some()) {
                draft.guess.mapping.give_default(field, &value);
                answered = true;
            }
        }
        Ok(plan) => {
            answered |= merge_view::ask_about(ui, &plan.import.conflicts, &mut draft.resolutions);
            answered |= renames(ui, &plan.import, &mut draft.resolutions.no_renames);
            remarks(ui, &plan.import.rows);
        }
    }
    answered
}

fn column(ui: &mut Ui, draft: &mut ImportDraft, Doubt { column, slot, cause, blocks, lacks }: &Doubt) -> bool {
    let (sheet, units) = (&draft.source.sheet, if lacks.is_some() { &[][..] } else { Unit::fitting(slot) });
    let label =
        |unit: &Unit| if units.len() > 1 { format!("Read as {}", unit.label(slot)) } else { "Read it".to_owned() };
    let actions: Vec<String> = units.iter().map(label).chain(["Leave it out".to_owned()]).collect();
    let advice = if lacks.is_some() { " Pick that column's field on the left." } else { "" };
    let message = format!("{} is not read: {cause}.{advice}", sheet.name_of(*column));
    let tone = if *blocks { Tone::Error } else { Tone::Warning };
    let Some(action) = ui::banner(ui, tone, &message, &actions.iter().map(String::as_str).collect::<Vec<_>>()) else {
        return false;
    };
    let unit = units.get(action).copied();
    draft.guess.assign(sheet, *column, if unit.is_some() { &slot.path } else { "" }, unit);
    true
}

/// Returns whether the user has switched between renamed weapons and new ones.
fn renames(ui: &mut Ui, import: &TableImport, no_renames: &mut bool) -> bool {
    let renamed: Vec<String> = import.renamed().map(|[before, after]| format!("{before} is now {after}")).collect();
    let (message, action) = match *no_renames {
        true => ("A row under a new name is a new weapon.".to_owned(), "Look for renamed rows"),
        false if renamed.is_empty() => return false,
        false => (
            format!(
                "Renamed in the table: {}. A renamed weapon keeps its file and its other fields.",
                renamed.join("; ")
            ),
            "No, make new weapons",
        ),
    };
    let switched = ui::banner(ui, Tone::Info, &message, &[action]).is_some();
    *no_renames ^= switched;
    switched
}

/// Names each row that will be left out, and what a cell says that is not read.
fn remarks(ui: &mut Ui, rows: &[ImportedRow]) {
    let left_out = |row: &ImportedRow| Some(format!("{} ({}) is left out: {}", row.name, row.place, row.error()?));
    let notes = rows.iter().filter_map(ImportedRow::imported).flat_map(|it| {
        it.notes.iter().cloned().chain(it.weapon.damage.rise()).map(|note| format!("{}: {note}", it.weapon.name))
    });
    for (tone, lines) in
        [(Tone::Warning, rows.iter().filter_map(left_out).collect::<Vec<_>>()), (Tone::Info, notes.collect())]
    {
        if !lines.is_empty() {
            ui::banner(ui, tone, &lines.join("\n"), &[]);
        }
    }
}
