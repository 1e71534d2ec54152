//! The auto-tune pane: a goal, the fields that may change, and the result offered as one edit.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use eframe::egui::Ui;
use hitlab_aim::settings::AimProfile;
use hitlab_lab::aim::tune::{CHECK_TRIALS, Goal, GoalFigure, KNOBS, Knob, TuneRequest};
use hitlab_lab::aim::{experiments, tune};
use hitlab_sim::time::Span;

use super::card::{CardQuestion, SEED};
use super::colors::{EDITED, PINNED};
use super::comparison;
use super::comparison::{ACQUIRE, FigureComparison, HIT_RATE, TRACKING};
use crate::editor::documents::Library;
use crate::editor::ui as widgets;
use crate::editor::ui::{Button, Icon, NumberField, Property, Tone, space};
use crate::editor::workspace::{Context, Job, Progress, WorkspaceMemory};

pub struct Tuner {
    figure: GoalFigure,
    /// Whether the goal is what a mouse hand reaches, in place of a figure of the user's.
    parity: bool,
    hit_percent: f64,
    tracking_percent: f64,
    acquire_ms: f64,
    /// `None` until the user chooses: the usual fields of whatever task is set.
    free: Option<Vec<Knob>>,
    job: Option<Job<Option<TuneProposal>>>,
    offer: Option<TuneProposal>,
}

struct TuneProposal {
    /// The profile that the search began from. The result holds for no other.
    start: Arc<AimProfile>,
    conditions: String,
    reached: bool,
    /// Each free field, before and after.
    changes: Vec<(Knob, f32, f32)>,
    figures: [FigureComparison; 3],
    /// Whether the figures are held against a mouse's, or against the starting profile's.
    parity: bool,
}

impl Default for Tuner {
    fn default() -> Self {
        Self {
            figure: GoalFigure::Tracking,
            hit_percent: 30.0,
            parity: false,
            tracking_percent: 18.0,
            acquire_ms: 2200.0,
            free: None,
            job: None,
            offer: None,
        }
    }
}

impl Tuner {
    /// Returns whether a result has just come in.
    pub fn update(&mut self, cx: &mut Context) -> bool {
        match Job::finish(&mut self.job) {
            Some(Ok(offer)) => self.offer = offer,
            Some(Err(error)) => cx.notify(Tone::Error, error),
            None => return false,
        }
        self.offer.is_some()
    }

    pub fn remember(&self, memory: &mut WorkspaceMemory) {
        memory.put("goal", GoalFigure::NAMES[self.figure as usize]);
        memory.put("goal_is_parity", self.parity);
        memory.put("goal_hit_percent", self.hit_percent);
        memory.put("goal_tracking_percent", self.tracking_percent);
        memory.put("goal_acquire_ms", self.acquire_ms);
        memory.put("free", self.free.as_ref().map(|free| free.iter().map(|knob| knob.path).collect::<Vec<_>>()));
    }

    pub fn recall(&mut self, memory: &WorkspaceMemory) {
        self.figure = memory.one_of("goal", GoalFigure::NAMES, GoalFigure::ALL).unwrap_or(self.figure);
        memory.fill("goal_is_parity", &mut self.parity);
        memory.fill("goal_hit_percent", &mut self.hit_percent);
        memory.fill("goal_tracking_percent", &mut self.tracking_percent);
        memory.fill("goal_acquire_ms", &mut self.acquire_ms);
        let knobs = |paths: Vec<String>| {
            KNOBS.iter().filter(|knob| paths.iter().any(|path| path == knob.path)).copied().collect()
        };
        self.free = memory.get("free").map(knobs);
    }

    pub fn show(&mut self, ui: &mut Ui, question: &CardQuestion, profiles: &mut Library<AimProfile>, cx: &mut Context) {
        widgets::hint(ui, format!("Finds the least assist that reaches a goal. {}.", question.conditions.summary()));
        let mut free = self.free.clone().unwrap_or_else(|| Knob::usual(question.conditions.task.brief().ads));
        ui.add_enabled_ui(self.job.is_none(), |ui| self.goal(ui));
        if let Some(job) = &self.job {
            if widgets::progress(ui, "Searching", job.share()) {
                self.job = None;
            }
        } else {
            let button = Button::new("Find the least assist").icon(Icon::WandSparkles).wide();
            let button = if self.offer.is_some() { button } else { button.primary() };
            if ui.add_enabled(!free.is_empty(), button).on_disabled_hover_text("Free a field first").clicked() {
                self.start(question, free.clone(), cx);
            }
        }
        if self.offer.as_ref().is_some_and(|offer| offer.show(ui, profiles)) {
            self.offer = None;
        }
        ui.add_space(space::GAP);
        widgets::section(ui, "Fields that may change", |ui| {
            for knob in KNOBS {
                let was_free = free.iter().any(|free| free.path == knob.path);
                let mut is_free = was_free;
                ui.horizontal(|ui| {
                    widgets::toggle(ui, knob.label, &mut is_free);
                    ui.label(knob.label).on_hover_text(format!("{}, from 0 to {}", knob.path, knob.most));
                });
                if is_free != was_free {
                    free.retain(|free| free.path != knob.path);
                    free.extend(is_free.then_some(*knob));
                    self.free = Some(free.clone());
                }
            }
        });
    }

    fn goal(&mut self, ui: &mut Ui) {
        let goals = GoalFigure::ALL.map(|figure| (figure, described(figure).short));
        Property::new("Goal")
            .help("The figure to reach.")
            .show(ui, |ui| widgets::select(ui, "Goal", &mut self.figure, &goals));
        Property::new("Match a mouse")
            .help(
                "Aims for parity: the figure that a simulated mouse hand of the same skill reaches on the same trials.",
            )
            .show(ui, |ui| widgets::toggle(ui, "Match a mouse", &mut self.parity));
        let (label, value, range, unit) = match self.figure {
            _ if self.parity => return,
            GoalFigure::HitRate => ("At least", &mut self.hit_percent, 0.0..=100.0, "%"),
            GoalFigure::Tracking => ("At least", &mut self.tracking_percent, 0.0..=100.0, "%"),
            GoalFigure::Acquire => ("At most", &mut self.acquire_ms, 100.0..=5000.0, "ms"),
        };
        let help = described(self.figure).help;
        Property::new(label).help(help).show(ui, |ui| ui.add(NumberField::new(label, value, range).unit(unit)));
    }

    fn start(&mut self, question: &CardQuestion, free: Vec<Knob>, cx: &mut Context) {
        let goal = match self.figure {
            figure if self.parity => Goal::Parity(figure),
            GoalFigure::HitRate => Goal::HitRate(self.hit_percent / 100.0),
            GoalFigure::Tracking => Goal::Tracking(self.tracking_percent / 100.0),
            GoalFigure::Acquire => Goal::Acquire(Span::from_ms(self.acquire_ms)),
        };
        let shooter = question.conditions.thumb(question.edited.clone());
        let request = TuneRequest { drill: (*question.drill).clone(), shooter, goal, free, seed: SEED };
        let conditions = question.conditions.summary();
        self.offer = None;
        self.job = Some(cx.spawn("Auto-tune", move |progress| TuneProposal::find(&request, conditions, progress)));
    }
}

fn described(figure: GoalFigure) -> &'static comparison::CardFigure {
    match figure {
        GoalFigure::HitRate => &HIT_RATE,
        GoalFigure::Tracking => &TRACKING,
        GoalFigure::Acquire => &ACQUIRE,
    }
}

impl TuneProposal {
    fn find(request: &TuneRequest, conditions: String, progress: &Progress) -> Option<Self> {
        let percent = AtomicU32::new(0);
        let tuned = tune::tune(request, &|share| {
            percent.fetch_max((share * 100.0) as u32, Relaxed);
            progress.set(percent.load(Relaxed) as f32 / 100.0);
            !progress.is_cancelled()
        })?;
        let change = |knob: &Knob| (*knob, knob.of(&request.shooter.profile), knob.of(&tuned.profile));
        let parity = !tuned.mouse.is_empty();
        let [before, after] = [if parity { &tuned.mouse } else { &tuned.before }, &tuned.after]
            .map(|outcomes| experiments::tally(outcomes));
        let mut figures =
            GoalFigure::ALL.map(|figure| FigureComparison::new(described(figure), request.drill.task, &before, &after));
        FigureComparison::judge_together(&mut figures);
        Some(Self {
            start: request.shooter.profile.clone(),
            conditions,
            reached: tuned.reached,
            changes: request.free.iter().map(change).collect(),
            figures,
            parity,
        })
    }

    /// Returns whether it has been dealt with.
    fn show(&self, ui: &mut Ui, library: &mut Library<AimProfile>) -> bool {
        ui.add_space(space::GAP);
        let (tone, message) = match self.reached {
            true => (Tone::Success, format!("Reached, on {CHECK_TRIALS} trials that the search never saw.")),
            false => (Tone::Warning, "These fields cannot reach the goal. This comes nearest.".to_owned()),
        };
        ui.scope(|ui| widgets::banner(ui, tone, &message, &[])).response.on_hover_text(&self.conditions);
        let names = [if self.parity { "Mouse" } else { "Before" }, "Tuned"];
        ui.horizontal(|ui| [(EDITED, names[1]), (PINNED, names[0])].map(|(ink, name)| widgets::swatch(ui, ink, name)));
        self.figures.iter().for_each(|comparison| comparison.show(ui, names));
        for (knob, before, after) in &self.changes {
            widgets::fact(ui, knob.label, &format!("{before} → {after}"));
        }
        let (apply, discard) = ui
            .horizontal(|ui| {
                let apply =
                    ui.add_enabled(*library.value() == self.start, Button::new("Apply").icon(Icon::Check).primary());
                let apply = apply
                    .on_hover_text("One edit, which Undo takes back")
                    .on_disabled_hover_text("The profile has changed since this search");
                (apply.clicked(), widgets::button(ui, "Discard").clicked())
            })
            .inner;
        if apply {
            library.end_step();
            library.edit(|profile| self.changes.iter().for_each(|(knob, _, after)| knob.set(profile, *after)));
            library.end_step();
        }
        apply || discard
    }
}
