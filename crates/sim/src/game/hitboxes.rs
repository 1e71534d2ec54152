//! A body's hitboxes, posed only when something looks at them. Most never are: a bot looks at one hitbox of one
//! enemy, and a ray at the few bodies that it passes.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use glam::Vec3;
use hitlab_rewind::geometry::{Ray, Shape};

use super::body::{BodyMotion, BodyState, PlayerId, WorldState};
use super::rules::Rules;
use super::skeleton;
use crate::time::Instant;

/// Covers the rounding of a pose far from the origin.
const SLACK_M: f32 = 0.05;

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
    player: PlayerId,
    ends: [TickPose; 2],
    alpha: f32,
}

/// Several frames in a row blend the same two ticks, so each keeps what has been worked out for it.
struct TickPose {
    time: Instant,
    motion: BodyMotion,
    all: OnceLock<Vec<Shape>>,
    /// The first hitbox that was asked for alone, by its index.
    single: OnceLock<(usize, Shape)>,
}

/// A body between two ticks.
#[derive(Clone, Copy)]
pub struct ShownBody<'a> {
    /// At the tick that it belongs to.
    pub state: &'a BodyState,
    ends: [(Instant, &'a BodyMotion); 2],
    /// `None` if it holds still, at `state`.
    alpha: Option<f32>,
}

/// The rule that the server's history follows too: a body that is alive in both ticks, or dead in both, is blended, and
/// any other belongs to the first until the second is reached.
#[inline]
pub fn shown_between<'a>(from: &'a WorldState, to: &'a WorldState, alpha: f32) -> impl Iterator<Item = ShownBody<'a>> {
    let (shown, other) = if alpha < 1.0 { (from, to) } else { (to, from) };
    let others = &other.bodies[..];
    shown.bodies.iter().enumerate().map(move |(index, state)| {
        let is_same = |body: &&BodyState| body.key == state.key && body.alive == state.alive;
        let partner = others.get(index).filter(is_same).or_else(|| others.iter().find(is_same));
        let own = (shown.time, &state.motion);
        let paired = partner.map_or(own, |partner| (other.time, &partner.motion));
        ShownBody {
            state,
            ends: if alpha < 1.0 { [own, paired] } else { [paired, own] },
            alpha: partner.map(|_| alpha),
        }
    })
}

impl ShownBody<'_> {
    #[inline]
    pub fn motion(&self) -> BodyMotion {
        self.alpha.map_or(self.state.motion, |alpha| self.ends[0].1.blend(self.ends[1].1, alpha))
    }
}

impl Hitboxes {
    pub fn at(rules: &Arc<Rules>, state: &BodyState, time: Instant) -> Self {
        Self::of(rules, ShownBody { state, ends: [(time, &state.motion); 2], alpha: None })
    }

    /// Each hitbox is blended by itself, as the server's history does it.
    pub fn of(rules: &Arc<Rules>, ShownBody { state, ends: [from, to], alpha }: ShownBody) -> Self {
        let (rules, player, alpha) = (rules.clone(), state.key.player, alpha.unwrap_or(0.0));
        let recipe = PoseRecipe { rules, player, ends: [TickPose::new(from), TickPose::new(to)], alpha };
        Self { recipe: Some(recipe), shapes: OnceLock::new() }
    }

    /// Becomes [`Self::of`] that body, and keeps the poses that still hold.
    #[inline]
    pub fn move_to(&mut self, rules: &Arc<Rules>, shown: ShownBody) {
        let is_same =
            |recipe: &&mut PoseRecipe| recipe.player == shown.state.key.player && Arc::ptr_eq(&recipe.rules, rules);
        let Some(recipe) = self.recipe.as_mut().filter(is_same) else { return *self = Self::of(rules, shown) };
        let [from, to] = &mut recipe.ends;
        if to.time == shown.ends[0].0 && from.time != to.time && to.is_posed() {
            std::mem::swap(from, to);
        }
        from.move_to(shown.ends[0]);
        to.move_to(shown.ends[1]);
        recipe.alpha = shown.alpha.unwrap_or(0.0);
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

    /// False only if a ball of `radius_m` along `ray` is sure to miss a living body with these hitboxes.
    pub fn may_touch(&self, ray: &Ray, radius_m: f32) -> bool {
        let Some(PoseRecipe { rules, player, ends, alpha: alpha @ ..=1.0 }) = &self.recipe else { return true };
        let [from, to] = ends.each_ref().map(|end| skeleton::hips(rules.character(*player), &end.motion));
        let (toward, direction) = (from.lerp(to, *alpha) - Vec3::from(ray.origin()), Vec3::from(ray.direction()));
        let nearest = direction * toward.dot(direction).clamp(0.0, ray.max_distance());
        toward.distance_squared(nearest) <= (rules.reach_m[player.seat()] + radius_m + SLACK_M).powi(2)
    }
}

impl PoseRecipe {
    fn all(&self) -> Vec<Shape> {
        let character = self.rules.character(self.player);
        let posed = |end: usize| {
            let TickPose { time, motion, all, .. } = &self.ends[end];
            all.get_or_init(|| skeleton::pose(character, motion, *time).collect())
        };
        if self.alpha == 0.0 {
            return posed(0).clone();
        }
        posed(0).iter().zip(posed(1)).map(|(from, to)| from.blend(to, self.alpha)).collect()
    }

    fn one(&self, index: usize) -> Option<Shape> {
        let character = self.rules.character(self.player);
        let hitbox = character.shapes.get(index)?;
        let posed = |TickPose { time, motion, all, single }: &TickPose| {
            let alone = || skeleton::pose_one(character, hitbox, motion, *time);
            match all.get() {
                Some(all) => all[index],
                None => match single.get_or_init(|| (index, alone())) {
                    (kept, shape) if *kept == index => *shape,
                    _ => alone(),
                },
            }
        };
        let from = posed(&self.ends[0]);
        Some(if self.alpha == 0.0 { from } else { from.blend(&posed(&self.ends[1]), self.alpha) })
    }
}

impl TickPose {
    #[inline]
    fn new((time, motion): (Instant, &BodyMotion)) -> Self {
        Self { time, motion: *motion, all: OnceLock::new(), single: OnceLock::new() }
    }

    #[inline]
    fn is_posed(&self) -> bool {
        self.single.get().is_some() || self.all.get().is_some()
    }

    #[inline]
    fn move_to(&mut self, (time, motion): (Instant, &BodyMotion)) {
        if !self.is_posed() {
            (self.time, self.motion) = (time, *motion);
        } else if self.time != time || self.motion != *motion {
            *self = Self::new((time, motion));
        }
    }
}

/// A copy is never moved on to another blend, so it has no use for the poses of its ticks.
impl Clone for TickPose {
    #[inline]
    fn clone(&self) -> Self {
        Self::new((self.time, &self.motion))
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
