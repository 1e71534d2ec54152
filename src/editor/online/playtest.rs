//! The lobby's part in a playtest: the host records it and sees each player's figures, and everyone is told.

use std::path::Path;

use eframe::egui::{Label, Ui};
use hitlab_online::lobby::Roster;
use hitlab_online::playtest::{PlaytestTally, PlaytesterFigures, RECORDED};
use hitlab_sim::judge::Cause;

use super::layout::{leading, line};
use crate::editor::live_game::Online;
use crate::editor::ui::{self, Button, Icon, ListColumn, Table, TableCell, Tone, color, space};
use crate::editor::workspace::{Command, Context};
use crate::platform::disk;
use crate::platform::playtest::POPULATION_FILE;

const FOLDER: &str = "playtests";

/// Returns whether the user has gone to look at what was recorded.
pub fn show(ui: &mut Ui, online: &mut Online, roster: &Roster, project: Option<&Path>, cx: &mut Context) -> bool {
    ui.add_space(space::GAP);
    if !online.is_host() {
        if roster.is_recorded {
            ui::banner(ui, Tone::Info, RECORDED, &[]);
        }
        return false;
    }
    let mut has_gone = false;
    line(ui, |ui| {
        record_button(ui, online, project.or(cx.data_folder), cx);
        if let Some(folder) = online.playtest().map(|recorder| recorder.folder()) {
            for (label, file) in
                [("Open the population", folder.join(POPULATION_FILE)), ("Open the shots", folder.to_owned())]
            {
                if ui.add_enabled(file.exists(), Button::new(label).quiet()).clicked() {
                    cx.emit(Command::Open(file));
                    has_gone = true;
                }
            }
        }
        leading(ui, |ui| ui.label(ui::strong("Playtest data")));
    });
    match online.playtest() {
        Some(recorder) => {
            figures(ui, &recorder.tally());
            let place = format!("Saved as it is played, in {}", disk::short_path(recorder.folder()));
            ui.add(Label::new(eframe::egui::RichText::new(place).small().color(color::TEXT_WEAK)).truncate());
        }
        None => {
            _ = ui::hint(
                ui,
                "Keep every player's shots and connection, for the Shots workspace and for advice. They are told.",
            )
        }
    }
    has_gone
}

fn record_button(ui: &mut Ui, online: &mut Online, home: Option<&Path>, cx: &mut Context) {
    if online.is_recording() {
        if ui.add(Button::new("Stop recording").icon(Icon::Square)).clicked() {
            online.stop_recording();
        }
    } else if ui.add_enabled(home.is_some(), Button::new("Record this playtest").icon(Icon::CircleDot)).clicked()
        && let Some(Err(error)) = home.map(|home| online.record(&home.join(FOLDER)))
    {
        cx.notify(Tone::Error, error);
    }
}

fn figures(ui: &mut Ui, tally: &PlaytestTally) {
    let players: Vec<&PlaytesterFigures> = tally.players().collect();
    let columns = [
        ListColumn::text("Player"),
        ListColumn::text("Path").whole(),
        ListColumn::number("Ping").help("The median round-trip time."),
        ListColumn::number("Jitter").help("Each way."),
        ListColumn::number("Loss").help("Each way."),
        ListColumn::number("Registered").help("Of the hits on the player's screen, those that the server confirmed."),
        ListColumn::text("Lost to"),
    ];
    let figure = |value: Option<f64>, unit| {
        value.map_or(TableCell::text("–"), |value| {
            TableCell::number(value, ui::quantity((10.0 * value).round() / 10.0, unit))
        })
    };
    Table::new("Playtest data", &columns).max_height(7.0 * space::ROW).show(ui, players.len(), |row, column| {
        let player = players[row];
        match column {
            0 => TableCell::text(player.player.name.as_str()),
            1 => TableCell::text(player.player.path.name()),
            2 => figure(player.ping_ms(), "ms"),
            3 => figure(player.jitter_ms(), "ms"),
            4 => figure(player.loss().map(|share| 100.0 * share), "%"),
            5 => TableCell::text(format!("{} of {}", player.confirmed(), player.seen_hits)),
            _ => TableCell::text(player.causes(Cause::label)),
        }
    });
    if tally.dropped > 0 {
        ui::banner(ui, Tone::Warning, &tally.dropped_text(), &[]);
    }
}
