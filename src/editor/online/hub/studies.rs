//! The studies that a hub's members have posted.

use eframe::egui::{Label, Popup, Ui};
use hitlab_lab::harness::counted;
use hitlab_lab::study::StudySubject;
use hitlab_online::hub::{PostedStudy, StudyRequest};

use crate::editor::hub_login::HubLogin;
use crate::editor::online::layout::{leading, line};
use crate::editor::ui::{self, Button, Icon, color, space};
use crate::editor::workspace::{Command, Context, PostedStudyUse};

const LIST_EVERY_S: f64 = 2.0;

#[derive(Default)]
pub struct StudiesPage {
    list_at_s: f64,
}

impl StudiesPage {
    /// Returns whether the user has gone to one of them.
    pub fn show(&mut self, ui: &mut Ui, hub: &HubLogin, cx: &mut Context) -> bool {
        let now_s = ui.input(|input| input.time);
        if now_s >= self.list_at_s && ui.is_enabled() {
            hub.send(StudyRequest::List);
            self.list_at_s = now_s + LIST_EVERY_S;
        }
        ui.ctx().request_repaint_after_secs(LIST_EVERY_S as f32);
        ui::heading(ui, "Blind studies");
        ui::hint(ui, "Each tester plays two weapons or aim profiles without knowing which is which, and picks one.");
        let mut has_gone = false;
        ui.horizontal(|ui| {
            for subject in [StudySubject::Weapons, StudySubject::AimProfiles] {
                if ui.add(Button::new(&format!("Compare two {}…", subject.plural())).icon(Icon::Plus)).clicked() {
                    cx.emit(Command::NewStudy(subject));
                    has_gone = true;
                }
            }
        });
        ui.add_space(space::GAP);
        if hub.snapshot().studies.is_empty() {
            ui::hint(ui, "Nobody has posted a study.");
        }
        for posted in hub.snapshot().studies.iter() {
            let is_own = posted.owner.id == hub.snapshot().view.me.id;
            if let Some(purpose) = ui::card(ui, |ui| posted_study(ui, posted, is_own)) {
                cx.emit(Command::PostedStudy(posted.id, purpose));
                has_gone = true;
            }
        }
        has_gone
    }
}

fn posted_study(ui: &mut Ui, posted: &PostedStudy, is_own: bool) -> Option<PostedStudyUse> {
    let mut purpose = None;
    line(ui, |ui| {
        if is_own {
            let name = format!("More for {}", posted.title);
            Popup::menu(&ui.add(Button::icon_only(Icon::Ellipsis, &name))).accessible_name(&name).show(|ui| {
                if ui::menu_item(ui, Some(Icon::X), "Collect its results and withdraw it", "").clicked() {
                    purpose = Some(PostedStudyUse::Withdraw);
                }
            });
            let report = ui.add_enabled(posted.results > 0, Button::new("Report").icon(Icon::ClipboardList));
            purpose = report
                .on_disabled_hover_text("No result has come yet")
                .clicked()
                .then_some(PostedStudyUse::Report)
                .or(purpose);
        }
        if posted.is_answered {
            ui::chip(ui, "You have answered", color::GOOD);
        } else if ui.add(Button::new("Take part").icon(Icon::Play)).clicked() {
            purpose = Some(PostedStudyUse::Play);
        }
        leading(ui, |ui| ui.add(Label::new(ui::strong(posted.title.as_str())).truncate()));
    });
    ui::hint(ui, format!("Posted by {} · {}", posted.owner, counted(posted.results.into(), "results")));
    purpose
}
