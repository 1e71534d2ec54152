//! Commands.

use super::output::{Failure, Outcome};

#[derive(clap::Args)]
pub struct WeaponCommand {}

impl WeaponCommand {
    pub fn run(self) -> Outcome {
        Err(Failure::usage("this command is not built yet"))
    }
}
