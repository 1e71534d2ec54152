//! Spawns, bases and bomb sites for a level that does not name its own.

use std::collections::VecDeque;

use glam::{Vec3, Vec3Swizzles};
use hitlab_sim::assets::map::{Base, Map, Site, Spawn};
use hitlab_sim::bots::navigation::{Graph, Ground, Passage};
use hitlab_sim::game::angles::Angles;

use super::footing::sees_only_backs;

const MOST_SPAWNS: usize = 16;
const SPAWNS_PER_BASE: usize = 8;
const CLOSEST_SPAWNS_M: f32 = 1.5;
/// A ledge that is smaller than this gets no spawn.
const SMALLEST_FLOOR_M2: f32 = 12.0;
/// An area that is smaller than this share of the largest is not where the game is played.
const LEAST_SHARE: f32 = 0.25;
/// Bomb sites lie between these shares of the way from the attackers to the defenders.
const SITES_ALONG: std::ops::Range<f32> = 0.55..0.8;
/// How many of an area's places are asked what is around them.
const SAMPLES: usize = 64;

/// Places within which one can get from any to any other.
pub struct PlayArea<'a> {
    graph: &'a Graph,
    ground: &'a Ground<'a>,
    places: Vec<u32>,
    pub area_m2: f32,
}

impl<'a> PlayArea<'a> {
    /// The area that holds most of `named`, or else the largest that is neither a roof nor inside a solid.
    pub fn choose(graph: &'a Graph, ground: &'a Ground<'a>, named: &[Vec3]) -> Option<Self> {
        let area = |places: Vec<u32>| Self { graph, ground, area_m2: area_m2(graph, &places), places };
        let mut areas: Vec<Self> = graph.regions(Passage::Climb).into_iter().map(area).collect();
        areas.sort_by(|a, b| b.area_m2.total_cmp(&a.area_m2));
        let named: Vec<u32> = named.iter().filter_map(|point| graph.place_near(*point, |_| true, |_| true)).collect();
        if !named.is_empty() {
            let held = |area: &Self| area.places.iter().filter(|place| named.contains(place)).count();
            return areas.into_iter().rev().max_by_key(held);
        }
        let mut open = areas.into_iter().filter(|area| !area.is_in_a_solid()).peekable();
        let least_m2 = open.peek()?.area_m2 * LEAST_SHARE;
        let mut large: Vec<Self> = open.take_while(|area| area.area_m2 >= least_m2).collect();
        let played = large.iter().position(|area| !large.iter().any(|other| area.is_roof_of(other)));
        Some(large.swap_remove(played.unwrap_or(0)))
    }

    fn samples(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.places.iter().step_by(self.places.len().div_ceil(SAMPLES)).map(|place| self.graph.feet(*place))
    }

    /// A floor goes on under whatever stands on it, and from there one sees only the backs of faces.
    fn is_in_a_solid(&self) -> bool {
        let ways = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z, Vec3::Y];
        let looks = self.samples().flat_map(|feet| ways.map(|way| (feet, way)));
        sees_only_backs(self.ground.world, looks, f32::MAX)
    }

    /// It lies under the open sky, and the middle of `other` lies below and within it.
    fn is_roof_of(&self, other: &Self) -> bool {
        let middle = |area: &Self| area.samples().sum::<Vec3>() / area.samples().count() as f32;
        let (below, plan) = (middle(other), self.samples().map(|feet| feet.xz()));
        let is_within = [0, 1].into_iter().all(|axis| {
            plan.clone().any(|feet| feet[axis] < below.xz()[axis])
                && plan.clone().any(|feet| feet[axis] > below.xz()[axis])
        });
        let covered =
            self.samples().filter(|feet| self.ground.world.first_hit(*feet + Vec3::Y, Vec3::Y, f32::MAX).is_some());
        is_within
            && middle(self).y > below.y + self.ground.character.movement.height_m
            && covered.count() * 4 <= self.samples().count()
    }

    /// Gives `map` its spawns, two bases and two sites. `ends` are where the bases are to be, if that is known.
    pub fn furnish(&self, map: &mut Map, ends: [Option<Vec3>; 2]) {
        let roomy = self.roomy();
        let spread = self.far_apart(&roomy, MOST_SPAWNS);
        map.spawns = spread.iter().map(|place| self.spawn(*place)).collect();
        let nearest = |point: Vec3| self.graph.place_near(point, |place| roomy.binary_search(place).is_ok(), |_| true);
        let [first, second] = [0, 1].map(|team| ends[team].and_then(nearest).unwrap_or(spread[team % spread.len()]));
        let strides = [first, second].map(|end| self.strides_from(end));
        let base = |end: u32, strides: &[u32]| {
            let mut near = roomy.clone();
            near.sort_by_key(|place| strides[*place as usize]);
            let mut taken = vec![end];
            for place in near {
                let is_free = taken.iter().all(|other| self.apart_m(place, *other) >= CLOSEST_SPAWNS_M);
                taken.extend(is_free.then_some(place));
                if taken.len() > SPAWNS_PER_BASE {
                    break;
                }
            }
            let spawns = taken[usize::from(taken.len() > 1)..].iter().map(|place| self.spawn(*place)).collect();
            Base { flag: rounded(self.graph.feet(end)), spawns }
        };
        map.bases = vec![base(first, &strides[0]), base(second, &strides[1])];
        let is_along = |place: &u32| {
            let [from, to] = [0, 1].map(|team| strides[team][*place as usize] as f32);
            SITES_ALONG.contains(&(from / (from + to)))
        };
        let along: Vec<u32> = roomy.iter().copied().filter(is_along).collect();
        let site = |place: u32| Site { center: rounded(self.graph.feet(place)), ..Site::default() };
        map.sites = self.far_apart(if along.is_empty() { &roomy } else { &along }, 2).into_iter().map(site).collect();
    }

    /// In order, its places on flat ground with room all around. A cramped area gives all that it has.
    fn roomy(&self) -> Vec<u32> {
        let mut on_a_floor = vec![false; self.graph.places.len()];
        let floors = self
            .graph
            .regions(Passage::Walk)
            .into_iter()
            .filter(|floor| area_m2(self.graph, floor) >= SMALLEST_FLOOR_M2);
        floors.flatten().for_each(|place| on_a_floor[place as usize] = true);
        let is_roomy = |place: &u32| {
            let (exits, height) = (&self.graph.places[*place as usize].exits, self.graph.feet(*place).y);
            let is_flat = |(to, passage): &&(u32, Passage)| {
                *passage == Passage::Walk && (self.graph.feet(*to).y - height).abs() < 0.2
            };
            on_a_floor[*place as usize] && exits.iter().filter(is_flat).count() >= 8
        };
        let mut roomy: Vec<u32> = self.places.iter().copied().filter(is_roomy).collect();
        if roomy.len() < 2 * MOST_SPAWNS {
            roomy.clone_from(&self.places);
        }
        roomy.sort_unstable();
        roomy
    }

    /// Height counts double, so that every floor gets its share.
    fn apart_m(&self, a: u32, b: u32) -> f32 {
        ((self.graph.feet(a) - self.graph.feet(b)) * Vec3::new(1.0, 2.0, 1.0)).length()
    }

    /// At least one of `places`, each as far as can be from those before it.
    fn far_apart(&self, places: &[u32], most: usize) -> Vec<u32> {
        let mut nearest_m: Vec<f32> = places.iter().map(|place| self.apart_m(*place, places[0])).collect();
        let mut chosen = Vec::new();
        while chosen.len() < most {
            let furthest = (0..places.len()).max_by(|a, b| nearest_m[*a].total_cmp(&nearest_m[*b]));
            let Some(furthest) = furthest.filter(|index| chosen.is_empty() || nearest_m[*index] >= CLOSEST_SPAWNS_M)
            else {
                break;
            };
            for (nearest_m, place) in nearest_m.iter_mut().zip(places) {
                let apart_m = self.apart_m(*place, places[furthest]);
                *nearest_m = if chosen.is_empty() { apart_m } else { nearest_m.min(apart_m) };
            }
            chosen.push(places[furthest]);
        }
        chosen
    }

    /// For each place of the graph, how many others lie on the way there.
    fn strides_from(&self, start: u32) -> Vec<u32> {
        let (mut strides, mut waiting) = (vec![u32::MAX; self.graph.places.len()], VecDeque::from([start]));
        strides[start as usize] = 0;
        while let Some(place) = waiting.pop_front() {
            for (next, _) in &self.graph.places[place as usize].exits {
                if strides[*next as usize] == u32::MAX {
                    strides[*next as usize] = strides[place as usize] + 1;
                    waiting.push_back(*next);
                }
            }
        }
        strides
    }

    /// It faces the longest walk.
    fn spawn(&self, place: u32) -> Spawn {
        let feet = self.graph.feet(place);
        let open_m = |yaw_deg: &i16| {
            let way = Angles::new(f32::from(*yaw_deg), 0.0).direction();
            (1..=10)
                .take_while(|count| {
                    self.ground.cross(feet, (feet + way * 2.0 * *count as f32).xz(), Passage::Walk).is_some()
                })
                .count()
        };
        let yaw_deg = (-3..=4).map(|eighth| eighth * 45).max_by_key(open_m).map_or(0.0, f32::from);
        Spawn { position: rounded(feet), yaw_deg }
    }
}

fn area_m2(graph: &Graph, places: &[u32]) -> f32 {
    places.iter().map(|place| f64::from(graph.places[*place as usize].area_m2)).sum::<f64>() as f32
}

/// To millimeters, for the file.
pub fn rounded(point: Vec3) -> [f32; 3] {
    point.to_array().map(|meters| (meters * 1000.0).round() / 1000.0 + 0.0)
}
