//! The `hitlab` binary.

fn main() -> std::process::ExitCode {
    hitlab::run()
}
