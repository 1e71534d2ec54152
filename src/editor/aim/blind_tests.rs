//! The project's blind tests: each is saved as it ends, and any can be shown again.

use std::path::{Path, PathBuf};

use eframe::egui::Ui;
use hitlab_lab::aim::BlindTest;
use hitlab_schema::Asset;

use super::blind::{BlindResult, BlindRun};
use crate::editor::ui::{self, Icon, Tone, space};
use crate::editor::workspace::{Context, WorkspaceMemory};
use crate::platform::disk;

const FOLDER: &str = "blind-tests";

#[derive(Default)]
pub struct BlindTests {
    folder: Option<PathBuf>,
    /// The tests in that folder.
    kept: Vec<(PathBuf, BlindTest)>,
    shown: Option<BlindResult>,
}

impl BlindTests {
    pub fn recall(&mut self, memory: &WorkspaceMemory, project: Option<&Path>, cx: &mut Context) {
        self.folder = project.map(|project| project.join(FOLDER));
        self.kept.clear();
        for path in self.folder.iter().flat_map(|folder| disk::files_if_any(folder)) {
            match disk::load_file(&path) {
                Ok(test) => self.kept.push((path, test)),
                Err(error) => cx.notify(Tone::Warning, error),
            }
        }
        let left = memory.get::<PathBuf>("blind_test");
        let shown = self.kept.iter().find(|(path, _)| Some(path) == left.as_ref()).or(self.kept.last());
        self.shown = shown.map(|(path, test)| BlindResult::of(test.clone(), Some(path.clone())));
    }

    pub fn remember(&self, memory: &mut WorkspaceMemory) {
        memory.put("blind_test", self.shown.as_ref().and_then(|shown| shown.file.as_ref()));
    }

    /// A test that went on with more pairs keeps its file. A new one is named by its content, so that no teammate's has its name.
    pub fn keep(&mut self, mut result: BlindResult, cx: &mut Context) {
        if let Some(folder) = &self.folder {
            let text = result.test.to_text();
            let name = format!("{}-{}.ron", result.test.task, &blake3::hash(text.as_bytes()).to_hex()[..8]);
            let path = result.file.get_or_insert_with(|| folder.join(name)).clone();
            match disk::save_own(&path, text) {
                Ok(()) => cx.notify(Tone::Success, format!("Saved the blind test as {}", disk::short_path(&path))),
                Err(error) => cx.notify(Tone::Error, format!("The blind test was not saved. {error}")),
            }
            self.kept.retain(|(other, _)| *other != path);
            self.kept.push((path, result.test.clone()));
        }
        self.shown = Some(result);
    }

    /// Returns the run to go on with, if the user asks for more pairs.
    pub fn show(&mut self, ui: &mut Ui) -> Option<BlindRun> {
        let file = self.shown.as_ref()?.file.clone();
        let name = |path: &Path| path.file_stem().unwrap_or_default().display().to_string();
        ui.add_space(space::GAP);
        if let Some(file) = file.filter(|_| self.kept.len() > 1) {
            ui::dropdown(ui, "Blind test", &name(&file), |ui| {
                for (path, test) in &self.kept {
                    let (check, pairs) =
                        ((*path == file).then_some(Icon::Check), ui::quantity(test.pairs.len() as f64, "pairs"));
                    let item = ui::menu_item(ui, check, &name(path), &pairs).on_hover_text(&test.conditions);
                    if item.clicked() && check.is_none() {
                        self.shown = Some(BlindResult::of(test.clone(), Some(path.clone())));
                    }
                }
            });
        }
        self.shown.as_ref()?.show(ui)
    }
}
