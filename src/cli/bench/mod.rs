//! Commands.

use super::output::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Bench {}

impl Bench {
    pub fn run(self) -> Outcome {
        Err(Failure::usage("this command is not built yet"))
    }
}

#[derive(clap::Args)]
pub struct Compare {}

impl Compare {
    pub fn run(self) -> Outcome {
        Err(Failure::usage("this command is not built yet"))
    }
}
