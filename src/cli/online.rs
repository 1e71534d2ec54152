//! `hitlab serve`.

use super::output::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Serve {}

impl Serve {
    pub fn run(self) -> Outcome {
        Err(Failure::usage("not built yet"))
    }
}

#[derive(clap::Args)]
pub struct Join {}

impl Join {
    pub fn run(self) -> Outcome {
        Err(Failure::usage("not built yet"))
    }
}

#[derive(clap::Args)]
pub struct Bot {}

impl Bot {
    pub fn run(self) -> Outcome {
        Err(Failure::usage("not built yet"))
    }
}
