//! Studies in the editor: making one, taking one as a tester, and the report. They lie over any workspace.

mod errands;
mod kept;
mod making;
mod pages;
mod playing;
mod reporting;
mod taking;

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_lab::study::{StudyFile, StudyResult, StudySubject};
use hitlab_online::hub::{HubClient, PostedStudyId};
use hitlab_schema::Asset;
use hitlab_sim::assets::setup::Setup;

use self::errands::{Brought, HubErrand};
use self::making::StudyMaker;
use self::reporting::StudyReporter;
use self::taking::TakenStudy;
use crate::editor::documents::Libraries;
use crate::editor::session::PlayParts;
use crate::editor::ui::Tone;
use crate::editor::workspace::{Context, Opened, OpenedKind, PostedStudyUse};
use crate::platform::disk;
use crate::platform::studies::holds_results;

#[derive(Default)]
pub struct Studies {
    /// While the user is signed in.
    pub hub: Option<Arc<HubClient>>,
    bringing: HubErrand<Brought>,
    maker: StudyMaker,
    reporter: StudyReporter,
    taken: Option<TakenStudy>,
}

impl Studies {
    /// Whether a tester has the whole window.
    pub fn is_being_taken(&self) -> bool {
        self.taken.is_some()
    }

    pub fn ask_for_new(&mut self, subject: StudySubject, libraries: &Libraries, game: &Setup) {
        self.maker.begin(subject, libraries, game);
    }

    pub fn show_report(&mut self) {
        self.reporter.open();
    }

    /// `None` if the file is no study and no result of one.
    pub fn open(&mut self, file: &Opened, cx: &mut Context) -> Option<Result<(), String>> {
        let is_results =
            file.names(StudyResult::KIND) || (file.kind == OpenedKind::Folder && holds_results(&file.path));
        if is_results && !self.is_being_taken() {
            self.reporter.add(&file.path);
            return Some(Ok(()));
        }
        let study = file.names(StudyFile::KIND).then(|| disk::load_file(&file.path))?;
        // Results are not listed, since a dozen of them would push out every other recent file.
        let study = study.inspect(|_| cx.remember(&file.path));
        Some(study.map(|study| self.take(study, cx)).map_err(|error| error.to_string()))
    }

    /// Results are kept in `home`.
    pub fn bring(&mut self, id: PostedStudyId, purpose: PostedStudyUse, home: PathBuf, cx: &mut Context) {
        if let Some(hub) = &self.hub {
            self.bringing.start("Asking the hub", hub, cx, move |hub| errands::bring(hub, id, purpose, &home));
        }
    }

    fn take(&mut self, study: StudyFile, cx: &mut Context) {
        // They name A and B.
        (self.maker, self.reporter) = Default::default();
        self.taken = Some(TakenStudy::new(study, cx));
    }

    /// Fills the window, while a study is being taken.
    pub fn show_to_tester(&mut self, ui: &mut Ui, parts: &mut PlayParts, cx: &mut Context) {
        if self.taken.take_if(|taken| !taken.show(ui, parts, self.hub.as_ref(), cx)).is_some() {
            parts.game.controller.release(cx.egui);
            cx.egui.request_repaint();
        }
    }

    /// Call it in every frame. It shows the dialogs.
    pub fn update(&mut self, cx: &mut Context) {
        match self.bringing.finish(cx) {
            Some(Brought::Study(study)) => self.take(study, cx),
            Some(Brought::Results(folder, collected)) => {
                collected.left_out.iter().for_each(|why| cx.notify(Tone::Warning, why));
                if collected.results > 0 && !self.is_being_taken() {
                    cx.notify(Tone::Success, format!("The results are in {}", disk::short_path(&folder)));
                    self.reporter = StudyReporter::default();
                    self.reporter.add(&folder);
                }
            }
            None => {}
        }
        self.reporter.show(cx);
        if let Some(study) = self.maker.show(self.hub.as_ref(), cx) {
            self.take(study, cx);
        }
    }
}
