//! Marks the control that the user is to use next. It is found by its name, so no pane knows of it.

use eframe::egui::{Context, Id, Rect, Role, Sense, StrokeKind, Ui, WidgetInfo};

use super::{color, space};

#[derive(Clone, Copy, Default)]
pub struct Beacon {
    /// The titles of the sections around the control, and then how its name starts. Empty once it is found.
    pub path: &'static [&'static str],
    /// Whether to open those sections and scroll to the control.
    pub reveals: bool,
}

impl Beacon {
    /// Marks the first such control that `contents` draws. Returns whether there was one.
    pub fn over(self, context: &Context, contents: impl FnOnce()) -> bool {
        self.store(context);
        contents();
        let is_found = Self::load(context).path.is_empty();
        Self::default().store(context);
        is_found
    }

    fn load(context: &Context) -> Self {
        context.data(|data| data.get_temp(Id::unique("beacon"))).unwrap_or_default()
    }

    fn store(self, context: &Context) {
        context.data_mut(|data| data.insert_temp(Id::unique("beacon"), self));
    }

    /// Draws the body of a section, which is searched if the beacon leads into it.
    pub(super) fn through<R>(ui: &mut Ui, section: &str, body: impl FnOnce(&mut Ui) -> R) -> R {
        let (outer, Some(inner)) = (Self::load(ui.ctx()), Self::inside(ui, section)) else { return body(ui) };
        inner.store(ui.ctx());
        let shown = body(ui);
        if !Self::load(ui.ctx()).path.is_empty() {
            outer.store(ui.ctx());
        }
        shown
    }

    /// The one that is sought inside the section with this title.
    pub(super) fn inside(ui: &Ui, section: &str) -> Option<Self> {
        let beacon = Self::load(ui.ctx());
        let (first, path) = beacon.path.split_first()?;
        (*first == section && !path.is_empty()).then_some(Self { path, ..beacon })
    }
}

/// A control calls this once it is painted.
pub(super) fn beacon(ui: &Ui, name: &str, rect: Rect) {
    let Beacon { path: [wanted], reveals } = Beacon::load(ui.ctx()) else { return };
    if name.starts_with(wanted) && ui.is_enabled() {
        Beacon::default().store(ui.ctx());
        if reveals && !ui.clip_rect().contains_rect(rect) {
            ui.scroll_to_rect(rect.expand(2.0 * space::ROW), None);
        }
        next_step_ring(ui, rect);
    }
}

/// It stands still, so that an idle editor stays idle.
pub fn next_step_ring(ui: &Ui, rect: Rect) {
    let response = ui.interact(rect, ui.make_persistent_id("next step"), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Next step"));
    for (width, ink) in [(6.0, color::WARN.gamma_multiply(0.22)), (2.0, color::WARN)] {
        ui.painter().rect_stroke(rect, space::RADIUS, (width, ink), StrokeKind::Outside);
    }
}
