//! Commands.

use super::output::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Screenshot {}

impl Screenshot {
    pub fn run(self) -> Outcome {
        Err(Failure::usage("this command is not built yet"))
    }
}

pub fn open_editor(_files: Vec<std::path::PathBuf>) -> Outcome {
    Err(Failure::usage("the editor is not built yet"))
}
