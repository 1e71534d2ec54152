//! The rows and columns that the lobby and a hub's pages are made of.

use eframe::egui::{Align, Color32, Label, Layout, RichText, Ui, UiBuilder, vec2};

use crate::editor::ui::{self, Icon, space};

const SIDE_WIDTH: f32 = 300.0;

/// One row, laid out from the right.
pub fn line(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(vec2(ui.available_width(), space::ROW), Layout::right_to_left(Align::Center), |ui| {
        ui.set_min_height(space::ROW);
        ui.spacing_mut().item_spacing.x = space::TIGHT;
        contents(ui);
    });
}

/// The rest of a [`line`], from its left.
pub fn leading<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) {
    ui.with_layout(Layout::left_to_right(Align::Center), contents);
}

/// Ends a [`line`].
pub fn named(ui: &mut Ui, icon: Icon, ink: Color32, name: RichText) {
    leading(ui, |ui| {
        ui.label(ui::icon(icon).color(ink));
        ui.add_space(2.0);
        ui.add(Label::new(name).truncate());
    });
}

/// A wide one and a narrow one.
pub fn two_columns(ui: &mut Ui, height: f32) -> (Ui, Ui) {
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height));
    let (wide, narrow) = whole.split_left_right_at_x(whole.right() - SIDE_WIDTH);
    let wide = wide.with_max_x(wide.right() - 2.0 * space::GAP);
    let mut column = |rect, name| ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
    (column(wide, "wide"), column(narrow, "narrow"))
}
