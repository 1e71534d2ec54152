//! The auto-tune pane: a goal, the fields that may change, and the result offered as one edit.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use eframe::egui::Ui;

use super::card::{Question, SEED};
use super::comparison::{self, ACQUIRE, Comparison, HIT_RATE, TRACKING};
use super::{EDITED, PINNED};
use crate::assets::aim_profile::AimProfile;
use crate::bench::aim::experiments;
use crate::bench::aim::tune::{self, CHECK_TRIALS, Figure, Goal, KNOBS, Knob, Request};
use crate::editor::documents::Library;
use crate::editor::shell::{Context, Job, Progress};
use crate::editor::ui::{self as widgets, Button, Icon, Number, Property, Tone, space};
use crate::time::Span;

pub struct Tuner {
    figure: Figure,
    /// Whether the goal is what a mouse hand reaches, in place of a figure of the user's.
    parity: bool,
    hit_percent: f64,
    tracking_percent: f64,
    acquire_ms: f64,
    /// `None` until the user chooses: the usual fields of whatever task is set.
    free: Option<Vec<Knob>>,
    job: Option<Job<Option<Offer>>>,
    offer: Option<Offer>,
}

struct Offer {
    /// The profile that the search began from. The result holds for no other.
    start: Arc<AimProfile>,
    conditions: String,
    reached: bool,
    /// Each free field, before and after.
    changes: Vec<(Knob, f32, f32)>,
    figures: [Comparison; 3],
    /// Whether the figures are held against a mouse's, or against the starting profile's.
    parity: bool,
}

impl Default for Tuner {
    fn default() -> Self {
        Self {
            figure: Figure::Tracking,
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

    pub fn show(&mut self, ui: &mut Ui, question: &Question, cx: &mut Context) {
        widgets::hint(ui, format!("Finds the least assist that reaches a goal. {}.", question.conditions.summary()));
        let mut free = self.free.clone().unwrap_or_else(|| Knob::usual(question.conditions.task.brief().sights));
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
        if self.offer.as_ref().is_some_and(|offer| offer.show(ui, &mut cx.session.profiles)) {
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
        let goals = Figure::ALL.map(|figure| (figure, described(figure).short));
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
            Figure::HitRate => ("At least", &mut self.hit_percent, 0.0..=100.0, "%"),
            Figure::Tracking => ("At least", &mut self.tracking_percent, 0.0..=100.0, "%"),
            Figure::Acquire => ("At most", &mut self.acquire_ms, 100.0..=5000.0, "ms"),
        };
        let help = described(self.figure).help;
        Property::new(label).help(help).show(ui, |ui| ui.add(Number::new(label, value, range).unit(unit)));
    }

    fn start(&mut self, question: &Question, free: Vec<Knob>, cx: &mut Context) {
        let goal = match self.figure {
            figure if self.parity => Goal::Parity(figure),
            Figure::HitRate => Goal::HitRate(self.hit_percent / 100.0),
            Figure::Tracking => Goal::Tracking(self.tracking_percent / 100.0),
            Figure::Acquire => Goal::Acquire(Span::from_ms(self.acquire_ms)),
        };
        let shooter = question.conditions.thumb(question.edited.clone());
        let request = Request { drill: (*question.drill).clone(), shooter, goal, free, seed: SEED };
        let conditions = question.conditions.summary();
        self.offer = None;
        self.job = Some(cx.spawn("Auto-tune", move |progress| Offer::find(&request, conditions, progress)));
    }
}

fn described(figure: Figure) -> &'static comparison::Figure {
    match figure {
        Figure::HitRate => &HIT_RATE,
        Figure::Tracking => &TRACKING,
        Figure::Acquire => &ACQUIRE,
    }
}

impl Offer {
    fn find(request: &Request, conditions: String, progress: &Progress) -> Option<Self> {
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
        let figures = Figure::ALL.map(|figure| Comparison::new(described(figure), request.drill.task, &before, &after));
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
