//! The text field that lies over the active cell while the user types in it.

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::text_edit::TextEditState;
use eframe::egui::{self, Align, Align2, Id, Margin, Rect, Stroke, StrokeKind, TextEdit, Ui};

use crate::editor::ui::{color, font};

pub struct CellTyping {
    pub text: String,
    /// What the cell held, if the user is mending that. Left and Right then stay in the text.
    pub mends: Option<String>,
    /// Why the text was not taken.
    pub refusal: Option<String>,
}

impl CellTyping {
    pub fn id() -> Id {
        Id::unique("cell of the balance grid")
    }

    pub fn begin(context: &egui::Context, mends: Option<String>) -> Self {
        let (text, mut state) = (mends.clone().unwrap_or_default(), TextEditState::default());
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(text.chars().count()))));
        state.store(context, Self::id());
        // This is how a shortcut such as Ctrl+S knows a field that it must end first.
        context.data_mut(|data| data.insert_temp(Self::id(), String::new()));
        context.memory_mut(|memory| memory.request_focus(Self::id()));
        Self { text, mends, refusal: None }
    }

    pub fn show(&mut self, ui: &mut Ui, cell: Rect, is_number: bool) {
        let (font, align) = if is_number { (font::figure(), Align::Max) } else { (font::body(), Align::Min) };
        let edit = TextEdit::singleline(&mut self.text).id(Self::id()).font(font).return_key(None);
        let edit = edit.align(Align2([align, Align::Center])).margin(Margin::symmetric(7, 1));
        let response = ui.place(cell, edit.desired_width(cell.width())).accessible_name("Cell");
        if response.changed() {
            self.refusal = None;
        }
        if let Some(refusal) = &self.refusal {
            ui.painter().rect_stroke(cell, 0.0, Stroke::new(1.5, color::BAD), StrokeKind::Inside);
            response.show_tooltip_text(format!("Not taken: {refusal}. Esc leaves the cell as it was."));
        }
    }
}
