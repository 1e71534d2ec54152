//! What a pane is laid out with: padding, scrolling, a toolbar, sections and cards.

use eframe::egui::{
    Align, Frame, Layout, Margin, Rect, Role, ScrollArea, Sense, Ui, UiBuilder, UiKind, WidgetInfo, pos2, vec2,
};

use super::beacon::Beacon;
use super::button::focus_ring;
use super::{Icon, color, font, paint_icon, paint_text, space};

/// A pane's usual padding. Panes start with none, so that a viewport can reach their edges.
pub fn padded<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::NONE.inner_margin(Margin::symmetric(space::PAD as i8, space::GAP as i8));
    frame
        .show(ui, |ui| {
            ui.take_available_width();
            contents(ui)
        })
        .inner
}

/// The rest of the pane, padded and scrolling.
pub fn scrolled<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| padded(ui, contents)).inner
}

/// A strip of controls across a pane, with a rule under it. It wraps when the pane is narrow.
pub fn toolbar<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let shown = Frame::NONE.inner_margin(Margin::symmetric(space::GAP as i8, 5)).show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.x = space::TIGHT;
        ui.horizontal_wrapped(contents).inner
    });
    let rect = shown.response.rect;
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, color::LINE));
    ui.add_space(-ui.spacing().item_spacing.y);
    shown.inner
}

/// A small title over a group that does not fold.
pub fn heading(ui: &mut Ui, title: &str) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), space::ROW), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Heading, true, title));
    paint_text(ui.painter(), rect, Align::Min, title, font::strong(), color::TEXT);
}

/// A titled group that folds. It starts open.
pub fn section<R>(ui: &mut Ui, title: &str, body: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    section_with(ui, title, true, |_| (), body)
}

/// A [`section`] with controls in its header, which are laid out from the right.
pub fn section_with<R>(
    ui: &mut Ui,
    title: &str,
    starts_open: bool,
    header: impl FnOnce(&mut Ui),
    body: impl FnOnce(&mut Ui) -> R,
) -> Option<R> {
    let id = ui.make_persistent_id(("section", title));
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), space::ROW + 2.0));
    let row = row.with_min_y(row.top() + 2.0);
    let band = row.expand2(vec2(space::TIGHT + 2.0, 0.0));
    let response = ui.interact(band, id, Sense::click());
    let open = ui.data(|data| data.get_temp(id)).unwrap_or(starts_open) != response.clicked();
    let is_revealed = Beacon::inside(ui, title).is_some_and(|beacon| beacon.reveals);
    let open = open || is_revealed;
    if response.clicked() || is_revealed {
        ui.data_mut(|data| data.insert_temp(id, open));
    }
    response.widget_info(|| WidgetInfo::selected(Role::DisclosureTriangle, ui.is_enabled(), open, title));
    ui.painter().rect_filled(band, space::RADIUS, if response.hovered() { color::FIELD } else { color::HEADER });
    focus_ring(ui, &response);
    let arrow = if open { Icon::ChevronDown } else { Icon::ChevronRight };
    paint_icon(ui.painter(), pos2(row.left() + 6.0, row.center().y), arrow, 12.0, color::TEXT_WEAK);

    let builder = UiBuilder::new().scope_id(id.with("header")).max_rect(row);
    let mut controls = ui.new_child(builder.layout(Layout::right_to_left(Align::Center)));
    controls.spacing_mut().item_spacing.x = space::TIGHT;
    header(&mut controls);
    let label = Rect::from_x_y_ranges(row.left() + 18.0..=controls.min_rect().left(), row.y_range());
    paint_text(ui.painter(), label, Align::Min, title, font::strong(), color::TEXT);

    if !open {
        ui.skip_ahead_auto_ids(1);
        return None;
    }
    let inner =
        ui.scope_builder(UiBuilder::new().scope_id(id.with("body")), |ui| Beacon::through(ui, title, body)).inner;
    ui.add_space(space::TIGHT);
    Some(inner)
}

/// A raised block, as wide as the space it is in. In a dialog it is sunk, since raised it would have the buttons' color.
pub fn card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let is_in_dialog = ui.stack().iter().any(|outer| outer.kind() == Some(UiKind::Modal));
    let fill = if is_in_dialog { color::PANEL } else { color::RAISED };
    let frame = Frame::NONE.fill(fill).corner_radius(space::CARD_RADIUS).inner_margin(10);
    frame
        .show(ui, |ui| {
            ui.take_available_width();
            contents(ui)
        })
        .inner
}
