//! Whole numbers in as few bits as they need.

use smallvec::SmallVec;

/// Enough for a duel's snapshot without an allocation.
pub type Bytes = SmallVec<[u8; 64]>;

const LENGTH_BITS: u32 = 5;

#[derive(Default)]
pub struct DeltaWriter {
    bytes: Bytes,
    pending: u64,
    pending_bits: u32,
}

pub struct DeltaReader<'a> {
    bytes: std::slice::Iter<'a, u8>,
    pending: u64,
    pending_bits: u32,
}

impl DeltaWriter {
    /// Zero takes one bit. Any other number takes a bit, its length, and its digits after the leading one.
    #[inline]
    pub fn number(&mut self, value: i32) {
        let folded = ((value << 1) ^ (value >> 31)) as u32;
        match folded.checked_ilog2() {
            None => self.bits(0, 1),
            Some(length) => {
                self.bits(1 | length << 1, 1 + LENGTH_BITS);
                self.bits(folded ^ 1 << length, length);
            }
        }
    }

    pub fn finish(mut self) -> Bytes {
        self.bytes.extend_from_slice(&self.pending.to_le_bytes()[..self.pending_bits.div_ceil(8) as usize]);
        self.bytes
    }

    fn bits(&mut self, value: u32, count: u32) {
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += count;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            (self.pending, self.pending_bits) = (self.pending >> 32, self.pending_bits - 32);
        }
    }
}

impl<'a> DeltaReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes: bytes.iter(), pending: 0, pending_bits: 0 }
    }

    /// `None` past the end.
    #[inline]
    pub fn number(&mut self) -> Option<i32> {
        if self.bits(1)? == 0 {
            return Some(0);
        }
        let length = self.bits(LENGTH_BITS)?;
        let folded = 1 << length | self.bits(length)?;
        Some((folded >> 1) as i32 ^ -((folded & 1) as i32))
    }

    fn bits(&mut self, count: u32) -> Option<u32> {
        while self.pending_bits < count {
            self.pending |= u64::from(*self.bytes.next()?) << self.pending_bits;
            self.pending_bits += 8;
        }
        let value = self.pending & ((1 << count) - 1);
        (self.pending, self.pending_bits) = (self.pending >> count, self.pending_bits - count);
        Some(value as u32)
    }
}
