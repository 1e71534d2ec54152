//! The grid's menus: of its cells, of a heading, and the one that picks its columns.

use eframe::egui::{Popup, PopupCloseBehavior, Response, ScrollArea, Ui};
use hitlab_import::weapon_table::Decimal;
use hitlab_lab::weapon::GridColumn;

use super::rows::{BalanceRow, GridView, NAME};
use crate::editor::ui::{self, Button, Icon, NumberField};

#[derive(Clone, Copy)]
pub enum GridCommand {
    Edit,
    Copy { with_headings: bool },
    Paste,
    FillDown,
    BackToBaseline,
}

pub fn of_cells(ui: &mut Ui, view: &mut GridView, baseline: &str) -> Option<GridCommand> {
    let (mut asked, back) = (None, format!("Back to {baseline}"));
    for (command, icon, label, keys) in [
        (GridCommand::Copy { with_headings: false }, Some(Icon::Copy), "Copy", "Ctrl+C"),
        (GridCommand::Copy { with_headings: true }, None, "Copy with headings", ""),
        (GridCommand::Paste, Some(Icon::ClipboardPaste), "Paste", "Ctrl+V"),
        (GridCommand::FillDown, Some(Icon::ArrowDownToLine), "Fill down", "Ctrl+D"),
        (GridCommand::BackToBaseline, Some(Icon::RotateCcw), back.as_str(), ""),
    ] {
        asked = ui::menu_item(ui, icon, label, keys).clicked().then_some(command).or(asked);
    }
    ui.separator();
    let marks =
        [(Decimal::Auto, "Decimal mark: detect"), (Decimal::Point, "Decimal point"), (Decimal::Comma, "Decimal comma")];
    for (mark, label) in marks {
        if ui::menu_item(ui, (view.decimal == mark).then_some(Icon::Check), label, "").clicked() {
            view.decimal = mark;
        }
    }
    asked
}

pub fn of_heading(heading: &Response, column: GridColumn, view: &mut GridView) {
    if heading.clicked() {
        view.sort_by(column.key());
        heading.ctx.request_repaint();
    }
    if column.slot().is_some_and(|slot| slot.path == NAME) {
        return;
    }
    heading.context_menu(|ui| {
        let Some(at) = view.columns.iter().position(|key| *key == column.key()) else { return };
        let before = at.checked_sub(1).filter(|other| view.columns[*other] != NAME);
        let after = Some(at + 1).filter(|other| *other < view.columns.len());
        for (other, icon, label) in [(before, Icon::ArrowLeft, "Move left"), (after, Icon::ArrowRight, "Move right")] {
            if let Some(other) = other.filter(|_| ui::menu_item(ui, Some(icon), label, "").clicked()) {
                view.columns.swap(at, other);
            }
        }
        if ui::menu_item(ui, Some(Icon::EyeOff), "Hide this column", "").clicked() {
            view.toggle(column);
        }
    });
}

pub struct ColumnPicker {
    search: String,
    range_m: u32,
}

impl Default for ColumnPicker {
    fn default() -> Self {
        Self { search: String::new(), range_m: 10 }
    }
}

impl ColumnPicker {
    pub fn show(&mut self, ui: &mut Ui, view: &mut GridView, rows: &[BalanceRow]) {
        let button = ui.add(Button::new("Columns").icon(Icon::Columns3).quiet());
        Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width(280.0);
            let search = ui::search_field(ui, &mut self.search, "Search columns");
            if button.clicked() {
                search.request_focus();
            }
            ui.horizontal(|ui| {
                ui.label("Time to kill at");
                ui.add(NumberField::new("Range of a new column", &mut self.range_m, 0.0..=500.0).unit("m").width(64.0));
                let column = GridColumn::KillTimeAt(self.range_m);
                if ui.add_enabled(!view.columns.contains(&column.key()), Button::new("Add")).clicked() {
                    view.toggle(column);
                }
            });
            let area = ScrollArea::vertical().max_height(300.0).min_scrolled_height(300.0).auto_shrink(false);
            area.show(ui, |ui| self.list(ui, view, rows));
            if ui::menu_item(ui, Some(Icon::RotateCcw), "The usual columns", "").clicked() {
                view.columns = GridColumn::usual_keys();
            }
        });
    }

    fn list(&self, ui: &mut Ui, view: &mut GridView, rows: &[BalanceRow]) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let at_ranges = view.columns.iter().filter(|key| key.contains('@')).filter_map(|key| GridColumn::of_key(key));
        let derived: Vec<GridColumn> = at_ranges.chain(GridColumn::measured()).collect();
        // One more point of the falloff than any weapon has, so that one can be added.
        let points = rows.iter().map(|row| row.weapon.damage.falloff.corners().len()).max().unwrap_or(0);
        let is_offered = |column: &GridColumn| {
            column.slot().is_some_and(|slot| slot.path != NAME && slot.pair().is_none_or(|point| point <= points))
        };
        let search = self.search.trim().to_lowercase();
        for (title, mut columns) in
            [("Worked out", derived), ("Fields", GridColumn::fields().filter(is_offered).collect())]
        {
            columns
                .retain(|it| format!("{} {} {}", it.title(), it.meaning(), it.key()).to_lowercase().contains(&search));
            if !columns.is_empty() {
                ui::heading(ui, title);
            }
            for column in columns {
                let (label, unit) =
                    column.slot().map_or_else(|| (column.title(), ""), |slot| (slot.label.clone(), slot.unit));
                let check = view.columns.contains(&column.key()).then_some(Icon::Check);
                if ui::menu_item(ui, check, &label, unit).on_hover_text(column.meaning()).clicked() {
                    view.toggle(column);
                }
            }
        }
    }
}
