//! CPU time on this thread, and a fixed amount of plain arithmetic to hold it against. Timed in the same run, a slow or
//! busy machine shows in both.

use std::hint::black_box;

use cpu_time::ThreadTime;
use hitlab_sim::game::random::Seed;

pub fn seconds(work: impl FnOnce()) -> f64 {
    let started = ThreadTime::now();
    work();
    started.elapsed().as_secs_f64()
}

/// Ten million dependent hashes.
pub fn baseline_seconds() -> f64 {
    seconds(|| _ = black_box((0..10_000_000).fold(black_box(Seed(1)), Seed::nth)))
}
