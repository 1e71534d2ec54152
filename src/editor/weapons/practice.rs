//! What the Weapons workspace's viewport plays against.

use eframe::egui::Ui;
use hitlab_sim::assets::scenario::{Bot, Scenario};

use crate::editor::documents::Library;
use crate::editor::live_game::LiveGame;
use crate::editor::ui::{self, Tone};

pub fn match_banner(ui: &mut Ui, game: &LiveGame, scenarios: &mut Library<Scenario>) {
    if game.rules().match_rules.is_some() && !game.is_online() {
        let text = "In a match, players carry the weapons that they buy.";
        if ui::padded(ui, |ui| ui::banner(ui, Tone::Info, text, &["Try it in a duel"])).is_some() {
            scenarios.select_named("default");
        }
    }
}

/// A gun is easier to judge against someone who does not shoot back.
pub const TARGETS: [(Option<Bot>, &str); 7] = [
    (Some(Bot::Still), "Target stands still"),
    (Some(Bot::Strafe), "Target strafes"),
    (Some(Bot::Jump), "Target jumps"),
    (Some(Bot::Crouch), "Target crouches"),
    (Some(Bot::Spin), "Target spins"),
    (Some(Bot::Duelist), "Target fights back"),
    (None, "As in the scenario"),
];

pub fn choose_target(ui: &mut Ui, target: &mut Option<Bot>) {
    ui::select(ui, "Target", target, &TARGETS).on_hover_text("What the target does here. The scenario stays as it is.");
}
