//! The map on screen, as a plan or in 3D: moving and zooming it, its colors, and its legend and scale.

use std::sync::Arc;

use eframe::egui::{
    self, Align2, Color32, Pos2, Rect, Role, Sense, TextureHandle, TextureOptions, Ui, WidgetInfo, pos2, vec2,
};
use eframe::egui_wgpu::RenderState;
use glam::{Vec2, Vec3Swizzles};
use hitlab_render::Mark;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::view::View;

use super::canvas::{MapCanvas, MapProjection};
use super::floor_plan::FloorPlan;
use super::shading::{self, PlanLayer, PlanShading};
use crate::editor::ui::{self, Icon, color, font, space};
use crate::editor::viewport::{SceneView, Viewport};

const LEGEND_WIDTH: f32 = 176.0;

/// A layer, and the revision of its results.
type ShadingKey = (PlanLayer, u64);

/// What the legend takes of the left edge, in points.
const LEGEND_ROOM: f32 = LEGEND_WIDTH + 4.0 * space::GAP;

#[derive(Default)]
pub struct PlanView {
    painted: Option<PaintedPlan>,
    /// The point in the middle, and the points to a meter. `None` shows the whole plan.
    camera: Option<(Vec2, f32)>,
    /// `None` until the map has been shown in 3D.
    viewport: Option<Viewport>,
}

struct PaintedPlan {
    plan: Arc<FloorPlan>,
    key: ShadingKey,
    shading: Option<PlanShading>,
    texture: TextureHandle,
    beads: Vec<Mark>,
}

impl PlanView {
    pub fn controls(&mut self, ui: &mut Ui) {
        if self.camera.is_some() && ui::icon_button(ui, Icon::Focus, "Show the whole map").clicked() {
            self.camera = None;
        }
    }

    /// To be called before the map is shown. `shade` is called only when the plan or `key` has changed.
    pub fn color(
        &mut self,
        ui: &Ui,
        plan: &Arc<FloorPlan>,
        key: ShadingKey,
        shade: impl FnOnce() -> Option<PlanShading>,
    ) {
        self.painted.take_if(|painted| !Arc::ptr_eq(&painted.plan, plan) || painted.key != key);
        self.painted.get_or_insert_with(|| {
            let shading = shade();
            let picture = shading::picture(plan, shading.as_ref());
            let texture = ui.ctx().load_texture("floor plan", picture, TextureOptions::LINEAR);
            let beads = shading.iter().flat_map(|shading| shading::beads(plan, shading)).collect();
            PaintedPlan { plan: Arc::clone(plan), key, shading, texture, beads }
        });
    }

    /// Fills the pane.
    pub fn show_plan<'a>(&mut self, ui: &mut Ui, plan: &'a FloorPlan) -> MapCanvas<'a> {
        let size = ui.available_size().max(egui::Vec2::splat(64.0));
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The map from above"));
        let [low, high] = plan.bounds;
        let fitting = (Vec2::new(size.x, size.y) / (high - low).xz()).min_element();
        // It steps aside for the legend where it has the room.
        let margin = (size.x - (high.x - low.x) * fitting) / 2.0;
        let aside = Some(LEGEND_ROOM - margin).filter(|aside| (0.0..margin).contains(aside)).unwrap_or(0.0);
        let before = self.camera.unwrap_or((low.midpoint(high).xz() - Vec2::X * aside / fitting, fitting));
        let (middle, points_per_m) = steered(ui, &response, before, fitting);
        self.camera = Some((middle, points_per_m)).filter(|now| *now != before).or(self.camera);

        let projection = MapProjection::Plan { middle, points_per_m };
        let canvas = MapCanvas { response, painter: ui.painter_at(rect), projection, plan };
        let drawn = Rect::from_min_size(
            canvas.at(low),
            vec2(plan.size.x as f32, plan.size.y as f32) * plan.pixel_m * points_per_m,
        );
        canvas.painter.rect_filled(rect, 0.0, color::WELL);
        if let Some(PaintedPlan { texture, .. }) = &self.painted {
            canvas.painter.image(texture.id(), drawn, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        }
        canvas
    }

    /// Fills the pane with the map itself, with its roof off and nobody in it.
    pub fn show_in_3d<'a>(
        &mut self,
        ui: &mut Ui,
        gpu: Option<&RenderState>,
        plan: &'a FloorPlan,
        rules: &Arc<Rules>,
        marks: Vec<Mark>,
    ) -> MapCanvas<'a> {
        let viewport = self.viewport.get_or_insert_with(|| {
            let mut viewport = Viewport::default();
            viewport.orbit.overlook(plan.bounds, ui.available_width().max(1.0) / ui.available_height().max(1.0));
            viewport
        });
        let mut view = View::empty(Arc::clone(rules));
        view.doors = rules.world.doors(view.time).map(|door| door.shape()).collect();
        let beads = self.painted.iter().flat_map(|painted| &painted.beads).cloned();
        let scene = beads.chain(marks).fold(SceneView::new(&view).hud(false).cut(plan.cut_m), SceneView::mark);
        let shown = viewport.show(ui, gpu, scene.named("The map in 3D"));
        let (painter, projection) = (ui.painter_at(shown.response.rect), MapProjection::Perspective(shown.lens));
        MapCanvas { response: shown.response, painter, projection, plan }
    }

    /// The legend, the scale, and what is under the pointer.
    pub fn paint_key(&self, canvas: &MapCanvas) {
        let shading = self.painted.as_ref().and_then(|painted| painted.shading.as_ref());
        shading.into_iter().for_each(|shading| paint_legend(canvas, shading));
        if let MapProjection::Plan { points_per_m, .. } = canvas.projection {
            paint_scale(canvas, points_per_m);
        }
        let point = canvas.response.hover_pos().and_then(|pointer| canvas.under(pointer));
        if let Some((point, place)) = point.and_then(|point| Some((point, canvas.plan.place_at(point)?))) {
            let value = shading.map(|shading| match shading.values[place as usize] {
                Some(value) => format!("{}\n", ui::quantity(value.into(), shading.unit)),
                None => format!("{}\n", shading.absence),
            });
            let text = format!("{}{:.1}, {:.1}, {:.1} m", value.unwrap_or_default(), point.x, point.y, point.z);
            canvas.response.clone().on_hover_ui_at_pointer(|ui| drop(ui.label(ui::figure(text))));
        }
    }
}

/// The plan's middle and scale after this frame's drag and wheel. A zoom keeps the point under the pointer.
fn steered(ui: &Ui, response: &egui::Response, (middle, points_per_m): (Vec2, f32), fitting: f32) -> (Vec2, f32) {
    let drag = response.drag_delta();
    let middle = middle - Vec2::new(drag.x, drag.y) / points_per_m;
    let Some(away) = response.hover_pos().map(|pointer| pointer - response.rect.center()) else {
        return (middle, points_per_m);
    };
    let zoom =
        ui.input_mut(|input| (std::mem::take(&mut input.smooth_scroll_delta).y / 300.0).exp() * input.zoom_delta());
    let zoomed = if zoom == 1.0 { points_per_m } else { (points_per_m * zoom).clamp(fitting / 2.0, fitting * 12.0) };
    (middle + Vec2::new(away.x, away.y) * (points_per_m.recip() - zoomed.recip()), zoomed)
}

fn paint_legend(canvas: &MapCanvas, shading: &PlanShading) {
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

fn paint_scale(canvas: &MapCanvas, points_per_m: f32) {
    let lengths = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0];
    let meters = lengths.into_iter().find(|meters| meters * points_per_m >= 40.0).unwrap_or(500.0_f32);
    let end = canvas.response.rect.shrink(space::PAD).right_bottom();
    canvas.painter.line_segment([end - vec2(meters * points_per_m, 0.0), end], (2.0, color::TEXT));
    let above = end - vec2(0.0, space::TIGHT);
    canvas.painter.text(above, Align2::RIGHT_BOTTOM, format!("{meters} m"), font::small_figure(), color::TEXT);
}
