//! What came in on one connection, and by the gaps in its sequence numbers, what did not.

use hitlab_sim::net::link::Traffic;

#[derive(Debug, Default)]
pub struct Meter {
    /// The lowest and the highest number seen.
    range: Option<(u64, u64)>,
    arrived: u64,
    bytes: u64,
}

impl Meter {
    /// Takes each authentic datagram once.
    pub fn count(&mut self, sequence: u64, bytes: usize) {
        let (lowest, highest) = self.range.unwrap_or((sequence, sequence));
        self.range = Some((lowest.min(sequence), highest.max(sequence)));
        self.arrived += 1;
        self.bytes += bytes as u64;
    }

    pub fn traffic(&self) -> Traffic {
        let packets = self.range.map_or(0, |(lowest, highest)| highest - lowest + 1);
        Traffic { packets, lost: packets.saturating_sub(self.arrived), bytes: self.bytes }
    }
}
