//! The Shots pane: a table of the log's shots.

use eframe::egui::{Color32, Ui};

use super::logs::Log;
use crate::bench::lab::grouped;
use crate::bench::shots::{Outcome, Retrial};
use crate::editor::ui::{self, Cell, Column, Icon, Table, color};

#[derive(Clone, Copy, Default, PartialEq)]
enum Filter {
    #[default]
    All,
    Lost,
    Phantom,
    Disputed,
}

#[derive(Default)]
pub struct ShotList {
    filter: Filter,
}

impl ShotList {
    fn listed(&self, log: &Log) -> Vec<usize> {
        let mut shots = log.review.shots_of(log.row);
        shots.retain(|index| {
            let retrial = &log.review.retrials[*index];
            match self.filter {
                Filter::All => true,
                Filter::Lost => matches!(retrial.outcome(), Outcome::Lost(_)),
                Filter::Phantom => matches!(retrial.outcome(), Outcome::Phantom(_)),
                Filter::Disputed => retrial.disputed,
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
            (Filter::All, "All"),
            (Filter::Lost, "Lost"),
            (Filter::Phantom, "Phantom"),
            (Filter::Disputed, "Disputed"),
        ];
        let listed = ui::toolbar(ui, |ui| {
            ui::segmented(ui, "Shots to list", &mut self.filter, &filters);
            let listed = self.listed(log);
            ui::hint(ui, format!("{} shots", grouped(listed.len() as f64)));
            listed
        });
        let columns = [
            Column::number("Line"),
            Column::text("Judged again"),
            Column::text("On screen"),
            Column::number("Age (ms)").help("From the moment that the shooter drew to the judgment."),
            Column::number("Offset (ms)")
                .help("How much later on its path the target was tested. It takes steady motion."),
            Column::number("Error (cm)").help("The furthest that a tested shape is from the drawn one."),
            Column::text("The log's cause"),
        ];
        let table = Table::new("Logged shots", &columns)
            .revealing()
            .selected(listed.iter().position(|at| Some(*at) == log.shot));
        let figure = |value: Option<f64>| {
            Cell::number(value.unwrap_or(f64::MIN), value.map_or("–".to_owned(), |value| format!("{value:.1}")))
        };
        let shown = table.show(ui, listed.len(), |row, column| {
            let (shot, retrial) = (&log.review.log.shots[listed[row]], &log.review.retrials[listed[row]]);
            match column {
                0 => Cell::number(shot.line as f64, shot.line.to_string()),
                1 => Cell::text(retrial.label()).color(ink(retrial)),
                2 => Cell::text(retrial.seen.map_or("miss", |zone| zone.name())),
                3 => figure(retrial.age_ms),
                4 => figure(retrial.offset_ms),
                5 => figure(retrial.error_m.map(|error_m| f64::from(error_m) * 100.0)),
                _ => Cell::text(shot.cause.clone().unwrap_or_default()).color(color::TEXT_WEAK),
            }
        });
        log.shot = shown.clicked.map(|row| listed[row]).or(log.shot);
    }
}

pub fn ink(retrial: &Retrial) -> Color32 {
    match retrial.outcome() {
        Outcome::Confirmed(_) => color::GOOD,
        Outcome::Lost(_) => color::BAD,
        Outcome::Phantom(_) => color::WARN,
        Outcome::Missed => color::TEXT_WEAK,
    }
}
