//! Groups boxes into a tree with eight children to a node. `obvhs` builds a binary tree, and its nodes are joined here in
//! the way that leaves a random line the fewest tests, by the method of Ylitie, Karras and Laine (2017).

use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::reinsertion::ReinsertionOptimizer;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};
use smallvec::{SmallVec, smallvec};

pub const LANES: usize = 8;
/// About this many nodes are tried in a better place: all of a small tree, and the largest of a large one.
const REINSERTED: f32 = 120_000.0;

pub struct Grouping {
    binary: Bvh2,
    /// For each node, and each number of lanes from 1 that it may take: how many of them go to its first child, or 0 if
    /// it stays whole. A node that stays whole is a leaf if its first entry is 0, and otherwise a fork of its own, whose
    /// first child gets that many lanes.
    cuts: Vec<[u8; LANES]>,
}

impl Grouping {
    pub const ROOT: usize = 0;

    /// A leaf gets at most `leaf_size` of the boxes, of which there is at least one.
    pub fn new(boxes: Vec<Aabb>, leaf_size: usize) -> Self {
        let items = (0..boxes.len() as u32).collect();
        let mut binary = PlocBuilder::with_capacity(boxes.len()).build(
            PlocSearchDistance::Medium,
            &boxes,
            items,
            SortPrecision::U64,
            2,
        );
        drop(boxes);
        let share = (REINSERTED / binary.nodes.len() as f32).min(1.0);
        ReinsertionOptimizer::default().run(&mut binary, share, None);
        let mut grouping = Self { cuts: vec![[0; LANES]; binary.nodes.len()], binary };
        grouping.choose_cuts(leaf_size);
        grouping
    }

    /// A test of a fork and one of a leaf cost about the same, and a line meets a box in proportion to its area.
    fn choose_cuts(&mut self, leaf_size: usize) {
        let parents_first: Vec<u32> = self.under(Self::ROOT).map(|node| node as u32).collect();
        // For each subtree whose parent is yet to come: its count of boxes, and its cost in each number of lanes.
        let mut done: Vec<(usize, [f32; LANES])> = Vec::new();
        for node in parents_first.into_iter().rev().map(|node| node as usize) {
            let area = self.bounds(node).half_area();
            if self.binary.nodes[node].is_leaf() {
                done.push((1, [area; LANES]));
                continue;
            }
            let [first, second] = [(); 2].map(|()| done.pop().expect("children come before their parent"));
            let cheapest = |lanes: usize| {
                let cuts = (1..lanes).map(|cut| (first.1[cut - 1] + second.1[lanes - cut - 1], cut as u8));
                cuts.fold((f32::INFINITY, 1), |best, cut| if cut.0 < best.0 { cut } else { best })
            };
            let (count, (below, cut)) = (first.0 + second.0, cheapest(LANES));
            let (whole, cut) = if count <= leaf_size { (area, 0) } else { (area + below, cut) };
            let (mut costs, cuts) = ([whole; LANES], &mut self.cuts[node]);
            cuts[0] = cut;
            for lanes in 2..=LANES {
                let split = cheapest(lanes);
                (costs[lanes - 1], cuts[lanes - 1]) = if split.0 < whole { split } else { (whole, 0) };
            }
            done.push((count, costs));
        }
    }

    pub fn bounds(&self, node: usize) -> &Aabb {
        self.binary.nodes[node].aabb()
    }

    pub fn is_leaf(&self, node: usize) -> bool {
        self.cuts[node][0] == 0
    }

    /// The nodes that share a fork in the place of `node`. A leaf is its own only child.
    pub fn children(&self, node: usize) -> SmallVec<[usize; LANES]> {
        let (mut children, mut waiting) = (SmallVec::new(), vec![(node, LANES, self.cuts[node][0])]);
        while let Some((node, lanes, cut)) = waiting.pop() {
            if cut == 0 {
                children.push(node);
                continue;
            }
            let first = self.binary.nodes[node].first_index as usize;
            for (child, lanes) in [(first, usize::from(cut)), (first + 1, lanes - usize::from(cut))] {
                waiting.push((child, lanes, if lanes == 1 { 0 } else { self.cuts[child][lanes - 1] }));
            }
        }
        children
    }

    /// The indices of the boxes under `node`.
    pub fn items(&self, node: usize) -> impl Iterator<Item = u32> {
        let leaves = self.under(node).map(|node| &self.binary.nodes[node]).filter(|node| node.is_leaf());
        leaves.map(|leaf| self.binary.primitive_indices[leaf.first_index as usize])
    }

    /// `node`, all under its first child, and then all under its second.
    fn under(&self, node: usize) -> impl Iterator<Item = usize> {
        let mut waiting: SmallVec<[usize; LANES]> = smallvec![node];
        std::iter::from_fn(move || {
            let node = waiting.pop()?;
            if !self.binary.nodes[node].is_leaf() {
                let first = self.binary.nodes[node].first_index as usize;
                waiting.extend([first + 1, first]);
            }
            Some(node)
        })
    }
}
