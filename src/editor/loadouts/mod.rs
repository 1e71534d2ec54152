//! The Player workspace: the loadouts that a player brings to a match, and their HUD.

mod builder;

use eframe::egui::Ui;

use self::builder::LoadoutBuilder;
use crate::editor::documents;
use crate::editor::documents::{LibraryAction, Properties};
use crate::editor::live_view::LiveView;
use crate::editor::session::Session;
use crate::editor::ui::{self, Icon};
use crate::editor::viewport::money;
use crate::editor::workspace::{Command, Context, DockLayout, MenuEntry, Pane, Workspace, panes};

panes! {
    pub enum PlayerPane {
        Loadouts = "Loadouts",
        LoadoutFile = "Loadout file",
        Builder = "Loadout",
        Screen = "Screen",
        Huds = "HUDs",
        Hud = "HUD",
    }
}

pub struct PlayerWorkspace {
    /// With the revision of the setup that it was made for.
    builder: (u64, LoadoutBuilder),
    live: LiveView,
    /// Save and Undo go to the kind of file that was touched last.
    editing_hud: bool,
    hud_revision: u64,
}

impl PlayerWorkspace {
    pub fn new(session: &Session) -> Self {
        let builder = (session.game.setup_revision(), LoadoutBuilder::new(session.game.setup()));
        let hud_revision = session.libraries.huds.revision();
        Self { builder, live: LiveView::default(), editing_hud: false, hud_revision }
    }
}

impl Workspace for PlayerWorkspace {
    type Pane = PlayerPane;
    /// Each entry shows a pane.
    type Action = PlayerPane;

    fn layout(&self) -> DockLayout {
        use PlayerPane as P;
        let loadout = DockLayout::column([
            (0.28, DockLayout::tabs(&[P::Loadouts, P::LoadoutFile])),
            (0.72, DockLayout::pane(P::Builder)),
        ]);
        DockLayout::row([
            (0.27, loadout),
            (0.52, DockLayout::pane(P::Screen)),
            (0.21, DockLayout::tabs(&[P::Hud, P::Huds])),
        ])
    }

    fn pane(&mut self, pane: PlayerPane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        if pane != PlayerPane::Screen
            && ui.rect_contains_pointer(ui.max_rect())
            && ui.input(|input| input.pointer.any_pressed())
        {
            self.editing_hud = matches!(pane, PlayerPane::Hud | PlayerPane::Huds);
        }
        if self.builder.0 != session.game.setup_revision() {
            self.builder = (session.game.setup_revision(), LoadoutBuilder::new(session.game.setup()));
        }
        let builder = &self.builder.1;
        match pane {
            PlayerPane::Loadouts => {
                documents::file_list_with(ui, &mut session.libraries.loadouts, |loadout| money(builder.price(loadout)))
            }
            PlayerPane::LoadoutFile => {
                drop(documents::inspector(ui, &mut session.libraries.loadouts, Properties::only(&["name"])))
            }
            PlayerPane::Builder => builder.show(ui, &mut session.libraries.loadouts),
            PlayerPane::Huds => documents::file_list(ui, &mut session.libraries.huds),
            PlayerPane::Hud => drop(documents::inspector(ui, &mut session.libraries.huds, Properties::all())),
            PlayerPane::Screen => {
                let seat = session.game.seat();
                if session.game.rules().match_rules.is_none() && !session.game.is_online() {
                    let text = "The minimap, the compass, the score and loadouts show in a match.";
                    if ui::padded(ui, |ui| ui::banner(ui, ui::Tone::Info, text, &["Start a match"])).is_some() {
                        session.libraries.scenarios.select_named("tdm");
                    }
                }
                self.live.show(ui, &mut session.play_parts(), cx, seat);
            }
        }
    }

    fn pane_controls(&mut self, pane: PlayerPane, ui: &mut Ui, _session: &mut Session, cx: &mut Context) {
        if pane == PlayerPane::Screen {
            if ui::icon_button(ui, Icon::Maximize, "Screen: full screen (Esc, then F11, comes back)").clicked() {
                cx.emit(Command::FullScreen(Some(PlayerPane::Screen.title())));
            }
            if ui.add(ui::Button::new("Keys, view and sound…").icon(Icon::Keyboard).quiet()).clicked() {
                cx.emit(Command::ShowPreferences);
            }
        }
    }

    fn update(&mut self, session: &mut Session, _cx: &mut Context) {
        let revision = session.libraries.huds.revision();
        self.editing_hud |= std::mem::replace(&mut self.hud_revision, revision) != revision;
    }

    fn entries(&self, _: &Session) -> Vec<MenuEntry<PlayerPane>> {
        vec![
            MenuEntry::new("Build a loadout", PlayerPane::Builder).icon(Icon::Backpack),
            MenuEntry::new("Change the HUD", PlayerPane::Hud).icon(Icon::Crosshair),
        ]
    }

    fn act(&mut self, pane: PlayerPane, _session: &mut Session, cx: &mut Context) {
        cx.show_pane(pane);
    }

    fn can(&self, action: LibraryAction, session: &Session) -> bool {
        if self.editing_hud { session.libraries.huds.can(action) } else { session.libraries.loadouts.can(action) }
    }

    fn run(&mut self, action: LibraryAction, session: &mut Session, _cx: &mut Context) {
        if self.editing_hud { session.libraries.huds.run(action) } else { session.libraries.loadouts.run(action) }
    }
}
