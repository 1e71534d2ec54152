//! Files and devices, through the functions that the commands and the editor call.

mod disk;
#[cfg(feature = "editor")]
mod gamepad;
mod kinds;
mod log;
#[cfg(all(feature = "editor", target_os = "linux"))]
mod pad_mappings;
mod runs;
mod setups;
mod shipped;

#[path = "../../../tests/it/robustness/fuzzer.rs"]
#[allow(dead_code, reason = "the integration tests use the rest")]
mod fuzzer;
#[path = "../../../tests/it/robustness/mutation.rs"]
#[allow(dead_code, reason = "the integration tests use the rest")]
mod mutation;
#[path = "../../../tests/it/documents/sample.rs"]
#[allow(dead_code, reason = "the integration tests use the rest")]
pub mod sample;
