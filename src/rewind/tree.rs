//! A tree of bounds with eight children to a node, all eight tested at once. It knows items only by their index.
//!
//! The tree is complete, so it needs no pointers: level by level from the leaves, node `n` is lane `n % 8` of node
//! `n / 8` above. Fitting it to new bounds is cheap, and grouping the items by place is needed only now and then.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use glam::Vec3;

use super::{LANES, bytes_of, set_bits};
use crate::geometry::{Bounds, Ray};

/// Enough for 2³² items.
const MAX_LEVELS: usize = 11;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Node {
    /// The lowest x, y and z of each child, then the highest.
    faces: [[f32; LANES]; 6],
}

#[derive(Clone, Default)]
pub(super) struct Tree {
    /// The item in each lane of the leaves.
    order: Vec<u32>,
    nodes: Vec<Node>,
    level_starts: [u32; MAX_LEVELS],
    top: usize,
    /// The largest coordinate in the tree, which sets the size of rounding errors.
    extent: f32,
}

/// How much larger than they were recorded the bounds must be taken.
#[derive(Clone, Copy, Default)]
pub(super) struct Growth {
    /// Meters on each side, for each axis.
    pub margin: Vec3,
    /// A share of the bounds' own size on each side.
    pub stretch: f32,
}

impl Growth {
    pub fn applied(&self, bounds: &Bounds) -> Bounds {
        let (min, max) = (Vec3::from(bounds.min), Vec3::from(bounds.max));
        let growth = self.margin + (max - min) * self.stretch;
        Bounds::new((min - growth).into(), (max + growth).into())
    }
}

impl Tree {
    /// Puts items that are near each other under the same nodes.
    pub fn regroup(&mut self, bounds: &[Bounds]) {
        self.order.clear();
        self.order.extend(0..bounds.len() as u32);
        split(&mut self.order, bounds);
    }

    pub fn group_like(&mut self, other: &Self) {
        self.order.clone_from(&other.order);
    }

    /// Builds the nodes over the items' bounds, keeping their groups.
    pub fn fit(&mut self, bounds: &[Bounds]) {
        self.nodes.clear();
        self.nodes.extend(self.order.chunks(LANES).map(|items| Node::over(items.iter().map(|&i| bounds[i as usize]))));
        self.top = 0;
        let mut level = 0..self.nodes.len();
        while level.len() > 1 {
            for first in level.clone().step_by(LANES) {
                let children = &self.nodes[first..level.end.min(first + LANES)];
                self.nodes.push(Node::over(children.iter().map(Node::bounds)));
            }
            level = level.end..self.nodes.len();
            self.top += 1;
            self.level_starts[self.top] = level.start as u32;
        }
        let all = self.nodes.last().map(Node::bounds).filter(|all| !all.is_empty());
        self.extent = all.map_or(0.0, |all| Vec3::from(all.min).abs().max(Vec3::from(all.max).abs()).max_element());
    }

    pub fn extent(&self) -> f32 {
        self.extent
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.order) + bytes_of(&self.nodes)
    }

    /// Visits each item whose grown bounds the ray touches within `limit`. `visit` returns the limit from then on.
    pub fn search(&self, level: Level, ray: &Ray, growth: Growth, limit: f32, visit: &mut dyn FnMut(usize) -> f32) {
        if !self.nodes.is_empty() {
            dispatch!(level, simd => self.walk(&Slabs::new(simd, ray, growth), limit, visit));
        }
    }

    #[inline(always)]
    fn walk<S: Simd>(&self, slabs: &Slabs<S>, mut limit: f32, visit: &mut dyn FnMut(usize) -> f32) {
        // For each level, the children still to open of the node that is open there.
        let mut waiting = [0_u8; MAX_LEVELS];
        let (mut level, mut index) = (self.top, 0);
        loop {
            let (touched, distances) = slabs.test(&self.nodes[self.level_starts[level] as usize + index], limit);
            if level == 0 {
                for lane in set_bits(touched) {
                    if distances[lane] <= limit {
                        limit = visit(self.order[index * LANES + lane] as usize);
                    }
                }
            } else {
                waiting[level] = touched as u8;
            }
            while waiting[level] == 0 {
                if level == self.top {
                    return;
                }
                (level, index) = (level + 1, index / LANES);
            }
            let lane = waiting[level].trailing_zeros() as usize;
            waiting[level] &= waiting[level] - 1;
            (level, index) = (level - 1, index * LANES + lane);
        }
    }
}

/// Halves the items along their widest axis, again and again, always at the edge of a node.
fn split(items: &mut [u32], bounds: &[Bounds]) {
    if items.len() <= LANES {
        return;
    }
    let corner = |item: u32| bounds[item as usize].min;
    let spread = items.iter().fold(Bounds::EMPTY, |all, &item| all.union(&Bounds::new(corner(item), corner(item))));
    let axis = (Vec3::from(spread.max) - Vec3::from(spread.min)).max_position();
    let per_child = LANES.pow((items.len() - 1).ilog(LANES));
    let middle = items.len().div_ceil(per_child) / 2 * per_child;
    items.select_nth_unstable_by(middle, |&a, &b| corner(a)[axis].total_cmp(&corner(b)[axis]));
    let (low, high) = items.split_at_mut(middle);
    split(low, bounds);
    split(high, bounds);
}

impl Node {
    #[inline]
    fn over(children: impl Iterator<Item = Bounds>) -> Self {
        let (low, high) = ([f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]);
        let mut faces = [low, low, low, high, high, high];
        for (lane, child) in (0..LANES).zip(children) {
            for axis in 0..3 {
                faces[axis][lane] = child.min[axis];
                faces[axis + 3][lane] = child.max[axis];
            }
        }
        Self { faces }
    }

    #[inline]
    fn bounds(&self) -> Bounds {
        let lowest = |axis: usize| self.faces[axis].into_iter().fold(f32::INFINITY, |a, b| if a < b { a } else { b });
        let highest =
            |axis: usize| self.faces[axis].into_iter().fold(f32::NEG_INFINITY, |a, b| if a > b { a } else { b });
        Bounds::new([lowest(0), lowest(1), lowest(2)], [highest(3), highest(4), highest(5)])
    }
}

/// A ray, made ready to cross pairs of faces.
struct Slabs<S: Simd> {
    simd: S,
    axes: [Slab; 3],
    stretch: f32,
}

#[derive(Clone, Copy)]
struct Slab {
    near_face: usize,
    far_face: usize,
    /// The origin, shifted so that the faces seem moved out by the margin.
    near_origin: f32,
    far_origin: f32,
    per_meter: f32,
}

impl<S: Simd> Slabs<S> {
    #[inline(always)]
    fn new(simd: S, ray: &Ray, growth: Growth) -> Self {
        let slab = |axis: usize| {
            let (origin, direction) = (ray.origin[axis], ray.direction[axis]);
            let backward = usize::from(direction.is_sign_negative());
            let margin = growth.margin[axis].copysign(direction);
            Slab {
                near_face: axis + 3 * backward,
                far_face: axis + 3 * (1 - backward),
                near_origin: origin + margin,
                far_origin: origin - margin,
                // Finite even along a face, where infinity times zero would be NaN.
                per_meter: (1.0 / direction).clamp(-1e20, 1e20),
            }
        };
        Self { simd, axes: [slab(0), slab(1), slab(2)], stretch: growth.stretch }
    }

    /// Which children the ray touches within `limit`, and how far along it.
    #[inline(always)]
    fn test(&self, node: &Node, limit: f32) -> (u64, [f32; LANES]) {
        let (mut enter, mut leave) = (f32x8::splat(self.simd, 0.0), f32x8::splat(self.simd, limit));
        for slab in &self.axes {
            let mut near =
                (f32x8::load_array_ref(self.simd, &node.faces[slab.near_face]) - slab.near_origin) * slab.per_meter;
            let mut far =
                (f32x8::load_array_ref(self.simd, &node.faces[slab.far_face]) - slab.far_origin) * slab.per_meter;
            if self.stretch > 0.0 {
                let extra = (far - near) * self.stretch;
                (near, far) = (near - extra, far + extra);
            }
            (enter, leave) = (enter.max(near), leave.min(far));
        }
        (enter.simd_le(leave).to_bitmask(), enter.to_array())
    }
}
