//! `hitlab init`.

use super::output::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Init {}

impl Init {
    pub fn run(self) -> Outcome {
        Err(Failure::usage("not built yet"))
    }
}
