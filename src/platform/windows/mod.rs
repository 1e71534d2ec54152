//! What only Windows needs, and the app's only calls that the compiler cannot check.

#![allow(unsafe_code, reason = "the standard library does not reach these parts of the system")]

#[cfg(feature = "editor")]
pub mod console;
pub mod private_file;
pub mod timers;

use std::io;

/// Windows' way to report a failure, as Rust's.
fn checked(succeeded: windows_sys::core::BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
