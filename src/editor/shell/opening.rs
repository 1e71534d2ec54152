//! Opening a file: which workspace it goes to.

use std::path::Path;

use eframe::egui::{self, Align2, Color32, Id, LayerId, Order, StrokeKind};

use super::Editor;
use super::workspaces::on_workspace;
use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::ui::{Tone, color, font};
use crate::editor::workspace::{Command, Opened, OpenedKind, Tab, Workspace};
use crate::platform::baselines;
use crate::platform::disk::DiskError;

impl Editor {
    pub(super) fn open(&mut self, path: &Path, context: &egui::Context) -> Result<(), String> {
        let file = Opened::inspect(path).map_err(|error| error.to_string())?;
        if file.kind == OpenedKind::UnreadModel {
            self.models.unread.push(file.path);
            context.request_repaint();
            return Ok(());
        }
        self.open_known(&file, context)
    }

    pub(super) fn open_read_models(&mut self, context: &egui::Context) {
        let read = self.models.take_read(&mut self.services.context(context, true));
        for file in read {
            if let Err(error) = file.map_err(|error| error.to_string()).and_then(|file| self.open_known(&file, context))
            {
                self.notices.push(Tone::Error, error);
            }
        }
    }

    fn open_known(&mut self, file: &Opened, context: &egui::Context) -> Result<(), String> {
        let tab = if self.is_project(&file.path) {
            self.open_project(&file.path, context).map(|()| self.tab).map_err(|error| error.to_string())?
        } else if let Some(opened) = self.studies.open(file, &mut self.services.context(context, true)) {
            opened.map(|()| self.tab)?
        } else {
            self.offer(file, context).unwrap_or_else(|| self.open_document(file))?
        };
        self.go_to(tab);
        self.settings.remember(&file.path);
        Ok(())
    }

    /// Whether it is laid out as `hitlab init` leaves a folder, or has baselines.
    fn is_project(&self, folder: &Path) -> bool {
        let usual = self.session.libraries.all().map(|(_, library)| library.folder());
        usual.chain([baselines::FOLDER]).any(|inner| folder.join(inner).is_dir())
    }

    fn open_project(&mut self, project: &Path, context: &egui::Context) -> Result<(), DiskError> {
        self.remember_project();
        self.session.libraries.all_mut().try_for_each(|(_, library)| library.open_project(project))?;
        self.folders.project = Some(project.to_owned());
        self.recall_project(context);
        self.notices.push(Tone::Success, format!("Opened the project in {}", project.display()));
        Ok(())
    }

    /// Offers a file to each workspace, until one takes it. The shown one is first, but the Range is always last, since it
    /// takes any text for a latency recording.
    fn offer(&mut self, file: &Opened, context: &egui::Context) -> Option<Result<Tab, String>> {
        let mut tabs = Tab::ALL;
        tabs.sort_by_key(|tab| (*tab == Tab::Range, *tab != self.tab));
        tabs.into_iter().find_map(|tab| {
            let cx = &mut self.services.context(context, tab == self.tab);
            let taken = on_workspace!(&mut self.workspaces, tab, |it| it.open(file, &mut self.session, cx));
            Some(taken?.map(|()| tab))
        })
    }

    fn open_document(&mut self, file: &Opened) -> Result<Tab, String> {
        let unsure = if matches!(self.tab, Tab::Character | Tab::Aim) { self.tab } else { Tab::Weapons };
        let mut libraries = self.session.libraries.all_mut();
        let taker = libraries.find(|(tab, library)| match &file.kind {
            OpenedKind::Ron(Some(kind)) => kind == library.kind(),
            OpenedKind::Ron(None) | OpenedKind::Folder => *tab == unsure,
            _ => false,
        });
        let (tab, library) =
            taker.ok_or_else(|| format!("{}: this is no kind of file that Hitlab opens", file.path.display()))?;
        library.open(&file.path).map(|()| tab).map_err(|error| error.to_string())
    }

    pub(super) fn ask_what_to_open(&mut self) {
        let project = self.folders.project.clone().unwrap_or_default();
        let library =
            self.session.libraries.edited_in(self.tab).filter(|_| !matches!(self.tab, Tab::Range | Tab::Bench));
        let usual = library.map(|library| project.join(library.folder()));
        let latest = self.settings.recent.first().and_then(|path| path.parent()).map(Path::to_owned);
        let folder = usual.into_iter().chain(latest).find(|folder| folder.is_dir()).unwrap_or(project);
        self.open_prompt = Some(PathPrompt::open("Open", &folder, &[]));
    }

    pub(super) fn show_open_prompt(&mut self, context: &egui::Context) {
        let Some(mut prompt) = self.open_prompt.take() else { return };
        match prompt.show(context) {
            Some(Picked::Cancelled) => return,
            Some(Picked::Path(path)) => match self.open(&path, context) {
                Ok(()) => return,
                Err(error) => prompt.refuse(error),
            },
            None => {}
        }
        self.open_prompt = Some(prompt);
    }

    pub(super) fn take_dropped_files(&mut self, context: &egui::Context) {
        let hovering = context.input(|input| {
            self.services
                .commands
                .extend(input.raw.dropped_files.iter().map(|file| Command::Open(file.path().to_owned())));
            !input.raw.hovered_files.is_empty()
        });
        if hovering {
            let painter = context.layer_painter(LayerId::new(Order::Tooltip, Id::unique("drop")));
            let rect = context.content_rect().shrink(8.0);
            painter.rect(rect, 8.0, Color32::from_black_alpha(190), (2.0, color::ACCENT), StrokeKind::Inside);
            let text =
                "Drop a project folder, a RON file, a model, a clip, a shot log, a ping log, a weapon table or a curve";
            painter.text(rect.center(), Align2::CENTER_CENTER, text, font::title(), color::TEXT_STRONG);
        }
    }
}
