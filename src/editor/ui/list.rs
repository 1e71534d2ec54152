//! A row of a list: files, clips, runs, shots.

use eframe::egui::{Align, Color32, Response, Role, Sense, Ui, Widget, WidgetInfo, pos2, vec2};

use super::button::focus_ring;
use super::{Icon, color, font, paint_icon, paint_text, space};

#[must_use]
pub struct ListRow<'a> {
    title: &'a str,
    subtitle: Option<&'a str>,
    icon: Option<(Icon, Color32)>,
    trailing: &'a str,
    selected: bool,
    unsaved: bool,
}

impl<'a> ListRow<'a> {
    pub fn new(title: &'a str) -> Self {
        Self { title, subtitle: None, icon: None, trailing: "", selected: false, unsaved: false }
    }

    /// A second, quiet line.
    pub fn subtitle(self, subtitle: &'a str) -> Self {
        Self { subtitle: Some(subtitle), ..self }
    }

    pub fn icon(self, icon: Icon, color: Color32) -> Self {
        Self { icon: Some((icon, color)), ..self }
    }

    /// A figure at the right edge.
    pub fn trailing(self, trailing: &'a str) -> Self {
        Self { trailing, ..self }
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { selected, ..self }
    }

    pub fn unsaved(self, unsaved: bool) -> Self {
        Self { unsaved, ..self }
    }
}

impl Widget for ListRow<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let height = if self.subtitle.is_some() { 40.0 } else { space::ROW };
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), self.selected, self.title));
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let painter = ui.painter();
        if self.selected || response.hovered() {
            painter.rect_filled(rect, space::RADIUS, if self.selected { color::SELECTED } else { color::FIELD });
        }
        focus_ring(ui, &response);
        let mut line = rect.shrink2(vec2(space::GAP, 0.0)).with_max_y(rect.top() + space::ROW);
        if let Some((icon, color)) = self.icon {
            paint_icon(painter, pos2(line.left() + 7.0, line.center().y), icon, space::ICON, color);
            line.min.x += space::ICON + space::GAP;
        }
        let below = line.with_min_y(line.bottom() - 4.0).with_max_y(rect.bottom() - 4.0);
        let subtitle = self.subtitle.unwrap_or_default();
        paint_text(painter, below, Align::Min, subtitle, font::small(), color::TEXT_WEAK);
        let half = line.with_min_x(line.center().x);
        let (trailing, _) =
            paint_text(painter, half, Align::Max, self.trailing, font::small_figure(), color::TEXT_WEAK);
        line.max.x = trailing.left() - if self.unsaved { 16.0 } else { space::TIGHT };
        let text = if self.selected { color::TEXT_STRONG } else { color::TEXT };
        let (title, _) = paint_text(painter, line, Align::Min, self.title, font::body(), text);
        if self.unsaved {
            painter.circle_filled(pos2(title.right() + space::GAP, line.center().y), 3.0, color::ACCENT_LIGHT);
        }
        response
    }
}
