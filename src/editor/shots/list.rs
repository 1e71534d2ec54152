//! The Shots pane: a table of the log's shots.

use eframe::egui::{Color32, Ui};
use hitlab_lab::harness::counted;
use hitlab_lab::shots::{Retrial, RetrialOutcome};

use super::source::Log;
use crate::editor::ui;
use crate::editor::ui::{Icon, ListColumn, Table, TableCell, color};

#[derive(Clone, Copy, Default, PartialEq)]
enum LoggedShotFilter {
    #[default]
    All,
    Lost,
    Phantom,
    Disputed,
}

#[derive(Default)]
pub struct LoggedShotList {
    filter: LoggedShotFilter,
}

impl LoggedShotList {
    fn listed(&self, log: &Log) -> Vec<usize> {
        let mut shots = log.review.shots_of(log.row);
        shots.retain(|index| {
            let retrial = &log.review.retrials[*index];
            match self.filter {
                LoggedShotFilter::All => true,
                LoggedShotFilter::Lost => matches!(retrial.outcome(), RetrialOutcome::Lost(_)),
                LoggedShotFilter::Phantom => matches!(retrial.outcome(), RetrialOutcome::Phantom(_)),
                LoggedShotFilter::Disputed => retrial.disputed,
            }
        });
        shots
    }

    pub fn step(&self, log: &mut Log, forward: bool) {
        let mut listed = self.listed(log).into_iter();
        let next =
            if forward { listed.find(|at| Some(*at) > log.shot) } else { listed.rfind(|at| Some(*at) < log.shot) };
        log.shot = next.or(log.shot);
    }

    pub fn show(&mut self, ui: &mut Ui, log: Option<&mut Log>) {
        let Some(log) = log else {
            ui::empty_state(ui, Icon::Table, "No shots", "A log's shots are listed here, each with its verdict.", None);
            return;
        };
        let filters = [
            (LoggedShotFilter::All, "All"),
            (LoggedShotFilter::Lost, "Lost"),
            (LoggedShotFilter::Phantom, "Phantom"),
            (LoggedShotFilter::Disputed, "Disputed"),
        ];
        let listed = ui::toolbar(ui, |ui| {
            ui::segmented(ui, "Shots to list", &mut self.filter, &filters);
            let listed = self.listed(log);
            ui::hint(ui, counted(listed.len() as f64, "shots"));
            listed
        });
        let columns = [
            ListColumn::number("Line"),
            ListColumn::text("Judged again"),
            ListColumn::text("On screen"),
            ListColumn::number("Age (ms)").help("From the moment that the shooter drew to the judgment."),
            ListColumn::number("Offset (ms)")
                .help("How much later on its path the target was tested. It takes steady motion."),
            ListColumn::number("Error (cm)").help("The furthest that a tested hitbox is from the drawn one."),
            ListColumn::text("The log's cause"),
        ];
        let table = Table::new("Logged shots", &columns)
            .revealing()
            .selected(listed.iter().position(|at| Some(*at) == log.shot));
        let figure = |value: Option<f64>| {
            TableCell::number(
                value.unwrap_or(f64::MIN),
                value.map_or("–".to_owned(), |value| format!("{:.1}", (value * 10.0).round() / 10.0 + 0.0)),
            )
        };
        let shown = table.show(ui, listed.len(), |row, column| {
            let (shot, retrial) = (&log.review.log.shots[listed[row]], &log.review.retrials[listed[row]]);
            match column {
                0 => TableCell::number(shot.line as f64, shot.line.to_string()),
                1 => TableCell::text(retrial.label()).color(ink(retrial)),
                2 => TableCell::text(retrial.seen.map_or("miss", |zone| zone.name())),
                3 => figure(retrial.age_ms),
                4 => figure(retrial.offset_ms),
                5 => figure(retrial.error_m.map(|error_m| f64::from(error_m) * 100.0)),
                _ => TableCell::text(shot.cause.clone().unwrap_or_default()).color(color::TEXT_WEAK),
            }
        });
        log.shot = shown.clicked.map(|row| listed[row]).or(log.shot);
    }
}

pub fn ink(retrial: &Retrial) -> Color32 {
    match retrial.outcome() {
        RetrialOutcome::Confirmed(_) => color::GOOD,
        RetrialOutcome::Lost(_) => color::BAD,
        RetrialOutcome::Phantom(_) => color::WARN,
        RetrialOutcome::Missed => color::TEXT_WEAK,
    }
}
