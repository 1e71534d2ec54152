//! Modal dialogs.

use eframe::egui::{Align, Color32, Context, Frame, Id, Key, Layout, Modal, Modifiers, RichText, Ui};

use super::{Button, color, font, prose, space};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DialogAnswer {
    /// The index of the button.
    Chose(usize),
    Cancelled,
}

/// A titled box over a dimmed window. Returns the contents' value, and whether Esc asks to close it. A stray click
/// outside does not, since what was typed would be lost.
pub fn dialog<R>(context: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> (R, bool) {
    let frame = Frame::popup(&context.global_style()).inner_margin(16).corner_radius(8);
    let modal = Modal::new(Id::unique(("dialog", title))).frame(frame).backdrop_color(Color32::from_black_alpha(140));
    let shown = modal.show(context, |ui| {
        ui.set_width(width.min(context.content_rect().width() - 64.0));
        ui.label(RichText::new(title).font(font::title()).color(color::TEXT_STRONG));
        ui.add_space(space::GAP);
        contents(ui)
    });
    let size = shown.response.rect.size().round();
    // It is centered by its last size, so one that has grown needs another frame, also in an idle editor.
    if context.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(shown.response.id), size)) != size {
        context.request_repaint();
    }
    let dismissed = shown.is_top_modal
        && !shown.any_popup_open
        && context.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
    (shown.inner, dismissed)
}

/// Whether Enter was pressed with no control to take it, which stands for a dialog's primary button.
pub fn entered(ui: &Ui) -> bool {
    ui.input(|input| input.key_pressed(Key::Enter)) && ui.memory(|memory| memory.focused().is_none())
}

/// The last line of a dialog that only needs closing. Returns whether it was clicked.
pub fn close_button(ui: &mut Ui) -> bool {
    ui.add_space(space::GAP);
    let size = eframe::egui::vec2(ui.available_width(), space::CONTROL);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| ui.add(Button::new("Close")).clicked())
        .inner
}

/// Asks each frame until it is answered. The first choice is the primary one, and Cancel is always offered.
pub fn question(context: &Context, title: &str, body: &str, choices: &[&str]) -> Option<DialogAnswer> {
    let (answer, dismissed) = dialog(context, title, 420.0, |ui| {
        prose(ui, body, font::body(), color::TEXT);
        ui.add_space(space::PAD);
        let mut answer = None;
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                for (index, choice) in choices.iter().enumerate() {
                    let button = Button::new(choice);
                    if ui.add(if index == 0 { button.primary() } else { button }).clicked() {
                        answer = Some(DialogAnswer::Chose(index));
                    }
                }
                if ui.add(Button::new("Cancel").quiet()).clicked() {
                    answer = Some(DialogAnswer::Cancelled);
                }
            });
        });
        answer
    });
    answer.or(dismissed.then_some(DialogAnswer::Cancelled))
}
