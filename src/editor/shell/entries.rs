//! The editor's entries, gathered into menus, and the keys that run them.

use eframe::egui::{self, Event, Key, Modifiers};

use super::Editor;
use super::app::Overlay;
use super::workspaces::{Menu, MenuCommand, on_workspace};
use crate::editor::documents::{Document, DocumentId, LibraryAction};
use crate::editor::live_game::SPEEDS;
use crate::editor::ui::Icon;
use crate::editor::workspace::{Command, MenuEntry, Tab, Workspace};

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
const PALETTE: egui::KeyboardShortcut = egui::KeyboardShortcut::new(CTRL, Key::P);

impl Editor {
    /// The menus of the top bar. The shown workspace's own is among them, if it has entries.
    pub(super) fn menus(&self) -> Vec<Menu> {
        let menus = [
            Menu::of_editor("File", self.file_entries()),
            Menu::of_editor("Edit", self.edit_entries()),
            Menu::of_editor("View", view_entries()),
            Menu::of_editor("Play", self.play_entries()),
            Menu { title: "Tools", entries: self.own_entries(self.tab) },
            Menu::of_editor("Help", help_entries()),
        ];
        menus.into()
    }

    pub(super) fn own_entries(&self, tab: Tab) -> Vec<MenuEntry<MenuCommand>> {
        self.workspaces.entries(tab, &self.session)
    }

    pub(super) fn recent_entries(&self) -> Vec<MenuEntry<Command>> {
        let entry = |path: &std::path::PathBuf| {
            MenuEntry::new(crate::platform::disk::short_path(path), Command::Open(path.clone()))
        };
        self.settings.recent.iter().map(|path| entry(path).icon(Icon::FileClock)).collect()
    }

    /// The open documents, to be picked by name, and a new one of each kind.
    pub(super) fn document_menus(&self) -> impl Iterator<Item = Menu> {
        Tab::ALL.into_iter().filter_map(|tab| {
            let library = self.session.libraries.edited_in(tab)?;
            // The top bar lists a scenario by its title, which may have no word in common with its file.
            let scenarios = self.session.libraries.scenarios.documents().iter().filter(|_| tab == Tab::Range);
            let entry = |(id, name): (DocumentId, &str)| {
                let scenario = scenarios.clone().find(|document| document.id() == id).and_then(Document::value);
                let label = scenario.map_or_else(|| name.to_owned(), |scenario| format!("{} ({name})", scenario.name));
                MenuEntry::new(label, Command::Select(tab, id)).icon(tab.icon())
            };
            let title = if tab == Tab::Aim { "Aim profile" } else { library.kind() };
            let new = MenuEntry::new(format!("New {}", title.to_lowercase()), Command::New(tab))
                .icon(LibraryAction::New.face().0);
            Some(Menu::of_editor(title, library.names().into_iter().map(entry).chain([new]).collect()))
        })
    }

    fn action(&self, action: LibraryAction) -> MenuEntry<Command> {
        let (icon, label) = action.face();
        let can = action == LibraryAction::Open
            || on_workspace!(&self.workspaces, self.tab, |it| it.can(action, &self.session));
        MenuEntry::new(label, Command::File(action)).icon(icon).enabled(can)
    }

    fn file_entries(&self) -> Vec<MenuEntry<Command>> {
        vec![
            self.action(LibraryAction::New).keys(CTRL, Key::N),
            self.action(LibraryAction::Open).keys(CTRL, Key::O),
            self.action(LibraryAction::OpenFolder).keys(CTRL_SHIFT, Key::O),
            MenuEntry::new("New project…", Command::NewProject).icon(Icon::FolderPlus),
            MenuEntry::new("Open project…", Command::OpenProject).icon(Icon::Folder),
            self.action(LibraryAction::Save).keys(CTRL, Key::S).starts_group(),
            self.action(LibraryAction::SaveAs).keys(CTRL_SHIFT, Key::S),
            self.action(LibraryAction::Revert),
            self.action(LibraryAction::Close),
            MenuEntry::new("Quit", Command::Quit).icon(Icon::LogOut).keys(CTRL, Key::Q).starts_group(),
        ]
    }

    fn edit_entries(&self) -> Vec<MenuEntry<Command>> {
        vec![
            self.action(LibraryAction::Undo).keys(CTRL, Key::Z),
            self.action(LibraryAction::Redo).keys(CTRL_SHIFT, Key::Z),
            self.action(LibraryAction::Duplicate).keys(CTRL, Key::D).starts_group(),
            self.action(LibraryAction::Rename).keys(Modifiers::NONE, Key::F2),
            MenuEntry::new("Preferences…", Command::ShowPreferences)
                .icon(Icon::Settings)
                .keys(CTRL, Key::Comma)
                .starts_group(),
        ]
    }

    fn play_entries(&self) -> Vec<MenuEntry<Command>> {
        let game = &self.session.game;
        let (label, icon) = if game.is_paused() { ("Resume", Icon::Play) } else { ("Pause", Icon::Pause) };
        let slower = SPEEDS.into_iter().rfind(|speed| *speed < game.speed());
        let faster = SPEEDS.into_iter().find(|speed| *speed > game.speed());
        let speed = |label, speed: Option<f32>| {
            MenuEntry::new(label, Command::Speed(speed.unwrap_or(1.0))).enabled(speed.is_some())
        };
        let entries = [
            MenuEntry::new(label, Command::TogglePause).icon(icon).keys(Modifiers::NONE, Key::Space),
            MenuEntry::new("Step one tick", Command::Step(1))
                .icon(Icon::StepForward)
                .keys(Modifiers::NONE, Key::Period),
            MenuEntry::new("Step back, in Replay", Command::LookBack)
                .icon(Icon::StepBack)
                .keys(Modifiers::NONE, Key::Comma),
            speed("Slower", slower).icon(Icon::Snail).keys(Modifiers::NONE, Key::OpenBracket).starts_group(),
            speed("Faster", faster).icon(Icon::Rabbit).keys(Modifiers::NONE, Key::CloseBracket),
            speed("Real time", Some(1.0)).icon(Icon::Timer),
            MenuEntry::new("Restart the duel", Command::Restart)
                .icon(Icon::RefreshCw)
                .keys(CTRL, Key::R)
                .starts_group(),
            MenuEntry::new("Clip the last seconds", Command::ClipRecent)
                .icon(Icon::Scissors)
                .keys(Modifiers::NONE, Key::F8),
        ];
        let applies = |entry: &MenuEntry<Command>| {
            let only_looks = matches!(entry.command, Command::LookBack | Command::ClipRecent);
            self.tab.shows_game() && (only_looks || !game.is_online())
        };
        entries.into_iter().map(|entry| MenuEntry { enabled: entry.enabled && applies(&entry), ..entry }).collect()
    }

    /// Takes the keys of enabled entries out of this frame's input, and queues their commands. While the user plays,
    /// the controller has taken the game's keys before this.
    pub(super) fn take_shortcuts(&mut self, context: &egui::Context) {
        if matches!(self.overlay, Overlay::Palette(_)) || context.memory(|memory| memory.top_modal_layer().is_some()) {
            return;
        }
        // It opens in this frame, so that what is typed right behind its key is neither lost nor run.
        if take_key(context, PALETTE) {
            crate::editor::ui::accept_typed_number(context);
            self.overlay = Overlay::Palette(Default::default());
            return;
        }
        let typing = context.text_edit_focused();
        let takes_letters = on_workspace!(&self.workspaces, self.tab, |it| it.takes_letters());

        let pressed =
            context.input(|input| input.events.iter().any(|event| matches!(event, Event::Key { pressed: true, .. })));
        if !pressed {
            return;
        }
        let mut menus = self.menus();
        menus.sort_by_key(|menu| menu.title != "Tools");
        for entry in menus.into_iter().flat_map(|menu| menu.entries) {
            let file_action =
                if let MenuCommand::Editor(Command::File(action)) = entry.command { Some(action) } else { None };
            // A number that is being typed may be the edit that there is to save.
            let enabled = entry.enabled || typing && file_action == Some(LibraryAction::Save);
            let Some(shortcut) = entry.shortcut.filter(|_| enabled) else { continue };
            let function_key = (Key::F1..=Key::F12).contains(&shortcut.logical_key);
            let plain = !shortcut.modifiers.command && !shortcut.modifiers.ctrl && !function_key;
            let fields_own = typing && matches!(file_action, Some(LibraryAction::Undo | LibraryAction::Redo));
            let is_typed = plain && (typing || takes_letters && shortcut.logical_key != Key::Space);
            if !(is_typed || fields_own) && take_key(context, shortcut) {
                crate::editor::ui::accept_typed_number(context);
                self.choose(entry.command);
            }
        }
    }
}

/// Unlike egui's own matching, this tells Ctrl+Z from Ctrl+Shift+Z whichever is asked for first.
fn take_key(context: &egui::Context, shortcut: egui::KeyboardShortcut) -> bool {
    context.input_mut(|input| {
        let before = input.events.len();
        input.events.retain(|event| {
            !matches!(event, Event::Key { key, modifiers, pressed: true, .. }
                if *key == shortcut.logical_key && modifiers.matches_exact(shortcut.modifiers))
        });
        input.events.len() < before
    })
}

fn view_entries() -> Vec<MenuEntry<Command>> {
    let keys = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];
    let tabs = Tab::ALL.into_iter().zip(keys);
    let tabs = tabs.map(|(tab, key)| {
        MenuEntry::new(format!("Go to {}", tab.name()), Command::GoTo(tab)).icon(tab.icon()).keys(CTRL, key)
    });
    let start = MenuEntry::new("Go to the start page", Command::GoTo(Tab::Start)).icon(Tab::Start.icon());
    [start]
        .into_iter()
        .chain(tabs)
        .chain([
            MenuEntry::new("Zoom in", Command::Zoom(Some(1.1)))
                .icon(Icon::ZoomIn)
                .keys(CTRL, Key::Equals)
                .starts_group(),
            MenuEntry::new("Zoom out", Command::Zoom(Some(1.0 / 1.1))).icon(Icon::ZoomOut).keys(CTRL, Key::Minus),
            MenuEntry::new("Actual size", Command::Zoom(None)).keys(CTRL, Key::Num0),
            MenuEntry::new("Full screen", Command::ToggleFullScreen)
                .icon(Icon::Maximize)
                .keys(Modifiers::NONE, Key::F11)
                .starts_group(),
            MenuEntry::new("Reset this layout", Command::ResetLayout).icon(Icon::LayoutDashboard),
        ])
        .collect()
}

fn help_entries() -> Vec<MenuEntry<Command>> {
    vec![
        MenuEntry::new("Command palette", Command::ShowPalette)
            .icon(Icon::Search)
            .keys(PALETTE.modifiers, PALETTE.logical_key),
        MenuEntry::new("Keys", Command::ShowKeys).icon(Icon::Keyboard).keys(Modifiers::NONE, Key::F1),
        MenuEntry::new("Open the log", Command::ShowLog).icon(Icon::ScrollText),
    ]
}
