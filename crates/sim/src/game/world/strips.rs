//! Finds the boxes around a place by four look-ups. A map is cut into strips along X and along Z, and each strip has
//! a bit for every box that has begun by then, and one for every box that has not yet ended.

use glam::{Vec2, Vec3Swizzles};

use super::slab::Slab;

const STRIPS: usize = 128;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Strips {
    origin: Vec2,
    per_meter: Vec2,
    /// For each 64 boxes: those that have begun along X and along Z, and those that have not ended.
    words: Vec<[[u64; STRIPS]; 4]>,
}

impl Strips {
    pub fn new(boxes: &[Slab]) -> Self {
        // A floor reaches far past where anything happens, so the strips cover only the boxes' middles.
        let middles = || boxes.iter().map(|slab| slab.min.midpoint(slab.max).xz());
        let [origin, end] = [Vec2::min, Vec2::max].map(|pick| middles().reduce(pick).unwrap_or_default());
        let mut strips = Self { origin, per_meter: STRIPS as f32 / (end - origin).max(Vec2::ONE), words: Vec::new() };
        for boxes in boxes.chunks(64) {
            let mut words = [[0; STRIPS]; 4];
            for (bit, slab) in boxes.iter().enumerate() {
                let [first_x, first_z, last_x, last_z] = strips.covered(slab);
                let spans = [first_x..STRIPS, first_z..STRIPS, 0..last_x + 1, 0..last_z + 1];
                for (words, span) in words.iter_mut().zip(spans) {
                    words[span].iter_mut().for_each(|word| *word |= 1 << bit);
                }
            }
            strips.words.push(words);
        }
        strips
    }

    /// The first strips that `space` lies in, and the last. The outermost have no end.
    #[inline]
    fn covered(&self, space: &Slab) -> [usize; 4] {
        let [first, last] = [space.min, space.max].map(|corner| (corner.xz() - self.origin) * self.per_meter);
        [first.x, first.y, last.x, last.y].map(|strip| (strip as u8 as usize).min(STRIPS - 1))
    }

    /// The index of every box that shares a strip of each kind with `space`, in order.
    #[inline]
    pub fn near(&self, space: &Slab) -> impl Iterator<Item = usize> + use<'_> {
        NearBoxes { words: self.words.iter(), strips: self.covered(space), left: 0, passed: 0 }
    }
}

struct NearBoxes<'a> {
    words: std::slice::Iter<'a, [[u64; STRIPS]; 4]>,
    strips: [usize; 4],
    /// The bits of the last word that have not been given yet, and how many boxes the words so far are for.
    left: u64,
    passed: usize,
}

impl Iterator for NearBoxes<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let [first_x, first_z, last_x, last_z] = self.strips;
        while self.left == 0 {
            let [begun_x, begun_z, open_x, open_z] = self.words.next()?;
            self.left = begun_x[last_x] & begun_z[last_z] & open_x[first_x] & open_z[first_z];
            self.passed += 64;
        }
        let bit = self.left.trailing_zeros() as usize;
        self.left &= self.left - 1;
        Some(self.passed - 64 + bit)
    }
}
