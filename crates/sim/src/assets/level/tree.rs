//! The broad phase over any list of boxes: a tree with eight children to a node, walked without ever rounding a hit away.
//!
//! A line is tested with the processor's widest instructions. None of them fuses a product with a sum, so every processor
//! computes the same numbers and visits the same leaves in the same order.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::{Vec3, Vec3A, Vec4};
use obvhs::aabb::Aabb;
use smallvec::SmallVec;

use super::grouping::Grouping;
pub(super) use super::grouping::LANES;

/// Marks a child that is a leaf.
const LEAF: u32 = 1 << 31;
const UNUSED: u32 = u32::MAX;
/// Boxes are grown by this, and distances by [`SLACK`], to cover the rounding of the tests within them.
const PADDING_M: f32 = 0.001;
const SLACK: f32 = 1.0 + 8.0 * f32::EPSILON;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BoxTree {
    forks: Vec<Fork>,
    leaves: Vec<[u32; LANES]>,
    /// The most nodes that a walk can leave waiting.
    most_waiting: usize,
}

#[derive(Clone, Debug, PartialEq)]
#[repr(C, align(64))]
struct Fork {
    /// The children's least X, Y and Z, and then their greatest.
    planes: [[f32; LANES]; 6],
    children: [u32; LANES],
}

impl Fork {
    const EMPTY: Self = {
        let (least, greatest) = ([f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]);
        Self { planes: [least, least, least, greatest, greatest, greatest], children: [UNUSED; LANES] }
    };
}

impl BoxTree {
    /// Each box is its least and its greatest corner. A leaf has at most `leaf_size` of them, from 1 to 8.
    pub fn new(boxes: impl Iterator<Item = [Vec3; 2]>, leaf_size: usize) -> Self {
        let boxes: Vec<_> =
            boxes.map(|[min, max]| Aabb::new((min - PADDING_M).into(), (max + PADDING_M).into())).collect();
        if boxes.is_empty() {
            return Self::default();
        }
        let (grouping, mut tree) =
            (Grouping::new(boxes, leaf_size), Self { forks: vec![Fork::EMPTY], ..Self::default() });
        let mut waiting = vec![(0, Grouping::ROOT, 0)];
        while let Some((fork, node, passed)) = waiting.pop() {
            let children = grouping.children(node);
            let passed = passed + children.len() - 1;
            tree.most_waiting = tree.most_waiting.max(passed);
            for (lane, child) in children.into_iter().enumerate() {
                for axis in 0..3 {
                    tree.forks[fork].planes[axis][lane] = grouping.bounds(child).min[axis];
                    tree.forks[fork].planes[axis + 3][lane] = grouping.bounds(child).max[axis];
                }
                tree.forks[fork].children[lane] = if grouping.is_leaf(child) {
                    let mut items = grouping.items(child);
                    tree.leaves.push(std::array::from_fn(|_| items.next().unwrap_or(UNUSED)));
                    (tree.leaves.len() - 1) as u32 | LEAF
                } else {
                    waiting.push((tree.forks.len(), child, passed));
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

    /// The indices of the boxes in a leaf.
    pub fn items(&self, leaf: usize) -> impl Iterator<Item = usize> {
        self.leaves[leaf].iter().take_while(|item| **item != UNUSED).map(|item| *item as usize)
    }

    /// Visits every leaf that overlaps the box from `min` to `max`.
    pub fn within(&self, min: Vec3, max: Vec3, mut visit: impl FnMut(usize)) {
        let mut waiting = SmallVec::<[u32; 64]>::new();
        let mut next = self.forks.first();
        while let Some(Fork { planes, children }) = next {
            let plane = |side: usize, first: usize| Vec4::from_slice(&planes[side][first..]);
            for lane in lanes(by_halves(min, max, |axis, first| [plane(axis, first), plane(axis + 3, first)])) {
                match children[lane] {
                    UNUSED => {}
                    leaf if leaf & LEAF != 0 => visit((leaf ^ LEAF) as usize),
                    fork => waiting.push(fork),
                }
            }
            next = waiting.pop().map(|fork| &self.forks[fork as usize]);
        }
    }

    /// Asks `test` about the index of each box in the leaves that a line passes within `reach`, until it says yes.
    #[inline]
    pub fn any_along(&self, origin: Vec3, direction: Vec3, reach: f32, mut test: impl FnMut(usize) -> bool) -> bool {
        let mut found = false;
        if !self.forks.is_empty() {
            dispatch!(Level::new(), simd => self.along(simd, origin, direction, reach, #[inline(always)] |leaf, reach| {
                found = self.items(leaf).any(&mut test);
                if found { -1.0 } else { reach }
            }));
        }
        found
    }

    /// Visits the leaves that a line passes within `reach`, nearer ones first. `visit` returns how far the line still
    /// reaches; less than zero ends the walk. The tree is not empty.
    #[inline(always)]
    pub(super) fn along<S: Simd>(
        &self,
        simd: S,
        origin: Vec3,
        direction: Vec3,
        mut reach: f32,
        mut visit: impl FnMut(usize, f32) -> f32,
    ) {
        if !(origin + direction).is_finite() || reach.is_nan() {
            return;
        }
        // A list that could grow within the loop would cost it its registers.
        let (mut usual, mut deep) = (UsualRoom([0; _]), Vec::new());
        let room = if self.most_waiting <= usual.0.len() {
            &mut usual.0[..]
        } else {
            deep.resize(self.most_waiting, 0);
            &mut deep[..]
        };
        let (line, mut waiting, mut node) = (SlabLine::new(simd, origin, direction), Waiting { room, count: 0 }, 0);
        loop {
            if node & LEAF == 0 {
                let fork = &self.forks[node as usize];
                let (met, enters) = line.meets(fork, reach);
                if met != 0 {
                    node = nearest(fork, met, &enters, &mut waiting);
                    continue;
                }
            } else {
                reach = visit((node ^ LEAF) as usize, reach);
                if reach < 0.0 {
                    return;
                }
            }
            node = loop {
                let Some(next) = waiting.pop() else { return };
                if (next >> 32) as u32 <= (reach * SLACK).to_bits() {
                    break next as u32;
                }
            };
        }
    }
}

/// Aligned, since it is cleared for each line.
#[repr(align(64))]
struct UsualRoom([u64; 80]);

/// Nodes, each under the bits of the distance at which the line enters it. Those sort as the distances do.
struct Waiting<'a> {
    room: &'a mut [u64],
    count: usize,
}

impl Waiting<'_> {
    #[inline(always)]
    fn push(&mut self, entry: u64) {
        self.room[self.count] = entry;
        self.count += 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<u64> {
        self.count = self.count.checked_sub(1)?;
        Some(self.room[self.count])
    }
}

/// The nearest of the children in the mask `met`. The rest are left to wait, roughly with the nearer on top.
#[inline(always)]
fn nearest(fork: &Fork, mut met: u32, enters: &[f32; LANES], waiting: &mut Waiting) -> u32 {
    if met & (met - 1) == 0 {
        return fork.children[met.trailing_zeros() as usize % LANES];
    }
    let mut take = || {
        let lane = met.trailing_zeros() as usize % LANES;
        met &= met - 1;
        (u64::from(enters[lane].to_bits()) << 32 | u64::from(fork.children[lane]), met != 0)
    };
    let ((one, _), (other, mut has_more)) = (take(), take());
    let (mut first, mut second) = (one.min(other), one.max(other));
    while has_more {
        let next;
        (next, has_more) = take();
        waiting.push(second.max(next));
        (first, second) = (first.min(next), second.min(first.max(next)));
    }
    waiting.push(second);
    first as u32
}

/// A line, made ready to cross the planes of forks.
struct SlabLine<S: Simd> {
    origin: [f32x8<S>; 3],
    /// For the planes by which it enters a box, and for those by which it leaves.
    sides: [[usize; 3]; 2],
    per_meter: [[f32x8<S>; 3]; 2],
}

impl<S: Simd> SlabLine<S> {
    #[inline(always)]
    fn new(simd: S, origin: Vec3, direction: Vec3) -> Self {
        let inverse = finite_inverse(direction);
        let flip = |along: f32| 3 * usize::from(along < 0.0);
        let [x, y, z] = [flip(inverse.x), flip(inverse.y), flip(inverse.z)];
        Self {
            origin: splats(simd, origin.into()),
            sides: [[x, 1 + y, 2 + z], [3 - x, 4 - y, 5 - z]],
            per_meter: [splats(simd, inverse.into()), splats(simd, (inverse * SLACK).into())],
        }
    }

    #[inline(always)]
    fn crosses(&self, fork: &Fork, end: usize, axis: usize) -> f32x8<S> {
        let planes = f32x8::load_array_ref(self.origin[0].simd, &fork.planes[self.sides[end][axis]]);
        (planes - self.origin[axis]) * self.per_meter[end][axis]
    }

    /// A mask of the children that it meets within `reach`, and where it enters each.
    #[inline(always)]
    fn meets(&self, fork: &Fork, reach: f32) -> (u32, [f32; LANES]) {
        let enters = self.crosses(fork, 0, 0).max(self.crosses(fork, 0, 1)).max(self.crosses(fork, 0, 2).max(0.0));
        let leaves =
            self.crosses(fork, 1, 0).min(self.crosses(fork, 1, 1)).min(self.crosses(fork, 1, 2).min(reach * SLACK));
        (enters.simd_le(leaves).to_bitmask() as u32, enters.abs().to_array())
    }
}

#[inline(always)]
pub(super) fn splats<S: Simd>(simd: S, [x, y, z]: [f32; 3]) -> [f32x8<S>; 3] {
    [f32x8::splat(simd, x), f32x8::splat(simd, y), f32x8::splat(simd, z)]
}

/// A mask of those of eight boxes that overlap the one from `min` to `max`. `extent` gives the least and the greatest
/// coordinate along an axis of the four from a lane on.
#[inline(always)]
pub(super) fn by_halves(min: Vec3, max: Vec3, extent: impl Fn(usize, usize) -> [Vec4; 2]) -> u32 {
    let (mut mask, min, max) = (0, min.to_array(), max.to_array());
    for first in [0, LANES / 2] {
        let overlap = |axis: usize| {
            let [least, greatest] = extent(axis, first);
            least.cmple(Vec4::splat(max[axis])) & greatest.cmpge(Vec4::splat(min[axis]))
        };
        mask |= (overlap(0) & overlap(1) & overlap(2)).bitmask() << first;
    }
    mask
}

/// The places of a SIMD mask's set bits.
#[inline(always)]
pub(super) fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize % LANES)?;
        mask &= mask - 1;
        Some(lane)
    })
}

/// A huge finite inverse keeps 0 × ∞ out of the test for a line that runs along a face.
#[inline(always)]
pub fn finite_inverse(direction: Vec3) -> Vec3 {
    Vec3A::from(direction).recip().clamp(Vec3A::splat(-1e30), Vec3A::splat(1e30)).into()
}
