//! Hitlab's aim chain, weapons and rewind history, for C. `include/hitlab.h` is generated from this crate, and opens
//! with the rules that hold for every call.
//!
//! The rules of the game are all in the other crates. This one checks arguments and converts types.

#![allow(unsafe_code, reason = "a C interface exports unmangled names and takes raw pointers")]
#![allow(clippy::missing_safety_doc, reason = "the header states the one contract: a pointer is null or valid")]

mod aim;
mod arguments;
mod files;
mod guard;
mod gun;
mod history;
mod hitbox;
mod plain;
mod weapon;

use std::ffi::c_char;

pub use aim::*;
pub use files::HitlabReadFile;
pub use guard::HitlabStatus;
pub use gun::*;
pub use history::*;
pub use hitbox::*;
pub use plain::*;
pub use weapon::*;

/// Grows whenever a struct or a signature in this header changes.
pub const HITLAB_ABI: u32 = 1;

/// The HITLAB_ABI that the library was built with. A game that loads it at run time should compare the two.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_abi() -> u32 {
    HITLAB_ABI
}

/// Why the last call that failed on this thread did so, in UTF-8. The next failure replaces the text.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_last_error() -> *const c_char {
    guard::last_message()
}
