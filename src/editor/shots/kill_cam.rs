//! The Kill cam pane: the seconds around a logged shot, on the shooter's screen and on the server.

use std::sync::Arc;

use eframe::egui::{Align, Layout, Rect, Ui, UiBuilder, Vec2, vec2};
use glam::Vec3;
use hitlab_import::shot_log::LoggedShot;
use hitlab_lab::shots::{BodyRole, LoggedScreen, Review, ShotPlayback};
use hitlab_render::{Color, Mark};
use hitlab_rewind::geometry::Bounds;
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::game::view::{Camera, View};
use hitlab_sim::replay::Evidence;
use hitlab_sim::time::{Span, ms};

use super::source::Log;
use super::stage::{LogLevel, ShotStage};
use crate::editor::documents::Library;
use crate::editor::replay::{caption, frame_time, scrubber, slowed_near_the_shot};
use crate::editor::ui::{self, Icon, Tone, color, space};
use crate::editor::viewport::{Inset, SceneView, Viewport};
use crate::editor::workspace::Context;

/// The shot's poses and ray stay up from just before it until this long after.
const OVERLAY_MS: [f64; 2] = [-1.0, 250.0];
/// Zoomed to the target, the shooter's screen is this wide at its distance.
const ZOOMED_WIDTH_M: f32 = 9.0;
/// The server's camera keeps this much around the target in view.
const IN_VIEW_M: f32 = 2.2;
const BAR_HEIGHT: f32 = 30.0;
const SEAM: f32 = 2.0;
const BYSTANDER: Color = Color::hex(0xb4b0a8);

pub struct LoggedKillCam {
    viewports: [Viewport; 2],
    shown: Option<ReplayedShot>,
    /// From the shot.
    at: Span,
    /// The time at which the server's camera was last put on the target.
    framed_at: Option<Span>,
    is_playing: bool,
    zooms: bool,
}

struct ReplayedShot {
    review: Arc<Review>,
    index: usize,
    playback: Option<ShotPlayback>,
    stage: ShotStage,
    evidence: Evidence,
}

impl Default for LoggedKillCam {
    fn default() -> Self {
        Self {
            viewports: Default::default(),
            shown: None,
            at: Span::ZERO,
            framed_at: None,
            is_playing: false,
            zooms: true,
        }
    }
}

impl LoggedKillCam {
    /// From the start, once it is shown.
    pub fn play(&mut self) {
        (self.at, self.is_playing) = (ms(-60_000), true);
    }

    fn follow(&mut self, review: &Arc<Review>, index: usize, level: &LogLevel) {
        let (shot, before) = (&review.log.shots[index], self.shown.take());
        let stage = level.stage(shot);
        // A live log is judged again and again, and its shot stays the same.
        let same = before
            .filter(|old| old.review.log.shots[old.index] == *shot && Arc::ptr_eq(&old.stage.rules, &stage.rules));
        if same.as_ref().is_some_and(|old| Arc::ptr_eq(&old.review, review)) {
            self.shown = same;
            return;
        }
        let evidence = stage.evidence(shot);
        if same.is_none() {
            let center = evidence
                .shot
                .drawn()
                .or(evidence.shot.tested())
                .and_then(|posed| posed.shapes.first().map(|shape| shape.center()));
            let from = stage.point(shot.rays[0].origin());
            self.viewports[1].orbit.frame(
                center.map_or(from, |center| Vec3::from(center) - Vec3::Y * 0.5),
                IN_VIEW_M,
                Some(from),
            );
            self.at = if self.is_playing { ms(-60_000) } else { Span::ZERO };
            self.framed_at = None;
        }
        self.shown = Some(ReplayedShot {
            review: Arc::clone(review),
            index,
            playback: ShotPlayback::of(&review.log, shot),
            stage,
            evidence,
        });
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context,
        log: Option<&Log>,
        level: &mut LogLevel,
        maps: &Library<Map>,
    ) {
        let Some((review, index)) = log.and_then(|log| Some((&log.review, log.shot?))) else {
            ui::empty_state(
                ui,
                Icon::Clapperboard,
                "No shot selected",
                "Click a shot to watch the seconds around it.",
                None,
            );
            return;
        };
        level.follow(&review.log, maps, cx);
        self.follow(review, index, level);
        let Some(shown @ ReplayedShot { playback: Some(playback), .. }) = &self.shown else {
            let purpose = "A kill cam needs the target's poses around the shot. Have your game log a pose for each \
                           body, 20 or 30 times a second.";
            ui::empty_state(ui, Icon::VideoOff, "No poses around this shot", purpose, None);
            return;
        };
        let [start, end] = playback.span_ms.map(|at_ms| Span::from_secs(at_ms / 1000.0));
        self.at = self.at.clamp(start, end);
        if self.is_playing {
            self.at = slowed_near_the_shot(self.at, frame_time(ui.ctx()));
            (self.at, self.is_playing) = if self.at < end { (self.at, true) } else { (Span::ZERO, false) };
            ui.ctx().request_repaint();
        }
        // A new shot's first framing chooses the direction, and waits for a frame to be drawn.
        if self.framed_at.replace(self.at).is_some_and(|before| before != self.at) {
            let bodies = playback.bodies(LoggedScreen::Server, self.at.ms());
            for (_, target) in bodies.iter().filter(|(role, _)| *role == BodyRole::Target) {
                let center = Bounds::around(shown.stage.shapes(&target.hitboxes)).to_shape().center();
                self.viewports[1].orbit.frame(center.into(), IN_VIEW_M, None);
            }
        }
        if let Some(caveat) = level.caveat() {
            ui::padded(ui, |ui| ui::banner(ui, Tone::Warning, &caveat, &[]));
        }
        let whole = ui.available_rect_before_wrap();
        let (pictures, bar) = whole.split_top_bottom_at_y(whole.bottom() - BAR_HEIGHT);
        let (left, right) = pictures.split_left_right_at_x((pictures.left() + 0.55 * pictures.width()).round());
        let tiles = [(LoggedScreen::Shooter, left.with_max_x(left.right() - SEAM)), (LoggedScreen::Server, right)];
        for ((screen, rect), viewport) in tiles.into_iter().zip(&mut self.viewports) {
            let mut tile = ui.new_child(UiBuilder::new().id_salt(screen as u8).max_rect(rect));
            shown.screen(&mut tile, cx, viewport, (playback, screen), self.at.ms(), self.zooms);
        }
        let builder = UiBuilder::new().max_rect(bar.shrink2(vec2(space::TIGHT, 0.0)));
        let mut controls = ui.new_child(builder.layout(Layout::left_to_right(Align::Center)));
        self.controls(&mut controls, [start, end], |ui| level.picker(ui, maps));
        ui.advance_cursor_after_rect(whole);
    }

    fn controls(&mut self, ui: &mut Ui, [start, end]: [Span; 2], level: impl FnOnce(&mut Ui)) {
        ui.spacing_mut().item_spacing.x = space::TIGHT;
        let (icon, name) =
            if self.is_playing { (Icon::Pause, "Hold the kill cam") } else { (Icon::Play, "Play the kill cam") };
        if ui::icon_button(ui, icon, name).clicked() {
            self.is_playing ^= true;
            self.at = if self.is_playing && (self.at == Span::ZERO || self.at >= end) { start } else { self.at };
        }
        if ui::icon_button(ui, Icon::Crosshair, "Go to the shot").clicked() {
            (self.at, self.is_playing) = (Span::ZERO, false);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            level(ui);
            ui::icon_toggle(ui, Icon::ZoomIn, "Zoom in on the target", &mut self.zooms);
            if let Some(at) = scrubber(ui, [start, end], self.at) {
                (self.at, self.is_playing) = (at, false);
            }
        });
    }
}

impl ReplayedShot {
    fn screen(
        &self,
        ui: &mut Ui,
        cx: &mut Context,
        viewport: &mut Viewport,
        (playback, screen): (&ShotPlayback, LoggedScreen),
        at_ms: f64,
        zooms: bool,
    ) {
        let (shot, is_own) = (&self.review.log.shots[self.index], screen == LoggedScreen::Shooter);
        let detail = match (screen, playback.is_recorded(screen)) {
            (LoggedScreen::Shooter, _) if !playback.has_aim() => "The log has no aim, so it looks along the shot",
            (LoggedScreen::Shooter, true) => "As its client drew it",
            (LoggedScreen::Shooter, false) => "The server's poses, at the time that it drew",
            (LoggedScreen::Server, true) => "Live poses",
            (LoggedScreen::Server, false) => "The client's poses, at the server's time",
        };
        let (ink, title) =
            if is_own { (color::SAW, shot.shooter.as_deref().unwrap_or("Shooter")) } else { (color::TRUTH, "Server") };
        caption(ui, ink, title, detail, &format!("{:+.2} s", at_ms / 1000.0));

        let [eye, look] = playback.camera(at_ms);
        let fov_deg = if zooms { zoomed_deg(shot) } else { Camera::default().fov_deg };
        let camera =
            Camera { eye: self.stage.point(eye), aim: Angles::of(self.stage.direction(look)), roll_deg: 0.0, fov_deg };
        let view = View { camera, ..View::empty(Arc::clone(&self.stage.rules)) };
        let mut scene = SceneView::new(&view).hud(false).through_camera(is_own).named(if is_own {
            "Shooter's viewport"
        } else {
            "Server's viewport"
        });
        for (role, pose) in
            playback.bodies(screen, at_ms).iter().filter(|(role, _)| !is_own || *role != BodyRole::Shooter)
        {
            let worn = match role {
                BodyRole::Shooter => hitlab_render::color::player(SHOOTER),
                BodyRole::Target => hitlab_render::color::player(VICTIM),
                BodyRole::Bystander => BYSTANDER,
            };
            if *role == BodyRole::Target && !pose.hitboxes.is_empty() {
                let Bounds { min, max, .. } = Bounds::around(self.stage.shapes(&pose.hitboxes));
                let (min, max) = (glam::Vec3::from(min), glam::Vec3::from(max));
                scene =
                    scene.inset(Inset::Around { center: min.midpoint(max), span_m: 1.3 * (max - min).max_element() });
            }
            for (part, shape) in pose.hitboxes.iter().zip(self.stage.shapes(&pose.hitboxes)) {
                let lighter = if part.zone == Zone::Head { 0.35 } else { 0.0 };
                scene = scene.mark(Mark::Solid { shape, color: worn.mixed(hitlab_render::color::WHITE, lighter) });
            }
        }
        let is_fresh = (OVERLAY_MS[0]..OVERLAY_MS[1]).contains(&at_ms);
        // In first person the poses would hide the very picture that is in question.
        let scene = scene.shot(Some(&*self.evidence.shot).filter(|_| is_fresh && !is_own));
        let rect = viewport.show(ui, cx.gpu, scene).response.rect;
        if is_own {
            crosshair(ui, rect, is_fresh);
        }
    }
}

fn zoomed_deg(shot: &LoggedShot) -> f32 {
    let origin = shot.rays[0].origin();
    let range_m = shot.drawn.iter().chain(&shot.tested).map(|part| part.shape.distance_to(origin)).fold(1.0, f32::max);
    (2.0 * (ZOOMED_WIDTH_M / 2.0 / range_m).atan().to_degrees()).clamp(2.0, Camera::default().fov_deg)
}

fn crosshair(ui: &Ui, rect: Rect, has_fired: bool) {
    let (painter, center) = (ui.painter_at(rect), rect.center());
    for (width, ink) in [(3.5, color::PANEL), (1.5, if has_fired { color::SAW } else { color::TEXT_STRONG })] {
        for way in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
            painter.line_segment([center + way * 4.0, center + way * 11.0], (width, ink));
        }
    }
}
