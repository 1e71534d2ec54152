//! The three viewports: each player's screen, with the kill cam when that player dies, and the server's world.

use eframe::egui::Ui;

use crate::editor::replay::KillCam;
use crate::editor::shell::{Command, Context, LiveView};
use crate::editor::ui::{self, Icon};
use crate::editor::viewport::{Scene, Viewport};
use crate::game::body::{PlayerId, SHOOTER};
use crate::time::{Span, ms};

/// A death that the game has run this far past gets no kill cam.
const STALE: Span = ms(1000);

pub struct PlayerScreen {
    player: PlayerId,
    live: LiveView,
    kill_cam: KillCam,
    shows_kill_cam: bool,
}

impl PlayerScreen {
    pub fn new(player: PlayerId) -> Self {
        let mut live = LiveView::default();
        (live.overlays.shot, live.overlays.quiet) = (player == SHOOTER, player != SHOOTER);
        Self { player, live, kill_cam: KillCam::default(), shows_kill_cam: true }
    }

    pub fn update(&mut self, cx: &Context) {
        let now = cx.session.sim().now();
        let death = cx.session.fresh_kills().iter().rfind(|clip| clip.victim == self.player && now - clip.end < STALE);
        if let Some(clip) = death.filter(|_| self.shows_kill_cam && cx.shown) {
            self.kill_cam.play(clip.clone());
        }
        let alive = cx.session.sim().world().body(self.player).is_some_and(|body| body.alive);
        if !self.shows_kill_cam || (alive && cx.session.controlled() == Some(self.player)) {
            self.kill_cam.stop();
        }
    }

    /// Laid out from the right.
    pub fn controls(&mut self, ui: &mut Ui, cx: &mut Context, title: &'static str) {
        if ui::icon_button(ui, Icon::Maximize, &format!("{title}: full screen (F11 comes back)")).clicked() {
            cx.emit(Command::FullScreen(Some(title)));
        }
        ui::icon_toggle(ui, Icon::Clapperboard, &format!("{title}: kill cam on death"), &mut self.shows_kill_cam);
        ui::icon_toggle(
            ui,
            Icon::Layers,
            &format!("{title}: the inspected shot's poses"),
            &mut self.live.overlays.shot,
        );
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        if self.kill_cam.is_playing() {
            self.kill_cam.show(ui, cx);
        } else {
            self.live.show(ui, cx, self.player);
        }
    }
}

pub struct ServerScreen {
    viewport: Viewport,
    shows_shot: bool,
    shows_bounds: bool,
}

impl Default for ServerScreen {
    fn default() -> Self {
        Self { viewport: Viewport::default(), shows_shot: true, shows_bounds: false }
    }
}

impl ServerScreen {
    /// Laid out from the right.
    pub fn controls(&mut self, ui: &mut Ui, cx: &Context) {
        ui::icon_toggle(ui, Icon::Box, "Server: the history's bounds", &mut self.shows_bounds);
        ui::icon_toggle(ui, Icon::Layers, "Server: the inspected shot's poses", &mut self.shows_shot);
        let inspected = cx.session.inspected();
        let focus = ui.add_enabled(
            inspected.is_some(),
            ui::Button::icon_only(Icon::ScanSearch, "Server: go to the inspected shot"),
        );
        if let Some(evidence) = inspected.filter(|_| focus.clicked()) {
            self.viewport.frame_shot(&evidence.shot);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &Context) {
        let (sim, shot) = (cx.session.sim(), cx.session.overlaid_shot().filter(|_| self.shows_shot));
        let (view, bounds) = (sim.server_view(), if self.shows_bounds { sim.history_bounds() } else { Vec::new() });
        self.viewport.show(ui, cx.gpu, Scene::new(&view).shot(shot).bounds(bounds));
    }
}
