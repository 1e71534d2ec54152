//! Opening a file: what kind it is, and which workspace it goes to.

use std::io::Read;
use std::path::{Path, PathBuf};

use eframe::egui::{self, Align2, Color32, Id, LayerId, Order, StrokeKind};
use hitlab_import::{shot_log, text};
use hitlab_schema::document;

use super::{Command, Editor, Tab};
use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::ui::{Tone, color, font};
use crate::platform::disk::{self, DiskError};

/// Enough to get past any comment at the top of a file.
const HEAD_BYTES: u64 = 256 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OpenedKind {
    Folder,
    Clip,
    ShotLog,
    /// With the kind that it names, such as `Weapon`, or that its fields suggest.
    Ron(Option<String>),
    /// Anything else, which may be a latency recording.
    Other,
}

#[derive(Clone, Debug)]
pub struct Opened {
    pub path: PathBuf,
    pub kind: OpenedKind,
}

impl Opened {
    fn inspect(path: &Path) -> Result<Self, DiskError> {
        let failed = DiskError::of("open", path);
        let (metadata, path) = (path.metadata().map_err(&failed)?, std::path::absolute(path).map_err(&failed)?);
        if metadata.is_dir() {
            return Ok(Self { path, kind: OpenedKind::Folder });
        }
        if !metadata.is_file() {
            // Reading a pipe or a device could block the window for good.
            return Err(failed(std::io::Error::other("it is not a regular file")));
        }
        let mut head = Vec::new();
        disk::open(&path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).map_err(&failed)?;
        let kind = if head.starts_with(hitlab_sim::replay::file::MAGIC) {
            OpenedKind::Clip
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
            let text = text::preview(&head);
            let by_fields = || crate::platform::disk::AssetKind::identify(&text, &path).map(|kind| kind.name);
            OpenedKind::Ron(document::named_kind(&text).or_else(by_fields).map(str::to_owned))
        } else if shot_log::is_one(&path, &text::preview(&head)) {
            OpenedKind::ShotLog
        } else {
            OpenedKind::Other
        };
        Ok(Self { path, kind })
    }

    /// Whether it is a RON file that names this kind.
    pub fn names(&self, kind: &str) -> bool {
        matches!(&self.kind, OpenedKind::Ron(Some(named)) if named == kind)
    }
}

impl Editor {
    pub(super) fn open(&mut self, path: &Path, context: &egui::Context) -> Result<(), String> {
        let file = Opened::inspect(path).map_err(|error| error.to_string())?;
        let tab = if self.is_project(&file.path) {
            self.open_project(&file.path).map(|()| self.tab).map_err(|error| error.to_string())?
        } else {
            self.offer(&file, context).unwrap_or_else(|| self.open_document(&file))?
        };
        self.go_to(tab);
        self.settings.remember(&file.path);
        Ok(())
    }

    /// Whether it is laid out as `hitlab init` leaves a folder.
    fn is_project(&self, folder: &Path) -> bool {
        self.shared.session.libraries().any(|(_, library)| folder.join(library.folder()).is_dir())
    }

    fn open_project(&mut self, project: &Path) -> Result<(), DiskError> {
        self.shared.session.libraries_mut().try_for_each(|(_, library)| library.open_project(project))?;
        self.shared.folders.project = Some(project.to_owned());
        self.notices.push(Tone::Success, format!("Opened the project in {}", project.display()));
        Ok(())
    }

    /// Offers a file to each workspace, until one takes it. The shown one is first, but the Range is always last, since it
    /// takes any text for a latency recording.
    fn offer(&mut self, file: &Opened, context: &egui::Context) -> Option<Result<Tab, String>> {
        let mut tabs = Tab::ALL;
        tabs.sort_by_key(|tab| (*tab == Tab::Range, *tab != self.tab));
        tabs.into_iter()
            .find_map(|tab| Some(self.with(tab, context, |workspace, cx| workspace.open(file, cx))?.map(|()| tab)))
    }

    fn open_document(&mut self, file: &Opened) -> Result<Tab, String> {
        let unsure = if matches!(self.tab, Tab::Character | Tab::Aim) { self.tab } else { Tab::Weapons };
        let mut libraries = self.shared.session.libraries_mut();
        let taker = libraries.find(|(tab, library)| match &file.kind {
            OpenedKind::Ron(Some(kind)) => kind == library.kind(),
            OpenedKind::Ron(None) | OpenedKind::Folder => *tab == unsure,
            OpenedKind::Clip | OpenedKind::ShotLog | OpenedKind::Other => false,
        });
        let (tab, library) =
            taker.ok_or_else(|| format!("{}: this is no kind of file that Hitlab opens", file.path.display()))?;
        library.open(&file.path).map(|()| tab).map_err(|error| error.to_string())
    }

    pub(super) fn ask_what_to_open(&mut self) {
        let project = self.shared.folders.project.clone().unwrap_or_default();
        let library = self.shared.session.library(self.tab).filter(|_| self.tab != Tab::Range);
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
            self.shared
                .commands
                .extend(input.raw.dropped_files.iter().map(|file| Command::Open(file.path().to_owned())));
            !input.raw.hovered_files.is_empty()
        });
        if hovering {
            let painter = context.layer_painter(LayerId::new(Order::Tooltip, Id::unique("drop")));
            let rect = context.content_rect().shrink(8.0);
            painter.rect(rect, 8.0, Color32::from_black_alpha(190), (2.0, color::ACCENT), StrokeKind::Inside);
            let text = "Drop a project folder, a RON file, a clip, a shot log, a ping log, a weapon table or a curve";
            painter.text(rect.center(), Align2::CENTER_CENTER, text, font::title(), color::TEXT_STRONG);
        }
    }
}
