//! Poses laid out for vector instructions, and the test that picks the few parts worth an exact cast.
//!
//! Every part is kept as a capsule, eight to a block: a sphere has both ends at its center, and a box is the sphere
//! around it, with its size and rotation kept aside. Nothing is rounded, so a part comes back out bit for bit.

use std::hint::black_box;

use fearless_simd::{f32x8, prelude::*, u32x8};
use glam::{Mat4, Vec3, Vec3A, Vec4, Vec4Swizzles};

use super::aabb::Aabb;
use super::{LANES, Part, bytes_of};
use crate::geometry::{MAX_COORDINATE, Ray, Rotation, Shape};

const SPHERE: u32 = u32::MAX;
const CAPSULE: u32 = u32::MAX - 1;
/// How many parts one call of [`Pose::near`] covers.
pub(super) const BATCH: usize = 64;

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Block {
    a: [[f32; LANES]; 3],
    b: [[f32; LANES]; 3],
    radius: [f32; LANES],
    id: [u32; LANES],
    /// [`SPHERE`], [`CAPSULE`], or which of the pose's boxes this is.
    form: [u32; LANES],
    zone: [u32; LANES],
}

#[derive(Clone, Copy)]
struct BoxDetail {
    half: [f32; 3],
    rotation: [f32; 4],
}

/// Any number of poses, one after another.
#[derive(Clone, Default)]
pub(super) struct Shelf {
    /// Those past `used` are stale, and are kept so that they need not be cleared before they are written again.
    blocks: Vec<Block>,
    used: usize,
    boxes: Vec<BoxDetail>,
}

/// Where on its shelf a pose is.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    first_block: u32,
    first_box: u32,
    parts: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Pose<'a> {
    blocks: &'a [Block],
    boxes: &'a [BoxDetail],
    parts: usize,
}

impl Shelf {
    pub fn with_room(parts: usize) -> Self {
        Self { blocks: Vec::with_capacity(parts.div_ceil(LANES)), used: 0, boxes: Vec::with_capacity(parts) }
    }

    pub fn clear(&mut self) {
        self.used = 0;
        self.boxes.clear();
    }

    /// Adds a pose, and finds its bounds unless a number in it is out of range, or nearly so.
    #[inline]
    pub fn push(&mut self, parts: &[Part]) -> (Place, Option<Aabb>) {
        let (first_block, first_box) = (self.used, self.boxes.len());
        self.used += parts.len().div_ceil(LANES);
        if self.blocks.len() < self.used {
            self.blocks.resize(self.used, Block::default());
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
        let place = Place { first_block: first_block as u32, first_box: first_box as u32, parts: parts.len() as u32 };
        (place, packer.bounds())
    }

    /// Gives back the room that growing by doubling left unused.
    pub fn trim(&mut self) {
        self.blocks.shrink_to_fit();
    }

    #[inline(always)]
    pub fn pose(&self, place: Place) -> Pose<'_> {
        let parts = place.parts as usize;
        Pose {
            blocks: &self.blocks[place.first_block as usize..][..parts.div_ceil(LANES)],
            boxes: &self.boxes[place.first_box as usize..],
            parts,
        }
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
    fn fill(&mut self, block: &mut Block, parts: &[Part; LANES]) {
        self.fill_four(block, parts, 0);
        self.fill_four(block, parts, 4);
    }

    #[inline(always)]
    fn fill_four(&mut self, block: &mut Block, parts: &[Part; LANES], first: usize) {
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
    fn ends(&mut self, block: &mut Block, parts: &[Part; LANES], lane: usize) -> (Vec4, Vec4) {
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

/// A ray as the axis of a frame of reference. Seen along it, the ray is a point and a capsule is a thick line.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    origin: Vec3,
    /// Two directions across the ray, then the one along it.
    axes: [Vec3; 3],
    radius: f32,
}

impl Sight {
    #[inline(always)]
    pub fn new(ray: &Ray, radius: f32) -> Self {
        let (across, up) = ray.direction.any_orthonormal_pair();
        Self { origin: ray.origin, axes: [across, up, ray.direction], radius }
    }

    /// Where one end of eight capsules is, `weight` of the way to where it is in the other pose.
    #[inline(always)]
    fn see<S: Simd>(&self, simd: S, end: &[[f32; LANES]; 3], other: &[[f32; LANES]; 3], weight: f32) -> [f32x8<S>; 3] {
        let x = mix(simd, &end[0], &other[0], weight) - self.origin.x;
        let y = mix(simd, &end[1], &other[1], weight) - self.origin.y;
        let z = mix(simd, &end[2], &other[2], weight) - self.origin.z;
        let [across, up, along] = self.axes;
        [
            x.mul_add(across.x, y.mul_add(across.y, z * across.z)),
            x.mul_add(up.x, y.mul_add(up.y, z * up.z)),
            x.mul_add(along.x, y.mul_add(along.y, z * along.z)),
        ]
    }

    /// The lanes whose partner is in the same lane of `other`, and whose blend the ray cannot touch within `limit`.
    #[inline(always)]
    fn ruled_out<S: Simd>(&self, simd: S, block: &Block, other: &Block, weight: f32, limit: f32) -> u64 {
        let [ax, ay, a_depth] = self.see(simd, &block.a, &other.a, weight);
        let [bx, by, b_depth] = self.see(simd, &block.b, &other.b, weight);
        let radius = mix(simd, &block.radius, &other.radius, weight.max(0.0)) + self.radius;
        let (dx, dy) = (ax - bx, ay - by);
        // The nearest point of the line is `share / whole` of the way along. Scaling by `whole` spares the division.
        let whole = dx.mul_add(dx, dy.mul_add(dy, 1e-12));
        let share = ax.mul_add(dx, ay * dy).max(0.0).min(whole);
        let (x, y, reach) = (dx.mul_sub(share, ax * whole), dy.mul_sub(share, ay * whole), radius * whole);
        let touched = x.mul_add(x, y * y).simd_le(reach * reach)
            & (a_depth.min(b_depth) - radius).simd_le(limit)
            & (a_depth.max(b_depth) + radius).simd_ge(0.0);
        let paired = u32x8::load_array_ref(simd, &block.id).simd_eq(u32x8::load_array_ref(simd, &other.id))
            & u32x8::load_array_ref(simd, &block.form).simd_eq(u32x8::load_array_ref(simd, &other.form));
        (paired & !touched).to_bitmask()
    }
}

#[inline(always)]
fn mix<S: Simd>(simd: S, from: &[f32; LANES], to: &[f32; LANES], weight: f32) -> f32x8<S> {
    let from = f32x8::load_array_ref(simd, from);
    (f32x8::load_array_ref(simd, to) - from).mul_add(weight, from)
}

impl Pose<'_> {
    pub fn len(&self) -> usize {
        self.parts
    }

    #[inline(always)]
    pub fn part(&self, index: usize) -> Part {
        let (block, lane) = (&self.blocks[index / LANES], index % LANES);
        let end = |rows: &[[f32; LANES]; 3]| [rows[0][lane], rows[1][lane], rows[2][lane]];
        let shape = match block.form[lane] {
            CAPSULE => Shape::Capsule { a: end(&block.a), b: end(&block.b), radius: block.radius[lane] },
            SPHERE => Shape::Sphere { center: end(&block.a), radius: block.radius[lane] },
            detail => {
                let BoxDetail { half, rotation } = self.boxes[detail as usize];
                Shape::Box { center: end(&block.a), half, rotation }
            }
        };
        Part::new(block.id[lane], shape, block.zone[lane])
    }

    /// The index of the part with this id, which is most likely `guess`.
    #[inline(always)]
    pub fn find(&self, id: u32, guess: usize) -> Option<usize> {
        let matches = |index: usize| self.blocks[index / LANES].id[index % LANES] == id;
        if guess < self.parts && matches(guess) { Some(guess) } else { (0..self.parts).find(|&index| matches(index)) }
    }

    /// One bit for each part from `first` on that the ray may touch, when it is `weight` of the way to `other`.
    #[inline(always)]
    pub fn near<S: Simd>(&self, simd: S, other: &Self, weight: f32, sight: &Sight, limit: f32, first: usize) -> u64 {
        let mut near = u64::MAX >> (BATCH - (self.parts - first).min(BATCH));
        let blocks = self.blocks.iter().zip(other.blocks).skip(first / LANES).take(BATCH / LANES);
        for (index, (block, theirs)) in blocks.enumerate() {
            near &= !(sight.ruled_out(simd, block, theirs, weight, limit) << (index * LANES));
        }
        // Reading the boxes now brings them into the cache alongside the blocks, rather than after them.
        black_box([
            self.boxes.first().map(|detail| detail.rotation[3]),
            other.boxes.first().map(|detail| detail.rotation[3]),
        ]);
        // A part past the end of the other pose may have its partner anywhere, so it stays in.
        if other.parts < self.parts {
            near |= unmatched(other.parts.saturating_sub(first), self.parts - first);
        }
        near
    }
}

/// The bits from `start` up to `end`, as far as there are bits.
fn unmatched(start: usize, end: usize) -> u64 {
    (start..end.min(BATCH)).fold(0, |bits, bit| bits | 1 << bit)
}
