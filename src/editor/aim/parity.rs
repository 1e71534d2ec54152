//! Pad against mouse: the thumb with and without the edited profile's assists, beside a mouse hand of the same skill.

use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_aim::settings::AssistChoice;
use hitlab_lab::aim::{Drill, Task, experiments, play_trials, trial_seed};
use hitlab_lab::harness::Tally;
use hitlab_sim::assets::setup::Setup;

use super::card::{CardQuestion, SEED};
use super::colors::{EDITED, PINNED};
use super::comparison::{CardFigure, FIGURES};
use crate::editor::ui as widgets;
use crate::editor::ui::{Plot, PlotAxis, Series, SeriesStyle, Tone};
use crate::editor::workspace::{Context, Job, Progress};

const TRIALS: usize = 60;
const DISTANCES_M: [f32; 5] = [5.0, 10.0, 20.0, 30.0, 50.0];
const HANDS: [&str; 3] = ["Pad", "Pad, no assist", "Mouse"];

#[derive(Clone, Copy, PartialEq)]
enum Along {
    Distance,
    Task,
}

/// For each place on the axis, a tally for each of [`HANDS`].
type ParityResult = Vec<Vec<Tally>>;

pub struct Parity {
    figure: &'static CardFigure,
    along: Along,
    asked: Option<(CardQuestion, Along)>,
    job: Option<Job<Option<ParityResult>>>,
    answer: Option<(Along, ParityResult)>,
}

impl Default for Parity {
    fn default() -> Self {
        Self { figure: &FIGURES[0], along: Along::Distance, asked: None, job: None, answer: None }
    }
}

impl Parity {
    /// It measures only while it is shown, and between drags.
    pub fn show(&mut self, ui: &mut Ui, question: &CardQuestion, setup: &Setup, cx: &mut Context) {
        widgets::toolbar(ui, |ui| {
            widgets::segmented(
                ui,
                "Compare by",
                &mut self.along,
                &[(Along::Distance, "By distance"), (Along::Task, "By task")],
            );
            let figures: Vec<_> = FIGURES.iter().take(4).map(|figure| (figure, figure.metric.label)).collect();
            widgets::select(ui, "Figure", &mut self.figure, &figures).on_hover_text(self.figure.help);
        });
        match Job::finish(&mut self.job) {
            Some(Ok(answer)) => self.answer = self.asked.as_ref().map(|(_, along)| *along).zip(answer),
            Some(Err(error)) => cx.notify(Tone::Error, error),
            None => {}
        }
        let wanted = (question.clone(), self.along);
        if self.asked.as_ref() != Some(&wanted) && !ui.input(|input| input.pointer.any_down()) {
            let (setup, (question, along)) = (setup.clone(), self.asked.insert(wanted).clone());
            self.job = Some(cx.spawn("Pad against mouse", move |progress| measure(&question, &setup, along, progress)));
        }
        widgets::padded(ui, |ui| match (&self.answer, &self.job) {
            (Some((along, answer)), job) => {
                let trials = if job.is_some() { "measuring…".to_owned() } else { format!("{TRIALS} trials each") };
                self.plot(*along, answer, question.conditions.task).headline(trials).show(ui);
            }
            (None, Some(job)) if widgets::progress(ui, "Measuring", job.share()) => job.cancel(),
            (None, None) if widgets::button(ui, "Measure").clicked() => self.asked = None,
            (None, _) => {}
        });
    }

    fn plot(&self, along: Along, answer: &ParityResult, task: Task) -> Plot {
        let metric = &self.figure.metric;
        let (title, x) = match along {
            Along::Distance => (task.short_title(), PlotAxis::new("Distance", "m").include(0.0)),
            Along::Task => (
                "Each task",
                PlotAxis::categories("Task, at its usual distance", Task::NAMES.map(str::to_owned).to_vec()),
            ),
        };
        let series = HANDS.into_iter().enumerate().map(|(hand, name)| {
            let x = |place: usize| match along {
                Along::Distance => DISTANCES_M[place].into(),
                Along::Task => place as f64 + [0.0, -0.18, 0.18][hand],
            };
            let estimates =
                || answer.iter().enumerate().filter_map(|(at, hands)| Some((x(at), hands[hand].estimate(metric)?)));
            let points = estimates().map(|(x, estimate)| [x, estimate.value * metric.scale()]);
            let band = estimates()
                .filter_map(|(x, it)| it.ci95.map(|[low, high]| [x, low * metric.scale(), high * metric.scale()]));
            let series = if along == Along::Task {
                Series::scatter(name, points).size(4.0)
            } else {
                Series::line(name, points).markers()
            };
            let color = [EDITED, PINNED, widgets::series(3).color][hand];
            series.band(band).style(SeriesStyle { color, ..widgets::series(hand) })
        });
        Plot::new(format!("{title}: {}", metric.label.to_lowercase()), x, PlotAxis::new(self.figure.short, metric.unit).include(0.0))
            .id("parity")
            .help("Both hands are simulated, on the same trials, with 95% intervals. They rank settings and do not predict players.")
            .all_series(series)
    }
}

fn measure(question: &CardQuestion, setup: &Setup, along: Along, progress: &Progress) -> Option<ParityResult> {
    let (conditions, edited) = (question.conditions, &question.edited);
    let pad = conditions.thumb(edited.clone());
    let hands = [pad.clone(), conditions.thumb(Arc::new(edited.keeping(AssistChoice::Off))), pad.on_mouse()];
    let places = match along {
        Along::Distance => DISTANCES_M.map(|distance_m| (conditions.task, distance_m)),
        Along::Task => Task::ALL.map(|task| (task, task.usual_distance_m())),
    };
    let at = |(index, &(task, distance_m)): (usize, &(Task, f32))| {
        progress.set(index as f32 / places.len() as f32);
        let seeds = (0..TRIALS).take_while(|_| !progress.is_cancelled()).map(|trial| trial_seed(SEED, trial));
        let outcomes = play_trials(&Drill::new(setup, task, distance_m), &hands, seeds);
        (!progress.is_cancelled()).then(|| outcomes.iter().map(|hand| experiments::tally(hand)).collect())
    };
    places.iter().enumerate().map(at).collect()
}
