//! Controls that pick or type a value: toggle, segments, dropdowns and text fields.

use eframe::egui::{
    Align, Align2, Color32, InnerResponse, Margin, Popup, Rect, Response, Role, ScrollArea, Sense, TextEdit, Ui,
    WidgetInfo, lerp, pos2, vec2,
};

use super::beacon::beacon;
use super::button::focus_ring;
use super::text::width_of;
use super::{Icon, color, font, icon, menu_item, paint_icon, paint_text, space};

/// An on/off switch. `name` is for screen readers; the row it sits in shows the label.
pub fn toggle(ui: &mut Ui, name: &str, on: &mut bool) -> Response {
    let (rect, mut response) = ui.allocate_exact_size(vec2(28.0, space::CONTROL), Sense::click());
    if response.clicked() {
        *on = !*on;
        response.mark_changed();
    }
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, ui.is_enabled(), *on, name));
    beacon(ui, name, rect);
    let share = ui.ctx().animate_bool_responsive(response.id, *on);
    let track = Rect::from_center_size(rect.center(), vec2(28.0, 16.0));
    ui.painter().rect_filled(track, 8.0, color::PRESSED.lerp_to_gamma(color::ACCENT, share));
    let knob = pos2(lerp(track.left() + 8.0..=track.right() - 8.0, share), track.center().y);
    ui.painter().circle_filled(
        knob,
        5.5,
        if *on || response.hovered() { color::TEXT_STRONG } else { color::TEXT_WEAK },
    );
    focus_ring(ui, &response);
    response
}

/// A few choices side by side. Where they do not fit, they become a [`select`].
pub fn segmented<T: PartialEq + Clone>(ui: &mut Ui, name: &str, value: &mut T, options: &[(T, &str)]) -> Response {
    let widths: Vec<f32> = options.iter().map(|(_, label)| width_of(ui, label, font::body()) + 16.0).collect();
    let total = widths.iter().sum();
    if total > ui.available_width() && !ui.layout().main_wrap() {
        return select(ui, name, value, options);
    }
    let (rect, mut whole) = ui.allocate_exact_size(vec2(total, space::CONTROL), Sense::hover());
    whole.widget_info(|| WidgetInfo::labeled(Role::RadioGroup, ui.is_enabled(), name));
    ui.painter().rect_filled(rect, space::RADIUS, color::FIELD);
    let mut left = rect.left();
    for (index, ((option, label), width)) in options.iter().zip(widths).enumerate() {
        let segment = Rect::from_x_y_ranges(left..=left + width, rect.y_range());
        left += width;
        let response = ui.interact(segment, whole.id.with(index), Sense::click());
        if response.clicked() && value != option {
            *value = option.clone();
            whole.mark_changed();
        }
        let chosen = value == option;
        response.widget_info(|| WidgetInfo::selected(Role::RadioButton, ui.is_enabled(), chosen, label));
        ui.painter().rect_filled(segment.shrink(2.0), 3.0, if chosen { color::PRESSED } else { Color32::TRANSPARENT });
        let text = if chosen || response.hovered() { color::TEXT_STRONG } else { color::TEXT_WEAK };
        paint_text(ui.painter(), segment, Align::Center, label, font::body(), text);
        focus_ring(ui, &response);
    }
    whole
}

/// A field that shows `current` and opens a menu of [`menu_item`]s. It fills a property row, and is snug elsewhere.
pub fn dropdown<R>(
    ui: &mut Ui,
    name: &str,
    current: &str,
    menu: impl FnOnce(&mut Ui) -> R,
) -> InnerResponse<Option<R>> {
    let snug = width_of(ui, current, font::body()) + 36.0;
    let width = if super::property::is_inside(ui) { ui.available_width() } else { snug.min(ui.available_width()) };
    let (rect, response) = ui.allocate_exact_size(vec2(width.max(48.0), space::CONTROL), Sense::click());
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(current.to_owned()),
        ..WidgetInfo::labeled(Role::ComboBox, ui.is_enabled(), name)
    });
    ui.painter().rect_filled(rect, space::RADIUS, if response.hovered() { color::HOVER } else { color::FIELD });
    let label = Rect::from_x_y_ranges(rect.left() + space::GAP..=rect.right() - 22.0, rect.y_range());
    paint_text(ui.painter(), label, Align::Min, current, font::body(), color::TEXT);
    paint_icon(ui.painter(), rect.right_center() - vec2(12.0, 0.0), Icon::ChevronDown, 12.0, color::TEXT_WEAK);
    focus_ring(ui, &response);
    let inner = Popup::menu(&response).gap(2.0).accessible_name(name).show(|ui| {
        ui.set_min_width(rect.width() - space::PAD);
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = ui.spacing().combo_height.max(ui.ctx().content_rect().bottom() - rect.bottom() - 48.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, menu).inner
    });
    InnerResponse::new(inner.map(|shown| shown.inner), response)
}

/// A [`dropdown`] over a fixed list.
pub fn select<T: PartialEq + Clone>(ui: &mut Ui, name: &str, value: &mut T, options: &[(T, &str)]) -> Response {
    let current = options.iter().find(|(option, _)| option == value).map_or("", |(_, label)| label);
    let mut picked = None;
    let mut shown = dropdown(ui, name, current, |ui| {
        for (option, label) in options {
            if menu_item(ui, (option == value).then_some(Icon::Check), label, "").clicked() && option != value {
                picked = Some(option.clone());
            }
        }
    });
    if let Some(picked) = picked {
        *value = picked;
        shown.response.mark_changed();
    }
    shown.response
}

/// One line of text, as wide as the space it is in.
pub fn text_field(ui: &mut Ui, name: &str, text: &mut String, placeholder: &str) -> Response {
    let response = ui.add(line_edit(text, placeholder)).accessible_name(name);
    beacon(ui, name, response.rect);
    response
}

pub fn search_field(ui: &mut Ui, text: &mut String, placeholder: &str) -> Response {
    let glass = icon(Icon::Search).size(12.0).color(color::TEXT_WEAK);
    ui.add(line_edit(text, placeholder).prefix(glass)).accessible_name(placeholder)
}

fn line_edit<'a>(text: &'a mut String, placeholder: &str) -> TextEdit<'a> {
    TextEdit::singleline(text)
        .hint_text(placeholder.to_owned())
        .desired_width(f32::INFINITY)
        .align(Align2::LEFT_CENTER)
        .margin(Margin::symmetric(8, 3))
}
