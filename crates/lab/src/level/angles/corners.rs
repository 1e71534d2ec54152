//! Where a holder's sight ends, which corner ends it, and the run that would swing that corner. Doors count as open.

use glam::{Vec3, Vec3Swizzles};
use hitlab_sim::bots::navigation::{Ground, Passage};
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::game::rules::Rules;

use super::stands::Stands;
use crate::netcode::spot::{Dash, OVERSHOOT_M, run_on};

const LONGEST_SIGHT_M: f32 = 60.0;
/// Each has a little to spare for rounding.
const LEAST_APART_M: f32 = 2.02;
const LEAST_FROM_CORNER_M: f32 = 1.02;
const HALVINGS: usize = 6;
/// A run starts no further than this before the two eyes meet, and ends this far after. A holder who shows from further
/// back is standing in the open, and is not being peeked.
const LONGEST_RUN_UP_M: f32 = 3.0;
const SWING_M: f32 = 0.8;

/// Where the line between two stands leaves a holder's sight.
pub struct SightEdge {
    /// Stands.
    pub holder: usize,
    pub hidden: usize,
    pub holder_feet: Vec3,
    /// The peeker's, as the two eyes meet.
    feet: Vec3,
    /// Level, from the hidden stand to the one in sight.
    outward: Vec3,
    pub corner: Vec3,
    /// The peeker's distance from the corner over the holder's. The holder's shoulder shows this many widths early.
    pub leverage: f32,
}

pub struct CornerFinder<'a> {
    pub rules: &'a Rules,
    pub stands: &'a Stands,
}

impl CornerFinder<'_> {
    fn ground(&self) -> Ground<'_> {
        Ground { world: &self.rules.world, character: self.rules.character(SHOOTER) }
    }

    fn eyes(&self, holder: Vec3, peeker: Vec3) -> [Vec3; 2] {
        [(holder, VICTIM), (peeker, SHOOTER)].map(|(feet, player)| feet + Vec3::Y * self.rules.character(player).eye_m)
    }

    fn sees(&self, holder: Vec3, peeker: Vec3) -> bool {
        let [from, to] = self.eyes(holder, peeker);
        self.rules.world.is_clear(from, to, &[])
    }

    /// What hides a peeker, as the holder meets it, unless either player is too near it or the other.
    fn cover(&self, holder: Vec3, peeker: Vec3) -> Option<Vec3> {
        let eyes = self.eyes(holder, peeker);
        let (way, length_m) = (eyes[1] - eyes[0]).normalize_and_length();
        let met = |eye: Vec3, way: Vec3| {
            let point = eye + way * self.rules.world.first_hit(eye, way, length_m)?.0;
            is_clear_of(point, eyes).then_some(point)
        };
        met(eyes[1], -way).and_then(|_| met(eyes[0], way))
    }

    pub fn edges_seen_by(&self, holder: usize) -> Vec<SightEdge> {
        let (stands, holder_feet) = (&self.stands.feet, self.stands.feet[holder]);
        let in_range = |feet: &Vec3| feet.distance_squared(holder_feet) < LONGEST_SIGHT_M * LONGEST_SIGHT_M;
        let seen: Vec<Option<bool>> =
            stands.iter().map(|feet| in_range(feet).then(|| self.sees(holder_feet, *feet))).collect();
        let edge = |(shown, hidden): (usize, usize)| {
            let (mut inside, mut outside) = (stands[hidden], stands[shown]);
            for _ in 0..HALVINGS {
                let middle = inside.midpoint(outside);
                *(if self.sees(holder_feet, middle) { &mut outside } else { &mut inside }) = middle;
            }
            let corner = self.cover(holder_feet, inside)?;
            let leverage = corner.xz().distance(inside.xz()) / corner.xz().distance(holder_feet.xz());
            let outward = (stands[shown] - stands[hidden]).with_y(0.0).try_normalize()?;
            let edge = SightEdge { holder, hidden, holder_feet, feet: outside, outward, corner, leverage };
            (self.run_up_m(&edge) <= LONGEST_RUN_UP_M).then_some(edge)
        };
        let hidden_beside = |shown: usize| {
            let hidden = self.stands.neighbors[shown].iter().filter(|other| seen[**other] == Some(false));
            hidden.map(move |hidden| (shown, *hidden))
        };
        (0..stands.len()).filter(|stand| seen[*stand] == Some(true)).flat_map(hidden_beside).filter_map(edge).collect()
    }

    /// Enough that neither shows to the other, with room to get up to speed.
    fn run_up_m(&self, edge: &SightEdge) -> f32 {
        0.8 + self.rules.character(VICTIM).movement.radius_m * edge.leverage.max(1.0)
    }

    /// Straight across the line of sight, or else along the floor between the two stands.
    fn headings(edge: &SightEdge) -> [Vec3; 2] {
        let across = (edge.feet - edge.holder_feet).cross(Vec3::Y).normalize_or(edge.outward);
        [across * across.dot(edge.outward).signum(), edge.outward]
    }

    fn footing(&self, edge: &SightEdge) -> Option<Vec3> {
        let ground = self.ground();
        ground.rest(edge.feet, 2.0 * ground.step_m())
    }

    /// A run from out of sight to well in it, if the floor has room for one.
    pub fn dash(&self, edge: &SightEdge) -> Option<Dash> {
        let (ground, feet, holder) = (self.ground(), self.footing(edge)?, edge.holder_feet);
        let headings = Self::headings(edge);
        headings.into_iter().find_map(|heading| {
            let at = |meters: f32| {
                let point = ((feet + heading * meters) * 1000.0).round() / 1000.0;
                ground.cross(feet, point.xz(), Passage::Walk).map(|(height, _)| point.with_y(height))
            };
            let stretch = heading.dot(headings[0]).max(0.1).recip();
            let run_up_m = Some(self.run_up_m(edge) * stretch).filter(|meters| *meters <= LONGEST_RUN_UP_M)?;
            let (to, _, from) = (at(SWING_M * stretch)?, at(SWING_M * stretch + OVERSHOOT_M)?, at(-run_up_m)?);
            let is_fair = |peeker: Vec3| {
                peeker.xz().distance(holder.xz()) >= LEAST_APART_M
                    && is_clear_of(edge.corner, self.eyes(holder, peeker))
            };
            let is_open = [0.25, 0.5, 0.75, 1.0].into_iter().all(|share| self.sees(holder, feet.lerp(to, share)));
            let plays = is_open && is_fair(from) && is_fair(to) && self.cover(holder, from).is_some();
            (plays && ground.leads(from, to, Passage::Walk)).then_some(Dash { from, to })
        })
    }

    /// How far one can run on from `feet` and stay out of the holder's sight, up to `most_m`.
    pub fn room_m(&self, holder: Vec3, feet: Vec3, heading: Vec3, most_m: f32) -> f32 {
        let end = run_on(&self.ground(), feet, heading, most_m, |feet| !self.sees(holder, feet));
        end.xz().distance(feet.xz()).min(most_m)
    }

    /// The most room behind any of some sight edges, up to `most_m`.
    pub fn deepest_m(&self, edges: &[&SightEdge], most_m: f32) -> f32 {
        const MOST_TRIES: usize = 8;
        let radius_m = self.ground().character.movement.radius_m;
        // A body is hidden only once its whole width is past the edge.
        let room_m = |edge: &&SightEdge| {
            Some(
                self.room_m(edge.holder_feet, self.footing(edge)?, -Self::headings(edge)[0], most_m + radius_m)
                    - radius_m,
            )
        };
        edges.iter().step_by(edges.len().div_ceil(MOST_TRIES)).filter_map(room_m).fold(0.0, f32::max)
    }
}

fn is_clear_of(corner: Vec3, eyes: [Vec3; 2]) -> bool {
    eyes.iter().all(|eye| eye.xz().distance(corner.xz()) >= LEAST_FROM_CORNER_M)
}
