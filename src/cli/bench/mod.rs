//! `hitlab bench` and `hitlab compare`.

mod arguments;
mod compare;
mod exports;
mod measure;

pub use arguments::BenchCommand;
pub use compare::CompareCommand;
