//! The distances at which the better gun changes.

use serde::Serialize;

use crate::harness::Estimate;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Crossover {
    pub distance_m: f64,
    /// The nearest measured distances on either side at which one gun clearly leads.
    pub between_m: [f64; 2],
    pub a_wins_nearer: bool,
}

/// `rates` are A's win rates by rising distance. Noise around 50% is no crossover: one gun must clearly lead before
/// it, and the other after.
pub fn crossovers(rates: &[(f64, Estimate)]) -> Vec<Crossover> {
    let leads = rates.iter().enumerate().filter_map(|(index, (_, rate))| Some((index, rate.favors_a()?)));
    let leads: Vec<(usize, bool)> = leads.collect();
    let changes = leads.windows(2).filter(|pair| pair[0].1 != pair[1].1);
    changes
        .map(|pair| {
            let stretch = &rates[pair[0].0..=pair[1].0];
            let crossings = stretch.windows(2).filter_map(|ends| {
                let [(near_m, near), (far_m, far)] = [0, 1].map(|end| (ends[end].0, ends[end].1.value - 0.5));
                (near * far <= 0.0 && near != far).then(|| near_m + (far_m - near_m) * near / (near - far))
            });
            let crossings: Vec<f64> = crossings.collect();
            Crossover {
                distance_m: crossings.iter().sum::<f64>() / crossings.len() as f64,
                between_m: [stretch[0].0, stretch[stretch.len() - 1].0],
                a_wins_nearer: pair[0].1,
            }
        })
        .collect()
}
