//! The C interface, called from Rust. The programs that call it from C and C++ are run by the root's tests.

#![allow(unsafe_code, reason = "the interface takes raw pointers")]
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic, as the test itself may")]

mod aim;
mod calls;
mod errors;
mod guns;
mod header;
mod history;
