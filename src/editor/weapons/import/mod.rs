//! The dialog that takes a studio's table in: from a file or the clipboard, through a mapping, into a folder.

mod draft;
mod preview;

use std::path::{Path, PathBuf};

use eframe::egui::{Align, Event, Layout, Rect, Sense, Ui, UiBuilder, vec2};
use hitlab_import::text::Decoded;
use hitlab_import::weapon_table::{Decimal, Sheet, TableMapping};
use hitlab_sim::assets::weapon::Weapon;

use self::draft::ImportDraft;
use crate::editor::documents::Library;
use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::ui::{self, Button, Icon, Tone, space};
use crate::editor::workspace::Context;
use crate::platform::disk;
use crate::platform::weapon_tables::{ExchangeError, TableSource};

const TITLE: &str = "Import a weapon table";

#[derive(Clone, Copy)]
enum Wanted {
    Table,
    Mapping,
}

#[derive(Default)]
pub struct TableImporter {
    is_open: bool,
    draft: Option<ImportDraft>,
    prompt: Option<(Wanted, PathPrompt)>,
    error: Option<String>,
    /// Where the last import went, which pasted cells then go to as well.
    last_folder: Option<PathBuf>,
}

impl TableImporter {
    pub fn begin(&mut self) {
        (self.is_open, self.draft, self.error) = (true, None, None);
    }

    pub fn open(&mut self, path: &Path) -> Result<(), ExchangeError> {
        let source = TableSource::read(path, &TableMapping::default())?;
        let beside = Some(path.with_extension("")).filter(|folder| !folder.is_file());
        self.begin();
        self.draft = Some(ImportDraft::new(source, &beside.unwrap_or_else(|| path.with_extension("weapons"))));
        Ok(())
    }

    fn paste(&mut self, text: String) {
        self.begin();
        let content = Decoded { text, ..Decoded::default() };
        let folder = self.last_folder.clone().or_else(|| std::path::absolute("my-weapons").ok()).unwrap_or_default();
        match TableSource::new("Pasted cells".to_owned(), content, &TableMapping::default()) {
            Ok(source) => self.draft = Some(ImportDraft::new(source, &folder)),
            Err(error) => self.error = Some(error.to_string()),
        }
    }

    /// Returns whether weapons have just come in.
    pub fn update(&mut self, library: &mut Library<Weapon>, cx: &mut Context) -> bool {
        if self.prompt.is_some() {
            self.show_prompt(cx);
            return false;
        }
        let pasted = cx.egui.input(|input| {
            input.events.iter().find_map(|event| if let Event::Paste(text) = event { Some(text.clone()) } else { None })
        });
        let listens = cx.shown && !cx.egui.text_edit_focused();
        if let Some(text) = pasted.filter(|text| listens && (self.is_open || Sheet::is_of_weapons(text))) {
            self.paste(text);
        }
        if !self.is_open {
            return false;
        }
        let width = if self.draft.is_some() { 1180.0 } else { 460.0 };
        let (written, dismissed) = ui::dialog(cx.egui, TITLE, width, |ui| self.contents(ui));
        self.is_open &= !dismissed && written.is_none();
        let Some(folder) = written else { return false };
        let opened = library.open(&folder);
        library.rescan();
        match (opened, self.draft.take()) {
            (Err(error), _) => cx.notify(Tone::Error, error),
            (Ok(()), draft) => {
                let count = draft.map_or(0, |draft| draft.weapons());
                cx.notify(Tone::Success, format!("Imported {} into {}", weapons(count), folder.display()));
            }
        }
        cx.remember(&folder);
        self.last_folder = Some(folder);
        true
    }

    fn show_prompt(&mut self, cx: &mut Context) {
        let Some((wanted, mut prompt)) = self.prompt.take() else { return };
        let outcome = match (prompt.show(cx.egui), wanted, &mut self.draft) {
            (None, ..) => return self.prompt = Some((wanted, prompt)),
            (Some(Picked::Cancelled), ..) => Ok(()),
            (Some(Picked::Path(path)), Wanted::Mapping, Some(draft)) => {
                disk::load_file::<TableMapping>(&path).map_err(ExchangeError::from).map(|saved| {
                    draft.mapping = saved.completed(&draft.source.sheet);
                    draft.look_at_destination();
                })
            }
            (Some(Picked::Path(path)), ..) => self.open(&path),
        };
        if let Err(error) = outcome {
            prompt.refuse(error);
            self.prompt = Some((wanted, prompt));
        }
    }

    fn ask_for(&mut self, wanted: Wanted) {
        let start = self.last_folder.as_deref().and_then(Path::parent).unwrap_or(Path::new("."));
        let prompt = match wanted {
            Wanted::Table => PathPrompt::open("Open a weapon table", start, &["csv", "tsv", "txt", "json"]),
            Wanted::Mapping => PathPrompt::open("Open a saved mapping", start, &["ron"]),
        };
        self.prompt = Some((wanted, prompt));
    }

    /// Returns the folder once it is written.
    fn contents(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let Some(mut draft) = self.draft.take() else {
            ui.label("Open a CSV or an Unreal DataTable's JSON. Or copy cells in a spreadsheet, with their headings, and press Ctrl+V.");
            self.error.iter().for_each(|error| ui::inline_error(ui, error));
            ui.add_space(space::PAD);
            from_the_right(ui, |ui| {
                if ui::primary_button(ui, Icon::FolderOpen, "Open a file…").clicked() {
                    self.ask_for(Wanted::Table);
                }
                self.is_open &= !ui.add(Button::new("Cancel").quiet()).clicked();
            });
            return None;
        };
        if self.header(ui, &mut draft) | halves(ui, &mut draft) {
            (self.error, draft.endangered) = (None, Vec::new());
            draft.look_at_destination();
        }
        let written = self.footer(ui, &mut draft);
        self.draft = Some(draft);
        written
    }

    /// Returns whether the mapping changed.
    fn header(&mut self, ui: &mut Ui, draft: &mut ImportDraft) -> bool {
        from_the_right(ui, |ui| {
            let saved = ui.add(Button::new("Saved mapping…").icon(Icon::FolderOpen).quiet());
            if saved.on_hover_text("Each import saves its mapping in the folder, as table/mapping.ron").clicked() {
                self.ask_for(Wanted::Mapping);
            }
            let marks = [
                (Decimal::Auto, "Decimal mark: detect"),
                (Decimal::Point, "Decimal point"),
                (Decimal::Comma, "Decimal comma"),
            ];
            let changed = ui::select(ui, "Decimal mark", &mut draft.mapping.decimal, &marks).changed();
            let name = Path::new(&draft.source.name).file_name().unwrap_or_default().display();
            let about = format!(
                "{name}. Check the guessed fields and units. Columns that are not read are kept for the export."
            );
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui::hint(ui, about));
            changed
        })
    }

    fn footer(&mut self, ui: &mut Ui, draft: &mut ImportDraft) -> Option<PathBuf> {
        self.error.iter().for_each(|error| ui::inline_error(ui, error));
        if !draft.endangered.is_empty() {
            let names =
                draft.endangered.iter().take(12).map(|file| file.file_name().unwrap_or_default().to_string_lossy());
            let more = if draft.endangered.len() > 12 { ", and more" } else { "" };
            let names = names.collect::<Vec<_>>().join(", ");
            let message =
                format!("This changes {names}{more}. A weapon keeps its comments and the fields that have no column.");
            ui::banner(ui, Tone::Warning, &message, &[]);
        }
        ui.add_space(space::GAP);
        let accepted = from_the_right(ui, |ui| {
            let count = draft.weapons();
            let label =
                if draft.endangered.is_empty() { format!("Import {}", weapons(count)) } else { "Overwrite".to_owned() };
            let accepted = ui.add_enabled(count > 0, Button::new(&label).primary()).clicked();
            self.is_open &= !ui.add(Button::new("Cancel").quiet()).clicked();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.label("Into the folder");
                if ui::text_field(ui, "Folder", &mut draft.destination, "A folder, which need not exist yet")
                    .lost_focus()
                {
                    draft.look_at_destination();
                }
            });
            accepted
        });
        accepted.then(|| draft.import()).and_then(|outcome| outcome.map_err(|error| self.error = Some(error)).ok()?)
    }
}

/// Returns whether the mapping changed.
fn halves(ui: &mut Ui, draft: &mut ImportDraft) -> bool {
    let needed = (draft.mapping.columns.len().max(draft.source.sheet.rows.len() + 3) + 1) as f32 * (space::ROW + 2.0);
    let height = needed.min(ui.ctx().content_rect().height() - 260.0).max(160.0);
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let (left, right) = rect.split_left_right_at_fraction(0.48);
    let mut half = |rect: Rect, salt: &str| {
        let mut half = ui.new_child(UiBuilder::new().id_salt(salt).max_rect(rect).layout(Layout::top_down(Align::Min)));
        half.shrink_clip_rect(rect);
        half
    };
    let changed = preview::columns(&mut half(left, "mapping"), draft);
    let ui = &mut half(right.with_min_x(right.left() + space::PAD), "weapons");
    match &draft.lines {
        Ok(lines) => {
            preview::left_out(ui, lines);
            preview::weapons(ui, lines, &draft.mapping.columns);
        }
        Err(error) => ui::inline_error(ui, error),
    }
    changed
}

fn from_the_right<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let size = vec2(ui.available_width(), space::CONTROL);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), contents).inner
}

fn weapons(count: usize) -> String {
    format!("{count} weapon{}", if count == 1 { "" } else { "s" })
}
