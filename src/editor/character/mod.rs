//! The Character workspace: a character's hit shapes edited on its figure, and how often each build is hit.

mod edits;
mod exposure;
mod figure;
mod gizmo;
mod shapes;

use eframe::egui::{Key, Modifiers, Ui};
use hitlab_schema::Asset;
use hitlab_sim::assets::character::Character;
use hitlab_sim::game::body::SHOOTER;

use self::edits::Selection;
use self::exposure::ExposurePane;
use self::figure::FigurePane;
use self::gizmo::Tool;
use crate::editor::documents;
use crate::editor::documents::{LibraryAction, Properties};
use crate::editor::shell::{Command, Context, DockLayout, LiveView, MenuEntry, Session, Workspace};
use crate::editor::ui::Icon;

const FILES: &str = "Characters";
const SHAPES: &str = "Hit shapes";
const FIGURE: &str = "Figure";
const VIEWPORT: &str = "In the game";
const SHAPE: &str = "Shape";
const PROPERTIES: &str = "Properties";
const EXPOSURE: &str = "How often it is hit";

pub fn workspace(_cx: &mut Context) -> Box<dyn Workspace> {
    Box::<Characters>::default()
}

#[derive(Default)]
struct Characters {
    selection: Selection,
    figure: FigurePane,
    live: LiveView,
    exposure: ExposurePane,
}

impl Workspace for Characters {
    fn layout(&self) -> DockLayout {
        let lists = DockLayout::column([(0.33, DockLayout::pane(FILES)), (0.67, DockLayout::pane(SHAPES))]);
        let fields = DockLayout::column([(0.37, DockLayout::pane(SHAPE)), (0.63, DockLayout::pane(PROPERTIES))]);
        let stage = DockLayout::tabs(&[FIGURE, VIEWPORT]);
        DockLayout::row([(0.15, lists), (0.355, stage), (0.245, fields), (0.25, DockLayout::pane(EXPOSURE))])
    }

    fn pane(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        let library = &mut cx.session.characters;
        self.selection.fit(library);
        let mut sweep = None;
        match title {
            FILES => documents::file_list_with(ui, library, |character| {
                format!("{} HP", character.health + character.shield)
            }),
            SHAPES => shapes::list(ui, library, &mut self.selection),
            FIGURE => self.figure.show(ui, cx, &mut self.selection),
            VIEWPORT => drop(self.live.show(ui, cx, SHOOTER)),
            SHAPE => sweep = shapes::properties(ui, library, &mut self.selection),
            PROPERTIES => sweep = documents::inspector(ui, library, Properties::except(&["shapes"])),
            _ => self.exposure.show(ui, cx, self.figure.pose),
        }
        if let Some(sweep) = sweep {
            cx.emit(Command::Sweep(Character::KIND, sweep));
        }
    }

    fn pane_controls(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        match title {
            SHAPES => shapes::add_button(ui, &mut cx.session.characters, &mut self.selection),
            SHAPE => shapes::shape_buttons(ui, &mut cx.session.characters, &mut self.selection),
            _ => {}
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.exposure.update(cx);
    }

    fn entries(&self, session: &Session) -> Vec<MenuEntry> {
        let entry = |label, id, icon, key| MenuEntry::own(label, id).icon(icon).keys(Modifiers::NONE, key);
        let (selection, character) = (&self.selection, session.characters.value());
        vec![
            entry("Move the hit shape", "move", Icon::Move3d, Key::W),
            entry("Size the hit shape", "size", Icon::Scaling, Key::R),
            entry("Frame the hit shape", "frame", Icon::Focus, Key::F),
            MenuEntry::own("Duplicate the hit shape", "duplicate")
                .icon(Icon::Copy)
                .enabled(selection.can_duplicate(character))
                .starts_group(),
            entry("Remove the hit shape", "remove", Icon::Trash2, Key::Delete).enabled(selection.can_remove(character)),
        ]
    }

    fn act(&mut self, id: &str, cx: &mut Context) {
        match id {
            "move" => self.figure.gizmo.tool = Tool::Move,
            "size" => self.figure.gizmo.tool = Tool::Size,
            "frame" => self.figure.frame_selection(),
            "duplicate" => self.selection.duplicate(&mut cx.session.characters),
            _ => self.selection.remove(&mut cx.session.characters),
        }
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Click a shape", "Select it; click again for the one behind it"),
            ("Drag a handle", "Move or size the shape"),
            ("Ctrl+Drag", "The same, in whole centimeters"),
        ]
    }

    fn can(&self, action: LibraryAction, session: &Session) -> bool {
        session.characters.can(action)
    }

    fn run(&mut self, action: LibraryAction, cx: &mut Context) {
        cx.session.characters.run(action);
    }

    fn stage(&mut self, cx: &mut Context) {
        cx.session.characters.select_named("heavy");
        self.selection.shape = Some(1);
    }
}
