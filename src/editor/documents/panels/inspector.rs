//! A whole pane for the selected document: its name and actions, its two views, and how it stands.

use eframe::egui::Context;
use eframe::egui::Id;
use eframe::egui::{Align, Layout, Popup, Rect, Role, Sense, Ui, UiBuilder, WidgetInfo, pos2, vec2};
use hitlab_schema::Asset;
use hitlab_schema::document::line_end;

use super::text::{go_to, text_editor};
use super::{Properties, SweepRequest, action_button, document_menu};
use crate::editor::documents::document::{OnDisk, Origin};
use crate::editor::documents::{Document, KeptVersion, Library, LibraryAction};
use crate::editor::ui::{self as widgets, Icon, Tone, color, font, space};

#[derive(Clone, Default)]
struct InspectorView {
    as_text: bool,
    search: String,
}

/// Returns the number that the user asked to sweep, if any.
pub fn inspector<A: Asset>(ui: &mut Ui, library: &mut Library<A>, properties: Properties) -> Option<SweepRequest> {
    let id = ui.make_persistent_id(("inspector", A::KIND));
    let mut view: InspectorView = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    if let Some(search) = ui.data_mut(|data| data.remove_temp::<String>(asked_search(A::KIND))) {
        (view.search, view.as_text) = (search, false);
    }
    let pane = ui.available_rect_before_wrap();
    let (above, below) = pane.split_top_bottom_at_y(pane.bottom() - space::ROW);
    let mut body = ui.new_child(UiBuilder::new().scope_id(id.with("body")).max_rect(above));
    body.shrink_clip_rect(above);

    widgets::toolbar(&mut body, |ui| {
        ui.vertical(|ui| {
            title(ui, library);
            ui.horizontal(|ui| {
                widgets::segmented(ui, "View", &mut view.as_text, &[(false, "Properties"), (true, "RON")]);
                if !view.as_text {
                    widgets::search_field(ui, &mut view.search, "Search");
                }
            });
        });
    });
    body.scope(|ui| disk_banner(ui, library));
    let mut wants_text = footer(ui, below, library.selected());
    let mut sweep = None;
    body.scope_builder(UiBuilder::new().scope_id(id.with(view.as_text)), |ui| {
        match library.selected().faults().first() {
            _ if view.as_text => text_editor(ui, library),
            Some(fault) if library.selected().draft().is_none() => {
                let cause = format!("Line {}: {}", fault.line, fault.cause);
                wants_text |= widgets::empty_state(
                    ui,
                    Icon::FileWarning,
                    "The text has an error",
                    &cause,
                    Some("Show it in the text"),
                );
            }
            _ => sweep = widgets::scrolled(ui, |ui| properties.matching(&view.search).show(ui, library)),
        }
    });
    if let Some(fault) = library.selected().faults().first().filter(|_| wants_text) {
        view.as_text = true;
        go_to::<A>(ui.ctx(), fault);
    }
    ui.advance_cursor_after_rect(pane);
    ui.data_mut(|data| data.insert_temp(id, view));
    sweep
}

fn title<A: Asset>(ui: &mut Ui, library: &mut Library<A>) {
    let size = vec2(ui.available_width(), space::CONTROL);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let more = widgets::icon_button(ui, Icon::Ellipsis, &format!("More for this {}", Library::<A>::noun()));
        Popup::menu(&more).show(|ui| document_menu(ui, library));
        for action in [LibraryAction::Save, LibraryAction::Redo, LibraryAction::Undo] {
            action_button(ui, library, action);
        }
        let (document, rest) = (library.selected(), ui.available_rect_before_wrap());
        let rect = Rect::from_x_y_ranges(rest.left() + space::TIGHT..=rest.right() - space::PAD, rest.y_range());
        let (name, _) = widgets::paint_text(
            ui.painter(),
            rect,
            Align::Min,
            document.name(),
            font::semibold(13.5),
            color::TEXT_STRONG,
        );
        if document.is_unsaved() {
            ui.painter().circle_filled(pos2(name.right() + space::GAP, rect.center().y), 3.0, color::ACCENT_LIGHT);
        }
    });
}

fn disk_banner<A: Asset>(ui: &mut Ui, library: &mut Library<A>) {
    let (id, on_disk) = (library.selected().id(), &library.selected().on_disk);
    let (tone, message, actions): (_, &str, &[&str]) = match on_disk {
        OnDisk::Same => return,
        OnDisk::Changed(_) => {
            (Tone::Warning, "This file changed both here and on disk.", &["Keep my edits", "Load the file"])
        }
        OnDisk::Missing => (Tone::Warning, "This file is no longer on disk.", &["Save it again", "Close"]),
        OnDisk::Unreadable(error) => (Tone::Error, error, &[]),
    };
    match (widgets::padded(ui, |ui| widgets::banner(ui, tone, message, actions)), on_disk) {
        (None, _) => {}
        (Some(choice), OnDisk::Missing) => library.run([LibraryAction::Save, LibraryAction::Close][choice]),
        (Some(choice), _) => library.resolve_conflict(id, [KeptVersion::Editor, KeptVersion::Disk][choice]),
    }
}

/// One line that never moves the rows above it. Returns whether it was clicked.
fn footer<A: Asset>(ui: &Ui, rect: Rect, document: &Document<A>) -> bool {
    let place = match &document.origin {
        Origin::BuiltIn(_) if document.is_unsaved() => "Built in, edited. Saving makes a file of your own.".to_owned(),
        Origin::BuiltIn(_) => "Built in".to_owned(),
        Origin::Untitled(_) => "Not saved yet".to_owned(),
        Origin::File(path) => {
            let ends = if line_end(document.text()) == "\r\n" { "CRLF" } else { "LF" };
            format!("{} · {} · {ends}", path.file_name().unwrap_or_default().display(), document.encoding)
        }
    };
    let (words, tint, help) = match document.faults() {
        [] => (place, color::TEXT_WEAK, document.path().map(|path| path.display().to_string())),
        [first, rest @ ..] => {
            let count = widgets::quantity(rest.len() as f64 + 1.0, "errors");
            (
                format!("{count}. The game keeps the last valid value."),
                color::BAD,
                Some(format!("Line {}: {}", first.line, first.cause)),
            )
        }
    };
    let response = ui.interact(rect, ui.make_persistent_id(("footer", A::KIND)), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Status, true, &words));
    if tint == color::BAD {
        ui.painter().rect_filled(rect, 0.0, color::tint(tint));
    }
    ui.painter().hline(rect.x_range(), rect.top() + 0.5, (1.0, color::LINE));
    widgets::paint_text(ui.painter(), rect.shrink2(vec2(space::PAD, 0.0)), Align::Min, &words, font::small(), tint);
    help.into_iter().fold(response, |response, help| response.on_hover_text(help)).clicked()
}

/// Has the next inspector of this kind of asset search for `text`.
pub fn search_for(context: &Context, kind: &str, text: &str) {
    context.data_mut(|data| data.insert_temp(asked_search(kind), text.to_owned()));
}

fn asked_search(kind: &str) -> Id {
    Id::unique(("inspector search", kind))
}
