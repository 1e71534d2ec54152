//! The 3D viewport that every workspace uses, and the user's hands on it.
//!
//! A [`Viewport`] shows a [`SceneView`]. A [`Controller`] turns mouse, keys and gamepads into the game's input.

mod control;
mod hud;
mod inset;
mod labels;
mod offscreen;
mod orbit;
mod scene;
mod screen;
mod shot;
mod shown;
mod zones;

pub use control::{
    Bindings, Control, Controller, Rebinding, RecordedMotion, bindings_table, device_picker, drift_meter, keys,
    on_screen_stick, zoomed,
};
use eframe::egui::{Align2, Color32, Rect, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use eframe::egui_wgpu::RenderState;
use glam::Vec3;
use hitlab_render::{Decals, Lens, Picture};
use hitlab_sim::game::body::{BodyState, PlayerId};
use hitlab_sim::game::view::{Camera, View};
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::time::Instant;
use hud::{HudFrame, KillLog};
pub use inset::Inset;
use inset::Magnifier;
pub use labels::{grenade_icon, money};
pub use offscreen::Offscreen;
pub use orbit::Orbit;
pub use scene::SceneView;
use screen::ViewportTexture;
use shot::ShotLegend;
pub use shown::ShownViewport;
#[cfg(test)]
pub use {
    control::{InputDevice, Switch},
    shot::marks as shot_marks,
};

use super::ui::{self, Icon, color, font, space};

const NO_LEVEL: &str = "Level too large to be kept in a clip";

/// Keep one for each pane: it holds that pane's image and its orbiting camera.
#[derive(Default)]
pub struct Viewport {
    screen: ViewportTexture,
    magnifier: Magnifier,
    pub orbit: Orbit,
    decals: Decals,
    kills: KillLog,
    /// The weapon slot that is being drawn, and when that began.
    drawing: Option<(u8, Instant)>,
}

impl Viewport {
    /// Fills what is left of `ui`. Without a graphics adapter it shows all but the 3D image.
    pub fn show(&mut self, ui: &mut Ui, gpu: Option<&RenderState>, mut scene: SceneView) -> ShownViewport {
        let (view, orbiting) = (scene.view, scene.is_orbiting());
        let sense = if orbiting { Sense::CLICK | Sense::DRAG } else { Sense::CLICK };
        let (rect, response) = ui.allocate_exact_size(ui.available_size().max(vec2(8.0, 8.0)), sense);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, scene.name()));

        let mut picture = if orbiting {
            self.orbit.steer(ui, &response, view);
            Picture::from(view, self.orbit.camera(view, rect.aspect_ratio()))
        } else {
            let camera = scene.fov_deg.map_or(view.camera, |fov_deg| widened(view, fov_deg));
            Picture { camera, drawn: self.drawn(view), ..Picture::own(view) }
        };
        self.decals.follow(view, scene.settings.feedback.decals as usize);
        self.kills.follow(view, &scene.settings.kill_feed);
        (picture.feedback, picture.decals) = (scene.settings.feedback, Some(&self.decals));
        (picture.marks, picture.cut_m) = (std::mem::take(&mut scene.marks), scene.cut_m);
        picture.marks.extend(scene.shot.into_iter().flat_map(|record| shot::marks(record, picture.camera.eye)));

        let painter = ui.painter_at(rect);
        match gpu {
            Some(gpu) => self.screen.paint(&painter, gpu, rect, &picture),
            None => {
                painter.rect_filled(rect, 0.0, color::WELL);
                let place = rect.center() - vec2(0.0, rect.height() / 4.0);
                painter.text(place, Align2::CENTER_CENTER, "No graphics adapter", font::body(), color::TEXT_WEAK);
            }
        }
        let shown = ShownViewport { response, lens: Lens::new(&picture.camera, rect.aspect_ratio()) };
        if let Some(profile) = scene.zones.filter(|_| !orbiting) {
            zones::paint(&painter, &shown, view, profile);
        }
        let hud = scene.hud.then(|| HudFrame::new(&painter, &shown, &scene));
        let corner = hud.as_ref().map_or(rect, HudFrame::below_the_corner);
        let explained = scene.shot.filter(|_| hud.as_ref().is_none_or(|hud| !hud.has_banner()));
        let legend = explained.map(|record| ShotLegend::new(&painter, corner, record));
        let legend_rect = legend.as_ref().map(|legend| legend.rect);
        let mut taken: Vec<Rect> = legend_rect.into_iter().collect();
        taken.extend(hud.iter().flat_map(HudFrame::crowded_corners));
        let room = hud.as_ref().map_or(rect, HudFrame::above_the_cards);
        let inset = if orbiting { Inset::Nothing } else { scene.inset };
        if let Some(plan) = self.magnifier.plan(inset, &shown, view, room, &taken) {
            self.magnifier.paint(&painter, gpu, &plan, &picture);
            // A frame around the enemy would find them for the player.
            if scene.hands.is_none() {
                plan.frame_the_source(&painter);
            }
        }
        hud.iter().for_each(HudFrame::paint_behind);
        legend.into_iter().for_each(|legend| painter.extend(legend.shapes));
        if let Some(hud) = hud.as_ref().filter(|_| orbiting) {
            let taken = legend_rect.into_iter().chain(hud.score_rect()).chain(hud.feed_rects(&self.kills));
            labels::paint_names(&painter, &shown, &picture, taken.collect());
        }
        let hint = if view.rules.map.lacks_its_level() { NO_LEVEL } else { scene.hint };
        labels::paint_hint(&painter, rect, hint, hud.as_ref().and_then(HudFrame::corner_size));
        hud.iter().for_each(|hud| hud.paint(&self.kills));
        if orbiting && self.orbit.has_strayed(view) && ui.is_enabled() {
            self.reset_button(ui, rect, view);
        }
        shown
    }

    /// Turns the orbiting camera to a point, with `radius_m` around it in view.
    pub fn frame(&mut self, point: Vec3, radius_m: f32) {
        self.orbit.frame(point, radius_m, None);
    }

    /// Shows a shot's ghosts close up, from nearly where it came.
    pub fn frame_shot(&mut self, record: &ShotRecord) {
        if let Some((center, radius_m)) = shot::extent(record) {
            self.orbit.frame(center, radius_m, record.claim().map(|claim| claim.origin));
        }
    }

    /// Keeps every player in view, until the user moves the camera.
    pub fn frame_players(&mut self) {
        self.orbit = Orbit::default();
    }

    /// A view says only that a loaded weapon is not ready yet, so its draw is timed from when that was first seen.
    fn drawn(&mut self, view: &View) -> f32 {
        let loaded = view.me.as_ref().filter(|me| me.ammo.reloading.is_none() && me.ammo.magazine != Some(0));
        self.drawing = loaded.filter(|me| me.body.alive && !me.ready).map(|me| {
            let same = self.drawing.filter(|(slot, since)| *slot == me.body.slot && *since <= view.time);
            same.unwrap_or((me.body.slot, view.time))
        });
        let draw_ms = view.weapon().handling.draw_ms;
        self.drawing.filter(|_| draw_ms > 0.0).map_or(1.0, |(_, since)| (view.time - since).ms() as f32 / draw_ms)
    }

    fn reset_button(&mut self, ui: &mut Ui, rect: Rect, view: &View) {
        let place = Align2::RIGHT_BOTTOM
            .align_size_within_rect(eframe::egui::Vec2::splat(space::CONTROL), rect.shrink(space::GAP));
        ui.painter().rect_filled(place, space::RADIUS, labels::BACKING);
        if ui::icon_button(&mut ui.new_child(UiBuilder::new().max_rect(place)), Icon::Focus, "Reset the camera")
            .clicked()
        {
            self.orbit.reset(view);
        }
    }
}

/// The view's camera with another field of view from the hip. ADS magnifies as much as before.
fn widened(view: &View, fov_deg: f32) -> Camera {
    let zoomed = |body: &BodyState| 1.0 + (view.rules.held_by(body).ads.zoom - 1.0) * body.motion.ads;
    let zoom = hitlab_render::behind_the_eyes(view).map_or(1.0, zoomed);
    Camera { fov_deg: 2.0 * ((fov_deg.to_radians() / 2.0).tan() / zoom).atan().to_degrees(), ..view.camera }
}

/// A player's color, as their figure wears it.
pub fn player_color(player: PlayerId) -> Color32 {
    let [red, green, blue, _] = hitlab_render::color::player(player).0;
    Color32::from_rgb(red, green, blue)
}
