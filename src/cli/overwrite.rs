//! `--overwrite`, and the question that is asked without it. A command can reach the disk only through this flag.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::output::note;
use crate::platform::disk::{Consent, DiskDoor};

/// Flatten it into each command that writes a file.
#[derive(Clone, Copy, clap::Args)]
pub struct Overwrite {
    /// Replace files that hold someone's work without asking. The command's own inputs are never replaced
    #[arg(long, alias = "force")]
    overwrite: bool,
}

impl Overwrite {
    pub fn door(self) -> DiskDoor {
        DiskDoor::of_command(if self.overwrite { Consent::Given } else { Consent::Ask(agrees) })
    }

    pub fn is_given(self) -> bool {
        self.overwrite
    }
}

/// In a script nobody is there to agree.
fn agrees(files: &[PathBuf]) -> bool {
    note("This would overwrite:");
    files.iter().for_each(|file| note(format_args!("  {}", file.display())));
    if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
        return false;
    }
    note("Go on? [y/N]");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).is_ok() && matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}
