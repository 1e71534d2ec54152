//! The dishonest client's switch, and what the server has refused, by reason.

use std::cmp::Reverse;

use eframe::egui::Ui;
use hitlab_sim::assets::cheat::Cheat;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::judge::record::Refusal;

use crate::editor::documents::Library;
use crate::editor::live_game::LiveGame;
use crate::editor::ui::{self, color};

type Counts = [(PlayerId, [u32; Refusal::ALL.len()])];

/// The commonest stand in the title bar, as far as it has room. The total's tooltip has them all.
const REASONS_SHOWN: usize = 3;
const WIDEST_CHIP: f32 = 110.0;
const CHEATS: [(Cheat, &str); 10] = [
    (Cheat::None, "Honest client"),
    (Cheat::DoubleRate, "Double fire rate"),
    (Cheat::ForgedOrigin, "Forged origin"),
    (Cheat::FutureTimestamps, "Future timestamps"),
    (Cheat::StaleView, "Stale view"),
    (Cheat::DoubleClaim, "One shot claimed twice"),
    (Cheat::NoAmmunition, "No ammunition"),
    (Cheat::Speed, "Sped-up movement"),
    (Cheat::Magnetism, "Too much magnetism"),
    (Cheat::NotANumber, "NaN in a field"),
];

/// Laid out from the right.
pub fn controls(ui: &mut Ui, game: &LiveGame, scenarios: &mut Library<Scenario>) {
    let (mut cheat, who) = (scenarios.value().shooter.cheat, game.on_screen(PlayerId(0)));
    let switch =
        ui.add_enabled_ui(game.watched().is_none(), |ui| ui::select(ui, "Dishonest client", &mut cheat, &CHEATS));
    let help = format!("Makes {}'s client lie, to see what the server does about it.", game.player_name(who));
    if switch.inner.on_hover_text(help).changed() {
        scenarios.edit(|scenario| scenario.shooter.cheat = cheat);
    }
    let counts = game.refusals();
    let mut reasons: Vec<Refusal> = Refusal::ALL.into_iter().filter(|refusal| sum(&counts, *refusal) > 0).collect();
    reasons.sort_by_key(|refusal| Reverse(sum(&counts, *refusal)));
    let shown = REASONS_SHOWN.min(((ui.available_width() / WIDEST_CHIP) as usize).saturating_sub(1));
    reasons.iter().take(shown).rev().for_each(|refusal| reason(ui, game, &counts, *refusal));
    let total: u32 = reasons.iter().map(|refusal| sum(&counts, *refusal)).sum();
    let ink = if total == 0 { color::TEXT_WEAK } else { color::WARN };
    ui::chip(ui, &format!("Refused: {total}"), ink).on_hover_ui(|ui| {
        ui.set_width(220.0);
        ui::hint(ui, "What failed a check on the server. A late shot is no sign of cheating.");
        for refusal in Refusal::ALL {
            ui::fact(ui, refusal.name(), &sum(&counts, refusal).to_string());
        }
    });
}

fn reason(ui: &mut Ui, game: &LiveGame, counts: &Counts, refusal: Refusal) {
    let ink = if refusal.is_cheating() { color::BAD } else { color::WARN };
    ui::chip(ui, &format!("{}: {}", refusal.name(), sum(counts, refusal)), ink).on_hover_ui(|ui| {
        ui.set_width(240.0);
        ui::hint(ui, meaning(refusal));
        for (player, own) in counts.iter().filter(|(_, own)| own[refusal as usize] > 0) {
            ui::fact(ui, &game.player_name(*player), &own[refusal as usize].to_string());
        }
    });
}

fn sum(counts: &Counts, refusal: Refusal) -> u32 {
    counts.iter().map(|(_, own)| own[refusal as usize]).sum()
}

fn meaning(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::Malformed => "Shots with a number that is not finite, or a direction with no length.",
        Refusal::Timestamp => "Shots stamped before the one before, or ahead of the server's clock.",
        Refusal::Rate => "Shots that came faster than the weapon fires.",
        Refusal::Ammunition => "Shots from a gun that was empty, being reloaded or not in hand.",
        Refusal::Origin => "Shots from somewhere other than the shooter's eye.",
        Refusal::View => "Shots that claim a view which the client cannot have drawn.",
        Refusal::Magnetism => "Shots bent further than the weapon's cone.",
        Refusal::Late => "Shots so delayed that they could not be checked. This is no sign of cheating.",
        Refusal::Repeat => "Shots claimed a second time. They get no second verdict.",
        Refusal::Speed => "Seconds in which input came faster than the ticks. The player moves no faster for it.",
    }
}
