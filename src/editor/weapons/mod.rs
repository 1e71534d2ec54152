//! The Weapons workspace: a weapon's file, the game that it is live in, and plots that follow each edit.

mod attachments;
mod batch;
mod by_range;
mod changes;
mod conditions;
mod exporter;
mod falloff;
mod gun;
mod import;
mod memo;
mod merge_view;
mod pattern;
mod practical;
mod recoil;
mod sheet_export;
mod spray;
mod spread;
mod study;
mod table;

use std::error::Error;
use std::path::Path;

use eframe::egui::{Popup, Ui};
use hitlab_import::weapon_table::{MAX_WORKBOOK_BYTES, Sheet, is_workbook};
use hitlab_sim::assets::scenario::{Bot, Scenario};
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::body::SHOOTER;

use self::attachments::AttachmentsPane;
use self::by_range::ByRange;
use self::changes::Changes;
use self::exporter::TableExporter;
use self::gun::GunPane;
use self::import::TableImporter;
use self::practical::PracticalPane;
use self::sheet_export::SheetExporter;
use self::spray::SprayWall;
use self::study::Study;
use self::table::TablePane;
use crate::editor::documents;
use crate::editor::documents::{Library, LibraryAction, Properties};
use crate::editor::live_game::LiveGame;
use crate::editor::live_view::LiveView;
use crate::editor::session::Session;
use crate::editor::ui::{self, Button, Icon, Tone};
use crate::editor::workspace::{
    Command, Context, DockLayout, MenuEntry, ModelKind, Opened, OpenedKind, SweptAsset, Workspace, panes,
};
use crate::platform::disk;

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
        Damage = "Damage",
    }
}

#[derive(Clone, Copy)]
pub enum WeaponsAction {
    Show(WeaponsPane),
    PinBaseline,
    ChooseModel,
    Import,
    Export(WeaponsExport),
}

#[derive(Clone, Copy)]
pub enum WeaponsExport {
    OwnLayout,
    Csv,
    Json,
    PatchNotes,
}

const EXPORTS: [(WeaponsExport, &str); 4] = [
    (WeaponsExport::OwnLayout, "Export in the imported table's layout…"),
    (WeaponsExport::Csv, "Export the weapon table as CSV…"),
    (WeaponsExport::Json, "Export the weapon table as JSON…"),
    (WeaponsExport::PatchNotes, "Export patch notes…"),
];

#[derive(Default)]
pub struct WeaponsWorkspace {
    study: Study,
    live: LiveView,
    by_range: ByRange,
    practical: PracticalPane,
    spray: SprayWall,
    table: TablePane,
    gun: GunPane,
    attachments: AttachmentsPane,
    changes: Changes,
    importer: TableImporter,
    exporter: TableExporter,
    sheet_exporter: SheetExporter,
    /// What the target does while this workspace is shown, in place of the scenario's own bot.
    target: Option<Bot>,
    was_shown: bool,
}

impl Workspace for WeaponsWorkspace {
    type Pane = WeaponsPane;
    type Action = WeaponsAction;

    fn layout(&self) -> DockLayout {
        let accuracy = DockLayout::row([
            (0.5, DockLayout::tabs(&[WeaponsPane::Spray, WeaponsPane::Spread])),
            (0.5, DockLayout::pane(WeaponsPane::Recoil)),
        ]);
        let play = DockLayout::column([
            (0.46, DockLayout::tabs(&[WeaponsPane::Viewport, WeaponsPane::Table, WeaponsPane::Model])),
            (0.54, accuracy),
        ]);
        let damage = DockLayout::column([
            (0.58, DockLayout::tabs(&[WeaponsPane::TimeToKill, WeaponsPane::Practical, WeaponsPane::Changes])),
            (0.42, DockLayout::pane(WeaponsPane::Damage)),
        ]);
        DockLayout::row([
            (0.125, DockLayout::pane(WeaponsPane::Files)),
            (0.205, DockLayout::tabs(&[WeaponsPane::Properties, WeaponsPane::Attachments])),
            (0.395, play),
            (0.275, damage),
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
            WeaponsPane::Table => self.table.show(ui, &mut self.study.conditions, library),
            WeaponsPane::Model => self.gun.show(ui, library, &session.game, cx),
            WeaponsPane::Spray => self.spray.show(ui, &mut self.study),
            WeaponsPane::Spread => spread::show(ui, &mut self.study),
            WeaponsPane::Recoil => recoil::show(ui, &self.study, library),
            WeaponsPane::TimeToKill => self.by_range.show_time_to_kill(ui, &mut self.study),
            WeaponsPane::Practical => self.practical.show(ui, &mut self.study),
            WeaponsPane::Changes => {
                if self.changes.show(ui, &mut self.study.conditions, library) {
                    self.export(WeaponsExport::PatchNotes, library, cx);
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
            WeaponsPane::Files if ui::icon_button(ui, Icon::Sheet, "Import a table").clicked() => self.importer.begin(),
            WeaponsPane::Table => self.table_buttons(ui, &session.libraries.weapons, cx),
            _ => {}
        }
    }

    fn update(&mut self, session: &mut Session, cx: &mut Context) {
        self.attachments.update();
        self.gun.update(&mut session.libraries.weapons, &mut session.game, cx);
        self.exporter.update(&session.libraries.weapons, cx);
        self.sheet_exporter.update(&mut session.libraries.weapons, cx);
        if self.importer.update(&mut session.libraries.weapons, cx) {
            cx.show_pane(WeaponsPane::Table);
        }
        if self.changes.update(&session.libraries.weapons, cx) {
            cx.show_pane(WeaponsPane::Changes);
        }
        if std::mem::replace(&mut self.was_shown, cx.shown) || cx.shown {
            session.game.practice_on(self.target.filter(|_| cx.shown));
        }
    }

    fn entries(&self, _session: &Session) -> Vec<MenuEntry<WeaponsAction>> {
        let mut entries = vec![
            MenuEntry::new("Show all weapons side by side", WeaponsAction::Show(WeaponsPane::Table)).icon(Icon::Table),
            MenuEntry::new("Show what changed", WeaponsAction::Show(WeaponsPane::Changes)).icon(Icon::GitCompareArrows),
            MenuEntry::new("Pin a folder as the baseline…", WeaponsAction::PinBaseline).icon(Icon::Pin),
            MenuEntry::new("Edit shared attachments", WeaponsAction::Show(WeaponsPane::Attachments)).icon(Icon::Link),
            MenuEntry::new("Choose the weapon's model…", WeaponsAction::ChooseModel).icon(Icon::Box),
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
            WeaponsAction::Import => self.importer.begin(),
            WeaponsAction::PinBaseline => self.changes.ask_for_folder(&session.libraries.weapons),
            WeaponsAction::Export(export) => self.export(export, &session.libraries.weapons, cx),
            WeaponsAction::Show(pane) => cx.show_pane(pane),
        }
    }

    fn open(&mut self, file: &Opened, session: &mut Session, cx: &mut Context) -> Option<Result<(), String>> {
        // Anywhere else, a model is a level or a character.
        if cx.shown && matches!(file.kind, OpenedKind::Model(ModelKind::Rigid | ModelKind::Jointed)) {
            gun::use_model(&mut session.libraries.weapons, Some(&file.path));
            cx.show_pane(WeaponsPane::Model);
            return Some(Ok(()));
        }
        let bytes = (file.kind == OpenedKind::Other).then(|| disk::read_up_to(&file.path, MAX_WORKBOOK_BYTES))?.ok()?;
        (is_workbook(&bytes) || disk::as_text(&file.path, &bytes).is_ok_and(|read| Sheet::is_of_weapons(&read.text)))
            .then(|| self.importer.open(&file.path).map_err(|error| error.to_string()))
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Drag", "Move a falloff point or a bullet"),
            ("Shift+Drag", "Move a bullet and all that follow it"),
            ("Double-click", "Add a falloff point or a bullet"),
            ("Right-click", "Remove a falloff point or a bullet"),
            ("Ctrl+Click, Shift+Click", "Pick several rows of the table"),
            ("Ctrl+V", "Import cells copied from a spreadsheet"),
        ]
    }

    fn can(&self, action: LibraryAction, session: &Session) -> bool {
        if self.attachments.is_in_use {
            return session.libraries.attachments.can(action);
        }
        session.libraries.weapons.can(action) || self.table.batch.takes(action, &session.libraries.weapons)
    }

    fn run(&mut self, action: LibraryAction, session: &mut Session, _cx: &mut Context) {
        if self.attachments.is_in_use {
            return session.libraries.attachments.run(action);
        }
        self.table.batch.run(action, &mut session.libraries.weapons);
    }
}

impl WeaponsWorkspace {
    pub fn new() -> Self {
        Self { target: Some(Bot::Still), ..Self::default() }
    }

    fn table_buttons(&mut self, ui: &mut Ui, library: &Library<Weapon>, cx: &mut Context) {
        let export = ui.add(Button::new("Export").icon(Icon::Download).quiet());
        Popup::menu(&export).show(|ui| {
            for (export, label) in EXPORTS {
                if ui::menu_item(ui, None, label, "").clicked() {
                    self.export(export, library, cx);
                }
            }
        });
        if ui.add(Button::new("Import").icon(Icon::Upload).quiet()).clicked() {
            self.importer.begin();
        }
    }

    fn export(&mut self, export: WeaponsExport, library: &Library<Weapon>, cx: &mut Context) {
        if let Err(error) = self.begin_export(export, library, cx) {
            cx.notify(Tone::Error, error);
        }
    }

    fn begin_export(
        &mut self,
        export: WeaponsExport,
        library: &Library<Weapon>,
        cx: &mut Context,
    ) -> Result<(), Box<dyn Error>> {
        const TITLE: &str = "Export the weapon table";
        let conditions = &self.study.conditions;
        let (title, name, bytes) = match export {
            WeaponsExport::Csv => (TITLE, "weapons.csv", self.table.table(library, conditions).to_csv()?),
            WeaponsExport::Json => {
                (TITLE, "weapons.json", serde_json::to_vec_pretty(&self.table.table(library, conditions).to_json())?)
            }
            WeaponsExport::PatchNotes => {
                ("Export patch notes", "patch-notes.md", self.changes.patch(library, conditions).notes().into_bytes())
            }
            WeaponsExport::OwnLayout => return Ok(self.sheet_exporter.begin(library, cx)?),
        };
        self.exporter.begin(title, Path::new(name), bytes);
        Ok(())
    }
}

fn match_banner(ui: &mut Ui, game: &LiveGame, scenarios: &mut Library<Scenario>) {
    if game.rules().match_rules.is_some() && !game.is_online() {
        let text = "In a match, players carry the weapons that they buy.";
        if ui::padded(ui, |ui| ui::banner(ui, Tone::Info, text, &["Try it in a duel"])).is_some() {
            scenarios.select_named("default");
        }
    }
}

/// A gun is easier to judge against someone who does not shoot back.
fn choose_target(ui: &mut Ui, target: &mut Option<Bot>) {
    let targets = [
        (Some(Bot::Still), "Target stands still"),
        (Some(Bot::Strafe), "Target strafes"),
        (Some(Bot::Jump), "Target jumps"),
        (Some(Bot::Crouch), "Target crouches"),
        (Some(Bot::Spin), "Target spins"),
        (Some(Bot::Duelist), "Target fights back"),
        (None, "As in the scenario"),
    ];
    ui::select(ui, "Target", target, &targets).on_hover_text("What the target does here. The scenario stays as it is.");
}
