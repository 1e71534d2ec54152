//! Practical time to kill. Trials run a few to a frame, so the plot follows a drag and then sharpens.

use eframe::egui::{Label, Ui};
use hitlab_lab::weapon::{KillTarget, KillTimer, Practical, ShooterSkill};
use hitlab_sim::game::random::Seed;

use super::by_range::range_axis;
use super::memo::Memo;
use super::study::{Study, StudyKey};
use crate::editor::ui;
use crate::editor::ui::{Button, NumberField, Plot, PlotAxis, Series, color};

const TRIALS: u32 = 400;
const RANGES: u32 = 12;
/// A few milliseconds of work.
const PELLETS_A_FRAME: usize = 12_000;

pub struct PracticalPane {
    accuracy_percent: f32,
    control_percent: f32,
    under_fire: bool,
    runs: Memo<(StudyKey, ShooterSkill, bool), Vec<Practical>>,
}

impl Default for PracticalPane {
    fn default() -> Self {
        Self { accuracy_percent: 70.0, control_percent: 80.0, under_fire: false, runs: Memo::default() }
    }
}

fn targets(study: &Study) -> impl Iterator<Item = KillTarget> {
    let ranges = (0..=RANGES).map(|step| (study.farthest_m() * f64::from(step) / f64::from(RANGES)).max(1.0));
    ranges.map(|range_m| KillTarget { range_m, ..study.conditions.target })
}

impl PracticalPane {
    pub fn show(&mut self, ui: &mut Ui, study: &mut Study) {
        ui::toolbar(ui, |ui| {
            study.conditions.target_controls(ui);
            study.conditions.stance_control(ui);
            study.conditions.ads_control(ui);
        });
        ui::toolbar(ui, |ui| self.skill_controls(ui));
        let marksman =
            ShooterSkill { accuracy: self.accuracy_percent / 100.0, recoil_control: self.control_percent / 100.0 };
        let runs = self.runs.get((study.key(), marksman, self.under_fire), || {
            let dummy = study.dummy();
            let start = |weapon| {
                Practical::new(weapon, study.posture(weapon), marksman, &dummy, targets(study), Seed(1))
                    .under_fire_from(self.under_fire.then_some(&study.weapon))
            };
            study.compared().map(start).collect()
        });
        let mut work = 0;
        while runs[0].trials() < TRIALS && work < PELLETS_A_FRAME {
            work += runs.iter_mut().map(Practical::run_trial).sum::<usize>();
            ui.ctx().request_repaint();
        }
        let plot = Plot::new("Simulated time to kill", range_axis(study), PlotAxis::new("Time", "ms").include(0.0));
        let plot = plot.headline(format!("{} trials", runs[0].trials())).all_series(series(study, runs));
        ui::padded(ui, |ui| {
            ui::hint(
                ui,
                "The mean of the middle half of the trials, against a body standing still. The band holds 80% of them.",
            );
            plot.show(ui);
        });
    }

    fn skill_controls(&mut self, ui: &mut Ui) {
        for (label, percent, help) in [
            (
                "Accuracy",
                &mut self.accuracy_percent,
                "The share of shots fired with the crosshair on the zone's center",
            ),
            ("Recoil control", &mut self.control_percent, "The share of the recoil that the shooter pulls back out"),
        ] {
            ui.add(Label::new(label).extend()).on_hover_text(help);
            ui.add(NumberField::new(label, percent, 0.0..=100.0).whole(true).unit("%").width(60.0)).on_hover_text(help);
        }
        let help = "The target fires the selected weapon back as accurately, and its flinch throws the shooter's aim";
        self.under_fire ^= ui.add(Button::new("Under fire").selected(self.under_fire)).on_hover_text(help).clicked();
    }
}

fn series(study: &Study, runs: &[Practical]) -> Vec<Series> {
    let simulated = study.compared().zip(runs).enumerate().map(|(index, (weapon, run))| {
        let results = run.results();
        let typical = results.iter().map(|result| [result.range_m, result.typical_ms.unwrap_or(f64::NAN)]);
        let band = results.iter().filter_map(|result| Some([result.range_m, result.p10_ms?, result.p90_ms?]));
        Series::line(&weapon.name, typical).style(ui::series(index)).markers().band(band.filter(|_| index == 0))
    });
    let mut timer = KillTimer::new(&study.weapon, study.posture(&study.weapon));
    let ideal = targets(study).map(|target| [target.range_m, timer.kill(target).ttk_ms.unwrap_or(f64::NAN)]);
    simulated.chain([Series::line("every shot hits", ideal).color(color::TEXT_WEAK).dashed()]).collect()
}
