//! The RON view of the selected document: numbered lines, colors, and each error marked where it is.

use std::sync::Arc;

use eframe::egui::text::CCursor;
use eframe::egui::text_edit::TextEditOutput;
use eframe::egui::{
    Align, Align2, Context, Event, Frame, Galley, Id, Key, Margin, Modifiers, Rect, Response, ScrollArea, Sense, Shape,
    TextBuffer, TextEdit, Ui, UiBuilder, pos2, vec2,
};
use hitlab_schema::Asset;
use hitlab_schema::document::{Fault, line_end};

use super::highlight::highlighted;
use crate::editor::documents::path_prompt::focus_and_select;
use crate::editor::documents::{Library, LibraryAction};
use crate::editor::ui::{self as widgets, color, font, space};

const GUTTER: f32 = 36.0;
const FAULTS_HEIGHT: f32 = 120.0;

/// Puts the caret on a fault when the text is next shown.
pub fn go_to<A: Asset>(context: &Context, fault: &Fault) {
    context.data_mut(|data| data.insert_temp(Id::unique(("go to", A::KIND)), Some((fault.line, fault.column))));
    context.request_repaint();
}

pub fn text_editor<A: Asset>(ui: &mut Ui, library: &mut Library<A>) {
    let id = ui.make_persistent_id(("text", A::KIND, library.selected().id()));
    let pane = ui.available_rect_before_wrap();
    let bottom = fault_list::<A>(ui, id, pane, library.selected().faults());
    let focused = ui.memory(|memory| memory.has_focus(id));
    if let Some(action) = focused.then(|| history_key(ui)).flatten() {
        library.run(action);
    }
    let document = library.selected();
    let mut shown = document.text().replace("\r\n", "\n").replace('\r', "\n");
    if focused {
        keep_indentation(ui, id, &shown);
    }
    let area = pane.with_max_y(bottom);
    let mut editor =
        ui.new_child(UiBuilder::new().scope_id(id.with("area")).max_rect(area.with_min_x(area.left() + GUTTER)));
    let behind = ui.painter().add(Shape::Noop);
    let output = ScrollArea::both().auto_shrink(false).show(&mut editor, |ui| edit::<A>(ui, id, &mut shown)).inner;
    let marks = mark_lines(ui, area, &output, document.faults());
    ui.painter().with_clip_rect(area).set(behind, marks);
    ui.advance_cursor_after_rect(pane);
    if output.response.changed() {
        library.set_text(with_line_ends_of(document.text(), &shown));
    }
}

fn edit<A: Asset>(ui: &mut Ui, id: Id, text: &mut String) -> TextEditOutput {
    let mut layouter =
        |ui: &Ui, text: &dyn TextBuffer, _| -> Arc<Galley> { ui.painter().layout_job(highlighted(text.as_str())) };
    let edit = TextEdit::multiline(text).id(id).code_editor().layouter(&mut layouter).min_size(ui.available_size());
    let output = edit.frame(Frame::NONE.inner_margin(Margin::same(6))).desired_width(f32::INFINITY).show(ui);
    Response::clone(&output.response).accessible_name("RON text");
    let wanted = ui.data_mut(|data| data.remove_temp::<Option<(usize, usize)>>(Id::unique(("go to", A::KIND))));
    if let Some((line, column)) = wanted.flatten() {
        let at = text.split('\n').take(line - 1).map(|line| line.chars().count() + 1).sum::<usize>() + column - 1;
        focus_and_select(&output.response, at..at);
        let caret = output.galley.pos_from_cursor(CCursor::new(at)).translate(output.galley_pos.to_vec2());
        ui.scroll_to_rect(caret.expand(48.0), None);
    }
    output
}

/// Undo in the text is the document's undo, not the text field's own.
fn history_key(ui: &Ui) -> Option<LibraryAction> {
    let keys = [
        (Modifiers::COMMAND | Modifiers::SHIFT, Key::Z, LibraryAction::Redo),
        (Modifiers::COMMAND, Key::Y, LibraryAction::Redo),
        (Modifiers::COMMAND, Key::Z, LibraryAction::Undo),
    ];
    ui.input_mut(|input| keys.into_iter().find(|(modifiers, key, _)| input.consume_key(*modifiers, *key)))
        .map(|(.., action)| action)
}

/// Makes Enter start the new line as far in as the current one.
fn keep_indentation(ui: &Ui, id: Id, text: &str) {
    let Some(caret) = TextEdit::load_state(ui.ctx(), id).and_then(|state| state.cursor.char_range()) else { return };
    let before: String = text.chars().take(caret.primary.index.into()).collect();
    let indent: String =
        before.rsplit('\n').next().unwrap_or_default().chars().take_while(|c| matches!(c, ' ' | '\t')).collect();
    ui.input_mut(|input| {
        let is_enter = |event: &Event| matches!(event, Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if modifiers.is_none());
        if let Some(at) = input.events.iter().position(is_enter).filter(|_| !indent.is_empty()) {
            input.events.insert(at + 1, Event::Text(indent));
        }
    });
}

/// Paints the line numbers and underlines, and returns the bands that go behind the text.
fn mark_lines(ui: &Ui, area: Rect, output: &TextEditOutput, faults: &[Fault]) -> Shape {
    let painter = ui.painter().with_clip_rect(area);
    let caret = output.cursor_range.filter(|_| output.response.has_focus());
    let caret_row = caret.map(|range| output.galley.layout_from_cursor(range.primary).row);
    let mut bands = Vec::new();
    for (index, row) in output.galley.rows.iter().enumerate() {
        let band = Rect::from_x_y_ranges(area.x_range(), row.rect().translate(output.galley_pos.to_vec2()).y_range());
        if !band.intersects(area) {
            continue;
        }
        let fault = faults.iter().find(|fault| fault.line == index + 1);
        let (fill, tint) = match fault {
            Some(_) => (Some(color::tint(color::BAD)), color::BAD),
            None if caret_row == Some(index) => (Some(color::HEADER), color::TEXT),
            None => (None, color::TEXT_FAINT),
        };
        bands.extend(fill.map(|fill| Shape::rect_filled(band.translate(vec2(0.0, -2.0)), 0.0, fill)));
        painter.text(
            pos2(area.left() + GUTTER - 4.0, band.top() + 1.0),
            Align2::RIGHT_TOP,
            index + 1,
            font::small_figure(),
            tint,
        );
        if let Some(fault) = fault {
            let x = |column: usize| output.galley_pos.x + row.pos.x + row.x_offset(column.into());
            let (left, right) = (x(fault.column - 1), x(fault.column - 1 + fault.span.len()));
            let text = painter.with_clip_rect(area.with_min_x(area.left() + GUTTER));
            text.hline(left..=right.max(left + 7.0), band.bottom() - 3.0, (1.5, color::BAD));
            ui.interact(band.intersect(area), output.response.id.with(index), Sense::hover())
                .on_hover_text_at_pointer(&fault.cause);
        }
    }
    Shape::Vec(bands)
}

/// Lists the faults at the bottom of `pane`, and returns where they start. A click goes to one.
fn fault_list<A: Asset>(ui: &mut Ui, id: Id, pane: Rect, faults: &[Fault]) -> f32 {
    let wrap = pane.width() - GUTTER - 2.0 * space::GAP;
    let words = |fault: &Fault| ui.painter().layout(fault.cause.clone(), font::body(), color::TEXT, wrap);
    let galleys: Vec<Arc<Galley>> = faults.iter().map(words).collect();
    let height = galleys.iter().map(|galley| galley.size().y + space::PAD).sum::<f32>().min(FAULTS_HEIGHT);
    let area = pane.with_min_y(pane.bottom() - height);
    ui.painter().rect_filled(area, 0.0, color::HEADER);
    let mut list = ui.new_child(UiBuilder::new().scope_id(id.with("faults")).max_rect(area));
    list.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().min_scrolled_height(0.0).show(&mut list, |ui| {
        for (fault, galley) in faults.iter().zip(galleys) {
            let (rect, response) =
                ui.allocate_exact_size(vec2(area.width(), galley.size().y + space::PAD), Sense::click());
            if response.hovered() {
                ui.painter().rect_filled(rect, 0.0, color::FIELD);
            }
            let number = Rect::from_min_size(rect.min, vec2(GUTTER - 4.0, 28.0));
            widgets::paint_text(
                ui.painter(),
                number,
                Align::Max,
                &fault.line.to_string(),
                font::small_figure(),
                color::BAD,
            );
            ui.painter().galley(rect.min + vec2(GUTTER + 6.0, 6.0), galley, color::TEXT);
            if response.accessible_name(format!("Line {}: {}", fault.line, fault.cause)).clicked() {
                go_to::<A>(ui.ctx(), fault);
            }
        }
    });
    area.top()
}

/// `edited`, which has LF line ends, with the ends that `original` has on the lines that did not change.
fn with_line_ends_of(original: &str, edited: &str) -> String {
    let newline = line_end(original);
    let old: Vec<&str> = original.split_inclusive(if newline == "\r" { '\r' } else { '\n' }).collect();
    let new: Vec<&str> = edited.split_inclusive('\n').collect();
    let same = |(old, new): &(&&str, &&str)| old.replace("\r\n", "\n").replace('\r', "\n") == **new;
    let head = old.iter().zip(&new).take_while(same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    [
        old[..head].concat(),
        new[head..new.len() - tail].concat().replace('\n', newline),
        old[old.len() - tail..].concat(),
    ]
    .concat()
}
