//! The Weapons workspace: a weapon's file, the game that it is live in, and plots that follow each edit.

mod attachments;
mod baselines;
mod by_range;
mod changes;
mod conditions;
mod exporter;
mod exports;
mod falloff;
mod grid;
mod gun;
mod import;
mod job;
mod matchups;
mod memo;
mod merge_view;
mod new_baseline;
mod pattern;
mod practical;
mod practice;
mod recoil;
mod report;
mod sheet_export;
mod spray;
mod spread;
mod study;
mod weapon_set;

use std::path::PathBuf;

use eframe::egui::{Key, Modifiers, Popup, Ui};
use hitlab_lab::study::StudySubject;
use hitlab_lab::weapon::Baseline;
use hitlab_schema::Asset;
use hitlab_sim::assets::scenario::Bot;
use hitlab_sim::game::body::SHOOTER;

use self::attachments::AttachmentsPane;
use self::baselines::BaselineChoice;
use self::by_range::ByRange;
use self::changes::Changes;
use self::exports::{EXPORTS, ExportSources, WeaponsExport, WeaponsExporters};
use self::grid::{BalanceGrid, GridCommand};
use self::gun::GunPane;
use self::import::TableImporter;
pub use self::job::BalanceJob;
use self::matchups::{Matchups, MatchupsPane};
use self::practical::PracticalPane;
use self::practice::{TARGETS, choose_target, match_banner};
use self::spray::SprayWall;
use self::study::Study;
use self::weapon_set::{WeaponSet, folder_of};
use crate::editor::documents;
use crate::editor::documents::{LibraryAction, Properties};
use crate::editor::live_view::LiveView;
use crate::editor::session::Session;
use crate::editor::ui::{self, Button, Icon, Tone};
use crate::editor::workspace::{
    Command, Context, DockLayout, MenuEntry, Opened, OpenedKind, SweptAsset, Workspace, WorkspaceMemory, panes,
};

panes! {
    pub enum WeaponsPane {
        Files = "Weapons",
        Properties = "Properties",
        Attachments = "Attachments",
        Viewport = "Viewport",
        Table = "All weapons",
        Model = "Model",
        Spray = "Spray wall",
        Spread = "Spread",
        Recoil = "Recoil",
        TimeToKill = "Time to kill",
        Practical = "Practical",
        Changes = "Changes",
        Matchups = "Matchups",
        Versus = "A against B",
        Solve = "Solve",
        Damage = "Damage",
    }
}

#[derive(Clone, Copy)]
pub enum WeaponsAction {
    Show(WeaponsPane),
    NewStudy,
    StudyReport,
    NewBaseline,
    BaselineOfFolder,
    Grid(GridCommand),
    SaveAll,
    ChooseModel,
    Import,
    Export(WeaponsExport),
}

#[derive(Default)]
pub struct WeaponsWorkspace {
    study: Study,
    live: LiveView,
    by_range: ByRange,
    practical: PracticalPane,
    spray: SprayWall,
    set: WeaponSet,
    grid: BalanceGrid,
    baselines: BaselineChoice,
    pub matchups: Matchups,
    gun: GunPane,
    attachments: AttachmentsPane,
    changes: Changes,
    importer: TableImporter,
    exporters: WeaponsExporters,
    /// What the target does while this workspace is shown, in place of the scenario's own bot.
    target: Option<Bot>,
    was_shown: bool,
}

impl Workspace for WeaponsWorkspace {
    type Pane = WeaponsPane;
    type Action = WeaponsAction;

    fn layout(&self) -> DockLayout {
        use WeaponsPane as P;
        let weapon = DockLayout::row([
            (0.545, DockLayout::tabs(&[P::Viewport, P::Matchups, P::Damage, P::Recoil, P::Model])),
            (0.455, DockLayout::tabs(&[P::TimeToKill, P::Versus, P::Practical, P::Spray])),
        ]);
        DockLayout::row([
            (0.225, DockLayout::tabs(&[P::Properties, P::Files, P::Solve, P::Attachments])),
            (0.775, DockLayout::column([(0.6, weapon), (0.4, DockLayout::tabs(&[P::Table, P::Changes, P::Spread]))])),
        ])
    }

    fn pane(&mut self, pane: WeaponsPane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        let library = &mut session.libraries.weapons;
        // A pane drawn before this one may have edited the weapon.
        self.study.refresh(library, session.game.setup());
        if ui.rect_contains_pointer(ui.max_rect()) && ui.input(|input| input.pointer.any_pressed()) {
            self.attachments.is_in_use = pane == WeaponsPane::Attachments;
        }
        match pane {
            WeaponsPane::Files => documents::file_list(ui, library),
            WeaponsPane::Properties => {
                if let Some(sweep) = documents::inspector(ui, library, Properties::all()) {
                    cx.emit(Command::Sweep(SweptAsset::Weapon, sweep));
                }
            }
            WeaponsPane::Attachments => self.attachments.show(ui, &mut session.libraries.attachments, library),
            WeaponsPane::Viewport => {
                match_banner(ui, &session.game, &mut session.libraries.scenarios);
                self.live.show(ui, &mut session.play_parts(), cx, SHOOTER);
            }
            WeaponsPane::Table => self.grid.show(ui, &self.set, &self.baselines, self.study.conditions, library),
            WeaponsPane::Model => self.gun.show(ui, library, &session.game, cx),
            WeaponsPane::Matchups => self.matchups_pane(MatchupsPane::Matrix, ui, session, cx),
            WeaponsPane::Versus => self.matchups_pane(MatchupsPane::ByDistance, ui, session, cx),
            WeaponsPane::Solve => self.matchups_pane(MatchupsPane::Solve, ui, session, cx),
            WeaponsPane::Spray => self.spray.show(ui, &mut self.study),
            WeaponsPane::Spread => spread::show(ui, &mut self.study),
            WeaponsPane::Recoil => recoil::show(ui, &self.study, library),
            WeaponsPane::TimeToKill => self.by_range.show_time_to_kill(ui, &mut self.study),
            WeaponsPane::Practical => self.practical.show(ui, &mut self.study),
            WeaponsPane::Changes => {
                if self.changes.show(ui, self.baselines.sides(&self.set, library), &mut self.study.conditions, library)
                {
                    self.export(WeaponsExport::PatchNotes, session, cx);
                }
            }
            WeaponsPane::Damage => self.by_range.show_damage(ui, &self.study, library),
        }
    }

    fn may_rest(&self, pane: WeaponsPane) -> bool {
        !matches!(pane, WeaponsPane::Viewport | WeaponsPane::Model)
    }

    fn pane_controls(&mut self, pane: WeaponsPane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        match pane {
            WeaponsPane::TimeToKill | WeaponsPane::Practical => {
                self.study.choose_overlays(ui, &session.libraries.weapons)
            }
            WeaponsPane::Viewport if session.game.rules().match_rules.is_none() => choose_target(ui, &mut self.target),
            WeaponsPane::Spray => self.spray.magazines_control(ui),
            WeaponsPane::Table | WeaponsPane::Changes => {
                self.table_buttons(ui, session, cx);
                let library = &mut session.libraries.weapons;
                self.baselines.choose(ui, &self.set, library);
                self.set.choose(ui, library);
                if pane == WeaponsPane::Table {
                    self.grid.controls(ui);
                }
            }
            _ => {}
        }
    }

    fn update(&mut self, session: &mut Session, cx: &mut Context) {
        self.attachments.update();
        self.gun.update(&mut session.libraries.weapons, &mut session.game, cx);
        self.exporters.update(&mut session.libraries.weapons, cx);
        let library = &mut session.libraries.weapons;
        if self.importer.update(library, cx) {
            self.set = WeaponSet::of_folder(folder_of(library.selected()));
            cx.show_pane(WeaponsPane::Table);
        }
        self.grid.update(cx.egui, library);
        self.baselines.update(library, cx);
        self.set.follow(library);
        if std::mem::replace(&mut self.was_shown, cx.shown) || cx.shown {
            session.game.practice_on(self.target.filter(|_| cx.shown));
        }
    }

    fn entries(&self, session: &Session) -> Vec<MenuEntry<WeaponsAction>> {
        // Away from the grid, these keys duplicate and rename a weapon.
        let in_grid = |label, command, modifiers, key| {
            let entry = MenuEntry::new(label, WeaponsAction::Grid(command));
            if self.grid.has_keys() { entry.keys(modifiers, key) } else { entry }
        };
        let mut entries = vec![
            MenuEntry::new("Show all weapons side by side", WeaponsAction::Show(WeaponsPane::Table)).icon(Icon::Table),
            MenuEntry::new("Show the matchups", WeaponsAction::Show(WeaponsPane::Matchups)).icon(Icon::Swords),
            MenuEntry::new("Plot A against B by distance", WeaponsAction::Show(WeaponsPane::Versus))
                .icon(Icon::ChartLine),
            MenuEntry::new("Solve for a goal", WeaponsAction::Show(WeaponsPane::Solve)).icon(Icon::Scale),
            MenuEntry::new("Show what changed", WeaponsAction::Show(WeaponsPane::Changes)).icon(Icon::GitCompareArrows),
            MenuEntry::new("Edit shared attachments", WeaponsAction::Show(WeaponsPane::Attachments)).icon(Icon::Link),
            MenuEntry::new("Choose the weapon's model…", WeaponsAction::ChooseModel).icon(Icon::Box),
            in_grid("Edit the cell", GridCommand::Edit, Modifiers::NONE, Key::F2).icon(Icon::PencilLine).starts_group(),
            in_grid("Fill down", GridCommand::FillDown, Modifiers::COMMAND, Key::D).icon(Icon::ArrowDownToLine),
            MenuEntry::new("Save all weapons", WeaponsAction::SaveAll)
                .icon(Icon::SaveAll)
                .enabled(!session.libraries.weapons.unsaved().is_empty()),
            MenuEntry::new("New study of two weapons…", WeaponsAction::NewStudy).icon(Icon::Users).starts_group(),
            MenuEntry::new("Report on a study…", WeaponsAction::StudyReport).icon(Icon::ClipboardList),
            MenuEntry::new("New baseline…", WeaponsAction::NewBaseline).icon(Icon::Pin).starts_group(),
            MenuEntry::new("New baseline from another folder…", WeaponsAction::BaselineOfFolder).icon(Icon::FolderOpen),
            MenuEntry::new("Import a weapon table…", WeaponsAction::Import).icon(Icon::Upload).starts_group(),
        ];
        entries.extend(
            EXPORTS.map(|(export, label)| MenuEntry::new(label, WeaponsAction::Export(export)).icon(Icon::Download)),
        );
        entries
    }

    fn act(&mut self, action: WeaponsAction, session: &mut Session, cx: &mut Context) {
        match action {
            WeaponsAction::ChooseModel => {
                self.gun.ask_for_model(&session.libraries.weapons);
                cx.show_pane(WeaponsPane::Model);
            }
            WeaponsAction::NewStudy => cx.emit(Command::NewStudy(StudySubject::Weapons)),
            WeaponsAction::StudyReport => cx.emit(Command::ShowStudyReport),
            WeaponsAction::Import => self.importer.begin(),
            WeaponsAction::NewBaseline => self.baselines.ask_for_name(&self.set, &session.libraries.weapons),
            WeaponsAction::BaselineOfFolder => self.baselines.ask_for_folder(&self.set, &session.libraries.weapons),
            WeaponsAction::Grid(command) => {
                self.grid.ask(command);
                cx.show_pane(WeaponsPane::Table);
            }
            WeaponsAction::SaveAll => _ = session.libraries.weapons.save_all(),
            WeaponsAction::Export(export) => self.export(export, session, cx),
            WeaponsAction::Show(pane) => cx.show_pane(pane),
        }
    }

    fn open(&mut self, file: &Opened, session: &mut Session, cx: &mut Context) -> Option<Result<(), String>> {
        if file.kind == OpenedKind::GunModel {
            gun::use_model(&mut session.libraries.weapons, Some(&file.path));
            cx.show_pane(WeaponsPane::Model);
            return Some(Ok(()));
        }
        if file.names(Baseline::KIND) {
            self.baselines.read(Some(&file.path), &mut session.libraries.weapons, cx);
            self.baselines.enter(&mut session.libraries.weapons);
            return Some(Ok(()));
        }
        (file.kind == OpenedKind::WeaponTable)
            .then(|| self.importer.open(&file.path, &session.libraries.weapons).map_err(|error| error.to_string()))
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Drag", "Move a falloff point or a bullet"),
            ("Shift+Drag", "Move a bullet and all that follow it"),
            ("Double-click", "Add a falloff point or a bullet"),
            ("Right-click", "Remove a falloff point or a bullet"),
            ("Shift+Arrows, Ctrl+Click", "Select several cells"),
            ("Ctrl+Enter", "Fill the selected cells"),
            ("Ctrl+C, Ctrl+V", "Copy, paste or import cells"),
        ]
    }

    fn takes_letters(&self) -> bool {
        self.grid.has_keys()
    }

    fn remember(&self, memory: &mut WorkspaceMemory, session: &Session) {
        memory.put("set", &self.set);
        memory.put("matchups", &self.matchups.settings);
        memory.put("grid", self.grid.view());
        memory.put("baseline", self.baselines.path());
        memory.put("target", TARGETS.iter().find(|(bot, _)| *bot == self.target).map(|(_, label)| label));
        self.study.remember(memory, &session.libraries.weapons);
    }

    fn recall(&mut self, memory: &WorkspaceMemory, session: &mut Session, cx: &mut Context) {
        let library = &mut session.libraries.weapons;
        self.set = memory.get("set").unwrap_or_default();
        memory.fill("matchups", &mut self.matchups.settings);
        memory.fill("grid", self.grid.view_mut());
        self.baselines.read(memory.get::<PathBuf>("baseline").as_deref(), library, cx);
        self.target = memory.one_of("target", TARGETS.map(|it| it.1), TARGETS.map(|it| it.0)).unwrap_or(self.target);
        self.study.recall(memory, library, session.game.setup());
    }

    fn can(&self, action: LibraryAction, session: &Session) -> bool {
        if self.attachments.is_in_use {
            return session.libraries.attachments.can(action);
        }
        session.libraries.weapons.can(action) || session.libraries.weapons.latest_step(action).is_some()
    }

    fn run(&mut self, action: LibraryAction, session: &mut Session, _cx: &mut Context) {
        if self.attachments.is_in_use {
            return session.libraries.attachments.run(action);
        }
        // The grid edits many weapons, so Undo goes to whichever was edited last, and shows it.
        let library = &mut session.libraries.weapons;
        library.latest_step(action).into_iter().for_each(|id| library.select(id));
        library.run(action);
    }
}

impl WeaponsWorkspace {
    pub fn new() -> Self {
        Self { target: Some(Bot::Still), ..Self::default() }
    }

    fn matchups_pane(&mut self, pane: MatchupsPane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        // A pane drawn before this one may have selected a weapon of another set.
        self.set.follow(&session.libraries.weapons);
        match self.matchups.show(pane, ui, (&self.set, &self.baselines), &mut session.libraries, &mut session.game, cx)
        {
            Some(MatchupsPane::Matrix) => cx.show_pane(WeaponsPane::Matchups),
            Some(MatchupsPane::ByDistance) => cx.show_pane(WeaponsPane::Versus),
            Some(MatchupsPane::Solve) => cx.show_pane(WeaponsPane::Solve),
            None => {}
        }
    }

    fn table_buttons(&mut self, ui: &mut Ui, session: &Session, cx: &mut Context) {
        let export = ui.add(Button::new("Export").icon(Icon::Download).quiet());
        Popup::menu(&export).show(|ui| {
            for (export, label) in EXPORTS {
                if ui::menu_item(ui, None, label, "").clicked() {
                    self.export(export, session, cx);
                }
            }
        });
        if ui.add(Button::new("Import").icon(Icon::Upload).quiet()).clicked() {
            self.importer.begin();
        }
    }

    fn export(&mut self, export: WeaponsExport, session: &Session, cx: &mut Context) {
        let Self { set, baselines, changes, matchups, study, exporters, .. } = self;
        let (libraries, game) = (&session.libraries, &session.game);
        let sources = ExportSources { set, baselines, changes, matchups, study, libraries, game };
        if let Err(error) = exporters.begin(export, sources, cx) {
            cx.notify(Tone::Error, error);
        }
    }
}
