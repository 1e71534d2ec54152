//! The weapons against a baseline: each changed field, and each shots-to-kill breakpoint that moved.

use std::path::{Path, PathBuf};

use eframe::egui::{Align, Color32, Role, Sense, Ui, WidgetInfo, vec2};
use hitlab_import::weapon_table::{Filed, FolderWeapons};
use hitlab_lab::weapon::{Changed, Patch, Victim};
use hitlab_sim::assets::weapon::Weapon;

use super::conditions::WeaponConditions;
use super::memo::Memo;
use super::table::NamedWeapon;
use crate::editor::documents::{Document, DocumentId, Library, PathPrompt, Picked};
use crate::editor::ui::{self, Button, Icon, Tone, color, font, space};
use crate::editor::workspace::Context;
use crate::platform::weapon_tables::WeaponFolder;

/// A copy of some weapons, which later edits and saves leave alone.
struct WeaponBaseline {
    name: String,
    weapons: Vec<Filed>,
    /// The folder that is held against it, or `None` for the built-in weapons.
    folder: Option<PathBuf>,
}

#[derive(Default)]
pub struct Changes {
    /// Without one, each weapon is held against itself as it was opened, so that saving loses no note.
    baseline: Option<WeaponBaseline>,
    /// `None` for a weapon that was made here.
    opened: Vec<(DocumentId, Option<Weapon>)>,
    prompt: Option<PathPrompt>,
    patch: Memo<(Vec<Filed>, Vec<NamedWeapon>, Victim), Patch>,
}

pub fn folder_of(document: &Document<Weapon>) -> Option<&Path> {
    document.path()?.parent()
}

fn is_new(document: &Document<Weapon>) -> bool {
    document.path().is_none() && !document.is_built_in()
}

/// The weapons of a folder as they are now, with unsaved edits.
pub fn weapons_in(library: &Library<Weapon>, folder: Option<&Path>) -> Vec<Filed> {
    let documents = library.documents().iter().filter(|document| folder_of(document) == folder);
    documents.filter_map(|it| Some((it.name().to_owned(), Weapon::clone(it.value()?)))).collect()
}

impl Changes {
    pub fn patch(&mut self, library: &Library<Weapon>, conditions: &WeaponConditions) -> &Patch {
        self.note_opened(library);
        let as_opened =
            |document: &Document<Weapon>| self.opened.iter().find(|(id, _)| *id == document.id())?.1.as_ref();
        let documents = library.documents().iter().filter(|document| match &self.baseline {
            Some(baseline) => folder_of(document) == baseline.folder.as_deref() || is_new(document),
            None => as_opened(document) != document.value().map(|value| &**value),
        });
        let before = match &self.baseline {
            Some(baseline) => baseline.weapons.clone(),
            None => documents.clone().filter_map(|it| Some((it.name().to_owned(), as_opened(it)?.clone()))).collect(),
        };
        let after: Vec<_> = documents.filter_map(|it| Some((it.name().to_owned(), it.value()?.clone()))).collect();
        let victim = conditions.victim();
        self.patch.get((before.clone(), after.clone(), victim), || {
            let after: Vec<Filed> = after.into_iter().map(|(file, weapon)| (file, Weapon::clone(&weapon))).collect();
            Patch::between(&before, &after, victim)
        })
    }

    fn note_opened(&mut self, library: &Library<Weapon>) {
        for document in library.documents() {
            if self.opened.iter().all(|(id, _)| *id != document.id()) {
                self.opened.push((document.id(), document.saved_value().filter(|_| !is_new(document)).cloned()));
            }
        }
    }

    /// Returns whether the patch notes were asked for.
    pub fn show(&mut self, ui: &mut Ui, conditions: &mut WeaponConditions, library: &mut Library<Weapon>) -> bool {
        ui::toolbar(ui, |ui| {
            self.choose_baseline(ui, library);
            conditions.body_controls(ui);
            conditions.ads_control(ui);
        });
        let pinned = self.baseline.is_some();
        let patch = self.patch(library, conditions);
        if patch.is_empty() {
            let explanation = "Edit weapons, and each changed field and shots-to-kill breakpoint is listed here.";
            let action = (!pinned).then_some("Pin a folder as the baseline…");
            if ui::empty_state(ui, Icon::GitCompareArrows, "No changes", explanation, action) {
                self.ask_for_folder(library);
            }
            return false;
        }
        let export = ui::toolbar(ui, |ui| {
            let export = ui.add(Button::new("Export patch notes…").icon(Icon::Download)).clicked();
            if ui.add_enabled(!library.unsaved().is_empty(), Button::new("Save all").icon(Icon::Save)).clicked() {
                library.save_all();
            }
            export
        });
        ui::scrolled(ui, |ui| {
            for weapon in &patch.changed {
                ui.push_id(&weapon.file, |ui| ui::section(ui, &weapon.name, |ui| changed(ui, weapon)));
            }
            for (title, names) in [("Added", &patch.added), ("Removed", &patch.removed)] {
                if !names.is_empty() {
                    ui::section(ui, title, |ui| ui.label(names.join(", ")));
                }
            }
        });
        export
    }

    fn choose_baseline(&mut self, ui: &mut Ui, library: &Library<Weapon>) {
        let label = format!("Against {}", self.baseline.as_ref().map_or("files as opened", |baseline| &baseline.name));
        ui::dropdown(ui, "Baseline", &label, |ui| {
            if ui::menu_item(ui, self.baseline.is_none().then_some(Icon::Check), "The files as they were opened", "")
                .clicked()
            {
                self.baseline = None;
            }
            if ui::menu_item(ui, Some(Icon::Pin), "Pin these weapons as they are now", "").clicked() {
                let folder = folder_of(library.selected());
                let (name, weapons) = ("the pinned state".to_owned(), weapons_in(library, folder));
                self.baseline = Some(WeaponBaseline { name, weapons, folder: folder.map(Path::to_owned) });
            }
            if ui::menu_item(ui, Some(Icon::FolderOpen), "Pin a folder…", "").clicked() {
                self.ask_for_folder(library);
            }
        })
        .response
        .on_hover_text("A pinned baseline is held against the folder of the weapon that is selected when you pin it");
    }

    pub fn ask_for_folder(&mut self, library: &Library<Weapon>) {
        let start = folder_of(library.selected()).unwrap_or(Path::new("."));
        self.prompt = Some(PathPrompt::folder("Pin a folder as the baseline", start));
    }

    /// Returns whether a folder has just been pinned.
    pub fn update(&mut self, library: &Library<Weapon>, cx: &mut Context) -> bool {
        self.note_opened(library);
        let Some(mut prompt) = self.prompt.take() else { return false };
        match prompt.show(cx.egui) {
            Some(Picked::Cancelled) => return false,
            Some(Picked::Path(path)) => match WeaponFolder::read(&path) {
                Ok(read) if read.files.weapons.is_empty() => prompt.refuse("There is no weapon in this folder."),
                Ok(WeaponFolder { files: FolderWeapons { weapons, broken, .. }, .. }) => {
                    broken.iter().for_each(|(_, error)| cx.notify(Tone::Warning, error));
                    let name = format!("{}/", path.file_name().unwrap_or_default().display());
                    let folder = folder_of(library.selected()).map(Path::to_owned);
                    self.baseline = Some(WeaponBaseline { name, weapons, folder });
                    return true;
                }
                Err(error) => prompt.refuse(error),
            },
            None => {}
        }
        self.prompt = Some(prompt);
        false
    }
}

fn changed(ui: &mut Ui, weapon: &Changed) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for field in &weapon.fields {
        line(ui, &field.label, &field.change(), color::TEXT_STRONG, &field.path);
    }
    for moved in &weapon.breakpoints {
        let ink = if moved.is_buff() { color::GOOD } else { color::WARN };
        let change = moved.change() + if moved.shots[0] == moved.shots[1] { "" } else { " shots" };
        line(ui, &moved.place(), &change, ink, &format!("{}{}", moved.what(), moved.detail()));
    }
}

fn line(ui: &mut Ui, label: &str, change: &str, ink: Color32, detail: &str) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{label}: {change}")));
    let right = rect.with_min_x(rect.left() + rect.width() * 0.4);
    let (figure, _) = ui::paint_text(ui.painter(), right, Align::Max, change, font::small_figure(), ink);
    let left = rect.with_max_x(figure.left() - space::GAP);
    ui::paint_text(ui.painter(), left, Align::Min, label, font::body(), color::TEXT_WEAK);
    response.on_hover_text(format!("{label}: {change}\n{detail}"));
}
