//! What the import and export dialogs share: the lists of what will change, and the choice for each conflict.

use eframe::egui::{Align, Label, Layout, RichText, ScrollArea, Ui, vec2};
use hitlab_import::weapon_table::{CellChange, Conflict, MergeSide, Resolutions};

use crate::editor::ui::{self, Tone, color, space};
use crate::platform::weapon_tables::PreviewList;

/// More would only slow the dialog down.
const MOST_LINES: usize = 300;

pub fn lists(ui: &mut Ui, lists: &[PreviewList]) {
    for (title, lines) in lists.iter().filter(|(_, lines)| !lines.is_empty()) {
        ui.label(RichText::new(format!("{title} ({})", lines.len())).color(color::TEXT_STRONG));
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().interact_size.y = 0.0;
            lines.iter().take(MOST_LINES).for_each(|line| _ = ui::prose(ui, line, ui::font::body(), ui::color::TEXT));
        });
        if lines.len() > MOST_LINES {
            ui::hint(ui, format!("and {} more", lines.len() - MOST_LINES));
        }
        ui.add_space(space::GAP);
    }
}

/// Asks about the first conflict that has no side yet, and lists those that have one, to be switched. Returns whether a
/// side was chosen.
pub fn ask_about(ui: &mut Ui, conflicts: &[Conflict], resolutions: &mut Resolutions) -> bool {
    let before = resolutions.cells.clone();
    ask_about_first(ui, conflicts, resolutions);
    let settled = conflicts.iter().filter_map(|conflict| Some((conflict, conflict.taken?))).take(MOST_LINES);
    ScrollArea::vertical().id_salt("settled").max_height(4.0 * space::ROW).min_scrolled_height(0.0).show(ui, |ui| {
        for (conflict, mut side) in settled {
            let CellChange { name, heading, table, file, .. } = &conflict.cell;
            let (cell, labels) = (format!("{name}, {heading}"), [format!("Table: {table}"), format!("Weapon: {file}")]);
            let sides = [(MergeSide::Table, labels[0].as_str()), (MergeSide::Files, &labels[1])];
            let row = |ui: &mut Ui| {
                if ui::segmented(ui, &cell, &mut side, &sides).changed() {
                    resolutions.cells.insert(conflict.key(), side);
                }
                ui.add(Label::new(format!("{cell} was changed on both sides")).truncate());
            };
            ui.push_id(conflict.key(), |ui| ui.horizontal(row));
        }
    });
    resolutions.cells != before
}

fn ask_about_first(ui: &mut Ui, conflicts: &[Conflict], resolutions: &mut Resolutions) {
    let open: Vec<&Conflict> = conflicts.iter().filter(|conflict| conflict.taken.is_none()).collect();
    let Some(first) = open.first() else { return };
    let all = ["table", "weapons"].map(|side| format!("Take the {side} for all {}", open.len()));
    let actions = ["Take the table's", "Take the weapon's", &all[0], &all[1]];
    let message = format!("Changed on both sides. {first}.");
    let Some(action) = ui::banner(ui, Tone::Warning, &message, &actions[..if open.len() > 1 { 4 } else { 2 }]) else {
        return;
    };
    let side = [MergeSide::Table, MergeSide::Files][action % 2];
    resolutions.cells.extend(open.iter().take(if action < 2 { 1 } else { usize::MAX }).map(|it| (it.key(), side)));
}

pub fn are_settled(conflicts: &[Conflict]) -> bool {
    conflicts.iter().all(|conflict| conflict.taken.is_some())
}

pub fn from_the_right<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let size = vec2(ui.available_width(), space::CONTROL);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), contents).inner
}
