//! Buttons. None has an outline until the keyboard reaches it.

use eframe::egui::{
    self, Align, Color32, Rect, Response, RichText, Role, Sense, Stroke, StrokeKind, Ui, Widget, WidgetInfo, pos2, vec2,
};

use super::beacon::beacon;
use super::text::width_of;
use super::{Icon, color, font, paint_icon, paint_text, space};

#[derive(Clone, Copy, PartialEq)]
enum Weight {
    Quiet,
    Plain,
    Primary,
}

/// A button with a label, an icon or both. Use `ui.add_enabled` to disable it.
#[must_use]
pub struct Button<'a> {
    label: &'a str,
    icon: Option<Icon>,
    weight: Weight,
    labeled: bool,
    selected: Option<bool>,
    wide: bool,
}

impl<'a> Button<'a> {
    pub fn new(label: &'a str) -> Self {
        Self { label, icon: None, weight: Weight::Plain, labeled: true, selected: None, wide: false }
    }

    /// Shows only the icon. `name` is its tooltip and accessible name.
    pub fn icon_only(icon: Icon, name: &'a str) -> Self {
        Self { labeled: false, ..Self::new(name).icon(icon).quiet() }
    }

    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// The one action that a panel is for.
    pub fn primary(self) -> Self {
        Self { weight: Weight::Primary, ..self }
    }

    /// Without a fill until hovered.
    pub fn quiet(self) -> Self {
        Self { weight: Weight::Quiet, ..self }
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { selected: Some(selected), ..self }
    }

    /// As wide as the space it is in.
    pub fn wide(self) -> Self {
        Self { wide: true, ..self }
    }

    fn colors(&self, response: &Response) -> (Color32, Color32) {
        let hovered = response.hovered();
        match self.weight {
            Weight::Primary if hovered => (color::ACCENT.lerp_to_gamma(Color32::WHITE, 0.12), color::TEXT_STRONG),
            Weight::Primary => (color::ACCENT.lerp_to_gamma(Color32::BLACK, 0.1), color::TEXT_STRONG),
            _ if self.selected == Some(true) => (color::SELECTED, color::TEXT_STRONG),
            _ if response.is_pointer_button_down_on() => (color::PRESSED, color::TEXT_STRONG),
            _ if hovered => (color::HOVER, color::TEXT_STRONG),
            Weight::Plain => (color::FIELD, color::TEXT),
            Weight::Quiet => (Color32::TRANSPARENT, if self.labeled { color::TEXT } else { color::TEXT_WEAK }),
        }
    }
}

impl Widget for Button<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let font = if self.weight == Weight::Primary { font::strong() } else { font::body() };
        let icon_width = if self.icon.is_some() { space::ICON + 6.0 } else { 0.0 };
        let content = if self.labeled { icon_width + width_of(ui, self.label, font.clone()) } else { space::ICON };
        let snug = content + if self.labeled { 2.0 * space::GAP + 2.0 } else { space::GAP };
        let width = if self.wide { ui.available_width() } else { snug };
        let (rect, response) = ui.allocate_exact_size(vec2(width, space::CONTROL), Sense::click());
        response.widget_info(|| match self.selected {
            Some(selected) => WidgetInfo::selected(Role::Button, ui.is_enabled(), selected, self.label),
            None => WidgetInfo::labeled(Role::Button, ui.is_enabled(), self.label),
        });
        let (fill, text) = self.colors(&response);
        ui.painter().rect_filled(rect, space::RADIUS, fill);
        focus_ring(ui, &response);
        beacon(ui, self.label, rect);
        let left = (rect.center().x - content / 2.0).max(rect.left() + space::TIGHT);
        if let Some(icon) = self.icon {
            paint_icon(ui.painter(), pos2(left + space::ICON / 2.0, rect.center().y), icon, space::ICON, text);
        }
        if !self.labeled {
            return response.on_hover_text(self.label).on_disabled_hover_text(self.label);
        }
        let label = Rect::from_x_y_ranges(left + icon_width..=rect.right(), rect.y_range());
        paint_text(ui.painter(), label, Align::Min, self.label, font, text);
        response
    }
}

pub fn button(ui: &mut Ui, label: &str) -> Response {
    ui.add(Button::new(label))
}

pub fn primary_button(ui: &mut Ui, icon: Icon, label: &str) -> Response {
    ui.add(Button::new(label).icon(icon).primary())
}

pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    ui.add(Button::icon_only(icon, name))
}

/// An icon button that stays lit while `on`.
pub fn icon_toggle(ui: &mut Ui, icon: Icon, name: &str, on: &mut bool) -> Response {
    let mut response = ui.add(Button::icon_only(icon, name).selected(*on));
    if response.clicked() {
        *on = !*on;
        response.mark_changed();
    }
    response
}

/// An entry of a menu, a context menu or a [`dropdown`](super::dropdown). `keys` may be empty.
pub fn menu_item(ui: &mut Ui, icon: Option<Icon>, label: &str, keys: &str) -> Response {
    let glyph = super::icon(icon.unwrap_or(Icon::Dot));
    let glyph = glyph.color(if icon.is_some() { color::TEXT_WEAK } else { Color32::TRANSPARENT });
    let keys = RichText::new(keys).font(font::small()).color(color::TEXT_WEAK);
    let button = egui::Button::new((glyph, label)).right_text(keys).gap(space::GAP).min_size(vec2(0.0, space::ROW));
    ui.add(button.wrap_mode(egui::TextWrapMode::Extend)).accessible_name(label)
}

pub(super) fn focus_ring(ui: &Ui, response: &Response) {
    if response.has_focus() {
        let stroke = Stroke::new(1.0, color::ACCENT_LIGHT);
        ui.painter().rect_stroke(response.rect, space::RADIUS, stroke, StrokeKind::Inside);
    }
}
