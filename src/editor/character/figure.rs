//! The Figure pane: the character in a stance, under its hitboxes, its coverage or its roles.

use std::sync::Arc;

use eframe::egui::{Pos2, Ui};
use glam::Vec3;
use hitlab_lab::harness::report::capitalized;
use hitlab_render::Mark;
use hitlab_rewind::geometry::{Bounds, Ray, Shape};
use hitlab_sim::assets::character::{Character, Joint};
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::{BodyKey, BodyMotion, BodyState, PlayerId};
use hitlab_sim::game::held_pose::HeldPose;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::skeleton;
use hitlab_sim::game::view::{BodyView, View};
use hitlab_sim::time::{Instant, Span, ms};

use super::edits::Selection;
use super::gizmo::{Gizmo, Tool};
use super::paint::{CoveragePaint, PosedFigure};
use super::roles;
use super::zones::{in_scene, zone_color};
use crate::editor::documents::DocumentId;
use crate::editor::documents::Library;
use crate::editor::live_game::LiveGame;
use crate::editor::ui;
use crate::editor::ui::{Button, Icon, NumberField, color};
use crate::editor::viewport::{SceneView, ShownViewport, Viewport};
use crate::editor::workspace::{Context, Following};

/// The player whose figure is nearly white, so that the zones' colors read on it.
const MANNEQUIN: PlayerId = PlayerId(3);
/// A quarter of a stride, at which the legs are furthest apart.
const STILL_AT: Span = ms(140);

/// What is drawn over an imported character.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum FigureOverlay {
    #[default]
    Hitboxes,
    Coverage,
    Roles,
}

#[derive(Default)]
pub struct FigurePane {
    pub overlay: FigureOverlay,
    /// The role that goes to the joint that is clicked next.
    pub picking: Option<Joint>,
    paint: Following<PosedFigure, Option<CoveragePaint>>,
    pub pose: HeldPose,
    gizmo: Gizmo,
    ads: bool,
    pitch_deg: f32,
    playing: bool,
    played: Span,
    viewport: Viewport,
    /// With the revision of the setup that they were made from.
    rules: Option<(u64, Arc<Rules>)>,
    framed: Option<DocumentId>,
    frames_selection: bool,
    hovered: Option<usize>,
}

impl FigurePane {
    pub fn frame_selection(&mut self) {
        self.frames_selection = true;
    }

    /// Holds one frame of a stance, as coverage measures it, and paints it.
    pub fn go_to(&mut self, stance: HeldPose, time: Span) {
        (self.pose, self.played, self.playing) = (stance, time - STILL_AT, false);
        (self.overlay, self.ads, self.pitch_deg) = (FigureOverlay::Coverage, false, 0.0);
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        characters: &mut Library<Character>,
        game: &LiveGame,
        cx: &mut Context,
        selection: &mut Selection,
    ) {
        let has_model = game.setup().character.rigged_model().is_some();
        ui::toolbar(ui, |ui| self.controls(ui, has_model));
        let overlay = if has_model { self.overlay } else { FigureOverlay::Hitboxes };
        self.picking = self.picking.filter(|_| overlay == FigureOverlay::Roles);
        if self.playing && !self.gizmo.is_dragging() {
            self.played += Span::from_secs(ui.input(|input| input.stable_dt).min(0.1));
            ui.ctx().request_repaint();
        }
        let (rules, mut time) = (self.rules(game), Instant::ZERO + STILL_AT + self.played);
        let (character, motion) = (rules.character(MANNEQUIN), self.motion(rules.character(MANNEQUIN)));
        if overlay == FigureOverlay::Coverage {
            let figure = PosedFigure { character: character.clone(), motion, time };
            self.paint.follow(cx, "Painting coverage", &figure, PosedFigure::painted);
            // The animation waits for its paint.
            time = self.paint.latest().filter(|_| self.playing).map_or(time, |(painted, _)| painted.time);
        }
        let state = BodyState { key: BodyKey { player: MANNEQUIN, life: 0 }, motion, slot: 0, alive: true };
        let body = BodyView::posed(&rules, state, time);
        self.aim_camera(characters.selected().id(), character, &body.shapes, selection.shape);

        let view = View { time, drawn_time: time, bodies: vec![body.clone()], ..View::empty(Arc::clone(&rules)) };
        match overlay {
            FigureOverlay::Hitboxes => {}
            FigureOverlay::Coverage => return self.show_coverage(ui, &view, &body, cx),
            FigureOverlay::Roles => return self.show_roles(ui, &view, &body, characters, cx),
        }
        let scene = self
            .marks(character, &body.shapes, selection)
            .into_iter()
            .fold(SceneView::new(&view).hud(false), SceneView::mark);
        let hint = self.hovered.or(selection.shape).and_then(|index| character.shapes.get(index));
        let hint = hint.map_or("Click a hitbox to edit it".to_owned(), |shape| {
            format!("{}, in the {} zone", shape.name, shape.zone.name())
        });
        let shown = self.viewport.show(ui, cx.gpu, scene.hint(&hint));
        self.pick(ui, &shown, &body.shapes, selection);

        let Some(shape) = selection.shape.and_then(|index| character.shapes.get(index)) else { return };
        let joint = skeleton::hitbox_frame(character, shape, &motion, time);
        if let Some((solid, rotation_deg)) = self.gizmo.show(ui, &shown, &joint, shape) {
            selection.reshape(characters, solid, rotation_deg);
        }
    }

    fn show_coverage(&mut self, ui: &mut Ui, view: &View, body: &BodyView, cx: &mut Context) {
        let figure =
            PosedFigure { character: view.character_of(body).clone(), motion: body.state.motion, time: view.time };
        let paint = self.paint.result_for(&figure).and_then(Option::as_ref);
        let scene = SceneView::new(view).hud(false).hint(paint.map_or("Measuring", |paint| paint.caption.as_str()));
        self.viewport.show(
            ui,
            cx.gpu,
            paint.into_iter().flat_map(|paint| paint.dots.clone()).fold(scene, SceneView::mark),
        );
    }

    fn show_roles(
        &mut self,
        ui: &mut Ui,
        view: &View,
        body: &BodyView,
        characters: &mut Library<Character>,
        cx: &mut Context,
    ) {
        let hint = self.picking.map_or("Click a role to give it to another joint".to_owned(), |role| {
            format!("Click the joint that is the {}", roles::role_label(role).to_lowercase())
        });
        let shown = self.viewport.show(ui, cx.gpu, SceneView::new(view).hud(false).hint(&hint));
        let character = view.character_of(body);
        let Some(rig) = character.baked_rig() else { return };
        let frames = skeleton::joints(character, &body.state.motion, view.time);
        match (roles::show(ui, &shown, rig, &frames, self.picking), self.picking) {
            (Some(joint), Some(role)) => {
                roles::assign(characters, role, &rig.joints[joint].name);
                self.picking = None;
            }
            (Some(joint), None) => self.picking = Joint::ALL.get(joint).copied(),
            (None, _) => self.picking = self.picking.filter(|_| !shown.response.clicked()),
        }
    }

    pub fn take_tool(&mut self, tool: Tool) {
        (self.gizmo.tool, self.overlay) = (tool, FigureOverlay::Hitboxes);
    }

    fn controls(&mut self, ui: &mut Ui, has_model: bool) {
        if has_model {
            let overlays = [
                (FigureOverlay::Hitboxes, "Hitboxes"),
                (FigureOverlay::Coverage, "Coverage"),
                (FigureOverlay::Roles, "Roles"),
            ];
            ui::select(ui, "Overlay", &mut self.overlay, &overlays).on_hover_text("What is drawn over the figure");
        }
        let tools = [
            (Tool::Move, Icon::Move3d, "Move (W)"),
            (Tool::Turn, Icon::Rotate3d, "Turn (E)"),
            (Tool::Size, Icon::Scaling, "Size (R)"),
        ];
        for (tool, icon, name) in tools {
            if ui.add(Button::icon_only(icon, name).selected(self.gizmo.tool == tool)).clicked() {
                self.take_tool(tool);
            }
        }
        let names = HeldPose::NAMES.map(capitalized);
        let poses: Vec<(HeldPose, &str)> = HeldPose::ALL.into_iter().zip(names.iter().map(String::as_str)).collect();
        ui::select(ui, "Stance", &mut self.pose, &poses).on_hover_text("The stance to preview and to measure");
        ui::icon_toggle(
            ui,
            if self.playing { Icon::Pause } else { Icon::Play },
            "Play the animation",
            &mut self.playing,
        );
        ui::icon_toggle(ui, Icon::Crosshair, "Aim down sights", &mut self.ads);
        ui.label("Look");
        let pitch =
            NumberField::new("Look up or down", &mut self.pitch_deg, -80.0..=80.0).unit("°").whole(true).width(56.0);
        ui.add(pitch).on_hover_text("How far the figure looks up or down");
    }

    fn motion(&self, character: &Character) -> BodyMotion {
        let held = self.pose.motion(character, 180.0);
        let position = Vec3::Y * if held.grounded { 0.0 } else { character.movement.jump_m.min(0.3) };
        BodyMotion { position, look: Angles::new(held.look.yaw, self.pitch_deg), ads: f32::from(self.ads), ..held }
    }

    /// The live game's character and weapon, on a bare floor.
    fn rules(&mut self, game: &LiveGame) -> Arc<Rules> {
        let revision = game.setup_revision();
        self.rules.take_if(|(known, _)| *known != revision);
        let make = || {
            Rules::new(
                &Setup { map: Map::default(), seats: Default::default(), ..game.setup().clone() },
                Seed::default(),
            )
        };
        Arc::clone(&self.rules.get_or_insert_with(|| (revision, Arc::new(make()))).1)
    }

    /// Builds of about one size share a framing, so that going from one to the next shows the difference.
    fn aim_camera(&mut self, document: DocumentId, character: &Character, shapes: &[Shape], selected: Option<usize>) {
        let asked = std::mem::take(&mut self.frames_selection);
        if let Some(shape) = selected.and_then(|index| shapes.get(index)).filter(|_| asked) {
            let Bounds { min, max, .. } = shape.bounds();
            self.viewport.frame(shape.center().into(), Vec3::from(min).distance(max.into()) / 2.0 + 0.1);
        } else if self.framed.replace(document) != Some(document) || asked {
            let top_m =
                Bounds::around(skeleton::pose(character, &HeldPose::Stand.motion(character, 0.0), Instant::ZERO)).max
                    [1];
            let height_m = if (1.4..2.0).contains(&top_m) { 1.9 } else { top_m.max(character.eye_m) * 1.05 };
            self.viewport.orbit.frame(Vec3::Y * height_m / 2.0, height_m * 0.54, Some(Vec3::new(0.0, 1.0, 5.0)));
        }
    }

    fn marks(&self, character: &Character, shapes: &[Shape], selection: &Selection) -> Vec<Mark> {
        let zone = |zone: Zone| {
            let own = shapes.iter().zip(&character.shapes).filter(|(_, declared)| declared.zone == zone);
            Mark::Ghost { shapes: own.map(|(shape, _)| *shape).collect(), color: in_scene(zone_color(zone)), ring: 0 }
        };
        let accent = in_scene(color::ACCENT);
        let lit = [
            (self.hovered, hitlab_render::color::WHITE),
            (selection.twin(character), accent),
            (selection.shape, accent),
        ];
        let lit = lit
            .into_iter()
            .filter_map(|(index, color)| Some(Mark::Ghost { shapes: vec![*shapes.get(index?)?], color, ring: 0 }));
        let mut marks: Vec<Mark> =
            [Zone::Legs, Zone::Stomach, Zone::Chest, Zone::Head, Zone::Arms].map(zone).into_iter().chain(lit).collect();
        // A second coat sets the selected shape off from its twin.
        marks.extend(marks.last().cloned().filter(|_| selection.shape.is_some()));
        marks
    }

    /// A click on the selected shape goes on to the one behind it.
    fn pick(&mut self, ui: &Ui, shown: &ShownViewport, shapes: &[Shape], selection: &mut Selection) {
        let pointer = shown.response.hover_pos().filter(|_| !shown.response.dragged());
        let under = pointer.map(|pointer| shapes_under(shown, pointer, shapes)).unwrap_or_default();
        if shown.response.clicked() {
            let after = under.iter().position(|index| Some(*index) == selection.shape).map_or(0, |place| place + 1);
            selection.shape = under.get(after).or(under.first()).copied();
        }
        if std::mem::replace(&mut self.hovered, under.first().copied()) != self.hovered || shown.response.clicked() {
            ui.ctx().request_repaint();
        }
    }
}

/// The nearest first.
fn shapes_under(shown: &ShownViewport, pointer: Pos2, shapes: &[Shape]) -> Vec<usize> {
    let (lens, rect) = (&shown.lens, shown.response.rect);
    let at = (pointer - rect.center()) / rect.size() * 2.0;
    let direction = lens.rotation * Vec3::new(at.x * lens.slope.x, -at.y * lens.slope.y, -1.0);
    let Ok(ray) = Ray::new(lens.eye.into(), direction.into(), f32::MAX) else { return Vec::new() };
    let mut touched: Vec<_> =
        (0..).zip(shapes).filter_map(|(index, shape)| Some((index, shape.cast_ray(&ray)?.distance))).collect();
    touched.sort_by(|a, b| a.1.total_cmp(&b.1));
    touched.into_iter().map(|(index, _)| index).collect()
}
