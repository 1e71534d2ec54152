//! The Weapons workspace: a weapon's file, the game that it is live in, and plots that follow each edit.

mod batch;
mod by_range;
mod changes;
mod conditions;
mod exporter;
mod falloff;
mod import;
mod memo;
mod pattern;
mod practical;
mod recoil;
mod spray;
mod spread;
mod study;
mod table;

use std::error::Error;
use std::path::Path;

use eframe::egui::{Popup, Ui};
use hitlab_import::weapon_table;
use hitlab_import::weapon_table::Sheet;
use hitlab_schema::Asset;
use hitlab_sim::assets::scenario::Bot;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::body::SHOOTER;

use self::by_range::ByRange;
use self::changes::Changes;
use self::exporter::TableExporter;
use self::import::TableImporter;
use self::practical::PracticalPane;
use self::spray::SprayWall;
use self::study::Study;
use self::table::TablePane;
use crate::editor::documents;
use crate::editor::documents::{LibraryAction, Properties};
use crate::editor::shell::{Command, Context, DockLayout, LiveView, MenuEntry, Opened, OpenedKind, Session, Workspace};
use crate::editor::ui::{self, Button, Icon, Tone};
use crate::platform::disk;

const FILES: &str = "Weapons";
const PROPERTIES: &str = "Properties";
const VIEWPORT: &str = "Viewport";
const TABLE: &str = "All weapons";
const SPRAY: &str = "Spray wall";
const SPREAD: &str = "Spread";
const RECOIL: &str = "Recoil";
const TIME_TO_KILL: &str = "Time to kill";
const PRACTICAL: &str = "Practical";
const CHANGES: &str = "Changes";
const DAMAGE: &str = "Damage";

/// Each export's command id and menu entry.
const EXPORTS: [(&str, &str); 4] = [
    ("own-layout", "Export in the imported table's layout…"),
    ("csv", "Export the weapon table as CSV…"),
    ("json", "Export the weapon table as JSON…"),
    ("notes", "Export patch notes…"),
];

pub fn workspace(_cx: &mut Context) -> Box<dyn Workspace> {
    Box::new(Weapons { target: Some(Bot::Still), ..Weapons::default() })
}

#[derive(Default)]
struct Weapons {
    study: Study,
    live: LiveView,
    by_range: ByRange,
    practical: PracticalPane,
    spray: SprayWall,
    table: TablePane,
    changes: Changes,
    importer: TableImporter,
    exporter: TableExporter,
    /// What the target does while this workspace is shown, in place of the scenario's own bot.
    target: Option<Bot>,
    was_shown: bool,
}

impl Workspace for Weapons {
    fn layout(&self) -> DockLayout {
        let accuracy = DockLayout::row([(0.5, DockLayout::tabs(&[SPRAY, SPREAD])), (0.5, DockLayout::pane(RECOIL))]);
        let play = DockLayout::column([(0.46, DockLayout::tabs(&[VIEWPORT, TABLE])), (0.54, accuracy)]);
        let damage = DockLayout::column([
            (0.58, DockLayout::tabs(&[TIME_TO_KILL, PRACTICAL, CHANGES])),
            (0.42, DockLayout::pane(DAMAGE)),
        ]);
        DockLayout::row([
            (0.125, DockLayout::pane(FILES)),
            (0.205, DockLayout::pane(PROPERTIES)),
            (0.395, play),
            (0.275, damage),
        ])
    }

    fn pane(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        // A pane drawn before this one may have edited the weapon.
        self.study.refresh(cx.session);
        let library = &mut cx.session.weapons;
        match title {
            FILES => documents::file_list(ui, library),
            PROPERTIES => {
                if let Some(sweep) = documents::inspector(ui, library, Properties::all()) {
                    cx.emit(Command::Sweep(Weapon::KIND, sweep));
                }
            }
            VIEWPORT => {
                match_banner(ui, cx.session);
                self.live.show(ui, cx, SHOOTER);
            }
            TABLE => self.table.show(ui, &mut self.study.conditions, library),
            SPRAY => self.spray.show(ui, &mut self.study),
            SPREAD => spread::show(ui, &mut self.study),
            RECOIL => recoil::show(ui, &self.study, library),
            TIME_TO_KILL => self.by_range.show_time_to_kill(ui, &mut self.study),
            PRACTICAL => self.practical.show(ui, &mut self.study),
            CHANGES if self.changes.show(ui, &mut self.study.conditions, library) => self.act("notes", cx),
            DAMAGE => self.by_range.show_damage(ui, &self.study, library),
            _ => {}
        }
    }

    fn may_rest(&self, title: &str) -> bool {
        title != VIEWPORT
    }

    fn pane_controls(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        match title {
            TIME_TO_KILL | PRACTICAL => self.study.choose_overlays(ui, &cx.session.weapons),
            VIEWPORT if cx.session.rules().match_rules.is_none() => choose_target(ui, &mut self.target),
            SPRAY => self.spray.magazines_control(ui),
            FILES if ui::icon_button(ui, Icon::Sheet, "Import a table").clicked() => self.importer.begin(),
            TABLE => self.table_buttons(ui, cx),
            _ => {}
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.exporter.update(cx);
        if self.importer.update(cx) {
            cx.emit(Command::ShowPane(TABLE));
        }
        if self.changes.update(cx) {
            cx.emit(Command::ShowPane(CHANGES));
        }
        if std::mem::replace(&mut self.was_shown, cx.shown) || cx.shown {
            cx.session.practice_on(self.target.filter(|_| cx.shown));
        }
    }

    fn entries(&self, _session: &Session) -> Vec<MenuEntry> {
        let mut entries = vec![
            MenuEntry::new("Show all weapons side by side", Command::ShowPane(TABLE)).icon(Icon::Table),
            MenuEntry::new("Show what changed", Command::ShowPane(CHANGES)).icon(Icon::GitCompareArrows),
            MenuEntry::own("Pin a folder as the baseline…", "baseline").icon(Icon::Pin),
            MenuEntry::own("Import a weapon table…", "import").icon(Icon::Upload).starts_group(),
        ];
        entries.extend(EXPORTS.map(|(id, label)| MenuEntry::own(label, id).icon(Icon::Download)));
        entries
    }

    fn act(&mut self, id: &str, cx: &mut Context) {
        match id {
            "import" => self.importer.begin(),
            "baseline" => self.changes.ask_for_folder(&cx.session.weapons),
            export => self.export(export, cx).unwrap_or_else(|error| cx.notify(Tone::Error, error)),
        }
    }

    fn open(&mut self, file: &Opened, _cx: &mut Context) -> Option<Result<(), String>> {
        let read = (file.kind == OpenedKind::Other).then(|| disk::read_decoded(&file.path, weapon_table::MAX_BYTES))?;
        read.is_ok_and(|read| Sheet::is_of_weapons(&read.text))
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
        session.weapons.can(action) || self.table.batch.takes(action, &session.weapons)
    }

    fn run(&mut self, action: LibraryAction, cx: &mut Context) {
        self.table.batch.run(action, &mut cx.session.weapons);
    }
}

impl Weapons {
    fn table_buttons(&mut self, ui: &mut Ui, cx: &mut Context) {
        let export = ui.add(Button::new("Export").icon(Icon::Download).quiet());
        Popup::menu(&export).show(|ui| {
            for (id, label) in EXPORTS {
                if ui::menu_item(ui, None, label, "").clicked() {
                    self.act(id, cx);
                }
            }
        });
        if ui.add(Button::new("Import").icon(Icon::Upload).quiet()).clicked() {
            self.importer.begin();
        }
    }

    fn export(&mut self, id: &str, cx: &mut Context) -> Result<(), Box<dyn Error>> {
        const TITLE: &str = "Export the weapon table";
        let (library, conditions) = (&cx.session.weapons, &self.study.conditions);
        let (title, name, bytes) = match id {
            "csv" => (TITLE, "weapons.csv", self.table.table(library, conditions).to_csv()?),
            "json" => {
                (TITLE, "weapons.json", serde_json::to_vec_pretty(&self.table.table(library, conditions).to_json())?)
            }
            "notes" => {
                ("Export patch notes", "patch-notes.md", self.changes.patch(library, conditions).notes().into_bytes())
            }
            _ => return Ok(self.exporter.begin_in_own_layout(cx)?),
        };
        self.exporter.begin(title, Path::new(name), bytes);
        Ok(())
    }
}

fn match_banner(ui: &mut Ui, session: &mut Session) {
    if session.rules().match_rules.is_some() && !session.is_online() {
        let text = "In a match, players carry the weapons that they buy.";
        if ui::padded(ui, |ui| ui::banner(ui, Tone::Info, text, &["Try it in a duel"])).is_some() {
            session.scenarios.select_named("default");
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
