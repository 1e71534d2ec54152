//! The dialog that takes a curve in, from a file or pasted points: into the edited profile, or as a ghost behind it.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::{Align, Key, Layout, ScrollArea, TextEdit, Ui, vec2};
use hitlab_aim::settings::AimProfile;
use hitlab_aim::settings::curves::CurveKind;
use hitlab_import::curves::import;
use hitlab_import::curves::import::{CurveError, FoundCurves};

use super::colors::{EDITED, PINNED};
use super::curve::{CurveEditor, KINDS, axes, line};
use super::pinned::Pinned;
use crate::editor::documents::{Library, PathPrompt, Picked};
use crate::editor::ui::{self as widgets, Button, Icon, Plot, Tone, font, space};
use crate::editor::workspace::Context;
use crate::platform::disk;

#[derive(Default)]
pub struct CurveImporter {
    dialog: Option<CurveDialog>,
    prompt: Option<PathPrompt>,
}

#[derive(Default)]
struct CurveDialog {
    typed: String,
    /// The file's name, or `pasted`.
    name: String,
    found: Option<Result<FoundCurves, CurveError>>,
    /// Which of the curves found, and what it is to be. Of several, none until its name or the user says.
    row: Option<usize>,
    kind: CurveKind,
    /// The edited profile with that curve in it, and what had to be done to fit it.
    outcome: Option<Result<(AimProfile, Vec<String>), CurveError>>,
}

impl CurveImporter {
    pub fn begin(&mut self, kind: CurveKind) {
        self.dialog = Some(CurveDialog { kind, ..CurveDialog::default() });
    }

    pub fn open(&mut self, path: &Path, kind: CurveKind) -> Result<(), String> {
        let text = disk::read_decoded(path, import::MAX_BYTES).map_err(|error| error.to_string())?.text;
        let found = import::read(&text).map_err(|error| format!("{}: {error}", path.display()))?;
        let mut dialog = CurveDialog { kind, ..CurveDialog::default() };
        dialog.take(&path.file_stem().unwrap_or_default().to_string_lossy(), Ok(found));
        self.dialog = Some(dialog);
        Ok(())
    }

    pub fn update(&mut self, editor: &mut CurveEditor, profiles: &mut Library<AimProfile>, cx: &mut Context) {
        if let Some(mut prompt) = self.prompt.take() {
            match prompt.show(cx.egui) {
                Some(Picked::Cancelled) => return,
                Some(Picked::Path(path)) => match self.open(&path, editor.kind) {
                    Ok(()) => return,
                    Err(error) => prompt.refuse(error),
                },
                None => {}
            }
            self.prompt = Some(prompt);
            return;
        }
        let Some(dialog) = &mut self.dialog else { return };
        let (done, dismissed) = widgets::dialog(cx.egui, "Import a curve", 560.0, |ui| {
            if dialog.source(ui) {
                self.prompt = Some(PathPrompt::open(
                    "Open a curve",
                    Path::new("."),
                    &["csv", "tres", "json", "txt", "tsv", "asset", "prefab", "curves", "tscn"],
                ));
            }
            dialog.preview(ui, profiles.value());
            ui.add_space(space::GAP);
            let size = vec2(ui.available_width(), space::CONTROL);
            let buttons = |ui: &mut Ui| dialog.buttons(ui, editor, profiles);
            ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), buttons).inner
        });
        if done || dismissed {
            self.dialog = None;
        }
    }
}

impl CurveDialog {
    fn take(&mut self, name: &str, found: Result<FoundCurves, CurveError>) {
        if let Ok(FoundCurves::Curves(curves)) = &found {
            self.row =
                curves.iter().position(|curve| curve.kind() == Some(self.kind)).or((curves.len() == 1).then_some(0));
            self.kind = self.row.and_then(|row| curves[row].kind()).unwrap_or(self.kind);
        }
        (self.name, self.found, self.outcome) = (name.to_owned(), Some(found), None);
    }

    /// Returns whether a file is asked for.
    fn source(&mut self, ui: &mut Ui) -> bool {
        widgets::hint(ui, "A curve saved or copied from Unreal, Unity or Godot, a profile's JSON, or x, y points.");
        let edit =
            TextEdit::multiline(&mut self.typed).font(font::figure()).desired_rows(4).desired_width(f32::INFINITY);
        let edit = edit.hint_text("Paste points here, one to a line: 0.5, 0.25");
        let field =
            ScrollArea::vertical().max_height(76.0).show(ui, |ui| ui.add(edit)).inner.accessible_name("Pasted points");
        if self.found.is_none()
            && ui.memory(|memory| memory.focused().is_none())
            && !ui.input(|input| input.key_down(Key::Escape))
        {
            field.request_focus();
        }
        if field.changed() {
            self.take("pasted", import::read(&self.typed));
            self.found.take_if(|_| self.typed.trim().is_empty());
        }
        ui.horizontal(|ui| {
            let asked = ui.add(Button::new("Open a file…").icon(Icon::FolderOpen)).clicked();
            let before = (self.row, self.kind);
            if let Some(Ok(FoundCurves::Curves(curves))) = &self.found
                && curves.len() > 1
            {
                let names: Vec<_> =
                    curves.iter().enumerate().map(|(row, curve)| (Some(row), curve.name.as_str())).collect();
                if widgets::select(ui, "Curve in the file", &mut self.row, &names).changed() {
                    self.kind = self.row.and_then(|row| curves[row].kind()).unwrap_or(self.kind);
                }
            }
            ui.label("Use as");
            widgets::segmented(ui, "Use as", &mut self.kind, &KINDS);
            self.outcome.take_if(|_| before != (self.row, self.kind));
            asked
        })
        .inner
    }

    fn preview(&mut self, ui: &mut Ui, edited: &AimProfile) {
        let Some(found) = &self.found else { return };
        if matches!(found, Ok(FoundCurves::Curves(_))) && self.row.is_none() {
            widgets::banner(ui, Tone::Info, "The file has several curves. Pick one to see it.", &[]);
            return;
        }
        let (row, kind) = (self.row, self.kind);
        let outcome = self.outcome.get_or_insert_with(|| {
            let (mut profile, mut notes) = (edited.clone(), Vec::new());
            match found.as_ref().map_err(CurveError::clone)? {
                FoundCurves::Profile(whole) => kind.copy(whole, &mut profile),
                FoundCurves::Curves(curves) => {
                    notes = curves[row.expect("a curve is picked")].apply(kind, &mut profile)?
                }
            }
            Ok((profile, notes))
        });
        match outcome {
            Ok((imported, notes)) => {
                let ((title, x, y), end) = (axes(kind), kind.end(edited).max(kind.end(imported)));
                Plot::new(title, x, y.range(-0.04, 1.04))
                    .series(line("Edited", kind, edited, end).color(PINNED).dashed())
                    .series(line(&self.name, kind, imported, end).color(EDITED).size(2.0))
                    .headline(format!("{} points", kind.points(imported).len()))
                    .height(240.0)
                    .show(ui);
                notes.iter().for_each(|note| _ = widgets::banner(ui, Tone::Info, note, &[]));
            }
            Err(error) => widgets::inline_error(ui, &error.to_string()),
        }
    }

    /// Returns whether the dialog is done.
    fn buttons(&self, ui: &mut Ui, editor: &mut CurveEditor, library: &mut Library<AimProfile>) -> bool {
        let imported = self.outcome.iter().flatten().map(|(profile, _)| profile).next();
        let whole = self
            .found
            .iter()
            .flatten()
            .find_map(|it| if let FoundCurves::Profile(whole) = it { Some(&**whole) } else { None });
        let mut press = |button: Button| ui.add_enabled(imported.is_some(), button).clicked();
        let (replace, ghost) =
            (press(Button::new("Replace the curve").primary()), press(Button::new("Show as a ghost")));
        let add = whole.is_some() && press(Button::new("Add the whole profile"));
        match (imported, whole) {
            (Some(imported), _) if replace => library.edit(|profile| self.kind.copy(imported, profile)),
            (Some(imported), _) if ghost => {
                let profile = Arc::new(whole.unwrap_or(imported).clone());
                editor.add_ghost(Pinned { name: self.name.clone(), profile }, whole.is_none().then_some(self.kind));
            }
            (_, Some(whole)) if add => _ = library.add(&self.name, whole),
            _ => return ui.add(Button::new("Cancel").quiet()).clicked(),
        }
        editor.kind = self.kind;
        true
    }
}
