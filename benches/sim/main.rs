//! How much faster than real time the default duel and several matches simulate on one core.

mod imported;
mod server;
#[path = "../stopwatch/mod.rs"]
mod stopwatch;

use hitlab_sim::assets::matches::Mode;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::matches::Phase;
use hitlab_sim::game::random::Seed;
use hitlab_sim::judge::Ledger;
use hitlab_sim::sim::Sim;
use hitlab_sim::time::{Span, ms};
use stopwatch::{baseline_seconds, seconds};

const SIMULATED_S: f64 = 30.0;

fn measure(title: &str, setup: &Setup, rounds: u64) {
    let (mut runs, mut baselines) = (Vec::new(), Vec::new());
    for round in 0..rounds {
        let (mut sim, mut ledger) = (Sim::new(setup, Seed(round)), Ledger::new(64));
        // Only live play is timed: frozen players cost less.
        while setup.scenario.match_rules.is_some() && sim.board().flow.phase != Phase::Live {
            sim.run_for(ms(100), &mut ());
        }
        runs.push(seconds(|| sim.run_for(Span::from_secs(SIMULATED_S), &mut ledger)));
        assert!(ledger.records().iter().any(|record| record.verdict().is_some()), "nobody was hit");
        baselines.push(baseline_seconds());
    }
    let [run, baseline] = [runs, baselines].map(|times| hitlab_sim::quantile::median(times).expect("runs were timed"));
    println!("{title}: {:.0} times real time (median of {rounds} runs of {SIMULATED_S} s)", SIMULATED_S / run);
    println!(
        "one run costs {:.2} times the baseline of ten million dependent hashes ({:.1} ms)",
        run / baseline,
        baseline * 1e3
    );
}

fn main() {
    measure("duel at 64 Hz and 144 fps", &Setup::standard(), 40);
    let mut teams = Setup::of_mode(Mode::TeamDeathmatch);
    measure("team deathmatch, 5 against 5 at 64 Hz, one client at 144 fps and nine at 60", &teams, 9);
    let character = imported::character();
    if let Some(map) = imported::level() {
        let setup = Setup { character: character.clone(), map, ..teams.clone() };
        measure("the same with imported characters on an imported level", &setup, 5);
    }
    teams.scenario.match_rules.as_mut().expect("it is a match").players = 32;
    measure("team deathmatch, 16 against 16", &teams, 3);
    imported::measure(character);
    server::measure();
}
