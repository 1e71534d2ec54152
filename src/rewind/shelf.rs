//! Poses laid out for vector instructions, and the test that picks the few parts worth an exact cast.
//!
//! Every part is kept as a capsule, eight to a block: a sphere has both ends at its center, and a box is the sphere
//! around it, with its size and rotation kept aside. Nothing is rounded, so a part comes back out bit for bit.

use fearless_simd::{Level, dispatch, f32x8, prelude::*, u32x8};
use glam::Vec3;

use super::{LANES, Part, bytes_of};
use crate::geometry::{Bounds, Invalid, MAX_COORDINATE, Ray, Shape};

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

    /// Adds a pose, unchecked.
    pub fn push(&mut self, parts: &[Part]) -> Place {
        let (first_block, first_box) = (self.used, self.boxes.len());
        self.used += parts.len().div_ceil(LANES);
        if self.blocks.len() < self.used {
            self.blocks.resize(self.used, Block::default());
        }
        for (block, parts) in self.blocks[first_block..].iter_mut().zip(parts.chunks(LANES)) {
            for (lane, part) in (0..LANES).zip(parts) {
                match part.shape {
                    Shape::Capsule { a, b, radius } => block.set(lane, part, a, b, radius, CAPSULE),
                    Shape::Sphere { center, radius } => block.set(lane, part, center, center, radius, SPHERE),
                    Shape::Box { center, half, rotation } => {
                        let form = (self.boxes.len() - first_box) as u32;
                        block.set(lane, part, center, center, Shape::box_radius(half), form);
                        self.boxes.push(BoxDetail { half, rotation });
                    }
                }
            }
            block.fill_from(parts.len());
        }
        Place { first_block: first_block as u32, first_box: first_box as u32, parts: parts.len() as u32 }
    }

    /// Adds a pose and finds its bounds, or the id of a part that is not valid.
    pub fn push_checked(&mut self, level: Level, parts: &[Part]) -> Result<(Place, Bounds), (u32, Invalid)> {
        let place = self.push(parts);
        let pose = self.pose(place);
        let (bounds, plausible) = dispatch!(level, simd => measure(simd, pose.blocks));
        let valid = |&BoxDetail { half, rotation }| Shape::Box { center: [0.0; 3], half, rotation }.validate().is_ok();
        if !(plausible && pose.boxes.iter().all(valid)) {
            parts.iter().try_for_each(|part| part.shape.validate().map_err(|cause| (part.id, cause)))?;
        }
        Ok((place, bounds))
    }

    #[inline]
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

impl Block {
    #[inline(always)]
    fn set(&mut self, lane: usize, part: &Part, a: [f32; 3], b: [f32; 3], radius: f32, form: u32) {
        for axis in 0..3 {
            (self.a[axis][lane], self.b[axis][lane]) = (a[axis], b[axis]);
        }
        (self.radius[lane], self.form[lane]) = (radius, form);
        (self.id[lane], self.zone[lane]) = (part.id, part.zone);
    }

    /// Repeats the first part in the spare lanes, where it changes neither the bounds nor which lanes pair up.
    #[inline]
    fn fill_from(&mut self, used: usize) {
        for lane in used..LANES {
            for row in self.a.iter_mut().chain(&mut self.b).chain([&mut self.radius]) {
                row[lane] = row[0];
            }
            (self.id[lane], self.form[lane]) = (self.id[0], self.form[0]);
        }
    }
}

/// The bounds of the blocks, and whether every number in them is surely in range.
#[inline(always)]
fn measure<S: Simd>(simd: S, blocks: &[Block]) -> (Bounds, bool) {
    let mut low = [f32x8::splat(simd, f32::INFINITY); 3];
    let mut high = [f32x8::splat(simd, f32::NEG_INFINITY); 3];
    let mut plausible = true;
    for block in blocks {
        let radius = f32x8::load_array_ref(simd, &block.radius);
        // A sum keeps a NaN, where a minimum may drop it.
        let mut total = radius;
        for axis in 0..3 {
            let (a, b) = (f32x8::load_array_ref(simd, &block.a[axis]), f32x8::load_array_ref(simd, &block.b[axis]));
            low[axis] = low[axis].min(a.min(b) - radius);
            high[axis] = high[axis].max(a.max(b) + radius);
            total += a.abs() + b.abs();
        }
        plausible &= (total.simd_le(MAX_COORDINATE) & radius.simd_ge(0.0)).all_true();
    }
    let min = [low[0].reduce_min(), low[1].reduce_min(), low[2].reduce_min()];
    let max = [high[0].reduce_max(), high[1].reduce_max(), high[2].reduce_max()];
    (Bounds::new(min, max), plausible)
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
    #[inline]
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

    /// The lanes that the ray may touch within `limit`, and those whose partner is not in the same lane of `other`.
    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, block: &Block, other: &Block, weight: f32, limit: f32) -> u64 {
        let [ax, ay, a_depth] = self.see(simd, &block.a, &other.a, weight);
        let [bx, by, b_depth] = self.see(simd, &block.b, &other.b, weight);
        let radius = mix(simd, &block.radius, &other.radius, weight.max(0.0)) + self.radius;
        let (dx, dy) = (ax - bx, ay - by);
        let share = (ax.mul_add(dx, ay * dy) / dx.mul_add(dx, dy.mul_add(dy, 1e-20))).max(0.0).min(1.0);
        let (x, y) = (ax - dx * share, ay - dy * share);
        let touched = x.mul_add(x, y * y).simd_le(radius * radius)
            & (a_depth.min(b_depth) - radius).simd_le(limit)
            & (a_depth.max(b_depth) + radius).simd_ge(0.0);
        let paired = u32x8::load_array_ref(simd, &block.id).simd_eq(u32x8::load_array_ref(simd, &other.id))
            & u32x8::load_array_ref(simd, &block.form).simd_eq(u32x8::load_array_ref(simd, &other.form));
        (touched | !paired).to_bitmask()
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

    #[inline]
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
    #[inline]
    pub fn find(&self, id: u32, guess: usize) -> Option<usize> {
        let matches = |index: usize| self.blocks[index / LANES].id[index % LANES] == id;
        if guess < self.parts && matches(guess) { Some(guess) } else { (0..self.parts).find(|&index| matches(index)) }
    }

    /// One bit for each part from `first` on that the ray may touch, when it is `weight` of the way to `other`.
    #[inline]
    pub fn near(&self, level: Level, other: &Self, weight: f32, sight: &Sight, limit: f32, first: usize) -> u64 {
        let count = (self.parts - first).min(BATCH);
        let mut near = u64::MAX >> (BATCH - count);
        // A part past the end of the other pose may have its partner anywhere, so it stays in.
        let shared = count.min(other.parts.saturating_sub(first));
        if shared > 0 {
            let blocks = first / LANES..(first + shared).div_ceil(LANES);
            let (ours, theirs) = (&self.blocks[blocks.clone()], &other.blocks[blocks]);
            let touched = dispatch!(level, simd => test_blocks(simd, sight, ours, theirs, weight, limit));
            near &= touched | !(u64::MAX >> (BATCH - shared));
        }
        near
    }
}

#[inline(always)]
fn test_blocks<S: Simd>(simd: S, sight: &Sight, ours: &[Block], theirs: &[Block], weight: f32, limit: f32) -> u64 {
    let mut touched = 0;
    for (index, (block, other)) in ours.iter().zip(theirs).enumerate() {
        touched |= sight.test(simd, block, other, weight, limit) << (index * LANES);
    }
    touched
}
