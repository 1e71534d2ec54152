//! Every open weapon side by side, and its export.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use eframe::egui::Ui;

use super::conditions::Conditions;
use super::memo::Memo;
use crate::assets::weapon::Weapon;
use crate::bench::weapon::{COLUMNS, Entry, Table};
use crate::editor::documents::{Document, Library, PathPrompt, Picked};
use crate::editor::shell::Context;
use crate::editor::ui::{self, Button, Cell, Column, Icon, Tone, color, number_text};
use crate::game::gun::Posture;
use crate::platform::disk;

#[derive(Clone, Copy)]
pub enum Export {
    Csv,
    Json,
}

type Named = (String, Arc<Weapon>);

#[derive(Default)]
pub struct TablePane {
    table: Memo<(Vec<Named>, Conditions), Table>,
    export: Option<(Export, PathPrompt)>,
}

/// The documents that have a row: all but those that were never valid.
fn listed(library: &Library<Weapon>) -> impl Iterator<Item = (&Document<Weapon>, &Arc<Weapon>)> {
    library.documents().iter().filter_map(|document| Some((document, document.value()?)))
}

impl TablePane {
    fn table(&mut self, library: &Library<Weapon>, conditions: &Conditions) -> &Table {
        let weapons: Vec<Named> =
            listed(library).map(|(file, weapon)| (file.name().to_owned(), weapon.clone())).collect();
        self.table.get((weapons.clone(), *conditions), || {
            let posture = Posture { sights: conditions.sights.into(), ..Posture::default() };
            Table::of(weapons.iter().map(|(file, weapon)| (file.as_str(), &**weapon)), posture, conditions.target)
        })
    }

    pub fn show(&mut self, ui: &mut Ui, conditions: &mut Conditions, library: &mut Library<Weapon>) {
        ui::toolbar(ui, |ui| {
            conditions.target_controls(ui);
            conditions.range_control(ui);
            conditions.sights_control(ui);
        });
        let table = self.table(library, conditions);
        let columns = COLUMNS.iter().zip(table.rows.first().into_iter().flatten()).map(|(column, entry)| match entry {
            Entry::Text(_) => Column::text(column.title).help(column.help),
            Entry::Number(_) => Column::number(column.title).help(column.help),
        });
        let columns: Vec<Column> = columns.collect();
        let ids: Vec<_> = listed(library).map(|(document, _)| document.id()).collect();
        let selected = ids.iter().position(|id| *id == library.selected().id());
        let cell = |row: usize, column: usize| match &table.rows[row][column] {
            Entry::Text(text) => Cell::text(text),
            Entry::Number(Some(number)) => Cell::number(*number, number_text(*number, 3)),
            Entry::Number(None) => Cell::text("–").color(color::TEXT_FAINT),
        };
        if let Some(row) = ui::Table::new("All weapons", &columns).selected(selected).show(ui, ids.len(), cell).clicked
        {
            library.select(ids[row]);
        }
    }

    pub fn export_buttons(&mut self, ui: &mut Ui) {
        for (format, label) in [(Export::Json, "JSON"), (Export::Csv, "CSV")] {
            if ui.add(Button::new(label).icon(Icon::Download).quiet()).on_hover_text("Export the table").clicked() {
                self.export(format);
            }
        }
    }

    /// Asks where the table is to go.
    pub fn export(&mut self, format: Export) {
        let name = match format {
            Export::Csv => "weapons.csv",
            Export::Json => "weapons.json",
        };
        let suggestion = std::env::current_dir().unwrap_or_default().join(name);
        self.export = Some((format, PathPrompt::save("Export the weapon table", &suggestion)));
    }

    pub fn update(&mut self, cx: &mut Context, conditions: &Conditions) {
        let Some((format, mut prompt)) = self.export.take() else { return };
        match prompt.show(cx.egui) {
            Some(Picked::Cancelled) => return,
            Some(Picked::Path(path)) => match write(self.table(&cx.session.weapons, conditions), format, &path) {
                Ok(()) => return cx.notify(Tone::Success, format!("Exported {}", path.display())),
                Err(error) => prompt.refuse(error),
            },
            None => {}
        }
        self.export = Some((format, prompt));
    }
}

fn write(table: &Table, format: Export, path: &Path) -> Result<(), Box<dyn Error>> {
    let bytes = match format {
        Export::Csv => table.to_csv()?,
        Export::Json => serde_json::to_vec_pretty(&table.to_json())?,
    };
    Ok(disk::save(path, bytes)?)
}
