//! Every benchmark, in the order that lists show them.

use super::experiment::Experiment;
use super::rewind_cost::RewindCost;

pub fn all() -> impl Iterator<Item = &'static dyn Experiment> {
    [&RewindCost as &dyn Experiment].into_iter()
}

pub fn find(name: &str) -> Option<&'static dyn Experiment> {
    all().find(|experiment| experiment.about().name == name)
}
