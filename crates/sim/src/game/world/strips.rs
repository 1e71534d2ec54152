//! The broad phase. The map is cut into strips along X and along Z, and each strip knows, a bit for each solid, which
//! solids have begun by it and which have not yet ended. Four such sets give the solids near any box.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Slab;

const STRIPS: usize = 64;
const BITS: usize = u64::BITS as usize;

#[derive(Clone, Debug, PartialEq)]
pub struct Strips {
    origin: Vec2,
    per_meter: Vec2,
    /// One for each 64 solids.
    pages: Vec<Page>,
}

/// By axis, and then by strip.
#[derive(Clone, Debug, PartialEq)]
struct Page {
    begun: [[u64; STRIPS]; 2],
    not_ended: [[u64; STRIPS]; 2],
}

impl Strips {
    pub fn new(solids: &[Slab]) -> Self {
        // The outer strips have no end, so spanning the middles is enough, and a vast floor costs no resolution.
        let middles = || solids.iter().map(|solid| solid.min.midpoint(solid.max).xz());
        let origin = middles().reduce(Vec2::min).unwrap_or_default();
        let extent = middles().fold(origin + 1.0, Vec2::max) - origin;
        let blank = Page { begun: [[0; STRIPS]; 2], not_ended: [[0; STRIPS]; 2] };
        let mut strips =
            Self { origin, per_meter: STRIPS as f32 / extent, pages: vec![blank; solids.len().div_ceil(BITS)] };
        for (index, solid) in solids.iter().enumerate() {
            let (first, last, bit) = (strips.at(solid.min), strips.at(solid.max), 1 << (index % BITS));
            let page = &mut strips.pages[index / BITS];
            for axis in 0..2 {
                page.begun[axis][first[axis]..].iter_mut().for_each(|set| *set |= bit);
                page.not_ended[axis][..=last[axis]].iter_mut().for_each(|set| *set |= bit);
            }
        }
        strips
    }

    fn at(&self, point: Vec3) -> [usize; 2] {
        ((point.xz() - self.origin) * self.per_meter).to_array().map(|strip| usize::from(strip as u8).min(STRIPS - 1))
    }

    /// In rising order, the index of every solid that overlaps `space`, and of a few that are only near.
    pub fn near(&self, space: &Slab) -> impl Iterator<Item = usize> + use<'_> {
        let ([west, north], [east, south]) = (self.at(space.min), self.at(space.max));
        let (mut pages, mut set, mut next_page) = (self.pages.iter(), 0_u64, 0);
        std::iter::from_fn(move || {
            while set == 0 {
                let Page { begun, not_ended } = pages.next()?;
                set = begun[0][east] & begun[1][south] & not_ended[0][west] & not_ended[1][north];
                next_page += BITS;
            }
            let index = next_page - BITS + set.trailing_zeros() as usize;
            set &= set - 1;
            Some(index)
        })
    }
}
