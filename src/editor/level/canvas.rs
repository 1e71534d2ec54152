//! The map as it was drawn in this frame, as a plan or in 3D: the way between the screen and the world, and what is
//! painted over it. A layer is written once against this, and so works in both.

use std::f32::consts::TAU;

use eframe::egui::{self, Align2, Color32, Painter, Pos2, Rect, Response, Role, Sense, Shape, Ui, WidgetInfo, vec2};
use glam::{Vec2, Vec3, Vec3Swizzles};
use hitlab_render::Lens;

use super::floor_plan::FloorPlan;
use crate::editor::ui::{color, font, space};

const PIN_RADIUS: f32 = 8.0;
/// A point behind the camera is drawn as if it were this far ahead, which puts it off the screen on its own side.
const LEAST_DEPTH_M: f32 = 0.05;

#[derive(Clone, Copy)]
pub enum MapProjection {
    /// `middle` is X and Z.
    Plan {
        middle: Vec2,
        points_per_m: f32,
    },
    Perspective(Lens),
}

pub struct MapCanvas<'a> {
    pub response: Response,
    pub painter: Painter,
    pub projection: MapProjection,
    pub plan: &'a FloorPlan,
}

impl MapCanvas<'_> {
    pub fn at(&self, point: Vec3) -> Pos2 {
        let rect = self.response.rect;
        let away = match self.projection {
            MapProjection::Plan { middle, points_per_m } => (point.xz() - middle) * points_per_m,
            MapProjection::Perspective(lens) => {
                let local = lens.local(point);
                Vec2::new(local.x, -local.y) / (-local.z).max(LEAST_DEPTH_M) / lens.slope.y * rect.height() / 2.0
            }
        };
        rect.center() + vec2(away.x, away.y)
    }

    /// The point of the map that is shown there. In the plan it is a floor in play.
    pub fn under(&self, pointer: Pos2) -> Option<Vec3> {
        let rect = self.response.rect;
        let away = Vec2::new(pointer.x - rect.center().x, pointer.y - rect.center().y);
        match self.projection {
            MapProjection::Plan { middle, points_per_m } => {
                let point = middle + away / points_per_m;
                Some(Vec3::new(point.x, self.plan.floor_at(point)?.height_m, point.y))
            }
            MapProjection::Perspective(lens) => {
                let across = away * lens.slope.y * 2.0 / rect.height();
                let direction = lens.rotation * Vec3::new(across.x, -across.y, -1.0).normalize();
                Some(lens.eye + direction * self.plan.first_drawn_m(lens.eye, direction)?)
            }
        }
    }

    /// The feet of a player who is put on what is shown there. `None` if there is no room.
    pub fn standing_under(&self, pointer: Pos2) -> Option<Vec3> {
        self.plan.standing_at(self.under(pointer)?)
    }

    pub fn clicked_at(&self) -> Option<Pos2> {
        self.response.interact_pointer_pos().filter(|_| self.response.clicked())
    }

    /// Whether the floor under these feet can be seen.
    pub fn shows(&self, feet: Vec3) -> bool {
        let MapProjection::Perspective(lens) = self.projection else { return self.plan.shows(feet) };
        let (direction, distance_m) = (feet + Vec3::Y * 0.3 - lens.eye).normalize_and_length();
        feet.y < self.plan.cut_m
            && self.plan.first_drawn_m(lens.eye, direction).is_none_or(|meters| meters > distance_m)
    }

    /// Where a pin for `at` is clear of the pins at `taken`. One that steps aside keeps a line to its point.
    pub fn beside(&self, at: Pos2, taken: &[Pos2]) -> Pos2 {
        const APART: f32 = 2.0 * PIN_RADIUS + 1.0;
        let around = (0..36_u8).map(|step| {
            at + egui::Vec2::angled(TAU * f32::from(step) / 12.0) * APART * (1.0 + f32::from(step / 12) / 2.0)
        });
        let is_free = |place: &Pos2| taken.iter().all(|other| (*other - *place).abs().max_elem() >= APART);
        let place = std::iter::once(at).chain(around).find(is_free).unwrap_or(at);
        if place != at {
            self.painter.line_segment([at, place], (1.5, color::PANEL));
        }
        place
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
        let side = if self.response.rect.contains(at) { 2.0 * PIN_RADIUS } else { 0.0 };
        let response =
            ui.interact(Rect::from_center_size(at, egui::Vec2::splat(side)), self.response.id.with(name), sense);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        response
    }

    /// A line on a dark backing, so that it shows on every color.
    pub fn paint_line(&self, ends: [Vec3; 2], ink: Color32) {
        for stroke in [(4.0, color::PANEL), (2.0, ink)] {
            self.painter.line_segment(ends.map(|end| self.at(end)), stroke);
        }
    }

    /// A level circle, tinted.
    pub fn paint_area(&self, center: Vec3, radius_m: f32, ink: Color32) {
        const SIDES: u8 = 40;
        let corner = |side| self.at(center + Vec3::X.rotate_y(-TAU * f32::from(side) / f32::from(SIDES)) * radius_m);
        self.painter.add(Shape::convex_polygon((0..SIDES).map(corner).collect(), color::tint(ink), (1.0, ink)));
    }

    /// One line of help, along the top edge.
    pub fn paint_hint(&self, text: &str) {
        let galley = self.painter.layout_no_wrap(text.to_owned(), font::body(), color::TEXT_STRONG);
        let rect = Align2::CENTER_TOP.align_size_within_rect(galley.size(), self.response.rect.shrink(space::PAD));
        self.painter.rect_filled(rect.expand(space::TIGHT), space::RADIUS, color::HEADER);
        self.painter.galley(rect.min, galley, color::TEXT_STRONG);
    }
}
