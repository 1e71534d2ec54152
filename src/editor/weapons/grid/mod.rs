//! The balance grid: every weapon a row, worked as a spreadsheet is. This file takes its keys and its pointer.

mod edits;
mod menus;
mod paint;
mod rows;
mod selection;
mod typing;

use eframe::egui::{self, Event, EventFilter, FocusDirection, Id, Key, Modifiers, Response, ScrollArea, Ui};
use hitlab_import::weapon_table::Sheet;
use hitlab_lab::weapon::{GridColumn, StatCell};
use hitlab_sim::assets::weapon::Weapon;

use self::edits::{GridSheet, WORKED_OUT};
use self::menus::ColumnPicker;
pub use self::menus::GridCommand;
use self::paint::{GridFrame, GridShape};
use self::rows::GridView;
use self::selection::{GridRange, GridSpot};
use self::typing::CellTyping;
use super::baselines::BaselineChoice;
use super::conditions::WeaponConditions;
use super::weapon_set::WeaponSet;
use crate::editor::documents::Library;
use crate::editor::ui::{self, Button, Icon};

const PAGE_ROWS: isize = 10;

#[derive(Default)]
pub struct BalanceGrid {
    sheet: GridSheet,
    shape: GridShape,
    picker: ColumnPicker,
    typing: Option<CellTyping>,
    /// Whether the keyboard is in the grid, or in its cell.
    has_keys: bool,
    /// From a menu or a shortcut, for the next time that the grid is shown.
    asked: Option<GridCommand>,
    /// The cell to scroll to.
    reveal: Option<GridSpot>,
}

fn grid_id() -> Id {
    Id::unique("balance grid")
}

impl BalanceGrid {
    pub fn view(&self) -> &GridView {
        &self.sheet.view
    }

    pub fn view_mut(&mut self) -> &mut GridView {
        &mut self.sheet.view
    }

    pub fn has_keys(&self) -> bool {
        self.has_keys
    }

    pub fn ask(&mut self, command: GridCommand) {
        self.asked = Some(command);
    }

    pub fn controls(&mut self, ui: &mut Ui) {
        self.picker.show(ui, &mut self.sheet.view, &self.sheet.table.rows);
        self.sheet.view.grouped ^=
            ui.add(Button::new("Group by class").quiet().selected(self.sheet.view.grouped)).clicked();
    }

    /// Call each frame, also while hidden. A cell that the keyboard has left takes what was typed in it.
    pub fn update(&mut self, context: &egui::Context, library: &mut Library<Weapon>) {
        let focused = context.memory(|memory| memory.focused());
        // egui takes the focus away on Esc, before the grid has seen that key.
        let escapes = focused.is_none() && context.input(|input| input.key_pressed(Key::Escape));
        if focused != Some(CellTyping::id()) && !escapes {
            self.end_typing(library);
        }
        self.has_keys = [Some(grid_id()), Some(CellTyping::id())].contains(&focused) || (self.has_keys && escapes);
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        set: &WeaponSet,
        baselines: &BaselineChoice,
        conditions: WeaponConditions,
        library: &mut Library<Weapon>,
    ) {
        self.refresh(set, baselines, conditions, library);
        if self.sheet.table.rows.is_empty() {
            ui::empty_state(ui, Icon::Table, "No weapon to show", "Every file here has errors.", None);
            return;
        }
        let selected = self.sheet.selection.range.active.row;
        let context = ui.ctx().clone();
        if let Some(command) = self.asked.take() {
            self.run(command, &context, library);
        }
        let keys = self.take_keys(&context, library);
        let (body, foot) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - paint::FOOT);
        let area = ScrollArea::both().id_salt("grid").auto_shrink(false).max_height(body.height()).animated(false);
        area.show_viewport(ui, |ui, window| {
            self.shape.fit(ui, &self.sheet, window.width());
            let frame = GridFrame::new(ui, &self.shape, window, self.reveal.take());
            let response = frame.show_cells(ui, grid_id(), &self.sheet, library, baselines.name(), self.has_keys);
            let (active, pointed) = (self.sheet.selection.range.active, response.interact_pointer_pos());
            if let Some(typing) = &mut self.typing {
                typing.show(ui, frame.cell(active), self.sheet.table.columns[active.column].is_number());
            }
            let pointed = pointed.map(|pointer| frame.spot_near(pointer));
            let headings = frame.show_headings(ui, &self.sheet, &conditions);
            self.point(&response, pointed, library);
            for (column, heading) in headings {
                menus::of_heading(&heading, self.sheet.table.columns[column], &mut self.sheet.view);
            }
            response.context_menu(|ui| self.asked = menus::of_cells(ui, &mut self.sheet.view, baselines.name()));
        });
        paint::foot(ui, foot, &self.sheet, baselines.name());
        for (key, modifiers) in keys {
            self.press(key, modifiers, &context, library);
        }
        let row = self.sheet.selection.range.active.row;
        if (row != selected || self.has_keys) && self.sheet.table.rows[row].id != library.selected().id() {
            library.select(self.sheet.table.rows[row].id);
        }
        if self.asked.is_some() || self.reveal.is_some() {
            context.request_repaint();
        }
    }

    /// The active row is the selected weapon's.
    fn refresh(
        &mut self,
        set: &WeaponSet,
        baselines: &BaselineChoice,
        conditions: WeaponConditions,
        library: &Library<Weapon>,
    ) {
        let weapons =
            set.weapons(library).into_iter().map(|(it, weapon)| (it.id(), weapon, baselines.past(it, library)));
        let GridSheet { view, table, selection, refused } = &mut self.sheet;
        let before = table.columns.clone();
        let moved = table.refresh(view, conditions, weapons, self.has_keys);
        let (active, row) =
            (selection.range.active, table.rows.iter().position(|row| row.id == library.selected().id()));
        if moved || row.is_some_and(|row| row != active.row) {
            let spot = GridSpot { row: row.unwrap_or(0), column: active.column.min(table.columns.len() - 1) };
            selection.go_to(spot);
            refused.retain(|_| before.len() == table.columns.len());
            let is_added = |column: &GridColumn| before.iter().all(|old| old.key() != column.key());
            let added = table.columns.iter().position(is_added).filter(|_| !before.is_empty());
            // A sort leaves the view where it is.
            self.reveal =
                added.map(|column| GridSpot { column, ..spot }).or((!moved || before.is_empty()).then_some(spot));
            // Another weapon is now under the field.
            self.typing = None;
        }
    }

    /// Takes the grid's events out of the frame's. Keys are returned, to act once the cell has had the text before them.
    fn take_keys(&mut self, context: &egui::Context, library: &mut Library<Weapon>) -> Vec<(Key, Modifiers)> {
        if !self.has_keys
            || context.memory(|memory| memory.top_modal_layer().is_some())
            || egui::Popup::is_any_open(context)
        {
            return Vec::new();
        }
        context.memory_mut(|memory| {
            let all = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
            memory.set_focus_lock_filter(grid_id(), all);
            memory.move_focus(FocusDirection::None);
        });
        let (mut keys, mut others) = (Vec::new(), Vec::new());
        for event in context.input_mut(|input| std::mem::take(&mut input.events)) {
            let mends = self.typing.as_ref().map(|typing| typing.mends.is_some());
            match (&event, mends) {
                (&Event::Key { key, modifiers, pressed: true, .. }, _) if is_own(key, modifiers, mends) => {
                    keys.push((key, modifiers));
                }
                (Event::Copy | Event::Cut, None) => context.copy_text(self.sheet.copied(false)),
                // Cells with their headings are an import.
                (Event::Paste(text), None) if !Sheet::is_of_weapons(text) => {
                    self.sheet.paste(text, library);
                    self.reveal = Some(self.sheet.selection.range.active);
                }
                (Event::Text(text), None) if text != " " => {
                    self.begin_typing(context, false);
                    others.push(event);
                }
                _ => others.push(event),
            }
        }
        context.input_mut(|input| input.events = others);
        keys
    }

    fn begin_typing(&mut self, context: &egui::Context, mends: bool) {
        let spot = self.sheet.selection.range.active;
        self.sheet.refused.clear();
        self.reveal = Some(spot);
        if self.sheet.table.columns[spot.column].slot().is_none() {
            return self.sheet.refuse(spot, WORKED_OUT);
        }
        let text = mends.then(|| match &self.sheet.table.rows[spot.row].cells[spot.column] {
            StatCell::Text(text) => text.clone(),
            number => number.spelled(self.sheet.view.decimal),
        });
        self.typing = Some(CellTyping::begin(context, text));
    }

    fn end_typing(&mut self, library: &mut Library<Weapon>) {
        if let Some(typing) = self.typing.take().filter(|typing| typing.mends.as_ref() != Some(&typing.text)) {
            self.sheet.type_in(&typing.text, false, library);
        }
    }

    fn press(&mut self, key: Key, modifiers: Modifiers, context: &egui::Context, library: &mut Library<Weapon>) {
        context.request_repaint();
        if let Some(mut typing) = self.typing.take() {
            let to_all = key == Key::Enter && modifiers.command;
            let is_change = self.sheet.is_change(&typing.text);
            let spreads = to_all || (is_change && !self.sheet.selection.is_one_cell());
            self.sheet.refused.clear();
            if key != Key::Escape && (to_all || typing.mends.as_ref() != Some(&typing.text)) {
                self.sheet.type_in(&typing.text, to_all, library);
            }
            if let Some(refused) = self.sheet.refused.pop_if(|_| !spreads) {
                typing.refusal = Some(refused.cause.replace('`', ""));
                return self.typing = Some(typing);
            }
            context.memory_mut(|memory| memory.request_focus(grid_id()));
            // After a change such as `*0.9` the plots stay on that weapon, and it can be changed again.
            if key == Key::Escape || spreads || (is_change && key == Key::Enter) {
                return;
            }
        }
        let (last, far, back) = (self.sheet.last(), isize::MAX, if modifiers.shift { -1 } else { 1 });
        let (selection, stride) = (&mut self.sheet.selection, if modifiers.command { far } else { 1 });
        let mut step = |by| selection.step(by, modifiers.shift, last);
        match key {
            Key::ArrowUp => step([-stride, 0]),
            Key::ArrowDown => step([stride, 0]),
            Key::ArrowLeft => step([0, -stride]),
            Key::ArrowRight => step([0, stride]),
            Key::PageUp => step([-PAGE_ROWS, 0]),
            Key::PageDown => step([PAGE_ROWS, 0]),
            Key::Home => step([if modifiers.command { -far } else { 0 }, -far]),
            Key::End => step([if modifiers.command { far } else { 0 }, far]),
            Key::Tab => selection.tab(back, last),
            Key::Enter => selection.enter(back, last),
            Key::A => return selection.range = GridRange { active: GridSpot::default(), far: last },
            Key::Delete => return self.sheet.clear(library),
            Key::Backspace => return self.begin_typing(context, false),
            _ => return self.escape(context),
        }
        self.reveal = Some(self.sheet.selection.range.far);
    }

    /// First it drops refusals and a range. With neither, it gives the keyboard back, which Tab cannot.
    fn escape(&mut self, context: &egui::Context) {
        self.has_keys = !self.sheet.refused.is_empty() || !self.sheet.selection.is_one_cell();
        self.sheet.refused.clear();
        self.sheet.selection.go_to(self.sheet.selection.range.active);
        context.memory_mut(|memory| {
            if self.has_keys { memory.request_focus(grid_id()) } else { memory.surrender_focus(grid_id()) }
        });
    }

    fn point(&mut self, response: &Response, spot: Option<GridSpot>, library: &mut Library<Weapon>) {
        let Some(spot) = spot else { return };
        let (pressed, other, keys) = response
            .ctx
            .input(|input| (input.pointer.any_pressed(), input.pointer.secondary_pressed(), input.modifiers));
        if pressed {
            self.end_typing(library);
            match &mut self.sheet.selection {
                selection if other && selection.holds(spot) => {}
                selection if keys.shift => selection.range.far = spot,
                selection if keys.command => selection.add(spot),
                selection => selection.go_to(spot),
            }
        } else if response.dragged_by(egui::PointerButton::Primary) {
            (self.sheet.selection.range.far, self.reveal) = (spot, Some(spot));
        }
        if response.double_clicked() && self.sheet.selection.is_one_cell() {
            self.begin_typing(&response.ctx, true);
        } else if !response.has_focus() && self.typing.is_none() {
            response.request_focus();
        }
    }

    fn run(&mut self, command: GridCommand, context: &egui::Context, library: &mut Library<Weapon>) {
        self.end_typing(library);
        context.memory_mut(|memory| memory.request_focus(grid_id()));
        context.request_repaint();
        match command {
            GridCommand::Edit => self.begin_typing(context, true),
            GridCommand::Copy { with_headings } => context.copy_text(self.sheet.copied(with_headings)),
            GridCommand::Paste => context.send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            GridCommand::FillDown => self.sheet.fill_down(library),
            GridCommand::BackToBaseline => self.sheet.back_to_baseline(library),
        }
    }
}

/// Whether a key is the grid's. `mends` is `None` unless the user is typing in a cell.
fn is_own(key: Key, modifiers: Modifiers, mends: Option<bool>) -> bool {
    match key {
        Key::Enter | Key::Tab | Key::Escape | Key::ArrowUp | Key::ArrowDown => true,
        Key::ArrowLeft | Key::ArrowRight => mends != Some(true),
        Key::PageUp | Key::PageDown | Key::Home | Key::End | Key::Delete | Key::Backspace => mends.is_none(),
        Key::A => modifiers.command && mends.is_none(),
        _ => false,
    }
}
