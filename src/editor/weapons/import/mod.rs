//! The dialog that takes a studio's table in: from a file or the clipboard, through a mapping, into a folder.

mod draft;
mod preview;
mod questions;

use std::path::{Path, PathBuf};

use eframe::egui::{Align, Event, Layout, Rect, ScrollArea, Sense, Ui, UiBuilder, vec2};
use hitlab_import::weapon_table::{Decimal, FalloffShape, Sheet, TableError, TableMapping};
use hitlab_sim::assets::weapon::Weapon;

use self::draft::ImportDraft;
use super::merge_view::{self, from_the_right};
use super::weapon_set::folder_of;
use crate::editor::documents::Library;
use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::ui::{self, Button, Icon, Tone, space};
use crate::editor::workspace::Context;
use crate::platform::disk;
use crate::platform::weapon_tables::{ExchangeError, TableSource, WeaponFolder};

const TITLE: &str = "Import a weapon table";

#[derive(Clone, Copy)]
enum Wanted {
    Table,
    Mapping,
}

#[derive(Clone, Copy, PartialEq)]
enum PreviewTab {
    Weapons,
    Changes,
    Defaults,
}

#[derive(Default)]
pub struct TableImporter {
    is_open: bool,
    draft: Option<ImportDraft>,
    /// A workbook and its sheets, while the user picks one.
    workbook: Option<(PathBuf, Vec<String>)>,
    /// `None` until the user picks one.
    tab: Option<PreviewTab>,
    /// Those of the open weapons. A table goes back to the one that it was imported into.
    open_folders: Vec<PathBuf>,
    prompt: Option<(Wanted, PathPrompt)>,
    error: Option<String>,
    /// Where the last import went, which pasted cells then go to as well.
    last_folder: Option<PathBuf>,
    project: Option<PathBuf>,
}

impl TableImporter {
    pub fn begin(&mut self) {
        (self.is_open, self.draft, self.workbook, self.tab, self.error) = (true, None, None, None, None);
    }

    pub fn open(&mut self, path: &Path, library: &Library<Weapon>) -> Result<(), ExchangeError> {
        self.project = library.project().map(Path::to_owned);
        self.open_sheet(path, None)
    }

    /// The folder named after a table. It is in the project if the table is elsewhere and has none beside it yet.
    fn folder_for(&self, table: &Path) -> PathBuf {
        let is_new = !table.with_extension("").is_dir();
        let project = (self.project.as_deref()).filter(|project| {
            is_new && project.join("weapons").is_dir() && !disk::resolved(table).starts_with(project)
        });
        let named = project.zip(table.file_name()).map_or(table.to_owned(), |(project, name)| project.join(name));
        Some(named.with_extension("")).filter(|folder| !folder.is_file()).unwrap_or(named.with_extension("weapons"))
    }

    /// Without a sheet, a workbook's is that of the last import into its folder, or is asked for.
    fn open_sheet(&mut self, path: &Path, sheet: Option<String>) -> Result<(), ExchangeError> {
        let is_its = |folder: &&PathBuf| WeaponFolder::at(folder).imported_from() == Some(disk::resolved(path));
        let folder = self.open_folders.iter().find(is_its).cloned().unwrap_or_else(|| self.folder_for(path));
        let saved = WeaponFolder::at(&folder).mapping()?;
        match TableSource::read(path, &TableMapping { sheet: sheet.unwrap_or(saved.sheet), ..saved }) {
            Ok(source) => {
                self.begin();
                self.draft = Some(ImportDraft::new(source, &folder));
            }
            Err(ExchangeError::Table { cause: TableError::WhichSheet { sheets, .. }, .. }) => {
                self.begin();
                self.workbook = Some((path.to_owned(), sheets));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn paste(&mut self, text: String) {
        self.begin();
        let project = self.project.as_deref().unwrap_or(Path::new("."));
        let folder = self.last_folder.clone().unwrap_or_else(|| disk::resolved(&project.join("my-weapons")));
        match TableSource::new(None, text.into_bytes(), &TableMapping::default()) {
            Ok(source) => self.draft = Some(ImportDraft::new(source, &folder)),
            Err(error) => self.error = Some(error.to_string()),
        }
    }

    /// Returns whether weapons have just come in.
    pub fn update(&mut self, library: &mut Library<Weapon>, cx: &mut Context) -> bool {
        self.project = library.project().map(Path::to_owned);
        for folder in library.documents().iter().filter_map(folder_of) {
            if self.open_folders.iter().all(|known| known != folder) {
                self.open_folders.push(folder.to_owned());
            }
        }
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
        // The folder's first file may be one that the table does not have.
        let first = self.draft.as_ref().and_then(|draft| draft.plan.as_ref().ok()?.import.weapons().next());
        let first = first.map_or(folder.clone(), |imported| WeaponFolder::at(&folder).file(&imported.file));
        let opened = library.open(&folder).and_then(|()| library.open(&first));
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
                disk::load_file::<TableMapping>(&path).map_err(ExchangeError::from).and_then(|saved| {
                    draft.remap(&saved, None)?;
                    draft.look_at_destination();
                    Ok(())
                })
            }
            (Some(Picked::Path(path)), ..) => self.open_sheet(&path, None),
        };
        if let Err(error) = outcome {
            prompt.refuse(error);
            self.prompt = Some((wanted, prompt));
        }
    }

    fn ask_for(&mut self, wanted: Wanted) {
        let start = self.last_folder.as_deref().and_then(Path::parent).unwrap_or(Path::new("."));
        let prompt = match wanted {
            Wanted::Table => {
                PathPrompt::open("Open a weapon table", start, &["csv", "tsv", "txt", "json", "xlsx", "xlsm", "ods"])
            }
            Wanted::Mapping => PathPrompt::open("Open a saved mapping", start, &["ron"]),
        };
        self.prompt = Some((wanted, prompt));
    }

    /// Returns the folder once it is written.
    fn contents(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let Some(mut draft) = self.draft.take() else {
            self.choose_source(ui);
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
        if self.header(ui, &mut draft) | halves(ui, &mut draft, &mut self.tab) {
            (self.error, draft.endangered) = (None, Vec::new());
            draft.look_at_destination();
        }
        let written = self.footer(ui, &mut draft);
        self.draft = Some(draft);
        written
    }

    fn choose_source(&mut self, ui: &mut Ui) {
        let Some((path, sheets)) = self.workbook.clone() else {
            ui.label("Open a CSV, a workbook or an Unreal DataTable's JSON. Or copy cells in a spreadsheet, with their headings, and press Ctrl+V.");
            return;
        };
        let question = format!("Which sheet of {} holds the weapons?", path.file_name().unwrap_or_default().display());
        if let Some(at) = ui::banner(ui, Tone::Info, &question, &sheets.iter().map(String::as_str).collect::<Vec<_>>())
        {
            self.error = self.open_sheet(&path, Some(sheets[at].clone())).err().map(|error| error.to_string());
        }
    }

    /// Returns whether another sheet was picked.
    fn choose_sheet(&mut self, ui: &mut Ui, draft: &mut ImportDraft) -> bool {
        let sheets = draft.source.sheet.siblings().to_vec();
        let options: Vec<(&str, &str)> = sheets.iter().map(|name| (&**name, &**name)).collect();
        let own = draft.source.sheet.name().unwrap_or_default().to_owned();
        let mut sheet = own.as_str();
        if sheets.len() < 2 || !ui::select(ui, "Sheet", &mut sheet, &options).changed() {
            return false;
        }
        self.error = draft.remap(&TableMapping::default(), Some(sheet)).err().map(|error| error.to_string());
        self.error.is_none()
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
            let mut changed = self.choose_sheet(ui, draft);
            let mapping = &mut draft.guess.mapping;
            if draft.source.sheet.name().is_none() {
                changed |= ui::select(ui, "Decimal mark", &mut mapping.decimal, &marks).changed();
            }
            if mapping.columns.iter().any(|column| column.slot().is_some_and(|slot| slot.pair().is_some())) {
                let shapes = [FalloffShape::Line, FalloffShape::Steps, FalloffShape::StepsFrom];
                let labels = shapes.map(|shape| format!("Damage falls {}", shape.label()));
                let options: Vec<_> = shapes.into_iter().zip(labels.iter().map(String::as_str)).collect();
                changed |= ui::select(ui, "Falloff", &mut mapping.falloff, &options).changed();
            }
            let name = draft.source.name();
            let name = Path::new(&name).file_name().unwrap_or_default().display();
            let about = format!("{name}. Check the fields and units. A column that is not read is kept.");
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
            let accepted = ui.add_enabled(draft.is_ready(), Button::new(&label).primary()).clicked();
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

/// Returns whether the mapping changed, or a question was answered.
fn halves(ui: &mut Ui, draft: &mut ImportDraft, tab: &mut Option<PreviewTab>) -> bool {
    let needed =
        (draft.guess.mapping.columns.len().max(draft.source.sheet.rows.len() + 8) + 1) as f32 * (space::ROW + 2.0);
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
    let area = ScrollArea::vertical().id_salt("questions").min_scrolled_height(0.0).max_height(height / 2.0);
    let answered = area.show(ui, |ui| questions::show(ui, draft)).inner;
    let Ok(plan) = &draft.plan else { return changed || answered };
    let count: usize = draft.changes.iter().map(|(_, lines)| lines.len()).sum();
    let (mut shown, changes) = (
        tab.unwrap_or(if count > 0 { PreviewTab::Changes } else { PreviewTab::Weapons }),
        format!("Changes ({count})"),
    );
    let tabs = [(PreviewTab::Weapons, "Weapons"), (PreviewTab::Changes, &changes), (PreviewTab::Defaults, "Defaults")];
    if ui::segmented(ui, "Preview", &mut shown, &tabs).changed() {
        *tab = Some(shown);
    }
    match shown {
        PreviewTab::Weapons => preview::weapons(ui, &plan.import.rows, &draft.guess.mapping.columns),
        PreviewTab::Changes if count == 0 => _ = ui::hint(ui, "No weapon that is already in the folder changes."),
        PreviewTab::Defaults if plan.import.defaults.is_empty() => {
            _ = ui::hint(ui, "No weapon is new, so none gets a default.")
        }
        PreviewTab::Changes | PreviewTab::Defaults => {
            let lists = if shown == PreviewTab::Changes { &draft.changes } else { &draft.defaults };
            ScrollArea::vertical().id_salt("lists").auto_shrink(false).show(ui, |ui| merge_view::lists(ui, lists));
        }
    }
    changed || answered
}

fn weapons(count: usize) -> String {
    format!("{count} weapon{}", if count == 1 { "" } else { "s" })
}
