//! The long work on a character: importing it, changing its clip files and fitting its hitboxes.

use std::path::{Path, PathBuf};

use hitlab_import::character::{CoverageMeter, ImportedCharacter, refit};
use hitlab_import::model::MODEL_EXTENSIONS;
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::rig::RigSource;

use crate::editor::documents::{DocumentId, Library, PathPrompt, Picked};
use crate::editor::ui::Tone;
use crate::editor::workspace::{Context, Job, ModelKind};
use crate::platform::characters::{RigFiles, with_clip_files};
use crate::platform::disk::{self, DiskError};

enum Finished {
    Imported(Box<ImportedCharacter>),
    Clips(DocumentId, Box<RigSource>),
    Fitted(DocumentId, Box<Character>),
    Cancelled,
}

#[derive(Default)]
pub struct CharacterTasks {
    /// Those that were opened and wait for their turn.
    opened: Vec<(PathBuf, ModelKind)>,
    prompt: Option<(PathPrompt, ModelKind)>,
    job: Option<(String, Job<Result<Finished, DiskError>>)>,
    /// Why the last task failed.
    pub error: Option<String>,
    /// What the last import assumed.
    pub notes: Option<(DocumentId, Vec<String>)>,
}

impl CharacterTasks {
    pub fn open(&mut self, path: &Path, kind: ModelKind) {
        self.opened.push((path.to_owned(), kind));
    }

    pub fn ask_for(&mut self, kind: ModelKind, library: &Library<Character>) {
        let title = if kind == ModelKind::Clips { "Add clips from a file" } else { "Import a character" };
        let model = library.value().rig.as_ref().map(|rig| disk::beside(library.base_folder(), rig.model.path()));
        let folder = model.as_deref().and_then(Path::parent).unwrap_or(library.base_folder());
        self.prompt = Some((PathPrompt::open(title, folder, &MODEL_EXTENSIONS[..3]), kind));
    }

    /// What is being done.
    pub fn running(&self) -> Option<&str> {
        self.job.as_ref().map(|(label, _)| label.as_str())
    }

    pub fn cancel(&mut self) {
        self.job = None;
    }

    /// Returns whether a character has just been imported.
    pub fn update(&mut self, library: &mut Library<Character>, cx: &mut Context) -> bool {
        if let Some((mut prompt, kind)) = self.prompt.take() {
            match prompt.show(cx.egui) {
                Some(Picked::Path(path)) => self.open(&path, kind),
                Some(Picked::Cancelled) => {}
                None => self.prompt = Some((prompt, kind)),
            }
        }
        if self.job.is_none() && !self.opened.is_empty() {
            self.take_opened(library, cx);
        }
        let Some(result) = self.job.as_mut().and_then(|(_, job)| job.poll()) else { return false };
        self.job = None;
        match result.map_err(|panic| panic.to_string()).and_then(|done| done.map_err(|error| error.to_string())) {
            Ok(finished) => return self.apply(finished, library, cx),
            Err(error) if cx.shown => self.error = Some(error),
            Err(error) => cx.notify(Tone::Error, error),
        }
        false
    }

    /// The first with a mesh is a new character, and the rest are its clips. Clips alone go to the selected one.
    fn take_opened(&mut self, library: &Library<Character>, cx: &mut Context) {
        let mut opened = std::mem::take(&mut self.opened);
        let model = opened.iter().position(|(_, kind)| *kind != ModelKind::Clips).map(|at| opened.remove(at).0);
        let clips: Vec<PathBuf> = opened.into_iter().map(|(path, _)| path).collect();
        match (model, &library.value().rig) {
            (Some(model), _) => {
                let label = format!("Importing {}", model.file_name().unwrap_or_default().display());
                // A document that is not saved yet names its files from the working folder.
                self.start(cx, label, move || {
                    Ok(Finished::Imported(Box::new(RigFiles::of(&model, &clips)?.import(None, Path::new(""))?)))
                });
            }
            (None, Some(rig)) => {
                let added = clips.iter().map(|path| disk::name_from(library.base_folder(), path));
                let added = added.filter(|name| !rig.clip_files.contains(name));
                self.set_clip_files(rig.clip_files.iter().cloned().chain(added).collect(), library, cx);
            }
            (None, None) => {
                let file = disk::short_path(&clips[0]);
                self.error = Some(format!("{file}: clips need a model to play on. Import or select one first."));
            }
        }
    }

    pub fn set_clip_files(&mut self, names: Vec<String>, library: &Library<Character>, cx: &mut Context) {
        let Some(source) = library.value().rig.clone() else { return };
        let (document, folder) = (library.selected().id(), library.base_folder().to_owned());
        self.start(cx, "Reading the clips".to_owned(), move || {
            Ok(Finished::Clips(document, Box::new(with_clip_files(&source, names, &folder)?)))
        });
    }

    /// `baked` is the selected character with its model.
    pub fn fit(&mut self, document: DocumentId, baked: &Character, cx: &mut Context) {
        let baked = baked.clone();
        self.start(cx, "Fitting the hitboxes".to_owned(), move || {
            let fitted = baked.rigged_model().map(|model| refit(&baked, &CoverageMeter::new(&baked, model)));
            Ok(fitted.map_or(Finished::Cancelled, |fitted| Finished::Fitted(document, Box::new(fitted))))
        });
    }

    fn start(
        &mut self,
        cx: &mut Context,
        label: String,
        work: impl FnOnce() -> Result<Finished, DiskError> + Send + 'static,
    ) {
        let job = cx.spawn(label.clone(), move |progress| {
            let result = work();
            if progress.is_cancelled() { Ok(Finished::Cancelled) } else { result }
        });
        (self.job, self.error) = (Some((label, job)), None);
    }

    fn apply(&mut self, finished: Finished, library: &mut Library<Character>, cx: &mut Context) -> bool {
        match finished {
            Finished::Imported(imported) => {
                let ImportedCharacter { character, notes } = *imported;
                self.notes = Some((library.add(&character.name, &character), notes));
                cx.notify(Tone::Success, format!("Imported {}. It is in the game now.", character.name));
                return true;
            }
            Finished::Clips(document, new) => edit(library, document, |character| {
                if let Some(rig) = &mut character.rig {
                    (rig.clip_files, rig.clips) = (new.clip_files, new.clips);
                }
            }),
            Finished::Fitted(document, fitted) => {
                cx.notify(
                    Tone::Success,
                    format!("Fitted {} hitboxes. Undo brings the old ones back.", fitted.shapes.len()),
                );
                edit(library, document, |character| {
                    (character.eye_m, character.crouched_eye_m) = (fitted.eye_m, fitted.crouched_eye_m);
                    (character.movement.height_m, character.shapes) = (fitted.movement.height_m, fitted.shapes);
                });
            }
            Finished::Cancelled => {}
        }
        false
    }
}

/// In an undo step of its own, and in the document that the work began on.
fn edit(library: &mut Library<Character>, document: DocumentId, change: impl FnOnce(&mut Character)) {
    library.select(document);
    if library.selected().id() == document {
        library.edit(change);
        library.end_step();
    }
}
