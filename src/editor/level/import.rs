//! Importing a level: choosing its model, the importer's questions, and what it chose by itself.

use std::path::{Path, PathBuf};

use eframe::egui::{Align, Layout, Ui};
use hitlab_import::level::{ImportedLevel, LevelAnswers, LevelError, import};
use hitlab_import::model::MODEL_EXTENSIONS;
use hitlab_sim::assets::map::Map;

use crate::editor::documents::{Document, DocumentId, Library, PathPrompt, Picked};
use crate::editor::live_game::LiveGame;
use crate::editor::ui::{self, Button, NumberField, Property, Tone, space};
use crate::editor::workspace::{Context, Job};
use crate::platform::disk::{self, DiskError};
use crate::platform::levels::{self, BakedMap};
use crate::platform::models::load_model;

/// With the files that it was read from.
type LevelReading = Result<(ImportedLevel, Vec<PathBuf>), LevelRefusal>;

enum LevelRefusal {
    Unread(DiskError),
    Unfit(LevelError),
}

#[derive(Default)]
pub struct LevelImporter {
    prompt: Option<PathPrompt>,
    draft: Option<LevelDraft>,
    /// What the last import found and chose, with the document that it made.
    report: Option<(DocumentId, String)>,
}

struct LevelDraft {
    path: PathBuf,
    answers: LevelAnswers,
    job: Option<Job<LevelReading>>,
    /// A question, or an error.
    message: Option<(Tone, String)>,
}

impl LevelImporter {
    pub fn choose_model(&mut self, folder: &Path) {
        self.prompt = Some(PathPrompt::open("Import a level", folder, &MODEL_EXTENSIONS[..]));
    }

    pub fn begin(&mut self, path: PathBuf, cx: &mut Context) {
        self.draft.insert(LevelDraft { path, answers: LevelAnswers::default(), job: None, message: None }).start(cx);
    }

    /// Returns whether a level has just been imported.
    pub fn update(&mut self, game: &mut LiveGame, maps: &mut Library<Map>, cx: &mut Context) -> bool {
        if let Some(picked) = self.prompt.as_mut().and_then(|prompt| prompt.show(cx.egui)) {
            self.prompt = None;
            if let Picked::Path(path) = picked {
                self.begin(path, cx);
            }
        }
        let Some(draft) = &mut self.draft else { return false };
        match Job::finish(&mut draft.job) {
            Some(Ok(Ok((level, files)))) => {
                let ImportedLevel { map, triangles, walkable_m2, defaults } = level;
                let found =
                    format!("{triangles} triangles, {walkable_m2:.0} m² to walk on, {} spawns", map.spawns.len());
                cx.notify(Tone::Success, format!("Imported {}: {found}", map.name));
                self.report = Some((maps.add(&map.name, &map), defaults.join("\n")));
                game.provide_map(BakedMap::imported(map, files));
                self.draft = None;
                return true;
            }
            Some(Ok(Err(refusal))) => draft.take(refusal),
            Some(Err(panic)) => draft.message = Some((Tone::Error, panic.to_string())),
            None => {}
        }
        if !draft.show(cx) {
            self.draft = None;
        }
        false
    }

    pub fn show_report(&mut self, ui: &mut Ui, selected: &Document<Map>) {
        let Some((_, chosen)) = self.report.as_ref().filter(|(id, _)| *id == selected.id()) else { return };
        let unsaved = if selected.path().is_none() { "\nSave the map to keep it in this scenario." } else { "" };
        if ui::padded(ui, |ui| ui::banner(ui, Tone::Info, &format!("{chosen}{unsaved}"), &["Dismiss"])).is_some() {
            self.report = None;
        }
    }
}

impl LevelDraft {
    fn start(&mut self, cx: &mut Context) {
        let (path, answers) = (self.path.clone(), self.answers);
        self.message = None;
        self.job = Some(cx.spawn("Importing the level", move |_| {
            let file = load_model(&path).map_err(LevelRefusal::Unread)?;
            let (name, from_here) = (path.file_stem().unwrap_or_default(), disk::name_from(Path::new(""), &path));
            let mut level =
                import(&file.model, &name.to_string_lossy(), &from_here, answers).map_err(LevelRefusal::Unfit)?;
            level.defaults.extend(file.notes);
            Ok((level, file.files))
        }));
    }

    /// A question fills in its likely answer.
    fn take(&mut self, refusal: LevelRefusal) {
        self.message = Some(match refusal {
            LevelRefusal::Unread(error) => (Tone::Error, error.to_string()),
            LevelRefusal::Unfit(question @ LevelError::Scale { suggested, .. }) => {
                self.answers.scale = Some(suggested);
                (Tone::Warning, format!("Check the scale: {question}."))
            }
            LevelRefusal::Unfit(question @ LevelError::OnItsSide { .. }) => {
                self.answers.z_up = Some(true);
                (Tone::Warning, format!("Check the axes: {question}."))
            }
            LevelRefusal::Unfit(error) => (Tone::Error, levels::refusal(&self.path)(error).to_string()),
        });
    }

    /// Returns whether it stays open.
    fn show(&mut self, cx: &mut Context) -> bool {
        let title = format!("Import {} as a level", self.path.file_name().unwrap_or_default().display());
        let ((again, cancelled), dismissed) = ui::dialog(cx.egui, &title, 440.0, |ui| {
            let Some((tone, message)) = &self.message else {
                return (false, ui::progress(ui, "Reading it and finding its floors", None));
            };
            ui::banner(ui, *tone, message, &[]);
            ui.add_space(space::GAP);
            self.fields(ui);
            ui.add_space(space::GAP);
            let buttons = |ui: &mut Ui| {
                (ui.add(Button::new("Import").primary()).clicked(), ui.add(Button::new("Cancel").quiet()).clicked())
            };
            ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner
        });
        if again {
            self.start(cx);
        }
        !(cancelled || dismissed)
    }

    fn fields(&mut self, ui: &mut Ui) {
        let (mut scale, mut z_up) = (self.answers.scale.unwrap_or(1.0), self.answers.z_up.unwrap_or(false));
        Property::new("Scale").help("Multiplies every length. A model in centimeters needs 0.01.").show(ui, |ui| {
            if ui.add(NumberField::new("Level scale", &mut scale, 0.0001..=10000.0).unit("×")).changed() {
                self.answers.scale = Some(scale);
            }
        });
        Property::new("Up axis").help("The model's axis that points up.").show(ui, |ui| {
            if ui::segmented(ui, "Up axis", &mut z_up, &[(false, "Y is up"), (true, "Z is up")]).changed() {
                self.answers.z_up = Some(z_up);
            }
        });
    }
}
