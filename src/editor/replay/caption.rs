//! The strip over a replayed screen that says whose it is.

use eframe::egui::{Align, Color32, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::editor::ui::{self, color, font, space};

pub fn caption(ui: &mut Ui, ink: Color32, title: &str, detail: &str, figure: &str) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), space::CONTROL), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{title}: {detail} {figure}")));
    let painter = ui.painter();
    painter.rect_filled(rect, 0.0, color::HEADER);
    painter.circle_filled(pos2(rect.left() + space::PAD, rect.center().y), 3.5, ink);
    let line = rect.with_min_x(rect.left() + 22.0).with_max_x(rect.right() - space::GAP);
    let (figure, _) = ui::paint_text(painter, line, Align::Max, figure, font::small_figure(), color::TEXT);
    let (title, _) = ui::paint_text(painter, line, Align::Min, title, font::strong(), color::TEXT_STRONG);
    let between = line.with_min_x(title.right() + space::GAP).with_max_x(figure.left() - space::TIGHT);
    ui::paint_text(painter, between, Align::Min, detail, font::small(), color::TEXT_WEAK);
}
