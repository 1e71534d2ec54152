//! `hitlab soak`.

use super::output::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Soak {}

impl Soak {
    pub fn run(self) -> Outcome {
        Err(Failure::usage("not built yet"))
    }
}
