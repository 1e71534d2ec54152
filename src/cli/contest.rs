//! `hitlab match`.

use super::output::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Match {}

impl Match {
    pub fn run(self) -> Outcome {
        Err(Failure::usage("not built yet"))
    }
}
