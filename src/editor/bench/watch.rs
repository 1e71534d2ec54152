//! The Trial pane: one trial of the picked row, played again from its seed.

use eframe::egui::{Label, RichText, Ui};
use hitlab_lab::harness::{Better, Metric, Run, TrialScreen};
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::judge::Ledger;
use hitlab_sim::sim::Sim;
use hitlab_sim::time::{Instant, Span, ms};

use super::PaneRequest;
use super::library::{RunId, RunLibrary};
use crate::editor::ui;
use crate::editor::ui::{Icon, NumberField, color, space};
use crate::editor::viewport::{SceneView, Viewport};
use crate::editor::workspace::{Command, Context};

/// A slow frame plays no more than this, so that it cannot make the next one slower.
const LONGEST_STEP: Span = ms(100);
/// Clients draw nothing until they have joined.
const JOINING: Span = ms(500);

#[derive(Default)]
pub struct WatchPane {
    playing: Option<WatchedTrial>,
    /// Whose screen is shown, or `None` for the server's view.
    seat: Option<PlayerId>,
    viewport: Viewport,
}

struct WatchedTrial {
    row: (RunId, usize),
    trial: u64,
    stage: Option<WatchedStage>,
    paused: bool,
    over: bool,
}

enum WatchedStage {
    Game { sim: Box<Sim>, length: Span, shots: Ledger },
    Screen { screen: Box<dyn TrialScreen>, until: Instant },
}

impl WatchPane {
    pub fn show(&mut self, ui: &mut Ui, library: &RunLibrary, cx: &mut Context) -> Option<PaneRequest> {
        let Some((kept, row)) = library.picked_row() else {
            let explanation = "Click a point or a row to play one of its trials again, exactly as it was measured.";
            let worst = library.current().and_then(|kept| Some(PaneRequest::Pick(kept.id, worst_row(&kept.run)?)));
            let action = worst.as_ref().map(|_| "Watch the worst row");
            let clicked = ui::empty_state(ui, Icon::MousePointerClick, "Watch a trial", explanation, action);
            return worst.filter(|_| clicked);
        };
        let run = &kept.run;
        self.playing.take_if(|playing| playing.row != (kept.id, row));
        let playing = self
            .playing
            .get_or_insert_with(|| WatchedTrial::new(run, (kept.id, row), worst_trial(run, row).unwrap_or(0) as u64));
        ui::toolbar(ui, |ui| playing.controls(ui, run, &mut self.seat, cx));
        let caption = RichText::new(playing.caption(run)).size(11.5).color(color::TEXT);
        ui::padded(ui, |ui| ui.add(Label::new(caption).truncate()));
        ui.add_space(-space::GAP);

        let Some(stage) = &mut playing.stage else {
            ui::empty_state(ui, Icon::EyeOff, "Nothing to watch", "This benchmark's trials play no game.", None);
            return None;
        };
        if !playing.paused && !playing.over {
            playing.over = !stage.advance(Span::from_secs(ui.input(|input| input.stable_dt)).min(LONGEST_STEP));
            ui.ctx().request_repaint();
        }
        match stage {
            WatchedStage::Screen { screen, .. } => drop(self.viewport.show(ui, cx.gpu, SceneView::new(screen.view()))),
            WatchedStage::Game { sim, shots, .. } => {
                let (server, own) = (sim.server_view(), self.seat.and_then(|seat| sim.view(seat)));
                let shot = shots.records().iter().rfind(|shot| shot.judged.is_some()).filter(|_| own.is_none());
                self.viewport.show(ui, cx.gpu, SceneView::new(own.unwrap_or(&server)).shot(shot));
            }
        }
        None
    }
}

impl WatchedTrial {
    fn new(run: &Run, row: (RunId, usize), trial: u64) -> Self {
        let game = |(mut sim, length): (Sim, Span)| {
            let mut shots = Ledger::new(16);
            sim.run_for(JOINING, &mut shots);
            WatchedStage::Game { sim: sim.into(), length, shots }
        };
        let screen = |screen: Box<dyn TrialScreen>| WatchedStage::Screen { until: screen.view().time, screen };
        let stage = run.sweep.with_trial(row.1, trial, |experiment, trial| {
            experiment.watch(trial).map(game).or_else(|| experiment.screen(trial).map(screen))
        });
        Self { row, trial, stage: stage.flatten(), paused: false, over: false }
    }

    fn controls(&mut self, ui: &mut Ui, run: &Run, seat: &mut Option<PlayerId>, cx: &mut Context) {
        let (icon, name) = match (self.over, self.paused) {
            (true, _) => (Icon::RotateCcw, "Play the trial again"),
            (false, true) => (Icon::Play, "Play the trial"),
            (false, false) => (Icon::Pause, "Pause the trial"),
        };
        let pressed = ui::icon_button(ui, icon, name).clicked();
        self.paused ^= pressed;
        let (mut number, of) = (self.trial + 1, format!("of {}", run.sweep.trials(self.row.1)));
        let field = NumberField::new("Trial number", &mut number, 1.0..=run.sweep.trials(self.row.1) as f64)
            .unit(&of)
            .width(76.0);
        let help = "Which of the row's trials to play. It starts at the one with the worst result.";
        if ui.add(field).on_hover_text(help).changed() || (pressed && self.over) {
            *self = Self::new(run, self.row, number.saturating_sub(1));
        }
        if let Some(WatchedStage::Game { .. }) = self.stage {
            let seats = [(None, "Server"), (Some(PlayerId(0)), "Blue"), (Some(PlayerId(1)), "Red")];
            ui::select(ui, "Whose view", seat, &seats);
            if ui::icon_button(ui, Icon::ExternalLink, "Watch it in Range, on all three screens").clicked() {
                let watched = run.sweep.with_trial(self.row.1, self.trial, |experiment, trial| experiment.watch(trial));
                if let Some((sim, length)) = watched.flatten() {
                    let title =
                        format!("{}, trial {}", run.sweep.name_of_trial(self.row.1, self.trial), self.trial + 1);
                    cx.emit(Command::Watch { title, sim: sim.into(), length });
                }
            }
        }
    }

    /// The row, and what this trial measured if it has a sample to itself.
    fn caption(&self, run: &Run) -> String {
        let place = run.sweep.place(self.row.1, self.trial);
        let result = run.about().lead_metric().filter(|_| place.count == place.slots as u64).and_then(|metric| {
            let sample = run.sample(self.row.1, self.trial, metric.key)?;
            let figure = metric.figure(sample.total / sample.weight);
            (sample.weight > 0.0).then(|| format!(" · {} {figure} {}", metric.label, metric.unit))
        });
        format!("{}{}", run.sweep.name_of_trial(self.row.1, self.trial), result.unwrap_or_default())
    }
}

impl WatchedStage {
    /// Returns false once the trial is over.
    fn advance(&mut self, step: Span) -> bool {
        match self {
            Self::Game { sim, length, shots } => {
                sim.run_for(step, shots);
                sim.now() - Instant::ZERO < *length
            }
            Self::Screen { screen, until } => {
                *until += step;
                while screen.view().time < *until {
                    if !screen.step() {
                        return false;
                    }
                }
                true
            }
        }
    }
}

pub fn worst_row(run: &Run) -> Option<usize> {
    let metric = run.about().lead_metric()?;
    worst(metric, run.rows.iter().map(|row| row.estimate(metric).map(|estimate| estimate.value)))
}

fn worst_trial(run: &Run, row: usize) -> Option<usize> {
    let metric = run.about().lead_metric()?;
    let samples = (0..run.sweep.trials(row)).map(|trial| run.sample(row, trial, metric.key));
    worst(metric, samples.map(|sample| sample.filter(|it| it.weight > 0.0).map(|it| it.total / it.weight)))
}

fn worst(metric: &Metric, values: impl Iterator<Item = Option<f64>>) -> Option<usize> {
    let sign = if metric.better == Better::Higher { 1.0 } else { -1.0 };
    let merits = values.enumerate().filter_map(|(index, value)| Some((index, sign * value?)));
    merits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
