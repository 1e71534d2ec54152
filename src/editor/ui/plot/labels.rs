//! The words around a plot's data: title, legend, ticks and axis names.

use eframe::egui::epaint::TextShape;
use eframe::egui::{Align, Align2, Id, Rect, Role, Sense, Ui, UiBuilder, WidgetInfo, pos2, vec2};

use super::mapping::Mapping;
use super::{LINE, Plot, Series};
use crate::editor::ui::text::{width_of, with_unit};
use crate::editor::ui::{color, font, paint_text, space};

impl Plot {
    pub(super) fn paint_title(&self, ui: &Ui, whole: Rect, hovered: bool) {
        let (painter, line) = (ui.painter(), whole.with_max_y(whole.top() + 18.0));
        let line = line.with_max_x(line.right() - super::menu::BUTTON.x);
        let (headline, _) = paint_text(painter, line, Align::Max, &self.headline, font::figure(), color::TEXT_STRONG);
        let line = line.with_max_x(headline.left() - space::GAP);
        let title_font = if self.compact { font::body() } else { font::strong() };
        let (title, _) = paint_text(painter, line, Align::Min, &self.title, title_font, color::TEXT);
        if !self.help.is_empty() {
            ui.interact(title, ui.make_persistent_id("title"), Sense::hover()).on_hover_text(&self.help);
        }
        let rest = line.with_min_x(title.right() + 6.0);
        let (aside, align) = match &self.handles {
            _ if self.compact => (self.y.unit.as_str(), Align::Min),
            Some(handles) => (handles.instructions(), Align::Max),
            None => return,
        };
        if width_of(ui, aside, font::small()) <= rest.width() {
            let ink = if hovered || self.compact { color::TEXT_WEAK } else { color::TEXT_FAINT };
            paint_text(painter, rest, align, aside, font::small(), ink);
        }
    }

    /// Shows one legend for the plots that are [`Self::under_legend`] `id`. `self` has the series of them all.
    pub fn show_legend_alone(self, ui: &mut Ui, id: Id) {
        let mut hidden: Vec<String> = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let area = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), ui.clip_rect().height()));
        let bottom = self.legend(&ui.new_child(UiBuilder::new().scope_id(id).max_rect(area)), area, &mut hidden);
        ui.allocate_space(vec2(area.width(), (bottom - area.top()).max(0.0)));
        ui.data_mut(|data| data.insert_temp(id, hidden));
    }

    /// Lays the legend out from the top of `area`, and returns where it ends. A click hides or shows a series.
    pub(super) fn legend(&self, ui: &Ui, area: Rect, hidden: &mut Vec<String>) -> f32 {
        let mut named: Vec<&Series> = Vec::new();
        for series in &self.series {
            if !series.name.is_empty() && named.iter().all(|other| other.name != series.name) {
                named.push(series);
            }
        }
        if self.compact || named.len() < 2 {
            hidden.clear();
            return area.top() - 2.0;
        }
        let mut corner = area.min;
        for (index, series) in named.iter().enumerate() {
            let width = (width_of(ui, &series.name, font::small()) + 20.0).min(area.width());
            if corner.x + width > area.right() {
                if corner.y + 2.0 * LINE > area.top() + area.height() * 0.35 {
                    let rest = Rect::from_min_max(corner, pos2(area.right(), corner.y + LINE));
                    let more = format!("+{}", named.len() - index);
                    paint_text(ui.painter(), rest, Align::Min, &more, font::small(), color::TEXT_WEAK);
                    break;
                }
                corner = pos2(area.left(), corner.y + LINE);
            }
            legend_entry(ui, Rect::from_min_size(corner, vec2(width, LINE)), series, hidden);
            corner.x += width + space::PAD;
        }
        corner.y + LINE
    }

    pub(super) fn paint_axes(&self, ui: &Ui, whole: Rect, mapping: &Mapping) {
        let (painter, frame, bounds) = (ui.painter(), mapping.frame(), mapping.transform.bounds());
        let rule = |place: f64| (1.0, if place == 0.0 { color::PRESSED } else { color::FIELD });
        let gutter = whole.left() + if self.compact { 0.0 } else { LINE }..=frame.left() - 5.0;
        for (place, label) in self.y.ticks([bounds.min()[1], bounds.max()[1]], (frame.height() / 30.0).min(9.0)) {
            let y = painter.round_to_pixel_center(mapping.transform.position_from_point_y(place));
            painter.hline(frame.x_range(), y, rule(place));
            let rect = Rect::from_x_y_ranges(gutter.clone(), y - 6.0..=y + 6.0);
            paint_text(painter, rect, Align::Max, &label, font::small_figure(), color::TEXT_WEAK);
        }
        let ticks = self.x.ticks([bounds.min()[0], bounds.max()[0]], (frame.width() / 56.0).min(14.0));
        let room = frame.width() / ticks.len().max(1) as f32;
        for (index, (place, label)) in ticks.iter().enumerate() {
            let x = painter.round_to_pixel_center(mapping.transform.position_from_point_x(*place));
            painter.vline(x, frame.y_range(), rule(*place));
            if whole.bottom() - frame.bottom() < LINE - 1.0 {
                continue;
            }
            let last = self.compact && index + 1 == ticks.len();
            let label = if last { with_unit(label, &self.x.unit) } else { label.clone() };
            let width = width_of(ui, &label, font::small_figure()).min(room.max(24.0));
            let rect = Rect::from_min_size(
                pos2((x - width / 2.0).min(whole.right() - width), frame.bottom() + 2.0),
                vec2(width, 13.0),
            );
            paint_text(painter, rect, Align::Center, &label, font::small_figure(), color::TEXT_WEAK);
        }
        if !self.compact {
            let under = Rect::from_x_y_ranges(frame.x_range(), whole.bottom() - LINE..=whole.bottom());
            paint_text(painter, under, Align::Center, &self.x.title(), font::small(), color::TEXT_WEAK);
            let fits = width_of(ui, &self.y.title(), font::small()) <= frame.height() + 2.0 * LINE;
            let title = if fits { self.y.title() } else { self.y.unit.clone() };
            let galley = painter.layout_no_wrap(title, font::small(), color::TEXT_WEAK);
            let start = pos2(whole.left(), frame.center().y + galley.size().x / 2.0).round();
            painter.add(TextShape::new(start, galley, color::TEXT_WEAK).with_angle(-std::f32::consts::FRAC_PI_2));
        }
    }
}

fn legend_entry(ui: &Ui, rect: Rect, series: &Series, hidden: &mut Vec<String>) {
    let response = ui.interact(rect, ui.make_persistent_id(&series.name), Sense::CLICK);
    let shown = !hidden.contains(&series.name);
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, shown, &series.name));
    match (response.clicked(), shown) {
        (true, true) => hidden.push(series.name.clone()),
        (true, false) => hidden.retain(|name| *name != series.name),
        (false, _) => {}
    }
    let (key, text) = match (shown, response.hovered()) {
        (false, _) => (color::PRESSED, color::TEXT_FAINT),
        (true, hovered) => (series.ink(), if hovered { color::TEXT_STRONG } else { color::TEXT }),
    };
    series.paint_key(ui.painter(), Align2::LEFT_CENTER.pos_in_rect(&rect) + vec2(7.0, 0.0), key);
    paint_text(ui.painter(), rect.with_min_x(rect.left() + 19.0), Align::Min, &series.name, font::small(), text);
}
