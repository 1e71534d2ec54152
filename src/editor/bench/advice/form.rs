//! The Requirements pane: who plays, what must hold for them, and how far to search.

use eframe::egui::Ui;
use hitlab_lab::advice::{AdviceRequest, Requirements};
use hitlab_lab::harness::{Common, LoadedPopulation, split_list};
use hitlab_sim::assets::population::Population;
use hitlab_sim::assets::setup::Setup;
use serde::{Deserialize, Serialize};

use crate::editor::bench::PaneRequest;
use crate::editor::bench::players;
use crate::editor::documents::Library;
use crate::editor::ui::{self, Button, Icon, NumberField, Property};

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct RequirementsForm {
    rate_percent: f64,
    depth_m: OptionalNumber,
    down_kb_per_s: OptionalNumber,
    server_ms_per_s: OptionalNumber,
    /// A comma list as typed.
    ticks: String,
    players: OptionalNumber,
    shots: OptionalNumber,
}

/// It keeps its value while it is switched off.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct OptionalNumber {
    is_on: bool,
    value: f64,
}

impl Default for RequirementsForm {
    fn default() -> Self {
        let [depth_m, down_kb_per_s, server_ms_per_s, players, shots] =
            [1.0, 20.0, 50.0, 10.0, 600.0].map(|value| OptionalNumber { is_on: false, value });
        Self { rate_percent: 99.0, depth_m, down_kb_per_s, server_ms_per_s, ticks: String::new(), players, shots }
    }
}

impl RequirementsForm {
    /// The error is a cause for users.
    pub fn ticks_hz(&self) -> Result<Vec<f32>, String> {
        let takes = Common::named("tick_hz").expect("the tick rate is an axis").axis.takes;
        let levels = split_list(&self.ticks).iter().map(|text| takes.parse(text)).collect::<Result<Vec<_>, _>>()?;
        Ok(levels.iter().filter_map(|level| level.number()).map(|hz| hz as f32).collect())
    }

    fn requirements(&self) -> Requirements {
        Requirements {
            min_rate: self.rate_percent / 100.0,
            max_depth_m: self.depth_m.get(),
            max_down_kb_per_s: self.down_kb_per_s.get(),
            max_server_ms_per_s: self.server_ms_per_s.get(),
        }
    }

    pub fn request(&self, setup: Setup, population: LoadedPopulation) -> Result<AdviceRequest, String> {
        Ok(AdviceRequest {
            ticks_hz: self.ticks_hz()?,
            players: self.players.get().map(|players| players as u8),
            shots: self.shots.get().map(|shots| shots as u64),
            ..AdviceRequest::new(setup, population, self.requirements())
        })
    }

    pub fn asks_for(&self, request: &AdviceRequest) -> bool {
        (self.requirements(), self.players.get()) == (request.requirements, request.players.map(f64::from))
            && self.ticks_hz().is_ok_and(|ticks| ticks == request.ticks_hz)
    }

    pub fn show(&mut self, ui: &mut Ui, live: &Setup, library: &mut Library<Population>) -> Option<PaneRequest> {
        let mut request = None;
        ui::section(ui, "Who plays", |ui| {
            players::picker(ui, library);
            players::summary(ui, library.value());
            request = ui
                .add(Button::new("Edit or import…").icon(Icon::Users).wide())
                .clicked()
                .then_some(PaneRequest::EditPopulation);
        });
        ui::section(ui, "What must hold", |ui| {
            let help =
                "Of the shots that hit a target's outline on screen, the least share that the server must confirm.";
            Property::new("Hits that register").help(help).show(ui, |ui| {
                ui.add(NumberField::new("Hits that register", &mut self.rate_percent, 0.0..=100.0).unit("%"))
            });
            let help = "The furthest behind cover that a running player may be hit.";
            self.depth_m.show(ui, ["Depth behind cover", "m", help, "No limit"], 0.0..=10.0);
            let help = "The most that the server may send to each player.";
            self.down_kb_per_s.show(ui, ["Bandwidth", "kB/s", help, "No limit"], 0.0..=1000.0);
            let help =
                "The most time of one core for each second of a match. Hitlab's own server is timed, on this machine.";
            self.server_ms_per_s.show(ui, ["Server time", "ms/s", help, "No limit"], 0.0..=1000.0);
        });
        ui::section(ui, "The search", |ui| {
            let (fault, help) =
                (self.ticks_hz().err(), "With commas between. Left empty: the scenario's, with half and twice that.");
            Property::new("Tick rates (Hz)").help(help).error(fault.as_deref()).show(ui, |ui| {
                ui::text_field(ui, "Tick rates", &mut self.ticks, &format!("Around {}", live.scenario.netcode.tick_hz))
            });
            let (help, own) =
                ("Bandwidth and server time are measured in a match of this many.", live.scenario.players());
            self.players.show(ui, ["Players in a match", "", help, &format!("{own}, as now")], 2.0..=32.0);
            let help = "For each group, at each setting. Twice as many confirm the result.";
            self.shots.show(ui, ["Shots a group", "", help, "Automatic"], 20.0..=10_000.0);
            ui::hint(ui, format!("It starts from “{}” as it is in play, unsaved edits included.", live.scenario.name));
        });
        request
    }
}

pub fn launcher(ui: &mut Ui) -> Option<PaneRequest> {
    ui.add(Button::new("Find what to ship").icon(Icon::Lightbulb).primary().wide())
        .clicked()
        .then_some(PaneRequest::Advise)
}

impl OptionalNumber {
    fn get(self) -> Option<f64> {
        self.is_on.then_some(self.value)
    }

    /// A number with no unit is a count.
    fn show(&mut self, ui: &mut Ui, [label, unit, help, when_off]: [&str; 4], range: std::ops::RangeInclusive<f64>) {
        Property::new(label).help(help).show(ui, |ui| {
            ui::toggle(ui, &format!("Set {label}"), &mut self.is_on);
            if self.is_on {
                ui.add(NumberField::new(label, &mut self.value, range).unit(unit).whole(unit.is_empty()));
            } else {
                ui::hint(ui, when_off);
            }
        });
    }
}
