//! The control for a field that names another file: a typed name or path, with a menu of those at hand.

use std::path::PathBuf;

use eframe::egui::{Align, Key, Layout, Popup, Ui};

use crate::editor::ui::{self as widgets, Icon};
use crate::platform::disk::{self, AssetKind};

/// Where a document's paths start, and the project whose files it can name.
#[derive(Default)]
pub struct FilePicker {
    pub folder: PathBuf,
    pub project: Option<PathBuf>,
}

/// `../weapons/smg.ron` is `smg`.
pub fn short_name(name: &str) -> &str {
    let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
    file.strip_suffix(".ron").unwrap_or(file)
}

impl FilePicker {
    /// The project's files, and each built-in that none of them stands in for.
    pub fn choices(&self, kind: AssetKind) -> Vec<String> {
        let files = self.project.iter().flat_map(|project| disk::files_if_any(&project.join(kind.folder)));
        let own: Vec<String> = files.map(|file| disk::name_from(&self.folder, &file)).collect();
        let built_in = kind.built_in.iter().filter(|(name, _)| own.iter().all(|file| short_name(file) != *name));
        own.iter().cloned().chain(built_in.map(|(name, _)| (*name).to_owned())).collect()
    }

    /// Half a name leads nowhere, so typing counts only once it ends. A path shows in full only while it is edited.
    pub fn show(&self, ui: &mut Ui, label: &str, kind: AssetKind, name: &mut String) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let button = widgets::icon_button(ui, Icon::ChevronDown, &format!("{label}: pick one"));
            Popup::menu(&button).show(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for choice in self.choices(kind) {
                    let origin = if kind.has_built_in(&choice) && self.project.is_some() { "built in" } else { "" };
                    if widgets::menu_item(ui, (choice == *name).then_some(Icon::Check), short_name(&choice), origin)
                        .clicked()
                    {
                        *name = choice;
                    }
                }
            });
            let id = ui.make_persistent_id("typed");
            let editing = ui.data_mut(|data| data.remove_temp::<String>(id));
            let was_editing = editing.is_some();
            let mut typed = editing.unwrap_or_else(|| short_name(name).to_owned());
            let field = widgets::text_field(ui, label, &mut typed, "Name or path");
            if field.has_focus() {
                let typed = if was_editing || field.changed() { typed } else { name.clone() };
                ui.data_mut(|data| data.insert_temp(id, typed));
            } else if was_editing && field.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape)) {
                *name = typed;
            } else if short_name(name) != name {
                field.on_hover_text(name.as_str());
            }
        });
    }
}
