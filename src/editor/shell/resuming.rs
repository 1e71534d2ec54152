//! Notes where the user is in a project, and starts there the next time: the workspace, the selected documents, and what
//! each workspace keeps.

use std::path::PathBuf;

use eframe::egui;

use super::app::Editor;
use super::memory::{ProjectMemory, StoredMemory};
use super::settings::save_json;
use super::workspaces::on_workspace;
use crate::editor::ui::Tone;
use crate::editor::workspace::{Tab, Workspace, WorkspaceMemory};

/// While frames keep coming, the memory is brought up to date this often.
const PERIOD_S: f64 = 0.5;

impl Editor {
    /// Puts everything as it was left in the project that is now open.
    pub(super) fn recall_project(&mut self, context: &egui::Context) {
        let places = self.folders.settings.as_deref().zip(self.folders.project.as_deref());
        let (memory, error) =
            places.map(|(settings, project)| ProjectMemory::of(settings, project)).unwrap_or_default();
        if let Some(error) = error {
            self.notices.push(Tone::Warning, format!("The project opens as if for the first time. {error}"));
        }
        let ProjectMemory { file, mut stored, .. } = memory;
        self.select_as_left(&stored.editor);
        self.go_to(stored.editor.get("workspace").unwrap_or(self.tab));
        for tab in Tab::ALL {
            let memory = stored.workspaces.entry(tab.name().to_owned()).or_default();
            let cx = &mut self.services.context(context, tab == self.tab);
            on_workspace!(&mut self.workspaces, tab, |workspace| workspace.recall(memory, &mut self.session, cx));
        }
        self.memory = ProjectMemory { file, stored, looked_s: 0.0 };
        // Nothing is written for a project in which the user has done nothing.
        self.memory.stored = self.as_it_is();
    }

    /// The scenario goes first, since picking one selects the files that it names.
    fn select_as_left(&mut self, memory: &WorkspaceMemory) {
        for is_scenario in [true, false] {
            for (_, library) in self.session.libraries.all_mut().filter(|(tab, _)| (*tab == Tab::Range) == is_scenario)
            {
                if let Some(place) = memory.get::<PathBuf>(library.kind()) {
                    library.select_place(&place);
                }
            }
            self.session.game.update(&mut self.session.libraries);
        }
    }

    fn as_it_is(&self) -> StoredMemory {
        let mut now = self.memory.stored.clone();
        now.editor.put("workspace", self.tab);
        for (_, library) in self.session.libraries.all() {
            now.editor.put(library.kind(), library.selected_place());
        }
        for tab in Tab::ALL {
            let memory = now.workspaces.entry(tab.name().to_owned()).or_default();
            on_workspace!(&self.workspaces, tab, |workspace| workspace.remember(memory, &self.session));
        }
        now
    }

    /// Call at the end of a frame. The last one before a rest, or before the window closes, always counts.
    pub(super) fn remember_project_soon(&mut self, context: &egui::Context) {
        let (now_s, is_closing) = context.input(|input| (input.time, input.viewport().close_requested()));
        if is_closing || !context.has_requested_repaint() || now_s - self.memory.looked_s > PERIOD_S {
            self.memory.looked_s = now_s;
            self.remember_project();
        }
    }

    pub(super) fn remember_project(&mut self) {
        let Some(file) = &self.memory.file else { return };
        let now = self.as_it_is();
        if now != self.memory.stored {
            if let Err(error) = save_json(file, &now) {
                self.notices.push(Tone::Warning, format!("The next start will not be where you left off. {error}"));
            }
            self.memory.stored = now;
        }
    }
}
