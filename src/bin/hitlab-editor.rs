//! The `hitlab-editor` binary. Windows gives it no console, and a shell does not wait for it, so it runs no commands.

#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    hitlab::run_windowed()
}
