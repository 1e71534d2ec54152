//! The cone over time: while the trigger is held, and after it is let go.

use eframe::egui::Ui;

use super::conditions::{Conditions, STANCES};
use super::study::Study;
use crate::bench::weapon::spread_over_time;
use crate::editor::ui::{self, Axis, Guide, Plot, Series};
use crate::time::{Span, ms};

const HELD: Span = ms(1500);
const SHOWN: Span = ms(2500);

pub fn show(ui: &mut Ui, study: &mut Study) {
    ui::toolbar(ui, |ui| study.conditions.sights_control(ui));
    let lines = STANCES.map(|(stance, name)| {
        let posture = study.posture_under(Conditions { stance, ..study.conditions }, &study.weapon);
        Series::line(name, spread_over_time(&study.weapon, posture, HELD, SHOWN))
    });
    let (time, cone) = (Axis::new("Time", "s").range(0.0, SHOWN.secs()), Axis::new("Half-angle", "°").include(0.0));
    let plot = Plot::new(format!("Spread {}", study.conditions.hold()), time, cone).id("spread").all_series(lines);
    ui::padded(ui, |ui| plot.guide(Guide::at_x(HELD.secs(), "let go")).show(ui));
}
