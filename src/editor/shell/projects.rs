//! Making a project, and opening one.

use std::path::Path;

use eframe::egui;

use super::app::{Editor, ProjectPrompt};
use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::ui::Tone;
use crate::platform::baselines;
use crate::platform::disk::{self, AssetKind, DiskError};
use crate::platform::project::starting_files;

impl Editor {
    /// Whether it is laid out as `hitlab init` leaves a folder, or has baselines.
    pub(super) fn is_project(&self, folder: &Path) -> bool {
        let usual = self.session.libraries.all().map(|(_, library)| library.folder());
        usual.chain([baselines::FOLDER]).any(|inner| folder.join(inner).is_dir())
    }

    pub(super) fn open_project(&mut self, project: &Path, context: &egui::Context) -> Result<(), DiskError> {
        self.remember_project();
        self.session.libraries.all_mut().try_for_each(|(_, library)| library.open_project(project))?;
        self.folders.project = Some(project.to_owned());
        self.recall_project(context);
        self.note_project(context);
        self.notices.push(Tone::Success, format!("Opened the project in {}", project.display()));
        Ok(())
    }

    /// Puts the working folder among the recent projects, if it is one. Prompts for a path start there.
    pub(super) fn note_project(&mut self, context: &egui::Context) {
        self.folders.project.iter().for_each(|folder| PathPrompt::set_project(context, folder));
        let project = self.folders.project.clone().filter(|folder| self.is_project(folder));
        project.iter().for_each(|project| self.settings.remember_project(project));
        self.workspaces.start.project = project;
    }

    pub(super) fn ask_for_project(&mut self, is_new: bool) {
        let open = self.workspaces.start.project.as_deref().and_then(Path::parent);
        let folder = open.or(self.folders.project.as_deref()).unwrap_or(Path::new("."));
        let prompt = match is_new {
            true => PathPrompt::save("Name the new project's folder", &folder.join("my-game")),
            false => PathPrompt::folder("Open a project", folder),
        };
        self.project_prompt = Some(ProjectPrompt { prompt, is_new });
    }

    pub(super) fn show_project_prompt(&mut self, context: &egui::Context) {
        let Some(mut asking) = self.project_prompt.take() else { return };
        match asking.prompt.show(context) {
            Some(Picked::Cancelled) => return,
            Some(Picked::Path(folder)) => {
                let made = if asking.is_new { create(&folder) } else { Ok(()) };
                match made.and_then(|()| self.open_project(&folder, context)) {
                    Ok(()) => return,
                    Err(error) => asking.prompt.refuse(error),
                }
            }
            None => {}
        }
        self.project_prompt = Some(asking);
    }
}

/// Writes the built-in files, and keeps any file that is already there.
fn create(project: &Path) -> Result<(), DiskError> {
    let files = AssetKind::ALL.into_iter().flat_map(|kind| starting_files(kind, project));
    files
        .filter(|(_, path, _)| path.symlink_metadata().is_err())
        .try_for_each(|(_, path, text)| disk::save_own(path, text))
}
