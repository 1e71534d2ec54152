//! A viewport on one player's screen in the live game. A click takes control of that player.

mod buy_menu;
pub mod figures;

use eframe::egui::{Rect, Ui};
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::view::View;

pub use self::buy_menu::BuyMenu;
use crate::editor::preferences::Preferences;
use crate::editor::session::PlayParts;
use crate::editor::viewport::{SceneView, ShownViewport, Viewport};
use crate::editor::voice;
use crate::editor::workspace::Context;
use crate::platform::sound::{Ears, SoundCue, Speaker};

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
    listener: Ears,
    buy_menu: BuyMenu,
    pub overlays: Overlays,
}

impl LiveView {
    /// Fills the pane.
    pub fn show(&mut self, ui: &mut Ui, parts: &mut PlayParts, cx: &Context, player: PlayerId) -> ShownViewport {
        let (game, player) = (&*parts.game, parts.game.on_screen(player));
        let Some(view) = game.view(player) else {
            let view = game.server_view();
            return self.viewport.show(ui, cx.gpu, SceneView::new(&view).hint("Joining the server…"));
        };
        let elsewhere = !game.is_playable() || game.controlled().is_some_and(|controlled| controlled != player);
        let quiet = self.overlays.quiet && game.controlled().is_none() && !ui.rect_contains_pointer(ui.max_rect());
        // The poses of a shot at this player would stand around the camera.
        let shot = game.overlaid_shot().filter(|shot| self.overlays.shot && shot.id.player == player);
        let played = game.controlled() == Some(player);
        // They show through walls, which is no way to play a match.
        let shot = shot.filter(|_| !played || view.match_view.is_none());
        let scene = SceneView::new(view).shot(shot).hint(if elsewhere || quiet { "" } else { game.controller.hint() });
        let scene = scene.settings(parts.hud);
        let fov_deg = parts.preferences.fov_deg.map(|deg| deg as f32);
        let scene = if played { scene.played(&game.controller, fov_deg) } else { scene };
        let scene = if self.overlays.zones { scene.zones(&game.setup().profile) } else { scene };
        let shown = self.viewport.show(ui, cx.gpu, scene);
        if player == game.seat() {
            voice::paint_speakers(ui, shown.response.rect, &game.voice);
        }
        if played {
            self.play(ui, parts, cx, &view.clone(), shown.response.rect);
        }
        if shown.response.clicked() {
            parts.game.controller.set_in_menu(false);
            parts.game.take_control(player, ui.ctx());
        }
        shown
    }

    fn play(&mut self, ui: &Ui, parts: &mut PlayParts, cx: &Context, view: &View, pane: Rect) {
        let PlayParts { game, hud, loadouts, speaker, preferences } = parts;
        let controller = &mut game.controller;
        controller.follow(view);
        self.buy_menu.show(ui, pane, view, controller, loadouts);
        play_sounds(self.listener.hear(view, hud), speaker, preferences, cx);
    }
}

pub fn play_sounds(cues: Vec<SoundCue>, speaker: &mut Speaker, preferences: &Preferences, cx: &Context) {
    let gain = preferences.gain();
    // An editor with no graphics adapter is one under test, and stays silent.
    if gain > 0.0 && cx.gpu.is_some() {
        speaker.play(cues.into_iter().map(|cue| cue.scaled(gain)).collect());
    }
}
