//! The log that Hitlab's own engine writes, to hold beside another engine's.

use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::Span;

use crate::harness::report::shot_line;
use crate::harness::{AxisLevel, Cell, Trial, USUAL_SEED};
use crate::registry;

const TRIALS: u64 = 6;
const SHOTS_EACH: u64 = 50;

/// Edge shots at a running target, as `bench hitreg --aim edge` fires them. It stops early if `goes_on`, which is
/// given the share done, says so.
pub fn simulated_log(setup: &Setup, goes_on: impl Fn(f32) -> bool) -> String {
    let Some(hitreg) = registry::find("hitreg") else { return String::new() };
    let cell =
        Cell::new(hitreg.about(), setup.clone(), |key| (key == "aim").then(|| AxisLevel::Word("edge".to_owned())));
    let lines = (0..TRIALS).take_while(|index| goes_on(*index as f32 / TRIALS as f32)).flat_map(|index| {
        let (seed, stopwatch) = (Seed(USUAL_SEED).nth(index), &|| Span::ZERO);
        let trial = Trial { cell: &cell, index, count: TRIALS, seed, amount: SHOTS_EACH, keeps_shots: true, stopwatch };
        hitreg.run(&trial).shots.into_iter().filter_map(move |shot| shot_line(0, index, &shot, setup))
    });
    lines.map(|line| line + "\n").collect()
}
