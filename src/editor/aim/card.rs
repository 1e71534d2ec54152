//! The result card: the edited profile against the pinned one, on the same trials, measured again after every edit.
//!
//! A few trials follow a drag. When the edits stop, more trials narrow the intervals and try each assist alone.

use std::sync::{Arc, OnceLock};

use eframe::egui::{Align, Label, Layout, RichText, Ui};
use hitlab_aim::settings::{AimProfile, AssistChoice};
use hitlab_lab::aim::{ControlTrials, Drill, experiments, play_trials, trial_seed};
use hitlab_sim::game::random::Seed;

use super::colors::{EDITED, PINNED, tint};
use super::comparison::{FIGURES, FigureComparison, HIT_RATE, TRACKING};
use super::conditions::AimConditions;
use crate::editor::ui::{self as widgets, Tone};
use crate::editor::workspace::{Context, Job, Progress};

const QUICK_TRIALS: usize = 50;
const THOROUGH_TRIALS: usize = 300;
/// The same as `hitlab bench aim` takes by default.
pub const SEED: Seed = Seed(1);

/// Everything that a result depends on.
#[derive(Clone)]
pub struct CardQuestion {
    pub drill: Arc<Drill>,
    pub conditions: AimConditions,
    pub pinned: Arc<AimProfile>,
    pub edited: Arc<AimProfile>,
}

impl CardQuestion {
    fn has_control_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.drill, &other.drill) && (self.conditions, &self.pinned) == (other.conditions, &other.pinned)
    }
}

impl PartialEq for CardQuestion {
    fn eq(&self, other: &Self) -> bool {
        self.has_control_of(other) && self.edited == other.edited
    }
}

struct CardResult {
    trials: usize,
    figures: [FigureComparison; 6],
    /// Each assist that is on, alone, against none.
    alone: Vec<(AssistChoice, FigureComparison)>,
}

#[derive(Default)]
pub struct Card {
    /// What the running job, or else the answer, is about.
    asked: Option<(CardQuestion, usize)>,
    job: Option<Job<Option<CardResult>>>,
    answer: Option<CardResult>,
    /// Of the quick trials. The first job that needs it makes it, and a drag then plays the edited profile alone.
    control: Arc<OnceLock<ControlTrials>>,
    /// The last thorough answer's, kept through a drag so that the card does not jump.
    alone: Vec<(AssistChoice, FigureComparison)>,
}

impl Card {
    pub fn update(&mut self, question: CardQuestion, cx: &mut Context) {
        match Job::finish(&mut self.job) {
            Some(Ok(Some(mut answer))) => {
                if answer.trials == THOROUGH_TRIALS {
                    self.alone = std::mem::take(&mut answer.alone);
                }
                self.answer = Some(answer);
            }
            Some(Err(error)) => cx.notify(Tone::Error, error),
            Some(Ok(None)) | None => {}
        }
        let dragging = cx.egui.input(|input| input.pointer.any_down());
        let trials = match &self.asked {
            // A quick job is left to finish, or a steady drag would never show a result.
            Some((_, QUICK_TRIALS)) if self.job.is_some() => return,
            Some((asked, QUICK_TRIALS)) if *asked == question && !dragging => THOROUGH_TRIALS,
            Some((asked, _)) if *asked == question => return,
            _ => QUICK_TRIALS,
        };
        if self.asked.replace((question.clone(), trials)).is_none_or(|(asked, _)| !asked.has_control_of(&question)) {
            self.control = Arc::default();
        }
        let control = self.control.clone();
        self.job =
            Some(cx.spawn("Measuring the aim profile", move |progress| measure(&question, trials, &control, progress)));
    }

    pub fn show(&self, ui: &mut Ui, pinned_name: &str) {
        let Some(answer) = &self.answer else {
            widgets::hint(ui, "Measuring…");
            return;
        };
        let is_unedited = self.asked.as_ref().is_some_and(|(asked, _)| asked.edited == asked.pinned);
        let (summary, ink) = match FigureComparison::summary(&answer.figures) {
            _ if is_unedited => ("Edit the profile to compare".to_owned(), widgets::color::TEXT),
            summary => summary,
        };
        ui.add(Label::new(RichText::new(summary).font(widgets::font::title()).color(ink)).truncate());
        ui.horizontal_wrapped(|ui| {
            widgets::swatch(ui, EDITED, "Edited");
            widgets::swatch(ui, PINNED, "Pinned");
            let trials = format!("{} trials{}", answer.trials, if self.job.is_some() { "…" } else { "" });
            widgets::hint(ui, trials).on_hover_text(
                "Both profiles meet the same targets with the same thumb. The figures are tested together, so 1 card in 100 shows a difference by chance.",
            );
        });
        answer.figures.iter().for_each(|comparison| comparison.show(ui, [pinned_name, "Edited"]));
        if self.alone.is_empty() {
            return;
        }
        widgets::heading(ui, "Each assist alone, against none");
        ui.scope(|ui| {
            if answer.trials != THOROUGH_TRIALS {
                ui.multiply_opacity(0.4);
            }
            self.alone.iter().for_each(|(assist, comparison)| share(ui, *assist, comparison));
        });
    }
}

fn share(ui: &mut Ui, assist: AssistChoice, comparison: &FigureComparison) {
    let (name, swatch) = match assist {
        AssistChoice::Slowdown => ("Slowdown", tint::SLOWDOWN),
        AssistChoice::Pull => ("Rotational", tint::ROTATIONAL),
        AssistChoice::Snap => ("Snap", tint::SNAP),
        _ => ("Magnetism", tint::MAGNETISM),
    };
    let (_, ink) = comparison.verdict();
    let of = if *comparison.figure == HIT_RATE { "hits" } else { "on target" };
    ui.horizontal(|ui| {
        widgets::swatch(ui, swatch, name);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let text = widgets::figure(format!("{} {of}", comparison.change_text())).size(11.0).color(ink);
            ui.label(text).on_hover_text(comparison.explanation(["No assist", name]));
        });
    });
}

fn measure(
    question: &CardQuestion,
    trials: usize,
    control: &OnceLock<ControlTrials>,
    progress: &Progress,
) -> Option<CardResult> {
    let edited = &question.edited;
    let mut assists = vec![AssistChoice::Slowdown, AssistChoice::Pull, AssistChoice::Snap, AssistChoice::Magnetism];
    assists.retain(|assist| trials == THOROUGH_TRIALS && edited.keeping(*assist).assists());
    let variants = (!assists.is_empty()).then_some(&AssistChoice::Off).into_iter().chain(&assists);
    let profiles = [question.pinned.clone(), edited.clone()]
        .into_iter()
        .chain(variants.map(|assist| edited.keeping(*assist).into()));
    let shooters: Vec<_> = profiles.map(|profile| question.conditions.thumb(profile)).collect();

    let seeds = (0..trials).map(|trial| trial_seed(SEED, trial));
    let outcomes = if trials == QUICK_TRIALS {
        let control = control.get_or_init(|| ControlTrials::new(&question.drill, &shooters[0], seeds));
        vec![control.outcomes.clone(), control.play(&shooters[1])]
    } else {
        play_trials(&question.drill, &shooters, seeds.take_while(|_| !progress.is_cancelled()))
    };
    let (task, tallies): (_, Vec<_>) =
        (question.conditions.task, outcomes.iter().map(|set| experiments::tally(set)).collect());
    let alone = assists.into_iter().enumerate().map(|(index, assist)| {
        let figure = if assist == AssistChoice::Magnetism { &HIT_RATE } else { &TRACKING };
        (assist, FigureComparison::new(figure, task, &tallies[2], &tallies[3 + index]))
    });
    let mut alone: Vec<_> = alone.collect();
    let mut figures = FIGURES.each_ref().map(|figure| FigureComparison::new(figure, task, &tallies[0], &tallies[1]));
    FigureComparison::judge_together(figures.iter_mut().chain(alone.iter_mut().map(|(_, comparison)| comparison)));
    (outcomes[0].len() == trials).then_some(CardResult { trials, figures, alone })
}
