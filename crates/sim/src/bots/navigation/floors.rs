//! A graph over every floor of a world: a place on each patch, joined wherever the body's own box gets through.

use std::collections::VecDeque;

use glam::{Vec3, Vec3Swizzles};

use super::graph::{COMPASS, Graph};
use super::ground::{DEEPEST_DROP_M, Ground, Passage};
use super::voxels::{CELLS, SIDE, Voxels};
use crate::game::world::Slab;

/// A way ends at a place if it comes this near to its height.
const SAME_HEIGHT_M: f32 = 0.1;
/// A ledge and its foot are no more than this many patches apart.
const LEDGE_COLUMNS: isize = 3;

struct FloorSurvey<'a> {
    ground: &'a Ground<'a>,
    voxels: Voxels,
    graph: Graph,
    /// The patch and the cell of each of the first places. Later ones are turns on the way between two.
    homes: Vec<(usize, usize)>,
}

pub fn graph(ground: &Ground, bounds: &Slab) -> Graph {
    let voxels = Voxels::new(ground, bounds);
    let lines = [0, 1].map(|axis| (0..voxels.columns[axis]).map(|column| voxels.line(axis, column)).collect());
    let mut survey = FloorSurvey { ground, voxels, graph: Graph::new(lines), homes: Vec::new() };
    (0..survey.voxels.patches.len()).for_each(|patch| survey.settle(patch));
    let places = 0..survey.homes.len() as u32;
    places.clone().for_each(|place| survey.join_neighbors(place));
    places.clone().for_each(|place| survey.join_by_turns(place));
    places.for_each(|place| survey.join_ledges(place));
    survey.graph
}

impl FloorSurvey<'_> {
    /// Puts a place on the best cell of a patch that the body fits on.
    fn settle(&mut self, index: usize) {
        let patch = &self.voxels.patches[index];
        let cells = patch.cells();
        // On a flight of stairs the box rests more than a step above the floor under its middle.
        let rises_m = [self.ground.step_m(), self.highest_rest_m()];
        let mut tries = rises_m.into_iter().flat_map(|rise_m| cells.iter().map(move |cell| (*cell, rise_m)));
        let fit = |(cell, rise_m)| Some((cell, self.ground.rest(self.voxels.point(patch, cell), rise_m)?));
        if let Some((cell, feet)) = tries.find_map(fit) {
            self.graph.add(feet, patch.column, cells.len() as f32 * self.voxels.cell_m * self.voxels.cell_m);
            self.homes.push((index, cell));
        }
    }

    fn highest_rest_m(&self) -> f32 {
        self.ground.step_m() + 1.5 * self.ground.character.movement.radius_m
    }

    fn passage(&self, from: Vec3, to: Vec3, hardest: Passage) -> Option<Passage> {
        let (height, passage) = self.ground.cross(from, to.xz(), hardest)?;
        // A bot jumps only toward what is above it, so it vaults no railing.
        let is_vault = passage == Passage::Climb && to.y < from.y + self.ground.step_m();
        ((height - to.y).abs() < SAME_HEIGHT_M && !is_vault).then_some(passage)
    }

    fn join(&mut self, from: u32, to: u32, hardest: Passage) -> bool {
        let passage = self.passage(self.graph.feet(from), self.graph.feet(to), hardest);
        self.graph.places[from as usize].exits.extend(passage.map(|passage| (to, passage)));
        passage.is_some()
    }

    /// The patches' places `offset` columns away, within `rise_m` of the height of `place`.
    fn beside(&self, place: u32, offset: [isize; 2], rise_m: std::ops::Range<f32>) -> Vec<u32> {
        let is_patch = |other: &u32| (*other as usize) < self.homes.len();
        let in_reach = |other: &u32| rise_m.contains(&(self.graph.feet(*other).y - self.graph.feet(place).y));
        self.graph.beside(place, offset).iter().copied().filter(is_patch).filter(in_reach).collect()
    }

    fn neighbors(&self, place: u32, offset: [isize; 2]) -> Vec<u32> {
        let rise_m = self.ground.step_m() + 2.0 * SIDE as f32 * self.voxels.cell_m;
        self.beside(place, offset, -rise_m..rise_m)
    }

    fn join_neighbors(&mut self, place: u32) {
        for offset in (-1..=1).flat_map(|x| (-1..=1).map(move |z| [x, z])).filter(|offset| *offset != [0, 0]) {
            for other in self.neighbors(place, offset) {
                self.join(place, other, Passage::Crouch);
            }
        }
    }

    /// Where the straight line between two patches clips a door frame, their cells give a way with a turn or two in it.
    fn join_by_turns(&mut self, place: u32) {
        for (offset, other) in [[1, 0], [0, 1]]
            .map(|offset| (offset, self.neighbors(place, offset)))
            .into_iter()
            .flat_map(|(offset, others)| others.into_iter().map(move |other| (offset, other)))
        {
            let exits = |from: u32| self.graph.places[from as usize].exits.iter().map(|(to, _)| *to);
            let is_near = |from: u32, to: u32| exits(from).any(|next| next == to || exits(next).any(|last| last == to));
            if is_near(place, other) && is_near(other, place) {
                continue;
            }
            let Some(turns) = self.cell_way([place, other], offset).and_then(|way| self.turns(&way)) else { continue };
            let column = self.voxels.patches[self.homes[place as usize].0].column;
            let turns: Vec<u32> = turns.into_iter().map(|feet| self.graph.add(feet, column, 0.0)).collect();
            for pair in [&[place], &turns[..], &[other]].concat().windows(2) {
                self.join(pair[0], pair[1], Passage::Crouch);
                self.join(pair[1], pair[0], Passage::Crouch);
            }
        }
    }

    /// The shortest way between two places, over the cells of their two patches that the body fits on.
    fn cell_way(&self, ends: [u32; 2], offset: [isize; 2]) -> Option<Vec<Vec3>> {
        let homes = ends.map(|place| self.homes[place as usize]);
        let [start, goal] = [homes[0].1, CELLS + homes[1].1];
        let side = SIDE as isize;
        let index_at = |[x, z]: [isize; 2]| {
            let within =
                |[x, z]: [isize; 2]| ((0..side).contains(&x) && (0..side).contains(&z)).then_some(z * side + x);
            let second = || Some(within([x - offset[0] * side, z - offset[1] * side])? + CELLS as isize);
            within([x, z]).or_else(second).map(|index| index as usize)
        };
        let mut reached: [Option<(Vec3, usize)>; 2 * CELLS] = [None; _];
        reached[start] = Some((self.graph.feet(ends[0]), start));
        let mut waiting = VecDeque::from([([start % SIDE, start / SIDE].map(|along| along as isize), start)]);
        while let Some(([x, z], index)) = waiting.pop_front().filter(|_| reached[goal].is_none()) {
            let (feet, _) = reached[index]?;
            for next in COMPASS.map(|[east, south]| [x + east, z + south]) {
                let Some(next_index) = index_at(next).filter(|index| reached[*index].is_none()) else { continue };
                let (patch, cell) = (&self.voxels.patches[homes[next_index / CELLS].0], next_index % CELLS);
                let to = self.voxels.point(patch, cell);
                if let Some((height, _)) =
                    patch.has(cell).then(|| self.ground.cross(feet, to.xz(), Passage::Crouch)).flatten()
                {
                    reached[next_index] = Some((to.with_y(height), index));
                    waiting.push_back((next, next_index));
                }
            }
        }
        let back = std::iter::successors(Some(goal), |index| {
            reached[*index].map(|(_, from)| from).filter(|_| *index != start)
        });
        let mut way: Vec<Vec3> = back.map(|index| Some(reached[index]?.0)).collect::<Option<_>>()?;
        way.reverse();
        ((way.last()?.y - self.graph.feet(ends[1]).y).abs() < SAME_HEIGHT_M).then_some(way)
    }

    /// The fewest points within a way, between which one can go straight in both directions.
    fn turns(&self, mut way: &[Vec3]) -> Option<Vec<Vec3>> {
        let mut turns = Vec::new();
        loop {
            let is_open = |to: &Vec3| {
                self.passage(way[0], *to, Passage::Crouch).is_some()
                    && self.passage(*to, way[0], Passage::Crouch).is_some()
            };
            way = &way[1 + way[1..].iter().rposition(is_open)?..];
            if way.len() == 1 {
                return Some(turns);
            }
            turns.push(way[0]);
        }
    }

    /// Toward each side on which the floor ends, the nearest place that a drop or a climb leads to.
    fn join_ledges(&mut self, place: u32) {
        for offset in COMPASS {
            let exits = &self.graph.places[place as usize].exits;
            if self.graph.beside(place, offset).iter().any(|other| exits.iter().any(|(to, _)| to == other)) {
                continue;
            }
            let rise_m = -DEEPEST_DROP_M..self.ground.climb_m() + SAME_HEIGHT_M;
            let others: Vec<u32> = (1..=LEDGE_COLUMNS)
                .flat_map(|count| self.beside(place, offset.map(|way| way * count), rise_m.clone()))
                .collect();
            others.into_iter().any(|other| self.join(place, other, Passage::Climb));
        }
    }
}
