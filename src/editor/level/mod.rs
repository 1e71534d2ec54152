//! The Level workspace: a map from above, colored by what the netcode does at each place, and the peeks that show it.

mod angles;
mod canvas;
mod floor_plan;
mod import;
mod kills;
mod marker;
mod peek;
mod places;
mod plan_view;
mod shading;
mod sight;
mod source;
mod survey;

use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_schema::Asset;
use hitlab_sim::assets::map::Map;
use hitlab_sim::game::body::{SHOOTER, VICTIM};

use self::angles::{AngleLayer, AngleRequest};
use self::floor_plan::{FloorPlan, PlanSource};
use self::import::LevelImporter;
use self::kills::KillLayer;
use self::peek::WatchedPeek;
use self::places::PlaceLayer;
use self::plan_view::PlanView;
use self::shading::PlanLayer;
use self::sight::SightLayer;
use self::source::{MapSource, name_in_scenario};
use crate::editor::documents::{self, Libraries, LibraryAction, Properties};
use crate::editor::live_game::LiveGame;
use crate::editor::live_view::LiveView;
use crate::editor::session::Session;
use crate::editor::ui::{self, Button, Icon, NumberField, Tone};
use crate::editor::viewport::{SceneView, Viewport};
use crate::editor::workspace::{
    Command, Context, DockLayout, Following, MenuEntry, ModelKind, Opened, OpenedKind, Tab, Workspace, panes,
};

panes! {
    pub enum LevelPane {
        Maps = "Maps",
        Map = "Map",
        Plan = "From above",
        Screens = "Screens",
        Findings = "Findings",
    }
}

#[derive(Clone, Copy)]
pub enum LevelAction {
    Import,
    FindAngles,
    ShowSightLines,
    PlayMatches,
    PlaceSpawns,
}

#[derive(Default)]
pub struct LevelWorkspace {
    importer: LevelImporter,
    source: MapSource,
    plan: Following<PlanSource, Arc<FloorPlan>>,
    /// Floors above this height are left out of the plan.
    top_m: Option<f32>,
    view: PlanView,
    is_3d: bool,
    layer: PlanLayer,
    angles: AngleLayer,
    sight: SightLayer,
    kills: KillLayer,
    places: PlaceLayer,
    peek: Option<WatchedPeek>,
    live: LiveView,
    server: Viewport,
    is_staged: bool,
}

impl LevelWorkspace {
    /// That of the map in play, though perhaps from before its last edit.
    fn floor_plan(&self, game: &LiveGame) -> Option<Arc<FloorPlan>> {
        let latest = self.plan.latest().filter(|(source, _)| source.is_of(&game.setup().map));
        latest.filter(|_| game.map_problem().is_none()).map(|(_, plan)| Arc::clone(plan))
    }

    fn plan_pane(&mut self, ui: &mut Ui, game: &LiveGame, libraries: &mut Libraries, cx: &Context) {
        let plan = self.floor_plan(game);
        ui::toolbar(ui, |ui| ui::segmented(ui, "Layer", &mut self.layer, &PlanLayer::NAMES));
        ui.scope(|ui| {
            self.importer.show_report(ui, libraries.maps.selected());
            if let Some(problem) = game.map_problem().or(self.source.problem.as_deref()) {
                ui::padded(ui, |ui| ui::inline_error(ui, problem));
            } else if let Some(stranded) = plan.as_ref().and_then(|plan| plan.stranded.as_ref()) {
                let message = format!("{stranded}. Drag markers in the Spawns layer.");
                ui::padded(ui, |ui| ui::banner(ui, Tone::Warning, &message, &[]));
            }
        });
        let Some(plan) = plan else {
            if game.map_problem().is_none() {
                ui::empty_state(ui, Icon::Map, "Finding the floors…", "The map will show here from above.", None);
            }
            return;
        };
        if plan.is_empty() {
            let explanation = "No spawn stands on a floor that a player can walk on. Mend the spawns in the Map pane.";
            ui::empty_state(ui, Icon::Map, "No floor is in play", explanation, None);
            return;
        }
        self.color_the_plan(ui, &plan);
        let map = &game.setup().map;
        let canvas = if self.is_3d {
            let marks = if self.layer == PlanLayer::Places { places::outlines(map, &plan) } else { Vec::new() };
            self.view.show_in_3d(ui, cx.gpu, &plan, game.sim().rules(), marks)
        } else {
            self.view.show_plan(ui, &plan)
        };
        match self.layer {
            PlanLayer::Advantage | PlanLayer::Share | PlanLayer::Depth => {
                if let Some(index) = self.angles.overlay(ui, &canvas) {
                    self.watch(index, game);
                }
            }
            PlanLayer::Sight => self.sight.overlay(&canvas),
            PlanLayer::Kills => self.kills.overlay(&canvas),
            PlanLayer::Places => self.places.overlay(ui, &canvas, map, &mut libraries.maps),
        }
        self.view.paint_key(&canvas);
    }

    /// Laid out from the right.
    fn storey_control(&mut self, ui: &mut Ui, game: &LiveGame) {
        let Some([lowest, highest]) = self.floor_plan(game).and_then(|plan| plan.storeys_m()) else { return };
        let mut top_m = self.top_m.unwrap_or(highest).clamp(lowest, highest);
        let field = NumberField::new("Highest floor shown", &mut top_m, lowest.into()..=highest.into());
        if ui.add(field.unit("m")).on_hover_text("Lower it to see what is under the upper floors.").changed() {
            self.top_m = (top_m < highest).then_some(top_m);
        }
        ui.label("Floors up to");
    }

    fn color_the_plan(&mut self, ui: &Ui, plan: &Arc<FloorPlan>) {
        let layer = self.layer;
        match layer {
            PlanLayer::Advantage | PlanLayer::Share | PlanLayer::Depth => {
                self.view.color(ui, plan, (layer, self.angles.survey.revision), || self.angles.shading(plan, layer));
            }
            PlanLayer::Sight => {
                self.sight.follow(plan);
                self.view.color(ui, plan, (layer, self.sight.revision), || self.sight.shading(plan));
            }
            PlanLayer::Kills => self.view.color(ui, plan, (layer, self.kills.revision()), || self.kills.shading(plan)),
            PlanLayer::Places => self.view.color(ui, plan, (layer, 0), || None),
        }
    }

    fn watch(&mut self, index: usize, game: &LiveGame) {
        self.angles.picked = Some(index);
        let Some(angle) = self.angles.picked_angle() else { return };
        self.peek = Some(WatchedPeek::new(angle, game.setup()));
        let feet = [angle.spot.holder, angle.spot.peeker_to].map(glam::Vec3::from);
        if self.floor_plan(game).is_some_and(|plan| !feet.iter().all(|feet| plan.shows(*feet))) {
            self.top_m = Some(feet[0].y.max(feet[1].y) + 1.0);
        }
    }

    fn findings_pane(&mut self, ui: &mut Ui, game: &mut LiveGame, libraries: &mut Libraries, cx: &mut Context) {
        if game.map_problem().is_some() {
            ui::empty_state(ui, Icon::Map, "Nothing to measure", "The selected map cannot be played.", None);
            return;
        }
        match self.layer {
            PlanLayer::Advantage | PlanLayer::Share | PlanLayer::Depth => {
                if let Some(request) = self.angles.show(ui, game.setup()) {
                    self.answer(request, game, libraries, cx);
                }
            }
            PlanLayer::Sight => self.sight.show(ui),
            PlanLayer::Kills => self.kills.show(ui),
            PlanLayer::Places => self.places.show(ui, &game.setup().map, libraries, cx),
        }
    }

    fn answer(&mut self, request: AngleRequest, game: &mut LiveGame, libraries: &mut Libraries, cx: &mut Context) {
        match (request, self.angles.picked_angle()) {
            (AngleRequest::Watch(index), _) => self.watch(index, game),
            (AngleRequest::Play(player), Some(angle)) => {
                let title =
                    format!("{}, as the {}", angle.spot.name, if player == VICTIM { "holder" } else { "peeker" });
                game.play_trial(title, angle.play(game.setup()).0, player, cx.egui);
                cx.emit(Command::GoTo(Tab::Range));
            }
            (AngleRequest::Save, Some(angle)) => {
                let name = places::save_spot(&angle.spot, &mut libraries.maps);
                cx.notify(Tone::Success, format!("The map has it as the spot {name}"));
            }
            (AngleRequest::Benchmark, Some(angle)) => {
                places::benchmark_at(places::save_spot(&angle.spot, &mut libraries.maps), libraries, cx);
            }
            (_, None) => {}
        }
    }

    fn screens_pane(&mut self, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        if let Some(peek) = &mut self.peek {
            return peek.show(ui, cx);
        }
        peek::in_halves(ui, |ui, side| match side {
            0 => drop(self.live.show(ui, &mut session.play_parts(), cx, SHOOTER)),
            _ => drop(self.server.show(ui, cx.gpu, SceneView::new(&session.game.server_view()).hud(false))),
        });
    }
}

impl Workspace for LevelWorkspace {
    type Pane = LevelPane;
    type Action = LevelAction;

    fn layout(&self) -> DockLayout {
        use LevelPane as P;
        DockLayout::row([
            (0.25, DockLayout::column([(0.3, DockLayout::pane(P::Maps)), (0.7, DockLayout::pane(P::Screens))])),
            (0.53, DockLayout::pane(P::Plan)),
            (0.22, DockLayout::tabs(&[P::Findings, P::Map])),
        ])
    }

    fn pane(&mut self, pane: LevelPane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        let (game, libraries) = (&mut session.game, &mut session.libraries);
        match pane {
            LevelPane::Maps => {
                let before = libraries.maps.selected().id();
                documents::file_list(ui, &mut libraries.maps);
                if libraries.maps.selected().id() != before {
                    name_in_scenario(libraries);
                }
            }
            LevelPane::Map => drop(documents::inspector(ui, &mut libraries.maps, Properties::all())),
            LevelPane::Plan => self.plan_pane(ui, game, libraries, cx),
            LevelPane::Screens => self.screens_pane(ui, session, cx),
            LevelPane::Findings => self.findings_pane(ui, game, libraries, cx),
        }
    }

    fn may_rest(&self, pane: LevelPane) -> bool {
        matches!(pane, LevelPane::Maps | LevelPane::Map | LevelPane::Findings)
    }

    fn caption(&self, pane: LevelPane, _session: &Session) -> Option<String> {
        let angle = self.angles.picked_angle().filter(|_| pane == LevelPane::Screens);
        angle.map(|angle| format!("The peek at {}", angle.spot.name))
    }

    fn pane_controls(&mut self, pane: LevelPane, ui: &mut Ui, session: &mut Session, _cx: &mut Context) {
        match (pane, &mut self.peek) {
            (LevelPane::Maps, _) if ui.add(Button::new("Import a level…").icon(Icon::Import).quiet()).clicked() => {
                self.importer.choose_model(session.libraries.maps.base_folder());
            }
            (LevelPane::Plan, _) => {
                ui::segmented(ui, "View of the map", &mut self.is_3d, &[(false, "Plan"), (true, "3D")]);
                self.storey_control(ui, &session.game);
                if !self.is_3d {
                    self.view.controls(ui);
                }
            }
            (LevelPane::Screens, Some(peek)) => {
                if ui::icon_button(ui, Icon::X, "Back to the live game").clicked() {
                    self.angles.picked = None;
                }
                peek.controls(ui);
            }
            _ => {}
        }
    }

    fn update(&mut self, session: &mut Session, cx: &mut Context) {
        let (game, libraries) = (&mut session.game, &mut session.libraries);
        if self.source.update(game, libraries, cx) {
            (self.top_m, self.view, self.sight, self.places) = Default::default();
        }
        if self.importer.update(game, &mut libraries.maps, cx) {
            game.update(libraries);
            (self.layer, self.angles.survey.is_wanted) = (PlanLayer::Advantage, true);
        }
        if !cx.shown {
            return;
        }
        // A drag of a setting would start the work again in each frame.
        let is_settled = !cx.egui.input(|input| input.pointer.any_down()) && game.map_problem().is_none();
        if is_settled {
            self.plan.follow(cx, "Finding the floors", &PlanSource::new(game.setup(), self.top_m), FloorPlan::of);
        }
        self.angles.update(game, is_settled && self.layer.is_of_angles(), cx);
        self.kills.update(game, is_settled && self.layer == PlanLayer::Kills, cx);
        if self.angles.survey.result().is_some() && std::mem::take(&mut self.is_staged) {
            self.watch(0, game);
            self.peek.iter_mut().for_each(WatchedPeek::skip_to_first_sight);
        }
        self.peek.take_if(|_| self.angles.picked_angle().is_none());
    }

    fn entries(&self, _: &Session) -> Vec<MenuEntry<LevelAction>> {
        vec![
            MenuEntry::new("Import a level…", LevelAction::Import).icon(Icon::Import),
            MenuEntry::new("Find the worst angles", LevelAction::FindAngles).icon(Icon::Swords).starts_group(),
            MenuEntry::new("Show sight lines", LevelAction::ShowSightLines).icon(Icon::Eye),
            MenuEntry::new("Show where kills happen", LevelAction::PlayMatches).icon(Icon::Skull),
            MenuEntry::new("Place spawns and objectives", LevelAction::PlaceSpawns).icon(Icon::MapPin),
        ]
    }

    fn act(&mut self, action: LevelAction, session: &mut Session, _cx: &mut Context) {
        match action {
            LevelAction::Import => self.importer.choose_model(session.libraries.maps.base_folder()),
            LevelAction::FindAngles => (self.layer, self.angles.survey.is_wanted) = (PlanLayer::Advantage, true),
            LevelAction::ShowSightLines => self.layer = PlanLayer::Sight,
            LevelAction::PlayMatches => (self.layer, self.kills.survey.is_wanted) = (PlanLayer::Kills, true),
            LevelAction::PlaceSpawns => (self.layer, self.is_3d) = (PlanLayer::Places, true),
        }
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Drag, wheel", "Move and zoom the plan, or turn the map in 3D"),
            ("Right drag", "Move the map in 3D"),
            ("Drag a marker", "Move a spawn, flag or bomb site"),
            ("Click an angle", "Watch its peek on both screens"),
        ]
    }

    fn stage(&mut self, session: &mut Session, _cx: &mut Context) {
        session.libraries.scenarios.select_named("tdm");
        session.game.restart(&mut session.libraries);
        session.game.hold();
        (self.angles.survey.is_wanted, self.is_staged) = (true, true);
    }

    fn can(&self, action: LibraryAction, session: &Session) -> bool {
        session.libraries.maps.can(action)
    }

    fn run(&mut self, action: LibraryAction, session: &mut Session, _cx: &mut Context) {
        session.libraries.maps.run(action);
    }

    fn open(&mut self, file: &Opened, session: &mut Session, cx: &mut Context) -> Option<Result<(), String>> {
        let libraries = &mut session.libraries;
        if file.kind == OpenedKind::Model(ModelKind::Rigid) {
            self.importer.begin(file.path.clone(), cx);
            return Some(Ok(()));
        }
        let opened = file.names(Map::KIND).then(|| libraries.maps.open(&file.path))?;
        Some(opened.map(|()| name_in_scenario(libraries)).map_err(|error| error.to_string()))
    }
}
