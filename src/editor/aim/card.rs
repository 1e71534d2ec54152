//! The result card: the edited profile against the pinned one, on the same trials, measured again after every edit.
//!
//! A few trials follow a drag. When the edits stop, more trials narrow the intervals and try each assist alone.

use std::sync::{Arc, OnceLock};

use eframe::egui::{Align, Layout, Ui};

use super::comparison::{Comparison, FIGURES, HIT_RATE, TRACKING};
use super::conditions::Conditions;
use super::{EDITED, PINNED, tint};
use crate::assets::aim_profile::{AimProfile, Assist};
use crate::bench::aim::{Control, Drill, experiments, play_trials, trial_seed};
use crate::editor::shell::{Context, Job, Progress};
use crate::editor::ui::{self as widgets, Tone};
use crate::game::random::Seed;

const QUICK_TRIALS: usize = 50;
const THOROUGH_TRIALS: usize = 300;
/// The same as `hitlab bench aim` takes by default.
pub const SEED: Seed = Seed(1);

/// Everything that a result depends on.
#[derive(Clone)]
pub struct Question {
    pub drill: Arc<Drill>,
    pub conditions: Conditions,
    pub pinned: Arc<AimProfile>,
    pub edited: Arc<AimProfile>,
}

impl Question {
    fn has_control_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.drill, &other.drill) && (self.conditions, &self.pinned) == (other.conditions, &other.pinned)
    }
}

impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        self.has_control_of(other) && self.edited == other.edited
    }
}

struct Answer {
    trials: usize,
    figures: [Comparison; 6],
    /// Each assist that is on, alone, against none.
    alone: Vec<(Assist, Comparison)>,
}

#[derive(Default)]
pub struct Card {
    /// What the running job, or else the answer, is about.
    asked: Option<(Question, usize)>,
    job: Option<Job<Option<Answer>>>,
    answer: Option<Answer>,
    /// Of the quick trials. The first job that needs it makes it, and a drag then plays the edited profile alone.
    control: Arc<OnceLock<Control>>,
    /// The last thorough answer's, kept through a drag so that the card does not jump.
    alone: Vec<(Assist, Comparison)>,
}

impl Card {
    pub fn update(&mut self, question: Question, cx: &mut Context) {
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
        ui.horizontal_wrapped(|ui| {
            widgets::swatch(ui, EDITED, "Edited");
            widgets::swatch(ui, PINNED, "Pinned");
            let trials = format!("{} trials{}", answer.trials, if self.job.is_some() { "…" } else { "" });
            widgets::hint(ui, trials).on_hover_text("Both profiles meet the same targets with the same thumb.");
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

fn share(ui: &mut Ui, assist: Assist, comparison: &Comparison) {
    let (name, swatch) = match assist {
        Assist::Slowdown => ("Slowdown", tint::SLOWDOWN),
        Assist::Pull => ("Pull", tint::PULL),
        Assist::Snap => ("Snap", tint::SNAP),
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

fn measure(question: &Question, trials: usize, control: &OnceLock<Control>, progress: &Progress) -> Option<Answer> {
    let edited = &question.edited;
    let mut assists = vec![Assist::Slowdown, Assist::Pull, Assist::Snap, Assist::Magnetism];
    assists.retain(|assist| trials == THOROUGH_TRIALS && edited.keeping(*assist).assists());
    let variants = (!assists.is_empty()).then_some(&Assist::Off).into_iter().chain(&assists);
    let profiles = [question.pinned.clone(), edited.clone()]
        .into_iter()
        .chain(variants.map(|assist| edited.keeping(*assist).into()));
    let shooters: Vec<_> = profiles.map(|profile| question.conditions.thumb(profile)).collect();

    let seeds = (0..trials).map(|trial| trial_seed(SEED, trial));
    let outcomes = if trials == QUICK_TRIALS {
        let control = control.get_or_init(|| Control::new(&question.drill, &shooters[0], seeds));
        vec![control.outcomes.clone(), control.play(&shooters[1])]
    } else {
        play_trials(&question.drill, &shooters, seeds.take_while(|_| !progress.is_cancelled()))
    };
    let (task, tallies): (_, Vec<_>) =
        (question.conditions.task, outcomes.iter().map(|set| experiments::tally(set)).collect());
    let alone = assists.into_iter().enumerate().map(|(index, assist)| {
        let figure = if assist == Assist::Magnetism { &HIT_RATE } else { &TRACKING };
        (assist, Comparison::new(figure, task, &tallies[2], &tallies[3 + index]))
    });
    (outcomes[0].len() == trials).then(|| Answer {
        trials,
        figures: FIGURES.each_ref().map(|figure| Comparison::new(figure, task, &tallies[0], &tallies[1])),
        alone: alone.collect(),
    })
}
