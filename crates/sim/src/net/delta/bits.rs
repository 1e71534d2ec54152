//! Whole numbers in as few bits as they need.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

/// A duel's snapshot needs no allocation. They are cloned and coded whole, where a plain list would go byte by byte.
#[derive(Debug, Default, PartialEq)]
pub struct Bytes(SmallVec<[u8; 64]>);

const LENGTH_BITS: u32 = 5;

#[derive(Default)]
pub struct DeltaWriter {
    words: SmallVec<[[u8; 4]; 64]>,
    pending: u64,
    pending_bits: u32,
}

pub struct DeltaReader<'a> {
    bytes: &'a [u8],
    read_bits: usize,
}

impl DeltaWriter {
    /// Zero takes one bit. Any other number takes a bit, its length, and its digits after the leading one.
    #[inline]
    pub fn number(&mut self, value: i32) {
        self.number_after(0, value);
    }

    /// Writes each word less its guess. Most of those are zero, and a run of zeros is written at once.
    #[inline]
    pub fn differences<const N: usize>(&mut self, words: &[i32; N], guesses: &[i32; N]) {
        const { assert!(N as u32 + 1 + LENGTH_BITS <= 32, "a run and the length after it are written together") };
        let mut changed =
            (0..N).fold(0_u32, |changed, index| changed | u32::from(words[index] != guesses[index]) << index);
        let mut written = 0;
        while changed != 0 {
            let index = changed.trailing_zeros();
            self.number_after(index - written, words[index as usize].wrapping_sub(guesses[index as usize]));
            (changed, written) = (changed & (changed - 1), index + 1);
        }
        self.bits(0, N as u32 - written);
    }

    #[inline]
    fn number_after(&mut self, zeros: u32, value: i32) {
        let folded = ((value << 1) ^ (value >> 31)) as u32;
        match folded.checked_ilog2() {
            None => self.bits(0, zeros + 1),
            Some(length) => {
                self.bits((1 | length << 1) << zeros, zeros + 1 + LENGTH_BITS);
                self.bits(folded ^ 1 << length, length);
            }
        }
    }

    pub fn finish(&mut self) -> Bytes {
        let length = 4 * self.words.len() + self.pending_bits.div_ceil(8) as usize;
        self.words.push((self.pending as u32).to_le_bytes());
        Bytes(SmallVec::from_slice(&self.words.as_flattened()[..length]))
    }

    #[inline(always)]
    fn bits(&mut self, value: u32, count: u32) {
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += count;
        if self.pending_bits >= 32 {
            self.words.push((self.pending as u32).to_le_bytes());
            (self.pending, self.pending_bits) = (self.pending >> 32, self.pending_bits - 32);
        }
    }
}

impl<'a> DeltaReader<'a> {
    pub fn new(bytes: &'a Bytes) -> Self {
        Self { bytes: &bytes.0, read_bits: 0 }
    }

    /// `None` past the end.
    pub fn number(&mut self) -> Option<i32> {
        let mut word = [0];
        self.add_to(&mut word).map(|()| word[0])
    }

    /// Adds the next numbers to `words`. Most are zero, and a run of zeros is skipped at once. `None` past the end.
    #[inline]
    pub fn add_to<const N: usize>(&mut self, words: &mut [i32; N]) -> Option<()> {
        const { assert!(N as u32 + 1 + LENGTH_BITS + 31 <= 57, "a run and the number after it fit one window") };
        let mut index = 0;
        while index < N {
            let window = self.window();
            let zeros = (window.trailing_zeros() as usize).min(N - index);
            (index, self.read_bits) = (index + zeros, self.read_bits + zeros);
            let Some(word) = words.get_mut(index) else { break };
            let rest = window >> (zeros + 1);
            let length = rest as u32 & ((1 << LENGTH_BITS) - 1);
            let folded = 1 << length | (rest >> LENGTH_BITS) as u32 & ((1 << length) - 1);
            *word = word.wrapping_add((folded >> 1) as i32 ^ -((folded & 1) as i32));
            (index, self.read_bits) = (index + 1, self.read_bits + (1 + LENGTH_BITS + length) as usize);
        }
        (self.read_bits <= 8 * self.bytes.len()).then_some(())
    }

    /// The next 57 bits at least. Those past the end are zeros.
    #[inline]
    fn window(&self) -> u64 {
        let rest = &self.bytes[(self.read_bits / 8).min(self.bytes.len())..];
        let short = || rest.iter().rfold(0, |window, byte| window << 8 | u64::from(*byte));
        rest.first_chunk().map_or_else(short, |eight| u64::from_le_bytes(*eight)) >> (self.read_bits % 8)
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(deserializer).map(|bytes| Self(SmallVec::from_slice(bytes)))
    }
}

impl Clone for Bytes {
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}
