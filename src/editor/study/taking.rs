//! A tester's way through a study: agreeing, the rounds, and handing in the result.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::{Align, Layout, TextEdit, Ui};
use hitlab_lab::study::{LONGEST_COMMENT, Sitting, SittingStep, StudyFile};
use hitlab_online::hub::{HubClient, PostedStudy};
use hitlab_schema::Asset;

use super::errands::HubErrand;
use super::kept;
use super::pages::{self, ConsentAnswer};
use super::playing::TesterScreen;
use crate::editor::session::PlayParts;
use crate::editor::ui::{self, Button, Icon, Tone, color};
use crate::editor::workspace::{Command, Context, Exporting};
use crate::platform::disk;
use crate::platform::studies::mailbox;

const VERSIONS: [&str; 2] = ["First version", "Second version"];

pub struct TakenStudy {
    sitting: Sitting,
    has_agreed: bool,
    screen: TesterScreen,
    marked: Option<usize>,
    comment: String,
    saving: Exporting<String>,
    sending: HubErrand<PostedStudy>,
    /// Where the result has gone.
    handed_in: Option<String>,
}

impl TakenStudy {
    pub fn new(study: StudyFile, cx: &mut Context) -> Self {
        Self::of(kept::recall(study, cx))
    }

    fn of(sitting: Sitting) -> Self {
        Self {
            has_agreed: false,
            screen: TesterScreen::new(sitting.study().compares),
            marked: None,
            comment: sitting.result().comment.clone(),
            saving: Exporting::default(),
            sending: HubErrand::default(),
            handed_in: None,
            sitting,
        }
    }

    /// Returns whether the tester stays.
    pub fn show(&mut self, ui: &mut Ui, parts: &mut PlayParts, hub: Option<&Arc<HubClient>>, cx: &mut Context) -> bool {
        if let Some(outcome) = self.screen.advance(parts, cx) {
            self.sitting.record(outcome);
            self.go_on(parts, cx);
        }
        match self.sitting.step() {
            SittingStep::Done => self.hand_in(ui, hub, cx),
            _ if !self.has_agreed => self.ask_to_agree(ui, parts, cx),
            SittingStep::Play { half, task } => {
                let stays =
                    self.bar(ui, &format!("{} · {}", VERSIONS[half], self.sitting.study().tasks()[task].title()));
                self.screen.show(ui, VERSIONS[half], parts, cx);
                stays
            }
            SittingStep::Choose => {
                let stays = self.bar(ui, "");
                if let Some(preferred) = pages::question(ui, &mut self.marked, &parts.game.controller) {
                    self.sitting.choose(preferred, self.screen.device);
                    kept::keep(&self.sitting, cx);
                    self.go_on(parts, cx);
                }
                stays
            }
        }
    }

    fn go_on(&mut self, parts: &mut PlayParts, cx: &Context) {
        let (step, controller) = (self.sitting.step(), &mut parts.game.controller);
        self.marked = None;
        self.screen.begin(self.sitting.next_trial(), matches!(step, SittingStep::Play { task: 0, .. }));
        match step {
            SittingStep::Play { half: 0, task: 0 } => self.screen.take_hands(controller, cx),
            SittingStep::Choose if controller.is_grabbed() => controller.release(cx.egui),
            SittingStep::Done => controller.release(cx.egui),
            SittingStep::Play { .. } | SittingStep::Choose => {}
        }
        cx.egui.request_repaint();
    }

    fn ask_to_agree(&mut self, ui: &mut Ui, parts: &mut PlayParts, cx: &mut Context) -> bool {
        let answer = pages::consent(ui, &self.sitting, &mut parts.game.controller);
        match answer {
            Some(ConsentAnswer::Agreed) => {
                self.has_agreed = true;
                self.go_on(parts, cx);
            }
            Some(ConsentAnswer::Preferences) => cx.emit(Command::ShowPreferences),
            Some(ConsentAnswer::AnotherTester) => self.next_tester(cx),
            Some(ConsentAnswer::Declined) | None => {}
        }
        answer != Some(ConsentAnswer::Declined)
    }

    fn next_tester(&mut self, cx: &mut Context) {
        match kept::next_tester(&self.sitting, cx) {
            Ok(sitting) => *self = Self::of(sitting),
            Err(error) => cx.notify(Tone::Error, error),
        }
    }

    /// Returns whether the tester stays.
    fn bar(&self, ui: &mut Ui, now: &str) -> bool {
        let round = format!("Round {} of {}", self.sitting.result().rounds.len() + 1, self.sitting.study().rounds);
        ui::toolbar(ui, |ui| {
            ui::chip(ui, &round, color::ACCENT_LIGHT);
            ui.label(now);
            let help =
                "Your finished rounds stay on this computer, and nothing is sent. Open the study again to go on.";
            let stop = |ui: &mut Ui| ui.add(Button::new("Stop for now").quiet()).on_hover_text(help).clicked();
            !ui.with_layout(Layout::right_to_left(Align::Min), stop).inner
        })
    }

    fn hand_in(&mut self, ui: &mut Ui, hub: Option<&Arc<HubClient>>, cx: &mut Context) -> bool {
        if let Some(posted) = self.sending.finish(cx) {
            self.handed_in = Some(format!("Sent to {}. You can close this.", posted.owner));
        }
        let write = |text: String, path: &Path| disk::export(path, &[], text).map_err(|error| error.to_string());
        if let Some((path, _)) = self.saving.update(cx, "Saving the result", write) {
            self.handed_in =
                Some(format!("Saved as {}. Send that file to the person who made the study.", path.display()));
        }
        pages::page(ui, "Thank you", |ui| {
            ui.label("You have played every round. Your result stays on this computer until you hand it in.");
            let name = ui.label(ui::strong("Anything to add?"));
            let comment =
                TextEdit::multiline(&mut self.comment).char_limit(LONGEST_COMMENT).desired_width(f32::INFINITY);
            if ui
                .add(comment.hint_text("What felt different? You can leave this empty."))
                .labelled_by(name.id)
                .changed()
            {
                self.sitting.comment(&self.comment);
                self.handed_in = None;
                kept::keep(&self.sitting, cx);
            }
            if let Some(place) = &self.handed_in {
                ui::banner(ui, Tone::Success, place, &[]);
            }
            ui.horizontal_wrapped(|ui| {
                let result = self.sitting.result();
                let (send, save) =
                    (Button::new("Send by the hub").icon(Icon::Globe), Button::new("Save my result…").icon(Icon::Save));
                if let Some(hub) = hub
                    && ui.add_enabled(!self.sending.is_out(), send.primary()).clicked()
                {
                    let result = result.clone();
                    self.sending.start("Sending the result", hub, cx, move |hub| mailbox::send(hub, &result));
                }
                if ui.add(if hub.is_some() { save } else { save.primary() }).clicked() {
                    self.saving.ask("Save your result", &result.file_name(), result.to_text());
                }
                let stays = !ui::button(ui, "Close").clicked();
                if ui.add(Button::new("I am another tester").quiet()).clicked() {
                    self.next_tester(cx);
                }
                stays
            })
            .inner
        })
    }
}
