//! The Character workspace: a character's model and hitboxes, how well they agree, and how often each build is hit.

mod coverage;
mod edits;
mod export;
mod exposure;
mod figure;
mod gizmo;
mod model;
mod paint;
mod roles;
mod shapes;
mod source;
mod tasks;
mod zones;

use eframe::egui::{Key, Modifiers, Ui};
use hitlab_import::character::HitboxFormat;
use hitlab_sim::game::body::SHOOTER;

use self::coverage::CoveragePane;
use self::edits::Selection;
use self::export::{EXPORTS, HitboxExporter};
use self::exposure::ExposurePane;
use self::figure::{FigureOverlay, FigurePane};
use self::gizmo::Tool;
use self::model::{ModelPane, ModelRequest};
use self::source::ModelSource;
use self::tasks::CharacterTasks;
use crate::editor::documents;
use crate::editor::documents::{LibraryAction, Properties};
use crate::editor::live_view::LiveView;
use crate::editor::session::Session;
use crate::editor::ui::{self, Icon, Tone};
use crate::editor::workspace::{
    Command, Context, DockLayout, MenuEntry, ModelKind, Opened, OpenedKind, SweptAsset, Workspace, panes,
};

panes! {
    pub enum CharacterPane {
        Files = "Characters",
        Hitboxes = "Hitboxes",
        Figure = "Figure",
        Viewport = "In the game",
        Hitbox = "Hitbox",
        Properties = "Properties",
        Model = "Model",
        Coverage = "Coverage",
        Exposure = "How often it is hit",
    }
}

#[derive(Clone, Copy)]
pub enum CharacterAction {
    Import,
    AddClips,
    ShowRoles,
    Fit,
    Export(HitboxFormat),
    Take(Tool),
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
    coverage: CoveragePane,
    source: ModelSource,
    tasks: CharacterTasks,
    exporter: HitboxExporter,
}

impl CharacterWorkspace {
    /// Above the figure: the work that is running, or what keeps the model from being shown.
    fn status(&mut self, ui: &mut Ui, problem: Option<&str>) {
        if let Some(label) = self.tasks.running() {
            if ui::padded(ui, |ui| ui::progress(ui, label, None)) {
                self.tasks.cancel();
            }
        } else if let Some(error) = &self.tasks.error {
            if ui::padded(ui, |ui| ui::banner(ui, Tone::Error, error, &["Dismiss"])).is_some() {
                self.tasks.error = None;
            }
        } else if let Some(problem) = problem {
            ui::padded(ui, |ui| ui::banner(ui, Tone::Error, problem, &[]));
        }
    }

    fn model_pane(&mut self, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        let pane = ModelPane {
            library: &mut session.libraries.characters,
            tasks: &mut self.tasks,
            contents: self.source.contents(),
            is_baked: session.game.character_problem().is_none(),
            picking: self.figure.picking,
        };
        match pane.show(ui, cx) {
            Some(ModelRequest::Play) => {
                session.game.set_paused(false);
                cx.show_pane(CharacterPane::Viewport);
            }
            Some(ModelRequest::Fit) => self.act(CharacterAction::Fit, session, cx),
            Some(ModelRequest::Export(format)) => self.act(CharacterAction::Export(format), session, cx),
            Some(ModelRequest::Pick(role)) => {
                self.figure.picking = role;
                self.act(CharacterAction::ShowRoles, session, cx);
            }
            None => {}
        }
    }

    fn coverage_pane(&mut self, ui: &mut Ui, session: &Session, cx: &mut Context) {
        let baked = &session.game.setup().character;
        if baked.rig.is_none() {
            let purpose = "Coverage tells how much of your game's mesh its hitboxes miss, and how much air they cover.";
            model::offer_import(ui, &session.libraries.characters, &mut self.tasks, purpose);
        } else if let Some(problem) = session.game.character_problem() {
            ui::empty_state(ui, Icon::FileWarning, "The model cannot be measured", problem, None);
        } else if let Some(row) = self.coverage.show(ui, baked, self.figure.pose, cx) {
            self.figure.go_to(row.stance, row.worst.time);
            cx.show_pane(CharacterPane::Figure);
        }
    }
}

impl Workspace for CharacterWorkspace {
    type Pane = CharacterPane;
    type Action = CharacterAction;

    fn layout(&self) -> DockLayout {
        use CharacterPane as P;
        let edits = DockLayout::column([
            (0.42, DockLayout::tabs(&[P::Hitboxes, P::Files])),
            (0.58, DockLayout::tabs(&[P::Hitbox, P::Properties, P::Model])),
        ]);
        DockLayout::row([
            (0.28, edits),
            (0.45, DockLayout::tabs(&[P::Figure, P::Viewport])),
            (0.27, DockLayout::tabs(&[P::Exposure, P::Coverage])),
        ])
    }

    fn pane(&mut self, pane: CharacterPane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        let library = &mut session.libraries.characters;
        self.selection.fit(library);
        let (mut sweep, picked) = (None, self.selection.shape);
        match pane {
            CharacterPane::Files => documents::file_list_with(ui, library, |character| {
                format!("{} HP", character.health + character.shield)
            }),
            CharacterPane::Hitboxes => shapes::list(ui, library, &mut self.selection),
            CharacterPane::Figure => {
                self.status(ui, session.game.character_problem());
                self.figure.show(ui, library, &session.game, cx, &mut self.selection);
            }
            CharacterPane::Model => self.model_pane(ui, session, cx),
            CharacterPane::Coverage => self.coverage_pane(ui, session, cx),
            CharacterPane::Viewport => drop(self.live.show(ui, &mut session.play_parts(), cx, SHOOTER)),
            CharacterPane::Hitbox => {
                sweep =
                    shapes::properties(ui, library, session.game.setup().character.baked_rig(), &mut self.selection);
            }
            CharacterPane::Properties => sweep = documents::inspector(ui, library, Properties::except(&["shapes"])),
            CharacterPane::Exposure => self.exposure.show(ui, library, cx, self.figure.pose),
        }
        if self.selection.shape.is_some() && self.selection.shape != picked {
            cx.show_pane(CharacterPane::Hitbox);
        }
        if let Some(sweep) = sweep {
            cx.emit(Command::Sweep(SweptAsset::Character, sweep));
        }
    }

    fn caption(&self, pane: CharacterPane, session: &Session) -> Option<String> {
        (pane == CharacterPane::Figure).then(|| format!("Figure of {}", session.libraries.characters.selected().name()))
    }

    fn pane_controls(&mut self, pane: CharacterPane, ui: &mut Ui, session: &mut Session, _cx: &mut Context) {
        match pane {
            CharacterPane::Files => {
                let is_clicked = ui::icon_button(ui, Icon::Import, "Import a character").clicked();
                if is_clicked {
                    self.tasks.ask_for(ModelKind::Skinned, &session.libraries.characters);
                }
            }
            CharacterPane::Hitboxes => shapes::add_button(ui, &mut session.libraries.characters, &mut self.selection),
            CharacterPane::Hitbox => shapes::shape_buttons(ui, &mut session.libraries.characters, &mut self.selection),
            _ => {}
        }
    }

    fn update(&mut self, session: &mut Session, cx: &mut Context) {
        let (library, was_idle) = (&mut session.libraries.characters, self.tasks.running().is_none());
        if self.tasks.update(library, cx) && cx.shown {
            self.figure.overlay = FigureOverlay::Hitboxes;
            [CharacterPane::Model, CharacterPane::Coverage].into_iter().for_each(|pane| cx.show_pane(pane));
        }
        if was_idle && self.tasks.running().is_some() && cx.shown {
            cx.show_pane(CharacterPane::Figure);
        }
        if self.source.update(library, cx) {
            session.game.reload_models();
            self.exposure.forget();
            cx.notify(Tone::Info, format!("The model of {} has changed on disk", library.selected().name()));
        }
        self.exporter.update(library, &self.source.files, cx);
        self.exposure.update(cx);
    }

    fn open(&mut self, file: &Opened, _session: &mut Session, _cx: &mut Context) -> Option<Result<(), String>> {
        let OpenedKind::Model(kind @ (ModelKind::Skinned | ModelKind::Jointed | ModelKind::Clips)) = file.kind else {
            return None;
        };
        self.tasks.open(&file.path, kind);
        Some(Ok(()))
    }

    fn entries(&self, session: &Session) -> Vec<MenuEntry<CharacterAction>> {
        let entry = |label, action, icon, key| MenuEntry::new(label, action).icon(icon).keys(Modifiers::NONE, key);
        let (selection, character) = (&self.selection, session.libraries.characters.value());
        let (has_model, is_baked) = (character.rig.is_some(), session.game.character_problem().is_none());
        let is_idle = self.tasks.running().is_none();
        let exports =
            EXPORTS.map(|(format, label)| MenuEntry::new(label, CharacterAction::Export(format)).enabled(is_baked));
        let mut entries = vec![
            MenuEntry::new("Import a character…", CharacterAction::Import).icon(Icon::Import),
            MenuEntry::new("Add clips from a file…", CharacterAction::AddClips).enabled(has_model),
            MenuEntry::new("Show the roles", CharacterAction::ShowRoles).enabled(has_model),
            MenuEntry::new("Refit the hitboxes", CharacterAction::Fit).enabled(has_model && is_baked && is_idle),
        ];
        entries.extend(exports);
        entries.extend([
            entry("Move the hitbox", CharacterAction::Take(Tool::Move), Icon::Move3d, Key::W).starts_group(),
            entry("Turn the hitbox", CharacterAction::Take(Tool::Turn), Icon::Rotate3d, Key::E),
            entry("Size the hitbox", CharacterAction::Take(Tool::Size), Icon::Scaling, Key::R),
            entry("Frame the hitbox", CharacterAction::Frame, Icon::Focus, Key::F),
            MenuEntry::new("Duplicate the hitbox", CharacterAction::Duplicate)
                .icon(Icon::Copy)
                .enabled(selection.can_duplicate(character))
                .starts_group(),
            entry("Remove the hitbox", CharacterAction::Remove, Icon::Trash2, Key::Delete)
                .enabled(selection.can_remove(character)),
        ]);
        entries
    }

    fn act(&mut self, action: CharacterAction, session: &mut Session, cx: &mut Context) {
        let (library, baked) = (&session.libraries.characters, &session.game.setup().character);
        match action {
            CharacterAction::Import => self.tasks.ask_for(ModelKind::Skinned, library),
            CharacterAction::AddClips => self.tasks.ask_for(ModelKind::Clips, library),
            CharacterAction::ShowRoles => {
                self.figure.overlay = FigureOverlay::Roles;
                [CharacterPane::Model, CharacterPane::Figure].into_iter().for_each(|pane| cx.show_pane(pane));
            }
            CharacterAction::Fit => self.tasks.fit(library.selected().id(), baked, cx),
            CharacterAction::Export(format) => self.exporter.begin(format, baked, library),
            CharacterAction::Take(tool) => self.figure.take_tool(tool),
            CharacterAction::Frame => self.figure.frame_selection(),
            CharacterAction::Duplicate => self.selection.duplicate(&mut session.libraries.characters),
            CharacterAction::Remove => self.selection.remove(&mut session.libraries.characters),
        }
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Click a hitbox", "Select it; click again for the one behind it"),
            ("Drag a handle", "Move, turn or size the hitbox"),
            ("Ctrl+Drag", "The same, in whole centimeters or steps of 15°"),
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
