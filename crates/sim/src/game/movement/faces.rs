//! A body's collision box among the triangles of a level: what stops it, what it stands on, and how it slides.

use glam::Vec3;

use super::SKIN_M;
use crate::assets::level::{LevelPart, Triangle};
use crate::game::world::{Slab, WALKABLE, overlap, separation, separation_under};

/// Ground this near under a box is what it stands on.
const TOUCH_M: f32 = 6.0 * SKIN_M;
/// A steep face can be stood on if level ground begins within this distance and a step above: a stair's beveled edge.
const BEVEL_M: f32 = 0.25;
const MOST_BUMPS: usize = 6;

pub struct Faces<'a> {
    pub level: LevelPart<'a>,
    /// The blocks, ramps and doors near the body.
    pub others: Vec<Triangle>,
    pub step_m: f32,
}

#[derive(Clone, Copy)]
struct Bump {
    /// The share of the move at which the box comes within half a skin.
    share: f32,
    normal: Vec3,
}

/// Where a level move ended.
#[derive(Clone, Copy)]
pub struct Glide {
    pub moved: Vec3,
    /// With what went into walls taken away.
    pub velocity: Vec3,
    met_a_wall: bool,
}

impl Bump {
    /// The share of `motion` that leaves a whole skin.
    fn free_share(&self, motion: Vec3) -> f32 {
        (self.share - SKIN_M / 2.0 / motion.dot(self.normal).abs()).max(0.0)
    }
}

impl Faces<'_> {
    fn near(&self, hull: &Slab, motion: Vec3, mut visit: impl FnMut(&Triangle)) {
        let (min, max) = (hull.min + motion.min(Vec3::ZERO) - SKIN_M, hull.max + motion.max(Vec3::ZERO) + SKIN_M);
        self.level.within(min, max, |triangle| visit(&triangle));
        self.others.iter().for_each(visit);
    }

    fn bumps(&self, hull: &Slab, motion: Vec3, mut visit: impl FnMut(Bump)) {
        self.near(hull, motion, |triangle| match overlap(triangle, hull, SKIN_M / 2.0, motion) {
            Some(swept) if (0.0..1.0).contains(&swept.enters) => {
                visit(Bump { share: swept.enters, normal: swept.entry_normal });
            }
            Some(swept) if swept.enters < 0.0 && swept.leaves > 0.0 => {
                // A box that is already too near may move along the face, or away.
                let (_, normal) = separation(triangle, hull);
                if motion.dot(normal) < -SKIN_M / 16.0 {
                    visit(Bump { share: 0.0, normal });
                }
            }
            _ => {}
        });
    }

    /// Of two at once the flatter counts, so that the order of the triangles never decides.
    fn first_bump(&self, hull: &Slab, motion: Vec3) -> Option<Bump> {
        let order = |Bump { share, normal }: Bump| (share, -normal.y, normal.x, normal.z);
        let mut first: Option<Bump> = None;
        self.bumps(hull, motion, |bump| first = first.filter(|first| order(*first) <= order(bump)).or(Some(bump)));
        first
    }

    /// As much of `motion` as is free: itself if all of it is.
    pub fn room(&self, hull: &Slab, motion: Vec3) -> Vec3 {
        self.first_bump(hull, motion).map_or(motion, |bump| motion * bump.free_share(motion))
    }

    /// The height to which the bottom of `hull` must rise to leave all that it is in.
    pub fn top(&self, hull: &Slab) -> Option<f32> {
        let mut rise: Option<f32> = None;
        self.near(hull, Vec3::ZERO, |triangle| {
            let swept = overlap(triangle, hull, 0.0, Vec3::Y).filter(|swept| swept.enters < 0.0 && swept.leaves > 0.0);
            rise = swept.map(|swept| swept.leaves).into_iter().chain(rise).reduce(f32::max);
        });
        rise.map(|rise| hull.min.y + rise)
    }

    /// The move that gives `hull` its skin back, after rounding or a spawn in a slope or a wall.
    pub fn way_out(&self, hull: &Slab) -> Vec3 {
        let highest_m = self.step_m + hull.max.x - hull.min.x;
        let mut moved = Vec3::ZERO;
        for _ in 0..MOST_BUMPS {
            let here = hull.moved(moved);
            let mut nearest = (0.75 * SKIN_M, Vec3::ZERO);
            self.near(&here, Vec3::ZERO, |triangle| {
                nearest = separation_under(triangle, &here, nearest.0).unwrap_or(nearest);
            });
            let (gap_m, away) = nearest;
            if away == Vec3::ZERO {
                return moved;
            }
            let lift = (gap_m < -TOUCH_M).then(|| self.top(&here)).flatten().map(|top| top + SKIN_M - here.min.y);
            moved += match lift.filter(|lift| *lift <= highest_m) {
                Some(lift) => Vec3::Y * lift,
                None => away * (SKIN_M - gap_m),
            };
        }
        if self.top(&hull.moved(moved)).is_none() { moved } else { Vec3::ZERO }
    }

    pub fn stands(&self, hull: &Slab) -> bool {
        let mut flattest = Vec3::ZERO;
        self.bumps(hull, Vec3::NEG_Y * TOUCH_M, |bump| {
            flattest = if bump.normal.y > flattest.y { bump.normal } else { flattest }
        });
        if flattest.y >= WALKABLE || flattest == Vec3::ZERO {
            return flattest != Vec3::ZERO;
        }
        let (lift, uphill) =
            (self.room(hull, Vec3::Y * self.step_m), -flattest.with_y(0.0).normalize_or_zero() * BEVEL_M);
        // A narrow tread lies nearer, before the next riser.
        [1.0, 0.5, 0.25, 0.125].into_iter().map(|share: f32| uphill * share).any(|uphill| {
            self.first_bump(&hull.moved(lift), uphill).is_none()
                && self.first_bump(&hull.moved(lift + uphill), -lift).is_some_and(|bump| bump.normal.y >= WALKABLE)
        })
    }

    /// The move down to ground that can be stood on, if there is some within `depth_m`.
    pub fn footing(&self, hull: &Slab, depth_m: f32) -> Option<Vec3> {
        let down = Vec3::NEG_Y * depth_m.max(TOUCH_M);
        let bump = self.first_bump(hull, down)?;
        let moved = down * bump.free_share(down);
        (bump.normal.y >= WALKABLE || self.stands(&hull.moved(moved))).then_some(moved)
    }

    /// Follows `velocity` over the ground for `dt`: up slopes, along walls and, from the ground, up and down stairs.
    pub fn walk(&self, hull: &Slab, velocity: Vec3, dt: f32, grounded: bool) -> Glide {
        let motion = velocity.with_y(0.0) * dt;
        if motion == Vec3::ZERO {
            return Glide { moved: motion, velocity, met_a_wall: false };
        }
        let plain = self.glide(hull, motion, velocity);
        if !grounded {
            return plain;
        }
        let lowered = |glide: Glide, depth_m: f32| {
            Some(Glide { moved: glide.moved + self.footing(&hull.moved(glide.moved), depth_m)?, ..glide })
        };
        let depth_m = self.step_m + motion.length() / WALKABLE;
        let stepped = plain.met_a_wall.then(|| {
            let lift = self.room(hull, Vec3::Y * (self.step_m + 2.0 * SKIN_M));
            let above = self.glide(&hull.moved(lift), motion, velocity);
            let gain_m = (above.moved - plain.moved).dot(motion.normalize());
            (gain_m > SKIN_M / 4.0).then(|| lowered(Glide { moved: above.moved + lift, ..above }, lift.y + depth_m))?
        });
        stepped.flatten().or_else(|| lowered(plain, depth_m)).unwrap_or(plain)
    }

    fn glide(&self, hull: &Slab, motion: Vec3, velocity: Vec3) -> Glide {
        let mut glide = Glide { moved: Vec3::ZERO, velocity, met_a_wall: false };
        let (mut rest, mut last_wall, mut floor) = (motion, Vec3::ZERO, Vec3::Y);
        for _ in 0..MOST_BUMPS {
            let Some(bump) = self.first_bump(&hull.moved(glide.moved), rest) else {
                return Glide { moved: glide.moved + rest, ..glide };
            };
            let free = rest * bump.free_share(rest);
            (glide.moved, rest) = (glide.moved + free, (rest - free).with_y(0.0));
            if bump.normal.y >= WALKABLE {
                (rest.y, floor) = (-rest.dot(bump.normal) / bump.normal.y, bump.normal);
                continue;
            }
            // A steep slope stops a walk as an upright wall does, and so does the line where a slope nears a ceiling.
            let facing = bump.normal - floor * bump.normal.y.min(0.0) / floor.y;
            let wall = facing.with_y(0.0).normalize_or(-motion.normalize());
            let along = |vector: Vec3| vector - wall * vector.dot(wall).min(0.0);
            (rest, glide.velocity, glide.met_a_wall) = (along(rest), along(glide.velocity), true);
            let is_cornered = rest.normalize_or_zero().dot(last_wall) < -0.001 || rest.dot(motion) < 0.0;
            if is_cornered {
                return Glide { velocity: Vec3::Y * velocity.y, ..glide };
            }
            last_wall = wall;
        }
        glide
    }

    /// Moves up or down by `height_m`, sliding along what is too steep to stop it. Returns the move, and whether a floor
    /// or a ceiling ended it.
    pub fn rise_or_fall(&self, hull: &Slab, height_m: f32) -> (Vec3, bool) {
        let (mut moved, mut rest, mut last) = (Vec3::ZERO, Vec3::Y * height_m, Vec3::ZERO);
        if let Some(down) = (height_m < 0.0).then(|| self.footing(hull, -height_m)).flatten() {
            return (down, true);
        }
        for _ in 0..MOST_BUMPS {
            let Some(bump) = self.first_bump(&hull.moved(moved), rest) else { return (moved + rest, false) };
            let free = rest * bump.free_share(rest);
            (moved, rest) = (moved + free, (rest - free).reject_from_normalized(bump.normal));
            // In the crease between two steep faces a body stands, or it could never jump out.
            let crease =
                bump.normal.cross(last).try_normalize().filter(|_| rest.normalize_or_zero().dot(last) < -0.001);
            if bump.normal.y.abs() >= WALKABLE || crease.is_some_and(|crease| crease.y.abs() < WALKABLE) {
                break;
            }
            (rest, last) = (crease.map_or(rest, |crease| rest.project_onto_normalized(crease)), bump.normal);
        }
        (moved, true)
    }
}
