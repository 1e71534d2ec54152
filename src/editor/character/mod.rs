//! The Character workspace: a character's hitboxes edited on its figure, and how often each build is hit.

mod edits;
mod exposure;
mod figure;
mod gizmo;
mod shapes;

use eframe::egui::{Key, Modifiers, Ui};
use hitlab_sim::game::body::SHOOTER;

use self::edits::Selection;
use self::exposure::ExposurePane;
use self::figure::FigurePane;
use self::gizmo::Tool;
use crate::editor::documents;
use crate::editor::documents::{LibraryAction, Properties};
use crate::editor::live_view::LiveView;
use crate::editor::session::Session;
use crate::editor::ui::Icon;
use crate::editor::workspace::{Command, Context, DockLayout, MenuEntry, SweptAsset, Workspace, panes};

panes! {
    pub enum CharacterPane {
        Files = "Characters",
        Hitboxes = "Hitboxes",
        Figure = "Figure",
        Viewport = "In the game",
        Hitbox = "Hitbox",
        Properties = "Properties",
        Exposure = "How often it is hit",
    }
}

#[derive(Clone, Copy)]
pub enum CharacterAction {
    Move,
    Size,
    Frame,
    Duplicate,
    Remove,
}

#[derive(Default)]
pub struct CharacterWorkspace {
    selection: Selection,
    figure: FigurePane,
    live: LiveView,
    exposure: ExposurePane,
}

impl Workspace for CharacterWorkspace {
    type Pane = CharacterPane;
    type Action = CharacterAction;

    fn layout(&self) -> DockLayout {
        let lists = DockLayout::column([
            (0.33, DockLayout::pane(CharacterPane::Files)),
            (0.67, DockLayout::pane(CharacterPane::Hitboxes)),
        ]);
        let fields = DockLayout::column([
            (0.37, DockLayout::pane(CharacterPane::Hitbox)),
            (0.63, DockLayout::pane(CharacterPane::Properties)),
        ]);
        let stage = DockLayout::tabs(&[CharacterPane::Figure, CharacterPane::Viewport]);
        DockLayout::row([
            (0.15, lists),
            (0.355, stage),
            (0.245, fields),
            (0.25, DockLayout::pane(CharacterPane::Exposure)),
        ])
    }

    fn pane(&mut self, pane: CharacterPane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        let library = &mut session.libraries.characters;
        self.selection.fit(library);
        let mut sweep = None;
        match pane {
            CharacterPane::Files => documents::file_list_with(ui, library, |character| {
                format!("{} HP", character.health + character.shield)
            }),
            CharacterPane::Hitboxes => shapes::list(ui, library, &mut self.selection),
            CharacterPane::Figure => self.figure.show(ui, library, &session.game, cx, &mut self.selection),
            CharacterPane::Viewport => drop(self.live.show(ui, &mut session.play_parts(), cx, SHOOTER)),
            CharacterPane::Hitbox => sweep = shapes::properties(ui, library, &mut self.selection),
            CharacterPane::Properties => sweep = documents::inspector(ui, library, Properties::except(&["shapes"])),
            CharacterPane::Exposure => self.exposure.show(ui, library, cx, self.figure.pose),
        }
        if let Some(sweep) = sweep {
            cx.emit(Command::Sweep(SweptAsset::Character, sweep));
        }
    }

    fn pane_controls(&mut self, pane: CharacterPane, ui: &mut Ui, session: &mut Session, _cx: &mut Context) {
        match pane {
            CharacterPane::Hitboxes => shapes::add_button(ui, &mut session.libraries.characters, &mut self.selection),
            CharacterPane::Hitbox => shapes::shape_buttons(ui, &mut session.libraries.characters, &mut self.selection),
            _ => {}
        }
    }

    fn update(&mut self, _session: &mut Session, cx: &mut Context) {
        self.exposure.update(cx);
    }

    fn entries(&self, session: &Session) -> Vec<MenuEntry<CharacterAction>> {
        let entry = |label, action, icon, key| MenuEntry::new(label, action).icon(icon).keys(Modifiers::NONE, key);
        let (selection, character) = (&self.selection, session.libraries.characters.value());
        vec![
            entry("Move the hitbox", CharacterAction::Move, Icon::Move3d, Key::W),
            entry("Size the hitbox", CharacterAction::Size, Icon::Scaling, Key::R),
            entry("Frame the hitbox", CharacterAction::Frame, Icon::Focus, Key::F),
            MenuEntry::new("Duplicate the hitbox", CharacterAction::Duplicate)
                .icon(Icon::Copy)
                .enabled(selection.can_duplicate(character))
                .starts_group(),
            entry("Remove the hitbox", CharacterAction::Remove, Icon::Trash2, Key::Delete)
                .enabled(selection.can_remove(character)),
        ]
    }

    fn act(&mut self, action: CharacterAction, session: &mut Session, _cx: &mut Context) {
        match action {
            CharacterAction::Move => self.figure.gizmo.tool = Tool::Move,
            CharacterAction::Size => self.figure.gizmo.tool = Tool::Size,
            CharacterAction::Frame => self.figure.frame_selection(),
            CharacterAction::Duplicate => self.selection.duplicate(&mut session.libraries.characters),
            CharacterAction::Remove => self.selection.remove(&mut session.libraries.characters),
        }
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Click a hitbox", "Select it; click again for the one behind it"),
            ("Drag a handle", "Move or size the hitbox"),
            ("Ctrl+Drag", "The same, in whole centimeters"),
        ]
    }

    fn can(&self, action: LibraryAction, session: &Session) -> bool {
        session.libraries.characters.can(action)
    }

    fn run(&mut self, action: LibraryAction, session: &mut Session, _cx: &mut Context) {
        session.libraries.characters.run(action);
    }

    fn stage(&mut self, session: &mut Session, _cx: &mut Context) {
        session.libraries.characters.select_named("heavy");
        self.selection.shape = Some(1);
    }
}
