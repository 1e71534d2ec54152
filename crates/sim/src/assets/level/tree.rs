//! The broad phase over any list of boxes. `obvhs` builds the tree; here its nodes are joined four to a node, so that
//! one SIMD test covers them, and are walked without ever rounding a hit away.

use glam::{Vec3, Vec4};
use obvhs::aabb::Aabb;
use obvhs::bvh2::reinsertion::ReinsertionOptimizer;
use obvhs::bvh2::{Bvh2, leaf_collapser};
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};
use smallvec::SmallVec;

const LANES: usize = 4;
/// Marks a child that is a leaf.
const LEAF: u32 = 1 << 31;
const UNUSED: u32 = u32::MAX;
/// Boxes are grown by this, and distances by [`SLACK`], to cover the rounding of the tests within them.
const PADDING_M: f32 = 0.001;
const SLACK: f32 = 1.0 + 8.0 * f32::EPSILON;
/// The share of nodes that are tried in a better place.
const REINSERTED: f32 = 0.05;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BoxTree {
    forks: Vec<Fork>,
    leaves: Vec<[u32; LANES]>,
}

#[derive(Clone, Debug, PartialEq)]
#[repr(align(64))]
struct Fork {
    /// The children's least X, Y and Z, and then their greatest.
    planes: [Vec4; 6],
    children: [u32; LANES],
}

impl Fork {
    const EMPTY: Self = {
        let (least, greatest) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
        Self { planes: [least, least, least, greatest, greatest, greatest], children: [UNUSED; LANES] }
    };
}

impl BoxTree {
    /// Each box is its least and its greatest corner.
    pub fn new(boxes: impl Iterator<Item = [Vec3; 2]>) -> Self {
        let boxes: Vec<_> =
            boxes.map(|[min, max]| Aabb::new((min - PADDING_M).into(), (max + PADDING_M).into())).collect();
        if boxes.is_empty() {
            return Self::default();
        }
        let items = (0..boxes.len() as u32).collect();
        let mut binary = PlocBuilder::with_capacity(boxes.len()).build(
            PlocSearchDistance::Low,
            &boxes,
            items,
            SortPrecision::U64,
            2,
        );
        drop(boxes);
        ReinsertionOptimizer::default().run(&mut binary, REINSERTED, None);
        leaf_collapser::collapse(&mut binary, LANES as u32, LANES as f32);
        Self::widened(&binary)
    }

    fn widened(binary: &Bvh2) -> Self {
        let mut tree = Self { forks: vec![Fork::EMPTY], leaves: Vec::new() };
        let mut waiting = vec![(0, &binary.nodes[0])];
        while let Some((fork, node)) = waiting.pop() {
            let mut children: SmallVec<[_; LANES]> = smallvec::smallvec![node];
            while children.len() < LANES {
                let area = |lane: &usize| children[*lane].aabb().half_area();
                let inner = (0..children.len()).filter(|lane| !children[*lane].is_leaf());
                let Some(largest) = inner.max_by(|a, b| area(a).total_cmp(&area(b))) else { break };
                let first = children.swap_remove(largest).first_index as usize;
                children.extend(&binary.nodes[first..first + 2]);
            }
            for (lane, child) in children.into_iter().enumerate() {
                for axis in 0..3 {
                    tree.forks[fork].planes[axis][lane] = child.aabb().min[axis];
                    tree.forks[fork].planes[axis + 3][lane] = child.aabb().max[axis];
                }
                tree.forks[fork].children[lane] = if child.is_leaf() {
                    let items = &binary.primitive_indices[child.first_index as usize..][..child.prim_count as usize];
                    tree.leaves.push(std::array::from_fn(|lane| items.get(lane).copied().unwrap_or(UNUSED)));
                    (tree.leaves.len() - 1) as u32 | LEAF
                } else {
                    waiting.push((tree.forks.len(), child));
                    tree.forks.push(Fork::EMPTY);
                    (tree.forks.len() - 1) as u32
                };
            }
        }
        tree
    }

    pub fn leaf_count(&self) -> usize {
        self.leaves.len()
    }

    /// The indices of the one to four boxes in a leaf.
    pub fn items(&self, leaf: usize) -> impl Iterator<Item = usize> + use<> {
        self.leaves[leaf].into_iter().take_while(|item| *item != UNUSED).map(|item| item as usize)
    }

    /// Visits every leaf that overlaps the box from `min` to `max`.
    pub fn within(&self, min: Vec3, max: Vec3, mut visit: impl FnMut(usize)) {
        let mut waiting = SmallVec::<[u32; 64]>::new();
        let mut next = self.forks.first();
        while let Some(Fork { planes, children }) = next {
            let overlap = |axis: usize| {
                planes[axis].cmple(Vec4::splat(max[axis])) & planes[axis + 3].cmpge(Vec4::splat(min[axis]))
            };
            for lane in lanes((overlap(0) & overlap(1) & overlap(2)).bitmask()) {
                match children[lane] {
                    UNUSED => {}
                    leaf if leaf & LEAF != 0 => visit((leaf ^ LEAF) as usize),
                    fork => waiting.push(fork),
                }
            }
            next = waiting.pop().map(|fork| &self.forks[fork as usize]);
        }
    }

    /// Visits the leaves that a line passes within `reach`, nearer ones first. `visit` returns how far the line still
    /// reaches; less than zero ends the walk.
    #[inline]
    pub fn along(&self, origin: Vec3, direction: Vec3, mut reach: f32, mut visit: impl FnMut(usize, f32) -> f32) {
        if self.forks.is_empty() || !(origin + direction).is_finite() {
            return;
        }
        let inverse = finite_inverse(direction);
        let [entry, exit] =
            [[0, 3], [3, 0]].map(|sides| [0, 1, 2].map(|axis| axis + sides[usize::from(inverse[axis] < 0.0)]));
        let [origin, inverse] = [origin, inverse].map(|vector| vector.to_array().map(Vec4::splat));
        let mut waiting = SmallVec::<[(u32, f32); 48]>::new();
        let mut node = 0;
        loop {
            if node & LEAF == 0 {
                let Fork { planes, children } = &self.forks[node as usize];
                let at = |sides: [usize; 3], axis: usize| (planes[sides[axis]] - origin[axis]) * inverse[axis];
                let enters = at(entry, 0).max(at(entry, 1)).max(at(entry, 2).max(Vec4::ZERO));
                let leaves = at(exit, 0).min(at(exit, 1)).min(at(exit, 2).min(Vec4::splat(reach)));
                let (mut met, enters) = (lanes(enters.cmple(leaves * SLACK).bitmask()), enters.to_array());
                if let Some(first) = met.next() {
                    let mut nearest = (children[first], enters[first]);
                    for lane in met {
                        let other = (children[lane], enters[lane]);
                        waiting.push(if other.1 < nearest.1 { std::mem::replace(&mut nearest, other) } else { other });
                    }
                    node = nearest.0;
                    continue;
                }
            } else {
                reach = visit((node ^ LEAF) as usize, reach);
                if reach < 0.0 {
                    return;
                }
            }
            node = loop {
                let Some((next, enters)) = waiting.pop() else { return };
                if enters <= reach * SLACK {
                    break next;
                }
            };
        }
    }
}

/// The places of a SIMD mask's set bits.
#[inline]
pub(super) fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize % LANES)?;
        mask &= mask - 1;
        Some(lane)
    })
}

/// A huge finite inverse keeps 0 × ∞ out of the test for a line that runs along a face.
#[inline]
pub fn finite_inverse(direction: Vec3) -> Vec3 {
    direction.recip().clamp(Vec3::splat(-1e30), Vec3::splat(1e30))
}
