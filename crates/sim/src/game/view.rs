//! All that one screen shows. Renderer, bots, aim assist and recorders know a game only through this.

use std::sync::Arc;

use glam::Vec3;
use hitlab_aim::Readout;
use hitlab_rewind::geometry::Shape;

use super::angles::Angles;
use super::body::{Blend, BodyKey, BodyState, PlayerId, SHOOTER, Vitals, WorldState};
use super::effect::Effects;
use super::gun::{Ammo, Sway};
use super::hitboxes::{Hitboxes, shown_between};
use super::matches::{Board, MatchView, Team};
use super::posed_tick::PosedTick;
use super::rules::Rules;
use crate::assets::character::Character;
use crate::assets::weapon::Weapon;
use crate::assets::zone::Zone;
use crate::time::Instant;

#[derive(Clone, Debug)]
pub struct View {
    pub rules: Arc<Rules>,
    /// What the viewer takes the server's clock to read now. It never runs backward.
    pub time: Instant,
    /// The server time at which other players and doors are drawn.
    pub drawn_time: Instant,
    /// The snapshots that they are drawn from.
    pub blend: Blend,
    pub camera: Camera,
    /// `None` in the server's view.
    pub me: Option<Me>,
    /// Everyone but the viewer.
    pub bodies: Vec<BodyView>,
    /// In the order of the map's doors.
    pub doors: Vec<Shape>,
    pub effects: Effects,
    /// What each stage of the aim chain did in this frame.
    pub aim: Readout,
    /// `None` on the range.
    pub match_view: Option<MatchView>,
    /// Outside a match, a board that holds only the names that a lobby knows the players by.
    pub names: Option<Arc<Board>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: Vec3,
    /// Where the crosshair points, recoil included.
    pub aim: Angles,
    pub roll_deg: f32,
    /// Horizontal, on a 16:9 screen, after zoom.
    pub fov_deg: f32,
}

/// The viewer's own player, as predicted.
#[derive(Clone, Debug, PartialEq)]
pub struct Me {
    pub body: BodyState,
    pub vitals: Vitals,
    pub ammo: Ammo,
    /// Half the angle of the cone that the next shot falls in.
    pub spread_deg: f32,
    /// The first-person weapon's kick and sway.
    pub sway: Sway,
    /// Whether a shot could be fired, the fire rate aside.
    pub ready: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BodyView {
    /// Blended for labels and recordings. Only living bodies can be hit.
    pub state: BodyState,
    pub shapes: Hitboxes,
}

/// One body's hitboxes at some time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Posed {
    pub key: BodyKey,
    pub shapes: Hitboxes,
}

impl Posed {
    /// The furthest that any point of a shape is from its place in `other`.
    pub fn farthest_shift(&self, other: &Self) -> Option<f32> {
        self.shapes.iter().zip(&other.shapes).map(|(own, other)| own.farthest_shift(other)).reduce(f32::max)
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self { eye: Vec3::Y * 1.66, aim: Angles::ZERO, roll_deg: 0.0, fov_deg: 90.0 }
    }
}

impl View {
    pub fn empty(rules: Arc<Rules>) -> Self {
        Self {
            rules,
            time: Instant::ZERO,
            drawn_time: Instant::ZERO,
            blend: Blend::default(),
            camera: Camera::default(),
            me: None,
            bodies: Vec::new(),
            doors: Vec::new(),
            effects: Effects::default(),
            aim: Readout::default(),
            match_view: None,
            names: None,
        }
    }

    /// Everyone, as the server holds them at one tick.
    pub fn of_world(rules: Arc<Rules>, world: &WorldState) -> Self {
        let tick = PosedTick::new(world.clone());
        let shown = shown_between(&tick, &tick, 0.0);
        let bodies = shown.map(|shown| BodyView { state: *shown.state, shapes: Hitboxes::of(&rules, shown) }).collect();
        let doors = rules.world.doors(world.time).map(|door| door.shape()).collect();
        Self {
            time: world.time,
            drawn_time: world.time,
            blend: Blend::at(world.tick),
            bodies,
            doors,
            ..Self::empty(rules)
        }
    }

    pub fn body(&self, player: PlayerId) -> Option<&BodyView> {
        self.bodies.iter().find(|body| body.state.key.player == player)
    }

    pub fn name(&self, player: PlayerId) -> String {
        let board = self.match_view.as_ref().map(|match_view| &match_view.board).or(self.names.as_ref());
        board.and_then(|board| board.standing(player)).map_or_else(|| player.name(), |standing| standing.name.clone())
    }

    pub fn team(&self, player: PlayerId) -> Option<Team> {
        self.match_view.as_ref()?.board.team_of(player)
    }

    /// Whether `player` is the viewer or on the viewer's team, in a match.
    pub fn is_ally(&self, player: PlayerId) -> bool {
        self.match_view.as_ref().is_some_and(|seen| seen.viewer.is_some_and(|me| seen.board.are_allies(me, player)))
    }

    /// The living enemies.
    pub fn targets(&self) -> impl Iterator<Item = &BodyView> {
        self.bodies.iter().filter(|body| body.state.alive && !self.is_ally(body.state.key.player))
    }

    /// The viewer's character. The server's view gives the first player's.
    pub fn character(&self) -> &Character {
        self.rules.character(self.me.as_ref().map_or(SHOOTER, |me| me.body.key.player))
    }

    pub fn character_of(&self, body: &BodyView) -> &Character {
        self.rules.character(body.state.key.player)
    }

    /// The weapon in the viewer's hands.
    pub fn weapon(&self) -> &Weapon {
        self.me.as_ref().map_or_else(|| self.rules.weapon(SHOOTER, 0), |me| self.rules.held_by(&me.body))
    }

    /// The middle of the shape that one aims at to hit `zone`.
    pub fn aim_point(&self, body: &BodyView, zone: Zone) -> Vec3 {
        let shape = body.shapes.one(self.character_of(body).shape_of(zone));
        shape.map_or(body.state.motion.position, |shape| shape.center().into())
    }

    /// Whether neither the world nor a door stands between the eye and `point`.
    pub fn can_see(&self, point: Vec3) -> bool {
        self.rules.world.is_clear(self.camera.eye, point, &self.doors)
    }
}

impl BodyView {
    pub fn posed(rules: &Arc<Rules>, state: BodyState, time: Instant) -> Self {
        Self { state, shapes: Hitboxes::at(rules, &state, time) }
    }
}
