//! The handles that move, turn and size a hitbox on the figure. They work in its joint's frame, turned as it is.

use std::f32::consts::TAU;

use eframe::egui::{self, CursorIcon, Id, Painter, Pos2, Rect, Role, Sense, Stroke, Ui, Vec2, WidgetInfo};
use glam::{EulerRot, Mat3, Quat, Vec3};
use hitlab_sim::assets::character::{Hitbox, Solid};
use hitlab_sim::game::skeleton::JointFrame;

use crate::editor::ui::{color, font};
use crate::editor::viewport::ShownViewport;

const ARROW_PX: f32 = 62.0;
/// How far round from the camera a ring's grip sits, so that two rings seen edge-on do not share a place.
const GRIP_ASIDE_RAD: f32 = 0.7;
const GRIP_PX: f32 = 9.0;
/// An axis that points at the camera this nearly has no direction on screen to drag along.
const LEAST_SHOWN: f32 = 0.18;
/// The character file's ranges.
const PLACE_M: f32 = 3.0;
const SIZE_M: [f32; 2] = [0.005, 3.0];
const AXES: [&str; 3] = ["X", "Y", "Z"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Move,
    Turn,
    Size,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
enum Handle {
    Center,
    Arrow(usize),
    Ring(usize),
    Radius,
    /// Of a capsule: 0 is `a`.
    End(usize),
    Half(usize),
}

/// A handle, and where it is in the joint's frame.
struct Placed {
    handle: Handle,
    at: Vec3,
    /// The direction that it slides in. Without one it slides across the screen.
    rail: Option<Vec3>,
}

/// All is taken as the drag begins, so that rounding never adds up and the figure may move under it.
struct Drag {
    handle: Handle,
    solid: Solid,
    rotation_deg: [f32; 3],
    ring_m: f32,
    /// What one point to the right, and one down, do in the joint's frame.
    per_point: [Vec3; 2],
    rail: Vec3,
}

#[derive(Default)]
pub struct Gizmo {
    pub tool: Tool,
    drag: Option<Drag>,
}

/// A joint's frame as the camera sees it.
struct JointOnScreen<'a> {
    shown: &'a ShownViewport,
    joint: &'a JointFrame,
    meters_per_point: f32,
    /// The screen's right and down, in the joint's frame.
    across: [Vec3; 2],
}

impl Gizmo {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Returns the shape and its rotation as a drag leaves them.
    pub fn show(
        &mut self,
        ui: &Ui,
        shown: &ShownViewport,
        joint: &JointFrame,
        hitbox: &Hitbox,
    ) -> Option<(Solid, [f32; 3])> {
        let solid = hitbox.shape;
        let (sight, pane) = (JointOnScreen::new(shown, joint, center(solid)), shown.response.rect);
        let (painter, held) = (ui.painter_at(pane), self.drag.take());
        let (hub, mut edited, mut pointed) = (sight.project(center(solid))?, None, None);
        for placed in self.handles(solid, &sight) {
            let is_held = held.as_ref().is_some_and(|drag| drag.handle == placed.handle);
            let is_end_on = placed.rail.is_some_and(|rail| sight.on_screen(rail).length() < LEAST_SHOWN);
            let Some(at) = sight.project(placed.at).filter(|at| is_held || (pane.contains(*at) && !is_end_on)) else {
                continue;
            };
            let grip = Rect::from_center_size(at, Vec2::splat(2.0 * GRIP_PX));
            let response = ui.interact(grip, Id::unique(("gizmo", placed.handle)), Sense::CLICK | Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, placed.handle.name()));
            let lit = response.hovered() || is_held;
            if let Handle::Ring(axis) = placed.handle {
                sight.paint_ring(&painter, center(solid), placed.at, axis);
            }
            paint(&painter, placed.handle, [hub, at], lit);
            if lit {
                pointed = Some((placed.handle, at));
                ui.ctx().set_cursor_icon(if is_held { CursorIcon::Grabbing } else { CursorIcon::Grab });
            }
            let (pressed_at, in_centimeters) =
                ui.input(|input| (input.pointer.press_origin(), input.modifiers.command));
            if let Some((from, to)) = pressed_at.zip(response.interact_pointer_pos()).filter(|_| response.dragged()) {
                let drag = match &held {
                    Some(drag) if is_held => Drag { ..*drag },
                    _ => sight.begin(&placed, hitbox),
                };
                edited = Some(match drag.handle {
                    Handle::Ring(axis) => {
                        (drag.solid, drag.turned(axis, to - from, if in_centimeters { 15.0 } else { 1.0 }))
                    }
                    _ => (drag.result(to - from, if in_centimeters { 100.0 } else { 1000.0 }), drag.rotation_deg),
                });
                self.drag = Some(drag);
            }
        }
        if let Some((handle, at)) = pointed {
            paint_reading(&painter, at, reading(handle, edited.unwrap_or((solid, hitbox.rotation_deg))));
        }
        edited
    }

    fn handles(&self, solid: Solid, sight: &JointOnScreen) -> Vec<Placed> {
        let middle = center(solid);
        let along = |handle, rail: Vec3, meters: f32| Placed { handle, at: middle + rail * meters, rail: Some(rail) };
        let free = |handle, at: [f32; 3]| Placed { handle, at: at.into(), rail: None };
        match (self.tool, solid) {
            (Tool::Move, _) => {
                let arrow = |axis| along(Handle::Arrow(axis), Vec3::AXES[axis], ARROW_PX * sight.meters_per_point);
                (0..3).map(arrow).chain([free(Handle::Center, middle.into())]).collect()
            }
            (Tool::Turn, _) => {
                let toward_camera = sight.across[1].cross(sight.across[0]);
                let ring = |axis: usize| {
                    let pole = Vec3::AXES[axis];
                    let nearest = (toward_camera + sight.across[0] * 0.2).reject_from(pole);
                    let out = Quat::from_axis_angle(pole, GRIP_ASIDE_RAD)
                        * nearest.normalize_or(pole.any_orthonormal_vector());
                    let at = middle + out * ARROW_PX * sight.meters_per_point;
                    Placed { handle: Handle::Ring(axis), at, rail: Some(pole.cross(out)) }
                };
                (0..3).map(ring).collect()
            }
            (Tool::Size, Solid::Sphere { radius, .. }) => vec![along(Handle::Radius, sight.across[0], radius)],
            (Tool::Size, Solid::Capsule { a, b, radius }) => {
                let toward_camera = sight.across[1].cross(sight.across[0]);
                let aside = (Vec3::from(a) - Vec3::from(b)).cross(toward_camera).normalize_or(sight.across[0]);
                vec![free(Handle::End(0), a), free(Handle::End(1), b), along(Handle::Radius, aside, radius)]
            }
            (Tool::Size, Solid::Box { half, .. }) => {
                // Forward is −Z, and the front is the face that one looks at.
                let rails = [Vec3::X, Vec3::Y, Vec3::NEG_Z];
                (0..3).map(|axis| along(Handle::Half(axis), rails[axis], half[axis])).collect()
            }
        }
    }
}

impl<'a> JointOnScreen<'a> {
    fn new(shown: &'a ShownViewport, joint: &'a JointFrame, middle: Vec3) -> Self {
        let (lens, depth_m) = (&shown.lens, -shown.lens.local(joint.point(middle)).z);
        let meters_per_point = 2.0 * lens.slope.y * depth_m.max(0.05) / shown.response.rect.height();
        let across = [Vec3::X, Vec3::NEG_Y].map(|axis| joint.axes.transpose() * (lens.rotation * axis));
        Self { shown, joint, meters_per_point, across }
    }

    fn project(&self, local: Vec3) -> Option<Pos2> {
        self.shown.project(self.joint.point(local))
    }

    fn on_screen(&self, direction: Vec3) -> Vec2 {
        Vec2::from(self.across.map(|axis| axis.dot(direction)))
    }

    fn paint_ring(&self, painter: &Painter, middle: Vec3, grip: Vec3, axis: usize) {
        const SIDES: u8 = 48;
        let turn = |side: u8| Quat::from_axis_angle(Vec3::AXES[axis], TAU * f32::from(side) / f32::from(SIDES));
        let points: Vec<Pos2> =
            (0..=SIDES).filter_map(|side| self.project(middle + turn(side) * (grip - middle))).collect();
        painter.line(points.clone(), Stroke::new(3.5, color::PANEL.gamma_multiply(0.7)));
        painter.line(points, Stroke::new(1.5, color::AXES[axis]));
    }

    fn begin(&self, placed: &Placed, hitbox: &Hitbox) -> Drag {
        let slide = |rail: Vec3| {
            let shown = self.on_screen(rail);
            [shown.x, shown.y].map(|share| rail * share / shown.length_sq())
        };
        let per_point = placed.rail.map_or(self.across, slide).map(|axis| axis * self.meters_per_point);
        Drag {
            handle: placed.handle,
            solid: hitbox.shape,
            rotation_deg: hitbox.rotation_deg,
            ring_m: ARROW_PX * self.meters_per_point,
            per_point,
            rail: placed.rail.unwrap_or_default(),
        }
    }
}

impl Drag {
    fn rotation(&self) -> Mat3 {
        let [x, y, z] = self.rotation_deg.map(f32::to_radians);
        Mat3::from_euler(EulerRot::ZYX, z, y, x)
    }

    fn shift(&self, moved: Vec2) -> Vec3 {
        self.per_point[0] * moved.x + self.per_point[1] * moved.y
    }

    fn turned(&self, axis: usize, moved: Vec2, step_deg: f32) -> [f32; 3] {
        let angle_deg = ((self.shift(moved).dot(self.rail) / self.ring_m).to_degrees() / step_deg).round() * step_deg;
        let turn = Mat3::from_axis_angle(Vec3::AXES[axis], angle_deg.to_radians());
        let (z, y, x) = (self.rotation() * turn).to_euler(EulerRot::ZYX);
        [x, y, z].map(|angle| (angle.to_degrees() * 10.0).round() / 10.0 + 0.0)
    }

    fn result(&self, moved: Vec2, steps_per_meter: f32) -> Solid {
        // A shape turns about its middle, which is placed in the joint's own axes.
        let (shift, of_middle) = (self.shift(moved), self.rotation() * self.shift(moved));
        let snapped = |meters: f32| (meters * steps_per_meter).round() / steps_per_meter + 0.0;
        let place = |point: &mut [f32; 3], shift: Vec3| {
            // A coordinate that the drag leaves alone keeps its digits.
            for axis in (0..3).filter(|axis| shift[*axis] != 0.0) {
                point[axis] = snapped(point[axis] + shift[axis]).clamp(-PLACE_M, PLACE_M);
            }
        };
        let grow = |size: &mut f32| *size = snapped(*size + shift.dot(self.rail)).clamp(SIZE_M[0], SIZE_M[1]);
        let mut solid = self.solid;
        match (self.handle, &mut solid) {
            (Handle::Radius, Solid::Sphere { radius, .. } | Solid::Capsule { radius, .. }) => grow(radius),
            (Handle::Half(axis), Solid::Box { half, .. }) => grow(&mut half[axis]),
            (Handle::End(end), Solid::Capsule { a, b, .. }) => {
                let ((held, other), drift) = (if end == 0 { (a, b) } else { (b, a) }, (of_middle - shift) / 2.0);
                place(held, shift + drift);
                place(other, drift);
            }
            (_, Solid::Capsule { a, b, .. }) => [a, b].into_iter().for_each(|end| place(end, of_middle)),
            (_, Solid::Sphere { center, .. } | Solid::Box { center, .. }) => place(center, of_middle),
        }
        solid
    }
}

impl Handle {
    fn name(self) -> String {
        match self {
            Self::Center => "Move freely".to_owned(),
            Self::Arrow(axis) => format!("Move along {}", AXES[axis]),
            Self::Ring(axis) => format!("Turn about {}", AXES[axis]),
            Self::Radius => "Radius handle".to_owned(),
            Self::End(end) => format!("{} handle", ["From", "To"][end]),
            Self::Half(axis) => format!("Size along {}", AXES[axis]),
        }
    }
}

fn center(solid: Solid) -> Vec3 {
    match solid {
        Solid::Sphere { center, .. } | Solid::Box { center, .. } => center.into(),
        Solid::Capsule { a, b, .. } => Vec3::from(a).midpoint(b.into()),
    }
}

fn paint(painter: &Painter, handle: Handle, [hub, at]: [Pos2; 2], lit: bool) {
    let ink = match handle {
        _ if lit => color::WARN,
        Handle::Arrow(axis) | Handle::Ring(axis) | Handle::Half(axis) => color::AXES[axis],
        _ => color::TEXT_STRONG,
    };
    let rim = Stroke::new(1.5, color::PANEL);
    painter.line_segment([hub, at], (4.5, color::PANEL.gamma_multiply(0.7)));
    painter.line_segment([hub, at], (2.0, ink));
    match handle {
        Handle::Arrow(_) => {
            let ahead = (at - hub).normalized() * 8.0;
            let corners =
                vec![at + ahead, at - ahead * 0.8 + ahead.rot90() * 0.8, at - ahead * 0.8 - ahead.rot90() * 0.8];
            painter.add(egui::Shape::convex_polygon(corners, ink, rim));
        }
        Handle::Radius | Handle::Half(_) => {
            painter.rect(Rect::from_center_size(at, Vec2::splat(10.0)), 2.0, ink, rim, egui::StrokeKind::Outside);
        }
        Handle::Center | Handle::Ring(_) | Handle::End(_) => drop(painter.circle(at, 5.5, ink, rim)),
    }
}

fn paint_reading(painter: &Painter, handle: Pos2, text: String) {
    let galley = painter.layout_no_wrap(text, font::figure(), color::TEXT_STRONG);
    let place = egui::Align2::CENTER_BOTTOM.anchor_size(handle - Vec2::Y * 18.0, galley.size());
    painter.rect_filled(place.expand2(Vec2::new(6.0, 3.0)), 4.0, color::PANEL.gamma_multiply(0.85));
    painter.galley(place.min, galley, color::TEXT_STRONG);
}

/// The value that a handle sets.
fn reading(handle: Handle, (solid, [about_x, about_y, about_z]): (Solid, [f32; 3])) -> String {
    let point = |[x, y, z]: [f32; 3]| format!("{x:.3}, {y:.3}, {z:.3} m");
    match (handle, solid) {
        (Handle::Radius, Solid::Sphere { radius, .. } | Solid::Capsule { radius, .. }) => {
            format!("Radius {radius:.3} m")
        }
        (Handle::Half(axis), Solid::Box { half, .. }) => format!("Half {} {:.3} m", AXES[axis], half[axis]),
        (Handle::End(end), Solid::Capsule { a, b, .. }) => point([a, b][end]),
        (Handle::Ring(_), _) => format!("{about_x}°, {about_y}°, {about_z}°"),
        (Handle::Arrow(axis), _) => format!("{} {:.3} m", AXES[axis], center(solid)[axis]),
        _ => point(center(solid).into()),
    }
}
