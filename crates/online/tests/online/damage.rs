//! Damaged datagrams. The app's tests use them too.

use hitlab_sim::game::random::Random;

pub fn noise(random: &mut Random, length: usize) -> Vec<u8> {
    (0..length).map(|_| random.below(256) as u8).collect()
}

/// Random, cut, oversized, altered, or just as it was.
pub fn mangled(random: &mut Random, real: &[u8]) -> Vec<u8> {
    let (mut datagram, place) = (real.to_vec(), random.below(real.len()));
    match random.below(6) {
        0 => return noise(random, place % 40),
        1 => datagram.truncate(place),
        2 => datagram.resize(1200 + random.below(7000), place as u8),
        3 => datagram[place] ^= 1 << random.below(8),
        4 => datagram[0] = random.below(256) as u8,
        _ => {}
    }
    datagram
}
