//! A tree of bounds with eight children to a node, all eight tested at once. It knows items only by their index.
//!
//! The tree is complete, so it needs no pointers: level by level from the leaves, node `n` is lane `n % 8` of node
//! `n / 8` above. Fitting it to new bounds is cheap, and grouping the items by place is needed only now and then.
//!
//! A search tests up to eight nodes of a level before it looks at any result, and the top level has up to eight nodes
//! rather than one. Their loads overlap that way, and there are few branches to mispredict.

use std::hint::black_box;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Mat4, Vec3A, Vec4};

use super::aabb::Aabb;
use super::{LANES, bytes_of};
use crate::geometry::Ray;

/// Enough for 2³² items.
const MAX_LEVELS: usize = 10;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct TreeNode {
    /// The lowest x, y and z of each child, then the highest.
    faces: [[f32; LANES]; 6],
}

#[derive(Clone, Default)]
pub(super) struct Tree {
    /// The item in each lane of the leaves.
    order: Vec<u32>,
    nodes: Vec<TreeNode>,
    level_starts: [u32; MAX_LEVELS],
    top: usize,
    /// The largest coordinate in the tree, which sets the size of rounding errors.
    extent: f32,
}

/// How much larger than they were recorded the bounds must be taken.
#[derive(Clone, Copy, Default)]
pub(super) struct Growth {
    /// Meters on each side, for each axis.
    pub margin: Vec3A,
    /// A share of the bounds' own size on each side.
    pub stretch: f32,
}

impl Growth {
    pub fn applied(&self, bounds: Aabb) -> Aabb {
        let growth = self.margin + (bounds.max - bounds.min) * self.stretch;
        Aabb { min: bounds.min - growth, max: bounds.max + growth }
    }
}

impl Tree {
    /// Puts items that are near each other under the same nodes.
    pub fn regroup(&mut self, bounds: &[Aabb]) {
        self.order.clear();
        self.order.extend(0..bounds.len() as u32);
        // Every search tests the whole top level, so where that is all there is, the order does not matter.
        if bounds.len() > LANES * LANES {
            split(&mut self.order, bounds);
        }
    }

    pub fn group_like(&mut self, other: &Self) {
        self.order.clone_from(&other.order);
    }

    /// Builds the nodes over the items' bounds, keeping their groups.
    pub fn fit(&mut self, bounds: &[Aabb]) {
        self.nodes.clear();
        self.nodes
            .extend(self.order.chunks(LANES).map(|items| TreeNode::over(items.iter().map(|&i| bounds[i as usize]))));
        self.top = 0;
        let mut level = 0..self.nodes.len();
        while level.len() > LANES {
            for first in level.clone().step_by(LANES) {
                let children = &self.nodes[first..level.end.min(first + LANES)];
                self.nodes.push(TreeNode::over(children.iter().map(TreeNode::bounds)));
            }
            level = level.end..self.nodes.len();
            self.top += 1;
            self.level_starts[self.top] = level.start as u32;
        }
        self.extent = bounds.iter().copied().fold(Aabb::EMPTY, Aabb::union).extent();
    }

    pub fn extent(&self) -> f32 {
        self.extent
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.order) + bytes_of(&self.nodes)
    }

    /// Starts a search for the items whose grown bounds the ray touches.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, ray: &Ray, growth: Growth, limit: f32) -> TreeWalk<'_, S> {
        let mut search = TreeWalk {
            tree: self,
            slabs: Slabs::new(simd, ray, growth),
            level: self.top,
            open: [[0; LANES]; MAX_LEVELS],
            waiting: [0; MAX_LEVELS],
            distances: [[0.0; LANES]; LANES],
        };
        let top = &self.nodes[self.level_starts[self.top] as usize..];
        let mut touched = 0;
        for (slot, node) in (0..LANES).zip(top) {
            touched |= search.slabs.test(node, limit, &mut search.distances[slot]) << (slot * LANES);
        }
        (search.open[self.top], search.waiting[self.top]) = ([0, 1, 2, 3, 4, 5, 6, 7], touched);
        search
    }
}

pub(super) struct TreeWalk<'a, S: Simd> {
    tree: &'a Tree,
    slabs: Slabs<S>,
    level: usize,
    /// For each level, the nodes tested last, and a bit for each of their touched children that is yet to be opened.
    open: [[u32; LANES]; MAX_LEVELS],
    waiting: [u64; MAX_LEVELS],
    /// How far along the ray the children of the nodes tested last are.
    distances: [[f32; LANES]; LANES],
}

impl<S: Simd> TreeWalk<'_, S> {
    /// The next item within `limit`. With `near_first` it spends a little on taking the nearest of those at hand.
    #[inline(always)]
    pub fn next(&mut self, limit: f32, near_first: bool) -> Option<usize> {
        loop {
            let waiting = self.waiting[self.level];
            if waiting == 0 {
                if self.level == self.tree.top {
                    return None;
                }
                self.level += 1;
            } else if self.level > 0 {
                self.descend(limit);
            } else {
                let distances = self.distances.as_flattened();
                let bit = if near_first { nearest(waiting, distances) } else { waiting.trailing_zeros() as usize };
                self.waiting[0] ^= 1 << bit;
                if distances[bit] <= limit {
                    // A tree of one level is in the items' own order, which spares a load that everything else waits for.
                    return Some(if self.tree.top == 0 { bit } else { self.tree.order[self.child(0, bit)] as usize });
                }
            }
        }
    }

    #[inline(always)]
    fn child(&self, level: usize, bit: usize) -> usize {
        self.open[level][bit / LANES % LANES] as usize * LANES + bit % LANES
    }

    /// Tests up to eight of the nodes that wait on this level.
    #[inline(always)]
    fn descend(&mut self, limit: f32) {
        let (above, below) = (self.level, self.level - 1);
        let nodes = &self.tree.nodes[self.tree.level_starts[below] as usize..];
        let (mut waiting, mut touched, mut slot) = (self.waiting[above], 0, 0);
        while waiting != 0 && slot < LANES {
            let index = self.child(above, waiting.trailing_zeros() as usize);
            self.open[below][slot] = index as u32;
            if below == 0 {
                // Reading the leaf's items now brings them into the cache alongside it, rather than after it.
                black_box(self.tree.order[index * LANES]);
            }
            touched |= self.slabs.test(&nodes[index], limit, &mut self.distances[slot]) << (slot * LANES);
            (waiting, slot) = (waiting & (waiting - 1), slot + 1);
        }
        (self.waiting[above], self.waiting[below], self.level) = (waiting, touched, below);
    }
}

fn nearest(bits: u64, distances: &[f32]) -> usize {
    super::set_bits(bits).min_by(|&a, &b| distances[a].total_cmp(&distances[b])).unwrap_or(0)
}

/// Halves the items along their widest axis, again and again, always at the edge of a node.
fn split(items: &mut [u32], bounds: &[Aabb]) {
    if items.len() <= LANES {
        return;
    }
    let corner = |item: u32| bounds[item as usize].min;
    let spread = items.iter().fold(Aabb::EMPTY, |all, &item| all.union(Aabb { min: corner(item), max: corner(item) }));
    let axis = (spread.max - spread.min).max_position();
    let per_child = LANES.pow((items.len() - 1).ilog(LANES));
    let middle = items.len().div_ceil(per_child) / 2 * per_child;
    items.select_nth_unstable_by(middle, |&a, &b| corner(a)[axis].total_cmp(&corner(b)[axis]));
    let (low, high) = items.split_at_mut(middle);
    split(low, bounds);
    split(high, bounds);
}

impl TreeNode {
    #[inline(always)]
    fn over(mut children: impl Iterator<Item = Aabb>) -> Self {
        let mut faces = [[0.0; LANES]; 6];
        for half in 0..2 {
            let mut next = || children.next().unwrap_or(Aabb::EMPTY);
            let four = [next(), next(), next(), next()];
            let rows =
                |[a, b, c, d]: [Vec3A; 4]| Mat4::from_cols(a.extend(0.0), b.extend(0.0), c.extend(0.0), d.extend(0.0));
            let (low, high) =
                (rows(four.map(|child| child.min)).transpose(), rows(four.map(|child| child.max)).transpose());
            for axis in 0..3 {
                low.col(axis).write_to_slice(&mut faces[axis][half * 4..]);
                high.col(axis).write_to_slice(&mut faces[axis + 3][half * 4..]);
            }
        }
        Self { faces }
    }

    #[inline]
    fn bounds(&self) -> Aabb {
        let halves = |face: usize| (Vec4::from_slice(&self.faces[face]), Vec4::from_slice(&self.faces[face][4..]));
        let lowest = |face| halves(face).0.min(halves(face).1).min_element();
        let highest = |face| halves(face).0.max(halves(face).1).max_element();
        Aabb { min: Vec3A::new(lowest(0), lowest(1), lowest(2)), max: Vec3A::new(highest(3), highest(4), highest(5)) }
    }
}

/// A ray, made ready to cross pairs of faces: it reaches one after `face * per_meter + offset`.
struct Slabs<S: Simd> {
    axes: [RaySlabs<S>; 3],
    stretch: f32,
}

struct RaySlabs<S: Simd> {
    /// The rows of a node that hold the face which the ray meets first, and the one it meets last.
    rows: [usize; 2],
    per_meter: f32x8<S>,
    offsets: [f32x8<S>; 2],
}

impl<S: Simd> Slabs<S> {
    #[inline(always)]
    fn new(simd: S, ray: &Ray, growth: Growth) -> Self {
        let (origin, direction) = (Vec3A::from(ray.origin), Vec3A::from(ray.direction));
        // Finite even along a face, where infinity times zero would be NaN.
        let per_meter = direction.recip().min(Vec3A::splat(1e20)).max(Vec3A::splat(-1e20));
        let margin = growth.margin.copysign(direction);
        let (near, far) = (-(origin + margin) * per_meter, (margin - origin) * per_meter);
        let axes = [
            RaySlabs::new(simd, 0, per_meter.x, [near.x, far.x]),
            RaySlabs::new(simd, 1, per_meter.y, [near.y, far.y]),
            RaySlabs::new(simd, 2, per_meter.z, [near.z, far.z]),
        ];
        Self { axes, stretch: growth.stretch }
    }

    /// Which children the ray touches within `limit`, and how far along it.
    #[inline(always)]
    fn test(&self, node: &TreeNode, limit: f32, distances: &mut [f32; LANES]) -> u64 {
        let mut spans = [self.axes[0].cross(node), self.axes[1].cross(node), self.axes[2].cross(node)];
        if self.stretch > 0.0 {
            std::hint::cold_path();
            for (near, far) in &mut spans {
                let extra = (*far - *near) * self.stretch;
                (*near, *far) = (*near - extra, *far + extra);
            }
        }
        let [x, y, z] = spans;
        let (enter, leave) = (x.0.max(y.0).max(z.0.max(0.0)), x.1.min(y.1).min(z.1.min(limit)));
        enter.store_array(distances);
        enter.simd_le(leave).to_bitmask()
    }
}

impl<S: Simd> RaySlabs<S> {
    #[inline(always)]
    fn new(simd: S, axis: usize, per_meter: f32, [near, far]: [f32; 2]) -> Self {
        let flip = usize::from(per_meter.is_sign_negative()) * 3;
        let offsets = [f32x8::splat(simd, near), f32x8::splat(simd, far)];
        Self { rows: [axis + flip, axis + 3 - flip], per_meter: f32x8::splat(simd, per_meter), offsets }
    }

    /// Where the ray goes in between each child's two faces, and where it comes out.
    #[inline(always)]
    fn cross(&self, node: &TreeNode) -> (f32x8<S>, f32x8<S>) {
        let near = f32x8::load_array_ref(self.per_meter.simd, &node.faces[self.rows[0]]);
        let far = f32x8::load_array_ref(self.per_meter.simd, &node.faces[self.rows[1]]);
        (near.mul_add(self.per_meter, self.offsets[0]), far.mul_add(self.per_meter, self.offsets[1]))
    }
}
