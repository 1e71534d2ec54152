//! What a pane says when it is empty, busy or wrong.

use eframe::egui::{Align, Color32, FontId, Frame, Layout, Margin, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use super::{Button, Icon, color, font, hint, icon, icon_button, paint_text, prose, space, strong};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Info,
    Success,
    Warning,
    Error,
}

impl Tone {
    pub fn color(self) -> Color32 {
        match self {
            Self::Info => color::ACCENT_LIGHT,
            Self::Success => color::GOOD,
            Self::Warning => color::WARN,
            Self::Error => color::BAD,
        }
    }

    pub fn icon(self) -> Icon {
        match self {
            Self::Info => Icon::Info,
            Self::Success => Icon::CircleCheck,
            Self::Warning => Icon::TriangleAlert,
            Self::Error => Icon::CircleAlert,
        }
    }
}

/// Fills an empty pane with what it is for and at most one action. Returns whether that was clicked.
pub fn empty_state(ui: &mut Ui, picture: Icon, title: &str, explanation: &str, action: Option<&str>) -> bool {
    let spare = (ui.available_height().min(ui.clip_rect().height()) - 140.0).max(0.0);
    ui.vertical_centered(|ui| {
        ui.add_space(space::GAP + spare * 0.42);
        ui.set_max_width((ui.available_width() - 2.0 * space::PAD).clamp(40.0, 320.0));
        if spare > 0.0 {
            ui.label(icon(picture).size(26.0).color(color::TEXT_FAINT));
            ui.add_space(space::TIGHT);
        }
        ui.label(strong(title).color(color::TEXT));
        hint(ui, explanation);
        ui.add_space(space::GAP);
        action.is_some_and(|action| ui.add(Button::new(action).primary()).clicked())
    })
    .inner
}

/// An error, next to its cause.
pub fn inline_error(ui: &mut Ui, message: &str) {
    banner(ui, Tone::Error, message, &[]);
}

/// A message across the pane, with buttons under it. Returns the index of the one clicked.
pub fn banner(ui: &mut Ui, tone: Tone, message: &str, actions: &[&str]) -> Option<usize> {
    let frame = Frame::NONE.fill(color::tint(tone.color())).corner_radius(space::RADIUS);
    let mut clicked = None;
    frame.inner_margin(Margin::symmetric(8, 6)).show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().interact_size.y = 0.0;
        ui.horizontal_top(|ui| {
            ui.label(icon(tone.icon()).color(tone.color()));
            ui.vertical(|ui| {
                prose(ui, message, FontId::proportional(12.0), color::TEXT_STRONG);
                if !actions.is_empty() {
                    ui.horizontal_wrapped(|ui| {
                        for (index, action) in actions.iter().enumerate() {
                            clicked = ui.add(Button::new(action)).clicked().then_some(index).or(clicked);
                        }
                    });
                }
            });
        });
    });
    clicked
}

/// A bar with a label and Cancel. `share` is `None` while the length of the work is unknown. Returns true on Cancel.
pub fn progress(ui: &mut Ui, label: &str, share: Option<f32>) -> bool {
    let size = vec2(ui.available_width(), space::CONTROL);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = space::TIGHT;
        let cancelled = icon_button(ui, Icon::X, &format!("Cancel: {label}")).clicked();
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width().max(0.0), 18.0), Sense::hover());
        response.widget_info(|| WidgetInfo {
            value: share.map(f64::from),
            ..WidgetInfo::labeled(Role::ProgressIndicator, true, label)
        });
        let (from, to) = share.map_or_else(|| sweep(ui), |share| (0.0, share.clamp(0.0, 1.0)));
        let done =
            Rect::from_x_y_ranges(rect.left() + from * rect.width()..=rect.left() + to * rect.width(), rect.y_range());
        ui.painter().rect_filled(rect, space::RADIUS, color::FIELD);
        ui.painter().with_clip_rect(done).rect_filled(rect, space::RADIUS, color::ACCENT.gamma_multiply(0.55));
        let inner = rect.shrink2(vec2(6.0, 0.0));
        let percent = share.map_or_else(String::new, |share| format!("{:.0}%", share * 100.0));
        let (figure, _) = paint_text(ui.painter(), inner, Align::Max, &percent, font::small_figure(), color::TEXT);
        let rest = inner.with_max_x(figure.left() - space::TIGHT);
        paint_text(ui.painter(), rest, Align::Min, label, font::small(), color::TEXT_STRONG);
        cancelled
    })
    .inner
}

fn sweep(ui: &Ui) -> (f32, f32) {
    ui.ctx().request_repaint_after_secs(0.05);
    let head = (ui.input(|input| input.time) * 0.7).fract() as f32 * 1.3;
    ((head - 0.3).max(0.0), head.min(1.0))
}
