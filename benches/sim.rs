//! How much faster than real time the default duel simulates on one core, beside a fixed amount of plain
//! arithmetic timed in the same run, so that a slow or busy machine shows in both.

use std::hint::black_box;
use std::time::Instant;

use hitlab::internal::assets::setup::Setup;
use hitlab::internal::game::random::Seed;
use hitlab::internal::judge::Ledger;
use hitlab::internal::sim::Sim;
use hitlab::internal::time::Span;

const SIMULATED_S: f64 = 30.0;
const ROUNDS: u64 = 40;

fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

fn main() {
    let setup = Setup::standard();
    let (mut duels, mut baselines) = (Vec::new(), Vec::new());
    for round in 0..ROUNDS {
        let mut ledger = Ledger::new(64);
        duels.push(seconds(|| Sim::new(&setup, Seed(round)).run_for(Span::from_secs(SIMULATED_S), &mut ledger)));
        assert!(ledger.records().iter().any(|record| record.verdict().is_some()), "nobody was hit");
        baselines.push(seconds(|| _ = black_box((0..10_000_000).fold(Seed(round), Seed::nth))));
    }
    let [duel, baseline] = [duels, baselines].map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    println!(
        "duel at 64 Hz and 144 fps: {:.0} times real time (median of {ROUNDS} runs of {SIMULATED_S} s)",
        SIMULATED_S / duel
    );
    println!(
        "one run costs {:.2} times the baseline of ten million dependent hashes ({:.1} ms)",
        duel / baseline,
        baseline * 1e3
    );
}
