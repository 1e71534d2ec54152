//! A dialog for a path: typed, picked from a listing, or chosen in the system's own dialog where there is one.

use std::ops::Range;
use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Align, Context, Frame, Id, Key, Layout, Response, ScrollArea, TextEdit, Ui};

use crate::editor::ui::{self as widgets, Button, Icon, ListRow, Tone, color, space};
use crate::platform::log::OrLog;

const MAX_LISTED: usize = 5000;
/// Nobody cancels this fast: a system dialog that returns sooner never opened.
const NO_DIALOG: Duration = Duration::from_millis(400);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Picked {
    Path(PathBuf),
    Cancelled,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Open,
    Folder,
    Save,
}

pub struct PathPrompt {
    title: String,
    purpose: Purpose,
    extensions: Vec<String>,
    /// What a relative path starts from.
    start: PathBuf,
    /// The folder that was asked for, if it is relative, until the first frame says which project it is in.
    in_project: Option<PathBuf>,
    typed: String,
    /// The characters of `typed` to select, with the focus, on the next frame.
    select: Option<Range<usize>>,
    /// The folder that `typed` points into, and its entries, each with whether it is a folder.
    listing: Option<(PathBuf, Vec<(String, bool)>)>,
    error: Option<String>,
    /// The existing file that the user has been warned about.
    replacing: Option<PathBuf>,
    browsing: Option<Receiver<Result<Option<PathBuf>, &'static str>>>,
}

impl PathPrompt {
    /// From now on, a prompt that is given a relative path starts in this project.
    pub fn set_project(context: &Context, project: &Path) {
        context.data_mut(|data| data.insert_temp(project_id(), project.to_owned()));
    }

    pub fn open(title: &str, folder: &Path, extensions: &[&str]) -> Self {
        Self::new(title, Purpose::Open, folder, "", extensions)
    }

    pub fn folder(title: &str, folder: &Path) -> Self {
        Self::new(title, Purpose::Folder, folder, "", &[])
    }

    /// It asks before replacing a file, and adds the suggestion's extension to a name typed without one.
    pub fn save(title: &str, suggestion: &Path) -> Self {
        let folder = suggestion.parent().unwrap_or(suggestion);
        let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
        let extension = suggestion.extension().and_then(|extension| extension.to_str());
        Self::new(title, Purpose::Save, folder, &name, extension.as_slice())
    }

    fn new(title: &str, purpose: Purpose, folder: &Path, name: &str, extensions: &[&str]) -> Self {
        let mut prompt = Self {
            title: title.to_owned(),
            purpose,
            extensions: extensions.iter().map(|extension| (*extension).to_owned()).collect(),
            start: PathBuf::new(),
            in_project: folder.is_relative().then(|| folder.to_owned()),
            typed: String::new(),
            select: None,
            listing: None,
            error: None,
            replacing: None,
            browsing: None,
        };
        prompt.start_in(folder, name);
        prompt
    }

    fn start_in(&mut self, folder: &Path, name: &str) {
        let folder = std::path::absolute(folder).or_else(|_| std::env::current_dir()).or_log().unwrap_or_default();
        // Saving makes a folder that is not there yet.
        let is_save = self.purpose == Purpose::Save;
        let start = folder.ancestors().find(|folder| is_save || folder.is_dir()).unwrap_or(&folder);
        self.point_at(start, name);
        self.start = start.to_owned();
        if !is_save {
            self.select = Some(0..self.typed.chars().count());
        }
    }

    /// Shows why the picked path did not work. The prompt can then be shown again.
    pub fn refuse(&mut self, error: impl ToString) {
        self.error = Some(error.to_string());
    }

    /// Call each frame until it answers.
    pub fn show(&mut self, context: &Context) -> Option<Picked> {
        if let Some(folder) = self.in_project.take()
            && let Some(project) = context.data_mut(|data| data.get_temp::<PathBuf>(project_id()))
        {
            let ((_, name), error) = (self.split(), self.error.take());
            self.start_in(&project.join(folder), &name);
            self.error = error;
        }
        match self.browsing.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => {}
            Some(answer) => {
                self.browsing = None;
                match answer {
                    Ok(Ok(Some(path))) => return Some(Picked::Path(path)),
                    Ok(Err(error)) => self.refuse(error),
                    _ => {}
                }
            }
        }
        let (picked, dismissed) = widgets::dialog(context, &self.title.clone(), 560.0, |ui| self.contents(ui));
        picked.or(dismissed.then_some(Picked::Cancelled))
    }

    fn contents(&mut self, ui: &mut Ui) -> Option<Picked> {
        let field = widgets::text_field(ui, "Path", &mut self.typed, "Type or paste a path");
        if field.changed() {
            (self.error, self.replacing) = (None, None);
        }
        let mut accepted = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if accepted {
            field.request_focus();
        }
        if let Some(range) = self.select.take() {
            focus_and_select(&field, range);
        }
        accepted |= Frame::NONE
            .fill(color::PANEL)
            .corner_radius(space::RADIUS)
            .inner_margin(4)
            .show(ui, |ui| self.entries(ui))
            .inner;
        if let Some(error) = &self.error {
            widgets::inline_error(ui, error);
        } else if let Some(name) = self.replacing.as_ref().and_then(|path| path.file_name()) {
            widgets::banner(ui, Tone::Warning, &format!("{} already exists. Replace it?", name.display()), &[]);
        }
        ui.add_space(space::GAP);
        let mut cancelled = false;
        ui.horizontal(|ui| {
            if ui.add_enabled(self.browsing.is_none(), Button::new("Browse…").icon(Icon::FolderOpen)).clicked() {
                self.browse(ui.ctx().clone());
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let verb = match self.purpose {
                    Purpose::Save if self.replacing.is_some() => "Replace",
                    Purpose::Save => "Save",
                    Purpose::Open | Purpose::Folder => "Open",
                };
                accepted |= ui.add(Button::new(verb).primary()).clicked();
                cancelled = ui.add(Button::new("Cancel").quiet()).clicked();
            });
        });
        if accepted { self.accept().map(Picked::Path) } else { cancelled.then_some(Picked::Cancelled) }
    }

    /// Lists the folder. Returns whether a file was double-clicked.
    fn entries(&mut self, ui: &mut Ui) -> bool {
        let (folder, name) = self.split();
        let listing = self.listing.take().filter(|(listed, _)| *listed == folder);
        let (_, entries) = listing.unwrap_or_else(|| (folder.clone(), self.list(&folder)));
        let mut accepted = false;
        ui.spacing_mut().item_spacing.y = 0.0;
        let area =
            ScrollArea::vertical().id_salt(&folder).auto_shrink(false).min_scrolled_height(216.0).max_height(216.0);
        area.show_rows(ui, space::ROW, entries.len(), |ui, rows| {
            for (entry, is_folder) in &entries[rows] {
                let icon = if *is_folder { Icon::Folder } else { Icon::File };
                let row = ui.add(ListRow::new(entry).icon(icon, color::TEXT_WEAK).selected(*entry == name));
                let kept = if self.purpose == Purpose::Save { name.as_str() } else { "" };
                match (row.clicked(), is_folder) {
                    (false, _) => {}
                    (true, true) if entry == ".." => self.point_at(folder.parent().unwrap_or(&folder), kept),
                    (true, true) => self.point_at(&folder.join(entry), kept),
                    (true, false) if self.purpose == Purpose::Folder => {}
                    (true, false) => {
                        accepted = row.double_clicked() && *entry == name;
                        self.point_at(&folder, entry);
                    }
                }
            }
        });
        self.listing = Some((folder, entries));
        accepted
    }

    fn list(&self, folder: &Path) -> Vec<(String, bool)> {
        let wanted = |name: &str| {
            let has =
                |extension: &String| Path::new(name).extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
            self.extensions.is_empty() || self.extensions.iter().any(has)
        };
        let mut entries: Vec<(String, bool)> =
            (std::fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_LISTED))
                .filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.path().is_dir())))
                .filter(|(name, is_folder)| !name.starts_with('.') && (*is_folder || wanted(name)))
                .collect();
        entries.sort_by_cached_key(|(name, is_folder)| (!is_folder, name.to_lowercase()));
        entries.splice(..0, folder.parent().map(|_| ("..".to_owned(), true)));
        entries
    }

    fn point_at(&mut self, folder: &Path, name: &str) {
        let folder = folder.to_string_lossy();
        let folder = format!("{}{MAIN_SEPARATOR}", folder.trim_end_matches(is_separator));
        let (start, stem) = (folder.chars().count(), name.rsplit_once('.').map_or(name, |(stem, _)| stem));
        self.select = Some(start..start + stem.chars().count());
        (self.typed, self.error, self.replacing) = (folder + name, None, None);
    }

    /// The folder and the file name that were typed. A pasted path may have quotes around it, or start with `~`.
    fn split(&self) -> (PathBuf, String) {
        let typed = self.typed.trim().trim_matches(['"', '\'']);
        let (folder, name) = typed.split_at(typed.rfind(is_separator).map_or(0, |at| at + 1));
        let in_home =
            Path::new(folder).strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        (in_home.unwrap_or_else(|| self.start.join(folder)).components().collect(), name.to_owned())
    }

    fn accept(&mut self) -> Option<PathBuf> {
        let (folder, name) = self.split();
        let mut path: PathBuf = folder.join(&name).components().collect();
        match (self.purpose, path.is_dir()) {
            (Purpose::Folder, true) => return Some(path),
            (Purpose::Folder, false) => self.refuse(format!("{} is not a folder.", path.display())),
            (_, true) if !name.is_empty() => self.point_at(&path, ""),
            _ if name.is_empty() => self.refuse("Type a file name, or pick one from the list."),
            (Purpose::Open, _) => return Some(path),
            (Purpose::Save, _) => {
                // The dot of `carbine-1.5` starts no extension.
                let has_extension =
                    path.extension().is_some_and(|own| own.to_string_lossy().starts_with(char::is_alphabetic));
                if let Some(extension) = self.extensions.first().filter(|_| !has_extension) {
                    path.add_extension(extension);
                }
                if !path.exists() || self.replacing.as_ref() == Some(&path) {
                    return Some(path);
                }
                (self.replacing, self.error) = (Some(path), None);
            }
        }
        None
    }

    /// The system's dialog blocks, so it gets a thread of its own.
    fn browse(&mut self, context: Context) {
        let ((folder, name), purpose, (answer, answered)) = (self.split(), self.purpose, mpsc::channel());
        let mut dialog = rfd::FileDialog::new().set_title(&self.title).set_directory(folder).set_file_name(name);
        if !self.extensions.is_empty() {
            dialog = dialog.add_filter(self.extensions.join(", "), &self.extensions);
        }
        self.browsing = Some(answered);
        std::thread::spawn(move || {
            let opened = Instant::now();
            let path = match purpose {
                Purpose::Open => dialog.pick_file(),
                Purpose::Folder => dialog.pick_folder(),
                Purpose::Save => dialog.save_file(),
            };
            let absent = path.is_none() && opened.elapsed() < NO_DIALOG;
            let outcome = if absent {
                Err("This desktop has no file dialog. Type the path, or pick it from the list.")
            } else {
                Ok(path)
            };
            if answer.send(outcome).is_ok() {
                context.request_repaint();
            }
        });
    }
}

fn project_id() -> Id {
    Id::unique("the project that prompts start in")
}

/// Gives a text field the keyboard, with these characters selected.
pub(super) fn focus_and_select(field: &Response, characters: Range<usize>) {
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(characters.start), CCursor::new(characters.end))));
    state.store(&field.ctx, field.id);
    field.request_focus();
}
