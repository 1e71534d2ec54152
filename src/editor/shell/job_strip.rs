//! Begins a job, follows it, and names its next step in a strip under the top bar.

use eframe::egui::{self, Align, Label, Layout, RichText, Sense, Ui, vec2};

use super::app::Editor;
use super::guide::{BegunJob, JobState};
use crate::editor::aim::AimJob;
use crate::editor::bench::{CompareJob, NetcodeJob};
use crate::editor::documents::LibraryAction;
use crate::editor::replay::KillJob;
use crate::editor::ui::{self, Button, Icon, color, font, space};
use crate::editor::weapons::BalanceJob;
use crate::editor::workspace::{Command, GuidedJob, JobStep, StepControl, Tab};

/// A pane that has just come to the front takes a few frames to find its size.
const REVEALING_FRAMES: u8 = 4;

impl Editor {
    pub(super) fn begin_job(&mut self, job: GuidedJob, context: &egui::Context) {
        let (workspaces, session) = (&mut self.workspaces, &self.session);
        let (libraries, cx) = (&session.libraries, &mut self.services.context(context, true));
        let (tab, state) = match job {
            GuidedJob::TuneAim => (Tab::Aim, JobState::Aim(AimJob::begin(&libraries.profiles, cx).into())),
            GuidedJob::BalanceWeapons => {
                (Tab::Weapons, JobState::Balance(BalanceJob::begin(&libraries.weapons, cx).into()))
            }
            GuidedJob::WatchKill => {
                (Tab::Replay, JobState::Kill(KillJob::begin(&mut workspaces.replay, session.game.setup(), cx)))
            }
            GuidedJob::CompareRuns => {
                (Tab::Bench, JobState::Compare(CompareJob::begin(&mut workspaces.bench, session.game.setup(), cx)))
            }
            GuidedJob::ChooseNetcode => (
                Tab::Bench,
                JobState::Netcode(NetcodeJob::begin(&mut workspaces.bench, session.game.setup(), libraries, cx).into()),
            ),
            GuidedJob::BringGame => {
                workspaces.start.show_checklist();
                (Tab::Start, JobState::BringGame)
            }
        };
        self.go_to(tab);
        self.docks[tab as usize].maximized = None;
        self.guide = Some(BegunJob::new(job, tab, state));
    }

    /// Call after the workspaces have taken in their results.
    pub(super) fn follow_job(&mut self, context: &egui::Context) {
        let Some(guide) = &mut self.guide else { return };
        guide.revealing = guide.revealing.saturating_sub(1);
        // A step does not end in the middle of a drag, and a job stays finished.
        if guide.step.control == StepControl::Finished || context.input(|input| input.pointer.any_down()) {
            return;
        }
        let (workspaces, session) = (&mut self.workspaces, &self.session);
        let cx = &mut self.services.context(context, self.tab == guide.tab);
        let step = match &mut guide.state {
            JobState::Aim(job) => job.step(&session.libraries.profiles),
            JobState::Balance(job) => job.step(&session.libraries.weapons),
            JobState::Kill(job) => job.step(&mut workspaces.replay, cx),
            JobState::Compare(job) => job.step(&mut workspaces.bench, session.game.setup(), &session.libraries, cx),
            JobState::Netcode(job) => job.step(&mut workspaces.bench, &session.libraries.scenarios),
            JobState::BringGame => workspaces.start.step(session, cx.shown),
        };
        if std::mem::replace(&mut guide.step, step).control != guide.step.control {
            self.reveal_step();
        }
        if self.guide.as_ref().is_some_and(|guide| guide.revealing > 0) {
            context.request_repaint();
        }
    }

    fn offer_another_job(&mut self, ui: &mut Ui) {
        if ui.add(Button::new("Pick another job").icon(Icon::House)).clicked() {
            self.guide = None;
            self.emit(Command::GoTo(Tab::Start));
        }
    }

    fn offer_the_way_back(&mut self, ui: &mut Ui, tab: Tab) {
        if next_button(ui, Icon::ArrowRight, "Show me") {
            self.go_to(tab);
            self.docks[tab as usize].maximized = None;
            self.reveal_step();
        }
    }

    fn reveal_step(&mut self) {
        let Some(guide) = &mut self.guide else { return };
        guide.revealing = REVEALING_FRAMES;
        if let StepControl::InPane(pane, _) = guide.step.control {
            self.docks[guide.tab as usize].layout.activate(pane);
        }
    }

    pub(super) fn job_strip(&mut self, ui: &mut Ui) {
        let Some(guide) = &self.guide else { return };
        let (job, tab, JobStep { done, control, .. }) = (guide.job, guide.tab, &guide.step);
        let (done, control, text) = (*done, *control, guide.step.text.clone());
        let is_lost = guide.is_lost || self.tab != tab && job != GuidedJob::BringGame;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui::icon_button(ui, Icon::X, "Dismiss the steps").clicked() {
                self.guide = None;
            }
            match control {
                StepControl::Finished => self.offer_another_job(ui),
                _ if is_lost => self.offer_the_way_back(ui, tab),
                StepControl::Save(label) if next_button(ui, Icon::Save, label) => match job {
                    GuidedJob::BringGame => self.workspaces.start.save_brought(&mut self.session),
                    _ => self.emit(Command::File(LibraryAction::Save)),
                },
                StepControl::Checklist if next_button(ui, Icon::ArrowLeft, "Back to the checklist") => {
                    self.emit(Command::BeginJob(job))
                }
                _ => {}
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let (icon, ink) = match control {
                    StepControl::Finished => (Icon::CircleCheck, color::GOOD),
                    _ => (job.icon(), color::ACCENT_LIGHT),
                };
                ui.label(ui::icon(icon).color(ink));
                ui.label(ui::strong(job.title()));
                pips(ui, done, control == StepControl::Finished);
                ui.add(Label::new(RichText::new(text).font(font::body()).color(color::TEXT_STRONG)).truncate());
            });
        });
    }
}

/// A button in the strip that is itself the next step.
fn next_button(ui: &mut Ui, icon: Icon, label: &str) -> bool {
    let button = ui::primary_button(ui, icon, label);
    ui::next_step_ring(ui, button.rect);
    button.clicked()
}

fn pips(ui: &mut Ui, [done, all]: [usize; 2], is_finished: bool) {
    const PITCH: f32 = 16.0;
    let (rect, response) = ui.allocate_exact_size(vec2(PITCH * all as f32 + space::TIGHT, 4.0), Sense::hover());
    for index in 0..all {
        let ink = match index.cmp(&done) {
            std::cmp::Ordering::Less => color::GOOD,
            std::cmp::Ordering::Equal if !is_finished => color::WARN,
            _ => color::TEXT_FAINT,
        };
        let pip = egui::Rect::from_min_size(rect.min + vec2(PITCH * index as f32, 0.0), vec2(PITCH - 3.0, 4.0));
        ui.painter().rect_filled(pip, 2.0, ink);
    }
    response.on_hover_text(format!("{done} of {all} done"));
}
