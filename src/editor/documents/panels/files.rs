//! The list of a library's documents, grouped by where they are.

use std::path::{Path, PathBuf};

use eframe::egui::{Align, Frame, Margin, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use hitlab_schema::Asset;

use super::{action_button, document_menu};
use crate::editor::documents::document::{OnDisk, Origin};
use crate::editor::documents::{Document, DocumentId, Library, LibraryAction};
use crate::editor::ui::{self as widgets, Icon, ListRow, color, font, space};

/// Up to this many documents are taken in at a glance, with no search field.
const GLANCE: usize = 16;

#[derive(PartialEq)]
enum FileGroup {
    Untitled,
    Folder(PathBuf),
    BuiltIn,
}

pub fn file_list<A: Asset>(ui: &mut Ui, library: &mut Library<A>) {
    file_list_with(ui, library, |_| String::new());
}

/// `figure` gives a short text for the right edge of each row.
pub fn file_list_with<A: Asset>(ui: &mut Ui, library: &mut Library<A>, figure: impl Fn(&A) -> String) {
    let search_id = ui.make_persistent_id(("file search", A::KIND));
    let searchable = library.documents().len() > GLANCE;
    let mut search: String = ui.data(|data| data.get_temp(search_id)).filter(|_| searchable).unwrap_or_default();
    widgets::toolbar(ui, |ui| {
        for action in [LibraryAction::New, LibraryAction::Duplicate, LibraryAction::Open, LibraryAction::OpenFolder] {
            action_button(ui, library, action);
        }
    });
    if searchable {
        widgets::toolbar(ui, |ui| widgets::search_field(ui, &mut search, "Search files"));
        ui.data_mut(|data| data.insert_temp(search_id, search.clone()));
    }
    let search = search.trim().to_lowercase();
    let matching = library.documents().iter().filter(|document| document.name().to_lowercase().contains(&search));
    let rows: Vec<(FileGroup, DocumentId)> = matching.map(|document| (group_of(document), document.id())).collect();
    ScrollArea::vertical().id_salt(("files", A::KIND)).auto_shrink(false).show(ui, |ui| {
        Frame::NONE.inner_margin(Margin::same(4)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for group in rows.chunk_by(|a, b| a.0 == b.0) {
                header(ui, library, &group[0].0);
                group.iter().for_each(|(_, id)| row(ui, library, *id, &figure));
                ui.add_space(space::TIGHT);
            }
            if rows.is_empty() {
                widgets::padded(ui, |ui| widgets::hint(ui, "No file matches."));
            }
        });
    });
}

fn group_of<A: Asset>(document: &Document<A>) -> FileGroup {
    match &document.origin {
        Origin::Untitled(_) => FileGroup::Untitled,
        Origin::File(path) => FileGroup::Folder(path.parent().map(Path::to_owned).unwrap_or_default()),
        Origin::BuiltIn(_) => FileGroup::BuiltIn,
    }
}

fn header<A: Asset>(ui: &mut Ui, library: &mut Library<A>, group: &FileGroup) {
    let (title, help) = match group {
        FileGroup::Untitled => ("Not saved yet".to_owned(), "Save one to give it a file.".to_owned()),
        FileGroup::Folder(path) => {
            (format!("{}/", path.file_name().unwrap_or_default().display()), path.display().to_string())
        }
        FileGroup::BuiltIn => {
            ("Built in".to_owned(), "Edit one freely. Saving it makes a file of your own.".to_owned())
        }
    };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), space::CONTROL), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Heading, true, &title));
    let text = rect.shrink2(vec2(space::GAP, 0.0));
    widgets::paint_text(ui.painter(), text, Align::Min, &title, font::semibold(11.0), color::TEXT_WEAK);
    let response = response.on_hover_text(help);
    if let FileGroup::Folder(path) = group {
        response.context_menu(|ui| {
            if widgets::menu_item(ui, Some(Icon::X), "Close folder", "").clicked() {
                library.close_folder(path);
            }
        });
    }
}

fn row<A: Asset>(ui: &mut Ui, library: &mut Library<A>, id: DocumentId, figure: &impl Fn(&A) -> String) {
    let Some(document) = library.documents().iter().find(|document| document.id() == id) else { return };
    let trouble = match (&document.on_disk, document.faults().first()) {
        (OnDisk::Unreadable(error), _) => Some((Icon::CircleAlert, color::BAD, error.clone())),
        (OnDisk::Changed(_), _) => Some((Icon::TriangleAlert, color::WARN, "Changed both here and on disk".to_owned())),
        (OnDisk::Missing, _) => Some((Icon::TriangleAlert, color::WARN, "No longer on disk".to_owned())),
        (OnDisk::Same, Some(fault)) => {
            Some((Icon::CircleAlert, color::BAD, format!("Line {}: {}", fault.line, fault.cause)))
        }
        (OnDisk::Same, None) => None,
    };
    let usual = if document.is_built_in() { Icon::Package } else { Icon::FileText };
    let (icon, tint) = trouble.as_ref().map_or((usual, color::TEXT_WEAK), |(icon, tint, _)| (*icon, *tint));
    let visible = ui.is_rect_visible(ui.cursor().with_max_y(ui.cursor().top() + space::ROW));
    let figure = document.value().filter(|_| visible).map(|value| figure(value)).unwrap_or_default();
    let selected = id == library.selected().id();
    let row = ListRow::new(document.name())
        .icon(icon, tint)
        .trailing(&figure)
        .selected(selected)
        .unsaved(document.is_unsaved());
    let mut response = ui.push_id(id, |ui| ui.add(row)).inner;
    if let Some((.., words)) = trouble {
        response = response.on_hover_text(words);
    }
    let shown = ui.make_persistent_id(("shown selection", A::KIND));
    if selected && ui.data_mut(|data| data.get_temp_mut_or_default::<Option<DocumentId>>(shown).replace(id)) != Some(id)
    {
        response.scroll_to_me(None);
    }
    if response.clicked() || response.secondary_clicked() {
        library.select(id);
    }
    if response.double_clicked() && selected {
        library.run(LibraryAction::Rename);
    }
    response.context_menu(|ui| document_menu(ui, library));
}
