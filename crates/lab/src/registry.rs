//! Every benchmark, in the order that lists show them.

use hitlab_schema::document::suggestion;

use crate::harness::{Experiment, Plan, Sweep, SweepError};
use crate::matchup::MatchupExperiment;
use crate::rewind_cost::RewindCost;
use crate::{aim, netcode, size};

pub fn all() -> impl Iterator<Item = &'static dyn Experiment> {
    let lists: [&[&dyn Experiment]; _] =
        [netcode::EXPERIMENTS, aim::EXPERIMENTS, &[&MatchupExperiment, &size::Size, &RewindCost]];
    lists.into_iter().flatten().copied()
}

pub fn find(name: &str) -> Option<&'static dyn Experiment> {
    all().find(|experiment| experiment.about().name == name)
}

/// The one to offer before the user has chosen.
pub fn first() -> &'static dyn Experiment {
    all().next().unwrap_or(&RewindCost)
}

impl Sweep {
    /// Of the benchmark that the plan names.
    pub fn new(plan: Plan) -> Result<Self, SweepError> {
        let experiment = find(&plan.bench).ok_or_else(|| SweepError::Unknown {
            name: plan.bench.clone(),
            hint: suggestion(&plan.bench, all().map(|experiment| experiment.about().name)),
        })?;
        Self::of(experiment, plan)
    }
}
