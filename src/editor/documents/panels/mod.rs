//! The panels that show a library: its files, a document's properties, and its text.

mod controls;
mod files;
mod highlight;
mod inspector;
mod lists;
mod picker;
mod properties;
mod rows;
mod text;

use eframe::egui::Ui;
pub use files::{file_list, file_list_with};
use hitlab_schema::Asset;
pub use inspector::{inspector, search_for};
pub use picker::short_name;
pub use properties::Properties;
pub use rows::SweepRequest;

use super::wording::spaced;
use super::{Library, LibraryAction};
use crate::editor::ui::{Button, Icon, menu_item};

fn action_button<A: Asset>(ui: &mut Ui, library: &mut Library<A>, action: LibraryAction) {
    let (icon, label) = action.face();
    if ui.add_enabled(library.can(action), Button::icon_only(icon, label)).clicked() {
        library.run(action);
    }
}

/// The menu of the selected document.
fn document_menu<A: Asset>(ui: &mut Ui, library: &mut Library<A>) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for action in [
        LibraryAction::Save,
        LibraryAction::SaveAs,
        LibraryAction::Duplicate,
        LibraryAction::Rename,
        LibraryAction::Revert,
        LibraryAction::Close,
    ] {
        let (icon, label) = action.face();
        if ui.add_enabled_ui(library.can(action), |ui| menu_item(ui, Some(icon), label, "")).inner.clicked() {
            library.run(action);
        }
    }
    if let Some(path) = library.selected().path()
        && menu_item(ui, Some(Icon::Link), "Copy path", "").clicked()
    {
        ui.ctx().copy_text(path.display().to_string());
    }
}
