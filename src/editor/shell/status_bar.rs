//! The status bar: the game's vital signs on the left, running jobs on the right.

use eframe::egui::{Align, Color32, CursorIcon, Layout, RichText, Role, Sense, Ui, WidgetInfo, vec2};
use hitlab_sim::game::body::SHOOTER;

use super::Editor;
use super::workspaces::WorkspaceAction;
use crate::editor::range::RangeAction;
use crate::editor::ui::{self, color, font, space};
use crate::editor::{online, voice};

const JOBS_SHOWN: usize = 2;

impl Editor {
    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        ui.horizontal_centered(|ui| {
            voice::status(ui, &mut self.session.game.voice);
            self.vital_signs(ui);
            if let Some(frame_ms) = self.frame_ms {
                reading(ui, "Frame", &format!("{frame_ms:4.1} ms"), "From one frame of this window to the next");
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.jobs(ui));
        });
    }

    fn vital_signs(&mut self, ui: &mut Ui) {
        let game = &self.session.game;
        let (ink, state) = match game.controlled() {
            _ if !self.tab.shows_game() => (color::TEXT_FAINT, "Game on hold"),
            _ if game.is_paused() => (color::WARN, "Paused"),
            Some(_) => (color::GOOD, "Playing"),
            None if game.watched().is_some() => (color::ACCENT_LIGHT, "Watching a trial"),
            None => (color::GOOD, "Live"),
        };
        if !game.is_online() {
            ui::swatch(ui, ink, state);
            ui.add_space(space::GAP);
        }
        for (status, help, action) in [
            (game.online().map(online::status), "Show the lobby", RangeAction::Lobby),
            (online::hub_status(&self.session.hub), "Show the hub", RangeAction::Hub),
        ] {
            if status.is_some_and(|(ink, state)| clicked_state(ui, ink, &state, help)) {
                self.actions.push(WorkspaceAction::Range(action));
            }
        }
        if !self.tab.shows_game() || game.view(game.seat()).is_none() && game.is_online() {
            return;
        }
        let player = game.controlled().unwrap_or(game.on_screen(SHOOTER));
        if let Some(network) = game.network(player).latest() {
            let help = format!("As {}'s client measures it", game.player_name(player));
            reading(ui, "Ping", &format!("{:3.0} ms", network.stats.round_trip.ms()), &help);
            reading(ui, "Loss", &format!("{:4.1}%", network.loss_percent()), "Of the last second's packets, both ways");
        }
        let tick = format!("{} at {}", game.server_tick().0, ui::quantity(game.rules().netcode.tick_hz.into(), "Hz"));
        reading(ui, "Tick", &tick, "The server's newest tick");
    }

    fn jobs(&self, ui: &mut Ui) {
        let jobs: Vec<_> = self.services.jobs.noticeable().collect();
        for job in jobs.iter().take(JOBS_SHOWN) {
            ui.allocate_ui(vec2(240.0, space::CONTROL), |ui| {
                if ui::progress(ui, &job.label, job.progress.share()) {
                    job.progress.cancel();
                }
            });
        }
        let aside = match jobs.len() {
            0 => "F1 keys  ·  Ctrl+P commands".to_owned(),
            count if count > JOBS_SHOWN => format!("{} more", count - JOBS_SHOWN),
            _ => return,
        };
        ui.label(RichText::new(aside).font(font::small()).color(color::TEXT_WEAK));
    }
}

fn clicked_state(ui: &mut Ui, ink: Color32, state: &str, help: &str) -> bool {
    let swatch = ui::swatch(ui, ink, state).rect;
    let button = ui.interact(swatch, ui.make_persistent_id(help), Sense::click());
    button.widget_info(|| WidgetInfo::labeled(Role::Button, true, help));
    ui.add_space(space::GAP);
    button.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(help).clicked()
}

fn reading(ui: &mut Ui, name: &str, value: &str, help: &str) {
    let name = ui.label(RichText::new(name).font(font::small()).color(color::TEXT_WEAK));
    ui.add_space(-3.0);
    name.union(ui.label(ui::figure(value).size(11.0))).on_hover_text(help);
    ui.add_space(space::GAP);
}
