//! Poses laid out for vector instructions.
//!
//! Every part is kept as a capsule, eight to a block: a sphere has both ends at its center, and a box is the sphere
//! around it, with its size and rotation kept aside. Nothing is rounded, so a part comes back out bit for bit.

use std::hint::black_box;

use glam::{Mat4, Vec3A, Vec4, Vec4Swizzles};

use super::aabb::Aabb;
use super::{LANES, Part, bytes_of};
use crate::geometry::{MAX_COORDINATE, Rotation, Shape};

const SPHERE: u32 = u32::MAX;
const CAPSULE: u32 = u32::MAX - 1;

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct CapsuleBlock {
    pub a: [[f32; LANES]; 3],
    pub b: [[f32; LANES]; 3],
    pub radius: [f32; LANES],
    pub id: [u32; LANES],
    /// [`SPHERE`], [`CAPSULE`], or which of the pose's boxes this is.
    pub form: [u32; LANES],
    zone: [u32; LANES],
}

#[derive(Clone, Copy)]
struct BoxDetail {
    half: [f32; 3],
    rotation: [f32; 4],
}

/// Any number of poses, one after another.
#[derive(Clone, Default)]
pub(super) struct PoseStore {
    /// Those past `used` are stale, and are kept so that they need not be cleared before they are written again.
    blocks: Vec<CapsuleBlock>,
    used: usize,
    boxes: Vec<BoxDetail>,
    /// The parts and boxes of the first pose.
    usual: [u32; 2],
    is_uneven: bool,
}

/// Where in its store a pose is.
#[derive(Clone, Copy, Default)]
pub(super) struct PoseRange {
    first_block: u32,
    first_box: u32,
    parts: u32,
}

#[derive(Clone, Copy)]
pub(super) struct StoredPose<'a> {
    pub store: &'a PoseStore,
    pub place: PoseRange,
}

impl PoseStore {
    pub fn with_room(parts: usize) -> Self {
        Self {
            blocks: Vec::with_capacity(parts.div_ceil(LANES)),
            used: 0,
            boxes: Vec::with_capacity(parts),
            ..Self::default()
        }
    }

    pub fn clear(&mut self) {
        (self.used, self.is_uneven) = (0, false);
        self.boxes.clear();
    }

    /// Adds a pose, and finds its bounds unless a number in it is out of range, or nearly so.
    #[inline(always)]
    pub fn push(&mut self, parts: &[Part]) -> (PoseRange, Option<Aabb>) {
        let (first_block, first_box) = (self.used, self.boxes.len());
        self.used += parts.len().div_ceil(LANES);
        if self.blocks.len() < self.used {
            self.blocks.resize(self.used, CapsuleBlock::default());
        }
        let mut packer = Packer::new(&mut self.boxes);
        let (whole, rest) = parts.as_chunks::<LANES>();
        let blocks = &mut self.blocks[first_block..self.used];
        for (block, parts) in blocks.iter_mut().zip(whole) {
            packer.fill(block, parts);
        }
        if let (Some(block), Some(last)) = (blocks.last_mut(), rest.last()) {
            // The spare lanes repeat a point of the pose, which leaves its bounds as they are.
            let mut padded = [Part::new(0, Shape::Sphere { center: last.shape.center(), radius: 0.0 }, 0); LANES];
            padded[..rest.len()].copy_from_slice(rest);
            packer.fill(block, &padded);
        }
        let place =
            PoseRange { first_block: first_block as u32, first_box: first_box as u32, parts: parts.len() as u32 };
        let (bounds, size) = (packer.bounds(), [place.parts, (self.boxes.len() - first_box) as u32]);
        if size != self.usual {
            (self.usual, self.is_uneven) = (size, self.is_uneven || first_block > 0);
        }
        self.is_uneven |= parts.is_empty();
        (place, bounds)
    }

    /// Where the pose that was pushed `index`th is, if all are of one size. Working that out spares a load from memory
    /// that every load of the pose itself would wait for.
    #[inline(always)]
    pub fn even_place(&self, index: usize) -> Option<PoseRange> {
        let ([parts, boxes], index) = (self.usual, index as u32);
        (!self.is_uneven).then(|| PoseRange {
            first_block: index * parts.div_ceil(LANES as u32),
            first_box: index * boxes,
            parts,
        })
    }

    /// Gives back the room that growing by doubling left unused.
    pub fn trim(&mut self) {
        self.blocks.shrink_to_fit();
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.blocks) + bytes_of(&self.boxes)
    }
}

/// Turns parts into lanes, four at a time, and measures them on the way.
struct Packer<'a> {
    boxes: &'a mut Vec<BoxDetail>,
    first_box: usize,
    low: Vec4,
    high: Vec4,
    /// The sum of every coordinate and radius, which keeps a NaN where a minimum may drop it.
    sum: Vec4,
    smallest_size: Vec4,
    rotations_are_unit: bool,
}

impl<'a> Packer<'a> {
    #[inline]
    fn new(boxes: &'a mut Vec<BoxDetail>) -> Self {
        let (low, high, first_box) = (Vec4::INFINITY, Vec4::NEG_INFINITY, boxes.len());
        Self { boxes, first_box, low, high, sum: Vec4::ZERO, smallest_size: Vec4::ZERO, rotations_are_unit: true }
    }

    #[inline(always)]
    fn fill(&mut self, block: &mut CapsuleBlock, parts: &[Part; LANES]) {
        self.fill_four(block, parts, 0);
        self.fill_four(block, parts, 4);
    }

    #[inline(always)]
    fn fill_four(&mut self, block: &mut CapsuleBlock, parts: &[Part; LANES], first: usize) {
        let (a0, b0) = self.ends(block, parts, first);
        let (a1, b1) = self.ends(block, parts, first + 1);
        let (a2, b2) = self.ends(block, parts, first + 2);
        let (a3, b3) = self.ends(block, parts, first + 3);
        let (a, b) = (Mat4::from_cols(a0, a1, a2, a3).transpose(), Mat4::from_cols(b0, b1, b2, b3).transpose());
        for axis in 0..3 {
            a.col(axis).write_to_slice(&mut block.a[axis][first..]);
            b.col(axis).write_to_slice(&mut block.b[axis][first..]);
        }
        b.w_axis.write_to_slice(&mut block.radius[first..]);
        self.smallest_size = self.smallest_size.min(b.w_axis);
    }

    /// Labels one lane, and returns its capsule's ends with the radius after the second.
    #[inline(always)]
    fn ends(&mut self, block: &mut CapsuleBlock, parts: &[Part; LANES], lane: usize) -> (Vec4, Vec4) {
        let part = &parts[lane];
        let (a, b, form) = match part.shape {
            // The first end's spare number is the one that follows it in memory, so that each end is a single load.
            Shape::Capsule { ref a, ref b, radius } => {
                (Vec4::new(a[0], a[1], a[2], b[0]), Vec4::new(b[0], b[1], b[2], radius), CAPSULE)
            }
            Shape::Sphere { center: [x, y, z], radius } => {
                (Vec4::new(x, y, z, radius), Vec4::new(x, y, z, radius), SPHERE)
            }
            Shape::Box { center: [x, y, z], half, rotation } => {
                self.smallest_size = self.smallest_size.min(Vec4::new(half[0], half[1], half[2], 0.0));
                self.rotations_are_unit &= Rotation::from(rotation).is_unit();
                let (ball, form) = (Vec4::new(x, y, z, Shape::box_radius(half)), self.boxes.len() - self.first_box);
                self.boxes.push(BoxDetail { half, rotation });
                (ball, ball, form as u32)
            }
        };
        (block.id[lane], block.zone[lane], block.form[lane]) = (part.id, part.zone, form);
        let radius = b.wwww();
        self.low = self.low.min(a.min(b) - radius);
        self.high = self.high.max(a.max(b) + radius);
        self.sum += a + b;
        (a, b)
    }

    #[inline]
    fn bounds(&self) -> Option<Aabb> {
        let limit = Vec4::splat(MAX_COORDINATE);
        let in_range = self.low.cmpge(-limit) & self.high.cmple(limit) & self.smallest_size.cmpge(Vec4::ZERO);
        (in_range.all() && !self.sum.is_nan() && self.rotations_are_unit)
            .then(|| Aabb { min: Vec3A::from_vec4(self.low), max: Vec3A::from_vec4(self.high) })
    }
}

impl StoredPose<'_> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.place.parts as usize
    }

    /// The block that holds this part, and those after it in the store.
    #[inline(always)]
    pub fn blocks_from(&self, index: usize) -> &[CapsuleBlock] {
        &self.store.blocks[self.place.first_block as usize + index / LANES..]
    }

    #[inline(always)]
    fn block(&self, index: usize) -> &CapsuleBlock {
        &self.store.blocks[self.place.first_block as usize + index / LANES]
    }

    /// Starts bringing the boxes into the cache, so that they arrive with the blocks rather than after them.
    #[inline(always)]
    pub fn warm_boxes(&self) {
        if let Some(detail) = self.store.boxes.get(self.place.first_box as usize) {
            black_box(detail.rotation[3]);
        }
    }

    #[inline(always)]
    pub fn part(&self, index: usize) -> Part {
        let (block, lane) = (self.block(index), index % LANES);
        let end = |rows: &[[f32; LANES]; 3]| [rows[0][lane], rows[1][lane], rows[2][lane]];
        let shape = match block.form[lane] {
            CAPSULE => Shape::Capsule { a: end(&block.a), b: end(&block.b), radius: block.radius[lane] },
            SPHERE => Shape::Sphere { center: end(&block.a), radius: block.radius[lane] },
            detail => {
                let BoxDetail { half, rotation } = self.store.boxes[self.place.first_box as usize + detail as usize];
                Shape::Box { center: end(&block.a), half, rotation }
            }
        };
        Part::new(block.id[lane], shape, block.zone[lane])
    }

    /// The index of the part with this id, which is most likely `guess`.
    #[inline(always)]
    pub fn find(&self, id: u32, guess: usize) -> Option<usize> {
        let matches = |index: usize| self.block(index).id[index % LANES] == id;
        if guess < self.len() && matches(guess) { Some(guess) } else { (0..self.len()).find(|&index| matches(index)) }
    }
}
