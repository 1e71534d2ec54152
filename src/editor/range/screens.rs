//! The three viewports: each player's screen, with the kill cam when that player dies, and the server's world.

use eframe::egui::{Align, Layout, Popup, Rect, ScrollArea, Ui, UiBuilder};
use hitlab_sim::game::body::{PlayerId, SHOOTER, VICTIM};
use hitlab_sim::game::matches::Team;
use hitlab_sim::time::{Span, ms};

use crate::editor::replay::KillCam;
use crate::editor::shell::{Command, Context, LiveView, Session};
use crate::editor::ui::{self, Icon};
use crate::editor::viewport::{SceneView, Viewport};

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
    /// The game that a playing kill cam is of.
    game: [u32; 2],
}

impl PlayerScreen {
    pub fn new(player: PlayerId) -> Self {
        let mut live = LiveView::default();
        (live.overlays.shot, live.overlays.quiet) = (player == SHOOTER, player != SHOOTER);
        Self { player, live, kill_cam: KillCam::default(), shows_kill_cam: true, game: [0; 2] }
    }

    /// Whose screen this is now.
    pub fn player(&self, session: &Session) -> PlayerId {
        let is_seated = session.is_online() || session.players().contains(&self.player);
        session.on_screen(if is_seated { self.player } else { VICTIM })
    }

    pub fn update(&mut self, cx: &Context) {
        if std::mem::replace(&mut self.game, cx.session.game_id()) != self.game {
            self.kill_cam.stop();
        }
        let (now, player) = (cx.session.now(), self.player(cx.session));
        let stale = if cx.session.is_online() { STALE_ONLINE } else { STALE };
        let death = cx.session.fresh_kills().iter().rfind(|clip| clip.victim == player && now - clip.end < stale);
        // Online the second pane lists the lobby.
        let is_shown = self.shows_kill_cam && (self.player == SHOOTER || !cx.session.is_online());
        if let Some(clip) = death.filter(|_| is_shown && cx.shown) {
            self.kill_cam.play(clip.clone());
        }
        let alive = cx.session.view(player).and_then(|view| view.me.as_ref()).is_some_and(|me| me.body.alive);
        if !is_shown || (alive && cx.session.controlled() == Some(player)) {
            self.kill_cam.stop();
        }
    }

    /// Among more than two, for anyone but the first.
    pub fn player_picker(&mut self, ui: &mut Ui, session: &Session) {
        let (others, shown) = (session.players().split_off(1), self.player(session));
        if others.len() > 1 {
            Popup::menu(&ui::icon_button(ui, Icon::Users, "Show another player's screen"))
                .accessible_name("Players")
                .show(|ui| {
                    ui.set_min_width(180.0);
                    ui.spacing_mut().item_spacing.y = 0.0;
                    ScrollArea::vertical().max_height(ui.spacing().combo_height).show(ui, |ui| {
                        for player in others {
                            let team = session.view(player).and_then(|view| view.team(player)).map_or("", Team::name);
                            if ui::menu_item(
                                ui,
                                (player == shown).then_some(Icon::Check),
                                &session.player_name(player),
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
            let pane = ui.available_rect_before_wrap();
            self.kill_cam.show(ui, cx);
            self.offer_control(ui, cx, pane);
        } else {
            self.live.show(ui, cx, self.player(cx.session));
        }
    }

    /// A kill cam hides the live screen's line on how to take control.
    fn offer_control(&mut self, ui: &mut Ui, cx: &mut Context, pane: Rect) {
        if self.player != SHOOTER || cx.session.controlled().is_some() || cx.session.watched().is_some() {
            return;
        }
        let place = UiBuilder::new().max_rect(pane.with_max_y(pane.bottom() - ABOVE_CONTROLS));
        let mut over = ui.new_child(place.layout(Layout::bottom_up(Align::Center)));
        if over.add(ui::Button::new("Take control").icon(Icon::MousePointerClick)).clicked() {
            self.kill_cam.stop();
            cx.session.take_control(self.player(cx.session), ui.ctx());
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
        let (session, shot) = (&*cx.session, cx.session.overlaid_shot().filter(|_| self.shows_shot));
        let (view, bounds) =
            (session.server_view(), if self.shows_bounds { session.history_bounds() } else { Vec::new() });
        self.viewport.show(ui, cx.gpu, SceneView::new(&view).shot(shot).bounds(bounds));
    }
}
