//! The killer's, the victim's and the server's screens of a clip, alone or side by side on one clock.

use std::sync::Arc;

use eframe::egui::{Rect, Ui, UiBuilder};
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::view::View;
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::replay::{Clip, PictureSource, Role};
use hitlab_sim::time::{Instant, Span, ms};

use super::caption::caption;
use crate::editor::ui::{self, Icon, color, space};
use crate::editor::viewport::{Orbit, SceneView, Viewport, player_color};
use crate::editor::workspace::Context;

/// How long a shot's three poses stay up after a screen has met it.
const OVERLAY_TIME: Span = ms(300);
const SEAM: f32 = 2.0;

/// What is shown of a clip, on screen or in an export.
#[derive(Clone)]
pub struct Framing {
    /// `None` shows all three.
    pub only: Option<Role>,
    /// Shifts each screen's clock so that all meet the shot at once.
    pub by_shot: bool,
    pub free_camera: bool,
    pub overlay: bool,
    /// Narrows the players' field of view.
    pub magnification: u8,
    pub shot: Option<Arc<ShotRecord>>,
}

/// One screen at one time.
pub struct Take<'a> {
    view: View,
    free_camera: bool,
    source: PictureSource,
    overlay: Option<&'a ShotRecord>,
}

#[derive(Default)]
pub struct Screens {
    pub framing: Framing,
    viewports: [Viewport; 3],
}

impl Default for Framing {
    fn default() -> Self {
        Self { only: None, by_shot: false, free_camera: false, overlay: true, magnification: 1, shot: None }
    }
}

impl Framing {
    /// The roles that are shown and that the clip has.
    pub fn roles(&self, clip: &Clip) -> Vec<Role> {
        let wanted = |role: &Role| self.only.is_none_or(|only| only == *role) && clip.source(*role).is_some();
        Role::ALL.into_iter().filter(wanted).collect()
    }

    /// How far a role's clock is ahead of the playhead.
    pub fn lead(&self, clip: &Clip, role: Role) -> Span {
        let shot = self.shot.as_ref().filter(|_| self.by_shot);
        shot.map_or(Span::ZERO, |shot| clip.moment_of(shot, role) - clip.fired_at(shot))
    }

    pub fn take(&self, clip: &Clip, role: Role, playhead: Instant) -> Option<Take<'_>> {
        let at = playhead + self.lead(clip, role);
        let mut view = clip.view(role, at)?;
        if self.magnification > 1 {
            let slope = (view.camera.fov_deg / 2.0).to_radians().tan() / f32::from(self.magnification);
            view.camera.fov_deg = 2.0 * slope.atan().to_degrees();
        }
        // In first person the poses would hide the very picture that is in question.
        let from_outside = self.free_camera || role == Role::Server;
        let is_fresh = |shot: &&ShotRecord| (Span::ZERO..OVERLAY_TIME).contains(&(at - clip.moment_of(shot, role)));
        let overlay = self.shot.as_deref().filter(|_| self.overlay && from_outside).filter(is_fresh);
        Some(Take { view, free_camera: self.free_camera, source: clip.source(role)?, overlay })
    }
}

impl Take<'_> {
    pub fn scene(&self) -> SceneView<'_> {
        let hud = self.source == PictureSource::Recorded || self.free_camera;
        SceneView::new(&self.view).orbit(self.free_camera).hud(hud).shot(self.overlay)
    }
}

/// What a role is called. Without a kill there is no killer.
pub fn role_name(clip: &Clip, role: Role) -> &'static str {
    match role {
        Role::Killer if clip.kill.is_none() => "Attacker",
        Role::Victim if clip.kill.is_none() => "Target",
        Role::Killer => "Killer",
        Role::Victim => "Victim",
        Role::Server => "Server",
    }
}

pub fn whose_screen(clip: &Clip, player: PlayerId) -> String {
    format!("{}'s screen", clip.name(player))
}

/// Whose picture a role's screen is.
pub fn provenance(clip: &Clip, role: Role) -> String {
    let own = || clip.viewer(role).map_or("Live poses".to_owned(), |player| whose_screen(clip, player));
    clip.source(role).and_then(PictureSource::caveat).unwrap_or_else(own)
}

impl Screens {
    pub fn cameras(&self) -> [Orbit; 3] {
        self.viewports.each_ref().map(|viewport| viewport.orbit.clone())
    }

    pub fn reset_cameras(&mut self) {
        self.viewports.iter_mut().for_each(Viewport::frame_players);
    }

    pub fn toolbar(&mut self, ui: &mut Ui, clip: &Clip) {
        let framing = &mut self.framing;
        ui::toolbar(ui, |ui| {
            let alone = Role::ALL.map(|role| (Some(role), role_name(clip, role)));
            ui::segmented(ui, "Screens shown", &mut framing.only, &[&[(None, "All")][..], &alone].concat());
            ui.add_space(space::TIGHT);
            ui.add_enabled_ui(framing.shot.is_some(), |ui| {
                ui::segmented(ui, "Align by", &mut framing.by_shot, &[(false, "By true time"), (true, "By the shot")])
                    .on_hover_text(
                        "Show one instant on all screens, or shift each so that all meet the selected shot at once",
                    );
            });
            ui.add_space(space::TIGHT);
            ui::icon_toggle(ui, Icon::Orbit, "Free camera", &mut framing.free_camera);
            ui::icon_toggle(ui, Icon::Layers, "Overlay the selected shot's poses", &mut framing.overlay);
            let steps = [(1, "Zoom 1×"), (2, "Zoom 2×"), (4, "Zoom 4×"), (8, "Zoom 8×")];
            ui::select(ui, "Magnification", &mut framing.magnification, &steps);
        });
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, clip: &Clip, playhead: Instant) {
        let roles = self.framing.roles(clip);
        if roles.is_empty() {
            ui::empty_state(
                ui,
                Icon::VideoOff,
                "Not recorded",
                "This clip was made without that screen's recording.",
                None,
            );
            return;
        }
        let whole = ui.available_rect_before_wrap();
        for (role, rect) in roles.iter().copied().zip(tiles(whole, roles.len())) {
            let Some(take) = self.framing.take(clip, role, playhead) else { continue };
            let mut tile = ui.new_child(UiBuilder::new().id_salt(role.name()).max_rect(rect));
            let lead = self.framing.lead(clip, role);
            let shift = if lead == Span::ZERO { String::new() } else { format!("{:+.0} ms", lead.ms()) };
            let ink = clip.viewer(role).map_or(color::TRUTH, player_color);
            caption(&mut tile, ink, role_name(clip, role), &provenance(clip, role), &shift);
            self.viewports[role as usize].show(&mut tile, cx.gpu, take.scene());
        }
        ui.advance_cursor_after_rect(whole);
    }
}

/// The first screen is the largest. Three stand in a row only where each still gets a landscape shape.
fn tiles(whole: Rect, count: usize) -> Vec<Rect> {
    let beside = |rect: Rect, share: f32| {
        let (left, right) = rect.split_left_right_at_fraction(share);
        [left.with_max_x(left.right().round() - SEAM), right.with_min_x(right.left().round())]
    };
    let stacked = |rect: Rect, share: f32| {
        let (top, bottom) = rect.split_top_bottom_at_fraction(share);
        [top.with_max_y(top.bottom().round()), bottom.with_min_y(bottom.top().round())]
    };
    match (count, whole.aspect_ratio()) {
        (..=1, _) => vec![whole],
        (2, 1.6..) => beside(whole, 0.5).into(),
        (2, _) => stacked(whole, 0.5).into(),
        (_, 3.3..) => {
            let [first, rest] = beside(whole, 1.0 / 3.0);
            [&[first][..], &beside(rest, 0.5)].concat()
        }
        (_, 1.9..) => {
            let [first, rest] = beside(whole, 0.6);
            [&[first][..], &stacked(rest, 0.5)].concat()
        }
        _ => {
            let [first, rest] = stacked(whole, 0.56);
            [&[first][..], &beside(rest, 0.5)].concat()
        }
    }
}
