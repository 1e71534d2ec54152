//! The Compare pane: the shown log against another, with the gate's verdict.

use std::sync::Arc;

use eframe::egui::{Label, Ui, vec2};
use hitlab_lab::harness::Chart;
use hitlab_lab::harness::report::ResultTable;
use hitlab_lab::shots::{LogComparison, Review};

use super::logs::Logs;
use crate::editor::bench::{chart_grid, result_table};
use crate::editor::documents::LibraryAction;
use crate::editor::ui::{self, Icon, Tone, color, space};
use crate::editor::workspace::{Command, Context, Job};

/// In a lower pane the table gets all the room.
const ROOM_FOR_A_CHART: f32 = 380.0;

#[derive(Default)]
pub struct LogDifferences {
    /// The place of A among the open logs.
    baseline: Option<usize>,
    asked: Option<[Arc<Review>; 2]>,
    job: Option<Job<ComparedLogs>>,
    /// The last answer stays up until the next is ready.
    found: Option<ComparedLogs>,
}

struct ComparedLogs {
    names: [String; 2],
    comparison: LogComparison,
    table: ResultTable,
    chart: Chart,
}

impl LogDifferences {
    pub fn show(&mut self, ui: &mut Ui, logs: &Logs, cx: &mut Context) {
        let (shown, others): (Vec<_>, Vec<_>) = logs.reviews().partition(|(at, ..)| *at == logs.selected());
        let chosen = others.iter().find(|(at, ..)| Some(*at) == self.baseline).or(others.first());
        let Some(((at, a_name, a), (_, b_name, b))) = chosen.zip(shown.first()) else {
            let purpose = "Open the logs of two builds to see what changed, and whether it is more than noise.";
            if ui::empty_state(ui, Icon::GitCompareArrows, "A against B", purpose, Some("Open another log")) {
                cx.emit(Command::File(LibraryAction::Open));
            }
            return;
        };
        self.refresh([a, b], [a_name.clone(), b_name.clone()], cx);
        ui::toolbar(ui, |ui| {
            let options: Vec<(usize, &str)> = others.iter().map(|(at, name, _)| (*at, name.as_str())).collect();
            ui::hint(ui, "A");
            ui::select(ui, "Compared with", self.baseline.insert(*at), &options);
            ui.add_space(space::GAP);
            // The toolbar wraps, and would part the letter from a long name.
            ui.horizontal(|ui| {
                ui::hint(ui, "B");
                ui.add(Label::new(b_name).truncate());
            });
        });
        let Some(ComparedLogs { comparison, table, chart, .. }) = &self.found else { return };
        let chart_height = Some(ui.available_height() * 0.36).filter(|_| ui.available_height() > ROOM_FOR_A_CHART);
        ui::padded(ui, |ui| {
            ui.horizontal(|ui| {
                let (word, ink) = if comparison.failures.is_empty() {
                    ("Gate passes", color::GOOD)
                } else {
                    ("Gate fails", color::BAD)
                };
                ui::chip(ui, word, ink).on_hover_text("What the same comparison would decide as a check in CI");
                ui.add(Label::new(ui::strong(comparison.summary())).truncate()).on_hover_text(comparison.method());
            });
            ui::hint(ui, format!("A: {}. B: {}.", comparison.diagnoses[0].1, comparison.diagnoses[1].1));
            comparison.gaps().iter().for_each(|gap| _ = ui::banner(ui, Tone::Error, gap, &[]));
            if let Some(height) = chart_height {
                ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
                    chart_grid(ui, std::slice::from_ref(chart), None)
                });
            }
        });
        result_table(ui, "Changes between the logs", table, None);
    }

    fn refresh(&mut self, reviews: [&Arc<Review>; 2], names: [String; 2], cx: &mut Context) {
        if let Some(found) = Job::finish(&mut self.job) {
            self.found = found.inspect_err(|panic| cx.notify(Tone::Error, panic)).ok();
        }
        self.found.take_if(|found| found.names != names);
        let is_known =
            self.asked.as_ref().is_some_and(|asked| asked.iter().zip(reviews).all(|(a, b)| Arc::ptr_eq(a, b)));
        if self.job.is_none() && !is_known {
            let [a, b] = self.asked.insert(reviews.map(Arc::clone)).clone();
            self.job = Some(cx.spawn("Comparing logs", move |_| {
                let comparison = LogComparison::of(&a, &b);
                ComparedLogs {
                    table: comparison.table(),
                    chart: comparison.chart([&names[0], &names[1]]),
                    comparison,
                    names,
                }
            }));
        }
    }
}
