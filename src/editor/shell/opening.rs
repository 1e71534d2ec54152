//! Opening a file: which workspace it goes to.

use std::path::Path;

use eframe::egui::{self, Align2, Color32, Id, LayerId, Order, StrokeKind};
use hitlab_import::model::MODEL_EXTENSIONS;
use hitlab_sim::replay::file as clip_file;

use super::Editor;
use super::sorting::UnsortedFile;
use super::workspaces::on_workspace;
use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::ui::{Tone, color, font};
use crate::editor::workspace::{Command, Opened, OpenedKind, Tab, Workspace};
use crate::platform::disk::DiskError;

/// The files that a model names, and that are dropped along with it.
const PARTS_OF_MODELS: [&str; 6] = ["bin", "mtl", "png", "jpg", "jpeg", "tga"];

impl Editor {
    pub(super) fn open(&mut self, path: &Path, context: &egui::Context) -> Result<(), String> {
        let file = Opened::inspect(path).map_err(|error| error.to_string())?;
        match file.kind {
            OpenedKind::UnreadModel => {
                self.models.unread.push(file.path);
                context.request_repaint();
                Ok(())
            }
            OpenedKind::Other if file.path.extension().is_none_or(|extension| extension != clip_file::EXTENSION) => {
                self.open_or_ask(UnsortedFile::of_data(file.path, self.session.game.setup()), context)
            }
            _ => self.open_known(&file, context),
        }
    }

    pub(super) fn open_read_models(&mut self, context: &egui::Context) {
        for file in self.models.take_read(&mut self.services.context(context, true)) {
            if let Err(error) = self.open_or_ask(file, context) {
                self.notices.push(Tone::Error, error);
            }
        }
    }

    fn open_or_ask(&mut self, file: Result<UnsortedFile, DiskError>, context: &egui::Context) -> Result<(), String> {
        let file = file.map_err(|error| error.to_string())?;
        match file.settled(self.tab) {
            Some(opened) => return self.open_known(&opened, context),
            None => self.unsorted.push(file),
        }
        Ok(())
    }

    pub(super) fn ask_about_unsorted(&mut self, context: &egui::Context) {
        if let Some(answer) = self.unsorted.first().and_then(|file| file.ask(context)) {
            self.unsorted.remove(0);
            self.services.commands.extend(answer);
            context.request_repaint();
        }
    }

    pub(super) fn open_known(&mut self, file: &Opened, context: &egui::Context) -> Result<(), String> {
        let tab = if self.is_project(&file.path) {
            self.open_project(&file.path, context).map(|()| self.tab).map_err(|error| error.to_string())?
        } else if let Some(opened) = self.studies.open(file, &mut self.services.context(context, true)) {
            return opened;
        } else {
            self.offer(file, context).unwrap_or_else(|| self.open_document(file))?
        };
        self.go_to(tab);
        self.settings.remember(&file.path);
        Ok(())
    }

    /// Offers a file to each workspace, until one takes it. The shown one is first.
    fn offer(&mut self, file: &Opened, context: &egui::Context) -> Option<Result<Tab, String>> {
        let mut tabs = Tab::ALL;
        tabs.sort_by_key(|tab| *tab != self.tab);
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
            let dropped = || input.raw.dropped_files.iter().map(|file| file.path());
            let has_model = dropped().any(|path| ends_in(path, &MODEL_EXTENSIONS));
            let wanted = dropped().filter(|path| !(has_model && ends_in(path, &PARTS_OF_MODELS)));
            self.services.commands.extend(wanted.map(|path| Command::Open(path.to_owned())));
            !input.raw.hovered_files.is_empty()
        });
        if hovering {
            let painter = context.layer_painter(LayerId::new(Order::Tooltip, Id::unique("drop")));
            let rect = context.content_rect().shrink(8.0);
            painter.rect(rect, 8.0, Color32::from_black_alpha(190), (2.0, color::ACCENT), StrokeKind::Inside);
            let text =
                "Drop a project, a model, a table of weapons or players, a curve, a ping log, a shot log or a clip";
            painter.text(rect.center(), Align2::CENTER_CENTER, text, font::title(), color::TEXT_STRONG);
        }
    }
}

fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}
