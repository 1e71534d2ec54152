//! A viewport on one player's screen in the session's game. A click takes control of that player.

use eframe::egui::Ui;

use super::Context;
use crate::editor::viewport::{Scene, Shown, Viewport};
use crate::game::body::PlayerId;

/// What is drawn over the game.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overlays {
    /// The inspected shot's three poses.
    pub shot: bool,
    /// The aim profile's assist zones.
    pub zones: bool,
    /// Leaves out the line on how to take control, until the pointer is over the viewport.
    pub quiet: bool,
}

#[derive(Default)]
pub struct LiveView {
    viewport: Viewport,
    pub overlays: Overlays,
}

impl LiveView {
    /// Fills the pane.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, player: PlayerId) -> Shown {
        let session = &*cx.session;
        let Some(view) = session.sim().view(player) else {
            let view = session.sim().server_view();
            return self.viewport.show(ui, cx.gpu, Scene::new(&view).hint("Joining the server…"));
        };
        let elsewhere =
            session.watched().is_some() || session.controlled().is_some_and(|controlled| controlled != player);
        let quiet = self.overlays.quiet && session.controlled().is_none() && !ui.rect_contains_pointer(ui.max_rect());
        // The poses of a shot at this player would stand around the camera.
        let shot = session.overlaid_shot().filter(|shot| self.overlays.shot && shot.id.player == player);
        let scene = Scene::new(view).shot(shot).hint(if elsewhere || quiet { "" } else { session.controller.hint() });
        let scene = if self.overlays.zones { scene.zones(&session.sim().setup().profile) } else { scene };
        let shown = self.viewport.show(ui, cx.gpu, scene);
        if shown.response.clicked() {
            cx.session.take_control(player, ui.ctx());
        }
        shown
    }
}
