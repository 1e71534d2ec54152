//! The orbiting camera. It follows the players until the user takes it.

use eframe::egui::{PointerButton, Response, Ui};
use glam::{BVec3, Vec2, Vec3};
use hitlab_render::Lens;
use hitlab_rewind::geometry::Bounds;
use hitlab_sim::game::angles::{Angles, wrap_deg};
use hitlab_sim::game::view::{Camera, View};
use hitlab_sim::time::Instant;

const FOV_DEG: f32 = 62.0;
const DEGREES_PER_POINT: f32 = 0.3;
const NEAREST_M: f32 = 0.4;
const OVER_THE_SHOULDER_M: f32 = 5.0;
const FARTHEST_M: f32 = 600.0;
/// The time in which a following camera closes most of the way to where it should be.
const EASE_S: f32 = 0.45;
/// Turns from the line between the players, the best first: a three-quarter view shows both large.
const TURNS_DEG: [f32; 6] = [-24.0, 24.0, -50.0, 50.0, -90.0, 90.0];
const PITCHES_DEG: [f32; 4] = [-13.0, -28.0, -50.0, -80.0];

#[derive(Clone, Copy, Debug, PartialEq)]
struct OrbitPose {
    pivot: Vec3,
    look: Angles,
    distance_m: f32,
}

#[derive(Clone, Default)]
pub struct Orbit {
    pose: Option<OrbitPose>,
    mode: OrbitMode,
    /// The pose that the last framing gave.
    framed: Option<OrbitPose>,
}

#[derive(Clone, Copy, Default)]
enum OrbitMode {
    #[default]
    Starting,
    /// Eased on the view's own clock, so a paused view needs no repaint and an export repeats exactly.
    Following {
        at: Instant,
    },
    /// Waits for the next frame, which knows the pane's shape and the map.
    Framing {
        center: Vec3,
        radius_m: f32,
        from: Option<Vec3>,
    },
    Held,
}

impl OrbitPose {
    fn camera(&self) -> Camera {
        Camera {
            eye: self.pivot - self.look.direction() * self.distance_m,
            aim: self.look,
            roll_deg: 0.0,
            fov_deg: FOV_DEG,
        }
    }

    /// The nearest pose with this look that has every point in view, with `margin_m` around it.
    fn fitting(points: &[Vec3], margin_m: f32, look: Angles, aspect: f32) -> Self {
        let lens = Lens::new(&Self { pivot: Vec3::ZERO, look, distance_m: 0.0 }.camera(), aspect);
        let slope = lens.slope * 0.86;
        // Each side of the frustum is pushed in until it touches a point.
        let (mut low, mut high, mut depth) = (Vec2::INFINITY, Vec2::NEG_INFINITY, 0.0);
        for local in points.iter().map(|point| lens.local(*point)) {
            let room = slope * local.z + margin_m;
            (low, high) = (low.min(local.truncate() - room), high.max(local.truncate() + room));
            depth += local.z / points.len() as f32;
        }
        let back = ((high - low) / (2.0 * slope)).max_element();
        Self {
            pivot: lens.rotation * low.midpoint(high).extend(depth),
            look,
            distance_m: (back - depth).max(NEAREST_M),
        }
    }

    /// The first of the usual angles around `yaw_deg` from which no wall hides any of `points`, or else a usual one.
    fn showing(view: &View, points: &[Vec3], margin_m: f32, yaw_deg: f32, aspect: f32) -> Result<Self, Self> {
        let looks = PITCHES_DEG.into_iter().flat_map(|pitch| TURNS_DEG.map(|turn| Angles::new(yaw_deg + turn, pitch)));
        let fit = |look| Self::fitting(points, margin_m, look, aspect);
        let clear = |pose: &Self| points.iter().all(|point| view.rules.world.is_clear(pose.camera().eye, *point, &[]));
        looks.map(fit).find(clear).ok_or_else(|| fit(Angles::new(yaw_deg + TURNS_DEG[0], PITCHES_DEG[1])))
    }

    /// In an imported level, which has ceilings, it comes nearer until it is in the same room as its pivot.
    fn indoors(self, view: &View) -> Self {
        let world = &view.rules.world;
        let wall = world.level().and_then(|_| world.first_hit(self.pivot, -self.look.direction(), self.distance_m));
        Self { distance_m: wall.map_or(self.distance_m, |(meters, _)| (meters * 0.9).max(NEAREST_M)), ..self }
    }

    fn toward(self, goal: Self, share: f32) -> Self {
        Self {
            pivot: self.pivot.lerp(goal.pivot, share),
            look: self.look + self.look.turn_to(goal.look) * share,
            distance_m: self.distance_m + (goal.distance_m - self.distance_m) * share,
        }
    }
}

impl Orbit {
    fn is_following(&self) -> bool {
        matches!(self.mode, OrbitMode::Starting | OrbitMode::Following { .. })
    }

    /// Whether [`Self::reset`] would change anything.
    pub fn has_strayed(&self, view: &View) -> bool {
        !self.is_following() && self.pose != self.home(view)
    }

    /// Back to following the players or, with nobody in view, to what was last framed.
    pub fn reset(&mut self, view: &View) {
        self.pose = self.home(view);
        self.mode = if self.pose.is_some() { OrbitMode::Held } else { OrbitMode::Starting };
    }

    fn home(&self, view: &View) -> Option<OrbitPose> {
        self.framed.filter(|_| view.bodies.is_empty() && view.me.is_none())
    }

    /// `from` is a place to look from, roughly. Without it the camera keeps its direction.
    pub fn frame(&mut self, center: Vec3, radius_m: f32, from: Option<Vec3>) {
        if center.is_finite() && radius_m.is_finite() {
            self.mode = OrbitMode::Framing { center, radius_m: radius_m.max(0.05), from };
        }
    }

    /// Looks steeply down on all of the box between two corners, whatever is in the way.
    pub fn overlook(&mut self, [low, high]: [Vec3; 2], aspect: f32) {
        let corners = [0, 1, 2, 3, 4, 5, 6, 7]
            .map(|bits| Vec3::select(BVec3::from([1, 2, 4].map(|bit| bits & bit != 0)), high, low));
        let pose = Some(OrbitPose::fitting(&corners, 0.0, Angles::new(0.0, -62.0), aspect));
        *self = Self { pose, mode: OrbitMode::Held, framed: pose };
    }

    pub fn camera(&mut self, view: &View, aspect: f32) -> Camera {
        let pose = match (self.mode, self.pose) {
            (OrbitMode::Held, Some(pose)) => pose,
            (OrbitMode::Framing { center, radius_m, from }, before) => {
                self.mode = OrbitMode::Held;
                *self.framed.insert(match (from, before) {
                    (None, Some(before)) => OrbitPose::fitting(&[center], radius_m, before.look, aspect),
                    _ => OrbitPose::showing(
                        view,
                        &[center],
                        radius_m,
                        from.map_or(0.0, |from| Angles::of(center - from).yaw),
                        aspect,
                    )
                    .unwrap_or_else(|hidden| hidden.indoors(view)),
                })
            }
            (mode, before) => {
                self.mode = OrbitMode::Following { at: view.time };
                let goal = on_players(view, aspect);
                match (mode, before) {
                    (OrbitMode::Following { at }, Some(before)) if at != view.time => {
                        before.toward(goal, 1.0 - (-(view.time - at).abs().secs_f32() / EASE_S).exp())
                    }
                    (OrbitMode::Following { .. }, Some(before)) => before,
                    _ => goal,
                }
            }
        };
        self.pose.insert(pose).camera()
    }

    /// Drag turns; the right or middle button, or Shift, pans; the wheel zooms; a double click frames a body.
    pub fn steer(&mut self, ui: &Ui, response: &Response, view: &View) {
        let Some(before) = self.pose else { return };
        let (mut pose, rect, drag) = (before, response.rect, response.drag_delta());
        let lens = Lens::new(&pose.camera(), rect.aspect_ratio());
        if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
            pose.look = Angles::new(
                wrap_deg(pose.look.yaw + drag.x * DEGREES_PER_POINT),
                pose.look.pitch - drag.y * DEGREES_PER_POINT,
            )
            .normalized();
        } else if response.dragged() {
            pose.pivot += lens.rotation
                * Vec3::new(-drag.x, drag.y, 0.0)
                * (2.0 * lens.slope.y * pose.distance_m / rect.height());
        }
        if response.hovered() {
            let (scroll, pinch) =
                ui.input_mut(|input| (std::mem::take(&mut input.smooth_scroll_delta).y, input.zoom_delta()));
            if scroll != 0.0 || pinch != 1.0 {
                pose.distance_m = (pose.distance_m * (-scroll / 300.0).exp() / pinch).clamp(NEAREST_M, FARTHEST_M);
            }
        }
        if drag != eframe::egui::Vec2::ZERO || pose.distance_m != before.distance_m {
            (self.pose, self.mode) = (Some(pose), OrbitMode::Held);
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.double_clicked()) {
            let at = (pointer - rect.center()) / rect.size() * 2.0;
            let off = |center: &Vec3| lens.project(*center).map_or(f32::MAX, |on| on.distance(Vec2::new(at.x, -at.y)));
            let bodies =
                view.bodies.iter().map(|body| Bounds::around(body.shapes.iter().copied()).to_shape().center().into());
            let me = view.me.iter().map(|me| me.body.motion.position + Vec3::Y * 0.9);
            match bodies
                .chain(me)
                .min_by(|one, other| off(one).total_cmp(&off(other)))
                .filter(|center| off(center) < 0.4)
            {
                Some(center) => self.frame(center, 1.2, None),
                None => self.reset(view),
            }
        }
    }
}

/// Over the first player's shoulder, toward the rest.
fn on_players(view: &View, aspect: f32) -> OrbitPose {
    let mut states: Vec<_> =
        view.bodies.iter().map(|body| &body.state).chain(view.me.iter().map(|me| &me.body)).collect();
    states.sort_by_key(|state| state.key.player);
    let mut feet: Vec<Vec3> = states.iter().map(|state| state.motion.position).collect();
    if feet.is_empty() {
        feet.extend(view.rules.map.spawns.iter().take(2).map(|spawn| Vec3::from(spawn.position)));
    }
    let line = feet.last().zip(feet.first()).map_or(Vec3::ZERO, |(last, first)| last - first).with_y(0.0);
    let height_m = view.rules.characters[0].eye_m.max(view.rules.characters[1].eye_m);
    let points: Vec<Vec3> =
        feet.iter().flat_map(|feet| [0.3, 1.0].map(|share| feet + Vec3::Y * height_m * share)).collect();
    let all = OrbitPose::showing(view, &points, 0.85, Angles::of(line.normalize_or(Vec3::NEG_Z)).yaw, aspect);
    match (all, states.first().filter(|_| view.rules.world.level().is_some())) {
        // Players in different rooms cannot be shown together.
        (Err(_), Some(first)) => {
            let look = Angles::new(first.motion.look.yaw + TURNS_DEG[0], PITCHES_DEG[0]);
            let pivot = view.rules.eye_of(first);
            OrbitPose { pivot, look, distance_m: OVER_THE_SHOULDER_M }.indoors(view)
        }
        (Ok(pose) | Err(pose), _) => pose,
    }
}
