//! Finding the way on any map, with nothing in its file to help.

mod floors;
mod graph;
mod ground;
mod lattice;
mod search;
mod terrain;
mod voxels;

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
pub use graph::{Graph, NavNode, landmarks};
pub use ground::{Ground, Passage};
use search::Waypoint;
pub use terrain::Terrain;

use crate::game::body::PlayerId;
use crate::game::body::{BodyAction, BodyMotion};
use crate::game::rules::Rules;
use crate::time::{Instant, Span, ms};

/// How often it looks for a straighter line.
const GLANCE: Span = ms(100);
const LOOK_AHEAD_M: f32 = 7.0;
/// A point this near has been reached.
const ARRIVED_M: f32 = 0.25;
/// A body this far from the end that it had reached goes back.
const STRAYED_M: f32 = 1.0;
/// A body that has not come [`HEADWAY_M`] in this time is stuck.
const PATIENCE: Span = ms(1500);
const HEADWAY_M: f32 = 0.5;
/// In a level, it tries ducking first, after this time.
const SNAGGED: Span = ms(350);
const MOST_SHUNNED: usize = 8;
/// A goal that moves is followed with a new way no more often than this.
const REPLAN: Span = ms(500);

/// What the legs are to do in this frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Course {
    /// Level, and 1 long; zero at the end of the way.
    pub heading: Vec3,
    /// To climb, the body must also face its heading.
    pub jump: bool,
    pub crouch: bool,
}

/// One body's way to a goal.
#[derive(Clone, Debug, Default)]
pub struct Navigator {
    /// Whose character has to fit.
    pub walker: PlayerId,
    /// With the revision of the rules that it was last found to suit.
    terrain: Option<(u32, Arc<Terrain>)>,
    legs: Vec<Waypoint>,
    /// The leg whose end it is heading for.
    next: usize,
    goal: Option<Vec3>,
    /// The latest points that it failed to get to.
    shunned: Vec<Vec3>,
    planned_at: Instant,
    glanced_at: Instant,
    /// Where and when it last made headway.
    headway: (Vec3, Instant),
}

impl Navigator {
    /// To be called when the body has been put somewhere else.
    pub fn forget(&mut self) {
        self.goal = None;
    }

    /// The nearest place to `point` that one can stand on.
    pub fn footing(&mut self, rules: &Rules, point: Vec3) -> Vec3 {
        let terrain = self.terrain(rules);
        terrain.place_near(point, |_| true).map_or(point, |place| terrain.graph.feet(place))
    }

    pub fn steer(&mut self, rules: &Rules, motion: &BodyMotion, goal: Vec3, now: Instant) -> Course {
        let feet = motion.position;
        if feet.distance(self.headway.0) > HEADWAY_M && motion.grounded || self.next >= self.legs.len() {
            self.headway = (feet, now);
        }
        if now - self.headway.1 > PATIENCE {
            self.give_up();
        }
        let tolerance_m = (feet.distance(goal) * 0.25).max(0.4);
        let moved = |old: Vec3| old.distance(goal) > tolerance_m && now - self.planned_at >= REPLAN;
        let edited = self.terrain.as_ref().is_none_or(|(revision, _)| *revision != rules.revision);
        if edited || self.goal.is_none_or(moved) {
            self.plan(rules, feet, goal, now);
        }
        if self.next == self.legs.len() && self.legs.last().is_some_and(|leg| leg.to.distance(feet) > STRAYED_M) {
            self.next -= 1;
        }
        let reached = |leg: &Waypoint| leg.to.xz().distance(feet.xz()) < ARRIVED_M && (feet.y - leg.to.y).abs() < 0.5;
        let before = self.next;
        while self.legs.get(self.next).is_some_and(reached) {
            self.next += 1;
        }
        if motion.grounded && (self.next != before || now - self.glanced_at >= GLANCE) {
            self.glanced_at = now;
            self.straighten(&Ground { world: &rules.world, character: rules.character(self.walker) }, feet, now);
        }
        let Some(leg) = self.legs.get(self.next) else { return Course::default() };
        // Between two strides a slope may rise to an overhang that neither of them is under.
        let is_snagged = rules.world.level().is_some() && motion.grounded && now - self.headway.1 > SNAGGED;
        Course {
            heading: (leg.to - feet).with_y(0.0).normalize_or_zero(),
            jump: leg.passage == Passage::Climb && feet.y < leg.to.y - 0.1 && motion.action != BodyAction::Mantle,
            crouch: leg.passage == Passage::Crouch || is_snagged && leg.passage != Passage::Climb,
        }
    }

    /// The next way is to pass somewhere else, if it can.
    fn give_up(&mut self) {
        self.shunned.truncate(MOST_SHUNNED - 1);
        self.shunned.splice(..0, self.legs.get(self.next).map(|leg| leg.to));
        self.goal = None;
    }

    fn terrain(&mut self, rules: &Rules) -> Arc<Terrain> {
        let ground = Ground { world: &rules.world, character: rules.character(self.walker) };
        let suits = |(revision, terrain): &(u32, Arc<Terrain>)| {
            *revision == rules.revision || terrain.suits(&rules.map, &ground)
        };
        let terrain =
            self.terrain.take().filter(suits).map_or_else(|| Terrain::for_bots(&rules.map, &ground), |(_, kept)| kept);
        self.terrain.insert((rules.revision, terrain)).1.clone()
    }

    fn plan(&mut self, rules: &Rules, feet: Vec3, goal: Vec3, now: Instant) {
        let (terrain, ground) =
            (self.terrain(rules), Ground { world: &rules.world, character: rules.character(self.walker) });
        let start = terrain.graph.place_near(feet, |_| true, |place| ground.leads(feet, place, Passage::Drop));
        let end = terrain.place_near(goal, |place| ground.leads(place, goal, Passage::Drop));
        self.legs =
            start.zip(end).map_or_else(Vec::new, |(start, end)| search::search(&terrain, start, end, &self.shunned));
        let last = self.legs.last().map_or(feet, |leg| leg.to);
        // A level has pits that only its own game's lifts lead out of.
        let can_return =
            |(height, _): &(f32, Passage)| rules.world.level().is_none() || last.y - height < ground.climb_m();
        if let Some((height, passage)) = ground.cross(last, goal.xz(), Passage::Crouch).filter(can_return) {
            self.legs.push(Waypoint { to: goal.with_y(height), passage });
        }
        (self.next, self.goal, self.planned_at) = (0, Some(goal), now);
        (self.glanced_at, self.headway) = (now - GLANCE, (feet, now));
    }

    /// Heads for the furthest point of the way that a straight walk leads to.
    fn straighten(&mut self, ground: &Ground, feet: Vec3, now: Instant) {
        let legs = &self.legs;
        let Some(leg) = legs.get(self.next) else { return };
        let is_open = |index: &usize| ground.leads(feet, legs[*index].to, legs[*index].passage.min(Passage::Drop));
        if !ground.leads(feet, leg.to, leg.passage) {
            match (self.next.saturating_sub(12)..self.next).rev().find(is_open) {
                Some(index) => self.next = index,
                None if now - self.planned_at >= REPLAN => self.give_up(),
                None => {}
            }
            return;
        }
        let in_range = |index: &usize| legs[*index].to.distance(feet) <= LOOK_AHEAD_M;
        self.next = (self.next + 1..legs.len()).take_while(in_range).take_while(is_open).last().unwrap_or(self.next);
    }
}
