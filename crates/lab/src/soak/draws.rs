//! Random choices.

use hitlab_schema::Asset;
use hitlab_sim::game::random::Random;
use hitlab_sim::time::Span;

pub fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len())]
}

pub fn built_in<A: Asset>(random: &mut Random) -> A {
    A::built_in(pick(random, A::BUILT_IN).0).expect("a built-in reads")
}

/// As likely in each factor of ten between the two.
pub fn spread_out(random: &mut Random, least_s: f32, most_s: f32) -> Span {
    Span::from_secs(least_s * libm::powf(most_s / least_s, random.unit()))
}
