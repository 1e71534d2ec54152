//! The cone over time: while the trigger is held, and after it is let go.

use eframe::egui::Ui;
use hitlab_lab::weapon::spread_over_time;
use hitlab_sim::time::{Span, ms};

use super::conditions::{STANCES, WeaponConditions};
use super::study::Study;
use crate::editor::ui;
use crate::editor::ui::{Guide, Plot, PlotAxis, Series};

const HELD: Span = ms(1500);
const SHOWN: Span = ms(2500);

pub fn show(ui: &mut Ui, study: &mut Study) {
    ui::toolbar(ui, |ui| study.conditions.ads_control(ui));
    let lines = STANCES.map(|(stance, name)| {
        let posture = study.posture_under(WeaponConditions { stance, ..study.conditions }, &study.weapon);
        Series::line(name, spread_over_time(&study.weapon, posture, HELD, SHOWN))
    });
    let (time, cone) =
        (PlotAxis::new("Time", "s").range(0.0, SHOWN.secs()), PlotAxis::new("Half-angle", "°").include(0.0));
    let plot = Plot::new(format!("Spread {}", study.conditions.hold()), time, cone).id("spread").all_series(lines);
    ui::padded(ui, |ui| plot.guide(Guide::at_x(HELD.secs(), "let go")).show(ui));
}
