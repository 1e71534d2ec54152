//! `hitlab shots`.

use super::output::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Shots {}

impl Shots {
    pub fn run(self) -> Outcome {
        Err(Failure::usage("not built yet"))
    }
}
