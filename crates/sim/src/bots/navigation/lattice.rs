//! The graph of a map of blocks: every place that can be reached from a spawn, found by walking out from there.
//!
//! Its lines run just clear of each solid's sides, so a narrow door is found at once on a floor of any size.

use glam::{Vec2, Vec3};

use super::graph::{COMPASS, Graph, NavNode, landmarks};
use super::ground::{Ground, Passage, SAME_LEVEL_M};
use crate::assets::map::Map;
use crate::game::world::World;

const MOST_LINES: usize = 160;
const MOST_PLACES: usize = 100_000;
/// Open ground gets a line about this often, and a vast stretch of it a few.
const OPEN_SPACING_M: f32 = 1.5;
const MOST_OPEN_LINES: f32 = 6.0;
const CLEARANCE_M: f32 = 0.1;

pub fn graph(ground: &Ground, map: &Map) -> Graph {
    let clearance_m = ground.character.movement.radius_m + CLEARANCE_M;
    let mut graph = Graph::new([0, 2].map(|axis| lines(ground.world, map, axis, clearance_m)));
    for start in landmarks(map) {
        for crossing in graph.around(start, 1) {
            reach(&mut graph, ground, start, crossing);
        }
    }
    let mut sides = Vec::new();
    while let Some(&NavNode { feet, crossing: [x, z], .. }) = graph.places.get(sides.len()) {
        let neighbors = COMPASS.map(|[east, south]| [x.wrapping_add_signed(east), z.wrapping_add_signed(south)]);
        sides.push(neighbors.map(|neighbor| reach(&mut graph, ground, feet, neighbor)));
    }
    for (index, place) in graph.places.iter_mut().enumerate() {
        // A diagonal is open where both ways around it are a plain walk.
        let walk = |from: usize, side: usize| sides[from][side % 4].filter(|(_, passage)| *passage == Passage::Walk);
        let by = |first, second| walk(walk(index, first)?.0 as usize, second);
        let diagonals = (0..4).map(|side| by(side, side + 1).filter(|exit| Some(*exit) == by(side + 1, side)));
        place.exits = sides[index].into_iter().chain(diagonals).flatten().collect();
    }
    graph
}

/// The place that one comes to on `crossing`. It is added if it is new.
fn reach(graph: &mut Graph, ground: &Ground, from: Vec3, crossing @ [x, z]: [usize; 2]) -> Option<(u32, Passage)> {
    let to = Vec2::new(*graph.lines[0].get(x)?, *graph.lines[1].get(z)?);
    let (height, passage) = ground.cross(from, to, Passage::Climb)?;
    let known = graph.at(crossing).iter().copied().find(|place| (graph.feet(*place).y - height).abs() < SAME_LEVEL_M);
    let has_room = graph.places.len() < MOST_PLACES;
    let place = known.or_else(|| has_room.then(|| graph.add(Vec3::new(to.x, height, to.y), crossing, 0.0)))?;
    Some((place, passage))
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
