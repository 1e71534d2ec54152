//! The list of keys that F1 opens.

use eframe::egui::{self, Align, Key, Label, Layout, ScrollArea, Ui};

use super::workspaces::Menu;
use crate::editor::ui::{self, space};
use crate::editor::viewport;

const PANES: &[(&str, &str)] = &[
    ("Drag a tab", "Move its pane"),
    ("Double-click a tab", "Maximize or restore its pane"),
    ("Drag a number", "Change it; Shift for fine steps"),
    ("Ctrl+wheel", "Zoom a plot"),
    ("Middle drag", "Pan a plot"),
];

const ORBIT: &[(&str, &str)] = &[
    ("Drag", "Turn it"),
    ("Right drag, Shift+drag", "Pan it"),
    ("Wheel", "Zoom it"),
    ("Double click", "Frame a player, or everyone"),
];

/// Returns false once it is closed. `gestures` are those of the workspace called `name`.
pub fn show(context: &egui::Context, menus: &[Menu], name: &str, gestures: &[(&str, &str)]) -> bool {
    let keyed = |titles: &[&str]| -> Vec<(String, &str)> {
        let entries = menus.iter().filter(|menu| titles.contains(&menu.title)).flat_map(|menu| &menu.entries);
        entries
            .filter(|entry| entry.shortcut.is_some())
            .map(|entry| (entry.keys_text(context), entry.label.as_str()))
            .collect()
    };
    let (closed, dismissed) = ui::dialog(context, "Keys", 940.0, |ui| {
        let height = context.content_rect().height() - 170.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(2.0 * space::PAD, 0.0);
            ui.columns_const(|[editor, general, own]| {
                group(editor, "Editor", &keyed(&["File", "Edit", "View", "Help"]));
                group(editor, "Panes, fields and plots", PANES);
                group(general, "Playing", &viewport::keys(context));
                let mut keys = keyed(&["Tools"]);
                keys.extend(gestures.iter().map(|&(keys, meaning)| (keys.to_owned(), meaning)));
                group(own, name, &keys);
                group(own, "The live game", &keyed(&["Play"]));
                group(own, "The orbiting camera", ORBIT);
            });
        });
        ui::close_button(ui) || ui.input(|input| input.key_pressed(Key::F1))
    });
    !(closed || dismissed)
}

fn group(ui: &mut Ui, title: &str, keys: &[(impl AsRef<str>, &str)]) {
    if keys.is_empty() {
        return;
    }
    ui::heading(ui, title);
    for (keys, meaning) in keys {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = space::GAP;
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui::key_cap(ui, keys.as_ref());
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(*meaning).truncate()));
            });
        });
    }
    ui.add_space(space::PAD);
}
