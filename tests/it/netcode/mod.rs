//! The netcode benchmarks, the soak, and the files that they start from.

mod engines;
mod experiments;
mod formats;
mod registration;
mod soak;
