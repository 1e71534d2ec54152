//! The editor when no terminal started it. Nobody sees what is printed then, so a failure gets a message box.

use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use super::output::{self, CommandResult, Failure};
use crate::platform::{log, user_folders};

pub fn run(editor: impl FnOnce() -> CommandResult) -> ExitCode {
    #[cfg(windows)]
    if std::env::args_os().len() == 1 {
        user_folders::leave_program_folder();
    }
    let outcome = panic::catch_unwind(AssertUnwindSafe(editor)).unwrap_or_else(|_| Err(Failure::failed(crashed())));
    if let Err(Failure::Failed(message) | Failure::Usage(message)) = &outcome {
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title("Hitlab")
            .set_description(message)
            .show();
    }
    output::exit_code(outcome)
}

fn crashed() -> String {
    let details = user_folders::data().map(|folder| format!("\n\nThe details are in {}", log::path(&folder).display()));
    format!(
        "Hitlab stopped on an internal error. Unsaved edits come back at the next start.{}",
        details.unwrap_or_default()
    )
}
