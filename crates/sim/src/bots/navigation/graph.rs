//! Every place that can be reached from a spawn, found by walking out from there.
//!
//! Places lie where lines along X and Z cross, one above another where the map has levels. The lines run just clear of
//! each solid's sides, so a narrow door is found on a map of any size.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::ground::{Ground, Passage, SAME_LEVEL_M};
use crate::assets::character::Character;
use crate::assets::map::Map;
use crate::game::rules::Rules;
use crate::game::world::World;

const MOST_LINES: usize = 160;
const MOST_PLACES: usize = 100_000;
/// Open ground gets a line about this often, and a vast stretch of it a few.
const OPEN_SPACING_M: f32 = 1.5;
const MOST_OPEN_LINES: f32 = 6.0;
const CLEARANCE_M: f32 = 0.1;
/// In turn around the compass.
const NEIGHBORS: [[isize; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

#[derive(Debug)]
pub struct Graph {
    map: Map,
    character: Character,
    lines: [Vec<f32>; 2],
    /// The places on each crossing of lines.
    crossings: Vec<SmallVec<[u32; 2]>>,
    pub places: Vec<NavNode>,
}

#[derive(Debug)]
pub struct NavNode {
    pub feet: Vec3,
    crossing: [usize; 2],
    /// In the order of [`NEIGHBORS`], and then the diagonal after each.
    pub exits: [Option<(u32, Passage)>; 8],
}

impl Graph {
    /// The bots of a match have a copy of the rules each. They get one graph between them, for as long as any holds it.
    pub fn shared(rules: &Rules, character: &Character) -> Arc<Self> {
        static IN_USE: Mutex<Vec<Weak<Graph>>> = Mutex::new(Vec::new());
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|graph| graph.strong_count() > 0);
        in_use.iter().filter_map(Weak::upgrade).find(|graph| graph.suits(rules, character)).unwrap_or_else(|| {
            let graph = Arc::new(Self::new(rules, character));
            in_use.push(Arc::downgrade(&graph));
            graph
        })
    }

    pub fn suits(&self, rules: &Rules, character: &Character) -> bool {
        let stoop = |character: &Character| character.stoop_m(1.0, 0.0);
        self.map == rules.map
            && self.character.movement == character.movement
            && stoop(&self.character) == stoop(character)
    }

    fn new(rules: &Rules, character: &Character) -> Self {
        let ground = Ground { world: &rules.world, character };
        let clearance_m = character.movement.radius_m + CLEARANCE_M;
        let lines = [0, 2].map(|axis| lines(&rules.world, &rules.map, axis, clearance_m));
        let crossings = vec![SmallVec::new(); lines[0].len() * lines[1].len()];
        let (map, character) = (rules.map.clone(), character.clone());
        let mut graph = Self { map, character, lines, crossings, places: Vec::new() };
        for start in landmarks(&rules.map) {
            for crossing in graph.around(start, 1) {
                graph.reach(&ground, start, crossing);
            }
        }
        let mut next = 0;
        while let Some(&NavNode { feet, crossing: [x, z], .. }) = graph.places.get(next) {
            for (side, [east, south]) in NEIGHBORS.into_iter().enumerate() {
                let neighbor = [x.wrapping_add_signed(east), z.wrapping_add_signed(south)];
                graph.places[next].exits[side] = graph.reach(&ground, feet, neighbor);
            }
            next += 1;
        }
        graph.cut_corners();
        graph
    }

    /// The place that one comes to on `crossing`. It is added if it is new.
    fn reach(&mut self, ground: &Ground, from: Vec3, crossing @ [x, z]: [usize; 2]) -> Option<(u32, Passage)> {
        let to = Vec2::new(*self.lines[0].get(x)?, *self.lines[1].get(z)?);
        let (height, passage) = ground.cross(from, to, Passage::Climb)?;
        let levels = &mut self.crossings[z * self.lines[0].len() + x];
        let known = levels.iter().find(|place| (self.places[**place as usize].feet.y - height).abs() < SAME_LEVEL_M);
        let place = known.copied().or_else(|| {
            let place = Some(self.places.len()).filter(|count| *count < MOST_PLACES)? as u32;
            self.places.push(NavNode { feet: Vec3::new(to.x, height, to.y), crossing, exits: [None; 8] });
            levels.push(place);
            Some(place)
        })?;
        Some((place, passage))
    }

    /// A diagonal is open where both ways around it are a plain walk.
    fn cut_corners(&mut self) {
        for (place, side) in (0..self.places.len()).flat_map(|place| (0..4).map(move |side| (place, side))) {
            let walk = |from: usize, side: usize| {
                self.places[from].exits[side % 4].filter(|(_, passage)| *passage == Passage::Walk)
            };
            let by = |first, second| walk(walk(place, first)?.0 as usize, second);
            self.places[place].exits[4 + side] = by(side, side + 1).filter(|exit| Some(*exit) == by(side + 1, side));
        }
    }

    /// The crossings within `count` lines of a point, to each side.
    fn around(&self, point: Vec3, count: usize) -> impl Iterator<Item = [usize; 2]> + use<> {
        let [across, along] = [0, 1].map(|axis| {
            let after = self.lines[axis].partition_point(|line| *line < point.xz()[axis]);
            after.saturating_sub(count)..(after + count).min(self.lines[axis].len())
        });
        along.flat_map(move |z| across.clone().map(move |x| [x, z]))
    }

    /// The nearest place from which `is_joined` holds, or else the nearest of all those close by.
    pub fn place_near(&self, point: Vec3, is_joined: impl Fn(Vec3) -> bool) -> Option<u32> {
        let levels = |[x, z]: [usize; 2]| self.crossings[z * self.lines[0].len() + x].iter().copied();
        let feet = |place: u32| self.places[place as usize].feet;
        let cost = |place: &u32| ((feet(*place) - point) * Vec3::new(1.0, 3.0, 1.0)).length_squared();
        let mut near: SmallVec<[u32; 32]> = self.around(point, 2).flat_map(levels).collect();
        if near.is_empty() {
            return (0..self.places.len() as u32).min_by(|a, b| cost(a).total_cmp(&cost(b)));
        }
        near.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        near.iter().find(|place| is_joined(feet(**place))).or(near.first()).copied()
    }
}

/// The points that a map's author put on the ground.
pub fn landmarks(map: &Map) -> impl Iterator<Item = Vec3> {
    let spawns = map.spawns.iter().chain(map.bases.iter().flat_map(|base| &base.spawns)).map(|spawn| spawn.position);
    let goals = map.bases.iter().map(|base| base.flag).chain(map.sites.iter().map(|site| site.center));
    spawns.chain(goals).map(Vec3::from)
}

fn lines(world: &World, map: &Map, axis: usize, clearance_m: f32) -> Vec<f32> {
    let solids = world.blocks().iter().chain(world.ramps().iter().map(|ramp| &ramp.bounds));
    let sides = solids.map(|solid| (solid.min[axis], solid.max[axis]));
    let mut wanted: Vec<f32> =
        sides.flat_map(|(min, max)| [min - clearance_m, min.midpoint(max), max + clearance_m]).collect();
    wanted.extend(landmarks(map).map(|point| point[axis]));
    wanted.sort_by(f32::total_cmp);
    let mut closest_m = 2.0 * CLEARANCE_M;
    loop {
        wanted.dedup_by(|next, kept| *next - *kept < closest_m);
        let filled = wanted.windows(2).flat_map(|ends| {
            let (from, gap) = (ends[0], ends[1] - ends[0]);
            let parts = (gap / OPEN_SPACING_M.max(closest_m * 2.0)).ceil().min(MOST_OPEN_LINES);
            (0..parts as u32).map(move |part| from + gap * part as f32 / parts)
        });
        let lines: Vec<f32> = filled.chain(wanted.last().copied()).collect();
        if lines.len() <= MOST_LINES {
            return lines;
        }
        closest_m *= 1.25;
    }
}
