//! The Figure pane: the character in a stance, with its shapes to pick and a gizmo on the selected one.

use std::sync::Arc;

use eframe::egui::{Color32, Pos2, Ui};
use glam::Vec3;
use hitlab_lab::harness::report::capitalized;
use hitlab_render::Mark;
use hitlab_rewind::geometry::{Bounds, Ray, Shape};
use hitlab_sim::assets::character::Character;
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
use super::shapes::zone_color;
use crate::editor::documents::DocumentId;
use crate::editor::documents::Library;
use crate::editor::live_game::LiveGame;
use crate::editor::ui;
use crate::editor::ui::{Button, Icon, NumberField, color};
use crate::editor::viewport::{SceneView, ShownViewport, Viewport};
use crate::editor::workspace::Context;

/// The player whose figure is nearly white, so that the zones' colors read on it.
const MANNEQUIN: PlayerId = PlayerId(3);
/// A quarter of a stride, at which the legs are furthest apart.
const STILL_AT: Span = ms(140);

#[derive(Default)]
pub struct FigurePane {
    pub pose: HeldPose,
    pub gizmo: Gizmo,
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

    pub fn show(
        &mut self,
        ui: &mut Ui,
        characters: &mut Library<Character>,
        game: &LiveGame,
        cx: &mut Context,
        selection: &mut Selection,
    ) {
        ui::toolbar(ui, |ui| self.controls(ui));
        if self.playing && !self.gizmo.is_dragging() {
            self.played += Span::from_secs(ui.input(|input| input.stable_dt).min(0.1));
            ui.ctx().request_repaint();
        }
        let (rules, time) = (self.rules(game), Instant::ZERO + STILL_AT + self.played);
        let (character, motion) = (rules.character(MANNEQUIN), self.motion(rules.character(MANNEQUIN)));
        let state = BodyState { key: BodyKey { player: MANNEQUIN, life: 0 }, motion, slot: 0, alive: true };
        let body = BodyView::posed(&rules, state, time);
        self.aim_camera(characters.selected().id(), character, &body.shapes, selection.shape);

        let view = View { time, drawn_time: time, bodies: vec![body.clone()], ..View::empty(Arc::clone(&rules)) };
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
        if let Some(solid) = self.gizmo.show(ui, &shown, &joint, shape.shape) {
            selection.reshape(characters, solid);
        }
    }

    fn controls(&mut self, ui: &mut Ui) {
        for (tool, icon, name) in [(Tool::Move, Icon::Move3d, "Move (W)"), (Tool::Size, Icon::Scaling, "Size (R)")] {
            if ui.add(Button::icon_only(icon, name).selected(self.gizmo.tool == tool)).clicked() {
                self.gizmo.tool = tool;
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
            let height_m = if (1.3..1.9).contains(&character.eye_m) { 1.9 } else { character.eye_m * 1.1 };
            self.viewport.orbit.frame(Vec3::Y * height_m / 2.0, height_m * 0.46, Some(Vec3::new(0.0, 1.0, 5.0)));
        }
    }

    fn marks(&self, character: &Character, shapes: &[Shape], selection: &Selection) -> Vec<Mark> {
        let paint = |ink: Color32| hitlab_render::Color([ink.r(), ink.g(), ink.b(), 255]);
        let zone = |zone: Zone| {
            let own = shapes.iter().zip(&character.shapes).filter(|(_, declared)| declared.zone == zone);
            Mark::Ghost { shapes: own.map(|(shape, _)| *shape).collect(), color: paint(zone_color(zone)), ring: 0 }
        };
        let accent = paint(color::ACCENT);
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
