//! The dialog that makes a study of two open aim profiles or weapons.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::{Align, Layout, Ui};
use hitlab_lab::aim::Task;
use hitlab_lab::study::{FEWEST_TESTERS, ROUNDS, StudyFile, StudyPair, StudySubject};
use hitlab_online::hub::{HubClient, PostedStudyId};
use hitlab_schema::{Asset, Reflect};
use hitlab_sim::assets::setup::Setup;

use super::errands::HubErrand;
use crate::editor::documents::{Libraries, Library};
use crate::editor::ui::{self, Button, Icon, NumberField, Property, Tone, space};
use crate::editor::workspace::{Context, Exporting};
use crate::platform::disk;
use crate::platform::studies::mailbox;

#[derive(Default)]
pub struct StudyMaker {
    draft: Option<StudyDraft>,
    saving: Exporting<String>,
    posting: HubErrand<PostedStudyId>,
}

struct StudyDraft {
    labels: Vec<String>,
    pair_of: Box<dyn Fn([usize; 2]) -> StudyPair>,
    picked: [usize; 2],
    game: Setup,
    study: StudyFile,
    is_one_thing: bool,
    /// Why the study cannot be made as it stands.
    problem: Option<String>,
}

#[derive(Clone, Copy)]
enum DraftChoice {
    Save,
    Post,
    Try,
    Cancel,
}

impl StudyMaker {
    pub fn begin(&mut self, subject: StudySubject, libraries: &Libraries, game: &Setup) {
        self.draft = Some(match subject {
            StudySubject::AimProfiles => StudyDraft::new(&libraries.profiles, StudyPair::AimProfiles, game),
            StudySubject::Weapons => StudyDraft::new(&libraries.weapons, StudyPair::Weapons, game),
        });
    }

    /// Returns the study if its maker wants to try it.
    pub fn show(&mut self, hub: Option<&Arc<HubClient>>, cx: &mut Context) -> Option<StudyFile> {
        if self.posting.finish(cx).is_some() {
            cx.notify(Tone::Success, "The study is on the hub's Studies page, where its results will come too.");
            self.draft = None;
        }
        let hub = hub.filter(|_| !self.posting.is_out());
        let draft = self.draft.as_mut()?;
        let title = format!("New study of two {}", draft.study.compares.plural());
        let (choice, dismissed) = ui::dialog(cx.egui, &title, 520.0, |ui| draft.show(ui, hub.is_some()));
        match choice.or(dismissed.then_some(DraftChoice::Cancel)) {
            Some(DraftChoice::Save) => self.saving.ask("Save the study", "study.ron", draft.study.to_text()),
            Some(DraftChoice::Post) => {
                let study = draft.study.clone();
                self.posting.start("Posting the study", hub?, cx, move |hub| mailbox::post(hub, &study));
            }
            Some(DraftChoice::Try) => return Some(draft.study.clone()),
            Some(DraftChoice::Cancel) => *self = Self::default(),
            None => {}
        }
        let write = |text: String, path: &Path| disk::export(path, &[], text).map_err(|error| error.to_string());
        if let Some((path, _)) = self.saving.update(cx, "Saving the study", write) {
            cx.remember(path);
            self.draft = None;
        }
        None
    }
}

impl StudyDraft {
    /// It starts with the selected document against its own file if it is edited, and else against the next one.
    fn new<A: Asset>(library: &Library<A>, pair: fn(Box<[A; 2]>) -> StudyPair, game: &Setup) -> Self {
        let (mut labels, mut values, mut first) = (Vec::new(), Vec::<A>::new(), 0);
        for document in library.documents() {
            if document.id() == library.selected().id() {
                first = labels.len();
            }
            let (name, now) = (document.name(), document.value().map(|value| &**value));
            let saved = document.saved_value().filter(|saved| Some(*saved) != now);
            let label = if saved.is_some() { format!("{name}, edited") } else { name.to_owned() };
            for (label, value) in
                saved.map(|saved| (format!("{name}, as saved"), saved)).into_iter().chain(now.map(|now| (label, now)))
            {
                labels.push(label);
                values.push(value.clone());
            }
        }
        let picked = [first, first + 1].map(|index| index % labels.len());
        let pair_of = Box::new(move |picked: [usize; 2]| pair(Box::new(picked.map(|index| values[index].clone()))));
        let study = StudyFile::of(&pair_of(picked), game);
        let mut draft = Self { labels, pair_of, picked, game: game.clone(), study, is_one_thing: false, problem: None };
        draft.pick();
        draft
    }

    fn pick(&mut self) {
        let pair = (self.pair_of)(self.picked);
        self.is_one_thing = pair.is_one_thing();
        let pair = pair.told_apart(self.picked.map(|index| self.labels[index].clone()));
        self.study.assets = StudyFile::of(&pair, &self.game).assets;
        self.check();
    }

    fn check(&mut self) {
        self.problem = self.study.problems().first().map(ToString::to_string);
    }

    fn show(&mut self, ui: &mut Ui, has_hub: bool) -> Option<DraftChoice> {
        ui::hint(
            ui,
            "Each tester plays both in a hidden, balanced order, and says which they preferred. The file holds all that they need.",
        );
        ui.add_space(space::GAP);
        let (picked, before) = (self.picked, self.study.clone());
        let options: Vec<(usize, &str)> = self.labels.iter().map(String::as_str).enumerate().collect();
        for (side, picked) in ["A", "B"].into_iter().zip(&mut self.picked) {
            Property::new(side).show(ui, |ui| ui::select(ui, side, picked, &options));
        }
        self.settings(ui);
        if picked != self.picked {
            self.pick();
        } else if before != self.study {
            self.check();
        }
        ui.add_space(space::GAP);
        match &self.problem {
            Some(problem) => ui::inline_error(ui, problem),
            None => _ = ui::hint(ui, self.outlook()),
        }
        ui.add_space(space::GAP);
        let buttons = |ui: &mut Ui| {
            let is_sound = self.problem.is_none();
            [
                (DraftChoice::Save, is_sound, Button::new("Save the study…").icon(Icon::Save).primary()),
                (DraftChoice::Post, is_sound && has_hub, Button::new("Post on the hub").icon(Icon::Globe)),
                (DraftChoice::Try, is_sound, Button::new("Try it yourself")),
                (DraftChoice::Cancel, true, Button::new("Cancel").quiet()),
            ]
            .into_iter()
            .fold(None, |chosen, (choice, can, button)| {
                ui.add_enabled(can, button).clicked().then_some(choice).or(chosen)
            })
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner
    }

    fn settings(&mut self, ui: &mut Ui) {
        let study = &mut self.study;
        Property::new("Title")
            .help("What testers are told that it is about. It should not say what differs.")
            .show(ui, |ui| ui::text_field(ui, "Title", &mut study.title, ""));
        let (mut pairs, range) = (study.rounds / 2, f64::from(ROUNDS.start() / 2)..=f64::from(ROUNDS.end() / 2));
        Property::new("Rounds in each order")
            .help("A tester plays this many rounds with A first, and as many with B first.")
            .show(ui, |ui| ui.add(NumberField::new("Rounds in each order", &mut pairs, range)));
        study.rounds = 2 * pairs;
        ui::heading(ui, "Played with each in a round");
        for task in Task::ALL {
            let mut is_played = study.tasks.iter().any(|name| name == task.name());
            if Property::new(task.title()).show(ui, |ui| ui::toggle(ui, task.title(), &mut is_played)).inner.changed() {
                study.tasks.retain(|name| name != task.name());
                study.tasks.extend(is_played.then(|| task.name().to_owned()));
            }
        }
    }

    fn outlook(&self) -> String {
        let shared = match self.study.compares {
            StudySubject::AimProfiles => format!("Both are played with the {}.", self.game.weapon.name),
            StudySubject::Weapons => "Both get one look and one sound, so that only the feel differs.".to_owned(),
        };
        let same = if self.is_one_thing { " A and B are the same, so any preference will be chance." } else { "" };
        let length = self.study.length_text();
        format!("{shared} A tester needs about {length}, and a verdict at least {FEWEST_TESTERS} testers.{same}")
    }
}
