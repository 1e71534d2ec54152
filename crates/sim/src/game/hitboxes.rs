//! A body's hitboxes, posed only when something looks at them. Most never are: a bot looks at one hitbox of one
//! enemy, and a ray at the few bodies that it passes.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use glam::Vec3;
use hitlab_rewind::geometry::{Ray, Shape};

use super::body::{BodyMotion, BodyState, PlayerId, WorldState};
use super::posed_tick::PosedTick;
use super::rules::Rules;
use crate::time::Instant;

/// Covers the rounding of a pose far from the origin.
pub const SLACK_M: f32 = 0.05;

/// In the order of the character's hitboxes.
#[derive(Clone, Default)]
pub struct Hitboxes {
    /// `None` if the shapes were given, or have been changed.
    recipe: Option<PoseRecipe>,
    shapes: OnceLock<Vec<Shape>>,
}

#[derive(Clone)]
struct PoseRecipe {
    rules: Arc<Rules>,
    ends: [Arc<PosedTick>; 2],
    /// The body's index in each.
    places: [u16; 2],
    alpha: f32,
}

/// A body between two ticks.
#[derive(Clone, Copy)]
pub struct ShownBody<'a> {
    /// At the tick that it belongs to.
    pub state: &'a BodyState,
    ends: [&'a Arc<PosedTick>; 2],
    places: [u16; 2],
    /// `None` if it holds still, at `state`.
    alpha: Option<f32>,
}

/// The rule that the server's history follows too: a body that is alive in both ticks, or dead in both, is blended, and
/// any other belongs to the first until the second is reached.
#[inline]
pub fn shown_between<'a>(
    from: &'a Arc<PosedTick>,
    to: &'a Arc<PosedTick>,
    alpha: f32,
) -> impl Iterator<Item = ShownBody<'a>> {
    let (shown, other) = if alpha < 1.0 { (from, to) } else { (to, from) };
    let others = &other.bodies[..];
    shown.bodies.iter().enumerate().map(move |(own, state)| {
        let is_same = |body: &BodyState| body.key == state.key && body.alive == state.alive;
        let partner = if others.get(own).is_some_and(is_same) { Some(own) } else { others.iter().position(is_same) };
        let (own, partner) = (own as u16, partner.map(|partner| partner as u16));
        let Some(partner) = partner else {
            return ShownBody { state, ends: [shown; 2], places: [own; 2], alpha: None };
        };
        let places = if alpha < 1.0 { [own, partner] } else { [partner, own] };
        ShownBody { state, ends: [from, to], places, alpha: Some(alpha) }
    })
}

impl ShownBody<'_> {
    #[inline(always)]
    pub fn motion(&self) -> BodyMotion {
        let at = |end: usize| &self.ends[end].bodies[usize::from(self.places[end])].motion;
        self.alpha.map_or(self.state.motion, |alpha| at(0).blend(at(1), alpha))
    }
}

impl Hitboxes {
    pub fn at(rules: &Arc<Rules>, state: &BodyState, time: Instant) -> Self {
        let tick = PosedTick::new(WorldState { time, bodies: [*state][..].into(), ..WorldState::default() });
        Self::of(rules, ShownBody { state, ends: [&tick; 2], places: [0; 2], alpha: None })
    }

    /// Each hitbox is blended by itself, as the server's history does it.
    #[inline]
    pub fn of(rules: &Arc<Rules>, ShownBody { ends: [from, to], places, alpha, .. }: ShownBody) -> Self {
        let (rules, ends, alpha) = (rules.clone(), [from.clone(), to.clone()], alpha.unwrap_or(0.0));
        Self { recipe: Some(PoseRecipe { rules, ends, places, alpha }), shapes: OnceLock::new() }
    }

    /// Becomes [`Self::of`] that body. From one frame to the next, little of it changes.
    #[inline]
    pub fn move_to(&mut self, rules: &Arc<Rules>, shown: ShownBody) {
        let Some(recipe) = self.recipe.as_mut().filter(|recipe| Arc::ptr_eq(&recipe.rules, rules)) else {
            return *self = Self::of(rules, shown);
        };
        if Arc::ptr_eq(&recipe.ends[1], shown.ends[0]) {
            recipe.ends.swap(0, 1);
        }
        for (end, wanted) in recipe.ends.iter_mut().zip(shown.ends) {
            if !Arc::ptr_eq(end, wanted) {
                *end = wanted.clone();
            }
        }
        (recipe.places, recipe.alpha) = (shown.places, shown.alpha.unwrap_or(0.0));
        self.shapes.take();
    }

    /// One hitbox, for far less than all of them cost.
    #[inline]
    pub fn one(&self, index: usize) -> Option<Shape> {
        match (self.shapes.get(), &self.recipe) {
            (None, Some(recipe)) => recipe.one(index),
            _ => self.get(index).copied(),
        }
    }

    /// Whether they are posed on the way from one tick to the next, and so are within reach of the body's hips.
    #[inline]
    pub fn are_between_ticks(&self) -> bool {
        self.recipe.as_ref().is_some_and(|recipe| recipe.alpha <= 1.0)
    }

    /// False only if a ball of `radius_m` along `ray` is sure to miss a living body with these hitboxes.
    #[inline]
    pub fn may_touch(&self, ray: &Ray, radius_m: f32) -> bool {
        let Some(recipe @ PoseRecipe { rules, ends, places, alpha: alpha @ ..=1.0 }) = &self.recipe else {
            return true;
        };
        let [from, to] = [0, 1].map(|end| ends[end].hips(rules, places[end].into()));
        is_within(ray, from.lerp(to, *alpha), rules.reach_m[recipe.player().seat()] + radius_m)
    }
}

/// False only if `ray` is sure to pass further than `reach_m` from `hips`.
#[inline]
pub fn is_within(ray: &Ray, hips: Vec3, reach_m: f32) -> bool {
    let (toward, direction) = (hips - Vec3::from(ray.origin()), Vec3::from(ray.direction()));
    let nearest = direction * toward.dot(direction).max(0.0).min(ray.max_distance());
    toward.distance_squared(nearest) <= (reach_m + SLACK_M).powi(2)
}

impl PoseRecipe {
    #[inline]
    fn player(&self) -> PlayerId {
        self.ends[0].bodies[usize::from(self.places[0])].key.player
    }

    fn all(&self) -> Vec<Shape> {
        let Self { rules, ends: [from, to], places, alpha } = self;
        from.with_hitboxes(rules, places[0].into(), |from| {
            if *alpha == 0.0 {
                return from.to_vec();
            }
            let blended = |to: &[Shape]| from.iter().zip(to).map(|(from, to)| from.blend(to, *alpha)).collect();
            to.with_hitboxes(rules, places[1].into(), blended)
        })
    }

    fn one(&self, index: usize) -> Option<Shape> {
        let Self { rules, ends, places, alpha } = self;
        rules.character(self.player()).shapes.get(index)?;
        let from = ends[0].hitbox(rules, places[0].into(), index);
        Some(if *alpha == 0.0 { from } else { from.blend(&ends[1].hitbox(rules, places[1].into(), index), *alpha) })
    }
}

impl Deref for Hitboxes {
    type Target = Vec<Shape>;

    #[inline]
    fn deref(&self) -> &Vec<Shape> {
        self.shapes.get_or_init(|| self.recipe.as_ref().map_or_else(Vec::new, PoseRecipe::all))
    }
}

impl DerefMut for Hitboxes {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<Shape> {
        if self.recipe.is_some() || self.shapes.get().is_none() {
            *self = self.to_vec().into();
        }
        self.shapes.get_mut().expect("they were just posed")
    }
}

impl From<Vec<Shape>> for Hitboxes {
    fn from(shapes: Vec<Shape>) -> Self {
        Self { recipe: None, shapes: shapes.into() }
    }
}

impl FromIterator<Shape> for Hitboxes {
    fn from_iter<I: IntoIterator<Item = Shape>>(shapes: I) -> Self {
        Vec::from_iter(shapes).into()
    }
}

impl<'a> IntoIterator for &'a Hitboxes {
    type Item = &'a Shape;
    type IntoIter = std::slice::Iter<'a, Shape>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl PartialEq for Hitboxes {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl fmt::Debug for Hitboxes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(formatter)
    }
}
