//! The plan on screen: moving and zooming it, its legend and scale, and the way between it and the world.

use std::sync::Arc;

use eframe::egui::{
    self, Align2, Color32, Painter, Pos2, Rect, Response, Role, Sense, TextureHandle, TextureOptions, Ui, WidgetInfo,
    pos2, vec2,
};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::floor_plan::FloorPlan;
use super::shading::{self, PlanLayer, PlanShading};
use crate::editor::ui::{self, Icon, color, font, space};

const LEGEND_WIDTH: f32 = 176.0;
const PIN_RADIUS: f32 = 8.0;

/// A layer, and the revision of its results.
type ShadingKey = (PlanLayer, u64);

#[derive(Default)]
pub struct PlanView {
    painted: Option<PaintedPlan>,
    /// The point in the middle, and the points to a meter. `None` shows the whole plan.
    camera: Option<(Vec2, f32)>,
}

struct PaintedPlan {
    plan: Arc<FloorPlan>,
    key: ShadingKey,
    shading: Option<PlanShading>,
    texture: TextureHandle,
}

/// The plan as it was drawn in this frame, for what is painted over it.
pub struct PlanCanvas {
    pub response: Response,
    pub painter: Painter,
    middle: Vec2,
    pub points_per_m: f32,
}

impl PlanCanvas {
    pub fn at(&self, point: Vec3) -> Pos2 {
        let away = (point.xz() - self.middle) * self.points_per_m;
        self.response.rect.center() + vec2(away.x, away.y)
    }

    /// X and Z.
    pub fn under(&self, pointer: Pos2) -> Vec2 {
        let away = (pointer - self.response.rect.center()) / self.points_per_m;
        self.middle + Vec2::new(away.x, away.y)
    }

    pub fn clicked_point(&self) -> Option<Vec2> {
        self.response.interact_pointer_pos().filter(|_| self.response.clicked()).map(|pointer| self.under(pointer))
    }

    /// A disk with a letter or two on it.
    pub fn paint_pin(&self, at: Pos2, text: &str, fill: Color32, is_marked: bool) {
        let rim = if is_marked { (2.0, color::TEXT_STRONG) } else { (1.0, color::PANEL) };
        self.painter.circle(at, PIN_RADIUS, fill, rim);
        let ink = if fill.intensity() > 0.5 { color::PANEL } else { color::TEXT_STRONG };
        self.painter.text(at, Align2::CENTER_CENTER, text, font::semibold(10.0), ink);
    }

    /// The pointer's side of a pin.
    pub fn pin(&self, ui: &Ui, at: Pos2, name: &str, sense: Sense) -> Response {
        let rect = Rect::from_center_size(at, egui::Vec2::splat(2.0 * PIN_RADIUS));
        let rect = if self.response.rect.contains(at) { rect } else { Rect::from_center_size(at, egui::Vec2::ZERO) };
        let response = ui.interact(rect, self.response.id.with(name), sense);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        response
    }

    /// A line on a dark backing, so that it shows on every color.
    pub fn paint_line(&self, ends: [Vec3; 2], ink: Color32) {
        for stroke in [(4.0, color::PANEL), (2.0, ink)] {
            self.painter.line_segment(ends.map(|end| self.at(end)), stroke);
        }
    }

    /// One line of help, along the top edge.
    pub fn paint_hint(&self, text: &str) {
        let galley = self.painter.layout_no_wrap(text.to_owned(), font::body(), color::TEXT_STRONG);
        let rect = Align2::CENTER_TOP.align_size_within_rect(galley.size(), self.response.rect.shrink(space::PAD));
        self.painter.rect_filled(rect.expand(space::TIGHT), space::RADIUS, color::HEADER);
        self.painter.galley(rect.min, galley, color::TEXT_STRONG);
    }
}

impl PlanView {
    pub fn controls(&mut self, ui: &mut Ui) {
        if self.camera.is_some() && ui::icon_button(ui, Icon::Focus, "Show the whole map").clicked() {
            self.camera = None;
        }
    }

    /// Fills the pane. `shade` is called only when the plan or `key` has changed.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        plan: &Arc<FloorPlan>,
        key: ShadingKey,
        shade: impl FnOnce() -> Option<PlanShading>,
    ) -> PlanCanvas {
        let size = ui.available_size().max(egui::Vec2::splat(64.0));
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The map from above"));
        let [low, high] = plan.bounds;
        let fitting = (Vec2::new(size.x, size.y) / (high - low).xz()).min_element();
        let (middle, points_per_m) = self.camera.unwrap_or((low.midpoint(high).xz(), fitting));
        let mut canvas = PlanCanvas { response, painter: ui.painter_at(rect), middle, points_per_m };
        self.steer(ui, &mut canvas, fitting);

        self.painted.take_if(|painted| !Arc::ptr_eq(&painted.plan, plan) || painted.key != key);
        let painted = self.painted.get_or_insert_with(|| {
            let shading = shade();
            let picture = shading::picture(plan, shading.as_ref());
            let texture = ui.ctx().load_texture("floor plan", picture, TextureOptions::LINEAR);
            PaintedPlan { plan: Arc::clone(plan), key, shading, texture }
        });
        let drawn = vec2(plan.size.x as f32, plan.size.y as f32) * plan.pixel_m * canvas.points_per_m;
        let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        canvas.painter.rect_filled(rect, 0.0, color::WELL);
        canvas.painter.image(painted.texture.id(), Rect::from_min_size(canvas.at(low), drawn), whole, Color32::WHITE);
        canvas
    }

    fn steer(&mut self, ui: &Ui, canvas: &mut PlanCanvas, fitting: f32) {
        let (before, drag) = ((canvas.middle, canvas.points_per_m), canvas.response.drag_delta());
        canvas.middle -= Vec2::new(drag.x, drag.y) / canvas.points_per_m;
        if let Some(pointer) = canvas.response.hover_pos() {
            let zoom = ui.input_mut(|input| {
                (std::mem::take(&mut input.smooth_scroll_delta).y / 300.0).exp() * input.zoom_delta()
            });
            if zoom != 1.0 {
                let held = canvas.under(pointer);
                canvas.points_per_m = (canvas.points_per_m * zoom).clamp(fitting / 2.0, fitting * 12.0);
                canvas.middle += held - canvas.under(pointer);
            }
        }
        if (canvas.middle, canvas.points_per_m) != before {
            self.camera = Some((canvas.middle, canvas.points_per_m));
        }
    }

    /// The legend, the scale, and what is under the pointer.
    pub fn paint_key(&self, canvas: &PlanCanvas, plan: &FloorPlan) {
        let shading = self.painted.as_ref().and_then(|painted| painted.shading.as_ref());
        shading.into_iter().for_each(|shading| paint_legend(canvas, shading));
        paint_scale(canvas);
        let point = canvas.response.hover_pos().map(|pointer| canvas.under(pointer));
        if let Some((point, floor)) = point.and_then(|point| Some((point, plan.floor_at(point)?))) {
            let value = shading.map(|shading| match shading.values[floor.place as usize] {
                Some(value) => format!("{}\n", ui::quantity(value.into(), shading.unit)),
                None => format!("{}\n", shading.absence),
            });
            let text = format!("{}{:.1}, {:.1}, {:.1} m", value.unwrap_or_default(), point.x, floor.height_m, point.y);
            canvas.response.clone().on_hover_ui_at_pointer(|ui| drop(ui.label(ui::figure(text))));
        }
    }
}

fn paint_legend(canvas: &PlanCanvas, shading: &PlanShading) {
    const STEPS: u8 = 44;
    let (painter, within) = (&canvas.painter, canvas.response.rect.shrink(space::GAP + space::GAP));
    let rect = Align2::LEFT_BOTTOM.align_size_within_rect(vec2(LEGEND_WIDTH, 58.0), within);
    painter.rect_filled(rect.expand(space::GAP), space::CARD_RADIUS, color::HEADER);
    painter.text(rect.min, Align2::LEFT_TOP, shading.title, font::small(), color::TEXT_STRONG);
    let bar = Rect::from_min_size(rect.min + vec2(0.0, 18.0), vec2(LEGEND_WIDTH, 8.0));
    for share in (0..STEPS).map(|step| f32::from(step) / f32::from(STEPS)) {
        painter.rect_filled(bar.with_min_x(bar.left() + share * bar.width()), 0.0, color::heat(share));
    }
    let [low, high] = shading.range.map(|value| ui::quantity(value.into(), shading.unit));
    let under = bar.translate(vec2(0.0, 2.0));
    painter.text(under.left_bottom(), Align2::LEFT_TOP, low, font::small_figure(), color::TEXT);
    painter.text(under.right_bottom(), Align2::RIGHT_TOP, format!("{high} or more"), font::small_figure(), color::TEXT);
    let swatch = Align2::LEFT_BOTTOM.align_size_within_rect(egui::Vec2::splat(10.0), rect);
    painter.rect_filled(swatch, 2.0, color::PRESSED);
    let beside = swatch.right_center() + vec2(space::TIGHT, 0.0);
    painter.text(beside, Align2::LEFT_CENTER, shading.absence, font::small(), color::TEXT_WEAK);
}

fn paint_scale(canvas: &PlanCanvas) {
    let lengths = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0];
    let meters = lengths.into_iter().find(|meters| meters * canvas.points_per_m >= 40.0).unwrap_or(500.0_f32);
    let end = canvas.response.rect.shrink(space::PAD).right_bottom();
    canvas.painter.line_segment([end - vec2(meters * canvas.points_per_m, 0.0), end], (2.0, color::TEXT));
    let above = end - vec2(0.0, space::TIGHT);
    canvas.painter.text(above, Align2::RIGHT_BOTTOM, format!("{meters} m"), font::small_figure(), color::TEXT);
}
