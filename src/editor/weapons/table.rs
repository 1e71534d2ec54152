//! Every open weapon side by side, with several rows to be picked and changed at once.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_lab::weapon::{COLUMNS, StatCell, StatTable};
use hitlab_sim::assets::weapon::Weapon;

use super::batch::BatchEdit;
use super::conditions::WeaponConditions;
use super::memo::Memo;
use crate::editor::documents::{Document, DocumentId, Library};
use crate::editor::ui;
use crate::editor::ui::{Icon, ListColumn, TableCell, TableOutput, color, number_text};

pub type NamedWeapon = (String, Arc<Weapon>);

#[derive(Default)]
pub struct TablePane {
    table: Memo<(Vec<NamedWeapon>, WeaponConditions), StatTable>,
    pub batch: BatchEdit,
}

/// The documents that have a row: all but those that were never valid.
fn listed(library: &Library<Weapon>) -> impl Iterator<Item = (&Document<Weapon>, &Arc<Weapon>)> {
    library.documents().iter().filter_map(|document| Some((document, document.value()?)))
}

impl TablePane {
    pub fn table(&mut self, library: &Library<Weapon>, conditions: &WeaponConditions) -> &StatTable {
        let weapons: Vec<NamedWeapon> =
            listed(library).map(|(file, weapon)| (file.name().to_owned(), weapon.clone())).collect();
        self.table.get((weapons.clone(), *conditions), || {
            let victim = conditions.victim();
            let fired: Vec<_> = weapons.iter().map(|(file, weapon)| (file.as_str(), victim.fired(weapon))).collect();
            StatTable::of(fired.iter().map(|(file, weapon)| (*file, weapon)), victim.posture(), conditions.target)
        })
    }

    pub fn show(&mut self, ui: &mut Ui, conditions: &mut WeaponConditions, library: &mut Library<Weapon>) {
        ui::toolbar(ui, |ui| {
            conditions.target_controls(ui);
            conditions.range_control(ui);
            conditions.ads_control(ui);
            if ui::icon_button(ui, Icon::ListChecks, "Pick every row of this weapon's folder").clicked() {
                let beside = listed(library).filter(|(document, _)| {
                    document.path().and_then(Path::parent) == library.selected().path().and_then(Path::parent)
                });
                self.batch.rows = beside.map(|(document, _)| document.id()).collect();
            }
        });
        self.batch.follow(library);
        self.batch.controls(ui, library);
        let table = self.table(library, conditions);
        let columns = COLUMNS.iter().zip(table.rows.first().into_iter().flatten()).map(|(column, entry)| match entry {
            StatCell::Text(_) => ListColumn::text(column.title).help(column.help),
            StatCell::Number(_) => ListColumn::number(column.title).help(column.help),
        });
        let columns: Vec<ListColumn> = columns.collect();
        let ids: Vec<_> = listed(library).map(|(document, _)| document.id()).collect();
        let selected = ids.iter().position(|id| *id == library.selected().id());
        let cell = |row: usize, column: usize| match &table.rows[row][column] {
            StatCell::Text(text) => {
                let document = listed(library).nth(row).filter(|_| column == 0);
                let place = document.and_then(|(document, _)| library.distinction(document, |weapon| &weapon.name));
                TableCell::text(place.map_or_else(|| text.clone(), |place| format!("{text} ({place})")))
            }
            StatCell::Number(Some(number)) => TableCell::number(*number, number_text(*number, 3)),
            StatCell::Number(None) => TableCell::text("–").color(color::TEXT_FAINT),
        };
        let shown = ui::Table::new("All weapons", &columns).selected(selected).show(ui, ids.len(), cell);
        for (row, response) in &shown.rows {
            if Some(*row) != selected && self.batch.rows.contains(&ids[*row]) {
                ui.painter().rect_filled(response.interact_rect, 0.0, color::ACCENT.gamma_multiply(0.2));
            }
        }
        self.pick(ui, &shown, &ids, library);
    }

    /// A click picks one row, with Ctrl one more or one fewer, and with Shift all that are in view up to it.
    fn pick(&mut self, ui: &Ui, shown: &TableOutput, ids: &[DocumentId], library: &mut Library<Weapon>) {
        let Some(clicked) = shown.clicked.map(|row| ids[row]) else { return };
        let (keys, rows, anchor) = (ui.input(|input| input.modifiers), &mut self.batch.rows, library.selected().id());
        let in_view: Vec<DocumentId> = shown.rows.iter().map(|(row, _)| ids[*row]).collect();
        match [anchor, clicked].map(|id| in_view.iter().position(|other| *other == id)) {
            [Some(from), Some(to)] if keys.shift => *rows = in_view[from.min(to)..=from.max(to)].to_vec(),
            _ if !(keys.command || keys.shift) => *rows = vec![clicked],
            _ if !rows.contains(&clicked) => rows.push(clicked),
            _ => rows.retain(|id| *id != clicked),
        }
        library.select(if rows.contains(&anchor) { anchor } else { rows.first().copied().unwrap_or(clicked) });
    }
}
