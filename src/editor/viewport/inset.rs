//! The magnified inset of a first-person view, which follows a target too far off to be made out.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Align2, Color32, Painter, Rect, Stroke, StrokeKind, Vec2, vec2};
use eframe::egui_wgpu::RenderState;
use glam::Vec3;
use hitlab_render::{Lens, Picture};
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::sight;
use hitlab_sim::game::view::{BodyView, Camera, View};

use super::labels::{BACKING, tag};
use super::screen::ViewportTexture;
use super::shown::ShownViewport;
use crate::editor::ui::{color, font, space};

/// The inset's side, as the lesser of these shares of the pane's width and height, and its limits in points.
const SHARES: Vec2 = vec2(0.28, 0.4);
const SIDES: [f32; 2] = [56.0, 280.0];
/// How much of the world the inset spans, in heights of the target's eye.
const SPAN: f32 = 1.4;
/// It opens at the first magnification and closes under the second, so that it does not flicker.
const OPENS_AT: f32 = 1.7;
const CLOSES_AT: f32 = 1.4;
/// Another target takes the inset once it is this many times nearer to the crosshair.
const LOYALTY: f32 = 2.0;

/// What a first-person view magnifies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Inset {
    /// The enemy in sight that is nearest to the crosshair.
    #[default]
    FarTarget,
    /// This much of the world around a point, in sight or not.
    Around { center: Vec3, span_m: f32 },
    /// For a player who is being measured, and whom it would help.
    Nothing,
}

#[derive(Default)]
pub struct Magnifier {
    screen: ViewportTexture,
    followed: Option<PlayerId>,
    is_open: bool,
}

/// Where an inset goes in this frame, and what it looks at.
pub struct InsetPlan {
    pub place: Rect,
    /// What it shows of the main picture.
    source: Rect,
    camera: Camera,
    distance_m: f32,
}

impl Magnifier {
    /// `room` is the part of the pane that the HUD's cards leave, and `taken` is what else it keeps clear of.
    pub fn plan(
        &mut self,
        inset: Inset,
        shown: &ShownViewport,
        view: &View,
        room: Rect,
        taken: &[Rect],
    ) -> Option<InsetPlan> {
        let (pane, least) = (shown.response.rect, if std::mem::take(&mut self.is_open) { CLOSES_AT } else { OPENS_AT });
        let (center, span_m) = match inset {
            Inset::FarTarget => self.follow(shown, view).map(|body| extent(view, body))?,
            Inset::Around { center, span_m } => (center, span_m),
            Inset::Nothing => return None,
        };
        let (toward, side) = (center - shown.lens.eye, (pane.size() * SHARES).min_elem().min(SIDES[1]).round());
        let slope = span_m / 2.0 / toward.length();
        let source =
            Rect::from_center_size(shown.project(center)?, Vec2::splat(slope / shown.lens.slope.y * pane.height()));
        if side < SIDES[0] || side < source.height() * least {
            return None;
        }
        let corners = [Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM];
        let mut places =
            corners.into_iter().map(|it| it.align_size_within_rect(Vec2::splat(side), room.shrink(space::GAP)));
        let place = places.find(|place| taken.iter().chain([&source]).all(|other| !other.intersects(*place)))?;
        // A camera's field of view is across a 16:9 screen.
        let fov_deg = 2.0 * (slope * 16.0 / 9.0).atan().to_degrees();
        let camera = Camera { aim: Angles::of(toward), fov_deg, ..view.camera };
        self.is_open = true;
        Some(InsetPlan { place, source, camera, distance_m: toward.length() })
    }

    /// With nobody else in sight it stays on whom it followed as they fall.
    fn follow<'a>(&mut self, shown: &ShownViewport, view: &'a View) -> Option<&'a BodyView> {
        let pane = shown.response.rect;
        let is_followed = |body: &BodyView| Some(body.state.key.player) == self.followed;
        let fallen = view.bodies.iter().filter(|body| !body.state.alive && is_followed(body));
        let on_screen = view.targets().chain(fallen).filter_map(|body| {
            let at = shown.project(extent(view, body).0).filter(|at| pane.contains(*at))?;
            let off = at.distance(pane.center()) / if is_followed(body) { LOYALTY } else { 1.0 };
            Some((if body.state.alive { off } else { f32::INFINITY }, body))
        });
        let mut on_screen: Vec<_> = on_screen.collect();
        on_screen.sort_by(|one, other| one.0.total_cmp(&other.0));
        let is_in_sight =
            |body: &&BodyView| sight::reaches(&view.rules.world, &view.doors, view.camera.eye, &body.shapes);
        let body = on_screen.into_iter().map(|(_, body)| body).find(is_in_sight);
        self.followed = body.map(|body| body.state.key.player);
        body
    }

    pub fn paint(&mut self, painter: &Painter, gpu: Option<&RenderState>, plan: &InsetPlan, main: &Picture) {
        let InsetPlan { place, source, camera, distance_m } = *plan;
        match gpu {
            Some(gpu) => self.screen.paint(painter, gpu, place, &Picture { camera, is_detail: true, ..main.clone() }),
            None => _ = painter.rect_filled(place, 0.0, color::FIELD),
        }
        if let Some(aim) = Lens::new(&camera, 1.0).project(camera.eye + main.camera.aim.direction() * distance_m) {
            let at = place.center() + vec2(aim.x, -aim.y) * place.size() / 2.0;
            painter.with_clip_rect(place).circle(at, 2.5, Color32::WHITE, (1.0, Color32::BLACK));
        }
        painter.rect_stroke(place, 0.0, Stroke::new(3.0, BACKING), StrokeKind::Outside);
        painter.rect_stroke(place, 0.0, Stroke::new(1.0, color::TEXT), StrokeKind::Inside);
        let words = format!("{distance_m:.0} m · {:.0}×", place.height() / source.height());
        let label = LayoutJob::simple_singleline(words, font::small(), color::TEXT_STRONG);
        if place.width() >= 120.0 {
            tag(painter, place.left_bottom() + vec2(2.0, -2.0), Align2::LEFT_BOTTOM, label);
        }
    }
}

impl InsetPlan {
    /// Marks on the main picture what the inset shows.
    pub fn frame_the_source(&self, painter: &Painter) {
        painter.rect_stroke(self.source, 0.0, (1.0, Color32::from_white_alpha(110)), StrokeKind::Outside);
    }
}

/// The middle of a standing body, and how much of the world shows all of it.
fn extent(view: &View, body: &BodyView) -> (Vec3, f32) {
    let eye_m = view.character_of(body).eye_m;
    (body.state.motion.position + Vec3::Y * eye_m * 0.52, eye_m * SPAN)
}
