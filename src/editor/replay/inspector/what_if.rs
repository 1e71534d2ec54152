//! Judges the inspected shot again, under each policy at a cap of the user's choosing.

use std::sync::Arc;

use eframe::egui::{Label, RichText, Ui};
use hitlab_sim::assets::netcode::{PastCap, Policy};
use hitlab_sim::judge::record::{Compensation, ShotRecord};
use hitlab_sim::replay::Evidence;
use hitlab_sim::time::Span;

use crate::editor::replay::verdict::VerdictStyle;
use crate::editor::ui;
use crate::editor::ui::{Button, Icon, ListRow, NumberField, Property, centimeters, color};

#[derive(Default)]
pub struct WhatIf(Option<Trials>);

struct Trials {
    shot: Arc<ShotRecord>,
    actual: Compensation,
    chosen: Compensation,
    /// The least cap that reaches what the shot needed, if that changes its verdict.
    better_cap: Option<Span>,
    /// One for each policy, with the rest of `chosen`.
    results: Vec<(Policy, ShotRecord)>,
}

impl WhatIf {
    /// Starts from the real settings whenever the shot changes.
    pub fn follow(&mut self, evidence: &Evidence) {
        if self.0.as_ref().is_some_and(|trials| trials.shot.judged == evidence.shot.judged) {
            return;
        }
        let judged = evidence.shot.judged.as_ref().filter(|_| !evidence.worlds.is_empty());
        self.0 = judged.map(|judged| {
            let actual = judged.compensation;
            let helps = |cap: &Span| {
                (actual.cap..=Evidence::LONGEST_CAP).contains(cap)
                    && evidence
                        .what_if(Compensation { cap: *cap, ..actual })
                        .is_some_and(|supposed| supposed.verdict() != evidence.shot.verdict())
            };
            let better_cap = Some(Span::from_ms(judged.needed.ms().ceil())).filter(helps);
            Trials { shot: Arc::clone(&evidence.shot), actual, chosen: actual, better_cap, results: Vec::new() }
        });
    }

    /// The shot under the chosen settings, if they are not the real ones.
    pub fn supposed(&self) -> Option<&ShotRecord> {
        self.0.as_ref()?.supposed()
    }

    pub fn show(&mut self, ui: &mut Ui, evidence: &Evidence) {
        let changed = self.supposed().is_some();
        let mut resets = false;
        let reset = |ui: &mut Ui| {
            resets = changed && ui::icon_button(ui, Icon::RotateCcw, "Back to the real settings").clicked();
        };
        ui::section_with(ui, "What if", true, reset, |ui| match &mut self.0 {
            Some(trials) => trials.show(ui, evidence),
            None => {
                ui::hint(ui, "Judging a shot again takes the server's record of it.");
            }
        });
        if let Some(trials) = self.0.as_mut().filter(|_| resets) {
            trials.chosen = trials.actual;
            trials.judge(evidence);
        }
    }
}

impl Trials {
    fn supposed(&self) -> Option<&ShotRecord> {
        let mut results = self.results.iter().filter(|_| self.chosen != self.actual);
        results.find(|(policy, _)| *policy == self.chosen.policy).map(|(_, shot)| shot)
    }

    fn judge(&mut self, evidence: &Evidence) {
        let under = |policy| Some((policy, evidence.what_if(Compensation { policy, ..self.chosen })?));
        self.results = Policy::ALL.into_iter().rev().filter_map(under).collect();
    }

    fn show(&mut self, ui: &mut Ui, evidence: &Evidence) {
        if self.results.is_empty() {
            self.judge(evidence);
        }
        let before = self.chosen;
        self.cap_row(ui);
        self.suggestion(ui);
        if let Some(supposed) = self.supposed() {
            let ink = if supposed.verdict().is_some() { color::GOOD } else { color::TEXT };
            ui.add(Label::new(RichText::new(supposed.sentence()).color(ink)).wrap());
        }
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (policy, shot) in &self.results {
                if policy_row(ui, *policy, shot, *policy == self.chosen.policy) {
                    self.chosen.policy = *policy;
                }
            }
        });
        self.past_cap_row(ui);
        if self.chosen != before {
            self.judge(evidence);
            ui.ctx().request_repaint();
        }
    }

    fn cap_row(&mut self, ui: &mut Ui) {
        let mut cap_ms = self.chosen.cap.ms();
        let number =
            NumberField::new("What-if cap", &mut cap_ms, 0.0..=Evidence::LONGEST_CAP.ms()).unit("ms").whole(true);
        let row = Property::new("Rewind cap").help("The furthest that lag compensation would look back.");
        let shown = row.changed(self.chosen.cap != self.actual.cap).show(ui, |ui| ui.add(number).changed());
        if shown.reset {
            self.chosen.cap = self.actual.cap;
        } else if shown.inner {
            self.chosen.cap = Span::from_ms(cap_ms);
        }
    }

    fn suggestion(&mut self, ui: &mut Ui) {
        if let Some(enough) = self.better_cap.filter(|_| self.chosen == self.actual)
            && ui.add(Button::new(&format!("Try a cap of {:.0} ms", enough.ms())).primary().wide()).clicked()
        {
            self.chosen.cap = enough;
        }
    }

    fn past_cap_row(&mut self, ui: &mut Ui) {
        if !self.results.iter().any(|(_, shot)| shot.judged.as_ref().is_some_and(|judged| judged.capped)) {
            return;
        }
        let options = [(PastCap::Clamp, "Clamp"), (PastCap::NoRewind, "No rewind")];
        let row = Property::new("Past the cap").help("What would happen to a shot that needs more.");
        let row = row.changed(self.chosen.past_cap != self.actual.past_cap);
        if row.show(ui, |ui| ui::segmented(ui, "What-if past the cap", &mut self.chosen.past_cap, &options)).reset {
            self.chosen.past_cap = self.actual.past_cap;
        }
    }
}

/// Returns whether it was clicked.
fn policy_row(ui: &mut Ui, policy: Policy, shot: &ShotRecord, selected: bool) -> bool {
    let verdict = VerdictStyle::of(shot);
    let (icon, result) = match (shot.verdict(), shot.miss_m()) {
        (Some(zone), _) => (Icon::Check, format!("hits {}", zone.name())),
        (None, Some(miss)) if miss > 0.0 => (Icon::X, format!("misses by {} cm", centimeters(miss))),
        (None, _) => (Icon::X, verdict.label.to_lowercase()),
    };
    let row = ListRow::new(policy.name()).icon(icon, verdict.color).trailing(&result).selected(selected);
    ui.add(row).on_hover_text(shot.sentence()).clicked()
}
