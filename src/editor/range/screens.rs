//! The three viewports: each player's screen, with the kill cam when that player dies, and the server's world.

use eframe::egui::{Align, Layout, Popup, Rect, ScrollArea, Ui, UiBuilder};
use hitlab_sim::game::body::{PlayerId, SHOOTER, VICTIM};
use hitlab_sim::game::matches::Team;
use hitlab_sim::time::{Span, ms};

use crate::editor::live_game::LiveGame;
use crate::editor::live_view::LiveView;
use crate::editor::replay::KillCam;
use crate::editor::session::PlayParts;
use crate::editor::ui::{self, Icon};
use crate::editor::viewport::{SceneView, Viewport};
use crate::editor::workspace::{Command, Context, Pane};

/// A death that the game has run this far past gets no kill cam.
const STALE: Span = ms(1000);
/// Online, the killer's view has first to be sent.
const STALE_ONLINE: Span = ms(4500);
/// Clear of the kill cam's bar.
const ABOVE_CONTROLS: f32 = 42.0;

pub struct PlayerScreen {
    player: PlayerId,
    live: LiveView,
    kill_cam: KillCam,
    shows_kill_cam: bool,
    /// Whether the last frame drew it. Behind another tab a kill cam would wait, and play long after its kill.
    was_drawn: bool,
    /// The game that a playing kill cam is of.
    game: [u32; 2],
}

impl PlayerScreen {
    pub fn new(player: PlayerId) -> Self {
        let mut live = LiveView::default();
        (live.overlays.shot, live.overlays.quiet) = (player == SHOOTER, player != SHOOTER);
        Self { player, live, kill_cam: KillCam::default(), shows_kill_cam: true, was_drawn: false, game: [0; 2] }
    }

    /// Whose screen this is now.
    pub fn player(&self, game: &LiveGame) -> PlayerId {
        let is_seated = game.is_online() || game.players().contains(&self.player);
        game.on_screen(if is_seated { self.player } else { VICTIM })
    }

    pub fn update(&mut self, game: &LiveGame, cx: &Context) {
        if std::mem::replace(&mut self.game, game.game_id()) != self.game {
            self.kill_cam.stop();
        }
        let (now, player) = (game.now(), self.player(game));
        let stale = if game.is_online() { STALE_ONLINE } else { STALE };
        let death = game.fresh_kills().iter().rfind(|clip| clip.victim == player && now - clip.end < stale);
        // Online the second pane lists the lobby.
        let is_shown = self.shows_kill_cam && (self.player == SHOOTER || !game.is_online());
        let is_in_view = std::mem::take(&mut self.was_drawn) && cx.shown;
        if let Some(clip) = death.filter(|_| is_shown && is_in_view) {
            self.kill_cam.play(clip.clone());
        }
        let alive = game.view(player).and_then(|view| view.me.as_ref()).is_some_and(|me| me.body.alive);
        if !is_shown || (alive && game.controlled() == Some(player)) {
            self.kill_cam.stop();
        }
    }

    /// Among more than two, for anyone but the first.
    pub fn player_picker(&mut self, ui: &mut Ui, game: &LiveGame) {
        let (others, shown) = (game.players().split_off(1), self.player(game));
        if others.len() > 1 {
            Popup::menu(&ui::icon_button(ui, Icon::Users, "Show another player's screen"))
                .accessible_name("Players")
                .show(|ui| {
                    ui.set_min_width(180.0);
                    ui.spacing_mut().item_spacing.y = 0.0;
                    ScrollArea::vertical().max_height(ui.spacing().combo_height).show(ui, |ui| {
                        for player in others {
                            let team = game.view(player).and_then(|view| view.team(player)).map_or("", Team::name);
                            if ui::menu_item(
                                ui,
                                (player == shown).then_some(Icon::Check),
                                &game.player_name(player),
                                team,
                            )
                            .clicked()
                            {
                                self.player = player;
                                self.kill_cam.stop();
                            }
                        }
                    });
                });
        }
    }

    /// Laid out from the right.
    pub fn controls(&mut self, ui: &mut Ui, cx: &mut Context, pane: impl Pane) {
        let title = pane.title();
        if ui::icon_button(ui, Icon::Maximize, &format!("{title}: full screen (Esc, then F11, comes back)")).clicked() {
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

    pub fn show(&mut self, ui: &mut Ui, parts: &mut PlayParts, cx: &mut Context) {
        self.was_drawn = true;
        if self.kill_cam.is_playing() {
            let pane = ui.available_rect_before_wrap();
            self.kill_cam.show(ui, parts.game, cx);
            self.offer_control(ui, parts.game, pane);
        } else {
            let player = self.player(parts.game);
            self.live.show(ui, parts, cx, player);
        }
    }

    /// A kill cam hides the live screen's line on how to take control.
    fn offer_control(&mut self, ui: &mut Ui, game: &mut LiveGame, pane: Rect) {
        if self.player != SHOOTER || game.controlled().is_some() || game.watched().is_some() {
            return;
        }
        let place = UiBuilder::new().max_rect(pane.with_max_y(pane.bottom() - ABOVE_CONTROLS));
        let mut over = ui.new_child(place.layout(Layout::bottom_up(Align::Center)));
        if over.add(ui::Button::new("Take control").icon(Icon::MousePointerClick)).clicked() {
            self.kill_cam.stop();
            game.take_control(self.player(game), ui.ctx());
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
    pub fn controls(&mut self, ui: &mut Ui, game: &LiveGame) {
        ui::icon_toggle(ui, Icon::Box, "Server: the history's bounds", &mut self.shows_bounds);
        ui::icon_toggle(ui, Icon::Layers, "Server: the inspected shot's poses", &mut self.shows_shot);
        let inspected = game.inspected();
        let focus = ui.add_enabled(
            inspected.is_some(),
            ui::Button::icon_only(Icon::ScanSearch, "Server: go to the inspected shot"),
        );
        if let Some(evidence) = inspected.filter(|_| focus.clicked()) {
            self.viewport.frame_shot(&evidence.shot);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, game: &LiveGame, cx: &Context) {
        let shot = game.overlaid_shot().filter(|_| self.shows_shot);
        let (view, bounds) = (game.server_view(), if self.shows_bounds { game.history_bounds() } else { Vec::new() });
        self.viewport.show(ui, cx.gpu, SceneView::new(&view).shot(shot).bounds(bounds));
    }
}
