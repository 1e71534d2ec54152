//! The command palette: every entry, found by typing part of its name.

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{self, Align2, Color32, Event, Frame, Id, Key, Modal, Modifiers, ScrollArea, TextEdit, vec2};

use super::workspaces::{Menu, MenuCommand};
use crate::editor::documents::Query;
use crate::editor::ui::{self, Icon, ListRow, color, space};
use crate::editor::workspace::MenuEntry;

#[derive(Default)]
pub struct Palette {
    query: String,
    cursor: usize,
}

pub enum PaletteOutcome {
    Open,
    Closed,
    Run(MenuCommand),
}

impl Palette {
    pub fn show(&mut self, context: &egui::Context, menus: Vec<Menu>) -> PaletteOutcome {
        let id = Id::unique("palette");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 72.0));
        let frame = Frame::popup(&context.global_style()).inner_margin(space::GAP).corner_radius(8);
        let modal = Modal::new(id).area(area).frame(frame).backdrop_color(Color32::from_black_alpha(90));
        let shown = modal.show(context, |ui| {
            ui.set_width(520.0);
            let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
            let (down, up, entered) = (pressed(Key::ArrowDown), pressed(Key::ArrowUp), pressed(Key::Enter) > 0);
            let field = ui::search_field(ui, &mut self.query, "Type a command, a field, a weapon or a file");
            if !field.has_focus() {
                self.take_early_text(ui, field.id);
            }
            field.request_focus();
            let mut found = matching(menus, &self.query);
            let from = if field.changed() { 0 } else { self.cursor };
            self.cursor = (from + down).saturating_sub(up).min(found.len().saturating_sub(1));
            let clicked = self.list(ui, &found, down + up > 0 || field.changed());
            let chosen = clicked.or((entered && !found.is_empty()).then_some(self.cursor));
            chosen.map(|index| found.swap_remove(index).1.command)
        });
        match (shown.should_close(), shown.inner) {
            (_, Some(command)) => PaletteOutcome::Run(command),
            (true, None) => PaletteOutcome::Closed,
            (false, None) => PaletteOutcome::Open,
        }
    }

    /// The field hears nothing until it has the focus, a frame or two after it opens.
    fn take_early_text(&mut self, ui: &egui::Ui, field: Id) {
        let typed = |event: &Event| if let Event::Text(text) = event { Some(text.clone()) } else { None };
        ui.input(|input| self.query.extend(input.events.iter().filter_map(typed)));
        let mut state = TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.query.chars().count()))));
        state.store(ui.ctx(), field);
        ui.ctx().request_repaint();
    }

    fn list(&self, ui: &mut egui::Ui, found: &[(&str, MenuEntry<MenuCommand>)], follow: bool) -> Option<usize> {
        let mut clicked = None;
        ui.add_space(space::TIGHT);
        ScrollArea::vertical().max_height(360.0).min_scrolled_height(360.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            if found.is_empty() {
                ui::padded(ui, |ui| ui::hint(ui, "Nothing has that name."));
            }
            for (index, (menu, entry)) in found.iter().enumerate() {
                let (title, keys) = (format!("{menu}: {}", entry.label), entry.keys_text(ui.ctx()));
                let row = ListRow::new(&title).icon(entry.icon.unwrap_or(Icon::Dot), color::TEXT_WEAK).trailing(&keys);
                let row = ui.add(row.selected(index == self.cursor));
                if follow && index == self.cursor {
                    row.scroll_to_me(None);
                }
                clicked = row.clicked().then_some(index).or(clicked);
            }
        });
        clicked
    }
}

/// The enabled entries that the query finds. Those that are named as it was typed come first, and of equals the commands.
fn matching(menus: Vec<Menu>, typed: &str) -> Vec<(&'static str, MenuEntry<MenuCommand>)> {
    let (typed, query) = (typed.trim().to_lowercase(), Query::new(typed));
    let entries = menus.into_iter().flat_map(|menu| menu.entries.into_iter().map(move |entry| (menu.title, entry)));
    let mut found: Vec<_> = entries
        .filter(|(menu, entry)| {
            let is_listed = entry.enabled && (entry.help.is_none() || !typed.is_empty());
            is_listed && query.finds(&format!("{menu} {}", entry.label), entry.help.unwrap_or_default())
        })
        .collect();
    found.sort_by_cached_key(|(menu, entry)| {
        let (label, is_named) = (entry.label.to_lowercase(), query.finds(&format!("{menu} {}", entry.label), ""));
        (!is_named, entry.help.is_some(), !label.starts_with(&typed), !label.contains(&typed))
    });
    found
}
