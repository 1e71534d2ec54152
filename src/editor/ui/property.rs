//! The one property row: a changed mark, a label with its help, a control, and a way back to the saved value.

use eframe::egui::{Align, Layout, Rect, Response, Role, Sense, Ui, UiBuilder, UiStackInfo, WidgetInfo, pos2, vec2};

use super::{Icon, color, font, hint, icon_button, inline_error, paint_text, prose, space, strong};

const TAG: &str = "property";

#[must_use]
pub struct Property<'a> {
    label: &'a str,
    help: &'a str,
    detail: &'a str,
    changed: bool,
    error: Option<&'a str>,
}

pub struct PropertyOutput<R> {
    pub inner: R,
    /// The user asked for the saved value back.
    pub reset: bool,
    /// The label, to hang a context menu on.
    pub label: Response,
}

impl<'a> Property<'a> {
    pub fn new(label: &'a str) -> Self {
        Self { label, help: "", detail: "", changed: false, error: None }
    }

    /// What the field does, for the tooltip.
    pub fn help(self, help: &'a str) -> Self {
        Self { help, ..self }
    }

    /// A last, quiet line of the tooltip, such as the field's path and range.
    pub fn detail(self, detail: &'a str) -> Self {
        Self { detail, ..self }
    }

    /// Whether the value differs from the saved one.
    pub fn changed(self, changed: bool) -> Self {
        Self { changed, ..self }
    }

    pub fn error(self, error: Option<&'a str>) -> Self {
        Self { error, ..self }
    }

    /// Numbers, dropdowns and text fields inside `control` fill its column.
    pub fn show<R>(self, ui: &mut Ui, control: impl FnOnce(&mut Ui) -> R) -> PropertyOutput<R> {
        // Short by the gap that follows it, so that rows stand a row height apart.
        let (id, row) = ui.allocate_space(vec2(ui.available_width(), space::ROW - space::TIGHT));
        let row = row.expand2(vec2(0.0, (space::CONTROL - row.height()) / 2.0));
        // Measured from the right, so that indented rows keep the column.
        let pane = row.right() - ui.clip_rect().left().max(row.left() - 3.0 * space::PAD);
        let split = (row.right() - (pane * 0.47).clamp(96.0, 300.0)).max(row.left() + 40.0);
        let reset_width = if self.changed { space::CONTROL } else { 0.0 };
        let label_rect = Rect::from_x_y_ranges(row.left()..=split - space::TIGHT - reset_width, row.y_range());
        let label = self.label_ui(ui, label_rect, id);

        let mut column = |salt: &str, left: f32, right: f32| {
            let builder = filling(UiBuilder::new().scope_id(id.with(salt)));
            let rect = Rect::from_x_y_ranges(left..=right, row.y_range());
            ui.new_child(builder.max_rect(rect).layout(Layout::left_to_right(Align::Center)))
        };
        let mut reset_ui = column("reset", label_rect.right(), split);
        let reset = self.changed && icon_button(&mut reset_ui, Icon::Undo2, &format!("Reset {}", self.label)).clicked();
        let mut control_ui = column("control", split, row.right());
        control_ui.spacing_mut().item_spacing.x = space::TIGHT;
        let inner = control(&mut control_ui);
        if let Some(error) = self.error {
            // In a child of its own, so that the rows below keep their ids, and with them a drag, when it appears.
            let below = UiBuilder::new().id_salt(id).max_rect(ui.available_rect_before_wrap());
            let mut error_ui = Ui::new(ui.ctx().clone(), id.with("error"), below.layer_id(ui.layer_id()));
            error_ui.set_clip_rect(ui.clip_rect());
            inline_error(&mut error_ui, error);
            ui.add_space(error_ui.min_rect().height() + space::TIGHT);
        }
        PropertyOutput { inner, reset, label }
    }

    fn label_ui(&self, ui: &Ui, rect: Rect, id: eframe::egui::Id) -> Response {
        let response = ui.interact(rect, id.with("label"), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Label, ui.is_enabled(), self.label));
        let text = match (self.error, self.changed || response.hovered()) {
            (Some(_), _) => color::BAD,
            (None, true) => color::TEXT_STRONG,
            (None, false) => color::TEXT_WEAK.lerp_to_gamma(color::TEXT, 0.5),
        };
        paint_text(ui.painter(), rect, Align::Min, self.label, font::body(), text);
        if self.changed {
            ui.painter().circle_filled(pos2(rect.left() - 6.0, rect.center().y), 2.5, color::ACCENT_LIGHT);
        }
        if self.help.is_empty() && self.detail.is_empty() {
            return response;
        }
        response.on_hover_ui(|ui| {
            ui.label(strong(self.label));
            if !self.help.is_empty() {
                prose(ui, self.help, font::body(), color::TEXT);
            }
            if !self.detail.is_empty() {
                hint(ui, self.detail);
            }
        })
    }
}

pub(super) fn is_inside(ui: &Ui) -> bool {
    ui.stack().iter().any(|frame| frame.tags().contains(TAG))
}

/// Controls in this `Ui` fill its width, as they do in a property row.
pub fn filling(builder: UiBuilder) -> UiBuilder {
    builder.ui_stack_info(UiStackInfo::default().with_tag(TAG))
}
