//! Which of a connection's numbered datagrams came, and by the gaps, how many did not.

/// A datagram that more than this many have overtaken is dropped, and stays counted as lost.
const REMEMBERED: i64 = u128::BITS as i64;

#[derive(Debug, Default)]
pub struct Meter {
    /// One more than the highest number seen. Numbers start at zero, and only their low 16 bits are sent.
    expected: u64,
    /// Bit `n` is set if the datagram `n` before the highest has come.
    seen: u128,
    arrived: u64,
}

impl Meter {
    /// Returns whether this datagram is new.
    pub fn count(&mut self, number: u16) -> bool {
        let ahead = i64::from(number.wrapping_sub(self.expected as u16).cast_signed()) + 1;
        if ahead > 0 {
            self.expected += ahead.unsigned_abs();
            self.seen = self.seen.checked_shl(ahead as u32).unwrap_or(0);
        }
        let behind = (-ahead).max(0);
        let is_new = behind < REMEMBERED && behind.unsigned_abs() < self.expected && self.seen >> behind & 1 == 0;
        if is_new {
            self.seen |= 1 << behind;
            self.arrived += 1;
        }
        is_new
    }

    pub fn expected(&self) -> u64 {
        self.expected
    }

    pub fn lost(&self) -> u64 {
        self.expected - self.arrived
    }
}
