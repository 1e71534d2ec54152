//! The Player workspace: the loadouts that a player brings to a match, and their HUD. Also the buy menu.

mod builder;
mod buy_menu;
mod figures;

use eframe::egui::Ui;

use self::builder::LoadoutBuilder;
pub use self::buy_menu::BuyMenu;
use super::documents;
use super::documents::{LibraryAction, Properties};
use super::shell::{Command, Context, DockLayout, LiveView, MenuEntry, Session, Workspace};
use super::ui::{self, Icon};
use super::viewport::money;

const LOADOUTS: &str = "Loadouts";
const LOADOUT_FILE: &str = "Loadout file";
const BUILDER: &str = "Loadout";
const SCREEN: &str = "Screen";
const HUDS: &str = "HUDs";
const HUD: &str = "HUD";

pub fn workspace(cx: &mut Context) -> Box<dyn Workspace> {
    let builder = (cx.session.setup_revision(), LoadoutBuilder::new(cx.session.setup()));
    let hud_revision = cx.session.huds.revision();
    Box::new(PlayerWorkspace { builder, live: LiveView::default(), editing_hud: false, hud_revision })
}

struct PlayerWorkspace {
    /// With the revision of the setup that it was made for.
    builder: (u64, LoadoutBuilder),
    live: LiveView,
    /// Save and Undo go to the kind of file that was touched last.
    editing_hud: bool,
    hud_revision: u64,
}

impl Workspace for PlayerWorkspace {
    fn layout(&self) -> DockLayout {
        let files = DockLayout::column([(0.5, DockLayout::pane(LOADOUTS)), (0.5, DockLayout::pane(LOADOUT_FILE))]);
        let screen = DockLayout::column([(0.74, DockLayout::pane(SCREEN)), (0.26, DockLayout::pane(HUDS))]);
        DockLayout::row([
            (0.17, files),
            (0.255, DockLayout::pane(BUILDER)),
            (0.385, screen),
            (0.19, DockLayout::pane(HUD)),
        ])
    }

    fn pane(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        if title != SCREEN && ui.rect_contains_pointer(ui.max_rect()) && ui.input(|input| input.pointer.any_pressed()) {
            self.editing_hud = matches!(title, HUD | HUDS);
        }
        if self.builder.0 != cx.session.setup_revision() {
            self.builder = (cx.session.setup_revision(), LoadoutBuilder::new(cx.session.setup()));
        }
        let (session, builder) = (&mut *cx.session, &self.builder.1);
        match title {
            LOADOUTS => documents::file_list_with(ui, &mut session.loadouts, |loadout| money(builder.price(loadout))),
            LOADOUT_FILE => drop(documents::inspector(ui, &mut session.loadouts, Properties::only(&["name"]))),
            BUILDER => builder.show(ui, &mut session.loadouts),
            HUDS => documents::file_list(ui, &mut session.huds),
            HUD => drop(documents::inspector(ui, &mut session.huds, Properties::all())),
            SCREEN => {
                let seat = session.seat();
                if session.rules().match_rules.is_none() && !session.is_online() {
                    let text = "The minimap, the compass, the score and loadouts show in a match.";
                    if ui::padded(ui, |ui| ui::banner(ui, ui::Tone::Info, text, &["Start a match"])).is_some() {
                        session.scenarios.select_named("tdm");
                    }
                }
                self.live.show(ui, cx, seat);
            }
            _ => {}
        }
    }

    fn pane_controls(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        if title == SCREEN {
            if ui::icon_button(ui, Icon::Maximize, "Screen: full screen (F11 comes back)").clicked() {
                cx.emit(Command::FullScreen(Some(SCREEN)));
            }
            if ui.add(ui::Button::new("Keys, view and sound…").icon(Icon::Keyboard).quiet()).clicked() {
                cx.emit(Command::ShowPreferences);
            }
        }
    }

    fn update(&mut self, cx: &mut Context) {
        let revision = cx.session.huds.revision();
        self.editing_hud |= std::mem::replace(&mut self.hud_revision, revision) != revision;
    }

    fn entries(&self, _: &Session) -> Vec<MenuEntry> {
        vec![
            MenuEntry::new("Build a loadout", Command::ShowPane(BUILDER)).icon(Icon::Backpack),
            MenuEntry::new("Change the HUD", Command::ShowPane(HUD)).icon(Icon::Crosshair),
        ]
    }

    fn can(&self, action: LibraryAction, session: &Session) -> bool {
        if self.editing_hud { session.huds.can(action) } else { session.loadouts.can(action) }
    }

    fn run(&mut self, action: LibraryAction, cx: &mut Context) {
        if self.editing_hud { cx.session.huds.run(action) } else { cx.session.loadouts.run(action) }
    }
}
