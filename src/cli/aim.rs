//! Commands.

use super::output::{Failure, Outcome};

#[derive(clap::Args)]
pub struct AimCommand {}

impl AimCommand {
    pub fn run(self) -> Outcome {
        Err(Failure::usage("this command is not built yet"))
    }
}
