//! The Weapons workspace: a weapon's file, the game that it is live in, and plots that follow each edit.

mod by_range;
mod conditions;
mod falloff;
mod memo;
mod pattern;
mod practical;
mod recoil;
mod spray;
mod spread;
mod study;
mod table;

use eframe::egui::Ui;

use self::by_range::ByRange;
use self::practical::PracticalPane;
use self::spray::SprayWall;
use self::study::Study;
use self::table::{Export, TablePane};
use crate::assets::scenario::{Bot, Scenario};
use crate::assets::schema::Asset;
use crate::assets::weapon::Weapon;
use crate::editor::documents::{self, Action, Library, Properties};
use crate::editor::shell::{Command, Context, Entry, Layout, LiveView, Session, Workspace};
use crate::editor::ui::{self, Icon};
use crate::game::body::SHOOTER;

const FILES: &str = "Weapons";
const PROPERTIES: &str = "Properties";
const VIEWPORT: &str = "Viewport";
const TABLE: &str = "All weapons";
const SPRAY: &str = "Spray wall";
const SPREAD: &str = "Spread";
const RECOIL: &str = "Recoil";
const TIME_TO_KILL: &str = "Time to kill";
const PRACTICAL: &str = "Practical";
const DAMAGE: &str = "Damage";

pub fn workspace(_cx: &mut Context) -> Box<dyn Workspace> {
    Box::<Weapons>::default()
}

#[derive(Default)]
struct Weapons {
    study: Study,
    live: LiveView,
    by_range: ByRange,
    practical: PracticalPane,
    spray: SprayWall,
    table: TablePane,
}

impl Workspace for Weapons {
    fn layout(&self) -> Layout {
        let accuracy = Layout::row([(0.5, Layout::tabs(&[SPRAY, SPREAD])), (0.5, Layout::pane(RECOIL))]);
        let play = Layout::column([(0.46, Layout::tabs(&[VIEWPORT, TABLE])), (0.54, accuracy)]);
        let damage = Layout::column([(0.58, Layout::tabs(&[TIME_TO_KILL, PRACTICAL])), (0.42, Layout::pane(DAMAGE))]);
        Layout::row([(0.125, Layout::pane(FILES)), (0.205, Layout::pane(PROPERTIES)), (0.395, play), (0.275, damage)])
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
                self.live.show(ui, cx, SHOOTER);
            }
            TABLE => self.table.show(ui, &mut self.study.conditions, library),
            SPRAY => self.spray.show(ui, &mut self.study),
            SPREAD => spread::show(ui, &mut self.study),
            RECOIL => recoil::show(ui, &self.study, library),
            TIME_TO_KILL => self.by_range.show_time_to_kill(ui, &mut self.study),
            PRACTICAL => self.practical.show(ui, &mut self.study),
            DAMAGE => self.by_range.show_damage(ui, &self.study, library),
            _ => {}
        }
    }

    fn pane_controls(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        match title {
            TIME_TO_KILL | PRACTICAL => self.study.choose_overlays(ui, &cx.session.weapons),
            VIEWPORT => choose_opponent(ui, &mut cx.session.scenarios),
            SPRAY => self.spray.magazines_control(ui),
            TABLE => self.table.export_buttons(ui),
            _ => {}
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.table.update(cx, &self.study.conditions);
    }

    fn entries(&self, _session: &Session) -> Vec<Entry> {
        vec![
            Entry::new("Show all weapons side by side", Command::ShowPane(TABLE)).icon(Icon::Table),
            Entry::own("Export the weapon table as CSV…", "csv").icon(Icon::Download),
            Entry::own("Export the weapon table as JSON…", "json").icon(Icon::Download),
        ]
    }

    fn act(&mut self, id: &str, _cx: &mut Context) {
        self.table.export(if id == "json" { Export::Json } else { Export::Csv });
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Drag", "Move a falloff point or a bullet"),
            ("Shift+Drag", "Move a bullet and all that follow it"),
            ("Double-click", "Add a falloff point or a bullet"),
            ("Right-click", "Remove a falloff point or a bullet"),
        ]
    }

    fn can(&self, action: Action, session: &Session) -> bool {
        session.weapons.can(action)
    }

    fn run(&mut self, action: Action, cx: &mut Context) {
        cx.session.weapons.run(action);
    }
}

/// A gun is easier to judge against someone who does not shoot back.
fn choose_opponent(ui: &mut Ui, scenarios: &mut Library<Scenario>) {
    let opponents = [
        (Bot::Duelist, "Target fights back"),
        (Bot::Marksman, "Target never misses"),
        (Bot::Still, "Target stands still"),
        (Bot::Strafe, "Target strafes"),
        (Bot::Jump, "Target jumps"),
        (Bot::Crouch, "Target crouches"),
        (Bot::Spin, "Target spins"),
    ];
    let mut bot = scenarios.value().victim.bot;
    if ui::select(ui, "Opponent", &mut bot, &opponents).on_hover_text("The victim's bot, in the scenario").changed() {
        scenarios.edit(|scenario| scenario.victim.bot = bot);
    }
}
